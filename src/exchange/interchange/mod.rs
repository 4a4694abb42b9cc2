//! Reads and writes the files of other tools: it imports and exports subtitles and tables for translators, and imports
//! cameras from glTF.
//!
//! ```
//! use bevy_director::interchange::{read_subtitles, to_webvtt};
//!
//! let read = read_subtitles(b"1\n00:00:01,000 --> 00:00:02,500\n<i>Hello</i> &amp; welcome\n", None)?;
//! assert_eq!(read.blocks[0].text, "Hello & welcome");
//! assert!(to_webvtt(&read.blocks).contains("00:00:01.000 --> 00:00:02.500"));
//! # Ok::<(), bevy_director::interchange::InterchangeError>(())
//! ```

mod bringing;
mod encoding;
mod film;
mod gltf;
pub(crate) mod languages;
mod notes;
mod subtitles;

pub use self::gltf::{
    GltfParts, MAX_GLTF_BYTES, read_gltf_camera, read_gltf_character, read_gltf_library,
    read_gltf_set, read_gltf_shot, vet_gltf,
};
pub use bringing::{bring_model, copy_model, path_in_assets};
pub use film::{Film, MAX_FILM_FILES, find_asset, linked_sequences};
pub use languages::{MAX_TABLE_BYTES, languages, missing_translations, save_table};
pub use notes::MAX_NOTES_BYTES;
pub use subtitles::{CueVoice, MAX_SUBTITLE_BYTES, Subtitles, read_subtitles, to_srt, to_webvtt};

use std::{
    collections::{HashMap, HashSet},
    fmt,
    path::{Path, PathBuf},
};

use thiserror::Error;

use crate::{
    dialogue::{Line, Translation, Translations},
    sequence::{Clip, SequenceAsset, Shot, TargetRef, TextBlock, Track, loader},
    timeline::kind::TrackKind,
};

/// The extensions that [`import`] takes.
#[cfg_attr(not(feature = "editor"), allow(dead_code))]
pub(crate) const IMPORT_EXTENSIONS: [&str; 8] =
    ["srt", "vtt", "gltf", "glb", "csv", "tsv", "ftl", "notes.json"];

/// Why a file could not be taken in, or written.
#[derive(Error, Debug)]
#[non_exhaustive]
pub enum InterchangeError {
    /// It could not be read or written.
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// Its extension is not one of these.
    #[error("the name must end in {0}")]
    Extension(&'static str),
    /// It passes a stated limit.
    #[error("it passes the limit of {0}")]
    TooLarge(String),
    /// It is not what its name says, or holds nothing to take.
    #[error("{0}")]
    Invalid(String),
}

fn invalid(cause: impl Into<String>) -> InterchangeError {
    InterchangeError::Invalid(cause.into())
}

impl InterchangeError {
    fn check_size(bytes: usize, limit: usize) -> Result<(), Self> {
        if bytes > limit { Err(Self::TooLarge(format!("{} MiB", limit >> 20))) } else { Ok(()) }
    }
}

/// Something that was left out of an import, or guessed. It prints as `line 7: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    /// Counted from 1. It is 0 in a file that has no lines, such as a `.glb`.
    pub line: usize,
    /// What happened, in words.
    pub cause: String,
}

impl Notice {
    pub(crate) fn new(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.cause),
            line => write!(f, "line {line}: {}", self.cause),
        }
    }
}

/// Choices for [`import`]. The default goes by the file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The label of the encoding of subtitles or a table, such as `"windows-1250"`.
    pub encoding: Option<String>,
    /// The name of a glTF camera, or of its node.
    pub camera: Option<String>,
    /// The name of the glTF animation to take, or its number from 0. Default: the first that moves the camera.
    pub animation: Option<String>,
    /// Whether cues with a `<v Name>` become lines that the entity of that name says. Default: false.
    pub speakers: bool,
    /// The tag of a Fluent file's language.
    pub language: Option<String>,
}

impl ImportOptions {
    /// States the subtitles' encoding.
    #[must_use]
    pub fn encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// Names the glTF animation.
    #[must_use]
    pub fn animation(self, name: impl Into<String>) -> Self {
        Self { animation: Some(name.into()), ..self }
    }

    /// Names the glTF camera.
    #[must_use]
    pub fn camera(self, name: impl Into<String>) -> Self {
        Self { camera: Some(name.into()), ..self }
    }
}

/// What an [`import`] added.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Imported {
    /// How many text blocks.
    pub texts: usize,
    /// How many lines.
    pub lines: usize,
    /// The index of the shot that a camera became.
    pub shot: Option<usize>,
    /// How many translations were added or changed. `None` if the file was no table.
    pub translations: Option<usize>,
    /// How many notes were added. `None` if the file was no web page's notes.
    pub notes: Option<usize>,
    /// What was left out or guessed.
    pub notices: Vec<Notice>,
}

/// What was written to a file for another tool.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// How many entries or cues.
    pub count: usize,
    /// Where the file that it replaced has been kept, if that held anything else.
    pub backup: Option<PathBuf>,
}

/// Whether `path` is named as a table for translators is.
pub fn is_table(path: &Path) -> bool {
    ["csv", "tsv", "ftl"].contains(&&*extension(path))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn read_up_to(path: &Path, limit: usize) -> Result<Vec<u8>, InterchangeError> {
    InterchangeError::check_size(path.metadata()?.len().try_into().unwrap_or(usize::MAX), limit)?;
    Ok(loader::read_up_to(path, limit)?)
}

/// The text of a file in any encoding, and what had to be guessed.
pub(crate) fn read_text(
    path: &Path,
    limit: usize,
    label: Option<&str>,
) -> Result<(String, Vec<Notice>), InterchangeError> {
    encoding::decode(&read_up_to(path, limit)?, label)
}

/// A buffer of the glTF file at `source`.
fn read_beside(source: &Path, uri: &str) -> Result<Vec<u8>, String> {
    let is_inside = bringing::stays_inside(Path::new(uri));
    let path =
        is_inside.then(|| source.with_file_name(uri)).ok_or("it lies outside the file's folder")?;
    read_up_to(&path, MAX_GLTF_BYTES).map_err(|error| error.to_string())
}

/// As [`read_gltf_set`], for the file at `path`.
///
/// # Errors
///
/// As that, and if the file cannot be read.
pub fn load_gltf_set(path: &Path) -> Result<crate::set::Set<'static>, InterchangeError> {
    read_gltf_set(&read_up_to(path, MAX_GLTF_BYTES)?, |uri| read_beside(path, uri))
}

/// As [`read_gltf_character`], for the file at `path`.
///
/// # Errors
///
/// As that, and if the file cannot be read.
pub fn load_gltf_character(
    path: &Path,
) -> Result<std::sync::Arc<crate::character::Character>, InterchangeError> {
    read_gltf_character(&read_up_to(path, MAX_GLTF_BYTES)?, |uri| read_beside(path, uri))
}

/// As [`read_gltf_library`], for the file at `path`.
///
/// # Errors
///
/// As that, and if the file cannot be read.
pub fn load_gltf_library(path: &Path) -> Result<crate::character::Library, InterchangeError> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    read_gltf_library(&stem, &read_up_to(path, MAX_GLTF_BYTES)?, |uri| read_beside(path, uri))
}

/// Adds a `.srt`, `.vtt`, `.gltf` or `.glb` file to `sequence`, the translations of a table that [`save_table`] wrote, or the
/// `.json` notes of a web page.
///
/// Subtitles keep their times, and those that it has already are not added twice. An empty sequence
/// gets a held shot that lasts as long as they do. A camera takes the place of such a shot, or else follows the last shot or scene.
///
/// # Errors
///
/// If nothing can be taken from the file. `sequence` is then unchanged.
pub fn import(
    source: &Path,
    sequence: &mut SequenceAsset,
    options: &ImportOptions,
) -> Result<Imported, InterchangeError> {
    match &*extension(source) {
        "srt" | "vtt" => {
            let bytes = read_up_to(source, MAX_SUBTITLE_BYTES)?;
            let Subtitles { mut blocks, notices, mut voices } =
                read_subtitles(&bytes, options.encoding.as_deref())?;
            if sequence.has_nothing() {
                let end = blocks.iter().map(TextBlock::end).fold(0.0, f32::max);
                sequence.shots.push(Shot::held(0.0, end));
            }
            voices.retain(|_| options.speakers);
            let lines = add_lines(sequence, &blocks, &voices);
            let mut places = 0..;
            blocks.retain(|_| {
                let place = places.next().unwrap_or_default();
                voices.binary_search_by_key(&place, |voice| voice.block).is_err()
            });
            let identity = |block: &TextBlock| {
                (block.start.to_bits(), block.duration.to_bits(), block.text.clone())
            };
            let known: HashSet<_> = sequence.texts.iter().map(identity).collect();
            blocks.retain(|block| !known.contains(&identity(block)));
            let texts = blocks.len();
            sequence.texts.extend(blocks);
            Ok(Imported { texts, lines, notices, ..Imported::default() })
        }
        "gltf" | "glb" => {
            let bytes = read_up_to(source, MAX_GLTF_BYTES)?;
            let (shot, notices) = read_gltf_shot(&bytes, options, |uri| read_beside(source, uri))?;
            // A bare held shot only stood in for a camera, so that subtitles could play.
            let stand_in = sequence.shots.first().map(|only| only.duration);
            let stand_in = stand_in.filter(|&secs| sequence.shots == [Shot::held(0.0, secs)]);
            sequence.shots.truncate(if stand_in.is_some() { 0 } else { usize::MAX });
            // A first shot decides how long a sequence lasts, and must not cut it short.
            let is_first = sequence.shots.is_empty() && !sequence.nests();
            let least = stand_in.unwrap_or(if is_first { sequence.duration() } else { 0.0 });
            sequence.shots.push(Shot {
                start: if is_first { 0.0 } else { sequence.duration() },
                duration: shot.duration.max(least),
                ..shot
            });
            Ok(Imported { shot: Some(sequence.shots.len() - 1), notices, ..Imported::default() })
        }
        "json" => notes::import(source, std::slice::from_mut(sequence), options),
        _ if is_table(source) => languages::import(source, std::slice::from_mut(sequence), options),
        _ => Err(InterchangeError::Extension(".srt, .vtt, .gltf, .glb, .csv, .tsv, .ftl or .json")),
    }
}

/// Adds those of `voices` that `sequence` does not have yet, and counts them.
fn add_lines(sequence: &mut SequenceAsset, blocks: &[TextBlock], voices: &[CueVoice]) -> usize {
    let (mut tracks, mut known, mut count) = (HashMap::new(), HashSet::new(), 0);
    for (index, track) in
        sequence.tracks.iter().enumerate().filter(|(_, it)| it.kind == Line::NAME && !it.mute)
    {
        let index =
            *tracks.entry(track.entity_name().unwrap_or_default().to_owned()).or_insert(index);
        let identity = |it: &Clip| Some((index, it.start.to_bits(), it.data::<Line>()?.text));
        known.extend(track.clips.iter().filter_map(identity));
    }
    for CueVoice { block, speaker, text } in voices {
        let (block, mut line) = (&blocks[*block], Line::new(text));
        line.name.clone_from(speaker);
        let mut own = Track::of().clip(block.start, block.duration, line).build();
        own.target = (!speaker.is_empty()).then(|| TargetRef::Entity(speaker.clone()));
        let index = *tracks.entry(speaker.clone()).or_insert(sequence.tracks.len());
        if known.insert((index, block.start.to_bits(), text.clone())) {
            count += 1;
            match sequence.tracks.get_mut(index) {
                Some(track) => track.clips.append(&mut own.clips),
                None => sequence.tracks.push(own),
            }
        }
    }
    count
}

/// The text blocks and the lines of `sequence`, in `language` where it has that, for [`save_subtitles`].
pub fn captions(sequence: &SequenceAsset, language: &str) -> Vec<TextBlock> {
    let clips_of = |kind: &'static str| {
        let tracks = sequence.tracks.iter().filter(move |track| track.kind == kind && !track.mute);
        tracks.flat_map(|track| &track.clips)
    };
    let translated = clips_of(Translations::NAME)
        .filter_map(Clip::data::<Translations>)
        .flat_map(|all| all.texts);
    let translated: HashMap<_, _> = translated.map(|it| (it.text, it.translations)).collect();
    let texts = sequence.texts.iter().map(|block| {
        let wording = translated
            .get(&block.text)
            .and_then(|all| Translation::pick(all, language, |it| &it.text));
        TextBlock { text: wording.unwrap_or(&block.text).into(), ..block.clone() }
    });
    let line = |clip: &Clip| {
        Some(TextBlock::at(clip.start, clip.duration, clip.data::<Line>()?.text_in(language)))
    };
    texts.chain(clips_of(Line::NAME).filter_map(line)).collect()
}

/// Writes `blocks` as a `.srt` or `.vtt` file, by the extension of `path`. A different file there is kept as `<file>.bak`.
///
/// # Errors
///
/// If it has another extension, cannot be written, or would be emptied. An old file is then whole.
pub fn save_subtitles(blocks: &[TextBlock], path: &Path) -> Result<(), InterchangeError> {
    write_subtitles(blocks, path).map(drop)
}

/// As [`save_subtitles`], and says what it did.
///
/// # Errors
///
/// As that.
pub fn write_subtitles(blocks: &[TextBlock], path: &Path) -> Result<Written, InterchangeError> {
    let text = match &*extension(path) {
        "srt" => to_srt(blocks),
        "vtt" => to_webvtt(blocks),
        _ => return Err(InterchangeError::Extension(".srt or .vtt")),
    };
    if blocks.is_empty() && path.exists() {
        return Err(invalid("there are no texts, so the file is left as it is"));
    }
    Ok(Written { count: blocks.len(), backup: replace(path, text.as_bytes(), true)? })
}

/// Writes `bytes`. If the old file `may_hold_work` and differs, it is kept, and this says where.
pub(crate) fn replace(
    path: &Path,
    bytes: &[u8],
    may_hold_work: bool,
) -> std::io::Result<Option<PathBuf>> {
    let differs =
        || loader::read_up_to(path, bytes.len()).is_ok_and(|old| !old.is_empty() && old != bytes);
    let backup = (may_hold_work && differs()).then(|| loader::back_up(path)).transpose()?;
    loader::write_atomically(path, bytes).map(|()| backup)
}
