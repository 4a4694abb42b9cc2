//! The moods that every face knows.

/// A built-in mood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mood {
    Happy,
    Sad,
    Angry,
    Afraid,
    Surprised,
    Disgusted,
}

impl Mood {
    pub const ALL: [Self; 6] =
        [Self::Happy, Self::Sad, Self::Angry, Self::Afraid, Self::Surprised, Self::Disgusted];

    /// What a file calls it.
    pub fn name(self) -> &'static str {
        ["happy", "sad", "angry", "afraid", "surprised", "disgusted"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mood| mood.name().eq_ignore_ascii_case(name))
    }
}
