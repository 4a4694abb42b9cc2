//! The `Speed` and `Dissolve` kinds.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*};

use crate::{support::*, written::*};

fn game_secs(game: &Game) -> f32 {
    game.resource::<Time<Virtual>>().elapsed_secs()
}

#[test]
fn the_world_and_the_cues_slow_down_while_the_timeline_keeps_screen_time() {
    for (rate, own_speed) in [(0.25, 1.0), (0.0, 1.0), (0.5, 2.0)] {
        let mut game = Game::new();
        game.spawn_named("hero", Vec3::ZERO);
        game.world().resource_mut::<Time<Virtual>>().set_relative_speed(own_speed);
        let slowed =
            written(&[], &clip("Speed", "", "start: 1, duration: 2", &format!("rate: {rate}")));
        game.play(SequenceAsset {
            actors: vec![ActorTrack::entity("hero").cue(ActorCue::at(0.5, 9.0, "run"))],
            ..slowed
        });
        let start = game_secs(&game);
        game.run(4.0 / own_speed);
        assert_eq!((game.playhead(), game_secs(&game) - start), (4.0, 2.0 + 2.0 * rate));
        for t in [4.0, 9.0, 4.0] {
            game.seek(t);
            assert!(
                (game.resource::<ActiveActorCues>().cues[0].local_time - (t - 2.5 + 2.0 * rate))
                    .abs()
                    < 1e-3
            );
        }
        assert_eq!(game.resource::<Time<Virtual>>().relative_speed(), own_speed);
    }
}

#[test]
fn a_ramp_is_smooth_the_games_pause_still_pauses_and_no_ending_leaves_the_world_slow() {
    for end in [Game::skip, Game::stop, |game: &mut Game| game.despawn(game.state().take.unwrap())]
    {
        let mut game = Game::new();
        game.play(written(
            &[],
            &clip("Speed", "", "start: 0, duration: 10, fade_in: 2", "rate: 0"),
        ));
        game.run(1.0 + FRAME);
        assert_eq!(game.resource::<Time<Virtual>>().delta_secs(), FRAME / 2.0);
        game.run(2.0);
        game.world().resource_mut::<Time<Virtual>>().pause();
        game.run(1.0);
        assert_eq!(game.playhead(), 3.0 + FRAME);
        game.world().resource_mut::<Time<Virtual>>().unpause();
        end(&mut game);
        game.step();
        assert_eq!(game.resource::<Time<Virtual>>().delta_secs(), FRAME);
    }
}

#[test]
fn both_cameras_of_a_dissolve_keep_moving_and_its_share_is_even_across_the_cut() {
    let mut game = Game::new();
    let shots = vec![slide(0.0, 4.0, 0.0), slide(4.0, 4.0, 100.0)];
    game.play(SequenceAsset {
        shots,
        tracks: vec![Track::of().clip(3.0, 2.0, Dissolve::default()).build()],
        ..default()
    });
    for (t, expected) in [
        (2.0, None),
        (3.5, Some([3.5, 99.5, 0.25])),
        (4.0, Some([100.0, 4.0, 0.5])),
        (4.5, Some([100.5, 4.5, 0.25])),
        (5.0, None),
    ] {
        game.seek(t);
        let dissolve = game.resource::<ScreenDissolve>();
        assert_eq!(
            dissolve.pose.map(|pose| [game.eye().x, pose.position.x, dissolve.opacity]),
            expected,
            "at {t}"
        );
    }
    game.seek(4.0);
    game.stop();
    assert_eq!(game.resource::<ScreenDissolve>().pose, None);
}
