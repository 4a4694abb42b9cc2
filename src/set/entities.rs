//! The named things of a set.

use std::sync::Arc;

use bevy::{math::bounding::Aabb3d, platform::collections::HashMap, prelude::*};

use super::navigation::{Footprint, WalkerSize};
use crate::{
    base::hierarchy::isometry,
    character::{Character, Seat, figure::Figure},
};

/// A place among the set's entities.
pub(crate) type EntityId = usize;

/// Ancestors that are tried as the first step of a path.
const MOST_ANCESTORS: usize = 16;

/// Where an entity's name comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Naming {
    #[default]
    Own,
    /// Bevy's for a node that has none, such as `GltfNode7`.
    Numbered,
    /// Bevy's for one primitive of a node's mesh, such as `Cube.Stone`.
    Primitive,
}

/// The pose that a take has left somebody in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LeftPose {
    pub seat: Option<Seat>,
    /// Metres along the axes of the body, from where it has its eyes as it stands.
    pub eye_shift: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SetEntity {
    pub name: String,
    pub naming: Naming,
    /// Whether its name is a role, which wins over another's `Name`.
    pub has_role: bool,
    /// What else leads to it.
    pub other_names: Vec<String>,
    /// What captions call it.
    pub display_name: Option<String>,
    /// Its nearest named ancestor.
    pub parent: Option<EntityId>,
    /// Its `Transform`, and the space that this is in.
    pub local: Transform,
    pub space: GlobalTransform,
    /// Metres along its own axes, of all the meshes under it.
    pub bounds: Option<Aabb3d>,
    pub figure: Figure,
    /// Of one that may be somebody, or that has clips.
    pub character: Option<Arc<Character>>,
    /// From the axes of a body that faces -Z to its own.
    pub stance: Quat,
    /// Whether nobody has said where it stands, so that a draft must put it there.
    pub is_unplaced: bool,
    /// Whether the game or the file has made it a character.
    pub is_character: bool,
    /// `None` where it is not known what a cue's name means.
    pub animations: Option<Vec<String>>,
    pub left_pose: Option<LeftPose>,
    pub in_world: Option<Entity>,
    /// The first entity after all those under it.
    end: EntityId,
}

impl SetEntity {
    pub fn new(
        name: &str,
        parent: Option<EntityId>,
        space: GlobalTransform,
        local: Transform,
    ) -> Self {
        Self { name: name.into(), parent, local, space, ..default() }
    }

    /// A copy of it that has no parent.
    pub fn placed_at(&self, local: Transform) -> Self {
        Self { local, space: default(), ..self.clone() }
    }

    /// Has it face +Z, as glTF says.
    pub fn of_gltf(self) -> Self {
        let is_numbered =
            self.name.strip_prefix("GltfNode").is_some_and(|it| it.parse::<u32>().is_ok());
        let naming = if is_numbered { Naming::Numbered } else { Naming::Own };
        Self { stance: Quat::from_xyzw(0.0, 1.0, 0.0, 0.0), naming, ..self }
    }

    pub fn describe(&mut self, character: Arc<Character>) {
        let clips = [character.clips(), character.borrowed_clips()].concat();
        self.animations = self.animations.take().or(Some(clips).filter(|it| !it.is_empty()));
        self.stance = character.stance;
        // With no mesh in the set, it has those of its model.
        self.bounds = self.bounds.or_else(|| character.bounds(self.transform()));
        self.character = Some(character);
    }

    /// Whether its model has a head or legs, and it is no larger than a giant.
    pub fn is_somebody(&self) -> bool {
        /// Metres. A building may have a lion's head over its door.
        const TALLEST: f32 = 3.5;
        let is_somebody =
            |it: &Arc<Character>| it.is_somebody() && (it.has_legs() || self.size().y < TALLEST);
        self.character.as_ref().is_some_and(is_somebody)
    }

    pub fn transform(&self) -> GlobalTransform {
        self.space * self.local
    }

    pub fn pose(&self) -> Isometry3d {
        isometry(self.transform())
    }

    /// Metres along its own axes, or 0 with no mesh.
    pub fn size(&self) -> Vec3 {
        self.bounds.map_or(Vec3::ZERO, |bounds| (bounds.max - bounds.min).into())
    }

    /// The room that it needs to walk.
    pub fn walker_size(&self) -> WalkerSize {
        WalkerSize::of(Footprint::of_walker(
            self.character.as_deref(),
            || self.bounds,
            self.transform(),
        ))
    }

    /// Whether it has a mesh that is not just ground.
    pub fn stands_out(&self) -> bool {
        let size = (self.pose().rotation * self.size()).abs();
        size.y > 0.05 * size.x.max(size.z)
    }
}

/// Depth first.
#[derive(Clone, Default)]
pub(crate) struct Entities {
    pub all: Vec<SetEntity>,
    by_name: HashMap<String, Vec<EntityId>>,
}

impl Entities {
    pub(super) fn new(mut all: Vec<SetEntity>) -> Self {
        for id in (0..all.len()).rev() {
            all[id].end = all[id].end.max(id + 1);
            let Some(parent) = all[id].parent else { continue };
            all[parent].end = all[parent].end.max(all[id].end);
        }
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (id, entity) in all.iter().enumerate() {
            for name in [&entity.name].into_iter().chain(&entity.other_names) {
                by_name.entry_ref(name).or_default().push(id);
            }
        }
        Self { all, by_name }
    }

    /// Whether `part` is `whole` or lies under it.
    pub fn is_within(&self, part: EntityId, whole: EntityId) -> bool {
        (whole..self.all[whole].end).contains(&part)
    }

    /// About the middle of where they stand.
    pub fn middle(&self) -> Vec3 {
        let sampled = self.all.iter().step_by(self.all.len().div_ceil(128).max(1));
        sampled.clone().map(|it| it.transform().translation()).sum::<Vec3>()
            / sampled.len().max(1) as f32
    }

    /// What a name or a path such as `hero/hand_r` leads to.
    pub fn find(&self, path: &str) -> Option<EntityId> {
        let whole = |name: &str| {
            let carriers = self.by_name.get(name)?;
            let rank = |&id: &EntityId| {
                let it = &self.all[id];
                (!(it.has_role && it.name == name), it.naming == Naming::Primitive)
            };
            carriers.iter().copied().min_by_key(rank)
        };
        let carrier = |above: EntityId, name: &str| {
            let carriers = self.by_name.get(name)?;
            let first = carriers.get(carriers.partition_point(|&id| id <= above));
            first.copied().filter(|&id| self.is_within(id, above))
        };
        let under = |above: EntityId, name: &str| {
            carrier(above, name).or_else(|| {
                let character =
                    self.all[above].character.as_ref().filter(|it| it.has_part(name))?;
                let bone =
                    crate::character::Bone::named(name).and_then(|bone| character.bone(bone));
                // The bones of a model that was only cast are not in the set.
                Some(bone.and_then(|bone| carrier(above, bone)).unwrap_or(above))
            })
        };
        whole(path).or_else(|| {
            path.rmatch_indices('/')
                .take(16)
                .find_map(|(at, _)| path[at + 1..].split('/').try_fold(whole(&path[..at])?, under))
        })
    }

    /// `id`, or the node whose primitive that is.
    pub fn node_of(&self, id: EntityId) -> EntityId {
        self.all[id].parent.filter(|_| self.all[id].naming == Naming::Primitive).unwrap_or(id)
    }

    /// What to call `id` in a message.
    pub fn shown_name(&self, id: EntityId) -> &str {
        &self.all[self.node_of(id)].name
    }

    /// What a file must say to find `id`.
    pub fn path_of(&self, id: EntityId) -> String {
        let own = &self.all[id].name;
        let ancestors = std::iter::successors(self.all[id].parent, |&above| self.all[above].parent);
        let paths =
            ancestors.take(MOST_ANCESTORS).map(|above| format!("{}/{own}", self.all[above].name));
        let mut paths = paths.filter(|_| self.by_name[own].len() > 1);
        paths.find(|path| self.find(path) == Some(id)).unwrap_or_else(|| own.clone())
    }

    pub(super) fn push(&mut self, entity: SetEntity) -> EntityId {
        let id = self.all.len();
        self.by_name.entry_ref(&entity.name).or_default().insert(0, id);
        self.all.push(SetEntity { end: id + 1, parent: None, ..entity });
        id
    }
}
