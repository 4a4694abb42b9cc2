//! The sounds and voices as one WAV file, a second at a time.

use std::{collections::HashMap, io, ops::Range, path::Path};

use bevy::{prelude::*, tasks::block_on};

use super::{ExportError, Frames, Plan};
use crate::{
    base::curve::moments::has_come,
    exchange::export::{
        itinerary::Span,
        soundtrack::{Heard, id_of},
    },
    timeline::PlacedClip,
    tracks::{Pcm, SoundRole, sound::Ducking},
};

const RATE: u32 = 48_000;

/// A sound for as long as one span of the export lasts.
struct Piece<'a> {
    heard: &'a Heard,
    clip: &'a PlacedClip,
    span: &'a Span,
    /// Seconds into the export.
    secs: Range<f64>,
    /// Seconds that it has played on through holds and jumps before.
    carried: f64,
}

fn pieces<'a>(plan: &'a Plan, heard: &'a Heard) -> impl Iterator<Item = Piece<'a>> {
    let clip = &plan.timeline.clips.all[heard.clip];
    let plays_on =
        heard.is_line || matches!(heard.sound.role, SoundRole::Music | SoundRole::Ambience);
    // How far the last span had played it, if it was still sounding at that span's end.
    let mut reached = None::<f64>;
    plan.itinerary.0.iter().filter_map(move |span| {
        let (time, start, end) = (f64::from(span.time), f64::from(clip.start), f64::from(clip.end));
        let is_under_way = clip.start < span.time && span.time < clip.end;
        let carried =
            reached.filter(|_| plays_on && is_under_way).map_or(0.0, |reached| reached - time);
        let last = span.time_at(span.end());
        let goes_on = start < last && !has_come(clip.end, last as f32);
        reached = goes_on.then_some(time + carried + span.secs);
        let secs = match span.is_held {
            true => Some(span.start..span.end()).filter(|_| plays_on && is_under_way)?,
            false => {
                (span.start + start - time).max(span.start)
                    ..(span.start + end - time).min(span.end())
            }
        };
        (!secs.is_empty()).then_some(Piece { heard, clip, span, secs, carried })
    })
}

/// The samples of the frames that are exported.
pub(super) fn samples(plan: &Plan) -> Result<Range<u64>, ExportError> {
    let [first, end] = [plan.frames.start, plan.frames.end]
        .map(|frame| (f64::from(frame) / plan.fps * f64::from(RATE)).round() as u64);
    if end - first > u64::from(u32::MAX / 5) {
        return Err(ExportError::Settings(
            "the sound is longer than a WAV file holds; export ranges of up to four hours".into(),
        ));
    }
    Ok(first..end)
}

/// A file that cannot be read is logged and stays silent, as in play.
pub(super) fn write(
    plan: &Plan,
    frames: &Frames,
    path: &Path,
    server: &AssetServer,
) -> Result<(), ExportError> {
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = hound::WavWriter::create(path, spec).map_err(io::Error::other)?;
    let all: Vec<_> = plan.soundtrack.sounds.iter().flat_map(|heard| pieces(plan, heard)).collect();
    let (samples, placements) =
        (samples(plan)?, std::mem::take(&mut *plan.soundtrack.placements()));
    let mut files = HashMap::<&str, Option<Pcm>>::new();
    for start in samples.clone().step_by(RATE as usize) {
        frames.check()?;
        let mut block = vec![[0.0; 2]; (samples.end - start).min(RATE.into()) as usize];
        let from = start as f64 / f64::from(RATE);
        let sounding =
            all.iter().filter(|piece| piece.secs.start < from + 1.0 && piece.secs.end > from);
        // Only what is sounding stays decoded, and what has failed is not tried again.
        files.retain(|file, pcm| {
            pcm.is_none() || sounding.clone().any(|piece| piece.heard.sound.file == *file)
        });
        for piece in sounding {
            let file = &piece.heard.sound.file;
            let load = || {
                block_on(Pcm::load(server.clone(), file.clone()))
                    .inspect_err(|cause| warn!("the sound {file:?} stays silent: {cause}"))
                    .ok()
            };
            if let Some(pcm) = files.entry(file).or_insert_with(load) {
                let places = placements.get(&id_of(piece.clip)).map_or(&[][..], Vec::as_slice);
                piece.add_to(&mut block, from, plan, pcm, places);
            }
        }
        for sample in block.as_flattened() {
            wav.write_sample((sample * 32768.0) as i16).map_err(io::Error::other)?;
        }
    }
    wav.finalize().map_err(io::Error::other)?;
    Ok(())
}

impl Piece<'_> {
    /// `block` begins at `from` seconds into the export.
    fn add_to(
        &self,
        block: &mut [[f32; 2]],
        from: f64,
        plan: &Plan,
        pcm: &Pcm,
        places: &[(f64, Vec2)],
    ) {
        let (Heard { sound, is_line, .. }, clock, channels) =
            (self.heard, &self.clip.clock, pcm.channels.get());
        let is_music = sound.role == SoundRole::Music;
        let ducks_by = if is_music { 1.0 - plan.soundtrack.music_under_voice } else { 0.0 };
        for (index, sides) in block.iter_mut().enumerate() {
            let secs = from + index as f64 / f64::from(RATE);
            if !self.secs.contains(&secs) {
                continue;
            }
            let t = self.span.time_at(secs) as f32;
            let fade = if *is_line { 1.0 } else { clock.weight(t) };
            let gain = fade * sound.volume * (1.0 - ducks_by * Ducking::at(&plan.timeline, t));
            let played =
                clock.exact_time(f64::from(self.span.time) + self.carried + secs - self.span.start);
            let frame = (played + f64::from(sound.offset)) * f64::from(pcm.sample_rate.get());
            let sample = |channel: u16| pcm.between(frame, channel % channels, sound.looping);
            let heard = match gains_at(places, secs) {
                Some(gains) => gains * (0..channels).map(sample).sum::<f32>(),
                None => Vec2::new(sample(0), sample(1)),
            };
            *sides = (Vec2::from(*sides) + heard * gain).into();
        }
    }
}

/// `None` for a sound that came from no entity.
fn gains_at(places: &[(f64, Vec2)], secs: f64) -> Option<Vec2> {
    let next = places.partition_point(|(at, _)| *at <= secs);
    let (from, before) = *places.get(next.saturating_sub(1))?;
    let Some((to, after)) = places.get(next).filter(|_| next > 0) else { return Some(before) };
    Some(before.lerp(*after, ((secs - from) / (to - from)) as f32))
}
