//! Movement that can be worked out only when its clip begins, since it depends on where things stand.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    character::{Character, Seat},
    sequence::TargetRef,
    set::navigation::{Errand, Footprint, Navigator, NoWay, WalkerSize},
};

/// Where the target of a clip is at one moment of its [`Motion`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotionSample {
    /// Its place in the world, turned so that it faces this pose's -Z.
    pub pose: Isometry3d,
    /// Metres that it has come, for [`ActiveClip::travelled`](crate::tracks::ActiveClip::travelled). Default: 0.
    pub travelled: f32,
    pub(crate) stride: Stride,
}

/// What a walker's legs go by, besides the distance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stride {
    /// Metres per second, once it has got going.
    pub pace: f32,
    /// Metres per second just now.
    pub speed: f32,
    /// Radians that it has turned on the spot, and that it will have by the end.
    pub turned: f32,
    pub whole_turn: f32,
    /// Seconds to the nearer of its start and its end, if those are not its clip's.
    pub to_edge: Option<f32>,
    /// Metres by which its way rises or falls within a few steps.
    pub climb: f32,
    pub seating: Option<Seating>,
}

/// How far somebody has got with sitting down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seating {
    pub seat: Seat,
    /// From 0, standing, to 1.
    pub amount: f32,
    /// Seconds that the walk to the seat takes.
    pub walk_secs: f32,
}

impl From<Isometry3d> for MotionSample {
    fn from(pose: Isometry3d) -> Self {
        Self { pose, travelled: 0.0, stride: default() }
    }
}

/// A movement, as a function of the seconds since its clip's start.
pub type Motion = Box<dyn Fn(f32) -> MotionSample + Send + Sync>;

#[derive(Clone)]
pub(crate) struct MotionPlan {
    /// Whether it takes over as the clip fades out, and not at the clip's start.
    pub is_for_end: bool,
    /// `None` for a cue, which moves its target if its animation travels.
    pub prepare: Option<Arc<dyn Fn(&mut MotionSetting) -> Option<Motion> + Send + Sync>>,
    /// The entity whose triangles it needs.
    pub measured: Option<String>,
}

impl MotionPlan {
    pub fn of_cue() -> Self {
        Self { is_for_end: false, prepare: None, measured: None }
    }

    pub fn is_of_cue(&self) -> bool {
        self.prepare.is_none()
    }
}

/// Whom a motion moves.
pub(crate) struct Mover {
    pub character: Option<Arc<Character>>,
    /// How it is stretched: across, upward and forward.
    pub scale: Vec3,
    /// What an earlier take has left it sitting on, if it still is.
    pub seat: Option<Seat>,
    /// Whether the take ends as the clip does.
    pub ends_take: bool,
}

/// The track's target moves with the first entity that the plan names.
#[derive(Clone, Copy)]
pub(crate) struct Ride {
    /// Its place in that entity's axes.
    pub grip: Isometry3d,
    pub then: AfterRide,
}

/// What becomes of a prop when its [`Attach`](crate::tracks::Attach) clip ends.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AfterRide {
    /// It goes back to where it was.
    #[default]
    PutBack,
    /// It stays where it is let go, or on the ground there.
    Drop,
    /// It rides on until another clip takes it. When the take is over, it becomes a child of what it rides on.
    Keep,
}

/// All that a motion is worked out from.
#[derive(Clone, Debug)]
pub(crate) struct MotionInputs {
    /// Seconds on the take's clock at which it takes over.
    pub start: f32,
    pub pose: Isometry3d,
    pub origin: Isometry3d,
    /// The space that the target's `Transform` is in.
    pub parent: GlobalTransform,
    /// From the way that the target faces to its own axes.
    pub facing: Quat,
    pub origin_height: Option<f32>,
    /// Whether it is a sprite, which is never turned.
    pub is_flat: bool,
    /// Whether the ground is only the level's meshes.
    pub guesses_ground: bool,
    /// Metres from its soles up to its origin, as its model has them.
    pub soles: Option<f32>,
    pub size: WalkerSize,
    /// Metres per second of its walk and its run, and the name of that run's clip.
    pub speeds: [f32; 2],
    pub run: Option<String>,
    /// For each entity that the plan names: where it is at the clip's end, and where the take first saw it.
    pub entities: Vec<Option<(GlobalTransform, Option<Isometry3d>)>>,
}

impl MotionInputs {
    /// Metres above the ground beyond which the target's origin is in the air.
    pub fn airborne_above(&self) -> f32 {
        /// Metres. With no mesh, a walker's origin may be as high as a capsule's.
        const UNSEEN_LEGS: f32 = 0.7;
        /// Metres above its own height from which a walker is in the air.
        const LOWEST_HOVER: f32 = 0.5;
        self.soles.unwrap_or(UNSEEN_LEGS) + LOWEST_HOVER
    }
}

/// What a named entity is to somebody who goes there.
#[derive(Clone, Copy)]
pub(crate) enum Landmark {
    /// It only says where.
    Spot,
    /// It says which way to face too, in radians.
    Mark {
        yaw: f32,
    },
    Solid(Footprint),
}

/// What a motion can ask of the level and of the rest of its timeline. Times are the clip's own seconds.
pub(crate) trait Surroundings {
    /// Metres from `point` down to the ground, within `reach`.
    fn ground(&mut self, point: Vec3, reach: f32) -> Option<f32>;

    /// What the entity at `nth` among those that the plan names is, at `place`.
    fn landmark(&self, nth: usize, place: GlobalTransform) -> Landmark;

    /// Where the timeline has its other actors in the way, if the target goes along `feet` while the clip lasts.
    fn actors_along(&self, feet: &[Vec3], size: WalkerSize) -> Vec<Footprint>;

    /// Whether something that the timeline moves, such as a drawbridge, is under all of `feet` as the clip ends.
    fn is_bridged(&self, feet: &[Vec3], size: WalkerSize) -> bool;

    fn navigator(&mut self) -> Navigator<'_>;

    /// `None` unless the game has a path finder of its own.
    fn games_way(&mut self, errand: &Errand) -> Option<Result<Vec<Vec3>, NoWay>>;

    /// The first cut while the clip lasts.
    fn first_cut(&self) -> Option<f32>;

    /// When somebody of `height` is first out of the picture at both of `feet`.
    fn first_unseen(&self, feet: [Vec3; 2], height: f32) -> Option<f32>;
}

/// What has come of working a motion out, besides the motion.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MotionNotes {
    /// Seconds that it takes, if a plan that [awaits it](super::ClipPlan::await_motion) is to wait.
    pub needed_secs: Option<f32>,
    /// Where it puts its target, since no way leads there.
    pub lost_at: Option<Vec3>,
    /// Whether it goes by the shots, and so changes with them.
    pub minds_camera: bool,
}

/// How things stand when a motion is worked out. All places are in the world's axes.
pub struct MotionSetting<'a> {
    pub(crate) surroundings: &'a mut dyn Surroundings,
    pub(crate) notes: MotionNotes,
    pub(crate) inputs: &'a MotionInputs,
    pub(crate) names: &'a [String],
    pub(crate) duration: f32,
    pub(crate) mover: &'a Mover,
    /// The triangles of the entity that the plan measures.
    pub(crate) shape: &'a [[Vec3; 3]],
}

impl MotionSetting<'_> {
    /// Where the game or an earlier clip has left the target, turned so that it faces this pose's -Z.
    pub fn start(&self) -> Isometry3d {
        self.inputs.pose
    }

    /// Seconds that the clip lasts.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// Metres from the target's feet up to its origin, if its [`Figure`](crate::tracks::Figure) or its collider says.
    pub fn origin_height(&self) -> Option<f32> {
        self.inputs.origin_height
    }

    fn named(&self, name: &str) -> Option<(GlobalTransform, Option<Isometry3d>)> {
        *self.inputs.entities.get(self.names.iter().position(|known| known == name)?)?
    }

    /// Where an entity that the plan names will be at the clip's end, going by the clips that began before.
    pub fn entity(&self, name: &str) -> Option<GlobalTransform> {
        Some(self.named(name)?.0)
    }

    /// Where an entity that the plan names stood when the take first saw it.
    pub fn first_seen(&self, name: &str) -> Option<Isometry3d> {
        self.named(name)?.1
    }

    /// The point that `target` stands for. A fixed point is in the axes of the take's origin.
    pub fn locate(&self, target: &TargetRef) -> Option<Vec3> {
        target.locate(self.inputs.origin, |name| self.entity(name))
    }

    /// The height of the first ground within `reach` metres under `point`.
    pub fn ground_under(&mut self, point: Vec3, reach: f32) -> Option<f32> {
        Some(point.y - self.surroundings.ground(point, reach)?)
    }

    /// What `target` is to somebody who goes there.
    pub(crate) fn landmark(&self, target: &TargetRef) -> Landmark {
        let TargetRef::Entity(name) = target else { return Landmark::Spot };
        let named = self.names.iter().position(|known| known == name).zip(self.entity(name));
        named.map_or(Landmark::Spot, |(nth, place)| self.surroundings.landmark(nth, place))
    }
}
