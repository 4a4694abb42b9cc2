//! What to export, and how it went.

use std::{
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;
use thiserror::Error;

use crate::player::{FailReason, PlayOptions};

/// What an export writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// H.264 with AAC sound, through `ffmpeg`.
    Mp4,
    /// VP9 with Opus sound, through `ffmpeg`.
    WebM,
    /// A silent GIF that loops.
    Gif,
    /// A folder of `frame_00000.png` and so on, numbered from the start of the sequence.
    Pngs,
    /// One PNG with a captioned frame from the middle of each shot.
    Storyboard,
}

impl ExportFormat {
    const ALL: [Self; 5] = [Self::Mp4, Self::WebM, Self::Gif, Self::Pngs, Self::Storyboard];

    /// The extension that picks it. That of a folder of PNGs is empty.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Mp4 => "mp4",
            Self::WebM => "webm",
            Self::Gif => "gif",
            Self::Pngs => "",
            Self::Storyboard => "png",
        }
    }

    pub(super) fn of(path: &Path) -> Result<Self, ExportError> {
        let extension = path
            .extension()
            .filter(|_| !path.is_dir())
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let found = Self::ALL.into_iter().find(|format| format.extension() == extension);
        found.ok_or_else(|| ExportError::Settings(format!("no format has the extension .{extension}; use .mp4, .webm, .gif, .png for a storyboard, or none for a folder of PNGs")))
    }
}

/// Where an export goes, and at what size and rate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExportSettings {
    /// The file, or the folder of PNGs. What stands there is replaced only once the export has succeeded.
    pub path: PathBuf,
    /// Default: `None`, by the path's extension.
    pub format: Option<ExportFormat>,
    /// Pixels. Default: [`Self::HD`].
    pub size: UVec2,
    /// Frames per second, from 1 to 1000. Default: the sequence's own.
    pub fps: Option<f64>,
    /// The frames to write, without the end. Those before are still stepped through. Default: all.
    pub frames: Option<Range<u32>>,
    /// Its cast, origin and letterbox count. Default: none of them.
    pub options: PlayOptions,
    /// Whether markers are sent, as in play. What the game does about them is not put back. Default: true.
    pub sends_markers: bool,
}

impl ExportSettings {
    /// 720p.
    pub const HD: UVec2 = UVec2::new(1280, 720);
    /// 1080p.
    pub const FULL_HD: UVec2 = UVec2::new(1920, 1080);
    /// 4K.
    pub const UHD: UVec2 = UVec2::new(3840, 2160);
    /// Square.
    pub const SQUARE: UVec2 = UVec2::new(1080, 1080);
    /// Vertical, for phones.
    pub const VERTICAL: UVec2 = UVec2::new(1080, 1920);

    /// An export to `path`, whose extension picks the format.
    pub fn to(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            format: None,
            size: Self::HD,
            fps: None,
            frames: None,
            options: default(),
            sends_markers: true,
        }
    }

    /// Sets the size in pixels.
    #[must_use]
    pub fn size(self, pixels: impl Into<UVec2>) -> Self {
        Self { size: pixels.into(), ..self }
    }

    /// Sets the frames per second.
    #[must_use]
    pub fn fps(self, fps: f64) -> Self {
        Self { fps: Some(fps), ..self }
    }

    /// Writes only these frames.
    #[must_use]
    pub fn frames(self, frames: Range<u32>) -> Self {
        Self { frames: Some(frames), ..self }
    }

    /// Sets the cast, origin and letterbox.
    #[must_use]
    pub fn options(self, options: PlayOptions) -> Self {
        Self { options, ..self }
    }
}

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
