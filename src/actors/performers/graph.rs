//! A copy of the game's animation graph, with the cued clips blended over the whole of it.
//!
//! ```text
//! root -+- underneath -+- the game's own root
//!       |              '- the rest pose, too light to show where the game animates
//!       '- each cued clip
//! ```

use bevy::prelude::*;

/// A weight that shows only where nothing else has any. Bevy normalises weights, and two zeros would give NaN.
const FAINT: f32 = 1e-6;

pub(super) struct CueGraph {
    pub handle: Handle<AnimationGraph>,
    /// For each clip: the node that poses, and one that only fires the events at the end of a repeat.
    pub parts: Vec<[AnimationNodeIndex; 2]>,
    pub rest: AnimationNodeIndex,
    underneath: AnimationNodeIndex,
    /// The game's graph and its size, when this was copied from it.
    copied: Option<GraphShape>,
    games_weights: Vec<f32>,
}

/// What tells one graph from another: its id, and how many nodes it has.
type GraphShape = (AssetId<AnimationGraph>, usize);

fn games_graph(world: &World, player: Entity) -> Option<(GraphShape, &AnimationGraph)> {
    let id = world.get::<AnimationGraphHandle>(player)?.id();
    let graph = world.resource::<Assets<AnimationGraph>>().get(id)?;
    Some(((id, graph.graph.node_count()), graph))
}

impl CueGraph {
    pub fn new<'a>(
        world: &mut World,
        player: Entity,
        clips: impl Iterator<Item = &'a Handle<AnimationClip>>,
        rest: AnimationClip,
    ) -> Self {
        let rest = world.resource_mut::<Assets<AnimationClip>>().add(rest);
        let games = games_graph(world, player);
        let (copied, mut graph) =
            (games.map(|(shape, _)| shape), games.map(|(_, it)| it.clone()).unwrap_or_default());
        let (games_root, root) = (graph.root, graph.graph.add_node(default()));
        graph.root = root;
        let underneath = graph.add_blend(1.0, root);
        graph.add_edge(underneath, games_root);
        let rest = graph.add_clip(rest, FAINT, underneath);
        let nodes = |clip: &Handle<_>| {
            [1.0, FAINT * FAINT].map(|weight| graph.add_clip(clip.clone(), weight, root))
        };
        let parts = clips.map(nodes).collect();
        let handle = world.resource_mut::<Assets<AnimationGraph>>().add(graph);
        // Bevy would hear of the new graph only in the next frame, and this one would not be posed.
        world.write_message(AssetEvent::Added { id: handle.id() });
        Self { handle, parts, rest, underneath, copied, games_weights: Vec::new() }
    }

    pub fn is_outdated(&self, world: &World, player: Entity) -> bool {
        self.copied != games_graph(world, player).map(|(shape, _)| shape)
    }

    /// Gives the game's animation this share of the pose, with the weights that its graph has now.
    pub fn give_game(&mut self, world: &mut World, player: Entity, share: f32) {
        let games = games_graph(world, player).filter(|(shape, _)| Some(*shape) == self.copied);
        self.games_weights.clear();
        self.games_weights.extend(
            games.iter().flat_map(|(_, it)| it.graph.node_weights()).map(|node| node.weight),
        );
        let mut graphs = world.resource_mut::<Assets<AnimationGraph>>();
        let Some(graph) = graphs.get_mut_untracked(&self.handle) else {
            return error_once!("the animation graph that plays the cues of {player} was removed");
        };
        graph
            .graph
            .node_weights_mut()
            .zip(&self.games_weights)
            .for_each(|(node, weight)| node.weight = *weight);
        if let Some(node) = graph.get_mut(self.underneath) {
            node.weight = share.max(FAINT * FAINT);
        }
    }
}
