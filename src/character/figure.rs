//! What blocking needs to know of a character, besides what its model says.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use crate::character::{Character, Gait};

/// Overrides what was read from a character's model (its [`Character`]). Most need none.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::tracks::Figure;
/// // A robot with no skeleton, which was modelled facing +X.
/// let figure = Figure::facing(Dir3::X).walking_at(1.2);
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Figure {
    /// The level axis of its own that it faces. Default: as its skeleton does, or else +Z for a glTF model and -Z for the rest.
    pub forward: Option<Dir3>,
    /// The axis of its head bone that its face is on. Default: the way that it faces at rest.
    pub head_forward: Option<Dir3>,
    /// Metres per second that its walk clip covers at its own speed. Default: as far as its feet go, or else 1.4.
    pub walk_speed: Option<f32>,
    /// Metres from its feet up to its origin. Default: as high as it is above the ground when a walk begins.
    pub origin_height: Option<f32>,
}

/// Metres per second of a walk that nothing says more of.
pub(crate) const USUAL_WALK_SPEED: f32 = 1.4;

/// How many times as fast as its walk a run is, if nothing says.
const USUAL_RUN: f32 = 2.5;

impl Figure {
    /// A character that faces this axis of its own.
    pub fn facing(forward: Dir3) -> Self {
        Self { forward: Some(forward), ..default() }
    }

    /// Sets the metres per second that its walk clip covers.
    #[must_use]
    pub fn walking_at(self, walk_speed: f32) -> Self {
        Self { walk_speed: Some(walk_speed), ..self }
    }

    /// Sets the metres from its feet up to its origin.
    #[must_use]
    pub fn with_origin_height(self, metres: f32) -> Self {
        Self { origin_height: Some(metres), ..self }
    }

    /// Sets the axis of its head bone that its face is on.
    #[must_use]
    pub fn with_head_forward(self, axis: Dir3) -> Self {
        Self { head_forward: Some(axis), ..self }
    }

    pub(crate) fn of(world: &World, entity: Entity) -> Self {
        world.get(entity).copied().unwrap_or_default()
    }

    /// Metres per second that the walk and the run of `character` cover, under `transform`.
    pub(crate) fn speeds(
        &self,
        character: Option<&Character>,
        transform: GlobalTransform,
    ) -> [f32; 2] {
        let of = |gait: fn(&Character) -> Option<&Gait>| {
            let speed = gait(character?)?.speed()? * character?.scale(transform).z;
            Some(speed).filter(|speed| speed.is_normal())
        };
        let (walk, run) = (self.walk_speed.or_else(|| of(Character::walk)), of(Character::run));
        let walk = walk.unwrap_or(USUAL_WALK_SPEED).max(0.01);
        [walk, run.unwrap_or(USUAL_RUN * walk)]
    }
}

/// The radians about Y that take -Z toward `way`. `None` if that is upright or nothing.
pub(crate) fn level_angle(way: Vec3) -> Option<f32> {
    (way.xz().length() > 1e-5).then(|| ops::atan2(-way.x, -way.z))
}

/// The same turn, within half a circle either way.
pub(crate) fn shortest(radians: f32) -> f32 {
    (radians + PI).rem_euclid(TAU) - PI
}

/// Gives the metres from an entity's feet up to its origin, as a physics engine knows them.
#[derive(Resource, Clone, Copy)]
pub(crate) struct OriginHeights(pub fn(&World, Entity) -> Option<f32>);
