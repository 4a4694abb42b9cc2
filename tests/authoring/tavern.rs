//! A tavern with a roof and a gallery, and three models to cast in it.

use bevy::prelude::*;
use bevy_director::{actors::Character, prelude::*, tracks::StandIn};

use crate::support::{designer::Designer, models, puppets::kaykit, sets::Level};

/// Metres up to the gallery's floor, and to the roof.
pub const GALLERY: f32 = 3.0;
pub const ROOF: f32 = 6.5;
/// Where each starts.
pub const CAST: [(&str, [f32; 3]); 3] =
    [("Knight", [0.0, 0.0, 5.0]), ("Mage", [-4.0, 0.0, -3.0]), ("Rogue", [1.5, 0.0, 1.0])];
pub const KEY: [f32; 3] = [0.0, 0.92, -2.7];

/// The gallery lies along the back wall, and the stairs lead up to it by the right wall.
pub fn level() -> Level {
    let room = Level::default()
        .with("floor", [0.0, -1.0, 0.0], [15.0, 1.0, 15.0])
        .with("roof", [0.0, ROOF, 0.0], [15.0, 0.3, 15.0])
        .with("north wall", [0.0, 0.0, -7.2], [15.0, ROOF, 0.4])
        .with("south wall", [0.0, 0.0, 7.2], [15.0, ROOF, 0.4])
        .with("west wall", [-7.2, 0.0, 0.0], [0.4, ROOF, 15.0])
        .with("east wall", [7.2, 0.0, 0.0], [0.4, ROOF, 15.0])
        .with("gallery", [0.0, GALLERY - 0.2, -5.5], [14.0, 0.2, 3.0])
        .with("bar", [-4.0, 0.0, -2.0], [3.5, 1.0, 0.6])
        .with("chair", [2.5, 0.0, -0.5], [0.45; 3])
        .with("side table", [0.0, 0.0, -3.0], [1.0, 0.8, 1.0])
        .with("key", [0.0, 0.8, -2.7], [0.3, 0.12, 0.3])
        .with("chest", [2.0, GALLERY, -6.4], [1.0, 0.7, 0.6]);
    (1..=15).map(|step: u8| f32::from(step)).fold(room, |room, step| {
        room.with("stairs", [6.2, 0.0, 0.675 - 0.3 * step - 0.03], [1.6, 0.2 * step, 0.31])
    })
}

/// The editor, open on an empty sequence, with nobody there.
pub fn empty() -> Designer {
    let config = DirectorsCutConfig { pixels_per_second: 12.0, ..default() };
    let mut d = Designer::with(|app| {
        app.insert_resource(config).add_plugins((models::plugin, DirectorsCutPlugin));
    });
    d.session_mut().sequence = SequenceAsset::empty("key");
    let camera = d.camera;
    d.insert(camera, Transform::from_xyz(3.0, 2.4, 6.0).looking_at(Vec3::Y, Vec3::Y));
    level().spawn(d.world(), true);
    for (name, _) in CAST {
        std::fs::write(d.assets.path().join(format!("{name}.glb")), kaykit().file().bytes())
            .unwrap();
    }
    d.step();
    d.opened()
}

/// With the three cast, over whatever `sequence` has.
pub fn with_cast(mut sequence: SequenceAsset) -> Designer {
    let mut d = empty();
    for (name, at) in CAST {
        StandIn::model(format!("{name}.glb")).at(at.into()).cast_in(&mut sequence, name);
    }
    d.session_mut().sequence = sequence;
    CAST.iter().for_each(|(name, _)| _ = d.arrived(name));
    d.run(0.6);
    d
}

impl Designer {
    pub fn named(&mut self, name: &str) -> Vec<Entity> {
        let mut all = self.all::<Name>();
        all.retain(|&it| self.get::<Name>(it).as_str() == name);
        all
    }

    /// The stand-in of that name, once its model is there.
    #[track_caller]
    pub fn arrived(&mut self, name: &str) -> Entity {
        self.run(0.1);
        let [entity] = self.named(name)[..] else { panic!("no {name}: {}", self.editor().status) };
        self.wait_for(|game| !Character::of(game.world(), entity).clips().is_empty());
        self.step();
        entity
    }

    pub fn foot_of(&mut self, name: &str) -> Vec3 {
        let entity = self.named(name)[0];
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn click_on_plan(&mut self, point: [f32; 3]) {
        let camera = self.outside_camera();
        let position = self.in_picture(camera, point);
        assert!(self.picture().contains(position), "{point:?} is off the plan");
        self.click_at(position);
        self.step();
    }

    /// Until a shot that was asked for has been placed.
    pub fn wait_for_shot(&mut self) {
        self.step();
        self.wait_for(|game| !game.resource::<DirectorsCutState>().status.contains("Placing"));
        self.step();
    }

    /// Whether the point is in the picture, with none of the tavern in front of it.
    pub fn sees(&self, point: Vec3) -> bool {
        let is_ahead = self.view().forward().dot(point - self.eye()) > 0.0;
        let is_clear = level().scenery.iter().all(|it| it.met(self.eye(), point).is_none());
        is_ahead && is_clear && self.on_screen(point).abs().max_element() < 1.0
    }

    pub fn head_of(&mut self, name: &str) -> Vec3 {
        let entity = self.named(name)[0];
        let is_head =
            |it: &Entity| self.app.world().get::<Name>(*it).is_some_and(|it| it.as_str() == "head");
        let head = self.family(entity).into_iter().find(is_head).unwrap();
        self.get::<GlobalTransform>(head).translation() + Vec3::Y * 0.12
    }
}
