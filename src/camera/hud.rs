//! Hiding the game's HUD while the director has the screen.

use bevy::{ecs::entity::EntityHashSet, prelude::*};

use super::CameraHandoff;
use crate::base::{hierarchy::lineage, lend::Lendable};

/// Hides an entity, such as the root of a HUD, from the start of a take until the view is home.
///
/// Its `Visibility` then goes back to what the game last set.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn spawn_hud(mut commands: Commands) {
///     commands.spawn((Node::default(), HideDuringTake, children![Text::new("100 gold")]));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(Visibility)]
pub struct HideDuringTake;

/// While this resource exists, all of the game's UI is hidden as by [`HideDuringTake`], except what is [`ShowDuringTake`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::player::{HideUiDuringTakes, ShowDuringTake};
/// fn set_up(mut commands: Commands) {
///     commands.insert_resource(HideUiDuringTakes);
///     commands.spawn((Name::new("Pause menu"), Node::default(), ShowDuringTake));
/// }
/// ```
#[derive(Resource, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Resource, Default)]
pub struct HideUiDuringTakes;

/// Keeps something on screen that a take would hide: a node with all under it, such as a pause menu, or a camera that
/// rides on the gameplay camera.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct ShowDuringTake;

/// The nodes that are hidden in this frame for [`HideUiDuringTakes`].
#[derive(Resource, Default)]
pub(super) struct HiddenUi(EntityHashSet);

impl HiddenUi {
    /// Makes it these `roots`, but for the ways down to what is `kept`.
    pub fn refill(&mut self, world: &World, roots: impl Iterator<Item = Entity>, kept: &[Entity]) {
        let (hidden, way) = (&mut self.0, |from: Entity| lineage(world, from));
        hidden.clear();
        hidden.extend(roots);
        for &node in kept {
            if way(node).last().is_some_and(|root| hidden.contains(&root)) {
                hidden
                    .extend(way(node).skip(1).filter_map(|it| world.get::<Children>(it)).flatten());
            }
        }
        let is_under = |node: Entity, above: Entity| way(node).any(|it| it == above);
        hidden.retain(|&node| !kept.iter().any(|&it| is_under(node, it) || is_under(it, node)));
    }
}

/// The visibility that the game wants for something that we are hiding.
#[derive(Component)]
pub(super) struct Hidden(Visibility);

pub(super) fn hide_huds(
    mut commands: Commands,
    handoff: Res<Lendable<CameraHandoff>>,
    ui: Res<HiddenUi>,
    marked: Query<Entity, Or<(With<HideDuringTake>, With<Hidden>)>>,
    mut huds: Query<(Entity, &mut Visibility, Option<&mut Hidden>, Has<HideDuringTake>)>,
) {
    let is_filming = handoff.filming().is_some();
    let newcomers = ui.0.iter().copied().filter(|&it| is_filming && !marked.contains(it));
    let mut huds = huds.iter_many_mut(marked.iter().chain(newcomers));
    while let Some((entity, mut visibility, hidden, is_marked)) = huds.fetch_next() {
        let hide = is_filming && (is_marked || ui.0.contains(&entity));
        match hidden {
            Some(mut hidden) => {
                // A system never sees its own change, so this one is the game's.
                if visibility.is_changed() {
                    hidden.0 = *visibility;
                }
                if !hide {
                    visibility.set_if_neq(hidden.0);
                    commands.entity(entity).try_remove::<Hidden>();
                }
            }
            None if hide => _ = commands.entity(entity).try_insert(Hidden(*visibility)),
            None => {}
        }
        if hide {
            visibility.set_if_neq(Visibility::Hidden);
        }
    }
}
