//! The options that say what a sequence is played in.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_director::{
    cinematography::USUAL_ASPECT,
    interchange::{load_gltf_character, load_gltf_library, load_gltf_set},
    set::Set,
};

use crate::Failure;

#[derive(clap::Args)]
pub struct LevelArguments {
    /// The level, as a .glb or .gltf file whose node names are the entities' names
    #[arg(long, value_name = "FILE")]
    set: Option<PathBuf>,
    /// A character that is not in the set's file, as Knight=knight.glb, or with its place and yaw as
    /// Knight=knight.glb@0,0,6,180; may be given several times
    #[arg(long, value_name = "NAME=FILE", value_parser = role, requires = "set")]
    cast: Vec<Role>,
    /// A .glb or .gltf file whose clips the game offers to all in its ClipLibrary; may be given several times
    #[arg(long, value_name = "FILE", requires = "set")]
    library: Vec<PathBuf>,
    /// The axis that all the set's figures face: -z, +z, -x or +x [default: as each one's skeleton does, or else +z]
    #[arg(long, value_name = "AXIS", value_parser = axis, allow_hyphen_values = true)]
    forward: Option<Dir3>,
    /// A screen that the game ships on, such as 16:9 or 2.39; may be given several times [default: 16:9]
    #[arg(long = "aspect", value_name = "W:H", value_parser = aspect, value_delimiter = ',')]
    aspects: Vec<f32>,
    /// The assets folder [default: the one called "assets" that the sequence lies in]
    #[arg(long, value_name = "FOLDER")]
    pub assets: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Role {
    pub name: String,
    pub model: PathBuf,
    pub place: Option<Transform>,
}

pub fn role(text: &str) -> Result<Role, &'static str> {
    let (name, rest) =
        (text.split_once('=').filter(|(name, rest)| !name.is_empty() && !rest.is_empty()))
            .ok_or("write it as Knight=knight.glb")?;
    // A file's own name may have an @ in it.
    let Some((model, place)) =
        rest.rsplit_once('@').filter(|_| !crate::info::is_model(rest.as_ref()))
    else {
        return Ok(Role { name: name.into(), model: rest.into(), place: None });
    };
    let number = |text: &str| text.trim().parse().ok().filter(|it: &f32| it.is_finite());
    let (at, yaw) = match place.split(',').map(number).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[x, y, z]) => (Vec3::new(x, y, z), 0.0),
        Some(&[x, y, z, yaw]) => (Vec3::new(x, y, z), yaw),
        _ => return Err("write a place as @x,y,z or @x,y,z,yaw"),
    };
    let place =
        Transform::from_translation(at).with_rotation(Quat::from_rotation_y(yaw.to_radians()));
    Ok(Role { name: name.into(), model: model.into(), place: Some(place) })
}

fn axis(text: &str) -> Result<Dir3, &'static str> {
    match text.to_lowercase().trim_start_matches('+') {
        "z" => Ok(Dir3::Z),
        "-z" => Ok(Dir3::NEG_Z),
        "x" => Ok(Dir3::X),
        "-x" => Ok(Dir3::NEG_X),
        _ => Err("it must be -z, +z, -x or +x"),
    }
}

fn aspect(text: &str) -> Result<f32, &'static str> {
    let (width, height) = text.split_once([':', 'x', '/']).unwrap_or((text, "1"));
    let ratio =
        width.trim().parse::<f32>().ok().zip(height.trim().parse::<f32>().ok()).map(|(x, y)| x / y);
    ratio.filter(|ratio| (0.1..=10.0).contains(ratio)).ok_or("write it as 16:9 or 2.39")
}

impl LevelArguments {
    pub fn set(&self) -> Result<Option<Set<'static>>, Failure> {
        let Some(path) = &self.set else { return Ok(None) };
        let mut set = load_gltf_set(path).map_err(|error| Failure::of_import(path, error))?;
        // Those who have a place come first, so that the others are put near them.
        let (placed, others): (Vec<_>, Vec<_>) =
            self.cast.iter().partition(|role| role.place.is_some() || set.has(&role.name));
        for Role { name, model, place } in placed.into_iter().chain(others) {
            let character =
                load_gltf_character(model).map_err(|error| Failure::of_import(model, error))?;
            set = set.with_actor(name, character, *place);
        }
        let load = |file: &PathBuf| {
            load_gltf_library(file).map_err(|error| Failure::of_import(file, error))
        };
        let set = set.with_library(&self.library.iter().map(load).collect::<Result<_, _>>()?);
        Ok(Some(self.forward.into_iter().fold(set, Set::facing)))
    }

    pub fn narrowest_aspect(&self) -> f32 {
        self.aspects.iter().copied().reduce(f32::min).unwrap_or(USUAL_ASPECT)
    }

    /// The stated folder, or else the nearest above `file` that has Bevy's usual name for it.
    pub fn assets_for(&self, file: &Path) -> Option<PathBuf> {
        self.assets.as_deref().or_else(|| assets_above(file)).map(Path::to_owned)
    }
}

pub fn assets_above(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| folder.ends_with("assets"))
}
