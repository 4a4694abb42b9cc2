//! Adding what actors do: walks, gazes, reaches, props, marks and extras.

use bevy::prelude::*;

use super::{
    adding::add_clip_of,
    directions::{Directions, direct},
    pickers::{
        anchor, expect_walk, pick, pick_target, selected_name, selected_performer, with_performer,
    },
};
use crate::{
    actors::{Attach, Gaze, Reach, Walk},
    character::{Actor, Bone},
    editor::{
        authoring::{Edit, EditorSelection as Item, Gesture, tidy},
        panels::shared::{
            Editor,
            catalog::{self, List},
            names,
            popup::Menu,
            workspace::Placing,
        },
    },
    playback::names::find_named,
    sequence::{Clip, TargetRef},
    timeline::kind::TrackKind,
    tracks::{AfterRide, Expression, Mark, Morph, SpawnEntity},
};

/// Metres at which a walk to somebody stops.
const TALKING_DISTANCE: f32 = 1.3;

/// Seconds that a head takes to turn, and a prop to change hands.
const TURN: f32 = 0.4;

/// Seconds that a hand takes to go out, and to come back.
const REACHING: f32 = 0.6;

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

pub(super) fn expression(editor: &mut Editor) {
    with_face(editor, "Which mood?", catalog::moods, |editor, actor, mood| {
        let (start, fade_in, fade_out) = (editor.now(), TURN, 2.0 * TURN);
        let clip = Clip { start, duration: 3.0, fade_in, fade_out, ..default() };
        add_clip_of(editor, Some(actor), clip, &Expression::new(mood));
    });
}

pub(super) fn morph(editor: &mut Editor) {
    with_face(editor, "Which morph target?", catalog::morph_targets, |editor, actor, name| {
        let clip = Clip { start: editor.now(), duration: 2.0, ..default() };
        add_clip_of(
            editor,
            Some(actor),
            clip,
            &Morph::new(name).key(0.0, 0.0).key(1.0, 1.0).key(2.0, 0.0),
        );
    });
}

/// Runs `add` with an actor, and with one of the names that `list` gives for it.
fn with_face(
    editor: &mut Editor,
    question: &'static str,
    list: fn(&mut World, Option<&str>) -> Vec<String>,
    add: fn(&mut Editor, &str, &str),
) {
    let ask = move |editor: &mut Editor, actor: &str| {
        let (at, name, actor) = (anchor(editor), actor.to_owned(), actor.to_owned());
        editor.with_world(
            move |world| list(world, Some(&name)),
            move |editor, names| match names.is_empty() {
                true => editor.session.warn(format!("{actor:?} has no named morph targets.")),
                false => editor.open(Menu::new(Some(at), question, names, move |editor, _, it| {
                    add(editor, &actor, it)
                })),
            },
        );
    };
    match selected_performer(editor) {
        Some(actor) => ask(editor, &actor),
        None => with_actor(editor, "Whose face?", ask),
    }
}

pub(super) fn reach(editor: &mut Editor) {
    with_performer(editor, "Who reaches?", |editor, actor, selected| {
        let (question, own) = (format!("What does {actor} reach for?"), actor.clone());
        let add = move |editor: &mut Editor, to| {
            let (start, fade_in, fade_out) = (editor.now(), REACHING, REACHING);
            let clip = Clip { start, duration: 2.0, fade_in, fade_out, ..default() };
            add_clip_of(editor, Some(&actor), clip, &Reach::to(to));
        };
        match selected {
            Some(thing) => add(editor, TargetRef::Entity(thing)),
            None => pick_target(editor, &question, own, add),
        }
    });
}

pub(super) fn attach(editor: &mut Editor) {
    with_actor(editor, "Which prop?", |editor, prop| {
        let prop = prop.to_owned();
        pick(editor, "On what?", List::Holders, None, move |editor, holder| {
            // A click on somebody means their hand.
            let (own, holder) = (holder.to_owned(), holder.to_owned());
            let find = move |world: &mut World| {
                let actor = find_named(world, &own).map(|it| Actor::of(world, it))?;
                actor.bone(Bone::RightHand).filter(|_| actor.character.is_somebody())
            };
            editor.with_world(find, move |editor, hand| {
                let to =
                    hand.map_or(holder.clone(), |_| format!("{holder}/{}", Bone::RightHand.name()));
                let clip = Clip { start: editor.now(), duration: 2.0, fade_in: TURN, ..default() };
                add_clip_of(
                    editor,
                    Some(&prop),
                    clip,
                    &Attach { then: AfterRide::Keep, ..Attach::to(to) },
                );
            });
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
    expect_walk(editor, actor);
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

/// Makes the walk `item` last as long as it takes at its walker's own pace.
pub fn fit_walk(editor: &mut Editor, item: Item) {
    direct(editor, "Fit the walk", Gesture::Single, move |all| all.fit_walk(item), |_, _| {});
}

/// What a click has found.
struct Found {
    target: TargetRef,
    point: Vec3,
    /// Metres before it at which a walk stops. One to a thing ends beside that by itself.
    stop_short: f32,
}

/// Answers a click in the picture along `ray`, while something is being placed.
pub fn place(editor: &mut Editor, ray: Ray3d) {
    let Some(placing) = editor.workspace.placing.clone() else { return };
    let name = match &placing {
        Placing::Camera(foot) => return super::filming::place_camera(editor, *foot, ray),
        Placing::Walk { actor, .. } => Some(actor.clone()),
        // A mark has no body to hold above the floor.
        Placing::Handle(Item::Clip { track, .. })
            if editor.sequence().tracks.get(*track).is_some_and(|it| it.kind == Mark::NAME) =>
        {
            None
        }
        Placing::Handle(item) => editor.target_of(*item),
    };
    let find = move |world: &mut World| {
        let own = name.and_then(|name: String| find_named(world, &name));
        let (point, other) = catalog::place_on(world, ray, own)?;
        let (point, name) =
            (point.map(tidy), other.and_then(|it| catalog::name_for(world, it).ok()));
        let is_somebody = other.is_some_and(|it| Actor::of(world, it).character.is_somebody());
        let stop_short = if is_somebody { TALKING_DISTANCE } else { 0.0 };
        Some(Found {
            target: name.map_or(TargetRef::Point(point), TargetRef::Entity),
            point,
            stop_short,
        })
    };
    editor.with_world(find, move |editor, found| match (found, placing) {
        (None, _) => editor.session.warn("There is no ground there."),
        (Some(found), Placing::Walk { actor, clip, gesture }) => {
            add_place(editor, actor, clip, gesture, found)
        }
        (_, Placing::Camera(_)) => {}
        (Some(found), Placing::Handle(item)) => {
            editor.workspace.placing = None;
            editor.apply(Edit::MoveHandle { item, index: 0, place: found.point });
        }
    });
}

fn add_place(editor: &mut Editor, actor: String, item: Option<Item>, gesture: u64, found: Found) {
    let extend = |walk: &mut Walk| {
        walk.to.push(found.target.clone());
        walk.stop_short = found.stop_short;
    };
    let (longer, walker) =
        (item.map(|item| (item, editor.clip_change(item, extend))), actor.clone());
    let mut first = Walk::default();
    extend(&mut first);
    let give = move |all: &mut Directions| {
        let Some((item, edit)) = longer else {
            let start = all.rise(&walker, all.now)?;
            return all.walk(&walker, start, &first, None);
        };
        // The way so far keeps the time that the designer has given it.
        let (end, before) = (all.clip(item)?.end(), all.natural_secs(item)?);
        all.make(edit?)?;
        let more = (all.natural_secs(item)? - before).max(0.0);
        all.end_at(item, all.frame_from(end + more))
    };
    direct(editor, "Add a walk", Gesture::Adds(gesture), give, move |editor, _| {
        let clip = Some(editor.session.selection);
        editor.workspace.placing = Some(Placing::Walk { actor, clip, gesture });
        editor.session.say("Click the next place. Enter ends the walk.");
    });
}
