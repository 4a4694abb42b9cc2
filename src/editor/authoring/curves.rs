//! Any run of keys as one kind of thing: a number over time.

use bevy::prelude::*;

use super::{
    numbers::{tidy, within},
    outcome::{GONE, Outcome, Refusal},
    selection::EditorSelection as Item,
    shots,
    tracks::changed_data,
};
use crate::{
    base::{curve::Pace, driven::Value},
    sequence::{eval::KeyedPath, *},
    timeline::kind::{DataChange, PropertyKey, TrackKinds},
};

/// One keyed number of a shot or of a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Curve {
    /// One axis of the camera keys of a shot.
    Position {
        /// The shot.
        shot: usize,
        /// 0 for x, 1 for y and 2 for z.
        axis: usize,
    },
    /// A number track of a shot.
    Number {
        /// The shot.
        shot: usize,
        /// The fields that lead to it, such as `["lens", "focus"]`.
        path: &'static [&'static str],
    },
    /// One number of the keys of a clip.
    Clip {
        /// The track.
        track: usize,
        /// The clip's place in it.
        clip: usize,
        /// Which number of each value, from 0.
        part: usize,
    },
}

/// A key of a curve.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CurveKey {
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
    kinds: &TrackKinds,
    track: usize,
    clip: usize,
) -> Option<(f32, Vec<PropertyKey>)> {
    let track = sequence.tracks.get(track)?;
    let clip = track.clips.get(clip)?;
    Some((clip.start, (kinds.get(&track.kind)?.keys)(&clip.data)?))
}

fn number_track<'a>(shot: &'a mut Shot, path: &[&str]) -> Result<&'a mut ScalarTrack, Refusal> {
    let mut tracks = shot.scalar_tracks_mut().into_iter();
    tracks.find(|(found, _)| *found == path).map(|(_, track)| track).ok_or(GONE)
}

fn set_clip_keys(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    track: usize,
    clip: usize,
    keys: Vec<PropertyKey>,
) -> Result<(), Refusal> {
    let kind = kinds.get(&sequence.tracks[track].kind).ok_or(GONE)?;
    let data = &mut sequence.tracks[track].clips[clip].data;
    *data = changed_data(data, kind, DataChange::Keys(keys))?;
    Ok(())
}

/// The nearest key, cut or marker after `t`, or with `is_forward` false before it.
pub(crate) fn neighbour(
    sequence: &SequenceAsset,
    kinds: &TrackKinds,
    t: f32,
    is_forward: bool,
) -> Option<f32> {
    let of_shots = sequence.shots.iter().flat_map(|shot| {
        let numbers = shot.scalar_tracks().into_iter().flat_map(|(_, track)| &track.keys);
        let keys = shot.camera_keys().iter().map(|key| key.time).chain(numbers.map(|key| key.time));
        let keys = keys.map(|time| shot.sequence_time(time));
        keys.filter(|t| (shot.start..shot.end()).contains(t)).chain([shot.start, shot.end()])
    });
    let of_clips = sequence.tracks.iter().enumerate().flat_map(|(track, it)| {
        let keyed =
            (0..it.clips.len()).filter_map(move |clip| clip_keys(sequence, kinds, track, clip));
        keyed.flat_map(|(start, keys)| keys.into_iter().map(move |key| start + key.time))
    });
    let sign = if is_forward { 1.0 } else { -1.0 };
    let times = of_shots.chain(of_clips).chain(sequence.markers.iter().map(|marker| marker.time));
    times
        .filter(|time| (time - t) * sign > 1e-3 && *time >= 0.0)
        .min_by(|a, b| (a * sign).total_cmp(&(b * sign)))
}

pub(crate) fn number_name(path: &[&'static str]) -> &'static str {
    match path {
        [.., "fov"] => "Field of view",
        [.., "track"] => "Focal length",
        [.., "progress"] => "Travel",
        [.., "radius"] => "Radius",
        [.., "yaw_deg"] => "Yaw",
        [.., "pitch_deg"] => "Pitch",
        [.., "roll_deg"] => "Roll",
        [.., "lead_deg"] => "Lead",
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
    Set(CurveKey),
    Remove,
}

impl Change {
    /// `write` gets a key and its new state, whose time is `clock` seconds less than on the sequence's.
    fn apply<K>(
        self,
        keys: &mut Vec<K>,
        index: usize,
        clock: f32,
        write: impl Fn(&mut K, CurveKey),
    ) -> Result<(), Refusal> {
        let local = |key: CurveKey| CurveKey { time: tidy(key.time - clock).max(0.0), ..key };
        keys.get(index).ok_or(GONE)?;
        match self {
            Self::Set(key) => write(&mut keys[index], local(key)),
            Self::Remove => _ = keys.remove(index),
        }
        Ok(())
    }
}

impl Curve {
    /// The curves of a clip, or of a shot, each with its name.
    pub(crate) fn all_of(
        sequence: &SequenceAsset,
        kinds: &TrackKinds,
        item: Item,
    ) -> Vec<(&'static str, Self)> {
        if let Item::Clip { track, clip } = item {
            let first = clip_keys(sequence, kinds, track, clip)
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
                .map(|(part, name)| (*name, Self::Clip { track, clip, part }))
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
    pub(crate) fn owner(self) -> Item {
        match self {
            Self::Position { shot, .. } | Self::Number { shot, .. } => Item::Shot(shot),
            Self::Clip { track, clip, .. } => Item::Clip { track, clip },
        }
    }

    pub(crate) fn keys(self, sequence: &SequenceAsset, kinds: &TrackKinds) -> Vec<CurveKey> {
        let of_shot = |shot: &Shot, time, value, pace| CurveKey {
            time: shot.sequence_time(time),
            value,
            pace,
        };
        match self {
            Self::Position { shot, axis } => {
                let Some(shot) = sequence.shots.get(shot).filter(|_| axis < 3) else {
                    return Vec::new();
                };
                let keys = shot.camera_keys().iter();
                keys.map(|key| of_shot(shot, key.time, key.pos[axis], key.pace())).collect()
            }
            Self::Number { shot, path } => {
                let Some(shot) = sequence.shots.get(shot) else { return Vec::new() };
                let track = shot.scalar_tracks().into_iter().find(|(found, _)| *found == path);
                let keys = track.into_iter().flat_map(|(_, track)| &track.keys);
                keys.map(|key| of_shot(shot, key.time, key.value, key.pace())).collect()
            }
            Self::Clip { track, clip, part } => {
                let (start, keys) = clip_keys(sequence, kinds, track, clip).unwrap_or_default();
                let plotted = |(index, mut key): (usize, PropertyKey)| CurveKey {
                    time: start + key.time,
                    pace: key.pace(),
                    value: numbers(&mut key.value).get(part).copied().unwrap_or(index as f32),
                };
                keys.into_iter().enumerate().map(plotted).collect()
            }
        }
    }

    /// Changes a key, which stays between its neighbours in time.
    pub(crate) fn set(
        self,
        sequence: &mut SequenceAsset,
        kinds: &TrackKinds,
        index: usize,
        change: impl FnOnce(&mut CurveKey),
    ) -> Outcome {
        let keys = self.keys(sequence, kinds);
        let mut key = *keys.get(index).ok_or(GONE)?;
        change(&mut key);
        let time_of = |index: usize| keys.get(index).map(|key| key.time);
        if key.time != keys[index].time {
            let earliest = time_of(index.wrapping_sub(1)).unwrap_or(f32::MIN) + 1e-3;
            let latest = time_of(index + 1).unwrap_or(f32::MAX) - 1e-3;
            key.time = within(key.time, earliest, latest);
        }
        self.change(sequence, kinds, index, Change::Set(key))
    }

    /// Adds a key at `time` that lies on the curve in all its parts.
    pub(crate) fn add(
        self,
        sequence: &mut SequenceAsset,
        kinds: &TrackKinds,
        time: f32,
    ) -> Outcome {
        let index = self.keys(sequence, kinds).partition_point(|key| key.time <= time);
        let like = index.saturating_sub(1);
        match self {
            Self::Position { shot, .. } => {
                let shot = sequence.shots.get_mut(shot).ok_or(GONE)?;
                let time = tidy(shot.local_time(time));
                let Rig::Keys { keys, interp } = &mut shot.rig else { return Err(GONE) };
                let like = *keys.get(like).ok_or(GONE)?;
                let (pos, rot) = KeyedPath::new(keys, *interp).map_err(|_| GONE)?.at(time);
                keys.insert(index, Key { time, pos: pos.map(tidy), rot, hold: 0.0, ..like });
            }
            Self::Number { shot, path } => {
                let shot = sequence.shots.get_mut(shot).ok_or(GONE)?;
                let time = tidy(shot.local_time(time));
                let track = number_track(shot, path)?;
                let (like, value) = (*track.keys.get(like).ok_or(GONE)?, tidy(track.sample(time)));
                track.keys.insert(index, ScalarKey { time, value, hold: 0.0, ..like });
            }
            Self::Clip { track, clip, .. } => {
                let (start, mut keys) = clip_keys(sequence, kinds, track, clip).ok_or(GONE)?;
                let (like, time) = (*keys.get(like).ok_or(GONE)?, tidy(time - start));
                let value = PropertyKey::sample(&keys, time).ok_or(GONE)?;
                keys.insert(index, PropertyKey { time, value, hold: 0.0, ..like });
                set_clip_keys(sequence, kinds, track, clip, keys)?;
            }
        }
        Ok(self.owner())
    }

    pub(crate) fn remove(
        self,
        sequence: &mut SequenceAsset,
        kinds: &TrackKinds,
        index: usize,
    ) -> Outcome {
        if self.keys(sequence, kinds).len() < 2 {
            return Err("That is the curve's only key.".into());
        }
        self.change(sequence, kinds, index, Change::Remove)
    }

    fn change(
        self,
        sequence: &mut SequenceAsset,
        kinds: &TrackKinds,
        index: usize,
        change: Change,
    ) -> Outcome {
        macro_rules! writer {
            (|$key:ident, $value:ident| $write:expr) => {
                |$key, CurveKey { time, value: $value, pace }| {
                    // A time that was not changed keeps its very digits.
                    $key.time = if (time - $key.time).abs() < 2e-4 { $key.time } else { time };
                    ($key.hold, $key.ease, $key.bezier) = (pace.hold, pace.ease, pace.bezier);
                    $write;
                }
            };
        }
        match self {
            Self::Position { shot, axis } => {
                let shot = sequence.shots.get_mut(shot).ok_or(GONE)?;
                let clock = shot.sequence_time(0.0);
                let Rig::Keys { keys, interp } = &mut shot.rig else { return Err(GONE) };
                change.apply(keys, index, clock, writer!(|key, value| key.pos[axis] = value))?;
                if keys.len() < 2 && *interp == KeyInterp::CatmullRom {
                    *interp = KeyInterp::Eased;
                }
                shots::set_window(shot, shot.in_point(), shot.duration);
            }
            Self::Number { shot, path } => {
                let shot = sequence.shots.get_mut(shot).ok_or(GONE)?;
                let clock = shot.sequence_time(0.0);
                let keys = &mut number_track(shot, path)?.keys;
                change.apply(keys, index, clock, writer!(|key, value| key.value = value))?;
            }
            Self::Clip { track, clip, part } => {
                let (start, mut keys) = clip_keys(sequence, kinds, track, clip).ok_or(GONE)?;
                change.apply(
                    &mut keys,
                    index,
                    start,
                    writer!(|key, value| numbers(&mut key.value)
                        .get_mut(part)
                        .map(|number| *number = value)),
                )?;
                set_clip_keys(sequence, kinds, track, clip, keys)?;
            }
        }
        Ok(self.owner())
    }
}
