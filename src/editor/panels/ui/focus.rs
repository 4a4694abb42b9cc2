//! Which control has the keyboard, and what has been typed into it.

use bevy::{
    input_focus::{FocusCause, InputFocus},
    prelude::*,
};

use super::element::Field;
use crate::editor::{
    authoring::Gesture,
    panels::shared::{Editor, Workspace},
};

/// Panels from this layer up stand in front of the others, and keep the Tab key to themselves.
pub const POPUP_LAYER: i32 = 100;

/// A control that the Tab key reaches, with the layer of its panel.
#[derive(Component)]
pub(super) struct Focusable(pub i32);

#[derive(Resource, Default)]
pub struct Focus {
    /// A field that this names gets the keyboard when it is next drawn, with its value as it is then.
    pub(super) control: Option<Entity>,
    pub(super) typing: Option<Typing>,
    /// What the game had focused before the editor opened.
    games: Option<Option<Entity>>,
}

pub(super) struct Typing {
    pub control: Entity,
    /// The `EditableText` in it.
    pub input: Option<Entity>,
    pub field: Field,
    pub text: String,
    pub gesture: u64,
    /// What the document holds. Confirming it unchanged must not round a number off.
    applied: String,
}

impl Typing {
    pub fn new(control: Entity, field: Field, gesture: u64) -> Self {
        Self {
            control,
            input: None,
            text: field.text.clone(),
            applied: field.text.clone(),
            field,
            gesture,
        }
    }

    /// Puts the text into the document. However often that happens, the field is one undo step.
    pub fn apply(&mut self, editor: &mut Editor) -> bool {
        if self.text == self.applied {
            return true;
        }
        self.applied.clone_from(&self.text);
        editor.redraw.0 = true;
        (self.field.set)(editor, &self.text, Gesture::Replaces(self.gesture))
    }
}

impl Focus {
    /// Whether Enter and Space belong to a button.
    pub fn is_on_button(&self) -> bool {
        self.control.is_some() && self.typing.is_none()
    }

    /// Applies what was typed and gives the keyboard back. False if the text was refused.
    pub(super) fn release(&mut self, editor: &mut Editor) -> bool {
        editor.redraw.0 |= self.control.take().is_some();
        self.typing.take().is_none_or(|mut typing| typing.apply(editor))
    }
}

/// Gives Bevy's focus to our control. While the editor is open, none of the game's controls gets a key.
pub(super) fn share(
    mut focus: ResMut<Focus>,
    mut workspace: ResMut<Workspace>,
    mut bevys: If<ResMut<InputFocus>>,
    controls: Query<(), With<Focusable>>,
) {
    focus.control.take_if(|control| !controls.contains(*control));
    workspace.input.is_typing =
        focus.typing.as_ref().is_some_and(|typing| controls.contains(typing.control));
    let wanted = if workspace.is_open {
        focus.games.get_or_insert(bevys.get());
        focus.typing.as_ref().and_then(|typing| typing.input).or(focus.control)
    } else {
        focus.games.take().unwrap_or(bevys.get())
    };
    match wanted {
        _ if wanted == bevys.get() => {}
        Some(entity) => bevys.set(entity, FocusCause::Navigated),
        None => bevys.clear(),
    }
}
