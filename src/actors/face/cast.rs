//! Who acts in the takes that are playing, and what is on each one's mind in this frame.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::Acting;
use crate::{
    base::{
        dice::{dice, stable_hash},
        hierarchy::lineage,
        lend::Lendable,
    },
    character::{Actor, Characters, has_targets, pose::Pose},
    playback::{Survey, TakeTimeline, names::Bindings},
};

#[derive(Default)]
pub(crate) struct Cast {
    pub(super) members: Vec<Member>,
    places: EntityHashMap<usize>,
    /// What it was gathered from: the takes, and the revision of each one's bindings.
    takes: Vec<Entity>,
    revisions: EntityHashMap<u32>,
    is_loading: bool,
    /// Memory to work in.
    pub(super) pose: Pose,
    spare_weights: Vec<Vec<Weight>>,
}

pub(super) struct Member {
    pub entity: Entity,
    pub actor: Actor,
    /// Of those that name it, the one that wins.
    pub take: Entity,
    /// From its names.
    pub own_seed: u64,
    /// Whether it is a mesh of another member, which blinks for both. What is asked of it lies on top.
    pub is_part: bool,
    pub mind: Mind,
    /// By its face's target.
    pub weights: Vec<Weight>,
}

/// What one target becomes: `added` and the share of the game's own weight that is not `covered`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Weight {
    pub added: f32,
    pub covered: f32,
}

/// What the clips of one frame ask of a member. Turns are as [`Hinge::turn`](crate::character::face::Hinge::turn) takes them.
#[derive(Default)]
pub(super) struct Mind {
    pub acting: Acting,
    pub seed: u64,
    /// Seconds on the take's clock, with those of the wait that it is in.
    pub secs: f32,
    pub has_screen: bool,
    /// Its place among the talkers.
    pub talker: Option<usize>,
    /// From 0 to 1: how far it is asleep or dead, and how far its mood keeps it from nodding.
    pub unconscious: f32,
    pub unwilling: f32,
    pub chest: Vec3,
    pub head: Vec3,
    pub brows: f32,
    pub blink: f32,
    /// A turn of the eyes, besides where they look.
    pub glance: Vec3,
    /// The way in the world that its eyes look, and their weight on that.
    pub look: (Vec3, f32),
}

pub(super) fn has_news(
    cast: Res<Lendable<Cast>>,
    survey: Res<Survey>,
    characters: Res<Characters>,
    reloaded: Query<(), Changed<TakeTimeline>>,
    touched: Query<(Entity, &Bindings), Changed<Bindings>>,
) -> bool {
    // Filming touches a cutscene's bindings in every frame.
    let is_recast =
        |(take, it): (Entity, &Bindings)| cast.revisions.get(&take) != Some(&it.revision);
    cast.is_loading
        || characters.is_changed()
        || cast.takes != survey.takes
        || !reloaded.is_empty()
        || touched.iter().any(is_recast)
}

pub(super) fn has_members(cast: Res<Lendable<Cast>>) -> bool {
    !cast.members.is_empty()
}

impl Cast {
    pub(super) fn member(&mut self, entity: Option<Entity>) -> Option<&mut Member> {
        self.members.get_mut(*self.places.get(&entity?)?)
    }

    /// The share of its acting that `entity` has for its eyes, which is none if it cannot turn them.
    pub fn eye_share(&self, entity: Entity) -> f32 {
        let member = self.places.get(&entity).map(|&place| &self.members[place]);
        member.filter(|it| it.actor.character.face.has_eyes()).map_or(0.0, |it| it.mind.acting.eyes)
    }

    /// Turns the eyes of `entity` toward `way` in the world, by `weight`, over where they were looking.
    pub fn look(&mut self, entity: Entity, way: Vec3, weight: f32) {
        if let Some(Member { mind: Mind { look, .. }, .. }) = self.member(Some(entity)) {
            *look = (look.0.lerp(way.normalize_or_zero(), weight), look.1.lerp(1.0, weight));
        }
    }

    pub(super) fn gather(&mut self, world: &World) {
        self.spare_weights.extend(self.members.drain(..).map(|it| it.weights));
        self.places.clear();
        self.revisions.clear();
        self.is_loading = false;
        let takes = &world.resource::<Survey>().takes;
        self.takes.clone_from(takes);
        for &take in takes.iter().rev() {
            let Some((timeline, bindings)) =
                world.get::<TakeTimeline>(take).zip(world.get::<Bindings>(take))
            else {
                continue;
            };
            self.revisions.insert(take, bindings.revision);
            for (role, entity) in timeline.roles.all.iter().zip(&bindings.entities) {
                entity.iter().for_each(|&entity| self.add(world, take, &role.name, entity));
            }
        }
        for member in self.members.iter_mut().filter(|it| !it.actor.character.is_somebody()) {
            member.is_part =
                lineage(world, member.entity).skip(1).any(|it| self.places.contains_key(&it));
        }
        self.members.sort_unstable_by_key(|it| it.is_part);
        self.places.clear();
        self.places.extend(self.members.iter().enumerate().map(|(place, it)| (it.entity, place)));
    }

    fn add(&mut self, world: &World, take: Entity, role: &str, entity: Entity) {
        let is_model = |it: EntityRef| it.contains::<Children>() || has_targets(it);
        let is_new =
            !self.places.contains_key(&entity) && world.get_entity(entity).is_ok_and(is_model);
        let Some(actor) = is_new.then(|| Actor::of_figure(world, entity)).flatten() else { return };
        let character = &actor.character;
        self.is_loading |= actor.is_loading;
        if character.face.can_act() && !character.only_holds_somebody() {
            let name = world.get::<Name>(entity).map_or("", Name::as_str);
            let mut weights = self.spare_weights.pop().unwrap_or_default();
            weights.resize(character.face.targets.len(), default());
            self.places.insert(entity, self.members.len());
            let own_seed = dice(stable_hash(role.bytes()), 0) ^ stable_hash(name.bytes());
            self.members.push(Member {
                entity,
                actor,
                take,
                own_seed,
                is_part: false,
                mind: default(),
                weights,
            });
        }
    }
}
