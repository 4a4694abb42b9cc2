//! What has been written of a conversation. The take plays the part of it that still matters, and the editor gets all.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::{
    sequence::{
        ActorCue, ActorTrack, Blend, Clip, SequenceAsset, Shot, ShotWindow, TargetRef, Track,
    },
    timeline::kind::TrackKind,
};

/// Seconds that something with no end yet is said to last.
const FOR_EVER: f32 = 1e6;
/// The items that are kept once they are over.
const MOST_PAST: usize = 1500;

/// Finds an item again, to end it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ItemId(u64);

#[derive(Clone)]
enum Part {
    Clip(&'static str, Clip),
    Cue(ActorCue),
    /// With the seconds that its keys take.
    Shot(Box<Shot>, f32),
}

#[derive(Clone)]
struct Item {
    id: ItemId,
    role: Option<String>,
    part: Part,
    /// Whether it still says where somebody stands, though it is over.
    is_pinned: bool,
}

impl Item {
    /// Its start and its duration.
    fn times(&mut self) -> (&mut f32, &mut f32) {
        match &mut self.part {
            Part::Clip(_, clip) => (&mut clip.start, &mut clip.duration),
            Part::Cue(cue) => (&mut cue.start, &mut cue.duration),
            Part::Shot(shot, _) => (&mut shot.start, &mut shot.duration),
        }
    }

    fn end(&mut self) -> f32 {
        let (start, duration) = self.times();
        *start + *duration
    }
}

#[derive(Default)]
pub(super) struct Score {
    pub name: String,
    live: Vec<Item>,
    past: VecDeque<Item>,
    shot: Option<ItemId>,
    count: u64,
    /// When the take is to end, once that is known.
    end: Option<f32>,
    /// Whether the take has yet to be given this version.
    pub has_news: bool,
}

impl Score {
    fn push(&mut self, role: Option<&str>, part: Part) -> ItemId {
        (self.count, self.has_news) = (self.count + 1, true);
        self.live.push(Item {
            id: ItemId(self.count),
            role: role.map(String::from),
            part,
            is_pinned: false,
        });
        ItemId(self.count)
    }

    /// A clip that lasts `secs`, which may be infinite until [`Self::end_at`]. Its fades are seconds too.
    pub fn clip<K: TrackKind>(
        &mut self,
        role: Option<&str>,
        start: f32,
        secs: f32,
        [fade_in, fade_out]: [f32; 2],
        data: K,
    ) -> ItemId {
        let clip = Track::of().clip(start, secs, data).fades(fade_in, fade_out).build().clips.pop();
        self.push(role, Part::Clip(K::NAME, clip.unwrap_or_default()))
    }

    /// As [`Self::clip`], for one that says where `role` stands until the next.
    pub fn motion<K: TrackKind>(&mut self, role: &str, start: f32, secs: f32, data: K) {
        // The last stays, since this one starts from where that ends.
        let pinned = self
            .live
            .iter_mut()
            .rev()
            .filter(|it| it.is_pinned && it.role.as_deref() == Some(role));
        pinned.skip(1).for_each(|it| it.is_pinned = false);
        self.clip(Some(role), start, secs, [0.0; 2], data);
        self.live.last_mut().into_iter().for_each(|it| it.is_pinned = true);
    }

    pub fn cue(&mut self, role: &str, cue: ActorCue) -> ItemId {
        self.push(Some(role), Part::Cue(cue))
    }

    /// Cuts to `shot` at `start`.
    pub fn cut(&mut self, start: f32, shot: Shot) {
        self.shot.into_iter().for_each(|last| self.end_at(last, start));
        let secs = shot.duration;
        self.shot =
            Some(self.push(
                None,
                Part::Shot(Shot { start, duration: f32::INFINITY, ..shot }.into(), secs),
            ));
    }

    pub fn end_at(&mut self, id: ItemId, end: f32) {
        if let Some((start, duration)) =
            self.live.iter_mut().find(|it| it.id == id).map(Item::times)
        {
            (*duration, self.has_news) = ((end - *start).max(0.0), true);
        }
    }

    /// Stops moving `role` at `now`.
    pub fn let_go(&mut self, role: &str, now: f32) {
        for item in
            self.live.iter_mut().filter(|it| it.is_pinned && it.role.as_deref() == Some(role))
        {
            let (start, duration) = item.times();
            *duration = duration.min(now - *start);
            (item.is_pinned, self.has_news) = (false, true);
        }
    }

    /// Has the take end then.
    pub fn finish_at(&mut self, end: f32) {
        (self.end, self.has_news) = (Some(end), true);
    }

    /// What the take is to play from `now` on.
    pub fn playing(&mut self, now: f32) -> SequenceAsset {
        // A rounding error must not bring back what has just been ended.
        let soon = now + 1e-6 * now.max(1.0);
        self.past.extend(self.live.extract_if(.., |it| !it.is_pinned && it.end() <= soon));
        self.past.drain(..self.past.len().saturating_sub(MOST_PAST));
        self.has_news = false;
        self.sequence(self.live.iter().cloned(), 0.0, self.end.unwrap_or(now + FOR_EVER))
    }

    /// All that is kept of it, up to `now`.
    pub fn played(&self, now: f32) -> SequenceAsset {
        let mut all: Vec<_> = self.past.iter().chain(&self.live).cloned().collect();
        all.sort_by_key(|it| it.id.0);
        let first_shot = all.iter_mut().find(|it| matches!(it.part, Part::Shot(..)));
        let from = first_shot.map_or(0.0, |it| *it.times().0);
        all.retain_mut(|it| *it.times().0 < now && it.end() > from && *it.times().1 > 0.0);
        self.sequence(all.into_iter(), from, now)
    }

    /// `items` within a stretch of the take, timed from the start of that.
    fn sequence(&self, items: impl Iterator<Item = Item>, from: f32, to: f32) -> SequenceAsset {
        let mut sequence =
            SequenceAsset { blend_out: Some(Blend::default()), ..SequenceAsset::empty(&self.name) };
        for mut item in items {
            let (start, duration) = item.times();
            if *start < from || *start + *duration > to {
                *duration = ((*start + *duration).min(to) - start.max(from)).max(0.0);
            }
            *start = (*start - from).max(0.0);
            let target = item.role.map(TargetRef::Entity);
            match item.part {
                Part::Shot(mut shot, source_length) => {
                    shot.window = (source_length > shot.duration)
                        .then_some(ShotWindow { in_point: 0.0, source_length });
                    shot.blend_in.iter_mut().for_each(|it| it.secs = it.secs.min(shot.duration));
                    sequence.shots.push(*shot);
                }
                Part::Cue(cue) => {
                    match sequence.actors.iter_mut().find(|it| Some(&it.target) == target.as_ref())
                    {
                        Some(track) => track.cues.push(cue),
                        None => sequence
                            .actors
                            .extend(target.map(|target| ActorTrack { target, cues: vec![cue] })),
                    }
                }
                Part::Clip(kind, clip) => match sequence
                    .tracks
                    .iter_mut()
                    .find(|it| it.kind == kind && it.target == target)
                {
                    Some(track) => track.clips.push(clip),
                    None => sequence.tracks.push(Track {
                        kind: kind.into(),
                        target,
                        mute: false,
                        clips: vec![clip],
                    }),
                },
            }
        }
        sequence
    }
}
