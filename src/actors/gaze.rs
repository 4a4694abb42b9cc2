//! Turning an actor's head toward something.

use std::f32::consts::PI;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{body::smooth, face::Cast};
use crate::{
    base::{
        driven::drive_for_frame,
        hierarchy::{parent_transform, stance_in, world_transform},
        lend::lend,
        schedules::{DirectorSchedule, DriveStep},
        warnings::Warnings,
    },
    character::{Actor, Bone, Figure, face_axis, figure::level_angle},
    playback::{ActiveClip, ActiveClips, add_built_in, is_active, names::find_part},
    sequence::{TargetRef, is_default},
    timeline::kind::{ClipPlan, Picker, TrackKind},
};

/// Radians from straight behind within which the head comes back, so that it never flips sides.
const BLIND_SPOT: f32 = 0.5;

/// The share of a turn that the chest takes.
const CHEST: f32 = 0.25;

/// The share that is left to the eyes, and the most radians of that.
const EYES: f32 = 0.15;
const MOST_FOR_EYES: f32 = 0.06;

/// Has the track's target look at something, on top of its animation. The clip's fades ease the turn in and out.
/// The eyes go first, the head follows, and the chest helps. With no head, the body turns.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::Gaze};
/// let track = Track::of().on("hero").clip(2.0, 3.0, Gaze::at_entity("guard")).fades(0.4, 0.4).build();
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Gaze {
    /// What it looks at. Of a character, that is the eyes.
    pub at: TargetRef,
    /// The name of its head bone. Default: empty, the one that its model has.
    #[serde(skip_serializing_if = "is_default")]
    pub head: String,
    /// Degrees that the head may turn to each side, and up or down. Default: 70 and 40.
    #[serde(skip_serializing_if = "is_usual_limits")]
    pub limits: Vec2,
}

const USUAL_LIMITS: Vec2 = Vec2::new(70.0, 40.0);

fn is_usual_limits(limits: &Vec2) -> bool {
    *limits == USUAL_LIMITS
}

impl Default for Gaze {
    fn default() -> Self {
        Self::at(default())
    }
}

impl Gaze {
    /// A look at `target`.
    pub fn at(target: TargetRef) -> Self {
        Self { at: target, head: String::new(), limits: USUAL_LIMITS }
    }

    /// A look at the entity of that `Name`.
    pub fn at_entity(name: impl Into<String>) -> Self {
        Self::at(TargetRef::Entity(name.into()))
    }
}

impl TrackKind for Gaze {
    const NAME: &'static str = "Gaze";

    fn caption(&self) -> String {
        format!("Look at {}", self.at.entity_name().unwrap_or("a point"))
    }

    fn fault(&self) -> Option<String> {
        let are_angles = self.limits.to_array().iter().all(|limit| (0.0..=180.0).contains(limit));
        self.at
            .fault()
            .or((!are_angles).then_some("a limit is not within 0 to 180 degrees"))
            .map(Into::into)
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        self.at.entity_name().into_iter().for_each(|name| _ = plan.name_entity(name));
        plan.require_target();
    }

    fn handles(&mut self) -> Vec<&mut Vec3> {
        self.at.point_mut().into_iter().collect()
    }

    fn field_picker(_: &str) -> Option<Picker> {
        Some(Picker::Entity)
    }
}

pub(super) fn plugin(app: &mut App) {
    add_built_in::<Gaze>(app).add_systems(
        DirectorSchedule::Drive,
        turn_heads.run_if(is_active::<Gaze>).in_set(DriveStep::Gazes),
    );
}

fn turn_heads(world: &mut World) {
    lend(world, |world, cast: &mut Cast| {
        ActiveClips::<Gaze>::for_each(world, |world, gaze| {
            if let Some((turned, rotation)) = turn(world, cast, gaze) {
                drive_for_frame(world, gaze.take, turned, "Transform.rotation", rotation, 1.0);
            }
        });
    });
}

/// The radians to its left that the chest of `actor` turns for `gaze`, at full weight.
pub(super) fn chest_share(world: &World, actor: &Actor, gaze: &ActiveClip<Gaze>) -> Option<f32> {
    let character =
        Some(&actor.character).filter(|it| it.anatomy.is_some() && gaze.data.head.is_empty())?;
    character.face.hinges.head?;
    let place = world_transform(world, actor.entities()[0])?.affine();
    let goal =
        gaze.data.at.locate(gaze.origin, |_| world_transform(world, (*gaze.entities.first()?)?))?;
    let way = character.stance.inverse() * place.inverse().transform_point3(goal);
    // What is at its feet or in its hand lies to no side.
    let far = smooth(way.xz().length() / character.height()? * 3.0);
    Some(CHEST * far * within(angles_of(way)?, gaze.data.limits).x)
}

/// The weight that the eyes have on `gaze`. They are there before the head, and leave before it.
fn lead(gaze: &ActiveClip<Gaze>) -> f32 {
    let is_arriving = gaze.local_time < gaze.duration / 2.0;
    smooth(4.0 * gaze.weight - if is_arriving { 0.0 } else { 3.0 })
}

/// The head or body that turns, and its rotation. `None` while either end is missing, or both are in one place.
fn turn(world: &mut World, cast: &mut Cast, gaze: &ActiveClip<Gaze>) -> Option<(Entity, Quat)> {
    let (entity, Gaze { at, head: name, limits }) = (gaze.entity?, &*gaze.data);
    let (actor, other) = (Actor::of(world, entity), gaze.entities.first().copied().flatten());
    let own_head = actor.bone(Bone::Head);
    let head = if name.is_empty() { own_head } else { find_part(world, entity, name) };
    if head.is_none() && !name.is_empty() && !actor.is_loading {
        let warning = format!("a gaze finds no bone {name:?}, so the body turns");
        world.resource_mut::<Warnings>().say(warning);
    }
    let turned = head.or((!actor.character.is_flat && !actor.is_loading).then_some(entity))?;
    let place = world_transform(world, turned)?;
    let is_at_whole = matches!(at, TargetRef::Entity(_));
    let way = match other.filter(|_| is_at_whole).and_then(|it| Actor::of(world, it).eyes(world)) {
        // From eye to eye, or two big heads would look over each other.
        Some(eyes) => eyes - actor.eyes(world).unwrap_or(place.translation()),
        None => at.locate(gaze.origin, |_| world_transform(world, other?))? - place.translation(),
    };
    cast.look(entity, way, lead(gaze));
    let body = stance_in(world_transform(world, entity)?.affine(), actor.character.stance);
    let (way, to_body) =
        (body.inverse() * way, Mat3A::from_quat(body.inverse()) * place.affine().matrix3);
    let change = match head {
        Some(_) => {
            let read = actor.character.eyeline.filter(|_| head == own_head).map(|(way, _)| way);
            let face = (Figure::of(world, entity).head_forward.map(Vec3::from).or(read))
                .unwrap_or_else(|| {
                    face_axis((to_body.inverse() * Vec3::NEG_Z).normalize_or_zero())
                });
            let whole = angles_of(way)?;
            let of_eyes = (whole * EYES).clamp_length_max(MOST_FOR_EYES) * cast.eye_share(entity);
            aim(within(whole - of_eyes * smooth(PI - whole.x.abs()), *limits))
                * aim(angles_of(to_body * face)?).inverse()
        }
        None => Quat::from_rotation_y(level_angle(way)?),
    };
    let (axis, angle) = (body * change * body.inverse()).to_axis_angle();
    // Under a mirrored parent, the same turn goes the other way round.
    let parent = parent_transform(world, turned).affine().matrix3;
    let axis = (parent.inverse() * axis * parent.determinant().signum()).try_normalize()?;
    let now = world.get::<Transform>(turned)?.rotation;
    // From the pose as it is, so that two gazes cross-fade.
    let rotation = now.slerp((Quat::from_axis_angle(axis, angle) * now).normalize(), gaze.weight);
    Some((turned, rotation))
}

/// The yaw and pitch of `way`, in radians.
pub(super) fn angles_of(way: Vec3) -> Option<Vec2> {
    let way = way.try_normalize()?;
    Some(Vec2::new(level_angle(way).unwrap_or(0.0), ops::asin(way.y.clamp(-1.0, 1.0))))
}

pub(super) fn within(angles: Vec2, degrees: Vec2) -> Vec2 {
    let limits = degrees.map(f32::to_radians);
    let in_sight =
        ((PI - angles.x.abs()) / BLIND_SPOT.min(PI - limits.x).max(1e-6)).clamp(0.0, 1.0);
    angles.clamp(-limits, limits) * Vec2::new(in_sight, 1.0)
}

fn aim(angles: Vec2) -> Quat {
    Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, 0.0)
}
