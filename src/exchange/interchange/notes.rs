//! The notes that a viewer has written on a web page, which find their lines again in a scene that has been recut.
//!
//! `web/src/notes.ts` writes the file.

use std::{collections::HashSet, path::Path};

use bevy::math::FloatExt;
use serde::Deserialize;

use super::{ImportOptions, Imported, InterchangeError, Notice, invalid, read_text};
use crate::{
    dialogue::Line,
    sequence::{SequenceAsset, Track},
    timeline::kind::TrackKind,
    tracks::Note,
};

/// The largest file of notes, in bytes: 1 MiB.
pub const MAX_NOTES_BYTES: usize = 1 << 20;
/// From 0 to 1, how alike the words of a line must be to the old ones to be taken for a rewording.
const REWORDED: f64 = 0.5;
/// Notes for which a reworded line is looked for. Each such search reads all of a speaker's lines.
const MOST_SEARCHED: usize = 200;

#[derive(Deserialize)]
struct Written {
    notes: Vec<WrittenNote>,
}

#[derive(Deserialize)]
struct WrittenNote {
    text: String,
    /// Seconds, in the cut that was watched.
    time: f32,
    line: Option<Anchor>,
}

/// The line that was being said, or else the last before, or else the first.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Anchor {
    id: String,
    speaker: String,
    text: String,
    /// How many times that speaker had said those words before.
    repeat: usize,
    /// From 0 to 1, how much of it had been said. `beyond` is the seconds past its end, or below 0 before its start.
    share: f32,
    beyond: f32,
}

struct Spoken {
    file: usize,
    speaker: String,
    line: Line,
    start: f32,
    end: f32,
}

fn spoken(sequences: &[SequenceAsset]) -> Vec<Spoken> {
    let mut all = Vec::new();
    for (file, sequence) in sequences.iter().enumerate() {
        for track in sequence.tracks.iter().filter(|it| it.kind == Line::NAME && !it.mute) {
            let speaker = track.entity_name().unwrap_or_default();
            all.extend(track.clips.iter().filter_map(|clip| {
                Some(Spoken {
                    file,
                    speaker: speaker.into(),
                    line: clip.data()?,
                    start: clip.start,
                    end: clip.end(),
                })
            }));
        }
    }
    all.sort_by(|a, b| a.file.cmp(&b.file).then(a.start.total_cmp(&b.start)));
    all
}

impl Anchor {
    /// Its place among `lines`. `searches` is how many more may be looked for by likeness.
    fn find(&self, lines: &[Spoken], searches: &mut std::ops::Range<usize>) -> Option<usize> {
        let own = || (0..lines.len()).filter(|&it| lines[it].speaker == self.speaker);
        let by_id = || lines.iter().position(|it| !self.id.is_empty() && it.line.id == self.id);
        let by_words = || {
            own()
                .filter(|&it| lines[it].line.text == self.text)
                .take(self.repeat.saturating_add(1))
                .last()
        };
        by_id().or_else(by_words).or_else(|| {
            searches.next()?;
            let old = self.text.to_lowercase();
            let rated = own()
                .map(|it| (strsim::sorensen_dice(&old, &lines[it].line.text.to_lowercase()), it));
            rated.filter(|it| it.0 >= REWORDED).max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
        })
    }

    /// Seconds, now that its line is the one at `place`. It does not slip into the next.
    fn time(&self, lines: &[Spoken], place: usize) -> f32 {
        let own = &lines[place];
        let next = lines
            .get(place + 1)
            .filter(|it| it.file == own.file)
            .map_or(f32::MAX, |it| it.start.max(own.end));
        (own.start.lerp(own.end, self.share.clamp(0.0, 1.0)) + self.beyond).min(next - 0.01)
    }
}

/// Adds each note to whichever of `sequences` has its line, or else to the first at its old time. None is added twice.
pub(super) fn import(
    source: &Path,
    sequences: &mut [SequenceAsset],
    options: &ImportOptions,
) -> Result<Imported, InterchangeError> {
    let (text, mut notices) = read_text(source, MAX_NOTES_BYTES, options.encoding.as_deref())?;
    let Written { notes } = gltf::json::deserialize::from_str(&text)
        .map_err(|error| invalid(format!("it is not the notes of a web page: {error}")))?;
    let (lines, mut searches, mut count) = (spoken(sequences), 0..MOST_SEARCHED, 0);
    let ends: Vec<_> = sequences.iter().map(SequenceAsset::duration).collect();
    let mut known: Vec<_> = sequences.iter().map(notes_of).collect();
    for WrittenNote { text, time, line } in
        notes.into_iter().filter(|it| !it.text.trim().is_empty())
    {
        let found = line.as_ref().and_then(|it| Some((it, it.find(&lines, &mut searches)?)));
        let (file, time) = found
            .map_or((0, time), |(anchor, place)| (lines[place].file, anchor.time(&lines, place)));
        let start = (time.min(ends[file] - 0.01).max(0.0) * 100.0).floor() / 100.0;
        let note = Note::new(text.trim());
        if !known[file].insert((note.text.clone(), start.to_bits())) {
            continue;
        }
        if let Some(lost) = line.as_ref().filter(|_| found.is_none()) {
            notices.push(Notice::new(
                0,
                format!(
                    "the line {:?} is gone, so the note {:?} is at {start:.1} s",
                    lost.text, note.text
                ),
            ));
        }
        let mut own =
            Track::of().clip(start, Note::MOMENT.min(ends[file] - start).max(0.0), note).build();
        match sequences[file].tracks.iter_mut().find(|it| it.kind == Note::NAME && !it.mute) {
            Some(track) => track.clips.append(&mut own.clips),
            None => sequences[file].tracks.push(own),
        }
        count += 1;
    }
    Ok(Imported { notes: Some(count), notices, ..Imported::default() })
}

/// Each note's words and start.
fn notes_of(sequence: &SequenceAsset) -> HashSet<(String, u32)> {
    let clips = sequence.tracks.iter().filter(|it| it.kind == Note::NAME).flat_map(|it| &it.clips);
    clips.filter_map(|it| Some((it.data::<Note>()?.text, it.start.to_bits()))).collect()
}
