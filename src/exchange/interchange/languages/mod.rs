//! Tables for translators: a sequence's lines, options and texts out, and their translations back in.

pub(crate) mod entries;
mod fluent;
pub(crate) mod spreadsheet;

use std::{collections::HashMap, path::Path};

use super::{
    ImportOptions, Imported, InterchangeError, Notice, Written, extension, invalid, read_text,
    replace,
};
use crate::{
    base::language::is_same_tag,
    dialogue::Translation,
    sequence::{Problem, SequenceAsset},
};
use entries::Entry;

/// The largest table that is read: 8 MiB.
pub const MAX_TABLE_BYTES: usize = 8 << 20;

/// What a table says of one key.
#[derive(Default)]
struct Row {
    /// Counted from 1.
    line: usize,
    key: String,
    /// Who says it, if the table tells.
    speaker: String,
    /// The original as the table has it, if it does.
    original: Option<String>,
    translations: Vec<Translation>,
}

fn is_language_tag(tag: &str) -> bool {
    let mut parts = tag.split(['-', '_']);
    parts.next().is_some_and(|first| {
        (2..=3).contains(&first.len()) && first.bytes().all(|c| c.is_ascii_alphabetic())
    }) && parts.all(|part| {
        (2..=8).contains(&part.len()) && part.bytes().all(|c| c.is_ascii_alphanumeric())
    })
}

pub(crate) fn check_tag(tag: &str) -> Result<(), InterchangeError> {
    let refusal = || invalid(format!("{tag:?} is not a language tag such as fr or pt-BR"));
    is_language_tag(tag).then_some(()).ok_or_else(refusal)
}

/// `stated`, and after them the others that `entries` have.
fn with_own_languages(stated: &[String], entries: &[Entry]) -> Vec<String> {
    let own = entries.iter().flat_map(|entry| &entry.translations).map(|it| &it.language);
    stated.iter().chain(own).fold(Vec::new(), |mut tags: Vec<String>, tag| {
        if !tags.iter().any(|known| is_same_tag(known, tag)) {
            tags.push(tag.clone());
        }
        tags
    })
}

/// The languages that `sequence` has any translation in.
pub fn languages(sequence: &SequenceAsset) -> Vec<String> {
    with_own_languages(&[], &entries::list(std::slice::from_ref(sequence)))
}

/// Writes the lines, options, texts and speakers' names of `sequence` as a `.csv` or `.ftl` file, and says how many.
///
/// A CSV file has two columns for each of `languages` and for each that the sequence has already.
/// A Fluent file is of one language, or with none, of the original.
///
/// # Errors
///
/// If it has another extension or cannot be written, or a language is no tag. A file that holds
/// translations which could still be imported is not replaced, and one that holds others is kept as `<file>.bak`.
pub fn save_table(
    sequence: &SequenceAsset,
    languages: &[String],
    path: &Path,
) -> Result<usize, InterchangeError> {
    Ok(write_table(std::slice::from_ref(sequence), languages, path)?.count)
}

pub(super) fn write_table(
    sequences: &[SequenceAsset],
    languages: &[String],
    path: &Path,
) -> Result<Written, InterchangeError> {
    languages.iter().try_for_each(|tag| check_tag(tag))?;
    let entries = entries::list(sequences);
    let bytes = match (&*extension(path), languages) {
        ("csv", _) => spreadsheet::write(&entries, &with_own_languages(languages, &entries))?,
        ("ftl", [] | [_]) => {
            fluent::write(&entries, languages.first().map(String::as_str)).into_bytes()
        }
        ("ftl", _) => return Err(invalid("a Fluent file holds only one language")),
        _ => return Err(InterchangeError::Extension(".csv or .ftl")),
    };
    let is_there = path.metadata().is_ok_and(|file| file.len() > 0);
    // A Fluent file of the original names no language.
    let is_original = || {
        read_text(path, MAX_TABLE_BYTES, None)
            .is_ok_and(|(text, _)| extension(path) == "ftl" && fluent::language_of(&text).is_none())
    };
    let options =
        ImportOptions { language: languages.first().cloned(), ..ImportOptions::default() };
    let may_hold_work = match is_there.then(|| import(path, &mut sequences.to_vec(), &options)) {
        None => false,
        Some(Ok(Imported { translations: Some(0), notices, .. })) => !notices.is_empty(),
        Some(Err(_)) if is_original() => true,
        Some(_) => {
            let cause = "it holds what the sequence lacks, so it is left as it is; import it first, or choose another name";
            return Err(invalid(cause));
        }
    };
    Ok(Written { count: entries.len(), backup: replace(path, &bytes, may_hold_work)? })
}

/// Takes the translations of a table into `sequences`.
pub(super) fn import(
    source: &Path,
    sequences: &mut [SequenceAsset],
    options: &ImportOptions,
) -> Result<Imported, InterchangeError> {
    let (text, mut notices) = read_text(source, MAX_TABLE_BYTES, options.encoding.as_deref())?;
    let rows = match &*extension(source) {
        "ftl" => fluent::read(&text, options.language.as_deref(), &mut notices)?,
        _ => spreadsheet::read(&text, &mut notices)?,
    };
    let mut entries = entries::list(sequences);
    let index = entries::Index::of(&entries);
    let (mut changed, mut given) = (0, HashMap::new());
    for Row { line, key, speaker, original, translations } in
        rows.into_iter().filter(|row| !row.translations.is_empty())
    {
        let mut notice = |cause: String| notices.push(Notice { line, cause });
        let Ok(place) = index.find(&entries, &key, &speaker).map_err(&mut notice) else { continue };
        let entry = &mut entries[place];
        if original
            .is_some_and(|old| old != entry.text.trim() && !is_garbled(&old, entry.text.trim()))
        {
            notice(format!("the original has changed to {:?}; check its translation", entry.text));
        }
        for new in translations {
            let earlier = given.insert((place, new.language.to_lowercase()), (line, new.clone()));
            if let Some((first, _)) = earlier.filter(|(_, earlier)| *earlier != new) {
                let cause =
                    format!("lines {first} and {line} translate {key:?} differently; remove one");
                return Err(invalid(cause));
            }
            changed += usize::from(merge(entry, new, &mut notice));
        }
    }
    if changed > 0 {
        entries::store(sequences, &entries)?;
    }
    notices.sort_by_key(|notice| notice.line);
    Ok(Imported { translations: Some(changed), notices, ..Imported::default() })
}

/// Whether `read` is `known` as an encoding has left it that lacks some of its letters.
fn is_garbled(read: &str, known: &str) -> bool {
    read != known
        && read.chars().count() == known.chars().count()
        && read
            .chars()
            .zip(known.chars())
            .all(|(now, was)| now == was || (now == '?' && !was.is_ascii()))
}

/// Whether `text` is question marks in the place of letters that an encoding lacks. `original` is what it translates.
fn has_lost_letters(text: &str, original: &str) -> bool {
    let has_letters = |text: &str| text.contains(char::is_alphanumeric);
    let mut pairs = text.chars().zip(text.chars().skip(1));
    text.contains(char::REPLACEMENT_CHARACTER)
        || text.contains("??") && !has_letters(text) && has_letters(original)
        || pairs.any(|(mark, next)| mark == '?' && next.is_lowercase())
}

/// Whether `cell` is a spreadsheet's own complaint, such as `#NAME?` or `#WERT!`.
fn is_spreadsheet_error(cell: &str) -> bool {
    let is_code = |code: &str| {
        let is_shouted = code.chars().all(|it| it.is_uppercase() || "/0¡¿?!".contains(it));
        is_shouted && code.ends_with(['?', '!'])
            || ["N/A", "NV"].contains(&code)
            || code.len() > 1 && code.bytes().all(|it| it == b'#')
    };
    cell.strip_prefix('#').is_some_and(is_code)
        || cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// An empty cell leaves what the sequence has. Says whether anything changed.
fn merge(entry: &mut Entry, mut new: Translation, notice: &mut impl FnMut(String)) -> bool {
    let old = entry
        .translation(&new.language)
        .cloned()
        .unwrap_or_else(|| Translation::new(&new.language, ""));
    let is_new = new.text != old.text.trim() && new.text != entry.text.trim();
    if is_garbled(&new.text, &old.text) || is_new && has_lost_letters(&new.text, &entry.text) {
        let language = &new.language;
        notice(format!(
            "the {language} text has lost letters, so it is left out; save the table as UTF-8"
        ));
        new.text.clear();
    }
    for cell in
        [&mut new.text, &mut new.voice].into_iter().filter(|it| is_new && is_spreadsheet_error(it))
    {
        notice(format!(
            "{cell:?} is a spreadsheet's error, so it is left out; begin a text that has =, + or - in front with an apostrophe"
        ));
        cell.clear();
    }
    new.voice = new.voice.replace('\\', "/");
    let voice_fault = match entry.voice {
        None => Some("only a line can have a voice".into()),
        Some(_) => crate::sequence::asset_path(&new.voice).err(),
    };
    if let Some(cause) = voice_fault.filter(|_| !new.voice.is_empty()) {
        notice(format!("the voice is left out: {cause}"));
        new.voice.clear();
    }
    let [text, voice] = [(new.text, &old.text), (new.voice, &old.voice)]
        .map(|(new, old)| if new.is_empty() || new == old.trim() { old.clone() } else { new });
    let merged = Translation { text, voice, ..old.clone() };
    let has_changed = merged != old;
    match entry.translations.iter_mut().find(|it| **it == old) {
        Some(place) => *place = merged,
        None => entry.translations.extend(has_changed.then_some(merged)),
    }
    has_changed
}

/// What each language lacks: each of `languages`, and each that the sequence has any translation in.
///
/// A recording counts as missing only in a language that has some.
pub fn missing_translations(sequence: &SequenceAsset, languages: &[String]) -> Vec<Problem> {
    let (entries, mut problems) = (entries::list(std::slice::from_ref(sequence)), Vec::new());
    for language in with_own_languages(languages, &entries) {
        let has = |entry: &Entry, part: fn(&Translation) -> &String| {
            Translation::pick(&entry.translations, &language, part).is_some()
        };
        let is_dubbed = entries.iter().any(|entry| has(entry, |it| &it.voice));
        for entry in &entries {
            let lacks_text = !entry.text.is_empty() && !has(entry, |it| &it.text);
            let lacks_voice = is_dubbed
                && entry.voice.as_ref().is_some_and(|it| !it.is_empty())
                && !has(entry, |it| &it.voice);
            for (lacks, part) in [(lacks_text, "text"), (lacks_voice, "voice")] {
                let cause = || format!("{:?} has no {part} in {language}", entry.text);
                problems.extend(lacks.then(|| Problem::warning(entry.path(), cause())));
            }
        }
    }
    problems
}
