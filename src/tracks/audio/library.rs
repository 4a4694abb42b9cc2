//! Loading and decoding the files that sequences name.

use std::{mem::take, sync::Arc};

use bevy::{
    asset::{AssetPath, LoadState},
    platform::collections::HashMap,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use crate::tracks::Pcm;
use crate::{
    sequence::{SequenceAsset, Track},
    tracks::{Sound, TrackWarnings, active::decode},
};

enum Entry {
    Loading(Handle<AudioSource>),
    Decoding(Task<Result<Pcm, String>>),
    Ready(Arc<Pcm>),
    Failed,
}

#[derive(Resource, Default)]
pub(super) struct Library {
    files: HashMap<String, Entry>,
    /// Whether a play has asked for its sounds in this frame.
    pub is_awaited: bool,
}

impl Library {
    pub fn get(&self, file: &str) -> Option<&Arc<Pcm>> {
        match self.files.get(file)? {
            Entry::Ready(pcm) => Some(pcm),
            _ => None,
        }
    }

    /// Starts on the files of `tracks`, and says whether each has come or failed.
    pub fn request(&mut self, tracks: &[Track], server: &AssetServer) -> bool {
        let mut all_settled = true;
        for sound in decode::<Sound>(tracks) {
            let load = || {
                AssetPath::try_parse(&sound.data.file)
                    .map_or(Entry::Failed, |path| Entry::Loading(server.load(path.into_owned())))
            };
            all_settled &= matches!(
                self.files.entry_ref(&sound.data.file).or_insert_with(load),
                Entry::Ready(_) | Entry::Failed
            );
        }
        all_settled
    }

    pub fn clear(&mut self) {
        self.files.clear();
    }
}

pub(super) fn preload(world: &mut World, id: AssetId<SequenceAsset>) -> bool {
    let mut library = take(&mut *world.resource_mut::<Library>());
    let sequence = world.resource::<Assets<SequenceAsset>>().get(id);
    let is_ready =
        sequence.is_none_or(|sequence| library.request(&sequence.tracks, world.resource()));
    *world.resource_mut::<Library>() = Library { is_awaited: true, ..library };
    is_ready
}

pub(super) fn advance(
    mut library: ResMut<Library>,
    (server, sources): (Res<AssetServer>, Res<Assets<AudioSource>>),
    mut warnings: ResMut<TrackWarnings>,
) {
    for (file, entry) in &mut library.files {
        let next = match entry {
            Entry::Loading(handle) => {
                match (sources.get(&*handle).cloned(), server.load_state(&*handle)) {
                    (Some(source), _) => Ok(Entry::Decoding(
                        AsyncComputeTaskPool::get().spawn(async { Pcm::decode(source.bytes) }),
                    )),
                    (None, LoadState::Loading) => continue,
                    (None, LoadState::Failed(error)) => Err(error.to_string()),
                    (None, _) => Err("it could not be loaded".into()),
                }
            }
            Entry::Decoding(task) => match check_ready(task) {
                Some(decoded) => decoded.map(|pcm| Entry::Ready(Arc::new(pcm))),
                None => continue,
            },
            Entry::Ready(_) | Entry::Failed => continue,
        };
        *entry = next.unwrap_or_else(|cause| {
            warnings.say(format!("the sound {file:?} stays silent: {cause}"));
            Entry::Failed
        });
    }
}
