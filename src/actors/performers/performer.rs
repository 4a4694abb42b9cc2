//! One `AnimationPlayer`, for the length of a take.

use bevy::prelude::*;

use super::{graph::CueGraph, rest::RestPose};
use crate::character::{movement::position, travel::Setback};

/// Seconds of a clip whose events fire in the first frame of a cue. One that is found later than that has been missed.
const LONGEST_FIRST_FRAME: f32 = 0.5;

/// What an actor plays a clip for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Cue,
    Walk,
    /// An earlier take has left it.
    Lasting,
    Seat,
    Idle,
    Talk,
}

/// What tells an order from the others, from frame to frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct OrderId {
    pub actor: Entity,
    pub take: Option<Entity>,
    pub purpose: Purpose,
    /// Its track, and its place in that.
    pub place: (usize, usize),
}

/// A clip to play in this frame.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub id: OrderId,
    pub weight: f32,
    /// Seconds into the clip at which it began, and that it has got to through all its repeats.
    pub from: f32,
    pub played: f32,
    pub length: f32,
    pub jumped: bool,
    /// For the bone that the clip carries along. The entity moves instead.
    pub setback: Option<(Entity, Setback)>,
}

/// One clip that is being played.
struct Part {
    clip: Handle<AnimationClip>,
    /// `None` in a frame in which no cue uses it.
    cued: Option<Cued>,
}

#[derive(Clone, Copy)]
struct Cued {
    order: Order,
    /// Its `played` in the last frame, if it has played on from there.
    played_before: Option<f32>,
}

impl Order {
    /// Seconds into the clip.
    fn position(&self, played: f32) -> f32 {
        position(played, self.length)
    }
}

pub(super) struct Performer {
    player: Entity,
    /// The take that last cued it. Its graph is kept between that take's cues.
    pub take: Option<Entity>,
    parts: Vec<Part>,
    last_frame: Vec<Order>,
    /// `None` when it must be built again.
    graph: Option<CueGraph>,
    rest: RestPose,
    /// While the cues are on the player: the game's own graph, and the weights that were taken off it.
    games_graph: Option<Handle<AnimationGraph>>,
    games_weights: Vec<(AnimationNodeIndex, f32)>,
    lent_graph_slot: bool,
}

impl Performer {
    pub fn new(player: Entity) -> Self {
        Self {
            player,
            take: None,
            parts: Vec::new(),
            last_frame: Vec::new(),
            graph: None,
            rest: default(),
            games_graph: None,
            games_weights: Vec::new(),
            lent_graph_slot: false,
        }
    }

    /// Forgets the last frame's cues, and says whether the player is still there.
    pub fn begin_frame(&mut self, world: &World) -> bool {
        self.last_frame.clear();
        self.last_frame
            .extend(self.parts.iter_mut().filter_map(|part| Some(part.cued.take()?.order)));
        world.get::<AnimationPlayer>(self.player).is_some()
    }

    pub fn is_cued(&self) -> bool {
        self.parts.iter().any(|part| part.cued.is_some())
    }

    fn orders(&self) -> impl Iterator<Item = Order> + Clone {
        self.parts.iter().filter_map(|part| Some(part.cued?.order))
    }

    pub fn cue(&mut self, handle: &Handle<AnimationClip>, order: Order) {
        let Order { id, from, played, jumped, .. } = order;
        self.take = id.take;
        let before = self.last_frame.iter().find(|last| last.id == id).map(|last| last.played);
        // Its bones have not been noted.
        if self.last_frame.iter().all(|last| last.id.actor != id.actor) {
            self.graph = None;
        }
        let played_before = (before.or((played - from < LONGEST_FIRST_FRAME).then_some(from)))
            .filter(|&before| before < played && !jumped);
        let cued = Some(Cued { order, played_before });
        match self.parts.iter_mut().find(|part| part.clip == *handle && part.cued.is_none()) {
            Some(free) => free.cued = cued,
            None => {
                self.parts.push(Part { clip: handle.clone(), cued });
                self.graph = None;
            }
        }
    }

    /// Gets ready for this frame's cues. With none, the actor is the game's again: Bevy would leave the last pose in place.
    pub fn prepare(&mut self, world: &mut World) {
        let player = self.player;
        if !self.is_cued() {
            std::mem::take(&mut self.rest).restore(world);
            self.graph = None;
            let Ok(mut player) = world.get_entity_mut(player) else { return };
            let is_ours = |slot: &AnimationGraphHandle| slot.0 == Handle::default();
            if std::mem::take(&mut self.lent_graph_slot) && player.get().is_some_and(is_ours) {
                player.remove::<AnimationGraphHandle>();
            }
        } else if self.graph.as_ref().is_none_or(|graph| graph.is_outdated(world, player)) {
            let clips = self.parts.iter().map(|part| &part.clip);
            let actors: Vec<_> = self.orders().map(|order| order.id.actor).collect();
            actors
                .into_iter()
                .for_each(|actor| self.rest.note(world, actor, player, clips.clone()));
            self.graph = Some(CueGraph::new(world, player, clips, self.rest.clip()));
        }
    }

    fn weight_on(&self, actor: Entity) -> f32 {
        self.orders().filter(|order| order.id.actor == actor).map(|order| order.weight).sum()
    }

    /// Puts the cues on the player, with the game's own animation having what weight is left.
    pub fn put_cues_on(&mut self, world: &mut World) {
        let cues =
            || self.parts.iter().enumerate().filter_map(|(index, part)| Some((index, part.cued?)));
        let heaviest = self.orders().map(|order| self.weight_on(order.id.actor)).reduce(f32::max);
        let (Some(heaviest), Some(graph)) = (heaviest, self.graph.as_mut()) else { return };
        let (entity, left) = (self.player, 1.0 - heaviest);
        graph.give_game(world, entity, left);
        let Ok(mut entity) = world.get_entity_mut(entity) else { return };
        if !entity.contains::<AnimationGraphHandle>() {
            entity.insert(AnimationGraphHandle::default());
            self.lent_graph_slot = true;
        }
        let Ok((mut player, mut slot)) =
            entity.get_components_mut::<(&mut AnimationPlayer, &mut AnimationGraphHandle)>()
        else {
            return;
        };
        let player = player.bypass_change_detection();
        // So that the events of an animation that cannot be seen do not fire.
        for (node, animation) in player.playing_animations_mut().filter(|_| left <= 0.0) {
            self.games_weights.push((*node, animation.weight()));
            animation.set_weight(0.0);
        }
        player.play(graph.rest).pause();
        for (index, Cued { order: cued, played_before }) in cues() {
            let ([pose, tail], now) = (graph.parts[index], cued.position(cued.played));
            let Some(before) = played_before else {
                player.play(pose).pause().set_weight(cued.weight).set_seek_time(now);
                continue;
            };
            // Bevy fires the events between the two times of a clip that is not paused.
            let mut from = cued.position(before);
            if now < from || cued.played - before >= cued.length {
                player
                    .play(tail)
                    .set_weight(cued.weight)
                    .set_seek_time(from)
                    .seek_to(cued.length + 1.0);
                from = 0.0;
            }
            player.play(pose).set_weight(cued.weight).set_seek_time(from).seek_to(now);
        }
        let ours = graph.handle.clone();
        self.games_graph = Some(std::mem::replace(&mut slot.bypass_change_detection().0, ours));
    }

    /// Takes the cues off the player again.
    pub fn take_cues_off(&mut self, world: &mut World) {
        for order in self.orders().filter(|_| self.games_graph.is_some()) {
            if let Some((bone, setback)) = order.setback
                && let Some(mut bone) = world.get_mut::<Transform>(bone)
            {
                let share = order.weight / self.weight_on(order.id.actor).max(1.0);
                setback.apply(&mut bone, share);
            }
        }
        let (Some(games), Some(ours)) = (self.games_graph.take(), &self.graph) else { return };
        let weights = self.games_weights.drain(..);
        let Ok(mut entity) = world.get_entity_mut(self.player) else { return };
        let Some(mut slot) = entity.get_mut::<AnimationGraphHandle>() else { return };
        // An observer of an animation event may have given it another.
        if slot.0 == ours.handle {
            slot.bypass_change_detection().0 = games;
        }
        let Some(mut player) = entity.get_mut::<AnimationPlayer>() else { return };
        let player = player.bypass_change_detection();
        ours.parts
            .as_flattened()
            .iter()
            .chain([&ours.rest])
            .for_each(|&node| _ = player.stop(node));
        weights.for_each(|(node, weight)| {
            _ = player.animation_mut(node).map(|it| it.set_weight(weight))
        });
    }
}
