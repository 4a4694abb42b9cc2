//! Finding what a slip of the finger was meant to be.

/// Comparing costs the product of the lengths, and no real name is longer.
const LONGEST: usize = 64;

/// The one of `known` that `typed` is most like, if it is only a letter or two away.
pub(crate) fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let lower = typed.to_lowercase();
    let near = known.filter(|name| typed.len() <= LONGEST && name.len().abs_diff(typed.len()) <= 2);
    let scored = near.map(|name| (strsim::osa_distance(&name.to_lowercase(), &lower), name));
    scored.filter(|(distance, _)| *distance <= (typed.len() / 4).min(2)).min().map(|(_, name)| name)
}

/// [`nearest`] as a question to end a message with, or nothing.
pub(crate) fn suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    nearest(typed, known).map(|name| format!("; did you mean {name:?}?")).unwrap_or_default()
}
