//! An export's settings, as options of a command.

use std::{ops::Range, path::Path};

use bevy::math::UVec2;
use bevy_director::{dialogue::Language, export::ExportSettings};

#[derive(clap::Args, Clone)]
pub struct ExportOptions {
    /// Pixels, or one of 720p, 1080p, 4k, square and vertical
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "720p")]
    size: UVec2,
    /// Frames per second [default: the sequence's own]
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
    /// The frames from A up to B, without B [default: all]
    #[arg(long, value_name = "A..B", value_parser = frames)]
    frames: Option<Range<u32>>,
    /// An option to take at a choice, by its text or its marker; may be given several times [default: the first]
    #[arg(long, value_name = "OPTION")]
    route: Vec<String>,
    /// The language of captions and voices, such as fr [default: as written]
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
}

impl ExportOptions {
    pub fn settings(&self, out: &Path) -> ExportSettings {
        let mut settings = ExportSettings::to(out).size(self.size).route(&self.route);
        (settings.fps, settings.frames) = (self.fps, self.frames.clone());
        settings
    }

    pub fn language(&self) -> Language {
        Language(self.language.clone().unwrap_or_default())
    }
}

fn size(text: &str) -> Result<UVec2, &'static str> {
    Ok(match &*text.to_lowercase() {
        "720p" => ExportSettings::HD,
        "1080p" => ExportSettings::FULL_HD,
        "4k" => ExportSettings::UHD,
        "square" => ExportSettings::SQUARE,
        "vertical" => ExportSettings::VERTICAL,
        text => text
            .split_once('x')
            .and_then(|(x, y)| Some(UVec2::new(x.parse().ok()?, y.parse().ok()?)))
            .ok_or("write it as 1280x720")?,
    })
}

fn frames(text: &str) -> Result<Range<u32>, &'static str> {
    let bound =
        |digits: &str, open| if digits.is_empty() { Some(open) } else { digits.parse().ok() };
    text.split_once("..")
        .and_then(|(from, to)| Some(bound(from, 0)?..bound(to, u32::MAX)?))
        .ok_or("write it as 30..60")
}
