//! What there is to pick from in the game: entities, cameras, animations, fields and files.

use bevy::{
    camera::primitives::Aabb,
    math::bounding::Aabb3d,
    mesh::skinning::SkinnedMesh,
    picking::mesh_picking::ray_cast::{
        MeshRayCast, MeshRayCastSettings, RayCastVisibility, ray_aabb_intersection_3d,
    },
    prelude::*,
};

use crate::{
    CineCamera, VirtualCamera,
    authoring::folder::EXTENSION,
    camera::{CameraHandoff, ServiceCamera},
    hierarchy::lineage,
    lend::Lendable,
    names::find_named,
    recipes::Subject,
    tracks::{Value, keyable_fields},
    viewfinder::{AssetRoots, ViewfinderSession},
};

/// Files and folders that are looked at, so that a huge assets folder cannot freeze the game.
const MAX_FILES: usize = 50_000;
/// A click on a part picks its whole, unless that is more than this many times as large.
const WHOLE_TO_PART: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum List {
    Entities,
    Cameras,
    /// Those of the actor with this track.
    Animations {
        track: usize,
    },
    /// Those of this track's target.
    Fields {
        track: usize,
    },
    /// The assets that end in one of these.
    Files(&'static [&'static str]),
    Sequences,
}

impl List {
    /// Whether choosing nothing at all makes sense.
    pub fn has_blank(self) -> bool {
        matches!(self, Self::Entities | Self::Cameras | Self::Sequences)
    }

    pub fn read(self, world: &mut World) -> Vec<String> {
        let mut names = match self {
            Self::Entities => names::<(With<Transform>, Without<ServiceCamera>)>(world),
            Self::Cameras => names::<Or<(With<CineCamera>, With<VirtualCamera>)>>(world),
            Self::Animations { track } => animations(world, track),
            Self::Fields { track } => {
                return fields(world, track).into_iter().map(|(path, _)| path).collect();
            }
            Self::Files(endings) => files(world, endings),
            Self::Sequences => files(world, &[EXTENSION]),
        };
        names.sort_by_cached_key(|name| (name.to_lowercase(), name.clone()));
        names.dedup();
        names
    }
}

fn names<F: bevy::ecs::query::QueryFilter>(world: &mut World) -> Vec<String> {
    let ours = world.resource::<Lendable<CameraHandoff>>().spawned_camera();
    let mut named =
        world.query_filtered::<(Entity, &Name), (F, Without<super::DirectorsCutGrid>)>();
    named
        .iter(world)
        .filter(|(entity, name)| Some(*entity) != ours && !name.is_empty())
        .map(|(_, name)| name.to_string())
        .collect()
}

/// The actor's own clips, and all that the sequence cues already.
#[cfg_attr(not(feature = "animation"), expect(unused_variables))]
fn animations(world: &mut World, track: usize) -> Vec<String> {
    let actors = world.resource::<ViewfinderSession>().sequence.actors.clone();
    let cued = actors.iter().flat_map(|actor| &actor.cues).map(|cue| cue.anim.clone());
    #[cfg(feature = "animation")]
    if let Some(actor) =
        actors.get(track).and_then(|actor| find_named(world, actor.target.entity_name()?))
    {
        return cued.chain(crate::Repertoire::names_of(world, actor)).collect();
    }
    cued.collect()
}

/// What a property track can key, and the values now.
pub fn fields(world: &mut World, track: usize) -> Vec<(String, Value)> {
    let tracks = &world.resource::<ViewfinderSession>().sequence.tracks;
    match tracks.get(track).and_then(|track| track.entity_name()).map(String::from) {
        Some(name) => find_named(world, &name)
            .map_or_else(Vec::new, |entity| keyable_fields(world, Some(entity))),
        None => keyable_fields(world, None),
    }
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

pub fn subject(world: &mut World, name: &str) -> Option<Subject> {
    let entity = find_named(world, name)?;
    Subject::of(world, entity)
}

/// The name of what `ray` meets first: a whole figure, or with `wants_part` just its head or hand.
pub fn entity_on(world: &mut World, ray: Ray3d, wants_part: bool) -> Result<String, String> {
    let picked = world.run_system_cached_with(cast, ray).ok().flatten().and_then(|part| {
        let size = |entity| Subject::of(world, entity).map_or(0.0, |subject| subject.size());
        let mut named =
            lineage(world, part).filter_map(|entity| Some((entity, world.get::<Name>(entity)?)));
        let nearest = named.next()?;
        let (entity, name) = named
            .take_while(|(whole, _)| !wants_part && size(*whole) <= size(part) * WHOLE_TO_PART)
            .last()
            .unwrap_or(nearest);
        Some((entity, name.to_string()))
    });
    match picked.ok_or("Nothing there has a Name.")? {
        (entity, name) if find_named(world, &name) == Some(entity) => Ok(name),
        (_, name) => Err(format!(
            "Another entity is named {name:?} too, and a take would find that one. Give this one a Name of its own."
        )),
    }
}

/// Bevy casts against a skinned mesh's rest pose, which may be nowhere near it, so those count by their bounds.
fn cast(
    In(ray): In<Ray3d>,
    mut meshes: MeshRayCast,
    skinned: Query<(Entity, &Aabb, &GlobalTransform, &InheritedVisibility), With<SkinnedMesh>>,
) -> Option<Entity> {
    let is_rigid = |entity| !skinned.contains(entity);
    let settings = MeshRayCastSettings::default()
        .with_visibility(RayCastVisibility::Visible)
        .with_filter(&is_rigid);
    let rigid =
        meshes.cast_ray(ray, &settings).first().map(|(entity, hit)| (*entity, hit.distance));
    let posed = skinned.iter().filter(|(.., visibility)| visibility.get()).filter_map(
        |(entity, bounds, transform, _)| {
            let metres = ray_aabb_intersection_3d(
                ray,
                &Aabb3d::new(bounds.center, bounds.half_extents),
                &transform.affine(),
            )?;
            (metres > 0.0).then_some((entity, metres))
        },
    );
    posed.chain(rigid).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(entity, _)| entity)
}
