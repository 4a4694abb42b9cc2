//! The actor cues of all takes.

use std::sync::Arc;

use bevy::{
    ecs::{
        entity::{Entities, EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
    },
    prelude::*,
};

use crate::{
    base::{
        driven::{Directed, DrivenFields},
        refill::{Refill, Spares},
        schedules::{DirectorSchedule, FilmStep, TickStep},
    },
    playback::{ClipsInPlay, Moment, Survey, TakeTimeline, Withdrawn, names::Bindings},
    sequence::{ActorCue, BodyPart, TargetRef},
    speech::{MouthShape, Utterance},
    timeline::{Cue, Route, kind::TrackKinds},
};

/// The actor cues under the playheads in this frame.
///
/// Where two takes cue one actor, the loser's cues have only the weight that the winner's leave.
#[derive(Resource, Reflect, Clone, Debug, Default)]
#[reflect(Resource, Default)]
pub struct ActiveActorCues {
    /// Take by take, the cutscene's last, and each take's in document order.
    pub cues: Vec<ActiveActorCue>,
}

/// An actor cue that is running.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ActiveActorCue {
    /// Its track's place in the document's `actors`, or a walk's in its `tracks`.
    pub track: usize,
    /// Its place in that track.
    pub cue_index: usize,
    /// Who performs, as the document says it.
    pub target: TargetRef,
    /// The entity that performs. `None` unless the target is in the world.
    pub entity: Option<Entity>,
    /// Its weight, from 0 to 1.
    pub weight: f32,
    /// Seconds since its start, not scaled by its speed. Slow motion slows them, and a walk's go by the distance.
    pub local_time: f32,
    /// The cue itself.
    pub cue: ActorCue,
    /// The take that it belongs to.
    pub take: Option<Entity>,
    /// Whether the playhead came here by a start, a seek, a wrap or a branch.
    pub jumped: bool,
    /// Whether it is the animation of a [`Walk`](crate::tracks::Walk).
    pub is_walk: bool,
}

/// Somebody who is speaking.
pub(crate) struct Talker {
    pub actor: Entity,
    pub take: Entity,
    /// Seconds since the line began, and that it lasts.
    pub secs: f32,
    pub length: f32,
    /// From 0 to 1, with a fade at each end of the line.
    pub weight: f32,
    /// The line's factor on all acting.
    pub acting: f32,
    /// It differs between lines, so that no two are said alike.
    pub salt: usize,
    pub mouth: MouthShape,
    pub utterance: Arc<Utterance>,
    /// Whether the game has given it a `Mouth`, which then moves alone.
    pub has_games_mouth: bool,
    /// From 0 to 1: how far it idles, with no talking clip for its arms.
    pub free_hands: f32,
}

/// Those of this frame.
#[derive(Resource, Default)]
pub(crate) struct Talkers(pub Vec<Talker>);

pub(super) fn plugin(app: &mut App) {
    app.register_type::<ActiveActorCues>()
        .init_resource::<ActiveActorCues>()
        .init_resource::<Talkers>()
        .init_resource::<Spares<ActiveActorCue>>()
        .add_systems(
            DirectorSchedule::Tick,
            (publish.in_set(TickStep::Publish), yield_to_winners.in_set(TickStep::Read)),
        )
        .add_systems(DirectorSchedule::Film, mark.in_set(FilmStep::Mark))
        .add_observer(|ended: On<Withdrawn>, mut cues: ResMut<ActiveActorCues>| {
            cues.cues.retain(|cue| cue.take != Some(ended.0))
        });
}

fn publish(
    survey: Res<Survey>,
    takes: Query<(&TakeTimeline, &ClipsInPlay, &Moment, &Bindings, &Route)>,
    entities: &Entities,
    mut cues: ResMut<ActiveActorCues>,
    mut spares: ResMut<Spares<ActiveActorCue>>,
) {
    let (has_cues, is_games) =
        (survey.kinds & TrackKinds::CUES != 0, |cue: &ActiveActorCue| cue.take.is_none());
    if !(has_cues || survey.has_cutscene) && cues.cues.iter().all(is_games) {
        return;
    }
    // What the game has put in the list itself stays, except during a cutscene.
    let mut slots = Refill::keeping(&mut cues.cues, |it| is_games(it) && !survey.has_cutscene);
    for &take in survey.takes.iter().filter(|_| has_cues) {
        let Ok((timeline, in_play, moment, bindings, route)) = takes.get(take) else { continue };
        let t = moment.probe(timeline);
        for (clip, Cue { target, cue }) in in_play.of_kind(timeline) {
            let weight = timeline.cue_weight(clip, cue, route.until(t));
            if cue.stays && weight == 0.0 && t > clip.start {
                continue;
            }
            let slot = slots.next(default);
            (slot.track, slot.cue_index) = (clip.source.track, clip.source.index);
            if (&slot.target, &slot.cue) != (target, cue) {
                (slot.target, slot.cue) = (target.clone(), cue.clone());
            }
            let actor = clip.target.and_then(|role| bindings.entities[role]);
            slot.entity = actor.filter(|&actor| entities.contains_spawned(actor));
            (slot.weight, slot.take) = (weight, Some(take));
            (slot.jumped, slot.is_walk) = (moment.jumped, false);
            slot.local_time = timeline.cue_time(clip, cue, t);
        }
    }
    slots.finish_into(&mut spares);
}

/// The weight that is left for an actor in one take, and what that take's cues have used of it.
struct Share {
    take: Option<Entity>,
    left: f32,
    used: f32,
}

fn yield_to_winners(
    survey: Res<Survey>,
    mut cues: ResMut<ActiveActorCues>,
    mut shares: Local<EntityHashMap<Share>>,
) {
    if survey.takes.len() < 2 || cues.cues.iter().all(|cue| cue.take.is_none()) {
        return;
    }
    shares.clear();
    for cue in cues.cues.iter_mut().rev() {
        let Some(actor) = cue.entity else { continue };
        let share = shares.entry(actor).or_insert(Share { take: cue.take, left: 1.0, used: 0.0 });
        if share.take != cue.take {
            *share = Share { take: cue.take, left: (share.left - share.used).max(0.0), used: 0.0 };
        }
        cue.weight *= share.left;
        share.used += if cue.cue.part == BodyPart::Whole { cue.weight } else { 0.0 };
    }
}

/// Marks the entities that takes have in hand.
fn mark(
    mut commands: Commands,
    cues: Res<ActiveActorCues>,
    unmarked: Query<(), Without<Directed>>,
    undriven: Query<Entity, (With<Directed>, Without<DrivenFields>, Allow<Disabled>)>,
    mut cued: Local<EntityHashSet>,
) {
    cued.clear();
    cued.extend(cues.cues.iter().filter(|cue| cue.take.is_some()).filter_map(|cue| cue.entity));
    for &actor in cued.iter().filter(|&&actor| unmarked.contains(actor)) {
        commands.entity(actor).try_insert(Directed);
    }
    for entity in undriven.iter().filter(|entity| !cued.contains(entity)) {
        commands.entity(entity).try_remove::<Directed>();
    }
}
