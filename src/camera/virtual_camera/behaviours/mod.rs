//! One virtual camera's view: its `Transform`, and then each behaviour in turn.

mod aim;
mod confine;
mod damping;
mod follow_2d;
mod jumps;
mod placing;
mod shake;
mod sight;
mod up;
mod view_limits;

pub use aim::Aim;
pub use confine::Confine;
pub use follow_2d::Follow2d;
pub use jumps::Teleported;
pub use placing::{Dolly, Follow, FrameGroup, GroupMember, Orbit};
pub(super) use shake::age_impulses;
pub use shake::{FeelsImpulses, Handheld, Impulse};
pub use sight::ClearSight;
pub(super) use sight::is_hidden;
pub use up::CameraUp;
pub use view_limits::{MAX_LIMIT_CORNERS, ViewLimits};

use bevy::prelude::*;

use super::{Room, Subject, View};
use crate::{
    base::{clock::ClockSource, hierarchy::world_pose},
    camera::{Screen, ViewerSettings},
    sequence::{
        FovSpec, Lens, ScalarTrack,
        eval::{BakedEffects, BakedFov, CameraPose, CameraSnapshot, EvalCtx, Zoom, facing},
    },
};
use damping::Chaser;

/// Gives a virtual camera a shot's lens. Without one it has the real camera's own.
///
/// Keys count from when the camera went live. A focus on any entity stays on the camera's own target.
#[derive(Component, Clone, Debug)]
pub struct CameraLens {
    fov: BakedFov,
    effects: Option<Box<BakedEffects>>,
}

impl CameraLens {
    /// Any lens, with its focus and effects.
    pub fn new(lens: &Lens) -> Self {
        Self { fov: BakedFov::new(&lens.fov), effects: BakedEffects::new(lens) }
    }

    /// Only a vertical field of view, in degrees.
    pub fn fov_deg(degrees: f32) -> Self {
        let fov = FovSpec::VerticalFovDeg(ScalarTrack::constant(degrees));
        Self::new(&Lens { fov, ..default() })
    }

    /// Only an orthographic view, whose picture is this many of the world's units high.
    pub fn height(units: f32) -> Self {
        Self::new(&Lens { fov: FovSpec::Height(ScalarTrack::constant(units)), ..default() })
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<shake::Impulses>().add_message::<Impulse>().add_plugins(jumps::plugin);
}

/// What a virtual camera needs to know of the real one.
pub(super) struct Setting {
    pub own: CameraPose,
    /// Seconds at which its keys are read, in the place of those since it went live.
    pub age: Option<f32>,
    pub dt: f32,
    screen: Screen,
    up: Option<CameraUp>,
    frame: u64,
}

impl Setting {
    pub fn of(
        world: &World,
        real: Entity,
        own: CameraPose,
        clock: ClockSource,
        frame: u64,
    ) -> Self {
        Self {
            age: None,
            own,
            dt: clock.delta(world) as f32,
            screen: Screen::of(world, real),
            up: world.get(real).copied(),
            frame,
        }
    }
}

/// A view on its way through the behaviours.
struct Frame {
    view: CameraSnapshot,
    /// What it faces, or would.
    target: Option<Vec3>,
    subject: Option<Subject>,
    /// Axes whose Y is up.
    up: Quat,
    dt: f32,
    screen: Screen,
}

impl Frame {
    /// Half the picture's size, `depth` units ahead.
    fn half_extent(&self, depth: f32) -> Vec2 {
        Vec2::new(self.screen.aspect, 1.0) * self.view.zoom.height_at(depth) / 2.0
    }

    /// Makes `target` what the view is of. It belongs to `entity`, which stands at `origin`.
    fn look_after(&mut self, entity: Entity, origin: Vec3, target: Vec3) {
        // A target over its shoulder may be inside a wall, so sight is taken from straight above its feet.
        let point = origin + (target - origin).project_onto_normalized(self.up * Vec3::Y);
        if point.is_finite() {
            (self.target, self.subject) =
                (Some(target), Some(Subject { point, entity: Some(entity) }));
        }
    }

    /// Moves the camera. One that was facing its target goes on facing it.
    fn move_to(&mut self, position: Vec3) {
        let (rotation, to_level) = (self.view.rotation, self.up.inverse());
        let is_faced = |target: &Vec3| {
            !self.view.is_orthographic()
                && (target - self.view.position).normalize_or_zero().dot(rotation * Vec3::NEG_Z)
                    > 1.0 - 1e-6
        };
        let turned = self
            .target
            .filter(is_faced)
            .and_then(|target| facing(to_level * (target - position), || to_level * rotation));
        (self.view.position, self.view.rotation) =
            (position, turned.map_or(rotation, |turned| self.up * turned));
    }
}

/// What a camera that is live carries from frame to frame.
#[derive(Default)]
struct Motion {
    follow: Chaser,
    panning: follow_2d::Panning,
    orbit: Chaser,
    recentring: placing::Recentring,
    dolly: Chaser,
    group: [Chaser; 2],
    confining: confine::Confining,
    limiting: view_limits::Limiting,
    pulled_in: sight::PulledIn,
    aiming: aim::Aiming,
    /// How far its fastest target went in the last frame. `None` in its first.
    step: Option<f32>,
}

#[derive(Default)]
pub(super) struct Memory {
    motion: Motion,
    /// The targets of `Follow`, `Follow2d`, `Orbit`, `Dolly`, `Aim` and `Room`, and where they were last seen.
    seen: [Option<(Entity, Isometry3d)>; 6],
    group: Option<(Vec3, Vec2)>,
    up: Quat,
    /// Seconds since it went live.
    age: f64,
    /// The frame that it was last worked out for, the real camera's zoom if it used that, and the result.
    last: Option<(u64, Option<Zoom>, View)>,
}

/// The view of `camera` in this frame. However many directors ask, it moves on only once.
pub(super) fn evaluate(
    world: &mut World,
    camera: Entity,
    memory: &mut Memory,
    setting: &Setting,
) -> View {
    match memory.last {
        Some((frame, borrowed, mut view)) if frame == setting.frame => {
            view.pose.zoom = match (view.pose.zoom, borrowed, setting.own.zoom) {
                (zoom, None, _) => zoom,
                (Zoom::Angle(now), Some(Zoom::Angle(first)), Zoom::Angle(own)) => {
                    Zoom::Angle(now + own - first)
                }
                (Zoom::Height(now), Some(Zoom::Height(first)), Zoom::Height(own)) => {
                    Zoom::Height(now * (own / first))
                }
                (.., own) => own,
            };
            return view;
        }
        Some((frame, ..)) if frame.wrapping_add(1) == setting.frame => {
            memory.age += f64::from(setting.dt)
        }
        _ => (memory.motion, memory.age) = default(),
    }
    world.resource_mut::<jumps::Jumps>().bypass_change_detection().were_seen = true;
    let own = world_pose(world, camera).unwrap_or_default();
    let (age, screen) = (setting.age.unwrap_or(memory.age as f32), setting.screen);
    let lens = world.get::<CameraLens>(camera).map(|lens| lens.fov.at(age, setting.own.zoom));
    let mut zoom = lens.unwrap_or(setting.own.zoom);
    if screen.is_2d {
        zoom = zoom.flattened(setting.own.zoom.height_at(1.0));
    }
    zoom = screen.pixel_snap.map_or(zoom, |(snap, pixels)| snap.zoom(zoom, pixels));
    let view = CameraSnapshot {
        position: own.translation.into(),
        rotation: own.rotation,
        zoom: zoom.usable(),
    }
    .usable();
    let mut frame =
        Frame { view, target: None, subject: None, up: default(), dt: setting.dt, screen };

    let has_jumped = find_targets(world, camera, memory, &frame);
    let up = world.get::<CameraUp>(camera).copied().or(setting.up);
    let first = memory.seen.iter().flatten().next();
    let at = first.map_or(view.position, |(_, pose)| pose.translation.into());
    let dt = (!has_jumped && memory.age > 0.0).then_some(frame.dt);
    memory.up =
        up.map_or_else(default, |up| up.turn(world, memory.up, at, dt).unwrap_or(memory.up));
    frame.up = memory.up;
    recentre(world, camera, memory, &frame);

    let aim = place(world, camera, memory, &mut frame);
    if let Some(sight) = world.get::<ClearSight>(camera).copied() {
        sight.apply(world, camera, &mut frame, &mut memory.motion.pulled_in);
    }
    if let Some((aim, target)) = aim {
        aim.apply(&mut frame, target, &mut memory.motion.aiming);
    }
    if screen.is_2d {
        // Its depth decides what is clipped, and any turn but a roll would skew the picture.
        (frame.view.position.z, frame.view.rotation) = (setting.own.position.z, view.rotation);
    }
    let is_own_zoom = lens.is_none() && frame.view.zoom == view.zoom;
    let view = View { has_jumped, ..finish(world, camera, frame, age) };
    memory.last = Some((setting.frame, is_own_zoom.then_some(setting.own.zoom), view));
    view
}

/// Notes where the camera's targets are, and says whether one has jumped. It then starts afresh.
fn find_targets(world: &World, camera: Entity, memory: &mut Memory, frame: &Frame) -> bool {
    let Ok(parts) = world.get_entity(camera) else { return false };
    let targets = [
        parts.get::<Follow>().map(|it| it.target),
        parts.get::<Follow2d>().map(|it| it.target),
        parts.get::<Orbit>().map(|it| it.target),
        parts.get::<Dolly>().and_then(|it| it.target),
        parts.get::<Aim>().map(|it| it.target),
        parts.get::<Room>().map(|it| it.subject),
    ];
    let mut step = 0.0_f32;
    for (seen, target) in memory.seen.iter_mut().zip(targets) {
        let now = target
            .and_then(|target| world_pose(world, target).map(|pose| (target, pose)).or(*seen));
        let moved = now.zip(*seen).filter(|(now, before)| now.0 == before.0);
        step = moved.map_or(step, |(now, before)| {
            step.max(now.1.translation.distance(before.1.translation))
        });
        *seen = now;
    }
    let group = parts.get::<FrameGroup>();
    let measured = group.and_then(|group| group.measure(world, &frame.view).or(memory.group));
    step =
        measured.zip(memory.group).map_or(step, |(now, before)| step.max(now.0.distance(before.0)));
    memory.group = measured;

    // A metre, or in the units of a 2D game a tenth of the picture, at more than thirty a second and all at once.
    let unit = frame.view.zoom.height().map_or(1.0, |height| height / 10.0);
    let has_leapt = memory
        .motion
        .step
        .is_some_and(|last| step > (unit * (30.0 * frame.dt).max(1.0)).max(4.0 * last));
    let members = group.into_iter().flat_map(|group| &group.members).map(|member| member.entity);
    let has_jumped =
        jumps::any_jumped(world, targets.into_iter().flatten().chain(members), has_leapt);
    if has_jumped {
        memory.motion = default();
    }
    memory.motion.step = Some(step);
    has_jumped
}

/// An orbit's own yaw is written, so that the game steers on from there.
fn recentre(world: &mut World, camera: Entity, memory: &mut Memory, frame: &Frame) {
    if let (Some(mut orbit), Some((_, target))) = (world.get_mut::<Orbit>(camera), memory.seen[2])
        && let Some(yaw) =
            orbit.recentred(frame, target.translation.into(), &mut memory.motion.recentring)
    {
        orbit.yaw_deg = yaw;
    }
}

/// Says where the camera stands, and gives what it is to aim at.
fn place(
    world: &World,
    camera: Entity,
    memory: &mut Memory,
    frame: &mut Frame,
) -> Option<(Aim, Isometry3d)> {
    let (parts, motion) = (world.get_entity(camera).ok()?, &mut memory.motion);
    let [followed, panned_to, circled, tracked, aimed_at, _] =
        memory.seen.map(|seen| seen.map(|(_, pose)| pose));
    if let Some((follow, target)) = parts.get::<Follow>().zip(followed) {
        follow.apply(frame, target, &mut motion.follow);
    }
    if let Some((follow, target)) = parts.get::<Follow2d>().zip(panned_to) {
        follow.apply(frame, target.translation.into(), &mut motion.panning);
    }
    if let Some((orbit, target)) = parts.get::<Orbit>().zip(circled) {
        orbit.apply(frame, target.translation.into(), &mut motion.orbit);
    }
    if let Some(dolly) = parts.get::<Dolly>() {
        dolly.apply(frame, tracked, &mut motion.dolly);
    }
    if let Some((group, (centre, reach))) = parts.get::<FrameGroup>().zip(memory.group) {
        group.apply(frame, centre, reach, &mut motion.group);
    }
    frame.view = frame.view.usable();
    Confine::apply(parts.get().copied(), frame, &mut motion.confining);
    let of_room = || parts.get::<Room>().map(|room| ViewLimits::rect(room.area));
    ViewLimits::apply(parts.get().cloned().or_else(of_room), frame, &mut motion.limiting);
    let (aim, target) = parts.get::<Aim>().copied().zip(aimed_at)?;
    frame.look_after(aim.target, target.translation.into(), target * aim.offset);
    Some((aim, target))
}

/// Adds shake and the lens.
fn finish(world: &World, camera: Entity, frame: Frame, age: f32) -> View {
    let Frame { mut view, target, subject, up, .. } = frame;
    let share = ViewerSettings::usable(world.get_resource()).motion;
    let wobble = world.get::<Handheld>(camera).map(|handheld| handheld.0.at(age, share));
    wobble.iter().for_each(|wobble| wobble.apply(&mut view));
    if let Some(feels) = world.get::<FeelsImpulses>(camera) {
        world.resource::<shake::Impulses>().shake(&mut view, feels.gain * share);
    }
    let (view, target) = (view.usable(), target.filter(|target| target.is_finite()));
    let ctx = EvalCtx { resolve_entity: &|_| target, ..EvalCtx::still(&view) };
    let effects = world.get::<CameraLens>(camera).and_then(|lens| lens.effects.as_ref());
    let lens = effects.map(|effects| {
        effects.at(age, view.position, wobble.map_or(0.0, |wobble| wobble.focus), &ctx)
    });
    View {
        pose: CameraPose::from_snapshot(&view).with_lens(lens.unwrap_or_default()),
        target,
        subject,
        up,
        has_jumped: false,
    }
}
