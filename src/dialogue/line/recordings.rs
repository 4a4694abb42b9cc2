//! How long each voice file is, how loud at each moment, and how it says its words.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};

#[cfg(any(feature = "audio", feature = "export"))]
use super::listening::Listener;
#[cfg(any(feature = "audio", feature = "export"))]
use crate::speech::Hearing;
use crate::{
    speech::{Text, Utterance},
    timeline::kind::Preload,
};

const MEASURES_PER_SECOND: f32 = 30.0;

/// What is known of the voice files that lines have named.
///
/// With the `audio` or `export` feature it fills itself. A game that plays voices with a library
/// of its own tells it their lengths, so that a take holds for a long one.
///
/// A file that it has read itself may be forgotten once no sequence that is playing names it.
#[derive(Resource, Default)]
pub struct Recordings {
    files: HashMap<String, Recording>,
    #[cfg(any(feature = "audio", feature = "export"))]
    listener: Listener,
}

enum Recording {
    #[cfg(any(feature = "audio", feature = "export"))]
    Loading(bevy::tasks::Task<Result<(Measures, Hearing), String>>),
    Measured(Measures),
}

#[derive(Default)]
struct Measures {
    secs: f32,
    /// From 0 to 1. Empty if it is not known.
    loudness: Vec<f32>,
}

impl Recordings {
    /// Says that the file at the asset path `voice` lasts `secs` seconds.
    pub fn set_length(&mut self, voice: impl Into<String>, secs: f32) {
        let secs = crate::sequence::usable_length(secs);
        let voice = voice.into();
        #[cfg(any(feature = "audio", feature = "export"))]
        self.listener.forget(&voice);
        self.files.insert(voice, Recording::Measured(Measures { secs, ..default() }));
    }

    /// The seconds that `voice` lasts, if that is known.
    pub fn length(&self, voice: &str) -> Option<f32> {
        Some(self.measures(voice)?.secs)
    }

    fn measures(&self, voice: &str) -> Option<&Measures> {
        match self.files.get(voice)? {
            #[cfg(any(feature = "audio", feature = "export"))]
            Recording::Loading(_) => None,
            Recording::Measured(measures) => Some(measures),
        }
    }

    /// One that is still loading, after a change of language, may be of any length.
    pub(super) fn needed_secs(&self, voice: &str) -> f32 {
        self.length(voice).unwrap_or(if self.files.contains_key(voice) { f32::MAX } else { 0.0 })
    }

    pub(super) fn loudness(&self, voice: &str, secs: f32) -> Option<f32> {
        let Measures { loudness, .. } = self.measures(voice)?;
        let place = (secs * MEASURES_PER_SECOND).max(0.0);
        let [here, next] =
            [place, place + 1.0].map(|at| loudness.get(at as usize).copied().unwrap_or(0.0));
        (!loudness.is_empty()).then(|| here.lerp(next, place.fract()))
    }
}

#[cfg(any(feature = "audio", feature = "export"))]
impl Recordings {
    /// How `voice` says `text`, once that has been worked out.
    pub(super) fn saying(&self, voice: &str, text: Text) -> Option<&Arc<Utterance>> {
        self.listener.saying(voice, text)
    }

    /// As [`Listener::reheard`].
    pub(super) fn reheard(&self, voice: &str, written: Text, shown: Text) -> Option<Utterance> {
        self.listener.reheard(voice, written, shown)
    }

    /// Has `voice` read again when it is next preloaded.
    #[cfg(feature = "editor")]
    pub(crate) fn forget(&mut self, voice: &str) {
        self.listener.forget(voice);
        self.files.remove(voice);
    }

    fn start_loading(&mut self, voice: &str, server: AssetServer) {
        let pcm = crate::tracks::Pcm::load(server, voice.into());
        let task = bevy::tasks::AsyncComputeTaskPool::get().spawn(async {
            let pcm = pcm.await?;
            let mut loudness = pcm.peaks(MEASURES_PER_SECOND);
            let loudest = loudness.iter().copied().fold(f32::EPSILON, f32::max);
            loudness.iter_mut().for_each(|peak| *peak /= loudest);
            let hearing = Hearing::new(pcm.mono(), pcm.sample_rate.get());
            Ok((Measures { secs: pcm.secs(), loudness }, hearing))
        });
        self.files.insert(voice.into(), Recording::Loading(task));
        for unused in self.listener.add(voice) {
            self.files.remove(&unused);
        }
    }

    /// Takes in `voice` if it has just loaded. The error is why it could not.
    fn finish_loading(&mut self, voice: &str) -> Result<(), String> {
        let Some(recording) = self.files.get_mut(voice) else { return Ok(()) };
        let Recording::Loading(task) = recording else { return Ok(()) };
        let Some(outcome) = bevy::tasks::futures::check_ready(task) else { return Ok(()) };
        *recording = Recording::Measured(default());
        let (measures, hearing) = outcome?;
        *recording = Recording::Measured(measures);
        self.listener.hear(voice, hearing);
        Ok(())
    }
}

#[cfg(not(any(feature = "audio", feature = "export")))]
impl Recordings {
    pub(super) fn saying(&self, _: &str, _: Text) -> Option<&Arc<Utterance>> {
        None
    }

    pub(super) fn reheard(&self, _: &str, _: Text, _: Text) -> Option<Utterance> {
        None
    }
}

/// Keeps the take from starting until `voice` has been measured, decoded for playing, and searched for `text`.
#[cfg(any(feature = "audio", feature = "export"))]
pub(super) fn preload(voice: &str, text: Text, preload: &mut Preload) {
    #[cfg(feature = "audio")]
    crate::tracks::audio::preload(voice, preload);
    let server = preload.world().resource::<AssetServer>().clone();
    let Some(mut all) = preload.world().get_resource_mut::<Recordings>() else { return };
    if !all.files.contains_key(voice) {
        all.start_loading(voice, server);
    }
    let outcome = all.finish_loading(voice);
    let (leases, is_timed) = all.listener.ask(voice, text);
    if !is_timed || all.length(voice).is_none() {
        preload.wait();
    }
    preload.keep(leases);
    if let Err(cause) = outcome {
        let warning = format!("the sound {voice:?} stays silent: {cause}");
        preload.world().resource_mut::<crate::base::warnings::Warnings>().say(warning);
    }
}

#[cfg(not(any(feature = "audio", feature = "export")))]
pub(super) fn preload(_: &str, _: Text, _: &mut Preload) {}
