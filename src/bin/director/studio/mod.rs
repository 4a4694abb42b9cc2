//! `director edit` and `director render`: a thin game that is only a level, its light and a camera.

mod app;
mod cast;
mod edit;
mod export_options;
mod folders;
mod lighting;
mod reload;
mod render;
mod stage;

pub use edit::EditArguments;
pub use render::RenderArguments;

use std::path::{Path, PathBuf};

use bevy_director::{
    SequenceAsset,
    draft::{DraftOptions, Sounds, Style, draft_screenplay, missing_speakers, read_screenplay},
    loader::EXTENSION,
};

use crate::{
    FAULTY_FILE, Failure,
    level::{Role, role},
    name_for, warn_of,
};
use cast::Cast;

/// What both commands are played with.
#[derive(clap::Args)]
struct Company {
    /// The level, as a .glb or .gltf file [default: an empty stage]
    #[arg(long, value_name = "FILE")]
    set: Option<PathBuf>,
    /// A character's model, as Knight=knight.glb, or with its place and yaw as Knight=knight.glb@0,0,6,180; may be given
    /// several times [default: its stand-in in the sequence, or else a mannequin]
    #[arg(long, value_name = "NAME=FILE", value_parser = role)]
    cast: Vec<Role>,
    /// A .glb or .gltf file whose clips all may borrow; may be given several times
    #[arg(long, value_name = "FILE")]
    library: Vec<PathBuf>,
    /// The assets folder [default: the one called "assets" that the sequence or the level lies in, or else this folder]
    #[arg(long, value_name = "FOLDER")]
    assets: Option<PathBuf>,
    /// For a screenplay, picks one of many takes
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// For a screenplay, the pace and the closeness of the shots [default: calm]
    #[arg(long, value_enum)]
    style: Option<Style>,
}

/// Any other file that is given as the scene is taken for a screenplay.
fn is_sequence(path: &Path) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(".ron")
}

impl Company {
    /// The screenplay at `path`, staged, cut and lit, with `cast` as its stand-ins. A speaker who is missing is added to that.
    fn draft(
        &self,
        path: &Path,
        cast: &mut Cast,
        assets: &Path,
        aspect: f32,
    ) -> Result<SequenceAsset, Failure> {
        let failure = |error| Failure::of(FAULTY_FILE, path, error);
        let (text, guesses) =
            read_screenplay(path).map_err(|error| Failure::of_import(path, error))?;
        cast.add_mannequins(missing_speakers(&text, cast.set()).map_err(failure)?)?;
        let options = DraftOptions::default()
            .seed(self.seed)
            .style(self.style.unwrap_or_default())
            .aspect(aspect)
            .lights_faces(true)
            .sounds(Sounds::in_folder(assets));
        let draft = draft_screenplay(&text, &cast.set_with_clips(), &options).map_err(failure)?;
        guesses.iter().chain(&draft.notices).for_each(|notice| warn_of(path, notice));
        let mut sequence = draft.sequence;
        if sequence.name == "draft" {
            sequence.name = name_for(&path.with_extension(&EXTENSION[1..]));
        }
        cast.write_into(&mut sequence);
        Ok(sequence)
    }
}
