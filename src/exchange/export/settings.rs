//! What to export.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use bevy::prelude::*;

use super::ExportError;
use crate::playback::PlayOptions;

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
    /// The scene as binary glTF: its meshes, lights and camera, and all that moved.
    Glb,
    /// One web page that plays the scene in 3D. The first needs `npm`, to build its player.
    Html,
    /// The cut as OpenTimelineIO, which refers to the `.mp4` of the same name. Nothing is rendered.
    Otio,
}

impl ExportFormat {
    const ALL: [Self; 8] = [
        Self::Mp4,
        Self::WebM,
        Self::Gif,
        Self::Pngs,
        Self::Storyboard,
        Self::Glb,
        Self::Html,
        Self::Otio,
    ];

    /// The extension that picks it. That of a folder of PNGs is empty.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Mp4 => "mp4",
            Self::WebM => "webm",
            Self::Gif => "gif",
            Self::Pngs => "",
            Self::Storyboard => "png",
            Self::Glb => "glb",
            Self::Html => "html",
            Self::Otio => "otio",
        }
    }

    pub(super) fn is_video(self) -> bool {
        matches!(self, Self::Mp4 | Self::WebM)
    }

    /// Whether it holds the scene itself, and no pictures of it.
    pub(super) fn is_scene(self) -> bool {
        matches!(self, Self::Glb | Self::Html)
    }

    pub(super) fn of(path: &Path) -> Result<Self, ExportError> {
        let extension = path
            .extension()
            .filter(|_| !path.is_dir())
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let found = Self::ALL.into_iter().find(|format| format.extension() == extension);
        found.ok_or_else(|| ExportError::Settings(format!("no format has the extension .{extension}; use .mp4, .webm, .gif, .html, .glb, .otio, .png for a storyboard, or none for a folder of PNGs")))
    }
}

/// Where an export is written, and at what size and frame rate. The path's extension picks the format.
///
/// ```
/// # use bevy_director::prelude::*;
/// // The first three seconds, as a small GIF. Pass it to `export_sequence`.
/// let settings = ExportSettings::to("teaser.gif").size([640, 360]).fps(20.0).frames(0..60);
/// assert_eq!((settings.size.x, settings.fps), (640, Some(20.0)));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExportSettings {
    /// The file, or the folder of PNGs. What stands there is replaced only once the export has succeeded.
    pub path: PathBuf,
    /// Default: `None`, by the path's extension.
    pub format: Option<ExportFormat>,
    /// Pixels. An MP4's sides are rounded up to even numbers, and a page takes only the shape. Default: [`Self::HD`].
    pub size: UVec2,
    /// Frames per second, from 1 to 1000. Default: the sequence's own.
    pub fps: Option<f64>,
    /// The frames to write, without the end. Those before are still stepped through. Default: all.
    pub frames: Option<Range<u32>>,
    /// Its cast, origin and letterbox count. Default: none of them.
    pub options: PlayOptions,
    /// Whether markers are sent, as in play. What the game does about them is not put back. Default: true.
    pub sends_markers: bool,
    /// Whether the files that `next` leads to are rendered too, each once. Default: false.
    pub follows_next: bool,
    /// The options to take, each by its text, marker or file. Each name is used once, at the first
    /// choice that has it. Any other choice takes its first open option that has not been taken yet. Default: none.
    pub route: Vec<String>,
    /// The `ffmpeg` program. Default: the one that `DIRECTOR_FFMPEG` names, or else the one on the PATH.
    pub ffmpeg: Option<PathBuf>,
    /// Whether a video gets an `.otio` file of the same name beside it, with its cut. Default: false.
    pub writes_cut_list: bool,
    /// The editor's route has an option for each choice that was ever set, on the way or not.
    pub(crate) allows_unused_route: bool,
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
            follows_next: false,
            route: Vec::new(),
            ffmpeg: None,
            writes_cut_list: false,
            allows_unused_route: false,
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

    /// Renders the files that `next` leads to as well.
    #[must_use]
    pub fn following_next(self) -> Self {
        Self { follows_next: true, ..self }
    }

    /// Sets the options to take at choices.
    #[must_use]
    pub fn route(self, options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { route: options.into_iter().map(Into::into).collect(), ..self }
    }

    /// Says where `ffmpeg` is.
    #[must_use]
    pub fn ffmpeg(self, program: impl Into<PathBuf>) -> Self {
        Self { ffmpeg: Some(program.into()), ..self }
    }

    /// Writes the cut as OpenTimelineIO beside the video.
    #[must_use]
    pub fn with_cut_list(self) -> Self {
        Self { writes_cut_list: true, ..self }
    }

    /// Sets the cast, origin and letterbox.
    #[must_use]
    pub fn options(self, options: PlayOptions) -> Self {
        Self { options, ..self }
    }
}
