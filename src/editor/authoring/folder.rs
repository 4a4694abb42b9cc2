//! Where sequences are kept, and what their files may be called.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::outcome::Refusal;

pub(crate) use crate::sequence::loader::EXTENSION;

/// Bytes. It leaves room for the endings of backups under the usual limit of 255.
const LONGEST_NAME: usize = 200;

/// Where the working sequence is saved.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Folder {
    pub path: PathBuf,
    /// The one file that the game wants used, whatever the sequence is called.
    pub fixed_file: Option<PathBuf>,
}

impl Folder {
    pub fn file_for(&self, name: &str) -> PathBuf {
        self.fixed_file.clone().unwrap_or_else(|| self.file_named(name))
    }

    /// As [`Self::file_for`], even if the game has fixed the file.
    pub fn file_named(&self, name: &str) -> PathBuf {
        self.path.join(safe_name(name) + EXTENSION)
    }

    /// The files whose names end in `ending`, in order. A folder that is not there has none.
    pub fn files(&self, ending: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| file_name(path).ends_with(ending) && path.is_file());
        paths.sort();
        paths
    }
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// `name` without any `.dir.ron` at its end.
pub(crate) fn bare_name(name: &str) -> &str {
    name.trim().trim_end_matches(EXTENSION)
}

/// Whether some system's paths, or Bevy's asset paths, give `c` a meaning.
fn is_reserved(c: char) -> bool {
    c.is_control() || r#"/\:*?"<>|#"#.contains(c)
}

/// Whether Windows takes `name` for a device.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim().to_ascii_uppercase();
    matches!(
        stem.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'1'..=b'9']
            | [b'L', b'P', b'T', b'1'..=b'9']
    )
}

/// A name that a designer typed, or why it cannot be a file's.
pub(crate) fn checked_name(typed: &str) -> Result<&str, Refusal> {
    let name = bare_name(typed);
    match name.chars().find(|&c| is_reserved(c)) {
        Some(c) => Err(format!("A file name cannot hold {c:?}.").into()),
        None if name.is_empty() => Err("The sequence needs a name.".into()),
        None if name.starts_with('.') => Err("A file name cannot begin with a dot.".into()),
        None if name.len() > LONGEST_NAME => Err("That name is too long for a file.".into()),
        None if is_device(name) => {
            Err(format!("Windows keeps the name {name} for a device.").into())
        }
        None => Ok(name),
    }
}

/// The nearest file name to `name`. A sequence that a game named oddly must still be saved.
pub(crate) fn safe_name(name: &str) -> String {
    let name = bare_name(name).trim_start_matches('.');
    let name = name[..name.floor_char_boundary(LONGEST_NAME)].replace(is_reserved, "_");
    match name {
        name if name.is_empty() => "untitled".into(),
        name if is_device(&name) => format!("_{name}"),
        name => name,
    }
}
