//! A small, complete game: talk your way past the guard, walk the road, and light the beacon.
//!
//! `cargo run --example game --features animation,avian3d,titles,yarn`
//!
//! WASD walks, Q and E turn the camera, T talks to a villager, P pauses, and holding Escape skips a scene.

mod hero;
mod levels;
mod menus;
#[cfg(test)]
mod playthrough;
mod saves;
#[path = "../stage/mod.rs"]
mod stage;
mod story;
mod villagers;

use avian3d::PhysicsPlugins;
use bevy::{dev_tools::render_debug::RenderDebugOverlayPlugin, prelude::*};
use bevy_director::{prelude::*, replay::ReplayPlugin};
use serde::{Deserialize, Serialize};

fn main() -> AppExit {
    let window = Window { title: "bevy_director: The Beacon".into(), ..default() };
    let bevy = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() });
    App::new().add_plugins((bevy.disable::<RenderDebugOverlayPlugin>(), game)).run()
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Screen {
    #[default]
    Title,
    Yard,
    Road,
}

fn game(app: &mut App) {
    app.add_plugins((
        PhysicsPlugins::default(),
        DirectorPlugin,
        TitlesPlugin,
        VirtualCameraPlugin,
        ReplayPlugin,
    ))
    .init_state::<Screen>()
    .add_plugins((stage::sky::plugin, stage::acting::plugin, stage::control_list::plugin))
    .add_plugins((hero::plugin, levels::plugin, menus::plugin, saves::plugin, story::plugin))
    .add_plugins(villagers::plugin)
    .add_systems(Startup, |mut commands: Commands| {
        _ = commands.spawn(stage::follow::real_camera())
    });
}
