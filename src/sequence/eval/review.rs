//! The problems that show only when a sequence is sampled, or set in a world.

use bevy::prelude::*;

use super::{CameraSnapshot, EvalCtx, shot::BakedShot};
use crate::sequence::{DocPath, KeyInterp, Look, Problem, RailKind, Rig, SequenceAsset};

/// Stretches in which a shot's path is examined.
const STEPS: usize = 48;
/// The tangent of the angle from the vertical within which an aim spins round: about 3 degrees.
const OVERHEAD: f32 = 0.05;

/// [`SequenceAsset::problems`], each camera that passes straight over or under its target, and each path that doubles back.
///
/// With a `world`, targets that are entities are followed, and a name that it lacks is a warning.
pub fn review(sequence: &SequenceAsset, world: Option<&EvalCtx>) -> Vec<Problem> {
    let mut problems = sequence.problems();
    let live = CameraSnapshot::default();
    let ctx = world.copied().unwrap_or(EvalCtx::still(&live));
    for index in (0..sequence.shots.len())
        .filter(|&index| passes_overhead(sequence, index, &ctx) == Some(true))
    {
        let cause = "the camera passes straight over its target, so the picture spins round";
        problems.push(Problem::warning(DocPath::item("shots", index).field("look"), cause));
    }
    for (index, shot) in sequence.shots.iter().enumerate() {
        let Some((list, point, remedy)) = doubles_back(&shot.rig) else { continue };
        let cause = format!(
            "the path runs backward after this, as its points are unevenly spaced; a {remedy} rig would not"
        );
        problems.push(Problem::warning(
            DocPath::item("shots", index).field("rig").field(list).index(point),
            cause,
        ));
    }
    if world.is_some() {
        let missing = sequence.names().filter(|(_, name)| (ctx.resolve_entity)(name).is_none());
        problems.extend(missing.map(|(path, name)| missing_name(path, name)));
    }
    problems
}

pub(crate) fn missing_name(path: DocPath, name: &str) -> Problem {
    Problem::warning(path, format!("nobody in the world is named {name:?}"))
}

/// The list and the place in it of the first span in which a uniform spline runs backward, and the rig that would not.
fn doubles_back(rig: &Rig) -> Option<(&'static str, usize, &'static str)> {
    let (list, remedy, points) = match rig {
        Rig::Rail { points, kind: RailKind::CatmullRom, .. } => {
            ("points", "SmoothRail", points.clone())
        }
        Rig::Keys { keys, interp: KeyInterp::CatmullRom } => {
            ("keys", "SmoothKeys", keys.iter().map(|key| key.pos).collect())
        }
        _ => return None,
    };
    let curve = CubicCardinalSpline::new_catmull_rom(points.iter().copied()).to_curve().ok()?;
    // Only mid-span counts: where the points themselves turn back, the path must.
    let runs_back = |(segment, &[from, to]): (&CubicSegment<Vec3>, &[Vec3; 2])| {
        segment.velocity(0.5).dot(to - from) < 0.0
    };
    Some((list, curve.segments().iter().zip(points.array_windows()).position(runs_back)?, remedy))
}

fn passes_overhead(sequence: &SequenceAsset, index: usize, ctx: &EvalCtx) -> Option<bool> {
    let shot = &sequence.shots[index];
    let (Look::At { target, .. }, Rig::Keys { .. } | Rig::Rail { .. }) = (&shot.look, &shot.rig)
    else {
        return None;
    };
    if let Some(mount) = &shot.mount {
        (ctx.resolve_entity)(mount)?;
    }
    let (target, baked) = (ctx.locate(target)?, BakedShot::new(sequence, index).ok()?);
    let path: [Vec3; STEPS + 1] = std::array::from_fn(|step| {
        let t = shot.start + shot.duration * step as f32 / STEPS as f32;
        baked.steady_view(t, ctx).position - target
    });
    Some(path.array_windows().any(|[from, to]| {
        let travel = (to - from).xz();
        let nearest =
            from.lerp(*to, (-from.xz().dot(travel) / travel.length_squared()).clamp(0.0, 1.0));
        travel != Vec2::ZERO && nearest.xz().length() < nearest.y.abs() * OVERHEAD
    }))
}
