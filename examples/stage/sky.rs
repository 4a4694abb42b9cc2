//! The low sun, the sky, and the land beyond the walls.

use std::f32::consts::TAU;

use bevy::{
    light::{
        CascadeShadowConfigBuilder, DirectionalLightShadowMap, NotShadowCaster,
        ShadowFilteringMethod, cluster::GlobalClusterSettings,
    },
    post_process::bloom::Bloom,
    prelude::*,
    render::renderer::RenderAdapterInfo,
};

use super::sculpt::{Sculpt, at, matte, noise, weathered};

/// The haze at the horizon, which the fog matches.
pub const HAZE: Color = Color::srgb(0.86, 0.56, 0.42);

const TOWARD_SUN: Vec3 = Vec3::new(0.8, 0.36, -0.48);

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(HAZE))
        .insert_resource(GlobalAmbientLight {
            color: Color::srgb(0.62, 0.66, 1.0),
            brightness: 420.0,
            ..default()
        })
        .add_systems(Startup, (spawn_sky, spawn_land))
        .add_systems(PostStartup, spare_a_software_renderer);
}

/// Without a GPU every pixel counts.
fn spare_a_software_renderer(
    mut commands: Commands,
    adapter: If<Res<RenderAdapterInfo>>,
    mut clusters: ResMut<GlobalClusterSettings>,
    cameras: Query<Entity, With<Camera3d>>,
    mut blooms: Query<&mut Bloom>,
) {
    if format!("{:?}", adapter.device_type) == "Cpu" {
        clusters.gpu_clustering = None;
        // Bloom is worked out at this height, however small the picture is.
        blooms.iter_mut().for_each(|mut bloom| bloom.max_mip_dimension = 128);
        commands.insert_resource(DirectionalLightShadowMap { size: 1024 });
        for camera in &cameras {
            commands.entity(camera).insert(ShadowFilteringMethod::Hardware2x2);
        }
    }
}

fn sky_color(direction: Vec3) -> [f32; 4] {
    let height = direction.y.max(0.0);
    let dusk = HAZE.mix(&Color::srgb(0.5, 0.4, 0.58), (height * 4.0).min(1.0));
    let sky = dusk.mix(&Color::srgb(0.12, 0.18, 0.4), (height * 1.7 - 0.25).clamp(0.0, 1.0));
    let glow = direction.dot(TOWARD_SUN.normalize()).max(0.0).powi(14);
    (sky.to_linear() + LinearRgba::new(1.3, 0.62, 0.16, 0.0) * glow).to_f32_array()
}

fn spawn_sky(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Name::new("sun"),
        DirectionalLight {
            color: Color::srgb(1.0, 0.7, 0.42),
            illuminance: 12_000.0,
            shadow_maps_enabled: true,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 2,
            first_cascade_far_bound: 16.0,
            maximum_distance: 70.0,
            ..default()
        }
        .build(),
        at(TOWARD_SUN).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    // Light thrown back by the walls, so that faces turned from the sun still read.
    commands.spawn((
        DirectionalLight { color: Color::srgb(1.0, 0.72, 0.66), illuminance: 900.0, ..default() },
        at([-0.5, 0.5, 0.8]).looking_at(Vec3::ZERO, Vec3::Y),
    ));

    let glowing = |base_color| StandardMaterial {
        base_color,
        unlit: true,
        fog_enabled: false,
        cull_mode: None,
        ..default()
    };
    let dome = Sphere::new(600.0).mesh().uv(64, 48);
    let normals = dome.attribute(Mesh::ATTRIBUTE_NORMAL).and_then(|normals| normals.as_float3());
    let colors: Vec<_> =
        normals.into_iter().flatten().map(|&normal| sky_color(normal.into())).collect();
    commands.spawn((
        Mesh3d(meshes.add(dome.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors))),
        MeshMaterial3d(materials.add(glowing(Color::WHITE))),
        NotShadowCaster,
    ));
    commands.spawn((
        Mesh3d(meshes.add(Sphere::new(13.0))),
        MeshMaterial3d(materials.add(glowing(Color::linear_rgb(30.0, 18.0, 7.0)))),
        at(TOWARD_SUN.normalize() * 560.0),
        NotShadowCaster,
    ));
}

fn spawn_land(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut land = Sculpt::default();
    land.drum([580.0, 580.0], 1.0, 24, [0.0, -1.08, 0.0], Color::srgb(0.27, 0.33, 0.19));
    land.block([4.0, 0.1, 120.0], [0.0, -0.09, -74.0], Color::srgb(0.55, 0.46, 0.35));
    let ring = |index: i32, count: i32, near: f32, depth: f32| {
        let angle = (index as f32 + noise(index, count)) / count as f32 * TAU;
        Vec2::from_angle(angle) * (near + depth * noise(index, count + 1))
    };
    for index in 0..34 {
        let (spot, height) = (ring(index, 34, 170.0, 150.0), 22.0 + 42.0 * noise(index, 2));
        land.drum(
            [height * 1.5, 0.0],
            height,
            5,
            [spot.x, -1.0, spot.y],
            Color::srgb(0.2, 0.2, 0.34),
        );
    }
    for index in 0..150 {
        let (spot, size) = (ring(index, 150, 27.0, 60.0), 0.8 + noise(index, 3));
        if spot.x.abs() < 6.0 {
            continue;
        }
        let green = weathered(Color::srgb(0.13, 0.27, 0.2), index, 4);
        land.drum([0.25, 0.2], 1.5, 4, [spot.x, -0.1, spot.y], Color::srgb(0.25, 0.17, 0.12));
        for (radius, base) in [(1.9, 1.0), (1.45, 2.6), (1.0, 4.0)] {
            land.drum([radius * size, 0.0], 2.8 * size, 6, [spot.x, base * size, spot.y], green);
        }
    }
    commands.spawn((
        land.finish(&mut meshes),
        MeshMaterial3d(materials.add(matte())),
        NotShadowCaster,
    ));
}
