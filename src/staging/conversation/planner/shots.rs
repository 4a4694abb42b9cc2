//! Choosing the next shot without knowing the next line.

use bevy::prelude::*;

use super::{Brief, Focus, Need};
use crate::{
    sequence::{Blend, SequenceAsset, Shot},
    set::EntityId,
    staging::{
        cinematography::{
            BROKEN_RULE, Blocking, CROWDED, JumpLimits, LineOfAction, Moment, Placed, Request,
            Sight, View,
        },
        recipes::Recipe::{self, CloseUp, Establishing, Medium, OverTheShoulder, TwoShot, Wide},
    },
};

/// Seconds of the sequence that is simulated at which every shot begins.
const START: f32 = 1.0;
const BLEND_IN: Blend = Blend { secs: 0.9, ease: EaseFunction::SmoothStep };
/// Seconds for which a shot that shows the next speaker is kept: of several people, and of that one.
const GROUP_SECS: f32 = 3.0;
const SINGLE_SECS: f32 = 9.0;
/// Seconds over which the first shot drifts.
const OPENING_SECS: f32 = 3.5;
/// Shots of one person after which both are shown again, and the next are of another size.
const EXCHANGE: usize = 6;
const SIZES: [Recipe; 3] = [OverTheShoulder, CloseUp, Medium];
/// The cost of a shot that is good enough to look no further, and the most that is looked for in each round.
const GOOD: f32 = 2.5;
const LIMITS: [f32; 3] = [7.0, 16.0, 28.0];
/// The cost of crossing the line of the exchange before, and of a way in from the gameplay camera that is not clear.
const OLD_LINE: f32 = 6.0;
const NO_WAY_IN: f32 = 2.5;
/// The cost of showing no face for all the time that people are on their way, and the moments by which that is judged.
const FACELESS: f32 = 9.0;
const GLIMPSES: usize = 5;
/// The cost of standing where a turn or a gesture may swing a sword.
const IN_REACH: f32 = 8.0;
/// A jump cut is looked for in a picture this wide, since that holds the most people.
const WIDE_SCREEN: f32 = 2.4;

/// A shot of a conversation. `P` is how it knows a person.
#[derive(Clone)]
pub(in super::super) struct Setup<P = EntityId> {
    pub shot: Shot,
    recipe: Recipe,
    /// `None` once they have left.
    subject: Option<P>,
    is_group: bool,
    /// How many shots of one person have followed each other, and how many such runs came before.
    singles: usize,
    runs: usize,
}

impl<P> Setup<P> {
    pub fn recast<Q>(self, key: impl Fn(P) -> Option<Q>) -> Setup<Q> {
        let Self { shot, recipe, subject, is_group, singles, runs } = self;
        Setup { shot, recipe, subject: subject.and_then(key), is_group, singles, runs }
    }
}

pub(in super::super) struct Filmed {
    pub setup: Setup,
    /// Seconds for which it will have been on screen at the cut.
    pub age: f32,
}

pub(in super::super) struct Camera {
    pub aspect: f32,
    /// `None` while the gameplay camera or a cutscene has the picture.
    pub filmed: Option<Filmed>,
    /// Whom the moment before was about.
    pub earlier: Option<Focus>,
    /// Where the gameplay camera is.
    pub home: Option<Vec3>,
    pub blends_in: bool,
    pub has_passed_over: bool,
}

pub(in super::super) enum Verdict {
    Keep,
    Cut(Box<Setup>),
    /// Nothing is clear.
    Gameplay,
}

/// A shot to try, and how much worse it is than the first choice.
struct Wish {
    recipe: Recipe,
    focus: Focus,
    others: Vec<EntityId>,
    cost: f32,
}

struct Found {
    placed: Placed,
    wish: Wish,
}

struct Cutter<'a> {
    brief: &'a Brief,
    camera: &'a Camera,
    blocking: &'a Blocking<'a>,
    moment: Moment<'a>,
    /// What is on screen at the cut.
    view: Option<View>,
    /// The moments of those who are still on their way.
    walking: Vec<Moment<'a>>,
}

/// What the camera is to do, and the share of its way home that is to be left out. `walks` has the steps that begin with the shot.
pub(super) fn film(brief: &Brief, camera: &Camera, walks: Option<&Blocking>) -> (Verdict, f32) {
    let set = brief.reading.set();
    let looks = SequenceAsset { tracks: brief.gazes(1000.0).collect(), ..default() };
    let blocking = Blocking::with_figures(&set, &looks, (0..brief.reading.people.len()).collect());
    let view =
        camera.filmed.as_ref().and_then(|it| blocking.view_of(&it.setup.shot, START + it.age));
    let walking = walks
        .filter(|_| brief.need == Need::Marks)
        .map_or_else(Vec::new, |it| it.moments(&(0.0..it.secs()), true));
    let cutter =
        Cutter { brief, camera, blocking: &blocking, moment: blocking.at(START), view, walking };
    let verdict = cutter.decide();
    let shown = match &verdict {
        Verdict::Keep => view,
        Verdict::Cut(setup) => blocking.view_of(&setup.shot, setup.shot.end()),
        Verdict::Gameplay => None,
    };
    (
        verdict,
        shown.zip(camera.home).map_or(0.0, |(view, home)| cutter.clear_from(view.eye(), home)),
    )
}

impl Cutter<'_> {
    fn decide(&self) -> Verdict {
        let Some(focus) = self.filmable(self.brief.focus) else { return self.or_gameplay(None) };
        let Some(Filmed { setup, age }) = &self.camera.filmed else {
            let pinned = match self.brief.need {
                Need::WayHome | Need::Reaction => return Verdict::Keep,
                Need::Subject { pinned, .. } => pinned,
                _ => None,
            };
            let found = pinned.and_then(|it| self.best(self.pinned(it, focus), None));
            let of_others = || self.others(focus).find_map(|it| self.opening(it));
            return self.or_gameplay(found.or_else(|| self.opening(focus)).or_else(of_others));
        };
        let side = self.side_of(focus);
        let found = match self.brief.need {
            Need::WayHome => return Verdict::Keep,
            Need::Marks => self.best(self.groups(focus, Wide), side),
            Need::Reaction => {
                let listener =
                    focus.reversed().filter(|it| self.is_seen(it.subject) && !setup.is_group);
                let found = listener.and_then(|it| self.best(self.singles(it), self.side_of(it)));
                return found
                    .filter(|it| !it.is_group())
                    .map_or(Verdict::Keep, |it| self.cut_to(it));
            }
            Need::Watch
                if self.is_clear() && setup.subject.is_some_and(|it| self.has_most_of(it)) =>
            {
                return Verdict::Keep;
            }
            Need::Watch => self.best(self.singles(focus), side),
            Need::Subject { pinned: Some(recipe), .. } => {
                if (setup.recipe, setup.subject) == (recipe, Some(focus.subject))
                    && self.shows(focus.subject)
                {
                    return Verdict::Keep;
                }
                let found = self.best(self.pinned(recipe, focus), side);
                found.or_else(|| {
                    (!self.shows(focus.subject)).then(|| self.best(self.singles(focus), side))?
                })
            }
            Need::Subject { is_brief, .. } => {
                let is_fresh = *age < if setup.is_group { GROUP_SECS } else { SINGLE_SECS };
                let is_theirs = setup.is_group || setup.subject == Some(focus.subject);
                let is_aside = is_brief && !self.camera.has_passed_over && self.shows_anybody();
                if is_aside || is_fresh && is_theirs && self.shows(focus.subject) {
                    return Verdict::Keep;
                }
                self.best(self.singles(focus), side)
            }
        };
        match found {
            Some(found) => self.cut_to(found),
            None if self.shows_anybody() => Verdict::Keep,
            None => self.or_gameplay(
                self.others(focus).find_map(|it| self.best(self.singles(it), self.side_of(it))),
            ),
        }
    }

    /// All but the subject of `focus`, as they listen. Somebody's face is better than none.
    fn others(&self, focus: Focus) -> impl Iterator<Item = Focus> {
        let others = self.cast().filter(move |&it| it != focus.subject);
        others.map(move |subject| Focus { subject, other: Some(focus.subject) })
    }

    fn or_gameplay(&self, found: Option<Found>) -> Verdict {
        let is_on_gameplay = self.camera.filmed.is_none() && self.camera.blends_in;
        found.map_or(if is_on_gameplay { Verdict::Keep } else { Verdict::Gameplay }, |it| {
            self.cut_to(it)
        })
    }

    fn cut_to(&self, found: Found) -> Verdict {
        let (is_group, Found { placed, wish }) = (found.is_group(), found);
        let (singles, runs) =
            self.camera.filmed.as_ref().map_or((0, 0), |it| (it.setup.singles, it.setup.runs));
        let (singles, runs) =
            if is_group { (0, runs + usize::from(singles > 0)) } else { (singles + 1, runs) };
        let blend_in = (self.way_in(&placed) == Some(true)).then_some(BLEND_IN);
        let subject = &self.blocking.set.entity(wish.focus.subject).name;
        let name = Some(if is_group {
            wish.recipe.name().into()
        } else {
            format!("{}: {subject}", wish.recipe.name())
        });
        let shot = Shot { name, blend_in, ..placed.shot };
        Verdict::Cut(
            Setup {
                shot,
                recipe: wish.recipe,
                subject: Some(wish.focus.subject),
                is_group,
                singles,
                runs,
            }
            .into(),
        )
    }

    fn is_seen(&self, id: EntityId) -> bool {
        self.brief.parts[id].is_seen
    }

    fn cast(&self) -> impl Iterator<Item = EntityId> {
        (0..self.brief.parts.len()).filter(|&it| self.is_seen(it))
    }

    /// `focus`, or the other way round if there is nothing to see of its subject.
    fn filmable(&self, focus: Focus) -> Option<Focus> {
        let anybody = self.cast().map(|subject| Focus { subject, other: Some(focus.subject) });
        [focus]
            .into_iter()
            .chain(focus.reversed())
            .chain(anybody)
            .find(|it| self.is_seen(it.subject))
    }

    /// Whether the camera on screen is in nothing.
    fn is_clear(&self) -> bool {
        self.view.is_some_and(|view| self.moment.has_room(view.eye(), 0.1))
    }

    fn shows(&self, id: EntityId) -> bool {
        self.view.is_some_and(|view| {
            self.moment.shows_face(&view, &self.moment.body(id), self.camera.aspect)
        }) && self.is_clear()
    }

    /// As [`Self::shows`], with leeway, so that a sway brings no cut.
    fn has_most_of(&self, id: EntityId) -> bool {
        let (body, aspect) = (self.moment.body(id), self.camera.aspect);
        self.view.is_some_and(|view| {
            self.moment.sight(&view, &body, aspect) == Sight::InView
                && self.moment.sight_of_most(&view, &body, aspect) == Sight::InView
                && self.moment.foreground(&view, &body, aspect).is_none_or(|it| it.0 <= CROWDED)
        })
    }

    fn shows_anybody(&self) -> bool {
        self.cast().any(|it| self.shows(it))
    }

    fn line(&self, focus: Focus) -> Option<LineOfAction> {
        Some(LineOfAction(
            self.moment.body(focus.subject).foot,
            self.moment.body(focus.other?).foot,
        ))
    }

    /// The side of the line of `focus` that the camera is on.
    fn side_of(&self, focus: Focus) -> Option<f32> {
        Some(self.line(focus)?.side(self.view?.eye()).signum())
    }

    fn pinned(&self, recipe: Recipe, focus: Focus) -> Vec<Wish> {
        let others =
            Vec::from_iter(focus.other.filter(|&it| recipe.takes_two() && self.is_seen(it)));
        vec![Wish { recipe: recipe.or_medium(others.is_empty()), focus, others, cost: 0.0 }]
    }

    /// Shots that show who is there, from `widest` on.
    fn groups(&self, focus: Focus, widest: Recipe) -> Vec<Wish> {
        let all: Vec<_> = self.cast().filter(|&it| it != focus.subject).collect();
        let other = Vec::from_iter(focus.other.filter(|&it| self.is_seen(it)));
        let mut wishes = vec![(widest, all.clone(), 0.0)];
        wishes.extend((widest != Wide).then(|| (Wide, all.clone(), 3.0)));
        wishes.extend((all != other).then(|| (Wide, other.clone(), 5.0)));
        wishes.extend((!other.is_empty()).then_some((TwoShot, other, 6.0)));
        wishes.extend([(Wide, Vec::new(), 8.0), (Medium, Vec::new(), 10.0)]);
        wishes
            .into_iter()
            .map(|(recipe, others, cost)| Wish { recipe, focus, others, cost })
            .collect()
    }

    /// Shots of the subject's face. The first is of the size that the one before it had.
    fn singles(&self, focus: Focus) -> Vec<Wish> {
        let setup = self.camera.filmed.as_ref().map(|it| &it.setup);
        let of_run = SIZES[setup.map_or(0, |it| it.runs) % SIZES.len()];
        let wanted = match setup.filter(|it| !it.is_group && SIZES.contains(&it.recipe)) {
            None => of_run,
            // A second shot of the same face must be of another size.
            Some(it) if it.subject == Some(focus.subject) && self.brief.need != Need::Watch => {
                if it.recipe == CloseUp { Medium } else { CloseUp }
            }
            Some(it) => it.recipe,
        };
        let is_worn = setup.is_some_and(|it| it.singles >= EXCHANGE)
            && matches!(self.brief.need, Need::Subject { .. });
        let cost = |recipe: Recipe| match recipe {
            TwoShot if is_worn => -4.0,
            _ if recipe == wanted => 0.0,
            Medium | OverTheShoulder if wanted != CloseUp => 2.0,
            Medium | OverTheShoulder | CloseUp => 5.0,
            TwoShot => 6.0,
            _ => 9.0,
        };
        let all = [OverTheShoulder, Medium, CloseUp, TwoShot, Wide].into_iter();
        let wishes = all.flat_map(|it| {
            self.pinned(it, focus).into_iter().filter(move |wish| wish.recipe == it)
        });
        let mut wishes: Vec<_> = wishes.map(|it| Wish { cost: cost(it.recipe), ..it }).collect();
        wishes.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        wishes
    }

    /// A shot that shows the place, from the side of the line on which both faces can be filmed later.
    fn opening(&self, focus: Focus) -> Option<Found> {
        let trouble = |side: f32| {
            let faces =
                [Some((focus, side)), focus.reversed().map(|it| (it, -side))].into_iter().flatten();
            let cost = |(focus, side): (Focus, f32)| {
                let wish = Wish { recipe: Medium, focus, others: Vec::new(), cost: 0.0 };
                self.place(&wish, Some(side), LIMITS[0]).map_or(2.0 * LIMITS[0], |it| it.cost)
            };
            let is_home = self
                .line(focus)
                .zip(self.camera.home)
                .is_some_and(|(line, home)| line.side(home) * side > 0.0);
            faces.filter(|it| self.is_seen(it.0.subject)).map(cost).sum::<f32>()
                + f32::from(!is_home)
        };
        let mut sides = [1.0, -1.0].map(|side| (trouble(side), side));
        sides.sort_by(|a, b| a.0.total_cmp(&b.0));
        // One who has yet to come over would walk into an empty picture.
        let is_coming = |id| {
            self.walking
                .first()
                .is_some_and(|it| it.body(id).foot.distance(self.moment.body(id).foot) > 0.3)
        };
        let waiting = focus.reversed().filter(|it| {
            is_coming(focus.subject) && !is_coming(it.subject) && self.is_seen(it.subject)
        });
        let (focus, sign) = waiting.map_or((focus, 1.0), |it| (it, -1.0));
        let mut tries = [
            Some((focus, sign)),
            focus.reversed().filter(|it| self.is_seen(it.subject)).map(|it| (it, -sign)),
        ]
        .into_iter()
        .flatten();
        tries.find_map(|(focus, sign)| {
            sides.iter().find_map(|(_, side)| {
                self.best(self.groups(focus, Establishing), Some(side * sign))
            })
        })
    }

    /// The cheapest of `wishes`, which are in order of cost.
    fn best(&self, mut wishes: Vec<Wish>, side: Option<f32>) -> Option<Found> {
        // Only the gameplay camera is worse than the last.
        for limit in LIMITS.into_iter().take(if self.view.is_some() { 2 } else { 3 }) {
            let mut best = None::<(f32, usize, Placed)>;
            for (place, wish) in wishes.iter().enumerate() {
                let room = best.as_ref().map_or(limit, |it| (it.0 - wish.cost - GOOD).min(limit));
                if let Some(placed) = (room > 0.0).then(|| self.place(wish, side, room)).flatten() {
                    best = Some((wish.cost + placed.cost, place, placed));
                }
            }
            if let Some((_, place, placed)) = best {
                return Some(Found { placed, wish: wishes.swap_remove(place) });
            }
        }
        None
    }

    fn place(&self, wish: &Wish, side: Option<f32>, limit: f32) -> Option<Placed> {
        let secs =
            if let Need::Subject { secs, .. } = self.brief.need { secs } else { OPENING_SECS };
        let Focus { subject, other } = wish.focus;
        let request = Request {
            others: wish.others.clone(),
            attention: other.map(|it| self.moment.body(it).face),
            side: self.line(wish.focus).zip(side),
            needs_face: !matches!(wish.recipe, Recipe::Orbit | Recipe::Follow | Recipe::FlyIn),
            ..Request::new(wish.recipe, subject, START..START + secs, self.camera.aspect)
        };
        self.blocking.place(&request, limit, |placed| self.objection(placed))
    }

    /// What it costs to go to `placed` from what is on screen.
    fn objection(&self, placed: &Placed) -> f32 {
        let view = self.blocking.view(&placed.baked, START);
        let last = self.blocking.view(&placed.baked, placed.shot.end());
        let is_walked_into =
            |it: &Moment| [view, last].iter().any(|view| it.figure_at(view.eye(), 0.25).is_some());
        if self.walking.iter().any(is_walked_into) {
            return f32::INFINITY;
        }
        let is_in_reach =
            [view, last].iter().any(|it| self.moment.is_in_reach_of_props(it.eye(), None));
        let flaws = FACELESS * self.faceless_share(placed) + IN_REACH * f32::from(is_in_reach);
        let Some(before) = &self.view else {
            return flaws + NO_WAY_IN * f32::from(self.way_in(placed) == Some(false));
        };
        let is_jump = self.cast().any(|it| {
            JumpLimits::PLACED.is_jump([before, &view], self.moment.body(it).face, WIDE_SCREEN)
        });
        let crosses = |focus: Option<Focus>| {
            focus
                .and_then(|it| self.line(it))
                .is_some_and(|it| it.is_crossed([before.eye(), view.eye()], 0.0))
        };
        flaws
            + BROKEN_RULE * f32::from(is_jump || crosses(Some(self.brief.focus)))
            + OLD_LINE * f32::from(crosses(self.camera.earlier))
    }

    /// The share of the time that people are on their way in which `placed` shows no face.
    fn faceless_share(&self, placed: &Placed) -> f32 {
        let glimpses =
            self.walking.iter().rev().step_by(self.walking.len().div_ceil(GLIMPSES).max(1));
        let seen = glimpses.filter(|it| it.t >= BLEND_IN.secs).map(|moment| {
            let view = self.blocking.view(&placed.baked, START + moment.t);
            self.cast().any(|it| moment.shows_face(&view, &moment.body(it), self.camera.aspect))
        });
        let (all, faceless) =
            seen.fold((0.0, 0.0), |sum, it| (sum.0 + 1.0, sum.1 + f32::from(!it)));
        faceless / f32::max(all, 1.0)
    }

    /// Whether the camera can glide to `placed`. `None` unless it is to come from the gameplay camera.
    fn way_in(&self, placed: &Placed) -> Option<bool> {
        let home =
            self.camera.home.filter(|_| self.camera.filmed.is_none() && self.camera.blends_in)?;
        let eye = self.blocking.view(&placed.baked, START + BLEND_IN.secs / 2.0).eye();
        let setting_off = self.walking.iter().take(1 + (BLEND_IN.secs / 0.2) as usize);
        Some(
            [&self.moment]
                .into_iter()
                .chain(setting_off)
                .all(|it| self.clear_in(it, eye, home) == 0.0),
        )
    }

    fn clear_from(&self, eye: Vec3, home: Vec3) -> f32 {
        self.clear_in(&self.moment, eye, home)
    }

    /// The share of the way from `eye` to `home` after which nothing is near it.
    fn clear_in(&self, moment: &Moment, eye: Vec3, home: Vec3) -> f32 {
        const STEPS: u8 = 16;
        /// Metres.
        const ROOM: f32 = 0.15;
        // A first-person camera is inside the player, and any may be close to a wall.
        let own = moment.figure_at(home, ROOM);
        let point = |step: u8| eye.lerp(home, f32::from(step) / f32::from(STEPS));
        let is_barred = |step: &u8| {
            let (from, to) = (point(*step - 1), point(*step));
            let across = (to - from).cross(Vec3::Y).normalize_or_zero();
            let grazes = |side: Vec3| {
                self.blocking.is_scenery_between(
                    from + side * ROOM / 2.0,
                    to + side * ROOM / 2.0,
                    None,
                )
            };
            // The scenery is the same at every moment.
            let sides = [Vec3::ZERO, across, -across, Vec3::Y, Vec3::NEG_Y].into_iter();
            let sides = sides.take(if *step < STEPS { 5 } else { 1 });
            std::ptr::eq(moment, &self.moment) && { sides }.any(grazes)
                || moment.figure_near(from, to, ROOM, own).is_some()
                || *step < STEPS && moment.is_in_reach_of_props(to, Some(0))
        };
        (1..=STEPS)
            .rfind(is_barred)
            .map_or(0.0, |step| (f32::from(step + 1) / f32::from(STEPS)).min(1.0))
    }
}

impl Found {
    fn is_group(&self) -> bool {
        !SIZES.contains(&self.wish.recipe) && !self.wish.others.is_empty()
            || matches!(self.wish.recipe, Establishing | Wide)
    }
}
