//! Tells the actors who is speaking.

use bevy::{ecs::entity::EntityHashSet, prelude::*};

use super::{ActiveLine, ActiveLines, Line, Mouth};
use crate::{
    actors::{Talker, Talkers},
    base::hierarchy::MAX_ANCESTORS,
    playback::{ActiveClip, ActiveClips},
};

/// Seconds in which a speaker's head and hands get going, and come to rest.
const FADE: f32 = 0.4;

pub(super) fn note_talkers(
    clips: If<Res<ActiveClips<Line>>>,
    lines: Res<ActiveLines>,
    mouths: Query<Entity, With<Mouth>>,
    parents: Query<&ChildOf>,
    mut talkers: ResMut<Talkers>,
    mut with_mouths: Local<EntityHashSet>,
) {
    if clips.is_empty() && talkers.0.is_empty() {
        return;
    }
    with_mouths.clear();
    for mouth in &mouths {
        with_mouths.extend(parents.iter_ancestors(mouth).take(MAX_ANCESTORS).chain([mouth]));
    }
    let talker = |(clip, line): (&ActiveClip<Line>, &ActiveLine)| {
        let (actor, utterance) = (line.speaker?, line.utterance.clone()?);
        // A recording that is longer than its clip holds the take.
        let length = utterance.phrases.last().map_or(0.0, |it| it.end).max(clip.duration);
        Some(Talker {
            actor,
            take: line.take,
            secs: line.secs,
            length,
            weight: EaseFunction::SmoothStep
                .sample_clamped(line.secs.min(length - line.secs) / FADE),
            acting: line.line.acting,
            salt: line
                .line
                .text
                .bytes()
                .fold(0, |sum: u32, it| sum.wrapping_mul(31).wrapping_add(it.into()))
                as usize,
            mouth: line.mouth,
            has_games_mouth: with_mouths.contains(&actor),
            free_hands: 0.0,
            utterance,
        })
    };
    talkers.0.clear();
    talkers.0.extend(clips.iter().zip(&lines.lines).filter_map(talker));
}
