//! The view model: where things are and what they hold, with no nodes in it.

pub mod board;
mod camera_rows;
pub mod eases;
pub mod graph;
pub mod lanes;
pub mod layout;
mod lens_rows;
mod reflected;
pub mod rows;
pub mod selection_rows;
mod shot_rows;
pub mod sight;
pub mod time_axis;
