//! One actor, for the length of a take.

use bevy::{
    animation::{AnimatedBy, AnimationTargetId},
    prelude::*,
};

use super::Repertoire;
use crate::{ActiveActorCue, hierarchy::family};

/// A clip's node in our copy of the game's graph, and what it plays in this frame.
struct Part {
    clip: Handle<AnimationClip>,
    node: AnimationNodeIndex,
    /// Seconds into the clip, and the weight.
    cued: Option<(f32, f32)>,
}

pub(super) struct Performer {
    actor: Entity,
    /// The take that last cued it. Its graph is kept between that take's cues.
    pub take: Option<Entity>,
    scene_clips: Option<Repertoire>,
    player: Option<Entity>,
    /// The game's graph with our nodes added, so that the two can be blended.
    graph: Option<Handle<AnimationGraph>>,
    /// The game's graph and its size, when ours was copied from it.
    copied: Option<(AssetId<AnimationGraph>, usize)>,
    parts: Vec<Part>,
    /// The bones that cues have moved, and where they were before.
    rest: Vec<(Entity, Transform)>,
    rest_needs_update: bool,
    /// While the cues are on the player: the game's own graph and weights.
    games_graph: Option<Handle<AnimationGraph>>,
    games_weights: Vec<(AnimationNodeIndex, f32)>,
    lent_graph_slot: bool,
}

impl Performer {
    pub fn new(world: &World, actor: Entity) -> Self {
        Self {
            actor,
            take: None,
            scene_clips: Repertoire::of_scene(world, actor),
            player: None,
            graph: None,
            copied: None,
            parts: Vec::new(),
            rest: Vec::new(),
            rest_needs_update: true,
            games_graph: None,
            games_weights: Vec::new(),
            lent_graph_slot: false,
        }
    }

    /// Forgets the last frame's cues, and says whether the actor is still there.
    pub fn begin_frame(&mut self, world: &World) -> bool {
        self.parts.iter_mut().for_each(|part| part.cued = None);
        world.get_entity(self.actor).is_ok()
    }

    pub fn is_cued(&self) -> bool {
        self.cued_weight().is_some()
    }

    fn cued_weight(&self) -> Option<f32> {
        self.parts.iter().filter_map(|part| Some(part.cued?.1)).reduce(|a, b| a + b)
    }

    pub fn cue(&mut self, world: &mut World, cue: &ActiveActorCue) -> Result<(), &'static str> {
        self.take = cue.take;
        let repertoire = world
            .get::<Repertoire>(self.actor)
            .or(self.scene_clips.as_ref())
            .ok_or("it needs a Repertoire, or the game must hold the Handle<Gltf> of its scene")?;
        let Some(handle) = repertoire.find(world, &cue.cue.anim).cloned() else {
            return if repertoire.is_loading(world) {
                Ok(())
            } else {
                Err("it has no clip of that name")
            };
        };
        let has_player = |entity: &Entity| world.get::<AnimationPlayer>(*entity).is_some();
        self.player = self
            .player
            .filter(has_player)
            .or_else(|| family(world, self.actor).into_iter().find(has_player));
        let player = self.player.ok_or("there is no AnimationPlayer on it or under it")?;
        let Some(length) =
            world.resource::<Assets<AnimationClip>>().get(&handle).map(AnimationClip::duration)
        else {
            return Ok(());
        };

        let index = self.free_part(world, player, handle);
        let secs = cue.local_time * cue.cue.speed;
        self.parts[index].cued =
            Some((if secs > length { (secs % length).max(0.0) } else { secs }, cue.weight));
        Ok(())
    }

    /// A node for `clip` that no other cue is using in this frame.
    fn free_part(
        &mut self,
        world: &mut World,
        player: Entity,
        clip: Handle<AnimationClip>,
    ) -> usize {
        let graphs = world.resource::<Assets<AnimationGraph>>();
        let games = world
            .get::<AnimationGraphHandle>(player)
            .and_then(|handle| Some((handle.id(), graphs.get(handle.id())?)));
        let shape = games.map(|(id, graph)| (id, graph.graph.node_count()));
        let free = self.parts.iter().position(|part| part.clip == clip && part.cued.is_none());
        if let Some(index) = free.filter(|_| self.copied == shape) {
            return index;
        }
        let mut graph = games.map(|(_, graph)| graph.clone()).unwrap_or_default();
        let index = free.unwrap_or_else(|| {
            self.parts.push(Part { clip, node: graph.root, cued: None });
            self.parts.len() - 1
        });
        for part in &mut self.parts {
            part.node = graph.add_clip(part.clip.clone(), 1.0, graph.root);
        }
        let handle = world.resource_mut::<Assets<AnimationGraph>>().add(graph);
        // Bevy would hear of the new graph only in the next frame, and this one would not be posed.
        world.write_message(AssetEvent::Added { id: handle.id() });
        (self.graph, self.copied) = (Some(handle), shape);
        self.rest_needs_update = true;
        index
    }

    fn note_rest_pose(&mut self, world: &World, player: Entity) {
        let clips = world.resource::<Assets<AnimationClip>>();
        let is_moved = |id: &AnimationTargetId| {
            self.parts
                .iter()
                .filter_map(|part| clips.get(&part.clip))
                .any(|clip| clip.curves().contains_key(id))
        };
        let bones = family(world, self.actor).into_iter().filter_map(|bone| {
            let (id, by, transform) = world
                .get_entity(bone)
                .ok()?
                .get_components::<(&AnimationTargetId, &AnimatedBy, &Transform)>()
                .ok()?;
            (by.0 == player && is_moved(id) && self.rest.iter().all(|(known, _)| *known != bone))
                .then_some((bone, *transform))
        });
        let bones: Vec<_> = bones.collect();
        self.rest.extend(bones);
    }

    fn take_rest_pose(&self, world: &mut World) {
        for &(bone, rest) in &self.rest {
            if let Some(mut transform) = world.get_mut::<Transform>(bone) {
                *transform = rest;
            }
        }
    }

    /// With no cue left, the actor is the game's again. Bevy would leave the last pose in place.
    pub fn rest_if_uncued(&mut self, world: &mut World) {
        if self.is_cued() {
            return;
        }
        self.take_rest_pose(world);
        self.rest.clear();
        self.rest_needs_update = true;
        if std::mem::take(&mut self.lent_graph_slot)
            && let Some(mut player) =
                self.player.and_then(|player| world.get_entity_mut(player).ok())
            && player
                .get::<AnimationGraphHandle>()
                .is_some_and(|handle| handle.0 == Handle::default())
        {
            player.remove::<AnimationGraphHandle>();
        }
    }

    /// Puts the cues on the player, with the game's own animations sharing what weight is left.
    pub fn put_cues_on(&mut self, world: &mut World) -> Option<()> {
        let (cued, entity, graph) = (self.cued_weight()?, self.player?, self.graph.clone()?);
        if std::mem::take(&mut self.rest_needs_update) {
            self.note_rest_pose(world, entity);
        }
        // So that the pose depends on this frame's cues alone.
        self.take_rest_pose(world);
        let mut entity = world.get_entity_mut(entity).ok()?;
        if !entity.contains::<AnimationGraphHandle>() {
            entity.insert(AnimationGraphHandle::default());
            self.lent_graph_slot = true;
        }
        let mut player = entity.get_mut::<AnimationPlayer>()?;
        let player = player.bypass_change_detection();
        self.games_weights.extend(
            player.playing_animations().map(|(node, animation)| (*node, animation.weight())),
        );
        let own: f32 = self.games_weights.iter().map(|(_, weight)| weight).sum();
        for (_, animation) in player.playing_animations_mut().filter(|_| own > 0.0) {
            animation.set_weight(animation.weight() / own * (1.0 - cued).max(0.0));
        }
        for (node, (secs, weight)) in
            self.parts.iter().filter_map(|part| Some((part.node, part.cued?)))
        {
            player.play(node).pause().set_weight(weight).set_seek_time(secs);
        }
        let mut slot = entity.get_mut::<AnimationGraphHandle>()?;
        self.games_graph = Some(std::mem::replace(&mut slot.bypass_change_detection().0, graph));
        Some(())
    }

    /// Takes the cues off the player again.
    pub fn take_cues_off(&mut self, world: &mut World) -> Option<()> {
        let (graph, cued) = (self.games_graph.take()?, self.cued_weight()?);
        let is_alone = self.games_weights.iter().all(|(_, weight)| *weight <= 0.0);
        let weights = self.games_weights.drain(..);
        let mut entity = world.get_entity_mut(self.player?).ok()?;
        entity.get_mut::<AnimationGraphHandle>()?.bypass_change_detection().0 = graph;
        let mut player = entity.get_mut::<AnimationPlayer>()?;
        let player = player.bypass_change_detection();
        self.parts.iter().for_each(|part| _ = player.stop(part.node));
        weights.for_each(|(node, weight)| _ = player.play(node).set_weight(weight));

        // Bevy gives a lone clip its full pose at any weight, so a fade from the rest pose is ours to do.
        for (bone, rest) in self.rest.iter().filter(|_| is_alone && cued < 1.0) {
            if let Some(mut posed) = world.get_mut::<Transform>(*bone) {
                *posed = Transform::interpolate(rest, &posed, cued);
            }
        }
        Some(())
    }
}
