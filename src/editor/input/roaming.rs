//! The free view: looking around, which edits nothing, and dragging handles, which does.

use bevy::{math::ops, prelude::*};

use super::drag::Pull;
use crate::{
    authoring::{
        grips::{self, Handle},
        shots, within,
    },
    editor::{
        model::{rows::Unit, sight::Sight},
        state::Tool,
    },
    eval::CameraSnapshot,
    viewfinder::turned,
};

const RADIANS_PER_PIXEL: f32 = 0.006;
const NEARER_PER_NOTCH: f32 = 0.85;
/// The sine of the flattest angle at which the level plane can be dragged on with any control.
const GRAZING: f32 = 0.08;

/// Turns the free view on, above and beside the current shot with all of it in sight, or off.
pub fn toggle(tool: &mut Tool) {
    if tool.controls.roaming.take().is_some() {
        return tool.session.say("Back to the shot");
    }
    let (session, shot) = (&*tool.session, tool.controls.view);
    let index = session.selection.shot().or(shots::under(&session.sequence, session.playhead));
    let handles = tool.bindings.as_last_seen(&shot, |ctx| {
        index.map(|index| {
            grips::handles(&session.sequence, index, session.playhead, session.baked(), ctx)
        })
    });
    let points = handles.into_iter().flatten().map(|handle| handle.at);
    let (low, high) = points.fold((shot.position, shot.position), |(low, high), point| {
        (low.min(point), high.max(point))
    });
    let (yaw, ..) = shot.rotation.to_euler(EulerRot::YXZ);
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw + 0.7, -0.65, 0.0);
    tool.ui.pivot_distance = within(low.distance(high) * 1.4, 8.0, 1e5);
    let position = low.midpoint(high) + rotation * Vec3::Z * tool.ui.pivot_distance;
    tool.controls.roaming =
        Some(CameraSnapshot { position, rotation, fov_y: 50_f32.to_radians() }.usable());
    tool.session
        .say("Drag to turn, middle-drag to pan, wheel to go nearer. Shift+drag lifts a handle.");
}

pub fn turn(tool: &Tool) -> Option<Pull> {
    let (view, distance) = (tool.controls.roaming?, tool.ui.pivot_distance);
    Some(Box::new(move |tool, from, to, _| {
        let rotation = turned(view.rotation, (from - to) * RADIANS_PER_PIXEL);
        let position = view.position + (rotation * Vec3::Z - view.rotation * Vec3::Z) * distance;
        tool.controls.roaming = Some(CameraSnapshot { position, rotation, ..view }.usable());
    }))
}

pub fn pan(tool: &Tool) -> Option<Pull> {
    let (view, metres_per_pixel) =
        (tool.controls.roaming?, tool.ui.pivot_distance / Sight::of(tool).focal_length());
    Some(Box::new(move |tool, from, to, _| {
        let position = view.position
            + view.rotation * Vec3::new(from.x - to.x, to.y - from.y, 0.0) * metres_per_pixel;
        tool.controls.roaming = Some(CameraSnapshot { position, ..view }.usable());
    }))
}

pub fn approach(tool: &mut Tool, notches: f32) {
    if let Some(view) = &mut tool.controls.roaming {
        let distance =
            within(tool.ui.pivot_distance * ops::powf(NEARER_PER_NOTCH, notches), 0.5, 1e5);
        view.position += view.rotation
            * Vec3::Z
            * (distance - std::mem::replace(&mut tool.ui.pivot_distance, distance));
    }
}

/// Drags a handle over the level plane, or with Shift up and down.
pub fn grip(tool: &Tool, handle: Handle) -> Pull {
    let (sight, lifts) = (Sight::of(tool), tool.controls.modifiers.shift);
    let toward = (handle.at - sight.view.position).normalize_or(Vec3::NEG_Z);
    let upright = Dir3::new(toward.with_y(0.0)).unwrap_or(Dir3::Z);
    let plane = InfinitePlane3d {
        normal: if lifts || toward.y.abs() < GRAZING { upright } else { Dir3::Y },
    };
    let free = if lifts { BVec3::new(false, true, false) } else { BVec3::new(true, false, true) };
    let farthest = handle.at.distance(sight.view.position) * 8.0;
    Box::new(move |tool, from, to, gesture| {
        let on_plane = |pixel| {
            let ray = sight.ray(pixel);
            Some(ray.get_point(
                ray.intersect_plane(handle.at, plane).filter(|&metres| metres < farthest)?,
            ))
        };
        let Some((from, to)) = on_plane(from).zip(on_plane(to)) else { return };
        let (mut place, step) = (handle.at + to - from, tool.ui.snap_step);
        if step > 0.0 && !tool.controls.modifiers.alt {
            place = (place / step).round() * step;
        }
        let (place, name) =
            (Vec3::select(free, place, handle.at), format!("Move the {}", handle.noun()));
        if tool.session.edit(&name, gesture, |sequence| handle.move_to(sequence, place)) {
            tool.session
                .say(format!("{name}: {} m", place.to_array().map(Unit::digits).join(", ")));
        }
    })
}
