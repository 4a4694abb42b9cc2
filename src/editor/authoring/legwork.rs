//! An actor's walks and seats, and keeping it seated while the sequence's end moves.

use std::ops::Range;

use super::{numbers::SAME_TIME, selection::EditorSelection as Item};
use crate::{
    actors::{Sit, Walk},
    sequence::SequenceAsset,
    timeline::kind::TrackKind,
};

/// A `Move` or a `Sit` that is not muted.
#[derive(Clone, Debug)]
pub(crate) struct Legwork {
    pub item: Item,
    pub span: Range<f32>,
    pub is_sit: bool,
}

impl Legwork {
    /// Those of the entity named `actor`, in order of start.
    pub fn of(sequence: &SequenceAsset, actor: &str) -> Vec<Self> {
        let mut all = Vec::new();
        for (track, owner) in sequence.tracks.iter().enumerate() {
            let is_sit = owner.kind == Sit::NAME;
            if (is_sit || owner.kind == Walk::NAME)
                && !owner.mute
                && owner.entity_name() == Some(actor)
            {
                all.extend(owner.clips.iter().enumerate().map(|(clip, it)| Self {
                    item: Item::Clip { track, clip },
                    span: it.start..it.end(),
                    is_sit,
                }));
            }
        }
        all.sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
        all
    }

    pub fn has_begun(&self, t: f32) -> bool {
        self.span.start <= t + SAME_TIME
    }

    /// Whether it leaves its actor seated as the take ends.
    pub fn stays(&self, sequence: &SequenceAsset) -> bool {
        self.is_sit && self.span.end >= sequence.duration() - SAME_TIME
    }

    /// Whether it has its actor's legs at `t`.
    pub fn is_on(&self, sequence: &SequenceAsset, t: f32) -> bool {
        self.has_begun(t) && (t < self.span.end - SAME_TIME || self.stays(sequence))
    }
}

/// Those who stay seated. Without this, a longer last shot would have them get up.
pub(super) struct Sitters(Vec<Sitter>);

struct Sitter {
    actor: String,
    /// How many `Sit`s it has. With another number, its last is not the one that was noted.
    sits: usize,
}

impl Sitters {
    /// `trimmed` is a clip whose end the designer is setting.
    pub fn note(sequence: &SequenceAsset, trimmed: Option<Item>) -> Self {
        let tracks = sequence.tracks.iter().filter(|track| track.kind == Sit::NAME);
        let sitter = |actor: &str| {
            let all = Legwork::of(sequence, actor);
            all.last().filter(|it| it.stays(sequence) && Some(it.item) != trimmed)?;
            Some(Sitter { actor: actor.into(), sits: all.iter().filter(|it| it.is_sit).count() })
        };
        Self(tracks.filter_map(|track| sitter(track.entity_name()?)).collect())
    }

    /// Draws each one's `Sit` out to the sequence's end again, unless it has since been given somewhere to go.
    pub fn keep_seated(self, sequence: &mut SequenceAsset) {
        for Sitter { actor, sits } in self.0 {
            let (all, end) = (Legwork::of(sequence, &actor), sequence.duration());
            if let Some(last @ &Legwork { item: Item::Clip { track, clip }, is_sit: true, .. }) =
                all.last()
                && all.iter().filter(|it| it.is_sit).count() == sits
                && !last.stays(sequence)
                && (end - last.span.start).is_finite()
            {
                sequence.tracks[track].clips[clip].duration = end - last.span.start;
            }
        }
    }
}
