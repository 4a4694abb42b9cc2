//! A glTF scene as a set.

use std::{
    collections::{
        HashSet,
        hash_map::{Entry, HashMap},
    },
    sync::Arc,
};

use bevy::{math::Affine3A, prelude::*};
use gltf::json::{
    Node,
    mesh::{Mode, Primitive},
    validation::Checked,
};

use super::{
    character::describe,
    file::File,
    invalid,
    scene::{Scene, positions},
};
use crate::{
    exchange::interchange::InterchangeError,
    set::{EntityId, MAX_SET_TRIANGLES, Naming, Set, SetBuilder, SetEntity, SetError, Shape},
};

/// The nodes of one file that are looked at as characters. Any more face +Z, and are measured by their meshes.
const MOST_DESCRIBED: usize = 1000;

impl From<SetError> for InterchangeError {
    fn from(error: SetError) -> Self {
        Self::Invalid(error.to_string())
    }
}

/// The scene of a `.gltf` or `.glb` file, with the entities and names that Bevy gives it.
///
/// A figure faces as its skeleton does, or else +Z. A material that is blended or lets light through hides nothing.
/// `load` gives the bytes of a file beside this one.
///
/// # Errors
///
/// If the file is damaged or compressed, or passes [`MAX_GLTF_BYTES`](super::MAX_GLTF_BYTES) or a limit of a [`Set`].
pub fn read_gltf_set(
    bytes: &[u8],
    load: impl Fn(&str) -> Result<Vec<u8>, String>,
) -> Result<Set<'static>, InterchangeError> {
    let (mut file, scene) = Scene::read(bytes, &load)?;
    let triangles = |primitive: &Primitive| {
        let counted = primitive.indices.or_else(|| positions(primitive));
        counted.and_then(|it| file.root.get(it)).map_or(0, |it| it.count.0 / 3).max(1)
    };
    let sizes: Vec<_> = (scene.meshes.iter())
        .map(|it| it.primitives.iter().map(triangles).fold(0, u64::saturating_add))
        .collect();
    let used =
        scene.order.iter().filter_map(|node| Some(sizes[scene.nodes[node.index].mesh?.value()]));
    if used.fold(0, u64::saturating_add) > MAX_SET_TRIANGLES as u64 {
        return Err(SetError::TooManyTriangles.into());
    }

    let transforms: HashMap<_, _> =
        scene.order.iter().map(|node| (node.index, (node.space * node.local).affine())).collect();
    let animated = file.animations.iter().flat_map(|it| &it.channels);
    let animated: HashSet<_> = animated.filter_map(|(target, _)| target.node()).collect();
    let joints: HashSet<_> =
        file.root.skins.iter().flat_map(|it| &it.joints).map(|it| it.value()).collect();
    let (mut builder, mut shapes) = (SetBuilder::default(), HashMap::new());
    // By the scene's order, and so in order.
    let mut ids = Vec::<EntityId>::new();
    for placed in &scene.order {
        let (node, parent) = (&scene.nodes[placed.index], placed.parent.map(|above| ids[above]));
        let entity =
            SetEntity::new(&scene.name(placed.index), parent, placed.space, placed.local).of_gltf();
        let (transform, id) = (entity.transform(), builder.add_entity(entity)?);
        ids.push(id);
        builder.suspect((node.skin.is_some() || animated.contains(&placed.index)).then_some(id));
        let place = skin_place(&mut file, node, &transforms).unwrap_or(transform.affine());
        for (part, primitive) in scene.primitives(placed.index).enumerate() {
            let name = scene.primitive_name(&file, placed.index, primitive);
            let mut entity = SetEntity::new(&name, Some(id), transform, default()).of_gltf();
            entity.naming = Naming::Primitive;
            let owner = Some(builder.add_entity(entity)?);
            let shape = match shapes.entry((node.mesh.map(|it| it.value()), part)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(shape(&mut file, primitive)?),
            };
            let is_glass = primitive.material.is_some_and(|it| file.glass.contains(&it.value()));
            if let Some(shape) = shape.clone() {
                builder.add_shape(shape, place, owner, !is_glass)?;
            }
        }
    }
    let mut left = 0..MOST_DESCRIBED;
    builder.describe(|id, _| {
        let is_top = |top: &usize| {
            let placed = &scene.order[*top];
            !joints.contains(&placed.index) && scene.nodes[placed.index].skin.is_none()
        };
        let top = ids.binary_search(&id).ok().filter(is_top).filter(|_| left.next().is_some());
        top.map(|top| describe(&mut file, &scene, Some(top), &default())).transpose()
    })?;
    Ok(builder.build())
}

/// A skinned mesh is where its joints are, whatever its own node says.
fn skin_place(
    file: &mut File,
    node: &Node,
    transforms: &HashMap<usize, Affine3A>,
) -> Option<Affine3A> {
    let skin = file.root.get(node.skin?)?;
    let joint = *transforms.get(&skin.joints.first()?.value())?;
    let unbind =
        skin.inverse_bind_matrices.and_then(|all| file.matrices(all).ok()?.first().copied());
    Some(joint * Affine3A::from_mat4(unbind.unwrap_or_default()))
}

fn shape(file: &mut File, primitive: &Primitive) -> Result<Option<Arc<Shape>>, InterchangeError> {
    let (
        Some(points),
        Checked::Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)),
    ) = (positions(primitive), primitive.mode)
    else {
        return Ok(None);
    };
    let points = file.points(points)?;
    let mut indices = primitive.indices.map(|indices| file.indices(indices)).transpose()?;
    if indices.iter().flatten().any(|&index| index as usize >= points.len()) {
        return Err(invalid("a mesh refers to a vertex that it does not have"));
    }
    if mode == Mode::TriangleFan {
        let fan = indices.unwrap_or_else(|| (0..points.len() as u32).collect());
        indices = Some(fan.array_windows().skip(1).flat_map(|&[b, c]| [fan[0], b, c]).collect());
    }
    Ok(Some(Shape::new(points, indices, mode == Mode::TriangleStrip)))
}
