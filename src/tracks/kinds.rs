//! The kinds that this build knows, for code that handles any of them.

use std::sync::Arc;

use bevy::{prelude::*, reflect::TypeRegistry};

use super::{Fade, Property, Sound, TrackKind, TrackWarnings, Wait};
use crate::{
    loader::{Diagnostic, check_with, decode_payload, encode_payload},
    player::Timeline,
    sequence::{DocPath, Payload, Problem, SequenceAsset, Track},
};

/// A kind of track, with its type erased.
#[derive(Clone)]
pub(crate) struct Kind {
    pub name: &'static str,
    /// The kind's own type and all that it holds.
    pub types: Arc<TypeRegistry>,
    pub decode: fn(&Payload) -> Option<Box<dyn PartialReflect>>,
    pub encode: fn(&dyn PartialReflect) -> Option<Payload>,
    pub default: fn() -> Option<Payload>,
    pub caption: fn(&Payload) -> Option<String>,
    /// The byte at fault, and the cause.
    fault: fn(&Payload) -> Option<(usize, String)>,
}

/// The kinds of track that are known. [`AddTrackKind`](super::AddTrackKind) adds to it.
#[derive(Resource, Clone, Default)]
pub struct TrackKinds {
    known: Vec<Kind>,
    allowed: Vec<String>,
}

impl TrackKinds {
    /// Properties, fades, sounds and waits, for checking files without an `App`.
    pub fn built_in() -> Self {
        let mut kinds = Self::default();
        kinds.add::<Property>().add::<Fade>().add::<Sound>().add::<Wait>();
        kinds
    }

    /// Makes `K` known, in the place of any kind of the same name.
    pub fn add<K: TrackKind>(&mut self) -> &mut Self {
        let mut types = TypeRegistry::new();
        types.register::<K>();
        self.known.retain(|kind| kind.name != K::NAME);
        self.known.push(Kind {
            name: K::NAME,
            types: Arc::new(types),
            decode: |payload| Some(Box::new(decode_payload::<K>(payload).ok()?)),
            encode: |data| {
                let mut data = K::from_reflect(data)?;
                data.tidy();
                encode_payload(&data).ok()
            },
            default: || encode_payload(&K::default()).ok(),
            caption: |payload| Some(decode_payload::<K>(payload).ok()?.caption()),
            fault: |payload| {
                decode_payload::<K>(payload).map_or_else(Some, |data| Some((0, data.fault()?)))
            },
        });
        self
    }

    /// Lets a kind of this name pass a check, with its data unread. It is for tools that are built without the game.
    pub fn allow(&mut self, name: impl Into<String>) -> &mut Self {
        self.allowed.push(name.into());
        self
    }

    /// The name of each kind, in the order in which they were added.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.known.iter().map(|kind| kind.name)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Kind> {
        self.known.iter().find(|kind| kind.name == name)
    }

    /// As [`review`](crate::eval::review), with unknown kinds and faults inside clips as warnings.
    pub fn problems(&self, sequence: &SequenceAsset) -> Vec<Problem> {
        crate::eval::review(sequence, None)
            .into_iter()
            .chain(self.track_problems(&sequence.tracks))
            .collect()
    }

    /// As [`check_sequence`](crate::check_sequence), with unknown kinds and faults inside clips.
    pub fn check(&self, file: &[u8]) -> Vec<Diagnostic> {
        check_with(file, |sequence| self.problems(sequence))
    }

    pub(crate) fn track_problems(&self, tracks: &[Track]) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (index, track) in tracks.iter().enumerate().filter(|(_, track)| {
            !self.allowed.contains(&track.kind) || self.get(&track.kind).is_some()
        }) {
            let path = DocPath::item("tracks", index);
            let Some(kind) = self.get(&track.kind) else {
                let known = self.names().collect::<Vec<_>>().join(", ");
                let cause =
                    format!("the kind {:?} is not one of {known}, so it does not play", track.kind);
                problems.push(Problem::warning(path.field("kind"), cause));
                continue;
            };
            problems.extend(track.clips.iter().enumerate().filter_map(|(index, clip)| {
                let (offset, cause) = kind.fault_of(&clip.data)?;
                Some(Problem {
                    offset,
                    ..Problem::warning(
                        path.clone().field("clips").index(index).field("data"),
                        cause,
                    )
                })
            }));
        }
        problems
    }
}

impl Kind {
    pub fn fault_of(&self, payload: &Payload) -> Option<(usize, String)> {
        (self.fault)(payload)
    }
}

pub(super) fn warn_of_faults(
    (timeline, kinds): (Res<Timeline>, Res<TrackKinds>),
    mut warnings: ResMut<TrackWarnings>,
    mut checked: Local<Option<Arc<[Track]>>>,
) {
    if let Some(tracks) = timeline.current.as_ref().map(|now| now.sequence.tracks())
        && !checked.as_ref().is_some_and(|checked| Arc::ptr_eq(checked, tracks))
    {
        *checked = Some(tracks.clone());
        kinds.track_problems(tracks).iter().for_each(|problem| warnings.say(problem.to_string()));
    }
}
