//! Entrances and exits. Somebody who is not in the scene is hidden, from one cut to another.

use bevy::prelude::*;

use super::{
    doing::{Done, Omission},
    furniture::Sort,
    items::Item,
    moves::Aim,
    script::{Event, Pace, Scene, Verb},
    spells::Spell,
    staging::{SceneState, Stager, takes_time},
    step::FocusKind,
};
use crate::{
    set::{
        EntityId,
        navigation::{Footprint, Goal},
    },
    tracks::Property,
};

/// In heights of the actor: how far off a door is looked for, and within what it is at the door already.
const FARTHEST: f32 = 12.0;
const AT_DOOR: f32 = 2.0;
/// In the same: how far it comes in with nowhere to go, and how far it goes off with no door.
const COMING_IN: f32 = 1.2;
const GOING_OFF: f32 = 3.0;

/// Doors that are tried.
const MOST_TRIED: usize = 3;

/// Whether the first that `scene` shows of `actor` is an entrance, and something has happened before that.
fn enters_late(scene: &Scene, actor: EntityId) -> bool {
    let mut has_begun = false;
    for entry in &scene.entries {
        let first = match &entry.event {
            Event::Do(actions) => actions.iter().find(|it| it.actor == actor).map(Some),
            Event::Say(all) => {
                let own = all.iter().find(|it| it.speaker == Some(actor) && !it.is_off_screen);
                own.map(|it| it.actions.first())
            }
            _ => None,
        };
        if let Some(first) = first {
            return has_begun && first.is_some_and(|it| matches!(it.verb, Verb::Enter { .. }));
        }
        has_begun |= takes_time(&entry.event);
    }
    false
}

impl Stager<'_> {
    /// Notes who is away as `scene` opens: those who have yet to enter, and those who have left and are not in it.
    pub fn open_absences(&mut self, scene: &Scene, state: &mut SceneState) {
        for &actor in &state.cast {
            self.bearing_mut(actor).is_absent = enters_late(scene, actor);
        }
        state.hidden_since.extend(self.absent().map(|who| (who, 0)));
    }

    pub fn absent(&self) -> impl Iterator<Item = EntityId> {
        self.bearings.iter().filter(|(_, it)| it.is_absent).map(|(who, _)| *who)
    }

    /// The clips that have hidden `who` and what it carries since the step at `since`, for the one at `step` to end.
    fn hiding(&self, who: EntityId, [since, step]: [usize; 2], end: Option<f32>) -> Vec<Spell> {
        let hidden = Property::new("Visibility").key(0.0, false).restored();
        let props = self.carried.iter().filter(|it| it.by == who).map(|it| it.prop);
        let spell = |id| {
            // With a fade, however short, the game's own value comes back.
            let item = Item::clip(Some(self.name(id)), 0.0, 0.0, &hidden).fading(0.0, 0.001);
            Some(Spell { item, steps: step.checked_sub(since)?, end })
        };
        [who].into_iter().chain(props).filter_map(spell).collect()
    }

    /// Ends all hiding with the scene.
    pub fn close_absences(&self, state: &mut SceneState) {
        let Some(last) = state.steps.len().checked_sub(1) else { return };
        for (&who, &since) in &state.hidden_since {
            state.steps[last].spells.extend(self.hiding(who, [since, last], None));
        }
    }

    /// Shows `who` again from this step on, if it is away. Says whether it was hidden throughout the last.
    pub fn bring_back(&mut self, who: EntityId, state: &mut SceneState) -> bool {
        self.bearing_mut(who).is_absent = false;
        let step = state.steps.len();
        let Some(since) = state.hidden_since.remove(&who).filter(|since| *since < step) else {
            return false;
        };
        let spells = self.hiding(who, [since, step - 1], None);
        state.steps[step - 1].spells.extend(spells);
        state.next.cuts_in = true;
        true
    }

    /// `door`, or else the nearest that `actor` can get to, with the way there.
    fn way_out(
        &self,
        actor: EntityId,
        door: Option<EntityId>,
        state: &SceneState,
    ) -> Option<(EntityId, Vec<Vec3>)> {
        let body = self.body(actor);
        let distance = |door| {
            Some(self.body(door).foot.distance(body.foot)).filter(|it| *it < FARTHEST * body.height)
        };
        let doors =
            door.map_or_else(|| self.furniture().nearest(Sort::Door, distance), |it| vec![it]);
        doors.into_iter().take(MOST_TRIED).find_map(|door| {
            // A door's mesh often has the wall round it, and the opening is in the middle.
            let (area, depth) = (self.footprint(door), self.entity(door).size().min_element());
            let foot = area.middle.extend(area.bottom).xzy();
            let thing = Footprint::column(foot, depth / 2.0, area.top - area.bottom);
            let (floor, gap) =
                (self.floor_of(door, thing, actor), self.walker_size(actor).standoff());
            Some((door, self.way_to(actor, Goal::Beside { thing, floor, gap }, state).ok()?))
        })
    }

    /// The level way from `actor` to the others who are there.
    fn toward_others(&self, actor: EntityId, state: &SceneState) -> Option<Vec3> {
        let others = state.cast.iter().filter(|&&it| it != actor && !self.bearing(it).is_absent);
        let ways = others.map(|&it| (self.body(it).foot - self.body(actor).foot).with_y(0.0));
        ways.sum::<Vec3>().try_normalize()
    }

    pub fn enter(
        &mut self,
        actor: EntityId,
        door: Option<EntityId>,
        pace: Pace,
        next: Option<&Verb>,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        let is_first = matches!(&state.steps[..], [only] if only.focus.kind == FocusKind::Opening);
        let is_unseen = self.bring_back(actor, state) || is_first;
        let (mark, found) = (self.body(actor), self.way_out(actor, door, state));
        let inward = match found {
            Some((door, way)) => {
                // Of several who come in together, the later are a little farther in.
                let is_free = |it: &&Vec3| {
                    state.entered_at.iter().all(|other| other.distance(**it) > 3.0 * mark.radius)
                };
                let (foot, from) =
                    (*way.iter().rfind(is_free).unwrap_or(&way[0]), self.body(door).foot);
                state.entered_at.push(foot);
                let is_far = foot.distance(mark.foot) > AT_DOOR * mark.height;
                let inward = (if is_far { foot } else { mark.foot } - from)
                    .with_y(0.0)
                    .normalize_or(mark.front);
                if is_unseen && (is_far || !is_first) {
                    self.put_unseen(actor, if is_far { foot } else { mark.foot }, inward, state);
                } else if is_far {
                    self.tell_lack(
                        actor,
                        "is in the scene already, and so does not enter by the door",
                        state,
                    );
                }
                inward
            }
            None => {
                self.tell_lack(actor, "finds no door, and enters from where it stands", state);
                self.toward_others(actor, state).unwrap_or(mark.front)
            }
        };
        let goes_on = |next: &Verb| {
            next.is_walk() && !matches!(next, Verb::Step(..) | Verb::Exit { .. })
                || next.handled().is_some()
                || matches!(next, Verb::Sit(_))
        };
        if pace == Pace::Walking && next.is_some_and(goes_on) {
            return Ok(Done::Passed);
        }
        let is_moved = self.body(actor).foot != mark.foot;
        let to_mark = is_moved.then(|| self.way_to(actor, Goal::Place(mark.foot), state).ok());
        let way = to_mark
            .flatten()
            .or_else(|| self.open_way(actor, inward * COMING_IN * mark.height, state));
        if let Some(way) = way {
            let ahead = self.toward_others(actor, state).unwrap_or(inward);
            self.follow(actor, &way, Aim::at(way[way.len() - 1] + ahead * 10.0), None, pace, state);
        }
        Ok(Done::Shown(FocusKind::Walk, None))
    }

    /// Puts `actor` there from the start of the last step, in which it is hidden or the scene opens.
    fn put_unseen(&mut self, actor: EntityId, foot: Vec3, front: Vec3, state: &mut SceneState) {
        self.put(actor, foot, front);
        let placing = self.placing(&self.body(actor));
        if let Some(last) = state.steps.last_mut() {
            last.items.retain(|item| item.role() != placing.role());
            last.items.push(placing);
        }
    }

    pub fn exit(
        &mut self,
        actor: EntityId,
        door: Option<EntityId>,
        pace: Pace,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        if self.bearing(actor).is_absent {
            return Err(self.omission(actor, "has left already"));
        }
        match (self.way_out(actor, door, state), door) {
            (Some((door, way)), _) => {
                self.follow(actor, &way, Aim::at(self.body(door).foot), None, pace, state)
            }
            (None, Some(door)) => return Err(self.no_way(actor, door)),
            (None, None) => {
                let body = self.body(actor);
                let away = self.toward_others(actor, state).map_or(body.front, |it| -it);
                let way = self.open_way(actor, away * GOING_OFF * body.height, state);
                let way = way.ok_or_else(|| self.omission(actor, "finds no way out"))?;
                self.tell_lack(actor, "finds no door, and leaves by walking off", state);
                self.follow(actor, &way, Aim::onward(&way), None, pace, state);
            }
        }
        state.leaving.push(actor);
        Ok(Done::Shown(FocusKind::Walk, None))
    }

    /// Hides those who have left in the step that has just ended, with a cut.
    pub fn see_off(&mut self, state: &mut SceneState) {
        for who in std::mem::take(&mut state.leaving) {
            self.bearing_mut(who).is_absent = true;
            state.hidden_since.insert(who, state.steps.len());
            state.next.cuts_in = true;
        }
    }
}
