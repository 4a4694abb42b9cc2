//! The text of a sequence file, or why it has none that can be read.

use std::borrow::Cow;

use ron::error::{Position, SpannedError};

use super::{MAX_FILE_BYTES, error::error_at, outline::Lines};
use crate::base::text::Decoded;

const START: Position = Position { line: 1, col: 1 };

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, SpannedError> {
    if bytes.len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(error_at(START, format!("the file is larger than the limit of {limit} MiB")));
    }
    let Decoded { text, encoding, is_damaged } =
        crate::base::text::decode(bytes, encoding_rs::UTF_8);
    let damage = is_damaged.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
    let damage = damage.or_else(|| text.find('\0'));
    if let Some(at) = damage {
        let cause =
            format!("the text is not valid {} here; save the file as UTF-8", encoding.name());
        return Err(error_at(Lines::new(&text).position(at), cause));
    }
    if text.trim_start().is_empty() {
        return Err(error_at(START, "the file is empty"));
    }
    Ok(text)
}

/// The refusal of a large file that was cut short, which ron would take many seconds to find.
pub(super) fn refuse_truncated(text: &str) -> Result<(), SpannedError> {
    /// Bytes. In a smaller file, ron's own error says more of a bracket that was forgotten.
    const LARGE: usize = 8 << 20;
    if text.len() < LARGE || !super::outline::is_cut_short(text) {
        return Ok(());
    }
    let last_line = &text[text.rfind('\n').map_or(0, |at| at + 1)..];
    let end = Position {
        line: text.bytes().filter(|byte| *byte == b'\n').count() + 1,
        col: last_line.chars().count() + 1,
    };
    Err(error_at(end, "the file ends while a bracket is still open; it may have been cut short"))
}
