//! Playing [`ActiveActorCues`] on Bevy's `AnimationPlayer`.
//!
//! The cues are put on the player just before Bevy poses the skeleton, and taken off just after. So
//! the game never sees them there, and its own animation runs on underneath.

mod performer;
mod repertoire;

pub use repertoire::Repertoire;

use bevy::{
    animation::{advance_animations, animate_targets},
    app::AnimationSystems,
    prelude::*,
};

use crate::{
    ActiveActorCues, DirectorSet,
    lend::{Lendable, lend},
    player::Timeline,
    tracks::TrackWarnings,
};
use performer::Performer;

/// Acts out actor cues. Time, speed and weight follow the playhead exactly, also while scrubbing.
///
/// A clip that is shorter than its cue repeats. It needs [`DirectorPlugin`](crate::DirectorPlugin)
/// and Bevy's `AnimationPlugin`.
pub struct PerformersPlugin;

impl Plugin for PerformersPlugin {
    fn build(&self, app: &mut App) {
        let has_work = |cues: Option<Res<ActiveActorCues>>, cast: Res<Lendable<Cast>>| {
            cues.is_some_and(|cues| !cues.cues.is_empty() || !cast.0.is_empty())
        };
        app.init_resource::<Lendable<Cast>>().add_systems(
            PostUpdate,
            (
                rehearse.after(DirectorSet::Tick).before(AnimationSystems),
                (
                    enter.after(advance_animations).before(animate_targets),
                    exit.after(animate_targets),
                )
                    .in_set(AnimationSystems),
            )
                .chain()
                .distributive_run_if(has_work)
                .distributive_run_if(resource_exists::<Assets<AnimationGraph>>),
        );
    }
}

#[derive(Default)]
struct Cast(Vec<Performer>);

/// Gives each actor this frame's cues, and lets go of them all when the take is over.
fn rehearse(world: &mut World) {
    lend(world, |world, cast: &mut Cast| {
        cast.0.retain_mut(|performer| performer.begin_frame(world));
        let cues = std::mem::take(
            &mut world.resource_mut::<ActiveActorCues>().bypass_change_detection().cues,
        );
        for (actor, cue) in cues.iter().filter_map(|cue| Some((cue.entity?, cue))) {
            let index =
                cast.0.iter().position(|performer| performer.actor == actor).unwrap_or_else(|| {
                    cast.0.push(Performer::new(world, actor));
                    cast.0.len() - 1
                });
            if let Err(cause) = cast.0[index].cue(world, cue) {
                let name = cue.target.entity_name().unwrap_or_default();
                world
                    .resource_mut::<TrackWarnings>()
                    .say(format!("{name:?} cannot play {:?}: {cause}", cue.cue.anim));
            }
        }
        world.resource_mut::<ActiveActorCues>().bypass_change_detection().cues = cues;
        cast.0.iter_mut().for_each(|performer| performer.rest_if_uncued(world));
        if world.resource::<Timeline>().current.is_none() {
            cast.0.clear();
        }
    });
}

fn enter(world: &mut World) {
    lend(world, |world, cast: &mut Cast| {
        cast.0.iter_mut().for_each(|performer| _ = performer.enter(world))
    });
}

fn exit(world: &mut World) {
    lend(world, |world, cast: &mut Cast| {
        cast.0.iter_mut().for_each(|performer| _ = performer.exit(world))
    });
}
