//! Standing a walker's feet on stair treads and slopes. Level ground changes nothing.

use bevy::{math::Affine3A, prelude::*};

use super::{bend, lasting::Postures, smooth};
use crate::{
    base::hierarchy::world_transform,
    character::{
        Actor,
        anatomy::{Anatomy, Limb},
        pose::Pose,
    },
    playback::{Grounds, Moment, TakeMotions, TakeTimeline, names::Bindings},
    set::ground::GroundRay,
    timeline::{Route, TakesBody},
};

/// Metres between the points at which the ground is looked at. Between them it is taken to slope, so that no foot jumps.
const CELL: f32 = 0.06;

/// Metres that the ground may be below a walker's soles, and above its way. What is higher is a seat or a table.
const DEEPEST: f32 = 0.75;
const HIGHEST: f32 = 0.25;

/// Metres by which the ground round a walker must differ to count fully.
const UNEVEN: f32 = 0.03;

/// The rise for each metre beyond which ground is a step, and no slope to lay a foot on.
const STEEPEST: f32 = 0.8;

/// Heights that are remembered.
const REMEMBERED: usize = 4096;

#[derive(Clone, Copy)]
pub(super) struct Walker {
    entity: Entity,
    /// Metres by which its way rises or falls within a few steps.
    climb: f32,
}

impl Walker {
    fn highest(self) -> f32 {
        HIGHEST + self.climb.min(DEEPEST)
    }
}

/// The heights of the ground, for as long as the same takes play.
#[derive(Default)]
pub(super) struct Terrain {
    /// That of the [`Grounds`].
    revision: u32,
    /// Those that a take moves, which are no ground.
    moved: Vec<Entity>,
    /// Each by a hash of its key: the cell, and about how high it was looked for.
    heights: Vec<Option<(IVec3, Option<f32>)>>,
}

impl Terrain {
    fn corner(&mut self, world: &mut World, walker: Walker, key: IVec3) -> Option<f32> {
        self.heights.resize(REMEMBERED, None);
        let slot = key
            .wrapping_mul(IVec3::new(1, 1021, 67))
            .to_array()
            .into_iter()
            .fold(0, i32::wrapping_add) as usize
            % REMEMBERED;
        if self.heights[slot].is_none_or(|(known, _)| known != key) {
            let from = key.as_vec3() * CELL;
            let ray = GroundRay {
                ray: Ray3d::new(from, Dir3::NEG_Y),
                reach: walker.highest() + DEEPEST,
                walker: Some(walker.entity),
            };
            let height = Grounds::cast(world, ray, &self.moved).map(|metres| from.y - metres);
            self.heights[slot] = Some((key, height));
        }
        self.heights[slot]?.1
    }

    /// How far the ground at the X and Z of `point` is above its Y. Where there is none, it is level with it.
    fn rise(&mut self, world: &mut World, walker: Walker, point: Vec3) -> f32 {
        let from = (point + Vec3::Y * walker.highest()) / CELL;
        let (cell, share) = (from.floor().as_ivec3(), from.fract_gl());
        let mut rise = |x, z| {
            let key = cell.saturating_add(IVec3::new(x, 0, z));
            self.corner(world, walker, key).map_or(0.0, |height| height - point.y)
        };
        let [near, far] = [0, 1].map(|z| rise(0, z).lerp(rise(1, z), share.x));
        near.lerp(far, share.z)
    }
}

pub(super) fn plant_all(
    world: &mut World,
    takes: &mut QueryState<(&TakeTimeline, &Bindings, &Route, &Moment, &TakeMotions)>,
    mut terrain: Local<Terrain>,
    mut walkers: Local<Vec<Walker>>,
    mut pose: Local<Pose>,
) {
    let revision = world.resource::<Grounds>().revision;
    if terrain.revision != revision {
        *terrain = Terrain { revision, ..default() };
    }
    terrain.moved.clear();
    for (timeline, bindings, route, moment, motions) in takes.iter(world) {
        let history = route.until(moment.time);
        let stride = |&(clip, takes): &(usize, TakesBody)| {
            let secs = timeline.clips.all[clip].clock.local_time(moment.time);
            Some(motions.sample(clip, history, secs).filter(|_| takes.is_legs())?.stride)
        };
        for role in timeline.clips.channels.moved_roles() {
            let Some(entity) = bindings.entities[role] else { continue };
            let last = timeline.takers(role).iter().rev().find_map(stride);
            terrain.moved.push(entity);
            walkers.extend(last.map(|it| Walker { entity, climb: it.climb }));
        }
    }
    walkers.sort_unstable_by_key(|it| it.entity);
    walkers.dedup_by_key(|it| it.entity);
    walkers.drain(..).for_each(|walker| plant(world, walker, &mut terrain, &mut pose));
}

fn plant(world: &mut World, walker: Walker, terrain: &mut Terrain, pose: &mut Pose) {
    let Some(transform) = world_transform(world, walker.entity) else { return };
    let (actor, standing) =
        (Actor::of(world, walker.entity), 1.0 - world.resource::<Postures>().seated(walker.entity));
    let Some(body) = actor.character.anatomy.as_ref().filter(|_| standing > 0.0) else { return };
    let to_world = transform.affine() * Affine3A::from_quat(actor.character.stance);
    let upward = to_world.matrix3.y_axis.y;
    if !(upward > 0.0 && to_world.is_finite()) {
        return;
    }
    // In the body's own units, under a point of its space.
    let mut rise = |world: &mut World, point: Vec3| {
        terrain.rise(world, walker, to_world.transform_point3(point.with_y(body.floor))) / upward
    };
    let around = [Vec3::X * 0.3, Vec3::NEG_X * 0.3, Vec3::Z * 0.6, Vec3::NEG_Z * 0.7];
    let around = around.map(|way| rise(world, way * body.leg_length()));
    let (low, high) = (Vec4::from(around).min_element(), Vec4::from(around).max_element());
    // On stairs its origin glides up a ramp, even while all round it is one tread.
    let weight = standing * smooth(((high - low) * upward).max(walker.climb) / UNEVEN - 0.3);
    if weight > 0.0 {
        bend(world, &actor, pose, |world, pose| {
            let treads =
                body.legs.each_ref().map(|leg| Tread::under(body, leg, pose, |it| rise(world, it)));
            // Somebody who lies does not stand on what his feet are over.
            let is_up =
                smooth(4.0 * ((body.pelvis(pose).y - body.floor) / body.leg_length() - 0.45));
            stand(body, pose, treads, weight * is_up);
        });
    }
}

/// The ground under one foot.
struct Tread {
    /// How far it is above the floor that the animation was made for.
    rise: f32,
    /// How far the animation has lifted the foot.
    lift: f32,
    tilt: Quat,
}

impl Tread {
    fn under(body: &Anatomy, leg: &Limb, pose: &Pose, mut rise: impl FnMut(Vec3) -> f32) -> Self {
        let ankle = pose.point(leg.tip);
        let toes = leg.extra.map_or(ankle + Vec3::NEG_Z * 0.15 * leg.length, |it| pose.at(it));
        let lifts = [Some(leg.tip), leg.extra.map(|it| (it, Vec3::ZERO))].into_iter().flatten();
        let lift = lifts
            .map(|it| pose.point(it).y - body.rest.point(it).y)
            .fold(f32::MAX, f32::min)
            .max(0.0);
        let (way, length) = (toes - ankle).with_y(0.0).normalize_and_length();
        let [at_heel, at_toes] = [ankle, toes].map(&mut rise);
        let slope = (at_toes - at_heel) / length.max(0.01 * leg.length);
        let is_step = smooth(4.0 * (slope.abs() / STEEPEST - 0.75));
        // A foot in the air rises before the step that it is coming to.
        let ahead = rise(toes + Vec3::NEG_Z * 1.5 * lift);
        let cleared = at_heel.lerp(at_heel.max(at_toes), is_step);
        let cleared = cleared.lerp(cleared.max(ahead), smooth(lift / (0.1 * leg.length) - 0.2));
        let tilt = Quat::from_axis_angle(way.cross(Vec3::Y), ops::atan(slope) * (1.0 - is_step));
        Self { rise: cleared, lift, tilt }
    }
}

fn stand(body: &Anatomy, pose: &mut Pose, treads: [Tread; 2], weight: f32) {
    let [left, right] = &treads;
    // The hips go down for the lower foot, as far as that bears weight.
    let needs = |own: &Tread, other: &Tread| {
        own.rise.lerp(own.rise.max(other.rise), smooth(own.lift / (0.25 * body.leg_length())))
    };
    let drop = needs(left, right).min(needs(right, left));
    let ankles = body.legs.each_ref().map(|leg| pose.point(leg.tip));
    body.shift(pose, Vec3::Y * drop * weight);
    for ((leg, tread), ankle) in body.legs.iter().zip(&treads).zip(ankles) {
        let knee = Vec3::NEG_Z * 0.2 * leg.length * weight;
        pose.step(leg, ankle + Vec3::Y * tread.rise * weight, knee);
        if leg.has_own_end() {
            pose.turn(leg.end, Quat::IDENTITY.slerp(tread.tilt, weight));
        }
    }
}
