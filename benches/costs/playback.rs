//! The director's share of a frame.

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};
use bevy_director::{
    prelude::*,
    tracks::Property,
    virtual_camera::{Aim, Follow, Follow2d, PixelSnap, Room},
};

use crate::{ratios::Ratios, support::*};

/// A world whose `PostUpdate` holds the director and nothing else, playing `sequence` in a loop.
pub fn directed_world(sequence: SequenceAsset, populate: impl FnOnce(&mut World)) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), DirectorPlugin));
    app.edit_schedule(PostUpdate, |schedule| {
        _ = schedule.set_executor(SingleThreadedExecutor::new())
    });
    let world = app.world_mut();
    populate(world);
    world.spawn(Camera3d::default());
    let handle = world.resource_mut::<Assets<SequenceAsset>>().add(sequence);
    world
        .commands()
        .play_sequence_with(handle, PlayOptions { loop_mode: LoopMode::Loop, ..default() });
    world.flush();
    app.update();
    app.world_mut()
        .resource_mut::<Time<Virtual>>()
        .advance_by(std::time::Duration::from_millis(16));
    assert_eq!(app.world().resource::<DirectorState>().phase, DirectorPhase::Shooting);
    app
}

pub fn measure(ratios: &mut Ratios) {
    for count in [100, 100_000] {
        // One name is found, and one never is.
        let lens = Lens {
            focus: Some(FocusTrack::Target { target: entity("nobody"), offset: 0.0 }),
            ..default()
        };
        let shot = slide(0.0, 10.0, 0.0)
            .look(Look::At { target: entity("extra 99"), damping: Some(3.0) })
            .lens(lens);
        let mut app = directed_world(SequenceAsset::single_shot("", shot), |world| {
            world
                .spawn_batch((0..count).map(|n| {
                    (Name::new(format!("extra {n}")), Transform::from_xyz(0.0, 1.0, 9.0))
                }));
        });
        ratios.time(&format!("frame, {count} names"), || app.world_mut().run_schedule(PostUpdate));
    }
    for count in [10, 1000] {
        // Ten play throughout. The others have played before the stretch that is measured, or come after it.
        let span = |n: usize| {
            if n < 10 { (0.0, 1e6) } else { (if n.is_multiple_of(2) { 0.0 } else { 9e5 }, 1.0) }
        };
        let track = |n| {
            let rise =
                Property::new("Transform.translation").key(0.0, Vec3::ZERO).key(span(n).1, Vec3::Y);
            Track::of().on(format!("prop {n}")).clip(span(n).0, span(n).1, rise).build()
        };
        let mut app = directed_world(
            SequenceAsset { tracks: (0..count).map(track).collect(), ..slider(1e6) },
            |world| {
                world.spawn_batch(
                    (0..count).map(|n| (Name::new(format!("prop {n}")), Transform::default())),
                );
            },
        );
        ratios.time(&format!("frame, {count} property tracks"), || {
            app.world_mut().run_schedule(PostUpdate)
        });
    }
    for count in [10, 1000] {
        let mut app = with_virtual_cameras();
        let target = app.world_mut().spawn(Transform::default()).id();
        app.world_mut().spawn((Camera3d::default(), CameraDirector::default()));
        app.world_mut().spawn_batch((0..count).map(|n| {
            (VirtualCamera::new(n as f32), Follow::new(target, Vec3::ONE), Aim::at(target))
        }));
        app.update();
        ratios.time(&format!("frame, {count} virtual cameras"), || {
            app.world_mut().run_schedule(PostUpdate)
        });
    }
    for count in [10, 1000] {
        let mut app = with_virtual_cameras();
        let hero = app.world_mut().spawn(Transform::default()).id();
        app.world_mut().spawn((Camera2d, CameraDirector::default(), PixelSnap::default()));
        app.world_mut().spawn_batch((0..count).map(|n| {
            let area = Rect::from_center_size(Vec2::X * 2000.0 * n as f32, Vec2::splat(2000.0));
            (VirtualCamera::default(), Room::new(hero, area), Follow2d::new(hero))
        }));
        app.update();
        ratios.time(&format!("frame, {count} rooms"), || app.world_mut().run_schedule(PostUpdate));
    }
    for count in [10, 2000] {
        let text = |n| TextBlock::at(n as f32, 1.25, format!("Line {n}")).fades(0.2, 0.2);
        let texts = (0..count).map(text).collect();
        let mut app = directed_world(SequenceAsset { texts, ..slider(count as f32) }, |_| {});
        ratios
            .time(&format!("frame, {count} captions"), || app.world_mut().run_schedule(PostUpdate));
    }
    ratios.compare("frame, 2000 captions", "frame, 10 captions", 2.0);
    ratios.compare("frame, 1000 rooms", "frame, 10 rooms", 2.0);
    ratios.compare("frame, 1000 virtual cameras", "frame, 10 virtual cameras", 2.0);
    ratios.compare("frame, 1000 property tracks", "frame, 10 property tracks", 2.0);
    ratios.compare("frame, 100000 names", "frame, 100 names", 2.0);
}

fn with_virtual_cameras() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), DirectorPlugin, VirtualCameraPlugin));
    app.edit_schedule(PostUpdate, |schedule| {
        _ = schedule.set_executor(SingleThreadedExecutor::new())
    });
    app
}
