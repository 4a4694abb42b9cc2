//! Piper, and the voices that the user has downloaded for it.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::Command,
};

use bevy::math::ops;
use serde_json::Value;
use walkdir::WalkDir;

use super::{
    VoiceError,
    casting::{Offer, Voice},
};
use crate::{
    base::language::{is_same_tag, primary},
    sequence::loader::read_up_to,
};

/// As deep as the voices lie in a copy of Piper's own collection.
const DEPTH: usize = 5;
const MOST_FILES: usize = 20_000;
const LARGEST_CONFIG: usize = 4 << 20;
/// Of a model that has hundreds, these are offered.
const MOST_SPEAKERS: u32 = 24;
const SEMITONES: [i8; 5] = [0, -2, 2, -4, 4];

pub(super) struct Model {
    name: String,
    path: PathBuf,
    language: String,
    speakers: u32,
}

impl Model {
    /// Those in the `stated` folder, or else in the usual ones.
    pub fn all(stated: Option<&Path>) -> Result<Vec<Self>, VoiceError> {
        let named = || std::env::var_os("DIRECTOR_PIPER_VOICES").filter(|it| !it.is_empty());
        let folders = match stated.map(PathBuf::from).or_else(|| named().map(Into::into)) {
            Some(folder) if folder.is_dir() => vec![(folder, DEPTH)],
            Some(folder) => return Err(VoiceError::of_file(&folder, "there is no such folder")),
            // Piper downloads into the working directory.
            None => [(".".into(), 1)]
                .into_iter()
                .chain(dirs::data_dir().map(|it| (it.join("piper"), DEPTH)))
                .collect(),
        };
        let files = folders.into_iter().flat_map(|(folder, depth)| {
            let walk = WalkDir::new(folder).max_depth(depth).follow_links(true);
            walk.sort_by_file_name().into_iter().take(MOST_FILES).flatten()
        });
        Ok(files.filter_map(|file| Self::read(file.path())).collect())
    }

    fn read(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?.strip_suffix(".onnx")?;
        let config = read_up_to(&path.with_extension("onnx.json"), LARGEST_CONFIG).ok()?;
        let config: Value = serde_json::from_slice(&config).ok()?;
        let language = config["language"]["code"].as_str().or(config["espeak"]["voice"].as_str());
        Some(Self {
            name: name.into(),
            path: std::path::absolute(path).ok()?,
            language: language?.into(),
            speakers: config["num_speakers"].as_u64().unwrap_or(1).try_into().ok()?,
        })
    }
}

/// How many times as fast a voice is played, to raise it so far.
pub(super) fn speed(semitones: i8) -> f32 {
    ops::exp2(f32::from(semitones.clamp(-12, 12)) / 12.0)
}

pub(super) struct Piper {
    pub program: OsString,
    pub models: Vec<Model>,
}

impl Piper {
    pub fn offer(&self, language: &str) -> Option<Offer> {
        let of = |suits: &dyn Fn(&str) -> bool| {
            let models: Vec<_> = self.models.iter().filter(|it| suits(&it.language)).collect();
            Some(models).filter(|it| !it.is_empty())
        };
        let models = of(&|tag| is_same_tag(tag, language))
            .or_else(|| of(&|tag| is_same_tag(primary(tag), primary(language))))?;
        let group = |semitones| {
            let voices = models.iter().flat_map(|model| {
                let voice =
                    move |speaker| Voice::Piper { model: model.name.clone(), speaker, semitones };
                (0..model.speakers.clamp(1, MOST_SPEAKERS)).map(voice)
            });
            voices.collect()
        };
        Some(SEMITONES.map(group).into())
    }

    /// What says each line of its input into a file that is named by the time, if it has that voice.
    pub fn command(&self, model: &str, speaker: u32, semitones: i8) -> Option<Command> {
        let model =
            self.models.iter().find(|it| it.name == model && speaker < it.speakers.max(1))?;
        let mut command = Command::new(&self.program);
        // Both the Python program and the older C++ one know these spellings.
        command.arg("--model").arg(&model.path).args(["--output_dir", "."]);
        if model.speakers > 1 {
            command.args(["--speaker", &speaker.to_string()]);
        }
        if semitones != 0 {
            // It is spoken slower by as much as it will be played faster.
            command.args(["--length_scale", &speed(semitones).to_string()]);
        }
        // On Windows, Python would read its input in the system's code page.
        command.env("PYTHONUTF8", "1");
        Some(command)
    }
}
