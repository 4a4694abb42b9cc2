//! Fog, sky and tone, which glTF has no words for. The page shows them as they are in the first frame.

use bevy::{
    core_pipeline::tonemapping::Tonemapping, light::Skybox, pbr::AtmosphereSettings,
    post_process::bloom::Bloom, prelude::*,
};
use serde_json::{Value, json};

use crate::exchange::export::notices::Notices;

const DAYLIGHT: Color = Color::srgb(0.55, 0.7, 0.9);

pub(in crate::exchange::export) struct Surroundings {
    /// The clear colour, the fog and the tone mapping, as the page's player reads them.
    pub settings: Value,
    /// A cube map, and its brightness in candela per square metre.
    pub skybox: Option<(Image, f32, Quat)>,
}

fn linear(color: Color) -> [f32; 4] {
    color.to_linear().to_f32_array()
}

fn settings(world: &World, camera: Entity) -> Value {
    let clear = match world.get::<Camera>(camera).map(|camera| camera.clear_color) {
        _ if world.get::<AtmosphereSettings>(camera).is_some() => DAYLIGHT,
        Some(ClearColorConfig::Custom(color)) => color,
        _ => world.get_resource::<ClearColor>().cloned().unwrap_or_default().0,
    };
    let fog = world.get::<DistanceFog>(camera).map(|fog| {
        let (falloff, from, to) = match fog.falloff {
            FogFalloff::Linear { start, end } => ("linear", start, end),
            FogFalloff::Exponential { density } => ("exponential", density, 0.0),
            FogFalloff::ExponentialSquared { density } => ("squared", density, 0.0),
            FogFalloff::Atmospheric { extinction, .. } => {
                ("exponential", extinction.element_sum() / 3.0, 0.0)
            }
        };
        json!({"color": linear(fog.color), "falloff": falloff, "numbers": [from, to]})
    });
    let tone = match world.get::<Tonemapping>(camera) {
        Some(Tonemapping::None) | None => "none",
        Some(Tonemapping::AcesFitted) => "aces",
        Some(Tonemapping::AgX | Tonemapping::BlenderFilmic) => "agx",
        Some(_) => "reinhard",
    };
    json!({"clearColor": linear(clear), "fog": fog, "tone": tone})
}

impl Surroundings {
    pub(super) fn of(world: &World, camera: Entity, notices: &Notices) -> Self {
        if world.get::<AtmosphereSettings>(camera).is_some() {
            notices.add("the atmosphere becomes a plain blue sky".into());
        }
        if world.get::<EnvironmentMapLight>(camera).is_some() {
            notices.add("the environment map becomes an even ambient light".into());
        }
        if world.get::<Bloom>(camera).is_some() {
            notices.add("bloom cannot be carried, and is left out".into());
        }
        let skybox = world.get::<Skybox>(camera).and_then(|sky| {
            let image = world.get_resource::<Assets<Image>>()?.get(sky.image.as_ref()?)?;
            Some((image.clone(), sky.brightness, sky.rotation))
        });
        Self { settings: settings(world, camera), skybox }
    }

    pub(super) fn note_changes(&self, world: &World, camera: Entity, notices: &Notices) {
        if settings(world, camera) != self.settings {
            notices.add(
                "the fog or the clear colour changes, and stays as it is in the first frame".into(),
            );
        }
    }
}
