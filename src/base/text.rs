//! From a file's bytes to text.

use std::borrow::Cow;

use encoding_rs::Encoding;

/// A file's text, with `\n` line ends.
pub(crate) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    /// That of its byte order mark, or else the one that was asked for.
    pub encoding: &'static Encoding,
    /// Whether some bytes were not of that encoding, and have become U+FFFD.
    pub is_damaged: bool,
}

pub(crate) fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Decoded<'a> {
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    Decoded { text: with_unix_lines(text), encoding, is_damaged }
}

pub(crate) fn with_unix_lines(text: Cow<str>) -> Cow<str> {
    if !text.contains('\r') {
        return text;
    }
    let lines: Vec<_> = text
        .split_inclusive('\n')
        .map(|line| {
            line.strip_suffix('\n')
                .map_or(line.into(), |it| it.trim_end_matches('\r').to_owned() + "\n")
        })
        .collect();
    lines.concat().replace('\r', "\n").into()
}
