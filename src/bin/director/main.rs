//! Drafts, checks and converts `.dir.ron` files, which needs no GPU and no window. With the feature `studio`, it edits and renders them too.

mod check;
mod draft;
mod exchange;
mod info;
mod level;
mod output;
#[cfg(feature = "studio")]
mod studio;
mod voices;

use std::{
    fmt::Display,
    fs::File,
    path::{Path, PathBuf},
    process::ExitCode,
};

use bevy_director::{
    SequenceAsset,
    interchange::InterchangeError,
    loader::{EXTENSION, load_sequence},
};
use clap::Parser;

use output::{complain, say, warn, warn_of, warn_of_backup};

/// Drafts, checks and converts the cutscenes of bevy_director.
///
/// It exits with 0 if all went well, 1 if a file is at fault, and 2 on wrong use.
#[derive(Parser)]
#[command(name = "director", version)]
enum Command {
    /// Opens the editor on a level or an empty stage, with no game
    #[cfg(feature = "studio")]
    Edit(studio::EditArguments),
    /// Makes a video, a web page or another export of a sequence or a screenplay, with no game and no window
    #[cfg(feature = "studio")]
    Render(studio::RenderArguments),
    /// Needs the feature `studio`, as `render` does
    #[cfg(not(feature = "studio"))]
    #[command(alias = "render")]
    Edit {
        #[arg(allow_hyphen_values = true, hide = true)]
        arguments: Vec<String>,
    },
    /// Lists every problem of sequence files, as file:line:column: error or warning: cause
    Check(check::Check),
    /// Stages and cuts a screenplay, or films what a prompt asks for
    Draft(draft::DraftArguments),
    /// Adds subtitles, a camera, translations or notes to a sequence file, and keeps the rest of it
    Import(exchange::Import),
    /// Writes a sequence's lines, options and texts as a table for translators, or a recording script for each actor
    Table(exchange::Table),
    /// Gives each line that has no recording a spoken one, with Piper or eSpeak NG, and makes room for it
    Voices(voices::Voices),
    /// Writes a sequence's texts and lines as subtitles
    Subtitles(exchange::Subtitles),
    /// Prints a sequence's shots, and the entities and assets that it needs; or what is read from a character's model
    Info {
        /// A .dir.ron file, or a .glb or .gltf file
        file: PathBuf,
        #[command(flatten)]
        assets: exchange::Assets,
    },
}

const FAULTY_FILE: u8 = 1;
const WRONG_USE: u8 = 2;

/// An exit code, and what to say.
struct Failure(u8, String);

impl Failure {
    fn of(code: u8, path: &Path, cause: impl Display) -> Self {
        Self(code, format!("{}: error: {cause}", path.display()))
    }

    fn of_import(path: &Path, error: InterchangeError) -> Self {
        let is_misnamed = matches!(error, InterchangeError::Extension(_));
        Self::of(if is_misnamed { WRONG_USE } else { FAULTY_FILE }, path, error)
    }
}

fn load(path: &Path) -> Result<SequenceAsset, Failure> {
    load_sequence(path).map_err(|error| Failure::of(FAULTY_FILE, path, error))
}

/// What a new sequence at `path` is called.
fn name_for(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().trim_end_matches(EXTENSION).into()
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        #[cfg(feature = "studio")]
Command::Edit(edit) => edit.run(),
#[cfg(feature = "studio")]
Command::Render(render) => render.run(),
#[cfg(not(feature = "studio"))]
Command::Edit { .. } => Err(Failure(WRONG_USE, "error: `edit` and `render` need a director that was installed with `--features studio`".into())),
Command::Check(check) => check.run(),
        Command::Draft(draft) => draft.run(),
        Command::Import(import) => import.run(),
        Command::Table(table) => table.run(),
        Command::Voices(voices) => voices.run(),
        Command::Subtitles(subtitles) => subtitles.run(),
        Command::Info { file, .. } if info::is_model(&file) => info::print_model(&file),
        Command::Info { file, assets } => assets.film(&file).map(|film| info::print(&film)),
    };
    outcome.and_then(|()| output::finish()).map_or_else(
        |Failure(code, message)| {
            complain(message);
            code.into()
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Waits for any other import or draft in the folder of `sequence`, and holds off the next until the file is dropped.
///
/// The sequence cannot be its own lock, since a save replaces it with another file. A disk that has no locks goes without.
fn lock_folder(sequence: &Path) -> Option<File> {
    let lock = match cfg!(unix) {
        true => std::path::absolute(sequence)
            .ok()?
            .ancestors()
            .skip(1)
            .find_map(|folder| File::open(folder).ok()),
        // Windows cannot lock a folder, but gives each user a temporary one.
        false => File::create(std::env::temp_dir().join("bevy_director-import.lock")).ok(),
    };
    lock.filter(|file| file.lock().is_ok())
}
