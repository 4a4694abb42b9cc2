//! The frame's input, in the order in which it came.

use bevy::{
    input::{
        keyboard::{Key, KeyboardInput},
        mouse::{MouseMotion, MouseScrollUnit, MouseWheel},
    },
    prelude::*,
};

use crate::sequence::eval::CameraSnapshot;

const COMMAND: [KeyCode; 4] =
    [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];
#[rustfmt::skip]
const LETTERS: [KeyCode; 26] = {
    use KeyCode::*;
    [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM,
        KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
    ]
};
const SHIFT: [KeyCode; 2] = [KeyCode::ShiftLeft, KeyCode::ShiftRight];
const ALT: [KeyCode; 2] = [KeyCode::AltLeft, KeyCode::AltRight];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Modifiers {
    /// Ctrl, or Command on a Mac.
    pub command: bool,
    pub shift: bool,
    pub alt: bool,
}

/// One key going down, with the modifiers of that moment. A slow frame can hold a whole chord.
#[derive(Clone, Debug)]
pub(crate) struct KeyPress {
    pub code: KeyCode,
    pub logical: Key,
    pub is_repeat: bool,
    pub modifiers: Modifiers,
}

impl KeyPress {
    /// The key as a US keyboard has it. A Latin letter, `-` and `=` go by their label, so that Ctrl+Z is
    /// the same on any layout. Other keys go by their place, as letters do where a layout has no Latin ones.
    pub fn meaning(&self) -> Option<KeyCode> {
        let Key::Character(label) = &self.logical else { return Some(self.code) };
        match label.to_ascii_lowercase().as_bytes() {
            &[letter @ b'a'..=b'z'] => Some(LETTERS[usize::from(letter - b'a')]),
            b"-" => Some(KeyCode::Minus),
            b"=" | b"+" => Some(KeyCode::Equal),
            // Punctuation stands here, and the letter elsewhere.
            [sign] if sign.is_ascii_graphic() && LETTERS.contains(&self.code) => None,
            _ => Some(self.code),
        }
    }

    /// Whether it is Ctrl with the key that [means](Self::meaning) `code`.
    pub fn is_command(&self, code: KeyCode) -> bool {
        self.modifiers.command && !self.modifiers.alt && self.meaning() == Some(code)
    }

    /// As [`Self::is`], by the key's [meaning](Self::meaning).
    pub fn means(&self, code: KeyCode) -> bool {
        self.is(self.code) && self.meaning() == Some(code)
    }

    /// Whether it is `code` freshly pressed, without Ctrl.
    pub fn is(&self, code: KeyCode) -> bool {
        self.code == code && !self.modifiers.command && !self.is_repeat
    }
}

/// What the viewfinder and the editor share of input. Each press goes to the first that wants it.
#[derive(Resource, Debug)]
pub(crate) struct Controls {
    pub presses: Vec<KeyPress>,
    pub modifiers: Modifiers,
    /// Pixels that the mouse moved.
    pub motion: Vec2,
    /// Notches that the wheel turned.
    pub wheel: f32,
    /// Whether the mouse and the flight keys fly the camera. If not, the cursor is free.
    pub is_piloting: bool,
    /// Whether a field or a drag is half done, so that the sequence must not be reloaded under it.
    pub is_mid_gesture: bool,
    /// The view that a key would capture now.
    pub view: CameraSnapshot,
    /// Whether a 2D camera films it.
    pub is_2d: bool,
    /// The editor's free view, while it is on. Flying then moves this, and keys nothing.
    pub free_view: Option<CameraSnapshot>,
    /// Whether flying sits this frame out: after a scrub or an undo `view` is stale, and after a
    /// save a twitch of the mouse would key the sequence again.
    pub skips_flight: bool,
    /// The keys that are down, and whether each went down with Ctrl, as part of a shortcut.
    held: Vec<(KeyCode, bool)>,
    gestures: u64,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            presses: default(),
            modifiers: default(),
            motion: default(),
            wheel: 0.0,
            is_piloting: true,
            is_mid_gesture: false,
            view: default(),
            is_2d: false,
            skips_flight: false,
            free_view: None,
            held: default(),
            gestures: 0,
        }
    }
}

impl Controls {
    /// Whether the free view is the plan, which looks straight down with no perspective.
    pub fn is_on_plan(&self) -> bool {
        !self.is_2d && self.free_view.is_some_and(|view| view.is_orthographic())
    }

    /// The view that the designer is looking through.
    pub fn eye(&self) -> CameraSnapshot {
        self.free_view.unwrap_or(self.view)
    }

    /// Whether `code` is down for its own sake.
    pub fn holds(&self, code: KeyCode) -> bool {
        self.held.contains(&(code, false)) && !self.modifiers.command
    }

    /// A number that no other gesture has.
    pub fn new_gesture(&mut self) -> u64 {
        self.gestures += 1;
        self.gestures
    }

    fn update_modifiers(&mut self) {
        let any = |codes: &[KeyCode]| self.held.iter().any(|(code, _)| codes.contains(code));
        self.modifiers = Modifiers { command: any(&COMMAND), shift: any(&SHIFT), alt: any(&ALT) };
    }
}

pub(crate) fn notches(unit: MouseScrollUnit, amount: f32) -> f32 {
    match unit {
        _ if !amount.is_finite() => 0.0,
        MouseScrollUnit::Line => amount,
        MouseScrollUnit::Pixel => amount / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR,
    }
}

pub(super) fn gather(
    mut controls: ResMut<Controls>,
    mut keyboard: MessageReader<KeyboardInput>,
    mut motion: MessageReader<MouseMotion>,
    mut wheel: MessageReader<MouseWheel>,
    buttons: Option<Res<ButtonInput<KeyCode>>>,
    spare: Res<super::shield::Spare<KeyCode>>,
) {
    controls.presses.clear();
    for input in keyboard.read() {
        if !input.repeat {
            controls.held.retain(|(code, _)| *code != input.key_code);
            if input.state.is_pressed() {
                let in_shortcut = controls.modifiers.command;
                controls.held.push((input.key_code, in_shortcut));
            }
            controls.update_modifiers();
        }
        if input.state.is_pressed() {
            let modifiers = controls.modifiers;
            controls.presses.push(KeyPress {
                code: input.key_code,
                logical: input.logical_key.clone(),
                is_repeat: input.repeat,
                modifiers,
            });
        }
    }
    // A key let go while the window had no focus sends no message.
    if let Some(buttons) = buttons {
        controls.held.retain(|(code, _)| spare.real(&buttons).pressed(*code));
        controls.update_modifiers();
    }
    controls.motion =
        motion.read().map(|motion| motion.delta).filter(|delta| delta.is_finite()).sum();
    controls.wheel = wheel.read().map(|wheel| notches(wheel.unit, wheel.y)).sum();
}
