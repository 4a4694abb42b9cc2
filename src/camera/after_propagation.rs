//! A place in `PostUpdate` after Bevy has propagated transforms, and before all that waits for that.
//!
//! `.after(sync_simple_transforms)` would be shorter, but it panics in a game that runs Bevy's
//! propagation a second time, as every game with Rapier does.

use bevy::{
    ecs::schedule::{
        FlattenedDependencies, InternedSystemSet, NodeId, ScheduleBuildError, ScheduleBuildPass,
        ScheduleGraph, SystemKey, SystemSetKey, graph::DiGraph,
    },
    platform::hash::FixedHasher,
    prelude::*,
};
use indexmap::IndexSet;

/// The last part of [`TransformSystems::Propagate`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct AfterPropagation;

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(PostUpdate, AfterPropagation.in_set(TransformSystems::Propagate))
        .edit_schedule(PostUpdate, |schedule| _ = schedule.add_build_pass(AfterPropagation));
}

/// The systems that are in `set` itself, and not in a set within it.
fn members(graph: &ScheduleGraph, set: InternedSystemSet) -> impl Iterator<Item = SystemKey> {
    let set = graph.system_sets.get_key(set).into_iter();
    set.flat_map(|set| graph.hierarchy().neighbors(set.into())).filter_map(|node| node.as_system())
}

impl ScheduleBuildPass for AfterPropagation {
    type EdgeOptions = Self;

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&Self>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        std::iter::empty()
    }

    fn build(
        &mut self,
        _: &mut World,
        graph: &mut ScheduleGraph,
        mut order: FlattenedDependencies,
    ) -> Result<(), ScheduleBuildError> {
        for bevys in members(graph, TransformSystems::Propagate.intern()) {
            members(graph, Self.intern()).for_each(|ours| order.add_edge(bevys, ours));
        }
        Ok(())
    }
}
