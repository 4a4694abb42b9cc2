//! Recording play, and cutting a highlight.

use bevy::prelude::*;
use bevy_director::{replay::*, *};

use crate::support::*;

const DT: f32 = 1.0 / 64.0;

fn path(t: f32) -> Transform {
    Transform::from_xyz(4.0 * (t / 2.0).sin(), 0.0, t).with_rotation(Quat::from_rotation_y(t / 2.0))
}

/// A hero who has walked the path for `secs`, with the camera behind. `note` is called in each frame.
fn played(
    recorder: Recorder,
    secs: f32,
    note: impl Fn(f32, Entity) -> Option<Moment>,
) -> (Game, Entity) {
    let mut game = Game::with(|app| _ = app.add_plugins(ReplayPlugin));
    let hero = game.spawn((Name::new("hero"), Recorded));
    game.world().insert_resource(recorder);
    for t in (0..=(secs / DT) as u32).map(|frame| frame as f32 * DT) {
        game.insert(hero, path(t));
        game.insert(game.camera, path(t) * Transform::from_xyz(0.0, 2.0, 5.0));
        note(t, hero)
            .into_iter()
            .for_each(|moment| game.world().resource_mut::<Recorder>().note(moment));
        game.step_by(DT.into());
    }
    (game, hero)
}

#[test]
fn a_replay_shows_what_happened_with_few_keys_and_puts_it_back() {
    let (mut game, hero) = played(default(), 8.0, |_, _| None);
    let replay =
        parse_sequence(to_ron_string(&game.resource::<Recorder>().replay()).unwrap().as_bytes())
            .unwrap();
    assert!(replay.shots[0].camera_keys().len() < 100, "of 513 samples");
    game.play(replay);
    for t in (0..63).map(|frame| frame as f32 * FRAME) {
        assert!(game.get::<Transform>(hero).translation.distance(path(t).translation) < 0.01);
        assert!(
            game.eye().distance(path(t) * Vec3::new(0.0, 2.0, 5.0)) < 0.01
                && game.view().rotation.angle_between(path(t).rotation) < 0.009
        );
        game.step();
    }
    assert_eq!(game.resource::<Recorder>().duration(), 8.0, "a cutscene is not recorded");
    game.stop();
    assert_eq!(*game.get::<Transform>(hero), path(8.0));
}

#[test]
fn only_the_last_seconds_are_kept() {
    let [(short, _), (mut long, hero)] = [6.0, 30.0].map(|secs| {
        played(Recorder::default().keeping_last(4.0), secs, |t, hero| {
            (t == 1.0).then(|| Moment::action(hero))
        })
    });
    let recorder = long.resource::<Recorder>();
    assert!(
        recorder.duration() == 4.0
            && recorder.key_count() < 2 * short.resource::<Recorder>().key_count()
    );
    assert_eq!(recorder.highlight(0), recorder.replay(), "its one moment is forgotten");
    long.play(long.resource::<Recorder>().replay());
    assert!(long.get::<Transform>(hero).translation.distance(path(26.0).translation) < 0.01);
}

#[test]
fn a_highlight_cuts_to_each_moment_and_is_the_same_for_a_seed() {
    let note = |t: f32, hero| match t {
        2.0 => Some(Moment::action(hero)),
        7.0 => Some(Moment::fight([hero, Entity::PLACEHOLDER])),
        9.0 => Some(Moment::line(hero, "Enough.").lasting(2.0)),
        _ => None,
    };
    let [(mut game, hero), (again, _)] = [(); 2].map(|()| played(default(), 12.0, note));
    let highlight = game.resource::<Recorder>().highlight(5);
    assert_eq!(highlight, again.resource::<Recorder>().highlight(5));
    assert_ne!(highlight, again.resource::<Recorder>().highlight(6));
    assert_eq!(
        highlight.shots.iter().map(|shot| (shot.start, shot.rig.name())).collect::<Vec<_>>(),
        [(0.0, "Keys"), (2.5, "Orbit"), (5.0, "Rail")]
    );
    assert_eq!(
        (&highlight.texts[..], highlight.problems()),
        (&[TextBlock::at(5.0, 2.0, "Enough.")][..], vec![])
    );

    game.play(highlight);
    for (t, recorded) in [(0.5, 2.0), (2.5, 6.5), (6.0, 10.0)] {
        game.seek(t);
        let place = game.get::<Transform>(hero).translation;
        assert!(
            place.distance(path(recorded).translation) < 0.01
                && game.view().forward().dot((place - game.eye()).normalize()) > 0.95
        );
    }
}

#[test]
fn namesakes_and_the_nameless_are_cast_by_entity() {
    let (mut game, _) = played(default(), 0.0, |_, _| None);
    let extras =
        [game.spawn((Name::new("hero"), Recorded, path(1.0))), game.spawn((Recorded, path(1.0)))];
    game.run(1.0);
    extras.into_iter().for_each(|extra| game.insert(extra, Transform::IDENTITY));
    let recorder = game.resource::<Recorder>().clone();
    game.play_with(recorder.replay(), recorder.play_options());
    extras.into_iter().for_each(|extra| {
        assert_near(game.get::<Transform>(extra).translation, path(1.0).translation)
    });
}

#[test]
fn a_slow_move_is_not_smeared_over_the_rest_that_follows() {
    let (mut game, _) = played(default(), 0.0, |_, _| None);
    let lift = game.spawn((Name::new("lift"), Recorded));
    for frame in 1..=640 {
        game.insert(lift, Transform::from_xyz(0.0, (frame as f32 * DT).min(1.0) * 0.2, 0.0));
        game.step_by(DT.into());
    }
    game.play(game.resource::<Recorder>().replay());
    game.seek(2.0);
    assert!((game.get::<Transform>(lift).translation.y - 0.2).abs() < 0.01);
}
