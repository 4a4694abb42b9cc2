//! Printing. What comes from a file may hold anything, and must not steer the terminal.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
    path::Path,
    sync::OnceLock,
};

use bevy_director::interchange::Notice;

use crate::{FAULTY_FILE, Failure};

/// The first write of the report that failed.
static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// With control characters, and those that turn the direction of writing, as escapes.
fn printable(text: impl Display) -> String {
    let is_hidden =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut shown = String::new();
    for c in text.to_string().chars() {
        match c {
            '\n' => shown.push_str("\\n"),
            // As JSON writes it, so that a JSON report stays one.
            _ if is_hidden(c) => shown += &format!("\\u{:04x}", u32::from(c)),
            _ => shown.push(c),
        }
    }
    shown
}

/// One line of the report.
pub fn say(line: impl Display) {
    if let Err(error) = writeln!(io::stdout(), "{}", printable(line)) {
        _ = FAILURE.set(error);
    }
}

/// One line on standard error. If even that fails, nobody is left to tell.
pub fn complain(line: impl Display) {
    _ = writeln!(io::stderr(), "{}", printable(line));
}

pub fn warn(place: impl Display, cause: impl Display) {
    complain(format_args!("{place}: warning: {cause}"));
}

pub fn warn_of(source: &Path, Notice { line, cause, .. }: &Notice) {
    let line = if *line > 0 { format!(":{line}") } else { String::new() };
    warn(format_args!("{}{line}", source.display()), cause);
}

pub fn warn_of_backup(path: &Path, copy: &Path) {
    warn(path.display(), format_args!("the old file is kept as {}", copy.display()));
}

/// Fails if the report could not be written. A reader that has seen enough, such as `head`, is no failure.
pub fn finish() -> Result<(), Failure> {
    match FAILURE.get().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        Some(error) => {
            Err(Failure(FAULTY_FILE, format!("error: the report cannot be written: {error}")))
        }
        None => Ok(()),
    }
}
