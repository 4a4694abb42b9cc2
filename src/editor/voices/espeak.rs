//! eSpeak NG.

use std::{ffi::OsString, process::Command};

use super::casting::{Offer, Voice};
use crate::base::language::nearest;

/// Those that every build has, and that sound least like a machine.
const VARIANTS: [&str; 9] = ["m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4"];
const PITCHES: [u8; 3] = [50, 35, 65];

pub(super) struct Espeak {
    program: OsString,
    /// Each language tag with the file of its voice, the one that it prefers first.
    languages: Vec<(String, String)>,
}

impl Espeak {
    pub const LISTING: &str = "--voices";

    /// `listing` has rows such as `5  nb  --/M  Norwegian  gmq/nb  (no 5)`.
    pub fn new(program: OsString, listing: &str) -> Self {
        let mut all = Vec::new();
        for row in listing.lines() {
            let cells: Vec<_> = row.split_whitespace().collect();
            let [rank, tag, _, _, file, others @ ..] = &cells[..] else { continue };
            let others = others.join(" ");
            let others = others.split(['(', ')']).filter_map(|it| it.split_once(' '));
            for (tag, rank) in [(*tag, *rank)].into_iter().chain(others) {
                all.extend(rank.parse::<u32>().map(|it| (it, tag.to_owned(), (*file).to_owned())));
            }
        }
        all.sort_by_key(|(rank, ..)| *rank);
        Self { program, languages: all.into_iter().map(|(_, tag, file)| (tag, file)).collect() }
    }

    /// Given a tag and not a file, it finds a language too, but drops the variant.
    fn file_for(&self, language: &str) -> Option<&str> {
        nearest(language, self.languages.iter().map(|(tag, file)| (&**tag, &**file)))
    }

    pub fn offer(&self, language: &str) -> Option<Offer> {
        self.file_for(language)?;
        let group = |pitch| VARIANTS.map(|it| Voice::Espeak { variant: it.into(), pitch }).into();
        Some(PITCHES.map(group).into())
    }

    /// What says its input into `0.wav`, if it has that voice.
    pub fn command(&self, language: &str, variant: &str, pitch: u8) -> Option<Command> {
        variant.chars().all(|it| it.is_ascii_alphanumeric()).then_some(())?;
        let voice = format!("{}+{variant}", self.file_for(language)?);
        let mut command = Command::new(&self.program);
        // UTF-8, a little slower than it would go, and no pause at the end.
        command.args(["-v", &voice, "-p", &pitch.to_string(), "-b", "1", "-s", "160", "-z"]);
        command.args(["-w", "0.wav", "--stdin"]);
        Some(command)
    }
}
