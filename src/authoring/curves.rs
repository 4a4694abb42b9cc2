//! Any run of keys as one kind of thing: a number over time.

use bevy::prelude::*;

use super::{EditorSelection as Item, GONE, Outcome, keys::tidy, shots, tracks::set_keys, within};
use crate::{
    curve::Pace,
    eval::KeyedPath,
    kind::KeyAccess,
    sequence::*,
    tracks::{PropertyKey, TrackKinds, Value},
};

/// One keyed number of a shot or of a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Curve {
    Position {
        shot: usize,
        axis: usize,
    },
    /// The number track that these fields lead to.
    Number {
        shot: usize,
        path: &'static [&'static str],
    },
    Clip {
        keys: KeyAccess,
        track: usize,
        clip: usize,
        part: usize,
    },
}

/// A key of a curve.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Knot {
    /// Seconds on the sequence's clock.
    pub time: f32,
    pub value: f32,
    pub pace: Pace,
}

/// The numbers in a value. A rotation, a colour and a switch have none, and are plotted by their timing.
fn numbers(value: &mut Value) -> &mut [f32] {
    match value {
        Value::Number(number) => std::slice::from_mut(number),
        Value::Vec2(vector) => vector.as_mut(),
        Value::Vec3(vector) | Value::Degrees(vector) => vector.as_mut(),
        Value::Vec4(vector) => vector.as_mut(),
        _ => &mut [],
    }
}

/// A clip's start, and its keys.
fn clip_keys(
    sequence: &SequenceAsset,
    access: KeyAccess,
    track: usize,
    clip: usize,
) -> Option<(f32, Vec<PropertyKey>)> {
    let clip = sequence.tracks.get(track)?.clips.get(clip)?;
    Some((clip.start, (access.read)(&clip.data)?))
}

fn number_name(path: &[&'static str]) -> &'static str {
    match path {
        [.., "fov"] => "Field of view",
        [.., "track"] => "Focal length",
        [.., "progress"] => "Travel",
        [.., "radius"] => "Radius",
        [.., "yaw_deg"] => "Yaw",
        [.., "pitch_deg"] => "Pitch",
        [.., "roll_deg"] => "Roll",
        [.., "focus"] => "Focus",
        [.., "aperture_f_stops"] => "F-stop",
        [.., "exposure_ev100"] => "Exposure",
        [.., "exposure"] => "Brighten",
        [.., "vignette"] => "Vignette",
        [.., "distortion"] => "Distortion",
        [.., "aberration"] => "Aberration",
        [.., "temperature"] => "Temperature",
        [.., "tint"] => "Tint",
        [.., "saturation"] => "Saturation",
        [.., "ramp"] => "Shake strength",
        _ => "Number",
    }
}

/// What becomes of one key.
#[derive(Clone, Copy)]
enum Change {
    Set(Knot),

    Remove,
}

impl Change {
    /// `write` gets a key and its knot, whose time is `clock` seconds less than on the sequence's.
    fn apply<K>(
        self,
        keys: &mut Vec<K>,
        index: usize,
        clock: f32,
        write: impl Fn(&mut K, Knot),
    ) -> Option<()> {
        let local = |knot: Knot| Knot { time: tidy(knot.time - clock).max(0.0), ..knot };
        keys.get(index)?;
        match self {
            Self::Set(knot) => write(&mut keys[index], local(knot)),

            Self::Remove => _ = keys.remove(index),
        }
        Some(())
    }
}

impl Curve {
    /// The curves of a clip, or of a shot, each with its name.
    pub fn all_of(
        sequence: &SequenceAsset,
        kinds: &TrackKinds,
        item: Item,
    ) -> Vec<(&'static str, Self)> {
        if let Item::Clip { track, clip } = item {
            let kind = sequence.tracks.get(track).and_then(|track| kinds.get(&track.kind));
            let Some(keys) = kind.map(|kind| kind.keys) else { return Vec::new() };
            let first = clip_keys(sequence, keys, track, clip)
                .and_then(|(_, keys)| Some(keys.first()?.value));
            let names: &[_] = match first {
                None => &[],
                Some(Value::Number(_)) => &["Value"],
                Some(Value::Degrees(_)) => &["Yaw", "Pitch", "Roll"],
                Some(mut vector @ (Value::Vec2(_) | Value::Vec3(_) | Value::Vec4(_))) => {
                    &["X", "Y", "Z", "W"][..numbers(&mut vector).len()]
                }
                Some(_) => &["Timing"],
            };
            return names
                .iter()
                .enumerate()
                .map(|(part, name)| (*name, Self::Clip { keys, track, clip, part }))
                .collect();
        }
        let Some((shot, found)) =
            item.shot().and_then(|index| Some((index, sequence.shots.get(index)?)))
        else {
            return Vec::new();
        };
        let axes = ["Camera X", "Camera Y", "Camera Z"]
            .into_iter()
            .enumerate()
            .filter(|_| !found.camera_keys().is_empty());
        let numbers = found.scalar_tracks().into_iter().filter(|(_, track)| !track.keys.is_empty());
        axes.map(|(axis, name)| (name, Self::Position { shot, axis }))
            .chain(numbers.map(|(path, _)| (number_name(path), Self::Number { shot, path })))
            .collect()
    }

    /// The shot or clip that it belongs to.
    pub fn owner(self) -> Item {
        match self {
            Self::Position { shot, .. } | Self::Number { shot, .. } => Item::Shot(shot),
            Self::Clip { track, clip, .. } => Item::Clip { track, clip },
        }
    }

    pub fn knots(self, sequence: &SequenceAsset) -> Vec<Knot> {
        let of_shot =
            |shot: &Shot, time, value, pace| Knot { time: shot.sequence_time(time), value, pace };
        let knots = match self {
            Self::Position { shot, axis } => sequence.shots.get(shot).map(|shot| {
                shot.camera_keys()
                    .iter()
                    .map(|key| of_shot(shot, key.time, key.pos[axis], key.pace()))
                    .collect()
            }),
            Self::Number { shot, path } => sequence.shots.get(shot).and_then(|shot| {
                let (_, track) =
                    shot.scalar_tracks().into_iter().find(|(found, _)| *found == path)?;
                Some(
                    track
                        .keys
                        .iter()
                        .map(|key| of_shot(shot, key.time, key.value, key.pace()))
                        .collect(),
                )
            }),
            Self::Clip { keys: access, track, clip, part } => {
                clip_keys(sequence, access, track, clip).map(|(start, keys)| {
                    let keys = keys.into_iter().enumerate();
                    keys.map(|(index, mut key)| Knot {
                        time: start + key.time,
                        pace: key.pace(),
                        value: numbers(&mut key.value).get(part).copied().unwrap_or(index as f32),
                    })
                    .collect()
                })
            }
        };
        knots.unwrap_or_default()
    }

    /// Changes a key, which stays between its neighbours in time.
    pub fn set(
        self,
        sequence: &mut SequenceAsset,
        index: usize,
        change: impl FnOnce(&mut Knot),
    ) -> Outcome {
        let knots = self.knots(sequence);
        let mut knot = *knots.get(index).ok_or(GONE)?;
        change(&mut knot);
        let time_of = |index: usize| knots.get(index).map(|knot| knot.time);
        if knot.time != knots[index].time {
            let [earliest, latest] = [
                time_of(index.wrapping_sub(1)).unwrap_or(f32::MIN) + 1e-3,
                time_of(index + 1).unwrap_or(f32::MAX) - 1e-3,
            ];
            knot.time = within(knot.time, earliest, latest);
        }
        self.change(sequence, index, Change::Set(knot))
    }

    /// Adds a key at `time` that lies on the curve in all its parts, and gives its index.
    pub fn add(self, sequence: &mut SequenceAsset, time: f32) -> Result<usize, super::Refusal> {
        let index = self.knots(sequence).partition_point(|knot| knot.time <= time);
        let like = index.saturating_sub(1);
        let added = match self {
            Self::Position { shot, .. } => sequence.shots.get_mut(shot).and_then(|shot| {
                let time = tidy(shot.local_time(time));
                let Rig::Keys { keys, interp } = &mut shot.rig else { return None };
                let (pos, rot) =
                    KeyedPath::new(keys, *interp).ok().filter(|_| !keys.is_empty())?.at(time);
                keys.insert(
                    index,
                    Key { time, pos: pos.map(tidy), rot, hold: 0.0, ..*keys.get(like)? },
                );
                Some(())
            }),
            Self::Number { shot, path } => sequence.shots.get_mut(shot).and_then(|shot| {
                let time = tidy(shot.local_time(time));
                let (_, track) =
                    shot.scalar_tracks_mut().into_iter().find(|(found, _)| *found == path)?;
                track.keys.insert(
                    index,
                    ScalarKey {
                        time,
                        value: tidy(track.sample(time)),
                        hold: 0.0,
                        ..*track.keys.get(like)?
                    },
                );
                Some(())
            }),
            Self::Clip { keys: access, track, clip, .. } => {
                clip_keys(sequence, access, track, clip).and_then(|(start, mut keys)| {
                    let time = tidy(time - start);
                    keys.insert(
                        index,
                        PropertyKey {
                            time,
                            value: PropertyKey::sample(&keys, time)?,
                            hold: 0.0,
                            ..*keys.get(like)?
                        },
                    );
                    set_keys(&mut sequence.tracks[track].clips[clip], access, keys)
                })
            }
        };
        added.map(|()| index).ok_or(GONE)
    }

    pub fn remove(self, sequence: &mut SequenceAsset, index: usize) -> Outcome {
        if self.knots(sequence).len() < 2 {
            return Err("That is the curve's only key.".into());
        }
        self.change(sequence, index, Change::Remove)
    }

    fn change(self, sequence: &mut SequenceAsset, index: usize, change: Change) -> Outcome {
        macro_rules! writer {
            (|$key:ident, $value:ident| $write:expr) => {
                |$key, Knot { time, value: $value, pace }| {
                    // A time that was not changed keeps its very digits.
                    $key.time = if (time - $key.time).abs() < 2e-4 { $key.time } else { time };
                    ($key.hold, $key.ease, $key.bezier) = (pace.hold, pace.ease, pace.bezier);
                    $write;
                }
            };
        }
        let done = match self {
            Self::Position { shot, axis } => sequence.shots.get_mut(shot).and_then(|shot| {
                let clock = shot.sequence_time(0.0);
                let Rig::Keys { keys, interp } = &mut shot.rig else { return None };
                change.apply(keys, index, clock, writer!(|key, value| key.pos[axis] = value))?;
                *interp = if keys.len() > 1 { *interp } else { KeyInterp::Eased };
                shots::set_window(shot, shot.in_point(), shot.duration);
                Some(())
            }),
            Self::Number { shot, path } => sequence.shots.get_mut(shot).and_then(|shot| {
                let clock = shot.sequence_time(0.0);
                let (_, track) =
                    shot.scalar_tracks_mut().into_iter().find(|(found, _)| *found == path)?;
                change.apply(&mut track.keys, index, clock, writer!(|key, value| key.value = value))
            }),
            Self::Clip { keys: access, track, clip, part } => {
                clip_keys(sequence, access, track, clip).and_then(|(start, mut keys)| {
                    change.apply(
                        &mut keys,
                        index,
                        start,
                        writer!(|key, value| numbers(&mut key.value)
                            .get_mut(part)
                            .map(|number| *number = value)),
                    )?;
                    set_keys(&mut sequence.tracks[track].clips[clip], access, keys)
                })
            }
        };
        done.map(|()| self.owner()).ok_or(GONE)
    }
}
