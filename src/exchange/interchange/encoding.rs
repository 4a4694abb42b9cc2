//! The text of another tool's file, which may be in an older encoding.

use encoding_rs::{Encoding, UTF_8};

use super::{InterchangeError, Notice, invalid};
use crate::base::text::Decoded;

/// The text, and what was guessed or could not be decoded. `label` names the encoding.
pub(super) fn decode(
    bytes: &[u8],
    label: Option<&str>,
) -> Result<(String, Vec<Notice>), InterchangeError> {
    let unknown = |label| invalid(format!("no encoding is called {label:?}"));
    let asked = match label {
        Some(label) => Encoding::for_label(label.as_bytes()).ok_or_else(|| unknown(label))?,
        None => {
            let mut detector = chardetng::EncodingDetector::new();
            // A megabyte says as much as the whole.
            detector.feed(&bytes[..bytes.len().min(1 << 20)], bytes.len() <= 1 << 20);
            detector.guess(None, true)
        }
    };
    let Decoded { text, encoding, is_damaged } = crate::base::text::decode(bytes, asked);
    let (name, lines) = (encoding.name(), || (1..).zip(text.lines()));
    if text.trim_matches('\0').contains('\0') {
        return Err(invalid(format!(
            "it is not text in {name}; save it as UTF-8, or name its encoding"
        )));
    }
    let is_guess = label.is_none() && encoding.output_encoding() != UTF_8;
    let guess = lines().find(|(_, words)| is_guess && !words.is_ascii()).map(|(line, _)| Notice {
        line,
        cause: format!("the file is not Unicode, and was read as {name}; check its letters, or name its encoding"),
    });
    let damaged =
        lines().filter(|(_, words)| is_damaged && words.contains(char::REPLACEMENT_CHARACTER));
    let cause = format!("some bytes here are not {name}, and show as \u{fffd}");
    let damaged = damaged.map(|(line, _)| Notice::new(line, &cause));
    let notices = guess.into_iter().chain(damaged).collect();
    Ok((text.into_owned(), notices))
}
