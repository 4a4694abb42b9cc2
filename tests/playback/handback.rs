//! The way home, and one take following another.

use approx::assert_abs_diff_eq;
use bevy::{camera::Exposure, post_process::dof::DepthOfField, prelude::*};
use bevy_director::prelude::*;

use crate::support::{Heard::*, *};

#[test]
fn the_glide_chases_a_moving_gameplay_camera() {
    let mut game = Game::new();
    game.play(SequenceAsset { blend_out: linear(1.0), ..slider(1.0) });
    game.run(1.0);
    assert_eq!(game.phase(), DirectorPhase::Handback);
    for frame in 1..=8 {
        let home = HOME + Vec3::Z * frame as f32;
        game.get_mut::<Transform>(game.camera).translation = home;
        game.step();
        assert_near(game.eye(), Vec3::X.lerp(home, frame as f32 / 8.0));
    }
    assert_eq!(game.phase(), DirectorPhase::Idle);
}

#[test]
fn a_skip_glides_from_the_picture_on_screen_with_the_options_blend() {
    let mut game = Game::new();
    let sequence = SequenceAsset {
        blend_out: linear(9.0),
        markers: vec![Marker::at(5.0, "m")],
        ..slider(10.0)
    };
    game.play_with(sequence, PlayOptions { blend_out: linear(1.0), ..default() });
    game.run(1.0);
    game.skip();
    assert_near(game.eye(), Vec3::X);
    game.run(0.25);
    game.skip();
    game.step();
    assert_near(game.eye(), Vec3::X.lerp(HOME, 0.5));
    assert_eq!(game.heard(), [Started, Finished(FinishReason::Skipped)]);
}

#[test]
fn lens_values_ease_in_from_the_game_and_home_again() {
    let mut game = Game::new();
    game.insert(game.camera, Exposure { ev100: 8.0 });
    let lens = Lens { focus: Some(default()), exposure_ev100: constant(12.0), ..default() };
    let shot = slide(0.0, 2.0, 0.0).lens(lens).blend_in(1.0, EaseFunction::Linear);
    game.play(SequenceAsset { blend_out: linear(1.0), ..SequenceAsset::single_shot("", shot) });
    for (secs, share) in [(0.0, 0.0), (0.25, 0.25), (1.75, 1.0), (0.75, 0.25)] {
        game.run(secs);
        assert_abs_diff_eq!(
            game.get::<Exposure>(game.filming()).ev100,
            8.0 + 4.0 * share,
            epsilon = 1e-3
        );
        assert_abs_diff_eq!(
            1.0 / game.get::<DepthOfField>(game.filming()).aperture_f_stops,
            share,
            epsilon = 1e-3
        );
    }
}

fn blending_in() -> SequenceAsset {
    SequenceAsset::single_shot("next", slide(0.0, 4.0, 100.0).blend_in(1.0, EaseFunction::Linear))
}

#[test]
fn a_play_during_a_take_or_a_glide_blends_from_the_picture_on_screen() {
    for (secs, reason) in [(0.5, FinishReason::Replaced), (1.5, FinishReason::Completed)] {
        let mut game = Game::new();
        game.play(SequenceAsset { blend_out: linear(1.0), ..slider(1.0) });
        game.run(secs);
        let picture = game.eye();
        game.play(blending_in());
        assert_near(game.eye(), picture);
        assert_eq!(game.phase(), DirectorPhase::Shooting);
        assert!(game.heard().contains(&Finished(reason)));
    }
}

#[test]
fn a_play_in_answer_to_the_finish_shows_no_gameplay_between() {
    for (blend_out, skip) in [(None, false), (None, true), (linear(1.0), false)] {
        let mut game = Game::with(|app| {
            let next = app.world_mut().resource_mut::<Assets<SequenceAsset>>().add(blending_in());
            app.add_systems(
                Update,
                move |mut commands: Commands, mut finished: MessageReader<SequenceFinished>| {
                    if finished.read().any(|finished| finished.sequence != next.id()) {
                        commands.play_sequence(next.clone());
                    }
                },
            );
        });
        game.play(SequenceAsset { blend_out, ..slider(1.0) });
        if skip {
            game.skip();
        }
        for _ in 0..20 {
            assert!(game.state().camera.is_some() && game.eye().distance(HOME) > 1.0);
            game.step();
        }
        assert!(game.eye().x > 100.0);
    }
}

#[test]
fn an_unusable_blend_is_a_cut() {
    for secs in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let mut game = Game::new();
        game.play_with(slider(1.0), PlayOptions { blend_out: linear(secs), ..default() });
        game.run(1.0 + FRAME);
        assert_eq!(game.phase(), DirectorPhase::Idle, "{secs}");
    }
}
