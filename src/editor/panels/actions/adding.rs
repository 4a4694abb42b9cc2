//! Adding shots, texts, clips and scenes at the playhead.

use bevy::prelude::*;

use super::{
    blocking, dialogue,
    pickers::{anchor, pick, pick_subject, selected_name, set_first_file, with_subject},
    sitting,
};
use crate::{
    actors::{Attach, Expression, Gaze, Morph, Reach, Sit, Walk},
    dialogue::{Choice, Jump, Line, Translations},
    editor::{
        authoring::{
            Edge, Edit, EditorSelection as Item, GONE, Gesture, Refusal, clips::NEW_CLIP, shots,
        },
        panels::shared::{
            Editor,
            catalog::List,
            popup::Menu,
            set_work::{Effort, with_set},
        },
    },
    sequence::{
        Clip, Marker, SequenceAsset, Shot, TextBlock, asset_path,
        loader::{encode_payload, load_sequence},
    },
    staging::{
        cinematography::{Cinematographer, ScreenAspects},
        recipes::{Recipe, Subject},
    },
    timeline::kind::{TrackKind, TrackKinds},
    tracks::{
        Dissolve, Drafted, FaceLight, Fade, Mark, NestedSequence, Property, SetAside, Sound,
        SpawnEntity, WorldSpeed,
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

/// Cuts to the shot that `make` gives for a length.
fn cut_to(editor: &mut Editor, name: &str, make: impl FnOnce(f32) -> Shot) {
    let time = editor.now();
    editor.session.playhead = time;
    let shot = make(shots::room_at(editor.sequence(), time)).into();
    editor.apply_named(name, Edit::CutTo { time, shot });
}

/// Asks whom to film, unless an entity is selected, and then how.
pub(super) fn recipe(editor: &mut Editor) {
    let anchor = anchor(editor);
    let ask_how = move |editor: &mut Editor, subject: Subject| {
        editor.session.say(format!("How shall {} be filmed?", subject.name().unwrap_or_default()));
        let choose = move |editor: &mut Editor, index: usize, _: &str| {
            let recipe = Recipe::ALL[index];
            let film = move |editor: &mut Editor, other: Option<Subject>| {
                film(editor, recipe, &subject, other.as_ref())
            };
            editor.workspace.input.anchor = Some(anchor);
            match recipe.takes_two() {
                true => pick_subject(editor, "With whom?", move |editor, other| {
                    film(editor, Some(other))
                }),
                false => film(editor, None),
            }
        };
        editor.open(Menu::new(
            Some(anchor),
            "How?",
            Recipe::ALL.iter().map(|recipe| recipe.name()),
            choose,
        ));
    };
    match selected_name(editor) {
        Some(name) => with_subject(editor, &name, ask_how),
        None => pick_subject(editor, "Film whom?", ask_how),
    }
}

/// Cuts to `recipe`, placed where the level lets it see. If nothing does, it says so, and the shot goes by the bounds alone.
fn film(editor: &mut Editor, recipe: Recipe, subject: &Subject, other: Option<&Subject>) {
    let (view, time, sequence) = (editor.controls.view, editor.now(), editor.sequence().clone());
    let (secs, step) = (shots::room_at(&sequence, time), format!("Add a shot: {}", recipe.name()));
    let plain = recipe.shot_for(&view, subject, other, secs);
    let Some(name) = subject.name().filter(|_| !view.is_orthographic()).map(String::from) else {
        return cut_to(editor, &step, |_| plain);
    };
    let other = other.and_then(Subject::name).map(String::from);
    editor.session.playhead = time;
    editor.session.file.awaited_edits += 1;
    editor.session.say("Placing the shot…");
    editor.commands.queue(move |world: &mut World| {
        let aspect = ScreenAspects::narrowest(world);
        let place = move |set: &crate::set::Set| {
            let mut crew = Cinematographer::new(set, &sequence).aspect(aspect);
            crew.shoot(recipe, &name, other.as_deref(), time..time + secs)
                .map_err(|error| error.to_string())
        };
        with_set(world, Effort::Slight, place, move |editor, placed| {
            let placed = placed.map_err(|error| error.to_string()).flatten();
            let shot = placed.clone().unwrap_or(plain).into();
            if editor.apply_named(&step, Edit::CutTo { time, shot })
                && let Err(cause) = placed
            {
                editor.session.warn(format!("The shot may be blocked: {cause}"));
            }
            editor.session.end_awaited_edit();
        });
    });
}

/// Offers this view, and the cameras that are placed in the level.
pub(super) fn camera(editor: &mut Editor) {
    let (anchor, view, ease) =
        (anchor(editor), editor.controls.eye(), editor.viewfinder.capture_ease);
    let choose = move |editor: &mut Editor, index, name: &str| match index {
        0 => cut_to(editor, "Cut to this view", |secs| {
            shots::still_shot(0.0, secs, 0.0, &view, ease)
        }),
        _ => cut_to(editor, "Cut to a camera", |secs| Shot {
            name: Some(name.into()),
            ..Shot::held(0.0, secs).camera(name)
        }),
    };
    editor.with_world(
        |world| List::Cameras.read(world),
        move |editor, cameras| {
            editor.open(Menu::new(
                Some(anchor),
                "Cut to",
                ["This view".into()].into_iter().chain(cameras),
                choose,
            ))
        },
    );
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
    let hidden = [Translations::NAME, Drafted::NAME, SetAside::NAME];
    let mut names: Vec<_> = editor.kinds.names().filter(|name| !hidden.contains(name)).collect();
    // The game's own come first, since not all fit in the list at once.
    let built_in = TrackKinds::built_in();
    names.sort_by_key(|name| built_in.get(name).is_some());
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
        _ => return None,
    })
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
    if let Item::Clip { track, clip } = editor.session.selection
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
