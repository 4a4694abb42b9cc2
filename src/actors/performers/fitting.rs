//! Fitting borrowed clips to a cast before they are wanted, on other threads.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::{
    actors::Walk,
    base::names::{GivenRoles, names_of},
    character::{
        Actor,
        library_files::{LibraryFiles, borrowed},
    },
    timeline::{Cue, RoleId, Timeline, kind::Preload},
};

/// The animations that `timeline` names for `role`.
fn named(timeline: &Timeline, role: RoleId) -> impl Iterator<Item = &str> {
    timeline.takers(role).iter().filter_map(|&(clip, _)| {
        let clip = &timeline.clips.all[clip];
        let cued = clip.data::<Cue>().map(|it| it.cue.anim.as_str());
        cued.or_else(|| Some(&clip.data::<Walk>()?.anim))
    })
}

/// Whether `role` may play anything of another rig's.
fn may_borrow(world: &World, timeline: &Timeline, role: RoleId) -> bool {
    world.get_resource::<LibraryFiles>().is_some_and(|files| !files.offered.clips().is_empty())
        || named(timeline, role).any(|anim| borrowed(world, anim).is_ok())
}

/// Has all that `actor` may borrow as `role` fitted to it, and says whether that is done.
pub(super) fn fit_for(world: &World, timeline: &Timeline, role: RoleId, actor: Entity) -> bool {
    if world.get::<Children>(actor).is_none() || !may_borrow(world, timeline, role) {
        return true;
    }
    let Actor { character, is_loading, .. } = Actor::of(world, actor);
    let wanted = named(timeline, role).chain(character.habits.all());
    let lacking = wanted.filter(|anim| character.own_act(anim).is_none());
    let clips = lacking.filter_map(|anim| borrowed(world, anim).ok()?).filter(|_| !is_loading);
    clips.filter(|clip| !character.fit_soon(clip)).count() == 0
}

/// Waits for the library, for the files that cues name, and for their clips to fit those who have the roles' names.
pub(super) fn preload(preload: &mut Preload, timeline: &Timeline) {
    let mut carriers = preload.world().query_filtered::<Entity, (With<Name>, With<Children>)>();
    let (world, roles) = (&*preload.world(), 0..timeline.roles.all.len());
    let awaited = roles.clone().flat_map(|role| named(timeline, role));
    let awaited = awaited.filter(|anim| matches!(borrowed(world, anim), Ok(None))).count();
    let is_loading =
        awaited > 0 || world.get_resource::<LibraryFiles>().is_some_and(|it| it.is_loading);

    let borrowers = roles.filter(|&role| !is_loading && may_borrow(world, timeline, role));
    let borrowers: HashMap<_, _> =
        borrowers.map(|role| (timeline.roles.all[role].name.as_str(), role)).collect();
    let is_unfitted = |&actor: &Entity| {
        let mut roles = names_of(world, actor).filter_map(|name| borrowers.get(name));
        roles.any(|&role| !fit_for(world, timeline, role, actor))
    };
    let with_roles = || world.resource::<GivenRoles>().entities();
    if is_loading
        || (!borrowers.is_empty()
            && carriers.iter(world).chain(with_roles()).filter(is_unfitted).count() > 0)
    {
        preload.wait();
    }
}
