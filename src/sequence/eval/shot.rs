//! One shot: rig, then look, then shake, then lens.

use bevy::prelude::*;

use super::{
    BakeError, CameraPose, CameraSnapshot, EvalCtx, LensState, ShotInputs,
    lens::{BakedEffects, BakedFov},
    look::{damped, facing, has_heading},
    pose::usable_position,
    rig::{BakedRig, FreeAim, Placement},
    shake::BakedShake,
    track::{BakedTrack, sample_optional},
};
use crate::{
    base::{
        curve::{Pace, eased, unit_rotation},
        portable::PortableQuat,
    },
    sequence::{Blend, Look, Rig, ScalarTrack, SequenceAsset, Shot},
};

/// Seconds either way over which a `Velocity` look measures the travel.
const VELOCITY_STEP: f32 = 1.0 / 60.0;

/// Stretches of a rig that are searched, either way, for a moment with a heading.
const SEARCHED_STRETCHES: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct BakedShot {
    pub start: f32,
    pub duration: f32,
    in_point: f32,
    source_length: f32,
    /// Only one that lasts.
    pub blend_in: Option<Blend>,
    rig: BakedRig,
    pub mount: Option<String>,
    roll_deg: Option<BakedTrack>,
    look: Look,
    lead_deg: Option<BakedTrack>,
    /// Whether keys and a field of view are all there is to it.
    is_plain: bool,
    /// Whether it has a roll, a shake, or any lens effect but depth of field.
    has_extras: bool,
    fov: BakedFov,
    effects: Option<Box<BakedEffects>>,
    shake: Option<Box<BakedShake>>,
    pub camera: Option<String>,
    pub entity_names: Vec<String>,
    /// Moments on the shot's clock between which the rig moves in one piece, or rests. In order.
    stretches: Vec<f32>,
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
            lead_deg: BakedTrack::optional(shot.lead_deg.as_ref()),
            is_plain: effects.is_none()
                && matches!(
                    shot,
                    Shot { look: Look::Free, shake: None, mount: None, roll_deg: None, .. }
                ),
            has_extras: shot.roll_deg.is_some()
                || shot.shake.is_some()
                || effects.as_ref().is_some_and(|effects| effects.has_more_than_focus()),
            fov: BakedFov::new(&shot.lens.fov),
            effects,
            shake: shot.shake.as_ref().map(BakedShake::new).map(Box::new),
            camera: shot.camera.clone(),
            stretches: stretches(shot),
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

    /// How far its blend in has got at sequence time `t`, while that lasts.
    #[inline]
    pub fn blend_weight(&self, t: f32) -> Option<f32> {
        let blend = self.blend_in.filter(|blend| self.elapsed(t) < blend.secs)?;
        Some(eased(blend.ease, self.elapsed(t) / blend.secs))
    }

    /// Whether it films from wherever the game has the camera.
    pub fn is_held(&self) -> bool {
        matches!(self.rig, BakedRig::Held { .. })
    }

    pub fn held_damping(&self) -> Option<f32> {
        match self.rig {
            BakedRig::Held { damping } => damping,
            _ => None,
        }
    }

    /// The whole pose at sequence time `t`, if keys and a field of view are all there is to it.
    #[inline(always)]
    pub fn plain_view(&self, t: f32, ctx: &EvalCtx, inputs: &ShotInputs) -> Option<CameraSnapshot> {
        let is_plain =
            self.is_plain && ctx.origin.is_none() && inputs.lens.is_none() && !inputs.is_2d;
        let (BakedRig::Keys(path), true) = (&self.rig, is_plain) else { return None };
        let local = self.in_point + self.elapsed(t);
        let (position, rotation) = path.at(local);
        let zoom = self.fov.at(local, inputs.held.unwrap_or(ctx.live).zoom);
        Some(CameraSnapshot { position: usable_position(position), rotation: rotation?, zoom })
    }

    /// The pose at sequence time `t`, without the shot's blend. `steady` gets its view before roll and shake.
    ///
    /// That is not returned beside the pose, which would then be copied once more.
    #[inline(always)]
    pub fn sample(
        &self,
        t: f32,
        ctx: &EvalCtx,
        inputs: &ShotInputs,
        steady: &mut CameraSnapshot,
    ) -> CameraPose {
        let Some(view) = self.plain_view(t, ctx, inputs) else {
            return self.full_sample(self.in_point + self.elapsed(t), ctx, inputs, steady);
        };
        *steady = view;
        CameraPose::from_snapshot(&view)
    }

    #[inline(never)]
    fn full_sample(
        &self,
        local: f32,
        ctx: &EvalCtx,
        inputs: &ShotInputs,
        steady: &mut CameraSnapshot,
    ) -> CameraPose {
        let (view, position) = self.steady(local, ctx, inputs);
        *steady = view;
        if self.has_extras || inputs.lens.is_some() {
            return self.with_extras(local, view, ctx, inputs);
        }
        let dof = self.effects.as_ref().and_then(|effects| effects.dof(local, position, 0.0, ctx));
        CameraPose::from_snapshot(&view).with_lens(LensState { dof, ..default() })
    }

    /// The steady view of [`Self::sample`], without the cost of the lens.
    pub fn steady_view(&self, t: f32, ctx: &EvalCtx) -> CameraSnapshot {
        self.steady(self.in_point + self.elapsed(t), ctx, &default()).0
    }

    /// The view before roll and shake, and where the rig is.
    #[inline(always)]
    fn steady(&self, local: f32, ctx: &EvalCtx, inputs: &ShotInputs) -> (CameraSnapshot, Vec3) {
        let space = ctx.rig_space(self.mount.as_deref());
        let placement = self.rig.place(local, space, ctx, inputs.held);
        let aim = match (&self.look, &placement.free_aim) {
            (Look::Free, FreeAim::Rotation(aim)) if self.held_damping().is_none() => *aim,
            _ => self.steered_aim(local, &placement, ctx, inputs),
        };
        let zoom = match self.rig {
            BakedRig::Held { .. } => inputs.held.unwrap_or(ctx.live).usable().zoom,
            _ => self.fov.at(local, inputs.held.unwrap_or(ctx.live).zoom),
        };
        let position = usable_position(placement.position);
        let mut steady = CameraSnapshot { position, rotation: aim, zoom };
        if inputs.is_2d {
            steady = self.in_2d(steady, &placement, ctx, inputs);
        }
        (steady, position)
    }

    /// What it looks at or circles, if that is somewhere.
    pub fn subject(&self, ctx: &EvalCtx) -> Option<Vec3> {
        match (&self.look, &self.rig) {
            (Look::At { target, .. }, _) => ctx.locate(target),
            (_, BakedRig::Orbit(_)) => match self.placement(0.0, ctx, &default()).free_aim {
                FreeAim::Toward(center) => Some(center),
                _ => None,
            },
            _ => None,
        }
    }

    /// A 2D camera only pans, rolls and zooms. To look at something, it goes there.
    #[cold]
    fn in_2d(
        &self,
        view: CameraSnapshot,
        at: &Placement,
        ctx: &EvalCtx,
        inputs: &ShotInputs,
    ) -> CameraSnapshot {
        let own = inputs.held.unwrap_or(ctx.live).usable();
        let right =
            if let FreeAim::Rotation(rotation) = at.free_aim { rotation } else { own.rotation }
                * Vec3::X;
        let centre = self.subject(ctx).map_or(view.position, usable_position);
        CameraSnapshot {
            position: centre.with_z(own.position.z),
            rotation: Quat::from_rotation_z(ops::atan2(right.y, right.x)),
            zoom: view.zoom.flattened(own.zoom.height_at(1.0)).usable(),
        }
    }

    /// The pose with its roll, its shake and all of its lens.
    #[inline(never)]
    fn with_extras(
        &self,
        local: f32,
        mut view: CameraSnapshot,
        ctx: &EvalCtx,
        inputs: &ShotInputs,
    ) -> CameraPose {
        if let Some(roll) = sample_optional(&self.roll_deg, local).filter(|roll| roll.is_finite()) {
            view.rotation = view.rotation.times(Quat::from_rotation_z(roll.to_radians()));
        }
        let mut focus_wobble = 0.0;
        if let Some(shake) = &self.shake {
            let wobble = shake.at(local, ctx.shake);
            wobble.apply(&mut view);
            focus_wobble = wobble.focus;
        }
        let own = self
            .effects
            .as_ref()
            .map(|effects| effects.at(local, view.position, focus_wobble, ctx));
        let lens = own.unwrap_or_default().or(inputs.lens.copied().unwrap_or_default());
        CameraPose::from_snapshot(&view).with_lens(lens)
    }

    /// The aim of a camera that faces something or is damped.
    #[inline(always)]
    fn steered_aim(&self, local: f32, at: &Placement, ctx: &EvalCtx, inputs: &ShotInputs) -> Quat {
        let previous = inputs.prev_rot.and_then(unit_rotation);
        let unaimed = || previous.unwrap_or_else(|| ctx.live.usable().rotation);
        let last_clear = || self.last_clear_aim(local, ctx, inputs).unwrap_or_else(unaimed);
        let damping = match self.look {
            Look::At { damping, .. } => damping,
            Look::Free => self.held_damping(),
            Look::Velocity => None,
        };
        let aim = match (&self.look, &at.free_aim) {
            (Look::Free, FreeAim::Rotation(rotation)) => *rotation,
            _ => match self.direction(local, at, ctx) {
                Some(direction) => facing(direction, last_clear).unwrap_or_else(last_clear),
                None => return unaimed(),
            },
        };
        damped(aim, previous, damping, ctx.dt)
    }

    #[inline(never)]
    fn placement(&self, local: f32, ctx: &EvalCtx, inputs: &ShotInputs) -> Placement {
        self.rig.place(local, ctx.rig_space(self.mount.as_deref()), ctx, inputs.held)
    }

    /// The way that the look points from `at`. `None` if it has nothing to point at.
    #[inline(always)]
    fn direction(&self, local: f32, at: &Placement, ctx: &EvalCtx) -> Option<Vec3> {
        match (&self.look, &at.free_aim) {
            (Look::At { target, .. }, _) => {
                let way = ctx.locate(target)? - at.position;
                let lead = sample_optional(&self.lead_deg, local).filter(|lead| lead.is_finite());
                Some(lead.map_or(way, |lead| turned_left(way, lead.to_radians())))
            }
            (Look::Free, FreeAim::Toward(point)) => Some(*point - at.position),
            (Look::Free, _) => None,
            (Look::Velocity, _) => {
                let within = |t: f32| t.max(0.0).min(self.source_length);
                let [from, to] =
                    [-VELOCITY_STEP, VELOCITY_STEP].map(|step| within(within(local) + step));
                let space = ctx.rig_space(self.mount.as_deref()).unwrap_or_default();
                Some(space.rotation * self.rig.travel(from, to))
            }
        }
    }

    /// The aim of the last moment up to `local` that had a heading, or else of the first one after.
    ///
    /// A camera at rest has no travel, and one over its target has no heading. Going by the shot,
    /// and not by the last frame, makes a seek show what playing does.
    #[cold]
    fn last_clear_aim(&self, local: f32, ctx: &EvalCtx, inputs: &ShotInputs) -> Option<Quat> {
        let aim_at = |t: f32| {
            let direction = self.direction(t, &self.placement(t, ctx, inputs), ctx)?;
            facing(direction, Quat::default).filter(|_| has_heading(direction))
        };
        // Eased travel dies away toward a stretch's end, so the search backs off from there.
        let search = |near: f32, far: f32| {
            (1..=7).rev().find_map(|halvings| aim_at(near + (far - near) / (1 << halvings) as f32))
        };
        let (earlier, later) =
            self.stretches.split_at(self.stretches.partition_point(|&time| time < local));
        let along = |ends: &mut dyn Iterator<Item = &f32>| {
            let mut near = local;
            ends.take(SEARCHED_STRETCHES)
                .find_map(|&far| search(std::mem::replace(&mut near, far), far))
        };
        along(&mut earlier.iter().rev()).or_else(|| along(&mut later.iter()))
    }
}

fn turned_left(way: Vec3, radians: f32) -> Vec3 {
    let (sin, cos) = ops::sin_cos(radians);
    Vec3::new(way.x * cos + way.z * sin, way.y, way.z * cos - way.x * sin)
}

/// The ends of the stretches in which a shot's rig moves in one piece, or rests.
fn stretches(shot: &Shot) -> Vec<f32> {
    /// Leaves out the keys in the middle of a rest.
    fn ends<K, V: PartialEq>(keys: &[K], read: impl Fn(&K) -> (f32, V, Pace)) -> Vec<f32> {
        let differs = |a: usize, b: usize| {
            keys.get(a).map(|key| read(key).1) != keys.get(b).map(|key| read(key).1)
        };
        (0..keys.len())
            .filter(|&n| differs(n.wrapping_sub(1), n) || differs(n, n + 1))
            .map(|n| read(&keys[n]))
            .flat_map(|(time, _, pace)| [time, pace.departure(time)])
            .collect()
    }
    let of_track = |track: &ScalarTrack| ends(&track.keys, |key| (key.time, key.value, key.pace()));
    let mut times = match &shot.rig {
        Rig::Keys { .. } if shot.look == Look::Free => return Vec::new(),
        Rig::Held { .. } => return Vec::new(),
        Rig::Keys { keys, .. } => ends(keys, |key| (key.time, key.pos, key.pace())),
        Rig::Rail { progress, .. } => of_track(progress),
        Rig::Orbit { radius, yaw_deg, pitch_deg, .. } => {
            [radius, yaw_deg, pitch_deg].map(of_track).concat()
        }
    };
    times.extend([0.0, shot.source_length()]);
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}
