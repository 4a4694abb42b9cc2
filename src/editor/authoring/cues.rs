//! Edits of a cue that keep its animation in place, and how long its pose stays.

use super::{
    clips,
    legwork::Legwork,
    numbers::{LATEST, SAME_TIME, one_frame, tidy, within},
    outcome::{GONE, Outcome},
    selection::{Edge, EditorSelection as Item},
};
use crate::{
    sequence::{ActorCue, ActorTrack, SequenceAsset, usable_length},
    timeline::{
        TakesBody, Timeline, WorldShare,
        kind::{TrackKind, TrackKinds},
    },
    tracks::WorldSpeed,
};

pub(crate) fn cue_at(sequence: &SequenceAsset, item: Item) -> Option<&ActorCue> {
    let Item::ActorCue { track, cue } = item else { return None };
    sequence.actors.get(track)?.cues.get(cue)
}

/// The clock that animations go by. It has a timeline only if there is slow motion.
pub(super) struct AnimationClock(Option<Timeline>);

impl AnimationClock {
    pub fn of(sequence: &SequenceAsset, kinds: &TrackKinds) -> Self {
        let slows = sequence.tracks.iter().any(|track| track.kind == WorldSpeed::NAME);
        Self(slows.then(|| Timeline::of_tracks(sequence, kinds, |_| None)))
    }

    /// Seconds into its animation that `cue` is at `t`. It has nothing before its first frame.
    pub fn reached(&self, cue: &ActorCue, t: f32) -> f32 {
        let speeds = self.0.as_ref().and_then(|it| it.clips.effect::<WorldShare>());
        let passed = speeds.map_or(t - cue.start, |it| it.world_time(t) - it.world_time(cue.start));
        match (t - cue.start).abs() < SAME_TIME {
            true => cue.from,
            false => {
                tidy(within(usable_length(cue.from) + passed * cue.usable_speed(), 0.0, LATEST))
            }
        }
    }
}

pub(super) fn trim_start(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    item: Item,
    t: f32,
) -> Outcome {
    let (Item::ActorCue { track, cue }, Some(old)) = (item, cue_at(sequence, item).cloned()) else {
        return Err(GONE);
    };
    let clock = AnimationClock::of(sequence, kinds);
    clips::trim(sequence, item, Edge::Start, t)?;
    let cue = &mut sequence.actors[track].cues[cue];
    cue.from = clock.reached(&old, cue.start);
    Ok(item)
}

/// Makes two cues that play as the one did, and gives the second.
pub(super) fn split(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    item: Item,
    t: f32,
) -> Outcome {
    let (Item::ActorCue { track, cue }, Some(old)) = (item, cue_at(sequence, item).cloned()) else {
        return Err("Select a cue to split.".into());
    };
    let half_frame = one_frame(sequence) / 2.0;
    if !(old.start + half_frame..old.end() - half_frame).contains(&t) {
        return Err("Put the playhead within the cue first.".into());
    }
    let from = AnimationClock::of(sequence, kinds).reached(&old, t);
    let [before, after] = [t - old.start, old.end() - t];
    let (fade_in, fade_out) = (old.fade_in.min(before), old.fade_out.min(after));
    let first = ActorCue { duration: before, stays: false, ..old.clone() }.fades(fade_in, 0.0);
    let second = ActorCue { start: t, duration: after, from, ..old }.fades(0.0, fade_out);
    sequence.actors[track].cues.splice(cue..=cue, [first, second]);
    Ok(Item::ActorCue { track, cue: cue + 1 })
}

/// When another clip takes the body from `cue`, which is one of `actor`'s. It is infinite if none does.
pub(crate) fn taken_at(sequence: &SequenceAsset, actor: &ActorTrack, cue: &ActorCue) -> f32 {
    let tracks = sequence.actors.iter().filter(|it| it.target == actor.target);
    let cues = tracks.flat_map(|it| &it.cues).map(|it| (it.start, TakesBody::Cue(it.part)));
    let legwork = actor.target.entity_name().into_iter().flat_map(|it| Legwork::of(sequence, it));
    let takers = cues.chain(legwork.map(|it| (it.span.start, TakesBody::Legs { travels: true })));
    let later = takers.filter(|(start, takes)| *start > cue.start && takes.ends(Some(cue.part)));
    later.map(|(start, _)| start).fold(f32::INFINITY, f32::min)
}
