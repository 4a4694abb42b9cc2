//! Putting a hand on a thing, over the animation.

use bevy::{
    math::{Affine3A, bounding::Aabb3d},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::body::{bend, lasting::Postures, smooth};
use crate::{
    base::{
        hierarchy::{isometry, lineage, world_transform},
        schedules::{DirectorSchedule, DriveStep},
        warnings::Warnings,
    },
    character::{
        Actor, Bone,
        anatomy::{Anatomy, Limb},
        model::{NodeId, bounds, placed_corners},
        pose::{Pose, arc},
    },
    playback::{
        ActiveClip, ActiveClips, Grounds, TakeTimeline, add_built_in, is_active, names::Bindings,
    },
    sequence::{TargetRef, is_default},
    set::ground::GroundRay,
    timeline::kind::{ClipPlan, Picker, TrackKind},
};

/// Radians that a body bends at the waist at most.
const MOST_LEAN: f32 = 1.1;

/// The same toward a person, so that two large heads do not meet.
const POLITE_LEAN: f32 = 0.1;

/// Radians that it twists at most, to bring a shoulder forward.
const MOST_TWIST: f32 = 0.6;

/// The share of its legs by which it crouches at most.
const DEEPEST_CROUCH: f32 = 0.6;

/// Radians by which its legs lean at most, once nothing else helps.
const MOST_LUNGE: f32 = 0.5;

/// The share of an arm's length beyond which the body helps.
const AT_EASE: f32 = 0.92;

/// Metres from the edge of a table at which a thing is put down, and the size up to which a thing is taken whole.
const INSET: f32 = 0.12;
const SMALL: f32 = 0.35;

/// Puts a hand of the track's target on something, by the clip's weight. The clip's fades bring it there and back.
///
/// The body leans and crouches as far as it must. At what it cannot reach, it points.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::Reach};
/// let track = Track::of().on("hero").clip(2.0, 1.5, Reach::to_entity("key")).fades(0.6, 0.6).build();
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Reach {
    /// What the hand goes to: a prop's origin, the nearest place on a large thing, or halfway to a person.
    pub to: TargetRef,
    /// Default: the right.
    #[serde(skip_serializing_if = "is_default")]
    pub hand: Hand,
}

/// One of a character's hands.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say all")]
pub enum Hand {
    Left,
    #[default]
    Right,
}

impl Hand {
    /// Its bone, as a path such as `"hero/right_hand"` names it.
    pub fn bone(self) -> Bone {
        [Bone::LeftHand, Bone::RightHand][self as usize]
    }
}

impl Reach {
    /// A reach of the right hand.
    pub fn to(target: TargetRef) -> Self {
        Self { to: target, hand: default() }
    }

    /// A reach of the right hand for the entity of that `Name`.
    pub fn to_entity(name: impl Into<String>) -> Self {
        Self::to(TargetRef::Entity(name.into()))
    }

    /// Sets the hand.
    #[must_use]
    pub fn with(self, hand: Hand) -> Self {
        Self { hand, ..self }
    }
}

impl TrackKind for Reach {
    const NAME: &'static str = "Reach";

    fn caption(&self) -> String {
        format!("Reach for {}", self.to.entity_name().unwrap_or("a point"))
    }

    fn fault(&self) -> Option<String> {
        self.to.fault().map(Into::into)
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        self.to.entity_name().into_iter().for_each(|name| _ = plan.name_entity(name));
        plan.require_target();
    }

    fn handles(&mut self) -> Vec<&mut Vec3> {
        self.to.point_mut().into_iter().collect()
    }

    fn field_picker(_: &str) -> Option<Picker> {
        Some(Picker::Entity)
    }
}

pub(super) fn plugin(app: &mut App) {
    add_built_in::<Reach>(app).add_systems(
        DirectorSchedule::Drive,
        reach_all.run_if(is_active::<Reach>).in_set(DriveStep::Hands),
    );
}

/// Where somebody whose feet are at `from` touches a large thing: on its top if that is below `highest`, or else on its side.
///
/// `size` is along the axes of `place`. `surface` gives the height of what is within a reach under a point.
pub(super) fn touch(
    size: [Vec3; 2],
    place: Isometry3d,
    from: Vec3,
    highest: f32,
    surface: impl FnOnce(Vec3, f32) -> Option<f32>,
) -> Vec3 {
    // Only its turn about the upright counts.
    let ahead = crate::character::figure::level_angle(place.rotation * Vec3::X).unwrap_or(0.0);
    let level = Isometry3d::new(place.translation, Quat::from_rotation_y(ahead));
    let within = level.inverse() * place;
    let within = Affine3A::from_rotation_translation(within.rotation, within.translation.into());
    let [min, max] = bounds(placed_corners(size, within).into_iter());
    let own = Vec3::from(level.inverse_transform_point(from));
    let inset = ((max - min) / 2.0).min(Vec3::splat(INSET));
    let above = level * own.max(min + inset).min(max - inset).with_y(max.y);
    // The bottles on a table may be part of its mesh.
    let top = surface(above + Vec3::Y * 0.01, 0.01 + 0.8 * (max.y - min.y)).unwrap_or(above.y);
    match top < from.y + highest {
        true => above.with_y(top),
        false => level * (own + Vec3::Y * 0.8 * highest).max(min).min(max),
    }
}

/// Metres above its soles up to which somebody reaches over a thing.
fn highest_top(body: Option<&Anatomy>, scale: Vec3) -> f32 {
    let arm = body.and_then(|it| it.arms.iter().flatten().next());
    let of =
        |(body, arm): (&Anatomy, &Limb)| body.rest.at(arm.top).y - body.floor + 0.3 * arm.length;
    body.zip(arm).map_or(1.5, |it| of(it) * scale.y)
}

/// Where two people's hands meet. It goes by how they stand, so that neither chases the other.
fn meeting(world: &World, both: [&Actor; 2]) -> Option<Vec3> {
    let before_chest = |actor: &Actor| {
        let (body, place) =
            (actor.character.anatomy.as_ref()?, world_transform(world, actor.entities()[0])?);
        let arm = body.arms.iter().flatten().next()?;
        let own = (body.rest.at(arm.top) - Vec3::Y * 0.4 * arm.length).with_x(0.0);
        Some(place.transform_point(actor.character.stance * own))
    };
    Some(before_chest(both[0])?.midpoint(before_chest(both[1])?))
}

/// Where a hand goes.
struct Goal {
    point: Vec3,
    /// Radians by which the body may lean for it.
    most_lean: f32,
}

/// In the world. `None` while it is missing, or is in the actor's own hand. `props` is only memory to work in.
fn goal(
    world: &mut World,
    clip: &ActiveClip<Reach>,
    actor: &Actor,
    own: GlobalTransform,
    props: &mut Vec<Entity>,
) -> Option<Goal> {
    let (thing, at) = (clip.entities.first().copied().flatten(), |point| {
        Some(Goal { point, most_lean: MOST_LEAN })
    });
    let point = clip.data.to.locate(clip.origin, |_| world_transform(world, thing?))?;
    let Some(thing) = thing.filter(|_| matches!(clip.data.to, TargetRef::Entity(_))) else {
        return at(point);
    };
    let hand = actor.bone(clip.data.hand.bone());
    if lineage(world, thing).any(|it| Some(it) == hand) {
        return None;
    }
    let (other, place) = (Actor::of(world, thing), world_transform(world, thing)?);
    if let Some(point) = meeting(world, [actor, &other]).filter(|_| other.character.is_somebody()) {
        return Some(Goal { point, most_lean: POLITE_LEAN });
    }
    let (timeline, bindings) =
        world.get::<TakeTimeline>(clip.take).zip(world.get::<Bindings>(clip.take))?;
    props.clear();
    props.extend(timeline.clips.riding.keys().filter_map(|&role| bindings.entities[role]));
    let is_large = |it: &Aabb3d| (it.max - it.min).max_element() > SMALL && !props.contains(&thing);
    let Some(size) = other.character.bounds(place).filter(is_large) else { return at(point) };
    let highest = highest_top(actor.character.anatomy.as_ref(), actor.character.scale(own));
    let soles = own.translation() - Vec3::Y * actor.character.origin_height(own).unwrap_or(0.0);
    at(touch([size.min.into(), size.max.into()], isometry(place), soles, highest, |from, reach| {
        let ray = GroundRay { ray: Ray3d::new(from, Dir3::NEG_Y), reach, walker: clip.entity };
        Some(from.y - Grounds::cast(world, ray, props)?)
    }))
}

fn reach_all(world: &mut World, mut pose: Local<Pose>, mut props: Local<Vec<Entity>>) {
    ActiveClips::<Reach>::for_each(world, |world, clip| {
        let Some((entity, own)) =
            clip.entity.and_then(|it| Some((it, world_transform(world, it)?)))
        else {
            return;
        };
        let (actor, hand) = (Actor::of(world, entity), clip.data.hand);
        let body = actor.character.anatomy.as_ref();
        let Some((body, arm)) = body.and_then(|it| Some((it, it.arms[hand as usize].as_ref()?)))
        else {
            if !actor.is_loading {
                let name = world.get::<Name>(entity).map_or("", Name::as_str);
                let warning = format!(
                    "{name:?} cannot reach: it is no humanoid with a {}",
                    hand.bone().name()
                );
                world.resource_mut::<Warnings>().say(warning);
            }
            return;
        };
        let to_body = (own.affine() * Affine3A::from_quat(actor.character.stance)).inverse();
        let Some(Goal { point, most_lean }) = goal(world, clip, &actor, own, &mut props) else {
            return;
        };
        let Some(goal) =
            Some(to_body.transform_point3(point)).filter(|it| it.is_finite() && clip.weight > 0.0)
        else {
            return;
        };
        let grip = actor.character.grip(hand.bone()).filter(|_| arm.tip.0 == arm.end);
        let reaching = Reaching {
            body,
            arm,
            most_lean,
            grip: grip.map_or(arm.tip, |it| (arm.end, it.translation.into())),
            legs: body.leg_length() * (1.0 - world.resource::<Postures>().seated(entity)),
        };
        bend(world, &actor, &mut pose, |_, pose| reaching.toward(pose, goal, smooth(clip.weight)));
    });
}

struct Reaching<'a> {
    body: &'a Anatomy,
    arm: &'a Limb,
    grip: (NodeId, Vec3),
    most_lean: f32,
    /// The length of its legs, as far as it stands on them.
    legs: f32,
}

/// How the body helps an arm.
struct Effort {
    /// Turns at the waist, each as an axis times radians.
    twist: Vec3,
    lean: Vec3,
    /// How its hips move.
    shift: Vec3,
}

impl Reaching<'_> {
    fn length(&self, pose: &Pose) -> f32 {
        let elbow = pose.at(self.arm.joint.unwrap_or(self.arm.top));
        pose.at(self.arm.top).distance(elbow) + elbow.distance(pose.point(self.grip))
    }

    /// The least that brings `goal` within reach. For what is far beyond that, it is none.
    fn effort(&self, pose: &Pose, goal: Vec3) -> Effort {
        /// Each halves what is left in doubt.
        const TRIES: usize = 12;
        let (shoulder, length) = (pose.at(self.arm.top), self.length(pose));
        let waist = self.body.waist().map_or(shoulder, |it| pose.at(it));
        let level = |point: Vec3| (point - waist).with_y(0.0);
        let twist = arc(level(shoulder), level(goal)).to_scaled_axis().clamp_length_max(MOST_TWIST);
        let lean =
            arc(Quat::from_scaled_axis(twist) * (shoulder - waist), goal - waist).to_scaled_axis();
        let lowness = ((waist.y - goal.y) / self.body.leg_length()).clamp(0.0, 1.0);
        let lunge = |share: f32| {
            let (ahead, upright) = ops::sin_cos(
                MOST_LUNGE.min(self.most_lean) * (1.0 - lowness) * (2.0 * share - 1.0).max(0.0),
            );
            level(goal).normalize_or_zero() * ahead + Vec3::Y * (upright - 1.0)
        };
        // A twist costs least, so it comes first.
        let effort = |share: f32| Effort {
            twist: twist * (4.0 * share).min(1.0),
            lean: lean.clamp_length_max(self.most_lean) * share,
            shift: self.legs
                * (Vec3::NEG_Y * DEEPEST_CROUCH * smooth(2.0 * lowness) * share + lunge(share)),
        };
        let gap = |share: f32| {
            let Effort { twist, lean, shift } = effort(share);
            let turn = Quat::from_scaled_axis(lean) * Quat::from_scaled_axis(twist);
            (waist + turn * (shoulder - waist) + shift).distance(goal)
        };
        let mut share = 0.0;
        for halving in 1..=TRIES {
            let tried = share + 1.0 / (1 << halving) as f32;
            share = if gap(tried) > AT_EASE * length && gap(tried) < gap(share) {
                tried
            } else {
                share
            };
        }
        effort(share * smooth(3.0 - 1.5 * gap(share) / length))
    }

    fn toward(&self, pose: &mut Pose, goal: Vec3, weight: f32) {
        let (body, Effort { twist, lean, shift }) = (self.body, self.effort(pose, goal));
        let from = pose.point(self.grip);
        if shift != Vec3::ZERO {
            let ankles = body.legs.each_ref().map(|leg| pose.point(leg.tip));
            body.shift(pose, shift * weight);
            for (leg, ankle) in body.legs.iter().zip(ankles) {
                pose.step(leg, ankle, Vec3::NEG_Z * shift.length() * weight);
            }
        }
        if let Some(waist) = body.waist() {
            let [twist, lean] = [twist, lean].map(|it| Quat::from_scaled_axis(it * weight));
            pose.turn(waist, lean * twist);
            // Its face stays on what it does, and its other arm hangs.
            let back = |share: f32| Quat::IDENTITY.slerp((lean * twist).inverse(), share);
            body.neck.or(body.head).into_iter().for_each(|neck| pose.turn(neck, back(0.6)));
            for other in body.arms.iter().flatten().filter(|it| it.top != self.arm.top) {
                let hand = pose.point(other.tip) - pose.at(other.top);
                let hangs = smooth(3.0 * ((lean.inverse() * -hand).normalize_or_zero().y - 0.5));
                pose.turn(other.top, Quat::IDENTITY.slerp(lean.inverse(), 0.8 * hangs));
            }
        }
        let (shoulder, length) = (pose.at(self.arm.top), self.length(pose));
        let goal = shoulder + (goal - shoulder).clamp_length_max(length);
        let outward = (body.rest.at(self.arm.top) - body.pelvis(&body.rest)).x.signum();
        let elbow = Vec3::new(0.6 * outward, -0.8, 0.3) * length * (0.01 + 0.5 * weight);
        pose.reach(self.arm, self.grip, from.lerp(goal, weight), elbow);
    }
}
