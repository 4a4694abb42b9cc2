//! Whether Bevy can load a glTF file, and if not, what its maker must change.

use std::path::{Path, PathBuf};

use gltf::json::{self, Index, buffer::View};
use serde::Deserialize;

use super::{MAX_GLTF_BYTES, file::File, invalid};
use crate::exchange::interchange::{InterchangeError, extension, read_beside, read_up_to};

/// The extensions that a file may require.
const KNOWN: [&str; 7] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_texture_transform",
];
/// Bytes at the start of an image that say what it is.
const HEADER: usize = 16;
const AS_PNG: &str = "export it with PNG or JPEG images";

/// What a glTF file that Bevy can load is made of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GltfParts {
    /// The place of the scene that it shows first, as in Bevy's label `Scene0`.
    pub scene: usize,
    /// Its buffers and images that are files of their own, as paths from its folder.
    pub files: Vec<PathBuf>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Images {
    images: Vec<Image>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Image {
    name: Option<String>,
    uri: Option<String>,
    buffer_view: Option<Index<View>>,
}

/// Finds what would keep Bevy from showing the level or the model at `path`.
///
/// # Errors
///
/// If it is no glTF file, is compressed in a way that Bevy cannot read, or lacks a file. The message says what to change.
pub fn vet_gltf(path: &Path) -> Result<GltfParts, InterchangeError> {
    if !["glb", "gltf"].contains(&&*extension(path)) {
        return Err(invalid(
            "Bevy reads only glTF; in Blender, choose File > Export > glTF 2.0 (.glb)",
        ));
    }
    let (bytes, load) = (read_up_to(path, MAX_GLTF_BYTES)?, |uri: &str| read_beside(path, uri));
    let mut file = File::parse(&bytes, &load).map_err(|error| match error {
        InterchangeError::Invalid(cause) => invalid(format!("{cause}; export it again")),
        error => error,
    })?;
    if let Some(name) =
        file.root.extensions_required.iter().find(|it| !KNOWN.contains(&it.as_str()))
    {
        return Err(invalid(format!("Bevy cannot read {name}; {}", remedy(name))));
    }
    let scene = file.root.scene.map_or(0, |it| it.value());
    if scene >= file.root.scenes.len() {
        return Err(invalid("it has no scene; export it again with its objects"));
    }
    let Images { images } = json::deserialize::from_slice(&File::split(&bytes)?.0)
        .map_err(|error| invalid(format!("its images cannot be read: {error}")))?;
    let mut files =
        Vec::from_iter(file.root.buffers.iter().filter_map(|it| own_file(it.uri.as_deref()?)));
    files.extend(images.iter().filter_map(|it| own_file(it.uri.as_deref()?)));
    if let Some(missing) = files.iter().find(|it| !path.with_file_name(it).is_file()) {
        return Err(invalid(format!(
            "it needs the file {missing:?}; put that there, or export it as one .glb"
        )));
    }
    for (place, image) in images.iter().enumerate() {
        let header = match (image.buffer_view, image.uri.as_deref().and_then(own_file)) {
            (Some(view), _) => file.first_bytes(view, HEADER)?,
            (_, Some(own)) => {
                crate::sequence::loader::read_up_to(&path.with_file_name(own), HEADER)?
            }
            _ => continue,
        };
        if let Some(fault) = image_fault(&header) {
            let name = image.name.clone().or(image.uri.clone()).unwrap_or(place.to_string());
            return Err(invalid(format!("its image {name:?} {fault}")));
        }
    }
    Ok(GltfParts { scene, files })
}

fn own_file(uri: &str) -> Option<PathBuf> {
    let path = || percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned().into();
    (!uri.starts_with("data:")).then(path)
}

fn remedy(extension: &str) -> &'static str {
    match extension {
        "KHR_draco_mesh_compression" => "export it with Compression turned off",
        "KHR_mesh_quantization" => "unpack it with `gltf-transform dequantize`",
        "KHR_texture_basisu" | "EXT_texture_webp" | "EXT_texture_avif" => AS_PNG,
        "KHR_materials_pbrSpecularGlossiness" => "convert it with `gltf-transform metalrough`",
        _ if extension.contains("meshopt") => {
            "export it without compression, or unpack it with `gltf-transform cp`"
        }
        _ => "export it without that extension",
    }
}

fn image_fault(header: &[u8]) -> Option<String> {
    let fault = match header {
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, ..] => return None,
        // Basis Universal has no Vulkan format of its own.
        [0xab, b'K', b'T', b'X', b' ', b'2', _, _, _, _, _, _, 0, 0, 0, 0, ..] => {
            "is compressed with Basis Universal"
        }
        [0xab, b'K', b'T', b'X', b' ', b'2', ..] => return None,
        _ => "is no PNG, JPEG or KTX2",
    };
    Some(format!("{fault}; {AS_PNG}"))
}
