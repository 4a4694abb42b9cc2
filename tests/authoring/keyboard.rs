//! Input methods, keyboard layouts, the Tab order, and what assistive tools are told.

use bevy::{
    a11y::AccessibilityNode,
    input::{ButtonState, mouse::MouseButtonInput},
    input_focus::InputFocus,
    prelude::*,
    text::EditableText,
    ui_widgets::{Button, Checkbox, Slider},
    window::WindowEvent,
};

use crate::{scene, support::designer::Designer};
use KeyCode::*;

/// The editor, with the caret in the words of the text block.
fn typing() -> Designer {
    let mut d = Designer::editing(scene());
    d.press("Hello");
    let content = d.cell_under("Content", 0);
    d.click_at(content);
    d.step();
    d
}

fn send(d: &mut Designer, message: Ime) {
    d.world().write_message(message.clone());
    d.world().write_message(WindowEvent::Ime(message));
}

fn focused(d: &Designer) -> String {
    d.get::<AccessibleLabel>(d.resource::<InputFocus>().get().expect("a control has the focus"))
        .0
        .clone()
}

#[test]
fn japanese_is_entered_through_an_input_method() {
    let mut d = typing();
    let window = d.window;
    assert!(d.get::<Window>(window).ime_enabled);
    for (composed, committed) in [("もん", "門"), ("がひらく", "が開く")] {
        send(&mut d, Ime::Preedit { window, value: composed.into(), cursor: Some((0, 0)) });
        d.step();
        assert!(!d.take().texts[0].text.contains(composed));
        // The Enter that accepts a candidate is not the field's.
        d.hold(Enter);
        send(&mut d, Ime::Preedit { window, value: String::new(), cursor: None });
        send(&mut d, Ime::Commit { window, value: committed.into() });
        d.step();
        d.let_go(Enter);
        d.step();
        assert!(d.editor().typing());
    }
    d.tap(Enter);
    assert_eq!(d.take().texts[0].text, "門が開く");
    d.ctrl(KeyZ);
    assert!(*d.take() == scene() && !d.get::<Window>(window).ime_enabled);
}

#[test]
fn words_that_the_editors_font_lacks_are_in_that_of_the_captions() {
    let (mut sequence, mut font) = (scene(), Handle::default());
    sequence.texts[0].text = "門".into();
    let mut d = Designer::editing_with(sequence, |app| {
        let file = include_bytes!("../../assets/fonts/Inter-Medium-subset.otf");
        font = app.world_mut().resource_mut::<Assets<Font>>().add(Font::from_bytes(file.to_vec()));
        app.world_mut().resource_mut::<bevy_director::prelude::TitlesConfig>().font =
            Some(font.clone());
    });
    let is_captions = ["門", "wave"].map(|words| {
        let node = d.text_node(words).unwrap();
        d.get::<TextFont>(node).font == font.clone().into()
    });
    assert_eq!(is_captions, [true, false]);
}

#[test]
fn a_click_and_its_typing_within_one_slow_frame_reach_the_field() {
    let mut d = Designer::editing(scene());
    let (clock, window) = (d.control("Timecode"), d.window);
    d.point_at(clock);
    for state in [ButtonState::Pressed, ButtonState::Released] {
        let input = MouseButtonInput { button: MouseButton::Left, state, window };
        d.world().write_message(WindowEvent::MouseButtonInput(input));
    }
    d.type_without_waiting("2.5");
    d.hold(Enter);
    d.run(1.0);
    assert_eq!((d.session().playhead, d.take()), (2.5, &scene()));
}

#[test]
fn a_fields_words_are_drawn_and_a_drag_selects_some() {
    let mut d = typing();
    let [input] = d.all::<EditableText>()[..] else { panic!("one field has the caret") };
    let place = d.place_of(input);
    assert!(place.width() > 100.0 && place.height() > 20.0, "{place:?}");
    d.run(1.0);
    d.drag(place.min + Vec2::new(8.0, 6.0), [150.0, 0.0]);
    d.type_text("i");
    d.tap(Enter);
    assert_eq!(d.take().texts[0].text, "Hi");
    let inspector = d.controls("Inspector")[0];
    assert!(
        d.labels().iter().any(|(text, place)| text == "Hi" && inspector.contains(place.center()))
    );
}

#[test]
fn tab_confirms_a_field_and_goes_to_the_next() {
    let mut d = Designer::editing(scene());
    d.press("Hello");
    let start = d.cell("Start");
    d.click_at(start);
    d.type_text("2");
    d.tap(Tab);
    assert_eq!(focused(&d), "Duration");
    d.type_text("3");
    d.chord(&[ShiftLeft, Tab]);
    assert_eq!(focused(&d), "Start");
    assert_eq!((d.take().texts[0].start, d.take().texts[0].duration), (2.0, 3.0));
}

#[test]
fn a_button_is_reached_and_pressed_with_no_pointer() {
    let mut d = Designer::editing(scene());
    d.tap(F6);
    for _ in 0..60 {
        if focused(&d) != "Text" {
            d.tap(Tab);
        }
    }
    d.tap(Enter);
    assert_eq!(d.take().texts.len(), 2);
}

#[test]
fn every_control_has_a_name_and_a_role() {
    let mut d = Designer::editing(scene());
    d.click_in("Shots", 2.0);
    for page in [Digit1, Digit2, Digit3, Digit4, KeyH] {
        d.tap(page);
        let controls = [d.all::<Button>(), d.all::<Checkbox>(), d.all::<Slider>()].concat();
        assert!(controls.len() > 30);
        for control in controls {
            let name = &d.get::<AccessibleLabel>(control).0;
            assert!(!name.is_empty());
            assert_eq!(d.get::<AccessibilityNode>(control).label(), Some(&**name));
        }
    }
}

#[test]
fn letters_go_by_meaning_and_flying_by_position() {
    let mut d = Designer::editing(scene());
    let tap = |d: &mut Designer, code, letter| {
        d.send_key(code, ButtonState::Pressed, Some(letter));
        d.step();
        d.send_key(code, ButtonState::Released, Some(letter));
        d.step();
    };
    // Dvorak has its T, and AZERTY its Z, where a US keyboard has K and W.
    tap(&mut d, KeyK, "t");
    assert_eq!((d.take().texts.len(), &d.take().shots), (2, &scene().shots));
    d.holding(&[ControlLeft], |d| tap(d, KeyW, "z"));
    assert_eq!(*d.take(), scene());
    // A layout with no Latin letters goes by position.
    tap(&mut d, KeyT, "е");
    assert_eq!(d.take().texts.len(), 2);

    d.tap(Tab);
    let before = d.eye();
    tap(&mut d, KeyW, "z");
    assert_eq!(d.eye(), before - Vec3::Z);
}
