//! The clips that one actor can play, and the players that they go on.

use bevy::{
    animation::{AnimatedBy, AnimationTargetId, animated_field},
    ecs::entity::EntityHashMap,
    platform::collections::HashMap,
    prelude::*,
};

use super::{
    Repertoire,
    model::{Clip, Model},
    repertoire::scene_root_of,
    scene_files::{file_of, scene_of},
};
use crate::base::hierarchy::lineage;

pub(crate) struct Playable {
    /// Each with the targets that it moves within the actor.
    pub players: Vec<(Entity, Vec<AnimationTargetId>)>,
    repertoires: Vec<Repertoire>,
    /// Whether the game has given it those.
    is_given: bool,
}

impl Playable {
    /// `entities` are the actor, and then all under it.
    pub fn of(world: &World, entities: &[Entity]) -> Self {
        let (actor, mut players, mut places) = (entities[0], Vec::new(), EntityHashMap::new());
        for &entity in entities {
            let by = world.get::<AnimatedBy>(entity).map_or(entity, |by| by.0);
            if world.get::<AnimationPlayer>(by).is_some() {
                let place = *places.entry(by).or_insert(players.len());
                players.extend((place == players.len()).then(|| (by, Vec::new())));
                players[place].1.extend(world.get::<AnimationTargetId>(entity));
            }
        }
        // One that has a `Repertoire` of its own is another actor.
        players.retain(|&(player, _)| {
            let owner = lineage(world, player)
                .find(|&it| it == actor || world.get::<Repertoire>(it).is_some());
            owner.is_none_or(|owner| lineage(world, actor).any(|it| it == owner))
        });
        if let Some(given) = world.get::<Repertoire>(actor) {
            return Self { players, repertoires: vec![given.clone()], is_given: true };
        }
        let roots = players.iter().filter_map(|&(player, _)| scene_root_of(world, player));
        let files: indexmap::IndexSet<_, bevy::platform::hash::FixedHasher> =
            roots.filter_map(|root| file_of(world, root)).collect();
        let repertoires =
            files.into_iter().filter_map(|it| Repertoire::of_file(world, it)).collect();
        Self { players, repertoires, is_given: false }
    }

    pub fn is_loading(&self, world: &World) -> bool {
        self.repertoires.iter().any(|it| it.is_loading(world))
    }

    /// The players that `clip` moves anything of.
    pub fn players_of(&self, clip: &AnimationClip) -> impl Iterator<Item = Entity> {
        let is_moved = |targets: &[_]| targets.iter().any(|it| clip.curves().contains_key(it));
        let mut moved = self.players.iter().filter(move |it| is_moved(&it.1)).peekable();
        // One of the game's own may hold only events.
        let any = self.players.first().filter(|_| self.is_given && moved.peek().is_none());
        moved.chain(any).map(|(player, _)| *player)
    }

    /// The clip of that name, or why there is none. `None` while it is on its way.
    pub fn find<'a>(
        &'a self,
        world: &'a World,
        name: &str,
    ) -> Result<Option<(&'a Handle<AnimationClip>, &'a AnimationClip)>, &'static str> {
        let handle = self.repertoires.iter().find_map(|it| it.find(world, name));
        let clip = handle.and_then(|it| world.get_resource::<Assets<AnimationClip>>()?.get(it));
        match handle {
            None if self.is_loading(world) => Ok(None),
            None if self.repertoires.is_empty() => {
                Err("it has no Repertoire, and no scene from a glTF file that has animations")
            }
            None => Err("it has no clip of that name"),
            _ if self.players.is_empty() => Err("there is no AnimationPlayer on it or under it"),
            _ if clip.is_some_and(|clip| self.players_of(clip).next().is_none()) => {
                Err("that clip moves another part of its file")
            }
            _ => Ok(handle.zip(clip)),
        }
    }
}

/// An actor's clips, as its description reads them.
pub(crate) struct ModelClips<'a> {
    world: &'a World,
    /// By the model's node.
    entities: Vec<Entity>,
    /// In order of their names.
    named: Vec<(String, AssetId<AnimationClip>, Option<&'a AnimationClip>)>,
    is_loading: bool,
}

impl<'a> ModelClips<'a> {
    /// `entities` are the nodes of its model.
    pub fn of(world: &'a World, entities: &[Entity]) -> Self {
        let (playable, assets) =
            (Playable::of(world, entities), world.get_resource::<Assets<AnimationClip>>());
        let (mut named, mut is_loading) = (Vec::new(), playable.is_loading(world));
        for (name, handle) in playable.repertoires.iter().flat_map(|it| it.clips(world)) {
            let clip = assets.and_then(|all| all.get(handle));
            is_loading |= clip.is_none()
                && world
                    .get_resource::<AssetServer>()
                    .is_some_and(|it| it.load_state(handle).is_loading());
            if playable.is_given || clip.is_some_and(|it| playable.players_of(it).next().is_some())
            {
                named.push((name.to_owned(), handle.id(), clip));
            }
        }
        named.sort_by(|a, b| a.0.cmp(&b.0));
        Self { world, entities: entities.into(), named, is_loading }
    }

    pub fn is_loading(&self) -> bool {
        self.is_loading
    }

    pub fn ids(&self) -> Vec<impl std::hash::Hash> {
        self.named.iter().map(|(name, id, clip)| (name, *id, clip.is_some())).collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.named.iter().map(|(name, ..)| name.clone()).collect()
    }

    fn target(&self, node: usize) -> Option<AnimationTargetId> {
        self.world.get(self.entities[node]).copied()
    }

    pub fn read(&self, name: &str) -> Option<Clip<'_>> {
        let clip = self.named.iter().find(|it| it.0 == name)?.2?;
        Some(clip_of(clip, |node| self.target(node)))
    }

    /// Gives each node that an animation may have moved the transform that its file has.
    pub fn undo_animation(&self, model: &mut Model) {
        let (world, mut rests) = (self.world, HashMap::new());
        for (node, &entity) in self.entities.iter().enumerate().skip(1) {
            let is_moved = |id: &AnimationTargetId| {
                let mut clips = self.named.iter().filter_map(|it| it.2);
                model.nodes[node].is_joint || clips.any(|clip| clip.curves().contains_key(id))
            };
            let Some(id) = self.target(node).filter(is_moved) else { continue };
            let Some(scene) = lineage(world, entity).skip(1).find_map(|it| scene_of(world, it))
            else {
                continue;
            };
            let of_file = rests.entry(scene.id()).or_insert_with(|| rest_pose(world, scene));
            let rest = of_file.as_ref().and_then(|all| all.get(&id));
            model.nodes[node].rest = rest.copied().unwrap_or(model.nodes[node].rest);
        }
    }
}

/// `target` gives what `clip` calls a node.
pub(super) fn clip_of<'a>(
    clip: impl std::ops::Deref<Target = AnimationClip> + Clone + Send + Sync + 'a,
    target: impl Fn(usize) -> Option<AnimationTargetId> + Clone + Send + Sync + 'a,
) -> Clip<'a> {
    let (secs, same) =
        (crate::sequence::usable_length(clip.duration()), (clip.clone(), target.clone()));
    let moves = move |node| same.1(node).is_some_and(|id| same.0.curves().contains_key(&id));
    let pose = move |node: usize, t: f32, own: &mut Transform| {
        let Some(id) = target(node) else { return };
        let translation = clip.sample_clamped(animated_field!(Transform::translation), id, t);
        let rotation = clip.sample_clamped(animated_field!(Transform::rotation), id, t);
        own.translation = translation.unwrap_or(own.translation);
        own.rotation = rotation.unwrap_or(own.rotation);
        own.scale =
            clip.sample_clamped(animated_field!(Transform::scale), id, t).unwrap_or(own.scale);
    };
    Clip { secs, pose: Box::new(pose), moves: Box::new(moves) }
}

fn rest_pose(
    world: &World,
    scene: &Handle<WorldAsset>,
) -> Option<HashMap<AnimationTargetId, Transform>> {
    let file = &world.get_resource::<Assets<WorldAsset>>()?.get(scene)?.world;
    let mut targets = file.try_query::<(&AnimationTargetId, &Transform)>()?;
    Some(targets.iter(file).map(|(id, rest)| (*id, *rest)).collect())
}
