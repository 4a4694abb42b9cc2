//! Posing bones over the game's own animation, in one order: laid clips, the seat, feet on the ground, and reaching.
//!
//! Each bone gets its own `Transform` back as the next frame begins, so the game never builds on ours.

mod feet;
pub(super) mod lasting;
pub(super) mod layers;
pub(super) mod seated;

use bevy::{app::AnimationSystems, ecs::entity_disabling::Disabled, prelude::*};

use crate::{
    base::{
        driven::{DrivenFields, drive_for_frame},
        schedules::{DirectorSchedule, DirectorSet, DriveStep, SettleSystems, UnposeSystems},
    },
    character::{Actor, Unposed, own_transform, pose::Pose},
    playback::{FileEnded, Survey},
};

/// In `PostUpdate`, between the tick and animation: who sits, and what has lasted, is brought up to date.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PostureSystems;

pub(super) fn plugin(app: &mut App) {
    let has_layers = |layers: Res<layers::Layers>| !layers.0.is_empty();
    let has_sitters = |postures: Res<lasting::Postures>| !postures.sitters.is_empty();
    app.register_type::<crate::character::LastingPose>()
        .init_resource::<layers::Layers>()
        .init_resource::<lasting::Postures>()
        .add_observer(|_: On<FileEnded>, mut commands: Commands| {
            commands.queue(lasting::leave_poses)
        })
        .add_systems(
            First,
            give_back
                .run_if(any_match_filter::<(With<Unposed>, Allow<Disabled>)>)
                .in_set(UnposeSystems)
                .after(SettleSystems),
        )
        .add_systems(
            PostUpdate,
            (
                (lasting::gather.run_if(lasting::has_work).in_set(PostureSystems))
                    .after(DirectorSet::Tick)
                    .before(AnimationSystems),
                (layers::lay.run_if(has_layers), seated::seat_all.run_if(has_sitters))
                    .chain()
                    .after(AnimationSystems)
                    .before(DirectorSet::Apply),
            ),
        )
        .add_systems(
            DirectorSchedule::Drive,
            feet::plant_all
                .run_if(|survey: Res<Survey>| survey.has_motions)
                .in_set(DriveStep::Feet),
        );
}

fn give_back(
    mut commands: Commands,
    mut bones: Query<(Entity, &mut Transform, &mut Unposed), Allow<Disabled>>,
) {
    for (bone, mut transform, mut own) in &mut bones {
        match own.0.take() {
            Some(own) => *transform = own,
            None => _ = commands.entity(bone).try_remove::<Unposed>(),
        }
    }
}

/// Gives `bone` that `Transform` for this frame.
fn pose_bone(world: &mut World, bone: Entity, local: Transform) {
    let Some(own) = own_transform(world, bone).filter(|_| local.is_finite()) else { return };
    let mut bone = world.entity_mut(bone);
    match bone.get_mut::<Unposed>() {
        Some(mut kept) => kept.0 = Some(own),
        None => _ = bone.insert(Unposed(Some(own))),
    }
    _ = bone.get_mut::<Transform>().map(|mut now| *now = local);
}

/// Turns `bone` further about its own axes, for this frame.
pub(super) fn turn_bone(world: &mut World, take: Entity, bone: Entity, by: Quat) {
    let Some(&now) = world.get::<Transform>(bone) else { return };
    let rotation = now.rotation * by;
    match world.get::<DrivenFields>(bone) {
        // A track that keys it would take a pose that was written directly for the game's own.
        Some(_) => drive_for_frame(world, take, bone, "Transform.rotation", rotation, 1.0),
        None => pose_bone(world, bone, Transform { rotation, ..now }),
    }
}

/// Lets `bend` change the pose that `actor` has now, for this frame. `pose` is only memory to work in.
pub(super) fn bend(
    world: &mut World,
    actor: &Actor,
    pose: &mut Pose,
    bend: impl FnOnce(&mut World, &mut Pose),
) {
    let (bones, nodes) = (actor.entities(), &actor.character.model.nodes);
    pose.read(&actor.character, |node| world.get(bones[node]).copied().unwrap_or(nodes[node].rest));
    bend(world, pose);
    for (&bone, &local) in bones.iter().zip(&pose.locals).skip(1) {
        if world.get::<Transform>(bone).is_some_and(|now| *now != local) {
            pose_bone(world, bone, local);
        }
    }
}

/// From 0 to 1 as `share` is, with a soft start and end.
pub(super) fn smooth(share: f32) -> f32 {
    EaseFunction::SmoothStep.sample_clamped(share)
}
