//! Recordings for tests of lips, and watching a line being said.

use std::path::Path;

use bevy_director::{dialogue::*, prelude::*};

use super::{Game, slider};

/// Starts a sequence in which `line` lasts `secs`, and waits until it shows.
pub fn say(game: &mut Game, line: Line, secs: f32) {
    game.stop();
    game.wait_for(|game| game.resource::<ActiveLines>().lines.is_empty());
    let tracks = vec![Track::of().clip(0.0, secs, line).build()];
    game.play(SequenceAsset { tracks, ..slider(secs + 1.0) });
    game.wait_for(|game| !game.resource::<ActiveLines>().lines.is_empty());
}

/// `line` in each frame of its `secs`, from its very start.
pub fn watch(game: &mut Game, line: Line, secs: f32, fps: f32) -> Vec<ActiveLine> {
    say(game, line, secs);
    let frame = |nth| {
        game.player().seek(nth as f32 / fps);
        game.step_by(0.0);
        game.resource::<ActiveLines>().lines[0].clone()
    };
    (0..(secs * fps) as usize).map(frame).collect()
}

pub fn is_pressed(frame: &ActiveLine) -> bool {
    frame.mouth.weight(Viseme::Pp) >= 0.9
}

/// The frames in which the lips have just come together.
pub fn closures(frames: &[ActiveLine]) -> Vec<usize> {
    (1..frames.len())
        .filter(|&nth| is_pressed(&frames[nth]) && !is_pressed(&frames[nth - 1]))
        .collect()
}

/// The samples of a mono file, and how many there are in a second.
#[cfg(any(feature = "audio", feature = "export"))]
pub fn read_sound(path: impl AsRef<Path>) -> (Vec<f32>, u32) {
    let sound = rodio::Decoder::try_from(std::fs::File::open(path).unwrap()).unwrap();
    let rate = rodio::Source::sample_rate(&sound).get();
    (sound.collect(), rate)
}

pub fn write_wav(path: impl AsRef<Path>, samples: &[f32], rate: u32, channels: u32) {
    let size = 2 * samples.len() as u32;
    let tag = |name: &[u8; 4]| u32::from_le_bytes(*name);
    let format = [16, 1 | channels << 16, rate, 2 * channels * rate, (2 * channels) | 16 << 16];
    let header = [
        &[tag(b"RIFF"), 36 + size, tag(b"WAVE"), tag(b"fmt ")][..],
        &format,
        &[tag(b"data"), size],
    ];
    let mut bytes: Vec<_> = header.concat().into_iter().flat_map(u32::to_le_bytes).collect();
    bytes.extend(samples.iter().flat_map(|it| ((it * 32767.0) as i16).to_le_bytes()));
    std::fs::write(path, bytes).unwrap();
}
