//! All of a file's problems at once, each with its line.

use std::{fmt, ops::Range};

use ron::error::{Error as RonError, Position, SpannedError};

use super::{
    decode::{decode, refuse_truncated},
    error::{error_at, explain, place},
    outline::{Item, Lines},
    parse_text,
};
use crate::sequence::{
    FORMAT_VERSION, Problem, ProblemSeverity, SequenceAsset, newer_format_message,
};

/// About how much text is parsed in all, over the passes that look for further faults.
const REREAD_BYTES: usize = 2 << 30;
const MOST_FAULTS: usize = 500;

/// A problem at a place in a file. It prints as `line:column: error: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// Whether it stops the file from playing.
    pub severity: ProblemSeverity,
    /// What is wrong, in words.
    pub cause: String,
}

impl Diagnostic {
    fn new(at: Position, severity: ProblemSeverity, cause: String) -> Self {
        Self { line: at.line, column: at.col, severity, cause }
    }

    fn of_parse_error(error: &SpannedError) -> Self {
        Self::new(place(error), ProblemSeverity::Error, explain(&error.code))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}: {}", self.line, self.column, self.severity, self.cause)
    }
}

/// Lists every problem of a `.dir.ron` file, in order of line.
///
/// It reads on past a misspelt name or a wrong value. A missing bracket or quote ends the list,
/// since nothing after it can be trusted. It stops after 500 such faults, or fewer in a file of over 2 MiB, and then says so.
///
/// It does not look inside clips: [`TrackKinds::check`](crate::tracks::TrackKinds::check) does.
pub fn check_sequence(bytes: &[u8]) -> Vec<Diagnostic> {
    check_with(bytes, |sequence| crate::sequence::eval::review(sequence, None))
}

/// As [`check_sequence`], with the document's own problems from `problems`.
pub(crate) fn check_with(
    bytes: &[u8],
    problems: impl Fn(&SequenceAsset) -> Vec<Problem>,
) -> Vec<Diagnostic> {
    let mut text = match decode(bytes).and_then(|text| refuse_truncated(&text).map(|()| text)) {
        Ok(text) => text.into_owned(),
        Err(error) => return vec![Diagnostic::of_parse_error(&error)],
    };
    if let Some(error) = newer_format(&text) {
        return vec![Diagnostic::of_parse_error(&error)];
    }
    let mut found = Vec::new();
    // Where faulty values were blanked out, so that the parser can get past them.
    let mut blanked: Vec<Position> = Vec::new();
    // What is still to be searched: `text` without the items that are known to be sound, each line in its place.
    let mut rest = None::<String>;
    // Each fault costs another pass or two, so a large file gets fewer.
    let mut passes = 0..(REREAD_BYTES / text.len()).clamp(2, 4 * MOST_FAULTS);
    loop {
        let searched = rest.as_ref().unwrap_or(&text);
        let error = match parse_text(searched) {
            Ok(_) if rest.is_some() => {
                rest = None;
                continue;
            }
            Ok(sequence) => {
                found.extend(document_problems(problems(&sequence), &text, &blanked));
                break;
            }
            Err(error) => error,
        };
        if passes.next().is_none() || found.len() == MOST_FAULTS {
            let cause = format!(
                "the check stops here, after {} faults; mend those, and check again",
                found.len()
            );
            found.push(Diagnostic::new(place(&error), ProblemSeverity::Error, cause));
            break;
        }
        let (mut lines, outline) = (Lines::new(searched), Item::parse(searched));
        let offset = lines.offset(place(&error));
        let faulty = faulty_span(&outline, offset);
        let suspect = faulty.as_ref().unwrap_or(&outline.span);
        let caused_by_blanking = matches!(error.code, RonError::MissingStructField { .. })
            && holds_any(&mut lines, suspect, &blanked);
        if !caused_by_blanking {
            found.push(Diagnostic::of_parse_error(&error));
        }
        let Some(span) = faulty.filter(|_| leaves_brackets_whole(&error.code)) else {
            break;
        };
        let [from, to] = [span.start, span.end].map(|offset| lines.position(offset));
        let shorter = without_sound_items(
            blank_out(searched.clone(), span.clone()),
            sound_items(&outline, span.start),
        );
        blanked.push(from);
        let whole = Lines::new(&text);
        let span = whole.offset(from)..whole.offset(to);
        (text, rest) = (blank_out(text, span), Some(shorter));
    }
    found.sort_by_key(|diagnostic| (diagnostic.line, diagnostic.column));
    found
}

fn blank_out(mut text: String, span: Range<usize>) -> String {
    let blank: String =
        text[span.clone()].chars().map(|c| if c == '\n' { c } else { ' ' }).collect();
    text.replace_range(span, &blank);
    text
}

/// In each list round `offset`, the items before it, which the parser has got past.
fn sound_items(outline: &Item, offset: usize) -> Vec<Range<usize>> {
    let path = std::iter::successors(Some(outline), |parent| parent.child_at(offset));
    let lists = path.take_while(|item| !item.is_payload()).filter(|item| item.bracket == Some('['));
    lists.filter_map(|list| Some(list.inside..list.child_at(offset)?.span.start)).collect()
}

/// `text` with only the line breaks and the last line's width left of `spans`, which are in order.
fn without_sound_items(mut text: String, spans: Vec<Range<usize>>) -> String {
    for span in spans.into_iter().rev() {
        let mut lines = text[span.clone()].split('\n');
        let width = lines.next_back().map_or(0, |last| last.chars().count());
        let filler = "\n".repeat(lines.count()) + &" ".repeat(width);
        text.replace_range(span, &filler);
    }
    text
}

/// The refusal of a file that states a newer version, which explains any other error in it.
pub(super) fn newer_format(text: &str) -> Option<SpannedError> {
    if !text.contains("version") {
        return None;
    }
    let outline = Item::parse(text);
    let item = outline.field("version")?;
    let version = item.children.first().unwrap_or(item).head.parse().ok()?;
    (version > FORMAT_VERSION).then(|| {
        error_at(Lines::new(text).position(item.span.start), newer_format_message(version))
    })
}

fn leaves_brackets_whole(error: &RonError) -> bool {
    use RonError::*;
    !matches!(
        error,
        Eof | ExpectedArrayEnd
            | ExpectedComma
            | ExpectedIdentifier
            | ExpectedMapColon
            | ExpectedMapEnd
            | ExpectedOptionEnd
            | ExpectedStringEnd
            | ExpectedStructLikeEnd
            | TrailingCharacters
            | UnclosedBlockComment
            | UnexpectedChar(_)
    )
}

/// The smallest field or list item around `offset`: the least that can be left out.
fn faulty_span(outline: &Item, offset: usize) -> Option<Range<usize>> {
    let (mut parent, mut smallest) = (outline, None);
    while let Some(child) = parent.child_at(offset) {
        if child.field.is_some() || parent.bracket == Some('[') {
            smallest = Some(child.span.clone());
        }
        parent = child;
    }
    smallest
}

fn holds_any(lines: &mut Lines, span: &Range<usize>, places: &[Position]) -> bool {
    !places.is_empty() && {
        let span = lines.position(span.start)..lines.position(span.end);
        places.iter().any(|place| span.contains(place))
    }
}

fn document_problems(problems: Vec<Problem>, text: &str, blanked: &[Position]) -> Vec<Diagnostic> {
    let outline = Item::parse(text);
    let mut lines = Lines::new(text);
    let mut offsets: Vec<_> = blanked.iter().map(|&place| lines.offset(place)).collect();
    offsets.sort_unstable();
    let was_blanked = |item: &Item| offsets.iter().any(|at| item.span.contains(at));
    let length_is_known = !outline.field("shots").is_some_and(was_blanked);

    let mut problems: Vec<_> = (problems.into_iter())
        // What is left of an item with a hole in it is not what its author wrote.
        .filter(|problem| match problem.path.steps() {
            // Where shots are missing, nothing can be said of gaps, or of what lies past the end.
            _ if problem.depends_on_shots && !length_is_known => false,
            steps => !was_blanked(outline.find(&steps[..steps.len().min(2)])),
        })
        .map(|problem| {
            let item = outline.find(problem.path.steps());
            (
                if item.field == Some("data") {
                    item.value.start + problem.offset
                } else {
                    item.span.start
                },
                problem,
            )
        })
        .collect();
    problems.sort_by_key(|(offset, _)| *offset);
    (problems.into_iter())
        .map(|(at, problem)| {
            Diagnostic::new(lines.position(at), problem.severity(), problem.cause.into())
        })
        .collect()
}
