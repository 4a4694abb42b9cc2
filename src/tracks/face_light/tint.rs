//! The colour of the light that falls on a place.

use std::f32::consts::PI;

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_light::{AmbientLight, DirectionalLight, GlobalAmbientLight, PointLight, SpotLight};

use super::FaceLamp;
use crate::base::hierarchy::{is_visible, world_transform};

type IsLight = Or<(With<DirectionalLight>, With<PointLight>, With<SpotLight>)>;

pub(super) struct SceneLights(QueryState<Entity, (IsLight, Without<FaceLamp>)>);

impl FromWorld for SceneLights {
    fn from_world(world: &mut World) -> Self {
        Self(world.query_filtered())
    }
}

fn rgb(color: Color) -> Vec3 {
    color.to_linear().to_vec3()
}

impl SceneLights {
    /// Each light counts by the lux that it sends to `point`, whatever is in the way. In the dark it is white.
    pub fn tint(
        &mut self,
        world: &World,
        camera: Entity,
        layers: &RenderLayers,
        point: Vec3,
    ) -> Color {
        let own = world.get::<AmbientLight>(camera).map(|it| rgb(it.color) * it.brightness);
        let global =
            || world.get_resource().map(|it: &GlobalAmbientLight| rgb(it.color) * it.brightness);
        let shines = |light: &Entity| {
            world.get::<RenderLayers>(*light).unwrap_or_default().intersects(layers)
                && is_visible(world, *light)
        };
        let lamps = self.0.iter(world).filter(shines).filter_map(|it| lux_at(world, it, point));
        let all = lamps.chain(own.or_else(global)).filter(|it| it.is_finite());
        let sum = all.sum::<Vec3>().max(Vec3::ZERO);
        let tint = Some(sum / sum.max_element()).filter(|it| it.is_finite());
        LinearRgba::from_vec3(tint.unwrap_or(Vec3::ONE)).into()
    }
}

fn lux_at(world: &World, light: Entity, point: Vec3) -> Option<Vec3> {
    if let Some(sun) = world.get::<DirectionalLight>(light) {
        return Some(rgb(sun.color) * sun.illuminance);
    }
    let place = world_transform(world, light)?;
    let way = point - place.translation();
    // As Bevy's shader has it.
    let spread = |lumens: f32, range: f32| {
        let left = (1.0 - (way.length_squared() / (range * range)).powi(2)).max(0.0);
        lumens * left * left / (4.0 * PI * way.length_squared().max(1e-4))
    };
    if let Some(bulb) = world.get::<PointLight>(light) {
        return Some(rgb(bulb.color) * spread(bulb.intensity, bulb.range));
    }
    let spot = world.get::<SpotLight>(light)?;
    let [inner, outer] = [spot.inner_angle, spot.outer_angle].map(ops::cos);
    let axis = place.affine().transform_vector3(Vec3::NEG_Z).try_normalize()?;
    let within = (axis.dot(way.try_normalize()?) - outer) / (inner - outer).max(1e-4);
    Some(rgb(spot.color) * spread(spot.intensity, spot.range) * within.clamp(0.0, 1.0).powi(2))
}
