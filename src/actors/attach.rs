//! Props that ride on a bone.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::reach::touch;
use crate::{
    base::{
        driven::place_for_frame,
        hierarchy::{
            isometry, lineage, parent_transform, placed_under, rotation_of, world_transform,
        },
        schedules::{DirectorSchedule, DriveStep},
        warnings::Warnings,
    },
    character::{Actor, Bone, model::bounds},
    playback::{
        EndedTakes, FileEnded, Held, Moment, Survey, TakeTimeline, add_built_in, names::Bindings,
    },
    sequence::{TargetRef, is_default},
    timeline::{
        History, Route, Timeline,
        kind::{AfterRide, ClipPlan, MotionSetting, Picker, Ride, TrackKind},
    },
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
    /// Where an [`AfterRide::Drop`] puts it down, turned as it was before: at a point, or on the nearest part of a thing's
    /// top, where a [`Reach`](crate::tracks::Reach) for that thing has the hand. Default: under the hand.
    #[serde(skip_serializing_if = "is_default")]
    pub onto: Option<TargetRef>,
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

    /// Puts the prop down there at the clip's end.
    #[must_use]
    pub fn put_down(self, onto: TargetRef) -> Self {
        Self { then: AfterRide::Drop, onto: Some(onto), ..self }
    }

    fn grip(&self) -> Isometry3d {
        let Vec3 { x: yaw, y: pitch, z: roll } = self.turn.map(f32::to_radians);
        Isometry3d::new(self.offset, Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll))
    }

    /// Whose bone it rides on.
    pub(crate) fn carrier(&self) -> &str {
        self.to.split('/').next().unwrap_or_default()
    }

    /// The character and the bone, if `to` ends in a name that any rig answers to.
    fn usual_bone(&self) -> Option<(&str, Bone)> {
        let (owner, bone) = self.to.rsplit_once('/')?;
        Some((owner, Bone::named(bone)?))
    }

    fn resting_place(&self, onto: &TargetRef, setting: &mut MotionSetting) -> Option<Isometry3d> {
        let mut point = setting.locate(onto)?;
        if let TargetRef::Entity(name) = onto
            && !setting.shape.is_empty()
        {
            let (place, from) = (isometry(setting.entity(name)?), setting.entity(self.carrier())?);
            let corners =
                setting.shape.iter().flatten().map(|&it| place.inverse_transform_point(it).into());
            let size = bounds(corners);
            point = touch(size, place, from.translation(), f32::MAX, |at, reach| {
                setting.ground_under(at, reach)
            });
            // It rests on its underside, wherever its origin is.
            let own = setting.mover.character.as_ref().and_then(|it| it.physique.as_ref());
            let is_upright = (setting.start().rotation * Vec3::Y).y > 0.9;
            point.y -=
                own.filter(|_| is_upright).map_or(0.0, |it| it.min.y * setting.mover.scale.y);
        }
        Some(Isometry3d::new(point, setting.start().rotation))
    }

    /// It goes by the carrier's first pose and not by its animation, which a skip never plays.
    fn landing(&self, setting: &mut MotionSetting) -> Option<Isometry3d> {
        if let Some(place) = self.onto.as_ref().and_then(|onto| self.resting_place(onto, setting)) {
            return Some(place);
        }
        let of_carrier = || {
            let arm =
                setting.first_seen(self.carrier())?.inverse() * setting.first_seen(&self.to)?;
            Some(isometry(setting.entity(self.carrier())?) * arm)
        };
        let mut pose =
            of_carrier().or_else(|| setting.entity(&self.to).map(isometry))? * self.grip();
        // A motion says which way a thing faces, and a prop keeps its own axes as they were held.
        pose.rotation *= setting.inputs.facing;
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
            _ => self.onto.as_ref()?.fault()?,
        };
        Some(cause.into())
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.name_entity(&self.to).require_target();
        plan.ride = Some(Ride { grip: self.grip(), then: self.then });
        if self.then == AfterRide::Drop {
            let attach = self.clone();
            plan.name_entity(self.carrier()).leave_at(move |setting| attach.landing(setting));
            if let Some(onto) = self.onto.as_ref().and_then(TargetRef::entity_name) {
                plan.name_entity(onto).measure(onto);
            }
        }
        if let Some((owner, _)) = self.usual_bone()
            && plan.entities.last().is_none_or(|last| last != owner)
        {
            plan.name_entity(owner);
        }
    }

    fn handles(&mut self) -> Vec<&mut Vec3> {
        self.onto.iter_mut().filter_map(TargetRef::point_mut).collect()
    }

    fn present_value(
        &self,
        _: &str,
        world: &World,
        target: Option<Entity>,
    ) -> Option<Box<dyn PartialReflect>> {
        Some(Box::new(TargetRef::Point(
            crate::base::hierarchy::world_transform(world, target?)?.translation(),
        )))
    }

    fn field_picker(_: &str) -> Option<Picker> {
        Some(Picker::Entity)
    }
}

pub(super) fn plugin(app: &mut App) {
    add_built_in::<Attach>(app)
        .add_observer(|_: On<FileEnded>, mut commands: Commands| commands.queue(hand_over_kept))
        .add_systems(
            DirectorSchedule::Drive,
            carry.run_if(|survey: Res<Survey>| survey.has_rides).in_set(DriveStep::Props),
        );
}

/// A clip that has a say over a prop.
struct Riding {
    take: Entity,
    prop: Entity,
    bone: Entity,
    /// Whose bone that is, if it is one that any rig has.
    owner: Option<Entity>,
    weight: f32,
    data: std::sync::Arc<Attach>,
}

/// Those of one take, prop by prop in the order of play. `cast` is by role.
fn rides<'a>(
    take: Entity,
    timeline: &'a Timeline,
    cast: &'a [Option<Entity>],
    history: History<'a>,
    probe: f32,
) -> impl Iterator<Item = Riding> {
    let all =
        timeline.clips.riding.keys().flat_map(move |&role| timeline.rides(role, history, probe));
    all.filter_map(move |(clip, weight)| {
        let (bone, owner) = (cast[*clip.entities.first()?]?, cast[*clip.entities.last()?]);
        let data = clip.source.data.value.clone().downcast().ok()?;
        Some(Riding { take, prop: cast[clip.target?]?, bone, owner, weight, data })
    })
}

impl Riding {
    /// Where the prop is in the world, when it is on the bone. `None` if that is the prop itself or a part of it.
    fn held_pose(&self, world: &mut World) -> Option<Isometry3d> {
        if lineage(world, self.bone).any(|above| above == self.prop) {
            let warning =
                format!("a prop cannot ride on {:?}, which is a part of it", self.data.to);
            world.resource_mut::<Warnings>().say(warning);
            return None;
        }
        let fist = self.data.usual_bone().and_then(|(_, usual)| {
            // A descendant of that very name is the game's own socket.
            world.get::<Name>(self.bone).filter(|name| name.as_str() != usual.name())?;
            Actor::of(world, self.owner?).character.grip(usual)
        });
        let place = world_transform(world, self.bone)?;
        let place = fist.map_or(place, |fist| place * GlobalTransform::from(fist));
        place.affine().is_finite().then(|| isometry(place) * self.data.grip())
    }
}

/// Where `prop` is in the world. However it is mirrored, the rotation is that of its `Transform`.
fn own_pose(world: &World, prop: Entity) -> Option<Isometry3d> {
    let (parent, own) = (parent_transform(world, prop), world.get::<Transform>(prop)?);
    Some(Isometry3d::new(parent * own.translation, rotation_of(parent) * own.rotation))
}

/// The `Transform` that puts `prop` at `pose`.
fn local_pose(world: &World, prop: Entity, pose: Isometry3d) -> Option<Transform> {
    let parent = parent_transform(world, prop);
    let translation = parent.affine().inverse().transform_point3(pose.translation.into());
    Some(Transform {
        translation,
        rotation: rotation_of(parent).inverse() * pose.rotation,
        ..*world.get(prop)?
    })
}

fn carry(
    world: &mut World,
    takes: &mut QueryState<(&TakeTimeline, &Bindings, &Route, &Moment)>,
    mut riding: Local<Vec<Riding>>,
    mut rests: Local<Vec<Option<Isometry3d>>>,
) {
    riding.clear();
    // Takes come in order of precedence.
    for &take in &world.resource::<Survey>().takes {
        let Ok((timeline, bindings, route, moment)) = takes.get(world, take) else { continue };
        riding.extend(rides(
            take,
            timeline,
            &bindings.entities,
            route.until(moment.time),
            moment.probe(timeline),
        ));
    }
    riding.sort_by_key(|ride| ride.prop);
    let props = || riding.chunk_by(|a, b| a.prop == b.prop);
    rests.clear();
    rests.extend(props().map(|own| own_pose(world, own[0].prop)));
    let is_prop = |entity| riding.binary_search_by_key(&entity, |ride| ride.prop).is_ok();
    let has_chain = riding.iter().any(|ride| lineage(world, ride.bone).any(is_prop));
    for _ in 0..if has_chain { LONGEST_CHAIN } else { 1 } {
        for (own, rest) in props().zip(&*rests) {
            rest.iter().for_each(|rest| carry_one(world, own, *rest));
        }
    }
}

fn carry_one(world: &mut World, rides: &[Riding], mut pose: Isometry3d) {
    let (prop, mut take) = (rides[0].prop, None);
    for ride in rides {
        let Some(held) = ride.held_pose(world) else { continue };
        let place = pose.translation.lerp(held.translation, ride.weight);
        let between = Isometry3d::new(place, pose.rotation.slerp(held.rotation, ride.weight));
        (pose, take) = (if ride.weight < 1.0 { between } else { held }, Some(ride.take));
    }
    if let Some((take, local)) = take.zip(local_pose(world, prop, pose)) {
        place_for_frame(world, take, prop, local);
    }
}

/// Makes each prop that the file which has just ended keeps a child of its bone.
fn hand_over_kept(world: &mut World) {
    let Some(ended) = world.resource::<EndedTakes>().0.last() else { return };
    let history = ended.route.until(ended.time);
    let kept: Vec<_> =
        rides(ended.take, &ended.timeline, &ended.entities, history, f32::INFINITY).collect();
    for ride in kept.chunk_by(|a, b| a.prop == b.prop).filter_map(<[_]>::last) {
        let carried = ride.held_pose(world).and_then(|pose| local_pose(world, ride.prop, pose));
        let Some((carried, bone)) = carried.zip(world_transform(world, ride.bone)) else {
            continue;
        };
        let local = placed_under(bone, parent_transform(world, ride.prop) * carried, carried.scale);
        if local.is_finite() {
            world.entity_mut(ride.prop).insert((ChildOf(ride.bone), local, Held));
        }
    }
}
