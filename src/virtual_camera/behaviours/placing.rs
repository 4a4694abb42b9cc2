//! Behaviours that say where a camera stands.

use std::{ops::RangeInclusive, sync::Arc};

use bevy::{math::ops, prelude::*};

use super::{Frame, damping::Chaser};
use crate::{eval::Rail, sequence::RailKind};

/// Per second.
const DAMPING: Option<f32> = Some(6.0);

/// Keeps a camera at an offset from a target.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Follow {
    /// Whom to follow.
    #[entities]
    pub target: Entity,
    /// Metres from the target.
    pub offset: Vec3,
    /// Whether the offset is in the target's own axes, not the world's. Default: false.
    pub turns_with_target: bool,
    /// The rate per second at which it catches up. Default: 6.
    pub damping: Option<f32>,
}

impl Follow {
    /// Follows `target` at `offset` metres, in the world's axes.
    pub fn new(target: Entity, offset: Vec3) -> Self {
        Self { target, offset, turns_with_target: false, damping: DAMPING }
    }

    /// Keeps the offset in the target's own axes, as behind a car.
    #[must_use]
    pub fn turning(self) -> Self {
        Self { turns_with_target: true, ..self }
    }

    /// Sets the rate per second at which it catches up. With `None` it is rigid.
    #[must_use]
    pub fn damping(self, rate: impl Into<Option<f32>>) -> Self {
        Self { damping: rate.into(), ..self }
    }

    pub(super) fn apply(&self, frame: &mut Frame, target: Isometry3d, chaser: &mut Chaser) {
        let axes = if self.turns_with_target { target.rotation } else { Quat::IDENTITY };
        frame.view.position = chaser.chase(
            Vec3::from(target.translation) + axes * self.offset,
            self.damping,
            frame.dt,
        );
        frame.target = Some(target.translation.into());
    }
}

/// Circles a target and faces it. The game steers it by writing its angles, or with [`Orbit::steer`].
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Orbit {
    /// Whom to circle.
    #[entities]
    pub target: Entity,
    /// Metres from the target to the centre, in the world's axes. Default: zero.
    pub offset: Vec3,
    /// Metres from the centre.
    pub radius: f32,
    /// Degrees round the Y axis, from +Z toward +X. Default: 0.
    pub yaw_deg: f32,
    /// Degrees above the centre. Default: 15.
    pub pitch_deg: f32,
    /// The pitches that [`Orbit::steer`] keeps to, in degrees. Default: −80 to 80.
    pub pitch_limits: RangeInclusive<f32>,
    /// The rate per second at which the centre catches up. Steering is never delayed. Default: 6.
    pub damping: Option<f32>,
}

impl Orbit {
    /// Circles `target` at `radius` metres.
    pub fn new(target: Entity, radius: f32) -> Self {
        Self {
            target,
            offset: Vec3::ZERO,
            radius,
            yaw_deg: 0.0,
            pitch_deg: 15.0,
            pitch_limits: -80.0..=80.0,
            damping: DAMPING,
        }
    }

    /// Moves the centre from the target, in metres.
    #[must_use]
    pub fn offset(self, metres: Vec3) -> Self {
        Self { offset: metres, ..self }
    }

    /// Sets where it starts, in degrees.
    #[must_use]
    pub fn angles(self, yaw_deg: f32, pitch_deg: f32) -> Self {
        Self { yaw_deg, pitch_deg, ..self }
    }

    /// Sets the rate per second at which it catches up. With `None` it is rigid.
    #[must_use]
    pub fn damping(self, rate: impl Into<Option<f32>>) -> Self {
        Self { damping: rate.into(), ..self }
    }

    /// Adds `degrees` of yaw (x) and pitch (y), as from a mouse or a stick.
    pub fn steer(&mut self, degrees: Vec2) {
        if degrees.is_finite() {
            self.yaw_deg = (self.yaw_deg + degrees.x) % 360.0;
            self.pitch_deg = (self.pitch_deg + degrees.y)
                .max(*self.pitch_limits.start())
                .min(*self.pitch_limits.end());
        }
    }

    pub(super) fn apply(&self, frame: &mut Frame, target: Isometry3d, chaser: &mut Chaser) {
        let centre =
            chaser.chase(Vec3::from(target.translation) + self.offset, self.damping, frame.dt);
        frame.view.rotation = Quat::from_euler(
            EulerRot::YXZ,
            self.yaw_deg.to_radians(),
            -self.pitch_deg.to_radians(),
            0.0,
        );
        frame.view.position = centre + frame.view.rotation * Vec3::Z * self.radius.max(0.0);
        frame.target = Some(centre);
    }
}

/// Keeps a camera on a rail: a smooth curve through points in the world.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct Dolly {
    /// The share of the rail's length at which it stands, while it has no target. Default: 0.
    pub travel: f32,
    /// Whom it stays nearest to. Default: none.
    #[entities]
    pub target: Option<Entity>,
    /// The rate per second at which it catches up. Default: 6.
    pub damping: Option<f32>,
    /// The first point stands in for a rail that has too few.
    rail: Result<Arc<Rail>, Vec3>,
}

impl Dolly {
    /// A rail through `points`, in metres.
    pub fn through(points: &[Vec3]) -> Self {
        let rail = Rail::new(points, RailKind::CatmullRom, true).map(Arc::new);
        Self {
            travel: 0.0,
            target: None,
            damping: DAMPING,
            rail: rail.map_err(|_| points.first().copied().unwrap_or_default()),
        }
    }

    /// Stays at the point of the rail that is nearest to `target`.
    #[must_use]
    pub fn tracking(self, target: Entity) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Sets the rate per second at which it catches up. With `None` it is rigid.
    #[must_use]
    pub fn damping(self, rate: impl Into<Option<f32>>) -> Self {
        Self { damping: rate.into(), ..self }
    }

    /// The place at `travel`, from 0 to 1.
    pub fn point(&self, travel: f32) -> Vec3 {
        self.rail.as_ref().map_or_else(|only| *only, |rail| rail.point(travel))
    }

    fn nearest(&self, to: Vec3) -> f32 {
        const STEPS: u8 = 64;
        let distance = |travel: &f32| self.point(*travel).distance_squared(to);
        let coarse = (0..=STEPS)
            .map(|step| f32::from(step) / f32::from(STEPS))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(0.0);
        // Projecting onto the chord is exact where comparing two nearly equal distances would be noise.
        (0..4).fold(coarse, |travel, _| {
            let [from, ahead] =
                [-0.5, 0.5].map(|side| (travel + side / f32::from(STEPS)).clamp(0.0, 1.0));
            let chord = self.point(ahead) - self.point(from);
            let step = (to - self.point(travel)).dot(chord) / chord.length_squared();
            let next = (travel + (step * (ahead - from)).clamp(from - travel, ahead - travel))
                .clamp(0.0, 1.0);
            if next.is_finite() { next } else { travel }
        })
    }

    pub(super) fn apply(&self, frame: &mut Frame, target: Option<Isometry3d>, chaser: &mut Chaser) {
        let target = target.map(|target| Vec3::from(target.translation));
        let travel = target.map_or(self.travel, |target| self.nearest(target));
        frame.view.position = self.point(chaser.chase(Vec3::X * travel, self.damping, frame.dt).x);
        frame.target = target.or(frame.target);
    }
}

/// One of a [`FrameGroup`].
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroupMember {
    /// Who.
    pub entity: Entity,
    /// How strongly it draws the middle of the picture. Below 1 it may also be left partly out, and at 0 it is ignored.
    pub weight: f32,
    /// Metres round it that must show.
    pub radius: f32,
}

/// Moves a camera, along the way that it faces, until a whole group is in the picture.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct FrameGroup {
    /// One that is despawned drops out. Default: none.
    pub members: Vec<GroupMember>,
    /// The share of the picture that the group fills. Default: 0.8.
    pub fill: f32,
    /// The rate per second at which it catches up. Default: 6.
    pub damping: Option<f32>,
}

impl Default for FrameGroup {
    fn default() -> Self {
        Self { members: Vec::new(), fill: 0.8, damping: DAMPING }
    }
}

impl FrameGroup {
    /// Adds a member, with `radius` in metres.
    #[must_use]
    pub fn member(mut self, entity: Entity, weight: f32, radius: f32) -> Self {
        self.members.push(GroupMember { entity, weight, radius });
        self
    }

    /// Sets the rate per second at which it catches up. With `None` it is rigid.
    #[must_use]
    pub fn damping(self, rate: impl Into<Option<f32>>) -> Self {
        Self { damping: rate.into(), ..self }
    }

    /// The group's centre and radius, if any of it is left.
    pub(super) fn measure(&self, world: &World) -> Option<(Vec3, f32)> {
        let weighted =
            self.members.iter().filter(|member| member.weight > 0.0 && member.weight.is_finite());
        let present = weighted.filter_map(|member| {
            Some((
                member,
                Vec3::from(crate::hierarchy::world_pose(world, member.entity)?.translation),
            ))
        });
        let (sum, total) = present.clone().fold((Vec3::ZERO, 0.0), |(sum, total), (member, at)| {
            (sum + at * member.weight, total + member.weight)
        });
        let centre = Some(sum / total).filter(|centre| centre.is_finite())?;
        Some((
            centre,
            present
                .map(|(member, at)| (at.distance(centre) + member.radius) * member.weight.min(1.0))
                .fold(0.0, f32::max),
        ))
    }

    pub(super) fn apply(
        &self,
        frame: &mut Frame,
        (centre, radius): (Vec3, f32),
        chasers: &mut [Chaser; 2],
    ) {
        let narrowest = ops::atan(frame.half_extent().min_element() * self.fill.max(0.01));
        let centre = chasers[0].chase(centre, self.damping, frame.dt);
        let distance =
            chasers[1].chase(Vec3::X * radius / ops::sin(narrowest), self.damping, frame.dt).x;
        frame.view.position = centre + frame.view.rotation * Vec3::Z * distance;
        frame.target = Some(centre);
    }
}
