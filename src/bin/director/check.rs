//! `director check`.

use std::{
    cell::RefCell,
    collections::{HashSet, VecDeque},
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use bevy_director::{
    SequenceAsset,
    cinematography::SetCheck,
    interchange::{Film, find_asset, linked_sequences, missing_translations},
    loader::{EXTENSION, MAX_FILE_BYTES},
    sequence::ProblemSeverity,
    set::Set,
    tracks::TrackKinds,
    voices::{assets_folder, recording_problems},
};
use walkdir::{DirEntry, WalkDir};

use crate::{FAULTY_FILE, Failure, WRONG_USE, level::LevelArguments, say};

#[derive(clap::Args)]
pub struct Check {
    /// Files, or folders to search for .dir.ron files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fails on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Prints one JSON array of {file, line, column, severity, cause}
    #[arg(long)]
    json: bool,
    /// A track kind of the game's own; may be given several times
    #[arg(long = "kind", value_name = "NAME")]
    kinds: Vec<String>,
    /// A language that every file must have, besides those that it has in part; may be given several times
    #[arg(long = "language", value_name = "TAG")]
    languages: Vec<String>,
    #[command(flatten)]
    level: LevelArguments,
}

#[derive(serde::Serialize)]
struct Finding {
    file: String,
    line: usize,
    column: usize,
    severity: String,
    cause: String,
}

impl Finding {
    fn of_file(file: &Path, error: impl ToString) -> Self {
        Self {
            file: file.display().to_string(),
            line: 1,
            column: 1,
            severity: ProblemSeverity::Error.to_string(),
            cause: error.to_string(),
        }
    }
}

/// Adds the files that it plays to `linked`.
fn check_file(
    check: &Check,
    kinds: &TrackKinds,
    set: Option<&Set>,
    file: &Path,
    linked: &mut VecDeque<PathBuf>,
) -> Vec<Finding> {
    let mut bytes = Vec::new();
    if let Err(error) = File::open(file)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
    {
        return vec![Finding::of_file(file, error)];
    }
    let finding = |found: bevy_director::loader::Diagnostic| Finding {
        file: file.display().to_string(),
        line: found.line,
        column: found.column,
        severity: found.severity.to_string(),
        cause: found.cause,
    };
    let whole = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let assets = check.level.assets_for(&whole);
    let find = |asset: &str| find_asset(asset, file, check.level.assets.as_deref());
    let exists = |asset: &str| asset.contains("://") || find(asset).is_some();
    let (linked, refusal) = (RefCell::new(linked), RefCell::new(None));
    let more = |sequence: &SequenceAsset| {
        linked.borrow_mut().extend(linked_sequences(sequence).iter().filter_map(|it| find(it)));
        refusal.replace(Film::nesting_fault(sequence, file, check.level.assets.as_deref()));
        let mut problems = kinds.missing_branch_files(sequence, exists);
        // A file that lies in no assets folder may only have been copied here.
        if assets.is_some() || set.is_some() {
            let mut others = kinds.missing_files(sequence, exists);
            others.retain(|other| problems.iter().all(|known| known.path != other.path));
            problems.extend(others);
        }
        problems.extend(missing_translations(sequence, &check.languages));
        let folder = assets_folder(file, check.level.assets.as_deref());
        problems.extend(recording_problems(sequence, &folder));
        let on_set = |set: &Set| {
            let on_set = SetCheck::new(set).aspects([check.level.narrowest_aspect()]);
            let mut found = assets.iter().fold(on_set, SetCheck::assets).problems(sequence);
            // Files have been looked for above, in more places.
            let files = kinds.missing_files(sequence, |_| false);
            found.retain(|problem| !files.contains(problem));
            found
        };
        problems.extend(set.map_or_else(|| kinds.misspelt_paths(sequence), on_set));
        problems
    };
    let findings = kinds.check_with(&bytes, more).into_iter().map(finding);
    findings.chain(refusal.take().map(|cause| Finding::of_file(file, cause))).collect()
}

impl Check {
    pub fn run(self) -> Result<(), Failure> {
        if let Some(missing) = self.paths.iter().find(|path| !path.exists()) {
            return Err(Failure::of(WRONG_USE, missing, "there is no such file or folder"));
        }
        let mut kinds = TrackKinds::built_in();
        self.kinds.iter().for_each(|name| _ = kinds.allow(name));
        let set = self.level.set()?;
        let (mut findings, mut waiting, mut checked) =
            (Vec::new(), VecDeque::new(), HashSet::new());
        let walk = |path| WalkDir::new(path).follow_links(true).sort_by_file_name();
        let is_wanted = |entry: &DirEntry| {
            entry.depth() == 0 || entry.file_name().to_string_lossy().ends_with(EXTENSION)
        };
        for entry in self.paths.iter().flat_map(walk) {
            match entry {
                Ok(entry) if !entry.path().is_dir() && is_wanted(&entry) => {
                    waiting.push_back(entry.into_path())
                }
                Ok(_) => {}
                Err(error) => {
                    findings.push(Finding::of_file(error.path().unwrap_or(Path::new("")), &error))
                }
            }
        }
        while let Some(file) = waiting.pop_front() {
            if checked.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
                findings.extend(check_file(&self, &kinds, set.as_ref(), &file, &mut waiting));
            }
        }
        let files = checked.len();
        if self.json {
            say(serde_json::json!(findings));
        } else {
            for Finding { file, line, column, severity, cause } in &findings {
                say(format_args!("{file}:{line}:{column}: {severity}: {cause}"));
            }
        }
        let cannot_play =
            findings.iter().any(|finding| finding.severity == ProblemSeverity::Error.to_string());
        let summary = format!("files checked: {files}, problems: {}", findings.len());
        if cannot_play || (self.deny_warnings && (files == 0 || !findings.is_empty())) {
            return Err(Failure(FAULTY_FILE, summary));
        }
        crate::complain(format_args!("{summary}"));
        Ok(())
    }
}
