//! Sitting, kneeling, lying and leaning. Each lasts until the actor gets up, or walks.

use bevy::prelude::*;

use super::{
    clips::PoseClips,
    doing::{Done, Omission},
    items::Item,
    script::{Pace, Posture, Spot},
    seats::Sitting,
    spells::Spell,
    staging::{SceneState, Stager},
    step::FocusKind,
};
use crate::{
    actors::{Reach, Sit, Walk, sit::GETTING_UP},
    sequence::{ActorCue, TargetRef},
    set::EntityId,
    staging::recipes::rounded,
};

/// Seconds in which a body comes up that has no clip for it, and in which a hand leaves what it leans on.
const RISING: f32 = 1.0;
const LETTING_GO: f32 = 0.5;

#[derive(Clone, Default)]
pub(super) enum Stance {
    #[default]
    Standing,
    Seated(Sitting),
    Posed(Posture, PoseClips),
    Leaning(Reach),
    /// In a pose that an earlier take has left.
    Left,
}

impl Stance {
    pub fn is_flat(&self) -> bool {
        matches!(self, Self::Posed(posture, _) if posture.is_flat())
    }
}

/// How an actor is, besides where.
#[derive(Clone)]
pub(super) struct Bearing {
    pub stance: Stance,
    /// Whether it has turned its back, and so does not turn to talk.
    pub is_averted: bool,
    /// Whether it has left, or has yet to enter.
    pub is_absent: bool,
    /// What it has last walked to, while it is still there.
    pub beside: Option<EntityId>,
    /// Where it came from, while it is on a bed.
    pub way_down: Option<Vec3>,
}

impl Bearing {
    const fn in_stance(stance: Stance) -> Self {
        Self { stance, is_averted: false, is_absent: false, beside: None, way_down: None }
    }
}

/// When a stance began: its step's place in the scene, and seconds into that.
#[derive(Clone, Copy, Default)]
pub(super) struct Since {
    step: usize,
    secs: f32,
    /// Whether it was so as the scene opened.
    is_carried_over: bool,
}

impl Stager<'_> {
    pub fn bearing(&self, who: EntityId) -> &Bearing {
        static USUAL: Bearing = Bearing::in_stance(Stance::Standing);
        static LEFT: Bearing = Bearing::in_stance(Stance::Left);
        let first = if self.entity(who).left_pose.is_some() { &LEFT } else { &USUAL };
        self.bearings.get(&who).unwrap_or(first)
    }

    pub fn bearing_mut(&mut self, who: EntityId) -> &mut Bearing {
        let first = self.bearing(who).clone();
        self.bearings.entry(who).or_insert(first)
    }

    pub fn stance(&self, who: EntityId) -> &Stance {
        &self.bearing(who).stance
    }

    /// Whether `who` is there, and alive.
    pub fn can_listen(&self, who: EntityId) -> bool {
        !self.bearing(who).is_absent && !matches!(self.stance(who), Stance::Posed(Posture::Dead, _))
    }

    /// It begins after what `who` is doing.
    pub fn take_stance(&mut self, who: EntityId, stance: Stance, state: &mut SceneState) {
        let since = Since { step: state.steps.len(), secs: state.free_at(who), ..default() };
        state.since.insert(who, since);
        self.bearing_mut(who).stance = stance;
    }

    /// Shows each stance that was taken before the scene opened.
    pub fn resume_stances(&mut self, state: &mut SceneState) {
        for (&who, bearing) in &self.bearings {
            state.since.insert(who, Since { is_carried_over: true, ..default() });
            match &bearing.stance {
                // The `Sit` puts it in its place.
                Stance::Seated(_) => {
                    let role = self.placing(&self.body(who)).role();
                    state.next.items.retain(|item| item.role() != role);
                }
                Stance::Posed(_, clips) => {
                    state.next.items.push(self.cue_of(who, clips.held.clone()))
                }
                _ => {}
            }
        }
    }

    /// The clip that has kept `who` in its stance, for the step at `step` to end. With `goes_on`, it does not get up.
    fn spell(
        &self,
        who: EntityId,
        step: usize,
        goes_on: bool,
        state: &SceneState,
    ) -> Option<Spell> {
        let (since, name) = (state.since.get(&who)?, Some(self.name(who)));
        let item = match self.stance(who) {
            Stance::Seated(Sitting { sit, .. }) => {
                let (body, mut sit) = (self.body(who), Sit { ends_seated: goes_on, ..sit.clone() });
                if since.is_carried_over {
                    let ahead = TargetRef::Point(rounded(body.foot + body.front * 10.0));
                    sit = Sit { starts_seated: true, pace: None, ..sit.facing(ahead) };
                }
                Item::clip(name, since.secs, 0.0, &sit)
            }
            Stance::Leaning(reach) => {
                Item::clip(name, since.secs, 0.0, reach).fading(0.7, LETTING_GO)
            }
            _ => return None,
        };
        Some(Spell { item, steps: step.checked_sub(since.step)?, end: None })
    }

    /// Ends the clips of all stances with the scene. `goes_on` says that another scene may follow.
    pub fn close_stances(&mut self, goes_on: bool, state: &mut SceneState) {
        let Some(last) = state.steps.len().checked_sub(1) else { return };
        let open = self.bearings.keys().filter_map(|&who| self.spell(who, last, goes_on, state));
        let open: Vec<_> = open.collect();
        state.steps[last].spells.extend(open);
        for bearing in self.bearings.values_mut() {
            bearing.is_averted = false;
            if matches!(bearing.stance, Stance::Leaning(_)) {
                bearing.stance = Stance::Standing;
            }
        }
    }

    /// Has `who` come out of its stance, if it has one.
    pub fn rise(&mut self, who: EntityId, state: &mut SceneState) {
        let spell = self.spell(who, state.steps.len(), false, state);
        let stance = std::mem::take(&mut self.bearing_mut(who).stance);
        let idle = self.entity(who).character.as_ref().and_then(|it| it.idle());
        let cue = match stance {
            _ if !state.has_begun => return,
            Stance::Standing => return,
            Stance::Seated(_) | Stance::Leaning(_) => {
                let secs =
                    if matches!(stance, Stance::Seated(_)) { GETTING_UP } else { LETTING_GO };
                let end = state.free_at(who) + secs;
                state.next.spells.extend(spell.map(|spell| Spell { end: Some(end), ..spell }));
                return state.occupy(who, end);
            }
            Stance::Posed(_, clips) => clips
                .leaving
                .or_else(|| Some(ActorCue::at(0.0, RISING + 0.2, idle?).fades(RISING, 0.2))),
            Stance::Left => None,
        };
        let Some(cue) = cue else {
            // Any `Move` ends a pose that has stayed.
            let body = self.body(who);
            let stay =
                Walk::default().facing(TargetRef::Point(rounded(body.foot + body.front * 10.0)));
            return state.queue(who, Item::clip(Some(self.name(who)), 0.0, RISING / 2.0, &stay));
        };
        self.queue_cue(who, cue, state);
    }

    pub fn stand_up(&mut self, actor: EntityId, state: &mut SceneState) -> Result<Done, Omission> {
        if matches!(self.stance(actor), Stance::Standing) {
            return Err(self.omission(actor, "is standing already"));
        }
        self.rise(actor, state);
        self.get_down(actor, state);
        Ok(Done::Shown(FocusKind::Gesture, None))
    }

    pub fn assume(
        &mut self,
        actor: EntityId,
        posture: Posture,
        spot: Option<Spot>,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        let shown = Done::Shown(FocusKind::Gesture, None);
        if let Stance::Posed(own, _) = &mut self.bearing_mut(actor).stance
            && (*own == posture || own.is_flat() && posture.is_flat())
            && spot.is_none()
        {
            *own = posture;
            return Ok(shown);
        }
        let clips = PoseClips::of(self.entity(actor), posture).ok_or_else(|| {
            self.omission(actor, format!("has no animation for {}", posture.name()))
        })?;
        if clips.is_makeshift {
            let lack = format!(
                "has no animation for {}, so {:?} stands in",
                posture.name(),
                clips.held.anim
            );
            self.tell_lack(actor, &lack, state);
        }
        let bed = match spot {
            Some(Spot::On(bed)) => {
                Some(bed).filter(|&it| self.entity(it).stands_out() && !self.is_actor(it))
            }
            _ => None,
        };
        let is_on_it = bed.is_some_and(|bed| self.get_onto(actor, bed, &clips.held, state));
        if let Some(Spot::On(place) | Spot::By(place)) = spot.filter(|_| !is_on_it) {
            if self.bearing(actor).beside != Some(place) {
                self.walk(actor, place, Pace::Walking, state)?;
            }
            if bed.is_some() {
                let (what, place) = (posture.name(), self.quoted(place));
                self.tell(state, format!("{what} is staged beside {place}, and not on it"));
            }
        }
        let mut taking = clips.taking.clone();
        match (self.stance(actor), &mut taking[0]) {
            // One who is halfway down does not get up to fall.
            (Stance::Posed(..), first) if posture.is_flat() => {
                let skipped = if first.from == 0.0 { first.duration / 4.0 } else { 0.0 };
                first.duration -= skipped;
                (first.from, first.fade_in) = (first.from + skipped, first.duration.min(0.5));
            }
            _ => {
                self.rise(actor, state);
                if posture.is_flat() && !is_on_it {
                    self.make_room(actor, &clips.held, state);
                }
            }
        }
        for cue in taking.into_iter().filter(|_| state.has_begun).collect::<Vec<_>>() {
            self.queue_cue(actor, cue, state);
        }
        self.take_stance(actor, Stance::Posed(posture, clips), state);
        if posture.is_flat() {
            state.next.gazes.retain(|(gazer, _)| *gazer != actor);
        }
        Ok(shown)
    }
}
