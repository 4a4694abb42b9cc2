use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{ScalarTrack, is_default, is_linear, linear, spelling::StoredRig};
use crate::base::curve::{Bezier, Pace};

/// How the camera moves in a shot. The default is [`Rig::Held`].
///
/// ```
/// # use bevy_director::prelude::*;
/// // Half a circle round the hero, five metres away.
/// let rig = Rig::Orbit {
///     center: TargetRef::Entity("hero".into()),
///     radius: ScalarTrack::constant(5.0),
///     yaw_deg: ScalarTrack { keys: vec![ScalarKey::at(0.0, 0.0), ScalarKey::at(4.0, 180.0)] },
///     pitch_deg: ScalarTrack::constant(15.0),
/// };
/// let shot = Shot { rig, ..Shot::held(0.0, 4.0) };
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredRig", into = "StoredRig")]
#[non_exhaustive]
pub enum Rig {
    /// From key to key.
    Keys {
        /// At least one, in order of time.
        keys: Vec<Key>,
        /// The path between them. Default: [`KeyInterp::Eased`].
        interp: KeyInterp,
    },
    /// Along a spline. It needs a [`Look`] other than `Free`.
    Rail {
        /// The spline's points, in metres.
        points: Vec<Vec3>,
        /// The kind of spline. Default: [`RailKind::CatmullRom`].
        kind: RailKind,
        /// Whether travel is a share of the length, not of the parameter. Default: true.
        constant_speed: bool,
        /// Travel from 0 to 1. Default: empty, which travels evenly over the shot.
        progress: ScalarTrack,
    },
    /// Round a centre.
    Orbit {
        /// What it circles.
        center: TargetRef,
        /// Metres from the centre. It needs a key.
        radius: ScalarTrack,
        /// Degrees round the Y axis, from +Z toward +X. Default: empty, which is 0.
        yaw_deg: ScalarTrack,
        /// Degrees above the centre. Default: empty, which is 0.
        pitch_deg: ScalarTrack,
    },
    /// Wherever the game put the camera, with that camera's field of view.
    Held {
        /// The rate per second at which the aim catches up with the mount. Default: rigid.
        damping: Option<f32>,
    },
}

impl Rig {
    /// What a file calls its kind.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Keys { interp: KeyInterp::Centripetal, .. } => "SmoothKeys",
            Self::Keys { .. } => "Keys",
            Self::Rail { kind: RailKind::Centripetal, .. } => "SmoothRail",
            Self::Rail { .. } => "Rail",
            Self::Orbit { .. } => "Orbit",
            Self::Held { .. } => "Held",
        }
    }
}

impl Default for Rig {
    fn default() -> Self {
        Self::Held { damping: None }
    }
}

/// A camera pose at a moment of a shot.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// let high = Key::at(0.0).pos(Vec3::new(0.0, 9.0, 12.0)).looking_at(Vec3::ZERO);
/// let low = Key::at(4.0).pos(Vec3::new(0.0, 1.6, 4.0)).looking_at(Vec3::Y);
/// let crane_down = Shot::keys(0.0, 4.0, [high, low]);
/// ```
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Key {
    /// Seconds on the shot's clock.
    pub time: f32,
    /// World position, in metres.
    pub pos: Vec3,
    /// World rotation, which [`Look::Free`] needs. Default: none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rot: Option<Quat>,
    /// The ease toward the next key. Default: linear.
    #[serde(default = "linear", skip_serializing_if = "is_linear")]
    pub ease: EaseFunction,
    /// An ease of its own, which wins over `ease`. Default: none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bezier: Option<Bezier>,
    /// Seconds that it stays before it sets off for the next key. Default: 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hold: f32,
}

impl Default for Key {
    fn default() -> Self {
        Self::at(0.0)
    }
}

impl Key {
    /// A linear key at the origin, with no rotation.
    pub fn at(time: f32) -> Self {
        Self { time, pos: Vec3::ZERO, rot: None, ease: linear(), bezier: None, hold: 0.0 }
    }

    /// Sets the position.
    #[must_use]
    pub fn pos(mut self, pos: Vec3) -> Self {
        self.pos = pos;
        self
    }

    /// Sets the rotation.
    #[must_use]
    pub fn rot(mut self, rot: Quat) -> Self {
        self.rot = Some(rot);
        self
    }

    /// Faces `target` from the position set so far, with +Y up.
    #[must_use]
    pub fn looking_at(self, target: Vec3) -> Self {
        let eye = Transform::from_translation(self.pos);
        self.rot(eye.looking_at(target, Vec3::Y).rotation)
    }

    /// Gives it a cubic-Bézier ease toward the next key.
    #[must_use]
    pub fn bezier(mut self, bezier: Bezier) -> Self {
        self.bezier = Some(bezier);
        self
    }

    /// Makes it stay for `secs` seconds before it sets off.
    #[must_use]
    pub fn hold(mut self, secs: f32) -> Self {
        self.hold = secs;
        self
    }

    pub(crate) fn pace(&self) -> Pace {
        Pace { hold: self.hold, ease: self.ease, bezier: self.bezier }
    }

    /// Sets the ease toward the next key.
    #[must_use]
    pub fn ease(mut self, ease: EaseFunction) -> Self {
        self.ease = ease;
        self
    }
}

/// The path between a rig's keys.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum KeyInterp {
    /// Straight lines.
    #[default]
    Eased,
    /// A smooth curve through the keys. It needs two or more.
    CatmullRom,
    /// A smooth curve that never doubles back, however unevenly the keys are spaced.
    Centripetal,
}

/// The spline of a rail.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RailKind {
    /// Passes through its points, and needs two or more.
    #[default]
    CatmullRom,
    /// Passes near its points, more smoothly, and needs four or more.
    BSpline,
    /// As `CatmullRom`, but it never doubles back, however unevenly its points are spaced.
    Centripetal,
}

impl RailKind {
    pub(crate) fn fewest_points(self) -> usize {
        if self == Self::BSpline { 4 } else { 2 }
    }
}

/// A place in the world. The default is the origin.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// let head = TargetRef::Offset { entity: "hero".into(), offset: Vec3::Y * 1.6 };
/// assert_eq!(head.entity_name(), Some("hero"));
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum TargetRef {
    /// A fixed point, in metres.
    Point(Vec3),
    /// The entity of this `Name`.
    Entity(String),
    /// A point that moves and turns with an entity: its head, not its feet.
    Offset {
        /// The entity's `Name`.
        entity: String,
        /// Metres along the entity's own axes.
        offset: Vec3,
    },
}

impl Default for TargetRef {
    fn default() -> Self {
        Self::Point(Vec3::ZERO)
    }
}

impl TargetRef {
    /// The `Name` that it refers to, if it is an entity.
    pub fn entity_name(&self) -> Option<&str> {
        match self {
            Self::Point(_) => None,
            Self::Entity(name) | Self::Offset { entity: name, .. } => Some(name),
        }
    }

    /// Its place in the world, given the take's origin and where entities are.
    pub(crate) fn locate(
        &self,
        origin: Isometry3d,
        find: impl FnOnce(&str) -> Option<GlobalTransform>,
    ) -> Option<Vec3> {
        let point = match self {
            Self::Point(point) => origin * *point,
            Self::Entity(name) => find(name)?.translation(),
            Self::Offset { entity, offset } => {
                crate::base::hierarchy::isometry(find(entity)?) * *offset
            }
        };
        Some(point).filter(|point| point.is_finite())
    }

    /// Why it can stand for no place.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        match self {
            Self::Point(point) | Self::Offset { offset: point, .. } if !point.is_finite() => {
                Some("a place is not finite")
            }
            _ => (self.entity_name() == Some("")).then_some("a place names no entity"),
        }
    }

    /// The point, if it is a fixed one.
    pub(crate) fn point_mut(&mut self) -> Option<&mut Vec3> {
        if let Self::Point(point) = self { Some(point) } else { None }
    }
}

/// Where the camera points.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// let shot = Shot::keys(0.0, 4.0, [Key::at(0.0).pos(Vec3::new(0.0, 2.0, 8.0))])
///     .look(Look::At { target: TargetRef::Entity("hero".into()), damping: Some(4.0) });
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Look {
    /// As the rig has it: the keys' rotations, an orbit's centre, or a held camera's own aim.
    #[default]
    Free,
    /// At a target.
    At {
        /// What to face.
        target: TargetRef,
        /// The rate per second at which the aim catches up. Default: at once.
        #[serde(default, skip_serializing_if = "is_default")]
        damping: Option<f32>,
    },
    /// The way the camera is travelling.
    Velocity,
}
