//! Casting, placing, the new parts of a shot, and the viewer's settings.

use std::f32::consts::FRAC_PI_2;

use approx::assert_abs_diff_eq;
use bevy::{camera::Exposure, post_process::motion_blur::MotionBlur, prelude::*};
use bevy_director::{
    eval::{CameraSnapshot, EvalCtx, bake},
    prelude::*,
    sequence::Bezier,
    *,
};

use crate::{place, support::*, walk, with_tracks};

/// At z = 50, turned so that its +X is the world's −Z.
fn turned() -> Transform {
    Transform::from_xyz(0.0, 0.0, 50.0).with_rotation(Quat::from_rotation_y(FRAC_PI_2))
}

fn one(shot: Shot) -> SequenceAsset {
    SequenceAsset::single_shot("", shot)
}

#[test]
fn one_sequence_serves_any_chest_and_any_opener() {
    let mut game = Game::new();
    let (namesake, opener, chest) =
        (game.spawn_named("hero", Vec3::Y), game.spawn(Transform::default()), game.spawn(turned()));
    let sequence = SequenceAsset {
        actors: vec![ActorTrack::entity("hero").cue(ActorCue::at(0.0, 4.0, "open"))],
        ..with_tracks([walk("hero")])
    };
    game.play_with(sequence, PlayOptions::default().cast("hero", opener).relative_to(chest));
    game.run(2.0);
    assert_near(game.eye(), Vec3::Z * 48.0);
    assert_near(*game.view().forward(), Vec3::NEG_X);
    assert_near(place(&game, opener), Vec3::Z * 35.0);
    assert_eq!(
        (game.resource::<ActiveActorCues>().cues[0].entity, place(&game, namesake)),
        (Some(opener), Vec3::Y)
    );

    game.despawn(chest);
    game.run(1.0);
    assert_near(game.eye(), Vec3::Z * 47.0);
}

#[test]
fn an_offset_and_a_mount_turn_with_their_entity() {
    let mut game = Game::new();
    game.spawn((Name::new("cart"), turned()));
    let target = TargetRef::Offset { entity: "cart".into(), offset: Vec3::new(1.0, 0.0, 7.0) };
    game.play(one(slide(0.0, 4.0, 1.0).mount("cart").look(Look::At { target, damping: None })));
    assert_near(game.eye(), Vec3::Z * 49.0);
    assert_near(*game.view().forward(), Vec3::X);
}

#[test]
fn a_lead_keeps_the_target_off_centre() {
    let look = Look::At { target: TargetRef::Point(Vec3::new(0.0, 1.0, -1.0)), damping: None };
    let lead_deg = Some(ScalarTrack::constant(90.0));
    let shot = Shot { lead_deg, ..Shot::keys(0.0, 4.0, [Key::at(0.0)]).look(look) };
    let pose = bake(&one(shot)).unwrap().pose_at(1.0, &EvalCtx::still(&default()));
    assert_near(pose.rotation * Vec3::NEG_Z, Vec3::new(-1.0, 1.0, 0.0).normalize());
}

#[test]
fn a_shot_rolls_and_a_key_holds_and_has_its_own_ease() {
    let key = |time, x: f32| Key::at(time).pos(Vec3::X * x).rot(Quat::IDENTITY);
    let keys = [
        key(0.0, 0.0).hold(1.0),
        key(2.0, 10.0).bezier(Bezier(1.0, 0.0, 0.0, 1.0)),
        key(4.0, 20.0),
    ];
    let roll_deg = Some([ScalarKey::at(0.0, 0.0).hold(1.0), ScalarKey::at(2.0, 180.0)].into());
    let (baked, live) = (
        bake(&one(Shot { roll_deg, ..Shot::keys(0.0, 4.0, keys) })).unwrap(),
        CameraSnapshot::default(),
    );
    let pose = |t| baked.pose_at(t, &EvalCtx::still(&live));
    assert_eq!([0.9, 1.5].map(|t| pose(t).position.x), [0.0, 5.0]);
    assert_near(pose(1.5).rotation * Vec3::Y, Vec3::NEG_X);
    // The steepest ease there is, on which Bevy's own solver diverges.
    let xs: Vec<_> = (0..=1000).map(|step| pose(2.0 + step as f32 / 500.0).position.x).collect();
    assert!(xs.is_sorted() && xs[0] == 10.0 && xs[1000] == 20.0 && xs[400] < 11.5);
    assert_abs_diff_eq!(Bezier(0.25, 0.1, 0.25, 1.0).ease(0.5), 0.8024, epsilon = 1e-4);
}

#[test]
fn a_take_can_film_through_the_gameplay_camera_while_the_rig_keeps_its_transform() {
    let mut game = Game::new();
    game.insert(game.camera, Exposure { ev100: 8.0 });
    let components = |game: &Game| game.app.world().entity(game.camera).archetype().id();
    let (before, fov) = (components(&game), game.fov(game.camera));
    let lens = Lens {
        fov: FovSpec::VerticalFovDeg(ScalarTrack::constant(20.0)),
        exposure_ev100: constant(12.0),
        ..default()
    };
    let options = PlayOptions {
        through_gameplay_camera: true,
        blend_out: linear(1.0),
        letterbox: Some(2.0),
        ..default()
    };
    game.play_with(one(slide(0.0, 1.0, 0.0).lens(lens)), options);
    game.run(1.0);
    assert_eq!(
        (game.all::<Camera>(), game.filming(), place(&game, game.camera)),
        (vec![game.camera], game.camera, HOME)
    );
    assert_near(game.eye(), Vec3::X);

    game.get_mut::<Transform>(game.camera).translation = Vec3::X * 9.0;
    game.run(0.5);
    assert_near(game.eye(), Vec3::X * 5.0);
    assert_eq!(game.get::<Exposure>(game.camera).ev100, 10.0);
    game.run(0.5);
    assert_near(game.eye(), Vec3::X * 9.0);
    assert_eq!(
        (components(&game), game.fov(game.camera), game.viewport(game.camera)),
        (before, fov, None)
    );
}

#[test]
fn reduced_motion_scales_shake_and_blur_down_to_nothing() {
    let [full, half, none] = [1.0, 0.5, 0.0].map(|motion| {
        let mut game = Game::new();
        game.insert(game.camera, MotionBlur::default());
        game.world().resource_mut::<ViewerSettings>().motion = motion;
        game.play(one(slide(0.0, 1.0, 0.0).shake(Shake {
            pos_amplitude: 1.0,
            frequency_hz: 0.3,
            ..default()
        })));
        game.step();
        (game.eye().y, game.get::<MotionBlur>(game.filming()).shutter_angle)
    });
    assert!(full.0.abs() > 0.01);
    assert_eq!([half, none], [(full.0 / 2.0, 0.25), (0.0, 0.0)]);
}

#[test]
fn captions_come_in_the_viewers_size_and_language() {
    let mut game = Game::new();
    game.world().resource_mut::<ViewerSettings>().subtitle_scale = 1.5;
    game.play(SequenceAsset {
        texts: vec![TextBlock::at(0.0, 4.0, "Hello"), TextBlock::at(0.0, 4.0, "Ana")],
        ..slider(4.0)
    });
    for greeting in ["Bonjour", "Hallo"] {
        game.world().insert_resource(CaptionTranslator::new(move |text| {
            (text == "Hello").then(|| greeting.into())
        }));
        game.run(0.5);
        let shown: Vec<_> = game
            .resource::<ActiveTexts>()
            .blocks
            .iter()
            .map(|text| (text.block.text.as_str(), text.block.style.font_size))
            .collect();
        assert_eq!(shown, [(greeting, 42.0), ("Ana", 42.0)]);
    }
}

#[test]
fn a_game_may_propagate_transforms_a_second_time_as_rapier_does() {
    use bevy::transform::systems::{propagate_parent_transforms, sync_simple_transforms};
    #[derive(Resource)]
    struct Seen(Vec3);
    for has_child in [false, true] {
        let mut game = Game::with(|app| {
            let again = (sync_simple_transforms, propagate_parent_transforms).chain();
            app.add_systems(PostUpdate, again.before(TransformSystems::Propagate));
            // Commands put a sync point within the set.
            let own = (|_: Commands| {}, || {}).chain().in_set(TransformSystems::Propagate);
            let look = |camera: Single<&GlobalTransform, With<Camera>>, mut seen: ResMut<Seen>| {
                seen.0 = camera.translation();
            };
            app.insert_resource(Seen(Vec3::NAN));
            app.add_systems(PostUpdate, (own, look.after(TransformSystems::Propagate)));
        });
        has_child.then(|| game.spawn((Transform::default(), ChildOf(game.camera))));
        let options = PlayOptions { through_gameplay_camera: true, ..default() };
        game.play_with(one(slide(0.0, 2.0, 0.0)), options);
        for frame in 1..8 {
            // The game's controller keeps moving the camera, so propagation keeps writing it.
            game.get_mut::<Transform>(game.camera).translation.y += 1.0;
            game.step();
            assert_near(game.resource::<Seen>().0, Vec3::X * FRAME * frame as f32);
        }
    }
}
