//! Drafts, checks and converts `.dir.ron` files. It needs no GPU and no window.

mod check;
mod draft;
mod info;
mod level;
mod output;

use std::{
    fmt::Display,
    fs::File,
    path::{Path, PathBuf},
    process::ExitCode,
};

use bevy_director::{
    SequenceAsset,
    interchange::{self, ImportOptions, InterchangeError},
    loader::{EXTENSION, load_sequence, save_sequence_keeping_comments},
};
use clap::Parser;

use output::{complain, say, warn_of};

/// Drafts, checks and converts the cutscenes of bevy_director.
///
/// It exits with 0 if all went well, 1 if a file is at fault, and 2 on wrong use.
#[derive(Parser)]
#[command(name = "director", version)]
enum Command {
    /// Lists every problem of sequence files, as file:line:column: error or warning: cause
    Check(check::Check),
    /// Stages and cuts a screenplay, or films what a prompt asks for
    Draft(draft::DraftArguments),
    /// Adds subtitles, a camera or translations to a sequence file, and keeps the rest of it
    Import {
        /// A .srt, .vtt, .gltf or .glb file, or a translated .csv, .tsv or .ftl table
        source: PathBuf,
        /// The .dir.ron file, which is created if it does not exist
        sequence: PathBuf,
        /// The encoding of subtitles or a table, such as windows-1250 [default: detected]
        #[arg(long, value_name = "LABEL")]
        encoding: Option<String>,
        /// The glTF camera to take, by the name of its object or its lens [default: the first that moves]
        #[arg(long, value_name = "NAME")]
        camera: Option<String>,
        /// The glTF animation to take, by its name or its number from 0 [default: the first]
        #[arg(long, value_name = "NAME")]
        animation: Option<String>,
        /// Makes subtitles with a <v Name> into lines that the entity of that name says
        #[arg(long)]
        speakers: bool,
        /// The language of a .ftl file [default: as the file says]
        #[arg(long, value_name = "TAG")]
        language: Option<String>,
    },
    /// Writes a sequence's lines, options and texts as a table for translators
    Table {
        /// A .dir.ron file
        sequence: PathBuf,
        /// A .csv or .ftl file
        out: PathBuf,
        /// A language to translate into, such as fr; for .csv, it may be given several times
        #[arg(long = "language", value_name = "TAG")]
        languages: Vec<String>,
    },
    /// Writes a sequence's texts and lines as subtitles
    Subtitles {
        /// A .dir.ron file
        sequence: PathBuf,
        /// A .srt or .vtt file
        out: PathBuf,
        /// The language to write [default: the original]
        #[arg(long, value_name = "TAG")]
        language: Option<String>,
    },
    /// Prints a sequence's shots, and the entities and assets that it needs; or what is read from a character's model
    Info {
        /// A .dir.ron file, or a .glb or .gltf file
        file: PathBuf,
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
        Self::of(
            if matches!(error, InterchangeError::Extension(_)) { WRONG_USE } else { FAULTY_FILE },
            path,
            error,
        )
    }
}

fn load(path: &Path) -> Result<SequenceAsset, Failure> {
    load_sequence(path).map_err(|error| Failure::of(FAULTY_FILE, path, error))
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(check) => check.run(),
        Command::Draft(draft) => draft.run(),
        Command::Import { source, sequence, encoding, camera, animation, speakers, language } => {
            let mut options = ImportOptions::default();
            (options.encoding, options.camera, options.language) = (encoding, camera, language);
            (options.animation, options.speakers) = (animation, speakers);
            import(&source, &sequence, &options)
        }
        Command::Table { sequence, out, languages } => load(&sequence).and_then(|sequence| {
            let rows = interchange::save_table(&sequence, &languages, &out);
            rows.map(|rows| say(format_args!("Wrote {rows} entries to {}", out.display())))
                .map_err(|error| Failure::of_import(&out, error))
        }),
        Command::Subtitles { sequence, out, language } => load(&sequence).and_then(|sequence| {
            interchange::save_subtitles(
                &interchange::captions(&sequence, &language.unwrap_or_default()),
                &out,
            )
            .map_err(|error| Failure::of_import(&out, error))
        }),
        Command::Info { file } if info::is_model(&file) => info::print_model(&file),
        Command::Info { file } => load(&file).map(|sequence| info::print(&sequence)),
    };
    outcome.and_then(|()| output::finish()).map_or_else(
        |Failure(code, message)| {
            complain(message);
            code.into()
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Waits for any other import or draft to finish, and holds off the next until the file is dropped.
///
/// The sequence cannot be its own lock, since a save replaces it with another file.
fn lock_imports() -> Result<File, Failure> {
    let path = std::env::temp_dir().join("bevy_director-import.lock");
    let lock = File::open(&path).or_else(|_| File::create(&path));
    lock.and_then(|file| file.lock().map(|()| file))
        .map_err(|error| Failure::of(FAULTY_FILE, &path, error))
}

fn import(source: &Path, path: &Path, options: &ImportOptions) -> Result<(), Failure> {
    let _lock = lock_imports()?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut sequence = if path.exists() {
        load(path)?
    } else {
        SequenceAsset::empty(name.trim_end_matches(EXTENSION))
    };
    let imported = interchange::import(source, &mut sequence, options)
        .map_err(|error| Failure::of_import(source, error))?;
    for notice in &imported.notices {
        warn_of(source, notice);
    }
    if imported.translations.is_some() && !path.exists() {
        return Err(Failure::of(WRONG_USE, path, "there is no such sequence to translate"));
    }
    save_sequence_keeping_comments(&sequence, path)
        .map_err(|error| Failure::of(FAULTY_FILE, path, error))?;
    let end = sequence.duration();
    let late = sequence.texts[sequence.texts.len() - imported.texts..]
        .iter()
        .filter(|text| text.start >= end)
        .count();
    if late > 0 {
        complain(format_args!(
            "{}: warning: {late} of the new texts start after the last shot ends, at {end} s",
            path.display()
        ));
    }
    say(match imported.shot.map(|index| &sequence.shots[index]) {
        Some(shot) => format!(
            "Added a shot of {} s with {} keys to {}",
            shot.duration,
            shot.camera_keys().len(),
            path.display()
        ),
        None => match imported.translations {
            Some(count) => format!("Added or changed {count} translations in {}", path.display()),
            None if imported.lines > 0 => format!(
                "Added {} lines and {} texts to {}",
                imported.lines,
                imported.texts,
                path.display()
            ),
            None => format!("Added {} texts to {}", imported.texts, path.display()),
        },
    });
    Ok(())
}
