//! Adding what actors do: walks, gazes, props and extras.

use bevy::prelude::*;

use super::{
    adding::{add_clip_of, clip_edit, filmed_until, selected_name},
    pickers::{anchor, pick},
};
use crate::{
    actors::{Attach, Gaze, Walk, mark::Mark},
    character::{Character, Figure, figure::USUAL_WALK_SPEED},
    editor::{
        authoring::{Edge, Edit, EditorSelection as Item, GONE, Gesture, Refusal, on_frame, tidy},
        panels::shared::{
            Editor,
            catalog::{self, List},
            names,
            workspace::Placing,
        },
    },
    playback::names::find_named,
    sequence::{Clip, TargetRef},
    timeline::kind::TrackKind,
    tracks::SpawnEntity,
};

/// Metres at which a walk to somebody stops.
const TALKING_DISTANCE: f32 = 1.3;

/// Seconds that a head takes to turn, and a prop to change hands.
const TURN: f32 = 0.4;

/// Runs `then` with the selected entity, or else with one that is picked.
fn with_actor(
    editor: &mut Editor,
    question: &'static str,
    then: impl FnOnce(&mut Editor, &str) + Send + Sync + 'static,
) {
    let at = anchor(editor);
    let then = move |editor: &mut Editor, name: &str| {
        editor.workspace.input.anchor = Some(at);
        then(editor, name)
    };
    match selected_name(editor) {
        Some(name) => then(editor, &name),
        None => pick(editor, question, List::Entities, None, then),
    }
}

pub(super) fn gaze(editor: &mut Editor) {
    with_actor(editor, "Who looks?", |editor, actor| {
        let actor = actor.to_owned();
        pick(editor, "At whom?", List::Entities, None, move |editor, other| {
            let clip = Clip {
                start: editor.now(),
                duration: 3.0,
                fade_in: TURN,
                fade_out: TURN,
                ..default()
            };
            add_clip_of(editor, Some(&actor), clip, &Gaze::at_entity(other));
        });
    });
}

pub(super) fn attach(editor: &mut Editor) {
    with_actor(editor, "Which prop?", |editor, prop| {
        let prop = prop.to_owned();
        pick(editor, "On what?", List::Entities, None, move |editor, bone| {
            let clip = Clip { start: editor.now(), duration: 2.0, fade_in: TURN, ..default() };
            add_clip_of(editor, Some(&prop), clip, &Attach::to(bone));
        });
    });
}

pub(super) fn spawn(editor: &mut Editor) {
    pick(editor, "Spawn what?", List::Spawnable, None, |editor, what| {
        let file = what.rsplit('/').next().unwrap_or(what);
        let stem = file.split('.').next().unwrap_or(file).to_owned();
        let data =
            if what.contains('.') { SpawnEntity::scene(what) } else { SpawnEntity::prefab(what) };
        add_and_place(editor, stem, data, "Click where it appears.");
    });
}

pub(super) fn mark(editor: &mut Editor) {
    add_and_place(editor, "mark".into(), Mark::default(), "Click where the mark is.");
}

/// Adds a clip that lasts to the end, for a new name like `stem`, and waits for the click that places it.
fn add_and_place(editor: &mut Editor, stem: String, data: impl TrackKind, hint: &'static str) {
    let name_it = move |editor: &mut Editor, taken: Vec<String>| {
        let targets = editor.sequence().tracks.iter().filter_map(|track| track.entity_name());
        let is_free = |name: &String| !taken.contains(name) && targets.clone().all(|it| it != name);
        let name = names::numbered(&stem, ' ').find(is_free);
        let (start, end) = (editor.now(), editor.session.baked().duration());
        let clip = Clip { start, duration: (end - start).max(2.0), ..default() };
        if add_clip_of(editor, name.as_deref(), clip, &data) {
            editor.workspace.placing = Some(Placing::Handle(editor.session.selection));
            editor.session.say(hint);
        }
    };
    editor.with_world(|world| List::Entities.read(world), name_it);
}

pub(super) fn walk(editor: &mut Editor) {
    if editor.controls.is_2d {
        return editor
            .session
            .warn("A walk is for a 3D figure. To move a sprite, click it and drag its ring.");
    }
    with_actor(editor, "Who walks?", |editor, actor| start_walk(editor, actor, None));
}

/// Takes clicks in the picture as places of a new walk, or of `clip`.
pub fn start_walk(editor: &mut Editor, actor: &str, clip: Option<Item>) {
    let gesture = editor.controls.new_gesture();
    editor.workspace.placing = Some(Placing::Walk { actor: actor.into(), clip, gesture });
    editor.session.playing = false;
    editor.session.say(format!(
        "Click the places that {actor} walks through, or whom to walk to. Enter ends the walk."
    ));
}

/// Ends the placing. With `goes_on`, the playhead goes to the end of what was made, ready for the next thing.
pub(super) fn end_placing(editor: &mut Editor, goes_on: bool) {
    if let Some(Placing::Walk { clip: Some(item), .. }) =
        editor.workspace.placing.take().filter(|_| goes_on)
        && let Some(span) = crate::editor::authoring::items::span(editor.sequence(), item)
    {
        editor.session.scrub_to(span.end);
    }
    editor.session.end_gesture();
    editor.session.say("Done");
}

/// What a click has found.
struct Found {
    target: TargetRef,
    point: Vec3,
    /// Where the walker is now, and its metres per second.
    walker: Option<(Vec3, f32)>,
}

/// Answers a click in the picture along `ray`, while something is being placed.
pub fn place(editor: &mut Editor, ray: Ray3d) {
    let Some(placing) = editor.workspace.placing.clone() else { return };
    let (name, from) = match &placing {
        Placing::Walk { actor, clip, .. } => (Some(actor.clone()), walked_to(editor, *clip)),
        Placing::Handle(item) => (editor.target_of(*item), None),
    };
    let takes_entity = matches!(placing, Placing::Walk { .. });
    let find = move |world: &mut World| {
        let own = name.and_then(|name: String| find_named(world, &name));
        let (point, other) = catalog::place_on(world, ray, own)?;
        let other = other.filter(|_| takes_entity).and_then(|other| {
            let entity = catalog::name_for(world, other).ok()?;
            let offset = own.and_then(|own| {
                catalog::offset_to_ground(world, [own, other], from, TALKING_DISTANCE)
            });
            let target = match offset {
                Some(offset) => TargetRef::Offset { entity, offset: offset.map(tidy) },
                None => TargetRef::Entity(entity),
            };
            Some((target, crate::base::hierarchy::world_transform(world, other)?.translation()))
        });
        let walker = own.and_then(|own| {
            let place = crate::base::hierarchy::world_transform(world, own)?;
            let [speed, _] = Figure::of(world, own).speeds(Some(&Character::of(world, own)), place);
            Some((place.translation(), speed.max(0.1)))
        });
        Some(match other {
            Some((target, point)) => Found { target, point, walker },
            None => Found { target: TargetRef::Point(point.map(tidy)), point, walker },
        })
    };
    editor.with_world(find, move |editor, found| match (found, placing) {
        (None, _) => editor.session.warn("There is no ground there."),
        (Some(found), Placing::Walk { actor, clip, gesture }) => {
            add_place(editor, actor, clip, gesture, found)
        }
        (Some(found), Placing::Handle(item)) => {
            editor.workspace.placing = None;
            editor.apply(Edit::MoveHandle { item, index: 0, place: found.point.map(tidy) });
        }
    });
}

/// Where the walk that is being placed ends so far. `None` before it has a clip.
fn walked_to(editor: &Editor, clip: Option<Item>) -> Option<Vec3> {
    clip.and(editor.level.places.path.last().copied())
}

fn add_place(editor: &mut Editor, actor: String, item: Option<Item>, gesture: u64, found: Found) {
    let (start, speed) = found.walker.unwrap_or((found.point, USUAL_WALK_SPEED));
    let is_somebody = found.target.entity_name().is_some();
    let stop_short = if is_somebody { TALKING_DISTANCE } else { 0.0 };
    let from = walked_to(editor, item).unwrap_or(start);
    let secs = ((from.xz().distance(found.point.xz()) - stop_short) / speed).max(0.1);
    let extend = move |walk: &mut Walk| {
        walk.to.push(found.target);
        walk.stop_short = stop_short;
    };
    let edit = match item {
        Some(item) => extended(editor, item, secs, extend),
        None => {
            let mut walk = Walk::default();
            extend(&mut walk);
            let duration = on_frame(editor.sequence(), secs + walk.ease);
            let clip = Clip { start: editor.now(), duration, ..default() };
            clip_edit(editor, Some(&actor), clip, &walk)
                .map(|edit| filmed_until(editor, editor.now() + duration, edit))
        }
    };
    if editor.apply_as("Add a walk", Gesture::Adds(gesture), edit) {
        editor.workspace.selection.wants_reveal = true;
        editor.workspace.placing =
            Some(Placing::Walk { actor, clip: item.or(Some(editor.session.selection)), gesture });
        editor.session.say("Click the next place. Enter ends the walk.");
    }
}

fn extended(
    editor: &Editor,
    item: Item,
    secs: f32,
    extend: impl FnOnce(&mut Walk),
) -> Result<Edit, Refusal> {
    let Item::Clip { track, clip } = item else { return Err(GONE) };
    let owner = editor.sequence().tracks.get(track).filter(|track| track.kind == Walk::NAME);
    let old = owner.and_then(|track| track.clips.get(clip)).ok_or(GONE)?;
    let time = on_frame(editor.sequence(), old.end() + secs);
    let edits = vec![editor.clip_change(item, extend)?, Edit::Trim { item, edge: Edge::End, time }];
    Ok(filmed_until(editor, time, Edit::All(edits)))
}
