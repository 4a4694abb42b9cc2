//! Text blocks as SRT and WebVTT.

use super::markup::tag_at;
use crate::sequence::{TextAnchor, TextBlock};

/// The blocks as SRT, in order of start. One that has no words or never shows is left out.
pub fn to_srt(blocks: &[TextBlock]) -> String {
    let cue = |(index, (block, times, words)): (usize, (&TextBlock, String, String))| {
        let place = match block.anchor {
            TextAnchor::TopCenter => "{\\an8}",
            TextAnchor::Center => "{\\an5}",
            TextAnchor::LowerThird => "",
        };
        format!(
            "{}\n{}\n{place}{}\n\n",
            index + 1,
            times.replace('.', ","),
            unlike_times(&escape_for_srt(&words))
        )
    };
    cues(blocks).enumerate().map(cue).collect()
}

/// The blocks as WebVTT, in order of start. One that has no words or never shows is left out.
pub fn to_webvtt(blocks: &[TextBlock]) -> String {
    let cue = |(block, times, words): (&TextBlock, String, String)| {
        let place = match block.anchor {
            TextAnchor::TopCenter => " line:8%",
            TextAnchor::Center => " line:50%",
            TextAnchor::LowerThird => "",
        };
        format!(
            "{times}{place}\n{}\n\n",
            unlike_times(&html_escape::encode_text(&words).replace("{\\", "&#123;\\"))
        )
    };
    ["WEBVTT\n\n".into()].into_iter().chain(cues(blocks).map(cue)).collect()
}

/// Each block that shows, with its timing line and its words. A blank line would end a cue, so there is none.
fn cues(blocks: &[TextBlock]) -> impl Iterator<Item = (&TextBlock, String, String)> {
    let mut blocks: Vec<_> = blocks.iter().filter(|block| block.start.is_finite()).collect();
    blocks.sort_by(|a, b| a.start.total_cmp(&b.start));
    blocks.into_iter().filter_map(|block| {
        let [start, end] = [0.0, crate::sequence::usable_length(block.duration)]
            .map(|secs| ((f64::from(block.start) + f64::from(secs)) * 1e3).round() as u64);
        let clock = |ms: u64| {
            format!(
                "{:02}:{:02}:{:02}.{:03}",
                ms / 3_600_000,
                ms / 60_000 % 60,
                ms / 1000 % 60,
                ms % 1000
            )
        };
        let lines = block.text.split(['\n', '\r']).map(|line| line.trim_matches(super::is_blank));
        let words = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        (end > start && !words.is_empty())
            .then(|| (block, format!("{} --> {}", clock(start), clock(end)), words))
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
