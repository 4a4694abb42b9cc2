//! Tags and entities in a cue's text.

use crate::sequence::TextAnchor;

const TAGS: [&str; 14] =
    ["b", "i", "u", "s", "c", "v", "em", "strong", "font", "span", "lang", "ruby", "rt", "br"];
/// Bytes. Looking no further for a tag's end keeps a line of brackets from costing its square.
const LONGEST_TAG: usize = 200;

/// The tag that `text` begins with, brackets included, and its name. `a < b` and `<sighs>` are no tags.
pub(super) fn tag_at(text: &str) -> Option<(&str, String)> {
    // ASS writes `{\an8}`, and MicroDVD `{y:i}`.
    let is_code = match text.as_bytes() {
        [b'{', b'\\', ..] => true,
        [b'{', letter, b':', ..] => b"yfscpho".contains(&letter.to_ascii_lowercase()),
        _ => false,
    };
    let close = if is_code { b'}' } else { text.starts_with('<').then_some(b'>')? };
    let tag = &text[..=text
        .bytes()
        .take(LONGEST_TAG)
        .take_while(|byte| *byte != b'\n')
        .position(|byte| byte == close)?];
    let inside = &tag[1..tag.len() - 1];
    let name =
        inside.trim_start_matches('/').split([' ', '.', '/', '\t']).next()?.to_ascii_lowercase();
    let is_time = inside.contains(':')
        && inside.bytes().all(|byte| byte.is_ascii_digit() || b":.".contains(&byte));
    // `<I am thinking>` and `a<b and c>d` are words.
    let is_words = inside.trim().contains(' ')
        && !inside.contains(['=', '/'])
        && !matches!(&*name, "v" | "lang");
    (close == b'}' || is_time || (TAGS.contains(&&*name) && !is_words)).then_some((tag, name))
}

/// The parts of a cue that its `<v Name>` tags give to speakers, and before them any that has none.
pub(super) fn voices(written: &str) -> Vec<(Option<String>, &str)> {
    let tags = written.match_indices('<').filter_map(|(at, _)| Some((at, tag_at(&written[at..])?)));
    let mut starts = vec![(0, None)];
    for (at, (tag, _)) in tags.filter(|(_, (tag, name))| name == "v" && !tag.starts_with("</")) {
        let name = tag.trim_end_matches('>').split_once([' ', '\t']).map(|(_, name)| name.trim());
        starts.push((
            at,
            name.filter(|it| !it.is_empty()).map(|it| html_escape::decode_html_entities(it).into()),
        ));
    }
    let ends = starts.iter().skip(1).map(|(at, _)| *at).chain([written.len()]);
    starts.iter().zip(ends).map(|((at, name), end)| (name.clone(), &written[*at..end])).collect()
}

/// The words alone, and the place that an `{\an8}` gives them.
pub(super) fn plain(written: &str) -> (String, Option<TextAnchor>) {
    let (mut words, mut anchor, mut rest) = (String::new(), None, written);
    while let Some(at) = rest.find(['<', '{']) {
        words.push_str(&rest[..at]);
        let (tag, name) = tag_at(&rest[at..]).unwrap_or_default();
        words.push_str(match &*name {
            _ if tag.is_empty() => &rest[at..=at],
            "br" => "\n",
            "rt" if tag.starts_with("</") => ")",
            "rt" => "(",
            _ => "",
        });
        anchor = match tag.split_once("\\an").and_then(|(_, place)| place.bytes().next()) {
            Some(b'7'..=b'9') => Some(TextAnchor::TopCenter),
            Some(b'4'..=b'6') => Some(TextAnchor::Center),
            _ => anchor,
        };
        rest = &rest[at + tag.len().max(1)..];
    }
    words.push_str(rest);
    let words = words.replace("\\N", "\n").replace("\\h", "\u{a0}");
    let lines: Vec<_> = words
        .lines()
        .map(|line| line.trim_matches([' ', '\t']))
        .filter(|line| !line.is_empty())
        .collect();
    (html_escape::decode_html_entities(&lines.join("\n")).into_owned(), anchor)
}
