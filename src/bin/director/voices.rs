//! `director voices`, and `director table --scripts`.

use std::{
    cell::Cell,
    fs,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use bevy_director::{
    SequenceAsset,
    interchange::Film,
    loader::save_sequence_keeping_comments,
    tracks::TrackKinds,
    voices::{Recorded, VoiceOptions, VoiceProgress, assets_folder, record, save_scripts},
};

use crate::{
    FAULTY_FILE, Failure, complain, exchange::Assets, load, lock_folder, say, warn, warn_of_backup,
};

#[derive(clap::Args)]
pub struct Voices {
    /// A .dir.ron file
    sequence: PathBuf,
    /// The language that the lines are written in [default: as last given, or else en]
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
    /// Where Piper's voices are [default: DIRECTOR_PIPER_VOICES, or else here and "piper" in your data folder]
    #[arg(long, value_name = "FOLDER")]
    piper_voices: Option<PathBuf>,
    /// Chooses each speaker's voice anew, as after installing Piper
    #[arg(long)]
    recast: bool,
    /// Takes each real recording to say its line as that is now worded
    #[arg(long)]
    accept: bool,
    #[command(flatten)]
    assets: Assets,
}

impl Voices {
    pub fn run(self) -> Result<(), Failure> {
        let path = &self.sequence;
        let failure = |error| Failure::of(FAULTY_FILE, path, error);
        let assets = assets_folder(path, self.assets.assets.as_deref());
        let mut options = VoiceOptions::default();
        (options.language, options.piper_voices) = (self.language, self.piper_voices);
        (options.recasts, options.accepts_recordings) = (self.recast, self.accept);

        let recorded = speak(&self.assets.film(path)?.sequences, path, &assets, &options)?;
        if recorded.made > 0 {
            say(format_args!(
                "Made {} scratch voices for the assets in {}",
                recorded.made,
                assets.display()
            ));
        }

        // Read again, since the files may have been edited while the program spoke.
        let _lock = lock_folder(path);
        let mut film = Film::around(load(path)?, path, self.assets.assets.as_deref())
            .map_err(|error| Failure::of_import(path, error))?;
        let before = film.sequences.clone();
        let fitted = recorded.apply_to_film(&mut film, &TrackKinds::built_in()).map_err(failure)?;
        save_all(&film, &before)?;
        for (file, path) in film.paths.iter().enumerate() {
            say(match (film.sequences[file] == before[file], fitted[file].added_secs) {
                (true, _) => format!("{} is up to date", path.display()),
                (_, 0.0) => format!("Wrote {}", path.display()),
                (_, secs) => format!("Wrote {}, which is {secs:.1} s longer", path.display()),
            });
        }
        Ok(())
    }
}

/// Makes the voices for `sequences`, which come from `path`, and says how that is going.
pub fn speak(
    sequences: &[SequenceAsset],
    path: &Path,
    assets: &Path,
    options: &VoiceOptions,
) -> Result<Recorded, Failure> {
    let told = Cell::new(VoiceProgress::default());
    let watch = |now: VoiceProgress| {
        if told.replace(now) != now {
            complain(format_args!("voices made: {} of {}", now.done, now.total));
        }
        ControlFlow::Continue(())
    };
    let _lock = lock_assets(assets);
    let recorded = record(sequences, assets, options, watch)
        .map_err(|error| Failure::of(FAULTY_FILE, path, error))?;
    recorded.notices.iter().for_each(|notice| warn(path.display(), notice));
    Ok(recorded)
}

/// All of a project's sequences share its record of voices.
fn lock_assets(assets: &Path) -> Option<fs::File> {
    lock_folder(&assets.join("voices"))
}

/// Saves each file that has changed, or none: a film must not be left with scenes longer than their clips.
fn save_all(film: &Film, before: &[SequenceAsset]) -> Result<(), Failure> {
    let files = film.sequences.iter().zip(&film.paths).zip(before);
    let mut saved = Vec::new();
    for ((new, path), old) in files.filter(|((new, _), old)| new != old) {
        if let Err(error) = save_sequence_keeping_comments(new, path) {
            for (old, path) in saved {
                let undone = save_sequence_keeping_comments(old, path);
                undone.unwrap_or_else(|it| {
                    warn(path.display(), format_args!("it stays retimed: {it}"))
                });
            }
            return Err(Failure::of(FAULTY_FILE, path, error));
        }
        saved.push((old, path.as_path()));
    }
    Ok(())
}

pub fn scripts(
    path: &Path,
    assets: &Assets,
    languages: &[String],
    out: &Path,
) -> Result<(), Failure> {
    let (film, assets) = (assets.film(path)?, assets_folder(path, assets.assets.as_deref()));
    let _lock = lock_assets(&assets);
    let scripts = save_scripts(&film.sequences, &assets, languages, out);
    for (file, written) in scripts.map_err(|error| Failure::of(FAULTY_FILE, path, error))? {
        written.backup.iter().for_each(|copy| warn_of_backup(&file, copy));
        say(format_args!("Wrote {} lines to {}", written.count, file.display()));
    }
    Ok(())
}
