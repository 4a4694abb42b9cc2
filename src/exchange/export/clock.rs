//! What an export borrows from the game: its clock and its gizmos.

use std::{any::TypeId, time::Duration};

use bevy::{gizmos::config::GizmoConfigStore, prelude::*};

use crate::playback::{SlowMotion, Tick};

pub(super) struct ExportClock {
    /// The clock that the game sees meanwhile. It goes on from the game's, so time never runs backward.
    clock: Time<Virtual>,
    hidden_gizmos: Vec<TypeId>,
}

fn gizmo_groups(world: &mut World) -> impl Iterator<Item = (&TypeId, &mut GizmoConfig)> {
    let store = world.get_resource_mut::<GizmoConfigStore>().map(Mut::into_inner);
    store.into_iter().flat_map(|it| it.iter_mut()).map(|(group, config, _)| (group, config))
}

impl ExportClock {
    pub fn take(world: &World) -> Self {
        let mut clock = Time::<Virtual>::default();
        clock.advance_to(world.resource::<Time<Virtual>>().elapsed());
        Self { clock, hidden_gizmos: Vec::new() }
    }

    /// Makes this frame last `delta`, however long it really takes. Real time is left alone.
    pub fn step(&mut self, world: &mut World, delta: Duration) {
        let mut slow = world.resource_mut::<SlowMotion>();
        slow.unslowed = Some(Tick { secs: delta.as_secs_f64(), speed: 1.0 });
        let slowed = slow.share.map_or(delta, |share| delta.mul_f64(share.into()));
        self.advance(world, slowed);
        for (group, config) in gizmo_groups(world) {
            if std::mem::take(&mut config.enabled) && !self.hidden_gizmos.contains(group) {
                self.hidden_gizmos.push(*group);
            }
        }
    }

    /// The game's settings stay on the clock, where it can read and change them, but do not move it.
    fn advance(&mut self, world: &mut World, delta: Duration) {
        let mut games = world.resource_mut::<Time<Virtual>>();
        self.clock.set_wrap_period(games.wrap_period());
        self.clock.set_max_delta(games.max_delta());
        self.clock.set_relative_speed_f64(games.relative_speed_f64());
        if games.is_paused() {
            self.clock.pause()
        } else {
            self.clock.unpause()
        }
        self.clock.advance_by(delta);
        *games = self.clock;
        *world.resource_mut::<Time>() = self.clock.as_generic();
    }

    pub fn give_back(mut self, world: &mut World) {
        self.advance(world, Duration::ZERO);
        for (group, config) in gizmo_groups(world) {
            config.enabled |= self.hidden_gizmos.contains(group);
        }
    }
}
