//! The shots' paths in the free view, and their handles.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::overlay::{Overlay, WorldDrag, in_metres};
use crate::{
    editor::{
        authoring::{
            Edit,
            handles::{Handle, HandleKind, handles},
            shots,
        },
        panels::{
            shared::{Editor, names::title},
            ui::{Drag, Icon, theme},
        },
    },
    sequence::{
        Rig,
        eval::{CameraSnapshot, EvalCtx},
    },
};

/// Shots on either side of the current one whose paths are drawn.
const NEIGHBOURS: usize = 3;

pub(super) fn draw(overlay: &mut Overlay, editor: &Editor, ctx: &EvalCtx) {
    let (session, count) = (&*editor.session, editor.sequence().shots.len());
    if let Some(current) =
        session.selection.shot().or(shots::under(&session.sequence, session.playhead))
    {
        let near = current.saturating_sub(NEIGHBOURS)..(current + NEIGHBOURS + 1).min(count);
        // The current shot comes last, so that its handles are in front.
        for index in near.filter(|&index| index != current).chain([current]) {
            shot(overlay, editor, ctx, index, index == current);
        }
    }
    frustum(overlay, &editor.controls.view);
}

fn shot(overlay: &mut Overlay, editor: &Editor, ctx: &EvalCtx, index: usize, is_current: bool) {
    let (shot, baked) = (&editor.sequence().shots[index], editor.session.baked());
    let (width, ink) =
        if is_current { (2.5, theme::ACCENT) } else { (1.5, theme::CAMERA_KEY.with_alpha(0.6)) };
    if !matches!(shot.rig, Rig::Held { .. }) {
        let view = |share| {
            baked.steady_view(index, shot.start + shot.duration * share, ctx).unwrap_or_default()
        };
        overlay.path(|share| view(share).position, width, ink);
    }
    let up = ctx.rig_space(shot.mount.as_deref()).unwrap_or_default().rotation * Vec3::Y;
    for handle in handles(shot, index, editor.session.playhead, baked, ctx) {
        let (icon, ink, is_on_path) = match handle.kind {
            HandleKind::Key(_) => (Icon::Diamond, ink, true),
            HandleKind::RailPoint(_) | HandleKind::OnOrbit => (Icon::Dot, ink, true),
            HandleKind::Ring => (Icon::Ring, ink, false),
            HandleKind::KeyAim(_) | HandleKind::Aim | HandleKind::Centre => {
                (Icon::Aim, theme::LENS_KEY, false)
            }
        };
        // The lines that say where in space it is.
        match handle.kind {
            _ if !is_current && !is_on_path => continue,
            // Seen along its depth, these would only cover the handles that matter.
            HandleKind::KeyAim(_) | HandleKind::OnOrbit | HandleKind::Ring
                if editor.controls.is_2d =>
            {
                continue;
            }
            _ if !is_current || editor.controls.is_2d => {}
            _ if is_on_path => overlay.line(handle.at, handle.at.with_y(0.0), 1.0, theme::GUIDE),
            HandleKind::Ring => {
                let round = |share| {
                    handle.from + Quat::from_axis_angle(up, TAU * share) * (handle.at - handle.from)
                };
                overlay.path(round, 1.0, theme::ACCENT.with_alpha(0.6));
            }
            _ => overlay.line(handle.from, handle.at, 1.0, theme::LENS_KEY.with_alpha(0.7)),
        }
        let name = format!("{} of shot {}", title(handle.noun()), index + 1);
        let tip = format!("Drag the {}; with Shift, up and down", handle.noun());
        overlay.handle(handle.at, icon, ink, &name, &tip, move |editor| drag(editor, handle));
    }
}

fn drag(editor: &mut Editor, handle: Handle) -> Option<Drag> {
    editor.select(handle.item());
    let (before, drag) =
        (editor.sequence().shots.get(handle.shot)?.clone(), WorldDrag::level(editor, handle.at));
    Some(Box::new(move |editor, step| {
        let Some(place) = drag.place(editor, step) else { return };
        let (mut shot, name) = (before.clone(), format!("Move the {}", handle.noun()));
        let edit = handle
            .move_to(&mut shot, place)
            .map(|()| Edit::SetShot { index: handle.shot, shot: shot.into() });
        if editor.apply_as(&name, step.gesture, edit) {
            editor.session.say(format!("{name}: {}", in_metres(place)));
        }
    }))
}

/// The sequence's camera at the playhead, at the same size however far away it is. An orthographic one is the rectangle that it shows.
fn frustum(overlay: &mut Overlay, view: &CameraSnapshot) {
    let (depth, frame) =
        (view.position.distance(overlay.projection.view.position) * 0.09, overlay.projection.rect);
    let height = view.zoom.height().unwrap_or(view.zoom.height_at(1.0).min(2.0) * depth);
    let half = height / 2.0 * Vec2::new(frame.width() / frame.height(), 1.0);
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
        .map(|side| view.position + view.rotation * (Vec2::from(side) * half).extend(-depth));
    for (index, corner) in corners.into_iter().enumerate() {
        let back = if view.is_orthographic() {
            corner + view.rotation * Vec3::Z * depth
        } else {
            view.position
        };
        overlay.line(back, corner, 1.2, Color::WHITE);
        overlay.line(corner, corners[(index + 1) % 4], 1.2, Color::WHITE);
    }
}
