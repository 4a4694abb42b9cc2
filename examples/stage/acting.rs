//! Who plays the figures' clips: the game while it has them, and the director in a take.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_director::prelude::*;

/// Whether the game is walking a figure, and how far its walk has blended in.
#[derive(Component, Default)]
pub struct Walking {
    pub is_walking: bool,
    share: f32,
    file: Handle<Gltf>,
    /// The entity in its scene that has the `AnimationPlayer`.
    player: Option<Entity>,
    /// Each clip's node in that player's graph, and its length in seconds.
    nodes: HashMap<Box<str>, (AnimationNodeIndex, f32)>,
}

impl Walking {
    pub fn with_clips_of(file: Handle<Gltf>) -> Self {
        Self { file, ..default() }
    }

    pub fn is_ready(&self) -> bool {
        self.player.is_some()
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (give_graphs, locomote).chain());
    #[cfg(feature = "animation")]
    app.add_plugins(PerformersPlugin);
    #[cfg(not(feature = "animation"))]
    app.add_systems(Update, play_cues.after(locomote));
}

fn give_graphs(
    mut commands: Commands,
    mut figures: Query<(Entity, &mut Walking)>,
    (children, players): (Query<&Children>, Query<(), With<AnimationPlayer>>),
    (files, clips): (Res<Assets<Gltf>>, Res<Assets<AnimationClip>>),
    mut graphs: ResMut<Assets<AnimationGraph>>,
) {
    let lacks_player = |walking: &Walking| walking.player.is_none_or(|it| !players.contains(it));
    for (figure, mut walking) in figures.iter_mut().filter(|(_, it)| lacks_player(it)) {
        let player = children.iter_descendants(figure).find(|it| players.contains(*it));
        let Some((player, file)) = player.zip(files.get(&walking.file)) else { continue };
        let mut graph = AnimationGraph::new();
        for (name, clip) in &file.named_animations {
            let secs = clips.get(clip).map_or(1.0, AnimationClip::duration);
            walking
                .nodes
                .insert(name.clone(), (graph.add_clip(clip.clone(), 1.0, graph.root), secs));
        }
        commands.entity(player).insert(AnimationGraphHandle(graphs.add(graph)));
        walking.player = Some(player);
    }
}

/// The game's own animation: standing or walking.
fn locomote(
    time: Res<Time>,
    mut figures: Query<&mut Walking>,
    mut players: Query<&mut AnimationPlayer>,
) {
    for mut walking in &mut figures {
        let Some(Ok(mut player)) = walking.player.map(|it| players.get_mut(it)) else { continue };
        let wanted = f32::from(walking.is_walking);
        walking.share.smooth_nudge(&wanted, 10.0, time.delta_secs());
        for (name, weight) in [("idle", 1.0 - walking.share), ("walk", walking.share)] {
            player.play(walking.nodes[name].0).repeat().resume().set_weight(weight);
        }
    }
}

/// Without the `animation` feature, this is all that a game needs in order to act out cues itself.
#[cfg(not(feature = "animation"))]
fn play_cues(
    cues: Res<ActiveActorCues>,
    figures: Query<(Entity, &Walking)>,
    mut players: Query<&mut AnimationPlayer>,
) {
    for (figure, walking) in &figures {
        let Some(Ok(mut player)) = walking.player.map(|it| players.get_mut(it)) else { continue };
        let cues = || cues.cues.iter().filter(|cue| cue.entity == Some(figure));
        let own_share = (1.0 - cues().map(|cue| cue.weight).sum::<f32>()).max(0.0);
        for (_, animation) in player.playing_animations_mut() {
            let is_locomotion = !animation.is_paused();
            animation.set_weight(if is_locomotion { animation.weight() * own_share } else { 0.0 });
        }
        for cue in cues() {
            if let Some(&(node, secs)) = walking.nodes.get(cue.cue.anim.as_str()) {
                player
                    .play(node)
                    .pause()
                    .set_weight(cue.weight)
                    .set_seek_time(cue.local_time * cue.cue.speed % secs);
            }
        }
    }
}
