//! Making [`ActiveSounds`] heard through bevy_audio.

mod library;
mod voice;

pub(crate) use library::preload;
#[cfg(feature = "editor")]
pub(crate) use library::reread;
pub use voice::{Voice, VoiceDecoder};

use std::sync::Arc;

use bevy::{
    audio::{AddAudioSource, AudioPlugin},
    platform::collections::HashMap,
    prelude::*,
};

use super::{ActiveSound, ActiveSounds};
use crate::{
    base::{hierarchy::world_transform, lend::Lendable, schedules::FollowStep},
    camera::{CameraHandoff, shown_pose},
};
use library::Library;

/// Seconds of real time that a finished sound is kept, to ramp down.
const RELEASE: f32 = 0.1;

/// Does nothing in a game without Bevy's `AudioPlugin`, such as a headless test.
pub(super) fn plugin(app: &mut App) {
    if app.is_plugin_added::<AudioPlugin>() {
        let has_sounds = |library: Res<Library>, speakers: Query<(), With<Speaker>>| {
            !library.is_empty() || !speakers.is_empty()
        };
        app.add_audio_source::<Voice>().init_resource::<Library>().add_systems(
            PostUpdate,
            (library::advance, steer, place.run_if(any_with_component::<Speaker>))
                .chain()
                .run_if(has_sounds)
                .in_set(FollowStep::Sound)
                .before(TransformSystems::Propagate),
        );
    }
}

/// The entity that plays one clip.
#[derive(Component)]
struct Speaker {
    clip: SoundId,
    voice: Voice,
    source: Option<Entity>,
    silent_for: f32,
}

/// A sound's take, part, track, and place in that.
type SoundId = (Entity, usize, usize, usize);

fn id_of(sound: &ActiveSound) -> SoundId {
    (sound.take, sound.part, sound.track, sound.clip)
}

fn steer(
    mut commands: Commands,
    active: Res<ActiveSounds>,
    library: Res<Library>,
    time: Res<Time<Real>>,
    mut voices: ResMut<Assets<Voice>>,
    mut speakers: Query<(Entity, &mut Speaker)>,
    mut unheard: Local<HashMap<SoundId, usize>>,
) {
    let plays = |speaker: &Speaker, sound: &ActiveSound| {
        (speaker.source, speaker.voice.looping) == (sound.entity, sound.sound.looping)
            && library
                .get(&sound.sound.file)
                .is_some_and(|pcm| Arc::ptr_eq(pcm, &speaker.voice.pcm))
    };
    let follow = |voice: &Voice, sound: &ActiveSound| {
        voice.steer(sound.position.into(), sound.rate, sound.volume, sound.jumped)
    };
    unheard.extend(active.sounds.iter().map(id_of).zip(0..));
    for (entity, mut speaker) in &mut speakers {
        let sound = unheard.get(&speaker.clip).map(|&index| &active.sounds[index]);
        if let Some(sound) = sound.filter(|sound| plays(&speaker, sound)) {
            follow(&speaker.voice, sound);
            speaker.silent_for = 0.0;
            unheard.remove(&speaker.clip);
        } else if speaker.silent_for < RELEASE {
            speaker.voice.hush();
            speaker.silent_for += time.delta_secs();
        } else {
            commands.entity(entity).try_despawn();
        }
    }
    for sound in active.sounds.iter().filter(|sound| unheard.remove(&id_of(sound)).is_some()) {
        let Some(pcm) = library.get(&sound.sound.file) else { continue };
        let voice = Voice::new(pcm.clone(), sound.sound.looping);
        follow(&voice, sound);
        commands.spawn((
            AudioPlayer(voices.add(voice.clone())),
            PlaybackSettings::ONCE.with_spatial(sound.entity.is_some()),
            Transform::default(),
            Speaker { clip: id_of(sound), voice, source: sound.entity, silent_for: 0.0 },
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
    let picture = world.resource::<Lendable<CameraHandoff>>().picture();
    let ears = listeners
        .iter(world)
        .next()
        .and_then(|listener| shown_pose(world, listener))
        .unwrap_or_default();
    let to_ears = picture.map_or(default(), |picture| {
        ears * Isometry3d::new(picture.position, picture.rotation).inverse()
    });
    places.extend(speakers.iter(world).filter_map(|(entity, speaker)| {
        Some((entity, to_ears * world_transform(world, speaker.source?)?.translation()))
    }));
    for (entity, place) in places.drain(..).filter(|(_, place)| place.is_finite()) {
        if let Some(mut transform) = world.get_mut::<Transform>(entity) {
            transform.translation = place;
        }
    }
}
