//! A game's world as the simulator's stage, and the motions that each take has worked out on it.

use bevy::{ecs::query::QueryData, math::bounding::Aabb3d, prelude::*};

use super::{
    Moment, Playhead, PreloadPerformers, TakeTimeline,
    names::Bindings,
    spawned::{self, Spawned},
};
use crate::{
    base::{
        driven::{DrivenFields, place_for_frame},
        hierarchy::{lineage, parent_transform, placed_under},
        warnings::Warnings,
    },
    character::{Actor, Figure, LastingPose, acts::Act, figure::OriginHeights, is_hand},
    set::{
        extent,
        ground::{Ground, GroundRay},
        navigation::{Errand, Navigator, NoWay, Preparation, finder::PathFinder},
        triangles_of,
    },
    timeline::{
        History, RoleId, Route, Timeline,
        simulator::{Body, Motions, Rest, Stage},
    },
};

/// On a prop that a take has left as a child of what it rode on.
#[derive(Component)]
pub(crate) struct Held;

#[derive(Component, Default, Deref, DerefMut)]
pub(crate) struct TakeMotions {
    #[deref]
    motions: Motions,
    made_for: Option<Basis>,
    /// Who played each role when they were worked out.
    cast: Vec<Option<Entity>>,
    /// Counts up whenever they change.
    pub(super) revision: u32,
}

/// How many motions have begun, the route's id, and the revision of the bindings.
type Basis = (usize, u32, u32);

/// A prop that has been let go of, and is still a child of the hand.
pub(super) struct Dropped {
    prop: Entity,
    /// Where that hand was. The prop's `Transform` is in this space.
    space: GlobalTransform,
    carrier: Option<Entity>,
}

impl TakeMotions {
    /// Those that were worked out for `cast`, by role.
    pub(super) fn known(motions: Motions, cast: Vec<Option<Entity>>) -> Self {
        Self { motions, cast, ..default() }
    }

    /// Has those that go by the shots worked out again.
    pub(super) fn notice_new_shots(&mut self) {
        if self.motions.forget_camera() {
            self.made_for = None;
        }
    }

    fn each_dropped(&self, bindings: &Bindings, history: History) -> impl Iterator<Item = Dropped> {
        self.letting_go().iter().filter_map(move |&(role, clip)| {
            let carrier = bindings.timeline()?.clips.all[clip]
                .entities
                .get(1)
                .and_then(|&it| bindings.entities[it]);
            Some(Dropped {
                prop: bindings.entities[role]?,
                space: self.let_go_in(role, history)?,
                carrier,
            })
        })
    }

    pub(super) fn dropped(&self, bindings: &Bindings, history: History) -> Vec<Dropped> {
        let mut dropped: Vec<_> = self.each_dropped(bindings, history).collect();
        dropped.sort_by_key(|it| it.prop);
        dropped.dedup_by_key(|it| it.prop);
        dropped
    }
}

impl Dropped {
    /// The `Transform` that leaves the prop where it lies, under a parent that is at `parent`.
    fn under(&self, world: &World, parent: GlobalTransform) -> Option<Transform> {
        let own = *world.get::<Transform>(self.prop)?;
        Some(placed_under(parent, self.space * own, own.scale)).filter(Transform::is_finite)
    }
}

/// Keeps each dropped prop where it lies, while the hand goes on. It leaves the hand only when its take ends.
pub(super) fn hold_dropped(
    world: &mut World,
    takes: &mut QueryState<(Entity, &TakeMotions, &Bindings, &Route, &Moment)>,
    mut lying: Local<Vec<(Entity, Entity, Transform)>>,
) {
    for (take, motions, bindings, route, moment) in takes.iter(world) {
        lying.extend(motions.each_dropped(bindings, route.until(moment.time)).filter_map(|it| {
            Some((take, it.prop, it.under(world, parent_transform(world, it.prop))?))
        }));
    }
    for (take, prop, local) in lying.drain(..) {
        place_for_frame(world, take, prop, local);
    }
}

/// Puts each prop beside whoever dropped it, in the hierarchy.
pub(super) fn let_go(world: &mut World, all: Vec<Dropped>) {
    for dropped in all {
        let carrier = dropped.carrier.filter(|&it| world.get_entity(it).is_ok());
        let parent = carrier.and_then(|it| world.get::<ChildOf>(it)).cloned();
        let local =
            dropped.under(world, carrier.map_or_else(default, |it| parent_transform(world, it)));
        if let Some((local, mut prop)) = local.zip(world.get_entity_mut(dropped.prop).ok()) {
            prop.remove::<(ChildOf, Held)>().insert(local);
            parent.into_iter().for_each(|parent| _ = prop.insert(parent));
        }
    }
}

/// The world without what one take has laid over it.
pub(super) struct WorldStage<'a> {
    world: &'a mut World,
    take: Entity,
    timeline: &'a Timeline,
    bindings: &'a Bindings,
    ground: &'a mut Ground,
    /// Those that the take moves. They stand elsewhere after a skip than in play, so they are not ground.
    moved: Vec<Entity>,
    /// Those, and what it carries about or spawns.
    passable: Vec<Entity>,
    /// In a rehearsal, the navigation that is left to another thread.
    pub put_off: Option<&'a mut Vec<Preparation>>,
}

impl<'a> WorldStage<'a> {
    pub fn new(
        world: &'a mut World,
        take: Entity,
        timeline: &'a Timeline,
        bindings: &'a Bindings,
        ground: &'a mut Ground,
    ) -> Self {
        let moved =
            timeline.clips.channels.moved_roles().filter_map(|it| bindings.entities[it]).collect();
        let is_somebody = |role: RoleId| {
            bindings.entities[role].is_some_and(|it| Actor::of(world, it).character.is_somebody())
        };
        let passable =
            timeline.passable_roles(is_somebody).filter_map(|it| bindings.entities[it]).collect();
        Self { world, take, timeline, bindings, ground, moved, passable, put_off: None }
    }
}

impl Stage for WorldStage<'_> {
    type Thing = Entity;

    fn thing(&self, role: RoleId) -> Option<Entity> {
        self.bindings.entities[role].filter(|&it| self.world.get_entity(it).is_ok())
    }

    fn roles(&self, thing: Entity) -> impl Iterator<Item = RoleId> {
        (0..self.bindings.entities.len())
            .filter(move |&role| self.bindings.entities[role] == Some(thing))
    }

    fn rest(&self, thing: Entity) -> Option<Rest<Entity>> {
        let entity = self.world.get_entity(thing).ok()?;
        let (now, parent) =
            (*entity.get::<Transform>()?, entity.get::<ChildOf>().map(ChildOf::parent));
        let spawned_by = self.world.get::<Spawned>(self.take).and_then(|all| all.clip_of(thing));
        Some(Rest {
            parent,
            space: GlobalTransform::IDENTITY,
            local: entity.get::<DrivenFields>().map_or(now, |it| it.without(Some(self.take), now)),
            is_free: parent.is_none(),
            spawned_at: spawned_by
                .and_then(|clip| spawned::pose(self.timeline, self.bindings, clip)),
        })
    }

    fn first_seen(&self, role: Option<RoleId>) -> Option<(Option<Entity>, Isometry3d)> {
        self.bindings.first_space(role)
    }

    fn body(&self, thing: Entity) -> Body {
        let (world, actor) = (&*self.world, Actor::of(self.world, thing));
        let of_collider = || (world.get_resource::<OriginHeights>()?.0)(world, thing);
        let mut above = lineage(world, thing).skip(1).filter_map(|it| world.get::<Name>(it));
        Body {
            figure: Figure::of(world, thing),
            stance: actor.character.stance,
            origin_height: Figure::of(world, thing).origin_height.or_else(of_collider),
            is_held: world.get::<Held>(thing).is_some() || above.any(|name| is_hand(name)),
            is_loading: actor.is_loading,
            seat: world
                .get::<LastingPose>(thing)
                .filter(|it| it.weight() == 1.0)
                .and_then(|it| it.seat),
            character: Some(actor.character),
        }
    }

    fn act(&self, thing: Entity, anim: &str) -> Option<Act> {
        // A game that plays the cues itself moves its actors itself.
        self.world.get_resource::<PreloadPerformers>()?;
        Actor::of(self.world, thing).act(self.world, anim)
    }

    fn triangles(&self, thing: Entity) -> Vec<[Vec3; 3]> {
        triangles_of(self.world, thing)
    }

    fn guesses_ground(&self) -> bool {
        Ground::is_guessed(self.world)
    }

    fn ground(&mut self, point: Vec3, reach: f32, walker: Option<Entity>) -> Option<f32> {
        let ray = GroundRay { ray: Ray3d::new(point, Dir3::NEG_Y), reach, walker };
        self.ground.cast(self.world, ray, &self.moved)
    }

    fn extent(&self, thing: Entity) -> Option<Aabb3d> {
        extent(self.world, thing)
    }

    fn navigator(&mut self, walker: Option<Entity>) -> Navigator<'_> {
        self.ground
            .navigator(self.world, &self.passable, walker)
            .putting_off(self.put_off.as_deref_mut())
    }

    fn games_way(
        &mut self,
        errand: &Errand,
        walker: Option<Entity>,
    ) -> Option<Result<Vec<Vec3>, NoWay>> {
        PathFinder::find(self.world, errand, walker)
    }
}

#[derive(QueryData)]
pub(super) struct Moving {
    take: Entity,
    timeline: &'static TakeTimeline,
    moment: &'static Moment,
    route: &'static Route,
    bindings: &'static Bindings,
    motions: &'static TakeMotions,
}

fn basis(timeline: &Timeline, history: History, bindings: &Bindings) -> Basis {
    let begun = timeline.clips.channels.motions.partition_point(|it| history.current.reaches(it.0));
    (begun, history.current.id, bindings.revision)
}

/// Brings the motions of `take` to its moment. A seek or a skip works out all that it passes.
pub(super) fn prepare(world: &mut World, take: Entity, ground: &mut Ground) {
    let found = world.get_entity(take).ok().and_then(|it| it.get_components::<Moving>().ok());
    let Some(it) = found.filter(|it| !it.timeline.clips.channels.motions.is_empty()) else {
        return;
    };
    let (timeline, route, t) = (it.timeline.clone(), it.route.clone(), it.moment.time);
    let history = route.until(t);
    let has_visitors = spawned::call_unseen(world, take, history);
    let Some(mut own) = world.get_mut::<TakeMotions>(take).map(|mut it| std::mem::take(&mut *it))
    else {
        return;
    };
    Bindings::of(world, take, |world, bindings| {
        // A newcomer in a role starts from where it stands.
        let is_new = |role: RoleId| {
            let (before, now) = (own.cast.get(role).copied().flatten(), bindings.entities[role]);
            now.is_some()
                && now != before
                && !(before.is_some() && timeline.roles.all[role].spawned_as.is_some())
        };
        own.motions.forget(history, |clip| timeline.clips.all[clip].target.is_some_and(is_new));
        own.cast.resize(bindings.entities.len(), None);
        own.cast
            .iter_mut()
            .zip(&bindings.entities)
            .for_each(|(known, now)| *known = now.or(*known));
        let mut stage = WorldStage::new(world, take, &timeline, bindings, ground);
        own.motions.prepare(&timeline, history, &mut stage);
    });
    for clip in own.lost().map(|clip| &timeline.clips.all[clip]) {
        let (file, start) = (&timeline.parts[clip.part].file.label, clip.start);
        let name = clip.target.map_or("", |role| &timeline.roles.all[role].name);
        world.resource_mut::<Warnings>().say(format!(
            "{file}: at {start:.1} s {name:?} has no way to walk to its mark, so it is put there"
        ));
    }
    if has_visitors {
        spawned::update(world, take, Vec::new());
    }
    let bindings = world.get::<Bindings>(take).filter(|_| !own.is_provisional());
    (own.made_for, own.revision) =
        (bindings.map(|it| basis(&timeline, history, it)), own.revision.wrapping_add(1));
    _ = world.get_mut::<TakeMotions>(take).map(|mut kept| *kept = own);
}

pub(super) fn prepare_all(world: &mut World, takes: &mut QueryState<Moving>) {
    let due = takes.iter(world).filter(|it| {
        !it.timeline.clips.channels.motions.is_empty()
            && it.motions.made_for
                != Some(basis(it.timeline, it.route.until(it.moment.time), it.bindings))
    });
    let mut ground = Ground::default();
    for take in due.map(|it| it.take).collect::<Vec<_>>() {
        prepare(world, take, &mut ground);
    }
}

/// Lets the motions that a playhead waits for go on meanwhile.
pub(super) fn follow_waits(mut takes: Query<(&mut TakeMotions, &Moment, Option<&Playhead>)>) {
    for (mut motions, moment, playhead) in &mut takes {
        let waited = moment.held_here(playhead);
        if motions.waited != waited && motions.has_awaited() {
            (motions.motions.waited, motions.revision) = (waited, motions.revision.wrapping_add(1));
        }
    }
}
