//! Decoding the files that sequences name.

use std::sync::Arc;

use bevy::{
    asset::LoadState,
    platform::collections::HashMap,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use crate::{base::warnings::Warnings, timeline::kind::Preload, tracks::Pcm};

enum Decoding {
    Loading(Handle<AudioSource>),
    Running(Task<Result<Pcm, String>>),
    Done(Arc<Pcm>),
    Failed,
}

struct Entry {
    decoding: Decoding,
    /// Each sequence that names the file holds a clone.
    users: Arc<()>,
}

#[derive(Resource, Default)]
pub(super) struct Library(HashMap<String, Entry>);

impl Library {
    pub fn get(&self, file: &str) -> Option<&Arc<Pcm>> {
        match &self.0.get(file)?.decoding {
            Decoding::Done(pcm) => Some(pcm),
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Decodes `file` again if it is in use, since it has been written anew. Bevy's own copy of it may be the old one.
#[cfg(feature = "editor")]
pub(crate) fn reread(world: &mut World, file: &str) {
    let server = world.resource::<AssetServer>().clone();
    if let Some(entry) =
        world.get_resource_mut::<Library>().and_then(|it| it.into_inner().0.get_mut(file))
    {
        entry.decoding =
            Decoding::Running(AsyncComputeTaskPool::get().spawn(Pcm::load(server, file.into())));
    }
}

/// Keeps the take from starting until `file` is decoded or has failed.
pub(crate) fn preload(file: &str, preload: &mut Preload) {
    // A game with no `AudioPlugin` has no library.
    let Some(library) = preload.world().get_resource::<Library>() else { return };
    if !library.0.contains_key(file) {
        let Some(decoding) = preload.asset(file).map(Decoding::Loading) else { return };
        preload
            .world()
            .resource_mut::<Library>()
            .0
            .insert(file.into(), Entry { decoding, users: default() });
    }
    let entry = &preload.world().resource::<Library>().0[file];
    let (users, is_settled) =
        (entry.users.clone(), matches!(entry.decoding, Decoding::Done(_) | Decoding::Failed));
    preload.keep(users);
    if !is_settled {
        preload.wait();
    }
}

/// Decodes what has been loaded, and frees what no sequence names any more.
pub(super) fn advance(
    mut library: ResMut<Library>,
    server: Res<AssetServer>,
    sources: Res<Assets<AudioSource>>,
    mut warnings: ResMut<Warnings>,
) {
    library.0.retain(|_, entry| Arc::strong_count(&entry.users) > 1);
    for (file, Entry { decoding, .. }) in &mut library.0 {
        let next = match decoding {
            Decoding::Loading(handle) => {
                match (sources.get(&*handle).cloned(), server.load_state(&*handle)) {
                    (Some(source), _) => Ok(Decoding::Running(
                        AsyncComputeTaskPool::get().spawn(async { Pcm::decode(source.bytes) }),
                    )),
                    (None, LoadState::Loading) => continue,
                    (None, LoadState::Failed(error)) => Err(error.to_string()),
                    (None, _) => Err("it could not be loaded".into()),
                }
            }
            Decoding::Running(task) => match check_ready(task) {
                Some(decoded) => decoded.map(|pcm| Decoding::Done(Arc::new(pcm))),
                None => continue,
            },
            Decoding::Done(_) | Decoding::Failed => continue,
        };
        *decoding = next.unwrap_or_else(|cause| {
            warnings.say(format!("the sound {file:?} stays silent: {cause}"));
            Decoding::Failed
        });
    }
}
