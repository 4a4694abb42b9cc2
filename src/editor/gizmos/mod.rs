//! Drawing a sequence's paths and keys in the world.

mod virtual_cameras;

pub use virtual_cameras::draw_virtual_cameras;

use bevy::{color::palettes::tailwind, prelude::*};

use crate::sequence::{
    Look, Rig, SequenceAsset, Shot,
    eval::{CameraSnapshot, CompiledSequence, EvalCtx, bake_draft},
};

const PATH_COLORS: [Srgba; 4] =
    [tailwind::SKY_400, tailwind::AMBER_400, tailwind::EMERALD_400, tailwind::FUCHSIA_400];
const PATH_STEPS: usize = 48;

/// Metres.
const KEY_RADIUS: f32 = 0.08;
const AIM_LENGTH: f32 = 1.0;

/// Metres from the eye within which nothing is drawn, since it would fill the picture.
pub(crate) const CLEAR_RADIUS: f32 = 0.75;

/// The gizmo group of the director's overlay.
#[derive(GizmoConfigGroup, Reflect, Default, Debug)]
pub struct DirectorGizmoGroup;

/// Draws each shot's path, keys and aim rays. Targets that are entities count as missing.
pub fn draw_sequence(gizmos: &mut Gizmos<DirectorGizmoGroup>, sequence: &SequenceAsset) {
    let (baked, _) = bake_draft(sequence, None);
    draw_baked(gizmos, sequence, &baked, &EvalCtx::still(&CameraSnapshot::default()), None);
}

/// Draws a ghost camera.
pub fn draw_playhead(gizmos: &mut Gizmos<DirectorGizmoGroup>, pos: Vec3, rot: Quat) {
    draw_camera(gizmos, Isometry3d::new(pos, rot), Color::WHITE);
}

fn draw_camera(gizmos: &mut Gizmos<impl GizmoConfigGroup>, pose: Isometry3d, color: Color) {
    let point = |x: f32, y: f32| pose * Vec3::new(x * 0.32, y * 0.18, -0.5);
    let corners = [point(-1.0, -1.0), point(1.0, -1.0), point(1.0, 1.0), point(-1.0, 1.0)];
    gizmos.lineloop(corners, color);
    for corner in corners {
        gizmos.line(pose.translation.into(), corner, color);
    }
    gizmos.lineloop([point(-0.4, 1.15), point(0.4, 1.15), point(0.0, 1.8)], color);
}

pub(crate) fn draw_baked(
    gizmos: &mut Gizmos<DirectorGizmoGroup>,
    sequence: &SequenceAsset,
    baked: &CompiledSequence,
    ctx: &EvalCtx,
    eye: Option<Vec3>,
) {
    let is_clear =
        |point: Vec3| point.is_finite() && eye.is_none_or(|eye| eye.distance(point) > CLEAR_RADIUS);
    let moves = |(_, shot): &(usize, &Shot)| !matches!(shot.rig, Rig::Held { .. });
    for (index, shot) in sequence.shots.iter().enumerate().filter(moves) {
        let color = PATH_COLORS[index % PATH_COLORS.len()];
        let view = |t: f32| baked.steady_view(index, t, ctx).unwrap_or_default();
        let path = (0..=PATH_STEPS).map(|step| {
            view(shot.start + shot.duration * step as f32 / PATH_STEPS as f32).position
        });
        for (from, to) in
            path.clone().zip(path.skip(1)).filter(|(from, to)| is_clear(*from) && is_clear(*to))
        {
            gizmos.line(from, to, color);
        }

        let keyed = shot.camera_keys().iter().map(|key| shot.sequence_time(key.time));
        let ends = shot.camera_keys().is_empty().then_some([shot.start, shot.end()]);
        let moments = keyed
            .filter(|t| (shot.start..=shot.end()).contains(t))
            .chain(ends.into_iter().flatten());
        let target = match &shot.look {
            Look::At { target, .. } => ctx.locate(target),
            _ => None,
        };
        for view in moments.map(view).filter(|view| is_clear(view.position)) {
            gizmos.sphere(view.position, KEY_RADIUS, color).resolution(12);
            let aim = target.unwrap_or(view.position + view.rotation * Vec3::NEG_Z * AIM_LENGTH);
            gizmos.line(view.position, aim, color.with_alpha(0.45));
        }
        if let Rig::Rail { points, .. } = &shot.rig {
            for &point in points.iter().filter(|point| is_clear(**point)) {
                gizmos.cross(point, KEY_RADIUS, color);
            }
        }
    }
}
