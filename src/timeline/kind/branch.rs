//! The ways in which a take can go on from the end of a clip.

use std::collections::BTreeSet;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// One way to go on, for [`ClipPlan::branch`](super::ClipPlan::branch).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Branch {
    /// Where it leads.
    pub to: Destination,
    /// What a stated route may call it, besides its marker or file. Default: empty.
    pub name: String,
    /// A flag that must be set for it to be open. Default: empty, none.
    pub flag: String,
    /// A flag that closes it. Default: empty, none.
    pub unless: String,
    /// A flag that is set when the player chooses it. Default: empty, none.
    pub sets: String,
    /// With a key here, it closes once the player has chosen it. Default: empty, it stays open.
    pub once: String,
}

/// Where a [`Branch`] leads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Destination {
    /// To whatever follows the clip.
    Onward,
    /// To the marker of this name, in the clip's own file.
    Marker(String),
    /// To the start of the sequence at this asset path, which plays in the place of the rest.
    File(String),
}

impl Destination {
    /// The marker's name or the file's path. Empty for neither.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Marker(name) | Self::File(name) => name,
            Self::Onward => "",
        }
    }
}

impl Branch {
    /// A branch that is always open.
    pub fn to(to: Destination) -> Self {
        let (name, flag, unless, sets, once) = default();
        Self { to, name, flag, unless, sets, once }
    }

    pub(crate) fn is_open(&self, flags: Option<&SequenceFlags>) -> bool {
        let is_set = |flag: &str| flags.is_some_and(|flags| flags.is_set(flag));
        (self.flag.is_empty() || is_set(&self.flag)) && !is_set(&self.unless) && !is_set(&self.once)
    }

    /// The flags that choosing it sets.
    pub(crate) fn raised(&self) -> impl Iterator<Item = &String> {
        [&self.sets, &self.once].into_iter().filter(|flag| !flag.is_empty())
    }

    /// Whether a stated route means this branch by `name`.
    #[cfg_attr(not(any(feature = "export", feature = "viewfinder")), allow(dead_code))]
    pub(crate) fn is_called(&self, name: &str) -> bool {
        let leads_there =
            matches!(&self.to, Destination::Marker(to) | Destination::File(to) if to == name);
        leads_there || self.name == name
    }
}

/// Facts about the game that open and close the options of a choice, and jumps.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::dialogue::SequenceFlags;
/// fn pick_up_key(mut flags: ResMut<SequenceFlags>) {
///     flags.set("has_key", true);
/// }
/// ```
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SequenceFlags(BTreeSet<String>);

impl SequenceFlags {
    /// Sets or clears a flag. All are clear at first.
    pub fn set(&mut self, flag: impl Into<String>, is_set: bool) {
        let flag = flag.into();
        _ = if is_set { self.0.insert(flag) } else { self.0.remove(&flag) };
    }

    /// `flags`, with `raised` set as well. A tool follows its own answers by this, and leaves the game's flags alone.
    #[cfg(any(feature = "export", feature = "viewfinder"))]
    pub(crate) fn with(flags: Option<&Self>, raised: &[String]) -> Self {
        Self(flags.into_iter().flat_map(|it| &it.0).chain(raised).cloned().collect())
    }

    /// Whether `flag` is set.
    pub fn is_set(&self, flag: &str) -> bool {
        !flag.is_empty() && self.0.contains(flag)
    }
}
