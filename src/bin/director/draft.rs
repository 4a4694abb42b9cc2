//! `director draft`.

use std::path::{Path, PathBuf};

use bevy_director::{
    SequenceAsset,
    draft::{
        Draft, DraftOptions, Sounds, Style, draft_prompt, draft_screenplay, read_screenplay_as,
        scene_files, style_and_seed,
    },
    loader::{EXTENSION, back_up, load_sequence, save_sequence, save_sequence_keeping_comments},
    tracks::{Drafted, NestedSequence, TrackKind},
};

use crate::{
    FAULTY_FILE, Failure, WRONG_USE, level::LevelArguments, load, lock_folder, name_for, say,
};

#[derive(clap::Args)]
#[command(mut_arg("set", |set| set.required(true)))]
pub struct DraftArguments {
    /// A screenplay in Fountain
    #[arg(required_unless_present = "prompt", conflicts_with = "prompt")]
    screenplay: Option<PathBuf>,
    /// What to film, such as "circle the tower, end on the guard"
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// The .dir.ron file. If it is an earlier draft, what a designer has changed in it is kept
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The encoding of the screenplay, such as windows-1250 [default: detected]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// Picks one of many takes [default: that of the earlier draft, or else 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The pace and the closeness of the shots [default: that of the earlier draft, or else calm]
    #[arg(long, value_enum)]
    style: Option<Style>,
    /// Gives whoever each shot is on a soft key light and a rim
    #[arg(long)]
    face_light: bool,
    #[command(flatten)]
    level: LevelArguments,
}

fn has_clips<K: TrackKind>(sequence: &SequenceAsset) -> bool {
    sequence.tracks.iter().any(|track| track.kind == K::NAME && !track.clips.is_empty())
}

impl DraftArguments {
    pub fn run(self) -> Result<(), Failure> {
        let out = std::path::absolute(&self.out)
            .map_err(|error| Failure::of(WRONG_USE, &self.out, error))?;
        if !out.to_string_lossy().ends_with(EXTENSION) {
            let cause = format!("the name must end in {EXTENSION}");
            return Err(Failure::of(WRONG_USE, &self.out, cause));
        }
        let read = |path: &Path| {
            read_screenplay_as(path, self.encoding.as_deref())
                .map_err(|error| Failure::of_import(path, error))
        };
        let screenplay = self.screenplay.as_deref().map(read).transpose()?;
        let set = self.level.set()?.expect("clap requires it");
        let assets = self.level.assets_for(&out).unwrap_or_else(|| out.with_file_name("."));
        let assets = std::path::absolute(assets).unwrap_or_default();
        let options = DraftOptions::default()
            .seed(self.seed.unwrap_or_default())
            .style(self.style.unwrap_or_default())
            .lights_faces(self.face_light)
            .sounds(Sounds::in_folder(&assets));
        let mut options = options.aspect(self.level.narrowest_aspect());

        let source = self.screenplay.as_deref().unwrap_or("prompt".as_ref());
        let (_lock, mut notices, drafted);
        match screenplay {
            Some((text, guesses)) => {
                (_lock, notices) = (lock_folder(&out), guesses);
                read_previous(&mut options, &out, &assets)?;
                let mut earlier =
                    options.previous.iter().chain(options.previous_scenes.iter().map(|it| &it.1));
                let (style, seed) = earlier.find_map(style_and_seed).unwrap_or_default();
                (options.style, options.seed) =
                    (self.style.unwrap_or(style), self.seed.unwrap_or(seed));
                let set = options.previous.iter().fold(set, |set, it| set.with_extras(it, &assets));
                drafted = draft_screenplay(&text, &set, &options);
            }
            None => {
                #[cfg(feature = "llm")]
                {
                    options.model = bevy_director::draft::LanguageModel::from_env();
                }
                #[cfg(not(feature = "llm"))]
                if std::env::var_os("DIRECTOR_MODEL_URL").is_some() {
                    crate::complain(format_args!(
                        "warning: this director was built without the feature `llm`, so it asks no model"
                    ));
                }
                drafted = draft_prompt(self.prompt.as_deref().unwrap_or_default(), &set, &options);
                (_lock, notices) = (lock_folder(&out), Vec::new());
            }
        }
        let Draft { mut sequence, scenes, notices: listed, .. } =
            drafted.map_err(|error| Failure::of(FAULTY_FILE, source, error))?;
        notices.extend(listed);
        for notice in notices {
            crate::warn_of(source, &notice);
        }
        if sequence.name == "draft" {
            sequence.name = name_for(&out);
        }
        for (path, scene) in &scenes {
            let is_taken_in = options.previous_scenes.iter().any(|(known, _)| known == path);
            save(scene, &assets.join(path), is_taken_in)?;
        }
        save(&sequence, &self.out, options.previous.is_some())
    }
}

/// Has `options` draft over the earlier draft at `out`, and over its scenes.
fn read_previous(options: &mut DraftOptions, out: &Path, assets: &Path) -> Result<(), Failure> {
    let inside = out
        .strip_prefix(assets)
        .map_err(|_| Failure::of(WRONG_USE, out, "it must lie in the assets folder"))?;
    let film = inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let own = format!("{}.", film.trim_end_matches(EXTENSION));
    options.film = Some(film);
    let earlier = |path: &Path| {
        Ok(path.exists().then(|| load(path)).transpose()?.filter(has_clips::<Drafted>))
    };
    options.previous = earlier(out)?;
    let files = options.previous.as_ref().map(scene_files).unwrap_or_default().into_iter();
    for file in
        files.filter(|file| file.strip_prefix(&own).is_some_and(|rest| !rest.contains(['/', '\\'])))
    {
        options.previous_scenes.extend(earlier(&assets.join(&file))?.map(|scene| (file, scene)));
    }
    Ok(())
}

/// A file that the draft did not take in is kept beside the new one.
fn save(sequence: &SequenceAsset, path: &Path, is_taken_in: bool) -> Result<(), Failure> {
    let failure = |error: &dyn std::fmt::Display| Failure::of(FAULTY_FILE, path, error);
    let text = |sequence: &SequenceAsset| bevy_director::to_ron_string(sequence).ok();
    if load_sequence(path).is_ok_and(|old| text(&old) == text(sequence)) {
        say(format_args!("{} is up to date", path.display()));
        return Ok(());
    }
    if path.exists() && !is_taken_in {
        crate::warn_of_backup(path, &back_up(path).map_err(|error| failure(&error))?);
    }
    let write = if is_taken_in { save_sequence_keeping_comments } else { save_sequence };
    write(sequence, path).map_err(|error| failure(&error))?;
    let (shots, secs) = (sequence.shots.len(), sequence.duration());
    match has_clips::<NestedSequence>(sequence) && shots == 0 {
        true => say(format_args!("Wrote a film of {secs:.1} s to {}", path.display())),
        false => say(format_args!("Wrote {shots} shots, {secs:.1} s, to {}", path.display())),
    }
    Ok(())
}
