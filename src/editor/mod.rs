//! Director's Cut: a timeline editor inside the running game.
//!
//! Add `DirectorsCutPlugin`, and press Backquote in the game.
//!
//! ```no_run
//! # #[cfg(feature = "editor")] {
//! use bevy::prelude::*;
//! use bevy_director::prelude::*;
//!
//! App::new().add_plugins((DefaultPlugins, DirectorsCutPlugin)).run();
//! # }
//! ```

#[cfg(any(feature = "viewfinder", feature = "voices"))]
#[cfg_attr(
    not(feature = "editor"),
    allow(dead_code, unused_imports, reason = "many edits have no key")
)]
pub(crate) mod authoring;
#[cfg(feature = "gizmos")]
pub(crate) mod gizmos;
#[cfg(feature = "editor")]
mod panels;
#[cfg(feature = "viewfinder")]
pub(crate) mod viewfinder;
#[cfg(feature = "voices")]
pub mod voices;

#[cfg(feature = "editor")]
pub use panels::{DirectorsCutConfig, DirectorsCutGrid, DirectorsCutPlugin, DirectorsCutState};
