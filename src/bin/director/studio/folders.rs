//! Where the studio's files lie. The shell's paths may lead anywhere, and Bevy's start at a folder.

use std::path::{Path, PathBuf, absolute};

use bevy::{
    asset::io::{
        AssetReader, AssetReaderError, AssetSourceBuilder, AssetSourceId, PathStream, Reader,
        file::FileAssetReader,
    },
    prelude::*,
};
use bevy_director::{
    SequenceAsset,
    interchange::{find_asset, path_in_assets},
    tracks::TrackKinds,
};
use tempfile::TempDir;

use super::Company;
use crate::{FAULTY_FILE, Failure, WRONG_USE, level::assets_above};

pub struct Folders {
    /// Where a sequence's paths start.
    pub assets: PathBuf,
    /// For what a render makes on its way. It lies over the assets, which are never written to.
    pub scratch: TempDir,
    /// The tops of the disks that hold other files.
    disks: Vec<PathBuf>,
}

impl Folders {
    /// `scene` is the path that was given, with the sequence there if there is one.
    pub fn find(
        company: &Company,
        scene: Option<(&Path, Option<&SequenceAsset>)>,
    ) -> Result<Self, Failure> {
        let failure = |error| Failure(FAULTY_FILE, format!("error: {error}"));
        if let Some(folder) = company.assets.as_deref().filter(|it| !it.is_dir()) {
            return Err(Failure::of(WRONG_USE, folder, "there is no such folder"));
        }
        let here = std::env::current_dir().map_err(failure)?;
        let above = |file: &Path| Some(assets_above(&absolute(file).ok()?)?.to_owned());
        let of_scene = scene
            .and_then(|(path, sequence)| above(path).or_else(|| holding_files(path, sequence?)));
        let mut models = company.set.iter().chain(company.cast.iter().map(|it| &it.model));
        let beside = || {
            absolute(scene?.0)
                .ok()?
                .parent()
                .filter(|it| !it.starts_with(&here))
                .map(Path::to_owned)
        };
        let assets = (company.assets.clone().or(of_scene))
            .or_else(|| models.find_map(|it| above(it)))
            .or_else(beside)
            .unwrap_or(here);
        let scratch = tempfile::Builder::new()
            .prefix("director")
            .rand_bytes(16)
            .tempdir()
            .map_err(failure)?;
        Ok(Self { assets: absolute(assets).map_err(failure)?, scratch, disks: Vec::new() })
    }

    /// The asset path by which this run alone can load a file from anywhere.
    pub fn for_this_run(&mut self, file: &Path) -> Result<String, Failure> {
        let failure = |error| Failure::of_import(file, error);
        let whole = file.canonicalize().map_err(|error| failure(error.into()))?;
        let disk = whole.ancestors().last().unwrap_or(&whole).to_owned();
        let inside = path_in_assets(&whole, &disk).map_err(failure)?.unwrap_or_default();
        let place = self.disks.iter().position(|it| *it == disk).unwrap_or(self.disks.len());
        self.disks.extend((place == self.disks.len()).then_some(disk));
        Ok(format!("{}://{inside}", self.source(place)))
    }

    /// No sequence can guess it, and so none can reach outside the assets folder by it.
    fn source(&self, disk: usize) -> String {
        format!("{}{disk}", self.scratch.path().file_name().unwrap_or_default().display())
    }

    /// It must come before Bevy's `AssetPlugin`.
    pub fn register(&self, app: &mut App) {
        for (place, disk) in self.disks.iter().cloned().enumerate() {
            let source = AssetSourceBuilder::new(move || Box::new(FileAssetReader::new(&disk)));
            app.register_asset_source(self.source(place), source);
        }
        let folders = [self.scratch.path().to_owned(), self.assets.clone()];
        let layered = move || Box::new(Layered(folders.each_ref().map(FileAssetReader::new))) as _;
        app.register_asset_source(AssetSourceId::Default, AssetSourceBuilder::new(layered));
    }
}

/// The folder above the sequence at `path` from which a file that it names is found.
fn holding_files(path: &Path, sequence: &SequenceAsset) -> Option<PathBuf> {
    TrackKinds::built_in().files(sequence).into_iter().find_map(|(_, asset)| {
        let found = find_asset(&asset, path, None)?;
        found.ancestors().nth(Path::new(&asset).components().count()).map(Path::to_owned)
    })
}

/// Reads from the first folder what is there, and all else from the second.
struct Layered([FileAssetReader; 2]);

impl AssetReader for Layered {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.0[usize::from(!self.0[0].root_path().join(path).is_file())].read(path).await
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.0[1].read_meta(path).await
    }

    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        self.0[1].read_directory(path).await
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        self.0[1].is_directory(path).await
    }
}
