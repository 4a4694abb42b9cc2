//! Flying and zooming, on real time.

use std::f32::consts::FRAC_PI_2;

use bevy::{math::ops, prelude::*};

use super::{Controls, ViewfinderConfig, ViewfinderSession, capture};
use crate::{
    editor::authoring::{Gesture, within},
    playback::screen::PreviewBindings,
    sequence::eval::Zoom,
};

const RADIANS_PER_PIXEL: f32 = 0.0025;
const MAX_PITCH: f32 = FRAC_PI_2 - 0.01;
const BOOST: f32 = 3.0;
const SPEED_PER_NOTCH: f32 = 1.2;
const DEGREES_PER_NOTCH: f32 = 2.0;
pub(crate) const HEIGHT_PER_NOTCH: f32 = 0.9;

/// The share of an orthographic picture's height that a pixel of the mouse pans by, and that a key does in a second.
const PAN_PER_PIXEL: f32 = 1.0 / 720.0;
const PAN_PER_SECOND: f32 = 0.75;

/// Seconds. A hitch does not throw the camera across the level.
const LONGEST_STEP: f32 = 0.25;

/// The flight that is one undo step: it lasts while the playhead stays where it is.
#[derive(Default)]
pub(super) struct Flight {
    gesture: u64,
    playhead: Option<f32>,
    was_piloting: bool,
}

pub(super) fn fly(
    time: Res<Time<Real>>,
    mut controls: ResMut<Controls>,
    mut session: ResMut<ViewfinderSession>,
    mut config: ResMut<ViewfinderConfig>,
    bindings: PreviewBindings,
    mut flight: Local<Flight>,
) {
    // Motion in the frame that locks the cursor was made with the cursor.
    let can_fly = controls.is_piloting && std::mem::replace(&mut flight.was_piloting, true);
    flight.was_piloting = controls.is_piloting;
    if !can_fly || flight.playhead != Some(session.playhead) {
        flight.playhead = None;
    }
    if !can_fly || (controls.free_view.is_none() && (session.playing || controls.skips_flight)) {
        return;
    }
    let height = controls.eye().zoom.height();
    let zoom = if controls.modifiers.command || height.is_some() { controls.wheel } else { 0.0 };
    if controls.wheel != zoom {
        config.fly_speed =
            within(config.fly_speed * ops::powf(SPEED_PER_NOTCH, controls.wheel), 0.1, 500.0);
        session.say(format!("Flying at {:.1} m/s", config.fly_speed));
    }
    let axis = |minus, plus| f32::from(controls.holds(plus)) - f32::from(controls.holds(minus));
    let (right, back) = (axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyW, KeyCode::KeyS));
    let rise = axis(KeyCode::KeyQ, KeyCode::KeyE);
    if [right, back, rise, zoom] == [0.0; 4] && controls.motion == Vec2::ZERO {
        return;
    }

    let (mut view, is_flat) = (controls.eye(), controls.is_2d || controls.is_on_plan());
    let secs =
        time.delta_secs().min(LONGEST_STEP) * if controls.modifiers.shift { BOOST } else { 1.0 };
    if controls.motion != Vec2::ZERO && !is_flat {
        view.rotation = turned(view.rotation, -controls.motion * RADIANS_PER_PIXEL);
    }
    if let Some(height) = height {
        let dragged = if is_flat { controls.motion * Vec2::new(1.0, -1.0) } else { Vec2::ZERO };
        let pan = Vec2::new(right, rise - back).normalize_or_zero() * PAN_PER_SECOND * secs
            + dragged * PAN_PER_PIXEL;
        view.position += view.rotation * pan.extend(0.0) * height;
        view = view.with_zoom(Zoom::Height(height * ops::powf(HEIGHT_PER_NOTCH, zoom)));
    } else {
        let heading =
            (view.rotation * Vec3::new(right, 0.0, back) + Vec3::Y * rise).normalize_or_zero();
        view.position += heading * within(config.fly_speed, 0.0, 1e6) * secs;
        if let Zoom::Angle(fov) = &mut view.zoom
            && zoom != 0.0
        {
            *fov = within(fov.to_degrees() - zoom * DEGREES_PER_NOTCH, 10.0, 120.0).to_radians();
        }
    }
    if let Some(free_view) = &mut controls.free_view {
        *free_view = view.usable();
        return;
    }
    controls.view = view.usable();
    session.preview.flown_view = Some(controls.view);

    if config.auto_key && !session.sequence.shots.is_empty() {
        if flight.playhead.is_none() {
            flight.gesture = controls.new_gesture();
        }
        capture(
            &mut session,
            controls.view,
            Gesture::Adds(flight.gesture),
            &config,
            bindings.get(),
        );
        flight.playhead = Some(session.playhead);
    }
}

/// `rotation` with `radians` of yaw (x) and pitch (y) added, short of straight up or down.
pub(crate) fn turned(rotation: Quat, radians: Vec2) -> Quat {
    let (yaw, pitch, roll) = rotation.to_euler(EulerRot::YXZ);
    Quat::from_euler(
        EulerRot::YXZ,
        yaw + radians.x,
        within(pitch + radians.y, -MAX_PITCH, MAX_PITCH),
        roll,
    )
}
