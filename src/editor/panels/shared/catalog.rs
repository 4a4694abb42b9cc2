//! What there is to pick from in the game: entities, cameras, fields and files.

use std::sync::Arc;

use bevy::{
    animation::AnimatedBy,
    camera::primitives::Aabb,
    ecs::query::QueryFilter,
    math::bounding::Aabb3d,
    mesh::skinning::SkinnedMesh,
    picking::mesh_picking::ray_cast::{
        MeshRayCast, MeshRayCastSettings, RayCastVisibility, ray_aabb_intersection_3d,
    },
    platform::collections::HashSet,
    prelude::*,
};

use crate::{
    base::{
        driven::{Value, keyable_fields},
        hierarchy::{family, isometry, lineage, world_transform},
        lend::Lendable,
        names::{GivenRoles, name_of},
    },
    camera::{CameraHandoff, CineCamera, virtual_camera::VirtualCamera},
    character::{Actor, Bone, Character, Figure, face::Mood, is_telling_bone},
    dialogue::Choice,
    editor::{
        authoring::{folder::EXTENSION, tidy, tracks::clip_at},
        viewfinder::{AssetRoots, Controls, ViewfinderSession},
    },
    playback::names::find_named,
    sequence::{SequenceAsset, TargetRef},
    set::{OffSet, navigation::Footprint},
    staging::recipes::Subject,
    timeline::kind::TrackKinds,
    tracks::Prefabs,
};

/// Files and folders that are looked at, so that a huge assets folder cannot freeze the game.
const MAX_FILES: usize = 50_000;
/// A click on a part picks its whole, unless that is more than this many times as large.
const WHOLE_TO_PART: f32 = 8.0;
/// Metres. A click on top of anything larger is a place on it, and not a walk to it.
const LARGEST_DESTINATION: f32 = 3.0;
/// Metres. Anything flat that is wider is a rug or a piece of floor.
const LARGEST_FLAT_PROP: f32 = 0.6;
/// Metres. Heights that differ by less count as one.
const SAME_LEVEL: f32 = 0.2;

pub const SCREENPLAY_ENDINGS: [&str; 2] = [".fountain", ".spmd"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum List {
    Entities,
    /// Everybody's hands, and then the entities.
    Holders,
    Cameras,
    /// Those of this track's target.
    Fields {
        track: usize,
    },
    Moods {
        track: usize,
    },
    MorphTargets {
        track: usize,
    },
    /// The assets that end in one of these.
    Files(&'static [&'static str]),
    Sequences,
    Markers,
    Prefabs,
    /// Prefabs and glTF files.
    Spawnable,
    /// The options of this choice.
    Options {
        track: usize,
        clip: usize,
    },
}

impl List {
    /// Whether choosing nothing at all makes sense.
    pub fn has_blank(self) -> bool {
        matches!(
            self,
            Self::Entities | Self::Cameras | Self::Sequences | Self::Markers | Self::Prefabs
        )
    }

    pub fn read(self, world: &mut World) -> Vec<String> {
        fn sequence(world: &World) -> &SequenceAsset {
            &world.resource::<ViewfinderSession>().sequence
        }
        let prefabs = |world: &World| -> Vec<String> {
            world.get_resource::<Prefabs>().iter().flat_map(|all| all.0.keys().cloned()).collect()
        };
        let target = |world: &World, track: usize| {
            sequence(world).tracks.get(track)?.entity_name().map(String::from)
        };
        let mut names = match self {
            Self::Entities => return entities(world),
            Self::Holders => return [hands(world), entities(world)].concat(),
            Self::Markers => {
                sequence(world).markers.iter().map(|marker| marker.name.clone()).collect()
            }
            Self::Prefabs => prefabs(world),
            Self::Spawnable => [prefabs(world), files(world, &[".glb", ".gltf"])].concat(),
            Self::Options { track, clip } => {
                let choice =
                    clip_at(sequence(world), track, clip).and_then(|it| it.data::<Choice>());
                let options = choice.into_iter().flat_map(|choice| choice.options);
                return options.map(|option| option.text).collect();
            }
            Self::Cameras => {
                let cameras = named::<Or<(With<CineCamera>, With<VirtualCamera>)>>(world);
                cameras.into_iter().map(|(_, name)| name).collect()
            }
            Self::Fields { track } => {
                let entity = target(world, track);
                let fields = fields(world, entity.as_deref());
                return fields.into_iter().map(|(path, _)| path).collect();
            }
            Self::Moods { track } => return moods(world, target(world, track).as_deref()),
            Self::MorphTargets { track } => {
                return morph_targets(world, target(world, track).as_deref());
            }
            Self::Files(endings) => files(world, endings),
            Self::Sequences => files(world, &[EXTENSION]),
        };
        names.sort_by_cached_key(|name| (name.to_lowercase(), name.clone()));
        names.dedup();
        names
    }
}

/// The game's entities that have a name, without the editor's own.
pub fn named<F: QueryFilter>(world: &mut World) -> Vec<(Entity, String)> {
    let ours = world.resource::<Lendable<CameraHandoff>>().spawned_camera();
    let mut games = world.query_filtered::<(Entity, Has<Name>), (F, Without<OffSet>)>();
    let with_roles =
        world.resource::<GivenRoles>().entities().filter_map(|it| games.get(world, it).ok());
    let mut all: Vec<_> = with_roles.filter(|(_, has_name)| !has_name).collect();
    all.extend(games.iter(world).filter(|(_, has_name)| *has_name));
    let named = all
        .into_iter()
        .filter_map(|(entity, _)| Some((entity, name_of(world, entity)?.to_owned())));
    named.filter(|(entity, name)| Some(*entity) != ours && !name.is_empty()).collect()
}

/// Wholes come before their parts, so that a character's bones do not bury the next character.
fn entities(world: &mut World) -> Vec<String> {
    let in_level = named::<With<Transform>>(world).into_iter().map(|(entity, name)| {
        (lineage(world, entity).filter(|&it| name_of(world, it).is_some()).count(), name)
    });
    let sequence = &world.resource::<ViewfinderSession>().sequence;
    let spawned = world.resource::<TrackKinds>().spawned_names(sequence);
    let mut all: Vec<_> = in_level.chain(spawned.into_iter().map(|name| (1, name))).collect();
    all.sort_by_cached_key(|(depth, name)| (*depth, name.to_lowercase(), name.clone()));
    let mut seen = HashSet::new();
    all.into_iter().map(|(_, name)| name).filter(|name| seen.insert(name.clone())).collect()
}

/// The names of those who have a head or legs.
pub fn people(world: &mut World) -> Vec<(Entity, String)> {
    let mut all = named::<With<Transform>>(world);
    // Describing every stone of a level would stall the frame.
    all.retain(|&(entity, _)| {
        family(world, entity)
            .into_iter()
            .any(|it| world.get::<Name>(it).is_some_and(|name| is_telling_bone(name)))
            && Actor::of_figure(world, entity).is_some_and(|it| it.character.is_somebody())
    });
    // A model's own top nodes are somebody too.
    let wholes: HashSet<_> = all.iter().map(|it| it.0).collect();
    all.retain(|(entity, _)| !lineage(world, *entity).skip(1).any(|it| wholes.contains(&it)));
    all.sort_by(|a, b| a.1.cmp(&b.1));
    all
}

fn hands(world: &mut World) -> Vec<String> {
    let people = people(world);
    let of_one = |(entity, name): (Entity, String)| {
        let actor = Actor::of(world, entity);
        let own = [Bone::RightHand, Bone::LeftHand]
            .into_iter()
            .filter(move |it| actor.bone(*it).is_some());
        own.map(move |it| format!("{name}/{}", it.name()))
    };
    people.into_iter().flat_map(of_one).collect()
}

/// What can be keyed of the entity with this name, or with `None` of resources, and the values now.
pub fn fields(world: &mut World, entity: Option<&str>) -> Vec<(String, Value)> {
    match entity.map(|name| find_named(world, name)) {
        Some(None) => Vec::new(),
        found => keyable_fields(world, found.flatten()),
    }
}

fn character(world: &mut World, name: Option<&str>) -> Option<Arc<Character>> {
    let entity = find_named(world, name?)?;
    Some(Actor::of(world, entity).character)
}

/// Those of the entity with this name. One that is not in the world has the built-in ones.
pub fn moods(world: &mut World, entity: Option<&str>) -> Vec<String> {
    let character = character(world, entity);
    let moods = character.as_deref().map_or(Mood::ALL.map(Mood::name).into(), Character::moods);
    moods.into_iter().map(Into::into).collect()
}

/// Those of the entity with this name.
pub fn morph_targets(world: &mut World, entity: Option<&str>) -> Vec<String> {
    character(world, entity).iter().flat_map(|it| it.morph_targets()).map(Into::into).collect()
}

/// The asset paths that end in one of `endings`.
pub fn files(world: &World, endings: &[&str]) -> Vec<String> {
    let root = &world.resource::<AssetRoots>().assets;
    let entries = walkdir::WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .take(MAX_FILES)
        .flatten();
    let paths = entries.filter_map(|entry| {
        Some(
            entry.path().strip_prefix(root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"),
        )
    });
    paths
        .filter(|path| endings.iter().any(|ending| path.to_lowercase().ends_with(ending)))
        .collect()
}

/// What `ray` meets first: a whole figure, or with `wants_part` just its head or hand.
pub fn entity_on(
    world: &mut World,
    ray: Ray3d,
    wants_part: bool,
    ignored: Option<Entity>,
) -> Option<Entity> {
    let part = match world.resource::<Controls>().is_2d {
        true => world.run_system_cached_with(top_sprite, ray.origin.xy()).ok()??,
        false => world.run_system_cached_with(cast, (ray, ignored)).ok()??.entity,
    };
    whole_of(world, part, wants_part)
}

/// Where `ray` meets the level, and whom it meets there if that is not the ground. `own` is never met.
///
/// With nothing in its way it meets the level plane that `own` stands on.
pub fn place_on(
    world: &mut World,
    ray: Ray3d,
    own: Option<Entity>,
) -> Option<(Vec3, Option<Entity>)> {
    let origin = own.and_then(|own| world_transform(world, own)).unwrap_or_default().translation();
    if world.resource::<Controls>().is_2d {
        return Some((ray.origin.with_z(origin.z), None));
    }
    let Some(hit) = world.run_system_cached_with(cast, (ray, own)).ok()? else {
        return Some((ray.plane_intersection_point(origin, InfinitePlane3d::new(Vec3::Y))?, None));
    };
    let other = whole_of(world, hit.entity, false).filter(|&it| name_of(world, it).is_some());
    let size = |entity| Subject::of(world, entity).map_or(0.0, |subject| subject.size());
    let other = other.filter(|&other| {
        size(other) < LARGEST_DESTINATION
            || (!hit.is_floor && size(other) < 4.0 * LARGEST_DESTINATION)
    });
    // A walk adds a height that the figure states by itself.
    let height = own.filter(|&own| stated_height(world, own).is_none());
    let height = height.map_or(0.0, |own| origin_height(world, own));
    Some((ray.get_point(hit.metres) + Vec3::Y * height, other))
}

/// Metres from `from` to the first thing along `way` that is no part of a character.
pub fn distance_to_level(world: &mut World, from: Vec3, way: Dir3) -> Option<f32> {
    world.run_system_cached_with(cast_at_level, Ray3d::new(from, way)).ok()?
}

fn cast_at_level(
    In(ray): In<Ray3d>,
    mut meshes: MeshRayCast,
    skinned: Query<(), With<SkinnedMesh>>,
    parents: Query<&ChildOf>,
    players: Query<(), With<AnimatedBy>>,
) -> Option<f32> {
    let is_level = |it: Entity| {
        !skinned.contains(it) && !parents.iter_ancestors(it).any(|it| players.contains(it))
    };
    let settings = MeshRayCastSettings::default()
        .with_visibility(RayCastVisibility::Visible)
        .with_filter(&is_level);
    meshes.cast_ray(ray, &settings).first().map(|(_, hit)| hit.distance)
}

fn stated_height(world: &World, entity: Entity) -> Option<f32> {
    world.get::<Figure>(entity)?.origin_height
}

/// Metres from an entity's feet up to its origin. One whose origin is in its middle must not sink to its waist.
fn origin_height(world: &World, entity: Entity) -> f32 {
    let measured = || {
        let feet = Subject::of(world, entity)?.point(0.0).y;
        Some(world_transform(world, entity)?.translation().y - feet).filter(|it| *it > SAME_LEVEL)
    };
    stated_height(world, entity).or_else(measured).unwrap_or(0.0)
}

/// Whether it is a prop or a piece of furniture, and not a floor, a wall or a building. `None` if it has no mesh.
pub fn is_thing(world: &World, entity: Entity) -> Option<bool> {
    let place = world_transform(world, entity)?;
    let thing =
        Footprint::of_box(Actor::of(world, entity).character.bounds(place)?, isometry(place));
    let is_small =
        thing.top - thing.bottom < LARGEST_DESTINATION && thing.width() < 2.0 * LARGEST_DESTINATION;
    Some(is_small && (thing.stands_out() || thing.width() < LARGEST_FLAT_PROP))
}

/// What a hand goes to along `ray`: a prop or a piece of furniture, or else that very point. `own` is never met.
pub fn target_on(world: &mut World, ray: Ray3d, own: Option<Entity>) -> Option<TargetRef> {
    let Some(hit) = world.run_system_cached_with(cast, (ray, own)).ok()? else {
        let origin = world_transform(world, own?)?.translation();
        let point = ray.plane_intersection_point(origin, InfinitePlane3d::new(Vec3::Y))?;
        return Some(TargetRef::Point(point.map(tidy)));
    };
    let thing = whole_of(world, hit.entity, false).filter(|&it| is_thing(world, it) == Some(true));
    Some(match thing.and_then(|thing| name_for(world, thing).ok()) {
        Some(name) => TargetRef::Entity(name),
        None => TargetRef::Point(ray.get_point(hit.metres).map(tidy)),
    })
}

fn whole_of(world: &World, part: Entity, wants_part: bool) -> Option<Entity> {
    let size = |entity| Subject::of(world, entity).map_or(0.0, |subject| subject.size());
    let has_name = |entity: Entity| name_of(world, entity).is_some();
    // What has no name at all is picked too, so that it can be given a role.
    let is_nameless = !lineage(world, part).any(has_name);
    let mut named = lineage(world, part).filter(|&entity| is_nameless || has_name(entity));
    let nearest = named.next()?;
    let wholes =
        named.take_while(|&whole| !wants_part && size(whole) <= size(part) * WHOLE_TO_PART);
    Some(wholes.last().unwrap_or(nearest))
}

/// The name by which a take finds `entity`: its own, or where others have that too, a path to it.
pub fn name_for(world: &mut World, entity: Entity) -> Result<String, String> {
    let names = lineage(world, entity).filter_map(|entity| name_of(world, entity));
    let names: Vec<_> = names.map(String::from).collect();
    let own = names
        .first()
        .filter(|_| name_of(world, entity).is_some())
        .ok_or("That entity has no Name. Select it, and give it a role.")?;
    let paths = names[1..].iter().map(|outer| format!("{outer}/{own}"));
    let found =
        [own.clone()].into_iter().chain(paths).find(|path| find_named(world, path) == Some(entity));
    found.ok_or_else(|| {
        format!("Another entity is named {own:?} too, and a take would find that one. Give this one a role, or a Name of its own.")
    })
}

/// The sprite or 2D mesh in front whose bounds hold `point`.
fn top_sprite(
    In(point): In<Vec2>,
    sprites: Query<
        (Entity, &Aabb, &GlobalTransform, &InheritedVisibility),
        Or<(With<Sprite>, With<Mesh2d>)>,
    >,
) -> Option<Entity> {
    let under = sprites.iter().filter(|(_, bounds, transform, visibility)| {
        let own =
            transform.affine().inverse().transform_point3(point.extend(transform.translation().z));
        visibility.get()
            && (own.xy() - bounds.center.xy()).abs().cmple(bounds.half_extents.xy()).all()
    });
    under
        .max_by_key(|(_, _, transform, _)| bevy::math::FloatOrd(transform.translation().z))
        .map(|(entity, ..)| entity)
}

struct Hit {
    entity: Entity,
    metres: f32,
    is_floor: bool,
}

/// Bevy casts against a skinned mesh's rest pose, which may be nowhere near it, so those count by their bounds.
fn cast(
    In((ray, ignored)): In<(Ray3d, Option<Entity>)>,
    parents: Query<&ChildOf>,
    mut meshes: MeshRayCast,
    skinned: Query<(Entity, &Aabb, &GlobalTransform, &InheritedVisibility), With<SkinnedMesh>>,
) -> Option<Hit> {
    let counts = |entity| {
        ignored.is_none_or(|it| {
            it != entity && parents.iter_ancestors(entity).all(|above| above != it)
        })
    };
    let is_rigid = |entity| !skinned.contains(entity) && counts(entity);
    let settings = MeshRayCastSettings::default()
        .with_visibility(RayCastVisibility::Visible)
        .with_filter(&is_rigid);
    let rigid = meshes.cast_ray(ray, &settings).first().map(|(entity, hit)| Hit {
        entity: *entity,
        metres: hit.distance,
        is_floor: hit.normal.normalize_or_zero().y > 0.6,
    });
    let posed = skinned.iter().filter(|(.., visibility)| visibility.get()).filter_map(
        |(entity, bounds, transform, _)| {
            let metres = ray_aabb_intersection_3d(
                ray,
                &Aabb3d::new(bounds.center, bounds.half_extents),
                &transform.affine(),
            )?;
            (metres > 0.0 && counts(entity)).then_some(Hit { entity, metres, is_floor: false })
        },
    );
    posed.chain(rigid).min_by(|a, b| a.metres.total_cmp(&b.metres))
}
