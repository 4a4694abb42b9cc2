//! Playing actor cues on Bevy's `AnimationPlayer`.

mod fitting;
mod graph;
mod member;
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
    actors::{
        MeasuredGaits,
        body::{PostureSystems, lasting::Postures},
    },
    base::{
        lend::{Lendable, lend},
        schedules::{DirectorSet, NewCameraSystems},
    },
    character::{
        ClipLibrary,
        library_files::{self, LibraryFile, LibraryFileLoader, LibraryFiles},
        scene_files::{GltfClips, GltfClipsLoader},
    },
    playback::{PreloadPerformers, Survey},
};
use troupe::Troupe;

/// Plays a sequence's character animations (its actor cues) on Bevy's `AnimationPlayer`. Time, speed and weight follow
/// the playhead exactly, also while scrubbing.
///
/// A clip that is shorter than its cue repeats, unless the cue says `once`. Its events fire in play, and not on a seek or a skip.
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
        let preload = PreloadPerformers(|preload, timeline| {
            scene_clips::preload_scene_clips(preload, &timeline.roles);
            fitting::preload(preload, timeline);
        });
        app.register_type::<ClipLibrary>().insert_resource(preload);
        app.insert_resource(MeasuredGaits).init_resource::<Lendable<Troupe>>().add_systems(
            PostUpdate,
            (
                assign_cues.after(DirectorSet::Tick).after(PostureSystems).before(AnimationSystems),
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
            use scene_clips::{are_clips_dropped, keep_scene_clips};
            let has_new_player = |players: Query<(), Added<AnimationPlayer>>| !players.is_empty();
            let keep_clips = (
                keep_scene_clips::<Added<AnimationPlayer>>.run_if(has_new_player),
                keep_scene_clips::<With<AnimationPlayer>>.run_if(are_clips_dropped),
            );
            app.add_systems(
                PostUpdate,
                keep_clips
                    .chain()
                    .after(PostureSystems)
                    .after(DirectorSet::Tick)
                    .before(assign_cues),
            );
            app.init_asset::<GltfClips>()
                .init_asset_loader::<GltfClipsLoader>()
                .init_asset::<LibraryFile>()
                .init_asset_loader::<LibraryFileLoader>()
                .init_resource::<LibraryFiles>()
                .add_systems(
                    PostUpdate,
                    library_files::gather
                        .run_if(library_files::has_news)
                        .after(NewCameraSystems)
                        .before(DirectorSet::Control),
                );
        }
    }
}

fn has_work(
    cues: Option<Res<ActiveActorCues>>,
    survey: Option<Res<Survey>>,
    postures: Option<Res<Postures>>,
    troupe: Res<Lendable<Troupe>>,
    library: Option<Res<ClipLibrary>>,
    players: Query<(), With<AnimationPlayer>>,
) -> bool {
    let (Some(cues), Some(survey), Some(postures)) = (cues, survey, postures) else { return false };
    let may_idle = !survey.takes.is_empty() && (library.is_some() || !players.is_empty());
    may_idle
        || !(cues.cues.is_empty()
            && troupe.is_empty()
            && postures.cues.is_empty()
            && postures.sitters.is_empty())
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
