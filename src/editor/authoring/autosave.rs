//! This editor's own autosave file, which no other editor takes or writes over.

use std::{
    fs::{self, File, TryLockError},
    hash::BuildHasher,
    path::{self, Path, PathBuf},
    sync::Arc,
};

use bevy::platform::hash::FixedHasher;

use super::{
    folder::file_name,
    history::Snapshot,
    jobs::{Job, SMALL_FILE},
};
use crate::sequence::loader::{to_ron_string, write_sequence_file};

pub(super) const ENDING: &str = "autosave";

/// The right to an autosave. The system takes it away when its process ends, however that happens.
#[derive(Debug)]
pub(super) struct Claim {
    pub path: PathBuf,
    /// The autosave cannot be its own lock, since each write replaces it with another file.
    _lock: Option<File>,
}

impl Claim {
    /// `None` if a running editor has it. Where locks cannot be had, every claim is granted.
    pub fn of(path: &Path) -> Option<Self> {
        // By the nearest folder that exists, since the sequences' own may be made only later.
        let whole = path::absolute(path).unwrap_or_else(|_| path.into());
        let real = whole.ancestors().skip(1).find_map(|folder| {
            Some(folder.canonicalize().ok()?.join(whole.strip_prefix(folder).ok()?))
        });
        let name = format!("bevy_director-{:016x}.lock", FixedHasher.hash_one(real));
        let lock = std::env::temp_dir().join(name);
        let lock = File::open(&lock).or_else(|_| File::create(&lock)).ok();
        let is_taken =
            matches!(lock.as_ref().map(File::try_lock), Some(Err(TryLockError::WouldBlock)));
        (!is_taken).then(|| Self { path: path.into(), _lock: lock })
    }

    /// The first name beside `file` that neither an earlier run nor a running editor has.
    fn beside(file: &Path) -> Option<Self> {
        let numbers = (2_u32..).map(|number| format!(".{number}"));
        let names = [String::new()].into_iter().chain(numbers);
        names
            .map(|number| file.with_file_name(format!("{}{number}.{ENDING}", file_name(file))))
            .find_map(|path| Self::of(&path).filter(|_| !path.exists()))
    }
}

#[derive(Debug, Default)]
pub(super) struct Autosave {
    /// First, so that a write is over before the claim is given up.
    job: Job<Result<u64, String>>,
    claim: Option<Claim>,
    /// The revision of the sequence that the file holds.
    pub revision: Option<u64>,
}

/// The first line of an autosave, by which the file that it was made from is known again.
pub(super) fn heading_for(base: &[u8]) -> String {
    format!("// Unsaved changes to the file whose hash is {:016x}.\n", FixedHasher.hash_one(base))
}

impl Autosave {
    /// An earlier run's autosave, which holds the sequence at `revision`.
    pub fn taken_over(claim: Claim, revision: u64) -> Self {
        Self { job: Job::default(), claim: Some(claim), revision: Some(revision) }
    }

    pub fn path(&self) -> Option<&Path> {
        self.claim.as_ref().map(|claim| &*claim.path)
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_busy()
    }

    /// Starts to write `document`, which was made from the file `file` with the contents `base`.
    pub fn write(
        &mut self,
        file: &Path,
        base: Option<Arc<[u8]>>,
        document: Snapshot,
        revision: u64,
    ) {
        self.claim = self.claim.take().or_else(|| Claim::beside(file));
        let Some(path) = self.path().map(Path::to_owned) else { return };
        let bytes = document.size_up_to(SMALL_FILE).max(base.as_ref().map_or(0, |base| base.len()));
        self.job.start(bytes, move || {
            let sequence = document.to_sequence();
            let text = to_ron_string(&sequence).map_err(|error| error.to_string())?;
            let text = base.as_deref().map(heading_for).unwrap_or_default() + &text;
            write_sequence_file(&path, &sequence, text.as_bytes())
                .map(|()| revision)
                .map_err(|error| error.to_string())
        });
    }

    /// Takes in a write that is over, or with `waits` any write. Gives the cause if it failed.
    pub fn collect(&mut self, waits: bool) -> Result<(), String> {
        let written = self.job.collect(waits);
        written.map_or(Ok(()), |written| written.map(|revision| self.revision = Some(revision)))
    }

    pub fn discard(&mut self) {
        self.job.collect(true);
        if let Some(claim) = std::mem::take(self).claim {
            // One that stays behind is only offered back once more.
            let _ = fs::remove_file(&claim.path);
        }
    }
}
