//! Playing actor cues on a sprite's texture atlas.

use bevy::prelude::*;

use crate::{
    base::{
        driven::{drive_for_frame, set_for_good},
        schedules::{DirectorSchedule, DriveStep},
    },
    character::SpriteClips,
    sequence::ActorCue,
};

use super::ActiveActorCues;

/// As a path, so that the core does not depend on Bevy's sprites.
pub(crate) const ATLAS_INDEX: &str = "Sprite.texture_atlas.0.index";

pub(super) fn plugin(app: &mut App) {
    let has_work = |cues: Res<ActiveActorCues>, sprites: Query<(), With<SpriteClips>>| {
        !cues.cues.is_empty() && !sprites.is_empty()
    };
    app.add_systems(
        DirectorSchedule::Drive,
        show_frames.run_if(has_work).in_set(DriveStep::Sprites),
    );
}

fn frame(clips: &SpriteClips, cue: &ActorCue, secs: f32) -> Option<usize> {
    clips.frame(&cue.anim, cue.played(secs, clips.last_frame_at(&cue.anim)?))
}

/// Leaves `sprite` on the frame that `cue` has after `secs`.
pub(super) fn leave_frame(world: &mut World, sprite: Entity, cue: &ActorCue, secs: f32) {
    if let Some(index) = world.get(sprite).and_then(|clips| frame(clips, cue, secs)) {
        set_for_good(world, sprite, ATLAS_INDEX, index as f32);
    }
}

fn show_frames(world: &mut World) {
    let cues =
        std::mem::take(&mut world.resource_mut::<ActiveActorCues>().bypass_change_detection().cues);
    for cue in cues.iter().filter(|cue| cue.weight >= 0.5) {
        let Some((sprite, take)) = cue.entity.zip(cue.take) else { continue };
        let Some(clips) = world.get::<SpriteClips>(sprite) else { continue };
        match frame(clips, &cue.cue, cue.local_time) {
            Some(index) => drive_for_frame(world, take, sprite, ATLAS_INDEX, index as f32, 1.0),
            None => {
                let name = cue.target.entity_name().unwrap_or_default();
                let warning = format!(
                    "{name:?} cannot play {:?}: its `SpriteClips` has no such clip",
                    cue.cue.anim
                );
                world.resource_mut::<crate::base::warnings::Warnings>().say(warning);
            }
        }
    }
    world.resource_mut::<ActiveActorCues>().bypass_change_detection().cues = cues;
}
