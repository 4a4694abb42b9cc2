//! A game that loads glTF models.

use std::path::Path;

use bevy::{
    camera::primitives::Aabb,
    gltf::GltfPlugin,
    image::{CompressedImageFormatSupport, CompressedImageFormats},
    mesh::{MeshPlugin, skinning::SkinnedMesh},
    prelude::*,
    world_serialization::{WorldInstance, WorldSerializationPlugin},
};
use bevy_director::{actors::Character, prelude::*};

use super::Game;

/// A game that loads glTF files from `folder`, and draws nothing.
pub fn game_in(folder: &Path) -> Game {
    game_with(folder, |_| {})
}

pub fn game_with(folder: &Path, setup: impl FnOnce(&mut App)) -> Game {
    Game::in_folder(folder, |app| {
        setup(app.add_plugins((MeshPlugin, plugin)).init_asset::<Image>())
    })
}

/// Loads and animates glTF files, in a game that has meshes and images.
pub fn plugin(app: &mut App) {
    app.add_plugins((AnimationPlugin, WorldSerializationPlugin, GltfPlugin::default()))
        .add_plugins(PerformersPlugin)
        .insert_resource(CompressedImageFormatSupport(CompressedImageFormats::NONE))
        .register_type::<(Aabb, SkinnedMesh)>();
}

impl Game {
    pub fn scene(&self, file: &str) -> WorldAssetRoot {
        WorldAssetRoot(self.resource::<AssetServer>().load(format!("{file}#Scene0")))
    }

    /// An entity with only a name, a place and a scene, once that and its clips have come.
    pub fn spawn_model(&mut self, name: &str, file: &str, place: Transform) -> Entity {
        let model = self.spawn((Name::new(name.to_owned()), place, self.scene(file)));
        self.settle(model);
        model
    }

    pub fn settle(&mut self, root: Entity) {
        let patiently = |game: &mut Game, is_done: &dyn Fn(&mut Game) -> bool| {
            let has_come = (0..20).any(|_| {
                let until = std::time::Instant::now() + std::time::Duration::from_secs(5);
                game.wait_for(|game| is_done(game) || std::time::Instant::now() > until);
                is_done(game)
            });
            assert!(has_come, "the model or its clips never came");
        };
        patiently(self, &|game| {
            let instance = game.app.world().get::<WorldInstance>(root);
            instance
                .is_some_and(|it| game.resource::<WorldInstanceSpawner>().instance_is_ready(**it))
        });
        if self.family(root).into_iter().any(|it| self.has::<AnimationPlayer>(it)) {
            patiently(self, &|game| !Character::of(game.world(), root).clips().is_empty());
        }
        self.step_by(0.0);
    }

    pub fn family(&self, root: Entity) -> Vec<Entity> {
        let children = self.app.world().get::<Children>(root).into_iter().flatten();
        [root].into_iter().chain(children.flat_map(|&child| self.family(child))).collect()
    }
}
