//! Blocking the actors: their turns and walks.

use bevy::prelude::*;

use super::{
    doing::{Done, Omission},
    furniture::Sort,
    items::Item,
    script::{Pace, Stride, Surface, Verb},
    staging::{SceneState, Stager, on_grid},
    stances::Stance,
    step::FocusKind,
    ways::corners,
};
use crate::{
    actors::{Sit, Stand, Walk},
    character::{Character, Gait, RUN, WALK},
    sequence::TargetRef,
    set::EntityId,
    staging::{
        cinematography::Body,
        recipes::{rounded, rounded_number},
    },
};

/// Seconds.
const TURN: f32 = 0.6;

/// In heights of the actor: a step back or forward, and a few steps away.
const STEP: f32 = 0.45;
const FEW_STEPS: f32 = 1.5;

/// In heights of the walker for each second. A clip that is slower than this is hurried, by this factor at most.
const SLOWEST_PACE: f32 = 0.5;
const MOST_HURRY: f32 = 1.6;

/// What somebody is to face.
pub(super) struct Aim {
    target: TargetRef,
    point: Vec3,
}

impl Aim {
    pub fn at(point: Vec3) -> Self {
        Self { target: TargetRef::Point(rounded(point)), point }
    }

    /// On along the end of `way`.
    pub fn onward(way: &[Vec3]) -> Self {
        let (before, end) = (way[way.len().saturating_sub(3)], way[way.len() - 1]);
        Self::at(end + (end - before).with_y(0.0).normalize_or_zero() * 10.0)
    }
}

impl Stager<'_> {
    pub fn aim_at(&self, id: EntityId) -> Aim {
        Aim { target: TargetRef::Entity(self.name(id)), point: self.body(id).foot }
    }

    /// Notes that `actor` has come to stand there.
    pub fn put(&mut self, actor: EntityId, foot: Vec3, front: Vec3) {
        let body = self.body(actor);
        if foot != body.foot {
            let bearing = self.bearing_mut(actor);
            (bearing.beside, bearing.way_down) = (None, None);
        }
        self.bodies.insert(actor, Body { front, ..body.moved_by(foot - body.foot) });
    }

    /// A clip that puts `body` where it is, from wherever the game has it.
    pub fn placing(&self, body: &Body) -> Item {
        let walk = Walk::to(self.walk_point(body, body.foot))
            .facing(TargetRef::Point(rounded(body.foot + body.front * 10.0)));
        Item::clip(Some(self.name(body.id)), 0.0, 0.0, &walk)
    }

    /// Clips that keep each of `cast` in place for `secs`, unless one of `items` has them already.
    pub fn holding(&self, cast: &[EntityId], secs: f32, items: &[Item]) -> Vec<Item> {
        let is_moved = |name: &String| {
            let mut walks = items.iter().filter(|it| {
                (it.is_clip_of::<Walk>() || it.is_clip_of::<Sit>()) && it.start() <= 0.0
            });
            walks.any(|it| matches!(it, Item::Clip(track, _) if track.entity_name() == Some(name)))
        };
        let free = cast.iter().map(|&id| self.name(id)).filter(|name| !is_moved(name));
        free.map(|name| Item::clip(Some(name), 0.0, secs, &Stand::default())).collect()
    }

    /// A clip that turns the whole of `who` toward `aim`, if that is more than `degrees` round and it is on its feet.
    fn turning(&mut self, who: EntityId, aim: Aim, degrees: f32) -> Option<Item> {
        let body = Some(self.body(who)).filter(|_| matches!(self.stance(who), Stance::Standing))?;
        let front = (aim.point - body.foot).with_y(0.0).try_normalize()?;
        (front.dot(body.front) < ops::cos(degrees.to_radians())).then(|| {
            // One who takes steps needs longer to turn right round.
            let steps = self.entity(who).character.as_ref().is_some_and(|it| it.walk().is_some());
            let secs = if steps && front.dot(body.front) < -0.2 { 1.0 } else { TURN };
            self.put(who, body.foot, front);
            Item::clip(Some(self.name(who)), 0.0, secs, &Walk::default().facing(aim.target))
        })
    }

    pub fn turn_toward(&mut self, who: EntityId, aim: Aim, degrees: f32, state: &mut SceneState) {
        if let Some(turn) = self.turning(who, aim, degrees) {
            state.queue(who, if state.has_begun { turn } else { turn.ending_at(0.0) });
        }
    }

    /// Has `who` turn, after what else it does in the step.
    pub fn turn(&mut self, who: EntityId, at: EntityId, degrees: f32, state: &mut SceneState) {
        self.turn_toward(who, self.aim_at(at), degrees, state);
    }

    /// Has `who` turn as the last step ends, so that a shot of them need not swing round with them.
    pub fn turn_beforehand(
        &mut self,
        who: EntityId,
        at: EntityId,
        degrees: f32,
        state: &mut SceneState,
    ) {
        let Some(last) = state.steps.last_mut() else { return self.turn(who, at, degrees, state) };
        let Some(turn) = self.turning(who, self.aim_at(at), degrees) else { return };
        let free_at = state.last_busy.get(&who).map_or(0.0, |it| it.until);
        let start = free_at.max(last.secs - turn.end());
        last.secs = on_grid(last.secs.max(start + turn.end()));
        last.items.push(turn.shifted(start));
    }

    /// Has `actor` turn to `other`, or else right round.
    pub fn turn_round(
        &mut self,
        actor: EntityId,
        other: Option<EntityId>,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        let body = self.body(actor);
        let is_unfaced = |&it: &EntityId| {
            (self.body(it).foot - body.foot).normalize_or_zero().dot(body.front) < 0.7
        };
        match other.filter(|&it| self.can_listen(it)).filter(is_unfaced) {
            Some(other) => Ok(self.look(actor, other, 1.0, state)),
            None => self.turn_back_on(actor, None, state),
        }
    }

    /// As [`Self::turn_back_on`], and it stays so while it talks.
    pub fn turn_away(
        &mut self,
        actor: EntityId,
        other: Option<EntityId>,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        let done = self.turn_back_on(actor, other, state)?;
        self.bearing_mut(actor).is_averted = true;
        Ok(done)
    }

    /// Has `actor` turn its back on `other`, or else on what it faces.
    fn turn_back_on(
        &mut self,
        actor: EntityId,
        other: Option<EntityId>,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        if matches!(self.stance(actor), Stance::Leaning(_)) {
            self.rise(actor, state);
        } else if !matches!(self.stance(actor), Stance::Standing) {
            return Err(self.omission(actor, "is not on its feet to turn"));
        }
        let away = -self.way_toward(actor, other);
        self.turn_toward(actor, Aim::at(self.body(actor).foot + away * 10.0), 1.0, state);
        Ok(Done::Shown(FocusKind::Gesture, None))
    }

    /// The level way from `actor` to `other`, or else ahead.
    fn way_toward(&self, actor: EntityId, other: Option<EntityId>) -> Vec3 {
        let body = self.body(actor);
        let way = other.map(|it| (self.body(it).foot - body.foot).with_y(0.0));
        way.and_then(Vec3::try_normalize).unwrap_or(body.front)
    }

    pub fn step(
        &mut self,
        actor: EntityId,
        stride: Stride,
        other: Option<EntityId>,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        let (ahead, height) = (self.way_toward(actor, other), self.body(actor).height);
        let heights = match stride {
            Stride::Back => -STEP,
            Stride::Forward => STEP,
            Stride::Away => -FEW_STEPS,
        };
        let way = self.open_way(actor, ahead * heights * height, state);
        let way = way.ok_or_else(|| self.omission(actor, "has no room for that"))?;
        let aim =
            if stride == Stride::Away { Aim::onward(&way) } else { Aim::at(way[0] + ahead * 10.0) };
        let walk = Walk { backward: stride == Stride::Back, ..self.walk_along(actor, &way, None) };
        self.queue_walk(actor, walk, &way, aim, Pace::Walking, state);
        self.bearing_mut(actor).is_averted = stride == Stride::Away;
        Ok(Done::Shown(
            if stride == Stride::Away { FocusKind::Walk } else { FocusKind::Gesture },
            other,
        ))
    }

    /// What a `Move` must say for the feet of `body` to be at `foot`.
    fn walk_point(&self, body: &Body, foot: Vec3) -> Vec3 {
        let (entity, rest) = (self.entity(body.id), self.scenery.body(body.id, 0.0));
        let above_feet =
            rest.pose.translation.y - rest.foot.y - entity.figure.origin_height.unwrap_or(0.0);
        rounded(foot + Vec3::Y * above_feet)
    }

    /// Metres per second that the walk and the run of `actor` were made for.
    pub fn speeds(&self, actor: EntityId) -> [f32; 2] {
        let entity = self.entity(actor);
        entity.figure.speeds(entity.character.as_deref(), entity.transform())
    }

    /// Whether the feet of `actor` say how fast that gait is.
    fn is_measured(&self, actor: EntityId, gait: fn(&Character) -> Option<&Gait>) -> bool {
        let entity = self.entity(actor);
        entity.figure.walk_speed.is_none()
            && entity.character.as_deref().and_then(gait).and_then(Gait::speed).is_some()
    }

    /// Metres per second.
    pub fn speed(&self, actor: EntityId, pace: Pace) -> f32 {
        let [walking, running] = self.speeds(actor);
        let brisk = (SLOWEST_PACE * self.body(actor).height).min(MOST_HURRY * walking);
        match pace {
            Pace::Running => running,
            _ => walking.max(if self.is_measured(actor, Character::walk) { brisk } else { 0.1 }),
        }
    }

    /// Gives `walk` the clip of `actor` for that pace.
    fn choose_gait(&mut self, actor: EntityId, pace: Pace, walk: &mut Walk, state: &SceneState) {
        if let Some(lack) =
            self.entity(actor).character.as_deref().and_then(Character::lack_of_walk)
        {
            self.tell_lack(actor, lack, state);
        }
        if let Some(known) = self.animation(actor, WALK) {
            walk.anim = known;
        }
        if let Some(run) = self.animation(actor, RUN).filter(|_| pace == Pace::Running) {
            let is_known = self.is_measured(actor, Character::run);
            (walk.anim, walk.anim_speed) = (run, (!is_known).then(|| self.speed(actor, pace)));
        }
    }

    /// A walk to where `way` ends. If that is `before` somebody, it is so wherever the game has them by then.
    fn walk_along(&self, actor: EntityId, way: &[Vec3], before: Option<EntityId>) -> Walk {
        let (body, foot, mut walk) = (self.body(actor), way[way.len() - 1], Walk::default());
        let has_ground = self.ground_under(body.foot + Vec3::Y * 0.1, body.height, actor).is_some();
        let is_level = |it: &Body| (it.pose.translation.y - body.pose.translation.y).abs() < 0.05;
        // Playback finds the way again, from wherever the game has the walker.
        match before.map(|it| self.body(it)).filter(|it| has_ground || is_level(it)) {
            _ if way.iter().all(|it| *it == foot) => {}
            Some(there) => {
                let apart = rounded_number(foot.xz().distance(there.foot.xz()));
                walk = walk.then_to_entity(self.name(there.id)).stopping_short(apart);
            }
            None => walk = walk.then_to(self.walk_point(&body, foot)),
        }
        walk.via = corners(way, body.height).map(|it| self.walk_point(&body, it)).collect();
        // A line that bends on toward the other would stop somewhere else.
        if walk.stop_short > 0.0 && !walk.via.is_empty() {
            walk.via.push(self.walk_point(&body, foot));
        }
        walk
    }

    /// Has `actor` get up if it must, and make `walk`, which is along `way`.
    fn queue_walk(
        &mut self,
        actor: EntityId,
        walk: Walk,
        way: &[Vec3],
        aim: Aim,
        pace: Pace,
        state: &mut SceneState,
    ) {
        let (mut walk, foot) = (walk.facing(aim.target), way[way.len() - 1]);
        self.choose_gait(actor, pace, &mut walk, state);
        self.rise(actor, state);
        let metres: f32 = way.array_windows().map(|[from, to]| from.distance(*to)).sum();
        let secs = on_grid((metres / self.speed(actor, pace) + walk.ease).max(TURN));
        let start = state.free_at(actor);
        let clip = Item::clip(
            Some(self.name(actor)),
            0.0,
            if state.has_begun { secs } else { 0.0 },
            &walk,
        );
        state.queue(actor, clip);
        state.busy.entry(actor).or_default().walk = Some([start, start + secs]);
        let front = (aim.point - foot).with_y(0.0).normalize_or(self.body(actor).front);
        self.put(actor, foot, front);
    }

    /// Has `actor` walk `way`, which may end `before` somebody.
    pub fn follow(
        &mut self,
        actor: EntityId,
        way: &[Vec3],
        aim: Aim,
        before: Option<EntityId>,
        pace: Pace,
        state: &mut SceneState,
    ) {
        self.queue_walk(actor, self.walk_along(actor, way, before), way, aim, pace, state);
    }

    pub fn walk(
        &mut self,
        actor: EntityId,
        goal: EntityId,
        pace: Pace,
        state: &mut SceneState,
    ) -> Result<(), Omission> {
        let way = self
            .way_to(actor, self.goal(actor, goal), state)
            .map_err(|_| self.no_way(actor, goal))?;
        let before = self.body(goal).is_person.then_some(goal);
        self.follow(actor, &way, self.aim_at(goal), before, pace, state);
        self.bearing_mut(actor).beside = Some(goal);
        Ok(())
    }

    /// A walk to `goal` that ends where the `next` action needs the actor.
    pub fn go_to(
        &mut self,
        actor: EntityId,
        goal: EntityId,
        pace: Pace,
        next: Option<&Verb>,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        if let (Some(&Verb::Sit(spot)), Pace::Walking) = (next, pace)
            && !matches!(self.stance(actor), Stance::Seated(_))
            && self.sits_by(actor, spot, goal, state)
        {
            self.bearing_mut(actor).beside = Some(goal);
            return Ok(Done::Passed);
        }
        let is_there = |&it: &EntityId| {
            let (area, foot) = (self.footprint(goal), self.body(it).foot);
            it == goal
                || area.gap(foot.xz()) <= 1e-3 && (area.bottom..area.top + 0.5).contains(&foot.y)
        };
        let handled = match next {
            Some(Verb::PutDown { onto: Surface::Nearest, .. }) => {
                Some(goal).filter(|&it| Sort::Table.has(self.entity(it)))
            }
            _ => next.and_then(Verb::handled),
        };
        let handled = handled.map(|it| self.carrier(it).map_or(it, |held| held.by));
        let handled = handled.filter(|&it| it != actor).filter(is_there);
        if handled.is_none_or(|it| self.come_within_reach(actor, it, pace, state).is_err())
            && let Err(Omission(cause)) = self.walk(actor, goal, pace, state)
        {
            self.tell(state, format!("{cause}, so this walk is left out"));
            return Ok(if state.has_begun {
                self.look(actor, goal, 60.0, state)
            } else {
                Done::Passed
            });
        }
        Ok(Done::Shown(FocusKind::Walk, Some(goal)))
    }
}
