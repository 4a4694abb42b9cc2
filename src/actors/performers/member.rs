//! One actor of the troupe, and where its clips come from.

use std::sync::Arc;

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use crate::{
    character::{
        Actor, LastingPose, acts::Fitted, library_files::borrowed, model_clips::Playable,
        movement::Movement, scene_files::is_same_clip, travel::Travel,
    },
    sequence::BodyPart,
};

pub(super) struct Member {
    pub actor: Actor,
    pub playable: Playable,
    pub take: Option<Entity>,
    pub shares: Shares,
    /// One that the game has left in some pose, such as a corpse, does not get up to idle.
    was_at_rest: bool,
    /// While it has a [`LastingPose`]: what the game was playing on each player as that began.
    games_clips: Option<Vec<(Entity, AnimationNodeIndex)>>,
}

/// The weights of this frame's clips for the whole body.
#[derive(Default)]
pub(super) struct Shares {
    /// Of those that go on its players, and of those that are laid over them.
    pub own: f32,
    pub laid: f32,
    /// Of its idles, standing or seated.
    pub at_leisure: f32,
    /// Of cues for its upper body or an arm.
    pub on_arms: f32,
    /// Of those that have been laid so far.
    handed_out: f32,
}

impl Shares {
    pub fn all(&self) -> f32 {
        self.own + self.laid
    }

    /// The share of the pose that the players end up with.
    fn underneath(&self) -> f32 {
        self.all().max(1.0) - self.laid
    }

    pub fn on_player(&self, weight: f32) -> f32 {
        if self.laid > 0.0 { weight / self.underneath().max(1e-6) } else { weight }
    }

    /// The weight over all before it at which the next clip must be laid.
    pub fn lay(&mut self, weight: f32) -> f32 {
        self.handed_out += weight;
        (weight / (self.underneath() + self.handed_out)).min(1.0)
    }
}

pub(super) enum Source {
    /// With its poses, if it is to be laid on the bones.
    Own(Handle<AnimationClip>, Option<Arc<Movement>>),
    Borrowed(Arc<Fitted>),
}

impl Source {
    pub fn movement(&self) -> Option<&Arc<Movement>> {
        match self {
            Self::Own(_, movement) => movement.as_ref(),
            Self::Borrowed(fitted) => Some(&fitted.movement),
        }
    }

    pub fn travel<'a>(&'a self, actor: &'a Actor, anim: &str) -> Option<&'a Travel> {
        match self {
            Self::Own(..) => actor.character.own_act(anim)?.travel.as_ref(),
            Self::Borrowed(fitted) => fitted.act.travel.as_ref(),
        }
    }
}

impl Member {
    pub fn refreshed<'a>(
        all: &'a mut EntityHashMap<Self>,
        world: &World,
        entity: Entity,
    ) -> &'a mut Self {
        let actor = Actor::of(world, entity);
        let playable = || Playable::of(world, actor.entities());
        let member = all.entry(entity).or_insert_with(|| Self {
            playable: playable(),
            take: None,
            shares: default(),
            was_at_rest: actor.is_at_rest(world),
            games_clips: None,
            actor: actor.clone(),
        });
        if !member.actor.is_same(&actor) {
            (member.playable, member.actor) = (playable(), actor);
        }
        member
    }

    /// The clip that `anim` names and its seconds, or why there is none. `None` while it is on its way.
    ///
    /// With `laid_on`, even one of its own is to be laid on the bones of that part.
    pub fn find(
        &self,
        world: &World,
        anim: &str,
        laid_on: Option<BodyPart>,
    ) -> Result<Option<(Source, f32)>, String> {
        let part = laid_on.unwrap_or_default();
        if !self.actor.character.nodes_of(part).contains(&true) && !self.actor.is_loading {
            return Err(format!("it has no bones for the part {part:?}"));
        }
        let lack = match self.playable.find(world, anim) {
            Ok(None) => return Ok(None),
            Ok(Some((handle, clip))) => {
                let poses = laid_on.and_then(|_| self.actor.movement(world, anim));
                return Ok(Some((Source::Own(handle.clone(), poses), clip.duration())));
            }
            Err(lack) => lack,
        };
        let found = match borrowed(world, anim) {
            Ok(None) => return Ok(None),
            _ if self.actor.is_loading => return Ok(None),
            Ok(Some(clip)) => self.actor.character.fitted(clip),
            Err(cause) => return Err(cause.unwrap_or_else(|| lack.into())),
        };
        let fitted = found.ok_or("that clip fits none of its bones")?;
        Ok(Some((Source::Borrowed(fitted.clone()), fitted.act.secs)))
    }

    fn games_clips<'a>(
        &'a self,
        world: &'a World,
    ) -> impl Iterator<Item = (Entity, AnimationNodeIndex)> {
        self.playable.players.iter().flat_map(|&(player, _)| {
            let playing = world
                .get::<AnimationPlayer>(player)
                .into_iter()
                .flat_map(|it| it.playing_animations());
            playing.map(move |(node, _)| (player, *node))
        })
    }

    /// From 0 to 1: how far its arms only idle, in a clip of ours or in the same one of the game's.
    pub fn leisure(&self, world: &World) -> f32 {
        let games = (1.0 - self.shares.all()).max(0.0) * self.games_idling(world).unwrap_or(0.0);
        self.shares.at_leisure.max(games) * (1.0 - self.shares.on_arms).max(0.0)
    }

    /// The share that its idle has in what the game plays on it.
    fn games_idling(&self, world: &World) -> Option<f32> {
        let (idle, _) = self.playable.find(world, self.actor.character.idle()?).ok()??;
        let (graphs, mut idling, mut all) = (world.resource::<Assets<AnimationGraph>>(), 0.0, 0.0);
        for (player, node) in self.games_clips(world) {
            let graph = graphs.get(&world.get::<AnimationGraphHandle>(player)?.0)?;
            let (node, playing) =
                (graph.get(node)?, world.get::<AnimationPlayer>(player)?.animation(node)?);
            let is_idle = matches!(&node.node_type, AnimationNodeType::Clip(clip) if is_same_clip(idle, clip));
            let weight = playing.weight() * node.weight;
            (idling, all) = (idling + weight * f32::from(is_idle), all + weight);
        }
        (all > 0.0).then(|| idling / all)
    }

    /// Whether it is somebody on whom the game plays nothing, and whom that has not posed.
    pub fn may_idle(&self, world: &World) -> bool {
        self.was_at_rest
            && self.actor.character.is_somebody()
            && self.games_clips(world).next().is_none()
    }

    /// Whether the game has started an animation on `actor`, which is this one, since a take left it in a pose.
    pub fn has_game_taken(&mut self, world: &World, actor: Entity) -> bool {
        if world.get::<LastingPose>(actor).is_none() {
            self.games_clips = None;
        } else if let Some(known) = &self.games_clips {
            return self.games_clips(world).any(|clip| !known.contains(&clip));
        } else {
            self.games_clips = Some(self.games_clips(world).collect());
        }
        false
    }
}
