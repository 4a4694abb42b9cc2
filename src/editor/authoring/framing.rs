//! Making a shot show the view that the designer has flown to.

use bevy::prelude::*;

use super::{
    handles::{HandleKind, handles},
    keys::{find_or_insert, in_unit, key_zoom},
    numbers::{SUBJECT_DISTANCE, tidy},
    selection::{EditorSelection as Item, KeyTrack},
    shots::{lens_of, set_window},
};
use crate::sequence::{
    Key, KeyInterp, Look, Rig, Shot, TargetRef,
    eval::{CameraSnapshot, CompiledSequence, EvalCtx},
};

/// Metres by which a camera or its aim must be off to count as moved.
const NOTICEABLE: f32 = 1e-3;

/// Metres ahead of the camera that its aim lies at least.
const NEAREST_AIM: f32 = 0.5;

/// One moment of a shot, and all that says what it shows then.
pub(crate) struct Framing<'a> {
    pub index: usize,
    /// Seconds on the sequence's clock.
    pub time: f32,
    pub baked: &'a CompiledSequence,
    pub ctx: &'a EvalCtx<'a>,
}

/// Whether neither the camera of `shot` nor its lens is keyed to change.
pub(crate) fn is_still(shot: &Shot) -> bool {
    shot.camera_keys().len() == 1 && shot.lens.fov.track().keys.len() <= 1
}

impl Framing<'_> {
    /// As [`Self::show`] for a shot that [`is_still`], which stays so.
    pub fn reframe(&self, shot: &mut Shot, view: &CameraSnapshot, ease: EaseFunction) {
        let (own, window) = (shot.camera_keys()[0].time, shot.window);
        let (lens_time, local) = (
            shot.lens.fov.track().keys.first().map_or(own, |key| key.time),
            shot.local_time(self.time).max(0.0),
        );
        let retime = |shot: &mut Shot, camera: f32, lens: f32| {
            if let Rig::Keys { keys, .. } = &mut shot.rig {
                keys.iter_mut().for_each(|key| key.time = camera);
            }
            shot.lens.fov.track_mut().keys.iter_mut().for_each(|key| key.time = lens);
        };
        retime(shot, local, local);
        self.show(shot, view, ease);
        retime(shot, own, lens_time);
        shot.window = window;
        set_window(shot, shot.in_point(), shot.duration);
    }

    /// Makes `shot` show `view`, and gives the key that it wrote. A shot that ends earlier is made to reach it.
    ///
    /// A keyed shot gets a key, and a held one becomes keyed. A rail or an orbit moves as a whole.
    pub fn show(&self, shot: &mut Shot, view: &CameraSnapshot, ease: EaseFunction) -> Item {
        if self.time > shot.end() {
            set_window(shot, shot.in_point(), self.time - shot.start);
        }
        if let Rig::Held { .. } = shot.rig {
            shot.rig = Rig::Keys { keys: Vec::new(), interp: KeyInterp::Eased };
            (shot.look, shot.camera) = (Look::Free, None);
        }
        let local = shot.local_time(self.time).max(0.0);
        let to_rig = self.ctx.rig_space(shot.mount.as_deref()).unwrap_or_default().inverse();
        let before = self.baked.steady_view(self.index, self.time, self.ctx).unwrap_or(*view);
        if view.is_orthographic() != shot.lens.fov.is_orthographic() {
            let was_alike = before.is_orthographic() == view.is_orthographic()
                && shot.lens.fov.track().keys.len() == 1;
            shot.lens.fov = lens_of(if was_alike { &before } else { view }, shot.in_point(), ease);
        }
        let lens_key = key_zoom(shot, local, tidy(in_unit(shot.lens.fov.unit(), view.zoom)), ease);
        // The aim is put in the middle of the view, so a lead would turn the camera off that again.
        if shot.lead_deg.as_ref().is_some_and(|lead| lead.keys.len() <= 1) && *view != before {
            shot.lead_deg = None;
        }
        let way = to_rig.rotation * (view.position - before.position);
        self.aim(shot, view, &before);

        let (track, key) = match &mut shot.rig {
            Rig::Keys { keys, .. } => {
                let key = find_or_insert(keys, Key::at(local).ease(ease), |key| key.time);
                let position = (to_rig * view.position).map(tidy);
                keys[key] = keys[key].pos(position).rot(to_rig.rotation * view.rotation);
                (KeyTrack::Camera, key)
            }
            _ if way.length() < NOTICEABLE => (KeyTrack::Lens, lens_key),
            Rig::Rail { points, .. } => {
                points.iter_mut().for_each(|point| *point = (*point + way).map(tidy));
                (KeyTrack::Lens, lens_key)
            }
            _ => {
                self.drag(shot, HandleKind::OnOrbit, |_| Some(view.position));
                (KeyTrack::Lens, lens_key)
            }
        };
        set_window(shot, shot.in_point(), shot.duration);
        Item::Key { shot: self.index, track, key }
    }

    /// Moves what the shot looks at into the middle of `view`, by the shortest way.
    fn aim(&self, shot: &mut Shot, view: &CameraSnapshot, before: &CameraSnapshot) {
        let forward = view.rotation * Vec3::NEG_Z;
        let centred = |at: Vec3| {
            let to = view.position + forward * (at - view.position).dot(forward).max(NEAREST_AIM);
            Some(to).filter(|to| to.distance(at) > NOTICEABLE)
        };
        let space = self.ctx.rig_space(shot.mount.as_deref());
        let target = match (&shot.look, &shot.rig) {
            (Look::Free, Rig::Orbit { center, .. }) => {
                let at = self.ctx.locate_in(space, center).filter(|at| centred(*at).is_some());
                at.map(|at| match center {
                    TargetRef::Point(point) => fixed_to(shot, *point, at),
                    entity => entity.clone(),
                })
            }
            (Look::Velocity, _) if forward.distance(before.rotation * Vec3::NEG_Z) > NOTICEABLE => {
                let at = view.position + forward * SUBJECT_DISTANCE;
                Some(fixed_to(shot, space.unwrap_or_default().inverse() * at, at))
            }
            _ => None,
        };
        if let Some(target) = target {
            shot.look = Look::At { target, damping: None };
        }
        self.drag(shot, HandleKind::Aim, centred);
    }

    fn drag(&self, shot: &mut Shot, kind: HandleKind, to: impl Fn(Vec3) -> Option<Vec3>) {
        let handles = handles(shot, self.index, self.time, self.baked, self.ctx);
        if let Some(handle) = handles.iter().find(|handle| handle.kind == kind)
            && let Some(to) = to(handle.at)
        {
            // The handle was just taken from this shot, so it is there to move.
            _ = handle.move_to(shot, to);
        }
    }
}

/// A point that rides with the shot's mount if it has one. `local` is in the mount's axes.
fn fixed_to(shot: &Shot, local: Vec3, world: Vec3) -> TargetRef {
    match &shot.mount {
        Some(mount) => TargetRef::Offset { entity: mount.clone(), offset: local.map(tidy) },
        None => TargetRef::Point(world.map(tidy)),
    }
}
