//! Adding lines, choices and jumps, and choosing the language of the preview.

use bevy::prelude::*;

use super::{
    adding::{add_clip_of, clip_edit, filmed_until},
    pickers::{anchor, pick, selected_name},
};
use crate::{
    dialogue::{Choice, ChoiceOption, Jump, Language, Line},
    editor::{
        authoring::{Edit, Gesture, Refusal, on_frame},
        panels::shared::{
            Editor,
            catalog::List,
            names,
            popup::{Menu, Popup, Prompt},
        },
    },
    exchange::interchange,
    sequence::{Clip, Marker},
    timeline::kind::TrackKind,
};

/// Seconds that a new line lasts beyond its reading, and between it and the next.
const LINGER: f32 = 0.8;
const PAUSE: f32 = 0.2;

/// Seconds that a new choice is offered before the take waits, that each of its branches gets, and that a jump's bar lasts.
const OFFER: f32 = 1.0;
const BRANCH: f32 = 4.0;
const JUMP: f32 = 0.3;

pub(super) fn line(editor: &mut Editor) {
    let usual = editor.target_of(editor.session.selection).or_else(|| selected_name(editor));
    let explanation = format!(
        "What does {} say? For another speaker, begin with a name, as in “guard: Who goes there?”",
        usual.as_deref().unwrap_or("the narrator")
    );
    let ask = move |editor: &mut Editor, names: Vec<String>| {
        let accept = move |editor: &mut Editor, typed: &str| {
            let named = typed.split_once([':', '：']).and_then(|(name, text)| {
                let (name, lowercase) = (name.trim(), name.trim().to_lowercase());
                let alike = names.iter().find(|known| known.to_lowercase() == lowercase);
                Some((Some(names.iter().find(|known| *known == name).or(alike)?), text))
            });
            let (speaker, text) = named.unwrap_or((usual.as_ref(), typed));
            add_line(editor, speaker.map(String::as_str), text.trim())
        };
        editor.open(Popup::Prompt(Prompt::new("Add a line", explanation, "Add", accept)));
    };
    editor.with_world(|world| List::Entities.read(world), ask);
}

/// The playhead goes on to after it, ready for the answer.
fn add_line(editor: &mut Editor, speaker: Option<&str>, text: &str) -> bool {
    if text.is_empty() {
        editor.session.warn("Type what is said.");
        return false;
    }
    let tracks = editor
        .sequence()
        .tracks
        .iter()
        .filter(|it| it.kind == Line::NAME && it.entity_name() == speaker);
    let earlier: Line =
        tracks.flat_map(|track| track.clips.last()).find_map(Clip::data).unwrap_or_default();
    let line =
        Line { name: earlier.name, color: earlier.color, waits: earlier.waits, ..Line::new(text) };
    let (start, duration) =
        (editor.now(), on_frame(editor.sequence(), Line::reading_secs(text) + LINGER));
    let is_added = add_clip_of(editor, speaker, Clip { start, duration, ..default() }, &line);
    if is_added {
        let next = on_frame(editor.sequence(), start + duration + PAUSE);
        editor.session.scrub_to(next);
    }
    is_added
}

pub(super) fn choice(editor: &mut Editor) {
    let explanation = "Type the options with a slash between them, as in “Fight / Run”. Each gets a branch of its own, and they rejoin after that.";
    let prompt = Prompt::new("Add a choice", explanation.into(), "Add", |editor, typed| {
        let options: Vec<_> =
            typed.split('/').map(str::trim).filter(|text| !text.is_empty()).collect();
        let (edit, first_branch) = (branches(editor, &options), editor.now() + OFFER);
        let is_added = editor.apply_as("Add a choice", Gesture::Single, edit);
        if is_added {
            editor.workspace.selection.wants_reveal = true;
            editor.session.scrub_to(first_branch);
        }
        is_added
    });
    editor.open(Popup::Prompt(prompt));
}

/// Makes room at the playhead for a choice and its branches, each with its marker and its jump to where they rejoin.
fn branches(editor: &Editor, options: &[&str]) -> Result<Edit, Refusal> {
    let (sequence, start) = (editor.sequence(), editor.now());
    let mut taken: Vec<_> = sequence.markers.iter().map(|marker| marker.name.clone()).collect();
    let mut new_name = |text: &str| {
        let words: Vec<_> = text
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .take(3)
            .collect();
        let stem = Some(words.join("_").to_lowercase())
            .filter(|it| !it.is_empty())
            .unwrap_or("branch".into());
        let name = names::numbered(&stem, '_').find(|name| !taken.contains(name));
        name.inspect(|name| taken.push(name.clone())).unwrap_or(stem)
    };
    let choice =
        Choice::between(options.iter().map(|text| ChoiceOption::new(*text, new_name(text))));
    let rejoin = new_name("rejoin");
    let branch_start = |index: usize| start + OFFER + BRANCH * index as f32;
    let end = branch_start(options.len().checked_sub(1).ok_or("Type at least one option.")? + 1);

    let mut edits = Vec::from_iter(
        (start < sequence.duration()).then_some(Edit::InsertTime { at: start, secs: end - start }),
    );
    let markers = choice.options.iter().map(|option| &option.goto).chain([&rejoin]).enumerate();
    edits.extend(
        markers.map(|(index, name)| Edit::AddMarker(Marker::at(branch_start(index), name))),
    );
    for index in 1..options.len() {
        let clip = Clip { start: branch_start(index) - JUMP, duration: JUMP, ..default() };
        edits.push(clip_edit(&editor.kinds, None, clip, &Jump::to(&rejoin))?);
    }
    edits.push(clip_edit(
        &editor.kinds,
        None,
        Clip { start, duration: OFFER, ..default() },
        &choice,
    )?);
    Ok(filmed_until(
        sequence,
        if start < sequence.duration() { 0.0 } else { end },
        Edit::All(edits),
    ))
}

/// The take leaves at the playhead.
pub(super) fn jump(editor: &mut Editor) {
    pick(editor, "To which marker?", List::Markers, None, |editor, marker| {
        let start = (editor.now() - JUMP).max(0.0);
        let clip = Clip { start, duration: editor.now() - start, ..default() };
        add_clip_of(editor, None, clip, &Jump::to(marker));
    });
}

pub(super) fn language(editor: &mut Editor) {
    let (anchor, tags) = (anchor(editor), interchange::languages(editor.sequence()));
    editor.with_world(
        |world| Language::of(world).to_owned(),
        move |editor, now| {
            let current = tags.iter().position(|tag| *tag == now).map_or(0, |place| place + 1);
            let choose = |editor: &mut Editor, index: usize, tag: &str| {
                editor.commands.insert_resource(Language::new(if index == 0 { "" } else { tag }));
                editor.session.say(format!("The language is now: {tag}"));
            };
            let names = ["As written".to_owned()].into_iter().chain(tags);
            editor.open(Menu::new(Some(anchor), "Language", names, choose).marking(Some(current)));
        },
    );
}
