//! Light for a level that has none, and a colour for each mannequin.

use bevy::{
    gltf::GltfMaterialName,
    light::{CascadeShadowConfigBuilder, NotShadowCaster},
    prelude::*,
    world_serialization::WorldInstanceReady,
};
use bevy_director::{set::Set, tracks::StandIn};

pub const GROUND: Color = Color::srgb(0.42, 0.41, 0.39);
const SKY: Color = Color::srgb(0.56, 0.66, 0.78);
const NIGHT: Color = Color::srgb(0.03, 0.03, 0.04);
/// Metres above the floor within which a roof is looked for.
const HIGHEST_ROOF: f32 = 40.0;

/// Whether the cast has a roof over it.
#[derive(Resource, Clone, Copy, PartialEq)]
pub enum Weather {
    Indoors,
    Outdoors,
}

impl Weather {
    pub fn at(set: &Set, foot: Vec3) -> Self {
        let ways = [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
        let is_open = |way: &Vec2| {
            set.is_clear_between(
                foot + Vec3::Y,
                foot + (0.3 * way).extend(1.0).xzy() * HIGHEST_ROOF,
            )
        };
        if ways.into_iter().filter(is_open).count() > 2 { Self::Outdoors } else { Self::Indoors }
    }
}

#[derive(Component)]
pub struct StudioLamp;

pub fn plugin(app: &mut App) {
    app.add_observer(dye_mannequin);
}

/// Has the edge of a floor of that radius melt into the sky.
pub fn haze(radius: f32) -> DistanceFog {
    DistanceFog {
        color: SKY,
        falloff: FogFalloff::Linear { start: 0.1 * radius, end: 0.8 * radius },
        ..default()
    }
}

/// A key that casts shadows, a cooler fill from the other side, and some light from all round.
pub fn hang_lamps(commands: &mut Commands, weather: Weather) {
    let (key, lux, around, sky) = match weather {
        Weather::Indoors => (Color::srgb(1.0, 0.84, 0.66), 4200.0, 330.0, NIGHT),
        Weather::Outdoors => (Color::srgb(1.0, 0.96, 0.88), 3400.0, 420.0, SKY),
    };
    let from = |way: Vec3| Transform::from_translation(way).looking_at(Vec3::ZERO, Vec3::Y);
    let shadows = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 12.0,
        maximum_distance: 60.0,
        ..default()
    };
    let key =
        DirectionalLight { color: key, illuminance: lux, shadow_maps_enabled: true, ..default() };
    let fill = DirectionalLight {
        color: Color::srgb(0.9, 0.9, 1.0),
        illuminance: 0.35 * lux,
        ..default()
    };
    commands.spawn((StudioLamp, key, shadows.build(), from(Vec3::new(0.5, 1.0, 0.65))));
    commands.spawn((StudioLamp, fill, from(Vec3::new(-0.8, 0.35, -0.6))));
    commands.insert_resource(GlobalAmbientLight {
        brightness: around,
        color: key.color.mix(&Color::WHITE, 0.5),
        ..default()
    });
    commands.insert_resource(ClearColor(sky));
}

/// Each time that the level's scene has been spawned. Its maker may have added lights since the last.
pub fn light_level(
    ready: On<WorldInstanceReady>,
    weather: Res<Weather>,
    children: Query<&Children>,
    lights: Query<(), Or<(With<PointLight>, With<SpotLight>, With<DirectionalLight>)>>,
    lamps: Query<Entity, With<StudioLamp>>,
    mut commands: Commands,
) {
    lamps.iter().for_each(|lamp| commands.entity(lamp).despawn());
    let nodes = || children.iter_descendants(ready.entity);
    if nodes().any(|it| lights.contains(it)) {
        return commands.insert_resource(GlobalAmbientLight::default());
    }
    hang_lamps(&mut commands, *weather);
    // The roof and the walls would keep the key out. Only the cast throws shadows then.
    for node in nodes().filter(|_| *weather == Weather::Indoors) {
        commands.entity(node).insert(NotShadowCaster);
    }
}

/// Gives each its own clothes, so that a viewer can tell them apart.
fn dye_mannequin(
    ready: On<WorldInstanceReady>,
    names: Query<&Name>,
    children: Query<&Children>,
    mut parts: Query<(&GltfMaterialName, &Mesh3d, &mut MeshMaterial3d<StandardMaterial>)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut dyed: Local<Vec<Name>>,
) {
    let Ok(name) = names.get(ready.entity) else { return };
    let mut parts = parts.iter_many_mut(children.iter_descendants(ready.entity));
    while let Some((part, mesh, mut material)) = parts.fetch_next() {
        if part.0 == "clothes"
            && mesh.0.path().is_some_and(|it| it.to_string().starts_with(StandIn::MANNEQUIN))
        {
            let place = dyed.iter().position(|it| it == name).unwrap_or(dyed.len());
            if place == dyed.len() {
                dyed.push(name.clone());
            }
            let hue = Oklcha::sequential_dispersed(place as u32 + 2).hue;
            let cloth = StandardMaterial {
                perceptual_roughness: 0.8,
                ..Color::oklch(0.52, 0.11, hue).into()
            };
            material.0 = materials.add(cloth);
        }
    }
}
