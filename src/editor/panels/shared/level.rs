//! What the editor knows of the game's world: the sequence's cast, its problems, and the selected entity.

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
    world_serialization::WorldInstanceReady,
};

use super::{
    animations::Animations,
    catalog,
    clip_places::{ClipPlaces, Foreseen},
    set_work::{Effort, with_set},
    workspace::{Page, Redraw, Workspace},
};
use crate::{
    base::{
        driven::{Value, keyable_fields},
        hierarchy::{parent_transform, rotation_of, world_transform},
    },
    character::{Actor, is_primitive},
    editor::authoring::field_keys::MORPH_TARGETS,
    editor::{
        authoring::{EditorSelection, clips::lane_of, cues::cue_at},
        viewfinder::{AssetRoots, Controls, ViewfinderSession},
        voices::recording_problems,
    },
    exchange::interchange::missing_translations,
    playback::{
        names::{find_all, find_named},
        stand_ins::StandingIn,
    },
    sequence::{
        Problem, SequenceAsset,
        eval::{EvalCtx, missing_name, review},
    },
    staging::cinematography::{ScreenAspects, SetCheck},
    timeline::kind::{TrackKind, TrackKinds},
    tracks::StandIn,
};

#[derive(Resource, Default)]
pub struct Level {
    /// In order of name.
    pub cast: Vec<CastMember>,
    /// The errors first.
    pub problems: Vec<Problem>,
    pub selected: Option<SelectedEntity>,
    /// Those of the selected clip.
    pub places: ClipPlaces,
    /// Seconds that the animation of the selected cue lasts.
    pub animation_secs: Option<f32>,
    /// The revision that the cast and the problems are of. Turning the page looks again, since the world may have changed.
    reviewed: Option<(u64, Page)>,
    /// A revision, and the problems that the set showed. They are looked for while the Problems page is up.
    on_set: (u64, Vec<Problem>),
    /// How many of `problems` needed no set.
    own_problems: usize,
    is_checking_set: bool,
}

/// A name that the sequence needs an entity for.
pub struct CastMember {
    pub name: String,
    pub entity: Option<Entity>,
    pub has_parent: bool,
    pub is_somebody: bool,
    /// Whether the sequence makes it, so that it is there only some of the time.
    pub is_spawned: bool,
}

#[derive(Clone)]
pub struct SelectedEntity {
    pub entity: Entity,
    /// What a track calls it, or why no track can.
    pub name: Result<String, String>,
    pub transform: Option<Transform>,
    /// The space that `transform` is in.
    pub parent: GlobalTransform,
    pub fields: Vec<(String, Value)>,
    /// Its morph targets, by the paths that key them, with their weights now.
    pub morph_targets: Vec<(String, Value)>,
    /// What was read from its model, if it is somebody.
    pub character: Option<std::sync::Arc<crate::character::Character>>,
    /// If it is a stand-in: its clip, and the names of its model's nodes that have meshes.
    pub stand_in: Option<(EditorSelection, StandIn)>,
    pub parts: Vec<String>,
}

impl SelectedEntity {
    pub fn is_somebody(&self) -> bool {
        self.character.as_ref().is_some_and(|it| it.is_somebody())
    }
}

/// A drag or a flight is reviewed once, when it is over.
fn is_review_due(
    level: &Level,
    workspace: &Workspace,
    session: &ViewfinderSession,
    controls: &Controls,
) -> bool {
    level.reviewed != Some((session.current.revision, workspace.page))
        && !workspace.input.is_pressing
        && !controls.is_piloting
}

/// Who is somebody is known only once a stand-in's model has come.
pub(super) fn notice_model(
    ready: On<WorldInstanceReady>,
    stand_ins: Query<(), With<StandingIn>>,
    mut level: ResMut<Level>,
    mut redraw: ResMut<Redraw>,
) {
    if stand_ins.contains(ready.entity) {
        (level.reviewed, redraw.0) = (None, true);
    }
}

pub(super) fn is_due(
    level: Res<Level>,
    workspace: Res<Workspace>,
    session: Res<ViewfinderSession>,
    controls: Res<Controls>,
) -> bool {
    let has_entity = level.selected.is_some()
        || level.places != default()
        || matches!(
            session.selection,
            EditorSelection::Entity(_)
                | EditorSelection::Clip { .. }
                | EditorSelection::ActorCue { .. }
        );
    workspace.is_open && (has_entity || is_review_due(&level, &workspace, &session, &controls))
}

pub(super) fn read(world: &mut World, mut foreseen: Local<Foreseen>) {
    select_stand_in(world);
    read_selected(world);
    let item = world.resource::<ViewfinderSession>().selection;
    if world.resource::<Redraw>().0 {
        let secs = animation_secs(world, item);
        world.resource_mut::<Level>().animation_secs = secs;
    }
    let places = ClipPlaces::of(world, item, &mut foreseen).unwrap_or_default();
    if places != world.resource::<Level>().places {
        world.resource_mut::<Level>().places = places;
        world.resource_mut::<Redraw>().0 = true;
    }
    if is_review_due(world.resource(), world.resource(), world.resource(), world.resource()) {
        review_sequence(world);
        world.resource_mut::<Redraw>().0 = true;
    }
}

fn animation_secs(world: &mut World, item: EditorSelection) -> Option<f32> {
    let sequence = &world.resource::<ViewfinderSession>().sequence;
    let (anim, actor) = (cue_at(sequence, item)?.anim.clone(), lane_of(sequence, item).entity?);
    Animations::of(world, &actor).secs(&anim)
}

fn read_selected(world: &mut World) {
    let old = world.resource_mut::<Level>().selected.take();
    let EditorSelection::Entity(entity) = world.resource::<ViewfinderSession>().selection else {
        return;
    };
    if world.get_entity(entity).is_err() {
        // A stand-in that has been given another model or name is a new entity.
        let clip = old.filter(|it| it.entity == entity).and_then(|it| it.stand_in).map(|it| it.0);
        let is_there = |item: &EditorSelection| matches!(*item, EditorSelection::Clip { track, .. } if world.resource::<ViewfinderSession>().sequence.tracks.get(track).is_some_and(|it| it.kind == StandIn::NAME));
        let selection = clip.filter(is_there).unwrap_or_default();
        world.resource_mut::<Redraw>().0 = true;
        return world.resource_mut::<ViewfinderSession>().selection = selection;
    }
    let (transform, parent) =
        (world.get::<Transform>(entity).copied(), parent_transform(world, entity));
    let old = old.filter(|old| old.entity == entity);
    let has_moved =
        old.as_ref().is_none_or(|old| (old.transform, old.parent) != (transform, parent));
    world.resource_mut::<Redraw>().0 |= has_moved;
    // Reading every component is too much work for a frame that draws nothing.
    let selected = match old {
        Some(old) if !world.resource::<Redraw>().0 => old,
        _ => {
            // It may have been given a role since.
            let name = old.map(|old| old.name).filter(Result::is_ok);
            let name = name.unwrap_or_else(|| catalog::name_for(world, entity));
            let actor = Actor::of(world, entity);
            let own = name.as_deref().ok().filter(|_| world.get::<StandingIn>(entity).is_some());
            let stand_in = own.and_then(|name| {
                stand_in_for(&world.resource::<ViewfinderSession>().sequence, name)
            });
            let parts = if stand_in.is_some() { parts(world, &actor) } else { Vec::new() };
            SelectedEntity {
                entity,
                name,
                transform,
                parent,
                stand_in,
                parts,
                fields: keyable_fields(world, Some(entity)),
                morph_targets: morph_targets(world, &actor),
                character: Some(actor.character)
                    .filter(|it| it.is_somebody() || !it.is_creature() && !it.gaps().is_empty()),
            }
        }
    };
    world.resource_mut::<Level>().selected = Some(selected);
}

fn stand_in_for(sequence: &SequenceAsset, name: &str) -> Option<(EditorSelection, StandIn)> {
    let track = sequence
        .tracks
        .iter()
        .position(|it| it.kind == StandIn::NAME && !it.mute && it.entity_name() == Some(name))?;
    Some((EditorSelection::Clip { track, clip: 0 }, sequence.tracks[track].clips.first()?.data()?))
}

fn parts(world: &World, actor: &Actor) -> Vec<String> {
    let owners = actor.entities().iter().filter(|&&it| is_primitive(world, it));
    let mut names: Vec<_> = owners
        .filter_map(|&it| Some(world.get::<Name>(world.get::<ChildOf>(it)?.parent())?.to_string()))
        .collect();
    names.sort();
    names.dedup();
    names
}

/// A stand-in's clip is on no lane, so its entity is selected in its place, as soon as there is one.
fn select_stand_in(world: &mut World) {
    let session = world.resource::<ViewfinderSession>();
    let EditorSelection::Clip { track, .. } = session.selection else { return };
    let own = session.sequence.tracks.get(track).filter(|it| it.kind == StandIn::NAME);
    if let Some(name) = own.and_then(|it| it.entity_name()).map(String::from)
        && let Some(entity) =
            find_named(world, &name).filter(|&it| world.get::<StandingIn>(it).is_some())
    {
        world.resource_mut::<ViewfinderSession>().selection = EditorSelection::Entity(entity);
        world.resource_mut::<Redraw>().0 = true;
    }
}

/// A level lists none of those of its people.
fn morph_targets(world: &World, actor: &Actor) -> Vec<(String, Value)> {
    let face = &actor.character.face;
    let mut weights = vec![None; face.targets.len()];
    for holder in face.holders.iter().filter(|_| !actor.character.only_holds_somebody()) {
        let now = world
            .get::<MorphWeights>(actor.entities()[holder.node])
            .map_or(&[][..], |it| it.weights());
        holder.targets.iter().zip(now).for_each(|(&target, &now)| weights[target] = Some(now));
    }
    let named = face.targets.iter().zip(weights);
    named.filter_map(|(it, now)| Some((MORPH_TARGETS.to_owned() + &it.name, now?.into()))).collect()
}

fn review_sequence(world: &mut World) {
    let (kinds, session) = (world.resource::<TrackKinds>(), world.resource::<ViewfinderSession>());
    let names = kinds.entity_names(&session.sequence);
    let spawned = kinds.spawned_names(&session.sequence);
    let distinct: HashSet<&str> = names.iter().map(|(_, name)| name.as_str()).collect();
    let found = find_all(world, distinct.iter().copied());
    let entities: HashMap<_, _> = distinct.into_iter().zip(found).collect();

    let is_spawned = |name: &str| {
        spawned.iter().any(|it| {
            name.strip_prefix(it).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    };
    let places: HashMap<_, _> = (entities.iter())
        .filter(|(name, entity)| entity.is_some() || is_spawned(name))
        .map(|(name, entity)| {
            (*name, entity.and_then(|it| world_transform(world, it)).unwrap_or_default())
        })
        .collect();
    let session = world.resource::<ViewfinderSession>();
    let ctx = EvalCtx {
        resolve_entity: &|name| Some(places.get(name)?.translation()),
        resolve_rotation: &|name| places.get(name).copied().map(rotation_of),
        ..EvalCtx::still(&world.resource::<Controls>().view)
    };
    let mut problems = review(&session.sequence, Some(&ctx));
    problems.extend(world.resource::<TrackKinds>().track_problems(&session.sequence));
    problems.extend(missing_translations(&session.sequence, &[]));
    let in_clips = names.iter().skip(session.sequence.names().count());
    let missing = in_clips.filter(|(_, name)| !places.contains_key(name.as_str()));
    problems.extend(missing.map(|(path, name)| missing_name(path.clone(), name)));
    problems.retain(|problem| problem.error != Some(crate::sequence::eval::BakeError::Empty));
    problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity()));

    let member = |(name, entity): (&str, Option<Entity>)| {
        let has_parent = entity.is_some_and(|entity| world.get::<ChildOf>(entity).is_some());
        let is_somebody = entity
            .and_then(|it| Actor::of_figure(world, it))
            .is_some_and(|it| it.character.is_somebody());
        CastMember {
            name: name.into(),
            entity,
            has_parent,
            is_somebody,
            is_spawned: is_spawned(name),
        }
    };
    let mut cast: Vec<_> = entities.into_iter().map(member).collect();
    cast.sort_by(|a, b| a.name.cmp(&b.name));
    let (revision, page) = (session.current.revision, world.resource::<Workspace>().page);
    let mut level = world.resource_mut::<Level>();
    level.own_problems = problems.len();
    if level.on_set.0 == revision {
        problems.extend(level.on_set.1.iter().cloned());
    }
    (level.cast, level.problems, level.reviewed) = (cast, problems, Some((revision, page)));
    if page == Page::Problems && !std::mem::replace(&mut level.is_checking_set, true) {
        check_on_set(world, revision);
    }
}

fn check_on_set(world: &mut World, revision: u64) {
    /// Seconds of a sequence that can be checked within a frame.
    const BRIEF: f32 = 20.0;
    let sequence = world.resource::<ViewfinderSession>().sequence.clone();
    let effort = if sequence.duration() <= BRIEF { Effort::Slight } else { Effort::Great };
    let (aspect, kinds) = (ScreenAspects::narrowest(world), world.resource::<TrackKinds>().clone());
    let assets = world.resource::<AssetRoots>().assets.clone();
    let check = move |set: &crate::set::Set| {
        let of_voices = recording_problems(&sequence, &assets);
        let check = SetCheck::new(set).aspects([aspect]).assets(assets).kinds(kinds);
        [check.problems_besides_names(&sequence), of_voices].concat()
    };
    with_set(world, effort, check, move |editor, found| {
        let unchecked = |error| {
            vec![Problem::warning(default(), format!("the framing is not checked: {error}"))]
        };
        let found = found.unwrap_or_else(unchecked);
        editor.update(move |level: &mut Level| {
            level.is_checking_set = false;
            match level.reviewed.filter(|(reviewed, _)| *reviewed == revision) {
                Some(_) => {
                    level.problems.truncate(level.own_problems);
                    level.problems.extend(found.iter().cloned());
                }
                None => level.reviewed = None,
            }
            level.on_set = (revision, found);
        });
    });
}
