//! The timing of every sort of clip, and edits of text blocks and actor cues.

use std::ops::Range;

use super::{
    numbers::{SAME_TIME, one_frame, within},
    outcome::{GONE, Outcome},
    selection::{Edge, EditorSelection as Item},
};
use crate::sequence::{ActorCue, ActorTrack, Clip, SequenceAsset, TextBlock, usable_length};

/// Seconds that a new clip lasts.
pub(crate) const NEW_CLIP: f32 = 2.0;

/// What every kind of clip has, in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timing {
    pub start: f32,
    pub duration: f32,
    pub fade_in: f32,
    pub fade_out: f32,
}

impl Timing {
    pub fn span(&self) -> Range<f32> {
        self.start..self.start + usable_length(self.duration)
    }
}

pub(super) trait HasTiming {
    fn timing(&self) -> Timing;
    fn set_timing(&mut self, timing: Timing);
}

macro_rules! has_timing {
    ($($type:ty),*) => {$(
        impl HasTiming for $type {
            fn timing(&self) -> Timing {
                let Self { start, duration, fade_in, fade_out, .. } = *self;
                Timing { start, duration, fade_in, fade_out }
            }

            fn set_timing(&mut self, Timing { start, duration, fade_in, fade_out }: Timing) {
                (self.start, self.duration, self.fade_in, self.fade_out) = (start, duration, fade_in, fade_out);
            }
        }
    )*};
}

has_timing!(TextBlock, ActorCue, Clip);

pub(crate) fn timing(sequence: &SequenceAsset, item: Item) -> Option<Timing> {
    Some(match item {
        Item::Text(index) => sequence.texts.get(index)?.timing(),
        Item::ActorCue { track, cue } => sequence.actors.get(track)?.cues.get(cue)?.timing(),
        Item::Clip { track, clip } => sequence.tracks.get(track)?.clips.get(clip)?.timing(),
        _ => return None,
    })
}

pub(super) fn retime(
    sequence: &mut SequenceAsset,
    item: Item,
    change: impl FnOnce(&mut Timing),
) -> Outcome {
    let mut timing = timing(sequence, item).ok_or(GONE)?;
    change(&mut timing);
    match item {
        Item::Text(index) => sequence.texts[index].set_timing(timing),
        Item::ActorCue { track, cue } => sequence.actors[track].cues[cue].set_timing(timing),
        Item::Clip { track, clip } => sequence.tracks[track].clips[clip].set_timing(timing),
        _ => {}
    }
    Ok(item)
}

/// The lane of a text, a cue or a clip, by names that outlast an edit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LaneName {
    pub entity: Option<String>,
    pub contents: LaneContents,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LaneContents {
    Texts,
    Cues,
    /// Clips of the kind that has this name.
    Clips(String),
}

/// `item` must be in the sequence.
pub(crate) fn lane_of(sequence: &SequenceAsset, item: Item) -> LaneName {
    let (entity, contents) = match item {
        Item::ActorCue { track, .. } => {
            (sequence.actors[track].target.entity_name(), LaneContents::Cues)
        }
        Item::Clip { track, .. } => {
            let track = &sequence.tracks[track];
            (track.entity_name(), LaneContents::Clips(track.kind.clone()))
        }
        _ => (None, LaneContents::Texts),
    };
    LaneName { entity: entity.map(String::from), contents }
}

/// Every text, cue and clip.
pub(crate) fn all(sequence: &SequenceAsset) -> impl Iterator<Item = Item> {
    let cues = sequence.actors.iter().enumerate().flat_map(|(track, actor)| {
        (0..actor.cues.len()).map(move |cue| Item::ActorCue { track, cue })
    });
    let clips = sequence.tracks.iter().enumerate().flat_map(|(track, lane)| {
        (0..lane.clips.len()).map(move |clip| Item::Clip { track, clip })
    });
    (0..sequence.texts.len()).map(Item::Text).chain(cues).chain(clips)
}

/// What begins at `start` in `lane`.
pub(super) fn find(sequence: &SequenceAsset, lane: &LaneName, start: f32) -> Option<Item> {
    all(sequence).find(|&item| {
        timing(sequence, item).is_some_and(|timing| (timing.start - start).abs() < SAME_TIME)
            && lane_of(sequence, item) == *lane
    })
}

pub(super) fn trim(sequence: &mut SequenceAsset, item: Item, edge: Edge, t: f32) -> Outcome {
    let frame = one_frame(sequence);
    retime(sequence, item, |timing| {
        let end = match edge {
            Edge::End => t,
            Edge::Start => {
                let end = timing.span().end;
                timing.start = within(t, 0.0, end - frame);
                end
            }
        };
        timing.duration = (end - timing.start).max(frame);
    })
}

/// Gives `cue` to the entity named `actor`.
pub(super) fn add_cue(sequence: &mut SequenceAsset, actor: &str, cue: ActorCue) -> Outcome {
    if actor.is_empty() {
        return Err("A cue needs the Name of an entity.".into());
    }
    let existing =
        sequence.actors.iter().position(|track| track.target.entity_name() == Some(actor));
    let track = existing.unwrap_or_else(|| {
        sequence.actors.push(ActorTrack::entity(actor));
        sequence.actors.len() - 1
    });
    let cues = &mut sequence.actors[track].cues;
    cues.push(cue);
    Ok(Item::ActorCue { track, cue: cues.len() - 1 })
}

/// Gives one cue to the entity named `actor`. The other cues of its track stay with theirs.
pub(super) fn recast(sequence: &mut SequenceAsset, item: Item, actor: &str) -> Outcome {
    let (Item::ActorCue { track, cue }, Some(_)) = (item, timing(sequence, item)) else {
        return Err(GONE);
    };
    if sequence.actors[track].target.entity_name() == Some(actor) {
        return Ok(item);
    }
    let cue = take_cue(sequence, track, cue);
    add_cue(sequence, actor, cue)
}

/// Removes a cue, and its track with it if that was the last.
pub(super) fn take_cue(sequence: &mut SequenceAsset, track: usize, cue: usize) -> ActorCue {
    let cue = sequence.actors[track].cues.remove(cue);
    if sequence.actors[track].cues.is_empty() {
        sequence.actors.remove(track);
    }
    cue
}
