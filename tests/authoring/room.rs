//! A furnished room with two puppets in it, seen from above.

use std::ops::{Deref, DerefMut};

use bevy::prelude::*;
use bevy_director::{actors::Character, prelude::*};

use crate::support::{
    designer::Designer,
    models,
    puppets::{
        glb::{Glb, Keys},
        *,
    },
};

/// Points to click, on each thing and on the floor.
pub const STOOL: [f32; 3] = [2.53, 0.45, -0.42];
pub const KEY: [f32; 3] = [-2.98, 0.9, -2.05];
pub const CUP: [f32; 3] = [2.31, 0.9, -1.12];
pub const CRATE: [f32; 3] = [0.52, 0.7, -2.95];
pub const FLOOR: [f32; 3] = [-1.0, 0.0, 3.0];

pub struct Room {
    d: Designer,
    /// He has "Fall" of 1.5 s and "Wave" of 0.8 s, and the library has "Dance" of 3 s.
    pub hero: Entity,
    pub friend: Entity,
    pub key: Entity,
}

impl Deref for Room {
    type Target = Designer;

    fn deref(&self) -> &Designer {
        &self.d
    }
}

impl DerefMut for Room {
    fn deref_mut(&mut self) -> &mut Designer {
        &mut self.d
    }
}

/// Gives `file` a clip that turns one bone through a right angle.
fn add_turn(file: &mut Glb, name: &str, secs: f32, bone: &str) {
    let nodes = file.json["nodes"].as_array().unwrap();
    let node = nodes.iter().position(|it| it["name"] == bone).unwrap();
    let rest = serde_json::from_value(nodes[node]["rotation"].clone())
        .map_or(Quat::IDENTITY, Quat::from_array);
    let turned = |key: u8| rest * Quat::from_scaled_axis(Vec3::splat(0.09 * f32::from(key)));
    file.clip(name, secs, vec![(node, Keys::Rotation((0..=10).map(turned).collect()))]);
}

impl Room {
    /// With the editor closed, and one shot of `secs` ready for it.
    pub fn closed(secs: f32) -> Self {
        let config = DirectorsCutConfig { pixels_per_second: 30.0, ..default() };
        let mut d = Designer::with(|app| {
            app.insert_resource(config).add_plugins((models::plugin, DirectorsCutPlugin));
        });
        d.session_mut().sequence = SequenceAsset::single_shot("room", Shot::held(0.0, secs));
        let camera = d.camera;
        d.insert(camera, Transform::from_xyz(0.0, 8.0, 8.0).looking_at(Vec3::ZERO, Vec3::Y));
        d.spawn_box("floor", [0.0, -1.0, 0.0], [20.0, 1.0, 20.0]);
        d.spawn_box("stool", [2.5, 0.0, -0.5], [0.45; 3]);
        d.spawn_box("stand", [2.3, 0.0, -1.15], [0.3, 0.75, 0.3]);
        d.spawn_box("cup", [2.3, 0.75, -1.15], [0.15; 3]);
        d.spawn_box("bar", [-2.0, 0.0, 0.0], [3.5, 1.0, 0.4]);
        d.spawn_box("table", [-3.0, 0.0, -2.5], [1.2, 0.8, 1.2]);
        d.spawn_box("crate", [0.5, 0.0, -3.0], [0.7; 3]);
        let key = d.spawn_box("key", [-3.0, 0.8, -2.1], [0.2, 0.1, 0.2]);

        let (mut own, mut library) = (kaykit().file(), mixamo().file());
        add_turn(&mut own, "Fall", 1.5, kaykit().trunk[0]);
        add_turn(&mut own, "Wave", 0.8, &kaykit().limb(0, 1));
        add_turn(&mut library, "Dance", 3.0, &mixamo().limb(0, 0));
        for (name, file) in [("hero.glb", own), ("library.glb", library)] {
            std::fs::write(d.assets.path().join(name), file.bytes()).unwrap();
        }
        d.world().insert_resource(ClipLibrary::new(["library.glb"]));
        let hero = d.spawn_model("hero", "hero.glb", Transform::from_xyz(-2.0, 0.0, 1.5));
        let friend = d.spawn_model("friend", "hero.glb", Transform::from_xyz(3.0, 0.0, 2.5));
        d.wait_for(|game| !Character::of(game.world(), hero).borrowed_clips().is_empty());
        Self { d, hero, friend, key }
    }

    pub fn open(secs: f32) -> Self {
        let mut room = Self::closed(secs);
        room.toggle();
        room
    }

    /// Opens or closes the editor.
    pub fn toggle(&mut self) {
        self.tap(KeyCode::Backquote);
        self.step();
    }

    pub fn click_on(&mut self, point: [f32; 3]) {
        let camera = self.filming();
        let position = self.in_picture(camera, point);
        self.click_at(position);
    }

    pub fn at(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    /// Where the bone of that name is.
    pub fn bone(&self, actor: Entity, name: &str) -> Vec3 {
        let is_it =
            |it: &Entity| self.app.world().get::<Name>(*it).is_some_and(|it| it.as_str() == name);
        self.at(self.family(actor).into_iter().find(is_it).unwrap())
    }

    pub fn is_seated(&self, actor: Entity) -> bool {
        self.bone(actor, kaykit().trunk[0]).distance(STOOL.into()) < 0.25
    }

    /// Where every bone of both actors is, and the key.
    pub fn figures(&self) -> Vec<Vec3> {
        let all = [self.hero, self.friend].into_iter().flat_map(|it| self.family(it));
        all.chain([self.key]).map(|it| self.at(it)).collect()
    }

    /// Starts the editor's sequence in the game. The editor must be closed.
    pub fn start_take(&mut self) {
        let sequence = self.take().clone();
        let sequence = self.add(sequence);
        self.command(|commands| commands.play_sequence(sequence));
        self.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    }
}
