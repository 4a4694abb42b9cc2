//! Telling a scratch voice from a real recording, by the file alone.
//!
//! A scratch voice ends in a *seal*: a WAV chunk that says how it was made, with a fingerprint of all before it.
//! So whatever is saved over it is real, even if the actor's program has kept the chunk.

use std::{
    io::{Cursor, ErrorKind},
    path::Path,
};

use serde::{Deserialize, Serialize};

use super::casting::Voice;
use crate::{
    dialogue::translations::derived_id_of_bytes,
    sequence::{asset_path, loader::read_up_to},
    tracks::Pcm,
};

const CHUNK: &[u8; 4] = b"bdsv";
/// Bytes of a WAV file that name its format and its length, and those of a chunk.
const HEADER: usize = 8;
const LARGEST_FILE: usize = 256 << 20;
const LARGEST_SEAL: usize = 4096;

/// How a scratch voice was made.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub voice: Voice,
    /// The tag that it was spoken in.
    pub language: String,
}

#[derive(Serialize, Deserialize)]
struct Seal {
    recipe: Recipe,
    sound: String,
}

/// What lies at an asset path.
pub(super) enum Found {
    Nothing,
    /// What cannot be looked into, such as a file of another asset source. It is left alone.
    Unknown,
    Scratch(Recipe, SoundFile),
    Real(SoundFile),
}

pub(super) struct SoundFile(Vec<u8>);

impl SoundFile {
    pub fn fingerprint(&self) -> String {
        fingerprint(&self.0)
    }

    pub fn secs(self) -> Result<f32, String> {
        Ok(Pcm::decode(self.0.into())?.secs())
    }
}

fn fingerprint(bytes: &[u8]) -> String {
    derived_id_of_bytes("take", bytes.iter().copied())
}

impl Found {
    pub fn at(assets: &Path, asset: &str) -> Self {
        let file = match asset_path(asset) {
            _ if asset.is_empty() => return Self::Nothing,
            Ok(path) if path.source().as_str().is_none() => assets.join(path.path()),
            _ => return Self::Unknown,
        };
        let bytes = match file.metadata() {
            Ok(it) if it.is_file() => read_up_to(&file, LARGEST_FILE),
            // A link that leads nowhere is somebody's too.
            Err(error) if error.kind() == ErrorKind::NotFound && !file.is_symlink() => {
                return Self::Nothing;
            }
            _ => return Self::Unknown,
        };
        bytes.map_or(Self::Unknown, |bytes| match recipe_of(&bytes) {
            Some(recipe) => Self::Scratch(recipe, SoundFile(bytes)),
            None => Self::Real(SoundFile(bytes)),
        })
    }
}

fn recipe_of(bytes: &[u8]) -> Option<Recipe> {
    let tail = bytes.len().saturating_sub(LARGEST_SEAL);
    let mut starts = bytes[tail..].windows(CHUNK.len()).zip(tail..).filter(|it| it.0 == CHUNK);
    starts.find_map(|(_, start)| {
        let seal: Seal = ron::de::from_bytes(bytes.get(start + HEADER..)?).ok()?;
        (seal.sound == fingerprint(bytes.get(HEADER..start)?)).then_some(seal.recipe)
    })
}

/// The WAV file that a speech program has `spoken`, played `speed` times as fast and as high, and sealed.
pub(super) fn sealed(spoken: &Path, speed: f32, recipe: &Recipe) -> Result<Vec<u8>, hound::Error> {
    let reader = hound::WavReader::open(spoken)?;
    if reader.duration() == 0 {
        return Err(hound::Error::FormatError("it is empty"));
    }
    let sample_rate = (reader.spec().sample_rate as f32 * speed).round() as u32;
    let spec = hound::WavSpec { sample_rate: sample_rate.clamp(1, 384_000), ..reader.spec() };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec)?;
    reader.into_samples::<i16>().try_for_each(|sample| writer.write_sample(sample?))?;
    writer.finalize()?;

    let mut bytes = file.into_inner();
    let seal = Seal { recipe: recipe.clone(), sound: fingerprint(&bytes[HEADER..]) };
    let mut seal = ron::to_string(&seal).map_err(std::io::Error::other)?.into_bytes();
    // A chunk's length is even.
    seal.resize(seal.len().next_multiple_of(2), b' ');
    bytes.extend([&CHUNK[..], &(seal.len() as u32).to_le_bytes(), &seal].concat());
    let length = (bytes.len() - HEADER) as u32;
    bytes[HEADER / 2..HEADER].copy_from_slice(&length.to_le_bytes());
    Ok(bytes)
}
