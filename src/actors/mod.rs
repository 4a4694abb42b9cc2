//! Reads a character from its model: the way it faces, its bones, its size and how it walks.
//!
//! A game need not call any of this. Walks, gazes, props, recipes, drafts and checks all ask for the same [`Character`],
//! and a [`Figure`](crate::tracks::Figure) overrides what was read wrongly.

pub(crate) mod attach;
#[cfg(feature = "avian3d")]
mod avian;
mod body;
pub(crate) mod cues;
pub(crate) mod face;
pub(crate) mod gaze;
pub(crate) mod mark;
#[cfg(feature = "animation")]
pub(crate) mod performers;
pub(crate) mod reach;
pub(crate) mod sit;
mod sprites;
pub(crate) mod stand;
#[warn(clippy::disallowed_methods)]
pub(crate) mod walk;

pub(crate) use cues::{ActiveActorCue, ActiveActorCues, Talker, Talkers};
pub(crate) use sprites::ATLAS_INDEX;
pub(crate) use walk::MeasuredGaits;
#[cfg_attr(not(feature = "editor"), allow(unused_imports))]
pub(crate) use {
    attach::Attach,
    face::{expression::Expression, morph::Morph},
    gaze::Gaze,
    reach::Reach,
    sit::Sit,
    stand::Stand,
    walk::Walk,
};

pub use crate::character::{Bone, Character, FaceMap, FaceShape, Gait, LastingPose, Library};
pub(crate) use body::lasting::Postures;
pub use face::Acting;
pub use walk::Pace;

use bevy::prelude::*;

use crate::playback::add_built_in;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((cues::plugin, sprites::plugin, walk::plugin, gaze::plugin, attach::plugin));
    app.add_plugins((body::plugin, reach::plugin, face::plugin));
    add_built_in::<Stand>(app);
    add_built_in::<Sit>(app);
    add_built_in::<mark::Mark>(app);
    #[cfg(feature = "avian3d")]
    app.add_plugins(avian::AvianSupport);
}

/// A point that `actor` faces as it stands now.
fn point_ahead(world: &World, actor: Entity) -> Option<crate::sequence::TargetRef> {
    let place = crate::base::hierarchy::world_transform(world, actor)?;
    let way = crate::base::hierarchy::rotation_of(place) * Character::of(world, actor).forward();
    Some(crate::sequence::TargetRef::Point(
        ((place.translation() + way * 2.0) * 100.0).round() / 100.0,
    ))
}

/// The metres per second of an actor's own walk.
fn usual_pace(world: &World, actor: Entity) -> Option<f32> {
    let place = crate::base::hierarchy::world_transform(world, actor)?;
    let figure = crate::character::Figure::of(world, actor);
    Some(figure.speeds(Some(&Character::of(world, actor)), place)[0])
}
