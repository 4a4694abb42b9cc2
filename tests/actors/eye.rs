//! What a viewer would see, from the posed vertices themselves. It shares no code with the crate.

use bevy::{
    math::bounding::{Aabb3d, RayCast3d},
    mesh::{
        VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};

use crate::support::Game;

/// One mesh, in the world.
pub struct Posed {
    pub entity: Entity,
    pub points: Vec<Vec3>,
    /// For each point, the joint that moves it most, or else the mesh itself.
    pub movers: Vec<Entity>,
    indices: Vec<usize>,
    bounds: Aabb3d,
}

pub fn posed(game: &Game, root: Entity) -> Vec<Posed> {
    let world = game.app.world();
    let one = |entity: Entity| {
        let mesh = game.resource::<Assets<Mesh>>().get(world.get::<Mesh3d>(entity)?)?;
        let own =
            mesh.attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3()?.iter().copied().map(Vec3::from);
        let bindings = mesh
            .attribute(Mesh::ATTRIBUTE_JOINT_INDEX)
            .zip(mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT));
        let (points, movers): (Vec<_>, Vec<_>) =
            match world.get::<SkinnedMesh>(entity).zip(bindings) {
                Some((
                    skin,
                    (
                        VertexAttributeValues::Uint16x4(joints),
                        VertexAttributeValues::Float32x4(weights),
                    ),
                )) => {
                    let poses = game
                        .resource::<Assets<SkinnedMeshInverseBindposes>>()
                        .get(&skin.inverse_bindposes)?;
                    let matrices: Vec<_> = skin
                        .joints
                        .iter()
                        .zip(poses.iter())
                        .map(|(it, pose)| game.place(*it).to_matrix() * *pose)
                        .collect();
                    let skinned = |((point, joints), weights): ((Vec3, &[u16; 4]), &[f32; 4])| {
                        let shares = (0..4).filter(|&n| weights[n] > 0.0);
                        let moved = shares.map(|n| {
                            matrices[joints[n] as usize].transform_point3(point) * weights[n]
                        });
                        (
                            moved.sum::<Vec3>(),
                            skin.joints[joints[Vec4::from(*weights).max_position()] as usize],
                        )
                    };
                    own.zip(joints).zip(weights).map(skinned).unzip()
                }
                _ => {
                    let place = game.place(entity);
                    own.map(|point| (place.transform_point(point), entity)).unzip()
                }
            };
        let indices =
            mesh.indices().map_or_else(|| (0..points.len()).collect(), |it| it.iter().collect());
        let bounds = Aabb3d::from_point_cloud(Isometry3d::IDENTITY, points.iter().copied());
        Some(Posed { entity, points, movers, indices, bounds })
    };
    game.family(root).into_iter().filter_map(one).collect()
}

pub fn extent(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    points.into_iter().fold([Vec3::MAX, Vec3::MIN], |[min, max], it| [min.min(it), max.max(it)])
}

/// The share of the way from `from` to `to` at which a triangle is first met, and its mesh.
pub fn first_met<'a>(
    meshes: impl IntoIterator<Item = &'a Posed>,
    from: Vec3,
    to: Vec3,
) -> Option<(f32, Entity)> {
    let (way, reach) = Dir3::new_and_length(to - from).ok()?;
    let ray = RayCast3d::new(from, way, reach);
    let near = meshes.into_iter().filter(|mesh| ray.aabb_intersection_at(&mesh.bounds).is_some());
    let hits = near.flat_map(|mesh| {
        mesh.indices.as_chunks::<3>().0.iter().filter_map(move |corners| {
            let [a, b, c] = corners.map(|corner| mesh.points[corner]);
            let normal = (b - a).cross(c - a);
            let share = Some(normal.dot(a - from) / normal.dot(to - from))
                .filter(|it| (0.0..1.0).contains(it))?;
            let point = from.lerp(to, share);
            let is_within = [(a, b), (b, c), (c, a)]
                .iter()
                .all(|&(p, q)| (q - p).cross(point - p).dot(normal) >= 0.0);
            is_within.then_some((share, mesh.entity))
        })
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// For each limb that somebody at rest stands on, the places of its low vertices among all of theirs.
pub fn soles(game: &Game, actor: Entity) -> Vec<Vec<usize>> {
    let meshes = posed(game, actor);
    let has_skin = meshes.iter().any(|mesh| game.has::<SkinnedMesh>(mesh.entity));
    let is_body = |mesh: &Posed| !has_skin || game.has::<SkinnedMesh>(mesh.entity);
    let all = meshes.iter().flat_map(|mesh| mesh.points.iter().map(|it| (*it, is_body(mesh))));
    let body: Vec<_> =
        all.enumerate().filter(|(_, it)| it.1).map(|(place, it)| (place, it.0)).collect();
    let [min, max] = extent(body.iter().map(|it| it.1));
    let mut low: Vec<_> = body.into_iter().filter(|it| it.1.y < min.y.lerp(max.y, 0.02)).collect();
    let mut feet = Vec::new();
    let movers: Vec<_> = meshes.iter().flat_map(|mesh| mesh.movers.iter().copied()).collect();
    while let Some(&(first, _)) = low.first() {
        let is_kin = |a: usize, b: usize| game.family(movers[a]).contains(&movers[b]);
        let is_same = |it: &mut (usize, Vec3)| is_kin(first, it.0) || is_kin(it.0, first);
        feet.push(low.extract_if(.., is_same).map(|it| it.0).collect());
    }
    feet
}

/// The median speed over the ground of the planted foot's lowest vertex, in metres per second, in the next `secs`.
///
/// A foot is planted while it is within 3 cm of the ground, which is at a height of 0.
pub fn slip(game: &mut Game, actor: Entity, soles: &[Vec<usize>], secs: f32) -> f32 {
    const STEP: f32 = 1.0 / 60.0;
    let points =
        |game: &Game| Vec::from_iter(posed(game, actor).into_iter().flat_map(|mesh| mesh.points));
    let (mut before, mut speeds) = (points(game), Vec::new());
    for _ in 0..(secs / STEP) as usize {
        game.step_by(STEP.into());
        let now = points(game);
        let height = |at: &usize| before[*at].y + now[*at].y;
        let lowest = soles
            .iter()
            .filter_map(|foot| foot.iter().min_by(|a, b| height(a).total_cmp(&height(b))));
        // Where two feet are down, one is being lifted or set down. In a run or a hop, neither is for a while.
        let planted = lowest.filter(|at| height(at) / 2.0 < 0.03);
        speeds.extend(
            planted.map(|&at| before[at].xz().distance(now[at].xz()) / STEP).reduce(f32::min),
        );
        before = now;
    }
    speeds.sort_by(f32::total_cmp);
    speeds[speeds.len() / 2]
}

/// A head, with points on its face that move with it.
#[derive(Clone)]
pub struct Face {
    pub bone: Entity,
    /// In the bone's space: its front, and its brow, cheeks, mouth and chin, a little off the skin.
    front: Vec3,
    points: [Vec3; 5],
}

impl Face {
    /// `actor` must be at rest, and face `front` in the world.
    pub fn of(game: &Game, actor: Entity, bone: Entity, front: Vec3) -> Self {
        let (meshes, parts) = (posed(game, actor), game.family(bone));
        let is_own = |mesh: &&Posed| {
            game.has::<SkinnedMesh>(mesh.entity)
                || game.get::<ChildOf>(mesh.entity).parent() == bone
        };
        let skull =
            meshes.iter().filter(is_own).flat_map(|mesh| mesh.points.iter().zip(&mesh.movers));
        let turn = Transform::IDENTITY.looking_to(-front, Vec3::Y).rotation;
        let skull = Vec::from_iter(
            skull.filter(|(_, mover)| parts.contains(mover)).map(|(it, _)| turn.inverse() * *it),
        );
        let [min, max] = extent(skull.iter().copied());
        let [min, max] = extent(skull.into_iter().filter(|it| it.z > min.z.midpoint(max.z)));
        let to_bone = game.place(bone).affine().inverse();
        let points = [(0.5, 0.55), (0.28, 0.38), (0.72, 0.38), (0.5, 0.22), (0.5, 0.08)];
        let points = points.map(|(x, y)| {
            to_bone.transform_point3(turn * (min + (max - min) * Vec3::new(x, y, 1.0)))
        });
        Self { bone, front: to_bone.transform_vector3(front), points }
    }

    pub fn front(&self, game: &Game) -> Vec3 {
        game.place(self.bone).affine().transform_vector3(self.front).normalize()
    }

    pub fn points(&self, game: &Game) -> [Vec3; 5] {
        self.points.map(|point| game.place(self.bone).transform_point(point))
    }

    /// Whether all of it is in the picture, turned toward the camera, and behind none of `obstacles`.
    pub fn is_seen<'a>(
        &self,
        game: &Game,
        obstacles: impl Iterator<Item = &'a Posed> + Clone,
    ) -> bool {
        let (eye, points) = (game.eye(), self.points(game));
        let is_in_view = |point: &Vec3| {
            game.view().forward().dot(*point - eye) > 0.0
                && game.on_screen(*point).abs().max_element() < 1.0
                && first_met(obstacles.clone(), eye, *point).is_none()
        };
        self.front(game).dot(eye - points[0]) > 0.0 && points.iter().all(is_in_view)
    }
}
