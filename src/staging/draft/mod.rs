//! Generates a sequence from a screenplay or a short prompt, with its characters' moves, dialogue and camera shots.
//! The result is a *draft*, which a designer then edits.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_director::{draft::*, set::Set};
//!
//! let mut world = World::new();
//! world.spawn((Name::new("mara"), Transform::from_xyz(-3.0, 0.0, 0.0)));
//! world.spawn((Name::new("tom"), Transform::from_xyz(3.0, 0.0, 0.0)));
//! let set = Set::of_meshes(&world)?;
//!
//! let page = "EXT. YARD - DUSK\n\nMara walks to Tom.\n\nMARA\nYou came.\n\nTOM\nI said I would.\n";
//! let draft = draft_screenplay(page, &set, &DraftOptions::default().style(Style::Tense))?;
//! assert_eq!(draft.sequence.shots[0].name.as_deref(), Some("Establishing"));
//! assert_eq!(draft.notices, []);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Text to a script.
mod actions;
mod asks;
mod captions;
mod clips;
mod fountain;
mod furniture;
#[cfg(feature = "llm")]
mod model;
mod objects;
mod phrases;
mod prompt;
mod screenplay;
mod script;
mod shot_language;
#[cfg(feature = "llm")]
mod storyboard;
mod subjects;
mod verbs;
mod words;

// A script to timed steps.
mod doing;
mod doors;
mod hands;
mod lying;
mod moods;
mod moves;
mod props;
mod seats;
mod sounds;
mod spells;
mod staging;
mod stairs;
mod stances;
mod step;
mod talk;
mod ways;

// Steps to a sequence.
mod assembly;
mod beats;
mod coverage;
mod cutting;
mod film;
mod filming;
mod items;
mod lighting;
mod options;
mod requests;
mod showing;

// An earlier draft to the next.
mod matching;
mod previous;
#[cfg(feature = "voices")]
pub(crate) mod restamping;
mod revision;

pub use crate::exchange::interchange::Notice;
pub use filming::style_and_seed;
#[cfg(feature = "llm")]
pub use model::LanguageModel;
pub use options::{DraftOptions, Style};
pub use previous::scene_files;
pub use sounds::Sounds;
#[cfg(feature = "voices")]
pub(crate) use sounds::{file_label, scratch_name, spoken_secs};

use std::path::Path;

use crate::{
    exchange::interchange::{self, InterchangeError},
    sequence::SequenceAsset,
    set::Set,
};

/// The longest screenplay, in bytes: 1 MiB, which is some 700 pages.
pub const MAX_SCREENPLAY_BYTES: usize = 1 << 20;
/// The longest prompt, in bytes.
pub const MAX_PROMPT_BYTES: usize = 4000;
/// The most scenes, lines and actions in a screenplay.
pub const MAX_STEPS: usize = 10_000;
/// The most entities that speak or act in one.
pub const MAX_CHARACTERS: usize = 64;

/// What a script has become.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Draft {
    /// The scene, or the film that plays all the scenes.
    pub sequence: SequenceAsset,
    /// A film's scenes, each with the asset path that it must be saved at. Otherwise it is empty.
    pub scenes: Vec<(String, SequenceAsset)>,
    /// What was not understood, not found or guessed, by its line of the script.
    pub notices: Vec<Notice>,
}

/// Why there is no draft.
#[derive(thiserror::Error, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DraftError {
    /// The script passes this limit.
    #[error("it passes the limit of {0}")]
    TooLarge(String),
    /// The screenplay holds no scene, line or action.
    #[error("it holds no scene heading, no dialogue and no action that can be staged")]
    Empty,
    /// The prompt asks for no shot of anything in the set. These are some of the set's names.
    #[error("it asks for no shot of anything in the set; {}", advice(.0))]
    NotUnderstood(Vec<String>),
    /// The sequence to draft over is a drafted film, and [`DraftOptions::film`] does not say where its files are.
    #[error(
        "this film has a file for each scene; draft it again with `director draft`, or start a new sequence"
    )]
    FilmOfFiles,
    /// The language model failed, for this reason.
    #[error("the language model {0}")]
    Model(String),
}

fn advice(names: &[String]) -> String {
    match names {
        [] => "nothing in the set has a name, so name the nodes or entities that are to be filmed"
            .into(),
        _ => format!("try \"circle\" or \"close on\" with a name such as: {}", names.join(", ")),
    }
}

fn within_limit(text: &str, bytes: usize) -> Result<(), DraftError> {
    (text.len() <= bytes).then_some(()).ok_or(DraftError::TooLarge(format!("{bytes} bytes")))
}

/// Stages and cuts a screenplay that is written in [Fountain](https://fountain.io/syntax).
///
/// # Errors
///
/// If it holds nothing to stage, or passes a limit.
pub fn draft_screenplay(
    text: &str,
    set: &Set,
    options: &DraftOptions,
) -> Result<Draft, DraftError> {
    within_limit(text, MAX_SCREENPLAY_BYTES)?;
    let script = screenplay::read(text, set, &options.sounds);
    let is_staged = |entry: &script::Entry| !matches!(entry.event, script::Event::Unclear);
    let is_empty = |it: &script::Scene| it.heading.is_none() && !it.entries.iter().any(is_staged);
    if script.scenes.iter().all(is_empty) {
        return Err(DraftError::Empty);
    }
    assembly::assemble(script, set, options, true).map(|draft| lighting::lit(draft, options, ""))
}

/// Those who speak on screen in a screenplay and whom `set` lacks, in order, as names such as `"Old Man"`.
///
/// # Errors
///
/// If it passes a limit.
pub fn missing_speakers(text: &str, set: &Set) -> Result<Vec<String>, DraftError> {
    within_limit(text, MAX_SCREENPLAY_BYTES)?;
    let missing =
        Some(screenplay::missing_speakers(text, set)).filter(|it| it.len() <= MAX_CHARACTERS);
    missing.ok_or(DraftError::TooLarge(format!("{MAX_CHARACTERS} characters")))
}

/// Films what a sentence asks for, such as "fly in over the castle, circle the tower, end on the guard".
///
/// With a language model among the options, this waits for its answer.
///
/// # Errors
///
/// If it asks for nothing that is in the set, or if the model fails.
pub fn draft_prompt(prompt: &str, set: &Set, options: &DraftOptions) -> Result<Draft, DraftError> {
    within_limit(prompt, MAX_PROMPT_BYTES)?;
    let lit = |draft| lighting::lit(draft, options, prompt);
    #[cfg(feature = "llm")]
    if let Some(model) = &options.model {
        let script = storyboard::ask(model, prompt, set, options)?;
        return assembly::assemble(script, set, options, false).map(lit);
    }
    assembly::assemble(prompt::read(prompt, set)?, set, options, false).map(lit)
}

/// The text of a screenplay file, and what had to be guessed of its encoding.
///
/// # Errors
///
/// If it cannot be read, or passes [`MAX_SCREENPLAY_BYTES`].
pub fn read_screenplay(path: &Path) -> Result<(String, Vec<Notice>), InterchangeError> {
    read_screenplay_as(path, None)
}

/// As [`read_screenplay`]. `encoding` is a label such as `"windows-1250"`; with `None` it is guessed.
///
/// # Errors
///
/// As that, and if no encoding has that label.
pub fn read_screenplay_as(
    path: &Path,
    encoding: Option<&str>,
) -> Result<(String, Vec<Notice>), InterchangeError> {
    interchange::read_text(path, MAX_SCREENPLAY_BYTES, encoding)
}
