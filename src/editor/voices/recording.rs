//! Making the files that are missing or out of date.

use std::{
    cell::Cell,
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow,
    path::Path,
};

use super::{
    Recorded, VoiceError, VoiceOptions, casting,
    files::{Found, Recipe},
    ledger::Ledger,
    lines::Saying,
    studio::{Check, Studio},
};
use crate::{
    exchange::interchange::languages::check_tag,
    sequence::{SequenceAsset, loader::write_atomically},
};

/// How far [`record`] has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct VoiceProgress {
    /// How many files it has made.
    pub done: usize,
    /// How many it must make. It is 0 until that is known.
    pub total: usize,
}

/// A line whose voice is to be a scratch one, and how the file that it has was made.
struct Wanted<'a> {
    line: &'a Saying,
    has: Option<Recipe>,
}

/// Makes a scratch voice in `assets` for each line of `sequences` that has no real recording, in each of its languages.
///
/// It makes only those that are missing or have changed, and writes over nothing but scratch voices. It waits for
/// the speech program, and calls `watch` many times a second meanwhile.
///
/// # Errors
///
/// If a voice is needed and there is no program, if that fails, if a file cannot be written, or if `watch` breaks.
pub fn record(
    sequences: &[SequenceAsset],
    assets: &Path,
    options: &VoiceOptions,
    watch: impl Fn(VoiceProgress) -> ControlFlow<()>,
) -> Result<Recorded, VoiceError> {
    if !assets.is_dir() {
        return Err(VoiceError::of_file(assets, "there is no such folder"));
    }
    let mut ledger = Ledger::load(assets)?;
    if let Some(tag) = &options.language {
        check_tag(tag).map_err(|error| VoiceError::Invalid(error.to_string()))?;
        ledger.language = tag.to_lowercase().replace('_', "-");
    }
    let progress = Cell::new(VoiceProgress::default());
    let check = || watch(progress.get()).continue_value().ok_or(VoiceError::Stopped);
    let lines: Vec<_> = sequences.iter().flat_map(Saying::all).collect();
    let mut recorded = Recorded::default();
    let wanted = survey(&lines, assets, options, &mut ledger, &mut recorded);
    let studio = if wanted.is_empty() { Studio::default() } else { Studio::find(options, &check)? };
    let jobs = cast(&wanted, &studio, options, &mut ledger, &mut recorded.notices)?;
    // Before any file, so that a run which fails is taken up with the same voices.
    ledger.save(assets)?;

    progress.set(VoiceProgress { done: 0, total: jobs.iter().map(|it| it.lines.len()).sum() });
    for job in &jobs {
        for lines in job.lines.chunks(Studio::lines_at_once(&job.recipe.voice)) {
            make(&studio, &job.recipe, lines, assets, &check)?;
            recorded.made += lines.len();
            recorded.new_files.extend(lines.iter().map(|it| it.own_file()));
            progress.set(VoiceProgress { done: recorded.made, ..progress.get() });
            check()?;
        }
    }
    recorded.measure(&lines, assets);
    Ok(recorded)
}

/// Notes the real recordings, and gives the lines that have none, once for each file.
fn survey<'a>(
    lines: &'a [Saying],
    assets: &Path,
    options: &VoiceOptions,
    ledger: &mut Ledger,
    recorded: &mut Recorded,
) -> Vec<Wanted<'a>> {
    let (mut wanted, mut seen) = (Vec::new(), BTreeSet::new());
    for line in lines {
        let (own, Saying { voice, text, .. }) = (line.own_file(), line);
        match Found::at(assets, voice) {
            Found::Scratch(..) => {}
            Found::Nothing if voice.is_empty() || *voice == own || ledger.awaits(voice) => {}
            Found::Nothing => {
                recorded.notices.push(format!(
                    "{text:?} names {voice:?}, which is missing; clear its voice to get a scratch one"
                ));
                continue;
            }
            Found::Real(file) => {
                if let Some(new) = ledger.retake(line, &file, assets) {
                    ledger.note_recording(&own, &new, text, true);
                    recorded.retaken.insert(own);
                } else {
                    ledger.note_recording(voice, &file, text, options.accepts_recordings);
                }
                continue;
            }
            Found::Unknown => continue,
        }
        recorded.replaceable.insert(voice.clone());
        let has = match Found::at(assets, &own) {
            Found::Nothing => None,
            Found::Scratch(recipe, _) => Some(recipe),
            // An actor has delivered it by the name in the script.
            Found::Real(file) => {
                ledger.note_recording(&own, &file, text, true);
                continue;
            }
            Found::Unknown => continue,
        };
        wanted.extend(seen.insert(own).then_some(Wanted { line, has }));
    }
    wanted
}

/// The lines that one voice must say.
struct Job<'a> {
    recipe: Recipe,
    lines: Vec<&'a Saying>,
}

/// Gives each speaker a voice in each language, and says what is left to make.
fn cast<'a>(
    wanted: &[Wanted<'a>],
    studio: &Studio,
    options: &VoiceOptions,
    ledger: &mut Ledger,
    notices: &mut Vec<String>,
) -> Result<Vec<Job<'a>>, VoiceError> {
    let original = if ledger.language.is_empty() { "en".into() } else { ledger.language.clone() };
    let mut languages = BTreeMap::<&str, BTreeMap<&str, Vec<&Wanted>>>::new();
    for it in wanted {
        let language = if it.line.language.is_empty() { &original } else { &it.line.language };
        languages.entry(language).or_default().entry(it.line.role()).or_default().push(it);
    }
    let mut jobs = Vec::new();
    for (language, speakers) in languages {
        let (offer, partners) = (studio.offer(language), speakers.keys().copied().collect());
        let mut cast = ledger.cast.get(language).cloned().unwrap_or_default();
        let recasts = options.recasts && !offer.is_empty();
        cast.retain(|name, _| !(recasts && speakers.contains_key(name.as_str())));
        let recipe = |voice| Recipe { voice, language: language.into() };
        let mut stand_ins = cast.clone();
        for (speaker, wanted) in speakers {
            let own = cast.get(speaker).cloned().map(recipe);
            // On a machine that lacks the speaker's voice, only what is missing is made.
            let is_lacking = own.as_ref().is_some_and(|it| !studio.can_speak(it));
            let choose = || casting::choose(speaker, &offer, &stand_ins, &partners).map(recipe);
            let chosen = own.filter(|_| !is_lacking).or_else(choose);
            let is_due = |it: &&Wanted| {
                it.has.is_none() || !is_lacking && chosen.is_some() && it.has != chosen
            };
            let lines: Vec<_> = wanted.into_iter().filter(is_due).map(|it| it.line).collect();
            match chosen {
                None if lines.is_empty() => {}
                None if studio.is_empty() => return Err(VoiceError::NoProgram),
                None => notices.push(format!(
                    "no speech program here has a voice for {language:?}, so those lines of {speaker} have none"
                )),
                Some(recipe) => {
                    notices.extend((is_lacking && !lines.is_empty()).then(|| {
                        format!("the {language:?} voice of {speaker} is not installed here, so another says the new lines")
                    }));
                    stand_ins.insert(speaker.into(), recipe.voice.clone());
                    cast.entry(speaker.into()).or_insert_with(|| recipe.voice.clone());
                    lines.iter().for_each(|line| ledger.await_recording(line));
                    jobs.push(Job { recipe, lines });
                }
            }
        }
        ledger.cast.extend((!cast.is_empty()).then(|| (language.into(), cast)));
    }
    Ok(jobs)
}

fn make(
    studio: &Studio,
    recipe: &Recipe,
    lines: &[&Saying],
    assets: &Path,
    check: Check,
) -> Result<(), VoiceError> {
    let words: Vec<_> = lines.iter().map(|line| line.spoken()).collect();
    for (line, bytes) in lines.iter().zip(studio.speak(recipe, &words, check)?) {
        let asset = line.own_file();
        // A recording may have arrived while the program ran.
        if matches!(Found::at(assets, &asset), Found::Nothing | Found::Scratch(..)) {
            let path = assets.join(asset);
            write_atomically(&path, &bytes).map_err(|error| VoiceError::of_file(&path, error))?;
        }
    }
    Ok(())
}
