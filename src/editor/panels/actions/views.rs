//! Looking at the scene from outside: the free view, and the plan.

use bevy::prelude::*;

use crate::{
    base::hierarchy::world_transform,
    character::Actor,
    editor::{
        authoring::{handles::handles, shots, within},
        panels::shared::{Editor, catalog},
    },
    sequence::eval::{CameraSnapshot, Zoom},
};

/// Metres: the least height above the floor at which the plan is cut, and how far a key moves the cut.
const LOWEST_CUT: f32 = 2.2;
const CUT_STEP: f32 = 1.0;
/// Metres that a view keeps from a wall or a roof.
const CLEARANCE: f32 = 0.3;
/// Metres that the plan shows at least, and that it looks for walls within.
const SMALLEST_PLAN: f32 = 10.0;
const FARTHEST_WALL: f32 = 15.0;
/// The share of the picture's width that the shot's inset leaves free.
const BESIDE_INSET: f32 = 0.66;

/// Goes back to the shot, and notes where the view was.
fn leave(editor: &mut Editor) {
    let is_plan = editor.controls.is_on_plan();
    if let Some(view) = editor.controls.free_view.take() {
        let views = &mut editor.workspace.views;
        *(if is_plan { &mut views.plan } else { &mut views.free }) = Some(view);
    }
}

/// Turns the free view on, where it was left, or off.
pub(super) fn toggle_free_view(editor: &mut Editor) {
    let was_on = editor.controls.free_view.is_some() && !editor.controls.is_on_plan();
    leave(editor);
    if was_on {
        return editor.session.say("Back to the shot");
    }
    editor.session.say(match editor.controls.is_2d {
        true => "The white rectangle is the shot. Drag to pan, and turn the wheel to zoom.",
        false => "Drag to turn, middle-drag to pan, wheel to go nearer. Shift+drag lifts a handle. Shift+V finds the shot again.",
    });
    match editor.workspace.views.free {
        Some(view) => editor.controls.free_view = Some(view),
        None => frame_shot(editor),
    }
}

/// Has the plan if that is up, or else the free view, show the current shot and the selected entity.
pub(super) fn find_shot(editor: &mut Editor) {
    if editor.controls.is_on_plan() { frame_plan(editor) } else { frame_shot(editor) }
}

/// The corners of the box round the current shot's camera and handles, and the selected entity.
fn extent(editor: &Editor) -> [Vec3; 2] {
    let (session, shot) = (&*editor.session, editor.controls.view);
    let index = session.selection.shot().or(shots::under(&session.sequence, session.playhead));
    let handles = editor.in_preview(|ctx| {
        let found = session.sequence.shots.get(index?)?;
        Some(handles(found, index?, session.playhead, session.baked(), ctx))
    });
    let entity =
        editor.level.selected.as_ref().and_then(|it| Some(it.parent * it.transform?.translation));
    let points = handles.into_iter().flatten().map(|handle| handle.at).chain(entity);
    points.fold([shot.position; 2], |[low, high], point| [low.min(point), high.max(point)])
}

/// From above and beside them, as far off as the room allows.
fn frame_shot(editor: &mut Editor) {
    let ([low, high], shot) = (extent(editor), editor.controls.view);
    if editor.controls.is_2d {
        let height = shot.zoom.height_at(1.0) * 2.0 + (high - low).xy().max_element();
        let position = low.midpoint(high).with_z(shot.position.z);
        let view = CameraSnapshot { position, ..default() }.with_zoom(Zoom::Height(height));
        return editor.controls.free_view = Some(view.usable());
    }
    let (pivot, wanted) = (low.midpoint(high), within(low.distance(high) * 1.4, 8.0, 1e5));
    let (yaw, ..) = shot.rotation.to_euler(EulerRot::YXZ);
    let find = move |world: &mut World| {
        let turns = [0.7, -0.7, 1.6, -1.6, 2.5, -2.5]
            .into_iter()
            .flat_map(|round| [(round, -0.65), (round, -0.3)]);
        let mut tried = turns.map(|(round, pitch)| {
            let rotation = Quat::from_euler(EulerRot::YXZ, yaw + round, pitch, 0.0);
            let wall = catalog::distance_to_level(world, pivot, rotation * Dir3::Z);
            (wall.map_or(wanted, |it| within(it - CLEARANCE, 0.5, wanted)), rotation)
        });
        let first = tried.next().unwrap_or_default();
        tried.fold(first, |best, it| if it.0 > 1.2 * best.0 { it } else { best })
    };
    editor.with_world(find, move |editor, (distance, rotation)| {
        let (position, zoom) =
            (pivot + rotation * Vec3::Z * distance, Zoom::Angle(50_f32.to_radians()));
        editor.workspace.pivot_distance = distance;
        editor.controls.free_view = Some(CameraSnapshot { position, rotation, zoom }.usable());
    });
}

pub(super) fn toggle_plan(editor: &mut Editor) {
    if editor.controls.is_2d {
        return editor.session.warn("A 2D game is a plan already. Use the free view.");
    }
    let was_on = editor.controls.is_on_plan();
    leave(editor);
    if was_on {
        return editor.session.say("Back to the shot");
    }
    editor.session.say("Drag to pan, and turn the wheel to zoom.");
    match editor.workspace.views.plan {
        Some(view) => editor.controls.free_view = Some(view),
        None => frame_plan(editor),
    }
}

/// An orthographic camera sees nothing behind it. So one that stands under the ceiling has the roof cut away, and its clicks pass that too.
fn frame_plan(editor: &mut Editor) {
    let (eye, selected) =
        (editor.controls.view.position, editor.level.selected.as_ref().map(|it| it.entity));
    let people = editor.level.cast.iter().filter(|it| it.is_somebody).filter_map(|it| it.entity);
    let (people, shape): (Vec<_>, _) =
        (selected.into_iter().chain(people).collect(), editor.workspace.layout.picture.size());
    let find = move |world: &mut World| {
        let place = |entity: &Entity| Some(world_transform(world, *entity)?.translation());
        let feet: Vec<_> = people.iter().filter_map(place).collect();
        let head = |entity: &Entity| {
            let bounds = Some(Actor::of(world, *entity).character)
                .filter(|it| it.is_somebody())?
                .bounds(world_transform(world, *entity)?)?;
            Some(bounds.max.y - bounds.min.y)
        };
        let tallest = people.iter().filter_map(head).fold(0.0, f32::max);
        let from = feet.first().map_or(eye, |foot| foot + Vec3::Y);
        let mut reach = |from: Vec3, way: Dir3| catalog::distance_to_level(world, from, way);
        let floor = from.y - reach(from, Dir3::NEG_Y).unwrap_or(from.y.abs());
        let ceiling = reach(from, Dir3::Y).map_or(f32::MAX, |it| from.y + it - CLEARANCE);
        let middle =
            from.with_y((floor + (1.1 * tallest).max(LOWEST_CUT)).min(ceiling).max(floor + 1.0));
        let walls = [Dir3::X, Dir3::NEG_X, Dir3::Z, Dir3::NEG_Z].map(|way| {
            middle
                + way
                    * reach(middle, way)
                        .filter(|it| *it < FARTHEST_WALL)
                        .unwrap_or(SMALLEST_PLAN / 2.0)
        });
        (middle.y, crate::character::model::bounds(walls.into_iter().chain(feet)))
    };
    editor.with_world(find, move |editor, (cut, [low, high])| {
        let size = (high - low).xz() + 2.0;
        let height = size.y.max(size.x * shape.y / (BESIDE_INSET * shape.x)).max(SMALLEST_PLAN);
        let aside = Vec3::X * (1.0 - BESIDE_INSET) / 2.0 * height * shape.x / shape.y;
        let (position, rotation) = (
            low.midpoint(high).with_y(cut) + aside,
            Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2),
        );
        editor.controls.free_view =
            Some(CameraSnapshot { position, rotation, zoom: Zoom::Height(height) }.usable());
    });
}

/// Moves the plan's cut by so many steps, to show another floor.
pub(super) fn move_cut(editor: &mut Editor, steps: f32) {
    let is_plan = editor.controls.is_on_plan();
    let Some(view) = editor.controls.free_view.as_mut().filter(|_| is_plan) else {
        return editor.session.warn("That is for the plan. Press B to open it.");
    };
    view.position.y += steps * CUT_STEP;
    let said = format!("The plan is cut at a height of {:.1} m", view.position.y);
    editor.session.say(said);
}
