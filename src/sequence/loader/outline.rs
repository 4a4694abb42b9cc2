//! Where each value stands in RON text. ron itself keeps no positions for what it has read.

use std::{cell::OnceCell, ops::Range};

use ron::error::Position;

use super::MAX_NESTING;
use crate::sequence::PathStep;

/// A value, with the field name before it. Ranges are in bytes.
#[derive(Debug)]
pub(super) struct Item<'a> {
    pub field: Option<&'a str>,
    /// The struct or variant name before a bracket, or the whole of a value that has none.
    pub head: &'a str,
    /// The opening bracket.
    pub bracket: Option<char>,
    pub children: Children<'a>,
    /// The value as it is written.
    #[cfg_attr(not(feature = "rewrite"), allow(dead_code))]
    pub text: &'a str,
    /// From the field name up to and including any comma after the value.
    pub span: Range<usize>,
    /// The value alone.
    pub value: Range<usize>,
    /// Just after the opening bracket.
    pub inside: usize,
}

/// The items within a bracket. They are read when first needed, since a whole outline is many times larger than its text.
#[derive(Debug)]
pub(super) struct Children<'a> {
    /// Just inside the bracket, and how deep that is.
    start: Option<(Scanner<'a>, usize)>,
    read: OnceCell<Vec<Item<'a>>>,
}

impl<'a> std::ops::Deref for Children<'a> {
    type Target = [Item<'a>];

    fn deref(&self) -> &[Item<'a>] {
        self.read.get_or_init(|| {
            self.start.map(|(scanner, depth)| scanner.items(depth)).unwrap_or_default()
        })
    }
}

/// Whether `text` ends while a bracket is still open.
pub(super) fn is_cut_short(text: &str) -> bool {
    let outline = Item::parse(text);
    outline.children.start.is_some_and(|(mut scanner, _)| scanner.pass_closing_bracket().is_none())
}

/// How deep the brackets of a value go.
pub(super) fn nesting(value: &str) -> usize {
    let Some((mut scanner, _)) = Item::parse(value).children.start else { return 0 };
    scanner.pass_closing_bracket().unwrap_or(usize::MAX)
}

impl<'a> Item<'a> {
    /// Whether it is a clip's data.
    pub fn is_payload(&self) -> bool {
        self.field == Some("data")
    }

    /// The outline of a document. Past a fault in the brackets it is only a guess.
    pub fn parse(text: &'a str) -> Self {
        let mut scanner = Scanner { text, at: 0 };
        scanner.skip_space();
        while scanner.rest().starts_with('#') {
            scanner.at += scanner.rest().find(']').map_or(1, |end| end + 1);
            scanner.skip_space();
        }
        scanner.item(0)
    }

    /// The item at `path`, or the nearest one on the way that the text has.
    pub fn find(&self, path: &[PathStep]) -> &Self {
        let Some((step, rest)) = path.split_first() else {
            return self;
        };
        let child = match *step {
            PathStep::Field(name) => self.field(name),
            PathStep::Index(index) => self.children.get(index),
        };
        child.map_or(self, |child| child.find(rest))
    }

    /// A field of this struct, looking through wrappers such as `Some(…)`.
    pub fn field(&self, name: &str) -> Option<&Self> {
        match &self.children[..] {
            [inner] if inner.field.is_none() => inner.field(name),
            children => children.iter().find(|child| child.field == Some(name)),
        }
    }

    /// The child whose span holds the byte at `offset`.
    pub fn child_at(&self, offset: usize) -> Option<&Self> {
        let index = self.children.partition_point(|child| child.span.end <= offset);
        self.children.get(index).filter(|child| child.span.contains(&offset))
    }
}

#[derive(Clone, Copy, Debug)]
struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, characters: &[char]) -> Option<char> {
        self.skip_space();
        let next = self.rest().chars().next().filter(|next| characters.contains(next))?;
        self.at += next.len_utf8();
        Some(next)
    }

    fn skip_space(&mut self) {
        loop {
            self.at = self.text.len() - self.rest().trim_start().len();
            let Some(length) = comment_length(self.rest()) else { return };
            self.at += length;
        }
    }

    /// A name, number, string or character. It is empty before a bracket.
    fn word(&mut self) -> &'a str {
        self.skip_space();
        let rest = self.rest();
        let length = quoted_length(rest).unwrap_or_else(|| {
            rest.find(|c: char| c.is_whitespace() || "()[]{},:/\"".contains(c))
                .unwrap_or(rest.len())
        });
        self.at += length;
        &rest[..length]
    }

    /// Goes to the end of the bracket that was just opened, however deep its contents are. If it has one, gives that depth.
    fn pass_closing_bracket(&mut self) -> Option<usize> {
        let (bytes, mut open, mut deepest) = (self.text.as_bytes(), 1_usize, 1);
        while open > 0 && self.at < bytes.len() {
            let starts_word = || {
                bytes[self.at - 1].is_ascii_whitespace()
                    || b"()[]{},:/\"".contains(&bytes[self.at - 1])
            };
            self.at += match bytes[self.at] {
                b'(' | b'[' | b'{' => {
                    open += 1;
                    deepest = deepest.max(open);
                    1
                }
                b')' | b']' | b'}' => {
                    open -= 1;
                    1
                }
                b'/' => comment_length(self.rest()).unwrap_or(1),
                b'"' => quoted_length(self.rest()).unwrap_or(1),
                b'\'' | b'r' | b'b' if starts_word() => quoted_length(self.rest()).unwrap_or(1),
                _ => 1,
            };
        }
        (open == 0).then_some(deepest)
    }

    /// Those up to the end of the bracket that was just opened.
    fn items(mut self, depth: usize) -> Vec<Item<'a>> {
        let mut items = Vec::new();
        while self.eat(&[')', ']', '}']).is_none() && !self.rest().is_empty() {
            let before = self.at;
            let item = self.item(depth);
            if self.at == before {
                // Only a stray `/` gets here.
                self.at += 1;
            } else if !item.head.is_empty() || item.bracket.is_some() || item.field.is_some() {
                items.push(item);
            }
        }
        items
    }

    fn item(&mut self, depth: usize) -> Item<'a> {
        self.skip_space();
        let start = self.at;
        let mut head = self.word();
        let (mut value_start, mut end) = (start, self.at);
        let field = self.eat(&[':']).map(|_| {
            self.skip_space();
            value_start = self.at;
            let name = std::mem::replace(&mut head, self.word());
            end = self.at;
            name
        });
        let bracket = self.eat(&['(', '[', '{']);
        let (inside, within) =
            (self.at, bracket.filter(|_| depth < MAX_NESTING).map(|_| (*self, depth + 1)));
        if bracket.is_some() {
            self.pass_closing_bracket();
            end = self.at;
        }
        let value = value_start..end;
        if self.eat(&[',']).is_some() {
            end = self.at;
        }
        let (children, text) =
            (Children { start: within, read: OnceCell::new() }, &self.text[value.clone()]);
        Item { field, head, bracket, children, text, span: start..end, value, inside }
    }
}

#[cfg_attr(not(feature = "rewrite"), allow(dead_code))]
pub(super) fn comment_count(text: &str) -> usize {
    if !text.contains('/') {
        return 0;
    }
    let (mut rest, mut count) = (text, 0);
    while let Some(next) = rest.chars().next() {
        let comment = comment_length(rest);
        count += usize::from(comment.is_some());
        rest = &rest[comment.or_else(|| quoted_length(rest)).unwrap_or(next.len_utf8())..];
    }
    count
}

/// The length of the comment that `text` opens with.
fn comment_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'/', b'/', ..] => Some(text.find('\n').unwrap_or(text.len())),
        [b'/', b'*', ..] => Some(block_comment_length(text.as_bytes())),
        _ => None,
    }
}

fn block_comment_length(text: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1_usize);
    while depth > 0 && at < text.len() {
        match text[at..] {
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    at
}

/// The length of the string or character that `text` opens with.
pub(super) fn quoted_length(text: &str) -> Option<usize> {
    if let Some(bytes) = text.strip_prefix('b').filter(|rest| !rest.starts_with('b')) {
        return Some(1 + quoted_length(bytes)?);
    }
    if let Some(raw) = text.strip_prefix('r') {
        let hashes = raw.len() - raw.trim_start_matches('#').len();
        let body = raw[hashes..].strip_prefix('"')?;
        let close = format!("\"{}", &raw[..hashes]);
        let end = body.find(&close).map_or(body.len(), |at| at + close.len());
        return Some(text.len() - body.len() + end);
    }
    let quote = text.bytes().next().filter(|byte| b"\"'".contains(byte))?;
    let mut escaped = false;
    let closes = |byte| {
        let closes = !escaped && byte == quote;
        escaped = !escaped && byte == b'\\';
        closes
    };
    Some(text.bytes().skip(1).position(closes).map_or(text.len(), |at| at + 2))
}

/// Converts between byte offsets and lines and columns, which count characters from 1.
pub(super) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// The last answer. Going on from it keeps a file of one long line from costing its square.
    last: (usize, Position),
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        Self {
            text,
            starts: std::iter::once(0).chain(later).collect(),
            last: (0, Position { line: 1, col: 1 }),
        }
    }

    /// Cheapest when asked in order of offset.
    pub fn position(&mut self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset);
        let (from, col) = match self.last {
            (at, last) if last.line == line && at <= offset => (at, last.col),
            _ => (self.starts[line - 1], 1),
        };
        let col = col + self.text[from..offset].chars().count();
        self.last = (offset, Position { line, col });
        self.last.1
    }

    pub fn offset(&self, position: Position) -> usize {
        let end = self.text.len();
        let start = *self.starts.get(position.line.saturating_sub(1)).unwrap_or(&end);
        let mut characters = self.text[start..].char_indices();
        characters.nth(position.col.saturating_sub(1)).map_or(end, |(at, _)| start + at)
    }
}
