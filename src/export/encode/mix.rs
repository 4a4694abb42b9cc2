//! The sound tracks as one WAV file, a second at a time.

use std::{collections::HashMap, io, path::Path};

use bevy::{prelude::*, tasks::block_on};

use super::{ExportError, Frames, Plan};
use crate::{
    timeline::PlacedClip,
    tracks::{Pcm, Sound},
};

const RATE: u32 = 48_000;

/// Says whether there was anything to write. A file that cannot be read is logged and stays silent, as in play.
pub(super) fn write(
    plan: &Plan,
    frames: &Frames,
    path: &Path,
    server: &AssetServer,
) -> Result<bool, ExportError> {
    let clips = plan.timeline.clips.all.iter();
    let sounds: Vec<_> = clips
        .filter_map(|clip| Some((clip, clip.source.data.value.downcast_ref::<Sound>()?)))
        .collect();
    if sounds.is_empty() {
        return Ok(false);
    }
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = hound::WavWriter::create(path, spec).map_err(io::Error::other)?;
    let [first, end] = [plan.frames.start, plan.frames.end]
        .map(|frame| (f64::from(frame) / plan.fps * f64::from(RATE)).round() as u64);
    if end - first > u64::from(u32::MAX / 5) {
        return Err(ExportError::Settings(
            "the sound is longer than a WAV file holds; export ranges of up to four hours".into(),
        ));
    }
    let mut files = HashMap::<&str, Option<Pcm>>::new();
    for start in (first..end).step_by(RATE as usize) {
        frames.check()?;
        let (mut block, from) = (
            vec![[0.0; 2]; (end - start).min(RATE.into()) as usize],
            start as f64 / f64::from(RATE),
        );
        let heard = sounds
            .iter()
            .filter(|(clip, _)| f64::from(clip.start) < from + 1.0 && f64::from(clip.end) > from);
        // Only what is sounding stays decoded, and what has failed is not tried again.
        files.retain(|file, pcm| {
            pcm.is_none() || heard.clone().any(|(_, sound)| sound.file == *file)
        });
        for (clip, sound) in heard {
            let load = || {
                block_on(Pcm::load(server.clone(), sound.file.clone()))
                    .inspect_err(|cause| warn!("the sound {:?} stays silent: {cause}", sound.file))
                    .ok()
            };
            if let Some(pcm) = files.entry(&sound.file).or_insert_with(load) {
                add(&mut block, from, clip, sound, pcm);
            }
        }
        block
            .as_flattened()
            .iter()
            .try_for_each(|sample| wav.write_sample((sample * 32768.0) as i16))
            .map_err(io::Error::other)?;
    }
    wav.finalize().map_err(io::Error::other)?;
    Ok(true)
}

/// Adds a clip to `block`, which begins at `from` seconds.
fn add(block: &mut [[f32; 2]], from: f64, clip: &PlacedClip, sound: &Sound, pcm: &Pcm) {
    for (index, sides) in block.iter_mut().enumerate() {
        let t = from + index as f64 / f64::from(RATE);
        if !(clip.start.into()..clip.end.into()).contains(&t) {
            continue;
        }
        let gain = clip.clock.weight(t as f32) * sound.volume;
        let frame =
            (clip.clock.exact_time(t) + f64::from(sound.offset)) * f64::from(pcm.sample_rate.get());
        for (channel, side) in (0..).zip(sides) {
            *side += pcm.between(frame, channel % pcm.channels.get(), sound.looping) * gain;
        }
    }
}
