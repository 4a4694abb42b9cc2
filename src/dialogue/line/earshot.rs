//! How much of a line is heard from where the camera is.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::camera::Viewpoint;

/// Fades the captions and voices of a take's lines with the speaker's distance from the camera.
///
/// It goes on the take's entity. A [`Conversation`](crate::dialogue::Conversation) without the camera has one already.
/// Under an orthographic camera the distances do not count: a line fades as its speaker leaves the picture.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{dialogue::Earshot, prelude::*};
/// fn spawn_gossip(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((SequencePlayer::new(assets.load("sequences/gossip.dir.ron")), Earshot::default()));
/// }
/// ```
#[derive(
    Component, Reflect, Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize,
)]
#[reflect(Component, Default)]
pub struct Earshot {
    /// Metres within which a line is whole. Default: 10.
    pub near: f32,
    /// Metres beyond which nothing is left of it. Default: 18.
    pub far: f32,
}

impl Default for Earshot {
    fn default() -> Self {
        Self { near: 10.0, far: 18.0 }
    }
}

/// The same two limits in an orthographic picture, whose edge is at 1.
const IN_PICTURE: Earshot = Earshot { near: 0.9, far: 1.3 };

impl Earshot {
    fn share_at(self, distance: f32) -> f32 {
        let share = (self.far - distance) / (self.far - self.near).max(1e-6);
        if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) }
    }
}

#[derive(SystemParam)]
pub(super) struct Ear<'w, 's> {
    limits: Query<'w, 's, &'static Earshot>,
    places: Query<'w, 's, &'static GlobalTransform>,
    viewpoint: Viewpoint<'w, 's>,
}

impl Ear<'_, '_> {
    /// From 0 to 1. A narrator is heard everywhere.
    pub fn share(&self, take: Entity, speaker: Option<Entity>) -> f32 {
        let share = || {
            let (limits, place) = (self.limits.get(take).ok()?, self.places.get(speaker?).ok()?);
            let (camera, projection) = self.viewpoint.get()?;
            let way = camera.rotation().inverse() * (place.translation() - camera.translation());
            Some(match projection {
                Projection::Orthographic(it) => {
                    let in_picture = (way.xy() - it.area.center()) / it.area.half_size();
                    IN_PICTURE.share_at(in_picture.abs().max_element())
                }
                _ => limits.share_at(way.length()),
            })
        };
        share().unwrap_or(1.0)
    }
}
