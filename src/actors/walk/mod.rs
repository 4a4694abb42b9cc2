//! Walking an actor through places.

mod ground;
mod legs;
mod pace;
mod path;
mod rejoin;
mod way;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use legs::MeasuredGaits;
pub use pace::Pace;
pub(crate) use path::{SHORTEST_WALK, Way};

use crate::{
    base::hierarchy::world_transform,
    base::schedules::{DirectorSchedule, DriveStep, TickStep},
    character::Actor,
    playback::{add_built_in, is_active},
    sequence::{TargetRef, is_default, usable_length},
    timeline::{
        TakesBody,
        kind::{ClipPlan, Picker, TrackKind},
    },
};

/// More places than a person would click.
const MAX_PLACES: usize = 1000;

/// Walks the track's target from where it stands through places, facing the way that it goes. A file calls this kind `Move`.
///
/// Where the straight way is blocked, it finds one round furniture and other actors, and up stairs. It is on the last place at the
/// clip's end, and stays there.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{prelude::*, tracks::Walk};
/// let round_the_well = Walk::to(Vec3::new(-4.0, 0.0, 2.0)).then_to_entity("guard").stopping_short(1.5);
/// let track = Track::of().on("hero").clip(0.0, 6.0, round_the_well).build();
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Walk {
    /// The places, in order. With none it only turns.
    pub to: Vec<TargetRef>,
    /// What it faces at the end. Default: the way that it was going.
    #[serde(skip_serializing_if = "is_default")]
    pub face: Option<TargetRef>,
    /// Metres before the last place at which it stops, as it should before a person. Default: 0.
    #[serde(skip_serializing_if = "is_default")]
    pub stop_short: f32,
    /// Seconds that it takes to get going, and to stop. Default: 0.4.
    #[serde(skip_serializing_if = "is_usual_ease")]
    pub ease: f32,
    /// The animation that it plays, at the pace of the distance. Empty for none. Default: `"walk"`, which stands for
    /// the actor's own walk or run, whichever suits the pace.
    #[serde(skip_serializing_if = "is_usual_anim")]
    pub anim: String,
    /// Metres per second that `anim` covers at its own speed. Default: as far as its feet go.
    #[serde(skip_serializing_if = "is_default")]
    pub anim_speed: Option<f32>,
    /// How its way is fitted to the clip's length. Default: [`Arrival::OnTime`].
    #[serde(skip_serializing_if = "is_default")]
    pub arrive: Arrival,
    /// Whether it goes through whatever is in its way, as a ghost does. Default: false.
    #[serde(skip_serializing_if = "is_default")]
    pub straight: bool,
    /// Whether it has its back to the way that it goes, with its walk played in reverse. Default: false.
    #[serde(skip_serializing_if = "is_default")]
    pub backward: bool,
    /// Points that it goes through first if the level has no meshes to find a way in. A draft notes the corners of its way here.
    #[serde(skip_serializing_if = "is_default")]
    pub via: Vec<Vec3>,
}

/// How a [`Walk`] gets there, from wherever gameplay has left the walker.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Arrival {
    /// At the pace that takes as long as the clip.
    #[default]
    OnTime,
    /// At the walker's own pace. If that takes longer than the clip, the take waits at the clip's end.
    Naturally,
    /// It does not walk, and is put there at the first cut while the clip lasts, or else at the clip's end.
    AtCut,
}

const USUAL_EASE: f32 = 0.4;
const USUAL_ANIM: &str = "walk";

fn is_usual_ease(ease: &f32) -> bool {
    *ease == USUAL_EASE
}

fn is_usual_anim(anim: &str) -> bool {
    anim == USUAL_ANIM
}

impl Default for Walk {
    fn default() -> Self {
        let (ease, anim) = (USUAL_EASE, USUAL_ANIM.into());
        let (to, face, anim_speed, arrive, via) = default();
        Self {
            to,
            face,
            stop_short: 0.0,
            ease,
            anim,
            anim_speed,
            arrive,
            straight: false,
            backward: false,
            via,
        }
    }
}

impl Walk {
    /// A walk to a point, in metres.
    pub fn to(point: Vec3) -> Self {
        Self::default().then_to(point)
    }

    /// Goes on to a point, in metres.
    #[must_use]
    pub fn then_to(mut self, point: Vec3) -> Self {
        self.to.push(TargetRef::Point(point));
        self
    }

    /// Goes on to the entity of that `Name`.
    #[must_use]
    pub fn then_to_entity(mut self, name: impl Into<String>) -> Self {
        self.to.push(TargetRef::Entity(name.into()));
        self
    }

    /// Sets what it faces at the end.
    #[must_use]
    pub fn facing(self, target: TargetRef) -> Self {
        Self { face: Some(target), ..self }
    }

    /// Sets how its way is fitted to the clip's length.
    #[must_use]
    pub fn arriving(self, arrive: Arrival) -> Self {
        Self { arrive, ..self }
    }

    /// Has it go through whatever is in its way.
    #[must_use]
    pub fn straight(self) -> Self {
        Self { straight: true, ..self }
    }

    /// Whether it leaves the clip to the actor.
    pub(crate) fn has_usual_anim(&self) -> bool {
        is_usual_anim(&self.anim)
    }

    /// Stops that many metres before the last place.
    #[must_use]
    pub fn stopping_short(self, metres: f32) -> Self {
        Self { stop_short: metres, ..self }
    }
}

impl TrackKind for Walk {
    const NAME: &'static str = "Move";

    fn caption(&self) -> String {
        match (self.to.last().map(TargetRef::entity_name), &self.face) {
            (Some(Some(name)), _) => format!("Walk to {name}"),
            (None, Some(_)) => "Turn".into(),
            _ => "Walk".into(),
        }
    }

    fn fault(&self) -> Option<String> {
        let cause = match () {
            _ if self.to.is_empty() && self.face.is_none() => "the move has no place to go to",
            _ if self.to.len() + self.via.len() > MAX_PLACES => {
                return Some(format!("it has more than {MAX_PLACES} places"));
            }
            _ if [self.stop_short, self.ease].iter().any(|&n| usable_length(n) != n) => {
                "`stop_short` or `ease` is negative or not finite"
            }
            _ if !self.via.iter().all(|it| it.is_finite()) => "a place is not finite",
            _ if self.anim_speed.is_some_and(|speed| usable_length(speed) == 0.0) => {
                "`anim_speed` is not a positive number"
            }
            _ => self.to.iter().chain(&self.face).find_map(TargetRef::fault)?,
        };
        Some(cause.into())
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        for name in self.to.iter().chain(&self.face).filter_map(TargetRef::entity_name) {
            plan.name_entity(name);
        }
        let walk = self.clone();
        plan.add_effect(TakesBody::Legs { travels: !self.to.is_empty() });
        plan.drive_pose(move |setting| path::motion(&walk, setting));
        if self.arrive == Arrival::Naturally {
            plan.await_motion();
        }
    }

    fn handles(&mut self) -> Vec<&mut Vec3> {
        self.to.iter_mut().chain(&mut self.face).filter_map(TargetRef::point_mut).collect()
    }

    fn move_in_space(&mut self, change: Isometry3d) -> Result<(), String> {
        self.via.iter_mut().for_each(|point| *point = change * *point);
        self.handles().into_iter().for_each(|point| *point = change * *point);
        Ok(())
    }

    fn present_value(
        &self,
        field: &str,
        world: &World,
        target: Option<Entity>,
    ) -> Option<Box<dyn PartialReflect>> {
        if field == "face" {
            return Some(Box::new(
                self.to.last().cloned().or_else(|| super::point_ahead(world, target?))?,
            ));
        }
        let (actor, place) = (Actor::of(world, target?), world_transform(world, target?)?);
        let named = actor
            .gait(world, &self.anim)
            .and_then(|it| it.speed())
            .filter(|_| !self.has_usual_anim());
        let usual = || super::usual_pace(world, target?);
        let speed: f32 = named.map(|it| it * actor.character.scale(place).z).or_else(usual)?;
        Some(Box::new((speed * 100.0).round() / 100.0))
    }

    fn field_picker(field: &str) -> Option<Picker> {
        Some(if field == "anim" { Picker::Animation } else { Picker::Entity })
    }
}

pub(super) fn plugin(app: &mut App) {
    let is_rejoining = any_with_component::<rejoin::Rejoining>;
    add_built_in::<Walk>(app)
        .register_type::<Pace>()
        .init_resource::<pace::Paces>()
        .add_observer(rejoin::set_off)
        .add_systems(
            DirectorSchedule::Tick,
            pace::publish.after(legs::sort_cues).in_set(TickStep::Walks),
        )
        .add_systems(
            DirectorSchedule::Tick,
            (
                legs::cue_walks.run_if(is_active::<Walk>),
                legs::cue_sitters.run_if(is_active::<super::Sit>),
                rejoin::cue_legs,
                legs::sort_cues,
            )
                .chain()
                .run_if(is_active::<Walk>.or_else(is_active::<super::Sit>).or_else(is_rejoining))
                .in_set(TickStep::Walks),
        )
        .add_systems(
            DirectorSchedule::Drive,
            rejoin::walk_back.run_if(is_rejoining).in_set(DriveStep::Rejoining),
        );
}
