//! Named cameras and held shots.

use bevy::prelude::*;
use bevy_director::prelude::*;

use crate::support::{Heard::*, *};

fn named(game: &mut Game, name: &'static str, x: f32) -> Entity {
    game.spawn_cine((Name::new(name), Transform::from_xyz(x, 0.0, 0.0)))
}

fn shots(shots: impl Into<Vec<Shot>>) -> SequenceAsset {
    SequenceAsset { shots: shots.into(), ..default() }
}

#[test]
fn a_take_cuts_between_cameras_and_the_letterbox_follows() {
    let mut game = Game::new();
    let crane = named(&mut game, "crane", 40.0);
    let sequence =
        shots([slide(0.0, 1.0, 0.0), Shot::held(1.0, 1.0).camera("crane"), slide(2.0, 1.0, 0.0)]);
    game.play_with(sequence, PlayOptions { letterbox: Some(2.0), ..default() });
    let anchor = game.filming();
    game.run(1.0);
    assert_eq!(game.filming(), crane);
    assert_near(game.eye(), Vec3::X * 40.0);
    assert_eq!(game.viewport(crane), Some([0, 40, 1280, 640]));
    game.run(1.0);
    assert_eq!(game.viewport(crane), None);
    assert_eq!(game.heard(), [Started, Cut(crane, 1), Cut(anchor, 2)]);
}

#[test]
fn a_name_that_nobody_carries_keeps_the_camera_with_one_warning() {
    let mut game = Game::new();
    let crane = named(&mut game, "crane", 40.0);
    let log = logs::during(|| {
        game.play(shots([
            Shot::held(0.0, 1.0).camera("crane"),
            slide(1.0, 2.0, 0.0).camera("ghost"),
        ]));
        game.run(2.0);
    });
    assert_eq!(game.filming(), crane);
    assert_near(game.eye(), Vec3::X);
    assert!(matches!(&log[..], [warning] if warning.contains("ghost")), "{log:?}");
}

#[test]
fn a_blend_between_cameras_and_the_way_home_run_in_world_space() {
    let mut game = Game::new();
    named(&mut game, "a", 10.0);
    named(&mut game, "b", 20.0);
    let second = Shot::held(1.0, 1.0).camera("b").blend_in(1.0, EaseFunction::Linear);
    game.play(SequenceAsset {
        blend_out: linear(1.0),
        ..shots([Shot::held(0.0, 1.0).camera("a"), second])
    });
    game.run(1.5);
    assert_near(game.eye(), Vec3::X * 15.0);
    game.run(1.0);
    assert_near(game.eye(), (Vec3::X * 20.0).lerp(HOME, 0.5));
}

#[test]
fn a_take_outlives_a_camera_that_it_has_cut_away_from() {
    let mut game = Game::new();
    let (car, roadside) = (named(&mut game, "car", 1.0), named(&mut game, "roadside", 2.0));
    game.play(shots([Shot::held(0.0, 1.0).camera("car"), Shot::held(1.0, 1.0).camera("roadside")]));
    game.run(1.25);
    game.despawn(car);
    game.step();
    assert_eq!((game.filming(), game.player().playhead), (roadside, 1.375));
}

#[test]
fn a_held_camera_rides_its_parent_and_its_gimbal_lags() {
    for (damping, share) in [(None, 1.0), (Some(2.0), 1.0 - (-1.0_f32).exp())] {
        let mut game = Game::new();
        let car = game.spawn(Transform::default());
        let dash =
            game.spawn_cine((Name::new("dash"), Transform::from_xyz(0.0, 1.0, 0.0), ChildOf(car)));
        game.play(shots([Shot::new(0.0, 2.0, Rig::Held { damping }).camera("dash")]));
        *game.get_mut(car) =
            Transform::from_xyz(5.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(1.0));
        game.run(0.5);
        assert_near(game.eye(), [5.0, 1.0, 0.0]);
        assert_near(*game.view().forward(), Quat::from_rotation_y(share) * Vec3::NEG_Z);

        game.get_mut::<Transform>(dash).translation = Vec3::Y * 3.0;
        game.step();
        assert_near(game.eye(), [5.0, 3.0, 0.0]);
        game.stop();
        assert_eq!(*game.get::<Transform>(dash), Transform::from_xyz(0.0, 3.0, 0.0));
    }
}

#[test]
fn shake_does_not_walk_a_held_camera_away() {
    let mut game = Game::new();
    named(&mut game, "tripod", 3.0);
    let shake =
        Shake { amplitude_deg: 2.0, frequency_hz: 0.01, pos_amplitude: 0.1, seed: 1, ..default() };
    game.play(shots([Shot::held(0.0, 20.0).camera("tripod").shake(shake)]));
    game.run(10.0);
    assert!((0.001..0.15).contains(&game.eye().distance(Vec3::X * 3.0)));
}
