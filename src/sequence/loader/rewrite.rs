//! Saving over a hand-written file, and changing only what has changed.
//!
//! The old and the new document are both laid out in our own way and compared. Where they differ,
//! the same change is made to the author's text.

use std::{
    cell::LazyCell,
    collections::{HashMap, VecDeque},
    ops::Range,
};

use super::{
    SequenceError,
    decode::decode,
    outline::{Item, comment_count},
    parse_sequence, to_ron_string,
    write::{CLIP_DEPTH, INDENT},
};
use crate::sequence::{Payload, SequenceAsset};

/// Changed items of one list that are matched by likeness. Any more are matched in order.
const MATCHED_BY_LIKENESS: usize = 64;

/// A file's new contents, from [`rewrite_sequence`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rewritten {
    /// What to write.
    pub bytes: Vec<u8>,
    /// Whether a comment of the old file is gone, as it is when its item was deleted.
    pub drops_comments: bool,
    /// Whether the bytes are known to be just what [`to_ron_string`] gives.
    pub(crate) is_in_our_layout: bool,
}

/// `sequence` as a new version of the file `original`, with the author's layout and comments.
///
/// An unchanged sequence gives the same bytes. A changed one keeps the line endings and any UTF-8
/// byte order mark; UTF-16 becomes UTF-8. If `original` cannot be read, the text is written afresh.
///
/// # Errors
///
/// [`SequenceError::Serialize`], if ron cannot write a value.
pub fn rewrite_sequence(
    original: &[u8],
    sequence: &SequenceAsset,
) -> Result<Rewritten, SequenceError> {
    let new = to_ron_string(sequence)?;
    let author = decode(original).unwrap_or_default();
    let old = parse_sequence(original).ok().and_then(|old| to_ron_string(&old).ok());
    if old.as_ref() == Some(&new) {
        return Ok(Rewritten {
            bytes: original.to_vec(),
            drops_comments: false,
            is_in_our_layout: false,
        });
    }
    // The patch is trusted only if it reads back as the very same document.
    let is_right = |text: &String| {
        parse_sequence(text.as_bytes())
            // By its text too, in which a NaN equals itself.
            .is_ok_and(|read| {
                read == *sequence || to_ron_string(&read).is_ok_and(|read| read == new)
            })
    };
    // A file in our own layout has nothing of an author's to keep.
    let patched = old
        .filter(|old| *old != author)
        .map(|old| Texts { author: &author, old: &old, new: &new }.document())
        .filter(is_right);
    let is_fresh = patched.is_none();
    let mut text = patched.unwrap_or(new);
    let length = text.len();

    let drops_comments = comment_count(&text) < comment_count(&author);
    if original.windows(2).any(|pair| pair == b"\r\n") {
        text = text.replace('\n', "\r\n");
    }
    if original.starts_with("\u{feff}".as_bytes()) {
        text.insert(0, '\u{feff}');
    }
    let is_in_our_layout = is_fresh && text.len() == length;
    Ok(Rewritten { bytes: text.into_bytes(), drops_comments, is_in_our_layout })
}

/// A clip's `new` data in the words of `author`, so that the defaults they left out stay out.
///
/// `in_our_layout` reads a payload as its kind, and writes it again as `new` was written.
#[cfg_attr(not(any(feature = "interchange", feature = "viewfinder")), allow(dead_code))]
pub(crate) fn rewrite_payload(
    author: &Payload,
    new: Payload,
    in_our_layout: impl Fn(&Payload) -> Option<Payload>,
) -> Payload {
    let Some(old) = in_our_layout(author).filter(|old| old != author) else { return new };
    // The first line lacks the indentation that it has in a file, and the others have theirs.
    let [author, old, fresh] =
        [author, &old, &new].map(|payload| INDENT.repeat(CLIP_DEPTH) + payload.as_str());
    let patched = Texts { author: &author, old: &old, new: &fresh }.document();
    let patched = Payload(patched.trim_start().into());
    if in_our_layout(&patched).as_ref() == Some(&new) { patched } else { new }
}

struct Texts<'a> {
    author: &'a str,
    old: &'a str,
    new: &'a str,
}

/// A child of a struct or list, as it will be.
enum Child<'a> {
    /// The author's child at this index, with its value.
    Kept(usize, String),
    Added(&'a Item<'a>),
}

/// The spaces that open the line on which `offset` stands.
fn indent_at(text: &str, offset: usize) -> &str {
    /// Bytes. Searching further back would make a file of one long line cost its square.
    const LONGEST_LINE: usize = 1000;
    let from = text.floor_char_boundary(offset.saturating_sub(LONGEST_LINE));
    let line = match text[from..offset].rsplit_once('\n') {
        Some((_, line)) => line,
        None if from == 0 => &text[..offset],
        None => "",
    };
    &line[..line.len() - line.trim_start().len()]
}

/// Whether two values say the same, however they are spaced, and with `1` for `1.0`.
fn is_same(a: &Item, b: &Item) -> bool {
    if a.text == b.text {
        return a.field == b.field;
    }
    let is_same_head = a.head == b.head
        || (a.head.contains('.') != b.head.contains('.')
            && a.head.parse::<f64>().is_ok_and(|n| Ok(n) == b.head.parse()));
    (a.field, a.bracket, a.children.len()) == (b.field, b.bracket, b.children.len())
        && is_same_head
        && a.children.iter().zip(b.children.iter()).all(|(a, b)| is_same(a, b))
}

/// A payload is text of its own, which has to reach the file as it is, down to its spaces.
fn find_payloads(item: &Item, found: &mut Vec<Range<usize>>) {
    match item.is_payload() {
        true => found.push(item.value.clone()),
        false if !item.text.contains("data") => {}
        false => item.children.iter().for_each(|child| find_payloads(child, found)),
    }
}

impl<'a> Texts<'a> {
    fn document(&self) -> String {
        let [author, old, new] = [self.author, self.old, self.new].map(Item::parse);
        [
            &self.author[..author.value.start],
            &self.value(&author, &old, &new),
            &self.author[author.value.end..],
        ]
        .concat()
    }

    /// The new value as we would write it, moved to the author's indentation at `offset`.
    fn fresh(&self, new: &Item, offset: usize) -> String {
        let text = &self.new[new.value.clone()];
        if !text.contains('\n') {
            return text.into();
        }
        let [ours, theirs] = [indent_at(self.new, new.span.start), indent_at(self.author, offset)]
            .map(|indent| format!("\n{indent}"));
        let (mut moved, mut from, mut payloads) = (String::new(), new.value.start, Vec::new());
        find_payloads(new, &mut payloads);
        for payload in payloads {
            moved += &self.new[from..payload.start].replace(&ours, &theirs);
            from = payload.end;
            moved += &self.new[payload];
        }
        moved + &self.new[from..new.value.end].replace(&ours, &theirs)
    }

    /// As [`Self::fresh`], but a list that held only comments keeps them, ahead of its first items.
    fn fresh_over(&self, author: &Item, new: &Item) -> String {
        let fresh = self.fresh(new, author.span.start);
        let inside = self.author[author.value.clone()]
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'));
        match (inside.map(str::trim_end), fresh.strip_prefix("[\n")) {
            (Some(comments), Some(items)) if author.children.is_empty() => {
                format!("[{comments}\n{items}")
            }
            _ => fresh,
        }
    }

    fn value(&self, author: &Item, old: &'a Item<'a>, new: &'a Item<'a>) -> String {
        if is_same(old, new) {
            return self.author[author.value.clone()].into();
        }
        // The author may have left `Some(…)` out.
        if let (("Some", [old]), ("Some", [new]), false) =
            ((old.head, &old.children[..]), (new.head, &new.children[..]), author.head == "Some")
        {
            return self.value(author, old, new);
        }
        let is_same_sort =
            (old.head, old.bracket, author.bracket) == (new.head, new.bracket, new.bracket);
        let has_fields = [old, new]
            .iter()
            .flat_map(|item| item.children.first())
            .any(|child| child.field.is_some());
        let children = match new.bracket {
            _ if !is_same_sort || author.children.is_empty() || new.is_payload() => None,
            Some('(') if has_fields => Some(self.fields(author, old, new)),
            Some('(' | '[') if author.children.len() == old.children.len() => {
                Some(self.items(author, old, new))
            }
            _ => None,
        };
        children.map_or_else(
            || self.fresh_over(author, new),
            |children| self.assemble(author, &children),
        )
    }

    fn fields(&self, author: &Item, old: &'a Item<'a>, new: &'a Item<'a>) -> Vec<Child<'a>> {
        fn named<'i, 't>(parent: &'i Item<'t>, name: Option<&str>) -> Option<&'i Item<'t>> {
            parent.children.iter().find(|child| child.field == name)
        }
        let kept = author.children.iter().enumerate().filter_map(|(index, child)| {
            let value = match (named(old, child.field), named(new, child.field)) {
                (Some(old), Some(new)) => self.value(child, old, new),
                (None, Some(new)) => self.fresh_over(child, new),
                // The author wrote out a default, and it still holds.
                (None, None) => self.author[child.value.clone()].into(),
                (Some(_), None) => return None,
            };
            Some(Child::Kept(index, value))
        });
        let is_new = |child: &&Item| {
            named(author, child.field).is_none()
                && named(old, child.field).is_none_or(|old| !is_same(old, child))
        };
        kept.chain(new.children.iter().filter(is_new).map(Child::Added)).collect()
    }

    fn items(&self, author: &Item, old: &'a Item<'a>, new: &'a Item<'a>) -> Vec<Child<'a>> {
        let origins = if new.bracket == Some('[') {
            self.origins(old, new)
        } else {
            (0..old.children.len()).map(Some).collect()
        };
        let child =
            |(index, item): (usize, &'a Item<'a>)| match origins.get(index).copied().flatten() {
                Some(origin) => Child::Kept(
                    origin,
                    self.value(&author.children[origin], &old.children[origin], item),
                ),
                None => Child::Added(item),
            };
        new.children.iter().enumerate().map(child).collect()
    }

    /// For each item of the new list, the old item that it was, so that its comments move with it.
    fn origins(&self, old: &Item, new: &Item) -> Vec<Option<usize>> {
        let mut by_text = HashMap::<_, VecDeque<_>>::new();
        for (index, item) in old.children.iter().enumerate() {
            by_text.entry(&self.old[item.value.clone()]).or_default().push_back(index);
        }
        let mut origins: Vec<_> = new
            .children
            .iter()
            .map(|item| by_text.get_mut(&self.new[item.value.clone()])?.pop_front())
            .collect();
        let mut left: Vec<_> = by_text.into_values().flatten().collect();
        left.sort_unstable();
        let open: Vec<_> = (0..origins.len()).filter(|&index| origins[index].is_none()).collect();

        let mut pairs: Vec<_> = if left.len().max(open.len()) > MATCHED_BY_LIKENESS {
            open.into_iter().zip(left).collect()
        } else {
            let likeness = |&(to, from): &(usize, usize)| -> usize {
                let shared = |part: &&Item| {
                    old.children[from].children.iter().any(|other| is_same(part, other))
                };
                new.children[to].children.iter().filter(shared).map(|part| part.span.len()).sum()
            };
            let mut pairs: Vec<_> =
                open.iter().flat_map(|&to| left.iter().map(move |&from| (to, from))).collect();
            pairs.sort_by_cached_key(|pair| std::cmp::Reverse(likeness(pair)));
            pairs
        };
        let mut is_taken = vec![false; old.children.len()];
        for (to, from) in pairs.drain(..) {
            if origins[to].is_none() && !std::mem::replace(&mut is_taken[from], true) {
                origins[to] = Some(from);
            }
        }
        origins
    }

    /// Where a child's own text ends: after its comma, and after any comment on the rest of that line.
    fn end_of(&self, child: &Item) -> usize {
        let rest = &self.author[child.span.end..];
        let has_comment = rest.trim_start_matches([' ', '\t']).starts_with("//");
        child.span.end + if has_comment { rest.find('\n').unwrap_or(0) } else { 0 }
    }

    fn assemble(&self, author: &Item, children: &[Child]) -> String {
        let (text, own) = (self.author, &author.children);
        let (last, inside) = (&own[own.len() - 1], author.inside);
        let lead = |index: usize| {
            &text[index.checked_sub(1).map_or(inside, |before| self.end_of(&own[before]))
                ..own[index].span.start]
        };
        let is_multiline = lead(own.len() - 1).contains('\n');
        let ends_with_comma = last.span.end > last.value.end;

        let mut out = text[author.value.start..inside].to_owned();
        // Whatever comes after a `//` comment needs a new line, or it would be part of the comment.
        let mut is_in_comment = false;
        let new_line = LazyCell::new(|| ["\n", indent_at(text, last.span.start)].concat());
        for (place, child) in children.iter().enumerate() {
            let comma = if place + 1 < children.len() || ends_with_comma { "," } else { "" };
            let space = if place == 0 { "" } else { " " };
            match child {
                Child::Kept(index, value) => {
                    let item = &own[*index];
                    let has_moved_in_line =
                        (place == 0) != (*index == 0) && lead(*index).trim_matches(' ').is_empty();
                    let own_comma =
                        Some(&text[item.value.end..item.span.end]).filter(|own| !own.is_empty());
                    let lead = if has_moved_in_line { space } else { lead(*index) };
                    out.extend([
                        if is_in_comment && !lead.starts_with('\n') {
                            new_line.as_str()
                        } else {
                            ""
                        },
                        lead,
                        &text[item.span.start..item.value.start],
                        value,
                        own_comma.unwrap_or(comma),
                        &text[item.span.end..self.end_of(item)],
                    ]);
                    is_in_comment = self.end_of(item) > item.span.end;
                }
                Child::Added(item) => {
                    out.extend([
                        if is_multiline || is_in_comment { new_line.as_str() } else { space },
                        &self.new[item.span.start..item.value.start],
                        &self.fresh(item, last.span.start),
                        comma,
                    ]);
                    is_in_comment = false;
                }
            }
        }
        let tail = &text[self.end_of(last)..author.value.end];
        out + if is_in_comment && !tail.starts_with('\n') { new_line.as_str() } else { "" } + tail
    }
}
