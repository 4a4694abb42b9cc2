//! The problems that show only when a sequence is sampled, or set in a world.

use bevy::prelude::*;

use super::{CameraSnapshot, EvalCtx, ShotInputs, shot::BakedShot};
use crate::sequence::{DocPath, Look, Problem, Rig, SequenceAsset};

/// Stretches in which a shot's path is examined.
const STEPS: usize = 48;
/// The tangent of the angle from the vertical within which an aim spins round: about 3 degrees.
const OVERHEAD: f32 = 0.05;

/// [`SequenceAsset::problems`], and each camera that passes straight over or under its target.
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
    if world.is_some() {
        let missing = sequence.names().filter(|(_, name)| (ctx.resolve_entity)(name).is_none());
        problems.extend(missing.map(|(path, name)| missing_name(path, name)));
    }
    problems
}

pub(crate) fn missing_name(path: DocPath, name: &str) -> Problem {
    Problem::warning(path, format!("nobody in the world is named {name:?}"))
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
        baked.sample(t, ctx, &ShotInputs::default()).1.position - target
    });
    Some(path.array_windows().any(|[from, to]| {
        let travel = (to - from).xz();
        let nearest =
            from.lerp(*to, (-from.xz().dot(travel) / travel.length_squared()).clamp(0.0, 1.0));
        travel != Vec2::ZERO && nearest.xz().length() < nearest.y.abs() * OVERHEAD
    }))
}
