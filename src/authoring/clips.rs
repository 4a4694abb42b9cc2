//! The timing of every sort of clip, and edits of text blocks and actor cues.

use std::ops::Range;

use super::{EditorSelection as Item, GONE, Outcome, items::Edge, one_frame, within};
use crate::sequence::{ActorCue, ActorTrack, Marker, SequenceAsset, TextBlock, usable_length};

/// Seconds that a new clip lasts.
pub(super) const NEW_CLIP: f32 = 2.0;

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

/// Evaluates `$body` with `$clip` bound to the clip that `$item` selects, whatever its type.
macro_rules! with_clip {
    ($sequence:expr, $item:expr, $get:ident, |$clip:ident| $body:expr) => {
        match $item {
            Item::Text(index) => $sequence.texts.$get(index).map(|$clip| $body),
            Item::ActorCue { track, cue } => $sequence
                .actors
                .$get(track)
                .and_then(|actor| actor.cues.$get(cue))
                .map(|$clip| $body),
            Item::Clip { track, clip } => $sequence
                .tracks
                .$get(track)
                .and_then(|track| track.clips.$get(clip))
                .map(|$clip| $body),
            _ => None,
        }
    };
}

pub(crate) fn timing(sequence: &SequenceAsset, item: Item) -> Option<Timing> {
    with_clip!(sequence, item, get, |clip| Timing {
        start: clip.start,
        duration: clip.duration,
        fade_in: clip.fade_in,
        fade_out: clip.fade_out,
    })
}

pub(crate) fn retime(
    sequence: &mut SequenceAsset,
    item: Item,
    change: impl FnOnce(&mut Timing),
) -> Outcome {
    let mut timing = timing(sequence, item).ok_or(GONE)?;
    change(&mut timing);
    with_clip!(sequence, item, get_mut, |clip| {
        Timing {
            start: clip.start,
            duration: clip.duration,
            fade_in: clip.fade_in,
            fade_out: clip.fade_out,
        } = timing;
    });
    Ok(item)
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

pub(crate) fn add_text(sequence: &mut SequenceAsset, t: f32) -> Outcome {
    sequence.texts.push(TextBlock::at(t, NEW_CLIP, "New text"));
    Ok(Item::Text(sequence.texts.len() - 1))
}

pub(crate) fn add_marker(sequence: &mut SequenceAsset, t: f32) -> Outcome {
    sequence.markers.push(Marker::at(t, "marker"));
    Ok(Item::Marker(sequence.markers.len() - 1))
}

/// Adds a cue for the actor of the cue `beside`, or else for the first actor.
pub(crate) fn add_cue(sequence: &mut SequenceAsset, t: f32, beside: Item) -> Outcome {
    if sequence.actors.is_empty() {
        sequence.actors.push(ActorTrack::entity("actor"));
    }
    let track = match beside {
        Item::ActorCue { track, .. } if track < sequence.actors.len() => track,
        _ => 0,
    };
    Ok(give_cue(sequence, track, ActorCue::at(t, NEW_CLIP, "idle")))
}

/// Gives one cue to the entity named `actor`. The other cues of its track stay with theirs.
pub(crate) fn recast(sequence: &mut SequenceAsset, item: Item, actor: &str) -> Outcome {
    let (Item::ActorCue { track, cue }, Some(_)) = (item, timing(sequence, item)) else {
        return Err(GONE);
    };
    if actor.is_empty() {
        return Err("A cue needs the Name of an entity.".into());
    }
    if sequence.actors[track].target.entity_name() == Some(actor) {
        return Ok(item);
    }
    let cue = take_cue(sequence, track, cue);
    let existing =
        sequence.actors.iter().position(|track| track.target.entity_name() == Some(actor));
    let track = existing.unwrap_or_else(|| {
        sequence.actors.push(ActorTrack::entity(actor));
        sequence.actors.len() - 1
    });
    Ok(give_cue(sequence, track, cue))
}

fn give_cue(sequence: &mut SequenceAsset, track: usize, cue: ActorCue) -> Item {
    let cues = &mut sequence.actors[track].cues;
    cues.push(cue);
    Item::ActorCue { track, cue: cues.len() - 1 }
}

/// Removes a cue, and its track with it if that was the last.
pub(super) fn take_cue(sequence: &mut SequenceAsset, track: usize, cue: usize) -> ActorCue {
    let cue = sequence.actors[track].cues.remove(cue);
    if sequence.actors[track].cues.is_empty() {
        sequence.actors.remove(track);
    }
    cue
}
