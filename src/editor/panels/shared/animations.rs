//! What an actor can be cued with, and the cue that suits each animation.

use bevy::prelude::*;

use super::{popup::Choice, units::Unit};
use crate::{
    character::{Actor, SpriteClips},
    editor::{
        authoring::{LATEST, clips::NEW_CLIP, legwork::Legwork, one_frame, tidy},
        viewfinder::ViewfinderSession,
    },
    playback::names::find_named,
    sequence::{ActorCue, BodyPart, SequenceAsset},
};

/// Seconds in which a new cue takes the body, and gives it back.
const FADE: f32 = 0.2;

/// The share of its height by which an animation may leave the eyes moved, and still repeat with no jump.
const SAME_POSE: f32 = 0.05;

/// Seconds. A shorter animation is only a pose.
const SHORTEST: f32 = 0.1;

/// The animations of the entity that has some name. One that is not in the level has none.
pub struct Animations<'a> {
    world: &'a World,
    sprite: Option<&'a SpriteClips>,
    model: Option<Actor>,
}

impl<'a> Animations<'a> {
    pub fn of(world: &'a mut World, actor: &str) -> Self {
        let (entity, world) = (find_named(world, actor), &*world);
        let sprite = entity.and_then(|it| world.get(it));
        let model = entity.filter(|_| sprite.is_none()).map(|it| Actor::of(world, it));
        Self { world, sprite, model }
    }

    fn sequence(&self) -> &SequenceAsset {
        &self.world.resource::<ViewfinderSession>().sequence
    }

    /// Seconds that one lasts at its own speed.
    pub fn secs(&self, anim: &str) -> Option<f32> {
        let of_model = |actor: &Actor| {
            actor.character.clip_secs(anim).or_else(|| Some(actor.act(self.world, anim)?.secs))
        };
        let secs = self.model.as_ref().map_or_else(|| self.sprite?.secs(anim), of_model);
        secs.filter(|secs| (0.0..LATEST).contains(secs))
    }

    /// Its own, and then the library's.
    pub fn choices(&self) -> Vec<Choice> {
        let character = self.model.as_ref().map(|it| &it.character);
        let of_model = character.iter().flat_map(|it| it.clips()).map(String::as_str);
        let own = self.sprite.into_iter().flat_map(SpriteClips::names).chain(of_model);
        let borrowed = character.iter().flat_map(|it| it.borrowed_clips()).map(String::as_str);
        [self.listed(own, ""), self.listed(borrowed, "library")].concat()
    }

    /// Those that the sequence cues and `listed` lacks: clips of other files, or all if it is the game that plays them.
    pub fn cued_besides(&self, listed: &[Choice]) -> Vec<Choice> {
        let cues = self.sequence().actors.iter().flat_map(|actor| &actor.cues);
        let is_new = |anim: &&str| {
            listed.iter().all(|it| it.text != *anim)
                && (listed.is_empty() || self.secs(anim).is_some())
        };
        self.listed(cues.map(|cue| cue.anim.as_str()).filter(is_new), "")
    }

    fn listed<'b>(&self, names: impl Iterator<Item = &'b str>, source: &str) -> Vec<Choice> {
        let mut names: Vec<_> = names.collect();
        names.sort_by_cached_key(|name| (name.to_lowercase(), *name));
        names.dedup();
        let choice = |name: &str| {
            let length = self.secs(name).map(|secs| match secs < SHORTEST {
                true => "pose".into(),
                false => format!("{} s", Unit::digits((secs * 100.0).round() / 100.0)),
            });
            let parts = [source.to_owned()].into_iter().filter(|it| !it.is_empty()).chain(length);
            Choice { text: name.into(), hint: Vec::from_iter(parts).join("  ·  ") }
        };
        names.into_iter().map(choice).collect()
    }

    /// Whether it ends far from where it began, as a fall does.
    fn ends_elsewhere(&self, anim: &str) -> bool {
        let moved = |actor: &Actor| {
            let (act, height) = (actor.act(self.world, anim)?, actor.character.height()?);
            Some(act.eye_shift(0.0).distance(act.eye_shift(act.secs)) / height)
        };
        self.model.as_ref().and_then(moved).is_some_and(|share| share > SAME_POSE)
    }

    /// A cue of `actor`, whose animations these are, that plays `anim` through from `start`.
    pub fn new_cue(&self, actor: &str, start: f32, anim: &str) -> ActorCue {
        let (mut cue, secs) = (ActorCue::at(start, NEW_CLIP, anim), self.secs(anim));
        cue.duration = natural_length(&cue, secs);
        cue.once = self.ends_elsewhere(anim);
        let Some(model) = self.model.as_ref().filter(|_| secs.is_some()) else { return cue };
        let (sequence, fade) = (self.sequence(), tidy(FADE.min(cue.duration / 4.0)));
        let is_under = |it: &Legwork| {
            [start, start.midpoint(cue.end())].iter().any(|&t| it.is_on(sequence, t))
        };
        if Legwork::of(sequence, actor).iter().any(is_under)
            && model.character.nodes_of(BodyPart::UpperBody).contains(&true)
        {
            cue.part = BodyPart::UpperBody;
        }
        cue.fades(fade, fade)
    }

    /// `old` with another animation. What the designer has not changed follows that.
    pub fn replaced(&self, old: &ActorCue, anim: &str) -> ActorCue {
        let mut cue = ActorCue { anim: anim.into(), ..old.clone() };
        let Some(secs) = self.secs(anim).filter(|_| anim != old.anim) else { return cue };
        if old.once == self.ends_elsewhere(&old.anim) {
            cue.once = self.ends_elsewhere(anim);
        }
        if cue.from >= secs {
            cue.from = 0.0;
        }
        if has_natural_length(self.sequence(), old, self.secs(&old.anim)) {
            cue.duration = natural_length(&cue, Some(secs));
        }
        cue
    }
}

/// Seconds in which `cue` plays the rest of an animation of `secs`. A pose, or one of unknown length, gets those of any new clip.
pub fn natural_length(cue: &ActorCue, secs: Option<f32>) -> f32 {
    let rest = |secs: f32| (secs - cue.from % secs) / cue.usable_speed();
    let rest = secs.filter(|secs| *secs >= SHORTEST).map(rest).map(tidy);
    rest.filter(|rest| rest.is_normal()).unwrap_or(NEW_CLIP)
}

pub fn has_natural_length(sequence: &SequenceAsset, cue: &ActorCue, secs: Option<f32>) -> bool {
    (cue.duration - natural_length(cue, secs)).abs() < one_frame(sequence) / 2.0
}
