//! The view model: where things are and what they hold, with no nodes in it.

pub mod lanes;
pub mod layout;
pub mod properties;
mod reflected;
pub mod rows;
mod shot_rows;
pub mod time_axis;
