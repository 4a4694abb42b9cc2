//! Writing a saved take with its version, and reading those of every release, in any of serde's formats.

use std::collections::BTreeMap;

use bevy::{asset::AssetPath, prelude::*};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
    ser::SerializeStruct,
};

use super::{
    SavedOptions, SavedTake, Stored,
    camera::{SavedCamera, SavedView},
    cast::SavedCast,
    place::{Landmark, Place, SavedWaits, Turn, Way},
    progress::{Borrowed, Progress, SavedMotion, Seen},
};
use crate::{
    base::{clock::ClockSource, hierarchy::isometry},
    playback::{DuringCutscene, Playback, TakeRank, take::Holder},
    timeline::LoopMode,
};

/// It is text because 0.9 wrote a path first, and a format with no field names cannot tell a number from that.
const VERSION: &str = "1";

impl Serialize for SavedTake {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("SavedTake", 2)?;
        fields.serialize_field("version", VERSION)?;
        fields.serialize_field("take", &self.0)?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for SavedTake {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const FIELDS: &[&str] = &[
            "version",
            "take",
            "sequence",
            "holder",
            "serial",
            "options",
            "cast",
            "rank",
            "during_cutscene",
            "playback",
            "is_skipped",
            "progress",
            "camera",
        ];
        deserializer.deserialize_struct("SavedTake", FIELDS, AnyVersion).map(Self)
    }
}

fn check_version<E: Error>(version: &str) -> Result<(), E> {
    let refusal = || {
        E::custom(format!(
            "the saved take is version {version}, and this bevy_director reads up to {VERSION}; update the game"
        ))
    };
    (version == VERSION).then_some(()).ok_or_else(refusal)
}

struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = Stored;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a saved take")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Stored, A::Error> {
        let mut fields = Fields::deserialize(MapAccessDeserializer::new(map))?;
        fields.take.take().map_or_else(|| fields.migrate(), Ok)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Stored, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(seq: &mut A) -> Result<T, A::Error> {
            seq.next_element()?.ok_or_else(|| A::Error::custom("the saved take is cut short"))
        }
        let first: String = next(&mut seq)?;
        if first.bytes().all(|byte| byte.is_ascii_digit()) {
            return check_version(&first).and_then(|()| next(&mut seq));
        }
        let seq = &mut seq;
        Fields {
            sequence: first,
            holder: next(seq)?,
            serial: next(seq)?,
            options: next(seq)?,
            cast: next(seq)?,
            rank: next(seq)?,
            during_cutscene: next(seq)?,
            playback: next(seq)?,
            is_skipped: next(seq)?,
            progress: next(seq)?,
            camera: next(seq)?,
            ..default()
        }
        .migrate()
    }
}

/// Today's two fields, or else those that 0.9 wrote.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    #[serde(rename = "version", deserialize_with = "known_version")]
    _version: (),
    #[serde(deserialize_with = "present")]
    take: Option<Stored>,
    sequence: String,
    holder: Holder,
    serial: u64,
    options: SavedOptions,
    cast: SavedCast,
    rank: Option<TakeRank>,
    during_cutscene: Option<DuringCutscene>,
    playback: Playback,
    is_skipped: bool,
    progress: Option<OldProgress>,
    camera: Option<OldCamera>,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    check_version(&String::deserialize(deserializer)?)
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Stored>, D::Error> {
    Stored::deserialize(deserializer).map(Some)
}

#[derive(Deserialize)]
#[serde(rename = "CameraMemory")]
struct OldCamera {
    live: SavedView,
    blends_from_live: bool,
    #[serde(rename = "last_cut")]
    _last_cut: Option<usize>,
    aim: Option<Quat>,
    outgoing_aim: Option<Quat>,
}

#[derive(Deserialize)]
#[serde(rename = "Progress")]
struct OldProgress {
    course: Course,
    origin: Sighting,
    sightings: BTreeMap<String, Sighting>,
    borrowed: Vec<Borrowed>,
    /// By the id of a leg and the place of a clip.
    motions: Vec<((u32, usize), MotionInputs)>,
}

#[derive(Deserialize)]
struct Course {
    position: Position,
    waits: Waits,
    rate: f32,
    playback: Playback,
    clock: ClockSource,
    loop_mode: LoopMode,
    is_on_way_back: bool,
    branching: Branching,
}

#[derive(Deserialize)]
struct Position(f64);

#[derive(Deserialize)]
struct Waits {
    waiting_at: Option<f32>,
    waiting_behind: usize,
    repeating: Option<(f32, f32)>,
    hurries_to: Option<f32>,
    released: Option<(f32, f32)>,
    delays: Vec<Delay>,
}

#[derive(Deserialize)]
struct Delay {
    from: f32,
    at: f32,
    secs: f64,
}

#[derive(Deserialize)]
struct Branching {
    route: Route,
    #[serde(rename = "is_lost")]
    _is_lost: bool,
    #[serde(rename = "is_played")]
    _is_played: bool,
    answers: Vec<(f32, usize)>,
    leaves_for: Option<String>,
}

#[derive(Deserialize)]
struct Route {
    past: Vec<Leg>,
    from: f32,
    id: u32,
}

#[derive(Deserialize)]
struct Leg {
    from: f32,
    to: f32,
    id: u32,
    #[serde(rename = "is_current")]
    _is_current: bool,
}

#[derive(Deserialize)]
struct Sighting {
    first: Option<Isometry3d>,
    last: Option<GlobalTransform>,
}

#[derive(Deserialize)]
struct MotionInputs {
    pose: Isometry3d,
    #[serde(rename = "origin")]
    _origin: Isometry3d,
    parent: GlobalTransform,
    #[serde(rename = "facing")]
    _facing: Quat,
    #[serde(rename = "origin_height")]
    _origin_height: Option<f32>,
    entities: Vec<Option<(GlobalTransform, Option<Isometry3d>)>>,
}

impl Fields {
    fn migrate<E: Error>(self) -> Result<Stored, E> {
        let Self {
            holder,
            serial,
            cast,
            rank,
            during_cutscene,
            is_skipped,
            mut options,
            mut playback,
            ..
        } = self;
        if self.sequence.is_empty() {
            return Err(E::missing_field("take"));
        }
        if let Some(OldProgress { course, .. }) = &self.progress {
            options.rate = if course.is_on_way_back { -course.rate } else { course.rate };
            (options.clock, options.loop_mode, playback) =
                (course.clock, course.loop_mode, course.playback);
        }
        // `false` was only the default.
        options.through_gameplay_camera = true;
        let camera =
            self.camera.map(|OldCamera { live, blends_from_live, aim, outgoing_aim, .. }| {
                SavedCamera { live, blends_from_live, aim, outgoing_aim }
            });
        let sequence = AssetPath::try_parse(&self.sequence).map_err(E::custom)?.into_owned();
        let progress = self.progress.map(OldProgress::migrate);
        Ok(Stored {
            sequence,
            holder,
            serial,
            options,
            cast,
            rank,
            during_cutscene,
            playback,
            is_skipped,
            progress,
            camera,
            conversation: None,
        })
    }
}

impl OldProgress {
    fn migrate(mut self) -> Progress {
        let Course { position: Position(secs), waits, is_on_way_back, branching, .. } = self.course;
        let Branching { route, answers, leaves_for, .. } = branching;
        let turn = |leg: &Leg| {
            let index =
                answers.iter().find(|(at, _)| (leg.to - at).abs() < 2e-3).map(|(_, index)| *index);
            Turn { fork: default(), secs: leg.to, way: Some(Way { index, ..default() }) }
        };
        let place = Place {
            secs,
            since: route.from.max(0.0),
            turns: route.past.iter().filter(|leg| leg.from <= leg.to).map(turn).collect(),
            waits: SavedWaits {
                waiting: waits.waiting_at,
                waiting_behind: waits.waiting_behind,
                repeating: waits.repeating.map(|(_, at)| at),
                released: waits.released.map(|(at, _)| at),
                is_hurried: waits.hurries_to.is_some(),
                delays: waits.delays.iter().map(|it| (it.from, it.at, it.secs)).collect(),
            },
            leaves_for,
            ..default()
        };
        // Of a clip that was played on several legs, the last counts.
        let legs: Vec<_> = route.past.iter().map(|leg| leg.id).chain([route.id]).collect();
        self.motions.sort_by_key(|((leg, _), _)| legs.iter().position(|id| id == leg));
        let motion = |((_, nth), it): ((u32, usize), MotionInputs)| SavedMotion {
            clip: Landmark { nth, ..default() },
            pose: it.pose,
            parent: Some(it.parent),
            entities: it
                .entities
                .into_iter()
                .map(|it| (String::new(), it.map(|(place, _)| place)))
                .collect(),
        };
        let seen = |it: Sighting| Seen(it.first, it.last.map(isometry));
        Progress {
            place,
            played: secs,
            is_on_way_back,
            origin: seen(self.origin),
            seen: self.sightings.into_iter().map(|(name, it)| (name, seen(it))).collect(),
            borrowed: self.borrowed,
            motions: self.motions.into_iter().map(motion).collect(),
        }
    }
}
