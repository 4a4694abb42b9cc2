//! Adding shots, texts, clips and scenes at the playhead.

use bevy::prelude::*;

use super::{
    blocking, dialogue,
    pickers::{anchor, pick, selected_name, set_first_file},
    sitting,
};
use crate::{
    actors::{Attach, Expression, Gaze, Morph, Reach, Sit, Walk},
    dialogue::{Choice, Jump, Line, Translations},
    editor::{
        authoring::{
            Edge, Edit, EditorSelection as Item, GONE, Gesture, Refusal, clips::NEW_CLIP, fades,
        },
        panels::shared::{
            Editor,
            catalog::List,
            popup::{Menu, Popup, Prompt},
        },
    },
    sequence::{
        Clip, Marker, SequenceAsset, TextBlock, asset_path,
        loader::{encode_payload, load_sequence},
    },
    timeline::kind::{TrackKind, TrackKinds},
    tracks::{
        Dissolve, Drafted, FaceLight, Fade, Mark, NestedSequence, Note, Property, SetAside, Sound,
        SpawnEntity, Stand, StandIn, WorldSpeed,
    },
};

pub(super) fn shot(editor: &mut Editor) {
    editor.session.playhead = editor.now();
    editor.apply(Edit::Cut {
        time: editor.now(),
        view: editor.controls.eye(),
        ease: editor.viewfinder.capture_ease,
    });
}

pub(super) fn text(editor: &mut Editor) {
    editor.apply(Edit::AddText(TextBlock::at(editor.now(), NEW_CLIP, "New text")));
}

pub(super) fn marker(editor: &mut Editor) {
    editor.apply(Edit::AddMarker(Marker::at(editor.now(), "marker")));
}

pub(super) fn clip(editor: &mut Editor) {
    let anchor = anchor(editor);
    let choose = move |editor: &mut Editor, _, kind: &str| {
        editor.workspace.input.anchor = Some(anchor);
        if let Some(add) = guided(&editor.kinds, kind) {
            return add(editor);
        }
        editor.add("Add a clip", new_clip(editor, kind));
        // A sound is no use without its file.
        if let (Sound::NAME, item @ Item::Clip { track, clip }) = (kind, editor.session.selection)
            && editor.sequence().tracks[track].clips[clip].data() == Some(Sound::default())
        {
            let sounds = List::Files(Sound::FILE_ENDINGS);
            pick(editor, "Which sound?", sounds, None, move |editor, file| {
                let edit = editor.clip_change(item, |sound: &mut Sound| sound.file = file.into());
                set_first_file(editor, edit);
            });
        }
    };
    let hidden = [Translations::NAME, Drafted::NAME, SetAside::NAME, StandIn::NAME];
    let mut names: Vec<_> = editor.kinds.names().filter(|name| !hidden.contains(name)).collect();
    // Not all fit in the list at once. The game's own come first, and the least needed last.
    let built_in = TrackKinds::built_in();
    names.sort_by_key(|name| {
        (built_in.get(name).is_some(), [Note::NAME, Stand::NAME].contains(name))
    });
    editor.open(Menu::new(Some(anchor), "Add a clip", names, choose));
}

/// How a kind is added that has something to ask first.
fn guided(kinds: &TrackKinds, name: &str) -> Option<fn(&mut Editor)> {
    Some(match name {
        Walk::NAME if kinds.has::<Walk>() => blocking::walk,
        Sit::NAME if kinds.has::<Sit>() => sitting::sit,
        Reach::NAME if kinds.has::<Reach>() => blocking::reach,
        Gaze::NAME if kinds.has::<Gaze>() => blocking::gaze,
        Expression::NAME if kinds.has::<Expression>() => blocking::expression,
        Morph::NAME if kinds.has::<Morph>() => blocking::morph,
        Attach::NAME if kinds.has::<Attach>() => blocking::attach,
        SpawnEntity::NAME if kinds.has::<SpawnEntity>() => blocking::spawn,
        Mark::NAME if kinds.has::<Mark>() => blocking::mark,
        Line::NAME if kinds.has::<Line>() => dialogue::line,
        Choice::NAME if kinds.has::<Choice>() => dialogue::choice,
        Jump::NAME if kinds.has::<Jump>() => dialogue::jump,
        WorldSpeed::NAME if kinds.has::<WorldSpeed>() => slow_motion,
        Dissolve::NAME if kinds.has::<Dissolve>() => dissolve,
        FaceLight::NAME if kinds.has::<FaceLight>() => face_light,
        Note::NAME if kinds.has::<Note>() => note,
        _ => return None,
    })
}

/// On the selected shot, or else on the moment at the playhead.
pub(super) fn note(editor: &mut Editor) {
    let shot = editor.session.selection.shot().and_then(|it| editor.sequence().shots.get(it));
    let (start, duration) = shot.map_or((editor.now(), Note::MOMENT), |it| (it.start, it.duration));
    let explanation = format!(
        "A note on this {}. It is not played.",
        if shot.is_some() { "shot" } else { "moment" }
    );
    editor.open(Popup::Prompt(Prompt::new(
        "Add a note",
        explanation,
        "Add",
        move |editor, typed| {
            let edit = clip_edit(
                &editor.kinds,
                None,
                Clip { start, duration, ..default() },
                &Note::new(typed.trim()),
            );
            editor.add(
                "Add a note",
                if typed.trim().is_empty() { Err("Type the note.".into()) } else { edit },
            )
        },
    )));
}

fn slow_motion(editor: &mut Editor) {
    let clip =
        Clip { start: editor.now(), duration: NEW_CLIP, fade_in: 0.3, fade_out: 0.3, ..default() };
    add_clip_of(editor, None, clip, &WorldSpeed::default());
}

/// From the playhead to the end.
fn face_light(editor: &mut Editor) {
    let (start, end) = (editor.now(), editor.sequence().duration());
    let duration = if end > start { end - start } else { NEW_CLIP };
    add_clip_of(editor, None, Clip { start, duration, ..default() }, &FaceLight::default());
}

/// A second long, across the nearest cut.
fn dissolve(editor: &mut Editor) {
    let (now, shots) = (editor.now(), &editor.sequence().shots);
    let cuts = shots.iter().skip(1).map(|shot| shot.start);
    let nearest = cuts.min_by(|a, b| (a - now).abs().total_cmp(&(b - now).abs()));
    match nearest.or(editor.sequence().nests().then_some(now)) {
        Some(cut) => {
            let half = cut.min(0.5);
            let clip = Clip { start: cut - half, duration: 2.0 * half, ..default() };
            add_clip_of(editor, None, clip, &Dissolve::default());
        }
        None => editor.session.warn("A dissolve lies across a cut. Add a second shot first."),
    }
}

/// The edit that adds `clip` with `data`, on the track that `target` has of that kind.
pub(super) fn clip_edit<K: TrackKind>(
    kinds: &TrackKinds,
    target: Option<&str>,
    clip: Clip,
    data: &K,
) -> Result<Edit, Refusal> {
    let kind = kinds.get(K::NAME).filter(|_| kinds.has::<K>());
    let kind = kind.ok_or_else(|| {
        format!("This game has a {} kind of its own. Add it with Track.", K::NAME)
    })?;
    let data = (kind.encode)(data).ok_or("That cannot be written as RON.")?;
    Ok(Edit::AddClipFor {
        kind: K::NAME.into(),
        target: target.map(String::from),
        clip: Clip { data, ..clip },
    })
}

/// `edit`, and before it a longer last shot if the sequence would end before `end`.
pub(super) fn filmed_until(sequence: &SequenceAsset, end: f32, edit: Edit) -> Edit {
    match sequence.shots.len().checked_sub(1).filter(|_| end > sequence.duration()) {
        Some(last) => {
            Edit::All(vec![Edit::Trim { item: Item::Shot(last), edge: Edge::End, time: end }, edit])
        }
        None => edit,
    }
}

/// Makes [`clip_edit`], and shows the clip. Says whether it was accepted.
pub(super) fn add_clip_of<K: TrackKind>(
    editor: &mut Editor,
    target: Option<&str>,
    clip: Clip,
    data: &K,
) -> bool {
    // A line must be heard to its end. Anything else need only begin.
    let end = if K::NAME == Line::NAME || clip.start >= editor.sequence().duration() {
        clip.end()
    } else {
        0.0
    };
    let edit = clip_edit(&editor.kinds, target, clip, data)
        .map(|edit| filmed_until(editor.sequence(), end, edit));
    editor.add("Add a clip", edit)
}

/// Beside a selected clip of the same kind it is a copy on that track. Else it starts a track, for the selected entity.
fn new_clip(editor: &Editor, name: &str) -> Result<Edit, Refusal> {
    let (start, kind) = (editor.now(), name.to_owned());
    let is_closing = name == Fade::NAME && fades::is_at_end(editor.sequence(), start);
    if let Item::Clip { track, clip } = editor.session.selection
        && !is_closing
        && let Some(owner) = editor.sequence().tracks.get(track).filter(|owner| owner.kind == name)
    {
        let clip = Clip { start, ..owner.clips.get(clip).ok_or(GONE)?.clone() };
        return Ok(Edit::AddClip { kind, target: None, track: Some(track), clip });
    }
    let place = editor.level.selected.as_ref().and_then(|entity| entity.transform);
    let data = match place.filter(|_| name == Property::NAME) {
        Some(now) => {
            encode_payload(&Property::new("Transform.translation").key(0.0, now.translation)).ok()
        }
        None => (editor.kinds.get(name).ok_or(GONE)?.default)(),
    };
    let data = data.ok_or("That kind's default cannot be written as RON.")?;
    if is_closing {
        let clips = fades::closing(editor.sequence(), &editor.kinds);
        let add = |clip| Edit::AddClipFor {
            kind: kind.clone(),
            target: None,
            clip: Clip { data: data.clone(), ..clip },
        };
        return Ok(Edit::All(clips.into_iter().map(add).collect()));
    }
    // A sequence most often opens by fading in.
    let fade_out = if name == Fade::NAME && start == 0.0 { NEW_CLIP } else { 0.0 };
    let clip = Clip { start, duration: NEW_CLIP, data, fade_out, ..default() };
    Ok(Edit::AddClip { kind, target: selected_name(editor), track: None, clip })
}

pub(super) fn scene(editor: &mut Editor) {
    pick(editor, "Which scene?", List::Sequences, None, |editor, file| {
        editor.apply_as("Add a scene", Gesture::Single, new_scene(editor, file));
    });
}

/// The whole of `file`, after all that the sequence plays so far.
fn new_scene(editor: &Editor, file: &str) -> Result<Edit, Refusal> {
    let path = editor.roots.assets.join(asset_path(file)?.path());
    if path == editor.session.file_path() {
        return Err("A sequence cannot play itself.".into());
    }
    let scene = load_sequence(&path).map_err(|error| format!("Cannot open {file}: {error}"))?;
    let sequence = editor.sequence();
    let data = encode_payload(&NestedSequence::new(file)).map_err(|error| error.to_string())?;
    let start =
        if sequence.shots.is_empty() && !sequence.nests() { 0.0 } else { sequence.duration() };
    let track =
        sequence.tracks.iter().position(|track| track.kind == NestedSequence::NAME && !track.mute);
    let clip = Clip { start, duration: scene.duration(), data, ..default() };
    Ok(Edit::AddClip { kind: NestedSequence::NAME.into(), target: None, track, clip })
}
