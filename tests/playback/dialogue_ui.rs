//! Choices, lines that wait, and the prompt to skip, as `TitlesPlugin` draws them.

use bevy::{
    input::{
        ButtonState,
        gamepad::{RawGamepadButtonChangedEvent, RawGamepadEvent},
        keyboard::{Key as Logical, KeyboardInput},
        mouse::MouseButtonInput,
    },
    prelude::*,
};
use bevy_director::{dialogue::*, prelude::*, titles::*};

use crate::support::*;

fn with_ui(tracks: Vec<Track>) -> Game {
    let mut game = Game::with(|app| _ = app.add_plugins((ui::plugin, TitlesPlugin)));
    let markers = [(4.0, "a"), (5.0, "b"), (6.0, "c")].map(|(t, name)| Marker::at(t, name)).into();
    game.play(SequenceAsset { tracks, markers, aspect: Some(2.39), ..slider(9.0) });
    game.run(2.0);
    game
}

fn asking() -> Game {
    let options = [("Fight", "a"), ("Talk", "b"), ("Run", "c")]
        .map(|(text, goto)| ChoiceOption::new(text, goto));
    with_ui(vec![Track::of().clip(0.0, 1.0, Choice::between(options)).build()])
}

fn key(game: &mut Game, key_code: KeyCode, state: ButtonState) {
    let window = game.window;
    game.world().write_message(KeyboardInput {
        key_code,
        logical_key: Logical::Dead(None),
        state,
        text: None,
        repeat: false,
        window,
    });
    game.step();
}

fn tap(game: &mut Game, code: KeyCode) {
    [ButtonState::Pressed, ButtonState::Released]
        .into_iter()
        .for_each(|state| key(game, code, state));
}

fn tap_button(game: &mut Game, pad: Entity, button: GamepadButton) {
    for value in [1.0, 0.0] {
        game.world().write_message(RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(
            pad, button, value,
        )));
        game.step();
    }
}

#[test]
fn an_option_is_taken_by_keys_by_its_number_by_gamepad_or_by_pointer() {
    let ways: [(fn(&mut Game), &str); 4] = [
        (
            |game| [KeyCode::ArrowUp, KeyCode::Enter].into_iter().for_each(|code| tap(game, code)),
            "c",
        ),
        (
            |game| [KeyCode::Digit9, KeyCode::Digit1].into_iter().for_each(|code| tap(game, code)),
            "a",
        ),
        (
            |game| {
                let pad = game.spawn(Gamepad::default());
                [GamepadButton::DPadDown, GamepadButton::South]
                    .into_iter()
                    .for_each(|button| tap_button(game, pad, button));
            },
            "b",
        ),
        (
            |game| {
                let (row, window) = (game.text_node("Run").unwrap(), game.window);
                let at = game.rect(row).center()
                    + Vec2::Y * game.viewport(game.filming()).unwrap()[1] as f32;
                game.get_mut::<Window>(window).set_cursor_position(Some(at));
                game.world().write_message(MouseButtonInput {
                    button: MouseButton::Left,
                    state: ButtonState::Pressed,
                    window,
                });
                game.step();
            },
            "c",
        ),
    ];
    for (answer, expected) in ways {
        let mut game = asking();
        answer(&mut game);
        assert_eq!((&*game.markers(), game.text_node("Talk")), (expected, None));
    }
}

#[test]
fn a_game_that_draws_its_own_gets_no_list_and_loses_no_key() {
    let mut game = asking();
    game.world().insert_resource(DialogueControls::OFF);
    game.step();
    tap(&mut game, KeyCode::Enter);
    assert_eq!((game.text_node("Talk"), game.player().is_waiting()), (None, true));
}

#[test]
fn a_line_shows_its_speaker_and_only_one_that_waits_takes_a_press() {
    let mut named = Line::new("Halt").waiting();
    (named.name, named.color) = ("Guard".into(), Some(Color::srgb(1.0, 0.0, 0.0)));
    let mut game =
        with_ui(vec![Track::of().clip(0.0, 1.0, named).clip(1.0, 3.0, Line::new("Who?")).build()]);
    let [name, text] = ["Guard", "Halt"].map(|words| game.text_node(words).unwrap());
    assert!(game.rect(name).max.y <= game.rect(text).min.y + 1.0);
    assert_eq!(game.get::<TextColor>(name).0, Color::srgb(1.0, 0.0, 0.0));
    (0..2).for_each(|_| tap(&mut game, KeyCode::Space));
    assert_eq!((game.text_node("Guard"), game.text_node("Who?").is_some()), (None, true));
}

#[test]
fn holding_skips_once_and_a_tap_only_shows_the_prompt() {
    let mut game = with_ui(Vec::new());
    game.spawn(HoldToSkip::default());
    let shows = |game: &mut Game| game.text_node("Hold Esc to skip").is_some();
    game.step();
    assert!(!shows(&mut game));
    tap(&mut game, KeyCode::Escape);
    assert!(shows(&mut game));
    game.run(2.5);
    assert!(!shows(&mut game));

    let queued = game.add(slider(9.0));
    game.command(|commands| commands.queue_sequence(queued));
    key(&mut game, KeyCode::Escape, ButtonState::Pressed);
    game.run(0.75);
    assert_eq!(game.markers(), "ab");
    game.run(3.0);
    assert_eq!(
        game.heard().iter().filter(|it| **it == Heard::Finished(FinishReason::Skipped)).count(),
        1
    );
    assert_eq!((game.phase(), shows(&mut game)), (DirectorPhase::Shooting, false));
}

#[test]
fn hurrying_through_lines_chooses_nothing() {
    let choice = Choice::between([ChoiceOption::new("Fight", "a")]);
    let mut game = with_ui(vec![Track::of().clip(3.0, 0.5, choice).build()]);
    (0..20).for_each(|_| tap(&mut game, KeyCode::Enter));
    assert_eq!(game.resource::<ActiveChoices>().choices.len(), 1);
    game.run(0.5);
    tap(&mut game, KeyCode::Enter);
    assert!(game.resource::<ActiveChoices>().choices.is_empty());
}
