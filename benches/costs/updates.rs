//! Whole runs of `App::update` with Bevy's default executor, beside an app without the director.

use std::time::Duration;

use bevy::{
    animation::{AnimatedBy, AnimationTargetId, animated_field},
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_director::{prelude::*, tracks::Property};

use crate::{ratios::Ratios, support::*};

const MOVED: usize = 1000;
/// Seconds in one lap of the movement.
const LAP: f32 = 9.0;

fn bare_app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    app.world_mut().spawn(Camera3d::default());
    app
}

fn directed_app() -> App {
    let mut app = bare_app();
    app.add_plugins(DirectorPlugin);
    app
}

fn play(mut app: App, sequence: SequenceAsset, options: PlayOptions) -> App {
    let world = app.world_mut();
    let handle = world.add_asset(sequence);
    world
        .commands()
        .play_sequence_with(handle, PlayOptions { loop_mode: LoopMode::Loop, ..options });
    world.flush();
    app
}

/// Ten keys, a second apart.
fn keys() -> impl Iterator<Item = (f32, Vec3)> {
    (0..10).map(|n| n as f32).map(|t| (t, Vec3::new(t.cos(), t + 1.0, t.sin())))
}

fn track(name: &str) -> Track {
    let path = keys().fold(Property::new("Transform.translation"), |path, (t, to)| path.key(t, to));
    Track::of().on(name).clip(0.0, LAP, path).build()
}

/// `players` of Bevy's `AnimationPlayer`s, which move a thousand transforms between them.
fn animated_app(players: usize) -> App {
    let mut app = bare_app();
    let world = app.add_plugins(AnimationPlugin).world_mut();
    let ids: Vec<_> = (0..MOVED / players)
        .map(|n| AnimationTargetId::from_name(&Name::new(n.to_string())))
        .collect();
    let mut clip = AnimationClip::default();
    for &id in &ids {
        let curve = AnimatableKeyframeCurve::new(keys()).unwrap();
        clip.add_curve_to_target(
            id,
            AnimatableCurve::new(animated_field!(Transform::translation), curve),
        );
    }
    let (graph, node) = AnimationGraph::from_clip(world.add_asset(clip));
    let graph = world.add_asset(graph);
    for _ in 0..players {
        let mut player = AnimationPlayer::default();
        player.play(node).repeat();
        let player = world.spawn((player, AnimationGraphHandle(graph.clone()))).id();
        for &id in &ids {
            world.spawn((Moved, Transform::default(), id, AnimatedBy(player)));
        }
    }
    app
}

#[derive(Component)]
struct Moved;

fn one_take_app() -> App {
    let mut app = directed_app();
    app.world_mut()
        .spawn_batch((0..MOVED).map(|n| (Moved, Name::new(n.to_string()), Transform::default())));
    let tracks = (0..MOVED).map(|n| track(&n.to_string())).collect();
    play(app, SequenceAsset { tracks, ..slider(LAP) }, default())
}

fn many_takes_app() -> App {
    let mut app = directed_app();
    let world = app.world_mut();
    let handle = world.add_asset(SequenceAsset { tracks: vec![track("prop")], ..default() });
    for _ in 0..MOVED {
        let prop = world.spawn((Moved, Transform::default())).id();
        let player = SequencePlayer::new(handle.clone()).with_loop_mode(LoopMode::Loop);
        world.spawn((player, Casting::default().cast("prop", prop)));
    }
    app
}

/// Measures the apps in turn, once each has shown that it moves all that it should.
fn time<const N: usize>(ratios: &mut Ratios, mut apps: [(&str, App); N]) {
    for (case, app) in &mut apps {
        (0..10).for_each(|_| app.update());
        let mut moved = app.world_mut().query_filtered::<&Transform, With<Moved>>();
        assert!(moved.iter(app.world()).all(|transform| transform.translation.y > 1.0), "{case}");
    }
    ratios.time_in_turn(apps.map(|(case, mut app)| (case, move || app.update())));
}

pub fn measure(ratios: &mut Ratios) {
    let [bare, idle, take] = ["update, no director", "update, idle director", "update, one take"];
    let copied = "update, one take on a copy";
    let playing = |through_gameplay_camera| {
        play(directed_app(), slider(LAP), PlayOptions { through_gameplay_camera, ..default() })
    };
    time(
        ratios,
        [
            (bare, bare_app()),
            (idle, directed_app()),
            (take, playing(true)),
            (copied, playing(false)),
        ],
    );
    ratios.compare(idle, bare, 1.3);
    ratios.compare(take, bare, 1.8);
    ratios.compare(copied, bare, 1.8);

    let [ours, bevys] = ["update, 1 take moving 1000", "update, 1 AnimationPlayer moving 1000"];
    time(ratios, [(ours, one_take_app()), (bevys, animated_app(1))]);
    ratios.compare(ours, bevys, 1.0);

    let [ours, bevys] = ["update, 1000 takes", "update, 1000 AnimationPlayers"];
    time(ratios, [(ours, many_takes_app()), (bevys, animated_app(MOVED))]);
    ratios.compare(ours, bevys, 1.0);
}
