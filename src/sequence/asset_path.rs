//! The paths by which a sequence names other files.

use bevy::asset::AssetPath;

/// `text` as a path within the assets folder, or why it is none.
pub(crate) fn asset_path(text: &str) -> Result<AssetPath<'static>, String> {
    match AssetPath::try_parse(text) {
        _ if text.is_empty() => Err("the clip names no file".into()),
        Err(error) => Err(format!("{text:?} is not an asset path: {error}")),
        Ok(path) if path.is_unapproved() => Err(format!("{text:?} lies outside the assets folder")),
        Ok(path) => Ok(path.into_owned()),
    }
}

pub(crate) fn is_gltf(path: &str) -> bool {
    let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
    ["glb", "gltf"].iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// The file and the clip, if `anim` is as `"animations/library.glb#Dance"`. With no clip, it means the file's first.
pub(crate) fn file_and_clip(anim: &str) -> Option<(&str, &str)> {
    Some(anim.split_once('#').unwrap_or((anim, ""))).filter(|(file, _)| is_gltf(file))
}
