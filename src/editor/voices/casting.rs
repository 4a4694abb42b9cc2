//! Which voice each speaker gets.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::dialogue::translations::derived_id;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Voice {
    Piper {
        /// The name of its file, without `.onnx`.
        model: String,
        /// Which of the model's speakers.
        #[serde(default)]
        speaker: u32,
        /// How far it is raised, so that one model can play several parts.
        #[serde(default)]
        semitones: i8,
    },
    Espeak {
        variant: String,
        /// From 0 to 99.
        pitch: u8,
    },
}

/// The voices on offer for a language, in groups, the best group first.
pub(super) type Offer = Vec<Vec<Voice>>;

/// A voice for `speaker` that nobody in the `cast` has, or else that none of its `partners` has.
///
/// Each name has its own order of liking, so it gets the same voice in any project where that is free.
pub(super) fn choose(
    speaker: &str,
    offer: &Offer,
    cast: &BTreeMap<String, Voice>,
    partners: &BTreeSet<&str>,
) -> Option<Voice> {
    let cost = |&(group, voice): &(usize, &Voice)| {
        let rivals = cast.iter().filter(|(name, taken)| *name != speaker && *taken == voice);
        let near = rivals.clone().filter(|(name, _)| partners.contains(name.as_str()));
        (near.count(), rivals.count(), group, derived_id("", &[&format!("{voice:?}"), speaker]))
    };
    let all = offer.iter().enumerate().flat_map(|(group, it)| it.iter().map(move |it| (group, it)));
    all.min_by_key(cost).map(|(_, voice)| voice.clone())
}
