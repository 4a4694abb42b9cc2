//! What an export borrows from the game: its clock and its gizmos.

use std::{any::TypeId, time::Duration};

use bevy::{gizmos::config::GizmoConfigStore, prelude::*};

pub(super) struct Loan {
    games_clock: Time<Virtual>,
    /// The clock that the game sees meanwhile. It goes on from the game's, so time never runs backward.
    clock: Time<Virtual>,
    hidden_gizmos: Vec<TypeId>,
}

impl Loan {
    pub fn take(world: &World) -> Self {
        let (games_clock, mut clock) =
            (*world.resource::<Time<Virtual>>(), Time::<Virtual>::default());
        clock.set_wrap_period(games_clock.wrap_period());
        clock.advance_to(games_clock.elapsed());
        Self { games_clock, clock, hidden_gizmos: Vec::new() }
    }

    /// Makes this frame last `delta`, however long it really takes. Real time is left alone.
    pub fn step(&mut self, world: &mut World, delta: Duration) {
        self.clock.advance_by(delta);
        *world.resource_mut::<Time<Virtual>>() = self.clock;
        *world.resource_mut::<Time>() = self.clock.as_generic();
        for (group, config, _) in world
            .get_resource_mut::<GizmoConfigStore>()
            .iter_mut()
            .flat_map(|store| store.iter_mut())
        {
            if std::mem::take(&mut config.enabled) && !self.hidden_gizmos.contains(group) {
                self.hidden_gizmos.push(*group);
            }
        }
    }

    pub fn give_back(mut self, world: &mut World) {
        self.games_clock.advance_to(self.clock.elapsed());
        self.games_clock.advance_by(Duration::ZERO);
        *world.resource_mut::<Time<Virtual>>() = self.games_clock;
        for (group, config, _) in world
            .get_resource_mut::<GizmoConfigStore>()
            .iter_mut()
            .flat_map(|store| store.iter_mut())
        {
            config.enabled |= self.hidden_gizmos.contains(group);
        }
    }
}
