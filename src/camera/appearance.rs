//! Making a spawned cine camera look like the gameplay camera.

use std::any::TypeId;

use bevy::{
    camera::{
        CameraMainTextureUsages, CompositingSpace, Hdr,
        visibility::{NoCpuCulling, RenderLayers},
    },
    core_pipeline::{
        oit::OrderIndependentTransparencySettings,
        prepass::{
            DeferredPrepass, DeferredPrepassDoubleBuffer, DepthPrepass, DepthPrepassDoubleBuffer,
            MotionVectorPrepass, NoBackgroundMotionVectors, NormalPrepass,
        },
        tonemapping::{DebandDither, Tonemapping},
    },
    ecs::{change_detection::Tick, component::ComponentId, entity::EntityCloner},
    post_process::{auto_exposure::AutoExposure, bloom::Bloom},
    prelude::*,
    render::{
        camera::{CameraRenderGraph, MipBias},
        occlusion_culling::OcclusionCulling,
        view::NoIndirectDrawing,
    },
};
use bevy_light::{
    AmbientLight, EnvironmentMapLight, GeneratedEnvironmentMapLight, ShadowFilteringMethod, Skybox,
    VolumetricFog, cluster::ClusterConfig,
};

use super::effects;
use crate::camera::letterbox::{self, LetterboxSettings};

/// Looks that live in Bevy crates which the core does not depend on.
const BY_NAME: &[&str] = &[
    "BoxShadowSamples",
    "ContactShadows",
    "ContrastAdaptiveSharpening",
    "DistanceFog",
    "Dlss",
    "Fxaa",
    "InfiniteGridSettings",
    "MeshPickingCamera",
    "Pathtracer",
    "RenderDebugOverlay",
    "ScreenSpaceAmbientOcclusion",
    "ScreenSpaceReflections",
    "ScreenSpaceTransmission",
    "Smaa",
    "SolariLighting",
    "SpritePickingCamera",
    "TemporalAntiAliasing",
    "UiAntiAlias",
    "UiPickingCamera",
];

/// The components that a spawned cine camera copies from the gameplay camera.
///
/// | On the gameplay camera | During a cutscene |
/// |---|---|
/// | HDR, tonemapping, dither, MSAA, FXAA, SMAA, TAA, DLSS, sharpening, bloom, auto exposure | Copied, and kept up to date |
/// | Fog, skybox, ambient and environment light, shadow filtering, contact shadows, screen-space effects, transparency, Solari | Copied, and kept up to date |
/// | Prepasses, occlusion culling, clusters, mip bias, render layers, texture usages, picking markers, UI settings, debug overlays | Copied, and kept up to date |
/// | Exposure, colour grading, depth of field, motion blur, vignette, distortion, aberration | Copied at the start. A shot's lens settings apply on top. |
/// | Render target and graph, near and far planes, `NoIndirectDrawing`, `NoCpuCulling` | Copied at the start |
/// | `AtmosphereSettings`, or a light on the camera entity itself | The gameplay camera films after all. Bevy renders an atmosphere for one camera only, and a copied light would shine twice. |
/// | Child lights and listeners | They follow the cutscene's view. Their `Transform` and parent do not change. |
/// | Other children, and your other components | They stay with the gameplay camera. |
///
/// A `CineCamera` that the game spawns keeps its own settings. The editor's free view has no atmosphere.
///
/// Bevy's own looks are in it already. A game adds its own post-processing, and its markers and
/// controllers stay behind:
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::player::CameraLook;
/// #[derive(Component, Clone)]
/// struct FilmGrain(f32);
///
/// App::new().insert_resource(CameraLook::default().with::<FilmGrain>());
/// ```
#[derive(Resource, Clone, Debug)]
pub struct CameraLook {
    components: Vec<TypeId>,
}

impl Default for CameraLook {
    fn default() -> Self {
        Self { components: Vec::new() }
            .with::<AutoExposure>()
            .with::<Bloom>()
            .with::<Camera3d>()
            .with::<CameraMainTextureUsages>()
            .with::<CompositingSpace>()
            .with::<DebandDither>()
            .with::<DeferredPrepassDoubleBuffer>()
            .with::<DepthPrepassDoubleBuffer>()
            .with::<Hdr>()
            .with::<LetterboxSettings>()
            .with::<MipBias>()
            .with::<Msaa>()
            .with::<NoBackgroundMotionVectors>()
            .with::<OcclusionCulling>()
            .with::<OrderIndependentTransparencySettings>()
            .with::<super::PixelSnap>()
            .with::<RenderLayers>()
            .with::<Tonemapping>()
            .with::<AmbientLight>()
            .with::<ClusterConfig>()
            .with::<EnvironmentMapLight>()
            .with::<GeneratedEnvironmentMapLight>()
            .with::<ShadowFilteringMethod>()
            .with::<Skybox>()
            .with::<VolumetricFog>()
            .with_id(TypeId::of::<DeferredPrepass>())
            .with_id(TypeId::of::<DepthPrepass>())
            .with_id(TypeId::of::<MotionVectorPrepass>())
            .with_id(TypeId::of::<NormalPrepass>())
    }
}

impl CameraLook {
    /// Copies `C` as well.
    #[must_use]
    pub fn with<C: Component + Clone>(self) -> Self {
        self.with_id(TypeId::of::<C>())
    }

    fn with_id(mut self, component: TypeId) -> Self {
        self.components.push(component);
        self
    }

    fn component_ids(world: &World) -> Vec<ComponentId> {
        let mut types = world.get_resource::<Self>().cloned().unwrap_or_default().components;
        if let Some(registry) = world.get_resource::<AppTypeRegistry>() {
            // By crate and name, since a game may well have an `Fxaa` of its own.
            let is_look = |path: &bevy::reflect::TypePathTable| {
                path.crate_name().is_some_and(|name| name.starts_with("bevy_"))
                    && path.ident().is_some_and(|name| BY_NAME.contains(&name))
            };
            let registry = registry.read();
            let looks =
                registry.iter().filter(|entry| is_look(entry.type_info().type_path_table()));
            types.extend(looks.map(|entry| entry.type_id()));
        }
        let components = world.components();
        types.into_iter().filter_map(|id| components.get_valid_id(id)).collect()
    }
}

/// A cine camera of our own, which follows the gameplay camera's look for as long as it lives.
pub(super) struct CameraCopy {
    pub camera: Entity,
    /// Each look, and whether the gameplay camera had it when last seen.
    looks: Vec<(ComponentId, bool)>,
    copied_at: Tick,
}

impl CameraCopy {
    pub fn spawn(world: &mut World, gameplay: Option<Entity>, role: impl Bundle) -> Self {
        let source = gameplay.and_then(|entity| world.get_entity(entity).ok());
        let is_2d = gameplay.is_some_and(|camera| super::is_2d(world, camera));
        let original = source.and_then(|source| source.get::<Camera>().cloned());
        let lens = match source.and_then(|source| source.get::<Projection>()) {
            Some(own @ (Projection::Perspective(_) | Projection::Orthographic(_))) => own.clone(),
            _ if is_2d => OrthographicProjection::default_2d().into(),
            _ => default(),
        };
        let target = source.and_then(|source| source.get::<bevy::camera::RenderTarget>().cloned());
        let mut camera = Camera { is_active: false, ..original.unwrap_or_default() };
        if let Some(source) = source {
            letterbox::uncrop_copy(source, &mut camera);
        }
        let graph = source
            .filter(|source| is_2d || source.contains::<Camera3d>())
            .and_then(|source| source.get::<CameraRenderGraph>().cloned());
        // These cannot be cloned, and Bevy wants them there from the first frame.
        let [draws_directly, culls_on_gpu] = [
            source.is_some_and(|it| it.contains::<NoIndirectDrawing>()),
            source.is_some_and(|it| it.contains::<NoCpuCulling>()),
        ];
        let shared = (role, camera, lens, target.unwrap_or_default());
        let mut entity = if is_2d {
            world.spawn((shared, Camera2d))
        } else {
            world.spawn((shared, Camera3d::default()))
        };
        if let Some(graph) = graph {
            entity.insert(graph);
        }
        if draws_directly {
            entity.insert(NoIndirectDrawing);
        }
        if culls_on_gpu {
            entity.insert(NoCpuCulling);
        }
        let mut copy = Self {
            camera: entity.id(),
            looks: CameraLook::component_ids(world).into_iter().map(|id| (id, false)).collect(),
            copied_at: world.change_tick(),
        };
        if let Some(gameplay) = gameplay {
            copy.follow(world, gameplay);
            effects::copy(world, gameplay, copy.camera);
        }
        copy
    }

    /// Copies whatever the game has changed on `gameplay` since the last call.
    pub fn follow(&mut self, world: &mut World, gameplay: Entity) {
        let now = world.change_tick();
        let Ok([source, _]) = world.get_entity([gameplay, self.camera]) else {
            return;
        };
        let (mut changed, mut removed) = (Vec::new(), Vec::new());
        for (id, had) in &mut self.looks {
            let ticks = source.get_change_ticks_by_id(*id);
            match ticks {
                Some(ticks) if !*had || ticks.is_changed(self.copied_at, now) => changed.push(*id),
                None if *had => removed.push(*id),
                _ => {}
            }
            *had = ticks.is_some();
        }
        self.copied_at = now;
        changed.retain(|&id| {
            Some(id) != world.component_id::<Camera3d>() || !super::is_2d(world, self.camera)
        });
        if !changed.is_empty() {
            let mut cloner = EntityCloner::build_opt_in(world);
            // Required components come as defaults: a copy of `Camera` would be active.
            cloner.without_required_components(|cloner| {
                cloner.allow_by_ids(changed);
            });
            cloner.clone_entity(gameplay, self.camera);
        }
        // It stays the kind of camera that it is, whatever becomes of the original.
        removed.retain(|&id| Some(id) != world.component_id::<Camera3d>());
        if !removed.is_empty() {
            world.entity_mut(self.camera).remove_by_ids(&removed);
        }
    }
}
