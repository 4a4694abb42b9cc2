//! Every edit as data, and the session that applies them: undo, selection, files.
//!
//! Nothing here knows of input or UI. No module here imports one that imports it.

mod autosave;
pub(crate) mod clipboard;
pub(crate) mod clips;
pub(crate) mod cues;
pub(crate) mod curves;
pub(crate) mod cutting;
mod edit;
#[cfg(feature = "editor")]
pub(crate) mod fades;
pub(crate) mod field_keys;
pub(crate) mod file_state;
mod files;
pub(crate) mod folder;
pub(crate) mod framing;
pub(crate) mod groups;
pub(crate) mod handles;
mod history;
pub(crate) mod items;
mod jobs;
pub(crate) mod keys;
pub(crate) mod legwork;
mod numbers;
mod outcome;
mod preview_state;
mod recovery;
pub(crate) mod rigs;
mod saving;
mod selection;
mod session;
pub(crate) mod shots;
mod side_effects;
mod space;
mod time_map;
pub(crate) mod tracks;

pub use edit::{Edit, EditError};
pub(crate) use numbers::{LATEST, frame_from, on_frame, one_frame, tidy, within};
pub(crate) use outcome::{GONE, Refusal};
pub(crate) use preview_state::{Offered, Silenced};
pub use selection::{Edge, EditorSelection, KeyTrack};
pub use session::ViewfinderSession;
pub(crate) use session::{Gesture, Tone};
