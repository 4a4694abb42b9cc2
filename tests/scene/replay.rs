//! Recording play, and cutting a highlight.

use bevy::prelude::*;
use bevy_director::{prelude::*, replay::*, *};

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
fn a_moment_that_is_noted_in_the_frame_of_the_highlight_is_in_it() {
    let (mut game, hero) = played(default(), 6.0, |_, _| None);
    let mut recorder = game.world().resource_mut::<Recorder>();
    recorder.note(Moment::line(hero, "Got you."));
    let highlight = recorder.highlight(0);
    assert_eq!((&*highlight.name, &*highlight.texts[0].text), ("highlight", "Got you."));
    game.play(highlight);
    game.run(0.5);
    assert!(game.on_screen(path(6.0).translation).abs().max_element() < 1.0);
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

/// Records `frames` of `play`, and then plays the replay at a tenth of the speed.
fn slowly_replayed(
    game: &mut Game,
    frames: u32,
    mut play: impl FnMut(&mut Game, u32),
    mut check: impl FnMut(&mut Game, f32),
) {
    game.world().init_resource::<Recorder>();
    for frame in 0..frames {
        play(game, frame);
        game.step();
    }
    let recorder = game.resource::<Recorder>().clone();
    game.play_with(recorder.replay(), recorder.play_options());
    game.player().rate = 0.1;
    for _ in 0..(frames - 1) * 10 - 1 {
        game.step();
        let frame = game.player().playhead / FRAME;
        // Right on a frame, either side of it will do.
        if (frame - frame.round()).abs() > 0.01 {
            check(game, frame);
        }
    }
    game.run(0.5);
}

#[test]
fn a_slow_replay_shows_a_teleport_as_a_jump_on_any_camera() {
    for kind in CameraKind::ALL {
        let mut game = Game::with(|app| _ = app.add_plugins(ReplayPlugin));
        game.use_camera(kind);
        let (hero, height) = (game.spawn(Recorded), game.height_at(HOME - Vec3::Z * 9.0));
        let x_at = |frame: f32| frame + if frame < 4.0 { 0.0 } else { 500.0 };
        let play = |game: &mut Game, frame| {
            for entity in [hero, game.camera] {
                game.get_mut::<Transform>(entity).translation.x = x_at(frame as f32);
            }
        };
        slowly_replayed(&mut game, 8, play, |game, frame| {
            for x in [game.get::<Transform>(hero).translation.x, game.eye().x] {
                assert!((x - x_at(frame)).abs() < 1.01, "{x} in frame {frame}");
            }
            assert!((game.height_at(game.eye() - Vec3::Z * 9.0) / height - 1.0).abs() < 0.01);
        });
    }
}

#[test]
fn a_replay_shows_joints_sprite_frames_and_what_was_spawned_and_despawned() {
    use bevy::mesh::skinning::SkinnedMesh;
    #[derive(Component)]
    struct Health;

    let mut game = Game::with(|app| _ = app.add_plugins(ReplayPlugin));
    let [hero, orc] = ["hero", "orc"]
        .map(|name| game.spawn((Name::new(name), Recorded, Visibility::default(), Health)));
    let [arm, jaw] = [hero, orc]
        .map(|owner| game.spawn((Name::new("bone"), Transform::default(), ChildOf(owner))));
    game.world()
        .entity_mut(orc)
        .with_child((Mesh3d::default(), SkinnedMesh { joints: vec![jaw], ..default() }));
    game.insert(hero, Sprite { texture_atlas: Some(default()), ..default() });
    let arrow = game.spawn_named("arrow", Vec3::ZERO);
    let play = |game: &mut Game, frame: u32| {
        game.get_mut::<Sprite>(hero).texture_atlas.as_mut().unwrap().index = frame as usize / 3 * 5;
        for bone in [arm, jaw].into_iter().take(if frame < 6 { 2 } else { 1 }) {
            game.get_mut::<Transform>(bone).translation.y = frame as f32 * 0.1;
        }
        match frame {
            3 => game.insert(arrow, (Recorded, Visibility::default())),
            6 => game.despawn(orc),
            _ => {}
        }
    };
    slowly_replayed(&mut game, 9, play, |game, frame| {
        let is_shown = |game: &Game, entity| game.get::<Visibility>(entity) != Visibility::Hidden;
        let skin = game.all::<SkinnedMesh>()[0];
        let (body, joint) =
            (game.get::<ChildOf>(skin).parent(), game.get::<SkinnedMesh>(skin).joints[0]);
        assert_eq!(
            (is_shown(game, arrow), is_shown(game, body)),
            (frame > 3.0, frame < 5.0),
            "frame {frame}"
        );
        assert_near(game.get::<Transform>(arm).translation, Vec3::Y * frame * 0.1);
        assert_near(game.get::<Transform>(joint).translation, Vec3::Y * frame.min(5.0) * 0.1);
        assert_eq!(
            game.get::<Sprite>(hero).texture_atlas.as_ref().unwrap().index,
            frame as usize / 3 * 5
        );
        assert!(game.has::<Mesh3d>(skin) && game.all::<Health>() == [hero]);
    });
    let skin = game.all::<SkinnedMesh>()[0];
    assert_eq!(game.get::<Visibility>(game.get::<ChildOf>(skin).parent()), Visibility::Hidden);
    game.world().remove_resource::<Recorder>();
    game.step();
    assert_eq!(game.all::<StandIn>(), []);
}
