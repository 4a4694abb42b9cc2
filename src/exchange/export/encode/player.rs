//! The page's player: our TypeScript and three.js, bundled once into the user's cache.

use std::{fs, io::ErrorKind, path::PathBuf};

use super::{ExportError, Frames};
use crate::dialogue::translations::derived_id;
use crate::exchange::program::Running;

macro_rules! sources {
    ($($path:literal),*) => {
        &[$(($path, include_str!(concat!("../../../../web/", $path)))),*]
    };
}

const SOURCES: &[(&str, &str)] = sources![
    "package.json",
    "package-lock.json",
    "src/address.ts",
    "src/blending.ts",
    "src/captions.ts",
    "src/controls.ts",
    "src/curve.ts",
    "src/dom.ts",
    "src/film.ts",
    "src/keys.ts",
    "src/lighting.ts",
    "src/look.ts",
    "src/main.ts",
    "src/notes.ts",
    "src/picture.ts",
    "src/player.ts",
    "src/playhead.ts",
    "src/scene.ts",
    "src/shading.ts",
    "src/sound.ts",
    "src/strip.ts"
];

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const STEPS: [&[&str]; 2] =
    [&["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"], &["run", "build"]];

/// The player's script. The first call needs `npm` and the network.
pub(super) fn script(frames: &Frames) -> Result<String, ExportError> {
    let cache = std::env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|it| it.is_absolute())
        .or_else(dirs::cache_dir);
    let cache = cache
        .ok_or_else(|| {
            ExportError::Player("this user has no cache folder; set XDG_CACHE_HOME".into())
        })?
        .join("bevy_director");
    let built = cache
        .join(derived_id("player", &Vec::from_iter(SOURCES.iter().map(|(_, text)| *text))) + ".js");
    if let Some(script) = fs::read_to_string(&built).ok().filter(|script| !script.is_empty()) {
        return Ok(script);
    }
    fs::create_dir_all(&cache)?;
    let folder = tempfile::Builder::new().prefix("player-build-").tempdir_in(&cache)?;
    fs::create_dir(folder.path().join("src"))?;
    SOURCES.iter().try_for_each(|(path, text)| fs::write(folder.path().join(path), text))?;
    for step in STEPS {
        let npm = Running::start(NPM.as_ref(), step.iter().copied(), folder.path());
        let npm = npm.map_err(|error| {
            if error.kind() == ErrorKind::NotFound { ExportError::NoNpm } else { error.into() }
        })?;
        npm.finish(|| frames.check())?.map_err(ExportError::Player)?;
    }
    fs::rename(folder.path().join("player.js"), &built)?;
    Ok(fs::read_to_string(built)?)
}
