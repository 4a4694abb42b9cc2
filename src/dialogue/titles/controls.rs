//! The player's buttons for lines that wait, and for choices.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    dialogue::{ActiveChoices, ActiveLines},
    playback::{
        TakeCommands,
        screen::{DirectorPhase, DirectorState},
    },
};

/// How `TitlesPlugin` lets the player through a dialogue. A game that draws its own switches it off.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::titles::DialogueControls;
/// App::new().insert_resource(DialogueControls::OFF);
/// ```
#[derive(Resource, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DialogueControls {
    /// Whether it draws choices, and takes their answers. Default: true.
    pub offers_choices: bool,
    /// Whether a press or a click goes on from a line that waits. Default: true.
    pub continues_lines: bool,
    /// The keys that go on, or take the marked option. Default: Enter and Space.
    pub keys: std::borrow::Cow<'static, [KeyCode]>,
    /// The gamepad button that does. Default: `South`.
    pub button: GamepadButton,
}

impl Default for DialogueControls {
    fn default() -> Self {
        Self { offers_choices: true, continues_lines: true, ..Self::OFF }
    }
}

impl DialogueControls {
    /// No choice is drawn, and no input is read.
    pub const OFF: Self = Self {
        offers_choices: false,
        continues_lines: false,
        keys: std::borrow::Cow::Borrowed(&[KeyCode::Enter, KeyCode::NumpadEnter, KeyCode::Space]),
        button: GamepadButton::South,
    };
}

/// Whatever input devices the game has.
#[derive(SystemParam)]
pub(super) struct Devices<'w, 's> {
    pub keys: Option<Res<'w, ButtonInput<KeyCode>>>,
    pub mouse: Option<Res<'w, ButtonInput<MouseButton>>>,
    touches: Option<Res<'w, Touches>>,
    pub gamepads: Query<'w, 's, &'static Gamepad>,
    state: Option<Res<'w, DirectorState>>,
    clock: Option<Res<'w, Time<Virtual>>>,
    players: Query<'w, 's, &'static crate::playback::SequencePlayer>,
}

impl Devices<'_, '_> {
    /// In the editor or an export, the keys are not the player's. While a pause stops the scene, they are its menu's.
    pub fn are_players(&self) -> bool {
        let is_tool = |state: &Res<DirectorState>| {
            matches!(state.phase, DirectorPhase::Viewfinder | DirectorPhase::Exporting)
        };
        // Also in the frame in which a press ends the pause.
        let is_paused = |it: &Res<Time<Virtual>>| {
            it.is_paused() || (it.was_paused() && it.relative_speed() > 0.0)
        };
        let cutscene = self.state.as_ref().and_then(|state| self.players.get(state.take?).ok());
        let is_stopped = self.clock.as_ref().is_some_and(is_paused)
            && cutscene.is_some_and(|it| it.clock == crate::base::clock::ClockSource::Virtual);
        !is_stopped && !self.state.as_ref().is_some_and(is_tool)
    }

    pub fn just_pressed(&self, keys: &[KeyCode], button: Option<GamepadButton>) -> bool {
        self.keys.as_ref().is_some_and(|all| all.any_just_pressed(keys.iter().copied()))
            || self.gamepads.iter().any(|pad| button.is_some_and(|button| pad.just_pressed(button)))
    }

    pub fn just_clicked(&self) -> bool {
        self.mouse.as_ref().is_some_and(|mouse| mouse.just_pressed(MouseButton::Left))
            || self.touches.as_ref().is_some_and(|touches| touches.any_just_pressed())
    }
}

pub(super) fn continue_lines(
    mut commands: Commands,
    lines: If<Res<ActiveLines>>,
    choices: If<Res<ActiveChoices>>,
    controls: Res<DialogueControls>,
    devices: Devices,
) {
    let is_asking = choices.choices.iter().any(|choice| choice.can_be_answered);
    if let Some(line) = lines.lines.iter().rfind(|line| line.line.waits)
        && controls.continues_lines
        && !is_asking
        && devices.are_players()
        && (devices.just_pressed(&controls.keys, Some(controls.button)) || devices.just_clicked())
    {
        _ = commands.get_entity(line.take).map(|mut take| _ = take.continue_take());
    }
}
