//! The one description of a character, from its skeleton, meshes and clips, and what a game says of it.

mod actor;
pub(crate) mod acts;
pub(crate) mod anatomy;
mod bones;
mod description;
pub(crate) mod face;
pub(crate) mod figure;
mod gait;
mod grip;
mod lasting;
mod library;
#[cfg(feature = "animation")]
pub(crate) mod library_files;
pub(crate) mod model;
#[cfg(feature = "animation")]
pub(crate) mod model_clips;
pub(crate) mod movement;
mod physique;
pub(crate) mod pose;
mod proportions;
#[cfg(feature = "animation")]
pub(crate) mod repertoire;
mod retarget;
#[cfg(feature = "animation")]
pub(crate) mod scene_files;
mod speaker;
mod sprite_clips;
pub(crate) mod travel;
mod words;
mod world;

pub(crate) use actor::{Actor, Characters, plugin};
pub use bones::Bone;
pub(crate) use bones::{is_hand, is_telling_bone};
pub use description::Character;
pub(crate) use description::face_axis;
pub use face::{FaceMap, FaceShape};
pub use figure::Figure;
pub use gait::Gait;
#[cfg_attr(not(feature = "draft"), allow(unused_imports))]
pub(crate) use gait::{RUN, WALK, plainest};
pub use lasting::LastingPose;
pub(crate) use lasting::{Seat, Unposed};
pub use library::Library;
#[cfg(feature = "animation")]
pub use library_files::ClipLibrary;
#[cfg(feature = "animation")]
pub(crate) use model_clips::ModelClips;
pub(crate) use physique::Physique;
pub(crate) use proportions::Proportions;
#[cfg(feature = "animation")]
pub use repertoire::Repertoire;
pub use speaker::Speaker;
pub use sprite_clips::SpriteClips;
pub(crate) use words::is_called_mark;
pub(crate) use world::{
    SceneRoots, has_targets, is_primitive, mesh_bounds, own_transform, positions,
};
