//! A sound that can be steered while it plays. Bevy's own cannot seek in Ogg, or in a loop.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use crate::tracks::Pcm;
use bevy::{
    audio::{ChannelCount, Decodable, SampleRate, Source},
    prelude::*,
};

/// Frames between looks at the steering.
const BLOCK: u32 = 64;

/// Seconds over which a change of volume is spread, so that it does not click.
const RAMP: f32 = 0.01;

/// Seconds by which a sound may drift from the playhead before it is put right.
const DRIFT: f64 = 0.15;

/// What the game's thread and the audio thread tell each other.
#[derive(Clone, Copy, Default)]
struct Steering {
    /// Seconds into the file.
    position: f64,
    rate: f32,
    volume: f32,
}

/// One sound of a take, as an asset for Bevy's `AudioPlayer`.
#[derive(Asset, TypePath, Clone)]
pub struct Voice {
    pub(super) pcm: Arc<Pcm>,
    pub(super) looping: bool,
    steering: Arc<Mutex<Steering>>,
}

impl Voice {
    pub(super) fn new(pcm: Arc<Pcm>, looping: bool) -> Self {
        Self { pcm, looping, steering: default() }
    }

    fn steering(&self) -> MutexGuard<'_, Steering> {
        self.steering.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps the sound at `position` seconds. Small drift is left alone, since a seek can be heard.
    pub(super) fn steer(&self, position: f64, rate: f32, volume: f32, jumped: bool) {
        let mut steering = self.steering();
        if jumped
            || steering.rate == 0.0
            || (steering.position - position).abs() > DRIFT * f64::from(rate.abs().max(1.0))
        {
            steering.position = position;
        }
        (steering.rate, steering.volume) = (rate, volume);
    }

    pub(super) fn hush(&self) {
        self.steering().volume = 0.0;
    }
}

impl Decodable for Voice {
    type Decoder = VoiceDecoder;

    fn decoder(&self) -> VoiceDecoder {
        VoiceDecoder {
            voice: self.clone(),
            frame: 0.0,
            step: 0.0,
            gain: 0.0,
            wanted_gain: 0.0,
            channel: 0,
            left_in_block: 0,
        }
    }
}

/// The samples of a [`Voice`]. It never ends: outside its file, or in a pause, it is silent.
pub struct VoiceDecoder {
    voice: Voice,
    frame: f64,
    step: f64,
    gain: f32,
    wanted_gain: f32,
    channel: u16,
    left_in_block: u32,
}

impl VoiceDecoder {
    fn begin_frame(&mut self) {
        let sample_rate = f64::from(self.voice.pcm.sample_rate.get());
        self.frame += self.step;
        if self.left_in_block == 0 {
            let mut steering = self.voice.steering();
            (self.frame, self.step) = (steering.position * sample_rate, steering.rate.into());
            self.wanted_gain = if steering.rate == 0.0 { 0.0 } else { steering.volume };
            steering.position += f64::from(BLOCK) * self.step / sample_rate;
            self.left_in_block = BLOCK;
        }
        self.left_in_block -= 1;
        let most = (RAMP * sample_rate as f32).recip();
        self.gain += (self.wanted_gain - self.gain).clamp(-most, most);
    }
}

impl Iterator for VoiceDecoder {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.channel == 0 {
            self.begin_frame();
        }
        let value = self.voice.pcm.between(self.frame, self.channel, self.voice.looping);
        self.channel = (self.channel + 1) % self.voice.pcm.channels.get();
        Some(value * self.gain)
    }
}

impl Source for VoiceDecoder {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        self.voice.pcm.channels
    }

    fn sample_rate(&self) -> SampleRate {
        self.voice.pcm.sample_rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
