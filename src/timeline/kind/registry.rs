//! The kinds that this build knows, for code that handles any of them.

use std::{
    any::{Any, TypeId},
    cell::LazyCell,
    sync::Arc,
};

use bevy::{prelude::*, reflect::TypeRegistry};

use super::{
    Branch, ClipPlan, Destination, Picker, Preload, PropertyKey, Retiming, TrackKind,
    review::PlanReview,
};
use crate::sequence::{
    DocPath, Payload, Problem, SequenceAsset, Track,
    loader::{Diagnostic, check_with, decode_payload, encode_payload},
};

/// A clip's data, read and found sound, with its type erased.
pub(crate) struct ClipData {
    pub kind: TypeId,
    /// What a file calls the kind.
    pub name: &'static str,
    pub value: Arc<dyn Any + Send + Sync>,
    pub plan: ClipPlan,
    pub caption: fn(&dyn Any) -> String,
    pub preload: fn(&dyn Any, &mut Preload),
    pub needed_secs: fn(&dyn Any, &World) -> f32,
}

impl ClipData {
    /// Or else the byte at fault, and the cause.
    fn read<K: TrackKind>(payload: &Payload) -> Result<Self, (usize, String)> {
        let (data, mut plan) = (decode_payload::<K>(payload)?, ClipPlan::default());
        let fault = data.fault().or_else(|| {
            data.plan_clip(&mut plan);
            plan.fault()
        });
        fault.map_or(Ok(()), |cause| Err((0, cause)))?;
        let preload = |data: &dyn Any, preload: &mut Preload| {
            data.downcast_ref::<K>().into_iter().for_each(|data| data.preload_clip(preload))
        };
        let needed_secs = |data: &dyn Any, world: &World| {
            data.downcast_ref::<K>().map_or(0.0, |data| data.needed_secs(world))
        };
        let caption = |data: &dyn Any| data.downcast_ref().map(K::caption).unwrap_or_default();
        Ok(Self { plan, caption, preload, needed_secs, ..Self::plain(K::NAME, data) })
    }

    /// Data that asks nothing of its take.
    pub fn plain<T: Any + Send + Sync>(name: &'static str, value: T) -> Self {
        Self {
            kind: TypeId::of::<T>(),
            name,
            value: Arc::new(value),
            plan: default(),
            caption: |_| String::new(),
            preload: |_, _| {},
            needed_secs: |_, _| 0.0,
        }
    }
}

/// What can be done to the data of any kind.
#[cfg_attr(not(feature = "viewfinder"), allow(dead_code))]
pub(crate) enum DataChange<'a> {
    None,
    Keys(Vec<PropertyKey>),
    Time(&'a Retiming),
    Space(Isometry3d),
    /// A handle's index, and its new place.
    Handle(usize, Vec3),
}

/// A kind of track, with its type erased.
#[derive(Clone)]
#[cfg_attr(not(feature = "editor"), allow(dead_code))]
pub(crate) struct Kind {
    pub name: &'static str,
    /// The kind's own type and all that it holds.
    pub types: Arc<TypeRegistry>,
    pub decode: fn(&Payload) -> Option<Box<dyn PartialReflect>>,
    pub encode: fn(&dyn PartialReflect) -> Option<Payload>,
    pub default: fn() -> Option<Payload>,
    pub caption: fn(&Payload) -> Option<String>,
    pub picker: fn(&str) -> Option<Picker>,
    pub present_value:
        fn(&Payload, &str, &World, Option<Entity>) -> Option<Box<dyn PartialReflect>>,
    pub keys: fn(&Payload) -> Option<Vec<PropertyKey>>,
    pub handles: fn(&Payload) -> Vec<Vec3>,
    /// The changed data in our own layout, or why it cannot be changed.
    pub change: fn(&Payload, DataChange) -> Result<Payload, String>,
    pub read: fn(&Payload) -> Result<ClipData, (usize, String)>,
    id: TypeId,
}

/// The kinds of track that are known. [`AddTrackKind`](crate::AddTrackKind) adds to it.
///
/// ```
/// # use bevy_director::tracks::TrackKinds;
/// let file = br#"(name: "door", shots: [], tracks: [(kind: "Fade", clips: [(start: 0, duration: 1)])])"#;
/// assert_eq!(TrackKinds::built_in().check(file), []);
/// ```
#[derive(Resource, Clone, Default)]
pub struct TrackKinds {
    known: Vec<Kind>,
    allowed: Vec<String>,
}

impl std::fmt::Debug for TrackKinds {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_list().entries(self.names()).finish()
    }
}

impl TrackKinds {
    /// Makes `K` known, in the place of any kind of the same name.
    pub fn add<K: TrackKind>(&mut self) -> &mut Self {
        let mut types = TypeRegistry::new();
        types.register::<K>();
        let kind = Kind {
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
            picker: K::field_picker,
            present_value: |payload, field, world, target| {
                decode_payload::<K>(payload).ok()?.present_value(field, world, target)
            },
            keys: |payload| decode_payload::<K>(payload).ok()?.curve_keys().map(std::mem::take),
            handles: |payload| {
                let handles = |mut data: K| data.handles().into_iter().map(|at| *at).collect();
                decode_payload(payload).map(handles).unwrap_or_default()
            },
            change: |payload, change| {
                let mut data = decode_payload::<K>(payload).map_err(|(_, cause)| cause)?;
                match change {
                    DataChange::None => {}
                    DataChange::Keys(keys) => *data.curve_keys().ok_or("It has no keys.")? = keys,
                    DataChange::Time(retiming) => data.retime(retiming),
                    DataChange::Space(change) => data.move_in_space(change)?,
                    DataChange::Handle(index, place) => {
                        **data.handles().get_mut(index).ok_or("That handle is gone.")? = place
                    }
                }
                encode_payload(&data).map_err(|error| error.to_string())
            },
            read: ClipData::read::<K>,
            id: TypeId::of::<K>(),
        };
        match self.known.iter_mut().find(|known| known.name == K::NAME) {
            Some(known) => *known = kind,
            None => self.known.push(kind),
        }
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

    /// Whether the kind of `K`'s name is `K`, and not one that the game has put in its place.
    #[cfg_attr(not(feature = "editor"), allow(dead_code))]
    pub(crate) fn has<K: TrackKind>(&self) -> bool {
        self.get(K::NAME).is_some_and(|kind| kind.id == TypeId::of::<K>())
    }

    /// The bits of text blocks and of cues, which a file has outside its tracks.
    pub(crate) const TEXTS: u64 = 1 << 62;
    pub(crate) const CUES: u64 = 1 << 63;

    /// A bit that stands for the kind of this type. Kinds share one only when there are more than 62.
    pub(crate) fn bit(&self, kind: TypeId) -> u64 {
        self.known.iter().position(|known| known.id == kind).map_or(0, |index| 1 << (index % 62))
    }

    /// Each name that `sequence` needs an entity for, in the data of its clips too, and where it does.
    pub fn entity_names(&self, sequence: &SequenceAsset) -> Vec<(DocPath, String)> {
        let outside = sequence.names().map(|(path, name)| (path, name.to_owned()));
        let in_clips =
            self.in_plans(sequence, |plan| plan.all_entities().map(String::from).collect());
        outside.chain(in_clips).collect()
    }

    /// Each asset path that `sequence` names, and where it does.
    pub fn files(&self, sequence: &SequenceAsset) -> Vec<(DocPath, String)> {
        let mut files = self.in_plans(sequence, |plan| plan.files);
        for (track, actor) in sequence.actors.iter().enumerate() {
            for (index, cue) in actor.cues.iter().enumerate() {
                let path = DocPath::item("actors", track).field("cues").index(index);
                files.extend(
                    crate::sequence::file_and_clip(&cue.anim).map(|(file, _)| (path, file.into())),
                );
            }
        }
        files.extend(sequence.next.clone().map(|next| (DocPath::default().field("next"), next)));
        files
    }

    /// What `list` finds in the plan of each clip that can play.
    fn in_plans(
        &self,
        sequence: &SequenceAsset,
        list: impl Fn(ClipPlan) -> Vec<String>,
    ) -> Vec<(DocPath, String)> {
        let mut found = Vec::new();
        self.read_clips(&sequence.tracks, |track, clip, data| {
            let path = DocPath::item("tracks", track).field("clips").index(clip);
            found.extend(list(data.plan).into_iter().map(|text| (path.clone(), text)));
        });
        found
    }

    /// As [`review`](crate::eval::review), with unknown kinds and faults inside clips as warnings.
    pub fn problems(&self, sequence: &SequenceAsset) -> Vec<Problem> {
        crate::sequence::eval::review(sequence, None)
            .into_iter()
            .chain(self.track_problems(sequence))
            .collect()
    }

    /// As [`check_sequence`](crate::check_sequence), with unknown kinds and faults inside clips.
    pub fn check(&self, file: &[u8]) -> Vec<Diagnostic> {
        check_with(file, |sequence| self.problems(sequence))
    }

    /// As [`Self::check`], with the problems that `more` finds as well.
    pub fn check_with(
        &self,
        file: &[u8],
        more: impl Fn(&SequenceAsset) -> Vec<Problem>,
    ) -> Vec<Diagnostic> {
        check_with(file, |sequence| {
            self.problems(sequence).into_iter().chain(more(sequence)).collect()
        })
    }

    pub(crate) fn track_problems(&self, sequence: &SequenceAsset) -> Vec<Problem> {
        let (mut found, review) = (Vec::new(), LazyCell::new(|| PlanReview::new(sequence)));
        let mut problems = self.read_clips(&sequence.tracks, |track, clip, data| {
            if PlanReview::applies_to(&data.plan) {
                found.extend(review.problems(track, clip, &data.plan));
            }
        });
        problems.extend(found);
        problems
    }

    /// The names of the entities that `sequence` spawns itself, or has stand-ins for.
    pub fn spawned_names(&self, sequence: &SequenceAsset) -> Vec<String> {
        let mut names = Vec::new();
        self.read_clips(&sequence.tracks, |track, _, data| {
            let target = sequence.tracks[track].entity_name();
            let is_made = data.plan.spawning.is_some() || data.plan.stand_in.is_some();
            names.extend(target.filter(|_| is_made).map(String::from));
        });
        names
    }

    /// A problem for each branch of `sequence` that leads to an asset path of which `exists` says no.
    pub fn missing_branch_files(
        &self,
        sequence: &SequenceAsset,
        exists: impl Fn(&str) -> bool,
    ) -> Vec<Problem> {
        let file = |branch: Branch| match branch.to {
            Destination::File(file) => Some(file),
            _ => None,
        };
        let files =
            self.in_plans(sequence, |plan| plan.branches.into_iter().filter_map(file).collect());
        let missing = files.into_iter().filter(|(_, file)| !exists(file));
        missing
            .map(|(path, file)| {
                Problem::warning(path, format!("it leads nowhere: there is no file {file:?}"))
            })
            .collect()
    }

    /// Gives `found` the track, the place in it and the data of each clip that can play. The rest are problems.
    pub(crate) fn read_clips(
        &self,
        tracks: &[Track],
        found: impl FnMut(usize, usize, ClipData),
    ) -> Vec<Problem> {
        self.read_some_clips(tracks, |_, _| true, found)
    }

    /// As [`Self::read_clips`], for those whose track and place are `wanted`.
    pub(crate) fn read_some_clips(
        &self,
        tracks: &[Track],
        wanted: impl Fn(usize, usize) -> bool,
        mut found: impl FnMut(usize, usize, ClipData),
    ) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (index, track) in tracks.iter().enumerate() {
            let path = DocPath::item("tracks", index);
            let Some(kind) = self.get(&track.kind) else {
                if !self.allowed.contains(&track.kind) {
                    let known = self.names().collect::<Vec<_>>().join(", ");
                    let name = &track.kind;
                    let cause =
                        format!("the kind {name:?} is not one of {known}, so it does not play");
                    problems.push(Problem::warning(path.field("kind"), cause));
                }
                continue;
            };
            for (clip, it) in track.clips.iter().enumerate().filter(|it| wanted(index, it.0)) {
                match (kind.read)(&it.data) {
                    Ok(data) if data.plan.needs_target && track.entity_name().is_none() => {
                        let cause = "its track needs an entity as its target, so it does not play";
                        problems
                            .push(Problem::warning(path.clone().field("clips").index(clip), cause));
                    }
                    Ok(data) => found(index, clip, data),
                    Err((offset, cause)) => {
                        let path = path.clone().field("clips").index(clip).field("data");
                        problems.push(Problem { offset, ..Problem::warning(path, cause) });
                    }
                }
            }
        }
        problems
    }
}

impl Kind {
    #[cfg_attr(not(feature = "viewfinder"), allow(dead_code))]
    pub fn fault_of(&self, payload: &Payload) -> Option<(usize, String)> {
        (self.read)(payload).err()
    }
}
