//! The yard with its gate, and the road to the beacon.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_director::{dialogue::Speaker, prelude::*, replay::Recorder};

use crate::{
    Screen, hero,
    saves::Saved,
    stage::{
        figure::Workshop,
        sculpt::{Sculpt, at, matte, weathered},
    },
    villagers::Villager,
};

pub const GUARD_POST: Vec3 = Vec3::new(1.8, 0.0, -6.0);
/// Where the yard's north wall stands.
pub const GATE_Z: f32 = -10.0;
pub const BEACON: Vec3 = Vec3::new(0.0, 0.0, -10.0);

const STONE: Color = Color::srgb(0.62, 0.57, 0.52);
const GRASS: Color = Color::srgb(0.4, 0.46, 0.24);
const WOOD: Color = Color::srgb(0.36, 0.22, 0.13);

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Title), view_of_hills)
        .add_systems(OnEnter(Screen::Yard), yard)
        .add_systems(OnEnter(Screen::Road), road);
}

/// A solid box, built of stones that are about a metre long.
fn block<'a>(
    workshop: &'a mut Workshop,
    level: Screen,
    size: [f32; 3],
    center: [f32; 3],
    color: Color,
) -> EntityCommands<'a> {
    let (size, mut stones) = (Vec3::from(size), Sculpt::default());
    let counts = (size / Vec3::new(1.3, 0.7, 1.3)).round().max(Vec3::ONE).as_ivec3();
    let stone = size / counts.as_vec3();
    for index in 0..counts.element_product() {
        let cell = IVec3::new(
            index % counts.x,
            index / counts.x % counts.y,
            index / (counts.x * counts.y),
        );
        let middle = (cell.as_vec3() + 0.5) * stone - size / 2.0;
        stones.block(stone.into(), middle.into(), weathered(color, cell.x + cell.y * 7, cell.z));
    }
    let look =
        (stones.finish(&mut workshop.meshes), MeshMaterial3d(workshop.materials.add(matte())));
    let body = (RigidBody::Static, Collider::cuboid(size.x, size.y, size.z));
    workshop.commands.spawn((look, body, at(center), DespawnOnExit(level)))
}

fn view_of_hills(mut commands: Commands) {
    let view = at([0.0, 9.0, 0.0]).looking_to(Vec3::new(1.0, 0.05, -1.0), Vec3::Y);
    commands.spawn((VirtualCamera::new(0.0), view, DespawnOnExit(Screen::Title)));
}

fn yard(mut workshop: Workshop, assets: Res<AssetServer>) {
    let level = Screen::Yard;
    block(&mut workshop, level, [22.0, 0.6, 26.0], [0.0, -0.3, -2.0], STONE.darker(0.05));
    for (size, center) in [
        ([22.0, 3.0, 1.0], [0.0, 1.5, 10.0]),
        ([1.0, 3.0, 19.0], [-10.5, 1.5, 0.0]),
        ([1.0, 2.0, 19.0], [10.5, 1.0, 0.0]),
        ([9.5, 4.0, 1.0], [-6.25, 2.0, GATE_Z]),
        ([9.5, 4.0, 1.0], [6.25, 2.0, GATE_Z]),
        ([5.0, 3.4, 1.4], [0.0, 4.7, GATE_Z]),
    ] {
        block(&mut workshop, level, size, center, STONE);
    }
    block(&mut workshop, level, [3.0, 3.0, 0.3], [0.0, 1.5, GATE_Z], WOOD)
        .insert((Name::new("gate"), Saved));
    for center in [[-3.0, 0.4, 2.0], [-3.9, 0.4, 2.3], [-3.4, 1.2, 2.1]] {
        block(&mut workshop, level, [0.8; 3], center, WOOD.lighter(0.1)).insert(RigidBody::Dynamic);
    }
    hero::spawn(&mut workshop, at([0.0, 0.0, 4.0]), level);
    let standing = (RigidBody::Kinematic, hero::figure_collider(), DespawnOnExit(level));
    workshop.guard(at(GUARD_POST)).insert((standing, Saved));
    workshop.keeper(at([-8.0, 0.0, -7.0])).insert((Villager("Keeper"), DespawnOnExit(level)));
    let miller = (Name::new("miller"), Speaker::new("Miller", Color::srgb(0.6, 0.9, 0.7)));
    workshop.keeper(at([6.0, 0.0, 5.0])).insert((
        miller,
        Villager("Miller"),
        Saved,
        DespawnOnExit(level),
    ));
    let rounds =
        SequencePlayer::new(assets.load("sequences/rounds.dir.ron")).with_loop_mode(LoopMode::Loop);
    workshop.commands.spawn((rounds, DespawnOnExit(level)));
}

fn road(mut workshop: Workshop) {
    let level = Screen::Road;
    block(&mut workshop, level, [14.0, 0.6, 28.0], [0.0, -0.3, 0.0], GRASS);
    for (size, center) in [
        ([0.6, 1.0, 28.0], [-7.0, 0.5, 0.0]),
        ([0.6, 1.0, 28.0], [7.0, 0.5, 0.0]),
        ([13.4, 1.0, 0.6], [0.0, 0.5, -13.7]),
        ([13.4, 4.0, 0.6], [0.0, 2.0, 13.7]),
        ([1.0, 3.0, 1.0], [-3.0, 1.5, 1.0]),
        ([1.0, 2.2, 1.0], [3.5, 1.1, -4.0]),
    ] {
        block(&mut workshop, level, size, center, STONE);
    }
    let fire = (
        PointLight { color: Color::srgb(1.0, 0.6, 0.25), intensity: 4e5, ..default() },
        at([0.0, 1.6, 0.8]),
    );
    let flame = Sculpt::default()
        .drum([0.5, 0.0], 1.1, 5, [0.0, 0.8, 0.0], Color::WHITE)
        .finish(&mut workshop.meshes);
    let glow = MeshMaterial3d(
        workshop
            .materials
            .add(StandardMaterial { emissive: LinearRgba::rgb(6.0, 1.8, 0.3), ..default() }),
    );
    block(&mut workshop, level, [1.3, 1.6, 1.3], (BEACON + Vec3::Y * 0.8).into(), STONE)
        .insert((Name::new("beacon"), children![fire, (flame, glow)]));
    hero::spawn(&mut workshop, at([0.0, 0.0, 10.0]), level);
    workshop.commands.insert_resource(Recorder::default().keeping_last(30.0));
}
