//! Keeping the editor's keys and clicks from the game's systems.
//!
//! Bevy's input is read as usual, and is then swapped for what the game may see. It is put back before the next is read.

use bevy::{
    input::{
        keyboard::{Key, KeyboardInput},
        mouse::{
            AccumulatedMouseMotion, AccumulatedMouseScroll, MouseButtonInput, MouseMotion,
            MouseWheel,
        },
    },
    prelude::*,
};

use super::ViewfinderConfig;
use crate::playback::screen::{DirectorPhase, DirectorState};

/// What a `ButtonInput` can hold.
pub(super) trait Button: Clone + Eq + std::hash::Hash + Send + Sync + 'static {}
impl<T: Clone + Eq + std::hash::Hash + Send + Sync + 'static> Button for T {}

/// The one of two `ButtonInput`s that is not in the world just now.
#[derive(Resource)]
pub(super) struct Spare<T: Button> {
    other: ButtonInput<T>,
    /// Whether the game's is in the world, and whether it was in the last frame.
    is_hidden: bool,
    was_hidden: bool,
}

impl<T: Button> Default for Spare<T> {
    fn default() -> Self {
        Self { other: default(), is_hidden: false, was_hidden: false }
    }
}

impl<T: Button> Spare<T> {
    /// What is really pressed, given what is `in_world`.
    pub fn real<'a>(&'a self, in_world: &'a ButtonInput<T>) -> &'a ButtonInput<T> {
        if self.is_hidden { &self.other } else { in_world }
    }
}

pub(super) fn is_shielding(
    state: Option<Res<DirectorState>>,
    config: Res<ViewfinderConfig>,
) -> bool {
    !config.shares_input && state.is_some_and(|it| it.phase == DirectorPhase::Viewfinder)
}

pub(super) fn put_back<T: Button>(
    mut spare: ResMut<Spare<T>>,
    mut buttons: If<ResMut<ButtonInput<T>>>,
) {
    spare.was_hidden = std::mem::take(&mut spare.is_hidden);
    if spare.was_hidden {
        std::mem::swap(&mut spare.other, &mut **buttons);
    }
}

/// The game sees only what it had down as the editor opened, until that is let go.
pub(super) fn hide<T: Button>(
    mut spare: ResMut<Spare<T>>,
    mut buttons: If<ResMut<ButtonInput<T>>>,
) {
    let Spare { other: games, is_hidden, was_hidden } = &mut *spare;
    if !*was_hidden {
        games.reset_all();
        let held = buttons.get_pressed().chain(buttons.get_just_released());
        held.filter(|&it| !buttons.just_pressed(it.clone())).for_each(|it| games.press(it.clone()));
    }
    games.clear();
    let let_go: Vec<_> =
        games.get_pressed().filter(|&it| !buttons.pressed(it.clone())).cloned().collect();
    let_go.into_iter().for_each(|it| games.release(it));
    std::mem::swap(games, &mut **buttons);
    *is_hidden = true;
}

pub(super) fn hide_sums(
    motion: Option<ResMut<AccumulatedMouseMotion>>,
    scroll: Option<ResMut<AccumulatedMouseScroll>>,
) {
    motion.into_iter().for_each(|mut it| it.delta = Vec2::ZERO);
    scroll.into_iter().for_each(|mut it| it.delta = Vec2::ZERO);
}

/// Leaves only the last release of each button that the game has just seen let go, so that it sees none stuck.
fn keep_releases<M: Message, T: Button>(world: &mut World, released: fn(&M) -> Option<T>) {
    let buttons = world.get_resource::<ButtonInput<T>>();
    let mut owed: Vec<_> =
        buttons.into_iter().flat_map(|it| it.get_just_released().cloned()).collect();
    let Some(mut messages) = world.get_resource_mut::<Messages<M>>().filter(|it| !it.is_empty())
    else {
        return;
    };
    let is_owed =
        |it: &M| owed.extract_if(.., |own| Some(&*own) == released(it).as_ref()).count() > 0;
    let kept: Vec<_> = messages.drain().filter(is_owed).collect();
    messages.write_batch(kept);
}

pub(super) fn hide_messages(world: &mut World) {
    keep_releases(world, |it: &KeyboardInput| (!it.state.is_pressed()).then_some(it.key_code));
    keep_releases(world, |it: &MouseButtonInput| (!it.state.is_pressed()).then_some(it.button));
    world.resource_mut::<Messages<MouseMotion>>().clear();
    world.resource_mut::<Messages<MouseWheel>>().clear();
}

/// In `PreUpdate`, once the editor's widgets have had the frame's input.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LateShieldSystems;

pub(super) fn plugin(app: &mut App) {
    use bevy::input::{InputSystems, keyboard, mouse};
    // Within Bevy's own set, so that an input library which runs after that sees nothing either.
    let early = (hide::<KeyCode>, hide::<MouseButton>, hide_sums)
        .in_set(InputSystems)
        .after(keyboard::keyboard_input_system)
        .after(mouse::mouse_button_input_system)
        .after(mouse::accumulate_mouse_motion_system)
        .after(mouse::accumulate_mouse_scroll_system);
    app.init_resource::<Spare<KeyCode>>()
        .init_resource::<Spare<Key>>()
        .init_resource::<Spare<MouseButton>>()
        .add_systems(
            PreUpdate,
            (
                (put_back::<KeyCode>, put_back::<Key>, put_back::<MouseButton>)
                    .before(InputSystems),
                early.run_if(is_shielding),
                (super::input::gather, (hide::<Key>, hide_messages).chain().run_if(is_shielding))
                    .chain()
                    .after(InputSystems)
                    .after(bevy::asset::AssetTrackingSystems)
                    .in_set(LateShieldSystems),
            ),
        );
}
