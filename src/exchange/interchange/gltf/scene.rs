//! The nodes of a glTF file's scene, in the order and with the names that Bevy gives them.

use bevy::{math::Affine3A, prelude::*};
use gltf::json::{
    Accessor, Index, Mesh, Node,
    mesh::{Primitive, Semantic},
    validation::Checked,
};

use super::{MAX_GLTF_BYTES, file::File, invalid};
use crate::{base::curve::unit_rotation, exchange::interchange::InterchangeError};

/// Vertices and indices that may be read, beyond what the file's buffers hold.
const SPARE_ITEMS: usize = 16_000_000;

/// As many as Bevy allows one mesh.
const MOST_MORPH_TARGETS: usize = 256;

pub(super) struct Scene {
    /// As the file has them.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    /// Depth first.
    pub order: Vec<Placed>,
}

pub(super) struct Placed {
    /// Its place among the file's nodes.
    pub index: usize,
    /// Places in the scene's order: of its parent, and of the first node after all those under it.
    pub parent: Option<usize>,
    pub end: usize,
    pub local: Transform,
    /// The space that `local` is in.
    pub space: GlobalTransform,
}

impl Scene {
    pub fn read<'a>(
        bytes: &'a [u8],
        load: &'a dyn Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<(File<'a>, Self), InterchangeError> {
        let mut file = File::parse(bytes, load)?;
        let is_compression = |name: &&String| name.ends_with("_compression");
        if let Some(name) = file.root.extensions_required.iter().find(is_compression) {
            return Err(invalid(format!(
                "its meshes are packed by {name}; export it without compression"
            )));
        }
        let stored =
            file.root.buffers.iter().map(|it| it.byte_length.0).fold(0, u64::saturating_add);
        file.allow(SPARE_ITEMS + stored.min(MAX_GLTF_BYTES as u64) as usize, || {
            invalid("its meshes have far more vertices and triangles than its buffers hold")
        });
        let (nodes, meshes) =
            (std::mem::take(&mut file.root.nodes), std::mem::take(&mut file.root.meshes));
        let order = place_nodes(&file, &nodes)?;
        let mut used = order.iter().filter_map(|node| Some(nodes[node.index].mesh?.value()));
        match used.find(|&index| index >= meshes.len()) {
            Some(index) => Err(invalid(format!("there is no mesh {index}"))),
            None => Ok((file, Self { nodes, meshes, order })),
        }
    }

    pub fn name(&self, node: usize) -> String {
        self.nodes[node].name.clone().unwrap_or_else(|| format!("GltfNode{node}"))
    }

    pub fn mesh(&self, node: usize) -> Option<&Mesh> {
        self.meshes.get(self.nodes[node].mesh?.value())
    }

    pub fn primitives(&self, node: usize) -> impl Iterator<Item = &Primitive> {
        self.mesh(node).into_iter().flat_map(|mesh| &mesh.primitives)
    }

    /// The names of its mesh's morph targets, which exporters put in the mesh's extras.
    pub fn morph_names(&self, node: usize) -> Option<Vec<String>> {
        #[derive(serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Extras {
            target_names: Vec<String>,
        }
        let mesh =
            self.mesh(node).filter(|it| it.primitives.iter().any(|it| it.targets.is_some()))?;
        let extras: Extras = gltf::json::deserialize::from_str(mesh.extras.as_ref()?.get()).ok()?;
        Some(extras.target_names.into_iter().take(MOST_MORPH_TARGETS).collect())
    }

    pub fn primitive_name(&self, file: &File, node: usize, primitive: &Primitive) -> String {
        let mesh = self.mesh(node).and_then(|mesh| mesh.name.as_deref()).unwrap_or("Mesh");
        match primitive.material.and_then(|it| file.root.get(it)?.name.as_deref()) {
            Some(material) => format!("{mesh}.{material}"),
            None => mesh.into(),
        }
    }
}

pub(super) fn positions(primitive: &Primitive) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(Semantic::Positions)).copied()
}

fn place_nodes(file: &File, nodes: &[Node]) -> Result<Vec<Placed>, InterchangeError> {
    let scene = file.root.scenes.get(file.root.scene.map_or(0, |scene| scene.value()));
    let roots: Vec<_> = match scene {
        Some(scene) => scene.nodes.iter().map(|node| node.value()).collect(),
        None => {
            let children = nodes.iter().flat_map(|node| node.children.iter().flatten());
            let children: std::collections::HashSet<_> = children.map(|it| it.value()).collect();
            (0..nodes.len()).filter(|node| !children.contains(node)).collect()
        }
    };
    let mut open: Vec<_> = roots.into_iter().rev().map(|node| (node, None, default())).collect();
    let (mut order, mut is_placed) = (Vec::new(), vec![false; nodes.len()]);
    while let Some((index, parent, space)) = open.pop() {
        let node = nodes.get(index).ok_or_else(|| invalid(format!("there is no node {index}")))?;
        let (local, here) = (local_transform(node), order.len());
        let transform: GlobalTransform = GlobalTransform::mul_transform(&space, local);
        if std::mem::replace(&mut is_placed[index], true) || !transform.affine().is_finite() {
            return Err(invalid(format!("node {index} has two parents, or an impossible place")));
        }
        order.push(Placed { index, parent, end: here + 1, local, space });
        let children = node.children.iter().flatten().rev();
        open.extend(children.map(|child| (child.value(), Some(here), transform)));
    }
    for place in (0..order.len()).rev() {
        if let Placed { parent: Some(parent), end, .. } = order[place] {
            order[parent].end = order[parent].end.max(end);
        }
    }
    Ok(order)
}

pub(super) fn matrix_of(node: &Node) -> Option<Affine3A> {
    node.matrix.map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(&matrix)))
}

/// Its translation, rotation and scale, as they are written.
pub(super) fn parts_of(node: &Node) -> Transform {
    Transform {
        translation: node.translation.unwrap_or_default().into(),
        rotation: Quat::from_array(node.rotation.unwrap_or_default().0),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    }
}

fn local_transform(node: &Node) -> Transform {
    let mut local = match matrix_of(node) {
        Some(it) if it.matrix3.determinant() != 0.0 => {
            GlobalTransform::from(it).compute_transform()
        }
        Some(it) => Transform::from_translation(it.translation.into()).with_scale(Vec3::ZERO),
        None => parts_of(node),
    };
    local.rotation = unit_rotation(local.rotation).unwrap_or_default();
    local
}
