//! Reads a character from its model: the way it faces, its bones, its size and how it walks.
//!
//! A game need not call any of this. Walks, gazes, props, recipes, drafts and checks all ask for the same [`Character`],
//! and a [`Figure`](crate::tracks::Figure) overrides what was read wrongly.

mod actor;
mod bones;
mod character;
mod gait;
mod grip;
pub(crate) mod model;
mod physique;
mod proportions;
mod words;
mod world;

pub(crate) use actor::{Actor, plugin};
pub use bones::Bone;
pub(crate) use bones::is_telling_bone;
pub use character::Character;
pub(crate) use character::face_axis;
pub use gait::Gait;
pub(crate) use gait::{RUN, WALK, plainest};
pub(crate) use physique::Physique;
pub(crate) use proportions::Proportions;
pub(crate) use world::{SceneRoots, is_primitive, mesh_bounds, own_transform};
