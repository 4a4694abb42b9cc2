//! Bringing a model from elsewhere on the disk into the assets folder, since a sequence can name no other file.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use super::{InterchangeError, MAX_GLTF_BYTES, invalid, read_up_to, vet_gltf};
use crate::sequence::loader::write_atomically;

/// The asset path of the file at `path`, if that lies in the `assets` folder.
///
/// # Errors
///
/// If it does, and has a name that no asset path can hold.
pub fn path_in_assets(path: &Path, assets: &Path) -> Result<Option<String>, InterchangeError> {
    let inside = |whole: fn(&Path) -> std::io::Result<PathBuf>| {
        Some(whole(path).ok()?.strip_prefix(whole(assets).ok()?).ok()?.to_owned())
            .filter(|it| stays_inside(it))
    };
    let found = inside(|it| std::path::absolute(it)).or_else(|| inside(Path::canonicalize));
    let text = |path: PathBuf| {
        let text = path.to_str().filter(|it| !it.contains('#'));
        let text = text.ok_or_else(|| {
            invalid("Bevy cannot load a path that has a # in it, or is not Unicode; rename it")
        })?;
        Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
    };
    found.map(text).transpose()
}

pub(super) fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// The asset path of the glTF model at `path`. One that lies outside `assets` is first copied, with its buffers and images,
/// into a folder of its own under `models`. No file that differs is replaced.
///
/// # Errors
///
/// As [`vet_gltf`] and [`path_in_assets`], and if it cannot be copied.
pub fn bring_model(path: &Path, assets: &Path) -> Result<String, InterchangeError> {
    let files = vet_gltf(path)?.files;
    if let Some(inside) = path_in_assets(path, assets)? {
        return Ok(inside);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().replace('#', "_");
    let stem = name.rsplit_once('.').map_or(&*name, |it| it.0).trim_matches('.');
    let is_free = |folder: &String| {
        let copy = assets.join(folder).join(&name);
        let is_same = |(from, to): (PathBuf, PathBuf)| fs::read(from).ok() == fs::read(to).ok();
        !assets.join(folder).exists() || pairs(path, &copy, &files).all(is_same)
    };
    let mut folders =
        (1..).map(|n| if n == 1 { format!("models/{stem}") } else { format!("models/{stem}-{n}") });
    let inside = format!("{}/{name}", folders.find(is_free).unwrap_or_default());
    copy_model(path, &assets.join(&inside)).map(|()| inside)
}

/// Copies the glTF file at `from` over the one at `to`, with its buffers and images.
///
/// # Errors
///
/// As [`vet_gltf`], and if it needs a file from outside its folder, or cannot be copied.
pub fn copy_model(from: &Path, to: &Path) -> Result<(), InterchangeError> {
    let files = vet_gltf(from)?.files;
    if let Some(far) = files.iter().find(|it| !stays_inside(it)) {
        return Err(invalid(format!(
            "it needs {far:?}, which lies outside its folder; export it as one .glb"
        )));
    }
    pairs(from, to, &files)
        .try_for_each(|(from, to)| Ok(write_atomically(&to, &read_up_to(&from, MAX_GLTF_BYTES)?)?))
}

/// Each file of a model and its copy. The model's own comes last, so that it never lacks the others.
fn pairs(from: &Path, to: &Path, files: &[PathBuf]) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    let beside = files.iter().map(|it| (from.with_file_name(it), to.with_file_name(it)));
    beside.chain([(from.to_owned(), to.to_owned())])
}
