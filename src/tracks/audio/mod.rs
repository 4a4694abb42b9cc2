//! Making [`ActiveSounds`] heard through bevy_audio.

mod library;
mod voice;

pub use voice::{Voice, VoiceDecoder};

use std::sync::Arc;

use bevy::{
    audio::{AddAudioSource, AudioPlugin},
    prelude::*,
};

use super::{ActiveSound, ActiveSounds};
use crate::{
    DirectorSet,
    binding::{world_pose, world_transform},
    camera::Stage,
    lend::Lendable,
    player::{Timeline, TrackHooks},
    sequence::Track,
};
use library::Library;

/// Seconds of real time that a finished sound is kept, to ramp down.
const RELEASE: f32 = 0.1;

/// Does nothing in a game without Bevy's `AudioPlugin`, such as a headless test.
pub(super) fn plugin(app: &mut App) {
    if app.is_plugin_added::<AudioPlugin>() {
        app.world_mut().resource_mut::<TrackHooks>().preload = library::preload;
        app.add_audio_source::<Voice>().init_resource::<Library>().add_systems(
            PostUpdate,
            (keep_library, library::advance, steer, place.run_if(any_with_component::<Speaker>))
                .chain()
                .after(DirectorSet::Apply)
                .before(TransformSystems::Propagate),
        );
    }
}

/// The entity that plays one clip.
#[derive(Component)]
struct Speaker {
    /// Its track, and its place in that.
    clip: (usize, usize),
    voice: Voice,
    source: Option<Entity>,
    silent_for: f32,
}

/// Loads what a preview or a reloaded file needs, and frees it all between takes.
fn keep_library(
    timeline: Res<Timeline>,
    server: Res<AssetServer>,
    mut library: ResMut<Library>,
    mut seen: Local<Option<Arc<[Track]>>>,
) {
    let is_awaited = std::mem::take(&mut library.is_awaited);
    match timeline.current.as_ref().map(|now| now.sequence.tracks()) {
        Some(tracks) if !seen.as_ref().is_some_and(|seen| Arc::ptr_eq(seen, tracks)) => {
            library.request(tracks, &server);
            *seen = Some(tracks.clone());
        }
        None if !is_awaited && timeline.linger == 0.0 => {
            library.clear();
            *seen = None;
        }
        _ => {}
    }
}

fn steer(
    mut commands: Commands,
    (active, library, time): (Res<ActiveSounds>, Res<Library>, Res<Time<Real>>),
    mut voices: ResMut<Assets<Voice>>,
    mut speakers: Query<(Entity, &mut Speaker)>,
) {
    let plays = |speaker: &Speaker, sound: &ActiveSound| {
        (speaker.clip, speaker.source, speaker.voice.looping)
            == ((sound.track, sound.clip), sound.entity, sound.sound.looping)
            && library
                .get(&sound.sound.file)
                .is_some_and(|pcm| Arc::ptr_eq(pcm, &speaker.voice.pcm))
    };
    let follow = |voice: &Voice, sound: &ActiveSound| {
        voice.steer(sound.position.into(), sound.rate, sound.volume, sound.jumped)
    };
    for (entity, mut speaker) in &mut speakers {
        if let Some(sound) = active.sounds.iter().find(|sound| plays(&speaker, sound)) {
            follow(&speaker.voice, sound);
            speaker.silent_for = 0.0;
        } else if speaker.silent_for < RELEASE {
            speaker.voice.hush();
            speaker.silent_for += time.delta_secs();
        } else {
            commands.entity(entity).try_despawn();
        }
    }
    for sound in active
        .sounds
        .iter()
        .filter(|sound| !speakers.iter().any(|(_, speaker)| plays(speaker, sound)))
    {
        let Some(pcm) = library.get(&sound.sound.file) else { continue };
        let voice = Voice::new(pcm.clone(), sound.sound.looping);
        follow(&voice, sound);
        commands.spawn((
            AudioPlayer(voices.add(voice.clone())),
            PlaybackSettings::ONCE.with_spatial(sound.entity.is_some()),
            Transform::default(),
            Speaker {
                clip: (sound.track, sound.clip),
                voice,
                source: sound.entity,
                silent_for: 0.0,
            },
        ));
    }
}

/// Puts each sound where its entity is as seen from the picture. The game's listener need not move.
fn place(
    world: &mut World,
    speakers: &mut QueryState<(Entity, &Speaker)>,
    listeners: &mut QueryState<Entity, With<SpatialListener>>,
    mut places: Local<Vec<(Entity, Vec3)>>,
) {
    let Some(picture) = world.resource::<Lendable<Stage>>().picture() else { return };
    let ears = listeners
        .iter(world)
        .next()
        .and_then(|listener| world_pose(world, listener))
        .unwrap_or_default();
    let to_ears = ears * Isometry3d::new(picture.position, picture.rotation).inverse();
    places.extend(speakers.iter(world).filter_map(|(entity, speaker)| {
        Some((entity, to_ears * world_transform(world, speaker.source?)?.translation()))
    }));
    for (entity, place) in places.drain(..).filter(|(_, place)| place.is_finite()) {
        if let Some(mut transform) = world.get_mut::<Transform>(entity) {
            transform.translation = place;
        }
    }
}
