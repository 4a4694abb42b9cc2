//! The pose of somebody who sits: hips on the seat, and feet on the floor or hanging. A clip only adds the rest.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::{
    bend,
    lasting::{Postures, Sitter},
    smooth,
};
use crate::{
    actors::MeasuredGaits,
    base::hierarchy::world_transform,
    character::{
        Actor,
        anatomy::{Anatomy, Limb},
        pose::Pose,
    },
};

/// Radians that it leans forward halfway down.
const LEAN: f32 = 0.5;

/// The share of a thigh's depth that gives under its weight.
const SOFTNESS: f32 = 0.1;

pub(super) fn seat_all(world: &mut World, mut pose: Local<Pose>) {
    for place in 0..world.resource::<Postures>().sitters.len() {
        let Some(&Sitter { actor: entity, seat, amount, .. }) =
            world.resource::<Postures>().sitters.get(place)
        else {
            break;
        };
        let (actor, transform) = (Actor::of(world, entity), world_transform(world, entity));
        let Some((body, transform)) = actor.character.anatomy.as_ref().zip(transform) else {
            continue;
        };
        let point = seat.point / actor.character.scale(transform);
        let has_clip =
            actor.character.habits.seated.is_some() && world.contains_resource::<MeasuredGaits>();
        bend(world, &actor, &mut pose, |_, pose| {
            sit(body, pose, point, amount);
            if !has_clip {
                rest_hands(body, pose, smooth(amount));
            }
        });
    }
}

fn sit(body: &Anatomy, pose: &mut Pose, seat: Vec3, amount: f32) {
    let (standing, share) = (body.pelvis(&body.rest), smooth(amount));
    let seated = seat + Vec3::Y * body.thigh_depth * (1.0 - SOFTNESS);
    // Onto a seat that is higher than its hips, it hops.
    let climb = ((seated.y - standing.y) / body.leg_length() + 0.2).clamp(0.0, 0.6);
    let hop = Vec3::Y * climb * 0.5 * body.leg_length() * ops::sin(PI * share);
    // At first the pose underneath still shows.
    let hold = smooth(amount / 0.2);
    let way = (standing.lerp(seated, share) + hop - body.pelvis(pose)) * hold;
    let feet = body.legs.each_ref().map(|leg| pose.point(leg.tip));
    body.shift(pose, way);
    if let Some(waist) = body.waist() {
        pose.turn(waist, Quat::from_rotation_x(-LEAN * ops::sin(PI * amount).max(0.0)));
    }
    for (side, (leg, was)) in body.legs.iter().zip(feet).enumerate() {
        let (top, planted) = (body.rest.at(leg.top) - standing + seated, body.rest.point(leg.tip));
        // A foot that must go elsewhere takes a step, the nearer one first.
        let (end, is_second) = (ankle(body, leg, top), (side == 0) == (seat.x > 0.0));
        let step = smooth((amount - if is_second { 0.2 } else { 0.0 }) / 0.5);
        let lift = Vec3::Y * 0.15 * planted.distance(end).min(leg.length) * ops::sin(PI * step);
        // Forward first, and so round the seat.
        let way = (end - planted)
            * Vec3::new(step, step, if end.z < planted.z { smooth(2.0 * step) } else { step });
        let goal = was.lerp(planted + way + lift, hold);
        pose.step(leg, goal, Vec3::new(0.0, 0.5, -1.0) * leg.length * hold);
        if leg.has_own_end() {
            let tilt = pose.turn_since(&body.rest, leg.end);
            pose.turn(leg.end, Quat::IDENTITY.slerp(tilt.inverse(), hold));
        }
    }
}

/// Where the ankle of `leg` belongs, once its top is at `top`.
fn ankle(body: &Anatomy, leg: &Limb, top: Vec3) -> Vec3 {
    let planted = body.rest.point(leg.tip);
    let Some(knee) = leg.joint else { return top + Vec3::NEG_Z * leg.length };
    let thigh = body.rest.at(leg.top).distance(body.rest.at(knee));
    let hanging = top + Vec3::new(0.0, -0.1 * thigh, -thigh) + Vec3::NEG_Y * (leg.length - thigh);
    // A foot that can stay where it stood does.
    match hanging.with_y(hanging.y.max(planted.y)) {
        under_knee
            if under_knee.distance(planted) < 0.3 * leg.length
                && top.distance(planted) < 0.95 * leg.length =>
        {
            planted
        }
        under_knee => under_knee,
    }
}

fn rest_hands(body: &Anatomy, pose: &mut Pose, weight: f32) {
    for (arm, leg) in body.arms.iter().zip(&body.legs) {
        let Some(arm) = arm.as_ref().filter(|arm| arm.joint.is_some()) else { continue };
        let knee = leg.joint.map_or(pose.point(leg.tip), |knee| pose.at(knee));
        let lap = pose.at(leg.top).lerp(knee, 0.5) + Vec3::Y * 1.4 * body.thigh_depth;
        let outward = (pose.at(arm.top) - body.pelvis(pose)).x.signum();
        let elbow = Vec3::new(0.5 * outward, 0.0, 1.0) * arm.length * weight;
        pose.reach(arm, arm.tip, pose.point(arm.tip).lerp(lap, weight), elbow);
    }
}
