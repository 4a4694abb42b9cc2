//! Puts a face's weights on its meshes and sprites, for one frame.

use bevy::prelude::*;

use super::cast::Member;
use crate::{
    actors::{ATLAS_INDEX, Talkers},
    base::driven::drive_for_frame,
    character::{SpriteClips, face::Holder},
};

/// The weight from which a sprite shows a clip, since frames do not mix.
const SHOWN: f32 = 0.3;

pub(super) fn show(world: &mut World, member: &Member) {
    for holder in &member.actor.character.face.holders {
        let entity = member.actor.entities()[holder.node];
        if !holder.is_sprite {
            #[cfg(feature = "animation")]
            super::meshes::show(world, member, holder, entity);
        } else if let Some(index) = frame(world, member, holder, entity) {
            drive_for_frame(world, member.take, entity, ATLAS_INDEX, index as f32, 1.0);
        }
    }
}

fn frame(world: &World, member: &Member, holder: &Holder, sprite: Entity) -> Option<usize> {
    let (face, mind, clips) =
        (&member.actor.character.face, &member.mind, world.get::<SpriteClips>(sprite)?);
    let (name, weight) =
        (|target: usize| &*face.targets[target].name, |target: usize| member.weights[target].added);
    // These frames are its whole body, which the game may be walking about.
    if holder.node == 0
        && !mind.has_screen
        && clips.names().any(|it| it.eq_ignore_ascii_case("walk"))
    {
        return None;
    }
    let talker = mind.talker.map(|place| &world.resource::<Talkers>().0[place]);
    let talker = talker.filter(|it| !it.has_games_mouth && it.acting * mind.acting.lips > 0.0);
    let open = face.open.iter().map(|it| it.0).find(|it| holder.targets.contains(it));
    if let Some((open, talker)) = open.zip(talker) {
        let is_sounding =
            talker.utterance.phrases.iter().any(|it| (it.start..it.end).contains(&talker.secs));
        match clips.repeats(name(open)) {
            true if is_sounding => return clips.frame(name(open), talker.secs),
            false if weight(open) > 0.1 => return clips.frame_at_share(name(open), weight(open)),
            _ => {}
        }
    }
    let heaviest = holder.targets.iter().copied().max_by(|&a, &b| weight(a).total_cmp(&weight(b)));
    let rest = face.rest.filter(|it| talker.is_some() && holder.targets.contains(it));
    clips.frame(name(heaviest.filter(|&it| weight(it) >= SHOWN).or(rest)?), mind.secs)
}
