//! Working with avian3d: driven bodies move by velocity, and its ray casts serve ground and sight.

mod bodies;
mod casts;

use avian3d::prelude::Physics;
use bevy::prelude::*;

/// Does nothing in a game without avian's plugins. Those may be added before ours or after.
pub(crate) struct AvianSupport;

impl Plugin for AvianSupport {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        if app.world().contains_resource::<Time<Physics>>() {
            bodies::install(app);
            casts::install(app);
        }
    }
}
