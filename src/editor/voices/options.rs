//! The choices that scratch voices are made with.

use std::path::PathBuf;

use bevy::prelude::*;

/// Settings for [`record`](super::record). As a resource, they are those of the editor's **Voices** button.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::voices::VoiceOptions;
/// let mut options = VoiceOptions::default();
/// options.piper_voices = Some("tools/piper".into());
/// App::new().insert_resource(options);
/// ```
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct VoiceOptions {
    /// The tag of the language that the lines are written in. Default: the one that was last stated, or else `"en"`.
    pub language: Option<String>,
    /// The Piper program. Default: `DIRECTOR_PIPER`, or else `piper` on the `PATH`.
    pub piper: Option<PathBuf>,
    /// The folder of Piper's `.onnx` and `.onnx.json` files. Default: `DIRECTOR_PIPER_VOICES`, or else the
    /// working directory and `piper` in the user's data folder.
    pub piper_voices: Option<PathBuf>,
    /// The eSpeak NG program. Default: `DIRECTOR_ESPEAK`, or else `espeak-ng` on the `PATH`.
    pub espeak: Option<PathBuf>,
    /// Whether each speaker's voice is chosen anew, as it should be once Piper has been installed. Default: false.
    pub recasts: bool,
    /// Whether each real recording is taken to say its line as that is now worded. Default: false.
    pub accepts_recordings: bool,
}
