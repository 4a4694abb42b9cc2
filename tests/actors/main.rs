//! Other people's characters and levels: generated files in each convention, and any real ones that are at hand.

#[path = "../support/mod.rs"]
mod support;

mod acting;
mod borrowing;
mod business;
mod cues;
mod describing;
mod drafted;
mod eye;
mod faces;
mod framing;
mod levels;
mod lighting;
mod meetings;
mod real_acting;
mod real_files;
mod real_story;
mod real_ways;
mod stagehand;
mod stand_ins;
mod ways;

use bevy::prelude::*;
use bevy_director::prelude::*;
use support::{Game, models::game_in, puppets::glb::Glb};

/// A game, and the folder of its files.
struct Studio {
    game: Game,
    folder: tempfile::TempDir,
}

impl std::ops::Deref for Studio {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl std::ops::DerefMut for Studio {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}

impl Studio {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { game: game_in(folder.path()), folder }
    }

    fn write(&self, name: &str, file: &Glb) {
        std::fs::write(self.folder.path().join(name), file.bytes()).unwrap();
    }

    fn cast(&mut self, name: &str, file: &Glb, place: Transform) -> Entity {
        self.write(&format!("{name}.glb"), file);
        self.game.spawn_model(name, &format!("{name}.glb"), place)
    }
}

impl Game {
    #[track_caller]
    fn part(&self, root: Entity, name: &str) -> Entity {
        let is_it =
            |it: &Entity| self.app.world().get::<Name>(*it).is_some_and(|it| it.as_str() == name);
        self.family(root).into_iter().skip(1).find(is_it).expect("a part of that name")
    }

    fn place(&self, entity: Entity) -> GlobalTransform {
        *self.get::<GlobalTransform>(entity)
    }

    /// Plays `tracks` for `secs`, from their start.
    fn stage(&mut self, secs: f32, tracks: impl IntoIterator<Item = Track>) {
        let mut scene = SequenceAsset::single_shot("scene", Shot::held(0.0, secs));
        scene.tracks.extend(tracks);
        self.begin(scene);
    }

    fn begin(&mut self, scene: SequenceAsset) {
        let scene = self.add(scene);
        self.command(|commands| commands.play_sequence(scene));
        self.step_by(0.0);
        self.wait_for(|game| {
            game.phase() == DirectorPhase::Shooting && game.state().take.is_some()
        });
    }
}

/// Gives `file` a box called `name`, whose mesh has Blender's usual name.
fn add_box(file: &mut Glb, name: &str, middle: impl Into<Vec3>, size: impl Into<Vec3>) -> usize {
    let node = file.node(name, None, Transform::from_translation(middle.into()));
    file.mesh(node, "Cube", &Cuboid::from_size(size.into()).into(), None);
    node
}

fn floor() -> Glb {
    let mut file = Glb::default();
    add_box(&mut file, "floor", [0.0, -0.5, 0.0], [60.0, 1.0, 60.0]);
    file
}

fn at(x: f32, z: f32) -> Transform {
    Transform::from_xyz(x, 0.0, z)
}
