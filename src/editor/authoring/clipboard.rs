//! Copying items, and pasting them at another time or into another sequence.

use super::{
    cutting, groups, items, keys,
    numbers::{one_frame, tidy},
    outcome::{GONE, Refusal},
    selection::{EditorSelection as Item, KeyTrack},
    shots,
};
use crate::{sequence::*, timeline::kind::TrackKinds};

#[derive(Clone, Debug, PartialEq)]
enum Copied {
    Item(LooseItem),
    CameraKey(Key),
    /// The key, and the unit of its value.
    LensKey(ScalarKey, LensUnit),
}

/// Copies of some items of a sequence, for [`Edit::Paste`](crate::edit::Edit::Paste). Default: none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clipping(Vec<(f32, Copied)>);

impl Clipping {
    /// Copies `group`. `None` if none of it is in `sequence`.
    pub fn of(sequence: &SequenceAsset, group: &[Item]) -> Option<Self> {
        let mut group = groups::distinct(group);
        // Shots go in first, so that keys find them.
        group.sort_by_key(|item| matches!(item, Item::Key { .. }));
        let first = groups::span(sequence, &group)?.start;
        let copy =
            |item| Some((items::span(sequence, item)?.start - first, Copied::of(sequence, item)?));
        Some(Self(group.into_iter().filter_map(copy).collect()))
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    /// Adds the copies from `t` on, and gives them. Shots go in at the next cut, and push all that follows along.
    pub(super) fn paste(
        &self,
        sequence: &mut SequenceAsset,
        kinds: &TrackKinds,
        t: f32,
    ) -> Result<Vec<Item>, Refusal> {
        let t = self.make_room(sequence, kinds, t);
        let keys = self
            .0
            .iter()
            .filter(|(_, copied)| matches!(copied, Copied::CameraKey(_) | Copied::LensKey(..)));
        let (first, last) = keys.fold((f32::MAX, f32::MIN), |(first, last), (offset, _)| {
            (first.min(t + offset), last.max(t + offset))
        });
        // Keys stay together in one shot, and never land on those of the next.
        let shot = shots::under(sequence, first);
        if shot.is_some_and(|shot| last > sequence.shots[shot].end() + 1e-3) {
            return Err("Those keys would run past the end of this shot.".into());
        }
        let pasted =
            self.0.iter().map(|(offset, copied)| copied.clone().paste(sequence, t + offset, shot));
        let pasted = pasted.collect();
        shots::settle_starts(sequence);
        pasted
    }

    /// Opens a gap for the shots, and gives the time at which the whole clipping then begins.
    fn make_room(&self, sequence: &mut SequenceAsset, kinds: &TrackKinds, t: f32) -> f32 {
        let spans = self.0.iter().filter_map(|(offset, copied)| match copied {
            Copied::Item(LooseItem::Shot(shot)) => Some((*offset, offset + shot.duration)),
            _ => None,
        });
        let Some((from, to)) = spans.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1))) else {
            return t;
        };
        let first_later = sequence
            .shots
            .partition_point(|shot| shot.start < t + from - one_frame(sequence) / 2.0);
        let (earlier, later) = sequence.shots.split_at(first_later);
        let cut = earlier
            .last()
            .map_or(0.0, Shot::end)
            .max(t + from)
            .min(later.first().map_or(f32::MAX, |next| next.start));
        let push = later.first().map_or(0.0, |next| (cut + to - from - next.start).max(0.0));
        cutting::open_gap(sequence, kinds, first_later, cut, push);
        cut - from
    }
}

impl Copied {
    /// `item` must be in the sequence.
    fn of(sequence: &SequenceAsset, item: Item) -> Option<Self> {
        let SequenceAsset { shots, markers, texts, actors, tracks, .. } = sequence;
        Some(Self::Item(match item {
            Item::None | Item::Entity(_) => return None,
            Item::Key { shot, track: KeyTrack::Camera, key } => {
                return Some(Self::CameraKey(shots[shot].camera_keys()[key]));
            }
            Item::Key { shot, track: KeyTrack::Lens, key } => {
                let fov = &shots[shot].lens.fov;
                return Some(Self::LensKey(fov.track().keys[key], fov.unit()));
            }
            Item::Shot(index) => LooseItem::Shot(shots[index].clone().into()),
            Item::Text(index) => LooseItem::Text(texts[index].clone()),
            Item::Marker(index) => LooseItem::Marker(markers[index].clone()),
            Item::ActorCue { track, cue } => {
                LooseItem::Cue(actors[track].target.clone(), actors[track].cues[cue].clone())
            }
            Item::Clip { track, clip } => {
                LooseItem::of_clip(&tracks[track], &tracks[track].clips[clip])
            }
        }))
    }

    fn paste(
        self,
        sequence: &mut SequenceAsset,
        start: f32,
        index: Option<usize>,
    ) -> Result<Item, Refusal> {
        let under = index.zip(index.and_then(|index| sequence.shots.get_mut(index))).ok_or(GONE);
        Ok(match self {
            Self::CameraKey(key) => {
                let (index, shot) = under?;
                let key = Key { time: shot.local_time(start), ..key };
                let Rig::Keys { keys, .. } = &mut shot.rig else {
                    return Err("A camera key needs a keyed shot.".into());
                };
                let place = keys
                    .iter()
                    .position(|old| (old.time - key.time).abs() < 1e-3)
                    .unwrap_or_else(|| keys::insert(keys, key, |key| key.time));
                keys[place] = Key {
                    time: keys[place].time,
                    rot: key.rot.or(keys[0].rot).or(keys[keys.len() - 1].rot),
                    ..key
                };
                shots::set_window(shot, shot.in_point(), shot.duration);
                Item::Key { shot: index, track: KeyTrack::Camera, key: place }
            }
            Self::LensKey(key, unit) => {
                let (index, shot) = under?;
                let value = tidy(keys::in_unit(shot.lens.fov.unit(), unit.zoom(key.value)));
                let key = ScalarKey { time: shot.local_time(start), value, ..key };
                let track = shot.lens.fov.track_mut();
                let place = keys::key_at(track, key.time)
                    .unwrap_or_else(|| keys::insert(&mut track.keys, key, |key| key.time));
                track.keys[place] = ScalarKey { time: track.keys[place].time, ..key };
                Item::Key { shot: index, track: KeyTrack::Lens, key: place }
            }
            Self::Item(mut item) => {
                *item.timing().0 = start;
                items::add(sequence, item)
            }
        })
    }
}
