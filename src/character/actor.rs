//! An entity as somebody to direct, and the descriptions that entities share.

use std::{
    hash::{Hash, Hasher},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};

use super::{
    Bone, Character, FaceMap, Gait, Library, SpriteClips, acts::Act, figure::Figure, world::Outlay,
};
#[cfg(feature = "animation")]
use super::{ModelClips, library_files::borrowed};
use crate::base::hierarchy::{MAX_ANCESTORS, world_transform};

/// Entities in the largest model that is taken for a character unasked.
const LARGEST_FIGURE: usize = 1500;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Characters>()
        .add_observer(forget::<Insert, (ChildOf, Mesh3d, Name, Figure, FaceMap, SpriteClips)>)
        .add_observer(forget::<Discard, (ChildOf, Mesh3d, Figure, FaceMap, SpriteClips)>);
    #[cfg(feature = "animation")]
    app.add_observer(forget::<Insert, (super::Repertoire, WorldAssetRoot, AnimationPlayer)>);
}

/// An entity, with the description of its model.
#[derive(Clone)]
pub(crate) struct Actor {
    pub character: Arc<Character>,
    /// By the model's node.
    entities: Arc<[Entity]>,
    /// Whether some of it is still on its way, so that it will be described again.
    pub is_loading: bool,
    forward: Option<Dir3>,
}

/// Behind a lock, so that anything that can read the world can ask. It counts as changed when any hierarchy has.
#[derive(Resource, Default)]
pub(crate) struct Characters(Mutex<Known>);

#[derive(Default)]
struct Known {
    by_entity: EntityHashMap<Actor>,
    by_model: HashMap<u64, Weak<Character>>,
    /// How many entities there were when those that are gone were last left out.
    swept_at: usize,
}

fn known(world: &World) -> Option<MutexGuard<'_, Known>> {
    Some(world.get_resource::<Characters>()?.0.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Whoever holds an entity that has changed is described again.
fn forget<E: EntityEvent, B: Bundle>(
    change: On<E, B>,
    parents: Query<&ChildOf>,
    mut characters: ResMut<Characters>,
) {
    let known = &mut characters.0.get_mut().unwrap_or_else(PoisonError::into_inner).by_entity;
    let above = |entity: &Entity| parents.get(*entity).ok().map(ChildOf::parent);
    let changed = Some(change.event_target()).filter(|_| !known.is_empty());
    for entity in std::iter::successors(changed, above).take(MAX_ANCESTORS) {
        known.remove(&entity);
    }
}

/// Has everybody described again.
#[cfg(feature = "animation")]
pub(super) fn forget_all(world: &World) {
    known(world).into_iter().for_each(|mut known| known.by_entity.clear());
}

/// What the game offers to all, and whether more of that is on its way.
fn library(_world: &World) -> (Library, bool) {
    #[cfg(feature = "animation")]
    if let Some(files) = _world.get_resource::<super::library_files::LibraryFiles>() {
        return (files.offered.clone(), files.is_loading);
    }
    default()
}

impl Character {
    /// The character that `entity` is, by its own meshes and those under it, as they are now.
    pub fn of(world: &World, entity: Entity) -> Arc<Self> {
        Actor::read(world, entity).character
    }
}

impl Actor {
    /// As it was when its hierarchy last changed.
    pub fn of(world: &World, entity: Entity) -> Self {
        let forward = Figure::of(world, entity).forward;
        let kept = known(world).and_then(|known| known.by_entity.get(&entity).cloned());
        kept.filter(|it| !it.is_loading && it.forward == forward)
            .unwrap_or_else(|| Self::read(world, entity))
    }

    /// The same, unless it has more entities than any character. That is a level, and describing it would stall a frame.
    pub fn of_figure(world: &World, entity: Entity) -> Option<Self> {
        fn left_after(world: &World, entity: Entity, allowed: usize) -> Option<usize> {
            let mut children = world.get::<Children>(entity).into_iter().flatten();
            children
                .try_fold(allowed, |left, &child| left_after(world, child, left.checked_sub(1)?))
        }
        let is_known = known(world).is_some_and(|it| it.by_entity.contains_key(&entity));
        (is_known || left_after(world, entity, LARGEST_FIGURE).is_some())
            .then(|| Self::of(world, entity))
    }

    fn read(world: &World, entity: Entity) -> Self {
        let (mut outlay, forward) = (Outlay::of(world, entity), Figure::of(world, entity).forward);
        outlay.model.forward = forward.map(Vec3::from);
        let clips = ModelClips::of(world, &outlay.entities);
        clips.undo_animation(&mut outlay.model);
        let (library, lacks_library) = library(world);
        let is_loading = outlay.is_loading() || clips.is_loading() || lacks_library;
        let mut hasher = outlay.fingerprint();
        clips.ids().hash(&mut hasher);
        library.clips().iter().for_each(|clip| clip.id.hash(&mut hasher));
        let key = hasher.finish();
        let shared = known(world).and_then(|known| known.by_model.get(&key)?.upgrade());
        let character = shared.unwrap_or_else(|| {
            outlay.read_meshes();
            let model = std::mem::take(&mut outlay.model);
            let own = Character::describe(model, clips.names(), |name| clips.read(name));
            Arc::new(if library.clips().is_empty() { own } else { own.with_library(&library) })
        });
        let actor = Self { character, entities: outlay.entities.into(), is_loading, forward };
        if let Some(mut known) = known(world) {
            known.by_model.insert(key, Arc::downgrade(&actor.character));
            known.by_entity.insert(entity, actor.clone());
            if known.by_entity.len().max(known.by_model.len()) > 2 * known.swept_at + 16 {
                known.by_entity.retain(|&entity, _| world.get_entity(entity).is_ok());
                known.by_model.retain(|_, character| character.strong_count() > 0);
                known.swept_at = known.by_entity.len().max(known.by_model.len());
            }
        }
        actor
    }

    /// Itself and all under it, by the model's node.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// Whether both come from one reading of its hierarchy.
    #[cfg_attr(not(feature = "animation"), allow(dead_code))]
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.entities, &other.entities)
    }

    pub fn bone(&self, bone: Bone) -> Option<Entity> {
        self.character.node(bone).map(|node| self.entities[node])
    }

    /// Where its eyes are in this frame. `None` for a thing, and for a place that only holds somebody.
    pub fn eyes(&self, world: &World) -> Option<Vec3> {
        self.eyes_by(|it| world_transform(world, it))
    }

    fn eyes_by(&self, place_of: impl Fn(Entity) -> Option<GlobalTransform>) -> Option<Vec3> {
        let character = Some(&self.character).filter(|it| it.is_somebody())?;
        let (entity, own) = match self.bone(Bone::Head).zip(character.eyeline) {
            Some((head, (_, eyes))) => (head, eyes),
            None => (self.entities[0], character.stance * character.physique.as_ref()?.head.eyes),
        };
        Some(place_of(entity)?.transform_point(own))
    }

    /// Metres along the axes of its body from where it has its eyes as it stands to where they are, if that is far.
    pub fn eye_shift(&self, world: &World) -> Option<Vec3> {
        self.eye_shift_by(|it| world_transform(world, it))
    }

    /// The same in the last frame's picture, which has the poses that were laid on its bones for that frame.
    pub fn shown_eye_shift(&self, world: &World) -> Option<Vec3> {
        self.eye_shift_by(|it| world.get(it).copied())
    }

    fn eye_shift_by(&self, place_of: impl Fn(Entity) -> Option<GlobalTransform>) -> Option<Vec3> {
        let (character, place) = (&self.character, place_of(self.entities[0])?);
        let own = place.affine().inverse().transform_point3(self.eyes_by(place_of)?);
        let shift = character.stance.inverse() * own - character.standing_eyes;
        let is_pose = character.eyeline.is_some()
            && shift.length() > super::acts::POSE * character.height()?;
        Some(shift * character.scale(place)).filter(|it| is_pose && it.is_finite())
    }

    /// The clip that a cue of that name plays, as a way to travel.
    pub fn gait(&self, world: &World, anim: &str) -> Option<Gait> {
        let own = self.character.gait(anim, |measure| {
            ModelClips::of(world, &self.entities).read(anim).map(|clip| measure(&clip))
        });
        own.or_else(|| self.character.borrowed_gait(anim, borrowed(world, anim).ok()??))
    }

    /// What the clip that a cue of that name plays does to it.
    pub fn act(&self, world: &World, anim: &str) -> Option<Act> {
        let borrow = || Some(self.character.fitted(borrowed(world, anim).ok()??)?.act.clone());
        self.character.own_act(anim).cloned().or_else(borrow)
    }

    /// One of its own clips, as poses.
    #[cfg(feature = "animation")]
    pub fn movement(&self, world: &World, name: &str) -> Option<Arc<super::movement::Movement>> {
        self.character.own_movement(name, |sample| {
            ModelClips::of(world, &self.entities).read(name).map(|clip| sample(&clip))
        })
    }

    /// Whether its bones are as they were modelled, and not as some animation has left them.
    #[cfg_attr(not(feature = "animation"), allow(dead_code))]
    pub fn is_at_rest(&self, world: &World) -> bool {
        let nodes = self.character.model.nodes.iter().zip(&*self.entities).skip(1);
        nodes.filter_map(|(node, &it)| Some((node.rest, super::own_transform(world, it)?))).all(
            |(rest, now)| {
                rest.rotation.abs_diff_eq(now.rotation, 1e-3)
                    && rest.translation.abs_diff_eq(now.translation, 1e-3)
            },
        )
    }
}

/// Without the `animation` feature, nothing can be borrowed.
#[cfg(not(feature = "animation"))]
fn borrowed(_: &World, _: &str) -> Result<Option<&'static super::library::LibraryClip>, ()> {
    Err(())
}

/// Without the `animation` feature, a model has no clips.
#[cfg(not(feature = "animation"))]
struct ModelClips;

#[cfg(not(feature = "animation"))]
impl ModelClips {
    fn of(_: &World, _: &[Entity]) -> Self {
        Self
    }

    fn undo_animation(&self, _: &mut super::model::Model) {}

    fn is_loading(&self) -> bool {
        false
    }

    fn ids(&self) -> Vec<String> {
        Vec::new()
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn read(&self, _: &str) -> Option<super::model::Clip<'static>> {
        None
    }
}
