//! A stand-in's model in the world.

use std::path::{Path, PathBuf};

use bevy::{
    asset::io::embedded::EmbeddedAssetRegistry, prelude::*, world_serialization::WorldInstanceReady,
};

use super::{MANNEQUIN_FILE, StandIn};
use crate::{
    base::hierarchy::family,
    character::{Figure, scene_files::spawn_under},
    sequence::is_gltf,
    timeline::kind::Preload,
};

/// What a stand-in is to be like, and the nodes that have been hidden for that.
#[derive(Component)]
struct Costume {
    stand_in: StandIn,
    hidden: Vec<Entity>,
}

pub(super) fn plugin(app: &mut App) {
    if let Some(files) = app.world().get_resource::<EmbeddedAssetRegistry>() {
        let path = Path::new(StandIn::MANNEQUIN.trim_start_matches("embedded://"));
        files.insert_asset(PathBuf::new(), path, MANNEQUIN_FILE);
    }
    // Its scene may come late, and comes again when the file is reloaded.
    app.add_observer(
        |ready: On<WorldInstanceReady>, all: Query<(), With<Costume>>, mut commands: Commands| {
            if all.contains(ready.entity) {
                commands
                    .entity(ready.entity)
                    .queue_silenced(|mut it: EntityWorldMut| put_on(&mut it));
            }
        },
    );
}

fn scene(stand_in: &StandIn) -> String {
    let file = if stand_in.model.is_empty() { StandIn::MANNEQUIN } else { &stand_in.model };
    format!("{file}{}", if is_gltf(file) { "#Scene0" } else { "" })
}

pub(super) fn preload(stand_in: &StandIn, preload: &mut Preload) {
    preload.scene(&scene(stand_in));
}

pub(super) fn builder(
    stand_in: &StandIn,
) -> impl Fn(&mut EntityWorldMut) -> Result<(), String> + use<> {
    let scene = scene(stand_in);
    move |entity| spawn_under(entity, &scene)
}

pub(super) fn dresser(stand_in: &StandIn) -> impl Fn(&mut EntityWorldMut) + use<> {
    let stand_in = stand_in.clone();
    move |entity| {
        let hidden = entity.take::<Costume>().map(|it| it.hidden).unwrap_or_default();
        put_on(entity.insert(Costume { stand_in: stand_in.clone(), hidden }));
    }
}

fn put_on(entity: &mut EntityWorldMut) {
    let Some(Costume { stand_in, hidden: before }) = entity.take::<Costume>() else { return };
    let (world, figure) = (entity.world(), stand_in.figure());
    let parts = family(world, entity.id()).split_off(1);
    let is_spare = |it: &Entity| {
        world
            .get::<Name>(*it)
            .is_some_and(|it| stand_in.hide.iter().any(|name| name == it.as_str()))
    };
    let hidden: Vec<_> = parts.iter().copied().filter(is_spare).collect();
    entity.world_scope(|world| {
        let shown = before.iter().map(|it| (it, Visibility::Inherited));
        for (&part, wanted) in shown.chain(hidden.iter().map(|it| (it, Visibility::Hidden))) {
            _ = world.get_mut::<Visibility>(part).map(|mut it| it.set_if_neq(wanted));
        }
        // A camera that was exported with the model would fight the game's.
        for part in parts {
            if world.get::<Camera>(part).is_some() {
                world.entity_mut(part).remove::<(Camera, Camera3d)>();
            }
        }
    });
    // Even a blank one has the character described again. It must not stay, or a prop would count as somebody.
    entity.insert((figure, Costume { stand_in, hidden }));
    if figure == Figure::default() {
        entity.remove::<Figure>();
    }
}
