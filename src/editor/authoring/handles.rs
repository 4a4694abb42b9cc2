//! The points of a shot that can be dragged in the world.

use bevy::prelude::*;

use super::{
    numbers::tidy,
    outcome::{GONE, Refusal},
    selection::{EditorSelection as Item, KeyTrack},
};
use crate::{
    base::curve::unit_rotation,
    sequence::{
        eval::{CompiledSequence, EvalCtx},
        *,
    },
};

/// Metres ahead of a key at which its aim is held.
const AIM_REACH: f32 = 2.5;
/// Keys or points of one shot that get a handle. A longer run was not made by hand.
const MOST: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HandleKind {
    Key(usize),
    /// Where a key with a rotation of its own looks.
    KeyAim(usize),
    RailPoint(usize),
    /// The camera's place on its orbit. It turns, lifts and widens the whole orbit.
    OnOrbit,
    /// The far side of the orbit's ring. It widens the orbit.
    Ring,
    Centre,
    Aim,
}

/// A point that can be dragged, and what is needed to turn a place in the world into an edit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Handle {
    pub shot: usize,
    pub kind: HandleKind,
    /// In the world.
    pub at: Vec3,
    /// What it is tied to in the world: its key, the orbit's centre, or the camera.
    pub from: Vec3,
    /// The rotation of the space that its numbers are in.
    axes: Quat,
}

/// The handles of a shot, as it is at `t`.
pub(crate) fn handles(
    shot: &Shot,
    index: usize,
    t: f32,
    baked: &CompiledSequence,
    ctx: &EvalCtx,
) -> Vec<Handle> {
    let space = ctx.rig_space(shot.mount.as_deref()).unwrap_or_default();
    let eye = baked.steady_view(index, t, ctx).unwrap_or_default().position;
    let handle = |kind, at, from| Handle { shot: index, kind, at, from, axes: space.rotation };
    let of_target = |kind, target: &TargetRef, space: Isometry3d| {
        let at = ctx.locate_in(Some(space), target)?;
        let axes = target
            .entity_name()
            .map_or(space.rotation, |name| (ctx.resolve_rotation)(name).unwrap_or_default());
        Some(Handle { axes, ..handle(kind, at, eye) })
    };
    let mut handles = Vec::new();
    match &shot.rig {
        Rig::Keys { keys, .. } => {
            for (n, key) in keys.iter().enumerate().take(MOST) {
                let at = space * key.pos;
                if let Some(rotation) = key.rot.and_then(unit_rotation)
                    && shot.look == Look::Free
                {
                    let aim = at + space.rotation * rotation * Vec3::NEG_Z * AIM_REACH;
                    handles.push(handle(HandleKind::KeyAim(n), aim, at));
                }
                handles.push(handle(HandleKind::Key(n), at, at));
            }
        }
        Rig::Rail { points, .. } => {
            for (n, &point) in points.iter().enumerate().take(MOST) {
                handles.push(handle(HandleKind::RailPoint(n), space * point, space * point));
            }
        }
        Rig::Orbit { center, .. } => {
            if let Some(centre) = of_target(HandleKind::Centre, center, space) {
                let across = space.rotation
                    * (space.rotation.inverse() * (eye - centre.at) * Vec3::new(-1.0, 1.0, -1.0));
                handles.extend([
                    centre,
                    handle(HandleKind::Ring, centre.at + across, centre.at),
                    handle(HandleKind::OnOrbit, eye, centre.at),
                ]);
            }
        }
        Rig::Held { .. } => {}
    }
    if let Look::At { target, .. } = &shot.look {
        handles.extend(of_target(HandleKind::Aim, target, default()));
    }
    handles.retain(|handle| handle.at.is_finite());
    handles
}

impl Handle {
    /// What pressing it selects.
    pub fn item(&self) -> Item {
        match self.kind {
            HandleKind::Key(key) | HandleKind::KeyAim(key) => {
                Item::Key { shot: self.shot, track: KeyTrack::Camera, key }
            }
            _ => Item::Shot(self.shot),
        }
    }

    pub fn noun(&self) -> &'static str {
        match self.kind {
            HandleKind::Key(_) => "camera key",
            HandleKind::KeyAim(_) | HandleKind::Aim => "aim",
            HandleKind::RailPoint(_) => "rail point",
            HandleKind::OnOrbit => "orbit",
            HandleKind::Ring => "orbit's ring",
            HandleKind::Centre => "orbit's centre",
        }
    }

    /// Moves it to `to` in the world. `shot` must be the version that the handle was taken from.
    pub fn move_to(&self, shot: &mut Shot, to: Vec3) -> Result<(), Refusal> {
        let Shot { rig, look, .. } = shot;
        let to_own = self.axes.inverse();
        let moved = |point: Vec3| (point + to_own * (to - self.at)).map(tidy);
        let [before, after] = [self.at, to].map(|point| to_own * (point - self.from));
        match (self.kind, rig, look) {
            (HandleKind::Key(n), Rig::Keys { keys, .. }, _) => {
                let key = keys.get_mut(n).ok_or(GONE)?;
                key.pos = moved(key.pos);
            }
            (HandleKind::KeyAim(n), Rig::Keys { keys, .. }, _) => {
                let key = keys.get_mut(n).ok_or(GONE)?;
                let (.., roll) = key.rot.unwrap_or_default().to_euler(EulerRot::YXZ);
                let level = key.looking_at(key.pos + after).rot;
                key.rot = level.map(|level| level * Quat::from_rotation_z(roll));
            }
            (HandleKind::RailPoint(n), Rig::Rail { points, .. }, _) => {
                points.get_mut(n).map(|point| *point = moved(*point)).ok_or(GONE)?
            }
            (HandleKind::Centre, Rig::Orbit { center: target, .. }, _)
            | (HandleKind::Aim, _, Look::At { target, .. }) => {
                *target = match std::mem::take(target) {
                    TargetRef::Point(point) => TargetRef::Point(moved(point)),
                    TargetRef::Entity(entity) => {
                        TargetRef::Offset { entity, offset: moved(Vec3::ZERO) }
                    }
                    TargetRef::Offset { entity, offset } => {
                        TargetRef::Offset { entity, offset: moved(offset) }
                    }
                };
            }
            (
                HandleKind::Ring | HandleKind::OnOrbit,
                Rig::Orbit { radius, yaw_deg, pitch_deg, .. },
                _,
            ) => {
                let pitch = |out: Vec3| out.y.atan2(out.xz().length());
                add(radius, after.length() - before.length());
                add(pitch_deg, (pitch(after) - pitch(before)).to_degrees());
                if self.kind == HandleKind::OnOrbit
                    && before.xz() != Vec2::ZERO
                    && after.xz() != Vec2::ZERO
                {
                    add(yaw_deg, after.xz().angle_to(before.xz()).to_degrees());
                }
            }
            _ => return Err(GONE),
        }
        Ok(())
    }
}

/// Adds `amount` to every key, so that the move keeps its shape.
pub(super) fn add(track: &mut ScalarTrack, amount: f32) {
    if track.keys.is_empty() && tidy(amount) != 0.0 {
        *track = ScalarTrack::constant(0.0);
    }
    track.keys.iter_mut().for_each(|key| key.value = tidy(key.value + amount));
}
