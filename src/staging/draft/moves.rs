//! Blocking the actors: their turns, gestures and walks.

use bevy::prelude::*;

use super::{
    items::Item,
    script::{Action, Pace, Verb},
    staging::{SceneState, Stager, on_grid},
    step::{Focus, FocusKind},
};
use crate::{
    actors::{Stand, Walk},
    character::{Character, Gait, RUN, WALK},
    exchange::interchange::Notice,
    sequence::{ActorCue, TargetRef},
    set::{
        EntityId,
        navigation::{Errand, Footprint, Goal, NoWay, WalkerSize},
    },
    staging::{
        cinematography::Body,
        recipes::{rounded, rounded_number},
    },
};

/// Both of these are seconds.
const TURN: f32 = 0.6;
const GESTURE: f32 = 2.0;

/// In heights of the walker for each second. A clip that is slower than this is hurried, by this factor at most.
const SLOWEST_PACE: f32 = 0.5;
const MOST_HURRY: f32 = 1.6;

impl Stager<'_> {
    /// A clip that puts `body` where it is, from wherever the game has it.
    pub fn placing(&self, body: &Body) -> Item {
        let walk = Walk::to(self.walk_point(body, body.foot))
            .facing(TargetRef::Point(rounded(body.foot + body.front * 10.0)));
        Item::clip(Some(self.name(body.id)), 0.0, 0.0, &walk)
    }

    /// Clips that keep each of `cast` in place for `secs`, unless one of `items` has them already.
    pub fn holding(&self, cast: &[EntityId], secs: f32, items: &[Item]) -> Vec<Item> {
        let is_moved = |name: &String| {
            let mut walks = items.iter().filter(|it| it.is_clip_of::<Walk>() && it.start() <= 0.0);
            walks.any(|it| matches!(it, Item::Clip(track, _) if track.entity_name() == Some(name)))
        };
        let free = cast.iter().map(|&id| self.name(id)).filter(|name| !is_moved(name));
        free.map(|name| Item::clip(Some(name), 0.0, secs, &Stand::default())).collect()
    }

    /// A clip that turns the whole of `who` toward `at`, if that is more than `degrees` round.
    fn turning(&mut self, who: EntityId, at: EntityId, degrees: f32) -> Option<Item> {
        let body = self.body(who);
        let front = (self.body(at).foot - body.foot).with_y(0.0).try_normalize()?;
        (front.dot(body.front) < ops::cos(degrees.to_radians())).then(|| {
            let walk = Walk::default().facing(TargetRef::Entity(self.name(at)));
            // One who takes steps needs longer to turn right round.
            let steps = self.entity(who).character.as_ref().is_some_and(|it| it.walk().is_some());
            let secs = if steps && front.dot(body.front) < -0.2 { 1.0 } else { TURN };
            self.bodies.insert(who, Body { front, ..body });
            Item::clip(Some(self.name(who)), 0.0, secs, &walk)
        })
    }

    /// Has `who` turn as the step begins.
    pub fn turn(&mut self, who: EntityId, at: EntityId, degrees: f32, state: &mut SceneState) {
        state.next.items.extend(self.turning(who, at, degrees));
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
        let Some(turn) = self.turning(who, at, degrees) else { return };
        let end = |item: &Item| if let Item::Clip(_, clip) = item { clip.end() } else { 0.0 };
        let busy = last.items.iter().filter(|it| it.role() == turn.role()).map(end);
        let start = busy.fold(last.secs - end(&turn), f32::max).max(0.0);
        last.secs = on_grid(last.secs.max(start + end(&turn)));
        last.items.push(turn.shifted(start));
    }

    /// Adds the action's clips, and gives its seconds.
    pub fn act(
        &mut self,
        &Action { actor, ref verb }: &Action,
        line: usize,
        state: &mut SceneState,
    ) -> f32 {
        let (toward, secs) = match *verb {
            Verb::GoTo { goal, pace } => match self.walk(actor, goal, pace, line, state) {
                Some(secs) => (Some(goal), secs),
                None => return self.act(&Action { actor, verb: Verb::LookAt(goal) }, line, state),
            },
            Verb::LookAt(target) | Verb::TurnTo(target) => {
                let degrees = if matches!(verb, Verb::TurnTo(_)) { 1.0 } else { 60.0 };
                self.turn(actor, target, degrees, state);
                state.next.gazes.push((actor, target));
                (Some(target), GESTURE)
            }
            Verb::Perform(ref animation, toward) => {
                toward.into_iter().for_each(|target| self.turn(actor, target, 35.0, state));
                state.next.gazes.extend(toward.map(|target| (actor, target)));
                let cue = ActorCue::at(0.0, GESTURE, animation).fades(0.3, 0.3);
                state.next.items.push(Item::Cue(TargetRef::Entity(self.name(actor)), cue));
                (toward, GESTURE)
            }
        };
        let kind = match verb {
            Verb::GoTo { .. } => FocusKind::Walk,
            Verb::Perform(..) => FocusKind::Gesture,
            _ => FocusKind::Look,
        };
        state.next.focus = Focus { kind, subject: Some(actor), toward, is_intense: false };
        secs
    }

    /// What a `Move` must say for the feet of `body` to be at `foot`.
    fn walk_point(&self, body: &Body, foot: Vec3) -> Vec3 {
        let (entity, rest) = (self.entity(body.id), self.scenery.body(body.id, 0.0));
        let above_feet =
            rest.pose.translation.y - rest.foot.y - entity.figure.origin_height.unwrap_or(0.0);
        rounded(foot + Vec3::Y * above_feet)
    }

    /// The height of the first ground within `reach` metres under `point`.
    fn ground_under(&self, point: Vec3, reach: f32, walker: EntityId) -> Option<f32> {
        Some(
            point.y
                - reach
                    * self.scenery.cast_at_scenery(point, point - Vec3::Y * reach, Some(walker))?,
        )
    }

    /// Gives `walk` the clip of `actor` for that pace, and gives the metres per second.
    fn choose_gait(&mut self, actor: EntityId, pace: Pace, line: usize, walk: &mut Walk) -> f32 {
        let entity = self.entity(actor);
        let character = entity.character.as_deref();
        let [walking, running] = entity.figure.speeds(character, entity.transform());
        let is_measured = |gait: fn(&Character) -> Option<&Gait>| {
            character.and_then(gait).and_then(Gait::speed).is_some()
        };
        if let Some(lack) = character.and_then(Character::lack_of_walk) {
            let cause = format!("{:?} {lack}", entity.name);
            if self.notices.iter().all(|said| said.cause != cause) {
                self.notices.push(Notice { line, cause });
            }
        }
        if let Some(known) = self.animation(actor, WALK) {
            walk.anim = known;
        }
        if pace == Pace::Running {
            if let Some(run) = self.animation(actor, RUN) {
                let is_known = is_measured(Character::run) && entity.figure.walk_speed.is_none();
                (walk.anim, walk.anim_speed) = (run, (!is_known).then_some(running));
            }
            return running;
        }
        let may_hurry = is_measured(Character::walk) && entity.figure.walk_speed.is_none();
        let brisk = (SLOWEST_PACE * self.body(actor).height).min(MOST_HURRY * walking);
        walking.max(if may_hurry { brisk } else { 0.1 })
    }

    /// Where `body` is to stand, to be at `there`.
    fn goal(&self, body: &Body, there: &Body, size: WalkerSize) -> Goal {
        let (entity, height) = (self.entity(there.id), body.height);
        let spot = Footprint::column(there.foot, 0.0, there.height);
        let (thing, gap) = match entity.bounds {
            _ if there.is_person => {
                let thing = Footprint::column(there.foot, there.radius, there.height);
                (thing, (0.9 * height - there.radius).max(body.radius + 0.3 * height))
            }
            Some(bounds) if entity.stands_out() => {
                (Footprint::of_box(bounds, there.pose), 0.45 * height)
            }
            _ => (spot, 0.25 * height),
        };
        let thing = if there.has_mesh {
            thing
        } else {
            Footprint::column(there.pose.translation.into(), thing.radius, height)
        };
        let floor = thing
            .floor(there.pose.translation.y, |it| self.ground_under(it, 2.0 * height, body.id));
        let gap = if there.has_mesh { gap.max(size.standoff()) } else { gap };
        Goal::Beside { thing, floor: floor.unwrap_or(body.foot.y), gap }
    }

    /// The feet of `body` on its way to `there`, round the rest of `cast`.
    fn way(&self, body: &Body, there: &Body, cast: &[EntityId]) -> Result<Vec<Vec3>, NoWay> {
        let size = self.entity(body.id).walker_size();
        let ground = |foot: Vec3| {
            self.ground_under(foot + Vec3::Y * size.kerb(), 2.0 * size.kerb(), body.id)
        };
        let others = cast.iter().filter(|&&it| it != body.id).map(|&it| self.body(it));
        let others = others.map(|it| Footprint::column(it.foot, it.radius, it.height)).collect();
        // Feet that hover or sink a little keep doing so.
        let from = body.foot.with_y(ground(body.foot).unwrap_or(body.foot.y));
        let errand = Errand { size, from, goal: self.goal(body, there, size), others };
        let (mut navigator, level) = (self.scenery.navigator(), errand.straight());
        let (end, has_gaps) =
            (level[level.len() - 1], level.iter().any(|&it| ground(it).is_none()));
        let is_clear = errand.goal.is_reached(end, size)
            && navigator.is_good_end(size, end, errand.goal)
            && navigator.is_clear(&errand, &level, has_gaps);
        let way = match (!is_clear).then(|| navigator.find(&errand)) {
            Some(Ok(way)) => way,
            Some(Err(NoWay::Blocked)) => return Err(NoWay::Blocked),
            Some(Err(NoWay::Unknown)) | None => level,
        };
        let grounded = |foot: Vec3| foot.with_y(ground(foot).unwrap_or(foot.y)) + body.foot - from;
        Ok(way.into_iter().map(grounded).collect())
    }

    /// Adds the walk's clip, and gives its seconds. `None` if it is left out.
    fn walk(
        &mut self,
        actor: EntityId,
        goal: EntityId,
        pace: Pace,
        line: usize,
        state: &mut SceneState,
    ) -> Option<f32> {
        let (body, there) = (self.body(actor), self.body(goal));
        let Ok(way) = self.way(&body, &there, &state.cast) else {
            let (walker, place) = (self.name(actor), &self.entity(goal).name);
            let cause = format!("{walker:?} finds no way to {place:?}, so this walk is left out");
            self.notices.push(Notice { line, cause });
            return None;
        };
        let foot = way[way.len() - 1];
        let metres: f32 = way.array_windows().map(|[from, to]| from.distance(*to)).sum();
        // Playback finds the way again, from wherever the game has the walker.
        let mut walk = Walk::default().facing(TargetRef::Entity(self.name(goal)));
        let has_ground = self.ground_under(body.foot + Vec3::Y * 0.1, body.height, actor).is_some();
        let is_level = (there.pose.translation.y - body.pose.translation.y).abs() < 0.05;
        if metres > 0.0 && there.is_person && (is_level || has_ground) {
            // It ends before the other, wherever the game has them by then.
            let apart = rounded_number(foot.xz().distance(there.foot.xz()));
            walk = walk.then_to_entity(self.name(goal)).stopping_short(apart);
        } else if metres > 0.0 {
            walk = walk.then_to(self.walk_point(&body, foot));
        }
        walk.via = corners(&way, body.height).map(|it| self.walk_point(&body, it)).collect();
        // A line that bends on toward the other would stop somewhere else.
        if walk.stop_short > 0.0 && !walk.via.is_empty() {
            walk.via.push(self.walk_point(&body, foot));
        }
        let speed = self.choose_gait(actor, pace, line, &mut walk);
        let secs =
            if state.has_begun { on_grid((metres / speed + walk.ease).max(TURN)) } else { 0.0 };
        state.next.items.push(Item::clip(Some(self.name(actor)), 0.0, secs, &walk));
        let front = (there.foot - foot).with_y(0.0).normalize_or(body.front);
        self.bodies.insert(actor, Body { foot, face: body.face + foot - body.foot, front, ..body });
        Some(secs + 0.2)
    }
}

/// A few points between the ends of `way`, through which a smooth line keeps close to it. A straight way has none.
fn corners(way: &[Vec3], height: f32) -> impl Iterator<Item = Vec3> {
    /// In heights of the walker.
    const ASIDE: f32 = 0.04;
    const APART: f32 = 1.5;
    let is_straight = move |part: &[Vec3]| {
        let along = (part[part.len() - 1] - part[0]).xz().normalize_or_zero();
        part.iter().all(|it| along.perp_dot((it - part[0]).xz()).abs() < ASIDE * height)
    };
    let next = move |&from: &usize| {
        let is_near = |&to: &usize| {
            way[from].distance(way[to]) < APART * height && is_straight(&way[from..=to])
        };
        Some((from + 2..way.len()).take_while(is_near).last().unwrap_or(from + 1))
            .filter(|to| to + 1 < way.len())
    };
    std::iter::successors((!is_straight(way)).then_some(0), next).skip(1).map(|it| way[it])
}
