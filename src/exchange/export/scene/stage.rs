//! The meshes and lights that a camera could see, and the entities that they hang from.

use std::{collections::HashMap, f32::consts::PI};

use bevy::{
    camera::visibility::{RenderLayers, VisibilityRange},
    ecs::entity::EntityHashMap,
    light::NotShadowCaster,
    math::Affine3A,
    mesh::{
        morph::{MeshMorphWeights, MorphWeights},
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};

use super::{
    curve::{Curve, Frame, Mixing},
    materials::Materials,
};
use crate::{
    base::{curve::unit_rotation, hierarchy::lineage},
    character::{
        model::{bounds, placed_corners},
        positions,
    },
    exchange::export::notices::Notices,
    tracks::FaceLamp,
};

pub(super) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// Translation, rotation and scale.
    pub transform: [Curve; 3],
    /// The number of the last frame in which it was sampled.
    sampled: u32,
}

pub(super) fn transform_curves(metres: f32, degrees: f32) -> [Curve; 3] {
    [Mixing::Linear(metres), Mixing::Rotation(degrees), Mixing::Linear(1e-3)].map(Curve::new)
}

/// A mesh or a light, for as long as it hangs from one node.
pub(super) struct Shown {
    pub node: usize,
    pub thing: Thing,
    /// A scale of 1 while it shows, and 0 while it does not.
    pub scale: Curve,
    pub casts_shadows: bool,
    pub extent: Extent,
    sampled: u32,
}

/// Where something has been in the world.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The corners of a box round all that it has covered, or for a light reached.
    pub bounds: [Vec3; 2],
    /// `None` if it has moved.
    pub place: Option<Affine3A>,
}

impl Extent {
    fn of(own: [Vec3; 2], place: Affine3A) -> Self {
        Self { bounds: bounds(placed_corners(own, place).into_iter()), place: Some(place) }
    }

    fn add(&mut self, now: Self) {
        self.bounds = bounds(self.bounds.into_iter().chain(now.bounds));
        self.place = self.place.filter(|_| self.place == now.place);
    }
}

fn place_of(world: &World, entity: Entity) -> Affine3A {
    world.get::<GlobalTransform>(entity).map_or_else(default, GlobalTransform::affine)
}

pub(super) enum Thing {
    Mesh {
        mesh: usize,
        material: usize,
        skin: Option<Skin>,
        weights: Curve,
    },
    /// Its intensity is in candela, or for a directional light in lux.
    Light {
        shape: LightShape,
        color: Curve,
        intensity: Curve,
    },
}

pub(super) struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bindposes: Vec<Mat4>,
}

#[derive(Clone, Copy)]
pub(super) enum LightShape {
    Directional,
    Point { range: f32 },
    Spot { range: f32, inner: f32, outer: f32 },
}

/// A node, and for a mesh its place among the meshes, its material and its first joint.
type ShownKey = (usize, Option<(usize, usize, Option<usize>)>);

#[derive(Default)]
pub(super) struct Stage {
    pub nodes: Vec<Node>,
    pub shown: Vec<Shown>,
    pub meshes: Vec<Mesh>,
    /// The box round each of those.
    mesh_bounds: Vec<[Vec3; 2]>,
    pub materials: Materials,
    node_of: EntityHashMap<usize>,
    shown_of: HashMap<ShownKey, usize>,
    mesh_of: HashMap<AssetId<Mesh>, Option<usize>>,
    frames: u32,
}

pub(super) fn label(world: &World, entity: Entity) -> String {
    let name = lineage(world, entity).find_map(|it| world.get::<Name>(it));
    name.map_or("an entity with no name".into(), |name| format!("{:?}", name.as_str()))
}

impl Stage {
    /// `cut` is when there was one since the frame before.
    pub fn sample(
        &mut self,
        world: &mut World,
        camera: Entity,
        frame: Frame,
        cut: Option<f32>,
        notices: &Notices,
    ) {
        self.frames += 1;
        type Drawn = Or<(With<Mesh3d>, With<PointLight>, With<SpotLight>, With<DirectionalLight>)>;
        let mut drawn: Vec<_> =
            world.query_filtered::<Entity, (Drawn, With<Transform>)>().iter(world).collect();
        drawn.sort_unstable_by_key(|entity| entity.index_u32());
        let world = &*world;
        let layers = world.get::<RenderLayers>(camera).cloned().unwrap_or_default();
        let place = |entity| Vec3::from(place_of(world, entity).translation);
        for entity in drawn.into_iter().map(|entity| world.entity(entity)) {
            let is_in_range = |range: &VisibilityRange| {
                range.is_visible_at_all(place(entity.id()).distance(place(camera)))
            };
            let is_shown = entity.get::<InheritedVisibility>().is_none_or(|it| it.get())
                && entity.get::<RenderLayers>().unwrap_or_default().intersects(&layers)
                && entity.get::<VisibilityRange>().is_none_or(is_in_range);
            if is_shown {
                self.sample_mesh(world, entity, frame, notices);
                let jump = frame.jump.or(cut.filter(|_| entity.contains::<FaceLamp>()));
                self.sample_light(world, entity, Frame { jump, ..frame });
            }
        }
        for shown in &mut self.shown {
            let is_shown = shown.sampled == self.frames;
            if shown.scale.times.is_empty() && self.frames > 1 {
                shown.scale.push(Frame::at(0.0), &[0.0; 3]);
            }
            shown.scale.push(frame, &[f32::from(is_shown); 3]);
        }
        self.materials.sample(world, frame);
    }

    /// The node of `entity`, with it and its ancestors sampled. One that has changed its parent gets a new node.
    fn node(&mut self, world: &World, entity: Entity, frame: Frame) -> usize {
        let is_due = |it: &Entity| {
            self.node_of.get(it).is_none_or(|&node| self.nodes[node].sampled != self.frames)
        };
        let placed = lineage(world, entity)
            .take_while(|&it| it == entity || world.get::<Transform>(it).is_some());
        let chain: Vec<_> = placed.collect();
        let due = chain.iter().take_while(|it| is_due(it)).count();
        let mut parent = chain.get(due).map(|above| self.node_of[above]);
        for &entity in chain[..due].iter().rev() {
            let known = self.node_of.get(&entity).copied();
            let known = known.filter(|&node| self.nodes[node].parent == parent);
            let index = known.unwrap_or_else(|| {
                let name = world.get::<Name>(entity).map(ToString::to_string).unwrap_or_default();
                let transform = transform_curves(1e-3, 0.05);
                self.nodes.push(Node { name, parent, transform, sampled: 0 });
                self.node_of.insert(entity, self.nodes.len() - 1);
                self.nodes.len() - 1
            });
            let node = &mut self.nodes[index];
            let now = world.get::<Transform>(entity).copied().unwrap_or_default();
            // After being hidden, it must not glide in from where it was last seen.
            let frame = frame.or_jumped(node.sampled + 1 < self.frames);
            let [translation, rotation, scale] = &mut node.transform;
            translation.push(frame, &now.translation.to_array());
            rotation.push(frame, &unit_rotation(now.rotation).unwrap_or_default().to_array());
            scale.push(frame, &now.scale.to_array());
            (node.sampled, parent) = (self.frames, Some(index));
        }
        self.node_of[&entity]
    }

    fn show(
        &mut self,
        key: ShownKey,
        casts_shadows: bool,
        extent: Extent,
        new: impl FnOnce() -> Thing,
    ) -> &mut Thing {
        let index = *self.shown_of.entry(key).or_insert(self.shown.len());
        if index == self.shown.len() {
            let (node, thing, scale) = (key.0, new(), Curve::new(Mixing::Step));
            self.shown.push(Shown { node, thing, scale, casts_shadows, extent, sampled: 0 });
        }
        self.shown[index].sampled = self.frames;
        self.shown[index].extent.add(extent);
        &mut self.shown[index].thing
    }

    fn mesh(&mut self, world: &World, entity: EntityRef, notices: &Notices) -> Option<usize> {
        let id = entity.get::<Mesh3d>()?.id();
        if !self.mesh_of.contains_key(&id) {
            // One that is still loading may yet come.
            let mesh = world.get_resource::<Assets<Mesh>>()?.get(id)?;
            let is_readable = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).is_ok();
            self.mesh_of.insert(id, is_readable.then_some(self.meshes.len()));
            match is_readable {
                true => {
                    let points = positions(mesh).into_iter().flatten();
                    self.mesh_bounds.push(bounds(points.copied().map(Vec3::from)));
                    self.meshes.push(mesh.clone());
                }
                false => notices.add(format!(
                    "the mesh of {} is kept only on the GPU, and is left out",
                    label(world, entity.id())
                )),
            }
        }
        self.mesh_of[&id]
    }

    fn sample_mesh(&mut self, world: &World, entity: EntityRef, frame: Frame, notices: &Notices) {
        let Some(mesh) = self.mesh(world, entity, notices) else { return };
        let Some(material) = self.materials.of(world, entity, notices) else { return };
        let (node, skinned) = (self.node(world, entity.id(), frame), entity.get::<SkinnedMesh>());
        let joints = skinned.iter().flat_map(|it| &it.joints);
        let joints: Vec<_> = joints.map(|&it| self.node(world, it, frame)).collect();
        let key = (node, Some((mesh, material, joints.first().copied())));
        let poses = skinned.and_then(|it| {
            world.get_resource::<Assets<SkinnedMeshInverseBindposes>>()?.get(&it.inverse_bindposes)
        });
        let own = |place| Extent::of(self.mesh_bounds[mesh], place);
        // A skin goes where its joints take it.
        let bound = skinned
            .zip(poses)
            .into_iter()
            .flat_map(|(skin, poses)| skin.joints.iter().zip(poses.iter()));
        let posed =
            bound.map(|(&joint, pose)| own(place_of(world, joint) * Affine3A::from_mat4(*pose)));
        let extent = posed
            .reduce(|mut all, next| (all.add(next), all).1)
            .unwrap_or_else(|| own(place_of(world, entity.id())));
        let new = || {
            let skin = poses.map(|poses| Skin { joints, inverse_bindposes: poses.to_vec() });
            Thing::Mesh { mesh, material, skin, weights: Curve::new(Mixing::Linear(2e-3)) }
        };
        let Thing::Mesh { weights, .. } =
            self.show(key, !entity.contains::<NotShadowCaster>(), extent, new)
        else {
            return error_once!(
                "an export has recorded {} as a light, and now as a mesh",
                entity.id()
            );
        };
        let now = entity.get::<MeshMorphWeights>().and_then(|morphs| match morphs {
            MeshMorphWeights::Value { weights } => Some(&weights[..]),
            MeshMorphWeights::Reference(owner) => world.get(*owner).map(MorphWeights::weights),
        });
        if let Some(now) = now {
            weights.push(frame, now);
        }
    }

    fn sample_light(&mut self, world: &World, entity: EntityRef, frame: Frame) {
        // Bevy spreads a spot light's lumens over the whole sphere too.
        let point = |it: &PointLight| {
            let shape = LightShape::Point { range: it.range };
            (shape, it.color, it.intensity / (4.0 * PI), it.shadow_maps_enabled)
        };
        let spot = |it: &SpotLight| {
            let shape =
                LightShape::Spot { range: it.range, inner: it.inner_angle, outer: it.outer_angle };
            (shape, it.color, it.intensity / (4.0 * PI), it.shadow_maps_enabled)
        };
        let sun = |it: &DirectionalLight| {
            (LightShape::Directional, it.color, it.illuminance, it.shadow_maps_enabled)
        };
        let Some((shape, now, strength, casts_shadows)) =
            entity.get().map(point).or(entity.get().map(spot)).or(entity.get().map(sun))
        else {
            return;
        };
        let (node, now) =
            (self.node(world, entity.id(), frame), now.to_linear().to_vec3().max(Vec3::ZERO));
        let new = || Thing::Light {
            shape,
            color: Curve::new(Mixing::Linear(2e-3)),
            intensity: Curve::new(Mixing::Linear(strength.abs() * 2e-3)),
        };
        let reach = match shape {
            LightShape::Point { range } | LightShape::Spot { range, .. } => Vec3::splat(range),
            LightShape::Directional => Vec3::splat(1e8),
        };
        let place = Affine3A::from_translation(place_of(world, entity.id()).translation.into());
        let extent = Extent::of([-reach, reach], place);
        let Thing::Light { shape: kept, color, intensity } =
            self.show((node, None), casts_shadows, extent, new)
        else {
            return error_once!(
                "an export has recorded {} as a mesh, and now as a light",
                entity.id()
            );
        };
        // glTF has one range for a light, and a face's lamp must reach the largest figure.
        if let LightShape::Spot { range, .. } = kept {
            *range = range.max(reach.x);
        }
        let excess = now.max_element().max(1.0);
        color.push(frame, &(now / excess).to_array());
        intensity.push(frame, &[strength.max(0.0) * excess]);
    }

    pub fn settle(&mut self) {
        self.nodes.iter_mut().flat_map(|node| &mut node.transform).for_each(Curve::settle);
        for shown in &mut self.shown {
            match &mut shown.thing {
                Thing::Mesh { weights, .. } => weights.settle(),
                Thing::Light { color, intensity, .. } => {
                    [color, intensity].into_iter().for_each(Curve::settle)
                }
            }
        }
        self.materials.settle();
    }
}
