//! Copying items, and pasting them at another time or into another sequence.

use super::{
    cutting, groups, items, keys,
    numbers::{one_frame, tidy},
    outcome::{GONE, Refusal},
    selection::{EditorSelection as Item, KeyTrack},
    shots,
};
use crate::{sequence::*, timeline::kind::TrackKinds};

/// A copy of one item, with what it needs to find its lane again.
#[derive(Clone, Debug, PartialEq)]
enum Copied {
    Shot(Box<Shot>),
    CameraKey(Key),
    /// The key, and the unit of its value.
    LensKey(ScalarKey, LensUnit),
    Text(TextBlock),
    Marker(Marker),
    Cue(TargetRef, ActorCue),
    /// The clip's track, with no clips in it.
    Clip(Track, Clip),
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
        let copy = |item| {
            let offset = items::span(sequence, item)?.start - first;
            Some((
                offset,
                match item {
                    Item::None | Item::Entity(_) => return None,
                    Item::Shot(index) => Copied::Shot(Box::new(sequence.shots[index].clone())),
                    Item::Key { shot, track: KeyTrack::Camera, key } => {
                        Copied::CameraKey(sequence.shots[shot].camera_keys()[key])
                    }
                    Item::Key { shot, track: KeyTrack::Lens, key } => {
                        let fov = &sequence.shots[shot].lens.fov;
                        Copied::LensKey(fov.track().keys[key], fov.unit())
                    }
                    Item::Text(index) => Copied::Text(sequence.texts[index].clone()),
                    Item::Marker(index) => Copied::Marker(sequence.markers[index].clone()),
                    Item::ActorCue { track, cue } => Copied::Cue(
                        sequence.actors[track].target.clone(),
                        sequence.actors[track].cues[cue].clone(),
                    ),
                    Item::Clip { track, clip } => {
                        let Track { kind, target, mute, clips } = &sequence.tracks[track];
                        Copied::Clip(
                            Track {
                                kind: kind.clone(),
                                target: target.clone(),
                                mute: *mute,
                                clips: Vec::new(),
                            },
                            clips[clip].clone(),
                        )
                    }
                },
            ))
        };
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
            Copied::Shot(shot) => Some((*offset, offset + shot.duration)),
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

/// Appends `item`, and gives its index.
fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

impl Copied {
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
            Self::Shot(shot) => {
                Item::Shot(keys::insert(&mut sequence.shots, Shot { start, ..*shot }, |shot| {
                    shot.start
                }))
            }
            Self::Text(text) => Item::Text(push(&mut sequence.texts, TextBlock { start, ..text })),
            Self::Marker(marker) => {
                Item::Marker(push(&mut sequence.markers, Marker { time: start, ..marker }))
            }
            Self::Cue(target, cue) => {
                let track = sequence.actors.iter().position(|actor| actor.target == target);
                let track = track.unwrap_or_else(|| {
                    push(&mut sequence.actors, ActorTrack { target, cues: Vec::new() })
                });
                Item::ActorCue {
                    track,
                    cue: push(&mut sequence.actors[track].cues, ActorCue { start, ..cue }),
                }
            }
            Self::Clip(lane, clip) => {
                let track = sequence.tracks.iter().position(|track| {
                    (&track.kind, &track.target, track.mute)
                        == (&lane.kind, &lane.target, lane.mute)
                });
                let track = track.unwrap_or_else(|| push(&mut sequence.tracks, lane));
                Item::Clip {
                    track,
                    clip: push(&mut sequence.tracks[track].clips, Clip { start, ..clip }),
                }
            }
        })
    }
}
