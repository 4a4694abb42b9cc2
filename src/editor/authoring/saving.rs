//! Writing the sequence's file. It needs nothing of the session, so that it can run off the frame.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    folder::{bare_name, file_name},
    history::Snapshot,
};
use crate::sequence::{
    SequenceAsset,
    loader::{
        read_limited, rewrite_sequence, unused_sibling, write_atomically, write_sequence_file,
    },
};

/// The file that the sequence was last read from or written to, as it was then.
#[derive(Clone, Debug, Default)]
pub(super) struct Origin {
    pub path: PathBuf,
    pub bytes: Arc<[u8]>,
    /// The `name` in the file, if the sequence was named after the file instead.
    pub own_name: Option<String>,
    /// Its reload was undone, so the sequence no longer holds what someone wrote there.
    pub is_undone: bool,
    /// It is known to hold nothing of an author's, so a save need not read it.
    pub is_in_our_layout: bool,
}

impl Origin {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.to_owned(), bytes: bytes.into(), ..Self::default() }
    }

    pub fn is_named(&self, name: &str) -> bool {
        bare_name(&file_name(&self.path)) == name
    }
}

pub(super) struct Save {
    pub path: PathBuf,
    pub document: Snapshot,
    pub origin: Option<Origin>,
    pub has_changes: bool,
    /// Whether it may replace a file that is not the sequence's own. That is then kept as a backup.
    pub may_replace: bool,
}

#[derive(Debug)]
pub(super) enum Saved {
    Written {
        document: Snapshot,
        origin: Origin,
        /// As a game now loads it.
        asset: Box<SequenceAsset>,
        /// What became of the old file, as the end of a sentence.
        note: String,
    },
    Unchanged,
    /// Another file is in the way.
    NeedsConsent,
}

impl Save {
    /// Or else the cause of the failure.
    pub fn run(self) -> Result<Saved, String> {
        let Self { path, document, origin, .. } = self;
        let old = match read_limited(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            old => Some(old.map_err(|error| error.to_string())?),
        };
        let own =
            origin.as_ref().filter(|it| it.path == path && Some(&*it.bytes) == old.as_deref());
        match (own, &old) {
            (Some(_), _) if !self.has_changes => return Ok(Saved::Unchanged),
            (None, Some(_)) if !self.may_replace => return Ok(Saved::NeedsConsent),
            _ => {}
        }
        let mut sequence = document.to_sequence();
        let named = origin.as_ref().filter(|origin| origin.is_named(&sequence.name));
        let own_name = named.and_then(|origin| origin.own_name.clone());
        sequence.name = own_name.clone().unwrap_or(sequence.name);
        // A sequence keeps the layout of the file that it came from, under any name.
        let handwritten = origin.as_ref().filter(|origin| !origin.is_in_our_layout);
        let source = handwritten.map_or(&[][..], |origin| &origin.bytes);
        let new = rewrite_sequence(source, &sequence).map_err(|error| error.to_string())?;

        let (holds_old, mut note) = (own.is_some_and(|own| !own.is_undone), String::new());
        if let Some(old) = old.filter(|_| !holds_old || new.drops_comments) {
            let backup = unused_sibling(&path, "bak");
            write_atomically(&backup, &old)
                .map_err(|error| format!("no backup could be made ({error})"))?;
            let what = if holds_old {
                "Some comments had no place left, so the old file"
            } else {
                "The old file"
            };
            note = format!(". {what} is kept as {}", file_name(&backup));
        }
        write_sequence_file(&path, &sequence, &new.bytes).map_err(|error| error.to_string())?;
        let origin = Origin {
            own_name,
            is_in_our_layout: new.is_in_our_layout,
            ..Origin::new(&path, new.bytes)
        };
        Ok(Saved::Written { document, origin, asset: Box::new(sequence), note })
    }
}
