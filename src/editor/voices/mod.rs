//! Scratch voices: each line that has no recording is spoken by Piper or eSpeak NG, until an actor records it.
//!
//! [`record`] is slow, and writes the sound files. [`Recorded::apply`] is quick, and gives them to the lines.
//!
//! ```no_run
//! use std::{ops::ControlFlow, path::Path};
//! use bevy_director::{loader::load_sequence, tracks::TrackKinds, voices::*};
//!
//! let mut scenes = [load_sequence(Path::new("assets/gate.dir.ron"))?];
//! let recorded = record(&scenes, Path::new("assets"), &VoiceOptions::default(), |_| ControlFlow::Continue(()))?;
//! recorded.apply(&mut scenes[0], &TrackKinds::built_in())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod casting;
mod espeak;
mod files;
mod fitting;
mod ledger;
mod lines;
mod options;
mod piper;
mod problems;
mod recording;
mod scripts;
mod studio;

pub use fitting::{Fitted, Recorded};
pub use ledger::assets_folder;
pub use options::VoiceOptions;
pub use problems::recording_problems;
pub use recording::{VoiceProgress, record};
pub use scripts::save_scripts;

use std::path::{Path, PathBuf};

/// Why lines could not be given voices. No sequence has changed, and the files that were finished are used next time.
#[derive(thiserror::Error, Debug)]
#[non_exhaustive]
pub enum VoiceError {
    /// Neither program is there.
    #[error(
        "there is no speech program; install eSpeak NG (`apt install espeak-ng`, `brew install espeak-ng` or \
         `winget install eSpeak-NG.eSpeak-NG`), or Piper (`pip install piper-tts`) and a voice for it \
         (`python3 -m piper.download_voices en_US-lessac-medium`)"
    )]
    NoProgram,
    /// The program failed, as this says.
    #[error("{0}")]
    Program(String),
    /// This file could not be read or written, for this reason.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, String),
    /// An option or a sequence cannot be used, as this says.
    #[error("{0}")]
    Invalid(String),
    /// A temporary file could not be used.
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// Whoever watched the progress has stopped it.
    #[error("it was stopped")]
    Stopped,
}

impl VoiceError {
    fn of_file(path: &Path, cause: impl ToString) -> Self {
        Self::File(path.into(), cause.to_string())
    }
}
