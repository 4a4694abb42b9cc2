//! Extras, lights and effects that exist only for a clip.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    sequence::{is_default, usable_length},
    timeline::kind::{ClipPlan, Picker, TrackKind},
};

/// Makes an entity for as long as the clip lasts, named as the track's target. A file calls this kind `Spawn`.
///
/// If the take has cast an entity in that role, that one plays it and nothing is spawned.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{prelude::*, tracks::SpawnEntity};
/// let sparks = SpawnEntity::prefab("sparks").at(Vec3::new(0.0, 1.0, -14.0));
/// let track = Track::of().on("gate_sparks").clip(3.0, 1.5, sparks).build();
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SpawnEntity {
    /// The asset path of a scene, such as `"models/guard.glb#Scene0"`. It needs the `animation` feature.
    #[serde(skip_serializing_if = "is_default")]
    pub scene: String,
    /// The name of a prefab that the game has registered with [`AddPrefab`].
    #[serde(skip_serializing_if = "is_default")]
    pub prefab: String,
    /// Where it appears, in metres. Default: the origin.
    #[serde(skip_serializing_if = "is_default")]
    pub at: Vec3,
    /// Degrees that it is turned about the upright axis. Default: 0.
    #[serde(skip_serializing_if = "is_default")]
    pub yaw: f32,
    /// How many times its own size it is. Default: 1.
    #[serde(skip_serializing_if = "is_own_size")]
    pub scale: f32,
}

fn is_own_size(scale: &f32) -> bool {
    *scale == 1.0
}

impl Default for SpawnEntity {
    fn default() -> Self {
        Self { scene: default(), prefab: default(), at: Vec3::ZERO, yaw: 0.0, scale: 1.0 }
    }
}

impl SpawnEntity {
    /// The scene at this asset path. Of a glTF file with no label, it is the first.
    pub fn scene(path: impl Into<String>) -> Self {
        Self { scene: path.into(), ..default() }
    }

    /// The prefab of this name.
    pub fn prefab(name: impl Into<String>) -> Self {
        Self { prefab: name.into(), ..default() }
    }

    /// Sets where it appears, in metres.
    #[must_use]
    pub fn at(self, at: Vec3) -> Self {
        Self { at, ..self }
    }

    /// Sets how many times its own size it is.
    #[must_use]
    pub fn scaled(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Where it appears, in the axes of the take's origin.
    pub(crate) fn place(&self) -> Transform {
        let rotation = Quat::from_rotation_y(self.yaw.to_radians());
        Transform { translation: self.at, rotation, scale: Vec3::splat(self.scale) }
    }

    #[cfg(feature = "animation")]
    fn labelled_scene(&self) -> String {
        self.scene.clone() + if crate::sequence::is_gltf(&self.scene) { "#Scene0" } else { "" }
    }

    fn build(&self, entity: &mut EntityWorldMut) -> Result<(), String> {
        if !self.prefab.is_empty() {
            let prefab =
                entity.get_resource::<Prefabs>().and_then(|all| all.0.get(&self.prefab).cloned());
            prefab.ok_or_else(|| format!("the game has no prefab {:?}", self.prefab))?(entity);
        }
        if !entity.is_despawned() {
            let own = entity.get::<Transform>().copied().unwrap_or_default();
            entity.insert(Transform::from_scale(Vec3::splat(self.scale)) * own);
        }
        match self.scene.as_str() {
            "" => Ok(()),
            _ if entity.is_despawned() => Ok(()),
            #[cfg(feature = "animation")]
            _ => crate::character::scene_files::spawn_under(entity, &self.labelled_scene()),
            #[cfg(not(feature = "animation"))]
            scene => Err(format!("the scene {scene:?} needs the `animation` feature")),
        }
    }
}

impl TrackKind for SpawnEntity {
    const NAME: &'static str = "Spawn";

    fn caption(&self) -> String {
        let file = self.scene.rsplit('/').next().unwrap_or_default();
        [&*self.prefab, file].into_iter().find(|name| !name.is_empty()).unwrap_or(Self::NAME).into()
    }

    fn fault(&self) -> Option<String> {
        let cause = match () {
            _ if self.scene.is_empty() && self.prefab.is_empty() => {
                "it names no scene and no prefab"
            }
            _ if !(self.at.is_finite() && self.yaw.is_finite()) => "its place is not finite",
            _ if usable_length(self.scale) == 0.0 => "`scale` is not a positive number",
            _ => return None,
        };
        Some(cause.into())
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        if !self.scene.is_empty() {
            plan.name_file(&self.scene);
        }
        let spawn = self.clone();
        plan.spawn_target(self.place().to_isometry(), move |entity| spawn.build(entity));
    }

    #[cfg(feature = "animation")]
    fn preload_clip(&self, preload: &mut crate::timeline::kind::Preload) {
        if !self.scene.is_empty() {
            preload.scene(&self.labelled_scene());
        }
    }

    fn handles(&mut self) -> Vec<&mut Vec3> {
        vec![&mut self.at]
    }

    fn move_in_space(&mut self, change: Isometry3d) -> Result<(), String> {
        self.at = change * self.at;
        self.yaw += change.rotation.to_euler(EulerRot::YXZ).0.to_degrees();
        Ok(())
    }

    fn field_picker(field: &str) -> Option<Picker> {
        Some(if field == "prefab" { Picker::Prefab } else { Picker::File(&[".glb", ".gltf"]) })
    }
}

#[derive(Resource, Default)]
pub(crate) struct Prefabs(pub BTreeMap<String, Arc<dyn Fn(&mut EntityWorldMut) + Send + Sync>>);

/// Registers prefabs on an [`App`].
pub trait AddPrefab: crate::base::sealed::Sealed {
    /// Lets sequences spawn `name`. `build` gives the new entity its components and children.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_director::tracks::AddPrefab;
    /// App::new().add_prefab("lamp", |lamp| {
    ///     lamp.insert(PointLight::default());
    /// });
    /// ```
    fn add_prefab(
        &mut self,
        name: impl Into<String>,
        build: impl Fn(&mut EntityWorldMut) + Send + Sync + 'static,
    ) -> &mut Self;
}

impl AddPrefab for App {
    fn add_prefab(
        &mut self,
        name: impl Into<String>,
        build: impl Fn(&mut EntityWorldMut) + Send + Sync + 'static,
    ) -> &mut Self {
        self.world_mut().get_resource_or_init::<Prefabs>().0.insert(name.into(), Arc::new(build));
        self
    }
}
