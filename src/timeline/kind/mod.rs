//! What a kind of track is, and all that it can ask of a take or of the editor.

mod branch;
mod builder;
mod effect;
mod key;
mod motion;
mod plan;
mod preload;
mod references;
mod registry;
mod retiming;
mod review;

pub use branch::{Branch, Destination, SequenceFlags};
pub use builder::TrackBuilder;
pub(crate) use effect::{AnyEffect, Effect};
pub use key::PropertyKey;
pub use motion::{AfterRide, Motion, MotionSample, MotionSetting};
pub(crate) use motion::{
    Landmark, MotionInputs, MotionNotes, MotionPlan, Mover, Ride, Seating, Stride, Surroundings,
};
pub use plan::{ClipPlan, Hold, Nesting};
pub(crate) use plan::{Drive, StandInPlan};
pub use preload::Preload;
pub(crate) use preload::{Preloaded, Preloads};
pub use registry::TrackKinds;
#[cfg_attr(not(feature = "viewfinder"), allow(unused_imports))]
pub(crate) use registry::{ClipData, DataChange, Kind};
pub use retiming::Retiming;

use bevy::{prelude::*, reflect::Reflectable};
use serde::{Serialize, de::DeserializeOwned};

/// The data of one kind of clip. The editor builds its inspector from `Reflect`.
///
/// Only the name is required. The built-in kinds are written with this trait and
/// [`ActiveClips`](crate::ActiveClips), so a game's kind can do whatever they do. Below, `plan` is the argument of [`Self::plan_clip`].
///
/// | To | Use |
/// |---|---|
/// | Stop the playhead | `plan.hold_playhead(…)`. `ActiveClip::is_holding` is true while the take waits there. |
/// | Stop it for as long as something takes | A `Hold` that is `timed`, and `TrackKind::needed_secs` |
/// | Move the playhead | `continue_take`, `seek_take` or `skip_take` on `commands.entity(clip.take)` |
/// | Animate a field as `Property` does, with restoring, skipping and saved games | `plan.drive_field(path, after, value_at)` |
/// | Move or turn the target | `plan.drive_pose(…)` or `plan.leave_at(…)` |
/// | Spawn an entity | `plan.spawn_target(…)` |
/// | Branch | `plan.branch(…)` |
/// | Slow the world, dissolve, or lower the music | `plan.change_world_speed(…)`, `plan.dissolve_cut()`, `plan.duck_music()` |
/// | Play another file | `plan.nest(…)` |
/// | Refer to entities and files | `plan.name_entity(…)` and `plan.name_file(…)`. The names can then be cast, are checked, and are listed by `TrackKinds::entity_names` and `files`. |
/// | Load assets before the take starts | `TrackKind::preload_clip` |
/// | Offer a list of values for a field in the editor | `TrackKind::field_picker` |
/// | Show keys on the timeline and in the curve view | `TrackKind::curve_keys`. They also move when the sequence is retimed. |
/// | Update other times when the sequence is retimed | `TrackKind::retime` |
/// | Show draggable points in the editor's viewport | `TrackKind::handles` |
/// | Update positions when the whole scene is moved | `TrackKind::move_in_space` |
/// | Start an optional field at its present value, when a designer ticks it | `TrackKind::present_value` |
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// #[derive(Reflect, Clone, Default, serde::Serialize, serde::Deserialize)]
/// struct Rumble {
///     strength: f32,
/// }
///
/// impl TrackKind for Rumble {
///     const NAME: &'static str = "Rumble";
/// }
/// ```
pub trait TrackKind:
    Reflectable + FromReflect + Clone + Default + Serialize + DeserializeOwned
{
    /// What a file calls the kind.
    const NAME: &'static str;

    /// What a clip's bar says in the editor.
    fn caption(&self) -> String {
        Self::NAME.into()
    }

    /// Puts the data in order after the editor has changed one field of it.
    fn tidy(&mut self) {}

    /// Why this data cannot play, if it cannot. Such a clip is left out, with a warning.
    fn fault(&self) -> Option<String> {
        None
    }

    /// Says what the clip needs and does: the entities and files that it names, a hold on the
    /// playhead, fields to drive, a sequence to nest. It is asked once, when the file is baked.
    fn plan_clip(&self, _plan: &mut ClipPlan) {}

    /// Loads what the clip needs. It is asked in each frame until all has come, and then the take starts.
    fn preload_clip(&self, _preload: &mut Preload) {}

    /// Seconds that the clip needs as things stand, such as for a recording in the player's language.
    ///
    /// A [`Hold::timed`] lasts for as long as that is more than the clip's duration.
    fn needed_secs(&self, _world: &World) -> f32 {
        0.0
    }

    /// The points in the data that the editor draws as handles to drag, in the axes of the take's origin.
    fn handles(&mut self) -> Vec<&mut Vec3> {
        Vec::new()
    }

    /// What the `Option` field of this name amounts to while it is `None`, for the track's `target`. Ticking the field in
    /// the editor starts it there. With no answer, a number starts at 1 and anything else at its default.
    fn present_value(
        &self,
        _field: &str,
        _world: &World,
        _target: Option<Entity>,
    ) -> Option<Box<dyn PartialReflect>> {
        None
    }

    /// The list from which the editor lets the `String` field of this name be picked.
    fn field_picker(_field: &str) -> Option<Picker> {
        None
    }

    /// The keys that the editor's timeline and curve view show and edit.
    fn curve_keys(&mut self) -> Option<&mut Vec<PropertyKey>> {
        None
    }

    /// Moves the times that the data holds, when time within the clip is inserted, removed or
    /// reordered. By default it moves the [`curve_keys`](Self::curve_keys).
    fn retime(&mut self, retiming: &Retiming) {
        self.curve_keys().into_iter().for_each(|keys| retiming.move_keys(keys));
    }

    /// Moves the places that the data holds, when the whole scene is moved and turned by `change`.
    /// By default it moves the [`handles`](Self::handles).
    ///
    /// # Errors
    ///
    /// Why the data cannot follow, as a sentence for the designer. The scene then stays where it is.
    fn move_in_space(&mut self, change: Isometry3d) -> Result<(), String> {
        self.handles().into_iter().for_each(|point| *point = change * *point);
        Ok(())
    }
}

/// A list from which the editor fills in a text field of a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Picker {
    /// The names of the level's entities. One can also be clicked in the picture.
    Entity,
    /// The asset paths that end in one of these, such as `".ogg"`.
    File(&'static [&'static str]),
    /// The paths of the fields that the track's target has.
    Field,
    /// The names of the sequence's markers.
    Marker,
    /// The prefabs that the game has registered.
    Prefab,
    /// The animations that the track's target can play.
    Animation,
    /// The moods that the track's target can show.
    Mood,
    /// The names of its morph targets.
    MorphTarget,
}
