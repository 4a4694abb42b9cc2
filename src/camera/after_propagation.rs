//! A place in `PostUpdate` after Bevy has propagated transforms, and before all that waits for that.
//!
//! `.after(sync_simple_transforms)` would be shorter, but it panics in a game that runs Bevy's
//! propagation a second time, as every game with Rapier does.

use bevy::{
    ecs::schedule::{
        FlattenedDependencies, InternedSystemSet, NodeId, ScheduleBuildError, ScheduleBuildPass,
        ScheduleGraph, SystemKey, SystemSetKey,
        graph::{DiGraph, Direction, GraphNodeId},
    },
    platform::hash::FixedHasher,
    prelude::*,
};
use indexmap::IndexSet;

use crate::base::schedules::DirectorSet;

/// Runs as if it were the last part of [`TransformSystems::Propagate`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct AfterPropagation;

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(PostUpdate, AfterPropagation.after(DirectorSet::Apply))
        .edit_schedule(PostUpdate, |schedule| _ = schedule.add_build_pass(AfterPropagation));
}

/// `start`, and all that is reached from there by edges in one `direction`.
fn reached<N: GraphNodeId>(
    graph: &DiGraph<N>,
    start: impl IntoIterator<Item = N>,
    direction: Direction,
) -> IndexSet<N, FixedHasher> {
    let (mut found, mut visited) = (IndexSet::from_iter(start), 0);
    while let Some(&node) = found.get_index(visited) {
        found.extend(graph.neighbors_directed(node, direction));
        visited += 1;
    }
    found
}

fn members(graph: &ScheduleGraph, set: InternedSystemSet) -> Vec<SystemKey> {
    let set = graph.system_sets.get_key(set).map(NodeId::Set);
    let nodes = reached(graph.hierarchy(), set, Direction::Outgoing);
    nodes.iter().filter_map(NodeId::as_system).collect()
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
        let theirs = members(graph, TransformSystems::Propagate.intern());
        let ours = members(graph, Self.intern());
        // Bevy's sync points are in place by now, and one may lie within the set. Preceding that would make a cycle.
        let earlier = reached(&order, theirs.iter().chain(&ours).copied(), Direction::Incoming);
        let next = theirs.iter().flat_map(|&system| order.neighbors(system));
        let later: Vec<_> = next.filter(|system| !earlier.contains(system)).collect();
        for system in ours {
            theirs.iter().for_each(|&before| order.add_edge(before, system));
            later.iter().for_each(|&after| order.add_edge(system, after));
        }
        Ok(())
    }
}
