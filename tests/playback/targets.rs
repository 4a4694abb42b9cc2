//! Following named entities.

use bevy::prelude::*;
use bevy_director::{prelude::*, *};

use crate::support::*;

fn watching(start: f32, damping: Option<f32>) -> Shot {
    Shot::keys(start, 10.0, [Key::at(0.0)]).look(Look::At { target: entity("hero"), damping })
}

fn watch(game: &mut Game, damping: Option<f32>) {
    game.play(SequenceAsset::single_shot("", watching(0.0, damping)));
}

#[track_caller]
fn assert_faces(game: &Game, direction: Vec3) {
    assert_near(*game.view().forward(), direction);
}

#[test]
fn a_parented_target_is_followed_in_the_frame_it_moves() {
    let mut game = Game::new();
    let cart = game.spawn(Transform::from_xyz(5.0, 0.0, 0.0));
    game.spawn((Name::new("hero"), Transform::from_xyz(1.0, 0.0, 0.0), ChildOf(cart)));
    watch(&mut game, None);
    assert_faces(&game, Vec3::X);
    game.get_mut::<Transform>(cart).translation = Vec3::new(-1.0, 0.0, 4.0);
    game.step();
    assert_faces(&game, Vec3::Z);
}

#[test]
fn a_lost_target_stays_where_it_was_until_a_new_one_comes() {
    let mut game = Game::new();
    let hero = game.spawn_named("hero", Vec3::X * 9.0);
    game.spawn_named("hero", Vec3::NEG_X);
    let rig = Rig::Orbit {
        center: entity("hero"),
        radius: ScalarTrack::constant(1.0),
        yaw_deg: default(),
        pitch_deg: default(),
    };
    game.play(SequenceAsset::single_shot("", Shot::new(0.0, 10.0, rig)));
    game.get_mut::<Transform>(hero).translation = Vec3::NAN;
    game.step();
    game.despawn(hero);
    game.run(1.0);
    assert_near(game.eye(), [9.0, 0.0, 1.0]);
    game.spawn_named("hero", Vec3::Y);
    game.step();
    assert_near(game.eye(), [0.0, 1.0, 1.0]);
}

#[test]
fn of_two_with_one_name_the_same_one_is_kept() {
    let mut game = Game::new();
    let first = game.spawn_named("hero", Vec3::X);
    watch(&mut game, None);
    game.spawn_named("hero", Vec3::NEG_X);
    game.insert(first, Visibility::Hidden);
    game.run(1.0);
    assert_faces(&game, Vec3::X);
}

#[test]
fn an_entity_renamed_in_place_is_found() {
    let mut game = Game::new();
    for _ in 0..100 {
        game.spawn_named("extra", Vec3::ZERO);
    }
    let stranger = game.spawn_named("stranger", Vec3::X);
    watch(&mut game, None);
    game.get_mut::<Name>(stranger).set("hero");
    game.run(1.0);
    assert_faces(&game, Vec3::X);
}

fn lagging(shots: Vec<Shot>) -> Game {
    let mut game = Game::new();
    let hero = game.spawn_named("hero", Vec3::NEG_Z);
    game.play(SequenceAsset { shots, ..default() });
    game.get_mut::<Transform>(hero).translation = Vec3::X;
    game.run(0.5);
    game
}

#[test]
fn damping_lags_holds_in_a_pause_and_resets_at_a_seek_or_cut() {
    let mut game = lagging(vec![watching(0.0, Some(1.0))]);
    let turned = (1.0 - (-0.5_f32).exp()) * 90_f32.to_radians();
    let lagged = Quat::from_rotation_y(-turned) * Vec3::NEG_Z;
    assert_faces(&game, lagged);
    game.player().playback = Playback::Paused;
    game.run(1.0);
    assert_faces(&game, lagged);
    game.seek(3.0);
    assert_faces(&game, Vec3::X);

    assert_faces(&lagging(vec![watching(0.0, Some(1.0)), watching(0.5, Some(1.0))]), Vec3::X);
}

#[test]
fn shake_does_not_feed_into_damping_and_holds_in_a_pause() {
    let shake = Shake { amplitude_deg: 9.0, frequency_hz: 1.3, ..default() };
    let [mut damped, rigid] = [Some(0.5), None].map(|damping| {
        let mut game = Game::new();
        game.spawn_named("hero", Vec3::X);
        game.play(SequenceAsset::single_shot("", watching(0.0, damping).shake(shake.clone())));
        game.run(2.0);
        game
    });
    assert_faces(&damped, *rigid.view().forward());
    damped.player().playback = Playback::Paused;
    damped.run(1.0);
    assert_faces(&damped, *rigid.view().forward());
}
