//! A key light and a rim on whoever the shot is on.

mod lamps;
mod subjects;
mod tint;

use bevy::{
    camera::{Exposure, visibility::RenderLayers},
    ecs::entity_disabling::Disabled,
    prelude::*,
};
use bevy_light::{SpotLight, cluster::Clusters};
use serde::{Deserialize, Serialize};

use self::{subjects::Subjects, tint::SceneLights};
use crate::{
    base::{
        lend::Lendable,
        schedules::{DirectorSchedule, FilmStep, SettleSystems, UnposeSystems},
    },
    camera::{CameraHandoff, is_2d},
    playback::{ActiveClips, add_built_in, screen::ScreenOwner},
    timeline::kind::TrackKind,
};

/// Gives whoever each shot is on a soft key light and a rim, in the colour of the scene's own light.
///
/// Their strength suits the camera's exposure, and follows the clip's fades. It needs no target.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::FaceLight};
/// let track = Track::of().clip(0.0, 20.0, FaceLight::default()).fades(0.5, 0.5).build();
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FaceLight {
    /// A factor on the light from in front, from 0 to 100. Default: 1.
    #[serde(skip_serializing_if = "crate::sequence::is_one")]
    pub key: f32,
    /// The same for the light from behind. Default: 1.
    #[serde(skip_serializing_if = "crate::sequence::is_one")]
    pub rim: f32,
}

impl Default for FaceLight {
    fn default() -> Self {
        Self { key: 1.0, rim: 1.0 }
    }
}

impl TrackKind for FaceLight {
    const NAME: &'static str = "FaceLight";

    fn fault(&self) -> Option<String> {
        let are_usable = [self.key, self.rim].iter().all(|it| (0.0..=100.0).contains(it));
        (!are_usable).then(|| "the key or the rim is not within 0 to 100".into())
    }
}

/// Marks a `SpotLight` of a [`FaceLight`] clip.
///
/// It is `Disabled` from `First` until the director has placed the camera, in `PostUpdate`. So a game's own
/// queries for lights do not find it, unless they run later than that.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FaceLamp;

/// The lamps that there are: a key and then a rim for each face.
#[derive(Resource, Default)]
struct Lamps(Vec<Entity>);

pub(super) fn plugin(app: &mut App) {
    let has_lamps = |lamps: Res<Lamps>| !lamps.0.is_empty();
    add_built_in::<FaceLight>(app)
        .init_resource::<Lamps>()
        .add_systems(
            First,
            put_away
                .run_if(has_lamps)
                .in_set(UnposeSystems)
                .ambiguous_with(UnposeSystems)
                .after(SettleSystems),
        )
        .add_systems(
            DirectorSchedule::Film,
            light_faces
                .run_if(crate::playback::is_active::<FaceLight>.or_else(has_lamps))
                .in_set(FilmStep::Lights),
        );
}

fn put_away(lamps: Res<Lamps>, mut commands: Commands) {
    lamps.0.iter().for_each(|&lamp| _ = commands.entity(lamp).try_insert(Disabled));
}

/// The camera, and the factors on the key and the rim, if the take that films has a clip.
fn order(world: &World) -> Option<(Entity, Vec2)> {
    let take = world.resource::<ScreenOwner>().filming()?.take;
    let camera =
        world.resource::<Lendable<CameraHandoff>>().filming().filter(|&it| !is_2d(world, it))?;
    let clips = world.get_resource::<ActiveClips<FaceLight>>()?.iter().filter(|it| it.take == take);
    // Where clips overlap, as a film's and its scene's may, the light is not doubled.
    let factors = clips.map(|it| Vec2::new(it.data.key, it.data.rim) * it.weight);
    Some((camera, factors.reduce(Vec2::max)?))
}

fn light_faces(world: &mut World, mut subjects: Local<Subjects>, mut lights: Local<SceneLights>) {
    let mut all = std::mem::take(&mut world.resource_mut::<Lamps>().0);
    let Some((camera, factors)) = order(world) else {
        return all.into_iter().for_each(|lamp| _ = world.try_despawn(lamp));
    };
    let exposure = world.get::<Exposure>(camera).copied().unwrap_or_default().exposure();
    let layers = world.get::<RenderLayers>(camera).cloned().unwrap_or_default();
    let eye = world.resource::<Lendable<CameraHandoff>>().picture().unwrap_or_default().position;
    let mut used = 0;
    for face in subjects.find(world) {
        let color = lights.tint(world, camera, &layers, face.eyes);
        for (light, place) in lamps::for_face(face, factors / exposure) {
            cluster_up_to(world, camera, eye.distance(place.translation) + light.range);
            let lamp = lamp_at(world, &mut all, used);
            let light = SpotLight { color, ..light };
            let mut lamp = world.entity_mut(lamp);
            lamp.remove::<Disabled>().insert((light, place, GlobalTransform::from(place)));
            show(&mut lamp, Visibility::Visible);
            if lamp.get() != Some(&layers) {
                lamp.insert(layers.clone());
            }
            used += 1;
        }
    }
    // Spares are kept for the next shot, so that an exported scene has few lights.
    for &spare in &all[used..] {
        if let Ok(mut spare) = world.get_entity_mut(spare) {
            show(spare.remove::<Disabled>(), Visibility::Hidden);
        }
    }
    world.resource_mut::<Lamps>().0 = all;
}

/// Bevy sorts lights into clusters only as deep as they reached some frames ago, and loses some if that is within its first slice.
/// So after a cut to a wider shot a face would go dark for those frames, and in a close-up for good.
fn cluster_up_to(world: &mut World, camera: Entity, metres: f32) {
    /// Twice the depth of Bevy's first slice.
    const LEAST: f32 = 10.0;
    if let Some(mut clusters) = world.get_mut::<Clusters>(camera) {
        let deepest = clusters.last_frame_farthest_z.unwrap_or(LEAST);
        clusters.last_frame_farthest_z = Some(deepest.max(metres).max(LEAST));
    }
}

fn show(lamp: &mut EntityWorldMut, visibility: Visibility) {
    lamp.get_mut::<Visibility>().map(|mut it| it.set_if_neq(visibility));
}

/// The lamp at `place`, which may be one past the end. A game that clears its level may have taken it along.
fn lamp_at(world: &mut World, all: &mut Vec<Entity>, place: usize) -> Entity {
    if all.get(place).is_none_or(|&lamp| world.get_entity(lamp).is_err()) {
        let lamp = world.spawn((FaceLamp, SpotLight::default())).id();
        all.splice(place..all.len().min(place + 1), [lamp]);
    }
    all[place]
}
