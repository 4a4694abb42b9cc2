//! The text blocks and actor cues under the playhead.

use std::mem::take;

use bevy::prelude::*;

use crate::{
    base::curve::ClipIndex,
    sequence::{ActorCue, ActorTrack, TargetRef, TextBlock, usable_length},
};

/// A text block that is on screen.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ActiveText {
    /// Its place in the document's `texts`, or a line's in its track.
    pub index: usize,
    /// Its opacity, from 0 to 1.
    pub alpha: f32,
    /// The block itself.
    pub block: TextBlock,
    /// The take that shows it. `None` for a block that the game has put there itself.
    pub take: Option<Entity>,
    /// Whether it is the caption of a [`Line`](crate::dialogue::Line).
    pub is_line: bool,
    /// The name to show with a line. Empty for none.
    pub speaker: String,
    /// The colour of that name. With `None` it is the text's.
    pub speaker_color: Option<Color>,
    /// Whether the take is waiting at this line until the game continues.
    pub is_waiting: bool,
}

impl ActiveText {
    /// A block to show, for games that fill [`ActiveTexts`](crate::ActiveTexts) themselves.
    pub fn new(index: usize, alpha: f32, block: TextBlock) -> Self {
        Self { index, alpha, block, ..default() }
    }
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
    /// The entity that performs. Playback fills it in, if the target is in the world.
    pub entity: Option<Entity>,
    /// Its weight, from 0 to 1.
    pub weight: f32,
    /// Seconds since its start, not scaled by its speed. Slow motion slows them, and a walk's go by the distance.
    pub local_time: f32,
    /// The cue itself.
    pub cue: ActorCue,
    /// The take that it belongs to. Playback fills it in.
    pub take: Option<Entity>,
    /// Whether the playhead came here by a start, a seek, a wrap or a branch. Playback fills it in.
    pub jumped: bool,
    /// Whether it is the animation of a [`Walk`](crate::tracks::Walk).
    pub is_walk: bool,
}

#[derive(Debug)]
pub(super) struct BakedTexts {
    pub blocks: Vec<TextBlock>,
    pub index: ClipIndex<usize>,
}

impl BakedTexts {
    pub fn new(blocks: &[TextBlock]) -> Self {
        let usable = |block: &TextBlock| TextBlock {
            duration: usable_length(block.duration),
            fade_in: usable_length(block.fade_in),
            fade_out: usable_length(block.fade_out),
            style: block.style.usable(),
            ..block.clone()
        };
        Self {
            index: ClipIndex::new(blocks.iter().map(|b| b.start..b.end()).enumerate()),
            blocks: blocks.iter().map(usable).collect(),
        }
    }

    pub fn active_into(&self, t: f32, out: &mut Vec<ActiveText>) {
        refill(out, self.index.at(t), |slot| slot.index, |slot, index| self.fill(slot, index, t));
    }

    pub fn fill(&self, slot: &mut ActiveText, index: usize, t: f32) {
        let block = &self.blocks[index];
        (slot.index, slot.alpha, slot.take) = (index, block.alpha_at(t), None);
        (slot.is_line, slot.speaker_color, slot.is_waiting) = default();
        slot.speaker.clear();
        slot.block = TextBlock {
            text: reuse(&mut slot.block.text, &block.text),
            style: block.style.clone(),
            ..*block
        };
    }
}

#[derive(Debug)]
pub(super) struct BakedActors {
    pub tracks: Vec<ActorTrack>,
    pub index: ClipIndex<(usize, usize)>,
}

impl BakedActors {
    pub fn new(tracks: &[ActorTrack]) -> Self {
        let mut tracks = tracks.to_vec();
        for cue in tracks.iter_mut().flat_map(|track| &mut track.cues) {
            cue.speed = cue.usable_speed();
            for secs in [&mut cue.duration, &mut cue.fade_in, &mut cue.fade_out] {
                *secs = usable_length(*secs);
            }
        }
        let spans = tracks.iter().enumerate().flat_map(|(track, actor)| {
            let cues = actor.cues.iter().enumerate();
            cues.map(move |(index, cue)| ((track, index), cue.start..cue.end()))
        });
        Self { index: ClipIndex::new(spans), tracks }
    }

    pub fn active_into(&self, t: f32, out: &mut Vec<ActiveActorCue>) {
        let id = |slot: &ActiveActorCue| (slot.track, slot.cue_index);
        refill(out, self.index.at(t), id, |slot, cue| self.fill(slot, cue, t));
    }

    pub fn fill(&self, slot: &mut ActiveActorCue, (track, index): (usize, usize), t: f32) {
        let actor = &self.tracks[track];
        let cue = &actor.cues[index];
        (slot.track, slot.cue_index) = (track, index);
        if slot.target != actor.target {
            slot.target = actor.target.clone();
        }
        (slot.entity, slot.take, slot.jumped, slot.is_walk) = default();
        slot.weight = cue.alpha_at(t);
        slot.local_time = (t - cue.start).max(0.0);
        slot.cue = ActorCue { anim: reuse(&mut slot.cue.anim, &cue.anim), ..*cue };
    }
}

/// A copy of `text` in the memory of `old`.
fn reuse(old: &mut String, text: &String) -> String {
    let mut copy = take(old);
    copy.clone_from(text);
    copy
}

/// Makes `out` hold one filled slot for each id, in order of id.
///
/// A clip that was active before gets its old slot back, so a steady frame allocates nothing.
fn refill<T: Default, Id: Ord + Copy>(
    out: &mut Vec<T>,
    active: impl Iterator<Item = Id>,
    id_of: impl Fn(&T) -> Id,
    fill: impl Fn(&mut T, Id),
) {
    /// Slots to search for a clip's old one. The cap keeps a huge overlap from costing its square.
    const SEARCHED: usize = 256;

    let mut filled = 0;
    for id in active {
        let mut spare = out[filled..].iter().take(SEARCHED);
        match spare.position(|slot| id_of(slot) == id) {
            Some(0) => {}
            Some(offset) => out.swap(filled, filled + offset),
            None if filled == out.len() => out.push(T::default()),
            None => {}
        }
        fill(&mut out[filled], id);
        filled += 1;
    }
    out.truncate(filled);
    out.sort_unstable_by_key(id_of);
}
