//! Reading and writing files directly, without the asset server.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::Path,
    sync::atomic::{AtomicU32, Ordering},
};

use super::{
    MAX_FILE_BYTES, MAX_NESTING, SequenceError, outline::nesting, parse_sequence, to_ron_string,
};
use crate::sequence::{FORMAT_VERSION, SequenceAsset};

/// Reads a `.dir.ron` file.
///
/// # Errors
///
/// If the file cannot be read or parsed.
pub fn load_sequence(path: &Path) -> Result<SequenceAsset, SequenceError> {
    parse_sequence(&read_limited(path)?)
}

/// Writes a `.dir.ron` file, and creates its folders.
///
/// # Errors
///
/// If the file cannot be written, or could not be read again. The old file is then whole.
pub fn save_sequence(sequence: &SequenceAsset, path: &Path) -> Result<(), SequenceError> {
    Ok(write_sequence_file(path, sequence, to_ron_string(sequence)?.as_bytes())?)
}

/// Saves over a file that may be hand-written, keeping its layout and comments. With no such file it is created.
///
/// If a comment has no place left, as when its item was deleted, the old file is kept as `<file>.bak`.
///
/// # Errors
///
/// As [`save_sequence`].
#[cfg(feature = "rewrite")]
pub fn save_sequence_keeping_comments(
    sequence: &SequenceAsset,
    path: &Path,
) -> Result<(), SequenceError> {
    let old = read_limited(path).or_else(|error| {
        if error.kind() == ErrorKind::NotFound { Ok(Vec::new()) } else { Err(error) }
    })?;
    let new = super::rewrite_sequence(&old, sequence)?;
    if new.drops_comments {
        write_atomically(&unused_sibling(path, "bak"), &old)?;
    }
    Ok(write_sequence_file(path, sequence, &new.bytes)?)
}

/// Copies a file to `<file>.bak`, with a number if that is taken, and gives the copy's path.
///
/// # Errors
///
/// If it cannot be copied.
#[cfg(feature = "rewrite")]
pub fn back_up(path: &Path) -> io::Result<std::path::PathBuf> {
    let copy = unused_sibling(path, "bak");
    fs::copy(path, &copy).map(|_| copy)
}

/// `file` with `.ending` added, and a number before that if the name is taken.
#[cfg(feature = "rewrite")]
pub(crate) fn unused_sibling(file: &Path, ending: &str) -> std::path::PathBuf {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let mut sibling = file.with_file_name(format!("{name}.{ending}"));
    let mut number = 1_u64;
    while sibling.exists() {
        number += 1;
        sibling.set_file_name(format!("{name}.{number}.{ending}"));
    }
    sibling
}

/// Writes `bytes`, which are `sequence` as text. Refuses what could not be read again.
pub(crate) fn write_sequence_file(
    path: &Path,
    sequence: &SequenceAsset,
    bytes: &[u8],
) -> io::Result<()> {
    if bytes.len() > MAX_FILE_BYTES {
        let cause = format!("the file would pass the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
    }
    if may_not_load(sequence) {
        parse_sequence(bytes).map_err(|error| {
            io::Error::new(
                ErrorKind::InvalidData,
                format!("the file would not load again ({error})"),
            )
        })?;
    }
    write_atomically(path, bytes)
}

/// Whether `sequence` has what can be written and yet not read: an odd version, or data that nests deeply.
///
/// Reading takes several times as long as writing, so other files are not tried.
fn may_not_load(sequence: &SequenceAsset) -> bool {
    let mut clips = sequence.tracks.iter().flat_map(|track| &track.clips);
    sequence.version.is_some_and(|version| !(1..=FORMAT_VERSION).contains(&version))
        || clips.any(|clip| nesting(clip.data.as_str()) > MAX_NESTING / 4)
}

/// Reads just enough of an oversized file for the parser to refuse it.
pub(crate) fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    read_up_to(path, MAX_FILE_BYTES)
}

/// At most one byte more than `limit`.
pub(crate) fn read_up_to(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Passes on only a failure to flush that means that the bytes were not stored.
fn unless_unsupported(error: io::Error) -> io::Result<()> {
    /// What Unix calls `EIO`, which has no `ErrorKind`.
    const DEVICE_FAULT: i32 = 5;
    let is_loss = matches!(
        error.kind(),
        ErrorKind::StorageFull
            | ErrorKind::QuotaExceeded
            | ErrorKind::FileTooLarge
            | ErrorKind::StaleNetworkFileHandle
            | ErrorKind::TimedOut
    );
    if is_loss || cfg!(unix) && error.raw_os_error() == Some(DEVICE_FAULT) {
        Err(error)
    } else {
        Ok(())
    }
}

/// Writes beside the file and renames over it, so that it is always the old or the new one.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static DRAFTS: AtomicU32 = AtomicU32::new(0);

    // Through a link, it is the file behind it that gets replaced.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let permissions = fs::metadata(&path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let (draft, mut file) = loop {
        let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
        let draft = path.with_file_name(format!(".director-{number}.tmp"));
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            file => break (draft, file?),
        }
    };
    // A network share may refuse these two, and still hold the file.
    _ = permissions.map(|old| file.set_permissions(old));
    let written = file.write_all(bytes).and_then(|()| file.sync_all().or_else(unless_unsupported));
    drop(file);
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_that_cannot_flush_still_saves_and_a_full_one_does_not() {
        // The first is how macOS says "operation not supported".
        for refusal in [
            io::Error::from_raw_os_error(45),
            ErrorKind::Unsupported.into(),
            ErrorKind::InvalidInput.into(),
        ] {
            assert!(unless_unsupported(refusal).is_ok());
        }
        assert!(unless_unsupported(ErrorKind::StorageFull.into()).is_err());
    }
}
