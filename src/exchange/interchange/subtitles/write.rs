//! Text blocks as SRT and WebVTT.

use super::markup::tag_at;
use crate::sequence::{TextAnchor, TextBlock};

struct Cue {
    anchor: TextAnchor,
    times: String,
    words: String,
}

/// The blocks as SRT, in order of start. One that has no words or never shows is left out.
pub fn to_srt(blocks: &[TextBlock]) -> String {
    let cue = |(index, Cue { anchor, times, words })| {
        let place = match anchor {
            TextAnchor::TopCenter => "{\\an8}",
            TextAnchor::Center => "{\\an5}",
            TextAnchor::LowerThird => "",
        };
        let (times, words) = (times.replace('.', ","), unlike_times(&escape_for_srt(&words)));
        format!("{}\n{times}\n{place}{words}\n\n", index + 1)
    };
    cues(blocks).enumerate().map(cue).collect()
}

/// The blocks as WebVTT, in order of start. One that has no words or never shows is left out.
pub fn to_webvtt(blocks: &[TextBlock]) -> String {
    let cue = |Cue { anchor, times, words }| {
        let place = match anchor {
            TextAnchor::TopCenter => " line:8%",
            TextAnchor::Center => " line:50%",
            TextAnchor::LowerThird => "",
        };
        let words = unlike_times(&html_escape::encode_text(&words).replace("{\\", "&#123;\\"));
        format!("{times}{place}\n{words}\n\n")
    };
    ["WEBVTT\n\n".into()].into_iter().chain(cues(blocks).map(cue)).collect()
}

/// Each block that shows, with its timing line and its words. A blank line would end a cue, so there is none.
fn cues(blocks: &[TextBlock]) -> impl Iterator<Item = Cue> {
    let mut blocks: Vec<_> = blocks.iter().filter(|block| block.start.is_finite()).collect();
    blocks.sort_by(|a, b| a.start.total_cmp(&b.start));
    blocks.into_iter().filter_map(|block| {
        let [start, end] = [0.0, crate::sequence::usable_length(block.duration)]
            .map(|secs| ((f64::from(block.start) + f64::from(secs)) * 1e3).round() as u64);
        let clock = |ms: u64| {
            let [hours, minutes, secs] = [ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60];
            format!("{hours:02}:{minutes:02}:{secs:02}.{:03}", ms % 1000)
        };
        let lines = block.text.split(['\n', '\r']).map(|line| line.trim_matches(super::is_blank));
        let words = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        let times = format!("{} --> {}", clock(start), clock(end));
        (end > start && !words.is_empty()).then_some(Cue { anchor: block.anchor, times, words })
    })
}

/// Many players show an SRT entity as it is written, so only what would be misread gets one.
fn escape_for_srt(words: &str) -> String {
    let has_entities = html_escape::decode_html_entities(words) != words;
    let escape = |(at, c): (usize, char)| match c {
        '&' if has_entities => "&amp;",
        '<' if tag_at(&words[at..]).is_some() => "&lt;",
        '{' if tag_at(&words[at..]).is_some() => "&#123;",
        _ => &words[at..at + c.len_utf8()],
    };
    words.char_indices().map(escape).collect()
}

/// Escapes the colons of a line that would be taken for a cue's times.
fn unlike_times(words: &str) -> String {
    words
        .lines()
        .map(|line| if super::is_timing(line) { line.replace(':', "&#58;") } else { line.into() })
        .collect::<Vec<_>>()
        .join("\n")
}
