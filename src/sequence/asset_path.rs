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
