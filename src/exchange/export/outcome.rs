//! How an export is going, and how it went.

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::*;
use thiserror::Error;

use crate::playback::FailReason;

/// How far an export has got. The resource exists only while one runs.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExportProgress {
    /// Frames that have been written.
    pub done: u32,
    /// Frames to write. It is 0 until the sequence has loaded.
    pub total: u32,
    /// What the frames are rendered into, for a game to show.
    pub picture: Option<Handle<Image>>,
    /// Its pixels.
    pub size: UVec2,
}

/// An export ended. There is one for each that was asked for.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ExportFinished {
    /// Where it was to go.
    pub path: PathBuf,
    /// How many frames were written, or why nothing was.
    pub result: Result<u32, ExportError>,
    /// What could not be carried and got its nearest look, or was done otherwise than asked.
    pub notices: Vec<String>,
}

/// Why an export wrote nothing.
#[derive(Error, Clone, Debug)]
#[non_exhaustive]
pub enum ExportError {
    /// It was cancelled.
    #[error("it was cancelled")]
    Cancelled,
    /// Another export is running.
    #[error("another export is running")]
    Busy,
    /// `ffmpeg` is not on the PATH.
    #[error(
        "MP4 and WebM need ffmpeg on the PATH. Get it with `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`. GIF and PNG need nothing"
    )]
    NoFfmpeg,
    /// `ffmpeg` failed, with these last words.
    #[error("ffmpeg failed: {0}")]
    Ffmpeg(String),
    /// `npm` is not on the PATH, and the page's player has not been built yet.
    #[error(
        "the first web page needs npm on the PATH, to build its player. Get Node.js from nodejs.org, or with `apt install npm`, `brew install node` or `winget install OpenJS.NodeJS`. A .glb needs nothing"
    )]
    NoNpm,
    /// The page's player could not be built, for this reason.
    #[error("the page's player could not be built, which needs the network once: {0}")]
    Player(String),
    /// The settings cannot be met.
    #[error("{0}")]
    Settings(String),
    /// The sequence cannot play.
    #[error("the sequence cannot play: {0}")]
    Sequence(#[from] FailReason),
    /// The app has no renderer, or that stopped giving frames.
    #[error("the renderer gives no frames")]
    NoFrames,
    /// A file could not be written.
    #[error("{0}")]
    Io(Arc<std::io::Error>),
}

impl From<std::io::Error> for ExportError {
    fn from(error: std::io::Error) -> Self {
        Self::Io(Arc::new(error))
    }
}
