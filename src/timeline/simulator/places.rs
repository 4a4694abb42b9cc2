//! Where a timeline has everything at one moment of a route.

use std::cell::Cell;

use bevy::{math::bounding::Aabb3d, prelude::*};

use super::{History, Motions};
use crate::{
    base::{driven::Value, hierarchy::isometry, portable::PortableQuat},
    character::{Character, Figure, Seat, acts::Act},
    set::navigation::{Errand, Footprint, Navigator, NoWay, WalkerSize},
    timeline::{Channel, Mixed, PlacedClip, RoleId, Source, Timeline},
};

/// Parents and rides that carry a thing along, so that a ring of them ends.
const MAX_CARRIERS: usize = 256;

/// What a timeline is played on: a game's world, or a set. It knows how things start, and nothing of time.
pub(crate) trait Stage {
    type Thing: Copy + PartialEq;

    /// Who plays `role`.
    fn thing(&self, role: RoleId) -> Option<Self::Thing>;

    /// The roles that `thing` plays.
    fn roles(&self, thing: Self::Thing) -> impl Iterator<Item = RoleId>;

    /// How `thing` stands where the timeline leaves it alone.
    fn rest(&self, thing: Self::Thing) -> Option<Rest<Self::Thing>>;

    /// Where that role, or with `None` the take's origin, stood as the take began.
    fn first_seen(&self, role: Option<RoleId>) -> Option<(Option<Self::Thing>, Isometry3d)>;

    fn body(&self, thing: Self::Thing) -> Body;

    /// What a cue of `anim` does to `thing`.
    fn act(&self, thing: Self::Thing, anim: &str) -> Option<Act>;

    /// Those of `thing` and of all under it, in its own space.
    fn triangles(&self, thing: Self::Thing) -> Vec<[Vec3; 3]>;

    /// Whether ground is taken from meshes, among which may be things that are no floor.
    fn guesses_ground(&self) -> bool;

    /// Metres from `point` down to the ground, within `reach`. What the timeline moves is not ground.
    fn ground(&mut self, point: Vec3, reach: f32, walker: Option<Self::Thing>) -> Option<f32>;

    /// The box round the meshes of `thing`, in metres along its own axes.
    fn extent(&self, thing: Self::Thing) -> Option<Aabb3d>;

    /// The room that `thing` needs to walk, under `place`.
    fn walker_size(&self, thing: Self::Thing, place: GlobalTransform) -> WalkerSize {
        let character = self.body(thing).character;
        WalkerSize::of(Footprint::of_walker(character.as_deref(), || self.extent(thing), place))
    }

    /// Finds ways round all but the timeline's [`passable_roles`](Timeline::passable_roles).
    fn navigator(&mut self, walker: Option<Self::Thing>) -> Navigator<'_>;

    /// The answer of the game's own path finder, if it has one.
    fn games_way(
        &mut self,
        _errand: &Errand,
        _walker: Option<Self::Thing>,
    ) -> Option<Result<Vec<Vec3>, NoWay>> {
        None
    }
}

pub(crate) struct Rest<Thing> {
    /// Its nearest ancestor that may move.
    pub parent: Option<Thing>,
    /// From that one, or else from the world, to the space that `local` is in.
    pub space: GlobalTransform,
    pub local: Transform,
    /// Whether it has no parent at all, so that the take's origin applies to it.
    pub is_free: bool,
    /// Where the take has spawned it, if it did.
    pub spawned_at: Option<Isometry3d>,
}

/// What moving a thing needs to know of it.
#[derive(Default)]
pub(crate) struct Body {
    pub character: Option<std::sync::Arc<Character>>,
    pub figure: Figure,
    /// From the axes of a body that faces -Z to its own.
    pub stance: Quat,
    /// Metres from its feet up to its origin, if the game says.
    pub origin_height: Option<f32>,
    /// Whether it is a child of somebody's bone.
    pub is_held: bool,
    /// Whether its model is still on its way.
    pub is_loading: bool,
    /// What an earlier take has left it sitting on.
    pub seat: Option<Seat>,
}

impl Channel {
    /// What its clips make of its field. `origin` gives the space of a role, or of the take, if that applies to the target.
    #[inline(always)]
    pub fn value(
        &self,
        history: History,
        motions: &Motions,
        origin: impl Fn(Option<RoleId>) -> Option<Isometry3d>,
    ) -> Option<Mixed> {
        self.value_with(history, origin, |clip, secs, leg| {
            motions.local_pose(clip, history.back_to(leg, 0.0), secs)
        })
    }

    #[inline(always)]
    fn value_with(
        &self,
        history: History,
        origin: impl Fn(Option<RoleId>) -> Option<Isometry3d>,
        pose: impl Fn(usize, f32, usize) -> Option<(Vec3, Option<Quat>)>,
    ) -> Option<Mixed> {
        self.at(
            history,
            #[inline(always)]
            |source, secs, leg| {
                let (value, placed_at) = match *source {
                    Source::Drive(ref drive, placed_at) => ((drive.value_at)(secs)?, placed_at),
                    Source::Translation(clip) => return Some(pose(clip, secs, leg)?.0.into()),
                    Source::Rotation(clip) => return Some(pose(clip, secs, leg)?.1?.into()),
                };
                let is_pose = self.of_transform.is_some_and(|part| part.is_pose());
                let Some(space) = is_pose.then(|| origin(placed_at)).flatten() else {
                    return Some(value);
                };
                Some(match value.plain() {
                    Value::Vec3(point) => Value::Vec3(space * point),
                    Value::Rotation(rotation) => Value::Rotation(space.rotation.times(rotation)),
                    _ => value,
                })
            },
        )
    }
}

/// A timeline on a stage, at the end of `history`.
pub(crate) struct Simulator<'a, S> {
    pub timeline: &'a Timeline,
    pub stage: &'a S,
    pub motions: &'a Motions,
    pub history: History<'a>,
}

impl<S: Stage> Simulator<'_, S> {
    /// Where `thing` is in the world.
    pub fn place(&self, thing: S::Thing) -> Option<GlobalTransform> {
        self.place_within(thing, MAX_CARRIERS)
    }

    /// As [`Self::place`]. An extra that is not there counts as where it is spawned.
    pub fn place_of_role(&self, role: RoleId) -> Option<GlobalTransform> {
        self.role_within(role, MAX_CARRIERS)
    }

    /// Where the part at `part` is placed.
    pub fn origin_of(&self, part: usize) -> Isometry3d {
        self.stage.first_seen(self.timeline.parts[part].origin).map_or_else(default, |it| it.1)
    }

    /// The space that the `Transform` of `role` is in, and that `Transform`, whatever it rides on.
    pub(super) fn own_place(&self, role: RoleId) -> Option<(GlobalTransform, Transform)> {
        match self.stage.thing(role) {
            Some(thing) => self.own_place_within(thing, MAX_CARRIERS),
            None => {
                let spawned = self.timeline.roles.all[role].spawned_as?;
                let mut local = Transform::from_isometry(self.spawn_pose(spawned)?);
                self.drive(spawned, None, true, &mut local);
                Some((GlobalTransform::IDENTITY, local))
            }
        }
    }

    fn role_within(&self, role: RoleId, depth: usize) -> Option<GlobalTransform> {
        let whole = self.timeline.roles.all[role].spawned_as.filter(|&whole| whole != role);
        match (whole, self.stage.thing(role)) {
            // A part of an extra is found in one way, whether or not that is still there.
            (Some(whole), _) => {
                let arm = self.arm(whole, role).filter(|_| self.last_spawn(whole).is_some());
                Some(at_arm(self.role_within(whole, depth.checked_sub(1)?)?, arm))
            }
            (None, Some(thing)) => self.place_within(thing, depth),
            (None, None) => self.own_place(role).map(|(space, local)| space * local),
        }
    }

    /// From `whole` to its `part`, as the take first saw them. Animation does not count, since a skip plays none.
    fn arm(&self, whole: RoleId, part: RoleId) -> Option<Isometry3d> {
        let first = |role| Some(self.stage.first_seen(Some(role))?.1);
        Some(first(whole)?.inverse() * first(part)?)
    }

    fn place_within(&self, thing: S::Thing, depth: usize) -> Option<GlobalTransform> {
        let (space, local) = self.own_place_within(thing, depth)?;
        let mut place = space * local;
        for role in self.stage.roles(thing).filter(|_| !self.timeline.clips.riding.is_empty()) {
            for (clip, weight) in self.timeline.rides(role, self.history, self.history.current.to) {
                let Some(held) = self.held_pose(clip, depth) else { continue };
                let now = place.compute_transform();
                place = GlobalTransform::from(Transform {
                    translation: now.translation.lerp(held.translation.into(), weight),
                    rotation: now.rotation.portable_slerp(held.rotation, weight),
                    ..now
                });
            }
        }
        Some(place)
    }

    fn held_pose(&self, clip: &PlacedClip, depth: usize) -> Option<Isometry3d> {
        // Each ride may lead to several more.
        let (roles, bone, depth) =
            (&self.timeline.roles, *clip.entities.first()?, depth.checked_sub(MAX_CARRIERS / 4)?);
        let carrier = roles.all[bone]
            .name
            .split_once('/')
            .and_then(|(whole, _)| roles.id_of_copy(whole, roles.all[bone].copy));
        let place = match carrier.and_then(|it| Some((it, self.arm(it, bone)?))) {
            Some((carrier, arm)) => at_arm(self.role_within(carrier, depth)?, Some(arm)),
            None => self.role_within(bone, depth)?,
        };
        Some(isometry(place) * clip.plan().ride?.grip)
    }

    fn own_place_within(
        &self,
        thing: S::Thing,
        depth: usize,
    ) -> Option<(GlobalTransform, Transform)> {
        let Rest { parent, mut space, mut local, is_free, spawned_at } = self.stage.rest(thing)?;
        let mut let_go_in = None;
        for role in self.stage.roles(thing) {
            let moved = spawned_at.and_then(|old| Some((old, self.spawn_pose(role)?)));
            if let Some((old, now)) = moved.filter(|(old, now)| old != now) {
                local = Transform::from_isometry(now * old.inverse()) * local;
            }
            self.drive(role, Some(thing), is_free, &mut local);
            let_go_in = let_go_in.or_else(|| self.motions.let_go_in(role, self.history));
        }
        let above = || self.place_within(parent?, depth.checked_sub(1)?);
        if let Some(fixed) = let_go_in {
            space = fixed;
        } else if let Some(above) = above() {
            space = above * space;
        }
        Some((space, local))
    }

    /// Lays the channels of `role` over `local`.
    fn drive(&self, role: RoleId, thing: Option<S::Thing>, is_free: bool, local: &mut Transform) {
        let (channels, history) = (&self.timeline.clips.channels, self.history);
        // The origin cannot be relative to itself.
        let origin = |role| {
            let (origin, space) = self.stage.first_seen(role)?;
            (is_free && (thing.is_none() || origin != thing)).then_some(space)
        };
        // A motion gives the translation and then the rotation, and is sampled once for both.
        let last = Cell::new(None);
        let pose = |clip, secs, leg| {
            let known = last.get().filter(|(key, _)| *key == (clip, secs, leg));
            let pose = known.map_or_else(
                || self.motions.local_pose(clip, history.back_to(leg, 0.0), secs),
                |(_, pose)| pose,
            );
            last.set(Some(((clip, secs, leg), pose)));
            pose
        };
        for channel in
            channels.of_transform.get(&role).into_iter().flatten().map(|&it| &channels.all[it])
        {
            if let Some((part, mixed)) =
                channel.of_transform.zip(channel.value_with(history, origin, pose))
            {
                part.mix(local, mixed.value, mixed.weight);
            }
        }
    }

    /// The last clip that has spawned `role`.
    fn last_spawn(&self, role: RoleId) -> Option<&PlacedClip> {
        self.timeline.last_spawn(role, self.history).map(|clip| &self.timeline.clips.all[clip])
    }

    /// Where that put it, or else where the first will.
    fn spawn_pose(&self, role: RoleId) -> Option<Isometry3d> {
        let clips = &self.timeline.clips;
        let first = || Some(&clips.all[*clips.spawning.get(&role)?.first()?]);
        let clip = self.last_spawn(role).or_else(first)?;
        Some(self.origin_of(clip.part) * clip.plan().spawning.as_ref()?.pose)
    }
}

fn at_arm(whole: GlobalTransform, arm: Option<Isometry3d>) -> GlobalTransform {
    arm.map_or(whole, |arm| GlobalTransform::from_isometry(isometry(whole) * arm))
}

impl Timeline {
    /// The roles that it moves, carries about or spawns. They stand elsewhere after a skip than in play, so their meshes are in nobody's way.
    ///
    /// A cue may move one that `is_somebody`.
    pub fn passable_roles(
        &self,
        is_somebody: impl Fn(RoleId) -> bool,
    ) -> impl Iterator<Item = RoleId> {
        let (clips, channels) = (&self.clips, &self.clips.channels);
        let cued = channels.of_transform.keys().filter(move |&&role| is_somebody(role));
        channels
            .moved_roles()
            .chain(cued.chain(clips.riding.keys()).chain(clips.spawning.keys()).copied())
    }

    /// The place of the last clip that has spawned `role` in `history`.
    pub fn last_spawn(&self, role: RoleId, history: History) -> Option<usize> {
        let own = self.clips.spawning.get(&role)?.iter().copied();
        let begun =
            own.filter_map(|clip| Some((history.leg_of(self.clips.all[clip].start)?, clip)));
        begun.max_by_key(|(leg, _)| *leg).map(|(_, clip)| clip)
    }
}
