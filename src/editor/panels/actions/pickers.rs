//! Lists to pick a name, a file or a setting from.

use bevy::prelude::*;

use crate::{
    actors::{Expression, Gaze, Morph, Reach, Sit, Walk},
    dialogue::Line,
    editor::{
        authoring::{Edge, Edit, EditorSelection as Item, Gesture, file_state::Next, folder},
        panels::shared::{
            Editor,
            catalog::{self, List},
            popup::{Menu, OpenPopup, Popup},
            rehearsal::preview_take,
            sound_files::sound_of,
            units::Unit,
        },
    },
    playback::{SteppedTake, names::find_named},
    sequence::{TargetRef, loader::load_sequence},
    staging::recipes::Subject,
    timeline::kind::TrackKind,
};

const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// Metres. 0 is no snapping.
const SNAP_STEPS: [f32; 5] = [0.0, 0.1, 0.25, 0.5, 1.0];

/// The top left of the window.
pub(super) const CLEAR_OF_PICTURE: Rect =
    Rect { min: Vec2::new(8.0, 5.0), max: Vec2::new(88.0, 31.0) };

/// Where a list drops down from: the control that was just used, or else clear of the picture.
pub(super) fn anchor(editor: &Editor) -> Rect {
    editor.workspace.input.anchor.unwrap_or(CLEAR_OF_PICTURE)
}

/// Opens a searchable list of the names in `list`. A name that is not among them can be typed.
pub fn pick(
    editor: &mut Editor,
    title: &str,
    list: List,
    current: Option<String>,
    choose: impl FnOnce(&mut Editor, &str) + Send + Sync + 'static,
) {
    let (anchor, title) = (anchor(editor), title.to_owned());
    editor.with_world(
        move |world| list.read(world),
        move |editor, mut names| {
            if current.is_some() && list.has_blank() {
                names.insert(0, String::new());
            }
            let current = names.iter().position(|name| Some(name) == current.as_ref());
            let mut menu =
                Menu::new(Some(anchor), &title, names, |editor, _, name| choose(editor, name));
            (menu.takes_text, menu.takes_entity) =
                (true, matches!(list, List::Entities | List::Holders));
            editor.open(menu.marking(current));
        },
    );
}

/// Has the navigation mesh round `actor` made while the designer is still choosing where it is to go.
pub(super) fn expect_walk(editor: &mut Editor, actor: &str) {
    let actor = actor.to_owned();
    let start = move |world: &mut World| {
        let (take, walker) = (preview_take(world)?.id(), find_named(world, &actor)?);
        SteppedTake(take).expect_walk(world, walker);
        Some(())
    };
    editor.with_world(start, |_, _| {});
}

/// As [`pick`] for an entity. A click passes through `actor`, whose bounds hide much of what is near it.
pub(super) fn pick_thing(
    editor: &mut Editor,
    title: &str,
    actor: String,
    choose: impl FnOnce(&mut Editor, &str) + Send + Sync + 'static,
) {
    expect_walk(editor, &actor);
    pick(editor, title, List::Entities, None, choose);
    editor.update(|popup: &mut OpenPopup| {
        if let Some(Popup::Menu(menu)) = &mut popup.0 {
            menu.sees_past = Some(actor);
        }
    });
}

/// As [`pick`] for an entity, where a click on the ground or on a wall gives that point. The click passes through `actor`.
pub(super) fn pick_target(
    editor: &mut Editor,
    title: &str,
    actor: String,
    choose: impl Fn(&mut Editor, TargetRef) + Clone + Send + Sync + 'static,
) {
    expect_walk(editor, &actor);
    let named = choose.clone();
    pick(editor, title, List::Entities, None, move |editor, name| {
        named(editor, TargetRef::Entity(name.into()))
    });
    let clicked = move |editor: &mut Editor, ray| {
        let find = move |world: &mut World| {
            let own = find_named(world, &actor);
            catalog::target_on(world, ray, own)
        };
        editor.with_world(find, move |editor, target| match target {
            Some(target) => choose(editor, target),
            None => editor.session.warn("There is nothing there."),
        });
    };
    editor.update(|popup: &mut OpenPopup| {
        if let Some(Popup::Menu(menu)) = &mut popup.0 {
            menu.takes_ray = Some(Box::new(clicked));
        }
    });
}

pub(super) fn selected_name(editor: &Editor) -> Option<String> {
    editor.level.selected.as_ref()?.name.clone().ok()
}

/// The selected character, or the actor of the selected cue or clip.
pub(super) fn selected_performer(editor: &Editor) -> Option<String> {
    let acts = |track: usize| {
        let kind = editor.sequence().tracks.get(track).map_or("", |it| it.kind.as_str());
        [Walk::NAME, Sit::NAME, Reach::NAME, Gaze::NAME, Line::NAME, Expression::NAME, Morph::NAME]
            .contains(&kind)
    };
    match (editor.session.selection, &editor.level.selected) {
        (Item::Entity(_), Some(selected)) => {
            selected.name.clone().ok().filter(|_| selected.is_somebody())
        }
        (Item::Clip { track, .. }, _) if !acts(track) => None,
        (item, _) => editor.actor_of(item),
    }
}

/// Runs `then` with the [`selected_performer`], or else with one that is picked and the thing that was selected.
pub(super) fn with_performer(
    editor: &mut Editor,
    question: &str,
    then: impl FnOnce(&mut Editor, String, Option<String>) + Send + Sync + 'static,
) {
    if editor.controls.is_2d {
        return editor.session.warn("That is for a 3D figure. A sprite does it with a cue.");
    } else if let Some(actor) = selected_performer(editor) {
        return then(editor, actor, None);
    }
    let (at, thing) = (anchor(editor), selected_name(editor));
    editor
        .session
        .say(format!("{question} Click the actor in the picture, or pick one from the list."));
    pick(editor, question, List::Entities, None, move |editor, actor| {
        editor.workspace.input.anchor = Some(at);
        then(editor, actor.into(), thing.filter(|it| it != actor));
    });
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
