//! What actors do with their hands: going within reach of a thing, touching it, and pointing.

use bevy::prelude::*;

use super::{
    clips,
    doing::{Done, Omission},
    items::Item,
    moves::Aim,
    script::Pace,
    staging::{SceneState, Stager},
    stances::Stance,
    step::FocusKind,
};
use crate::{
    actors::Reach,
    sequence::TargetRef,
    set::{
        EntityId,
        navigation::{Footprint, Goal},
    },
    staging::recipes::rounded,
};

/// Seconds in which a hand goes out, and comes back.
const OUT: f32 = 0.7;
const BACK: f32 = 0.6;

/// In heights of the actor: the highest that a hand gets, and how much farther than the arm alone it gets by leaning.
const HIGHEST: f32 = 1.2;
const LEAN: f32 = 0.3;

pub(super) const ARMLESS: &str = "is no humanoid with arms, so it does not reach or point";

impl Stager<'_> {
    /// Metres from the shoulder of `actor` to its wrist. `None` unless it is a humanoid that can reach.
    pub fn arm(&self, actor: EntityId) -> Option<f32> {
        let entity = self.entity(actor);
        let character = entity.character.as_ref()?;
        let [left, right] = &character.anatomy.as_ref()?.arms;
        Some(left.as_ref().and(right.as_ref())?.length * character.scale(entity.transform()).y)
    }

    fn reach_of(&self, actor: EntityId) -> f32 {
        self.arm(actor).unwrap_or(0.3 * self.body(actor).height)
    }

    /// Has `actor` go as near to `target` as a hand needs, or turn to it.
    pub fn come_within_reach(
        &mut self,
        actor: EntityId,
        target: EntityId,
        pace: Pace,
        state: &mut SceneState,
    ) -> Result<(), Omission> {
        let (body, there, arm) = (self.body(actor), self.body(target), self.reach_of(actor));
        let (size, is_actor) = (self.walker_size(actor), self.is_actor(target));
        let (thing, gap) = match self.footprint(target) {
            own if is_actor => {
                let apart = 0.9 * (arm + self.reach_of(target));
                (own, (apart - own.radius).max(size.standoff()))
            }
            own if self.is_portable(target, actor) => {
                let origin = Vec3::from(there.pose.translation).with_y(own.bottom);
                (
                    Footprint::column(origin, 0.0, own.top - own.bottom),
                    (0.8 * arm).max(size.radius()),
                )
            }
            own => (own, size.standoff()),
        };
        let floor = self.floor_of(target, thing, actor);
        let gap_at = |foot: Vec3| match thing.floors(floor, size).contains(&foot.y) {
            true => thing.gap(foot.xz()),
            false => f32::MAX,
        };
        let is_standing = matches!(self.stance(actor), Stance::Standing);
        let is_behind = (there.foot - body.foot).with_y(0.0).dot(body.front) < -arm;
        let enough = if is_standing { gap + 0.2 * arm } else { gap.max(arm) + 0.5 * arm };
        let is_near = gap_at(body.foot) <= enough && (is_standing || !is_behind);
        let way = match is_near {
            true => vec![body.foot],
            false => (self.way_to(actor, Goal::Beside { thing, floor, gap }, state))
                .map_err(|_| self.no_way(actor, target))?,
        };
        let foot = way[way.len() - 1];
        if thing.bottom > foot.y + HIGHEST * body.height {
            return Err(self.omission(target, format!("is too high for {}", self.quoted(actor))));
        }
        // A long thing is faced squarely.
        let aim = match is_actor || thing.width() < body.height {
            true => self.aim_at(target),
            false => Aim::at(thing.nearest(foot.xz()).extend(foot.y).xzy()),
        };
        if gap_at(foot) < gap_at(body.foot) - 0.05 * body.height {
            self.follow(actor, &way, aim, is_actor.then_some(target), pace, state);
            self.bearing_mut(actor).beside = Some(target);
        } else if !is_near || is_standing {
            self.rise(actor, state);
            self.turn_toward(actor, aim, 25.0, state);
        }
        if !is_actor && thing.gap(foot.xz()) > enough.max(arm + LEAN * body.height) {
            let lack = format!("cannot get quite within reach of {}", self.quoted(target));
            self.tell_lack(actor, &lack, state);
        }
        Ok(())
    }

    /// A reach of a free hand, if `actor` can make one. If not, that is listed.
    fn reach(&mut self, actor: EntityId, to: TargetRef, state: &SceneState) -> Option<Reach> {
        if self.arm(actor).is_none() {
            self.tell_lack(actor, ARMLESS, state);
        }
        self.arm(actor).map(|_| Reach::to(to).with(self.free_hand(actor).unwrap_or_default()))
    }

    /// The hand is there for `secs`.
    fn queue_reach(&mut self, actor: EntityId, to: TargetRef, secs: f32, state: &mut SceneState) {
        if let Some(reach) = self.reach(actor, to, state) {
            let clip = Item::clip(Some(self.name(actor)), 0.0, OUT + secs + BACK, &reach);
            state.queue(actor, clip.fading(OUT, BACK));
        }
    }

    pub fn touch(
        &mut self,
        actor: EntityId,
        thing: EntityId,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        self.come_within_reach(actor, thing, Pace::Walking, state)?;
        self.queue_reach(actor, TargetRef::Entity(self.name(thing)), 0.5, state);
        self.gaze(actor, thing, state);
        Ok(Done::Shown(FocusKind::Business, Some(thing)))
    }

    /// Has `actor` put a hand to `thing`, which plays its clip that has one of `words` in its name.
    pub fn work(
        &mut self,
        actor: EntityId,
        thing: EntityId,
        words: &'static [&'static str],
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        self.come_within_reach(actor, thing, Pace::Walking, state)?;
        state.occupy(thing, state.free_at(actor) + OUT);
        match clips::find(self.entity(thing), &[words], &[]) {
            Some(clip) => {
                let cue = clips::lasting(self.entity(thing), clip);
                state.queue(thing, self.cue_of(thing, cue))
            }
            None => {
                let (thing, word) = (self.quoted(thing), words[0]);
                self.tell(
                    state,
                    format!("{thing} has no clip called {word:?}, so it is only touched"),
                );
            }
        }
        self.touch(actor, thing, state)
    }

    pub fn lean(
        &mut self,
        actor: EntityId,
        thing: EntityId,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        self.come_within_reach(actor, thing, Pace::Walking, state)?;
        let to = TargetRef::Entity(self.name(thing));
        if !matches!(self.stance(actor), Stance::Standing) {
            self.queue_reach(actor, to, 1.5, state);
        } else if let Some(reach) = self.reach(actor, to, state) {
            self.take_stance(actor, Stance::Leaning(reach), state);
            state.occupy(actor, state.free_at(actor) + OUT + 0.5);
        }
        Ok(Done::Shown(FocusKind::Gesture, Some(thing)))
    }

    pub fn point(
        &mut self,
        actor: EntityId,
        target: EntityId,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        self.turn(actor, target, 35.0, state);
        self.gaze(actor, target, state);
        // A hand would touch what is near, so it is sent far beyond.
        let (body, there) = (self.body(actor), self.body(target));
        let shoulder = body.head_at(body.proportions().chin);
        let way = (there.face - shoulder).normalize_or(body.front);
        self.queue_reach(
            actor,
            TargetRef::Point(rounded(shoulder + way * 10.0 * body.height)),
            1.0,
            state,
        );
        Ok(Done::Shown(FocusKind::Gesture, Some(target)))
    }
}
