//! A small room with a roof, for the `director` program to film in. It has no lights.

use bevy::prelude::*;
use serde_json::json;

use crate::{
    glb::Glb,
    sculpt::{Sculpt, at},
};

const OAK: Color = Color::srgb(0.3, 0.19, 0.11);
const PINE: Color = Color::srgb(0.55, 0.39, 0.23);
const ASH: Color = Color::srgb(0.74, 0.6, 0.42);
const PLASTER: Color = Color::srgb(0.72, 0.66, 0.55);
const STONE: Color = Color::srgb(0.42, 0.41, 0.42);
const DUSK: Color = Color::srgb(0.16, 0.27, 0.5);
const BRASS: Color = Color::srgb(0.85, 0.66, 0.2);
/// Metres from the middle to each wall, and up to the roof.
const HALF: f32 = 5.0;
const HEIGHT: f32 = 3.4;

/// A box that stands on `foot`.
fn block(foot: [f32; 3], size: [f32; 3], color: Color) -> Mesh {
    painted(
        Cuboid::from_size(size.into()).into(),
        Vec3::from(foot) + Vec3::Y * size[1] / 2.0,
        color,
    )
}

fn round(foot: [f32; 3], radius: f32, height: f32, color: Color) -> Mesh {
    let mesh = Cylinder::new(radius, height).mesh().resolution(14).build();
    painted(mesh, Vec3::from(foot) + Vec3::Y * height / 2.0, color)
}

fn painted(mesh: Mesh, middle: Vec3, color: Color) -> Mesh {
    Sculpt::default().add_smooth(mesh, at(middle), color).mesh()
}

/// `count` places, `step` apart, with 0 in their middle.
fn row(count: u8, step: f32) -> impl Iterator<Item = f32> {
    (0..count).map(move |it| step * (f32::from(it) - f32::from(count - 1) / 2.0))
}

/// It faces +Z, and has a window at each of `windows`.
fn wall(windows: &[f32]) -> Vec<Mesh> {
    let mut parts = vec![
        block([0.0, 0.0, -0.15], [2.0 * HALF, HEIGHT, 0.3], PLASTER),
        block([0.0; 3], [2.0 * HALF, 0.9, 0.06], PINE.darker(0.08)),
        block([0.0, 0.9, 0.0], [2.0 * HALF, 0.08, 0.12], OAK),
    ];
    parts.extend(row(4, 3.3).map(|x| block([x, 0.0, 0.0], [0.2, HEIGHT, 0.2], OAK)));
    for &x in windows {
        parts.push(block([x, 1.25, 0.0], [1.2, 1.3, 0.08], OAK));
        let panes = row(2, 0.54).flat_map(|right| [1.35, 1.93].map(|y| [x + right, y, 0.0]));
        parts.extend(panes.map(|foot| block(foot, [0.46, 0.52, 0.1], DUSK)));
    }
    parts
}

fn table(radius: f32, height: f32) -> Vec<Mesh> {
    vec![
        round([0.0, height - 0.06, 0.0], radius, 0.06, ASH),
        round([0.0; 3], 0.3 * radius, height - 0.06, OAK),
    ]
}

pub fn build() -> Glb {
    let mut file = Glb::default();
    let material = file
        .material(json!({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.9}}));
    let mut add = |name: &str, foot: [f32; 3], yaw: f32, parts: Vec<Mesh>| {
        let place = Transform::from_translation(foot.into())
            .with_rotation(Quat::from_rotation_y(yaw.to_radians()));
        let whole = parts.into_iter().reduce(|mut whole, part| {
            whole.merge(&part).expect("every part has the same attributes");
            whole
        });
        let node = file.node(name, None, place);
        whole.iter().for_each(|mesh| _ = file.mesh(node, name, mesh, Some(material)));
    };
    let shade = |color: Color, x: f32| color.darker(0.03 * (1.0 + (7.0 * x).sin()));
    let boards =
        row(20, 0.5).map(|x| block([x, -0.2, 0.0], [0.5, 0.2, 2.0 * HALF], shade(PINE, x)));
    add("Floor", [0.0; 3], 0.0, boards.collect());
    let beams = row(7, 1.65).map(|z| block([0.0, -0.2, z], [2.0 * HALF, 0.2, 0.2], OAK));
    add(
        "Roof",
        [0.0, HEIGHT, 0.0],
        0.0,
        beams.chain([block([0.0; 3], [10.6, 0.2, 10.6], PINE)]).collect(),
    );
    add("North wall", [0.0, 0.0, -HALF], 0.0, wall(&[3.3]));
    add("South wall", [0.0, 0.0, HALF], 180.0, wall(&[-3.3, 3.3]));
    add("West wall", [-HALF, 0.0, 0.0], 90.0, wall(&[-3.3, 0.0]));
    add("East wall", [HALF, 0.0, 0.0], -90.0, wall(&[-3.3, 3.3]));
    add(
        "Door",
        [0.0, 0.0, HALF],
        180.0,
        vec![
            block([0.0; 3], [1.3, 2.3, 0.2], OAK),
            block([0.45, 1.0, 0.1], [0.06, 0.2, 0.08], BRASS),
        ],
    );
    let hearth = vec![
        block([0.0; 3], [2.0, 1.4, 0.9], STONE),
        block([0.0, 1.4, 0.0], [1.3, 2.0, 0.6], STONE),
        block([0.0; 3], [1.2, 0.9, 0.92], Color::BLACK),
    ];
    add("Hearth", [HALF - 0.2, 0.0, 0.0], -90.0, hearth);
    add(
        "Bar",
        [-1.6, 0.0, -2.8],
        0.0,
        vec![
            block([0.0; 3], [4.0, 0.95, 0.5], OAK),
            block([0.0, 0.95, 0.0], [4.2, 0.07, 0.7], ASH),
        ],
    );
    let shelves = [1.3, 1.9].into_iter().flat_map(|y| {
        let bottle = move |x: f32| {
            round(
                [x, y + 0.05, 0.0],
                0.06,
                0.26 + 0.07 * (9.0 * x + y).sin(),
                Color::hsl(60.0 + 60.0 * (5.0 * x * y).sin(), 0.5, 0.25),
            )
        };
        row(9, 0.3).map(bottle).chain([block([0.0, y, 0.0], [2.9, 0.05, 0.3], OAK)])
    });
    add("Shelves", [0.0, 0.0, 0.16 - HALF], 0.0, shelves.collect());
    for foot in [[-4.3, 0.0, -4.3], [-3.4, 0.0, -4.4], [-4.3, 0.0, 4.2]] {
        let hoops = [0.15, 0.75].map(|y| round([0.0, y, 0.0], 0.41, 0.06, STONE));
        add(
            "Barrel",
            foot,
            0.0,
            hoops.into_iter().chain([round([0.0; 3], 0.4, 0.95, PINE)]).collect(),
        );
    }
    // An empty node says where the character of its name starts.
    add("Keeper", [-1.6, 0.0, -3.8], 0.0, Vec::new());
    add("Table", [2.6, 0.0, 1.2], 0.0, table(0.6, 0.78));
    add("Stool", [2.6, 0.0, 0.2], 0.0, table(0.22, 0.46));
    add(
        "Key",
        [2.2, 0.78, 1.4],
        0.0,
        vec![
            round([0.0; 3], 0.045, 0.02, BRASS),
            block([0.0, 0.0, 0.11], [0.02, 0.02, 0.16], BRASS),
        ],
    );
    file
}
