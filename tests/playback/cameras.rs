//! Finding the gameplay camera, and surviving the loss of any camera.

use bevy::{
    camera::{RenderTarget, Viewport},
    prelude::*,
};
use bevy_director::prelude::*;

use crate::support::{Heard::*, *};

fn minimap() -> impl Bundle {
    (Camera3d::default(), Camera { order: 1, viewport: Some(Viewport::default()), ..default() })
}

#[test]
fn a_minimap_or_a_texture_camera_is_never_picked() {
    let mut game = Game::new();
    game.despawn(game.camera);
    let others = [
        game.spawn(minimap()),
        game.spawn((Camera3d::default(), RenderTarget::Image(Handle::default().into()))),
    ];
    game.play(slider(1.0));
    assert_eq!(game.state().live_camera, None);
    game.stop();

    game.camera = game.spawn(Camera3d::default());
    game.play(slider(1.0));
    assert_eq!(game.state().live_camera, Some(game.camera));
    assert!(others.iter().all(|&other| game.get::<Camera>(other).is_active));
}

#[test]
fn the_marked_camera_wins() {
    let mut game = Game::new();
    let backdrop = game.camera;
    game.camera =
        game.spawn((Camera3d::default(), Camera { order: 3, ..default() }, HandoffCamera));
    game.play(slider(1.0));
    assert_eq!(game.state().live_camera, Some(game.camera));
    assert_eq!(game.get::<Camera>(game.filming()).order, 3);
    assert!(game.get::<Camera>(backdrop).is_active);
}

#[test]
fn with_no_gameplay_camera_a_take_still_runs() {
    let mut game = Game::new();
    game.despawn(game.camera);
    game.play(SequenceAsset { blend_out: linear(1.0), ..slider(1.0) });
    game.run(1.0);
    assert_near(game.eye(), Vec3::X);
    game.step();
    assert_eq!(game.heard(), [Started, Finished(FinishReason::Completed)]);
    assert_eq!(game.all::<Camera>(), []);
}

#[test]
fn a_games_only_camera_may_be_its_cine_camera() {
    let mut game = Game::new();
    game.despawn(game.camera);
    let own = game.spawn((Camera3d::default(), CineCamera));
    game.play(slider(1.0));
    assert_eq!(game.filming(), own);
    game.run(2.0);
    assert_eq!(game.active_cameras(), [own]);
}

#[test]
fn a_cine_camera_spawned_active_is_parked() {
    let mut game = Game::new();
    game.spawn((Camera3d::default(), CineCamera));
    game.step();
    assert_eq!(game.active_cameras(), [game.camera]);
}

#[test]
fn a_replacement_gameplay_camera_gets_the_frame() {
    let cases = [(0.5, true), (1.5, true), (0.5, false)].into_iter();
    for ((secs, old_one_goes), in_place) in cases.flat_map(|case| [(case, true), (case, false)]) {
        let mut game = Game::new();
        let weapon_view = game.spawn((Camera3d::default(), Camera { order: 2, ..default() }));
        game.play_with(
            SequenceAsset { blend_out: linear(1.0), ..slider(1.0) },
            PlayOptions { through_gameplay_camera: in_place, ..default() },
        );
        game.run(secs);
        if old_one_goes {
            game.despawn(game.camera);
            game.step();
        } else {
            game.get_mut::<Camera>(game.camera).is_active = false;
        }
        game.camera = game.spawn((Camera3d::default(), Transform::from_xyz(7.0, 7.0, 7.0)));
        game.step();
        if in_place {
            assert_eq!((game.filming(), game.all::<CineCamera>()), (game.camera, vec![]));
        }
        game.run(2.0);
        assert_eq!(game.active_cameras(), [game.camera]);
        assert_eq!(game.phase(), DirectorPhase::Idle);
        assert!(game.get::<Camera>(weapon_view).is_active);
    }
}

#[test]
fn a_game_that_loses_its_camera_keeps_a_picture_until_it_has_another() {
    let mut game = Game::new();
    game.play(slider(1.0));
    game.despawn(game.camera);
    game.step();
    let cine = game.filming();
    game.run(2.0);
    assert_eq!((game.phase(), game.active_cameras()), (DirectorPhase::Idle, vec![cine]));
    game.camera = game.spawn(Camera3d::default());
    game.step();
    assert_eq!(game.all::<Camera>(), [game.camera]);
}

#[test]
fn losing_the_cine_camera_returns_the_frame_at_once() {
    for (secs, reason) in [(0.5, FinishReason::Interrupted), (1.5, FinishReason::Completed)] {
        let mut game = Game::new();
        game.play_on_copy(SequenceAsset { blend_out: linear(1.0), ..slider(1.0) });
        game.run(secs);
        game.despawn(game.filming());
        game.step();
        assert_eq!(game.heard(), [Started, Finished(reason)]);
        game.play(slider(1.0));
        assert_near(game.eye(), Vec3::ZERO);
    }
}

#[test]
fn poses_are_in_world_space_whatever_the_parents() {
    let mut game = Game::new();
    let place = Transform::from_xyz(10.0, 2.0, 0.0)
        .with_rotation(Quat::from_rotation_y(1.0))
        .with_scale(Vec3::splat(2.0));
    let parent = game.spawn(place);
    game.insert(game.camera, ChildOf(parent));
    game.spawn_cine(ChildOf(parent));
    game.play(SequenceAsset::single_shot(
        "",
        slide(0.0, 4.0, 0.0).blend_in(1.0, EaseFunction::Linear),
    ));
    assert_near(game.eye(), place * HOME);
    game.run(1.0);
    game.get_mut::<Transform>(parent).translation.z += 5.0;
    game.step();
    assert_near(game.eye(), Vec3::X * 1.125);
    assert_near(*game.view().forward(), Vec3::NEG_Z);
}

#[test]
fn a_broken_gameplay_camera_puts_no_nan_on_ours() {
    let mut game = Game::new();
    let lens = PerspectiveProjection { fov: f32::NAN, ..default() };
    game.insert(
        game.camera,
        (
            Transform::from_translation(Vec3::NAN).with_scale(Vec3::ZERO),
            Projection::Perspective(lens),
        ),
    );
    let shot = Shot::held(0.0, 1.0).blend_in(1.0, EaseFunction::BackOut);
    game.play(SequenceAsset { blend_out: linear(1.0), ..SequenceAsset::single_shot("", shot) });
    game.run(1.5);
    assert!(game.view().is_finite());
}
