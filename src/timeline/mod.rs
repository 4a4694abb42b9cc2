//! A sequence and all that is nested in it, baked onto one clock, and the one [`simulator`] of it.
//!
//! Nesting is undone here, once. So seeks, skips, waits, previews and exports know nothing of it.
//! Neither baking nor simulating needs a `World`.

mod channels;
mod clips;
mod cues;
mod cuts;
mod file;
pub(crate) mod kind;
mod nesting;
mod part;
mod roles;
pub(crate) mod simulator;
mod speeds;
mod stops;

pub(crate) use channels::{Channel, Mixed, Source};
pub(crate) use clips::{ClipClock, Clips, PlacedClip};
pub(crate) use cues::{Cue, TakesBody};
pub(crate) use cuts::Cut;
pub(crate) use file::BakedFile;
#[cfg(feature = "interchange")]
pub(crate) use nesting::check_nesting;
pub use nesting::{MAX_NESTED_ITEMS, MAX_NESTING_DEPTH, NestingError};
pub(crate) use nesting::{NestedFile, NestedFiles};
pub(crate) use part::Part;
pub(crate) use roles::{Role, RoleId, Roles};
pub use simulator::LoopMode;
pub(crate) use simulator::{History, Route};
pub(crate) use speeds::{MAX_WORLD_SPEED, WorldShare};
pub(crate) use stops::{Next, Stop, StopKind};

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use crate::{
    base::curve::moments,
    sequence::{
        SequenceAsset,
        eval::{BakedShot, bake_draft},
    },
};
use cuts::CutList;
use kind::{Preloads, TrackKinds};

pub(crate) struct Timeline {
    /// The take's own file comes first.
    pub parts: Vec<Part>,
    pub clips: Arc<Clips>,
    pub roles: Roles,
    /// Seconds.
    pub duration: f32,
    /// In order of time.
    pub markers: Vec<PlacedMarker>,
    /// In order of time.
    pub stops: Vec<Stop>,
    /// The places in `stops` of those that have exits.
    forks: Vec<usize>,
    pub cuts: CutList,
    /// What is wrong with its waits and branches.
    pub warnings: Vec<String>,
    /// Nested files that cannot play. If one is mended, the timeline is out of date.
    broken: Vec<Handle<SequenceAsset>>,
    pub preloads: Mutex<Preloads>,
}

pub(crate) struct PlacedMarker {
    /// Seconds on the take's clock.
    pub time: f32,
    pub name: String,
    /// The file that holds it.
    pub sequence: AssetId<SequenceAsset>,
}

impl Timeline {
    /// Lays `chain` end to end. `earlier` is a version with the same tracks, as an edit of a shot leaves them.
    pub fn new(chain: &[Arc<BakedFile>], nested: &NestedFiles, earlier: Option<&Self>) -> Self {
        let mut parts = nested.expand(chain);
        let clips = match earlier.filter(|earlier| earlier.parts.len() == 1 && parts.len() == 1) {
            Some(earlier) => earlier.clips.clone(),
            None => Arc::new(Clips::new(&parts)),
        };
        let (mut roles, cuts) = (clips.roles.clone(), CutList::new(&parts));
        roles.add_filmed(&mut parts, &cuts);
        let ends = parts.iter().filter(|part| part.parent.is_none()).map(Part::natural_end);
        let duration = ends.fold(0.0, f32::max);
        let mut warnings = Vec::new();
        let stops = stops::place(&parts, &clips, duration, &mut warnings);
        Self {
            warnings,
            markers: place_markers(&parts),
            forks: (0..stops.len()).filter(|&stop| stops[stop].has_exits()).collect(),
            stops,
            broken: nested.broken(),
            preloads: default(),
            parts,
            clips,
            roles,
            duration,
            cuts,
        }
    }

    /// The timeline of a document's tracks, for a tool that has no game. `read` gives a file that it nests.
    ///
    /// Nesting that playback would refuse is left out.
    pub fn of_tracks(
        sequence: &SequenceAsset,
        kinds: &TrackKinds,
        read: impl Fn(&str) -> Option<SequenceAsset>,
    ) -> Self {
        Self::of_document(sequence, kinds, read, false)
    }

    /// The same with its shots, by which an actor may be put on its mark.
    pub fn of_tracks_and_shots(
        sequence: &SequenceAsset,
        kinds: &TrackKinds,
        read: impl Fn(&str) -> Option<SequenceAsset>,
    ) -> Self {
        Self::of_document(sequence, kinds, read, true)
    }

    fn of_document(
        sequence: &SequenceAsset,
        kinds: &TrackKinds,
        read: impl Fn(&str) -> Option<SequenceAsset>,
        has_shots: bool,
    ) -> Self {
        let bake = |label: &str, sequence: &SequenceAsset| {
            let mut shots = if has_shots { sequence.shots.clone() } else { Vec::new() };
            // A held shot keeps its length, and costs nothing to bake.
            let filmed = shots.last().map_or(0.0, |last| last.start + last.duration);
            if shots.is_empty() || filmed < sequence.duration() {
                shots.push(crate::sequence::Shot::held(filmed, sequence.duration() - filmed));
            }
            let (markers, tracks) = (sequence.markers.clone(), sequence.tracks.clone());
            let actors = sequence.actors.clone();
            let plain =
                SequenceAsset { shots, markers, tracks, actors, ..SequenceAsset::empty("") };
            let baked = Arc::new(bake_draft(&plain, None).0);
            Arc::new(BakedFile::new(kinds, default(), label.into(), baked, None))
        };
        let (outer, mut nested) = (bake("", sequence), NestedFiles::default());
        let mut arrived = vec![outer.clone()];
        while !arrived.is_empty() {
            for file in std::mem::take(&mut arrived) {
                for (_, nesting) in file.nesting_clips() {
                    nested.0.entry_ref(&nesting.file).or_insert_with(|| {
                        let inner = read(&nesting.file).map(|it| bake(&nesting.file, &it));
                        arrived.extend(inner.clone());
                        inner.map_or(NestedFile::Broken(default()), NestedFile::Baked)
                    });
                }
            }
            if nested.check(&outer).is_err() {
                (nested, arrived) = default();
            }
        }
        Self::new(&[outer], &nested, None)
    }

    /// The take's own file.
    pub fn file(&self) -> &BakedFile {
        &self.parts[0].file
    }

    /// The choices and jumps, in order of time.
    pub fn forks(&self) -> impl Iterator<Item = &Stop> {
        self.forks.iter().map(|&stop| &self.stops[stop])
    }

    /// Those that a playhead at `t` has not passed.
    pub fn forks_from(&self, t: f32) -> impl Iterator<Item = &Stop> {
        let first = self.forks.partition_point(|&stop| self.stops[stop].at < t);
        self.forks[first..].iter().map(|&stop| &self.stops[stop])
    }

    #[inline]
    pub fn has_forks(&self) -> bool {
        !self.forks.is_empty()
    }

    pub fn shot_of(&self, cut: Cut) -> &BakedShot {
        self.parts[cut.part].sequence().shot(cut.shot)
    }

    /// The role of the camera that `cut` names.
    pub fn camera_of(&self, cut: Cut) -> Option<RoleId> {
        self.parts[cut.part].roles.get(self.shot_of(cut).camera.as_ref()?).copied()
    }

    /// Whether any shot asks for the camera of this name.
    pub fn cuts_to(&self, name: &str) -> bool {
        let role = self.roles.id(name);
        role.is_some() && self.cuts.all().iter().any(|&cut| self.camera_of(cut) == role)
    }

    /// The letterbox of `cut`: that of the outermost file that states one.
    pub fn aspect_of(&self, cut: Cut) -> Option<f32> {
        let parent = |part: &&Part| Some(&self.parts[part.parent.as_ref()?.0]);
        let files = std::iter::successors(Some(&self.parts[cut.part]), parent);
        files.filter_map(|part| part.sequence().aspect()).last()
    }

    /// The markers with `low` < time ≤ `high`, earliest first.
    #[inline]
    pub fn markers_between(&self, low: f32, high: f32) -> &[PlacedMarker] {
        let passed = |bound| self.markers.partition_point(|marker| marker.time <= bound);
        if low < high { &self.markers[passed(low)..passed(high)] } else { &[] }
    }

    /// The name of a file that `old` plays, and that is broken in this version.
    pub fn lost_file<'a>(&self, old: &'a Self) -> Option<&'a str> {
        let lost = old.parts.iter().find(|part| self.broken.contains(&part.file.handle))?;
        Some(&lost.file.label)
    }

    /// Whether `event` is news of a file that this was baked from.
    pub fn is_outdated_by(&self, event: &AssetEvent<SequenceAsset>) -> bool {
        let is_mended = |file: &Handle<_>| event.is_added(file) || event.is_modified(file);
        self.parts.iter().any(|part| event.is_modified(&part.file.handle))
            || self.broken.iter().any(is_mended)
    }
}

fn place_markers(parts: &[Part]) -> Vec<PlacedMarker> {
    let mut placed = Vec::new();
    for part in parts {
        for marker in part.sequence().markers() {
            let time = part.take_time(marker.time);
            if moments::has_come(part.start, time) && part.reaches(time) {
                let (name, sequence) = (marker.name.clone(), part.file.handle.id());
                placed.push(PlacedMarker { time, name, sequence });
            }
        }
    }
    // Adding 0 makes −0 equal to 0, so that markers of one moment keep the file's order.
    placed.sort_by(|a, b| (a.time + 0.0).total_cmp(&(b.time + 0.0)));
    placed
}
