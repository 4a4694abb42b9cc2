//! Every edit as a plain function, and the one entry point that applies them: undo, selection, files.
//!
//! Nothing here knows of input or UI. The viewfinder and the editor both work through
//! [`ViewfinderSession::edit`].

pub(crate) mod clipboard;
pub(crate) mod clips;
pub(crate) mod curves;
pub(crate) mod files;
pub(crate) mod folder;
pub(crate) mod grips;
pub(crate) mod groups;
mod history;
pub(crate) mod items;
pub(crate) mod keys;
mod recovery;
pub(crate) mod rigs;
mod selection;
mod session;
pub(crate) mod shots;
pub(crate) mod tracks;

pub use selection::{EditorSelection, KeyTrack};
pub use session::ViewfinderSession;
pub(crate) use session::{Gesture, Tone};

use crate::sequence::SequenceAsset;

/// Why an edit cannot be made, as a sentence for the designer.
pub(crate) type Refusal = std::borrow::Cow<'static, str>;

/// What an edit leaves selected.
pub(crate) type Outcome = Result<EditorSelection, Refusal>;

const GONE: Refusal = Refusal::Borrowed("Nothing is selected.");

/// The latest time that an edit may reach, in seconds. Beyond it an `f32` cannot count frames.
pub(crate) const LATEST: f32 = 86_400.0;

/// `t` on the nearest frame of `sequence`, from 0 to [`LATEST`].
pub(crate) fn on_frame(sequence: &SequenceAsset, t: f32) -> f32 {
    let rate = sequence.frames_per_second();
    (within(t, 0.0, LATEST) * rate).round() / rate
}

/// Seconds in one frame: the least that anything lasts.
pub(crate) fn one_frame(sequence: &SequenceAsset) -> f32 {
    sequence.frames_per_second().recip()
}

/// As `clamp`, but safe with the NaNs and crossed limits of a broken file. `min` wins.
pub(crate) fn within(value: f32, min: f32, max: f32) -> f32 {
    value.max(min).min(max).max(min)
}
