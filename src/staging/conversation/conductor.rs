//! Taking a conversation through its queue: from its first line to its end.

use std::mem;

use bevy::prelude::*;

use super::{
    Conversation, LastConversation, LineEnded,
    commands::Beat,
    crew,
    planner::Need,
    talk::{GLANCE, Talk},
};
use crate::{
    base::{lend::lend, schedules::Awake},
    camera::{CameraHandoff, is_2d},
    dialogue::Earshot,
    playback::{
        ActiveClips, Billing, FinishReason, Improvised, Moment, Playhead, Rewrite, Take,
        TakeCommands, TakeEnded, TakeOutcome, TakeTimeline, Told, announce,
        screen::{DirectorState, ScreenOwner},
    },
    timeline::kind::{Preload, TrackKind},
    tracks::Wait,
};

/// Seconds of silence before a line, in which its shot is found.
pub(super) const PAUSE: f32 = 0.15;
/// Seconds before the last has arrived at which a line may begin, and the longest that it waits for that.
const WITHIN_CALL: f32 = 0.5;
const LONGEST_APPROACH: f32 = 8.0;
/// Frames for which a skip waits for the game's next line, before it ends the conversation.
const SKIP_PATIENCE: u32 = 4;
/// Lines that a skip passes in one frame, so that a source with no end cannot hang the game.
const MOST_SKIPPED: usize = 64;

/// Runs `work` with the state of `entity`, which is out of the world meanwhile.
fn with_talk<R>(
    world: &mut World,
    entity: Entity,
    work: impl FnOnce(&mut World, &mut Talk) -> R,
) -> Option<R> {
    let mut talk = mem::take(&mut *world.get_mut::<Talk>(entity)?);
    let result = work(world, &mut talk);
    *world.get_mut::<Talk>(entity)? = talk;
    Some(result)
}

/// The cutscene that is at a wait, and so can hand over.
fn waiting_cutscene(world: &World) -> Option<Entity> {
    let take = world
        .resource::<DirectorState>()
        .take
        .filter(|&it| world.get::<Improvised>(it).is_none())?;
    let mut waits =
        world.get_resource::<ActiveClips<Wait>>().into_iter().flat_map(|all| all.iter());
    (world.get::<Playhead>(take)?.is_waiting() || waits.any(|it| it.take == take)).then_some(take)
}

fn has_cutscene(world: &World) -> bool {
    world.try_query::<&Take>().is_some_and(|mut all| all.iter(world).any(Take::has_camera))
}

/// Makes the conversation a take, once it has something to say.
pub(super) fn open(world: &mut World, entity: Entity) {
    if !world.contains_resource::<ScreenOwner>() {
        return error!("a conversation cannot play: the app has no `DirectorPlugin`");
    }
    world.resource_mut::<Awake>().wake();
    let Some((conversation, talk)) =
        world.get::<Conversation>(entity).zip(world.get::<Talk>(entity))
    else {
        return;
    };
    let is_spoken = |it: &&Beat| !matches!(it, Beat::Join(_) | Beat::Leave(_));
    let host = waiting_cutscene(world).filter(|_| conversation.has_camera);
    match conversation.queue.iter().find(is_spoken) {
        _ if world.get::<Take>(entity).is_some() || talk.is_closing => {}
        _ if talk.awaits_host && host.is_none() && has_cutscene(world) => {}
        Some(Beat::End) => {
            _ = world.get_mut::<Talk>(entity).map(|mut talk| talk.host = host);
            dismiss(world, entity)
        }
        Some(_) => begin(world, entity, host),
        None => {}
    }
}

/// Makes the conversation a take now.
pub(super) fn begin(world: &mut World, entity: Entity, host: Option<Entity>) {
    let Some(Conversation { mut people, has_camera, name, .. }) =
        world.get::<Conversation>(entity).cloned()
    else {
        return;
    };
    people.retain(|&it| world.get_entity(it).is_ok());
    let (camera, picture) =
        lend(world, |world, it: &mut CameraHandoff| (it.find_gameplay(world), it.picture()));
    let opening = with_talk(world, entity, |world, talk| {
        (talk.has_camera, talk.host) = (has_camera, host);
        talk.is_flat = camera.is_some_and(|it| is_2d(world, it));
        talk.recast(world, &people);
        let roles = || Vec::from_iter(talk.members.iter().map(|it| it.role.as_str())).join(" and ");
        talk.score.name = name.unwrap_or_else(roles);
        crew::hold_picture(talk, picture.filter(|_| has_camera));
        (talk.score.playing(0.0), talk.casting.clone())
    });
    let Some((sequence, casting)) = opening else { return };
    let billing = match host {
        Some(host) => Billing::GuestOf(host),
        None if has_camera => Billing::Cutscene,
        None => {
            world.entity_mut(entity).insert_if_new(Earshot::default());
            Billing::WithoutCamera
        }
    };
    Improvised::start(world, entity, &sequence, casting, billing);
}

pub(super) fn conduct_all(
    world: &mut World,
    all: &mut QueryState<Entity, With<Conversation>>,
    mut entities: Local<Vec<Entity>>,
) {
    entities.extend(all.iter(world));
    for entity in entities.drain(..) {
        match world.get::<Playhead>(entity) {
            Some(_) => conduct(world, entity),
            None if world.get::<Talk>(entity).is_some_and(|it| it.awaits_host) => {
                open(world, entity)
            }
            None => {}
        }
    }
}

/// Why a conversation stops going through its queue in this frame.
enum Halt {
    /// The game is to hear of this first, since it may answer with the next line.
    LineOver(Box<LineEnded>),
    Waiting,
    Over(FinishReason),
}

fn conduct(world: &mut World, entity: Entity) {
    let Some((now, step)) = world
        .get::<Playhead>(entity)
        .zip(world.get::<Moment>(entity))
        .map(|(it, at)| (it.secs(), at.step))
    else {
        return;
    };
    let mut told = world
        .get_mut::<Improvised>(entity)
        .map(|mut it| mem::take(&mut it.told))
        .unwrap_or_default();
    _ = world
        .get_mut::<Talk>(entity)
        .map(|mut it| (it.now, it.clock) = (now, it.clock + f64::from(step)));
    let mut over = None;
    for _ in 0..MOST_SKIPPED {
        match with_talk(world, entity, |world, talk| {
            go_on(world, entity, talk, &mem::take(&mut told))
        }) {
            Some(Halt::LineOver(ended)) => announce(world, *ended),
            Some(Halt::Over(reason)) => over = Some(reason),
            Some(Halt::Waiting) => break,
            None => return,
        }
        // An observer may have stopped it.
        if over.is_some() || world.get::<Playhead>(entity).is_none() {
            break;
        }
    }
    let news = with_talk(world, entity, |world, talk| {
        let motions = over.is_none().then(|| crew::work(world, entity, talk)).flatten();
        talk.score.has_news.then(|| {
            (talk.score.playing(now), talk.casting.clone(), talk.shot_change.take(), motions)
        })
    });
    if let Some((sequence, casting, shot, motions)) = news.flatten() {
        Improvised::rewrite(world, entity, Rewrite { sequence: &sequence, casting, shot, motions });
        // So that a gesture of another rig's is fitted on another thread.
        let timeline =
            world.get::<TakeTimeline>(entity).filter(|_| !sequence.actors.is_empty()).cloned();
        timeline.into_iter().for_each(|it| _ = it.preload(world));
    }
    over.into_iter().for_each(|reason| Improvised::end(world, entity, reason));
}

/// Takes in what it has been `told`, and starts on the next beat if the last is over.
fn go_on(world: &mut World, entity: Entity, talk: &mut Talk, told: &[Told]) -> Halt {
    if talk.host.is_some_and(|host| world.resource::<DirectorState>().take != Some(host)) {
        return Halt::Over(FinishReason::Interrupted);
    }
    if !drop_despawned(world, entity, talk) {
        return Halt::Over(FinishReason::Interrupted);
    }
    let is_asking = talk.turn.as_ref().is_some_and(|it| matches!(it.beat, Beat::Ask(_)));
    if told.contains(&Told::Skip)
        && (!is_asking || told.iter().any(|it| matches!(it, Told::Chose(_))))
    {
        talk.skipping = Some(0);
    }
    if let Some(turn) = &talk.turn {
        let is_hurried = told.contains(&Told::Continue) && talk.now >= turn.start;
        let (is_over, is_skipped) = match turn.beat {
            Beat::Say { speaker, .. } => {
                let is_cut = talk.skipping.is_some()
                    || speaker.is_some_and(|it| world.get_entity(it).is_err());
                (is_cut || is_hurried || talk.now >= turn.end, is_cut)
            }
            // With no option open, the playhead passes it.
            _ => {
                (told.iter().any(|it| matches!(it, Told::Chose(_))) || talk.now >= turn.end, false)
            }
        };
        if !is_over {
            return Halt::Waiting;
        } else if let Some(Beat::Say { speaker, line, .. }) = talk.end_turn() {
            return Halt::LineOver(
                LineEnded { conversation: entity, speaker, line: line.line, is_skipped }.into(),
            );
        }
    }
    next_beat(world, entity, talk)
}

/// Says whether enough people are left.
fn drop_despawned(world: &mut World, entity: Entity, talk: &mut Talk) -> bool {
    let is_gone = |it: &Entity| world.get_entity(*it).is_err();
    let Some(conversation) =
        world.get::<Conversation>(entity).filter(|it| it.people.iter().any(is_gone))
    else {
        return true;
    };
    let people: Vec<_> = conversation.people.iter().copied().filter(|it| !is_gone(it)).collect();
    talk.recast(world, &people);
    let are_enough = people.len() >= 2;
    _ = world.get_mut::<Conversation>(entity).map(|mut it| it.people = people);
    are_enough
}

fn next_beat(world: &mut World, entity: Entity, talk: &mut Talk) -> Halt {
    loop {
        if talk.is_closing {
            return if talk.skipping.is_some() {
                Halt::Over(FinishReason::Skipped)
            } else {
                Halt::Waiting
            };
        }
        let Some(mut conversation) = world.get_mut::<Conversation>(entity) else {
            return Halt::Waiting;
        };
        let Some(beat) = conversation.queue.pop_front() else {
            let is_fed = conversation.is_fed;
            talk.skipping = talk.skipping.map(|frames| frames.saturating_add(1));
            if talk.skipping.is_some_and(|frames| frames > SKIP_PATIENCE && !is_fed) {
                return Halt::Over(FinishReason::Skipped);
            } else if talk.skipping.is_none() {
                crew::gather(talk, None);
            }
            return Halt::Waiting;
        };
        talk.skipping = talk.skipping.map(|_| 0);
        let newcomer = match beat {
            Beat::Join(person) => Some(person),
            Beat::Say { speaker, .. } => speaker.filter(|_| talk.skipping.is_none()),
            Beat::Leave(person) => {
                conversation.people.retain(|it| *it != person);
                None
            }
            Beat::Ask(_) | Beat::End => None,
        };
        let is_there = |world: &World, it: Entity| world.get_entity(it).is_ok();
        if let Some(person) = newcomer.filter(|&it| is_there(world, it)) {
            _ = world.get_mut::<Conversation>(entity).map(|mut it| it.admit(person));
        }
        world.get::<Conversation>(entity).into_iter().for_each(|it| talk.recast(world, &it.people));
        match beat {
            Beat::Join(_) | Beat::Leave(_) => {}
            Beat::End => close_down(talk),
            Beat::Say { speaker, line, .. }
                if talk.skipping.is_some() || speaker.is_some_and(|it| !is_there(world, it)) =>
            {
                return Halt::LineOver(
                    LineEnded { conversation: entity, speaker, line: line.line, is_skipped: true }
                        .into(),
                );
            }
            beat => {
                talk.skipping = None;
                if is_ready(world, talk, &beat) {
                    start_turn(world, talk, beat);
                } else if let Some(mut conversation) = world.get_mut::<Conversation>(entity) {
                    conversation.queue.push_front(beat);
                }
                return Halt::Waiting;
            }
        }
    }
}

/// Whether the people have their marks, and the recording has come.
fn is_ready(world: &mut World, talk: &mut Talk, beat: &Beat) -> bool {
    let mut preload = Preload::new(world);
    if let Beat::Say { line, .. } = beat {
        line.line.preload_clip(&mut preload);
    }
    talk.loading = preload.kept;
    crew::gather(talk, Some(beat));
    preload.is_ready && !talk.crew.is_gathering(talk.clock)
}

fn start_turn(world: &World, talk: &mut Talk, beat: Beat) {
    let has_speaker = !matches!(beat, Beat::Say { speaker, .. } if speaker.is_none_or(|it| talk.member(it).is_none()));
    let focus = talk.focus_of(Some(&beat)).filter(|_| has_speaker);
    let arrival = talk.all_arrived() - WITHIN_CALL;
    let pause = if talk.lines == 0 { 0.0 } else { PAUSE };
    let start = arrival.clamp(talk.now + pause, talk.now + LONGEST_APPROACH);
    let need = match &beat {
        Beat::Say { line, .. } => talk.say(world, beat.clone(), line, focus, start),
        Beat::Ask(choice) => {
            talk.ask(choice.clone(), start);
            Need::Subject { secs: 2.0, pinned: None, is_brief: false }
        }
        _ => return,
    };
    talk.keep_going_until(talk.all_arrived().max(talk.crew.still_from));
    if let Some(focus) = focus {
        talk.attend(Some(focus));
        // A shot is planned for where people will stand, so a cut while they walk might cross their line.
        let cut = start.max(talk.all_arrived()).max(talk.now + PAUSE);
        talk.crew.order(need, focus, talk.clock + f64::from(cut - talk.now));
        talk.pair = focus.other.map(|other| [focus.subject, other]);
    }
}

/// Lets everybody look away, and has the take play out.
fn close_down(talk: &mut Talk) {
    talk.is_closing = true;
    talk.attend(None);
    talk.score.finish_at(talk.all_arrived().max(talk.now + GLANCE));
    if let Some(focus) = talk.focus_of(None) {
        talk.crew.order(Need::WayHome, focus, talk.clock + f64::from(PAUSE));
    }
}

/// An entity that is somewhere in the world is the game's, and only stops being a conversation.
fn dismiss(world: &mut World, entity: Entity) {
    match world.get_entity_mut(entity) {
        Ok(mut own) if own.contains::<Transform>() => _ = own.remove::<(Conversation, Talk)>(),
        Ok(own) => own.despawn(),
        Err(_) => {}
    }
}

pub(super) fn close(ended: On<TakeEnded>, mut talks: Query<&mut Talk>, mut commands: Commands) {
    let entity = ended.take;
    let Ok(mut talk) = talks.get_mut(entity) else { return };
    let is = |reason| matches!(ended.outcome, TakeOutcome::Finished(it) if it == reason);
    // Its successor has the cutscene's screen now.
    talk.host.take_if(|_| is(FinishReason::Replaced));
    (talk.is_closing, talk.skipping) = (true, is(FinishReason::Skipped).then_some(0));
    commands.queue(move |world: &mut World| dismiss(world, entity));
}

/// However a conversation ends, its cutscene goes on, and what it played is kept for the editor.
pub(super) fn wrap_up(
    gone: On<Remove, Conversation>,
    talks: Query<(&Talk, Has<Take>)>,
    mut commands: Commands,
) {
    let Ok((talk, is_playing)) = talks.get(gone.entity) else { return };
    if let Some(mut host) = talk.host.and_then(|it| commands.get_entity(it).ok()) {
        _ = if talk.skipping.is_some() { host.skip_take() } else { host.continue_take() };
    }
    if talk.has_camera && talk.lines > 0 {
        commands.insert_resource(LastConversation {
            sequence: talk.score.played(talk.now),
            casting: talk.casting.clone(),
        });
    }
    let mut entity = commands.entity(gone.entity);
    entity.try_remove::<Talk>();
    if is_playing {
        entity.try_remove::<Take>();
    }
}
