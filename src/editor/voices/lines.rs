//! The lines of a sequence, once for each language that they have words in.

use super::ledger::FOLDER;
use crate::{
    dialogue::Line,
    exchange::interchange::languages::entries::clips_of,
    sequence::{DocPath, SequenceAsset},
    speech::without_asides,
    staging::draft::scratch_name,
};

/// One line in one language.
pub(super) struct Saying {
    pub track: usize,
    pub clip: usize,
    /// Its place among the line's translations. `None` for the original.
    pub translation: Option<usize>,
    /// Seconds.
    pub start: f32,
    /// Empty for a narrator with no name.
    pub speaker: String,
    /// Empty for the original.
    pub language: String,
    pub text: String,
    /// The asset path that it has now, or nothing.
    pub voice: String,
}

impl Saying {
    /// Those that play and have something to say, in order of time.
    pub fn all(sequence: &SequenceAsset) -> Vec<Self> {
        let mut all = Vec::new();
        let lines = clips_of::<Line>(sequence).filter(|it| !sequence.tracks[it.0].mute);
        for (track, clip, timing, Line { text, voice, name, translations, .. }) in lines {
            let speaker = sequence.tracks[track].entity_name().unwrap_or(&name);
            let translated = translations.into_iter().enumerate();
            let translated = translated.map(|(at, it)| (Some(at), it.language, it.text, it.voice));
            let versions = [(None, String::new(), text, voice)].into_iter().chain(translated);
            all.extend(versions.map(|(translation, language, text, voice)| Self {
                track,
                clip,
                translation,
                start: timing.start,
                speaker: speaker.into(),
                language: language.trim().to_lowercase().replace('_', "-"),
                text: text.trim().into(),
                voice,
            }));
        }
        all.retain(|it| it.spoken().contains(char::is_alphanumeric));
        all.retain(|it| it.translation.is_none() || !it.language.is_empty());
        all.sort_by(|a, b| a.start.total_cmp(&b.start));
        all
    }

    /// The asset path of its scratch voice. Other words have another, so an undone edit finds its file again.
    pub fn own_file(&self) -> String {
        format!("{FOLDER}/{}.wav", scratch_name(&self.speaker, &self.language, &self.text))
    }

    pub fn path(&self) -> DocPath {
        DocPath::item("tracks", self.track).field("clips").index(self.clip)
    }

    /// What to call its speaker.
    pub fn role(&self) -> &str {
        if self.speaker.is_empty() { "narrator" } else { &self.speaker }
    }

    /// Its words on one line, with nothing that a speech program takes for phonemes, markup or a command.
    pub fn spoken(&self) -> String {
        let is_gap = |it: char| it.is_whitespace() || it.is_control() || "[]<>*_".contains(it);
        without_asides(&self.text)
            .split(is_gap)
            .filter(|it| !it.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }
}
