//! A game's own path finder, in the place of the crate's navigation mesh.

use bevy::{ecs::system::BoxedSystem, prelude::*};

use super::{Errand, NoWay, corners};

/// More than any real way has.
const MOST_CORNERS: usize = 1000;

/// What a walk asks of the game's path finder.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathRequest {
    /// Where the walker's feet are.
    pub from: Vec3,
    /// The ground at its next waypoint. If that is a solid thing, the way should end as near to it as it can.
    pub to: Vec3,
    /// Who asks.
    pub walker: Option<Entity>,
    /// Metres from its axis to its side.
    pub radius: f32,
    /// Metres from its soles to the top of its head.
    pub height: f32,
}

#[derive(Resource)]
pub(crate) struct PathFinder(Option<BoxedSystem<In<PathRequest>, Option<Vec<Vec3>>>>);

/// Supplies the path finder by which walks go round things, in the place of the crate's navigation mesh.
pub trait SetPathFinder: crate::base::sealed::Sealed {
    /// `find` gives the corners of the way on the ground, ending with its last point, or `None` if there is no way.
    ///
    /// It is asked as a walk begins, and again for a seek or a skip, so it should give the same answer each time.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_director::tracks::{PathRequest, SetPathFinder};
    /// // Streets that run along the axes.
    /// App::new().set_path_finder(|In(asked): In<PathRequest>| {
    ///     Some(vec![asked.from.with_x(asked.to.x), asked.to])
    /// });
    /// ```
    fn set_path_finder<M>(
        &mut self,
        find: impl IntoSystem<In<PathRequest>, Option<Vec<Vec3>>, M>,
    ) -> &mut Self;
}

impl SetPathFinder for App {
    fn set_path_finder<M>(
        &mut self,
        find: impl IntoSystem<In<PathRequest>, Option<Vec<Vec3>>, M>,
    ) -> &mut Self {
        let mut find = IntoSystem::into_system(find);
        find.initialize(self.world_mut());
        self.insert_resource(PathFinder(Some(Box::new(find))))
    }
}

impl PathFinder {
    /// As [`Navigator::find`](super::Navigator::find). `None` if the game has no path finder.
    pub fn find(
        world: &mut World,
        errand: &Errand,
        walker: Option<Entity>,
    ) -> Option<Result<Vec<Vec3>, NoWay>> {
        let mut system = world.get_resource_mut::<Self>()?.0.take()?;
        let &Errand { size, from, goal, .. } = errand;
        let (to, radius, height) = (goal.point(), size.radius(), size.height());
        let answer = system.run(PathRequest { from, to, walker, radius, height }, world);
        world.get_resource_mut::<Self>()?.0 = Some(system);
        let mut way = match answer {
            Ok(None) => return Some(Err(NoWay::Blocked)),
            Ok(Some(way)) if way.len() <= MOST_CORNERS && way.iter().all(|it| it.is_finite()) => {
                way
            }
            _ => return Some(Err(NoWay::Unknown)),
        };
        way.insert(0, from);
        if matches!(goal, super::Goal::Place(_)) || way.len() == 1 {
            way.push(to);
        }
        way.dedup_by(|next, last| next.distance(*last) < 1e-3);
        // What it goes round is not known, so each curve keeps close to its corner.
        let curves = way.array_windows().flat_map(|&bend| corners::curve(bend, radius));
        let curved: Vec<_> = [from].into_iter().chain(curves).chain(way.last().copied()).collect();
        Some(Ok(goal.cut(corners::filled_in(&curved, size), size)))
    }
}
