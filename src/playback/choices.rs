//! Answering a choice, and skipping as far as one.

use bevy::prelude::*;

use super::{Playhead, TakeChose, TakeTimeline, events::announce};
use crate::timeline::{
    StopKind,
    kind::{Destination, SequenceFlags},
};

/// `None` if no choice is offered, or if it has no such option open.
pub(super) fn choose(world: &mut World, take: Entity, option: usize) -> Option<()> {
    let (timeline, mut markers) = (world.get::<TakeTimeline>(take)?.clone(), Vec::new());
    let flags = world.get_resource::<SequenceFlags>().cloned();
    let stop =
        world.get_mut::<Playhead>(take)?.choose(option, &timeline, flags.as_ref(), |marker| {
            markers.push(marker.event(take, false))
        })?;
    let branch = &stop.exits[option].branch;
    let leads_to = match &branch.to {
        Destination::Marker(name) | Destination::File(name) => name.clone(),
        Destination::Onward => String::new(),
    };
    let (name, text) = (stop.name.clone(), branch.name.clone());
    announce(world, TakeChose { take, name, option, text, leads_to });
    markers.into_iter().for_each(|marker| announce(world, marker));
    Some(())
}

/// Moves the playhead to the first choice on its way. With none, nothing changes.
pub(super) fn skip_to_choice(world: &mut World, take: Entity) -> Option<()> {
    let (timeline, mut markers) = (world.get::<TakeTimeline>(take)?.clone(), Vec::new());
    timeline.forks().find(|fork| fork.kind == StopKind::Answer)?;
    let mut playhead = world.get::<Playhead>(take)?.clone();
    let flags = world.get_resource::<SequenceFlags>();
    playhead
        .skip(&timeline, flags, |marker| markers.push(marker.event(take, true)))
        .then_some(())?;
    *world.get_mut::<Playhead>(take)? = playhead;
    markers.into_iter().for_each(|marker| announce(world, marker));
    Some(())
}
