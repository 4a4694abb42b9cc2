//! Going to a seat, sitting down on it, and getting up.

mod place;
mod seat;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::walk::{Arrival, Walk, Way};
use crate::{
    character::Seat,
    sequence::{TargetRef, is_default, usable_length},
    timeline::{
        TakesBody,
        kind::{ClipPlan, Motion, MotionSample, MotionSetting, Picker, Seating, TrackKind},
    },
};
use place::Place;

/// Seconds that sitting down takes, and getting up, in a clip that has the time.
pub(crate) const SITTING_DOWN: f32 = 1.1;
pub(crate) const GETTING_UP: f32 = 0.9;

/// Seconds that it needs besides the way, to start, stop and turn round.
const TURNING: f32 = 0.8;

/// Has the track's target walk to a seat, turn, and sit on it. It gets up as the clip ends, unless the take ends there too.
///
/// The seat's height and front are found from its mesh. The entity stays on the floor, where its feet are.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::Sit};
/// let track = Track::of().on("hero").clip(2.0, 20.0, Sit::on("Stool")).build();
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sit {
    /// The name of the seat. One with no mesh is taken to be knee-high, and to face its own -Z.
    pub on: String,
    /// What it faces, on a seat with no back. Default: a table that the seat stands at, or else the side that it comes from.
    #[serde(skip_serializing_if = "is_default")]
    pub face: Option<TargetRef>,
    /// Metres per second at which it goes there. Default: those of its walk.
    #[serde(skip_serializing_if = "is_default")]
    pub pace: Option<f32>,
    /// Whether it is on the seat from the clip's first frame, as after a cut. Default: false.
    #[serde(skip_serializing_if = "is_default")]
    pub starts_seated: bool,
    /// Whether it is still on the seat in the clip's last frame, as before a cut. Default: false.
    #[serde(skip_serializing_if = "is_default")]
    pub ends_seated: bool,
}

impl Sit {
    /// Sitting on the entity of that `Name`.
    pub fn on(name: impl Into<String>) -> Self {
        Self { on: name.into(), ..default() }
    }

    /// Sets what it faces, on a seat with no back.
    #[must_use]
    pub fn facing(self, target: TargetRef) -> Self {
        Self { face: Some(target), ..self }
    }
}

impl TrackKind for Sit {
    const NAME: &'static str = "Sit";

    fn caption(&self) -> String {
        if self.on.is_empty() { Self::NAME.into() } else { format!("Sit on {}", self.on) }
    }

    fn fault(&self) -> Option<String> {
        let unnamed = self.on.is_empty().then_some("it names nothing to sit on");
        let is_stuck = self.pace.is_some_and(|pace| usable_length(pace) == 0.0);
        let unnamed = unnamed.or(is_stuck.then_some("`pace` is not a positive number"));
        unnamed.or_else(|| self.face.as_ref()?.fault()).map(Into::into)
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.name_entity(&self.on).add_effect(TakesBody::Legs { travels: true });
        self.face
            .iter()
            .filter_map(TargetRef::entity_name)
            .for_each(|name| _ = plan.name_entity(name));
        let sit = self.clone();
        plan.drive_pose(move |setting| sit.motion(setting)).measure(&self.on);
    }

    fn handles(&mut self) -> Vec<&mut Vec3> {
        self.face.iter_mut().filter_map(TargetRef::point_mut).collect()
    }

    fn present_value(
        &self,
        field: &str,
        world: &World,
        target: Option<Entity>,
    ) -> Option<Box<dyn PartialReflect>> {
        if field == "face" {
            return Some(Box::new(super::point_ahead(world, target?)?));
        }
        Some(Box::new((super::usual_pace(world, target?)? * 100.0).round() / 100.0))
    }

    fn field_picker(_: &str) -> Option<Picker> {
        Some(Picker::Entity)
    }
}

impl Sit {
    fn motion(&self, setting: &mut MotionSetting) -> Option<Motion> {
        let (place, start, secs) =
            (Place::find(self, setting)?, setting.start(), setting.duration());
        let up = if setting.mover.ends_take || self.ends_seated {
            0.0
        } else {
            GETTING_UP.min(secs / 4.0)
        };
        let is_on_it =
            |seat: &Seat| (start * seat.point).distance(place.seat) < setting.inputs.size.radius();
        let (approach, walk_secs, down, seat): (Motion, _, _, _) =
            match setting.mover.seat.filter(is_on_it) {
                Some(seat) => (Box::new(move |_| start.into()), 0.0, 0.0, seat),
                None => {
                    let down = if self.starts_seated { 0.0 } else { SITTING_DOWN.min(secs / 4.0) };
                    let most = if self.starts_seated { 0.0 } else { secs - up - down };
                    let (approach, walk_secs) = approach(&place, self.pace, most, setting)?;
                    let point = approach(walk_secs).pose.inverse_transform_point(place.seat).into();
                    (approach, walk_secs, down, Seat { point })
                }
            };
        Some(Box::new(move |t| {
            let ramp = |passed: f32, whole: f32| if whole > 0.0 { passed / whole } else { 1.0 };
            let amount = ramp(t - walk_secs, down).min(ramp(secs - t, up)).clamp(0.0, 1.0);
            let mut sample: MotionSample = approach(t.min(walk_secs));
            sample.stride.seating = Some(Seating { seat, amount, walk_secs });
            sample
        }))
    }
}

/// The walk to the seat, at `pace` or else a natural one if that takes no more than `most` seconds, and how long it takes.
fn approach(
    place: &Place,
    pace: Option<f32>,
    most: f32,
    setting: &mut MotionSetting,
) -> Option<(Motion, f32)> {
    let point =
        |at: Vec3| TargetRef::Point(setting.inputs.origin.inverse_transform_point(at).into());
    let arrive = if most > 0.0 { Arrival::OnTime } else { Arrival::AtCut };
    let walk = Walk { to: vec![point(place.stand)], anim_speed: pace, arrive, ..default() }
        .facing(point(place.stand + place.facing * 1000.0));
    let way = Way::of(&walk, setting)?;
    let secs = (way.natural_secs() - walk.ease + TURNING).min(most);
    Some((way.motion(secs, setting), secs))
}
