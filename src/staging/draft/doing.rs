//! Staging the actions of one step. Each actor does its own one after another.

use bevy::prelude::*;

use super::{
    clips::{self, GESTURE},
    items::Item,
    script::{Action, Entry, Event, Timing, Verb, excerpt},
    staging::{SceneState, Stager},
    stances::Stance,
    step::{Focus, FocusKind},
};
use crate::{
    exchange::interchange::Notice,
    sequence::{ActorCue, BodyPart, Marker, TargetRef},
    set::EntityId,
};

/// Seconds that a step goes on after its last action.
const SETTLING: f32 = 0.2;
/// Seconds beyond which the walk to some business is filmed as a walk.
const LONG_WALK: f32 = 2.0;
/// Entries that are looked through for what an actor does next.
const LOOKAHEAD: usize = 8;

/// Why an action is left out.
pub(super) struct Omission(pub String);

/// What an action has come to.
pub(super) enum Done {
    /// With what it is aimed at.
    Shown(FocusKind, Option<EntityId>),
    /// It needs no time of its own: the next action does it too, or it is so already.
    Passed,
}

/// Seconds from the start of a step.
#[derive(Clone, Copy, Default)]
pub(super) struct Busy {
    pub until: f32,
    /// The start and the end of its last walk.
    pub walk: Option<[f32; 2]>,
}

impl SceneState {
    /// When `who` has done all that the step has given it so far.
    pub fn free_at(&self, who: EntityId) -> f32 {
        self.busy.get(&who).map_or(0.0, |it| it.until)
    }

    /// Keeps `words` that are not staged as a marker. A later draft could not tell two alike from each other.
    pub fn mark(&mut self, words: &str) {
        if !self
            .next
            .items
            .iter()
            .any(|it| matches!(it, Item::Marker(marker) if marker.name == words))
        {
            self.next.items.push(Item::Marker(Marker::at(0.0, words)));
        }
    }

    pub fn occupy(&mut self, who: EntityId, until: f32) {
        let own = self.busy.entry(who).or_default();
        own.until = own.until.max(until);
    }

    /// Adds `item`, which starts at 0, after what `who` is doing.
    pub fn queue(&mut self, who: EntityId, item: Item) {
        let item = item.shifted(self.free_at(who));
        self.occupy(who, item.end());
        self.next.items.push(item);
    }
}

impl Stager<'_> {
    /// Adds the clips of `actions`, which `entry` asks for, and gives their seconds. `None` if there is nothing to see.
    pub fn perform(
        &mut self,
        actions: &[Action],
        entry: &Entry,
        later: &[Entry],
        state: &mut SceneState,
    ) -> Option<f32> {
        let mut coming = later.iter().take(LOOKAHEAD).map(|it| &it.event);
        let coming = match coming.find(|it| !matches!(it, Event::Unclear)) {
            Some(Event::Do(actions)) => &actions[..],
            _ => &[],
        };
        // A gesture is laid over a walk, whichever was written first.
        let mut actions: Vec<_> = actions.iter().collect();
        actions.sort_by_key(|it| {
            it.timing == Timing::Meanwhile && matches!(it.verb, Verb::Perform(..))
        });
        let mut is_shown = false;
        for (index, &action) in actions.iter().enumerate() {
            let mut own = actions[index + 1..].iter().copied().chain(coming);
            let next = own
                .find(|it| it.actor == action.actor && !matches!(it.verb, Verb::Show(_)))
                .filter(|_| state.has_begun);
            match self.act(action, next.map(|it| &it.verb), state) {
                Ok(Done::Shown(kind, toward)) => {
                    let subject = Some(action.actor);
                    state.next.focus = Focus { kind, subject, toward, is_intense: false };
                    let walk = state.busy.get(&action.actor).and_then(|it| it.walk);
                    state.next.arrival =
                        walk.filter(|[from, to]| to - from > LONG_WALK).map(|it| it[1]);
                    is_shown = true;
                }
                Ok(Done::Passed) => {}
                Err(Omission(cause)) => {
                    let words = excerpt(&entry.text);
                    self.tell(state, format!("{cause}, so this is left out: {words:?}"));
                    state.mark(&entry.text);
                }
            }
        }
        let ends = state.busy.values().map(|it| it.until + SETTLING);
        ends.chain(is_shown.then_some(0.0)).reduce(f32::max)
    }

    /// `next` is what the actor does straight afterward.
    fn act(
        &mut self,
        &Action { actor, ref verb, timing }: &Action,
        next: Option<&Verb>,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        if !matches!(verb, Verb::Perform(_, None) | Verb::Show(_) | Verb::Enter { .. }) {
            self.bearing_mut(actor).is_averted = false;
        }
        if !matches!(verb, Verb::Exit { .. } | Verb::Enter { .. }) {
            self.bring_back(actor, state);
        }
        match *verb {
            Verb::GoTo { goal, pace } => self.go_to(actor, goal, pace, next, state),
            Verb::Enter { door, pace } => self.enter(actor, door, pace, next, state),
            Verb::Exit { door, pace } => self.exit(actor, door, pace, state),
            Verb::Step(stride, other) => self.step(actor, stride, other, state),
            Verb::Climb { on, slope, pace } => self.climb(actor, on, slope, pace, next, state),
            Verb::LookAt(target) => Ok(self.look(actor, target, 60.0, state)),
            Verb::TurnTo(target) => Ok(self.look(actor, target, 1.0, state)),
            Verb::TurnRound(other) => self.turn_round(actor, other, state),
            Verb::TurnAway(other) => self.turn_away(actor, other, state),
            Verb::Perform(ref clip, toward) => self.gesture(actor, clip, toward, timing, state),
            Verb::Show(feeling) => {
                state.next.show(actor, feeling);
                Ok(if timing == Timing::Next {
                    Done::Shown(FocusKind::Look, None)
                } else {
                    Done::Passed
                })
            }
            Verb::Sit(spot) => self.sit(actor, spot, state),
            Verb::StandUp => self.stand_up(actor, state),
            Verb::Assume(posture, spot) => self.assume(actor, posture, spot, state),
            Verb::Lean(thing) => self.lean(actor, thing, state),
            Verb::PickUp(prop) => self.pick_up(actor, prop, state),
            Verb::PutDown { prop, onto } => self.put_down(actor, prop, onto, state),
            Verb::Drop(prop) => self.drop_prop(actor, prop, state),
            Verb::Give { prop, to } => self.give(actor, prop, to, state),
            Verb::Touch(thing) => self.touch(actor, thing, state),
            Verb::Open(thing) => self.work(actor, thing, &["open", "opening"], state),
            Verb::Close(thing) => self.work(actor, thing, &["close", "closing", "shut"], state),
            Verb::Point(target) => self.point(actor, target, state),
        }
    }

    /// Lists `cause` for the line that is being staged.
    pub fn tell(&mut self, state: &SceneState, cause: String) {
        self.notices.push(Notice { line: state.line, cause });
    }

    /// Lists what `actor` lacks, unless that has been.
    pub fn tell_lack(&mut self, actor: EntityId, lack: &str, state: &SceneState) {
        let cause = format!("{} {lack}", self.quoted(actor));
        if self.notices.iter().all(|said| said.cause != cause) {
            self.tell(state, cause);
        }
    }

    /// Its name, for a notice.
    pub fn quoted(&self, id: EntityId) -> String {
        format!("{:?}", self.entity(id).name)
    }

    pub fn omission(&self, id: EntityId, cause: impl std::fmt::Display) -> Omission {
        Omission(format!("{} {cause}", self.quoted(id)))
    }

    /// Has `who` look at `target` throughout the step, and at nothing else.
    pub fn gaze(&self, who: EntityId, target: EntityId, state: &mut SceneState) {
        state.next.gazes.retain(|(gazer, _)| *gazer != who);
        // A gaze takes the body to be upright.
        state.next.gazes.extend((!self.stance(who).is_flat()).then_some((who, target)));
    }

    /// The body turns too, if `target` is more than `degrees` round.
    pub fn look(
        &mut self,
        actor: EntityId,
        target: EntityId,
        degrees: f32,
        state: &mut SceneState,
    ) -> Done {
        self.turn(actor, target, degrees, state);
        self.gaze(actor, target, state);
        state.next.secs = state.next.secs.max(GESTURE);
        Done::Shown(FocusKind::Look, Some(target))
    }

    pub fn cue_of(&self, actor: EntityId, cue: ActorCue) -> Item {
        Item::Cue(TargetRef::Entity(self.name(actor)), cue)
    }

    /// Queues a cue of the whole body. One that travels does so only where there is room.
    pub fn queue_cue(&mut self, actor: EntityId, mut cue: ActorCue, state: &mut SceneState) {
        let (entity, body) = (self.entity(actor), self.body(actor));
        let character = entity.character.as_deref();
        if entity.animations.is_none() && character.is_some() {
            let lack = format!(
                "has no clips in this set, so the game must have one called {:?}",
                cue.anim
            );
            self.tell_lack(actor, &lack, state);
        }
        if let Some((own, travel)) = character.and_then(|it| Some((it, it.act(&cue.anim)?.travel?)))
        {
            let carried =
                |t| travel.carried(cue.played(t, travel.secs()), own.scale(entity.transform()));
            let change = carried(0.0).inverse() * carried(cue.duration);
            let [way, front] = [change.translation.into(), change.rotation * Vec3::NEG_Z]
                .map(|own: Vec3| body.in_world(own));
            match self.free_way(actor, way, state) {
                Some(feet) => self.put(actor, feet[feet.len() - 1], front),
                None => cue.in_place = true,
            }
        }
        state.queue(actor, self.cue_of(actor, cue));
    }

    pub fn has_upper_body(&self, actor: EntityId) -> bool {
        let character = self.entity(actor).character.as_ref();
        character.is_none_or(|it| it.nodes_of(BodyPart::UpperBody).contains(&true))
    }

    fn gesture(
        &mut self,
        actor: EntityId,
        clip: &str,
        toward: Option<EntityId>,
        timing: Timing,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        let (entity, cue) = (self.entity(actor), clips::whole(self.entity(actor), clip));
        let is_of_arms = self.has_upper_body(actor) && !clips::needs_legs(clip);
        let walks_from = state.busy.get(&actor).and_then(|it| Some(it.walk?[0]));
        toward.into_iter().for_each(|target| self.gaze(actor, target, state));
        if let Some(start) = walks_from.filter(|_| is_of_arms && timing == Timing::Meanwhile) {
            let item = self.cue_of(actor, cue.on(BodyPart::UpperBody)).shifted(start + SETTLING);
            state.occupy(actor, item.end());
            state.next.items.push(item);
            return Ok(Done::Shown(FocusKind::Walk, toward));
        }
        if is_of_arms && !matches!(self.stance(actor), Stance::Standing) {
            state.queue(actor, self.cue_of(actor, cue.on(BodyPart::UpperBody)));
        } else {
            self.rise(actor, state);
            toward.into_iter().for_each(|target| self.turn(actor, target, 35.0, state));
            // A door that opens does not fall shut.
            let stays = cue.once && clips::changes_thing(clip);
            self.queue_cue(actor, if stays { clips::lasting(entity, clip) } else { cue }, state);
        }
        Ok(Done::Shown(FocusKind::Gesture, toward))
    }
}
