//! Bevy's materials and textures as glTF's.

use std::collections::HashMap;

use bevy::{
    asset::{ReflectAsset, ReflectHandle, UntypedAssetId},
    ecs::archetype::ArchetypeId,
    image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    mesh::UvChannel,
    prelude::*,
    reflect::ReflectRef,
    render::render_resource::TextureFormat,
};
use serde_json::{Value, json};

use super::{
    curve::{Curve, Frame, Mixing},
    glb::Glb,
    stage::label,
};
use crate::exchange::export::notices::Notices;

/// That of the game's `ImagePlugin`, which only the render world keeps.
#[derive(Resource)]
pub(in crate::exchange::export) struct DefaultSampler(pub ImageSamplerDescriptor);

pub(super) struct Material {
    own: StandardMaterial,
    /// Where its colours are sampled from.
    asset: Option<AssetId<StandardMaterial>>,
    /// From 0 to 1, as shares of the brightness that each has at first.
    pub base_color: Curve,
    pub emissive: Curve,
}

#[derive(Default)]
pub(super) struct Materials {
    pub all: Vec<Material>,
    places: HashMap<UntypedAssetId, usize>,
    images: HashMap<AssetId<Image>, Image>,
    /// For entities that have no `StandardMaterial`, the component that holds theirs.
    custom: HashMap<ArchetypeId, Option<ReflectComponent>>,
}

fn brightness(color: LinearRgba) -> f32 {
    Some(color.to_vec3().max_element().max(1.0)).filter(|it| it.is_finite()).unwrap_or(1.0)
}

fn share(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

fn textures(material: &StandardMaterial) -> [(&Option<Handle<Image>>, &UvChannel); 5] {
    [
        (&material.base_color_texture, &material.base_color_channel),
        (&material.metallic_roughness_texture, &material.metallic_roughness_channel),
        (&material.normal_map_texture, &material.normal_map_channel),
        (&material.occlusion_texture, &material.occlusion_channel),
        (&material.emissive_texture, &material.emissive_channel),
    ]
}

/// The standard material that a custom one extends, or else one of its first colour.
fn nearest_look(asset: &dyn PartialReflect) -> Option<StandardMaterial> {
    let ReflectRef::Struct(fields) = asset.reflect_ref() else { return None };
    fields.iter_fields().find_map(|(_, field)| {
        let color = field
            .try_downcast_ref::<Color>()
            .copied()
            .or(field.try_downcast_ref::<LinearRgba>().map(|it| Color::from(*it)));
        field.try_downcast_ref::<StandardMaterial>().cloned().or(color.map(StandardMaterial::from))
    })
}

impl Materials {
    /// The place of the material of `entity`. With none, Bevy does not draw it either.
    pub fn of(&mut self, world: &World, entity: EntityRef, notices: &Notices) -> Option<usize> {
        if let Some(id) = entity.get::<MeshMaterial3d<StandardMaterial>>().map(|it| it.id()) {
            let own = world.get_resource::<Assets<StandardMaterial>>()?.get(id)?;
            let known = self.places.get(&id.untyped()).copied();
            return Some(known.unwrap_or_else(|| self.add(world, id.untyped(), own.clone())));
        }
        let registry = world.resource::<AppTypeRegistry>().read();
        let holder = self.custom.entry(entity.archetype().id()).or_insert_with(|| {
            let mut all = registry.iter_with_data::<ReflectComponent>();
            let is_material = |it: &bevy::reflect::TypeRegistration| {
                it.type_info().type_path_table().ident() == Some("MeshMaterial3d")
            };
            all.find(|(it, _)| is_material(it) && entity.contains_type_id(it.type_id()))
                .map(|(_, it)| it.clone())
        });
        let holder = holder.as_ref()?.reflect(entity)?;
        let field =
            holder.reflect_ref().as_tuple_struct().ok()?.field(0)?.try_as_reflect()?.as_any();
        let handles = registry.get_type_data::<ReflectHandle>(field.type_id());
        let handle = handles.and_then(|it| it.downcast_handle_untyped(field));
        // Materials that cannot be read share one stand-in for each type.
        let unread = UntypedAssetId::Uuid { type_id: field.type_id(), uuid: default() };
        let id = handle.map_or(unread, |handle| handle.id());
        if let Some(place) = self.places.get(&id) {
            return Some(*place);
        }
        let asset =
            registry.get_type_data::<ReflectAsset>(id.type_id()).and_then(|it| it.get(world, id));
        let look = asset.and_then(|asset| nearest_look(asset.as_partial_reflect()));
        let how = match (&look, asset) {
            (Some(_), _) => "without its own shader",
            (None, Some(_)) => "in plain grey",
            (None, None) => {
                "in plain grey (`register_asset_reflect` would let its colours be read)"
            }
        };
        notices.add(format!(
            "{} has a {}, and is drawn {how}",
            label(world, entity.id()),
            holder.reflect_short_type_path()
        ));
        Some(self.add(world, id, look.unwrap_or_else(|| Color::srgb(0.6, 0.6, 0.6).into())))
    }

    fn add(&mut self, world: &World, id: UntypedAssetId, own: StandardMaterial) -> usize {
        for handle in textures(&own).into_iter().filter_map(|(handle, _)| handle.as_ref()) {
            if let Some(image) =
                world.get_resource::<Assets<Image>>().and_then(|all| all.get(handle))
            {
                let copy = self.images.entry(handle.id()).or_insert_with(|| image.clone());
                if let (ImageSampler::Default, Some(DefaultSampler(usual))) =
                    (&copy.sampler, world.get_resource())
                {
                    copy.sampler = ImageSampler::Descriptor(usual.clone());
                }
            }
        }
        let [base_color, emissive] = [(); 2].map(|()| Curve::new(Mixing::Linear(2e-3)));
        self.all.push(Material { own, asset: id.try_typed().ok(), base_color, emissive });
        *self.places.entry(id).or_insert(self.all.len() - 1)
    }

    pub fn sample(&mut self, world: &World, frame: Frame) {
        for Material { own, asset, base_color, emissive } in &mut self.all {
            let now = asset
                .and_then(|id| world.get_resource::<Assets<StandardMaterial>>()?.get(id))
                .unwrap_or(own);
            let (color, first) = (now.base_color.to_linear(), own.base_color.to_linear());
            let color = (color.to_vec3() / brightness(first)).extend(color.alpha);
            let glow = now.emissive.to_vec3() / brightness(own.emissive);
            base_color.push(frame, &color.map(share).to_array());
            emissive.push(frame, &glow.map(share).to_array());
        }
    }

    pub fn settle(&mut self) {
        self.all
            .iter_mut()
            .flat_map(|it| [&mut it.base_color, &mut it.emissive])
            .for_each(Curve::settle);
    }

    pub fn is_opaque(&self, material: usize) -> bool {
        let own = &self.all[material].own;
        own.alpha_mode == AlphaMode::Opaque && own.specular_transmission == 0.0
    }

    /// How many sets of texture coordinates a mesh with this material needs.
    pub fn uv_sets(&self, material: usize) -> usize {
        let used =
            textures(&self.all[material].own).into_iter().filter(|(handle, _)| handle.is_some());
        used.map(|(_, channel)| 1 + usize::from(*channel == UvChannel::Uv1)).max().unwrap_or(0)
    }

    /// Each gets the place in the file that it has here.
    pub fn write(&self, glb: &mut Glb, notices: &Notices) {
        let mut written = HashMap::new();
        for Material { own, base_color, emissive, .. } in &self.all {
            let [color, roughness, normal, occlusion, glow] = textures(own).map(|(handle, channel)| {
                let handle = handle.as_ref()?;
                let index = *written.entry(handle.id()).or_insert_with(|| {
                    let index = self.images.get(&handle.id()).and_then(|image| write_texture(glb, image));
                    let name = handle.path().map_or("a texture".into(), |path| format!("the texture {:?}", path.to_string()));
                    index.is_none().then(|| notices.add(format!("{name} is compressed, or is kept only on the GPU, and is left out")));
                    index
                });
                let mut info = json!({"index": index?, "texCoord": usize::from(*channel == UvChannel::Uv1)});
                if own.uv_transform != default() && own.uv_transform.is_finite() && own.uv_transform.matrix2.determinant() != 0.0 {
                    let (scale, angle, offset) = own.uv_transform.to_scale_angle_translation();
                    glb.extend(&mut info, "KHR_texture_transform", json!({"offset": offset, "rotation": -angle, "scale": scale}));
                }
                Some(info)
            });
            let (mode, cutoff) = match own.alpha_mode {
                AlphaMode::Opaque => ("OPAQUE", None),
                AlphaMode::Mask(cutoff) => ("MASK", Some(share(cutoff))),
                AlphaMode::AlphaToCoverage => ("MASK", Some(0.5)),
                _ => ("BLEND", None),
            };
            let mut material = json!({
                "pbrMetallicRoughness": {
                    "baseColorFactor": base_color.key(0), "baseColorTexture": color, "metallicRoughnessTexture": roughness,
                    "metallicFactor": share(own.metallic), "roughnessFactor": share(own.perceptual_roughness),
                },
                "normalTexture": normal, "occlusionTexture": occlusion, "emissiveTexture": glow, "emissiveFactor": emissive.key(0),
                "alphaMode": mode, "alphaCutoff": cutoff, "doubleSided": own.cull_mode != Some(bevy::render::render_resource::Face::Back),
                "extras": {"brightness": brightness(own.base_color.into()), "fog": own.fog_enabled, "adds": own.alpha_mode == AlphaMode::Add},
            });
            let specular = share((own.reflectance / 0.5).powi(2));
            for (is_used, name, value) in [
                (own.unlit, "KHR_materials_unlit", json!({})),
                (
                    brightness(own.emissive) > 1.0,
                    "KHR_materials_emissive_strength",
                    json!({"emissiveStrength": brightness(own.emissive)}),
                ),
                (specular < 1.0, "KHR_materials_specular", json!({"specularFactor": specular})),
                (
                    own.specular_transmission > 0.0,
                    "KHR_materials_transmission",
                    json!({"transmissionFactor": share(own.specular_transmission)}),
                ),
                (
                    own.clearcoat > 0.0,
                    "KHR_materials_clearcoat",
                    json!({"clearcoatFactor": share(own.clearcoat), "clearcoatRoughnessFactor": share(own.clearcoat_perceptual_roughness)}),
                ),
            ] {
                if is_used && own.unlit == (name == "KHR_materials_unlit") {
                    glb.extend(&mut material, name, value);
                }
            }
            if own.depth_map.is_some()
                || own.diffuse_transmission > 0.0
                || own.anisotropy_strength > 0.0
                || own.flip_normal_map_y
            {
                notices.add("parallax, diffuse transmission, anisotropy and flipped normal maps cannot be carried".into());
            }
            glb.add("materials", material);
        }
    }
}

/// One layer of an image as a PNG file, if its pixels can be read.
pub(in crate::exchange::export) fn to_png(image: &Image, layer: u32) -> Option<Vec<u8>> {
    let (size, format) = (image.size(), image.texture_descriptor.format);
    let count = 4 * size.as_usizevec2().element_product();
    let pixels = match format {
        TextureFormat::Rgba8Unorm | TextureFormat::Rgba8UnormSrgb => {
            image.data.as_ref()?.get(layer as usize * count..)?.get(..count)?.to_vec()
        }
        _ if format.is_compressed() => return None,
        _ => {
            let is_color = format.is_srgb()
                || matches!(format, TextureFormat::Rgba16Float | TextureFormat::Rgba32Float);
            let pixel = |index: u32| {
                let (x, y) = (index % size.x, index / size.x);
                let flat = (layer == 0).then(|| image.get_color_at(x, y).ok()).flatten();
                let color = flat.or_else(|| image.get_color_at_3d(x, y, layer).ok())?;
                Some(if is_color {
                    color.to_srgba().to_u8_array()
                } else {
                    color.to_linear().to_u8_array()
                })
            };
            (0..size.element_product()).map(pixel).collect::<Option<Vec<_>>>()?.into_flattened()
        }
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&pixels).and_then(|()| writer.finish()).ok()?;
    Some(bytes)
}

fn write_texture(glb: &mut Glb, image: &Image) -> Option<usize> {
    let view = glb.add_bytes(&to_png(image, 0)?, None);
    let source = glb.add("images", json!({"bufferView": view, "mimeType": "image/png"}));
    let own = if let ImageSampler::Descriptor(own) = &image.sampler { Some(own) } else { None };
    let wrap = |mode: Option<ImageAddressMode>| match mode {
        Some(ImageAddressMode::Repeat) => 10497,
        Some(ImageAddressMode::MirrorRepeat) => 33648,
        _ => 33071,
    };
    let is_nearest = own.is_some_and(|own| own.mag_filter == ImageFilterMode::Nearest);
    let sampler: Value = json!({
        "wrapS": wrap(own.map(|own| own.address_mode_u)), "wrapT": wrap(own.map(|own| own.address_mode_v)),
        "magFilter": if is_nearest { 9728 } else { 9729 },
    });
    let sampler = glb.add("samplers", sampler);
    Some(glb.add("textures", json!({"source": source, "sampler": sampler})))
}
