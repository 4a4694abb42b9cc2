//! Work on the level as a [`Set`], which the frame does not wait for.

use std::{
    sync::{Arc, Mutex, mpsc},
    time::{Duration, Instant},
};

use bevy::prelude::*;

use super::Editor;
use crate::set::{
    Set, SetError,
    sight::{cast_sight, has_sight_ray_cast},
};

/// A level of fewer triangles is ready for casts within a frame.
const SMALL_LEVEL: usize = 2000;
/// How much of each frame goes to the game's ray cast, and how long to wait for the next ray.
const RAY_BUDGET: Duration = Duration::from_millis(8);
const RAY_PATIENCE: Duration = Duration::from_millis(1);

enum Report {
    /// The game's ray cast is a system, which only the main thread can run.
    Ray(Ray3d, f32, Option<Entity>, mpsc::SyncSender<Option<f32>>),
    Done(Box<dyn FnOnce(&mut Editor) + Send>),
}

struct Job {
    reports: Mutex<mpsc::Receiver<Report>>,
    asks_for_rays: bool,
}

#[derive(Resource, Default)]
pub(super) struct SetWork(Vec<Job>);

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// A few hundred rays. In a small level it is done at once.
    Slight,
    Great,
}

/// Runs `work` on the game's ray cast if it has one, or else on its meshes. `then` gets the result, in this or a later frame.
pub fn with_set<T: Send + 'static>(
    world: &mut World,
    effort: Effort,
    work: impl FnOnce(&Set) -> T + Send + 'static,
    then: impl FnOnce(&mut Editor, Result<T, SetError>) + Send + 'static,
) {
    let asks_for_rays = has_sight_ray_cast(world);
    if asks_for_rays && effort == Effort::Slight {
        let result = Set::of_ray_cast(world).map(|set| work(&set));
        return Editor::run_in(world, |editor| then(editor, result));
    }
    let set = match if asks_for_rays { Set::of_entities(world) } else { Set::of_meshes(world) } {
        Ok(set) if effort == Effort::Great || set.triangle_count() > SMALL_LEVEL => set,
        set => return Editor::run_in(world, |editor| then(editor, set.map(|set| work(&set)))),
    };
    let (sender, reports) = mpsc::channel();
    let rays = sender.clone();
    let ask = move |ray, reach, ignored| {
        let (answer, answered) = mpsc::sync_channel(1);
        rays.send(Report::Ray(ray, reach, ignored, answer)).ok()?;
        answered.recv().ok()?
    };
    let set = if asks_for_rays { set.with_cast(Arc::new(ask)) } else { set };
    // A thread of its own, since it may wait for a language model.
    std::thread::spawn(move || {
        let result = work(&set);
        // If the game has quit, nobody is left to tell.
        _ = sender.send(Report::Done(Box::new(|editor| then(editor, Ok(result)))));
    });
    world.resource_mut::<SetWork>().0.push(Job { reports: Mutex::new(reports), asks_for_rays });
}

pub(super) fn is_under_way(work: Res<SetWork>) -> bool {
    !work.0.is_empty()
}

pub(super) fn tend(world: &mut World) {
    let (mut jobs, began) =
        (std::mem::take(&mut world.resource_mut::<SetWork>().0), Instant::now());
    jobs.retain_mut(|Job { reports, asks_for_rays }| {
        let Ok(reports) = reports.get_mut() else { return false };
        while began.elapsed() < RAY_BUDGET {
            match reports.recv_timeout(if *asks_for_rays { RAY_PATIENCE } else { Duration::ZERO }) {
                Ok(Report::Ray(ray, reach, ignored, answer)) => {
                    _ = answer.send(cast_sight(world, ray, reach, ignored))
                }
                Ok(Report::Done(finish)) => Editor::run_in(world, finish),
                Err(error) => return error == mpsc::RecvTimeoutError::Timeout,
            }
        }
        true
    });
    world.resource_mut::<SetWork>().0.append(&mut jobs);
}
