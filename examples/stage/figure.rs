//! The three figures: the hero, the guard by the well, and the keeper of the gate.
//!
//! Each is a skinned glTF file, as a game's would be. The example `figures` writes them.

use bevy::{ecs::system::SystemParam, prelude::*, world_serialization::WorldInstanceReady};
use bevy_director::dialogue::Speaker;

use super::{acting::Walking, hero::Hero, sculpt::at, torch};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn);
}

/// The rotation of a figure that faces `way`. As most glTF models do, they face their own +Z.
pub fn facing(way: impl Into<Vec3>) -> Quat {
    Transform::IDENTITY.looking_to(-way.into(), Vec3::Y).rotation
}

/// Run condition: whether the figures have been loaded and put together.
pub fn are_ready(figures: Query<&Walking>) -> bool {
    !figures.is_empty() && figures.iter().all(Walking::is_ready)
}

/// Runs frames until the figures are ready.
pub fn wait_until_ready(app: &mut App) {
    while !app.world_mut().run_system_cached(are_ready).unwrap_or(true) {
        app.update();
    }
}

/// Spawns figures.
#[derive(SystemParam)]
pub struct Workshop<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub meshes: ResMut<'w, Assets<Mesh>>,
    pub materials: ResMut<'w, Assets<StandardMaterial>>,
    assets: Res<'w, AssetServer>,
}

fn spawn(mut workshop: Workshop) {
    workshop.hero(at([0.0, 0.0, 3.0]).with_rotation(facing(Vec3::NEG_Z))).insert(Hero);
    workshop.guard(at([-7.6, 0.0, -5.2]));
    workshop.keeper(at([-2.7, 0.0, -12.2]));
}

impl Workshop<'_, '_> {
    pub fn hero(&mut self, place: Transform) -> EntityCommands<'_> {
        self.figure("hero", place, Speaker::new("Warden", Color::srgb(0.45, 0.88, 0.9)))
    }

    pub fn guard(&mut self, place: Transform) -> EntityCommands<'_> {
        let mut guard =
            self.figure("guard", place, Speaker::new("Guard", Color::srgb(1.0, 0.78, 0.35)));
        guard.observe(|ready: On<WorldInstanceReady>, parts: Parts, mut workshop: Workshop| {
            if let Some(grip) = parts.named(ready.entity, "grip.R") {
                let torch = torch::bundle(&mut workshop.meshes, &mut workshop.materials);
                workshop.commands.spawn((torch, ChildOf(grip)));
            }
        });
        guard
    }

    pub fn keeper(&mut self, place: Transform) -> EntityCommands<'_> {
        self.figure("keeper", place, Speaker::new("Keeper", Color::srgb(0.75, 0.7, 1.0)))
    }

    fn figure(
        &mut self,
        name: &'static str,
        place: Transform,
        speaker: Speaker,
    ) -> EntityCommands<'_> {
        let file = format!("models/{name}.glb");
        let scene = WorldAssetRoot(self.assets.load(format!("{file}#Scene0")));
        let walking = Walking::with_clips_of(self.assets.load(file));
        self.commands.spawn((Name::new(name), place, scene, speaker, walking))
    }
}

#[derive(SystemParam)]
struct Parts<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    names: Query<'w, 's, &'static Name>,
}

impl Parts<'_, '_> {
    fn named(&self, figure: Entity, name: &str) -> Option<Entity> {
        let is_it = |part: &Entity| self.names.get(*part).is_ok_and(|it| it.as_str() == name);
        self.children.iter_descendants(figure).find(is_it)
    }
}
