//! The export dialog, and its progress.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use bevy::prelude::*;

use super::card::{cancel_button, close, dialog, dialog_button};
use crate::{
    dialogue::Language,
    editor::{
        authoring::{folder, within},
        panels::{
            shared::{Editor, names, popup::Popup, units::Unit},
            ui::{
                Element, Field, POPUP_LAYER, Panel, theme,
                widgets::{self, ButtonState, muted, text_button},
            },
        },
    },
    exchange::{
        export::{
            ExportCommands, ExportError, ExportFinished, ExportFormat, ExportProgress,
            ExportSettings,
        },
        interchange,
    },
    sequence::SequenceAsset,
};

/// A format, or else the extension of a file of subtitles or for translators.
const FORMATS: [(&str, Result<ExportFormat, &str>); 11] = [
    ("MP4", Ok(ExportFormat::Mp4)),
    ("WebM", Ok(ExportFormat::WebM)),
    ("GIF", Ok(ExportFormat::Gif)),
    ("PNGs", Ok(ExportFormat::Pngs)),
    ("Sheet", Ok(ExportFormat::Storyboard)),
    ("Web page", Ok(ExportFormat::Html)),
    ("glTF", Ok(ExportFormat::Glb)),
    ("MP4 + OTIO", Ok(ExportFormat::Mp4)),
    ("SRT", Err("srt")),
    ("WebVTT", Err("vtt")),
    ("Table", Err("csv")),
];
/// The place in [`FORMATS`] of the video with a cut list, and how many stand in one row.
const WITH_CUT_LIST: usize = 7;
const FORMATS_IN_ROW: usize = 6;
const BUTTON_WIDTH: f32 = 82.0;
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

/// `name.extension` in `folder`, with a number if that is taken.
fn unused_path(folder: &Path, name: &str, extension: &str) -> PathBuf {
    let dot = if extension.is_empty() { "" } else { "." };
    let mut paths =
        names::numbered(name, ' ').map(|name| folder.join(format!("{name}{dot}{extension}")));
    // A video may get a cut list of the same name.
    let has_cut_list = |path: &PathBuf| extension == "mp4" && path.with_extension("otio").exists();
    paths.find(|path| !path.exists() && !has_cut_list(path)).unwrap_or_default()
}

#[derive(Resource, Clone, Default)]
pub(super) struct ExportDialog {
    /// Places in [`FORMATS`], [`SIZES`] and [`RATES`].
    format: usize,
    size: usize,
    rate: usize,
    /// The seconds that were typed or chosen. With none it is the whole sequence.
    range: Option<Range<f32>>,
    /// The export that is running. The editor then takes no input but a cancel.
    progress: Option<ExportProgress>,
}

impl Panel for ExportDialog {
    const LAYER: i32 = POPUP_LAYER;

    fn view(&mut self, editor: &mut Editor) -> Vec<Element> {
        match (&self.progress, &editor.popup.0) {
            (Some(running), _) => vec![progress(editor, running)],
            (None, Some(Popup::Export)) => vec![self.form(editor)],
            _ => {
                self.range = None;
                Vec::new()
            }
        }
    }
}

fn row(label: &str, controls: impl IntoIterator<Item = Element>) -> Element {
    Element::row(3.0).keyed(label).child(muted(label).width(80.0)).children(controls)
}

fn option(name: &str, is_on: bool) -> Element {
    text_button(name, ButtonState::on_if(is_on)).width(BUTTON_WIDTH).padding(0.0, 0.0)
}

/// A button for each of `options`, which writes its index to `place`.
fn choices<T>(
    options: &[(&str, T)],
    current: usize,
    place: fn(&mut ExportDialog) -> &mut usize,
) -> Vec<Element> {
    let buttons = options.iter().enumerate().map(|(index, (name, _))| {
        option(name, index == current).on_click(move |editor| {
            editor.update(move |dialog: &mut ExportDialog| *place(dialog) = index)
        })
    });
    buttons.collect()
}

impl ExportDialog {
    pub fn is_running(&self) -> bool {
        self.progress.is_some()
    }

    fn form(&self, editor: &Editor) -> Element {
        let mut formats = choices(&FORMATS, self.format, |dialog| &mut dialog.format);
        let more_formats = formats.split_off(FORMATS_IN_ROW);
        let mut rows = vec![row("Format", formats), row("", more_formats)];
        if FORMATS[self.format].1.is_ok() {
            rows.push(row("Size", choices(&SIZES, self.size, |dialog| &mut dialog.size)));
            rows.push(row("Frame rate", choices(&RATES, self.rate, |dialog| &mut dialog.rate)));
            rows.push(self.range_row(editor));
        }
        // As tall for subtitles, so that the formats stay under the pointer.
        let rows = Element::column(6.0).height(154.0).children(rows);
        let note = muted(format!(
            "It goes into the folder “{}”, and replaces nothing.",
            folder::file_name(&editor.config.export_dir)
        ));
        let start = |editor: &mut Editor| {
            editor
                .with_world(|world| world.resource::<Self>().clone(), |editor, it| it.start(editor))
        };
        let buttons = [cancel_button(close), dialog_button("Start", ButtonState::Default, start)];
        dialog(editor, "Export the sequence", 632.0, [rows, note], buttons)
    }

    fn range_row(&self, editor: &Editor) -> Element {
        let (end, unit) = (editor.session.baked().duration(), Unit::seconds(editor.sequence()));
        let Range { start: from, end: to } = self.range.clone().unwrap_or(0.0..end);
        let set =
            |editor: &mut Editor, range| editor.update(|dialog: &mut Self| dialog.range = range);
        let field = |name: &str, secs: f32, range: fn(f32, f32, f32) -> Range<f32>| {
            let field = Field::new(&Unit::digits(secs), move |editor, typed, _| {
                let Some(secs) = editor.session.or_warn(unit.parse(typed)) else { return false };
                let range = range(from, to, within(secs, 0.0, end));
                let is_usable = !range.is_empty();
                match is_usable {
                    true => set(editor, Some(range)),
                    false => editor.session.warn("The range must end after it starts."),
                }
                is_usable
            });
            widgets::field(name, Field { shown: Unit::digits(secs) + unit.suffix, ..field })
                .width(BUTTON_WIDTH)
        };
        let presets = [("All", None)]
            .into_iter()
            .chain(editor.session.preview.looped.clone().map(|looped| ("The loop", Some(looped))));
        let presets = presets.map(|(name, range): (_, Option<Range<f32>>)| {
            option(name, self.range == range).on_click(move |editor| set(editor, range.clone()))
        });
        let fields = [
            field("From", from, |_, to, secs| secs..to),
            muted("to").padding(4.0, 0.0),
            field("To", to, |from, _, secs| from..secs),
        ];
        row("Range", fields.into_iter().chain(presets))
    }

    pub fn start(&self, editor: &mut Editor) {
        (editor.popup.0, editor.session.playing) = (None, false);
        let sequence = editor.sequence().clone();
        let (format, fps) = (FORMATS[self.format].1, RATES[self.rate].1);
        let extension = format.map_or_else(|extension| extension, ExportFormat::extension);
        let path = unused_path(
            &editor.roots.project.join(&editor.config.export_dir),
            &folder::safe_name(&sequence.name),
            extension,
        );
        let Ok(format) = format else {
            let assets = editor.roots.assets.clone();
            let write = move |world: &mut World| {
                let film = interchange::Film::around(sequence, &path, Some(&assets))?;
                match extension {
                    "csv" => film.save_table(&[], &path),
                    _ => interchange::write_subtitles(&film.captions(Language::of(world)), &path),
                }
                .map(|_| path)
            };
            return editor.with_world(write, |editor, written| match written {
                Ok(path) => editor.session.say(format!("Exported {}", path.display())),
                Err(error) => editor.session.warn(format!("Could not export: {error}")),
            });
        };
        let frame = |t: f32| {
            (f64::from(t) * fps.unwrap_or(sequence.frames_per_second().into())).round() as u32
        };
        let frames = self.range.as_ref().map(|range| frame(range.start)..frame(range.end));
        // As in a preview, the game hears of no marker.
        let settings = ExportSettings {
            format: Some(format),
            fps,
            frames,
            sends_markers: false,
            route: editor.session.preview.route.clone(),
            writes_cut_list: self.format == WITH_CUT_LIST,
            allows_unused_route: true,
            ..ExportSettings::to(path).size(SIZES[self.size].1)
        };
        editor.session.say("Exporting…");
        editor.with_world(
            |world| world.resource_mut::<Assets<SequenceAsset>>().add(sequence),
            |editor, handle| editor.commands.export_sequence(handle, settings),
        );
    }
}

pub(super) fn cancel(editor: &mut Editor) {
    editor.commands.cancel_export();
}

fn progress(editor: &Editor, progress: &ExportProgress) -> Element {
    const FRAME: Vec2 = Vec2::new(480.0, 270.0);
    let size = crate::camera::letterbox::fitted(
        FRAME,
        Some(progress.size.x as f32 / progress.size.y as f32),
    );
    let picture =
        progress.picture.as_ref().map(|picture| Element::image(picture).size(size.x, size.y));
    let frame = Element::row(0.0).height(FRAME.y).centred().fill(Color::BLACK).children(picture);
    let done =
        Element::row(0.0).size(FRAME.x * progress.done as f32 / progress.total.max(1) as f32, 6.0);
    let bar = Element::row(0.0)
        .rounded(3.0)
        .fill(theme::CONTROL)
        .child(done.rounded(3.0).fill(theme::ACCENT));
    let note = if progress.done == 0 {
        "Getting ready…".into()
    } else {
        format!("Frame {} of {}", progress.done, progress.total)
    };
    dialog(editor, "Exporting", FRAME.x + 42.0, [frame, bar, muted(note)], [cancel_button(cancel)])
}

/// Follows an export, whoever began it.
pub(super) fn follow(
    mut editor: Editor,
    mut dialog: ResMut<ExportDialog>,
    progress: Option<Res<ExportProgress>>,
    mut finished: MessageReader<ExportFinished>,
) {
    if dialog.progress.as_ref() != progress.as_deref() {
        (dialog.progress, editor.redraw.0) = (progress.as_deref().cloned(), true);
    }
    editor.controls.is_mid_gesture |= dialog.is_running() && editor.workspace.is_open;
    let is_open = editor.workspace.is_open;
    for ExportFinished { path, result, notices } in finished.read().filter(|_| is_open) {
        match result {
            Ok(frames) => {
                editor.session.say(format!("Exported {frames} frames to {}", path.display()));
                if !notices.is_empty() {
                    editor.open_notice("Exported, but not quite as it plays", notices);
                }
            }
            Err(ExportError::Cancelled) => {
                editor.session.say("The export was cancelled, and left no file")
            }
            Err(error) => {
                editor.session.warn("Could not export");
                editor.open_notice("Could not export", [format!("Nothing was written: {error}.")]);
            }
        }
    }
}
