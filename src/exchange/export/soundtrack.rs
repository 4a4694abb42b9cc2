//! The sounds of an export, and where each was heard from in each frame.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use bevy::prelude::*;
use rodio::{buffer::SamplesBuffer, source::Spatial};

use crate::{
    base::hierarchy::world_transform,
    camera::ViewerSettings,
    dialogue::{Language, Line},
    sequence::eval::CameraPose,
    timeline::{PlacedClip, Timeline},
    tracks::{ActiveSounds, Sound, SoundRole},
};

/// A sound's part, track, and place in that.
type SoundId = (usize, usize, usize);

/// For each sound that comes from an entity: seconds into the export, and then the gains left and right.
pub(super) type Placements = HashMap<SoundId, Vec<(f64, Vec2)>>;

pub(super) struct Soundtrack {
    pub sounds: Vec<Heard>,
    pub music_under_voice: f32,
    placements: Mutex<Placements>,
}

pub(super) struct Heard {
    /// Its place among the timeline's clips.
    pub clip: usize,
    pub sound: Sound,
    /// Whether it is a line's, whose fades are only its caption's.
    pub is_line: bool,
}

pub(super) fn id_of(clip: &PlacedClip) -> SoundId {
    (clip.part, clip.source.track, clip.source.index)
}

impl Soundtrack {
    /// In the player's language, and with the player's settings.
    pub fn new(timeline: &Timeline, world: &World) -> Self {
        let heard = |(clip, placed): (usize, &PlacedClip)| {
            let data = &placed.source.data.value;
            let Some(line) = data.downcast_ref::<Line>() else {
                return Some(Heard {
                    clip,
                    sound: data.downcast_ref::<Sound>()?.clone(),
                    is_line: false,
                });
            };
            let sound = Sound::new(line.voice_in(Language::of(world))?, SoundRole::Voice);
            Some(Heard { clip, sound: sound.volume(line.volume), is_line: true })
        };
        Self {
            sounds: timeline.clips.all.iter().enumerate().filter_map(heard).collect(),
            music_under_voice: ViewerSettings::usable(world.get_resource()).music_under_voice,
            placements: default(),
        }
    }

    pub fn placements(&self) -> MutexGuard<'_, Placements> {
        self.placements.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes where the sounds of `take` are at `secs`, as heard from `picture`.
    pub fn note_places(&self, world: &mut World, take: Entity, picture: CameraPose, secs: f64) {
        let sounds =
            world.resource::<ActiveSounds>().sounds.iter().filter(|sound| sound.take == take);
        let to_picture = Isometry3d::new(picture.position, picture.rotation).inverse();
        let places = sounds.filter_map(|sound| {
            let place = to_picture * world_transform(world, sound.entity?)?.translation();
            place.is_finite().then_some(((sound.part, sound.track, sound.clip), place))
        });
        for (id, place) in places.collect::<Vec<_>>() {
            self.placements().entry(id).or_default().push((secs, gains(place, listener(world))));
        }
    }
}

/// The game's two ears, and its factor on all distances.
#[cfg(feature = "audio")]
fn listener(world: &mut World) -> ([Vec3; 2], Vec3) {
    let ears = world.query::<&SpatialListener>().iter(world).next().cloned().unwrap_or_default();
    let scale = world
        .get_resource::<bevy::audio::DefaultSpatialScale>()
        .map_or(Vec3::ONE, |scale| scale.0.0);
    ([ears.left_ear_offset, ears.right_ear_offset], scale)
}

/// Those of Bevy's default listener.
#[cfg(not(feature = "audio"))]
fn listener(_: &mut World) -> ([Vec3; 2], Vec3) {
    ([Vec3::X * -2.0, Vec3::X * 2.0], Vec3::ONE)
}

/// What the library that Bevy plays with makes of one full sample at `place`.
fn gains(place: Vec3, (ears, scale): ([Vec3; 2], Vec3)) -> Vec2 {
    let [place, left, right] = [place, ears[0], ears[1]].map(|point| (point * scale).to_array());
    if left == right {
        return Vec2::ONE;
    }
    let sample = SamplesBuffer::new(rodio::ChannelCount::MIN, rodio::SampleRate::MIN, [1.0]);
    let mut sides = Spatial::new(sample, place, left, right);
    Vec2::from([(); 2].map(|()| sides.next().unwrap_or(0.0)))
}
