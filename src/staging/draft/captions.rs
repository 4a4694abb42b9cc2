//! Cutting a long speech into lines that a caption holds.

use textwrap::core::display_width;

use super::words::sentences;

/// Two rows of 42 letters. A Chinese or Japanese character counts as two.
const LONGEST_CAPTION: usize = 84;

/// `text` in parts that each fit: cut between sentences if that will do, or else at commas, or else between words.
pub(super) fn captions(text: &str) -> Vec<String> {
    let mut all = Vec::new();
    split(text.trim(), 0, &mut all);
    all
}

fn split(text: &str, level: usize, all: &mut Vec<String>) {
    let width = display_width(text);
    if width <= LONGEST_CAPTION || level > 3 {
        return all.extend(Some(text.to_owned()).filter(|it| !it.is_empty()));
    }
    let offset = |piece: &str| piece.as_ptr().addr() - text.as_ptr().addr();
    let pieces: Vec<&str> = match level {
        0 => sentences(text),
        1 => clauses(text),
        2 => text.split_inclusive(' ').collect(),
        _ => text.split_inclusive(|_| true).collect(),
    };
    // Parts of about one length, so that no word is left by itself.
    let even = if level < 2 {
        LONGEST_CAPTION
    } else {
        (width / width.div_ceil(LONGEST_CAPTION - 8) + 8).min(LONGEST_CAPTION)
    };
    let mut start = 0;
    for piece in pieces {
        let (before, end) = (offset(piece), offset(piece) + piece.len());
        if before > start && display_width(text[start..end].trim()) > even {
            split(text[start..before].trim(), level + 1, all);
            start = before;
        }
    }
    split(text[start..].trim(), level + 1, all);
}

/// The parts of a sentence between its commas. One of a few words stays with the next.
fn clauses(sentence: &str) -> Vec<&str> {
    const SHORTEST: usize = 20;
    let (mut all, mut start) = (Vec::new(), 0);
    for (at, letter) in sentence.char_indices() {
        let end = at + letter.len_utf8();
        let is_pause = "，、；：—".contains(letter)
            || ",;:".contains(letter) && sentence[end..].starts_with(' ');
        if is_pause && end - start >= SHORTEST && sentence.len() - end >= SHORTEST {
            all.push(&sentence[std::mem::replace(&mut start, end)..end]);
        }
    }
    all.push(&sentence[start..]);
    all
}
