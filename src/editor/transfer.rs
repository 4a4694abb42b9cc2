//! Importing files into the sequence, and exporting it.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::{
    EditorSelection as Item, catalog, menus,
    picker::Menu,
    state::{Popup, Tool, ToolParam},
};
use crate::{
    authoring::{Gesture, folder},
    export::{
        ExportCommands, ExportError, ExportFinished, ExportFormat, ExportProgress, ExportSettings,
    },
    interchange::{self, IMPORT_EXTENSIONS},
    sequence::SequenceAsset,
    viewfinder::AssetRoots,
};

/// Beside the assets folder, so that no video ships with the game by accident.
pub const FOLDER: &str = "exports";

/// A format, or else the extension of a subtitle file.
const FORMATS: [(&str, Result<ExportFormat, &str>); 7] = [
    ("MP4", Ok(ExportFormat::Mp4)),
    ("WebM", Ok(ExportFormat::WebM)),
    ("GIF", Ok(ExportFormat::Gif)),
    ("PNGs", Ok(ExportFormat::Pngs)),
    ("Sheet", Ok(ExportFormat::Storyboard)),
    ("SRT", Err("srt")),
    ("WebVTT", Err("vtt")),
];
const SIZES: [(&str, UVec2); 6] = [
    ("720p", ExportSettings::HD),
    ("1080p", ExportSettings::FULL_HD),
    ("4K", ExportSettings::UHD),
    ("Square", ExportSettings::SQUARE),
    ("Vertical", ExportSettings::VERTICAL),
    ("360p", UVec2::new(640, 360)),
];
const RATES: [(&str, Option<f64>); 6] = [
    ("Its own", None),
    ("12", Some(12.0)),
    ("24", Some(24.0)),
    ("25", Some(25.0)),
    ("30", Some(30.0)),
    ("60", Some(60.0)),
];

/// The export dialog's choices, as an index for each of its rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExportForm(pub [usize; 4]);

impl ExportForm {
    /// The label and the options of each row that matters for the chosen format.
    pub fn rows(&self, tool: &Tool) -> Vec<(&'static str, Vec<&'static str>)> {
        let mut rows = vec![("Format", FORMATS.map(|(name, _)| name).into())];
        if FORMATS[self.0[0]].1.is_ok() {
            rows.extend([
                ("Size", SIZES.map(|(name, _)| name).into()),
                ("Frame rate", RATES.map(|(name, _)| name).into()),
            ]);
            rows.extend(tool.session.looped.is_some().then(|| ("Range", vec!["All", "The loop"])));
        }
        rows
    }
}

/// `name.extension` in `folder`, with a number if that is taken.
fn unused_path(folder: &Path, name: &str, extension: &str) -> PathBuf {
    let dot = if extension.is_empty() { "" } else { "." };
    let numbered = (2..).map(|number| format!("{name} {number}"));
    let mut paths = [name.to_owned()]
        .into_iter()
        .chain(numbered)
        .map(|name| folder.join(format!("{name}{dot}{extension}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

pub fn start_export(tool: &mut Tool) {
    let (ExportForm([format, size, rate, range]), sequence) =
        (tool.ui.export_form, tool.session.sequence.clone());
    let (fps, looped) = (
        RATES[rate].1.unwrap_or(sequence.frames_per_second().into()),
        tool.session.looped.clone().filter(|_| range == 1),
    );
    (tool.ui.popup, tool.session.playing) = (None, false);
    let export = move |world: &mut World| {
        let (folder, format) =
            (world.resource::<AssetRoots>().project.join(FOLDER), FORMATS[format].1);
        let path = unused_path(
            &folder,
            &folder::safe_name(&sequence.name),
            format.map_or_else(|extension| extension, ExportFormat::extension),
        );
        let Ok(format) = format else {
            return Some(interchange::save_subtitles(&sequence.texts, &path).map(|()| path));
        };
        let frame = |t: f32| (f64::from(t) * fps).round() as u32;
        let frames = looped.map(|looped| frame(looped.start)..frame(looped.end));
        // As in a preview, the game hears of no marker.
        let settings = ExportSettings {
            format: Some(format),
            fps: RATES[rate].1,
            frames,
            sends_markers: false,
            ..ExportSettings::to(path).size(SIZES[size].1)
        };
        let handle = world.resource_mut::<Assets<SequenceAsset>>().add(sequence);
        world.commands().export_sequence(handle, settings);
        world.flush();
        None
    };
    tool.ask(export, |tool, saved| match saved {
        Some(Ok(path)) => tool.session.say(format!("Exported {}", path.display())),
        Some(Err(error)) => tool.session.warn(format!("Could not export: {error}")),
        None => tool.session.say("Exporting…"),
    });
}

pub fn cancel_export(tool: &mut Tool) {
    tool.ask(
        |world| {
            world.commands().cancel_export();
            world.flush();
        },
        |_, ()| {},
    );
}

/// Offers the files in the assets folder that can be imported.
pub fn choose_import(tool: &mut Tool) {
    let anchor = menus::button(tool);
    let endings = IMPORT_EXTENSIONS.map(|extension| format!(".{extension}"));
    let look = move |world: &mut World| {
        (
            world.resource::<AssetRoots>().assets.clone(),
            catalog::files(world, &endings.each_ref().map(String::as_str)),
        )
    };
    tool.ask(look, move |tool, (root, files)| {
        tool.session.say(
            "Pick subtitles or a glTF camera from the assets folder, or drop a file on the window.",
        );
        Menu::new(
            anchor.map(|button| Rect { max: button.max + Vec2::X * 200.0, ..button }),
            "Import",
            move |tool, _, file| import(tool, &root.join(file)),
        )
        .open(tool, files, None);
    });
}

fn import(tool: &mut Tool, file: &Path) {
    let (name, mut imported) = (folder::file_name(file), default());
    let is_accepted = tool.session.edit(&format!("Import {name}"), Gesture::Single, |sequence| {
        imported = interchange::import(file, sequence, &default())
            .map_err(|error| format!("Cannot import {name}: {error}"))?;
        Ok(imported.shot.map_or(Item::None, Item::Shot))
    });
    let interchange::Imported { texts, shot, notices } = imported;
    match shot {
        _ if !is_accepted => {}
        Some(index) => tool.go_to(tool.session.sequence.shots[index].start),
        None => tool.session.say(format!("Imported {texts} texts from {name}")),
    }
    if !notices.is_empty() {
        Menu::new(None, &format!("Imported {texts} texts. Please check:"), |_, _, _| {}).open(
            tool,
            notices.iter().map(ToString::to_string),
            None,
        );
    }
}

/// Follows an export, whoever began it, and imports a file that is dropped on the window.
pub(super) fn follow(
    mut tool: ToolParam,
    progress: Option<Res<ExportProgress>>,
    mut finished: MessageReader<ExportFinished>,
    mut drops: MessageReader<FileDragAndDrop>,
) {
    let tool = &mut tool.tool();
    if tool.ui.export.as_ref() != progress.as_deref() {
        (tool.ui.export, tool.ui.is_dirty) = (progress.as_deref().cloned(), true);
    }
    for ExportFinished { path, result } in finished.read().filter(|_| tool.ui.is_open) {
        match result {
            Ok(frames) => {
                tool.session.say(format!("Exported {frames} frames to {}", path.display()))
            }
            Err(ExportError::Cancelled) => {
                tool.session.say("The export was cancelled, and left no file")
            }
            Err(error) => {
                tool.session.warn("Could not export");
                (tool.ui.popup, tool.ui.is_dirty) =
                    (Some(Popup::Notice(format!("Nothing was written: {error}."))), true);
            }
        }
    }
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop
            && tool.ui.is_open
            && tool.ui.export.is_none()
            && !tool.controls.is_mid_gesture
        {
            import(tool, path_buf);
        }
    }
}
