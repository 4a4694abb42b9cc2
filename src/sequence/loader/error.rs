use ron::error::{Error as RonError, Position, Span, SpannedError};
use thiserror::Error;

/// Why a sequence could not be read or written.
#[derive(Error, Debug)]
#[non_exhaustive]
pub enum SequenceError {
    /// The file could not be read or written.
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// The text is not a sequence.
    #[error("line {}, column {}: {}", place(.0).line, place(.0).col, explain(&.0.code))]
    Parse(#[from] SpannedError),
    /// The sequence could not be turned into text.
    #[error("the sequence could not be written: {0}")]
    Serialize(#[from] ron::Error),
}

/// A parse error of our own.
pub(super) fn error_at(at: Position, cause: impl Into<String>) -> SpannedError {
    SpannedError { code: RonError::Message(cause.into()), span: Span { start: at, end: at } }
}

/// Where an error is. ron's span covers what it read last, which may be the space before the fault.
pub(super) fn place(error: &SpannedError) -> Position {
    let Span { start, end } = error.span;
    if start.line == end.line { start } else { end }
}

/// The cause in words. For a misspelt name, it gives the nearest right one.
pub(super) fn explain(error: &RonError) -> String {
    let (kind, found, expected, outer) = match error {
        RonError::NoSuchStructField { expected, found, outer } => ("field", found, expected, outer),
        RonError::NoSuchEnumVariant { expected, found, outer } => {
            ("variant", found, expected, outer)
        }
        RonError::ExceededRecursionLimit => {
            return format!(
                "brackets are nested too deeply here; a file may nest {} deep at most",
                super::MAX_NESTING
            );
        }
        other => return other.to_string(),
    };
    // No real name is this long, and comparing costs the product of the lengths.
    let found: String = found.chars().take(64).collect();
    let owner = outer.as_ref().map_or(String::new(), |outer| format!(" in `{outer}`"));
    let likeness = |name: &str| strsim::jaro_winkler(&found.to_lowercase(), &name.to_lowercase());
    let edits =
        |name: &str| strsim::damerau_levenshtein(&found.to_lowercase(), &name.to_lowercase());
    let slip = expected.iter().filter(|name| edits(name) <= 1).min_by_key(|name| edits(name));
    let nearest =
        slip.or_else(|| expected.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))));
    match nearest {
        Some(name) if slip.is_some() || likeness(name) >= 0.75 => {
            format!("unknown {kind} `{found}`{owner}; did you mean `{name}`?")
        }
        Some(name) => format!(
            "unknown {kind} `{found}`{owner}; the nearest is `{name}`, of: {}",
            expected.join(", ")
        ),
        None => format!("unknown {kind} `{found}`{owner}"),
    }
}
