//! A game's world as a set.

use std::sync::{Arc, Mutex};

use bevy::{
    asset::ReflectAsset,
    camera::primitives::MeshAabb,
    math::{
        Affine3A,
        bounding::{Aabb3d, BoundingVolume},
    },
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    platform::collections::HashMap,
    prelude::*,
};

use super::{
    EntityId, GLASS_TRANSMISSION, MOST_MEASURED, Naming, Set, SetBuilder, SetEntity, SetError,
    Shape,
    colliders::Colliders,
    entities::LeftPose,
    sight::{cast_sight, has_sight_ray_cast},
};
use crate::{
    base::{
        hierarchy::{MAX_FAMILY, family, isometry, lineage, parent_transform},
        names::{has_role, names_of},
    },
    character::{
        Actor, Character, LastingPose, SceneRoots, Speaker, SpriteClips,
        figure::{Figure, OriginHeights},
        is_primitive, mesh_bounds,
        model::placed_corners,
        own_transform,
    },
};

/// Has a [`Set`] leave out the meshes of this entity and of all under it, as it should fog and foliage.
///
/// Walks do not take them for ground either. A `StandardMaterial` that is blended or lets light through needs none.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct SeeThrough;

/// On what a tool has put in the world, which is no part of the level.
#[derive(Component, Default)]
#[require(SeeThrough)]
pub(crate) struct OffSet;

impl Set<'static> {
    /// The named entities of `world`, and a copy of its visible meshes, where the game has put them.
    ///
    /// A mesh that is kept only on the GPU counts as the box round it.
    ///
    /// # Errors
    ///
    /// If it passes a limit.
    pub fn of_meshes(world: &World) -> Result<Self, SetError> {
        Reader::new(world, true).read()
    }

    /// What a ray cast is to be added to. Its meshes are only for walkers, so it does without them if they are too many.
    pub(crate) fn of_entities(world: &World) -> Result<Self, SetError> {
        Self::of_meshes(world).or_else(|_| Reader::new(world, false).read())
    }
}

impl<'a> Set<'a> {
    /// The named entities of `world`, among the obstacles that the game's own ray cast finds.
    ///
    /// That is the one of [`SetSightRayCast`](crate::virtual_camera::SetSightRayCast), or avian's.
    ///
    /// # Errors
    ///
    /// If the game has none.
    pub fn of_ray_cast(world: &'a mut World) -> Result<Self, SetError> {
        if !has_sight_ray_cast(world) {
            return Err(SetError::NoRayCast);
        }
        let (entities, world) = (Set::of_entities(world)?, Mutex::new(world));
        Ok(entities.with_cast(Arc::new(move |ray, reach, ignored| {
            cast_sight(*world.lock().as_deref_mut().ok()?, ray, reach, ignored)
        })))
    }
}

pub(super) type Shapes = HashMap<AssetId<Mesh>, Option<Arc<Shape>>>;

struct Reader<'a> {
    world: &'a World,
    builder: SetBuilder,
    shapes: Shapes,
    scene_roots: SceneRoots<'a>,
    glass: Glass<'a>,
    copies_meshes: bool,
    /// Where each collider with no mesh is.
    colliders: HashMap<Entity, Affine3A>,
}

/// An entity, and what it takes from those above it.
#[derive(Clone, Copy)]
struct Node {
    entity: Entity,
    space: GlobalTransform,
    owner: Option<EntityId>,
    is_visible: bool,
    is_see_through: bool,
    is_in_scene: bool,
}

impl<'a> Reader<'a> {
    fn new(world: &'a World, copies_meshes: bool) -> Self {
        let (scene_roots, glass) = (SceneRoots::of(world), Glass::of(world));
        let unseen = world.get_resource::<Colliders>().into_iter().flat_map(|it| it.unseen(world));
        let colliders = unseen.map(|it| (it.entity, it.place)).collect();
        Self {
            world,
            builder: default(),
            shapes: default(),
            scene_roots,
            glass,
            copies_meshes,
            colliders,
        }
    }

    fn read(mut self) -> Result<Set<'static>, SetError> {
        let world = self.world;
        let is_root = |&entity: &Entity| {
            world
                .get::<ChildOf>(entity)
                .is_none_or(|it| world.get::<Transform>(it.parent()).is_none())
        };
        let placed = world.try_query_filtered::<Entity, With<Transform>>();
        let mut roots: Vec<_> =
            placed.map(|mut all| all.iter(world).filter(is_root).collect()).unwrap_or_default();
        // Of two with one name, a take finds the older.
        roots.sort_unstable_by_key(|entity| std::cmp::Reverse(entity.index_u32()));
        let root = |entity| Node {
            entity,
            space: parent_transform(world, entity),
            owner: None,
            is_visible: true,
            is_see_through: false,
            is_in_scene: false,
        };
        let mut open: Vec<_> = roots.into_iter().map(root).collect();
        while let Some(node) = open.pop() {
            if let Some(below) = self.add(node)? {
                let children = world.get::<Children>(node.entity).into_iter().flatten();
                open.extend(children.rev().map(|&entity| Node { entity, ..below }));
            }
        }
        self.builder
            .describe(|_, it| Ok(it.in_world.map(|entity| Character::of(world, entity))))?;
        let tiles = world.get_resource().cloned().unwrap_or_default();
        Ok(Set { tiles, ..self.builder.build() })
    }

    /// Gives what the children of `node` take from it.
    fn add(&mut self, mut node: Node) -> Result<Option<Node>, SetError> {
        let entity = self.world.get_entity(node.entity).ok();
        let Some(entity) = entity.filter(|it| !it.contains::<OffSet>()) else { return Ok(None) };
        let Some(local) = own_transform(self.world, node.entity) else { return Ok(None) };
        let transform = node.space * local;
        if !transform.affine().is_finite() {
            return Ok(None);
        }
        let is_root = self.scene_roots.contains(node.entity);
        node.is_in_scene |= is_root;
        let mut names = names_of(self.world, node.entity).filter(|name| !name.is_empty());
        if let Some(name) = names.next() {
            let mut named = SetEntity::new(name, node.owner, node.space, local);
            named.has_role = has_role(self.world, node.entity, name);
            named.other_names = names.filter(|it| *it != name).map(String::from).collect();
            let named = if node.is_in_scene { named.of_gltf() } else { named };
            node.owner =
                Some(self.builder.add_entity(described(self.world, named, node.entity))?);
        }
        if is_root || may_be_character(entity) {
            self.builder.suspect(node.owner);
        }
        node.is_see_through |= entity.contains::<SeeThrough>();
        node.is_visible = match entity.get::<Visibility>() {
            Some(Visibility::Hidden) => false,
            Some(Visibility::Visible) => true,
            _ => node.is_visible,
        };
        if let Some(shape) = self.shape(entity) {
            let place = self.skin_place(entity).unwrap_or(transform.affine());
            self.builder.add_shape(
                shape,
                place,
                node.owner,
                self.copies_meshes
                    && entity.contains::<Mesh3d>()
                    && node.is_visible
                    && !node.is_see_through
                    && !self.glass.has(node.entity),
            )?;
        }
        if let Some(&place) = self.colliders.get(&node.entity)
            && let Some(shape) = (self.world.resource::<Colliders>().shape)(self.world, node.entity)
        {
            self.builder.add_unseen(shape, place, node.owner);
        }
        Ok(Some(Node { space: transform, ..node }))
    }

    fn shape(&mut self, entity: EntityRef) -> Option<Arc<Shape>> {
        // A light's or a probe's bounds are its range.
        let is_drawn = entity.contains::<Mesh3d>() || entity.contains::<Mesh2d>();
        let copied =
            self.copies_meshes.then(|| shape_of(self.world, entity.id(), &mut self.shapes));
        let boxed = || {
            mesh_bounds(self.world, entity.id(), None).filter(|_| is_drawn).map(Shape::of_bounds)
        };
        copied.flatten().or_else(boxed)
    }

    /// A skinned mesh is where its joints are, whatever its own transform.
    fn skin_place(&self, entity: EntityRef) -> Option<Affine3A> {
        let skin = entity.get::<SkinnedMesh>().filter(|_| self.copies_meshes)?;
        let poses = self.world.get_resource::<Assets<SkinnedMeshInverseBindposes>>()?;
        let unbind = *poses.get(&skin.inverse_bindposes)?.first()?;
        let joint = *skin.joints.first()?;
        let own = |entity| own_transform(self.world, entity).map(GlobalTransform::from);
        let rest = lineage(self.world, joint).map_while(own).reduce(|a, b| b * a);
        Some(rest?.affine() * Affine3A::from_mat4(unbind))
    }
}

/// `named` with what the components of `entity` say of it.
pub(super) fn described(world: &World, mut named: SetEntity, entity: Entity) -> SetEntity {
    let Ok(entity) = world.get_entity(entity) else { return named };
    let figure = entity.get::<Figure>();
    named.in_world = Some(entity.id());
    named.display_name = entity.get::<Speaker>().map(|speaker| speaker.name.clone());
    named.figure = figure.copied().unwrap_or_default();
    let of_body = || (world.get_resource::<OriginHeights>()?.0)(world, entity.id());
    named.figure.origin_height = named.figure.origin_height.or_else(of_body);
    if is_primitive(world, entity.id()) {
        named.naming = Naming::Primitive;
    }
    let frames = entity.get::<SpriteClips>().map(|clips| clips.names().map(String::from));
    named.animations = frames.map(Vec::from_iter).filter(|names| !names.is_empty());
    named.animations.iter_mut().for_each(|names| names.sort());
    let left = entity.get::<LastingPose>().filter(|it| it.released_for.is_none());
    named.left_pose = left.and_then(|pose| {
        let eye_shift = Actor::of(world, entity.id()).eye_shift(world);
        let is_posed = pose.seat.is_some() || eye_shift.is_some();
        is_posed.then(|| LeftPose { seat: pose.seat, eye_shift: eye_shift.unwrap_or_default() })
    });
    named.is_character = figure.is_some() || named.display_name.is_some();
    named
}

/// The box round the meshes under `entity`, in metres along its own axes, as a [`Set`] has it.
pub(crate) fn extent(world: &World, entity: Entity) -> Option<Aabb3d> {
    let place = |part: Entity| {
        let own = lineage(world, part).map_while(|it| own_transform(world, it));
        own.map(GlobalTransform::from).reduce(|below, above| above * below)
    };
    let (to_own, meshes) =
        (isometry(place(entity)?).inverse(), world.get_resource::<Assets<Mesh>>());
    let measure = |part: Entity| {
        let handle = world.get::<Mesh3d>(part)?;
        let bounds = drawn_bounds(world, part, meshes.and_then(|all| all.get(handle)))?;
        let corners = placed_corners(bounds, place(part)?.affine());
        let is_sound = corners.iter().all(|it| it.abs().cmplt(Vec3::splat(1e9)).all());
        is_sound.then(|| Aabb3d::from_point_cloud(to_own, corners.into_iter()))
    };
    family(world, entity).into_iter().filter_map(measure).reduce(|all, next| all.merge(&next))
}

/// The box round an entity's `mesh`, in its own space.
fn drawn_bounds(world: &World, entity: Entity, mesh: Option<&Mesh>) -> Option<[Vec3; 2]> {
    let measured = || mesh?.compute_aabb().map(|it| [it.min(), it.max()].map(Vec3::from));
    mesh_bounds(world, entity, mesh).or_else(measured)
}

fn may_be_character(entity: EntityRef) -> bool {
    #[cfg(feature = "animation")]
    if entity.contains::<crate::character::Repertoire>() || entity.contains::<AnimationPlayer>() {
        return true;
    }
    entity.contains::<Figure>()
        || entity.contains::<Speaker>()
        || entity.contains::<SkinnedMesh>()
        || entity.contains::<SpriteClips>()
}

/// The triangles of the visible meshes of `thing` and of all under it, in its own space.
pub(crate) fn triangles_of(world: &World, thing: Entity) -> Vec<[Vec3; 3]> {
    let (mut open, mut all, mut known) = (vec![(thing, Affine3A::IDENTITY)], Vec::new(), default());
    for _ in 0..MAX_FAMILY {
        let Some((entity, place)) = open.pop().filter(|_| all.len() < MOST_MEASURED) else { break };
        if let Some(shape) = shape_of(world, entity, &mut known) {
            all.extend(shape.triangles(place, None, 0..shape.len()).map(|it| it.corners));
        }
        let children = world.get::<Children>(entity).into_iter().flatten().copied();
        let shown = children.filter(|&it| world.get(it) != Some(&Visibility::Hidden));
        open.extend(
            shown.filter_map(|it| Some((it, place * own_transform(world, it)?.compute_affine()))),
        );
    }
    all
}

/// The triangles of an entity's mesh, or the box round one that is only on the GPU.
pub(super) fn shape_of(world: &World, entity: Entity, known: &mut Shapes) -> Option<Arc<Shape>> {
    let id = world.get::<Mesh3d>(entity)?.id();
    let copy = || {
        let mesh = world.get_resource::<Assets<Mesh>>()?.get(id);
        mesh.and_then(Shape::of_mesh)
            .or_else(|| mesh_bounds(world, entity, mesh).map(Shape::of_bounds))
    };
    known.entry(id).or_insert_with(copy).clone()
}

/// Tells the meshes whose `StandardMaterial` can be seen through. By reflection, since the core does not depend on Bevy's PBR.
pub(super) struct Glass<'a> {
    world: &'a World,
    access: Option<(ReflectComponent, ReflectAsset)>,
}

impl<'a> Glass<'a> {
    pub fn of(world: &'a World) -> Self {
        let access = world.get_resource::<AppTypeRegistry>().and_then(|registry| {
            let registry = registry.read();
            let component =
                registry.get_with_short_type_path("MeshMaterial3d<StandardMaterial>")?;
            let asset = registry.get_with_short_type_path("StandardMaterial")?;
            Some((
                component.data::<ReflectComponent>()?.clone(),
                asset.data::<ReflectAsset>()?.clone(),
            ))
        });
        Self { world, access }
    }

    pub fn has(&self, entity: Entity) -> bool {
        let is_glass = || {
            let (component, asset) = self.access.as_ref()?;
            let handle =
                component.reflect(self.world.get_entity(entity).ok()?)?.reflect_path(".0").ok()?;
            let registry = self.world.resource::<AppTypeRegistry>().read();
            let handles =
                registry.get_type_data::<bevy::asset::ReflectHandle>(asset.handle_type_id())?;
            let handle = handles.downcast_handle_untyped(handle.try_as_reflect()?.as_any())?;
            let material = asset.get(self.world, &handle)?;
            let mode = material.reflect_path("alpha_mode").ok()?.reflect_ref().as_enum().ok()?;
            let transmission = material.path::<f32>("specular_transmission").ok()?;
            let is_solid = ["Opaque", "Mask", "AlphaToCoverage"].contains(&mode.variant_name());
            Some(!is_solid || *transmission > GLASS_TRANSMISSION)
        };
        is_glass() == Some(true)
    }
}
