//! The level's meshes as the takes share them, so that each is gathered once.

use std::sync::Arc;

use bevy::prelude::*;

use super::Survey;
use crate::set::{
    Reading,
    ground::{Ground, GroundRay},
};

#[derive(Resource, Default)]
pub(crate) struct Grounds {
    /// As it is in this frame, for rehearsals.
    pub(super) current: Ground,
    /// As it was first looked at since `takes` began to play. Hands and feet ask in every frame, which is too often to look again.
    lasting: Ground,
    takes: Vec<Entity>,
    /// Each with a take and one of its actors. Its ground has been put in order on another thread, so that no frame stalls for it.
    read: Vec<([Entity; 2], Arc<Reading>)>,
    /// Counts up whenever that is given up.
    pub revision: u32,
}

impl Grounds {
    /// Has the feet of `cast` go by `reading`, for as long as `take` plays.
    pub fn lend(&mut self, take: Entity, cast: &[Entity], reading: Arc<Reading>) {
        self.read.retain(|([own, _], _)| *own != take);
        self.read.extend(cast.iter().map(|&actor| ([take, actor], reading.clone())));
    }

    /// As [`Ground::cast`], in the level as it was when the takes that are playing first asked.
    pub fn cast(world: &mut World, ray: GroundRay, moved: &[Entity]) -> Option<f32> {
        let mut read = world.resource::<Self>().read.iter().filter(|_| Ground::is_guessed(world));
        if let Some((_, reading)) = read.find(|([_, actor], _)| ray.walker == Some(*actor)) {
            return reading.depth(ray);
        }
        world.resource_scope(|world, mut all: Mut<Self>| all.lasting.cast(world, ray, moved))
    }
}

/// Forgets what is out of date.
pub(super) fn expire(mut grounds: ResMut<Grounds>, survey: Res<Survey>) {
    grounds.current = default();
    if grounds.takes != survey.takes {
        grounds.takes.clone_from(&survey.takes);
        grounds.read.retain(|([take, _], _)| survey.takes.contains(take));
        (grounds.lasting, grounds.revision) = (default(), grounds.revision.wrapping_add(1));
    }
}
