//! One shot: rig, then look, then shake, then lens.

use bevy::prelude::*;

use super::{
    BakeError, CameraPose, CameraSnapshot, EvalCtx, ShotInputs,
    lens::{BakedEffects, BakedFov},
    look::{damped, facing},
    pose::{usable_fov, usable_position},
    rig::{BakedRig, FreeAim, Placement},
    shake::BakedShake,
    track::{BakedTrack, sample_optional},
};
use crate::{
    curve::unit_rotation,
    sequence::{Blend, Look, SequenceAsset, Shot},
};

/// Seconds either way over which a `Velocity` look measures the travel.
const VELOCITY_STEP: f32 = 1.0 / 60.0;

#[derive(Clone, Debug)]
pub(super) struct BakedShot {
    pub start: f32,
    duration: f32,
    in_point: f32,
    source_length: f32,
    /// Only one that lasts.
    pub blend_in: Option<Blend>,
    rig: BakedRig,
    pub mount: Option<String>,
    roll_deg: Option<BakedTrack>,
    look: Look,
    /// Whether keys and a field of view are all there is to it.
    is_plain: bool,
    fov: BakedFov,
    effects: Option<Box<BakedEffects>>,
    shake: Option<Box<BakedShake>>,
    pub camera: Option<String>,
    pub entity_names: Vec<String>,
}

impl BakedShot {
    pub fn new(sequence: &SequenceAsset, index: usize) -> Result<Self, BakeError> {
        if let Some(error) = sequence.shot_problems(index).into_iter().find_map(|p| p.error) {
            return Err(error);
        }
        let shot = &sequence.shots[index];
        let names = shot.targets().filter_map(|(_, target)| target.entity_name());
        let effects = BakedEffects::new(&shot.lens);
        Ok(Self {
            start: shot.start,
            duration: shot.duration,
            in_point: shot.in_point(),
            source_length: shot.source_length(),
            blend_in: shot.blend_in.filter(Blend::lasts),
            rig: BakedRig::new(&shot.rig, shot.source_length())
                .map_err(|_| BakeError::SplineFailed(index))?,
            mount: shot.mount.clone(),
            roll_deg: BakedTrack::optional(shot.roll_deg.as_ref()),
            look: shot.look.clone(),
            is_plain: effects.is_none()
                && matches!(
                    shot,
                    Shot { look: Look::Free, shake: None, mount: None, roll_deg: None, .. }
                ),
            fov: BakedFov::new(&shot.lens.fov),
            effects,
            shake: shot.shake.as_ref().map(BakedShake::new).map(Box::new),
            camera: shot.camera.clone(),
            entity_names: names.chain(shot.mount.as_deref()).map(String::from).collect(),
        })
    }

    /// A held shot in the place of one that cannot be baked.
    pub fn placeholder(start: f32) -> Self {
        let sequence = SequenceAsset::single_shot("", Shot::held(start, 0.0));
        Self::new(&sequence, 0).expect("a held shot at a finite time has no faults")
    }

    /// Seconds of the shot that have been shown at sequence time `t`.
    #[inline]
    pub fn elapsed(&self, t: f32) -> f32 {
        (t - self.start).max(0.0).min(self.duration)
    }

    pub fn held_damping(&self) -> Option<f32> {
        match self.rig {
            BakedRig::Held { damping } => damping,
            _ => None,
        }
    }

    /// The whole pose at sequence time `t`, if keys and a field of view are all there is to it.
    #[inline(always)]
    pub fn plain_view(&self, t: f32) -> Option<CameraSnapshot> {
        let (BakedRig::Keys(path), true) = (&self.rig, self.is_plain) else { return None };
        let elapsed = self.elapsed(t);
        if self.blend_in.is_some_and(|blend| elapsed < blend.secs) {
            return None;
        }
        let (position, rotation) = path.at(self.in_point + elapsed);
        let fov_y = usable_fov(self.fov.at(self.in_point + elapsed));
        Some(CameraSnapshot { position: usable_position(position), rotation: rotation?, fov_y })
    }

    /// The pose at sequence time `t`, without the shot's blend, and its view before roll and shake.
    #[inline]
    pub fn sample(
        &self,
        t: f32,
        ctx: &EvalCtx,
        inputs: &ShotInputs,
    ) -> (CameraPose, CameraSnapshot) {
        let local = self.in_point + self.elapsed(t);
        let space = ctx.rig_space(self.mount.as_deref());
        let placement = self.rig.place(local, space, ctx, inputs.held.as_ref());
        let aim = match (&self.look, &placement.free_aim) {
            (Look::Free, FreeAim::Rotation(aim)) if self.held_damping().is_none() => *aim,
            _ => self.steered_aim(local, &placement, ctx, inputs),
        };
        let mut view = CameraSnapshot {
            position: placement.position,
            rotation: aim,
            fov_y: match self.rig {
                BakedRig::Held { .. } => inputs.held.as_ref().unwrap_or(ctx.live).usable().fov_y,
                _ => self.fov.at(local),
            },
        };
        (view.position, view.fov_y) = (usable_position(view.position), usable_fov(view.fov_y));
        let steady = view;
        if let Some(roll) = sample_optional(&self.roll_deg, local).filter(|roll| roll.is_finite()) {
            view.rotation *= Quat::from_rotation_z(roll.to_radians());
        }
        let mut focus_wobble = 0.0;
        if let Some(shake) = &self.shake {
            let wobble = shake.at(local, ctx.shake);
            wobble.apply(&mut view);
            focus_wobble = wobble.focus;
        }

        let mut pose = CameraPose::from_snapshot(&view);
        if let Some(effects) = &self.effects {
            pose = pose.with_lens(effects.at(local, view.position, focus_wobble, ctx));
        }
        (inputs.lens.map_or(pose, |lens| pose.with_lens(pose.lens().or(lens))), steady)
    }

    /// The aim of a camera that faces something or is damped.
    fn steered_aim(&self, local: f32, at: &Placement, ctx: &EvalCtx, inputs: &ShotInputs) -> Quat {
        let previous = inputs.prev_rot.and_then(unit_rotation);
        let fallback = || previous.unwrap_or_else(|| ctx.live.usable().rotation);
        let face = |point: Vec3| facing(point - at.position, fallback);
        let (aim, damping) = match &self.look {
            Look::Free => match at.free_aim {
                FreeAim::Rotation(rotation) => (Some(rotation), self.held_damping()),
                FreeAim::Toward(point) => (face(point), None),
                FreeAim::Unset => (None, None),
            },
            Look::At { target, damping } => (ctx.locate(target).and_then(face), *damping),
            Look::Velocity => {
                let within = |t: f32| t.max(0.0).min(self.source_length);
                let position = |step: f32| {
                    let t = within(within(local) + step);
                    self.rig
                        .place(t, ctx.rig_space(self.mount.as_deref()), ctx, inputs.held.as_ref())
                        .position
                };
                let travel = position(VELOCITY_STEP) - position(-VELOCITY_STEP);
                (facing(travel, fallback), None)
            }
        };
        aim.map_or_else(fallback, |aim| damped(aim, previous, damping, ctx.dt))
    }
}
