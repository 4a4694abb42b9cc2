//! How long each voice file is, and how loud at each moment.

use bevy::{platform::collections::HashMap, prelude::*, tasks::Task};

use crate::timeline::kind::Preload;

const MEASURES_PER_SECOND: f32 = 30.0;

/// What is known of the voice files that lines have named.
///
/// With the `audio` or `export` feature it fills itself. A game that plays voices with a library
/// of its own tells it their lengths, so that a take holds for a long one.
#[derive(Resource, Default)]
pub struct Recordings(HashMap<String, Recording>);

#[cfg_attr(not(any(feature = "audio", feature = "export")), expect(dead_code))]
enum Recording {
    Loading(Task<Result<Measures, String>>),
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
        self.0.insert(voice.into(), Recording::Measured(Measures { secs, ..default() }));
    }

    /// The seconds that `voice` lasts, if that is known.
    pub fn length(&self, voice: &str) -> Option<f32> {
        let Recording::Measured(measures) = self.0.get(voice)? else { return None };
        Some(measures.secs)
    }

    /// One that is still loading, after a change of language, may be of any length.
    pub(super) fn needed_secs(&self, voice: &str) -> f32 {
        self.length(voice).unwrap_or(if self.0.contains_key(voice) { f32::MAX } else { 0.0 })
    }

    pub(super) fn loudness(&self, voice: &str, secs: f32) -> Option<f32> {
        let Recording::Measured(Measures { loudness, .. }) = self.0.get(voice)? else {
            return None;
        };
        let place = (secs * MEASURES_PER_SECOND).max(0.0);
        let [here, next] =
            [place, place + 1.0].map(|at| loudness.get(at as usize).copied().unwrap_or(0.0));
        (!loudness.is_empty()).then(|| here.lerp(next, place.fract()))
    }
}

/// Keeps the take from starting until `voice` has been measured, and decoded for playing.
#[cfg(any(feature = "audio", feature = "export"))]
pub(super) fn preload(voice: &str, preload: &mut Preload) {
    use bevy::tasks::{AsyncComputeTaskPool, futures::check_ready};

    #[cfg(feature = "audio")]
    crate::tracks::audio::preload(voice, preload);
    let server = preload.world().resource::<AssetServer>().clone();
    let Some(mut all) = preload.world().get_resource_mut::<Recordings>() else { return };
    let recording = all.0.entry_ref(voice).or_insert_with(|| {
        let pcm = crate::tracks::Pcm::load(server, voice.into());
        Recording::Loading(AsyncComputeTaskPool::get().spawn(async {
            let pcm = pcm.await?;
            let mut loudness = pcm.peaks(MEASURES_PER_SECOND);
            let loudest = loudness.iter().copied().fold(f32::EPSILON, f32::max);
            loudness.iter_mut().for_each(|peak| *peak /= loudest);
            Ok(Measures { secs: pcm.secs(), loudness })
        }))
    });
    let Recording::Loading(task) = recording else { return };
    let Some(outcome) = check_ready(task) else { return preload.wait() };
    let cause = outcome.as_ref().err().cloned();
    *recording = Recording::Measured(outcome.unwrap_or_default());
    if let Some(cause) = cause {
        let warning = format!("the sound {voice:?} stays silent: {cause}");
        preload.world().resource_mut::<crate::base::warnings::Warnings>().say(warning);
    }
}

#[cfg(not(any(feature = "audio", feature = "export")))]
pub(super) fn preload(_: &str, _: &mut Preload) {}
