//! Laying a sequence out as text that is pleasant to read and to diff.

use ron::ser::PrettyConfig;
use serde::Serialize;

use super::{
    SequenceError,
    outline::{Item, quoted_length},
};
use crate::sequence::{Payload, SequenceAsset};

pub(super) const INDENT: &str = "    ";

/// A clip stands in a list, in a track, in a list, in the document.
pub(super) const CLIP_DEPTH: usize = 4;

/// The sequence as `.dir.ron` text: one key to a line, with defaults left out.
///
/// The same sequence always gives the same text.
///
/// # Errors
///
/// [`SequenceError::Serialize`], if ron cannot write a value.
pub fn to_ron_string(sequence: &SequenceAsset) -> Result<String, SequenceError> {
    Ok(formatted(sequence, 0)? + "\n")
}

/// `data` as a clip's payload, laid out for its place in a file.
pub(crate) fn encode_payload(data: &impl Serialize) -> Result<Payload, ron::Error> {
    formatted(data, CLIP_DEPTH).map(Payload)
}

fn formatted(value: &impl Serialize, depth: usize) -> Result<String, ron::Error> {
    // ron can only break lines by depth, so it writes one line and the layout is ours.
    // A payload has no struct names, so that a game can rename its types.
    let flat = ron::ser::to_string_pretty(
        value,
        PrettyConfig::new().struct_names(depth == 0).depth_limit(0),
    )?;
    Ok(lay_out(&flat, depth))
}

/// `quoted` with each combining mark as itself. ron escapes them, which leaves Hindi or Thai unreadable.
fn push_readable(text: &mut String, quoted: &str) {
    let mut rest = quoted;
    while let Some((before, escape)) = rest.split_once('\\') {
        let code = escape.strip_prefix("u{").and_then(|code| code.split_once('}'));
        let letter = code.and_then(|(hex, after)| {
            Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, after))
        });
        // Rust leaves a mark alone that follows a letter, but not the two joiners.
        let is_readable = |c: char| {
            matches!(c, '\u{200c}' | '\u{200d}') || format!("a{c}").escape_debug().count() == 2
        };
        text.push_str(before);
        rest = match letter.filter(|(letter, _)| is_readable(*letter)) {
            Some((letter, after)) => {
                text.push(letter);
                after
            }
            None => {
                let (escaped, after) = escape.split_at(escape.ceil_char_boundary(1));
                text.extend(["\\", escaped]);
                after
            }
        };
    }
    text.push_str(rest);
}

/// A piece of the one line that ron writes.
enum Token<'a> {
    /// A `(` or a `[`, and the name before it.
    Open(&'a str, u8),
    Close,
    Comma,
    Quoted(&'a str),
    /// A field's name, a number or a word. Also a payload, which is its author's text, and a map, whose keys can be anything.
    Plain(&'a str),
}

fn tokens(flat: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut rest, mut is_payload) = (flat, false);
    std::iter::from_fn(move || {
        let bytes = rest.as_bytes();
        let word = || {
            let ends_word =
                |byte: &u8| matches!(byte, b'(' | b')' | b'[' | b']' | b',' | b' ' | b'"');
            bytes[1..].iter().position(ends_word).map_or(bytes.len(), |end| end + 1)
        };
        let (token, length) = match *bytes.first()? {
            first if std::mem::take(&mut is_payload) || matches!(first, b'{' | b'\'') => {
                let length = Item::parse(rest).value.end.max(1);
                (Token::Plain(&rest[..length]), length)
            }
            b'"' => {
                let length = quoted_length(rest)?;
                (Token::Quoted(&rest[..length]), length)
            }
            open @ (b'(' | b'[') => (Token::Open("", open), 1),
            b')' | b']' => (Token::Close, 1),
            b',' => (Token::Comma, 1 + usize::from(bytes.get(1) == Some(&b' '))),
            _ => {
                let length = word();
                match bytes.get(length) {
                    Some(b'(') => (Token::Open(&rest[..length], b'('), length + 1),
                    Some(b' ') => {
                        is_payload = &rest[..length] == "data:";
                        (Token::Plain(&rest[..=length]), length + 1)
                    }
                    _ => (Token::Plain(&rest[..length]), length),
                }
            }
        };
        rest = &rest[length..];
        Some(token)
    })
}

/// For each bracket, in the order in which they open: whether each item in it gets a line.
fn line_breaks(flat: &str) -> Vec<bool> {
    struct Bracket<'a> {
        index: usize,
        name: &'a str,
        is_list: bool,
        has_comma: bool,
        holds_list: bool,
    }
    let (mut breaks, mut open, mut is_empty) = (Vec::new(), Vec::<Bracket>::new(), false);
    for token in tokens(flat) {
        let was_empty = std::mem::replace(&mut is_empty, matches!(token, Token::Open(..)));
        match token {
            Token::Open(name, bracket) => {
                let (index, is_list) = (breaks.len(), bracket == b'[');
                open.push(Bracket { index, name, is_list, has_comma: false, holds_list: false });
                breaks.push(false);
            }
            Token::Comma => {
                if let Some(innermost) = open.last_mut() {
                    innermost.has_comma = true;
                }
            }
            Token::Close => {
                let Some(closed) = open.pop() else { break };
                let is_filled_list = closed.is_list && !was_empty;
                // With no comma it is a wrapper such as `Some(…)`, which hugs what it holds.
                breaks[closed.index] = is_filled_list
                    || closed.has_comma
                        && match closed.name {
                            "Clip" => false,
                            "SequenceAsset" | "Shot" => true,
                            _ => closed.holds_list,
                        };
                if let Some(outer) = open.last_mut() {
                    outer.holds_list |= is_filled_list || closed.holds_list;
                }
            }
            Token::Quoted(_) | Token::Plain(_) => {}
        }
    }
    breaks
}

fn lay_out(flat: &str, mut depth: usize) -> String {
    let is_document = depth == 0;
    let (mut breaks, mut open) = (line_breaks(flat).into_iter(), Vec::new());
    let mut text = String::with_capacity(flat.len() * 3 / 2);
    let new_line = |text: &mut String, depth| {
        text.push('\n');
        text.extend(std::iter::repeat_n(INDENT, depth));
    };
    for token in tokens(flat) {
        match token {
            Token::Plain(plain) => text.push_str(plain),
            Token::Quoted(quoted) => push_readable(&mut text, quoted),
            Token::Open(name, bracket) => {
                // In a payload, `Vec3` may be a variant.
                if !(is_document && matches!(name, "Vec3" | "Quat")) {
                    text.push_str(name);
                }
                text.push(bracket.into());
                let has_lines = breaks.next() == Some(true);
                open.push((if bracket == b'[' { ']' } else { ')' }, has_lines));
                if has_lines {
                    depth += 1;
                    new_line(&mut text, depth);
                }
            }
            Token::Comma if matches!(open.last(), Some((_, true))) => {
                text.push(',');
                new_line(&mut text, depth);
            }
            Token::Comma => text.push_str(", "),
            Token::Close => {
                let Some((close, has_lines)) = open.pop() else { break };
                if has_lines {
                    depth -= 1;
                    text.push(',');
                    new_line(&mut text, depth);
                }
                text.push(close);
            }
        }
    }
    text
}
