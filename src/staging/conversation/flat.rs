//! A conversation under a 2D or an isometric camera, which pans and zooms and never cuts.

use bevy::prelude::*;

use super::{
    crew::show,
    planner::{Focus, Need},
    talk::Talk,
};
use crate::{
    base::lend::Lendable,
    camera::CameraHandoff,
    sequence::{
        Blend, FovSpec, Key, Lens, ScalarTrack, Shot,
        eval::{CameraSnapshot, Zoom},
    },
    staging::{cinematography::ScreenAspects, recipes::Subject},
};

const PAN: Blend = Blend { secs: 0.7, ease: EaseFunction::SmoothStep };
/// The closest pictures, as shares of the game's own: of everybody, and toward a speaker.
const CLOSEST: [f32; 2] = [0.65, 0.5];
/// The share of the way from the middle of everybody to a speaker that the picture goes.
const LEAN: f32 = 0.4;
/// How much of the picture they fill at most, which leaves room for captions.
const FILLED: f32 = 0.6;

/// A shot that shows just `view`.
pub(super) fn still(view: &CameraSnapshot) -> Shot {
    let fov = match view.zoom {
        Zoom::Angle(fov_y) => FovSpec::VerticalFovDeg(ScalarTrack::constant(fov_y.to_degrees())),
        zoom => FovSpec::Height(ScalarTrack::constant(zoom.height_at(1.0))),
    };
    Shot::keys(0.0, 0.0, [Key::at(0.0).pos(view.position).rot(view.rotation)])
        .lens(Lens { fov, ..default() })
}

/// Moves toward whom `need` is about, if the game's camera is orthographic.
pub(super) fn pan(world: &World, talk: &mut Talk, need: Need, focus: Focus<Entity>) {
    let home = world.resource::<Lendable<CameraHandoff>>().home().filter(|_| talk.has_camera);
    let Some(home) = home.map(|it| it.snapshot()).filter(CameraSnapshot::is_orthographic) else {
        return;
    };
    let subject =
        |entity: Entity| Some(Subject::of(world, entity)?.named(&talk.member(entity)?.role));
    let shot = match need {
        Need::Subject { pinned: Some(recipe), secs, .. } => subject(focus.subject)
            .map(|it| recipe.shot_for(&home, &it, focus.other.and_then(subject).as_ref(), secs)),
        // The first line is said over the picture of everybody.
        Need::Subject { is_brief: false, .. } if talk.lines > 1 => {
            framing(world, talk, &home, Some(focus.subject))
        }
        Need::Marks => framing(world, talk, &home, None),
        _ => None,
    };
    shot.into_iter().for_each(|shot| show(talk, Shot { blend_in: Some(PAN), ..shot }));
}

/// A picture that holds everybody where they will stand, and leans toward `speaker`.
fn framing(
    world: &World,
    talk: &Talk,
    home: &CameraSnapshot,
    speaker: Option<Entity>,
) -> Option<Shot> {
    let in_view = |member: &super::talk::Member| {
        let subject = Subject::of(world, member.entity)?;
        let now = world.get::<Transform>(member.entity)?.translation;
        let point =
            subject.point(0.5) + member.arrival.map_or(Vec3::ZERO, |it| it.1.translation - now);
        Some((
            member.entity,
            (home.rotation.inverse() * (point - home.position)).xy(),
            subject.size(),
        ))
    };
    let all: Vec<_> = talk.members.iter().filter_map(in_view).collect();
    let corners = all.iter().map(|&(_, at, size)| Rect::from_center_size(at, Vec2::splat(size)));
    let whole = corners.reduce(|a, b| a.union(b))?;
    let own = all.iter().find(|it| Some(it.0) == speaker);
    let middle = own.map_or(whole.center(), |it| whole.center().lerp(it.1, LEAN));
    let reach = (whole.max - middle).max(middle - whole.min)
        / Vec2::new(ScreenAspects::narrowest(world), 1.0);
    let height = (2.0 * reach.max_element() / FILLED)
        .max(CLOSEST[usize::from(own.is_some())] * home.zoom.height_at(1.0));
    let position = home.position + home.rotation * middle.extend(0.0);
    Some(still(&CameraSnapshot { position, ..home.with_zoom(Zoom::Height(height)) }))
}
