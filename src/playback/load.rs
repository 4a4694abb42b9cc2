//! From a handle to a timeline: waiting for files, baking each once, and preloading.

use std::{
    sync::{Arc, PoisonError, Weak},
    task::{Poll, ready},
};

use bevy::{
    asset::{AssetLoadError, AssetPath, LoadState},
    platform::collections::HashMap,
    prelude::*,
};
use thiserror::Error;

use super::{claims::find_fields, stand_ins::is_given};
use crate::{
    base::{language::Language, warnings::Warnings},
    sequence::{
        SequenceAsset, asset_path,
        eval::{BakeError, CompiledSequence, bake},
    },
    timeline::{
        BakedFile, NestedFile, NestedFiles, NestingError, Stop, Timeline,
        kind::{Preload, Preloaded, Preloads},
    },
};

/// Why a play could not start.
#[derive(Error, Debug, Clone)]
#[non_exhaustive]
pub enum FailReason {
    /// The file is missing, or is not a sequence.
    #[error("{0}")]
    Load(Arc<AssetLoadError>),
    /// The handle has no asset, and none is on its way.
    #[error("the asset was removed, or its path lies outside the assets folder")]
    Missing,
    /// The sequence has a fault.
    #[error("{0}")]
    Bake(BakeError),
    /// Its nested sequences form a ring, or go past a limit.
    #[error("{0}")]
    Nesting(NestingError),
}

/// What is baked and in use, so that takes of one asset share it.
#[derive(Resource, Default)]
pub(crate) struct BakedCache {
    files: HashMap<AssetId<SequenceAsset>, Weak<BakedFile>>,
    timelines: HashMap<AssetId<SequenceAsset>, Weak<Timeline>>,
}

impl BakedCache {
    /// Forgets what `event` outdates, and what is no longer in use.
    pub fn notice(&mut self, event: &AssetEvent<SequenceAsset>) {
        match *event {
            AssetEvent::Modified { id } | AssetEvent::Removed { id } => _ = self.files.remove(&id),
            AssetEvent::Added { .. } => {}
            _ => return,
        }
        self.files.retain(|_, file| file.strong_count() > 0);
        self.timelines
            .retain(|_, weak| weak.upgrade().is_some_and(|old| !old.is_outdated_by(event)));
    }
}

/// What to call a sequence in the log.
fn label(handle: &Handle<SequenceAsset>, asset: Option<&SequenceAsset>) -> String {
    match (handle.path(), asset) {
        (Some(path), _) => path.to_string(),
        (None, Some(asset)) => format!("sequence {:?}", asset.name),
        (None, None) => "a sequence".into(),
    }
}

fn warn_of_clips(world: &mut World, file: &BakedFile) {
    let place = file.handle.path().map(|path| format!("{path}: ")).unwrap_or_default();
    for problem in &file.problems {
        world.resource_mut::<Warnings>().say(format!("{place}{problem}"));
    }
}

/// Finds the fields that `timeline` drives, and warns of what cannot play.
fn for_playing(world: &mut World, timeline: Timeline) -> Arc<Timeline> {
    find_fields(world, &timeline);
    timeline.warnings.iter().for_each(|it| world.resource_mut::<Warnings>().say(it.clone()));
    Arc::new(timeline)
}

/// The baked file, or why there will be none.
fn poll_file(
    world: &mut World,
    handle: &Handle<SequenceAsset>,
) -> Poll<Result<Arc<BakedFile>, FailReason>> {
    let Some(asset) = world.resource::<Assets<SequenceAsset>>().get(handle) else {
        return match world.resource::<AssetServer>().load_state(handle) {
            LoadState::Loading => Poll::Pending,
            LoadState::Failed(error) => Poll::Ready(Err(FailReason::Load(error))),
            LoadState::Loaded | LoadState::NotLoaded => Poll::Ready(Err(FailReason::Missing)),
        };
    };
    if let Some(file) =
        world.resource::<BakedCache>().files.get(&handle.id()).and_then(Weak::upgrade)
    {
        return Poll::Ready(Ok(file));
    }
    let (sequence, label) = (bake(asset).map_err(FailReason::Bake)?, label(handle, Some(asset)));
    let file =
        Arc::new(BakedFile::new(world.resource(), handle.clone(), label, Arc::new(sequence), None));
    warn_of_clips(world, &file);
    world.resource_mut::<BakedCache>().files.insert(handle.id(), Arc::downgrade(&file));
    Poll::Ready(Ok(file))
}

/// Loads what the performers of a timeline need. It is there if the crate plays the cues.
#[derive(Resource, Clone, Copy)]
pub(crate) struct PreloadPerformers(pub fn(&mut Preload, &Timeline));

impl Timeline {
    /// Seconds on the take's clock that the clip of a timed stop needs beyond its own length.
    pub fn overrun(&self, stop: &Stop, world: &World) -> f32 {
        let clip = &self.clips.all[stop.clip];
        let needed = (clip.source.data.needed_secs)(&*clip.source.data.value, world);
        ((needed - clip.clock.local_time(stop.end)) / clip.clock.rate).max(0.0)
    }

    #[cfg(feature = "editor")]
    pub(super) fn expire_preloads(&self) {
        self.preloads().ready_for = None;
    }

    fn preloads(&self) -> std::sync::MutexGuard<'_, Preloads> {
        self.preloads.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_preloaded_for(&self, language: &str) -> bool {
        self.preloads().ready_for.as_deref() == Some(language)
    }

    /// Asks for all that its clips need in the player's language, and says whether that has come.
    pub fn preload(&self, world: &mut World) -> bool {
        if self.is_preloaded_for(Language::of(world)) {
            return true;
        }
        let (language, performers) =
            (Language::of(world).to_owned(), world.get_resource::<PreloadPerformers>().copied());
        let mut preload = Preload::new(world);
        for clip in &self.clips.all {
            let data = &clip.source.data;
            // A game that has its own entities need not ship the models of their stand-ins.
            let role = clip.target.filter(|_| data.plan.stand_in.is_some());
            if !role.is_some_and(|it| is_given(preload.world(), &self.roles.all[it].name)) {
                (data.preload)(&*data.value, &mut preload);
            }
        }
        // The editor lists an actor's clips before it has any cue.
        let is_draft = self.file().handle == Handle::default();
        if is_draft || !self.roles.all.is_empty() {
            performers.into_iter().for_each(|PreloadPerformers(load)| load(&mut preload, self));
        }
        let ready_for = preload.is_ready.then_some(language);
        *self.preloads() = Preloads { ready_for, _kept: preload.kept };
        preload.is_ready
    }
}

/// A timeline on its way.
#[derive(Default)]
pub(crate) struct TimelineLoad {
    /// The take's own sequence.
    pub sequence: Handle<SequenceAsset>,
    follows_next: bool,
    /// The outer files that have come, and the one that is awaited.
    chain: Vec<Arc<BakedFile>>,
    awaited: Option<Handle<SequenceAsset>>,
    nested: NestedFiles,
    /// The version before an edit.
    earlier: Option<Arc<Timeline>>,
    timeline: Option<Arc<Timeline>>,
    /// Earlier versions, which keep their files loaded.
    outdated: Preloaded,
}

impl TimelineLoad {
    pub fn new(sequence: Handle<SequenceAsset>) -> Self {
        Self { awaited: Some(sequence.clone()), sequence, ..default() }
    }

    /// The files that `next` leads to are laid after it, each once.
    #[cfg_attr(not(feature = "export"), allow(dead_code))]
    pub fn following_next(self, follows_next: bool) -> Self {
        Self { follows_next, ..self }
    }

    /// For the sequence that `file` names to follow it.
    pub fn next_of(file: &BakedFile, server: &AssetServer) -> Option<Self> {
        let text = file.sequence.next()?;
        let path =
            AssetPath::try_parse(text).inspect_err(|error| warn!("`next` is {text:?}: {error}"));
        Some(Self::new(server.load(path.ok()?.into_owned())))
    }

    /// For a document that is being edited, and is no asset. `earlier` is its last version.
    #[cfg_attr(not(feature = "viewfinder"), allow(dead_code))]
    pub fn draft(
        world: &mut World,
        sequence: Arc<CompiledSequence>,
        earlier: Option<Arc<Timeline>>,
    ) -> Self {
        let old = earlier.as_ref().map(|old| old.file());
        let file =
            BakedFile::new(world.resource(), default(), "this sequence".into(), sequence, old);
        warn_of_clips(world, &file);
        let earlier = earlier.filter(|old| Arc::ptr_eq(&old.file().clips, &file.clips));
        Self { earlier, ..Self::of_file(Arc::new(file)) }
    }

    /// For a file that is baked already, and is no asset.
    pub fn of_file(file: Arc<BakedFile>) -> Self {
        Self { chain: vec![file], ..default() }
    }

    /// What to call the sequence in the log.
    pub fn label(&self, world: &World) -> String {
        label(&self.sequence, world.resource::<Assets<SequenceAsset>>().get(&self.sequence))
    }

    /// The timeline, once its files have come and its clips have preloaded.
    pub fn poll(&mut self, world: &mut World) -> Poll<Result<Arc<Timeline>, FailReason>> {
        let timeline = ready!(self.poll_files(world))?;
        if timeline.preload(world) { Poll::Ready(Ok(timeline)) } else { Poll::Pending }
    }

    /// As [`Self::poll`], without preloading.
    pub fn poll_files(&mut self, world: &mut World) -> Poll<Result<Arc<Timeline>, FailReason>> {
        if let Some(timeline) = &self.timeline {
            return Poll::Ready(Ok(timeline.clone()));
        }
        ready!(self.poll_chain(world))?;
        let id = Some(self.sequence.id())
            .filter(|&id| self.chain.len() == 1 && id != AssetId::default());
        let shared = id.and_then(|id| world.resource::<BakedCache>().timelines.get(&id)?.upgrade());
        let timeline = match shared {
            Some(timeline) => timeline,
            None => {
                ready!(self.poll_nested(world))?;
                for_playing(
                    world,
                    Timeline::new(&self.chain, &self.nested, self.earlier.as_deref()),
                )
            }
        };
        if let Some(id) = id {
            world.resource_mut::<BakedCache>().timelines.insert(id, Arc::downgrade(&timeline));
        }
        Poll::Ready(Ok(self.timeline.insert(timeline).clone()))
    }

    /// The timeline of a draft's own file, for while what it nests is loading or is refused.
    pub fn without_nested(&self, world: &mut World) -> Arc<Timeline> {
        for_playing(world, Timeline::new(&self.chain, &default(), None))
    }

    /// Whether `event` is news of a file that it has baked or given up on.
    pub fn is_outdated_by(&self, event: &AssetEvent<SequenceAsset>) -> bool {
        let is_news = |file: &NestedFile| match file {
            NestedFile::Loading(_) => false,
            NestedFile::Baked(file) => event.is_modified(&file.handle),
            NestedFile::Broken(handle) => event.is_added(handle) || event.is_modified(handle),
        };
        self.timeline.as_ref().is_some_and(|timeline| timeline.is_outdated_by(event))
            || self.chain.iter().any(|file| event.is_modified(&file.handle))
            || self.nested.0.values().any(is_news)
    }

    /// Starts again if `event` outdates it.
    pub fn notice(&mut self, event: &AssetEvent<SequenceAsset>) {
        if self.is_outdated_by(event) {
            // The old one keeps its files loaded until the new one has taken them over.
            let old = std::mem::replace(self, Self::new(self.sequence.clone()));
            self.outdated.push(Box::new((old.timeline, old.nested, old.outdated)));
        }
    }

    fn poll_chain(&mut self, world: &mut World) -> Poll<Result<(), FailReason>> {
        while let Some(handle) = &self.awaited {
            let file = ready!(poll_file(world, handle))?;
            let next = self.follows_next.then(|| Self::next_of(&file, world.resource()));
            self.chain.push(file);
            self.awaited = (next.flatten().map(|next| next.sequence))
                .filter(|next| self.chain.iter().all(|file| file.handle != *next));
        }
        Poll::Ready(Ok(()))
    }

    fn poll_nested(&mut self, world: &mut World) -> Poll<Result<(), FailReason>> {
        let mut arrived = self.chain.clone();
        while !arrived.is_empty() {
            let server = world.resource::<AssetServer>();
            for (_, nesting) in arrived.iter().flat_map(|file| file.nesting_clips()) {
                if let Ok(path) = asset_path(&nesting.file) {
                    let load = || NestedFile::Loading(server.load(path));
                    self.nested.0.entry_ref(&nesting.file).or_insert_with(load);
                }
            }
            arrived.clear();
            for (path, entry) in &mut self.nested.0 {
                let NestedFile::Loading(handle) = entry else { continue };
                let Poll::Ready(outcome) = poll_file(world, handle) else { continue };
                *entry = match outcome {
                    Ok(file) => {
                        arrived.push(file.clone());
                        NestedFile::Baked(file)
                    }
                    Err(reason) => {
                        let warning =
                            format!("the nested sequence {path:?} does not play: {reason}");
                        world.resource_mut::<Warnings>().say(warning);
                        NestedFile::Broken(handle.clone())
                    }
                };
            }
            // At each step, so that an endless chain of files is not followed.
            self.chain
                .iter()
                .try_for_each(|file| self.nested.check(file))
                .map_err(FailReason::Nesting)?;
        }
        let is_loading = self.nested.0.values().any(|file| matches!(file, NestedFile::Loading(_)));
        if is_loading { Poll::Pending } else { Poll::Ready(Ok(())) }
    }
}
