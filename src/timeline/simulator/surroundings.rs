//! What a motion finds round its target as it is worked out: the level, the other actors and the camera.

use bevy::prelude::*;

use super::{History, Motions, Simulator, Stage, unseen};
use crate::{
    base::hierarchy::{isometry, stance_in},
    character::{figure::level_angle, is_called_mark},
    set::navigation::{Errand, Footprint, Navigator, NoWay, WalkerSize},
    timeline::{
        PlacedClip, RoleId, Timeline,
        kind::{Landmark, Surroundings},
    },
};

/// Moments of a walk at which it is asked where another walker is.
const GLANCES: usize = 24;

/// Metres from a walk's ends beyond which, for each metre of the walker's height, nobody is in its way.
const EARSHOT: f32 = 20.0;

/// The stage as the clip at `index` takes over, which is at the end of `history`.
pub(super) struct Around<'a, S: Stage> {
    pub timeline: &'a Timeline,
    pub stage: &'a mut S,
    pub motions: &'a Motions,
    pub history: History<'a>,
    pub index: usize,
    pub target: Option<S::Thing>,
}

impl<S: Stage> Around<'_, S> {
    fn clip(&self) -> &PlacedClip {
        &self.timeline.clips.all[self.index]
    }

    /// At `t` seconds, going by the clips that began before.
    fn at(&self, t: f32) -> Simulator<'_, S> {
        let Self { timeline, motions, history, .. } = *self;
        let history = history.back_to(history.past.len(), t);
        Simulator { timeline, stage: &*self.stage, motions, history }
    }

    fn is_within(&self, part: Option<S::Thing>, whole: Option<S::Thing>) -> bool {
        let above = |thing: &_| self.stage.rest(*thing)?.parent;
        std::iter::successors(part, above).take(64).any(|it| Some(it) == whole)
    }

    /// What `role` takes up at `place`, if it is an actor who stands on its own feet.
    fn actor(&self, role: RoleId, place: GlobalTransform, own: WalkerSize) -> Option<Footprint> {
        let (clips, t) = (&self.timeline.clips, self.history.current.to);
        let all = clips.channels.motions.iter().map(|&(_, it)| &clips.all[it]);
        let mut own_plans = all.filter(|it| it.target == Some(role)).map(PlacedClip::plan);
        if self.timeline.rides(role, self.history, t).next().is_some() {
            return None;
        }
        // A skip does not see an extra's model, so that cannot count.
        if let Some(spawns) = clips.spawning.get(&role) {
            let is_there = |&it: &usize| (clips.all[it].start..clips.all[it].end).contains(&t);
            return (own_plans.any(|it| it.travels()) && spawns.iter().any(is_there))
                .then(|| Footprint::column(place.translation(), own.radius(), own.height()));
        }
        let thing = self.stage.thing(role);
        if self.is_within(thing, self.target) || self.is_within(self.target, thing) {
            return None;
        }
        // A prop is only dropped or cued.
        let acts = own_plans
            .filter_map(|it| it.motion.as_ref())
            .any(|it| !it.is_for_end && !it.is_of_cue());
        let character = self.stage.body(thing?).character;
        let is_actor = acts || character.as_ref().is_some_and(|it| it.is_somebody());
        Footprint::of_walker(character.as_deref(), || self.stage.extent(thing?), place)
            .filter(|_| is_actor)
    }

    /// When `role` next sets off, by a clip that has not been worked out yet.
    fn departure(&self, role: RoleId) -> f32 {
        let clips = &self.timeline.clips;
        let later = clips.channels.motions.iter().skip_while(|&&(_, it)| it != self.index);
        let mut later = later.map(|&(_, it)| &clips.all[it]);
        later
            .find(|it| it.target == Some(role) && it.plan().travels())
            .map_or(f32::MAX, |it| it.start)
    }

    /// Where `role` is in the way of a walk, whose straight line is `feet`.
    fn in_the_way(&self, role: RoleId, feet: &[Vec3], size: WalkerSize) -> Option<Footprint> {
        let (start, end) = (self.history.current.to, self.clip().end);
        let (first, last) =
            (self.at(start).place_of_role(role)?, self.at(end).place_of_role(role)?);
        let (from, to) = (*feet.first()?, *feet.last()?);
        let reach = from.distance(to) + EARSHOT * size.height();
        if [first, last].iter().all(|it| it.translation().distance(from) > reach) {
            return None;
        }
        let glance = |step: usize| {
            let t = start.lerp(end, step as f32 / GLANCES as f32);
            let place = if first == last { Some(last) } else { self.at(t).place_of_role(role) };
            let foot = feet[(feet.len() - 1) * step / GLANCES];
            place.map(|place| (place.translation().xz().distance(foot.xz()), t, place))
        };
        let (apart, t, met) =
            (0..=GLANCES).filter_map(glance).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let is_across = |it: &Footprint| feet.iter().any(|foot| it.gap(foot.xz()) < size.radius());
        let resting = self.actor(role, last, size)?;
        let is_met = match met == last {
            true => is_across(&resting),
            false => apart < resting.radius + size.radius(),
        };
        match is_met {
            true => self.actor(role, met, size).filter(|_| self.departure(role) > t),
            // It bears only on a way round something else.
            false => Some(resting).filter(|it| !is_across(it)),
        }
    }
}

impl<S: Stage> Surroundings for Around<'_, S> {
    fn ground(&mut self, point: Vec3, reach: f32) -> Option<f32> {
        self.stage.ground(point, reach, self.target)
    }

    fn landmark(&self, nth: usize, place: GlobalTransform) -> Landmark {
        let (clips, role) = (&self.timeline.clips, self.clip().entities[nth]);
        let mark = |stance| {
            let yaw = level_angle(stance_in(place.affine(), stance) * Vec3::NEG_Z);
            yaw.map_or(Landmark::Spot, |yaw| Landmark::Mark { yaw })
        };
        let named = &self.timeline.roles.all[role];
        if named.spawned_as.is_some() {
            let mut spawns = clips.spawning.get(&role).into_iter().flatten();
            let is_mark = spawns.any(|&it| clips.all[it].plan().is_mark);
            return if is_mark { mark(Quat::IDENTITY) } else { Landmark::Spot };
        }
        let Some(thing) = self.stage.thing(role).filter(|it| Some(*it) != self.target) else {
            return Landmark::Spot;
        };
        let (body, is_moved) =
            (self.stage.body(thing), clips.channels.moved_roles().any(|it| it == role));
        let character = body.character.as_deref();
        let person = character.filter(|it| it.is_somebody());
        if let Some(footprint) = person.and_then(|it| Footprint::of_character(it, place)) {
            return Landmark::Solid(footprint);
        } else if let Some(bounds) = self.stage.extent(thing) {
            return Landmark::Solid(Footprint::of_box(bounds, isometry(place)));
        }
        // Any empty has some rotation. One that was never turned only says where something is.
        let is_turned =
            self.stage.rest(thing).is_some_and(|it| !it.local.rotation.is_near_identity());
        let is_somebody =
            is_moved || body.is_loading || body.is_held || character.is_some_and(|it| it.is_flat);
        match !is_somebody && (is_turned || is_called_mark(&named.name)) {
            true => mark(body.stance),
            false => Landmark::Spot,
        }
    }

    fn actors_along(&self, feet: &[Vec3], size: WalkerSize) -> Vec<Footprint> {
        let moved = self.timeline.clips.channels.of_transform.keys().copied();
        let mut others: Vec<_> = moved.filter(|&it| Some(it) != self.clip().target).collect();
        others.sort_unstable();
        others.into_iter().filter_map(|role| self.in_the_way(role, feet, size)).collect()
    }

    fn is_bridged(&self, feet: &[Vec3], size: WalkerSize) -> bool {
        let at_end = self.at(self.clip().end);
        let moved =
            self.timeline.clips.channels.moved_roles().filter(|&it| Some(it) != self.clip().target);
        let footprint = |role| {
            let bounds = self.stage.extent(self.stage.thing(role)?)?;
            Some(Footprint::of_box(bounds, isometry(at_end.place_of_role(role)?)))
        };
        let all: Vec<_> = moved.filter_map(footprint).collect();
        feet.iter().all(|foot| {
            let is_level = |it: &&Footprint| {
                (it.bottom - size.climb()..it.top + size.climb()).contains(&foot.y)
            };
            all.iter().filter(is_level).any(|it| it.gap(foot.xz()) < size.radius())
        })
    }

    fn navigator(&mut self) -> Navigator<'_> {
        self.stage.navigator(self.target)
    }

    fn games_way(&mut self, errand: &Errand) -> Option<Result<Vec<Vec3>, NoWay>> {
        self.stage.games_way(errand, self.target)
    }

    fn first_cut(&self) -> Option<f32> {
        let clip = self.clip();
        Some(clip.clock.local_time(unseen::first_cut(self.timeline, clip.start..=clip.end)?))
    }

    fn first_unseen(&self, feet: [Vec3; 2], height: f32) -> Option<f32> {
        let clip = self.clip();
        let mut moments = unseen::moments(clip.start..=clip.end);
        Some(
            clip.clock
                .local_time(moments.find(|&t| unseen::is_out_of_frame(&self.at(t), feet, height))?),
        )
    }
}
