//! The speech programs that the user has, and running them.

use std::{ffi::OsString, fs, io::ErrorKind, path::Path, process::Command};

use super::{
    VoiceError, VoiceOptions,
    casting::{Offer, Voice},
    espeak::Espeak,
    files::{Recipe, sealed},
    piper::{self, Model, Piper},
};
use crate::exchange::program::{self, Running};

/// Fails when the work is to stop.
pub(super) type Check<'a> = &'a dyn Fn() -> Result<(), VoiceError>;

#[derive(Default)]
pub(super) struct Studio {
    piper: Option<Piper>,
    espeak: Option<Espeak>,
}

/// The program and what it prints for `option`. It is `None` if the user has not named it and does not have it.
fn probe(
    stated: Option<&Path>,
    [variable, usual, option]: [&str; 3],
    check: Check,
) -> Result<Option<(OsString, String)>, VoiceError> {
    let (stated, folder) = (program::chosen(stated, variable)?, tempfile::tempdir()?);
    let program = stated.clone().unwrap_or(usual.into());
    let outcome = match Running::start(&program, [option], folder.path()) {
        Err(error) if error.kind() == ErrorKind::NotFound && stated.is_none() => return Ok(None),
        Err(error) => Err(error.to_string()),
        Ok(running) => running.finish(check)?,
    };
    let failure =
        |cause| VoiceError::Program(format!("{} cannot be run: {cause}", program.display()));
    outcome.map_err(failure).map(|printed| Some((program, printed)))
}

impl Studio {
    pub fn find(options: &VoiceOptions, check: Check) -> Result<Self, VoiceError> {
        let models = Model::all(options.piper_voices.as_deref())?;
        // With no voices it is of no use, and may be the program of that name for mice.
        let piper = match models.is_empty() {
            true => None,
            false => probe(options.piper.as_deref(), ["DIRECTOR_PIPER", "piper", "--help"], check)?,
        };
        let espeak = ["DIRECTOR_ESPEAK", "espeak-ng", Espeak::LISTING];
        let espeak = probe(options.espeak.as_deref(), espeak, check)?;
        Ok(Self {
            piper: piper.map(|(program, _)| Piper { program, models }),
            espeak: espeak.map(|(program, listing)| Espeak::new(program, &listing)),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.piper.is_none() && self.espeak.is_none()
    }

    /// Piper's voices for `language`, or else eSpeak's, or else none.
    pub fn offer(&self, language: &str) -> Offer {
        let of_piper = self.piper.as_ref().and_then(|it| it.offer(language));
        of_piper.or_else(|| self.espeak.as_ref()?.offer(language)).unwrap_or_default()
    }

    fn command(&self, Recipe { voice, language }: &Recipe) -> Option<Command> {
        match voice {
            Voice::Piper { model, speaker, semitones } => {
                self.piper.as_ref()?.command(model, *speaker, *semitones)
            }
            Voice::Espeak { variant, pitch } => {
                self.espeak.as_ref()?.command(language, variant, *pitch)
            }
        }
    }

    pub fn can_speak(&self, recipe: &Recipe) -> bool {
        self.command(recipe).is_some()
    }

    /// How many lines one run says. Piper takes longer to load a voice than to say a line.
    pub fn lines_at_once(voice: &Voice) -> usize {
        if matches!(voice, Voice::Piper { .. }) { 12 } else { 1 }
    }

    /// A sealed WAV file of each of `lines`, which reach the program only as its input.
    pub fn speak(
        &self,
        recipe: &Recipe,
        lines: &[String],
        check: Check,
    ) -> Result<Vec<Vec<u8>>, VoiceError> {
        let (mut command, folder) =
            (self.command(recipe).ok_or(VoiceError::NoProgram)?, tempfile::tempdir()?);
        let (name, first) = (command.get_program().to_owned(), &lines[0]);
        let failure = |cause: &str| {
            VoiceError::Program(format!("{} could not say {first:?}: {cause}", name.display()))
        };
        let mut running = Running::of(&mut command, folder.path())
            .map_err(|error| failure(&error.to_string()))?;
        running.feed((lines.join("\n") + "\n").into_bytes(), check)?;
        running.finish(check)?.map_err(|cause| failure(&cause))?;

        let files = fs::read_dir(folder.path())?.flatten().map(|file| file.path());
        let mut files: Vec<_> =
            files.filter(|it| it.extension().is_some_and(|it| it == "wav")).collect();
        // Their names are numbers that count up.
        files.sort_by_key(|file| (file.as_os_str().len(), file.clone()));
        if files.len() != lines.len() {
            return Err(failure(&format!(
                "it wrote {} files for {} lines",
                files.len(),
                lines.len()
            )));
        }
        let speed = match recipe.voice {
            Voice::Piper { semitones, .. } => piper::speed(semitones),
            Voice::Espeak { .. } => 1.0,
        };
        let unusable = |error| failure(&format!("its file is no use ({error})"));
        files.iter().map(|file| sealed(file, speed, recipe).map_err(unusable)).collect()
    }
}
