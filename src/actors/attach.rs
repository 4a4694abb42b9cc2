//! Props that ride on a bone.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    base::{
        driven::drive_for_frame,
        hierarchy::{
            isometry, lineage, parent_transform, rotation_of, world_pose, world_transform,
        },
        schedules::{DirectorSchedule, DriveStep, TickStep},
        warnings::Warnings,
    },
    character::{Actor, Bone},
    playback::{ActiveClip, ActiveClips, add_built_in, is_active},
    sequence::is_default,
    timeline::kind::{ClipPlan, MotionSetting, Picker, TrackKind},
};

/// Metres that a dropped prop falls at most.
const LONGEST_FALL: f32 = 3.0;

/// Props that may ride one on another with no lag.
const LONGEST_CHAIN: usize = 4;

/// Makes the track's target move with another entity, as a prop does in a hand. The clip's fades ease it into place
/// and away again.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::{AfterRide, Attach}};
/// let handed_over = Attach::to("hero/hand_r").then(AfterRide::Keep);
/// let track = Track::of().on("torch").clip(4.0, 1.0, handed_over).fades(0.3, 0.0).build();
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Attach {
    /// The name of what it rides on, such as `"hero/right_hand"`, where it is held in the grip.
    pub to: String,
    /// Metres along that entity's axes. Default: 0.
    #[serde(skip_serializing_if = "is_default")]
    pub offset: Vec3,
    /// Yaw, pitch and roll from that entity's axes, in degrees. Default: 0.
    #[serde(skip_serializing_if = "is_default")]
    pub turn: Vec3,
    /// What becomes of it at the clip's end. Default: [`AfterRide::PutBack`].
    #[serde(skip_serializing_if = "is_default")]
    pub then: AfterRide,
}

/// What becomes of a prop when its [`Attach`] clip ends.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AfterRide {
    /// It goes back to where it was.
    #[default]
    PutBack,
    /// It stays where it is let go, or on the ground there.
    Drop,
    /// It rides on until another clip takes it. When the take is over, it becomes a child of what it rides on.
    Keep,
}

impl Attach {
    /// A ride on the entity of that name.
    pub fn to(name: impl Into<String>) -> Self {
        Self { to: name.into(), ..default() }
    }

    /// Sets the metres along that entity's axes.
    #[must_use]
    pub fn offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// Sets what becomes of the prop at the clip's end.
    #[must_use]
    pub fn then(self, then: AfterRide) -> Self {
        Self { then, ..self }
    }

    fn grip(&self) -> Isometry3d {
        let Vec3 { x: yaw, y: pitch, z: roll } = self.turn.map(f32::to_radians);
        Isometry3d::new(self.offset, Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll))
    }

    /// Whose bone it rides on.
    fn carrier(&self) -> &str {
        self.to.split('/').next().unwrap_or_default()
    }

    /// The character and the bone, if `to` ends in a name that any rig answers to.
    fn usual_bone(&self) -> Option<(&str, Bone)> {
        let (owner, bone) = self.to.rsplit_once('/')?;
        Some((owner, Bone::named(bone)?))
    }

    /// It goes by the carrier's first pose and not by its animation, which a skip never plays.
    fn landing(&self, setting: &mut MotionSetting) -> Option<Isometry3d> {
        let of_carrier = || {
            let arm =
                setting.first_seen(self.carrier())?.inverse() * setting.first_seen(&self.to)?;
            Some(isometry(setting.entity(self.carrier())?) * arm)
        };
        let mut pose =
            of_carrier().or_else(|| setting.entity(&self.to).map(isometry))? * self.grip();
        if let Some(ground) = setting.ground_under(pose.translation.into(), LONGEST_FALL) {
            pose.translation.y = ground + setting.origin_height().unwrap_or(0.0);
        }
        Some(pose)
    }
}

impl TrackKind for Attach {
    const NAME: &'static str = "Attach";

    fn caption(&self) -> String {
        if self.to.is_empty() { Self::NAME.into() } else { format!("On {}", self.to) }
    }

    fn fault(&self) -> Option<String> {
        let cause = match () {
            _ if self.to.is_empty() => "it names nothing to ride on",
            _ if !(self.offset.is_finite() && self.turn.is_finite()) => {
                "the offset or turn is not finite"
            }
            _ => return None,
        };
        Some(cause.into())
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        // A later clip must know what those before it have left.
        plan.name_entity(&self.to).require_target().stay_active();
        if self.then == AfterRide::Drop {
            let attach = self.clone();
            plan.name_entity(self.carrier()).leave_at(move |setting| attach.landing(setting));
        }
        if let Some((owner, _)) = self.usual_bone()
            && plan.entities.last().is_none_or(|last| last != owner)
        {
            plan.name_entity(owner);
        }
    }

    fn field_picker(_: &str) -> Option<Picker> {
        Some(Picker::Entity)
    }
}

pub(super) fn plugin(app: &mut App) {
    let has_finished =
        |clips: Option<Res<ActiveClips<Attach>>>| clips.is_some_and(|it| it.finished().len() > 0);
    add_built_in::<Attach>(app)
        .add_systems(
            DirectorSchedule::Tick,
            hand_over_kept.run_if(has_finished).in_set(TickStep::Keep),
        )
        .add_systems(
            DirectorSchedule::Drive,
            carry.run_if(is_active::<Attach>).in_set(DriveStep::Props),
        );
}

type Ride = ActiveClip<Attach>;

/// Of the clips of one prop, in the order of play, those that still have a say.
fn in_force(rides: &[Ride]) -> impl Iterator<Item = &Ride> {
    let is_let_go = |ride: &Ride| {
        ride.data.then == AfterRide::Drop
            && (ride.is_over || ride.weight < 1.0 && ride.local_time > ride.duration / 2.0)
    };
    let since_drop = &rides[rides.iter().rposition(is_let_go).unwrap_or(0)..];
    since_drop
        .iter()
        .filter(|ride| !ride.is_over || (ride.data.then == AfterRide::Keep && ride.weight > 0.0))
}

/// What `ride` is on, unless that is the prop itself or a part of it.
fn bone_of(world: &mut World, ride: &Ride) -> Option<Entity> {
    let bone = (*ride.entities.first()?)?;
    if lineage(world, bone).any(|above| Some(above) == ride.entity) {
        let warning = format!("a prop cannot ride on {:?}, which is a part of it", ride.data.to);
        world.resource_mut::<Warnings>().say(warning);
        return None;
    }
    Some(bone)
}

/// Where the prop is in the world, when it is on `bone`.
fn held_pose(world: &World, ride: &Ride, bone: Entity) -> Option<Isometry3d> {
    let fist = ride.data.usual_bone().and_then(|(_, usual)| {
        // A descendant of that very name is the game's own socket.
        world.get::<Name>(bone).filter(|name| name.as_str() != usual.name())?;
        Actor::of(world, (*ride.entities.last()?)?).character.grip(usual)
    });
    let place = world_transform(world, bone)?;
    let place = fist.map_or(place, |fist| place * GlobalTransform::from(fist));
    place.affine().is_finite().then(|| isometry(place) * ride.data.grip())
}

fn carry(
    world: &mut World,
    mut rides: Local<Vec<Ride>>,
    mut rests: Local<Vec<Option<Isometry3d>>>,
) {
    rides.clear();
    rides.extend(
        world
            .resource::<ActiveClips<Attach>>()
            .iter()
            .filter(|ride| ride.entity.is_some())
            .cloned(),
    );
    // Takes come in order of precedence already.
    for of_take in rides.chunk_by_mut(|a, b| a.take == b.take) {
        of_take.sort_by(|a, b| a.began.0.cmp(&b.began.0).then(a.began.1.total_cmp(&b.began.1)));
    }
    rides.sort_by_key(|ride| ride.entity);
    let props = || rides.chunk_by(|a, b| a.entity == b.entity);
    rests.clear();
    rests.extend(props().map(|own| world_pose(world, own[0].entity?)));
    let is_prop = |entity| rides.binary_search_by_key(&Some(entity), |ride| ride.entity).is_ok();
    let mut bones = rides.iter().filter_map(|ride| *ride.entities.first()?);
    let has_chain = bones.any(|bone| lineage(world, bone).any(is_prop));
    for _ in 0..if has_chain { LONGEST_CHAIN } else { 1 } {
        props().zip(&*rests).for_each(|(own, rest)| _ = carry_one(world, own, *rest));
    }
}

fn carry_one(world: &mut World, rides: &[Ride], rest: Option<Isometry3d>) -> Option<()> {
    let (prop, mut pose, mut take) = (rides[0].entity?, rest?, None);
    for ride in in_force(rides) {
        let Some(held) = bone_of(world, ride).and_then(|bone| held_pose(world, ride, bone)) else {
            continue;
        };
        let (place, turn) = (
            pose.translation.lerp(held.translation, ride.weight),
            pose.rotation.slerp(held.rotation, ride.weight),
        );
        (pose, take) =
            (if ride.weight < 1.0 { Isometry3d::new(place, turn) } else { held }, Some(ride.take));
    }
    let parent = parent_transform(world, prop);
    let translation = parent.affine().inverse().transform_point3(pose.translation.into());
    drive_for_frame(world, take?, (prop, "Transform.translation"), translation, 1.0);
    drive_for_frame(
        world,
        take?,
        (prop, "Transform.rotation"),
        rotation_of(parent).inverse() * pose.rotation,
        1.0,
    );
    Some(())
}

/// Makes each prop that is kept a child of its bone, now that no take carries it.
fn hand_over_kept(world: &mut World) {
    let mut rides: Vec<_> = world.resource::<ActiveClips<Attach>>().finished().cloned().collect();
    rides.iter_mut().for_each(|ride| ride.is_over = true);
    rides.sort_by_key(|ride| ride.entity);
    for last in rides.chunk_by(|a, b| a.entity == b.entity).filter_map(|own| in_force(own).last()) {
        give_to_bone(world, last);
    }
}

fn give_to_bone(world: &mut World, ride: &Ride) -> Option<()> {
    let (prop, bone) = (ride.entity?, bone_of(world, ride)?);
    let (space, scale) = (world_transform(world, bone)?, world_transform(world, prop)?.scale());
    let held = Transform::from_isometry(held_pose(world, ride, bone)?).with_scale(scale);
    let local =
        Some(GlobalTransform::from(held).reparented_to(&space)).filter(Transform::is_finite)?;
    world.get_entity_mut(prop).ok()?.insert((ChildOf(bone), local));
    Some(())
}
