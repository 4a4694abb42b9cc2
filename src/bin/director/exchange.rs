//! `director import`, `table` and `subtitles`.

use std::path::{Path, PathBuf};

use bevy_director::{
    SequenceAsset,
    interchange::{self, Film, ImportOptions, InterchangeError, Written},
    loader::save_sequence_keeping_comments,
};

use crate::{
    FAULTY_FILE, Failure, WRONG_USE, load, lock_folder, name_for, say, warn, warn_of,
    warn_of_backup,
};

#[derive(clap::Args)]
pub struct Assets {
    /// Where the files that the sequence plays are found [default: a folder that it lies in]
    #[arg(long, value_name = "FOLDER")]
    pub assets: Option<PathBuf>,
}

impl Assets {
    /// The sequence at `path`, with all that it plays.
    pub fn film(&self, path: &Path) -> Result<Film, Failure> {
        let film = Film::around(load(path)?, path, self.assets.as_deref());
        let film = film.map_err(|error| Failure::of_import(path, error))?;
        for file in &film.missing {
            warn(path.display(), format_args!("there is no file {file:?} to go on with"));
        }
        Ok(film)
    }
}

#[derive(clap::Args)]
pub struct Import {
    /// A .srt, .vtt, .gltf or .glb file, a translated .csv, .tsv or .ftl table, or the .json notes of a web page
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
    /// Makes subtitles with a `<v Name>` into lines that the entity of that name says
    #[arg(long)]
    speakers: bool,
    /// The language of a .ftl file [default: as the file says]
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
    #[command(flatten)]
    assets: Assets,
}

fn save(sequence: &SequenceAsset, path: &Path) -> Result<(), Failure> {
    save_sequence_keeping_comments(sequence, path)
        .map_err(|error| Failure::of(FAULTY_FILE, path, error))
}

impl Import {
    pub fn run(self) -> Result<(), Failure> {
        let mut options = ImportOptions::default();
        (options.encoding, options.camera) = (self.encoding.clone(), self.camera.clone());
        (options.animation, options.language) = (self.animation.clone(), self.language.clone());
        options.speakers = self.speakers;
        let _lock = lock_folder(&self.sequence);
        match interchange::is_table(&self.source) || self.has_notes() {
            true => self.translations_or_notes(&options),
            false => self.texts_or_camera(&options),
        }
    }

    fn has_notes(&self) -> bool {
        self.source.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"))
    }

    /// These go to whichever file of a film has their lines.
    fn translations_or_notes(&self, options: &ImportOptions) -> Result<(), Failure> {
        let (source, path) = (&self.source, &self.sequence);
        if !path.exists() {
            return Err(Failure::of(
                WRONG_USE,
                path,
                if self.has_notes() {
                    "there is no such sequence"
                } else {
                    "there is no such sequence to translate"
                },
            ));
        }
        let mut film = self.assets.film(path)?;
        let before = film.sequences.clone();
        let import = if self.has_notes() { Film::import_notes } else { Film::import_table };
        let imported =
            import(&mut film, source, options).map_err(|it| Failure::of_import(source, it))?;
        imported.notices.iter().for_each(|notice| warn_of(source, notice));
        let files = film.sequences.iter().zip(&film.paths).zip(&before);
        files
            .filter(|((new, _), old)| new != old)
            .try_for_each(|((new, path), _)| save(new, path))?;
        say(match (imported.notes, imported.translations.unwrap_or_default()) {
            (Some(1), _) => format!("Added 1 note to {}", path.display()),
            (Some(count), _) => format!("Added {count} notes to {}", path.display()),
            (_, count) => format!("Added or changed {count} translations in {}", path.display()),
        });
        Ok(())
    }

    fn texts_or_camera(&self, options: &ImportOptions) -> Result<(), Failure> {
        let (source, path) = (&self.source, &self.sequence);
        let mut sequence =
            if path.exists() { load(path)? } else { SequenceAsset::empty(name_for(path)) };
        let imported = interchange::import(source, &mut sequence, options)
            .map_err(|error| Failure::of_import(source, error))?;
        imported.notices.iter().for_each(|notice| warn_of(source, notice));
        save(&sequence, path)?;
        let (end, path, texts) = (sequence.duration(), path.display(), imported.texts);
        let late = sequence.texts.iter().rev().take(texts).filter(|text| text.start >= end).count();
        if late > 0 {
            let cause =
                format!("{late} of the new texts start after the last shot ends, at {end} s");
            warn(&path, cause);
        }
        say(match (imported.shot.map(|index| &sequence.shots[index]), imported.lines) {
            (Some(shot), _) => {
                let (secs, keys) = (shot.duration, shot.camera_keys().len());
                format!("Added a shot of {secs} s with {keys} keys to {path}")
            }
            (None, 0) => format!("Added {texts} texts to {path}"),
            (None, lines) => format!("Added {lines} lines and {texts} texts to {path}"),
        });
        Ok(())
    }
}

fn report(
    written: Result<Written, InterchangeError>,
    what: &str,
    out: &Path,
) -> Result<(), Failure> {
    let Written { count, backup, .. } = written.map_err(|error| Failure::of_import(out, error))?;
    backup.iter().for_each(|copy| warn_of_backup(out, copy));
    say(format_args!("Wrote {count} {what} to {}", out.display()));
    Ok(())
}

#[derive(clap::Args)]
pub struct Table {
    /// A .dir.ron file
    sequence: PathBuf,
    /// A .csv or .ftl file, or with --scripts a folder
    out: PathBuf,
    /// Writes a recording script for each actor and language instead
    #[arg(long)]
    scripts: bool,
    /// A language to translate into, such as fr; for .csv, it may be given several times
    #[arg(long = "language", value_name = "TAG")]
    languages: Vec<String>,
    #[command(flatten)]
    assets: Assets,
}

impl Table {
    pub fn run(self) -> Result<(), Failure> {
        if self.scripts {
            return crate::voices::scripts(
                &self.sequence,
                &self.assets,
                &self.languages,
                &self.out,
            );
        }
        let written = self.assets.film(&self.sequence)?.save_table(&self.languages, &self.out);
        report(written, "entries", &self.out)
    }
}

#[derive(clap::Args)]
pub struct Subtitles {
    /// A .dir.ron file
    sequence: PathBuf,
    /// A .srt or .vtt file
    out: PathBuf,
    /// The language to write [default: the original]
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
    #[command(flatten)]
    assets: Assets,
}

impl Subtitles {
    pub fn run(self) -> Result<(), Failure> {
        let blocks = self.assets.film(&self.sequence)?.captions(&self.language.unwrap_or_default());
        report(interchange::write_subtitles(&blocks, &self.out), "cues", &self.out)
    }
}
