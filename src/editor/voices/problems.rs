//! Which lines an actor has still to record.

use std::path::Path;

use super::{files::Found, ledger::Ledger, lines::Saying};
use crate::sequence::{DocPath, Problem, SequenceAsset};

/// A warning for each line of `sequence` that has a scratch voice, or whose words have changed since it was recorded.
///
/// A real recording's words are known once [`record`](super::record) or [`save_scripts`](super::save_scripts) has seen it.
pub fn recording_problems(sequence: &SequenceAsset, assets: &Path) -> Vec<Problem> {
    let mut lines = Saying::all(sequence);
    lines.retain(|line| !line.voice.is_empty());
    let ledger = match Ledger::load(assets) {
        Ok(ledger) => ledger,
        Err(_) if lines.is_empty() => return Vec::new(),
        Err(error) => {
            let cause = format!("the recordings are not checked: {error}");
            return vec![Problem::warning(DocPath::default(), cause)];
        }
    };
    let problem = |line: &Saying| {
        let Saying { text, voice, language, .. } = line;
        let cause = match Found::at(assets, voice) {
            Found::Scratch(..) if *voice == line.own_file() => "still has a scratch voice".into(),
            Found::Scratch(..) => {
                "has changed since its scratch voice was made; make the voices again".into()
            }
            Found::Real(file) => format!(
                "has changed since it was recorded as {:?}; record it again, or run `director voices --accept`",
                ledger.outdated_words(voice, &file, text)?
            ),
            Found::Nothing | Found::Unknown => return None,
        };
        let language = if language.is_empty() { String::new() } else { format!(" ({language})") };
        Some(Problem::warning(line.path(), format!("{text:?}{language} {cause}")))
    };
    lines.iter().filter_map(problem).collect()
}
