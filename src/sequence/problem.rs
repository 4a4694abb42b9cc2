//! What can be wrong with a document, and where.

use std::{borrow::Cow, fmt};

use thiserror::Error;

/// Why a sequence cannot play. The first number is the shot's index, from 0.
#[derive(Error, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum BakeError {
    /// There are no shots, and no clips, texts, cues or markers either.
    Empty,
    /// The shot starts before the one ahead of it.
    ShotsUnsorted(usize),
    /// A keyed rig has no keys.
    NoKeys(usize),
    /// The keys of the rig, or of another track, are out of order.
    KeysUnsorted(usize),
    /// A rig's key lies outside its shot.
    KeyOutOfRange(usize),
    /// The look is `Free`, and a key has no rotation.
    MissingRotation(usize),
    /// A rail has too few points. The second number is how many it needs.
    RailTooShort(usize, usize),
    /// A rail's look is `Free`.
    RailNeedsLook(usize),
    /// An orbit's radius has no keys.
    EmptyRadiusTrack(usize),
    /// The field of view has no keys.
    EmptyFovTrack(usize),
    /// There are too few keys to make a spline.
    SplineFailed(usize),
    /// The duration or source length is below 0.
    NegativeDuration(usize),
    /// A key's rotation is all zeros.
    ZeroRotation(usize),
    /// A number is NaN or infinite.
    NotFinite(usize),
}

impl BakeError {
    /// The index of the shot at fault.
    pub fn shot(&self) -> Option<usize> {
        match *self {
            Self::Empty => None,
            Self::ShotsUnsorted(shot)
            | Self::NoKeys(shot)
            | Self::KeysUnsorted(shot)
            | Self::KeyOutOfRange(shot)
            | Self::MissingRotation(shot)
            | Self::RailTooShort(shot, _)
            | Self::RailNeedsLook(shot)
            | Self::EmptyRadiusTrack(shot)
            | Self::EmptyFovTrack(shot)
            | Self::SplineFailed(shot)
            | Self::NegativeDuration(shot)
            | Self::ZeroRotation(shot)
            | Self::NotFinite(shot) => Some(shot),
        }
    }

    fn cause(&self) -> Cow<'static, str> {
        Cow::Borrowed(match self {
            Self::Empty => "the sequence has no shots, and nothing else to play",
            Self::ShotsUnsorted(_) => "the shot starts before the one ahead of it",
            Self::NoKeys(_) => "a keyed rig needs at least one key",
            Self::KeysUnsorted(_) => "a key is earlier than the one ahead of it",
            Self::KeyOutOfRange(_) => "a key lies outside its shot (keys count from its start)",
            Self::MissingRotation(_) => "a key has no `rot`, which the `Free` look needs",
            Self::RailTooShort(_, needed) => {
                return format!("this kind of rail needs at least {needed} points").into();
            }
            Self::RailNeedsLook(_) => "a rail has no rotation, so `look` must be At or Velocity",
            Self::EmptyRadiusTrack(_) => "the orbit's radius has no keys",
            Self::EmptyFovTrack(_) => "the field of view has no keys",
            Self::SplineFailed(_) => "a CatmullRom path needs at least 2 keys",
            Self::NegativeDuration(_) => "a length of time is negative",
            Self::ZeroRotation(_) => "a rotation is all zeros; no turn is (0, 0, 0, 1)",
            Self::NotFinite(_) => "a number is not finite",
        })
    }
}

impl fmt::Display for BakeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(shot) = self.shot() {
            write!(f, "shots[{shot}]: ")?;
        }
        f.write_str(&self.cause())
    }
}

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ProblemSeverity {
    /// The sequence plays, but perhaps not as meant.
    Warning,
    /// The sequence cannot play.
    Error,
}

impl fmt::Display for ProblemSeverity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One step from a value of the document to a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathStep {
    /// A field, by its name in the file.
    Field(&'static str),
    /// An item of a list, from 0.
    Index(usize),
}

/// A place in the document, such as `shots[2].rig.keys[0]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DocPath(Vec<PathStep>);

impl DocPath {
    /// The steps from the top of the document.
    pub fn steps(&self) -> &[PathStep] {
        &self.0
    }

    pub(crate) fn item(list: &'static str, index: usize) -> Self {
        Self::default().field(list).index(index)
    }

    pub(crate) fn field(mut self, name: &'static str) -> Self {
        self.0.push(PathStep::Field(name));
        self
    }

    pub(crate) fn index(mut self, index: usize) -> Self {
        self.0.push(PathStep::Index(index));
        self
    }
}

impl fmt::Display for DocPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|step| match step {
            (0, PathStep::Field(name)) => f.write_str(name),
            (_, PathStep::Field(name)) => write!(f, ".{name}"),
            (_, PathStep::Index(index)) => write!(f, "[{index}]"),
        })
    }
}

/// One thing wrong with a document, from [`SequenceAsset::problems`](super::SequenceAsset::problems).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// Where it is.
    pub path: DocPath,
    /// What is wrong, in words.
    pub cause: Cow<'static, str>,
    /// What [`bake`](crate::eval::bake) refuses the sequence with. `None` for a warning.
    pub error: Option<BakeError>,
    /// Bytes into the text of the clip data that `path` leads to.
    pub(crate) offset: usize,
    /// Whether it follows from where other shots are.
    pub(crate) depends_on_shots: bool,
}

impl Problem {
    pub(crate) fn error(path: DocPath, error: BakeError) -> Self {
        Self { path, cause: error.cause(), error: Some(error), offset: 0, depends_on_shots: false }
    }

    pub(crate) fn warning(path: DocPath, cause: impl Into<Cow<'static, str>>) -> Self {
        Self { path, cause: cause.into(), error: None, offset: 0, depends_on_shots: false }
    }

    /// A warning that begins with the first moment of what `path` leads to.
    pub(crate) fn timed(
        sequence: &super::SequenceAsset,
        path: DocPath,
        cause: impl fmt::Display,
    ) -> Self {
        use PathStep::{Field, Index};
        let part = if let Some(Index(part)) = path.steps().get(3) { *part } else { 0 };
        let start = match *path.steps() {
            [Field("shots"), Index(shot), ..] => Some(sequence.shots[shot].start),
            [Field("actors"), Index(actor), ..] => {
                sequence.actors[actor].cues.get(part).map(|it| it.start)
            }
            [Field("tracks"), Index(track), ..] => {
                sequence.tracks[track].clips.get(part).map(|it| it.start)
            }
            _ => None,
        };
        let when = start.map(|start| format!("at {start:.1} s ")).unwrap_or_default();
        Self::warning(path, format!("{when}{cause}"))
    }

    pub(super) fn of_timing(path: DocPath, cause: impl Into<Cow<'static, str>>) -> Self {
        Self { depends_on_shots: true, ..Self::warning(path, cause) }
    }

    /// Whether it stops the sequence from playing.
    pub fn severity(&self) -> ProblemSeverity {
        match self.error {
            Some(_) => ProblemSeverity::Error,
            None => ProblemSeverity::Warning,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.cause)
    }
}
