//! When the sequence meets the disk: its folder, autosaves, outside changes, and the loaded asset.

use std::path::{Path, PathBuf};

use bevy::{
    asset::AssetPath, prelude::*, tasks::AsyncComputeTaskPool, window::WindowCloseRequested,
};

use super::{Controls, ViewfinderConfig, ViewfinderSession, is_up};
use crate::{
    base::warnings::Warnings, editor::authoring::Tone, playback::screen::DirectorState,
    sequence::SequenceAsset, timeline::kind::TrackKinds,
};

/// Seconds of real time that unsaved work waits for an autosave.
const AUTOSAVE_AFTER: f32 = 2.0;

/// Seconds between looks at the sequence's file.
const WATCH_EVERY: f32 = 0.5;

/// Bytes of that file that are read for each second, at most.
const WATCH_RATE: f32 = 5e6;

/// Where the asset server reads.
#[derive(Resource, Debug)]
pub(crate) struct AssetRoots {
    pub project: PathBuf,
    pub assets: PathBuf,
}

impl AssetRoots {
    pub(super) fn of(app: &App) -> Self {
        #[cfg(not(target_arch = "wasm32"))]
        let project = bevy::asset::io::file::FileAssetReader::get_base_path();
        #[cfg(target_arch = "wasm32")]
        let project = PathBuf::new();
        let folder = app
            .get_added_plugins::<AssetPlugin>()
            .first()
            .map_or("assets", |plugin| plugin.file_path.as_str());
        Self { assets: project.join(folder), project }
    }

    /// A configured path on the disk. One under `assets` follows a game that keeps its assets elsewhere.
    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        path.strip_prefix("assets")
            .map_or_else(|_| self.project.join(path), |inside| self.assets.join(inside))
    }
}

pub(super) fn locate(
    config: Res<ViewfinderConfig>,
    roots: Res<AssetRoots>,
    mut session: ResMut<ViewfinderSession>,
) {
    let folder = &mut session.bypass_change_detection().file.folder;
    if folder.fixed_file.is_none() {
        folder.path = roots.resolve(&config.save_dir);
    }
}

/// Gives the game the saved version at once, with or without a file watcher.
pub(super) fn refresh_asset(
    mut session: ResMut<ViewfinderSession>,
    roots: Res<AssetRoots>,
    server: Res<AssetServer>,
    mut assets: ResMut<Assets<SequenceAsset>>,
) {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let inside = |file: &Path, root: &Path| file.strip_prefix(root).map(Path::to_owned).ok();
    for (file, saved) in session.bypass_change_detection().file.just_saved.drain(..) {
        let path =
            inside(&file, &roots.assets).or_else(|| inside(&real(&file), &real(&roots.assets)));
        match path.and_then(|path| server.get_handle::<SequenceAsset>(AssetPath::from_path(&path)))
        {
            // It fails only if the game has just dropped the asset.
            Some(handle) => _ = assets.insert(&handle, saved),
            // Freeing a large one takes longer than a frame.
            None => AsyncComputeTaskPool::get().spawn(async { drop(saved) }).detach(),
        }
    }
}

/// Lets edits reach inside the clips of the game's own kinds.
pub(super) fn learn_kinds(kinds: Res<TrackKinds>, mut session: ResMut<ViewfinderSession>) {
    if kinds.is_changed() || session.is_added() {
        session.bypass_change_detection().kinds = kinds.clone();
    }
}

#[derive(Default)]
pub(super) struct Timers {
    has_opened: bool,
    unsaved_for: f32,
    unwatched_for: f32,
}

pub(super) fn keep_safe(
    mut session: ResMut<ViewfinderSession>,
    state: Option<Res<DirectorState>>,
    controls: Res<Controls>,
    time: Res<Time<Real>>,
    mut exits: MessageReader<AppExit>,
    mut closes: MessageReader<WindowCloseRequested>,
    mut timers: Local<Timers>,
) {
    let is_ending = exits.read().count() + closes.read().count() > 0;
    // The folder is known from the first frame of input on.
    if cfg!(target_arch = "wasm32")
        || !is_up(state)
        || session.file.folder.path.as_os_str().is_empty()
    {
        return;
    }
    let session = session.bypass_change_detection();
    session.collect_save(false);
    session.collect_autosave(false);
    let watch_every = WATCH_EVERY.max(session.file.size() as f32 / WATCH_RATE);
    timers.unwatched_for += time.delta_secs();
    let is_first = !std::mem::replace(&mut timers.has_opened, true);
    if is_first || (timers.unwatched_for >= watch_every && !controls.is_mid_gesture) {
        timers.unwatched_for = 0.0;
        session.link_to_matching_file();
        session.watch_file();
        session.watch_autosave();
    }
    if is_first {
        session.pick_up_earlier_work();
    }
    timers.unsaved_for =
        if session.needs_autosave() { timers.unsaved_for + time.delta_secs() } else { 0.0 };
    if is_ending {
        session.finish_writing();
    } else if timers.unsaved_for >= AUTOSAVE_AFTER {
        timers.unsaved_for = 0.0;
        session.autosave();
    }
}

/// With no editor to show the status line, it goes to the log.
pub(super) fn log_status(session: Res<ViewfinderSession>, mut logged: Local<String>) {
    if !session.file.can_ask && *logged != session.status.text {
        logged.clone_from(&session.status.text);
        match session.status.tone {
            Tone::Plain => info!("{}", *logged),
            Tone::Warning => warn!("{}", *logged),
        }
    }
}

/// A designer does not read the log, so a track's warning goes to the status line as well.
pub(super) fn show_track_warning(
    mut warnings: ResMut<Warnings>,
    mut session: ResMut<ViewfinderSession>,
) {
    if let Some(warning) = warnings.unread.take().filter(|_| session.file.can_ask) {
        session.warn(warning);
    }
}
