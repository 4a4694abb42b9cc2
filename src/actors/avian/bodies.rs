//! Bodies that a take moves. The take writes their `Transform`, and their physics body chases that by velocity.

use avian3d::prelude::*;
use bevy::{ecs::query::QueryData, prelude::*};
use bevy_transform_interpolation::{RotationEasingState, TranslationEasingState};

use crate::{
    base::{driven::DrivenFields, hierarchy::world_pose, schedules::FollowStep},
    playback::Moment,
};

/// Metres per second. Anything faster is a teleport, which must not sweep the level on its way.
const FASTEST: f32 = 60.0;

/// Seconds for which a body may run ahead of the last pose that its take has given.
const LONGEST_GUESS: f32 = 0.1;

/// Seconds in which a moving body makes up a lag. Done in one step, that would toss its riders.
const CATCH_UP: f32 = 0.15;

/// On a body that is kinematic because a take moves it.
#[derive(Component)]
pub(super) struct DrivenBody {
    pub own: RigidBody,
    /// Its `Transform` as the take left it, which physics and interpolation overwrite.
    shown: Transform,
    goal: Isometry3d,
    /// The game's seconds when it was there.
    goal_time: f64,
    /// Linear and angular, in the last frame.
    velocity: [Vec3; 2],
    is_teleported: bool,
}

pub(super) fn install(app: &mut App) {
    let any = any_with_component::<DrivenBody>;
    let has_work = |bodies: Query<(), (With<RigidBody>, With<DrivenFields>)>| !bodies.is_empty();
    app.add_observer(notice_release)
        .add_systems(
            PostUpdate,
            follow_takes
                .run_if(has_work)
                .in_set(FollowStep::Physics)
                .before(TransformSystems::Propagate),
        )
        .add_systems(
            RunFixedMainLoop,
            note_shown.run_if(any).in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(FixedPostUpdate, steer.run_if(any).in_set(PhysicsSystems::First))
        .add_systems(
            RunFixedMainLoop,
            show.run_if(any)
                .after(TransformEasingSystems::Ease)
                .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        );
}

/// A skip claims and lets go within one frame, so this cannot go by [`DrivenBody`].
fn notice_release(
    remove: On<Remove, DrivenFields>,
    driven: Query<&DrivenFields, With<RigidBody>>,
    mut commands: Commands,
) {
    let body = remove.entity;
    if driven.get(body).is_ok_and(|driven| driven.has_moved) {
        commands.queue(move |world: &mut World| give_back(world, body));
    }
}

/// Leaves the body at rest where its `Transform` is, as the kind of body that it was.
fn give_back(world: &mut World, body: Entity) {
    let Some(pose) = world_pose(world, body) else { return };
    let Ok(mut body) = world.get_entity_mut(body) else { return };
    _ = body.get_mut::<DrivenFields>().map(|mut driven| driven.has_moved = false);
    // If it is of another kind by now, the game has chosen that.
    if let Some(driven) =
        body.take::<DrivenBody>().filter(|_| body.get() == Some(&RigidBody::Kinematic))
    {
        body.insert(driven.own);
    }
    let Ok(mut state) = body.get_components_mut::<BodyState>() else { return };
    (state.position.0, state.rotation.0) = (pose.translation.into(), pose.rotation);
    (state.linear.0, state.angular.0) = default();
    forget_easing(&mut body);
}

/// Interpolation would put the body back where the last physics step left it.
fn forget_easing(body: &mut EntityWorldMut) {
    _ = body.get_mut::<TranslationEasingState>().map(|mut easing| *easing = default());
    _ = body.get_mut::<RotationEasingState>().map(|mut easing| *easing = default());
}

fn follow_takes(
    world: &mut World,
    bodies: &mut QueryState<(Entity, &RigidBody, &DrivenFields)>,
    mut moved: Local<Vec<(Entity, RigidBody, Option<bool>)>>,
) {
    let has_jumped = |take| world.get::<Moment>(take).is_some_and(|moment| moment.jumped);
    let with_news = bodies.iter(world).filter(|(.., driven)| driven.has_moved);
    moved.extend(with_news.map(|(body, kind, driven)| {
        (body, *kind, driven.movers().map(has_jumped).reduce(|a, b| a || b))
    }));
    for (body, kind, jumped) in moved.drain(..) {
        match jumped {
            Some(jumped) => follow(world, body, kind, jumped),
            None => give_back(world, body),
        }
    }
}

fn follow(world: &mut World, body: Entity, kind: RigidBody, jumped: bool) {
    let Some((goal, &shown)) = world_pose(world, body).zip(world.get::<Transform>(body)) else {
        return;
    };
    let Some(now) = world.get_resource::<Time<Virtual>>().map(Time::elapsed_secs_f64) else {
        return error_once!("bodies cannot follow a take in an app with no `TimePlugin`");
    };
    let Ok(mut body) = world.get_entity_mut(body) else { return };
    forget_easing(&mut body);
    match body.get_mut::<DrivenBody>() {
        Some(mut driven) => {
            let secs = (now - driven.goal_time) as f32;
            let velocity = velocity_between(driven.goal, goal, secs).filter(|_| !jumped);
            // While the game is paused, no time passes and nothing moves.
            if secs > 0.0 || driven.goal != goal {
                driven.velocity = velocity.unwrap_or_default();
                driven.is_teleported |= velocity.is_none();
            }
            (driven.goal, driven.goal_time) = (goal, now);
            driven.own = if kind.is_kinematic() { driven.own } else { kind };
        }
        None => {
            body.insert(DrivenBody {
                own: kind,
                shown,
                goal,
                goal_time: now,
                velocity: default(),
                is_teleported: true,
            });
        }
    }
    if !kind.is_kinematic() {
        body.insert(RigidBody::Kinematic);
    }
}

/// Linear and angular. `None` if that would be a teleport.
fn velocity_between(from: Isometry3d, to: Isometry3d, secs: f32) -> Option<[Vec3; 2]> {
    let turn = to.rotation * from.rotation.inverse();
    // For the small turn of one step, `to_scaled_axis` would round to nothing.
    let (axis, half_sine) = (turn.xyz() * turn.w.signum()).normalize_and_length();
    let angular = axis * 2.0 * ops::asin(half_sine.min(1.0)) / secs;
    let linear = Vec3::from(to.translation - from.translation) / secs;
    (linear.length() <= FASTEST && angular.is_finite()).then_some([linear, angular])
}

#[derive(QueryData)]
#[query_data(mutable)]
struct BodyState {
    position: &'static mut Position,
    rotation: &'static mut Rotation,
    linear: &'static mut LinearVelocity,
    angular: &'static mut AngularVelocity,
}

/// Gives each body the velocity that its take shows, and a little more if it has fallen behind.
fn steer(
    mut bodies: Query<(&mut DrivenBody, BodyState)>,
    fixed: Res<Time>,
    physics: Res<Time<Physics>>,
) {
    for (mut driven, mut state) in &mut bodies {
        let step = fixed.delta_secs();
        let ahead =
            ((fixed.elapsed_secs_f64() - driven.goal_time) as f32 - step).min(LONGEST_GUESS);
        let [linear, angular] = driven.velocity;
        // Where the take has it as this step begins.
        let goal = Isometry3d::new(
            Vec3::from(driven.goal.translation) + linear * ahead,
            Quat::from_scaled_axis(angular * ahead) * driven.goal.rotation,
        );
        let secs = if driven.velocity == [Vec3::ZERO; 2] { step } else { CATCH_UP.max(step) };
        let lag = velocity_between(Isometry3d::new(state.position.0, state.rotation.0), goal, secs);
        let lag = lag.filter(|_| !std::mem::take(&mut driven.is_teleported));
        if lag.is_none() {
            (state.position.0, state.rotation.0) = (goal.translation.into(), goal.rotation);
        }
        let [linear_lag, angular_lag] = lag.unwrap_or_default();
        let pace = physics.relative_speed().max(f32::EPSILON).recip();
        state.linear.0 = (linear + linear_lag) * pace;
        state.angular.0 = (angular + angular_lag) * pace;
        // Or avian would move the body to its `Transform` before the step.
        state.position.set_changed();
        state.rotation.set_changed();
    }
}

fn note_shown(mut bodies: Query<(&mut DrivenBody, &Transform)>) {
    bodies.iter_mut().for_each(|(mut driven, transform)| driven.shown = *transform);
}

fn show(mut bodies: Query<(&DrivenBody, &mut Transform)>) {
    for (DrivenBody { shown, .. }, mut transform) in &mut bodies {
        transform.set_if_neq(Transform { scale: transform.scale, ..*shown });
    }
}
