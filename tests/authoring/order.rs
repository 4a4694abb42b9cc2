//! No two systems of any of our plugins touch the same data in an order that is left to chance.

use std::collections::HashSet;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, SystemKey, SystemSetKey},
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    winit::WinitPlugin,
};
use bevy_director::{prelude::*, replay::ReplayPlugin};

fn systems(app: &App) -> HashSet<(InternedScheduleLabel, SystemKey)> {
    let schedules = app.world().resource::<Schedules>().iter().map(|(_, schedule)| schedule);
    schedules.flat_map(|it| it.graph().systems.iter().map(|(key, ..)| (it.label(), key))).collect()
}

/// The pairs among the systems that `add` adds. They have names only with `--features bevy/debug`.
fn ambiguities(add: impl FnOnce(&mut App)) -> Vec<String> {
    let no_gpu = RenderPlugin {
        render_creation: WgpuSettings { backends: None, ..default() }.into(),
        ..default()
    };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(no_gpu).disable::<WinitPlugin>().disable::<LogPlugin>());
    app.add_plugins(avian3d::PhysicsPlugins::default());
    // The systems that this adds are Bevy's.
    app.init_gizmo_group::<bevy_director::gizmos::DirectorGizmoGroup>();
    let theirs = systems(&app);
    add(&mut app);
    let ours = &systems(&app) - &theirs;
    app.finish();

    let mut found = Vec::new();
    for label in HashSet::<_>::from_iter(ours.iter().map(|(label, _)| *label)) {
        app.world_mut().schedule_scope(label, |world, schedule| {
            schedule.initialize(world).unwrap();
            let name = |key| schedule.systems().unwrap().find(|it| it.0 == key).unwrap().1.name();
            // `add_audio_source` adds systems of Bevy's, in a set that is private to it.
            let graph = schedule.graph();
            let mut sets = graph.system_sets.iter();
            let audio = sets.find(|(_, set, _)| format!("{set:?}") == "AudioPlaybackSystems");
            let is_audio = |key: SystemKey| {
                audio.is_some_and(|it| graph.hierarchy().contains_edge(it.0.into(), key.into()))
            };
            let is_ours = |key| ours.contains(&(label, key)) && !is_audio(key);
            for &(a, b, _) in graph.conflicting_systems().iter() {
                if is_ours(a) && is_ours(b) {
                    let [a, b] = [a, b].map(|key| {
                        let holds = |set: SystemSetKey| {
                            graph.hierarchy().contains_edge(set.into(), key.into())
                        };
                        let sets = graph.system_sets.iter().filter(|it| holds(it.0));
                        format!("{} of {:?}", name(key), Vec::from_iter(sets.map(|it| it.1)))
                    });
                    found.push(format!("in {label:?}: {a} and {b}"));
                }
            }
        });
    }
    found
}

#[test]
fn the_order_of_our_systems_is_fixed_wherever_it_matters() {
    let found = ambiguities(|app| {
        app.add_plugins((DirectorPlugin, TitlesPlugin, PerformersPlugin, VirtualCameraPlugin))
            .add_plugins((ReplayPlugin, ExportPlugin, ViewfinderPlugin, DirectorsCutPlugin));
    });
    assert_eq!(found, [""; 0]);
}

#[test]
fn a_race_would_be_found() {
    let race = (|_: ResMut<Time>| {}, |_: Res<Time>| {});
    assert_eq!(ambiguities(|app| _ = app.add_systems(Update, race)).len(), 1);
}
