//! A sequence's own cast.

#[cfg(feature = "animation")]
mod costume;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    character::{Character, Figure},
    sequence::{Clip, STAND_IN_KIND, SequenceAsset, Track, is_default, is_one, usable_length},
    timeline::kind::{ClipPlan, Picker, StandInPlan, TrackKind},
};

/// A model that plays the track's target for as long as the take lasts, unless the game has an entity of that name.
///
/// It is how a sequence that was made without the game keeps its cast. The clip's times do not count.
/// It needs the `animation` feature.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{prelude::*, tracks::StandIn};
/// let mut scene = SequenceAsset::single_shot("gate", Shot::held(0.0, 4.0));
/// StandIn::model("characters/Knight.glb").at(Vec3::new(0.0, 0.0, 6.0)).cast_in(&mut scene, "Knight");
/// assert_eq!(StandIn::all_in(&scene).count(), 1);
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StandIn {
    /// The asset path of a glTF file. Default: empty, which is the crate's mannequin.
    #[serde(skip_serializing_if = "is_default")]
    pub model: String,
    /// Where it starts, in metres. Default: the origin.
    #[serde(skip_serializing_if = "is_default")]
    pub at: Vec3,
    /// Degrees that it is turned about the upright axis. Default: 0.
    #[serde(skip_serializing_if = "is_default")]
    pub yaw: f32,
    /// How many times its own size it is. Default: 1.
    #[serde(skip_serializing_if = "is_one")]
    pub scale: f32,
    /// The names of the model's nodes that are not shown. Default: none.
    #[serde(skip_serializing_if = "is_default")]
    pub hide: Vec<String>,
    /// As [`Figure::forward`]. Default: as is read from the model.
    #[serde(skip_serializing_if = "is_default")]
    pub forward: Option<ModelAxis>,
    /// As [`Figure::head_forward`]. Default: as is read from the model.
    #[serde(skip_serializing_if = "is_default")]
    pub head_forward: Option<ModelAxis>,
    /// As [`Figure::walk_speed`]. Default: as is read from the model.
    #[serde(skip_serializing_if = "is_default")]
    pub walk_speed: Option<f32>,
    /// As [`Figure::origin_height`]. Default: as is read from the model.
    #[serde(skip_serializing_if = "is_default")]
    pub origin_height: Option<f32>,
}

/// One of a model's own axes, or a bone's.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum ModelAxis {
    PlusX,
    MinusX,
    PlusY,
    MinusY,
    PlusZ,
    MinusZ,
}

impl ModelAxis {
    const ALL: [Self; 6] =
        [Self::PlusX, Self::MinusX, Self::PlusY, Self::MinusY, Self::PlusZ, Self::MinusZ];

    fn way(self) -> Dir3 {
        [Dir3::X, Dir3::NEG_X, Dir3::Y, Dir3::NEG_Y, Dir3::Z, Dir3::NEG_Z][self as usize]
    }

    fn nearest(way: Vec3) -> Self {
        let axis = way.abs().max_position();
        Self::ALL[2 * axis + usize::from(way[axis] < 0.0)]
    }
}

impl Default for StandIn {
    fn default() -> Self {
        let (model, at, yaw, hide, forward, head_forward, walk_speed, origin_height) = default();
        Self { model, at, yaw, scale: 1.0, hide, forward, head_forward, walk_speed, origin_height }
    }
}

#[cfg(any(feature = "animation", feature = "interchange"))]
pub(crate) const MANNEQUIN_FILE: &[u8] = include_bytes!("../../../assets/models/mannequin.glb");

impl StandIn {
    /// The asset path of the mannequin. Its idle, walk, run and talk can be a `ClipLibrary`'s.
    pub const MANNEQUIN: &str = "embedded://bevy_director/mannequin.glb";

    /// The glTF file at this asset path.
    pub fn model(path: impl Into<String>) -> Self {
        Self { model: path.into(), ..default() }
    }

    /// As [`Self::model`], with a first guess from `character`, which is what that file holds: the weapons of a hand that
    /// holds several are hidden, and somebody who was modelled in centimetres is scaled to metres.
    pub fn suited_to(path: impl Into<String>, character: &Character) -> Self {
        /// Metres.
        const TALLEST: f32 = 20.0;
        let is_giant = character.is_somebody() && character.height().is_some_and(|it| it > TALLEST);
        let scale = if is_giant { 0.01 } else { 1.0 };
        Self { scale, hide: character.spare_parts.clone(), ..Self::model(path) }
    }

    /// Sets where it starts, in metres.
    #[must_use]
    pub fn at(self, at: Vec3) -> Self {
        Self { at, ..self }
    }

    /// Sets where it starts and how it is turned, to the millimetre and the degree.
    #[must_use]
    pub fn posed(self, pose: Isometry3d) -> Self {
        let at = (Vec3::from(pose.translation) * 1e3).round() / 1e3;
        Self { at, yaw: pose.rotation.to_euler(EulerRot::YXZ).0.to_degrees().round(), ..self }
    }

    /// Where it starts, in the axes of the take's origin.
    pub fn place(&self) -> Transform {
        let rotation = Quat::from_rotation_y(self.yaw.to_radians());
        Transform { translation: self.at, rotation, scale: Vec3::splat(self.scale) }
    }

    /// Its corrections, as a game would make them.
    pub fn figure(&self) -> Figure {
        let [forward, head_forward] =
            [self.forward, self.head_forward].map(|it| it.map(ModelAxis::way));
        Figure {
            forward,
            head_forward,
            walk_speed: self.walk_speed,
            origin_height: self.origin_height,
        }
    }

    /// The stand-ins of `sequence` that are not muted, each with the name that it plays.
    pub fn all_in(sequence: &SequenceAsset) -> impl Iterator<Item = (&str, Self)> {
        let tracks = sequence.tracks.iter().filter(|it| it.kind == STAND_IN_KIND && !it.mute);
        tracks.filter_map(|track| Some((track.entity_name()?, track.clips.first()?.data()?)))
    }

    /// Has it play `name` in `sequence`, in the place of any other stand-in for that.
    pub fn cast_in(&self, sequence: &mut SequenceAsset, name: &str) {
        let new = Track::of().on(name).clip(0.0, 0.0, self.clone()).build();
        let is_old = |it: &&mut Track| it.kind == STAND_IN_KIND && it.entity_name() == Some(name);
        match sequence.tracks.iter_mut().find(is_old) {
            Some(old)
                if !old.mute && old.clips.first().and_then(Clip::data).as_ref() == Some(self) => {}
            Some(old) => *old = new,
            None => sequence.tracks.push(new),
        }
    }
}

impl TrackKind for StandIn {
    const NAME: &'static str = STAND_IN_KIND;

    fn fault(&self) -> Option<String> {
        let cause = match () {
            _ if !(self.at.is_finite() && self.yaw.is_finite()) => "its place is not finite",
            _ if usable_length(self.scale) == 0.0 => "`scale` is not a positive number",
            _ if self.walk_speed.is_some_and(|it| usable_length(it) == 0.0) => {
                "`walk_speed` is not a positive number"
            }
            _ if self.origin_height.is_some_and(|it| !it.is_finite()) => {
                "`origin_height` is not finite"
            }
            _ => return None,
        };
        Some(cause.into())
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        if !self.model.is_empty() {
            plan.name_file(&self.model);
        }
        #[cfg(feature = "animation")]
        let (build, dress) = (costume::builder(self), costume::dresser(self));
        #[cfg(not(feature = "animation"))]
        let (build, dress) = (
            |_: &mut EntityWorldMut| Err("it needs the `animation` feature".into()),
            |_: &mut EntityWorldMut| {},
        );
        plan.require_target().stand_in = Some(StandInPlan {
            model: self.model.clone(),
            details: format!("{self:?}"),
            place: self.place(),
            build: Box::new(build),
            dress: Box::new(dress),
        });
    }

    #[cfg(feature = "animation")]
    fn preload_clip(&self, preload: &mut crate::timeline::kind::Preload) {
        costume::preload(self, preload);
    }

    fn handles(&mut self) -> Vec<&mut Vec3> {
        vec![&mut self.at]
    }

    fn move_in_space(&mut self, change: Isometry3d) -> Result<(), String> {
        self.at = change * self.at;
        self.yaw += change.rotation.to_euler(EulerRot::YXZ).0.to_degrees();
        Ok(())
    }

    fn present_value(
        &self,
        field: &str,
        world: &World,
        target: Option<Entity>,
    ) -> Option<Box<dyn PartialReflect>> {
        let (character, place) = (Character::of(world, target?), self.place().into());
        Some(match field {
            "forward" => Box::new(ModelAxis::nearest(*character.forward())),
            "head_forward" => Box::new(ModelAxis::nearest(character.eyeline?.0)),
            "walk_speed" => Box::new(Figure::default().speeds(Some(&character), place)[0]),
            _ => Box::new(character.origin_height(place).unwrap_or(0.0)),
        })
    }

    fn field_picker(field: &str) -> Option<Picker> {
        (field == "model").then_some(Picker::File(&[".glb", ".gltf"]))
    }
}

pub(super) fn plugin(app: &mut App) {
    crate::playback::add_built_in::<StandIn>(app);
    #[cfg(feature = "animation")]
    app.add_plugins(costume::plugin);
}
