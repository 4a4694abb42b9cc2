//! Following a target by panning.

use bevy::prelude::*;

use super::{
    Frame,
    damping::{DAMPING, Speedometer, chased_2d},
};

/// Pans a camera, across the way that it faces, to keep a target in the picture. It is for 2D and isometric games.
///
/// The zones reach from the middle of the picture, where they are 0, to its edges, where they are 1.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::virtual_camera::*;
/// fn add_camera(commands: &mut Commands, player: Entity) {
///     let follow = Follow2d::new(player).dead_zone(Vec2::splat(0.1)).lock_y();
///     commands.spawn((VirtualCamera::new(0.0), follow));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Follow2d {
    /// Whom to follow.
    #[entities]
    pub target: Entity,
    /// The world's units, to the right and up, from the target to the middle of the picture. Default: zero.
    pub offset: Vec2,
    /// How far the target may stray, each way, before the camera moves. Default: zero.
    pub dead_zone: Vec2,
    /// How far it may stray while the camera catches up. It never gets farther. Default: 0.8.
    pub soft_zone: Vec2,
    /// Seconds of the target's travel to look ahead by, along each axis. Default: zero.
    pub look_ahead: Vec2,
    /// The axes along which the camera stays where its `Transform` is. Default: neither.
    pub locked: BVec2,
    /// The rate per second at which it catches up. Default: 6.
    pub damping: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Panning {
    speed: Speedometer,
    /// The middle of the picture, and the point that it was chasing.
    last: Option<(Vec2, Vec2)>,
}

impl Follow2d {
    /// Keeps `target` in the middle of the picture.
    pub fn new(target: Entity) -> Self {
        Self {
            target,
            offset: Vec2::ZERO,
            dead_zone: Vec2::ZERO,
            soft_zone: Vec2::splat(0.8),
            look_ahead: Vec2::ZERO,
            locked: BVec2::FALSE,
            damping: DAMPING,
        }
    }

    /// Moves the middle of the picture from the target, in the world's units.
    #[must_use]
    pub fn offset(self, units: Vec2) -> Self {
        Self { offset: units, ..self }
    }

    /// Lets the target stray this far, each way, before the camera moves.
    #[must_use]
    pub fn dead_zone(self, reach: Vec2) -> Self {
        Self { dead_zone: reach, ..self }
    }

    /// Never lets the target stray farther than this.
    #[must_use]
    pub fn soft_zone(self, reach: Vec2) -> Self {
        Self { soft_zone: reach, ..self }
    }

    /// Looks ahead by so many seconds of travel, across and up.
    #[must_use]
    pub fn look_ahead(self, secs: Vec2) -> Self {
        Self { look_ahead: secs, ..self }
    }

    /// Keeps the camera from moving across.
    #[must_use]
    pub fn lock_x(self) -> Self {
        Self { locked: self.locked | BVec2::new(true, false), ..self }
    }

    /// Keeps the camera from moving up and down.
    #[must_use]
    pub fn lock_y(self) -> Self {
        Self { locked: self.locked | BVec2::new(false, true), ..self }
    }

    /// Sets the rate per second at which it catches up. With `None` it is rigid.
    #[must_use]
    pub fn damping(self, rate: impl Into<Option<f32>>) -> Self {
        Self { damping: rate.into(), ..self }
    }

    pub(super) fn apply(&self, frame: &mut Frame, target: Vec3, panning: &mut Panning) {
        let to_own = frame.view.rotation.inverse();
        let (own, half) =
            (to_own * frame.view.position, frame.half_extent(frame.view.depth_of(target).abs()));
        let point = (to_own * target).xy() + self.offset;
        let lead = point
            + (to_own * panning.speed.read(self.target, target, frame.dt)).xy() * self.look_ahead;
        let near = |centre: Vec2, to: Vec2, zone: Vec2| {
            centre.max(to - zone.abs() * half).min(to + zone.abs() * half)
        };

        let (last, last_lead) = panning.last.unwrap_or((lead, lead));
        let [before, goal] = [last_lead, lead].map(|to| near(last, to, self.dead_zone));
        let moved = chased_2d(last, before, goal, self.damping, frame.dt);
        // An axis that is inside the dead zone has nothing to catch up with.
        let zone = self.soft_zone.abs().max(self.dead_zone.abs());
        let centre = near(Vec2::select(goal.cmpeq(last), last, moved), point, zone);
        panning.last = (centre + lead).is_finite().then_some((centre, lead));
        frame.view.position =
            frame.view.rotation * Vec2::select(self.locked, own.xy(), centre).extend(own.z);
        frame.look_after(self.target, target, target);
    }
}
