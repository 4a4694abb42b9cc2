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
        self.take_in_changes(world);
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

    /// A pause or a speed that the game has set on the lent clock is for afterwards.
    fn take_in_changes(&mut self, world: &World) {
        let now = world.resource::<Time<Virtual>>();
        if now.is_paused() {
            self.games_clock.pause();
        }
        if now.relative_speed() != 1.0 {
            self.games_clock.set_relative_speed_f64(now.relative_speed_f64());
        }
    }

    pub fn give_back(mut self, world: &mut World) {
        self.take_in_changes(world);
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
