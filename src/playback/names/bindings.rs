//! The entities that play one take's roles.

use std::sync::Arc;

use bevy::{ecs::entity::MapEntities, prelude::*};

use super::{NameIndex, paths};
use crate::{
    base::{
        curve::moments::has_come,
        hierarchy::{isometry, rotation_of, world_transform},
        spelling::suggestion,
        warnings::Warnings,
    },
    sequence::eval::{CameraSnapshot, EvalCtx},
    timeline::{Part, Role, RoleId, Timeline},
};

/// Chooses the entities that a sequence's names (its *roles*) stand for, and where the sequence is placed.
/// It goes beside a [`SequencePlayer`](crate::SequencePlayer).
///
/// It is read as the take starts.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn open(commands: &mut Commands, sequence: Handle<SequenceAsset>, door: Entity) {
///     let casting = Casting::default().cast("door", door).relative_to(door);
///     commands.spawn((SequencePlayer::new(sequence), casting));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[component(map_entities)]
#[non_exhaustive]
pub struct Casting {
    /// Names in the file, and the entities that play them. Default: each is found by its `Name`.
    pub roles: Vec<(String, Entity)>,
    /// The entity that the whole sequence is placed relative to. Default: the world.
    pub origin: Option<Entity>,
}

impl MapEntities for Casting {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.roles.iter_mut().for_each(|(_, entity)| entity.map_entities(mapper));
        self.origin.map_entities(mapper);
    }
}

impl Casting {
    /// Gives the role that the file calls `name` to `entity`.
    #[must_use]
    pub fn cast(mut self, name: impl Into<String>, entity: Entity) -> Self {
        self.roles.push((name.into(), entity));
        self
    }

    /// Places the whole sequence relative to `entity`.
    #[must_use]
    pub fn relative_to(self, entity: Entity) -> Self {
        Self { origin: Some(entity), ..self }
    }

    /// The last entity that was cast as `name`.
    pub(crate) fn entity(&self, name: &str) -> Option<Entity> {
        self.roles.iter().rev().find(|(role, _)| role == name).map(|(_, entity)| *entity)
    }
}

/// Where an entity stood when a take first saw it, and when it last did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sighting {
    pub first: Option<Isometry3d>,
    pub last: Option<GlobalTransform>,
}

impl Sighting {
    fn update(&mut self, world: &World, entity: Option<Entity>) -> Option<GlobalTransform> {
        let now = entity.and_then(|entity| world_transform(world, entity));
        self.last = now.filter(|now| now.affine().is_finite()).or(self.last);
        self.first = self.first.or_else(|| self.last.map(isometry));
        self.last
    }
}

#[derive(Clone, Copy, Default)]
struct Binding {
    /// The index's version when it was last bound. `None` if it never has been.
    since: Option<u64>,
    /// How many entities it could have been, until that has been warned of.
    candidates: usize,
    seen: Sighting,
}

/// A role keeps its entity for as long as it can. A lost one is taken over only by a newcomer.
#[derive(Component, Default)]
pub(crate) struct Bindings {
    /// By role. An entity that was cast may be gone.
    pub entities: Vec<Option<Entity>>,
    /// Counts up whenever one of those changes.
    pub revision: u32,
    pub casting: Casting,
    pub origin: Sighting,
    /// The entities that the take has spawned, by their roles.
    spawned: Vec<(RoleId, Entity)>,
    roles: Vec<Binding>,
    timeline: Option<Arc<Timeline>>,
    /// The index's version that they were checked against.
    checked: u64,
    /// Seconds at which the next role that is missing or in doubt is needed, by a clip or cue and by a shot.
    doubt_due: [f32; 2],
    has_missing: bool,
}

impl Bindings {
    pub fn new(casting: Casting, origin: Sighting) -> Self {
        Self { casting, origin, ..default() }
    }

    /// Runs `work` with the bindings of `take`, which are out of the world meanwhile.
    pub fn of<R>(
        world: &mut World,
        take: Entity,
        work: impl FnOnce(&mut World, &mut Self) -> R,
    ) -> Option<R> {
        let mut bindings = std::mem::take(&mut *world.get_mut::<Self>(take)?);
        let result = work(world, &mut bindings);
        *world.get_mut::<Self>(take)? = bindings;
        Some(result)
    }

    /// Tells the index of the names that `timeline` needs, and says whether there are any.
    pub fn want(casting: &Casting, timeline: &Timeline, index: &mut NameIndex) -> bool {
        let names = timeline.roles.all.iter().map(|role| role.name.as_str());
        names.filter(|name| !paths::is_cast(casting, name)).map(|name| index.want(name)).count() > 0
    }

    /// Binds the roles of `timeline`. Those that an earlier version had too keep their entities.
    pub fn bind(&mut self, world: &mut World, timeline: &Arc<Timeline>) {
        let earlier = self.timeline.replace(timeline.clone());
        let place = |role: &Role| earlier.as_ref()?.roles.id_of_copy(&role.name, role.copy);
        let carried: Vec<_> = timeline.roles.all.iter().map(place).collect();
        if carried.contains(&None) && Self::want(&self.casting, timeline, &mut world.resource_mut())
        {
            NameIndex::search(world);
        }
        let carry = |old: Option<RoleId>| {
            old.map_or_else(default, |id| (self.entities[id], self.roles[id]))
        };
        (self.entities, self.roles) = carried.into_iter().map(carry).unzip();
        self.origin.update(world, self.casting.origin);
        self.check(world);
    }

    /// Gives the roles that the take spawns to these entities, and to no others.
    pub fn set_spawned(&mut self, world: &World, roles: Vec<(RoleId, Entity)>) {
        self.spawned = roles;
        self.check(world);
    }

    /// Where `part` is placed, by where its origin first stood.
    pub fn origin_of(&self, part: &Part) -> Isometry3d {
        self.first_space(part.origin).map_or_else(default, |(_, space)| space)
    }

    pub fn timeline(&self) -> Option<&Timeline> {
        self.timeline.as_deref()
    }

    pub fn is_checked(&self, index: &NameIndex) -> bool {
        self.checked == index.version()
    }

    pub fn has_missing(&self) -> bool {
        self.has_missing
    }

    /// Takes in the entities that have come, gone or been renamed.
    pub fn check(&mut self, world: &World) {
        let Some(timeline) = &self.timeline else { return };
        let index = world.resource::<NameIndex>();
        (self.checked, self.doubt_due, self.has_missing) =
            (index.version(), [f32::INFINITY; 2], false);
        for ((role, binding), entity) in
            timeline.roles.all.iter().zip(&mut self.roles).zip(&mut self.entities)
        {
            let spawned_as = role.spawned_as.map(|head| (head, &timeline.roles.all[head].name));
            if let Some((head, name)) =
                spawned_as.filter(|(_, name)| self.casting.entity(name).is_none())
            {
                // Outside the parts that spawn it, the name means whichever copy is there.
                let is_copy = |it: RoleId| role.copy == 0 && timeline.roles.all[it].name == *name;
                let own = self.spawned.iter().rfind(|(it, _)| *it == head);
                let whole = own.or_else(|| self.spawned.iter().rfind(|(it, _)| is_copy(*it)));
                let found = whole.and_then(|&(_, it)| {
                    paths::find(world, &Casting::default().cast(name, it), &role.name)
                });
                let now = found.map(|found| found.entity);
                self.revision += u32::from(std::mem::replace(entity, now) != now);
                // It is missing only for a while, which is nothing to warn of.
                (binding.since, binding.candidates) = (Some(index.version()), 0);
                binding.seen.update(world, now);
                continue;
            }
            let found = std::cell::LazyCell::new(|| paths::find(world, &self.casting, &role.name));
            let is_ours = |entity: &Entity| world.get_entity(*entity).is_ok();
            let now = match (binding.since, index.carriers(&role.name)) {
                (None, _) => found.map(|found| found.entity),
                _ if paths::is_cast(&self.casting, &role.name) => *entity,
                (Some(since), Some(carriers)) => {
                    entity.filter(|old| carriers.contains_key(old)).or_else(|| {
                        let newcomers = carriers.iter().filter(|(_, seen)| **seen > since);
                        let newcomers =
                            paths::rivals(world, newcomers.map(|(it, _)| *it).collect());
                        newcomers.into_iter().max_by_key(|entity| carriers[entity])
                    })
                }
                // A prop that has been taken out of a hand is still that prop.
                _ if role.name.contains('/') => {
                    entity.filter(is_ours).or_else(|| found.map(|found| found.entity))
                }
                _ => None,
            };
            if std::mem::replace(entity, now) != now {
                self.revision += 1;
                if binding.since.is_none() {
                    binding.candidates = found.map_or(0, |found| found.candidates);
                }
                if now.is_some() {
                    binding.since = Some(index.version());
                    binding.seen.update(world, now);
                }
            }
            self.has_missing |= binding.since.is_none();
            if binding.since.is_none() || binding.candidates > 1 {
                let [acts, filmed] = self.doubt_due;
                self.doubt_due = [acts.min(role.first_acts), filmed.min(role.first_filmed)];
            }
        }
    }

    /// Whether a role that is missing or in doubt is needed by `t`.
    #[inline]
    pub fn has_doubt(&self, t: f32, films: bool) -> bool {
        has_come(self.doubt_due[0], t) || (films && has_come(self.doubt_due[1], t))
    }

    /// Warns of each role that is needed by `t`, and that no entity plays or that several could.
    pub fn warn(&mut self, t: f32, films: bool, names: &Query<&Name>, warnings: &mut Warnings) {
        let Some(timeline) = &self.timeline else { return };
        let file = &timeline.file().label;
        self.doubt_due = [f32::INFINITY; 2];
        for (role, binding) in timeline.roles.all.iter().zip(&mut self.roles) {
            let (name, count) = (&role.name, binding.candidates);
            if binding.since.is_some() && count < 2 {
                continue;
            } else if !(has_come(role.first_acts, t) || (films && has_come(role.first_filmed, t))) {
                let [acts, filmed] = self.doubt_due;
                self.doubt_due = [acts.min(role.first_acts), filmed.min(role.first_filmed)];
            } else if count > 1 {
                binding.candidates = 1;
                let warning = format!("{file} needs {name:?}, which several entities could be");
                let advice =
                    "the first plays it. Cast one, or write a path such as \"parent/child\"";
                warnings.say_with_hint(warning, || format!(" ({count}); {advice}"));
            } else {
                let warning = format!("{file} needs {name:?}, but no entity has that Name");
                warnings
                    .say_with_hint(warning, || suggestion(name, names.iter().map(Name::as_str)));
            }
        }
    }

    /// The name and the entity of the role at `turn`, counting round and round.
    pub fn in_turn(&self, turn: usize) -> Option<(&str, Entity)> {
        let role = turn.checked_rem(self.entities.len())?;
        Some((&self.timeline.as_ref()?.roles.all[role].name, self.entities[role]?))
    }

    /// Where the role's entity is, or was last seen.
    pub fn transform(&mut self, world: &World, role: RoleId) -> Option<GlobalTransform> {
        self.roles[role].seen.update(world, self.entities[role])
    }

    /// Where that role, or with `None` the take's origin, is or was last seen.
    pub fn space(&mut self, world: &World, role: Option<RoleId>) -> Option<Isometry3d> {
        let transform = match role {
            Some(role) => self.transform(world, role),
            None => self.origin.update(world, self.casting.origin),
        };
        transform.map(isometry)
    }

    /// That role, or with `None` the take's origin, and where it first stood.
    #[inline]
    pub fn first_space(&self, role: Option<RoleId>) -> Option<(Option<Entity>, Isometry3d)> {
        match role {
            Some(role) => Some((self.entities[role], self.roles[role].seen.first?)),
            None => Some((self.casting.origin, self.origin.first?)),
        }
    }

    /// Each role's name, with where it has been seen.
    pub fn sightings(&self) -> impl Iterator<Item = (&str, Sighting)> {
        let roles = self.timeline.iter().flat_map(|timeline| &timeline.roles.all);
        let own = roles.zip(&self.roles).filter(|(role, _)| role.copy == 0);
        own.map(|(role, binding)| (role.name.as_str(), binding.seen))
    }

    pub fn set_sighting(&mut self, name: &str, seen: Sighting) {
        if let Some(role) = self.timeline.as_ref().and_then(|timeline| timeline.roles.id(name)) {
            self.roles[role].seen = seen;
        }
    }

    /// Runs `work` with a context in which each entity is where it was when last asked for.
    #[cfg_attr(not(feature = "viewfinder"), allow(dead_code))]
    pub fn as_last_seen<R>(&self, live: &CameraSnapshot, work: impl FnOnce(&EvalCtx) -> R) -> R {
        let find = |name: &str| self.roles[self.timeline.as_ref()?.roles.id(name)?].seen.last;
        work(&EvalCtx {
            resolve_entity: &|name| Some(find(name)?.translation()),
            resolve_rotation: &|name| find(name).map(rotation_of),
            ..EvalCtx::still(live)
        })
    }
}
