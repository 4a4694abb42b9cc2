//! Making shots: from a recipe, a view, a place on the plan or a run of lines, and trying others in a shot's place.

use std::ops::Range;

use bevy::prelude::*;

use super::{
    adding::clip_edit,
    pickers::{anchor, pick_subject, selected_name, with_subject},
    selection::is_line,
};
use crate::{
    actors::{Gaze, Sit, Walk},
    base::hierarchy::world_transform,
    character::Actor,
    editor::{
        authoring::{Edit, EditorSelection as Item, on_frame, shots, tidy},
        panels::shared::{
            Editor,
            candidates::{Candidates, OFFERED},
            catalog::{self, List},
            popup::Menu,
            set_work::{Effort, with_set},
            workspace::Placing,
        },
    },
    sequence::{Clip, Key, SequenceAsset, Shot, TargetRef, Track},
    set::Set,
    staging::{
        cinematography::{Candidate, Change, Cinematographer, ScreenAspects, Turn},
        recipes::{Recipe, Subject},
    },
    timeline::kind::{TrackKind, TrackKinds},
};

/// The factor on a picture's height by which a shot of nobody becomes wider or closer.
const ZOOM_STEP: f32 = 1.5;
/// Metres above the floor at which a camera is put that films nobody.
const EYE_HEIGHT: f32 = 1.6;
/// Seconds in which a head turns to the other.
const GLANCE: f32 = 0.4;
/// Seconds in which a body does.
const TURNING: f32 = 0.8;

/// Cuts to the shot that `make` gives for a length.
fn cut_to(editor: &mut Editor, name: &str, make: impl FnOnce(f32) -> Shot) {
    let time = editor.now();
    editor.session.playhead = time;
    let shot = make(shots::room_at(editor.sequence(), time)).into();
    editor.apply_named(name, Edit::CutTo { time, shot });
}

/// From the playhead on, with no gap and no flash of another shot before it.
fn room_for_shot(editor: &Editor) -> Range<f32> {
    /// Seconds. The designer chose this time, so anything longer is meant.
    const FLASH: f32 = 0.25;
    let room = shots::gapless_room(editor.sequence(), editor.now());
    let mut cuts = editor.sequence().shots.iter().map(|it| it.start);
    cuts.find(|cut| (0.0..FLASH).contains(&(room.start - cut))).unwrap_or(room.start)..room.end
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

/// Offers this view, and the cameras that are placed in the level.
pub(super) fn camera(editor: &mut Editor) {
    let (anchor, view, ease) =
        (anchor(editor), editor.controls.eye(), editor.viewfinder.capture_ease);
    let choose = move |editor: &mut Editor, index, name: &str| match index {
        0 => cut_to(editor, "Cut to this view", |secs| {
            shots::still_shot(0.0, secs, 0.0, &view, ease)
        }),
        1 => start_camera(editor),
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
                ["This view".into(), "A camera that I place".into()].into_iter().chain(cameras),
                choose,
            ))
        },
    );
}

/// Runs `work` on the level, perhaps on another thread. A save waits until `then` has had the result.
fn with_crew<T: Send + 'static>(
    editor: &mut Editor,
    work: impl FnOnce(&Set, &SequenceAsset, f32) -> Result<T, String> + Send + 'static,
    then: impl FnOnce(&mut Editor, Result<T, String>) + Send + 'static,
) {
    let sequence = editor.sequence().clone();
    editor.session.file.awaited_edits += 1;
    editor.session.say("Placing the shot…");
    editor.commands.queue(move |world: &mut World| {
        let aspect = ScreenAspects::narrowest(world);
        with_set(
            world,
            Effort::Slight,
            move |set| work(set, &sequence, aspect),
            move |editor, result| {
                then(editor, result.map_err(|error| error.to_string()).flatten());
                editor.session.end_awaited_edit();
            },
        );
    });
}

/// Cuts to `recipe`, placed where the level lets it see. If nothing does, it says so, and the shot goes by the bounds alone.
fn film(editor: &mut Editor, recipe: Recipe, subject: &Subject, other: Option<&Subject>) {
    let (view, now) = (editor.controls.view, editor.now());
    let (span, step) = (room_for_shot(editor), format!("Add a shot: {}", recipe.name()));
    let plain = recipe.shot_for(&view, subject, other, span.end - span.start);
    editor.session.playhead = now;
    let Some(name) = subject.name().filter(|_| !view.is_orthographic()).map(String::from) else {
        editor.apply_named(&step, Edit::Cover { span, shot: plain.into() });
        return;
    };
    let (other, filmed) = (other.and_then(Subject::name).map(String::from), span.clone());
    let place = move |set: &Set, sequence: &SequenceAsset, aspect| {
        let crew = Cinematographer::new(set, sequence).aspect(aspect);
        crew.candidates(recipe, &name, other.as_deref(), filmed, now, OFFERED)
            .map_err(|error| error.to_string())
    };
    with_crew(editor, place, move |editor, placed| {
        let shot = placed.as_ref().map_or(plain, |all| all[0].shot.clone()).into();
        match (editor.apply_named(&step, Edit::Cover { span, shot }), placed) {
            (true, Ok(all)) => editor.workspace.candidates = Candidates { all, ..default() },
            (true, Err(cause)) => editor.session.warn(format!("The shot may be blocked: {cause}")),
            _ => {}
        }
    });
}

/// Makes the shot at `index` the candidate at `place`.
pub fn take_candidate(editor: &mut Editor, index: usize, place: usize, step: &str) {
    let (old, new) =
        (editor.sequence().shots.get(index), editor.workspace.candidates.all.get(place));
    if let Some((old, Candidate { shot, .. })) = old.zip(new) {
        let (name, blend_in, shake) = (renamed(old, shot), old.blend_in, old.shake.clone());
        let shot = Shot { name, blend_in, shake, duration: old.duration, ..shot.clone() };
        editor.apply_named(step, Edit::SetShot { index, shot: shot.into() });
        editor.select(Item::Shot(index));
    }
}

/// A name that says a recipe follows the recipe. One that the designer gave stays.
fn renamed(old: &Shot, new: &Shot) -> Option<String> {
    let (own, recipe) =
        (old.name.as_deref().unwrap_or_default(), new.name.as_deref().unwrap_or_default());
    let rest = Recipe::ALL
        .iter()
        .find_map(|it| own.strip_prefix(it.name()))
        .or(own.is_empty().then_some(""));
    Some(rest.map_or_else(|| own.into(), |rest| format!("{recipe}{rest}")))
}

/// Changes the selected shot, or else the one at the playhead.
pub(super) fn change(editor: &mut Editor, change: Change, step: &'static str) {
    let index = editor.session.selection.shot().or(shots::under(editor.sequence(), editor.now()));
    let Some((index, shot)) =
        index.and_then(|it| Some((it, editor.sequence().shots.get(it)?.clone())))
    else {
        return editor.session.warn("There is no shot yet. Press Recipe to make one.");
    };
    if !(shot.start..shot.end()).contains(&editor.now()) {
        let middle = on_frame(editor.sequence(), shot.start + shot.duration / 2.0);
        editor.session.scrub_to(middle);
    }
    let (offers, now) = (&editor.workspace.candidates, editor.now());
    let next = offers
        .place_of(&shot)
        .map(|place| (place + 1) % offers.all.len())
        .filter(|_| offers.all.len() > 1);
    match next.filter(|_| change == Change::Angle) {
        Some(place) => take_candidate(editor, index, place, step),
        None if shot.lens.fov.is_orthographic() => zoom(editor, index, change, step),
        None => {
            let old = shot.clone();
            let place = move |set: &Set, sequence: &SequenceAsset, aspect| {
                let crew = Cinematographer::new(set, sequence).aspect(aspect);
                crew.instead_of(&old, change, now, OFFERED).map_err(|error| error.to_string())
            };
            with_crew(editor, place, move |editor, found| match found {
                _ if editor.sequence().shots.get(index) != Some(&shot) => {
                    editor.session.warn("The shot has changed meanwhile.")
                }
                Ok(all) if !all.is_empty() => {
                    editor.workspace.candidates = Candidates { all, ..default() };
                    take_candidate(editor, index, 0, step);
                }
                Err(cause) if change == Change::Angle => {
                    editor.session.warn(format!("There is no other angle: {cause}"))
                }
                _ => zoom(editor, index, change, step),
            });
        }
    }
}

/// With the lens alone, where no recipe can do it.
fn zoom(editor: &mut Editor, index: usize, change: Change, step: &str) {
    let factor = match change {
        Change::Angle => {
            return editor
                .session
                .warn("This shot is of nothing that has a name. Pilot to another angle.");
        }
        Change::Wider => ZOOM_STEP,
        Change::Closer => ZOOM_STEP.recip(),
    };
    let mut shot = editor.sequence().shots[index].clone();
    shots::widen(&mut shot, factor);
    editor.apply_named(step, Edit::SetShot { index, shot: shot.into() });
    editor.select(Item::Shot(index));
}

/// Films the selected lines, or with none selected all, in shot and reverse shot.
pub(super) fn cover(editor: &mut Editor) {
    let line = |item: &Item| match *item {
        Item::Clip { track, clip } if is_line(editor, *item) => Some((track, clip)),
        _ => None,
    };
    let (chosen, kinds): (Vec<_>, _) =
        (editor.selected().iter().filter_map(line).collect(), editor.kinds.clone());
    if editor.controls.view.is_orthographic() {
        return editor.session.warn("Shot and reverse shot needs a camera with perspective.");
    }
    let revision = editor.session.current.revision;
    let place = move |set: &Set, sequence: &SequenceAsset, aspect| {
        let crew = Cinematographer::new(set, sequence);
        let mut turns = crew.turns(|it| chosen.is_empty() || chosen.contains(&it));
        turns.iter_mut().for_each(|it| it.span = shots::without_slivers(sequence, &it.span));
        // They look at each other first, since that decides from where a face is seen.
        let (mut edits, mut staged) = (glances(&crew, sequence, &kinds, &turns), sequence.clone());
        Edit::All(edits.clone()).apply(&mut staged, &kinds).map_err(|error| error.to_string())?;
        for (shot, turn) in
            Cinematographer::new(set, &staged).aspect(aspect).cover(&turns).into_iter().zip(&turns)
        {
            edits.push(Edit::Cover {
                span: turn.span.clone(),
                shot: shot.map_err(|error| error.to_string())?.into(),
            });
        }
        Some((edits, turns.len()))
            .filter(|_| !turns.is_empty())
            .ok_or("there is no line whose speaker is in the level".into())
    };
    with_crew(editor, place, move |editor, found| match found {
        _ if editor.session.current.revision != revision => {
            editor.session.warn("The lines have changed meanwhile.")
        }
        Ok((edits, count)) => {
            if editor.apply_named("Cover the lines", Edit::All(edits)) {
                editor.session.say(format!("Covered the lines in {count} shots. Each speaker looks at the listener, unless told otherwise"));
            }
        }
        Err(cause) => editor.session.warn(format!("Cannot cover the lines: {cause}")),
    });
}

/// A gaze at the other for each of the two who talk, wherever that has none, and a turn for one whose back is to the other.
fn glances(
    crew: &Cinematographer,
    sequence: &SequenceAsset,
    kinds: &TrackKinds,
    turns: &[Turn],
) -> Vec<Edit> {
    let mut all: Vec<(&str, &str, Range<f32>)> = Vec::new();
    for Turn { speaker, listener, span } in turns {
        for (who, at) in
            listener.iter().flat_map(|listener| [(speaker, listener), (listener, speaker)])
        {
            let own = sequence
                .tracks
                .iter()
                .filter(|it| it.kind == Gaze::NAME && !it.mute && it.entity_name() == Some(who));
            if own.flat_map(|it| &it.clips).any(|it| it.start < span.end && span.start < it.end()) {
                continue;
            }
            match all
                .iter_mut()
                .rfind(|it| it.0 == who)
                .filter(|it| it.1 == at && it.2.end >= span.start - 1e-3)
            {
                Some(going_on) => going_on.2.end = span.end,
                None => all.push((who, at, span.clone())),
            }
        }
    }
    let (mut edits, mut turned) = (Vec::new(), Vec::new());
    for (who, at, Range { start, end }) in all {
        let clip = Clip {
            start,
            duration: tidy(end - start),
            fade_in: GLANCE,
            fade_out: GLANCE,
            ..default()
        };
        edits.extend(clip_edit(kinds, Some(who), clip, &Gaze::at_entity(at)));
        let has_body = |track: &&Track| {
            [Walk::NAME, Sit::NAME].contains(&&*track.kind)
                && !track.mute
                && track.entity_name() == Some(who)
        };
        let is_busy = sequence
            .tracks
            .iter()
            .filter(has_body)
            .flat_map(|it| &it.clips)
            .any(|it| it.start < start + TURNING && start < it.end());
        // The crew knows nothing of the turns that are added here.
        if !is_busy && (turned.contains(&who) || crew.is_turned_from(who, at, start)) {
            let (clip, turn) = (
                Clip { start, duration: TURNING, ..default() },
                Walk::default().facing(TargetRef::Entity(at.into())),
            );
            edits.extend(clip_edit(kinds, Some(who), clip, &turn));
            turned.push(who);
        }
    }
    edits
}

pub(super) fn start_camera(editor: &mut Editor) {
    if editor.controls.is_2d {
        return editor.session.warn("In 2D, pan to the view and use Cut to.");
    }
    (editor.workspace.placing, editor.session.playing) = (Some(Placing::Camera(None)), false);
    editor.session.say("Click the floor where the camera stands.");
}

/// Answers a click along `ray`. `foot` is where the camera stands, if that has been clicked.
pub(super) fn place_camera(editor: &mut Editor, foot: Option<Vec3>, ray: Ray3d) {
    let find = move |world: &mut World| {
        let (point, other) = catalog::place_on(world, ray, None)?;
        let person = other.and_then(|it| Some((it, Actor::of(world, it).eyes(world)?)));
        let named = person.and_then(|(it, eyes)| {
            let offset =
                crate::base::hierarchy::isometry(world_transform(world, it)?).inverse() * eyes;
            Some(TargetRef::Offset {
                entity: catalog::name_for(world, it).ok()?,
                offset: offset.map(tidy),
            })
        });
        Some((point, person.map(|it| it.1), named))
    };
    editor.with_world(find, move |editor, found| match (found, foot) {
        (None, _) => editor.session.warn("There is no ground there."),
        (Some((point, ..)), None) => {
            editor.workspace.placing = Some(Placing::Camera(Some(point)));
            editor.session.say("Click whom or what it looks at.");
        }
        (Some((point, eyes, named)), Some(foot)) => {
            editor.workspace.placing = None;
            let level = eyes.map(|it| it.y).filter(|y| (0.5..3.0).contains(&(y - foot.y)));
            let eye = foot.with_y(level.unwrap_or(foot.y + EYE_HEIGHT)).map(tidy);
            // A click on the floor means what stands there.
            let aim = point.with_y(point.y.max(foot.y + EYE_HEIGHT / 2.0)).map(tidy);
            let (span, target) = (room_for_shot(editor), named.unwrap_or(TargetRef::Point(aim)));
            let shot = Recipe::Wide.aimed(
                Shot::keys(0.0, span.end - span.start, [Key::at(0.0).pos(eye)]),
                target,
                28.0,
            );
            editor.apply_named(
                "Place a camera",
                Edit::Cover { span, shot: Shot { name: None, ..shot }.into() },
            );
        }
    });
}
