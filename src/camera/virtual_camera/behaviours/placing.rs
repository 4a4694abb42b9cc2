//! Behaviours that say where a camera stands.

use std::{ops::RangeInclusive, sync::Arc};

use bevy::{math::ops, prelude::*};

use super::{
    Frame,
    damping::{Chaser, DAMPING, Speedometer, kept},
};
use crate::{
    base::{curve::centripetal, hierarchy::world_pose},
    camera::virtual_camera::{Subject, transition::unwound},
    sequence::{
        RailKind,
        eval::{CameraSnapshot, Rail, Zoom},
    },
};

/// Metres per second. Behind anything slower, an orbit does not recentre.
const SLOWEST_TRAVEL: f32 = 0.3;

/// Keeps a camera at an offset from a target.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::virtual_camera::*;
/// fn add_camera(commands: &mut Commands, player: Entity) {
///     let behind = Follow::new(player, Vec3::new(0.0, 2.0, 6.0)).turning().damping(5.0);
///     commands.spawn((VirtualCamera::new(0.0), behind, Aim::at(player)));
/// }
/// ```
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
        let axes = if self.turns_with_target { target.rotation } else { frame.up };
        let target = Vec3::from(target.translation);
        frame.view.position = chaser.chase(target + axes * self.offset, self.damping, frame.dt);
        frame.look_after(self.target, target, target);
    }
}

/// Circles a target and faces it. The game steers it by writing its angles, or with [`Orbit::steer`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::virtual_camera::*;
/// fn add_camera(commands: &mut Commands, player: Entity) {
///     commands.spawn((VirtualCamera::new(0.0), Orbit::new(player, 6.0).recentring(2.0)));
/// }
/// ```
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
    /// Seconds without steering after which it swings round behind a target that moves. Default: `None`, never.
    pub recentre_after: Option<f32>,
    /// The rate per second of that swing. Default: 2.
    pub recentre_rate: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Recentring {
    speed: Speedometer,
    /// The yaw and pitch as they were left.
    angles: Option<Vec2>,
    unsteered_secs: f32,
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
            recentre_after: None,
            recentre_rate: 2.0,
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

    /// Swings round behind a moving target, once it has not been steered for `secs` seconds.
    #[must_use]
    pub fn recentring(self, secs: f32) -> Self {
        Self { recentre_after: Some(secs), ..self }
    }

    /// The yaw that it has recentred to, if it has moved.
    pub(super) fn recentred(
        &self,
        frame: &Frame,
        target: Vec3,
        state: &mut Recentring,
    ) -> Option<f32> {
        let (delay, angles) = (self.recentre_after?, Vec2::new(self.yaw_deg, self.pitch_deg));
        let travel = (frame.up.inverse() * state.speed.read(self.target, target, frame.dt)).xz();
        let is_steered = state.angles.replace(angles) != Some(angles);
        state.unsteered_secs = if is_steered { 0.0 } else { state.unsteered_secs + frame.dt };
        let secs = (state.unsteered_secs - delay).min(frame.dt);
        let yaw = self.yaw_deg.to_radians();
        let behind = unwound(ops::atan2(-travel.x, -travel.y), yaw);
        let yaw_deg = behind.lerp(yaw, kept(Some(self.recentre_rate), secs)).to_degrees() % 360.0;
        (secs > 0.0 && travel.length() > SLOWEST_TRAVEL && yaw_deg.is_finite()).then(|| {
            state.angles = Some(angles.with_x(yaw_deg));
            yaw_deg
        })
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

    pub(super) fn apply(&self, frame: &mut Frame, target: Vec3, chaser: &mut Chaser) {
        let exact = target + frame.up * self.offset;
        let centre = chaser.chase(exact, self.damping, frame.dt);
        let (yaw, pitch) = (self.yaw_deg.to_radians(), -self.pitch_deg.to_radians());
        frame.view.rotation = frame.up * Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0);
        frame.view.position = centre + frame.view.rotation * Vec3::Z * self.radius.max(0.0);
        frame.look_after(self.target, target, exact);
        frame.target = Some(centre);
    }
}

/// Keeps a camera on a rail: a smooth curve through points in the world. One that ends on its first point is a ring.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::virtual_camera::*;
/// fn track_along_the_quay(commands: &mut Commands, hero: Entity) {
///     let rail = Dolly::through(&[Vec3::new(-10.0, 2.0, 6.0), Vec3::new(10.0, 2.0, 6.0)]);
///     commands.spawn((VirtualCamera::default(), rail.tracking(hero), Aim::at(hero)));
/// }
/// ```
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
    is_ring: bool,
}

impl Dolly {
    /// A rail through `points`, in metres.
    pub fn through(points: &[Vec3]) -> Self {
        let rail = Rail::new(points, RailKind::Centripetal, true).map(Arc::new);
        Self {
            travel: 0.0,
            target: None,
            damping: DAMPING,
            is_ring: centripetal::is_ring(points),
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

    /// The place at `travel`, from 0 to 1. A ring goes on round.
    pub fn point(&self, travel: f32) -> Vec3 {
        let travel = if self.is_ring { travel.rem_euclid(1.0) } else { travel };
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
            let on_rail = |travel: f32| if self.is_ring { travel } else { travel.clamp(0.0, 1.0) };
            let [from, ahead] = [-0.5, 0.5].map(|side| on_rail(travel + side / f32::from(STEPS)));
            let chord = self.point(ahead) - self.point(from);
            let step = (to - self.point(travel)).dot(chord) / chord.length_squared();
            let next =
                on_rail(travel + (step * (ahead - from)).clamp(from - travel, ahead - travel));
            if next.is_finite() { next } else { travel }
        })
    }

    pub(super) fn apply(&self, frame: &mut Frame, target: Option<Isometry3d>, chaser: &mut Chaser) {
        let target = target.map(|target| Vec3::from(target.translation));
        let travel = target.map_or(self.travel, |target| self.nearest(target));
        frame.view.position = self.point(match self.is_ring {
            true => chaser.chase_round(travel, self.damping, frame.dt),
            false => chaser.chase(Vec3::X * travel, self.damping, frame.dt).x,
        });
        if let Some((entity, target)) = self.target.zip(target) {
            frame.look_after(entity, target, target);
        }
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

/// Moves a camera, along the way that it faces, until a whole group is in the picture. An orthographic one zooms instead.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::virtual_camera::*;
/// fn film_the_duel(commands: &mut Commands, hero: Entity, giant: Entity) {
///     let both = FrameGroup::default().member(hero, 1.0, 1.0).member(giant, 1.0, 3.0);
///     commands.spawn((VirtualCamera::new(10.0), both));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct FrameGroup {
    /// One that is despawned drops out. Default: none.
    pub members: Vec<GroupMember>,
    /// The share of the picture that the group fills. Default: 0.8.
    pub fill: f32,
    /// The world's units that an orthographic picture may be high. Default: any.
    pub heights: RangeInclusive<f32>,
    /// The rate per second at which it catches up. Default: 6.
    pub damping: Option<f32>,
}

impl Default for FrameGroup {
    fn default() -> Self {
        Self { members: Vec::new(), fill: 0.8, heights: 0.0..=f32::MAX, damping: DAMPING }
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

    /// Keeps an orthographic picture between these heights, in the world's units.
    #[must_use]
    pub fn heights(self, heights: RangeInclusive<f32>) -> Self {
        Self { heights, ..self }
    }

    /// The group's centre, and how far it reaches across and up in `view`, if any of it is left.
    pub(super) fn measure(&self, world: &World, view: &CameraSnapshot) -> Option<(Vec3, Vec2)> {
        let weighted =
            self.members.iter().filter(|member| member.weight > 0.0 && member.weight.is_finite());
        let present = weighted.filter_map(|member| {
            Some((member, Vec3::from(world_pose(world, member.entity)?.translation)))
        });
        let (sum, total) = present.clone().fold((Vec3::ZERO, 0.0), |(sum, total), (member, at)| {
            (sum + at * member.weight, total + member.weight)
        });
        let centre = Some(sum / total).filter(|centre| centre.is_finite())?;
        let reach = |(member, at): (&GroupMember, Vec3)| {
            let out = match view.is_orthographic() {
                true => (view.rotation.inverse() * (at - centre)).xy().abs(),
                false => Vec2::splat(at.distance(centre)),
            };
            (out + member.radius) * member.weight.min(1.0)
        };
        Some((centre, present.map(reach).fold(Vec2::ZERO, Vec2::max)))
    }

    pub(super) fn apply(
        &self,
        frame: &mut Frame,
        exact: Vec3,
        reach: Vec2,
        chasers: &mut [Chaser; 2],
    ) {
        let (centre, fill) = (chasers[0].chase(exact, self.damping, frame.dt), self.fill.max(0.01));
        let mut chase = |goal: f32| chasers[1].chase(Vec3::X * goal, self.damping, frame.dt).x;
        let distance = match frame.view.zoom {
            Zoom::Height(own) => {
                let needed = Some(2.0 * reach.y.max(reach.x / frame.screen.aspect) / fill)
                    .filter(|it| *it > 0.0);
                let height =
                    needed.unwrap_or(own).max(*self.heights.start()).min(*self.heights.end());
                frame.view.zoom = Zoom::Height(chase(height.ln()).exp()).usable();
                frame.view.depth_of(centre)
            }
            Zoom::Angle(_) => {
                chase(reach.y / ops::sin(ops::atan(frame.half_extent(1.0).min_element() * fill)))
            }
        };
        frame.view.position = centre + frame.view.rotation * Vec3::Z * distance;
        (frame.target, frame.subject) =
            (Some(centre), Some(Subject { point: exact, entity: None }));
    }
}
