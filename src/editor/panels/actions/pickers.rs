//! Lists to pick a name, a file or a setting from.

use bevy::prelude::*;

use crate::{
    editor::{
        authoring::{Edge, Edit, EditorSelection as Item, Gesture, file_state::Next, folder},
        panels::shared::{Editor, catalog::List, popup::Menu, sound_files::sound_of, units::Unit},
    },
    playback::names::find_named,
    sequence::loader::load_sequence,
    staging::recipes::Subject,
};

const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// Metres. 0 is no snapping.
const SNAP_STEPS: [f32; 5] = [0.0, 0.1, 0.25, 0.5, 1.0];

/// Where a list drops down from: the control that was just used, or else the top left, clear of the picture.
pub(super) fn anchor(editor: &Editor) -> Rect {
    editor.workspace.input.anchor.unwrap_or(Rect::new(8.0, 5.0, 88.0, 31.0))
}

/// Opens a searchable list of the names in `list`. A name that is not among them can be typed.
pub fn pick(
    editor: &mut Editor,
    title: &'static str,
    list: List,
    current: Option<String>,
    choose: impl FnOnce(&mut Editor, &str) + Send + Sync + 'static,
) {
    let anchor = anchor(editor);
    editor.with_world(
        move |world| list.read(world),
        move |editor, mut names| {
            if current.is_some() && list.has_blank() {
                names.insert(0, String::new());
            }
            let current = names.iter().position(|name| Some(name) == current.as_ref());
            let mut menu =
                Menu::new(Some(anchor), title, names, |editor, _, name| choose(editor, name));
            (menu.takes_text, menu.takes_entity) = (true, list == List::Entities);
            editor.open(menu.marking(current));
        },
    );
}

pub fn pick_subject(
    editor: &mut Editor,
    title: &'static str,
    then: impl FnOnce(&mut Editor, Subject) + Send + Sync + 'static,
) {
    editor
        .session
        .say(format!("{title} Click an entity in the picture, or pick one from the list."));
    pick(editor, title, List::Entities, None, |editor, name| with_subject(editor, name, then));
}

pub(super) fn with_subject(
    editor: &mut Editor,
    name: &str,
    then: impl FnOnce(&mut Editor, Subject) + Send + 'static,
) {
    let (name, refusal) = (name.to_owned(), format!("Nobody in the world is named {name:?}."));
    editor.with_world(
        move |world| find_named(world, &name).and_then(|entity| Subject::of(world, entity)),
        |editor, subject| match subject {
            Some(subject) => then(editor, subject),
            None => editor.session.warn(refusal),
        },
    );
}

/// Makes `edit`, which gives the selected clip its first file, and then makes the clip as long as that sound or scene.
pub fn set_first_file(editor: &mut Editor, edit: Result<Edit, crate::editor::authoring::Refusal>) {
    let gesture = editor.controls.new_gesture();
    let is_set = editor.apply_as("Set file", Gesture::Adds(gesture), edit);
    let (true, item @ Item::Clip { track, clip }) = (is_set, editor.session.selection) else {
        return;
    };
    let owner = &editor.sequence().tracks[track];
    if sound_of(&owner.kind, &owner.clips[clip]).is_some() {
        editor.sounds.to_fit = Some((item, gesture));
    } else if let Some(scene) =
        super::selection::scene_file(editor).and_then(|file| load_sequence(&file).ok())
    {
        let time = owner.clips[clip].start + scene.duration();
        editor.apply_as(
            "Set file",
            Gesture::Adds(gesture),
            Ok(Edit::Trim { item, edge: Edge::End, time }),
        );
    }
}

pub(super) fn open(editor: &mut Editor) {
    let mut paths = editor.session.file.folder.files(folder::EXTENSION);
    let names: Vec<_> = paths.iter().map(|path| folder::file_name(path)).collect();
    let current = paths.iter().position(|path| *path == editor.session.file_path());
    let choose = move |editor: &mut Editor, index, _: &str| {
        editor.session.leave_for(Next::Open(paths.swap_remove(index)))
    };
    editor.open(Menu::new(None, "Open a sequence", names, choose).marking(current));
}

pub fn speed_name(speed: f32) -> String {
    format!("{}×", Unit::digits(speed))
}

pub(super) fn speed(editor: &mut Editor) {
    let current = SPEEDS.iter().position(|&speed| speed == editor.session.preview.speed);
    let choose =
        |editor: &mut Editor, index: usize, _: &str| editor.session.preview.speed = SPEEDS[index];
    editor.open(
        Menu::new(Some(anchor(editor)), "Speed", SPEEDS.map(speed_name), choose).marking(current),
    );
}

pub(super) fn snap_step(editor: &mut Editor) {
    let current = SNAP_STEPS.iter().position(|&step| step == editor.workspace.options.snap_step);
    let names = SNAP_STEPS.map(|step| if step > 0.0 { format!("{step} m") } else { "Off".into() });
    let choose = |editor: &mut Editor, index: usize, _: &str| {
        editor.workspace.options.snap_step = SNAP_STEPS[index]
    };
    editor.open(Menu::new(Some(anchor(editor)), "Snap", names, choose).marking(current));
}
