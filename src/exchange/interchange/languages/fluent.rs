//! The table as a Fluent file of one language.

use std::ops::Range;

use fluent_syntax::{ast, parser, unicode::unescape_unicode_to_string};

use super::{Entry, Row, check_tag};
use crate::{
    dialogue::Translation,
    exchange::interchange::{InterchangeError, Notice, invalid},
};

const LANGUAGE_NOTE: &str = "### language:";

/// Placeables and calls in one message. They may lie within one another, which the parser follows by recursion.
const MAX_BRACKETS: usize = 128;

/// `text` as a pattern on one line, in which nothing is syntax.
fn pattern(text: &str) -> String {
    let escaped = |c: char| match c {
        '{' | '}' => format!("{{\"{c}\"}}"),
        _ if c.is_control() => format!("{{\"\\u{:04X}\"}}", u32::from(c)),
        _ => c.into(),
    };
    if text.trim().is_empty() {
        "{\"\"}".into()
    } else {
        text.trim().chars().map(escaped).collect()
    }
}

pub(super) fn write(entries: &[Entry], language: Option<&str>) -> String {
    let mut file = language.map(|tag| format!("{LANGUAGE_NOTE} {tag}\n\n")).unwrap_or_default();
    for entry in entries {
        let own =
            Translation::new("", &entry.text).voice(entry.voice.as_deref().unwrap_or_default());
        let Translation { text, voice, .. } =
            language.map_or(own, |tag| entry.translation(tag).cloned().unwrap_or_default());
        let note = format!("{} {}", entry.context, entry.text).replace(char::is_control, " ");
        file += &format!("# {}\n{} = {}\n", note.trim(), entry.fluent_key, pattern(&text));
        if !voice.is_empty() {
            file += &format!("    .voice = {}\n", pattern(&voice));
        }
        file.push('\n');
    }
    file
}

/// `None` if it needs a variable, a term or a function, which a cutscene has none of.
fn plain_text(pattern: &ast::Pattern<Source>) -> Option<String> {
    let piece = |element: &ast::PatternElement<Source>| match element {
        ast::PatternElement::TextElement { value } => Some(value.0.to_owned()),
        ast::PatternElement::Placeable { expression: ast::Expression::Inline(inline) } => {
            match inline {
                ast::InlineExpression::StringLiteral { value } => {
                    Some(unescape_unicode_to_string(value.0).into())
                }
                ast::InlineExpression::NumberLiteral { value } => Some(value.0.to_owned()),
                _ => None,
            }
        }
        ast::PatternElement::Placeable { .. } => None,
    };
    Some(pattern.elements.iter().map(piece).collect::<Option<String>>()?.trim().into())
}

/// A part of the file. Given a plain `&str`, the parser panics at an escape such as `\ué`, where it cuts a letter in two.
#[derive(Clone, Debug, PartialEq)]
struct Source<'a>(&'a str);

impl AsRef<str> for Source<'_> {
    fn as_ref(&self) -> &str {
        self.0
    }
}

impl<'a> parser::Slice<'a> for Source<'a> {
    fn slice(&self, range: Range<usize>) -> Self {
        let text = self.0;
        Self(&text[text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end)])
    }

    fn trim(&mut self) {
        parser::Slice::trim(&mut self.0);
    }
}

pub(super) fn language_of(text: &str) -> Option<&str> {
    text.lines().find_map(|line| line.strip_prefix(LANGUAGE_NOTE)).map(str::trim)
}

fn has_too_many_brackets(text: &str) -> bool {
    let mut count = 0;
    text.lines().any(|line| {
        let name = line.split_once('=').map(|(name, _)| name.trim_end().trim_start_matches('-'));
        // The parser never goes deeper across the start of a message or a comment.
        let is_comment = line.starts_with('#');
        if is_comment || name.is_some_and(super::entries::is_key) {
            count = 0;
        }
        let syntax = line.replace("{\"{\"}", "").replace("{\"}\"}", "");
        for byte in syntax.bytes().filter(|_| !is_comment) {
            count += usize::from(byte == b'{' || byte == b'(' && count > 0);
        }
        count > MAX_BRACKETS
    })
}

pub(super) fn read(
    text: &str,
    language: Option<&str>,
    notices: &mut Vec<Notice>,
) -> Result<Vec<Row>, InterchangeError> {
    let language = language.or(language_of(text)).ok_or_else(|| {
        invalid(format!(
            "it does not say its language; give that, or begin it with \"{LANGUAGE_NOTE} fr\""
        ))
    })?;
    check_tag(language)?;
    if has_too_many_brackets(text) {
        return Err(InterchangeError::TooLarge(format!("{MAX_BRACKETS} brackets in one message")));
    }

    let line_ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line_at = |offset: usize| line_ends.partition_point(|&end| end < offset) + 1;
    let (resource, errors) = parser::parse_runtime(Source(text))
        .map_or_else(|partial| partial, |whole| (whole, Vec::new()));
    notices.extend(errors.iter().map(|error| Notice {
        line: line_at(error.pos.start),
        cause: format!("a message is left out: {error}"),
    }));
    let row = |entry: &ast::Entry<Source>| {
        let ast::Entry::Message(message) = entry else { return None };
        let line = line_at(message.id.name.0.as_ptr().addr() - text.as_ptr().addr());
        let voice =
            message.attributes.iter().find(|it| it.id.name.0 == "voice").map(|it| &it.value);
        let [Some(text), Some(voice)] =
            [message.value.as_ref(), voice].map(|it| it.map_or(Some(String::new()), plain_text))
        else {
            let cause = "a message with a variable, a term or a selector is left out";
            notices.push(Notice::new(line, cause));
            return None;
        };
        let translation = Some(Translation::new(language, text).voice(voice))
            .filter(|it| !(it.text.is_empty() && it.voice.is_empty()));
        let (key, translations) = (message.id.name.0.into(), Vec::from_iter(translation));
        Some(Row { line, key, translations, ..Row::default() })
    };
    Ok(resource.body.iter().filter_map(row).collect())
}
