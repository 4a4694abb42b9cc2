//! Playing actor cues on Bevy's `AnimationPlayer`.

mod graph;
mod performer;
mod rest;
mod scene_clips;
mod troupe;

use bevy::{
    animation::{advance_animations, animate_targets, transition::expire_completed_transitions},
    app::AnimationSystems,
    prelude::*,
};

use super::ActiveActorCues;
use crate::{
    actors::MeasuredGaits,
    base::{
        lend::{Lendable, lend},
        schedules::DirectorSet,
    },
    character::scene_files::{GltfClips, GltfClipsLoader},
    playback::{PreloadPerformers, Survey},
};
use troupe::Troupe;

/// Plays a sequence's character animations (its actor cues) on Bevy's `AnimationPlayer`. Time, speed and weight follow
/// the playhead exactly, also while scrubbing.
///
/// A clip that is shorter than its cue repeats. Its events fire in play, and not on a seek or a skip.
/// An actor on whom neither a cue nor the game plays anything stands in its idle.
/// It needs [`DirectorPlugin`](crate::DirectorPlugin) and Bevy's `AnimationPlugin`.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// App::new().add_plugins((DefaultPlugins, DirectorPlugin, PerformersPlugin)).run();
/// ```
pub struct PerformersPlugin;

impl Plugin for PerformersPlugin {
    fn build(&self, app: &mut App) {
        let has_work = |cues: Option<Res<ActiveActorCues>>,
                        (survey, troupe): (Option<Res<Survey>>, Res<Lendable<Troupe>>),
                        players: Query<(), With<AnimationPlayer>>| {
            cues.zip(survey).is_some_and(|(cues, survey)| {
                let may_idle = !survey.takes.is_empty() && !players.is_empty();
                !cues.cues.is_empty() || !troupe.is_empty() || may_idle
            })
        };
        let has_new_player = |players: Query<(), Added<AnimationPlayer>>| !players.is_empty();
        let keep_clips = scene_clips::keep_scene_clips.after(DirectorSet::Tick).before(assign_cues);
        app.add_systems(
            PostUpdate,
            keep_clips.run_if(resource_exists::<Assets<GltfClips>>).run_if(has_new_player),
        );
        app.insert_resource(MeasuredGaits).init_resource::<Lendable<Troupe>>().add_systems(
            PostUpdate,
            (
                assign_cues.after(DirectorSet::Tick).before(AnimationSystems),
                (
                    put_cues_on.after(advance_animations).before(animate_targets),
                    // The last of Bevy's, so that all events have fired.
                    take_cues_off.after(expire_completed_transitions),
                )
                    .in_set(AnimationSystems),
            )
                .chain()
                .distributive_run_if(has_work)
                .distributive_run_if(resource_exists::<Assets<AnimationGraph>>),
        );
    }

    fn finish(&self, app: &mut App) {
        if app.world().contains_resource::<Assets<Gltf>>() {
            app.init_asset::<GltfClips>()
                .init_asset_loader::<GltfClipsLoader>()
                .insert_resource(PreloadPerformers(scene_clips::preload_scene_clips));
        }
    }
}

fn assign_cues(world: &mut World) {
    lend(world, |world, troupe: &mut Troupe| troupe.assign_cues(world));
}

fn put_cues_on(world: &mut World) {
    lend(world, |world, troupe: &mut Troupe| {
        troupe.performers.values_mut().for_each(|performer| performer.put_cues_on(world))
    });
}

fn take_cues_off(world: &mut World) {
    lend(world, |world, troupe: &mut Troupe| {
        troupe.performers.values_mut().for_each(|performer| performer.take_cues_off(world))
    });
}
