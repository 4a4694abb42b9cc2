//! SRT and WebVTT, as people really save them. One reader takes both.

mod markup;
mod write;

pub use write::{to_srt, to_webvtt};

use super::{InterchangeError, Notice, encoding, invalid};
use crate::sequence::{TextAnchor, TextBlock};

/// The largest subtitle file that is read, in bytes: 8 MiB.
pub const MAX_SUBTITLE_BYTES: usize = 8 << 20;

/// Hours beyond which a time is taken for a mistake.
const MAX_HOURS: u64 = 99;

/// What a subtitle file holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Subtitles {
    /// A block for each cue, in the file's order.
    pub blocks: Vec<TextBlock>,
    /// Each cue that could not be read, and any guess at the encoding, in order of line.
    pub notices: Vec<Notice>,
    /// What `<v Name>` tags give to speakers, in order.
    pub voices: Vec<CueVoice>,
}

/// One speaker's part of a cue.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CueVoice {
    /// The cue's place in [`Subtitles::blocks`].
    pub block: usize,
    /// Empty for words that come before the cue's first speaker.
    pub speaker: String,
    /// What they say.
    pub text: String,
}

/// Reads SRT or WebVTT. `encoding` is a label such as `"gbk"`; with `None` it is detected.
///
/// Tags are taken out, entities are decoded, and a cue that is placed at the top or in the middle keeps that.
///
/// # Errors
///
/// If the file is larger than [`MAX_SUBTITLE_BYTES`], or no cue of it can be read.
pub fn read_subtitles(bytes: &[u8], encoding: Option<&str>) -> Result<Subtitles, InterchangeError> {
    InterchangeError::check_size(bytes.len(), MAX_SUBTITLE_BYTES)?;
    let (text, notices) = encoding::decode(bytes, encoding)?;
    let is_webvtt = text.trim_start_matches(is_blank).starts_with("WEBVTT");
    let lines = tidy_lines(&text, is_webvtt);
    let read = Subtitles { notices, ..Default::default() };
    let mut reader = Reader { is_webvtt, read, after: After::Nothing };
    let mut first = 0;
    while first < lines.len() {
        let length = paragraph_length(&lines[first..], is_webvtt);
        if length > 0 {
            reader.paragraph(first + 1, &lines[first..first + length]);
        }
        first += length.max(1);
    }
    reader.end_cue();
    let mut read = reader.read;
    read.notices.sort_by_key(|notice| notice.line);
    if read.blocks.is_empty() {
        let why = read.notices.last().map_or(String::new(), |notice| format!(" ({notice})"));
        return Err(invalid(format!("it holds no subtitle that can be read{why}")));
    }
    Ok(read)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\0' | '\x1a')
}

/// The lines, trimmed. A blank one that only keeps a cue's parts apart is moved ahead of the cue, or taken for its text.
fn tidy_lines(text: &str, is_webvtt: bool) -> Vec<&str> {
    let written: Vec<_> = text.lines().collect();
    let mut lines: Vec<_> = written.iter().map(|line| line.trim_matches(is_blank)).collect();
    let mut is_in_cue = false;
    for index in 1..lines.len().saturating_sub(1) {
        let [before, line, after] = [lines[index - 1], lines[index], lines[index + 1]];
        let follows_times = index >= 2 && is_timing(lines[index - 2]);
        if line.is_empty()
            && is_number(before)
            && is_timing(after)
            && !follows_times
            && (index < 2 || lines[index - 2].is_empty())
        {
            lines.swap(index - 1, index);
        } else if line.is_empty()
            && !written[index].is_empty()
            && (is_timing(before) || (is_webvtt && is_in_cue))
            && !after.is_empty()
            && !is_number(after)
            && !is_timing(after)
            && (is_timing(before)
                || !(is_aside(after) || lines.get(index + 2).is_some_and(|it| is_timing(it))))
        {
            // Only an empty line ends a WebVTT cue, and YouTube puts a space between the times and the words.
            lines[index] = " ";
        }
        is_in_cue = !lines[index].is_empty() && (is_in_cue || is_timing(line));
    }
    lines
}

/// Whether `line` opens a WebVTT block that is no cue.
fn is_aside(line: &str) -> bool {
    let head = line.split([' ', '\t']).next().unwrap_or_default();
    matches!(head, "NOTE" | "STYLE" | "REGION" | "Region:") || head.starts_with("WEBVTT")
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐'..='―' | '−' | '=')
}

/// What stands before and after the arrow between two times, however that has been typed or autocorrected.
fn split_at_arrow(line: &str) -> Option<(&str, &str)> {
    let (before, after) = line.split_once(['>', '→']).or_else(|| line.split_once(is_dash))?;
    let is_arrow = |c: char| is_dash(c) || c.is_whitespace() || c == '>';
    Some((before.trim_end_matches(is_arrow), after.trim_start_matches(is_arrow)))
}

/// A timing line's settings, such as `align: center`, and the words that are none.
fn split_settings<'a>(words: impl Iterator<Item = &'a str>) -> (Vec<(String, &'a str)>, String) {
    const SETTINGS: [&str; 10] =
        ["align", "line", "position", "size", "vertical", "region", "x1", "x2", "y1", "y2"];
    let (mut settings, mut text) = (Vec::new(), Vec::new());
    let mut words = words.peekable();
    while let Some(word) = words.next() {
        let (name, value) = word.split_once(':').unwrap_or((word, ""));
        let is_known = SETTINGS.contains(&&*name.to_lowercase());
        let late_colon =
            words.next_if(|next| is_known && !word.contains(':') && next.starts_with(':'));
        match late_colon.map_or(value, |next| &next[1..]) {
            "" if is_known && (word.contains(':') || late_colon.is_some()) => settings.push((
                name.to_lowercase(),
                words.next_if(|next| !next.contains(':')).unwrap_or_default(),
            )),
            "" => text.push(word),
            value => settings.push((name.to_lowercase(), value)),
        }
    }
    (settings, text.join(" "))
}

fn is_number(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it is meant as a cue's times, though perhaps with a slip. Words with an arrow in them are not.
fn is_timing(line: &str) -> bool {
    let clocks = line
        .split(|c: char| !(c.is_ascii_alphanumeric() || ":,.".contains(c)))
        .filter(|word| word.contains(':') && word.contains(|c: char| c.is_ascii_digit()));
    let starts_with_digit = line.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    let full = clocks.clone().filter(|clock| clock.len() >= 8).count();
    let has_arrow =
        line.contains("-->") || (starts_with_digit && line.replace(' ', "").contains("->"));
    (has_arrow && (clocks.count() >= 2 || (starts_with_digit && full >= 1)))
        || (starts_with_digit
            && full >= 2
            && (line.contains('>') || line.contains('→') || !line.contains(char::is_alphabetic)))
}

/// The lines up to a blank one, or up to a cue that follows with none between.
fn paragraph_length(lines: &[&str], is_webvtt: bool) -> usize {
    let mut has_timing = false;
    for (index, line) in lines.iter().enumerate() {
        let is_new_cue = is_timing(line) && (std::mem::replace(&mut has_timing, true) || index > 1);
        if is_new_cue {
            let has_id = || is_webvtt && !lines[..index].iter().any(|line| is_timing(line));
            return index - usize::from(index > 1 && (is_number(lines[index - 1]) || has_id()));
        } else if line.is_empty() {
            return index;
        }
    }
    lines.len()
}

/// Milliseconds. Hours and the fraction may be missing, and the fraction is a decimal one of any length.
fn clock(text: &str) -> Option<u64> {
    let (whole, fraction) = match text.split_once([',', '.']) {
        None if text.matches(':').count() == 3 => text.rsplit_once(':')?,
        parts => parts.unwrap_or((text, "0")),
    };
    let number =
        |digits: &str| is_number(digits.trim()).then(|| digits.trim().parse::<u64>().ok())?;
    let (hours, minutes, seconds) = match whole.split(':').collect::<Vec<_>>()[..] {
        [minutes, seconds] => {
            (0, number(minutes).filter(|minutes| *minutes < MAX_HOURS * 60)?, number(seconds)?)
        }
        [hours, minutes, seconds] => {
            (number(hours)?, number(minutes).filter(|minutes| *minutes < 60)?, number(seconds)?)
        }
        _ => return None,
    };
    let millis = number(&format!("{fraction:0<3.3}")).filter(|_| is_number(fraction))?;
    (hours <= MAX_HOURS && seconds < 60)
        .then(|| ((hours * 60 + minutes) * 60 + seconds) * 1000 + millis)
}

/// A block with a timing line's times and place, or why there is none.
fn timing(line: &str) -> Result<TextBlock, &'static str> {
    const UNREADABLE: &str = "the cue's times cannot be read, so it is left out";
    let (from, rest) = split_at_arrow(line).ok_or(UNREADABLE)?;
    let mut words = rest.split_whitespace();
    let (start, end) = clock(from).zip(words.next().and_then(clock)).ok_or(UNREADABLE)?;
    let millis = end
        .checked_sub(start)
        .filter(|millis| *millis > 0)
        .ok_or("the cue does not end after it starts, so it is left out")?;
    // Words that are no settings are the cue's own, on the wrong line.
    let (settings, text) = split_settings(words);
    let place = settings
        .iter()
        .find(|(name, _)| name == "line")
        .and_then(|(_, value)| value.split(',').next());
    let anchor = match place
        .map(|place| (place.trim_end_matches('%').parse::<f32>(), place.ends_with('%')))
    {
        Some((Ok(..=30.0), true) | (Ok(0.0..=4.0), false)) => TextAnchor::TopCenter,
        Some((Ok(..=65.0), true)) => TextAnchor::Center,
        _ => TextAnchor::LowerThird,
    };
    let secs = |millis: u64| (millis as f64 / 1e3) as f32;
    Ok(TextBlock::at(secs(start), secs(millis), text).anchor(anchor))
}

/// What the last paragraph was.
enum After {
    Nothing,
    /// A cue with its line, whose text is still as it was written.
    Cue(usize, TextBlock),
    /// A note or a style, which may run on past a blank line.
    Aside,
}

struct Reader {
    is_webvtt: bool,
    read: Subtitles,
    after: After,
}

impl Reader {
    fn report(&mut self, line: usize, cause: &str) {
        self.read.notices.push(Notice::new(line, cause));
    }

    fn paragraph(&mut self, number: usize, lines: &[&str]) {
        let is_aside = self.is_webvtt && is_aside(lines[0]);
        let times = lines
            .iter()
            .take(2)
            .position(|line| is_timing(line) || line.contains("-->"))
            .filter(|&at| !(is_aside && (at == 0 || !is_timing(lines[at]))));
        let has_digits = lines.iter().take(2).any(|line| {
            line.starts_with(|c: char| c.is_ascii_digit()) && line.matches(':').count() > 1
        });
        let lacks_text = matches!(&self.after, After::Cue(_, cue) if cue.text.is_empty());
        match (times, &mut self.after) {
            (Some(at), _) => {
                self.end_cue();
                if at == 1 && !self.is_webvtt && !is_number(lines[0]) {
                    self.report(number, "this stands where a cue's number should, and is left out");
                }
                match timing(lines[at]) {
                    Ok(block) => {
                        let rows = [&[block.text.as_str()], &lines[at + 1..]].concat();
                        let text = rows.join("\n").trim_start().into();
                        self.after = After::Cue(number + at, TextBlock { text, ..block });
                    }
                    Err(cause) => self.report(number + at, cause),
                }
            }
            (None, _) if is_aside => {
                self.end_cue();
                self.after = After::Aside;
            }
            (None, After::Aside) if lines.last().is_some_and(|last| last.ends_with([';', '}'])) => {
            }
            // SRT has no rule against a blank line inside a cue.
            (None, After::Cue(_, cue))
                if !self.is_webvtt
                    && !has_digits
                    && (lacks_text || lines.len() == 1 || !is_number(lines[0])) =>
            {
                cue.text.extend(["\n", &lines.join("\n")]);
            }
            (None, _) => {
                self.end_cue();
                self.report(
                    number + usize::from(is_number(lines[0]) && lines.len() > 1),
                    "these lines have no times that can be read, so they are left out",
                );
            }
        }
    }

    fn end_cue(&mut self) {
        let After::Cue(line, cue) = std::mem::replace(&mut self.after, After::Nothing) else {
            return;
        };
        match markup::plain(&cue.text) {
            (text, _) if text.chars().all(is_blank) => {
                self.report(line, "the cue has no text, so it is left out")
            }
            (text, anchor) => {
                let (block, parts) = (self.read.blocks.len(), markup::voices(&cue.text));
                let is_voiced = parts.iter().any(|(name, _)| name.is_some());
                let voices = parts.iter().filter(|_| is_voiced);
                let voices = voices.map(|(name, part)| CueVoice {
                    block,
                    speaker: name.clone().unwrap_or_default(),
                    text: markup::plain(part).0,
                });
                self.read.voices.extend(voices.filter(|voice| !voice.text.is_empty()));
                self.read.blocks.push(TextBlock {
                    text,
                    anchor: anchor.unwrap_or(cue.anchor),
                    ..cue
                });
            }
        }
    }
}
