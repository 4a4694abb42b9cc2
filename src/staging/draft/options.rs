//! The choices that a draft is made with.

use super::Sounds;
use crate::{
    sequence::{SequenceAsset, Shot},
    staging::cinematography::USUAL_ASPECT,
};

/// The pace and the closeness of a draft's shots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Style {
    /// Long shots, from a little way off
    #[default]
    Calm,
    /// Closer shots, which creep in
    Tense,
    /// Quick cuts, and a handheld camera
    Action,
}

impl Style {
    /// Seconds.
    pub(super) fn usual_shot(self) -> f32 {
        match self {
            Self::Calm => 5.0,
            Self::Tense => 3.5,
            Self::Action => 2.0,
        }
    }

    /// Seconds.
    pub(super) fn briefest_shot(self) -> f32 {
        if self == Self::Action { 1.2 } else { 1.5 }
    }

    /// Seconds of silence.
    pub(super) fn after_line(self) -> f32 {
        match self {
            Self::Calm => 0.4,
            Self::Tense => 0.3,
            Self::Action => 0.1,
        }
    }

    /// How many speakers high the picture is, at a scene's start and at its end.
    pub(super) fn sizes(self) -> [f32; 2] {
        match self {
            Self::Calm => [1.2, 0.4],
            Self::Tense => [0.75, 0.33],
            Self::Action => [1.0, 0.4],
        }
    }

    /// The share of a scene after which a long shot of one person pushes in.
    pub(super) fn pushes_from(self) -> f32 {
        if self == Self::Tense { 0.2 } else { 0.7 }
    }
}

/// Settings for generating a sequence from a screenplay or a prompt. The same options, script and set give the same
/// sequence.
///
/// ```
/// # use bevy_director::draft::{DraftOptions, Style};
/// // Another seed gives another version of the same scene.
/// let options = DraftOptions::default().style(Style::Action).seed(7).aspect(4.0 / 3.0);
/// assert_eq!((options.style, options.seed), (Style::Action, 7));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DraftOptions {
    /// Picks one of many takes. Default: 0.
    pub seed: u64,
    /// Default: [`Style::Calm`].
    pub style: Style,
    /// Width over height of the narrowest screen that the game ships on. Default: 16:9.
    pub aspect: f32,
    /// Whether to add a [`FaceLight`](crate::tracks::FaceLight) over all of it. Default: false.
    pub lights_faces: bool,
    /// Voices to time lines by, and music to choose from. Default: none.
    pub sounds: Sounds,
    /// The asset path that the draft will have. With it, several scenes become a film with a file for each. Default: none, one sequence.
    pub film: Option<String>,
    /// The sequence that is drafted into. What a designer has added to it or changed is kept. Default: none.
    pub previous: Option<SequenceAsset>,
    /// The scenes of that film, by their asset paths. Default: none.
    pub previous_scenes: Vec<(String, SequenceAsset)>,
    /// Shots of another take of the same script, which are kept while the rest are cut anew. Default: none.
    pub liked_shots: Vec<Shot>,
    /// The model that reads prompts. Default: none, the built-in reader.
    #[cfg(feature = "llm")]
    pub model: Option<super::LanguageModel>,
}

impl Default for DraftOptions {
    fn default() -> Self {
        Self {
            seed: 0,
            style: Style::default(),
            aspect: USUAL_ASPECT,
            lights_faces: false,
            sounds: Sounds::default(),
            film: None,
            previous: None,
            previous_scenes: Vec::new(),
            liked_shots: Vec::new(),
            #[cfg(feature = "llm")]
            model: None,
        }
    }
}

impl DraftOptions {
    /// Sets the seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the style.
    #[must_use]
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Sets the width over height of the narrowest screen.
    #[must_use]
    pub fn aspect(self, aspect: f32) -> Self {
        Self { aspect, ..self }
    }

    /// Sets whether faces are lit.
    #[must_use]
    pub fn lights_faces(self, lights_faces: bool) -> Self {
        Self { lights_faces, ..self }
    }

    /// Sets the voices and the music.
    #[must_use]
    pub fn sounds(self, sounds: Sounds) -> Self {
        Self { sounds, ..self }
    }

    /// Makes several scenes a film, which will be saved at this asset path.
    #[must_use]
    pub fn film(self, asset_path: impl Into<String>) -> Self {
        Self { film: Some(asset_path.into()), ..self }
    }

    /// Drafts into `sequence`.
    #[must_use]
    pub fn over(self, sequence: SequenceAsset) -> Self {
        Self { previous: Some(sequence), ..self }
    }

    /// Has `model` read prompts.
    #[cfg(feature = "llm")]
    #[must_use]
    pub fn model(self, model: super::LanguageModel) -> Self {
        Self { model: Some(model), ..self }
    }
}
