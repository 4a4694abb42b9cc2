//! The selected entity's path, and the handles that move and turn it. Each drag keys it at the playhead, or changes where a stand-in starts.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::overlay::{Overlay, WorldDrag, in_metres};
use crate::{
    base::{driven::Value, hierarchy::rotation_of},
    editor::{
        authoring::{Edit, field_keys::clips_of, tidy},
        panels::{
            actions::{casting::unmoved, selection::field_key},
            shared::{Editor, level::SelectedEntity},
            ui::{Drag, Icon, theme},
        },
    },
    timeline::kind::PropertyKey,
    tracks::StandIn,
};

/// Pixels from the entity to the handle of an axis, and to the ring.
const AXIS_LENGTH: f32 = 64.0;
const RING_RADIUS: f32 = 40.0;

const DEGREES_PER_PIXEL: f32 = 1.0;

/// Degrees that a turn snaps to, while handles snap.
const SNAPPED_TURN: f32 = 15.0;

/// Keys of one clip that the path is drawn through. A longer run is thinned.
const MOST_KEYS: usize = 64;

const TRANSLATION: &str = "Transform.translation";

pub(super) fn draw(overlay: &mut Overlay, editor: &Editor) {
    let Some(selected @ SelectedEntity { transform: Some(now), parent, .. }) =
        &editor.level.selected
    else {
        return;
    };
    path(overlay, editor, selected);
    let (at, rotation) = (*parent * now.translation, rotation_of(*parent) * now.rotation);
    let metres_per_pixel =
        overlay.projection.pixel_at(at.distance(overlay.projection.view.position));
    let (up, front) =
        if editor.controls.is_2d { (Vec3::Z, Vec3::X) } else { (Vec3::Y, Vec3::NEG_Z) };
    let ring = |share: f32| {
        at + Quat::from_axis_angle(up, TAU * share) * front * RING_RADIUS * metres_per_pixel
    };
    overlay.path(ring, 1.5, theme::ACCENT);

    // Handles that come later are in front.
    for (axis, name) in
        ["x", "y", "z"].into_iter().enumerate().take(3 - usize::from(editor.controls.is_2d))
    {
        let end = at + Vec3::AXES[axis] * AXIS_LENGTH * metres_per_pixel;
        let free = Vec3::AXES[axis].cmpgt(Vec3::ZERO);
        overlay.line(at, end, 2.0, theme::AXES[axis]);
        let (name, tip) = (format!("Move along {name}"), format!("Drag to move it along {name}"));
        overlay.handle(end, Icon::Dot, theme::AXES[axis], &name, &tip, move |editor| {
            slide(editor, WorldDrag::along(editor, at, free))
        });
    }
    let facing = (rotation * front).reject_from_normalized(up).normalize_or(front);
    overlay.line(at, at + facing * RING_RADIUS * metres_per_pixel, 1.5, theme::ACCENT);
    // On the side of the ring, where no other handle hides it from a level camera.
    let side =
        (overlay.projection.view.rotation * Vec3::NEG_X).with_y(0.0).normalize_or(Vec3::NEG_X);
    let on_ring = at + side * RING_RADIUS * metres_per_pixel;
    let tip = "Drag sideways to turn it; with Shift to tip it";
    overlay.handle(on_ring, Icon::Loop, theme::ACCENT, "Turn", tip, turn);
    let tip = "Drag to move it over the ground; with Shift, up and down";
    overlay.handle(at, Icon::Ring, Color::WHITE, "Move", tip, move |editor| {
        slide(editor, WorldDrag::level(editor, at))
    });
}

/// A line through the keys of its translation.
fn path(overlay: &mut Overlay, editor: &Editor, selected: &SelectedEntity) {
    let Ok(name) = &selected.name else { return };
    for clip in clips_of(editor.sequence(), Some(name))
        .iter()
        .filter(|clip| clip.property.path == TRANSLATION)
    {
        let keys = &clip.property.keys;
        let place = |key: &PropertyKey| {
            if let Value::Vec3(point) = key.value { Some(selected.parent * point) } else { None }
        };
        let points: Vec<_> =
            keys.iter().step_by(1 + keys.len() / MOST_KEYS).filter_map(place).collect();
        points
            .array_windows()
            .for_each(|&[from, to]| overlay.line(from, to, 2.0, Color::WHITE.with_alpha(0.8)));
        points.into_iter().for_each(|point| {
            overlay.mark(point, Icon::Diamond, Color::WHITE, |mark| mark.named("Key on the path"))
        });
    }
}

fn slide(editor: &Editor, drag: WorldDrag) -> Option<Drag> {
    if let Some(item) = unmoved(editor) {
        return Some(Box::new(move |editor, step| {
            let Some(place) = drag.place(editor, step).map(|it| it.map(tidy)) else { return };
            if editor.apply_as(
                "Move the stand-in",
                step.gesture,
                Ok(Edit::MoveHandle { item, index: 0, place }),
            ) {
                editor.session.say(format!("It starts at {}", in_metres(place)));
            }
        }));
    }
    let to_parent = editor.level.selected.as_ref()?.parent.affine().inverse();
    Some(Box::new(move |editor, step| {
        let Some(place) = drag.place(editor, step) else { return };
        let edit = field_key(editor, TRANSLATION, to_parent.transform_point3(place).into());
        if editor.apply_as("Move the entity", step.gesture, edit) {
            editor.session.say(format!("Keyed at {}", in_metres(place)));
        }
    }))
}

fn turn(editor: &mut Editor) -> Option<Drag> {
    let selected = editor.level.selected.as_ref()?;
    let (before, to_parent) =
        (selected.transform?.rotation, rotation_of(selected.parent).inverse());
    let axis = match (editor.controls.is_2d, editor.controls.modifiers.shift) {
        (true, _) => to_parent * Vec3::Z,
        (false, true) => before * Vec3::X,
        (false, false) => to_parent * Vec3::Y,
    };
    let axis = axis.normalize_or(Vec3::Y);
    let start = unmoved(editor).zip(selected.stand_in.as_ref().map(|it| it.1.yaw));
    Some(Box::new(move |editor, step| {
        let snaps = editor.workspace.options.snap_step > 0.0 && !editor.controls.modifiers.alt;
        let grain = if snaps { SNAPPED_TURN } else { 1.0 };
        let degrees = ((step.to.x - step.from.x) * DEGREES_PER_PIXEL / grain).round() * grain;
        if let Some((item, yaw)) = start {
            let edit = editor.clip_change(item, |it: &mut StandIn| it.yaw = yaw + degrees);
            editor.apply_as("Turn the stand-in", step.gesture, edit);
            return;
        }
        let edit = field_key(
            editor,
            "Transform.rotation",
            (Quat::from_axis_angle(axis, degrees.to_radians()) * before).into(),
        );
        if editor.apply_as("Turn the entity", step.gesture, edit) {
            editor.session.say(format!("Turned by {degrees}°, and keyed"));
        }
    }))
}
