//! A take whose timeline is written while it plays. Whoever writes it hears the game's commands, and says when it ends.

use std::{mem, sync::Arc};

use bevy::prelude::*;

use super::{
    FinishReason, PlayOptions, Playhead, SequencePlayer, Take, TakeMotions, TakeTimeline,
    TimelineLoad,
    claims::{self, FieldClaims},
    lifecycle::{self, Ask, Pending, TakeCommand, ask},
    names::{Bindings, Casting},
    reload::replace_timeline,
    screen::{self, ShotChange},
    take::Holder,
    turns::{Request, Turns},
};
use crate::{
    base::driven::Precedence,
    sequence::{SequenceAsset, eval::bake_draft},
    timeline::{BakedFile, PlacedClip, Timeline, simulator::Motions},
};

#[derive(Component, Default)]
pub(crate) struct Improvised {
    /// Since its writer last looked.
    pub told: Vec<Told>,
    /// The cutscene whose screen it films on.
    pub host: Option<Entity>,
    /// The share of the way home that is left out, since something stands in it.
    pub home_from: f32,
}

/// A command that leaves the playhead alone, so that nobody's step is cut short.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Told {
    Continue,
    Chose(usize),
    Skip,
}

/// On a cutscene that has lent its screen to an improvised take.
#[derive(Component)]
pub(super) struct Guest {
    take: Entity,
    /// Whether that has a shot of its own yet.
    films: bool,
}

impl Guest {
    /// The take that gets the commands which are meant for the cutscene `take`.
    pub fn or_host(world: &World, take: Entity) -> Entity {
        let guest = world.get::<Self>(take).map(|it| it.take);
        guest.filter(|&it| world.get::<Take>(it).is_some()).unwrap_or(take)
    }

    /// The take whose shots are shown while `take` has the screen.
    pub fn filmed(world: &World, take: Entity) -> Entity {
        let guest = world.get::<Self>(take).filter(|it| it.films).map(|it| it.take);
        guest.filter(|&it| world.get::<TakeTimeline>(it).is_some()).unwrap_or(take)
    }
}

/// How an improvised take gets on screen.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Billing {
    Cutscene,
    /// It borrows the screen of this cutscene, which is waiting.
    GuestOf(Entity),
    WithoutCamera,
}

/// Saves and resumes what the writer of improvised takes knows of one, as text.
#[derive(Resource, Clone, Copy)]
pub(crate) struct Improviser {
    pub save: fn(&World, Entity) -> Option<(String, Casting)>,
    pub resume: fn(&mut World, Entity, &str, Casting),
}

/// A new version of an improvised take.
pub(crate) struct Rewrite<'a> {
    pub sequence: &'a SequenceAsset,
    pub casting: Casting,
    /// How the picture gets to its one shot, if that is new.
    pub shot: Option<ShotChange>,
    /// Motions that were worked out elsewhere, with the timeline of that place. Each is its role's newest.
    pub motions: Option<(Timeline, Motions)>,
}

fn baked(world: &World, sequence: &SequenceAsset) -> Arc<BakedFile> {
    let (label, compiled) = (sequence.name.clone(), Arc::new(bake_draft(sequence, None).0));
    Arc::new(BakedFile::new(world.resource(), default(), label, compiled, None))
}

/// The clips that move somebody, each with its place and the name of its role.
fn moving(timeline: &Timeline) -> impl DoubleEndedIterator<Item = (usize, &PlacedClip, &str)> {
    timeline.clips.channels.motions.iter().filter_map(|&(_, index)| {
        let clip = &timeline.clips.all[index];
        Some((index, clip, timeline.roles.all[clip.target?].name.as_str()))
    })
}

impl Improvised {
    /// Makes `take` a take of `sequence`. Its entity outlives it.
    pub fn start(
        world: &mut World,
        take: Entity,
        sequence: &SequenceAsset,
        casting: Casting,
        billing: Billing,
    ) {
        let load = TimelineLoad::of_file(baked(world, sequence));
        let Ok(mut entity) = world.get_entity_mut(take) else { return };
        let holder = if billing == Billing::Cutscene { Holder::Cutscene } else { Holder::Alone };
        let (player, options) =
            (SequencePlayer::new(default()), PlayOptions { cast: casting.roles, ..default() });
        let host = if let Billing::GuestOf(host) = billing { Some(host) } else { None };
        entity.insert(Self { host, ..default() });
        ask(&mut entity, Ask { player, options, holder, owns_entity: false, serial: None });
        _ = entity.get_mut::<Pending>().map(|mut pending| pending.load = load);
        if let Some(mut host) = host.and_then(|it| world.get_entity_mut(it).ok()) {
            let before = host.take::<Guest>().map(|it| it.take);
            host.insert(Guest { take, films: false });
            before.into_iter().for_each(|it| Self::end(world, it, FinishReason::Replaced));
        } else if billing == Billing::Cutscene {
            let request = Request::Screen { take, is_queued: false, saved_as: None };
            world.resource_mut::<Turns>().requests.push(request);
        }
    }

    /// Notes `command` for the writer, and says whether that is all that it needs.
    pub(super) fn hears(world: &mut World, take: Entity, command: TakeCommand) -> bool {
        let Some(mut own) = world.get_mut::<Self>(take) else { return false };
        match command {
            TakeCommand::Continue => own.told.push(Told::Continue),
            TakeCommand::Skip => own.told.push(Told::Skip),
            // It has no past and no future to seek in.
            TakeCommand::Seek(_) => {}
            TakeCommand::Choose(_) => {
                return own.told.iter().any(|it| matches!(it, Told::Chose(_)));
            }
            TakeCommand::Stop => return false,
        }
        true
    }

    /// Goes on with another version. Whoever is no longer in it stays where the take has them, and other motions go on.
    pub fn rewrite(world: &mut World, take: Entity, new: Rewrite) {
        let Some(old) = world.get::<TakeTimeline>(take).cloned() else { return };
        let timeline = TimelineLoad::of_file(baked(world, new.sequence)).without_nested(world);
        let acts = |entity: Entity| {
            moving(&timeline).any(|(.., role)| new.casting.entity(role) == Some(entity))
        };
        let Ok(mut entity) = world.get_entity_mut(take) else { return };
        let Ok((
            mut claims,
            mut motions,
            mut bindings,
            mut playhead,
            mut asked,
            mut precedence,
            own,
        )) = entity.get_components_mut::<(
            &mut FieldClaims,
            &mut TakeMotions,
            &mut Bindings,
            &mut Playhead,
            &mut Take,
            &mut Precedence,
            &Self,
        )>()
        else {
            return;
        };
        let (host, mut known) = (own.host, mem::take(&mut **motions));
        let leaving = claims.split_off(|entity| !acts(entity));
        precedence.has_screen |= host.is_some();
        playhead.course.waits.fold_delays();
        asked.options.cast.clone_from(&new.casting.roles);
        bindings.casting = new.casting;
        claims::release_entities(world, take, leaving, true);
        replace_timeline(world, take, timeline.clone());

        let mut motions = Motions::default();
        for (index, clip, role) in moving(&timeline) {
            let is_same = |(_, it, own): &(_, &PlacedClip, &str)| {
                (it.start, it.source.data.kind, *own) == (clip.start, clip.source.data.kind, role)
            };
            moving(&old)
                .find(is_same)
                .into_iter()
                .for_each(|it| motions.adopt(index, clip.start, &mut known, it.0));
        }
        if let Some((elsewhere, mut known)) = new.motions {
            for (there, clip, role) in moving(&elsewhere) {
                let newest = moving(&timeline)
                    .filter(|it| it.1.source.data.kind == clip.source.data.kind)
                    .rfind(|it| it.2 == role);
                newest
                    .into_iter()
                    .for_each(|it| motions.adopt(it.0, it.1.start, &mut known, there));
            }
        }
        if let Some(cast) = world.get::<Bindings>(take).map(|it| it.entities.clone()) {
            _ = world
                .get_mut::<TakeMotions>(take)
                .map(|mut own| *own = TakeMotions::known(motions, cast));
        }
        if let Some(change) = new.shot {
            _ = host
                .and_then(|it| world.get_mut::<Guest>(it))
                .map(|mut it| it.films |= it.take == take);
            screen::change_shot(world, host.unwrap_or(take), change);
        }
    }

    /// Ends `take` at once.
    pub fn end(world: &mut World, take: Entity, reason: FinishReason) {
        match world.get::<Playhead>(take) {
            Some(_) => lifecycle::end_file(world, take, reason),
            None => lifecycle::conclude(world, take, super::TakeOutcome::Finished(reason)),
        }
        screen::publish(world);
    }
}
