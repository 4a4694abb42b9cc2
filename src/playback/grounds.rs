//! The level's meshes as the takes share them, so that each is gathered once.

use bevy::prelude::*;

use super::Survey;
use crate::set::ground::{Ground, GroundRay};

#[derive(Resource, Default)]
pub(crate) struct Grounds {
    /// As it is in this frame, for rehearsals.
    pub(super) current: Ground,
    /// As it was first looked at since `takes` began to play. Hands and feet ask in every frame, which is too often to look again.
    lasting: Ground,
    takes: Vec<Entity>,
    /// Counts up whenever that is given up.
    pub revision: u32,
}

impl Grounds {
    /// As [`Ground::cast`], in the level as it was when the takes that are playing first asked.
    pub fn cast(world: &mut World, ray: GroundRay, moved: &[Entity]) -> Option<f32> {
        world.resource_scope(|world, mut all: Mut<Self>| all.lasting.cast(world, ray, moved))
    }
}

/// Forgets what is out of date.
pub(super) fn expire(mut grounds: ResMut<Grounds>, survey: Res<Survey>) {
    grounds.current = default();
    if grounds.takes != survey.takes {
        grounds.takes.clone_from(&survey.takes);
        (grounds.lasting, grounds.revision) = (default(), grounds.revision.wrapping_add(1));
    }
}
