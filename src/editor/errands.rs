//! Work that needs the whole world. It is asked for during input, and done straight after.

use bevy::{
    ecs::system::SystemState,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::state::{Tool, ToolParam, Ui};
use crate::{
    eval::{EvalCtx, missing_name, review},
    hierarchy::{rotation_of, world_transform},
    names::find_all,
    tracks::TrackKinds,
    viewfinder::{Controls, ViewfinderSession},
};

type Reply = Box<dyn FnOnce(&mut Tool)>;
pub type Errand = Box<dyn FnOnce(&mut World) -> Reply + Send + Sync>;

impl Tool<'_> {
    /// Has `look` run on the world, and `then` on what it found.
    pub fn ask<T: 'static>(
        &mut self,
        look: impl FnOnce(&mut World) -> T + Send + Sync + 'static,
        then: impl FnOnce(&mut Tool, T) + Send + Sync + 'static,
    ) {
        self.ui.errands.push(Box::new(|world| {
            let found = look(world);
            Box::new(|tool| then(tool, found))
        }));
    }
}

pub(super) fn has_work(
    ui: Res<Ui>,
    session: Res<ViewfinderSession>,
    controls: Res<Controls>,
) -> bool {
    !ui.errands.is_empty() || is_review_due(&ui, &session, &controls)
}

/// A drag or a flight is reviewed once, when it is over.
fn is_review_due(ui: &Ui, session: &ViewfinderSession, controls: &Controls) -> bool {
    ui.is_open
        && ui.reviewed != Some(session.revision)
        && ui.press.is_none()
        && !controls.is_piloting
}

pub(super) fn run(world: &mut World, tool: &mut SystemState<ToolParam>) {
    while let Some(errand) = next_errand(world) {
        let reply = errand(world);
        if let Ok(mut tool) = tool.get_mut(world) {
            reply(&mut tool.tool());
        }
    }
    if is_review_due(world.resource(), world.resource(), world.resource()) {
        list_problems(world);
    }
    world.resource_mut::<Ui>().is_dirty = true;
}

fn next_errand(world: &mut World) -> Option<Errand> {
    let errands = &mut world.resource_mut::<Ui>().into_inner().errands;
    (!errands.is_empty()).then(|| errands.remove(0))
}

fn list_problems(world: &mut World) {
    let names = world
        .resource::<TrackKinds>()
        .entity_names(&world.resource::<ViewfinderSession>().sequence);
    let distinct: HashSet<&str> = names.iter().map(|(_, name)| name.as_str()).collect();
    let found = find_all(world, distinct.iter().copied());
    let place = |entity: Entity| world_transform(world, entity).unwrap_or_default();
    let places: HashMap<_, _> =
        distinct.into_iter().zip(found.into_iter().map(|it| it.map(place))).collect();
    let session = world.resource::<ViewfinderSession>();
    let find = |name: &str| *places.get(name)?;
    let ctx = EvalCtx {
        resolve_entity: &|name| Some(find(name)?.translation()),
        resolve_rotation: &|name| find(name).map(rotation_of),
        ..EvalCtx::still(&world.resource::<Controls>().view)
    };
    let mut problems = review(&session.sequence, Some(&ctx));
    problems.extend(world.resource::<TrackKinds>().track_problems(&session.sequence.tracks));
    let in_clips = names.iter().skip(session.sequence.names().count());
    problems.extend(
        in_clips
            .filter(|(_, name)| find(name).is_none())
            .map(|(path, name)| missing_name(path.clone(), name)),
    );
    problems.retain(|problem| problem.error != Some(crate::BakeError::Empty));
    problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity()));
    let revision = session.revision;
    let mut ui = world.resource_mut::<Ui>();
    (ui.problems, ui.reviewed) = (problems, Some(revision));
}
