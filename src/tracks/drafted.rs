//! The records that a draft leaves in its sequence.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    sequence::{ActorTrack, Shot, TextBlock, is_default},
    timeline::kind::TrackKind,
};

/// One step of the screenplay that a sequence was drafted from. It does nothing in play.
///
/// Its clip moves with the scene as the designer edits, which is how drafting again tells what they have changed.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::Drafted};
/// fn steps(draft: &SequenceAsset) -> Vec<Drafted> {
///     let tracks = draft.tracks.iter().filter(|track| track.kind == Drafted::NAME);
///     tracks.flat_map(|track| &track.clips).filter_map(|clip| clip.data::<Drafted>()).collect()
/// }
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Drafted {
    /// The first words of the step. Default: empty.
    pub text: String,
    /// Tells it from the other steps. It lasts through every rewrite. Default: empty.
    pub id: String,
    /// A fingerprint of its speaker and its words, by which it is found in the next screenplay. Default: empty.
    #[serde(skip_serializing_if = "is_default")]
    pub key: String,
    /// Seconds that the draft gave it. Default: 0.
    pub secs: f32,
    /// A fingerprint of each shot and clip that the draft began in it. Default: empty.
    pub made: String,
    /// What its shots were chosen for: the style, the seed, and a fingerprint of the screen and of where the actors are. Default: empty.
    #[serde(skip_serializing_if = "is_default")]
    pub filmed: String,
    /// In a film's main file, the asset path of the scene that this step plays. Default: empty.
    #[serde(skip_serializing_if = "is_default")]
    pub file: String,
}

impl TrackKind for Drafted {
    const NAME: &'static str = "Drafted";

    fn caption(&self) -> String {
        if self.text.is_empty() { Self::NAME.into() } else { self.text.clone() }
    }
}

/// A designer's shot, text or cue whose line the writer has cut. These cannot be muted, so a draft keeps them here.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::SetAside};
/// fn unused_shots(draft: &SequenceAsset) -> Vec<Shot> {
///     let tracks = draft.tracks.iter().filter(|track| track.kind == SetAside::NAME);
///     tracks.flat_map(|track| &track.clips).filter_map(|clip| clip.data::<SetAside>()?.shot).collect()
/// }
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SetAside {
    /// What it holds, in words. Default: empty.
    pub what: String,
    /// Default: none.
    #[reflect(ignore, clone)]
    #[serde(skip_serializing_if = "is_default")]
    pub shot: Option<Shot>,
    /// Default: none.
    #[reflect(ignore, clone)]
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<TextBlock>,
    /// A cue, with its actor. Default: none.
    #[reflect(ignore, clone)]
    #[serde(skip_serializing_if = "is_default")]
    pub cue: Option<ActorTrack>,
}

impl TrackKind for SetAside {
    const NAME: &'static str = "SetAside";

    fn caption(&self) -> String {
        if self.what.is_empty() { Self::NAME.into() } else { self.what.clone() }
    }
}
