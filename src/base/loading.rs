//! Asking for a file in every frame, and loading it only once.

use bevy::{
    asset::{AssetPath, LoadState},
    prelude::*,
};

/// As [`AssetServer::load`], but a file that has failed is not tried again.
pub(crate) fn load_once<A: Asset>(server: &AssetServer, path: AssetPath<'_>) -> Handle<A> {
    // While a glTF file is read for its clips alone, its scenes have handles that nothing will fill.
    let is_asked_for = |it: &Handle<A>| !matches!(server.load_state(it), LoadState::NotLoaded);
    server.get_handle(&path).filter(is_asked_for).unwrap_or_else(|| server.load(path))
}
