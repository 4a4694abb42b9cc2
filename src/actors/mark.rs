//! Named places that a file brings along.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    sequence::is_default,
    timeline::kind::{ClipPlan, TrackKind},
};

/// A place with a facing, which has the name of the track's target. A [`Walk`](crate::tracks::Walk) to it ends facing that way.
///
/// A walk finds it at any time. While the clip lasts it is an entity too, which a shot or a gaze can look at.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{prelude::*, tracks::{Mark, Walk}};
/// let mark = Track::of().on("by_the_fire").clip(0.0, 9.0, Mark::at(Vec3::X * 4.0).turned(90.0)).build();
/// let walk = Track::of().on("hero").clip(1.0, 4.0, Walk::default().then_to_entity("by_the_fire")).build();
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Mark {
    /// Where it is on the floor, in metres. Default: the origin.
    #[serde(skip_serializing_if = "is_default")]
    pub at: Vec3,
    /// Degrees to the left of -Z that it faces. Default: 0.
    #[serde(skip_serializing_if = "is_default")]
    pub yaw: f32,
}

impl Mark {
    /// A mark at a point, in metres, that faces -Z.
    pub fn at(at: Vec3) -> Self {
        Self { at, yaw: 0.0 }
    }

    /// Sets the degrees to the left of -Z that it faces.
    #[must_use]
    pub fn turned(self, yaw: f32) -> Self {
        Self { yaw, ..self }
    }
}

impl TrackKind for Mark {
    const NAME: &'static str = "Mark";

    fn fault(&self) -> Option<String> {
        (!(self.at.is_finite() && self.yaw.is_finite())).then(|| "its place is not finite".into())
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        let pose = Isometry3d::new(self.at, Quat::from_rotation_y(self.yaw.to_radians()));
        plan.spawn_target(pose, |_| Ok(())).is_mark = true;
    }

    fn handles(&mut self) -> Vec<&mut Vec3> {
        vec![&mut self.at]
    }

    fn move_in_space(&mut self, change: Isometry3d) -> Result<(), String> {
        self.at = change * self.at;
        self.yaw += change.rotation.to_euler(EulerRot::YXZ).0.to_degrees();
        Ok(())
    }
}
