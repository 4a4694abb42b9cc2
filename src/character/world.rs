//! A model as a game's world has it.

use std::{
    any::TypeId,
    hash::{DefaultHasher, Hash},
};

use bevy::{
    camera::primitives::Aabb,
    ecs::entity::{EntityHashMap, EntityHashSet},
    math::Affine3A,
    mesh::{
        VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};

use super::{
    FaceMap, SpriteClips, Unposed,
    model::{Model, Node, NodeId, Part, TargetList, bounds, corners},
};
use crate::base::{
    driven::DrivenFields,
    hierarchy::{MAX_FAMILY, family, lineage},
};

/// The `Transform` that the game has given an entity, under all that takes have laid over it.
pub(crate) fn own_transform(world: &World, entity: Entity) -> Option<Transform> {
    let now = *world.get::<Transform>(entity)?;
    let undriven = || world.get::<DrivenFields>(entity).map_or(now, |it| it.without(None, now));
    Some(world.get::<Unposed>(entity).and_then(|it| it.0).unwrap_or_else(undriven))
}

/// Whether `entity` itself has morph weights or sprite clips.
pub(crate) fn has_targets(entity: EntityRef) -> bool {
    #[cfg(feature = "animation")]
    if entity.contains::<MorphWeights>() || entity.contains::<bevy::mesh::morph::MeshMorphWeights>()
    {
        return true;
    }
    entity.contains::<SpriteClips>()
}

/// Whether this is the entity that Bevy makes for one primitive of a glTF node's mesh.
pub(crate) fn is_primitive(world: &World, entity: Entity) -> bool {
    world.get::<Mesh3d>(entity).is_some_and(|mesh| is_from_gltf(mesh))
        && world.get::<ChildOf>(entity).is_some()
}

fn is_from_gltf(mesh: &Handle<Mesh>) -> bool {
    mesh.path().and_then(|path| path.label()).is_some_and(|label| label.contains("/Primitive"))
}

/// Through the type registry, since the core depends on neither Bevy's scenes nor its sprites.
fn registered(world: &World, name: &str) -> Option<TypeId> {
    let registry = world.get_resource::<AppTypeRegistry>()?.read();
    Some(registry.get_with_short_type_path(name)?.type_id())
}

fn has_type(world: &World, entity: Entity, component: Option<TypeId>) -> bool {
    world.get_entity(entity).ok().zip(component).is_some_and(|(it, id)| it.contains_type_id(id))
}

/// Tells the entities that have a scene file spawned under them.
#[derive(Clone, Copy)]
pub(crate) struct SceneRoots<'a> {
    world: &'a World,
    marker: Option<TypeId>,
}

impl<'a> SceneRoots<'a> {
    pub fn of(world: &'a World) -> Self {
        Self { world, marker: registered(world, "WorldAssetRoot") }
    }

    pub fn contains(self, entity: Entity) -> bool {
        #[cfg(feature = "animation")]
        if self.world.get::<super::scene_files::SpawnedScene>(entity).is_some() {
            return true;
        }
        has_type(self.world, entity, self.marker)
    }
}

/// An actor's hierarchy, before its meshes have been read.
pub(super) struct Outlay<'a> {
    world: &'a World,
    pub model: Model,
    /// By node.
    pub entities: Vec<Entity>,
    /// The visible meshes, and the roots of scene files.
    meshes: Vec<(NodeId, &'a Handle<Mesh>)>,
    scenes: Vec<NodeId>,
    is_in_scene: bool,
}

impl<'a> Outlay<'a> {
    pub fn of(world: &'a World, actor: Entity) -> Self {
        let (roots, sprite) = (SceneRoots::of(world), registered(world, "Sprite"));
        let is_in_scene = lineage(world, actor).skip(1).any(|above| roots.contains(above));
        let (mut model, mut entities) = (Model::default(), Vec::new());
        let (mut meshes, mut scenes) = (Vec::new(), Vec::new());
        let has_skin = |entity: Entity| world.get::<SkinnedMesh>(entity).is_some();
        // An actor that is hidden for now is still measured.
        let mut open = vec![(actor, None, true, false)];
        while let Some((entity, parent, is_visible, is_nested)) = open.pop() {
            let (id, name, is_root) =
                (entities.len(), world.get::<Name>(entity), roots.contains(entity));
            let is_rider = is_root && is_nested && name.is_some();
            if id >= MAX_FAMILY || is_rider && family(world, entity).into_iter().any(has_skin) {
                continue;
            }
            let is_visible = match world.get::<Visibility>(entity).filter(|_| id > 0) {
                Some(Visibility::Hidden) => false,
                Some(Visibility::Visible) => true,
                _ => is_visible,
            };
            let is_own = |_: &&Name| id > 0;
            model.nodes.push(Node {
                name: name.filter(is_own).map(ToString::to_string).unwrap_or_default(),
                parent,
                rest: own_transform(world, entity).filter(|_| id > 0).unwrap_or_default(),
                is_joint: false,
            });
            entities.push(entity);
            scenes.extend(is_root.then_some(id));
            meshes.extend(world.get::<Mesh3d>(entity).filter(|_| is_visible).map(|it| (id, &it.0)));
            model.is_flat |= has_type(world, entity, sprite)
                || world.get::<Mesh2d>(entity).is_some()
                || world.get::<SpriteClips>(entity).is_some();
            if let Some(clips) = world.get::<SpriteClips>(entity) {
                let names = clips.names().map(Into::into).collect();
                model.targets.push(TargetList { node: id, is_sprite: true, names });
            }
            model.cameras.extend(world.get::<Camera>(entity).map(|_| id));
            let children = world.get::<Children>(entity).into_iter().flatten();
            open.extend(children.rev().map(|&it| (it, Some(id), is_visible, is_nested || is_root)));
        }
        model.face_map = world.get::<FaceMap>(actor).cloned().unwrap_or_default();
        model.is_flat &= meshes.is_empty();
        let skins = entities.iter().filter_map(|&entity| world.get::<SkinnedMesh>(entity));
        let joints: EntityHashSet = skins.flat_map(|skin| &skin.joints).copied().collect();
        for (node, entity) in model.nodes.iter_mut().zip(&entities) {
            node.is_joint = joints.contains(entity);
        }
        Self { world, model, entities, meshes, scenes, is_in_scene }
    }

    /// Whether a scene or a mesh of it is still on its way.
    pub fn is_loading(&self) -> bool {
        let Some(server) = self.world.get_resource::<AssetServer>() else { return false };
        #[cfg(feature = "animation")]
        if self
            .scenes
            .iter()
            .any(|&it| super::scene_files::is_awaited(self.world, self.entities[it]))
        {
            return true;
        }
        self.meshes.iter().any(|(_, mesh)| server.load_state(*mesh).is_loading())
    }

    /// The same for copies of one model.
    pub fn fingerprint(&self) -> DefaultHasher {
        let (mut hasher, model) = (DefaultHasher::new(), &self.model);
        for Node { name, parent, rest, is_joint } in &model.nodes {
            let numbers =
                [rest.translation.extend(0.0), rest.rotation.into(), rest.scale.extend(0.0)];
            (name, parent, is_joint, numbers.map(|it| it.to_array().map(f32::to_bits)))
                .hash(&mut hasher);
        }
        let has_data = |mesh: &Handle<Mesh>| self.mesh(mesh).map(vertex_count);
        self.meshes.iter().for_each(|(id, mesh)| (id, mesh.id(), has_data(mesh)).hash(&mut hasher));
        let forward = model.forward.map(|way| way.to_array().map(f32::to_bits));
        (&self.scenes, self.is_in_scene, model.is_flat, forward).hash(&mut hasher);
        (&model.targets, &model.cameras, format!("{:?}", model.face_map)).hash(&mut hasher);
        hasher
    }

    fn mesh(&self, handle: &Handle<Mesh>) -> Option<&'a Mesh> {
        self.world.get_resource::<Assets<Mesh>>()?.get(handle)
    }

    /// Adds its meshes to the model.
    pub fn read_meshes(&mut self) {
        let ids: EntityHashMap<_> = self.entities.iter().copied().zip(0..).collect();
        let all = self.meshes.iter().filter_map(|(_, it)| self.mesh(it)).map(vertex_count).sum();
        for &(node, handle) in &self.meshes {
            let (entity, mesh) = (self.entities[node], self.mesh(handle));
            let stride = Part::stride(mesh.map_or(0, vertex_count), all);
            let part = match self.world.get::<SkinnedMesh>(entity) {
                // Its skeleton is somebody else's.
                Some(skin) if !skin.joints.iter().any(|joint| ids.contains_key(joint)) => continue,
                Some(skin) => self.skinned(node, mesh, skin, &ids, stride),
                None => Some(self.rigid(node, mesh, stride)),
            };
            match part {
                Some(part) => self.model.parts.push(part),
                None => self.model.note_broken_skin(node),
            }
        }
        self.model.gltf_space = self.gltf_space();
        #[cfg(feature = "animation")]
        for node in 0..self.entities.len() {
            let names = self.morph_names(self.entities[node]).map(<[_]>::to_vec);
            self.model.targets.extend(names.map(|names| TargetList {
                node,
                is_sprite: false,
                names,
            }));
        }
    }

    /// Those of the morph weights that `entity` holds.
    #[cfg(feature = "animation")]
    fn morph_names(&self, entity: Entity) -> Option<&'a [String]> {
        use bevy::mesh::morph::MeshMorphWeights;
        let mesh_of = |entity: Entity| self.world.get::<Mesh3d>(entity).map(|it| &it.0);
        let mesh = match (self.world.get::<MorphWeights>(entity), self.world.get(entity)) {
            (_, Some(MeshMorphWeights::Value { .. })) => mesh_of(entity),
            (Some(shared), _) => {
                let children = self.world.get::<Children>(entity).into_iter().flatten();
                shared
                    .first_mesh()
                    .or_else(|| [&entity].into_iter().chain(children).find_map(|it| mesh_of(*it)))
            }
            _ => None,
        };
        self.mesh(mesh?)?.try_morph_target_names().ok()?
    }

    fn rigid(&self, node: NodeId, mesh: Option<&Mesh>, stride: usize) -> Part {
        match mesh.and_then(positions) {
            Some(points) => {
                Part::rigid(node, points.iter().step_by(stride).copied().map(Vec3::from))
            }
            None => {
                let size = mesh_bounds(self.world, self.entities[node], mesh);
                Part::rigid(node, size.into_iter().flat_map(|[min, max]| corners(min, max)))
            }
        }
    }

    fn skinned(
        &self,
        node: NodeId,
        mesh: Option<&Mesh>,
        skin: &SkinnedMesh,
        ids: &EntityHashMap<NodeId>,
        stride: usize,
    ) -> Option<Part> {
        let Some(mesh) = mesh.filter(|mesh| positions(mesh).is_some()) else {
            // Of a mesh that is only on the GPU, Bevy keeps a box for each joint.
            let Some(boxes) = mesh.and_then(Mesh::skinned_mesh_bounds) else {
                return Some(self.rigid(node, mesh, 1));
            };
            let boxes = boxes.aabbs.iter().zip(&boxes.aabb_index_to_joint_index);
            let vertices = boxes.flat_map(|(it, joint)| {
                let corners = corners(it.center - it.half_size, it.center + it.half_size);
                corners.map(|corner| (corner, [joint.0.into(); 4], Vec4::X))
            });
            return Part::skinned(node, &self.joints(skin, ids), vertices);
        };
        skinned_part(node, mesh, &self.joints(skin, ids), stride)
    }

    fn joints(
        &self,
        skin: &SkinnedMesh,
        ids: &EntityHashMap<NodeId>,
    ) -> Vec<Option<(NodeId, Affine3A)>> {
        let poses = self.world.get_resource::<Assets<SkinnedMeshInverseBindposes>>();
        let poses = poses.and_then(|all| all.get(&skin.inverse_bindposes)).map_or(&[][..], |it| it);
        let bound =
            |(joint, pose): (_, &Mat4)| Some((*ids.get(joint)?, Affine3A::from_mat4(*pose)));
        skin.joints.iter().zip(poses).map(bound).collect()
    }

    /// The top of the scene file that most of it is. A sword from a file does not turn the capsule that holds it.
    fn gltf_space(&self) -> Option<NodeId> {
        let (model, places) = (&self.model, self.model.places(None));
        let extent = |within: &dyn Fn(NodeId) -> bool| {
            let points =
                model.parts.iter().filter(|part| within(part.node)).flat_map(|it| &it.points);
            let [min, max] = bounds(points.map(|&(node, it)| places[node].transform_point3(it)));
            (max - min).max(Vec3::ZERO).element_sum()
        };
        let whole = extent(&|_| true);
        let is_most = |top: &NodeId| {
            let under = model.under([*top]);
            extent(&|node| under[node]) >= 0.6 * whole
        };
        /// Each takes a look at all of the model.
        const TRIED: usize = 4;
        let scene = self.scenes.iter().copied().take(TRIED).find(is_most);
        // Bevy may turn a scene's one child to make it face -Z.
        let top = scene.map(|root| {
            let mut children =
                (root + 1..model.nodes.len()).filter(|&it| model.nodes[it].parent == Some(root));
            children.find(|it| !self.scenes.contains(it) && is_most(it)).unwrap_or(root)
        });
        let of_gltf = self.meshes.iter().filter(|it| is_from_gltf(it.1)).map(|it| it.0);
        let loose = || of_gltf.take(TRIED).find(is_most);
        top.or(self.is_in_scene.then_some(0)).or_else(loose)
    }
}

/// Every `stride`th vertex of a mesh that is bound to `joints`. `None` if it is damaged.
pub(super) fn skinned_part(
    node: NodeId,
    mesh: &Mesh,
    joints: &[Option<(NodeId, Affine3A)>],
    stride: usize,
) -> Option<Part> {
    let attributes = [Mesh::ATTRIBUTE_JOINT_INDEX, Mesh::ATTRIBUTE_JOINT_WEIGHT];
    let [
        Ok(VertexAttributeValues::Uint16x4(places)),
        Ok(VertexAttributeValues::Float32x4(weights)),
    ] = attributes.map(|it| mesh.try_attribute(it))
    else {
        return None;
    };
    let vertices = positions(mesh)?.iter().zip(places).zip(weights).step_by(stride);
    let vertices = vertices.map(|((&point, places), &weights)| {
        (point.into(), places.map(usize::from), weights.into())
    });
    Part::skinned(node, joints, vertices)
}

pub(crate) fn positions(mesh: &Mesh) -> Option<&[[f32; 3]]> {
    mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()
}

fn vertex_count(mesh: &Mesh) -> usize {
    positions(mesh).map_or(0, <[_]>::len)
}

/// The box that Bevy keeps of a mesh whose vertices it may not.
pub(crate) fn mesh_bounds(world: &World, entity: Entity, mesh: Option<&Mesh>) -> Option<[Vec3; 2]> {
    let kept = mesh.and_then(|mesh| mesh.final_aabb).map(|it| [it.min, it.max]);
    kept.or_else(|| world.get::<Aabb>(entity).map(|it| [it.min(), it.max()]))
        .map(|it| it.map(Vec3::from))
}
