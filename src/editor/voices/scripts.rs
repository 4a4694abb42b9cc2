//! A recording script for each actor.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use super::{VoiceError, files::Found, ledger::Ledger, lines::Saying};
use crate::{
    base::language::is_same_tag,
    dialogue::translations::derived_id,
    exchange::interchange::{
        Written,
        languages::{check_tag, spreadsheet::to_csv},
        replace,
    },
    sequence::SequenceAsset,
    staging::draft::file_label,
};

const TITLES: [&str; 6] = ["scene", "seconds", "cue", "line", "status", "file"];

/// Writes a `.csv` file into `folder` for each speaker of `sequences` in each language, or in each of `languages` if there are any.
///
/// A row has a line, the one that it answers, whether it has been recorded, and the asset path to save the recording at.
/// A different file of that name is kept as `<file>.bak`.
///
/// # Errors
///
/// If a language is no tag, there is no line, or a file cannot be written.
pub fn save_scripts(
    sequences: &[SequenceAsset],
    assets: &Path,
    languages: &[String],
    folder: &Path,
) -> Result<Vec<(PathBuf, Written)>, VoiceError> {
    let tags = languages.iter().try_for_each(|tag| check_tag(tag));
    tags.map_err(|error| VoiceError::Invalid(error.to_string()))?;
    let (mut ledger, mut scripts) = (Ledger::load(assets)?, BTreeMap::<_, Vec<_>>::new());
    let is_wanted =
        |tag: &str| languages.is_empty() || languages.iter().any(|it| is_same_tag(it, tag));
    for sequence in sequences {
        let mut cues = BTreeMap::new();
        for line in Saying::all(sequence).iter().filter(|it| is_wanted(&it.language)) {
            let cue = cues.insert(line.language.clone(), format!("{}: {}", line.role(), line.text));
            let (status, file) = status(line, assets, &mut ledger);
            let (scene, secs) = (sequence.name.clone(), format!("{:.1}", line.start));
            let row = [scene, secs, cue.unwrap_or_default(), line.text.clone(), status, file];
            scripts.entry((line.role().to_owned(), line.language.clone())).or_default().push(row);
        }
    }
    if scripts.is_empty() {
        return Err(VoiceError::Invalid("there is no line to record".into()));
    }
    ledger.save(assets)?;
    let mut names = BTreeSet::new();
    let write = |((speaker, language), rows): ((String, String), Vec<[String; 6]>)| {
        let label = |text: &str| Some(file_label(text)).filter(|it| !it.is_empty());
        // The first word keeps a speaker called Con from naming a device on Windows.
        let words = [Some("script".into()), label(&speaker), label(&language)];
        let mut name = words.into_iter().flatten().collect::<Vec<_>>().join("-");
        if label(&speaker).is_none() || !names.insert(name.clone()) {
            name = derived_id(&name, &[&speaker, &language]);
        }
        let path = folder.join(name + ".csv");
        let bytes = to_csv(TITLES, rows.iter().map(|row| row.each_ref().map(String::as_str)))?;
        let backup = replace(&path, &bytes, true).map_err(|it| VoiceError::of_file(&path, it))?;
        Ok((path, Written { count: rows.len(), backup }))
    };
    scripts.into_iter().map(write).collect()
}

/// How far `line` has got, and where its recording belongs.
fn status(line: &Saying, assets: &Path, ledger: &mut Ledger) -> (String, String) {
    let (own, voice) = (line.own_file(), &line.voice);
    let (asset, found) = match Found::at(assets, voice) {
        Found::Scratch(..) => (own.clone(), Found::at(assets, &own)),
        Found::Nothing if voice.is_empty() || ledger.awaits(voice) => {
            (own.clone(), Found::at(assets, &own))
        }
        Found::Real(old) if ledger.retake(line, &old, assets).is_some() => {
            (own.clone(), Found::at(assets, &own))
        }
        found => (voice.clone(), found),
    };
    let status = match found {
        Found::Real(file) => {
            ledger.note_recording(&asset, &file, &line.text, false);
            match ledger.outdated_words(&asset, &file, &line.text) {
                // Another line may still play the old recording.
                Some(old) => return (format!("record again; it was: {old}"), own),
                None => "recorded".into(),
            }
        }
        Found::Unknown => "unknown".into(),
        Found::Nothing | Found::Scratch(..) => {
            if asset == own {
                ledger.await_recording(line);
            }
            "to record".into()
        }
    };
    (status, asset)
}
