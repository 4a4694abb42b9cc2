//! Playback, through the public interface of a real `App`.

#[path = "../support/mod.rs"]
mod support;

mod behaviours;
mod cameras;
mod commands;
mod cost;
#[cfg(feature = "titles")]
mod dialogue_ui;
mod files;
mod fitting_in;
mod game_ui;
mod handback;
mod letterbox;
mod look;
mod multicam;
mod projections;
mod rigs_2d;
mod rigs_3d;
mod state_machine;
mod targets;
#[cfg(feature = "titles")]
mod titles;
mod transport;
mod virtual_cameras;
