//! The set that every example films: a courtyard at sunset, three figures, a follow camera and a HUD.
//!
//! Sequences can name `hero`, `guard` and `keeper` with their parts (`hero/head`, `hero/right_hand`), `torch`,
//! `gate`, `gate_left`, `gate_right`, `tower`, `well`, `brazier`, `windmill` and `sun`, and can spawn `sparks`.

// Each example uses its own part of this.
#![allow(dead_code)]

pub mod acting;
mod camera_log;
pub mod control_list;
mod courtyard;
pub mod figure;
pub mod follow;
pub mod hero;
mod hud;
pub mod sculpt;
pub mod sky;
mod torch;
mod windmill;

use bevy::{
    app::{PluginGroupBuilder, ScheduleRunnerPlugin},
    dev_tools::render_debug::RenderDebugOverlayPlugin,
    log::{Level, LogPlugin},
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings, sync_world::SyncWorldPlugin},
    window::ExitCondition,
    winit::WinitPlugin,
};

/// Bevy's default plugins and the whole set. `keys` is the example's line of help in the HUD.
pub fn app(title: &str, keys: &'static str) -> App {
    let window = Window { title: format!("bevy_director: {title}"), ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(AssetPlugin { watch_for_changes_override: Some(true), ..default() });
    with_set(plugins, keys)
}

/// The same with no window, running as fast as it can.
pub fn windowless() -> App {
    with_set(windowless_plugins(), "")
}

/// The same with nothing drawn.
pub fn without_gpu() -> App {
    let render_creation = WgpuSettings { backends: None, ..default() }.into();
    let mut app =
        with_set(windowless_plugins().set(RenderPlugin { render_creation, ..default() }), "");
    // Without it, Bevy panics when a thing that would be drawn is removed.
    app.add_plugins(SyncWorldPlugin);
    app
}

fn windowless_plugins() -> PluginGroupBuilder {
    DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(LogPlugin { level: Level::WARN, ..default() })
        .disable::<WinitPlugin>()
        .add(ScheduleRunnerPlugin::default())
}

fn with_set(plugins: PluginGroupBuilder, keys: &'static str) -> App {
    // The examples are all built with Bevy's dev tools, which bind F1 and F2.
    let plugins = plugins.disable::<RenderDebugOverlayPlugin>();
    let mut app = App::new();
    app.add_plugins((
        plugins,
        sky::plugin,
        courtyard::plugin,
        figure::plugin,
        hero::plugin,
        torch::plugin,
    ))
    .add_plugins((
        acting::plugin,
        follow::plugin,
        windmill::plugin,
        control_list::plugin,
        camera_log::plugin,
    ))
    .add_systems(Startup, move |commands: Commands, assets: Res<AssetServer>| {
        hud::spawn(commands, &assets, keys)
    });
    app
}
