//! The editor's look and its controls.
//!
//! A panel describes itself as a tree of [`Element`]s whenever something has changed. `nodes` keeps
//! bevy_ui in step with that tree, and `pointer` and `keyboard` call the handlers in it. Buttons,
//! tick boxes, sliders, popovers, scroll areas and text fields are those of `bevy_ui_widgets`.

mod card_grid;
mod element;
mod focus;
mod icons;
mod keyboard;
mod nodes;
mod pacing;
mod pointer;
pub mod theme;
pub mod widgets;

pub use card_grid::CardGrid;
pub use element::{Drag, DragStep, Element, Field, Press};
pub use focus::{Focus, POPUP_LAYER};
pub use icons::Icon;
pub use nodes::{AddPanel, EditorCamera, Panel};

use bevy::{
    ecs::message::MessageUpdateSystems,
    input_focus::{InputDispatchPlugin, InputFocusPlugin, InputFocusSystems},
    picking::{PickingSystems, pointer::PointerInput},
    prelude::*,
    ui_widgets::{
        ButtonPlugin, CheckboxPlugin, EditableTextInputPlugin, ImeSystems, ScrollAreaPlugin,
        ScrollbarPlugin, SliderPlugin, popover::PopoverPlugin,
    },
    window::WindowEvent,
};

use super::shared::EditorSystems;
use crate::editor::viewfinder::LateShieldSystems;

pub(super) fn plugin(app: &mut App) {
    // A game with no UI can still add the editor, which then shows nothing.
    if app.is_plugin_added::<bevy::ui::UiPlugin>() {
        add_missing(app, InputFocusPlugin);
        add_missing(app, InputDispatchPlugin);
        add_missing(app, ButtonPlugin);
        add_missing(app, CheckboxPlugin);
        add_missing(app, SliderPlugin);
        add_missing(app, PopoverPlugin);
        add_missing(app, ScrollAreaPlugin);
        add_missing(app, ScrollbarPlugin);
        add_missing(app, EditableTextInputPlugin);
    }
    app.init_resource::<EditorCamera>()
        .init_resource::<Focus>()
        .init_resource::<nodes::IconImages>()
        .init_resource::<pointer::PointerState>()
        .configure_sets(
            PreUpdate,
            LateShieldSystems
                .after(InputFocusSystems::Dispatch)
                .after(ImeSystems::HandleEvents)
                .after(ImeSystems::ToggleWindowIMEInput)
                .after(PickingSystems::Last),
        )
        .add_message::<PointerInput>()
        .add_message::<WindowEvent>()
        .add_message::<Ime>()
        .add_observer(pointer::note_activation)
        .add_observer(pointer::note_tick)
        .add_observer(pointer::note_slide)
        .add_observer(keyboard::type_what_bevy_drops)
        .add_systems(
            First,
            pacing::spread_over_frames
                .after(MessageUpdateSystems)
                .before(PickingSystems::Input)
                .before(crate::base::schedules::SettleSystems),
        )
        .add_systems(
            Update,
            (keyboard::handle, pointer::handle, pointer::show_tooltip)
                .chain()
                .in_set(EditorSystems::Controls),
        )
        .add_systems(PostUpdate, focus::share.in_set(EditorSystems::Publish));
}

fn add_missing<P: Plugin>(app: &mut App, plugin: P) {
    if !app.is_plugin_added::<P>() {
        app.add_plugins(plugin);
    }
}
