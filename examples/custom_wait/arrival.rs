//! A wait of the game's own, written with nothing but the public interface.

use bevy::prelude::*;
use bevy_director::{
    DirectorSet,
    prelude::*,
    tracks::{ClipPlan, Hold, Picker},
};
use serde::{Deserialize, Serialize};

/// Holds the playhead at the clip's end until the track's target is near a place.
#[derive(Reflect, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Arrival {
    /// The name of the entity to walk to.
    pub place: String,
    /// How near counts as there.
    pub metres: f32,
}

impl Default for Arrival {
    fn default() -> Self {
        Self { place: String::new(), metres: 3.0 }
    }
}

impl TrackKind for Arrival {
    const NAME: &'static str = "Arrival";

    fn caption(&self) -> String {
        format!("Until at {}", self.place)
    }

    fn fault(&self) -> Option<String> {
        self.place.is_empty().then(|| "the arrival names no place".into())
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.hold_playhead(Hold::named("arrival")).name_entity(&self.place);
    }

    fn field_picker(field: &str) -> Option<Picker> {
        (field == "place").then_some(Picker::Entity)
    }
}

pub fn plugin(app: &mut App) {
    app.add_track_kind::<Arrival>().add_systems(PostUpdate, go_on.before(DirectorSet::Control));
}

fn go_on(
    mut commands: Commands,
    arrivals: Res<ActiveClips<Arrival>>,
    places: Query<&GlobalTransform>,
) {
    let place = |entity: Option<Entity>| Some(places.get(entity?).ok()?.translation().xz());
    for clip in arrivals.iter().filter(|clip| clip.is_holding) {
        let way = place(clip.entity).zip(place(clip.entities[0]));
        // With nobody to wait for, the game must not be stuck.
        if way.is_none_or(|(walker, goal)| walker.distance(goal) <= clip.data.metres) {
            commands.entity(clip.take).continue_take();
        }
    }
}
