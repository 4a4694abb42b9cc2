//! What of a level the shots see, with its near surroundings. The rest is not the export's to give away.

use std::{cell::RefCell, collections::HashSet};

use bevy::prelude::*;

use super::stage::{Shown, Stage, Thing};
use crate::{
    character::model::corners,
    sequence::eval::{CameraSnapshot, Zoom},
    set::{Filter, Set, SetBuilder, SetEntity, Shape},
};

/// Metres round a camera, and round what it sees from up to [`NEAR_SIGHT`] away, that a viewer may look about in.
const SURROUNDINGS: f32 = 5.0;
const NEAR_SIGHT: f32 = 30.0;
const FAR: f32 = 10_000.0;
/// Rays across and down each view, which reach this factor beyond its edges.
const GRID: UVec2 = UVec2::new(32, 18);
const OVERSCAN: f32 = 1.2;
/// Views from which each thing that those rays missed is looked for by itself.
const MOST_SEARCHED: usize = 64;

/// The views of a take, without those that are much like the one before.
#[derive(Default)]
pub(super) struct Views([Vec<CameraSnapshot>; 2]);

impl Views {
    /// The second `camera` is that of a dissolve.
    pub fn add(&mut self, camera: usize, view: CameraSnapshot) {
        let is_alike = |last: &CameraSnapshot| {
            let (angle, ratio) = match (last.zoom, view.zoom) {
                (Zoom::Angle(before), Zoom::Angle(now)) => (now, before / now),
                (Zoom::Height(before), Zoom::Height(now)) => (1.0, before / now),
                _ => return false,
            };
            last.position.distance(view.position) < 0.5
                && last.rotation.angle_between(view.rotation) < 0.08 * angle
                && (ratio - 1.0).abs() < 0.1
        };
        let all = &mut self.0[camera];
        all.extend((!all.last().is_some_and(is_alike)).then_some(view));
    }
}

/// The line of sight through `place`, which is in half heights from the picture's middle.
fn sight_line(view: &CameraSnapshot, place: Vec2) -> [Vec3; 2] {
    [0.0, FAR].map(|depth| {
        view.position + view.rotation * (place * view.zoom.height_at(depth) / 2.0).extend(-depth)
    })
}

/// Each of the stage's meshes is an entity of it, in the same place. Gives whether each hides what is behind it.
fn set_of(stage: &Stage) -> Option<(Set<'static>, Vec<bool>)> {
    let shapes: Vec<_> = stage.meshes.iter().map(Shape::of_mesh).collect();
    let (mut builder, mut are_walls) = (SetBuilder::default(), Vec::new());
    for Shown { thing, scale, extent, .. } in &stage.shown {
        let owner = Some(builder.add_entity(SetEntity::new("", None, default(), default())).ok()?);
        let Thing::Mesh { mesh, material, skin, weights } = thing else {
            are_walls.push(false);
            continue;
        };
        let fixed = shapes[*mesh]
            .clone()
            .zip(extent.place)
            .filter(|_| skin.is_none() && weights.times.is_empty());
        are_walls
            .push(fixed.is_some() && scale.is_constant() && stage.materials.is_opaque(*material));
        let (shape, place) = fixed.unwrap_or_else(|| (Shape::of_bounds(extent.bounds), default()));
        builder.add_shape(shape, place, owner, true).ok()?;
    }
    Some((builder.build(), are_walls))
}

/// For each of the stage's meshes and lights, whether the export should hold it. `aspect` is the picture's width over its height.
pub(super) fn wanted(stage: &Stage, views: &Views, aspect: f32) -> Option<Vec<bool>> {
    let (set, are_walls) = set_of(stage)?;
    let views = views.0.concat();
    let is_wall = |owner: Option<usize>| owner.is_some_and(|it| are_walls[it]);
    // From behind, most surfaces are not drawn.
    let first_wall = |from, to| {
        set.cast(from, to, Filter { counts: &is_wall, may_leave_solid: true, ..Filter::NONE })
    };
    let (seen, mut spots) = (RefCell::new(vec![false; are_walls.len()]), HashSet::new());
    let note =
        |owner: Option<usize>| owner.is_some_and(|it| (seen.borrow_mut()[it] = true, false).1);
    for view in &views {
        spots.insert(view.position.round().as_ivec3());
        for cell in 0..GRID.element_product() {
            let share = (UVec2::new(cell % GRID.x, cell / GRID.x).as_vec2() + 0.5) / GRID.as_vec2();
            let [from, to] =
                sight_line(view, (2.0 * share - 1.0) * Vec2::new(aspect, 1.0) * OVERSCAN);
            let hit = first_wall(from, to);
            let end = from.lerp(to, hit.map_or(1.0, |hit| hit.share));
            note(hit.and_then(|hit| hit.owner));
            set.cast(from, end, Filter { counts: &note, ..Filter::NONE });
            spots.extend(
                (from.distance(end) < NEAR_SIGHT).then(|| (end / 2.0).round().as_ivec3() * 2),
            );
        }
    }
    let is_near = |[min, max]: [Vec3; 2]| {
        spots
            .iter()
            .map(|it| it.as_vec3())
            .any(|it| it.max(min).min(max).distance(it) <= SURROUNDINGS)
    };
    let is_in_view = |view: &CameraSnapshot, point: Vec3, own: usize| {
        let local = view.rotation.inverse() * (point - view.position);
        let place = local.xy() / (view.zoom.height_at(-local.z) / 2.0);
        local.z < 0.0
            && place.abs().cmple(Vec2::new(aspect, 1.0) * OVERSCAN).all()
            && first_wall(sight_line(view, place)[0], point).is_none_or(|it| it.owner == Some(own))
    };
    let is_glimpsed = |own: usize, [min, max]: [Vec3; 2]| {
        let points = || corners(min, max).into_iter().chain([min.midpoint(max)]);
        let mut searched = views.iter().step_by(views.len().div_ceil(MOST_SEARCHED).max(1));
        searched.any(|view| points().any(|point| is_in_view(view, point, own)))
    };
    let all = stage.shown.iter().zip(seen.into_inner()).enumerate();
    let is_wanted = |(own, (Shown { extent, .. }, is_seen)): (usize, (&Shown, bool))| {
        is_seen || is_near(extent.bounds) || is_glimpsed(own, extent.bounds)
    };
    Some(all.map(is_wanted).collect())
}

impl Stage {
    /// Leaves out each mesh and light that is not `wanted`, with the nodes and materials that only they need.
    pub fn retain(&mut self, wanted: &[bool]) {
        let mut wanted = wanted.iter();
        self.shown.retain(|_| wanted.next() == Some(&true));
        let mut nodes = vec![false; self.nodes.len()];
        let (mut meshes, mut materials) =
            (vec![false; self.meshes.len()], vec![false; self.materials.all.len()]);
        for Shown { node, thing, .. } in &self.shown {
            nodes[*node] = true;
            if let Thing::Mesh { mesh, material, skin, .. } = thing {
                (meshes[*mesh], materials[*material]) = (true, true);
                skin.iter().flat_map(|it| &it.joints).for_each(|joint| nodes[*joint] = true);
            }
        }
        // A parent comes before its children.
        for (index, node) in self.nodes.iter().enumerate().rev() {
            node.parent.into_iter().for_each(|parent| nodes[parent] |= nodes[index]);
        }
        let nodes = compact(&mut self.nodes, &nodes);
        let (meshes, materials) =
            (compact(&mut self.meshes, &meshes), compact(&mut self.materials.all, &materials));
        self.nodes.iter_mut().flat_map(|node| &mut node.parent).for_each(|it| *it = nodes[*it]);
        for Shown { node, thing, .. } in &mut self.shown {
            *node = nodes[*node];
            if let Thing::Mesh { mesh, material, skin, .. } = thing {
                (*mesh, *material) = (meshes[*mesh], materials[*material]);
                skin.iter_mut().flat_map(|it| &mut it.joints).for_each(|it| *it = nodes[*it]);
            }
        }
    }
}

/// Keeps those of `all` that are `kept`, and gives the new place of each.
fn compact<T>(all: &mut Vec<T>, kept: &[bool]) -> Vec<usize> {
    let mut flags = kept.iter();
    all.retain(|_| flags.next() == Some(&true));
    kept.iter()
        .scan(0, |count, &is_kept| Some(std::mem::replace(count, *count + usize::from(is_kept))))
        .collect()
}
