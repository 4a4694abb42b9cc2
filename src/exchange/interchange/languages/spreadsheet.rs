//! The table as CSV, for spreadsheets.

use super::{Entry, Row, is_language_tag};
use crate::{
    base::language::is_same_tag,
    dialogue::Translation,
    exchange::interchange::{InterchangeError, Notice, invalid},
};

const DATE_WORDS: [&str; 19] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];

/// Whether a spreadsheet would take `text` for a formula, a number, a date or a truth value.
fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'').trim_start();
    let is_word = |word: &&str| text.eq_ignore_ascii_case(word);
    let is_of_date = |word: &str| {
        word.len() > 2 && DATE_WORDS.iter().any(|it| it.starts_with(&word.to_lowercase()))
    };
    let words = || text.split(|c: char| !c.is_alphabetic()).filter(|word| word.chars().count() > 2);
    // "6 juin 1944" is a date where French is spoken.
    let has_day_and_year = || {
        words().count() == 1
            && text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).count() > 1
    };
    let is_short = text.chars().filter(|c| c.is_alphabetic()).count() < 4;
    text.starts_with(['=', '+', '-', '@', '#'])
        || text.contains(|c: char| c.is_ascii_digit())
            && (is_short || words().all(is_of_date) || has_day_and_year())
        || ["true", "false"].iter().any(is_word)
}

fn guarded(text: &str) -> String {
    if needs_guard(text) { format!("'{text}") } else { text.into() }
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell).trim()
}

/// A file that a spreadsheet shows as it is written.
pub(crate) fn to_csv<'a, Cells: IntoIterator<Item = &'a str>>(
    titles: impl IntoIterator<Item = impl AsRef<[u8]>>,
    rows: impl Iterator<Item = Cells>,
) -> std::io::Result<Vec<u8>> {
    // Without the mark, Excel does not take it for UTF-8.
    let marked = "\u{feff}".as_bytes().to_vec();
    let mut table = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(marked);
    table.write_record(titles)?;
    for cells in rows {
        table.write_record(cells.into_iter().map(guarded))?;
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}

pub(super) fn write(entries: &[Entry], languages: &[String]) -> Result<Vec<u8>, InterchangeError> {
    let of_languages =
        languages.iter().flat_map(|tag| [format!("text {tag}"), format!("voice {tag}")]);
    let header = ["key", "speaker", "original", "original voice"]
        .map(String::from)
        .into_iter()
        .chain(of_languages);
    let rows = entries.iter().map(|entry| {
        let translated = languages
            .iter()
            .flat_map(|tag| entry.translation(tag).map_or([""; 2], |it| [&it.text, &it.voice]));
        entry.words(&entry.key).into_iter().chain(translated)
    });
    Ok(to_csv(header, rows)?)
}

#[derive(PartialEq)]
enum Column {
    Key,
    Speaker,
    Original,
    Text(String),
    Voice(String),
    /// One that is only for the translator to read.
    Context,
    Unknown(String),
}

/// Whether a column that is titled only `tag` is a language's, and not one of the team's own such as "QA" or "No".
fn is_plainly_language(tag: &str) -> bool {
    const OTHER_MEANINGS: [&str; 7] = ["id", "no", "vo", "os", "to", "mt", "st"];
    const OF_THREE_LETTERS: [&str; 4] = ["fil", "yue", "haw", "ceb"];
    let (lower, parsed) = (tag.to_lowercase(), tag.parse::<unic_langid::LanguageIdentifier>());
    let is_known = parsed.is_ok_and(|it| {
        unic_langid::LanguageIdentifier::from_parts(it.language, None, None, &[]).maximize()
    });
    is_language_tag(tag)
        && is_known
        && !OTHER_MEANINGS.contains(&&*lower)
        && (tag.len() != 3 || OF_THREE_LETTERS.contains(&&*lower))
}

impl Column {
    fn titled(title: &str) -> Self {
        let words: Vec<_> =
            title.split([' ', '(', ')', ':']).filter(|word| !word.is_empty()).collect();
        let is = |word: &str, wanted: &str| word.eq_ignore_ascii_case(wanted);
        let usual = |tag: &str| unic_langid::canonicalize(tag).unwrap_or_else(|_| tag.into());
        match words[..] {
            [word] if is(word, "key") => Self::Key,
            [word] if is(word, "original") => Self::Original,
            [word] if is(word, "speaker") => Self::Speaker,
            [first, second] if is(first, "original") && is(second, "voice") => Self::Context,
            [tag] if is_plainly_language(tag) => Self::Text(usual(tag)),
            [word, tag] if is(word, "text") && is_language_tag(tag) => Self::Text(usual(tag)),
            [word, tag] if is(word, "voice") && is_language_tag(tag) => Self::Voice(usual(tag)),
            _ => Self::Unknown(title.into()),
        }
    }
}

/// Each record, with the line that it starts on.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, csv::StringRecord)> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let filled = reader
        .into_records()
        .flatten()
        .filter(|record| record.iter().any(|cell| !cell.trim().is_empty()));
    // A record's position is that of the empty lines before it.
    let line_of = |at: &csv::Position| {
        let gap = text.bytes().skip(at.byte() as usize).take_while(|byte| b"\r\n".contains(byte));
        at.line() as usize + gap.filter(|&byte| byte == b'\n').count()
    };
    filled.map(move |record| (record.position().map_or(1, line_of), record))
}

pub(super) fn read(text: &str, notices: &mut Vec<Notice>) -> Result<Vec<Row>, InterchangeError> {
    // A spreadsheet separates cells as its user's country does, and may put a line or two above the titles.
    let with_header = |delimiter| {
        let titles = |(line, record): (usize, csv::StringRecord)| {
            (line, record.iter().map(|title| Column::titled(title.trim())).collect::<Vec<_>>())
        };
        let mut records = records(text, delimiter);
        let header = records
            .by_ref()
            .take(4)
            .map(titles)
            .find(|(_, columns)| columns.len() > 1 && columns.contains(&Column::Key))?;
        Some((header, records))
    };
    let no_header = || invalid("its first row has no column called \"key\"");
    let ((header_line, columns), records) =
        b",;\t".iter().copied().find_map(with_header).ok_or_else(no_header)?;
    if text.bytes().filter(|&byte| byte == b'"').count() % 2 == 1 {
        let cause = "a quotation mark has no partner, which may have joined rows";
        notices.push(Notice::new(header_line, cause));
    }
    let (mut rows, mut is_noted) = (Vec::new(), vec![false; columns.len()]);
    for (line, record) in records {
        if record.iter().skip(columns.len()).any(|cell| !cell.trim().is_empty()) {
            let cause = "the row has more cells than there are columns, so it is left out; put a text with a comma in quotes";
            notices.push(Notice::new(line, cause));
            continue;
        }
        let mut row = Row { line, ..Row::default() };
        let cells = columns.iter().zip(&mut is_noted).zip(record.iter().map(unguarded));
        for ((column, is_noted), cell) in cells.filter(|(_, cell)| !cell.is_empty()) {
            match column {
                Column::Key => row.key = cell.into(),
                Column::Speaker => row.speaker = cell.into(),
                Column::Original => row.original = Some(cell.into()),
                Column::Text(tag) => translation_in(&mut row, tag).text = cell.into(),
                Column::Voice(tag) => translation_in(&mut row, tag).voice = cell.into(),
                Column::Unknown(title) if !std::mem::replace(is_noted, true) => {
                    let cause = format!(
                        "the column {title:?} is left out; a language's is called \"text fr\" or \"voice fr\""
                    );
                    notices.push(Notice { line: header_line, cause });
                }
                Column::Context | Column::Unknown(_) => {}
            }
        }
        rows.push(row);
    }
    Ok(rows)
}

fn translation_in<'a>(row: &'a mut Row, tag: &str) -> &'a mut Translation {
    let all = &mut row.translations;
    let place = all.iter().position(|it| is_same_tag(&it.language, tag)).unwrap_or(all.len());
    all.extend((place == all.len()).then(|| Translation::new(tag, "")));
    &mut all[place]
}
