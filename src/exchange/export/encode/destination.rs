//! Where an export goes: a hidden draft beside it, and then its own place.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use tempfile::TempDir;

use super::ExportError;

const PREFIX: &str = ".director-export-";
/// In each draft folder. It is locked for as long as its export runs.
const LOCK: &str = "lock";
/// Links that are followed, so that a ring of them ends.
const MOST_LINKS: usize = 40;

pub(super) struct Destination {
    /// Behind any links.
    pub path: PathBuf,
    /// Before the folder, since Windows removes no file that is open.
    _lock: File,
    folder: TempDir,
}

/// The file that a write to `path` would reach, even if that does not exist yet.
fn behind_links(path: PathBuf) -> PathBuf {
    let next = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    std::iter::successors(Some(path), next).take(MOST_LINKS).last().unwrap_or_default()
}

fn refuse_read_only(path: &Path) -> Result<(), ExportError> {
    match fs::metadata(path).is_ok_and(|it| it.is_file() && it.permissions().readonly()) {
        true => Err(ExportError::Settings(format!("{} is read-only", path.display()))),
        false => Ok(()),
    }
}

/// Removes the drafts in `folder` whose exports were killed.
fn clear_abandoned(folder: &Path) {
    let is_abandoned = |draft: &fs::DirEntry| match File::open(draft.path().join(LOCK)) {
        Ok(lock) => lock.try_lock().is_ok(),
        // It may only just have been made.
        Err(_) => draft
            .metadata()
            .and_then(|it| it.modified())
            .is_ok_and(|it| it.elapsed().is_ok_and(|age| age > Duration::from_secs(10))),
    };
    let is_draft = |it: &fs::DirEntry| {
        it.file_name().to_string_lossy().starts_with(PREFIX)
            && it.file_type().is_ok_and(|kind| kind.is_dir())
    };
    for draft in
        fs::read_dir(folder).into_iter().flatten().flatten().filter(is_draft).filter(is_abandoned)
    {
        // One that cannot be removed does no harm.
        _ = fs::remove_dir_all(draft.path());
    }
}

impl Destination {
    /// Finds out now whatever would stop the result from being put in place. A folder says which `files` go into it.
    pub fn prepare(
        path: &Path,
        files: Option<&mut dyn Iterator<Item = String>>,
    ) -> Result<Self, ExportError> {
        let path = behind_links(std::path::absolute(path)?);
        let nearest = path.ancestors().find(|place| place.exists()).unwrap_or(&path);
        let is_replaced = nearest == path && files.is_none();
        if nearest.is_dir() == is_replaced {
            let what = if is_replaced { "a folder" } else { "not a folder" };
            return Err(ExportError::Settings(format!("{} is {what}", nearest.display())));
        }
        refuse_read_only(&path)?;
        if let Some(files) = files.filter(|_| path.is_dir()) {
            for name in files {
                refuse_read_only(&path.join(name))?;
            }
        }

        let parent = if is_replaced { path.parent().unwrap_or(&path) } else { nearest };
        clear_abandoned(parent);
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
        let lock = File::create(folder.path().join("unlocked"))?;
        // Where files cannot be locked, no other export can take this lock either.
        _ = lock.lock();
        fs::rename(folder.path().join("unlocked"), folder.path().join(LOCK))?;
        // Trying the names shows whether they are too long, or hold a forbidden letter.
        let names = path.strip_prefix(nearest).unwrap_or(Path::new("")).iter();
        let trial = folder.path().join("names");
        for name in names.filter(|name| *name != "..") {
            let tried = fs::create_dir_all(trial.join(name));
            tried.map_err(|error| {
                ExportError::Settings(format!("the name {name:?} cannot be used: {error}"))
            })?;
        }
        Ok(Self { path, _lock: lock, folder })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A folder that exists keeps its other files, so that several ranges can share it.
    pub fn publish(&self, draft: &Path) -> io::Result<()> {
        let replace = |draft: &Path, path: &Path| {
            if let Ok(old) = fs::metadata(path) {
                fs::set_permissions(draft, old.permissions())?;
            }
            // A link in a folder may lead to another disk.
            fs::rename(draft, path).or_else(|error| match error.kind() {
                io::ErrorKind::CrossesDevices => fs::copy(draft, path).map(drop),
                _ => Err(error),
            })
        };
        if self.path.is_dir() {
            let into_folder = |entry: fs::DirEntry| {
                replace(&entry.path(), &behind_links(self.path.join(entry.file_name())))
            };
            return fs::read_dir(draft)?.try_for_each(|entry| into_folder(entry?));
        }
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        replace(draft, &self.path)
    }
}
