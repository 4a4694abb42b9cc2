//! A set as the simulator's stage.

use std::sync::OnceLock;

use bevy::{math::bounding::Aabb3d, prelude::*};

use crate::{
    character::acts::Act,
    set::{EntityId, Filter, Obstacles, Set, navigation::Navigator},
    timeline::{
        RoleId,
        simulator::{Body, Rest, Stage},
    },
};

/// What the meshes of an entity move with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Carrier {
    Nothing,
    /// A figure, or a hand that holds it. Its pose is not known, so its meshes do not count.
    Figure,
    Prop(EntityId),
}

/// Who in a set plays the roles of a timeline.
#[derive(Default)]
pub(super) struct SetCast {
    /// By role.
    pub entities: Vec<Option<EntityId>>,
    /// In order of entity.
    pub roles: Vec<(EntityId, RoleId)>,
    /// By entity.
    pub carriers: Vec<Carrier>,
    /// The extras, which come last in the set: the first one's id, and where each is spawned.
    pub extras: (EntityId, Vec<Isometry3d>),
    /// Those whose meshes are in no walker's way.
    pub passable: Vec<EntityId>,
    pub obstacles: OnceLock<Obstacles>,
}

impl SetCast {
    /// The roles that `id` plays.
    pub fn roles_of(&self, id: EntityId) -> impl Iterator<Item = RoleId> {
        let from = &self.roles[self.roles.partition_point(|&(other, _)| other < id)..];
        from.iter().take_while(move |(other, _)| *other == id).map(|(_, role)| *role)
    }

    pub fn obstacles(&self, set: &Set) -> &Obstacles {
        self.obstacles.get_or_init(|| Obstacles::new(set, &self.passable))
    }

    pub fn is_scenery(&self, owner: Option<EntityId>) -> bool {
        owner.is_none_or(|owner| self.carriers[owner] == Carrier::Nothing)
    }
}

pub(super) struct SetStage<'a> {
    pub set: &'a Set<'a>,
    pub cast: &'a SetCast,
}

impl Stage for SetStage<'_> {
    type Thing = EntityId;

    fn thing(&self, role: RoleId) -> Option<EntityId> {
        self.cast.entities[role]
    }

    fn roles(&self, thing: EntityId) -> impl Iterator<Item = RoleId> {
        self.cast.roles_of(thing)
    }

    fn rest(&self, thing: EntityId) -> Option<Rest<EntityId>> {
        let (entity, (first_extra, spawns)) = (self.set.entity(thing), &self.cast.extras);
        let parent = entity.parent.filter(|&it| !self.cast.is_scenery(Some(it)));
        let from_rest = parent
            .map(|it| GlobalTransform::from(self.set.entity(it).transform().affine().inverse()));
        Some(Rest {
            parent,
            space: from_rest.map_or(entity.space, |it| it * entity.space),
            local: entity.local,
            is_free: entity.parent.is_none() && entity.space == GlobalTransform::IDENTITY,
            spawned_at: thing
                .checked_sub(*first_extra)
                .and_then(|extra| spawns.get(extra).copied()),
        })
    }

    fn first_seen(&self, role: Option<RoleId>) -> Option<(Option<EntityId>, Isometry3d)> {
        let id = self.thing(role?)?;
        Some((Some(id), self.set.entity(id).pose()))
    }

    fn body(&self, thing: EntityId) -> Body {
        let entity = self.set.entity(thing);
        let mut above = std::iter::successors(entity.parent, |&it| self.set.entity(it).parent);
        Body {
            character: entity.character.clone(),
            figure: entity.figure,
            stance: entity.stance,
            origin_height: entity.figure.origin_height,
            is_held: above.any(|it| self.cast.carriers[it] == Carrier::Figure),
            is_loading: false,
            seat: entity.left_pose.and_then(|it| it.seat),
        }
    }

    fn act(&self, thing: EntityId, anim: &str) -> Option<Act> {
        self.set.entity(thing).character.as_ref()?.act(anim)
    }

    fn triangles(&self, thing: EntityId) -> Vec<[Vec3; 3]> {
        self.set.triangles_of(thing)
    }

    fn guesses_ground(&self) -> bool {
        self.set.knows_owners()
    }

    fn ground(&mut self, point: Vec3, reach: f32, ignored: Option<EntityId>) -> Option<f32> {
        let filter =
            Filter { ignored, counts: &|owner| self.cast.is_scenery(owner), ..Filter::NONE };
        Some(self.set.cast(point, point + Vec3::NEG_Y * reach, filter)?.share * reach)
    }

    fn extent(&self, thing: EntityId) -> Option<Aabb3d> {
        self.set.entity(thing).bounds
    }

    fn navigator(&mut self, _: Option<EntityId>) -> Navigator<'_> {
        self.cast.obstacles(self.set).navigator(self.set)
    }
}
