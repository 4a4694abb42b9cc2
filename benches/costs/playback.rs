//! The director's share of a frame.

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};
use bevy_director::*;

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
    ratios.compare("frame, 100000 names", "frame, 100 names", 2.0);
}
