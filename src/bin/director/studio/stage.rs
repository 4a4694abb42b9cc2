//! The level: a glTF file or an empty floor, and a camera that starts inside it.

use std::path::{Path, PathBuf};

use bevy::{prelude::*, world_serialization::WorldInstanceReady};
use bevy_director::{
    SequenceAsset,
    cinematography::Cinematographer,
    eval::{CameraSnapshot, EvalCtx, bake},
    interchange::{load_gltf_set, vet_gltf},
    recipes::Recipe,
    set::Set,
    tracks::StandIn,
};

use super::{
    Company,
    folders::Folders,
    lighting::{self, Weather},
};
use crate::{FAULTY_FILE, Failure};

/// Metres from the middle of the empty stage to its edge.
const FLOOR_RADIUS: f32 = 150.0;

pub struct Stage {
    /// With nobody on it.
    pub set: Set<'static>,
    level: Option<Level>,
}

/// On the root of the level's scene.
#[derive(Component, Clone)]
pub struct Level {
    pub file: PathBuf,
    pub asset: String,
    pub scene: usize,
}

/// On the level, once its scene is there.
#[derive(Component)]
pub struct Ready;

pub fn is_built(waiting: Query<(), (With<Level>, Without<Ready>)>) -> bool {
    waiting.is_empty()
}

/// The names that the level's nodes must leave to the cast.
#[derive(Resource)]
struct Claimed {
    /// By the command line. A node of such a name says where that character starts, and is hidden.
    given: Vec<String>,
    /// By the sequence. A node of such a name plays the part itself, if there is anything to see of it.
    of_stand_ins: Vec<String>,
}

fn floor() -> Mesh {
    Circle::new(FLOOR_RADIUS)
        .mesh()
        .build()
        .rotated_by(Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2))
}

impl Stage {
    pub fn read(company: &Company, folders: &mut Folders) -> Result<Self, Failure> {
        let Some(file) = company.set.clone() else {
            let mut world = World::new();
            let mesh = world.get_resource_or_init::<Assets<Mesh>>().add(floor());
            world.spawn((Mesh3d(mesh), Transform::default()));
            let set =
                Set::of_meshes(&world).map_err(|error| Failure(FAULTY_FILE, error.to_string()))?;
            return Ok(Self { set, level: None });
        };
        let failure = |error| Failure::of_import(&file, error);
        let (scene, set) =
            (vet_gltf(&file).map_err(failure)?.scene, load_gltf_set(&file).map_err(failure)?);
        Ok(Self { set, level: Some(Level { asset: folders.for_this_run(&file)?, scene, file }) })
    }

    /// Builds it in `app`, for `scene`. `set` is this stage with the cast on it.
    pub fn build(self, app: &mut App, company: &Company, scene: &SequenceAsset, set: &Set) {
        let given = company.cast.iter().map(|it| it.name.clone()).collect();
        let of_stand_ins: Vec<_> =
            StandIn::all_in(scene).map(|(name, _)| name.to_owned()).collect();
        let (view, foot) = first_view(set, of_stand_ins.first().map(String::as_str))
            .unwrap_or_else(|| {
                (Transform::from_xyz(0.0, 2.0, 6.0).looking_at(Vec3::Y, Vec3::Y), Vec3::ZERO)
            });
        let weather = Weather::at(&self.set, foot);
        app.insert_resource(Claimed { given, of_stand_ins })
            .add_plugins(lighting::plugin)
            .insert_resource(weather);
        let world = app.world_mut();
        let camera = world.spawn((Camera3d::default(), SpatialListener::default(), view)).id();
        match self.level {
            Some(level) => {
                let scene = world.load_asset(format!("{}#Scene{}", level.asset, level.scene));
                world
                    .spawn((WorldAssetRoot(scene), level))
                    .observe(take_in)
                    .observe(lighting::light_level);
            }
            None => {
                let ground =
                    StandardMaterial { perceptual_roughness: 1.0, ..lighting::GROUND.into() };
                let (mesh, material) = (world.add_asset(floor()), world.add_asset(ground));
                world.spawn((Mesh3d(mesh), MeshMaterial3d::<StandardMaterial>(material)));
                world.entity_mut(camera).insert(lighting::haze(FLOOR_RADIUS));
                lighting::hang_lamps(&mut world.commands(), weather);
                world.flush();
            }
        }
    }
}

/// A view of `name`, or with `None` of a free place on the floor, and where that stands.
fn first_view(set: &Set, name: Option<&str>) -> Option<(Transform, Vec3)> {
    const ANYBODY: &str = "anybody at all";
    let set = match name {
        Some(_) => set.clone(),
        None => {
            set.clone().with_actor(ANYBODY, StandIn::default().character(Path::new("")).ok()?, None)
        }
    };
    let name = name.unwrap_or(ANYBODY);
    let (pose, empty) = (set.pose_of(name)?, SequenceAsset::empty(""));
    let shot = Cinematographer::new(&set, &empty)
        .shoot(Recipe::Establishing, name, None, 0.0..1.0)
        .ok()?;
    let baked = bake(&SequenceAsset::single_shot("", shot)).ok()?;
    let live = CameraSnapshot::default();
    let ctx = EvalCtx {
        resolve_entity: &|_| Some(pose.translation.into()),
        resolve_rotation: &|_| Some(pose.rotation),
        ..EvalCtx::still(&live)
    };
    let view = baked.pose_at(0.0, &ctx);
    Some((
        Transform::from_translation(view.position).with_rotation(view.rotation),
        pose.translation.into(),
    ))
}

/// Each time that the level's scene has been spawned.
fn take_in(
    ready: On<WorldInstanceReady>,
    claimed: Res<Claimed>,
    children: Query<&Children>,
    nodes: Query<(Option<&Name>, Has<Camera>, Has<Mesh3d>)>,
    mut commands: Commands,
) {
    commands.entity(ready.entity).insert(Ready);
    let has_mesh = |node: Entity| nodes.iter_many(children.iter_descendants(node)).any(|it| it.2);
    for node in children.iter_descendants(ready.entity) {
        let Ok((name, is_camera, _)) = nodes.get(node) else { continue };
        if is_camera {
            commands.entity(node).remove::<(Camera, Camera3d)>();
        }
        let is_in =
            |names: &[String]| name.is_some_and(|name| names.iter().any(|it| it == name.as_str()));
        if let Some(name) = name
            .filter(|_| is_in(&claimed.given) || is_in(&claimed.of_stand_ins) && !has_mesh(node))
        {
            commands.entity(node).insert((Name::new(format!("{name} mark")), Visibility::Hidden));
        }
    }
}
