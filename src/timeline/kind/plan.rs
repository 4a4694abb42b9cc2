//! What one clip asks of the take that plays it.

use std::{any::Any, sync::Arc};

use bevy::prelude::*;

use super::{AnyEffect, Branch, Destination, Effect, Motion, MotionPlan, MotionSetting, Ride};
use crate::{
    base::driven::{AfterTake, Value},
    sequence::asset_path,
};

/// What one clip needs and does, as [`TrackKind::plan_clip`](super::TrackKind::plan_clip) states it.
///
/// The take carries the plan out, so seeks, skips, nesting, saving and exports need no care.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{prelude::*, tracks::{AfterTake, ClipPlan}};
/// # use serde::{Deserialize, Serialize};
/// #[derive(Reflect, Clone, Default, Serialize, Deserialize)]
/// struct Flicker {
///     lumens: f32,
/// }
///
/// impl TrackKind for Flicker {
///     const NAME: &'static str = "Flicker";
///
///     fn plan_clip(&self, plan: &mut ClipPlan) {
///         let lumens = self.lumens;
///         plan.drive_field("PointLight.intensity", AfterTake::Restore, move |secs| {
///             Some((lumens * (1.0 + 0.3 * (secs * 17.0).sin())).into())
///         });
///     }
/// }
/// ```
#[derive(Default)]
pub struct ClipPlan {
    pub(crate) entities: Vec<String>,
    pub(crate) files: Vec<String>,
    pub(crate) hold: Option<Hold>,
    pub(crate) nesting: Option<Nesting>,
    pub(crate) drives: Vec<Drive>,
    pub(crate) motion: Option<MotionPlan>,
    pub(crate) branches: Vec<Branch>,
    pub(crate) spawning: Option<Spawning>,
    pub(crate) stand_in: Option<StandInPlan>,
    pub(crate) ride: Option<Ride>,
    pub(crate) effects: Vec<Box<dyn AnyEffect>>,
    pub(crate) needs_target: bool,
    pub(crate) stays_active: bool,
    pub(crate) awaits_motion: bool,
    /// Whether what it spawns is a place to stand.
    pub(crate) is_mark: bool,
}

/// An entity that exists while a clip lasts.
pub(crate) struct Spawning {
    /// In the axes of the take's origin.
    pub pose: Isometry3d,
    pub build: Box<dyn Fn(&mut EntityWorldMut) -> Result<(), String> + Send + Sync>,
}

/// An entity that plays the track's target throughout a take, if the game has none for it.
pub(crate) struct StandInPlan {
    /// With another, it is made anew.
    pub model: String,
    /// With others, it is put in its place and dressed again.
    pub details: String,
    /// In the axes of the take's origin.
    pub place: Transform,
    pub build: Box<dyn Fn(&mut EntityWorldMut) -> Result<(), String> + Send + Sync>,
    pub dress: Box<dyn Fn(&mut EntityWorldMut) + Send + Sync>,
}

/// A field, and its value at each moment of a clip.
#[derive(Clone)]
pub(crate) struct Drive {
    pub path: String,
    pub after: AfterTake,
    pub value_at: Arc<dyn Fn(f32) -> Option<Value> + Send + Sync>,
}

impl ClipPlan {
    /// Names an entity besides the track's target.
    ///
    /// It is cast like any other, is listed by `director info`, and comes back in
    /// [`ActiveClip::entities`](crate::tracks::ActiveClip::entities).
    pub fn name_entity(&mut self, name: impl Into<String>) -> &mut Self {
        self.entities.push(name.into());
        self
    }

    /// Names an asset path, for `director info`. One that leads outside the assets folder is a fault of the clip.
    pub fn name_file(&mut self, path: impl Into<String>) -> &mut Self {
        self.files.push(path.into());
        self
    }

    /// Holds the playhead at the clip's end, until the take is told to continue.
    pub fn hold_playhead(&mut self, hold: Hold) -> &mut Self {
        self.hold = Some(hold);
        self
    }

    /// Plays another sequence for as long as the clip lasts.
    pub fn nest(&mut self, nesting: Nesting) -> &mut Self {
        self.files.push(nesting.file.clone());
        self.nesting = Some(nesting);
        self
    }

    /// Borrows a field of the track's target, or of a resource if the track has none.
    ///
    /// `value_at` gets the seconds since the clip's start. The field behaves as under a
    /// [`Property`](crate::tracks::Property), whose `path` and `after` these are.
    pub fn drive_field(
        &mut self,
        path: impl Into<String>,
        after: AfterTake,
        value_at: impl Fn(f32) -> Option<Value> + Send + Sync + 'static,
    ) -> &mut Self {
        self.drives.push(Drive { path: path.into(), after, value_at: Arc::new(value_at) });
        self
    }

    /// Moves and turns the track's target, by a motion that `prepare` works out when the clip begins.
    ///
    /// The target stays where the motion ends. With `None` it is left alone.
    pub fn drive_pose(
        &mut self,
        prepare: impl Fn(&mut MotionSetting) -> Option<Motion> + Send + Sync + 'static,
    ) -> &mut Self {
        self.motion = Some(MotionPlan {
            is_for_end: false,
            prepare: Some(Arc::new(prepare)),
            measured: None,
        });
        self.require_target()
    }

    /// Holds the playhead at the clip's end until its motion has had the seconds that it notes it needs.
    pub(crate) fn await_motion(&mut self) -> &mut Self {
        self.awaits_motion = true;
        self.hold_playhead(Hold::default().timed(true))
    }

    /// Leaves the track's target at the pose that `place` works out, from the moment that the clip starts to fade out.
    pub fn leave_at(
        &mut self,
        place: impl Fn(&mut MotionSetting) -> Option<Isometry3d> + Send + Sync + 'static,
    ) -> &mut Self {
        let prepare = move |setting: &mut MotionSetting| {
            place(setting).map(|pose| Box::new(move |_| pose.into()) as Motion)
        };
        self.motion =
            Some(MotionPlan { is_for_end: true, prepare: Some(Arc::new(prepare)), measured: None });
        self.require_target()
    }

    /// Gives the clip's motion the triangles of an entity that it names.
    pub(crate) fn measure(&mut self, name: &str) -> &mut Self {
        self.motion.iter_mut().for_each(|motion| motion.measured = Some(name.into()));
        self
    }

    /// Makes an entity that plays the track's target while the clip lasts, at `pose` in the axes of the take's origin.
    ///
    /// `build` gives it its components, or says why it cannot. A `Transform` that it inserts is relative to `pose`.
    pub fn spawn_target(
        &mut self,
        pose: Isometry3d,
        build: impl Fn(&mut EntityWorldMut) -> Result<(), String> + Send + Sync + 'static,
    ) -> &mut Self {
        self.spawning = Some(Spawning { pose, build: Box::new(build) });
        self.require_target()
    }

    /// Adds a way to go on from the clip's end. What a branch passes over changes nothing.
    ///
    /// A clip that also holds the playhead waits for [`choose_option`](crate::TakeCommands::choose_option).
    /// Any other takes its first open branch at once.
    pub fn branch(&mut self, branch: Branch) -> &mut Self {
        if let Destination::File(file) = &branch.to {
            self.files.push(file.clone());
        }
        self.branches.push(branch);
        self
    }

    pub(crate) fn add_effect(&mut self, effect: impl Effect) -> &mut Self {
        self.effects.push(Box::new(effect));
        self
    }

    pub(crate) fn effects<E: Effect>(&self) -> impl Iterator<Item = &E> {
        self.effects.iter().filter_map(|effect| (&**effect as &dyn Any).downcast_ref())
    }

    /// Keeps the clip in [`ActiveClips`](crate::ActiveClips) after its end, until the take is over.
    pub fn stay_active(&mut self) -> &mut Self {
        self.stays_active = true;
        self
    }

    /// Makes it a fault of the clip if its track names no entity.
    pub fn require_target(&mut self) -> &mut Self {
        self.needs_target = true;
        self
    }

    /// The entities that the clip's own data names, with those that a nested sequence is given.
    pub(crate) fn all_entities(&self) -> impl Iterator<Item = &str> {
        let nested = self.nesting.iter().flat_map(|nesting| {
            nesting.cast.iter().map(|(_, entity)| entity).chain(&nesting.origin)
        });
        self.entities.iter().chain(nested).map(String::as_str)
    }

    pub(crate) fn fault(&self) -> Option<String> {
        let of_file = || self.files.iter().find_map(|file| asset_path(file).err());
        let of_effect = self.effects.iter().find_map(|effect| effect.fault());
        of_effect.or_else(of_file).or_else(|| self.nesting.as_ref()?.fault())
    }
}

/// How a clip holds the playhead.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hold {
    /// What [`TakeWaiting`](crate::player::TakeWaiting) calls it. Default: empty.
    pub name: String,
    /// Whether the clip's stretch plays round and round meanwhile. Default: false.
    pub repeats: bool,
    /// Whether it lasts only as long as [`TrackKind::needed_secs`](super::TrackKind::needed_secs) says. Default: false.
    pub is_timed: bool,
    /// Whether continuing leaves out the rest of the clip, and a pause of up to a second before the next such clip. Default: false.
    pub is_cut_short: bool,
}

impl Hold {
    /// A hold that stands still.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..default() }
    }

    /// Sets whether it lasts only as long as the clip needs.
    #[must_use]
    pub fn timed(self, is_timed: bool) -> Self {
        Self { is_timed, ..self }
    }

    /// Makes continuing leave out the rest of the clip.
    #[must_use]
    pub fn cut_short(self) -> Self {
        Self { is_cut_short: true, ..self }
    }

    /// Sets whether the clip's stretch plays round and round meanwhile.
    #[must_use]
    pub fn repeating(self, repeats: bool) -> Self {
        Self { repeats, ..self }
    }
}

/// How a clip plays another sequence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nesting {
    /// The asset path of that sequence.
    pub file: String,
    /// Seconds into it at the clip's start. Default: 0.
    pub offset: f32,
    /// Its seconds for each of the outer sequence's, from 0.001 to 1000. Default: 1.
    pub rate: f32,
    /// Names in it, each with the name that plays it in the outer sequence. Default: each plays itself.
    pub cast: Vec<(String, String)>,
    /// The name of the entity that it is placed relative to. Default: the outer sequence's origin.
    pub origin: Option<String>,
}

impl Nesting {
    /// The whole of `file`, at its own speed.
    pub fn of(file: impl Into<String>) -> Self {
        Self { file: file.into(), offset: 0.0, rate: 1.0, cast: Vec::new(), origin: None }
    }

    fn fault(&self) -> Option<String> {
        let cause = match () {
            _ if !(0.0..=f32::MAX).contains(&self.offset) => "the offset is negative or not finite",
            _ if !(1e-3..=1e3).contains(&self.rate) => "the rate is not within 0.001 to 1000",
            _ => return None,
        };
        Some(cause.into())
    }
}
