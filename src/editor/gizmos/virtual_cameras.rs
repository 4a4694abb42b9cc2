use bevy::{
    color::palettes::tailwind, ecs::query::QueryData, math::bounding::BoundingVolume, prelude::*,
};

use super::{CLEAR_RADIUS, PATH_STEPS, draw_camera};
use crate::{base::hierarchy::rotation_of, camera::virtual_camera::*};

#[derive(QueryData)]
struct Rigged {
    entity: Entity,
    transform: &'static GlobalTransform,
    is_disabled: Has<DisabledCamera>,
    follow: Option<&'static Follow>,
    orbit: Option<&'static Orbit>,
    dolly: Option<&'static Dolly>,
    group: Option<&'static FrameGroup>,
    confine: Option<&'static Confine>,
    limits: Option<&'static ViewLimits>,
    room: Option<&'static Room>,
    aim: Option<&'static Aim>,
}

/// A system that draws each virtual camera, with its orbit, rail, group, box and aim. The game adds it when it likes.
///
/// Live cameras are amber, waiting ones blue, and disabled ones grey.
pub fn draw_virtual_cameras(world: &mut World) {
    // It fails only in a game that has no gizmos.
    _ = world.run_system_cached(draw);
}

fn draw(
    mut gizmos: Gizmos,
    cameras: Query<Rigged, (With<VirtualCamera>, Without<CameraDirector>)>,
    directors: Query<(&LiveCamera, &GlobalTransform)>,
    places: Query<&GlobalTransform>,
) {
    let place = |entity| places.get(entity).ok().map(GlobalTransform::translation);
    let level = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    for camera in &cameras {
        let is_live = directors.iter().any(|(live, _)| live.camera == Some(camera.entity));
        let color = Color::from(if is_live {
            tailwind::AMBER_400
        } else if camera.is_disabled {
            tailwind::GRAY_500
        } else {
            tailwind::SKY_400
        });
        let mut eye = Transform::from_translation(camera.transform.translation())
            .with_rotation(rotation_of(*camera.transform));
        if let Some(follow) = camera.follow
            && let Ok(target) = places.get(follow.target)
        {
            let axes = if follow.turns_with_target { rotation_of(*target) } else { Quat::IDENTITY };
            eye.translation = target.translation() + axes * follow.offset;
            gizmos.line(eye.translation, target.translation(), color.with_alpha(0.3));
        }
        if let Some(orbit) = camera.orbit
            && let Some(target) = place(orbit.target)
        {
            eye.rotation = Quat::from_euler(
                EulerRot::YXZ,
                orbit.yaw_deg.to_radians(),
                -orbit.pitch_deg.to_radians(),
                0.0,
            );
            let out = eye.rotation * Vec3::Z * orbit.radius;
            eye.translation = target + orbit.offset + out;
            gizmos
                .circle(
                    Isometry3d::new(target + orbit.offset + Vec3::Y * out.y, level),
                    out.xz().length(),
                    color,
                )
                .resolution(PATH_STEPS as u32);
        }
        if let Some(dolly) = camera.dolly {
            gizmos.linestrip(
                (0..=PATH_STEPS).map(|step| dolly.point(step as f32 / PATH_STEPS as f32)),
                color,
            );
            eye.translation = dolly.point(dolly.travel);
        }
        for member in camera.group.into_iter().flat_map(|group| &group.members) {
            place(member.entity)
                .into_iter()
                .for_each(|at| _ = gizmos.sphere(at, member.radius, color));
        }
        if let Some(confine) = camera.confine {
            let centre = confine.pose * Isometry3d::from_translation(confine.bounds.center());
            gizmos.cube(
                Transform::from_isometry(centre)
                    .with_scale((confine.bounds.half_size() * 2.0).into()),
                color.with_alpha(0.5),
            );
        }
        for area in camera.room.map(|room| ViewLimits::rect(room.area)).iter().chain(camera.limits)
        {
            gizmos.lineloop_2d(area.corners(), color.with_alpha(0.5));
        }
        if let Some(aim) = camera.aim
            && let Ok(target) = places.get(aim.target)
        {
            let point = target.translation() + rotation_of(*target) * aim.offset;
            eye.look_at(point, Vec3::Y);
            gizmos.line(eye.translation, point, color.with_alpha(0.45));
        }
        if directors
            .iter()
            .all(|(_, real)| real.translation().distance(eye.translation) > CLEAR_RADIUS)
        {
            draw_camera(&mut gizmos, eye.to_isometry(), color);
        }
    }
}
