//! Hiding the game's HUD while the director has the screen.

use bevy::prelude::*;

use super::CameraHandoff;
use crate::base::lend::Lendable;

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

/// The visibility that the game wants for something that we are hiding.
#[derive(Component)]
pub(super) struct Hidden(Visibility);

pub(super) fn hide_huds(
    mut commands: Commands,
    handoff: Res<Lendable<CameraHandoff>>,
    mut huds: Query<
        (Entity, &mut Visibility, Option<&mut Hidden>, Has<HideDuringTake>),
        Or<(With<HideDuringTake>, With<Hidden>)>,
    >,
) {
    for (entity, mut visibility, hidden, is_marked) in &mut huds {
        let hide = is_marked && handoff.filming().is_some();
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
