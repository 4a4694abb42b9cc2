//! Fountain, the plain-text format of screenplays, as a list of elements. See <https://fountain.io/syntax>.

use super::{
    shot_language::is_direction,
    words::{Names, words},
};
use crate::base::text::with_unix_lines;

pub(super) struct Screenplay {
    pub title: Option<String>,
    /// Each with its line, counted from 1.
    pub elements: Vec<(usize, Element)>,
    /// A note or a boneyard that is never closed, and its line.
    pub unclosed: Vec<(usize, &'static str)>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Element {
    Heading(String),
    Action(String),
    Transition(String),
    Centered(String),
    /// Sung by nobody in particular.
    Lyric(String),
    Speech(Speech),
}

#[derive(Debug, PartialEq)]
pub(super) struct Speech {
    pub character: String,
    /// In capitals, with no dots: "VO", "OS", "CONTD".
    pub extensions: Vec<String>,
    /// Whether it is said at the same time as the speech before.
    pub is_dual: bool,
    pub parts: Vec<(usize, SpeechPart)>,
}

#[derive(Debug, PartialEq)]
pub(super) enum SpeechPart {
    Parenthetical(String),
    /// With the notes that stand in it.
    Words(String, Vec<String>),
    /// One row of a song.
    Lyric(String, Vec<String>),
}

#[derive(Default)]
struct SourceLine {
    number: usize,
    text: String,
    notes: Vec<String>,
    /// Whether a note or a boneyard was taken out of it.
    is_cut: bool,
}

/// `names` tell a character from a shot or a row of action, where the format does not.
pub(super) fn parse(text: &str, names: &Names) -> Screenplay {
    let (lines, unclosed) =
        without_comments(&with_unix_lines(text.trim_start_matches('\u{feff}').into()));
    // Two spaces keep a speech open. Anywhere else they are only stray spaces.
    let is_new_element = |at: usize| {
        let [next, below] = [1, 2].map(|by| lines.get(at + by).map_or("", |it| it.text.trim()));
        next.is_empty()
            || next.starts_with(['@', '!', '>', '#', '='])
            || heading(next).or(transition(next)).is_some()
            || is_direction(next, names)
            || !below.is_empty() && character(next, names).is_some()
    };
    let may_go_on: Vec<_> =
        (0..lines.len()).map(|at| lines[at].text == "  " && !is_new_element(at)).collect();
    let mut paragraphs: Vec<Vec<SourceLine>> = vec![Vec::new()];
    for (line, may_go_on) in lines.into_iter().zip(may_go_on) {
        let last = paragraphs.last_mut().expect("there is always one");
        let keeps_open = may_go_on
            && last.len() > 1
            && heading(&last[0].text).is_none()
            && character(&last[0].text, names).is_some();
        match last.last_mut() {
            _ if !line.text.trim().is_empty() => last.push(line),
            Some(before) if line.is_cut || keeps_open => before.notes.extend(line.notes),
            Some(_) => paragraphs.push(Vec::new()),
            None => {}
        }
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    let has_title_page = paragraphs.first().is_some_and(|first| is_title_page(first));
    let title = paragraphs.first().filter(|_| has_title_page).and_then(|page| title_of(page));
    let mut elements = Vec::new();
    for paragraph in &paragraphs[usize::from(has_title_page)..] {
        read_paragraph(paragraph, names, &mut elements);
    }
    Screenplay { title, elements, unclosed }
}

fn without_comments(text: &str) -> (Vec<SourceLine>, Vec<(usize, &'static str)>) {
    let (mut lines, mut unclosed) = (Vec::new(), Vec::new());
    let (mut line, mut number, mut rest) =
        (SourceLine { number: 1, ..Default::default() }, 1, text);
    // Where the next of each closing mark is, so that a text of many openings is searched once.
    let mut marks = [("/*", "*/", 0), ("[[", "]]", 0)];
    while let Some(letter) = rest.chars().next() {
        let at = text.len() - rest.len();
        let mut taken = letter.len_utf8();
        if let Some((open, close, next)) =
            marks.iter_mut().find(|(open, ..)| rest.starts_with(open))
        {
            if *next < at + 2 {
                *next = rest[2..].find(*close).map_or(usize::MAX, |found| at + 2 + found);
            }
            let inside = text.get(at + 2..*next);
            // A note ends with its paragraph, so one that is left open swallows nothing.
            match inside
                .filter(|inside| *open == "/*" || inside.len() < 4096 && !inside.contains("\n\n"))
            {
                Some(inside) => {
                    line.notes.extend((*open == "[[").then(|| inside.trim().to_owned()));
                    (line.is_cut, taken) = (true, inside.len() + 4);
                    number += inside.matches('\n').count();
                    line.number = if line.text.trim().is_empty() { number } else { line.number };
                }
                None => {
                    unclosed.push((number, *open));
                    line.text.push(letter);
                }
            }
        } else if letter == '\n' {
            number += 1;
            lines.push(std::mem::replace(&mut line, SourceLine { number, ..Default::default() }));
        } else {
            line.text.push(letter);
        }
        rest = &rest[taken..];
    }
    lines.push(line);
    unclosed.dedup();
    (lines, unclosed)
}

fn is_title_page(paragraph: &[SourceLine]) -> bool {
    const KEYS: [&str; 11] = [
        "credit",
        "author",
        "authors",
        "source",
        "draft date",
        "date",
        "contact",
        "copyright",
        "notes",
        "revision",
        "format",
    ];
    let is_key = |line: &SourceLine| {
        key_and_value(line)
            .is_some_and(|(key, _)| KEYS.contains(&&*key) || TITLE_KEYS.contains(&&*key))
    };
    key_and_value(&paragraph[0]).is_some() && paragraph.iter().any(is_key)
}

const TITLE_KEYS: [&str; 11] = [
    "title",
    "titre",
    "titel",
    "título",
    "titolo",
    "название",
    "标题",
    "標題",
    "片名",
    "タイトル",
    "제목",
];

/// The key is in lower case.
fn key_and_value(line: &SourceLine) -> Option<(String, &str)> {
    line.text.split_once([':', '：']).map(|(key, value)| (key.trim().to_lowercase(), value))
}

/// The value may stand on the indented lines below its key.
fn title_of(page: &[SourceLine]) -> Option<String> {
    let value =
        |line| key_and_value(line).filter(|it| TITLE_KEYS.contains(&&*it.0)).map(|it| plain(it.1));
    let (place, own) =
        page.iter().enumerate().find_map(|(place, line)| Some((place, value(line)?)))?;
    let below = page.get(place + 1).filter(|line| line.text.starts_with([' ', '\t']));
    Some(own).filter(|own| !own.is_empty()).or(below.map(|line| plain(&line.text)))
}

const OPENERS: [char; 2] = ['(', '（'];
const CLOSERS: [char; 2] = [')', '）'];

fn is_capitals(text: &str) -> bool {
    text.chars().any(char::is_uppercase) && !text.chars().any(char::is_lowercase)
}

fn name_and_extensions(line: &str) -> (&str, &str) {
    let line = line.trim().trim_end_matches('^');
    let (name, extensions) = line.split_at(line.find(OPENERS).unwrap_or(line.len()));
    (name.trim(), extensions)
}

/// Who speaks, if `line` can be the row above a speech.
fn character(line: &str, names: &Names) -> Option<String> {
    let name = name_and_extensions(line).0;
    if let Some(forced) = name.strip_prefix('@') {
        return Some(plain(forced));
    }
    let count = |is: fn(char) -> bool| name.chars().filter(|it| is(*it)).count();
    // "McCOY" is not all capitals, and "小明" has none.
    let is_known = names.called(name).is_some_and(|it| !it.is_guess)
        && 2 * count(char::is_lowercase) <= count(char::is_uppercase);
    let is_noise = name.ends_with(['!', '?', '。', '！', '？']) || name.starts_with(['~', '!']);
    (!is_noise && (is_known || is_capitals(name) && !is_direction(name, names)))
        .then(|| plain(name))
}

/// Whether a forced heading is really a shot, as ".CLOSE ON MARA" is.
fn is_shot(heading: &str, names: &Names) -> bool {
    const TIMES: [&str; 9] =
        ["day", "night", "dawn", "dusk", "morning", "evening", "sunset", "later", "continuous"];
    is_direction(heading, names)
        && words(heading).last().is_none_or(|it| !TIMES.contains(&it.as_str()))
}

fn heading(line: &str) -> Option<String> {
    const STARTS: [&str; 7] = ["int./ext", "int/ext", "ext./int", "i/e", "int", "ext", "est"];
    let text = plain(line);
    let lower = text.to_lowercase();
    let is_natural = STARTS
        .iter()
        .any(|it| lower.strip_prefix(it).is_some_and(|rest| rest.starts_with(['.', ' '])));
    let forced = text.strip_prefix('.').filter(|rest| rest.starts_with(char::is_alphanumeric));
    let text = forced.or(is_natural.then_some(&text))?;
    let unnumbered = text.strip_suffix('#').and_then(|rest| rest.rsplit_once('#'));
    Some(unnumbered.map_or(text, |(before, _)| before).trim().into())
}

fn transition(line: &str) -> Option<String> {
    let text = plain(line);
    let is_natural = is_capitals(&text)
        && text.len() < 40
        && (text.ends_with("TO:") || text.starts_with("FADE ") || text.starts_with("CUT TO"));
    text.strip_prefix('>').map(str::trim).or(is_natural.then_some(&text)).map(String::from)
}

fn read_paragraph(lines: &[SourceLine], names: &Names, elements: &mut Vec<(usize, Element)>) {
    let (mut rest, mut is_first) = (lines, true);
    while let [line, below @ ..] = rest {
        let text = line.text.trim();
        let centered = text.strip_prefix('>').and_then(|inside| inside.strip_suffix('<'));
        let element = match () {
            _ if text.starts_with(['#', '=']) => None,
            _ if text.starts_with('!') => Some(Element::Action(plain(&text[1..]))),
            _ if text.starts_with('~') => Some(Element::Lyric(plain(&text[1..]))),
            _ if centered.is_some() => centered.map(|inside| Element::Centered(plain(inside))),
            _ => (heading(text).filter(|_| is_first))
                .map(
                    |it| {
                        if is_shot(&it, names) { Element::Action(it) } else { Element::Heading(it) }
                    },
                )
                .or_else(|| {
                    transition(text)
                        .filter(|_| is_first || below.is_empty())
                        .map(Element::Transition)
                })
                .or_else(|| speech(line, below, names).filter(|_| is_first).map(Element::Speech))
                .or_else(|| Some(Element::Action(plain(text)))),
        };
        let is_speech = matches!(element, Some(Element::Speech(_)));
        let was_first = is_first;
        is_first = !matches!(&element, Some(Element::Action(text)) if !is_direction(text, names));
        match (element, elements.last_mut()) {
            // A sentence that an editor has wrapped is still one.
            (Some(Element::Action(more)), Some((_, Element::Action(open))))
                if !was_first
                    && !open.ends_with(['.', '!', '?', ':', '。', '！', '？'])
                    && !is_direction(&more, names) =>
            {
                open.extend([" ", &more])
            }
            (Some(Element::Centered(more)), Some((_, Element::Centered(open))))
                if rest.len() < lines.len() =>
            {
                open.extend(["\n", &more])
            }
            (element, _) => elements.extend(element.map(|element| (line.number, element))),
        }
        rest = if is_speech { &[] } else { below };
    }
}

fn speech(cue: &SourceLine, below: &[SourceLine], names: &Names) -> Option<Speech> {
    let (character, extensions) = (character(&cue.text, names)?, name_and_extensions(&cue.text).1);
    let letters = |text: &str| {
        text.chars().filter(|it| it.is_alphabetic()).collect::<String>().to_uppercase()
    };
    // A slash stands within "V/O", and between the two of "V.O./CONT'D".
    let whole = extensions.split([')', '）', ',']);
    let extensions = whole.flat_map(|it| it.split('/').chain([it])).map(letters).collect();
    let (mut parts, mut is_open) = (Vec::new(), false);
    for (index, line) in below.iter().enumerate() {
        let (sung, notes) = (line.text.trim().strip_prefix('~'), line.notes.clone());
        let text = plain(sung.unwrap_or(&line.text));
        // One that is never closed is only words.
        let closes = || below[index..].iter().take(3).any(|it| plain(&it.text).ends_with(CLOSERS));
        let closed = text.split_once(CLOSERS);
        let is_aside = is_open
            || sung.is_none() && text.starts_with(OPENERS) && (closed.is_some() || closes());
        let (aside, said) = if is_aside { closed.unwrap_or((&text, "")) } else { ("", &*text) };
        let (aside, said) = (aside.trim_start_matches(OPENERS), said.trim());
        match parts.last_mut() {
            Some((_, SpeechPart::Parenthetical(open))) if is_open => open.extend([" ", aside]),
            _ if is_aside => parts.push((line.number, SpeechPart::Parenthetical(aside.into()))),
            _ => {}
        }
        is_open = is_aside && closed.is_none();
        match parts.last_mut() {
            _ if said.is_empty() && is_aside => {}
            _ if sung.is_some() => parts.push((line.number, SpeechPart::Lyric(said.into(), notes))),
            Some((_, SpeechPart::Words(open, earlier))) => {
                // Chinese and Japanese rows join with no space.
                let is_wide = |letter: char| {
                    textwrap::core::display_width(letter.encode_utf8(&mut [0; 4])) > 1
                };
                let is_hangul = said.starts_with(|it| ('가'..='힣').contains(&it));
                open.extend([
                    if open.ends_with(is_wide) && said.starts_with(is_wide) && !is_hangul {
                        ""
                    } else {
                        " "
                    },
                    said,
                ]);
                earlier.extend(notes);
            }
            _ => parts.push((line.number, SpeechPart::Words(said.into(), notes))),
        }
    }
    let first_words = parts.iter_mut().find_map(|(_, part)| match part {
        SpeechPart::Words(_, notes) | SpeechPart::Lyric(_, notes) => Some(notes),
        SpeechPart::Parenthetical(_) => None,
    });
    first_words.into_iter().for_each(|notes| notes.extend(cue.notes.iter().cloned()));
    let is_dual = cue.text.trim_end().ends_with('^');
    (!below.is_empty()).then_some(Speech { character, extensions, is_dual, parts })
}

/// `text` on one line, without its marks of emphasis. A mark that has no partner is a letter.
fn plain(text: &str) -> String {
    let letters: Vec<char> =
        text.split_whitespace().collect::<Vec<_>>().join(" ").chars().collect();
    let (mut is_dropped, mut open, mut at) =
        (vec![false; letters.len()], [const { Vec::new() }; 2], 0);
    while let Some(&letter) = letters.get(at) {
        let run = letters[at..].iter().take_while(|&&it| it == letter && it != '\\').count().max(1);
        let (before, after) =
            (at.checked_sub(1).map(|it| letters[it]), letters.get(at + run).copied());
        if letter == '\\' && after.is_some_and(|it| it == '*' || it == '_') {
            is_dropped[at] = true;
            at += 1;
        } else if let Some(kind) = ['*', '_'].iter().position(|&mark| mark == letter) {
            let is_in_word =
                kind == 1 && [before, after].iter().all(|it| it.is_some_and(char::is_alphanumeric));
            let mut marks = at..at + run;
            while !is_in_word
                && before.is_some_and(|it| it != ' ')
                && !open[kind].is_empty()
                && !marks.is_empty()
            {
                open[kind]
                    .pop()
                    .into_iter()
                    .chain(marks.next())
                    .for_each(|mark: usize| is_dropped[mark] = true);
            }
            open[kind].extend(marks.filter(|_| !is_in_word && after.is_some_and(|it| it != ' ')));
        }
        at += run;
    }
    letters
        .into_iter()
        .zip(is_dropped)
        .filter(|(_, is_dropped)| !is_dropped)
        .map(|(it, _)| it)
        .collect()
}
