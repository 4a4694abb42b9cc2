//! Long random series of gestures.

use bevy::prelude::*;
use bevy_director::{eval::bake, loader::load_sequence, prelude::*, *};
use proptest::{prelude::*, sample::select};

use crate::support::{designer::Designer, *};
use KeyCode::*;

#[derive(Clone, Debug)]
enum Gesture {
    Click(Vec2),
    Drag(Vec2, f32),
    Button(&'static str),
    Keys(&'static [KeyCode]),
    Fly(KeyCode),
    /// Types into whatever stands at this height in the inspector.
    Enter(f32, &'static str),
}

fn gesture() -> impl Strategy<Value = Gesture> {
    let in_lanes =
        || (180.0_f32..980.0, prop_oneof![415.0_f32..450.0, 400.0_f32..640.0]).prop_map(Vec2::from);
    let keys: &[&[KeyCode]] = &[
        &[Delete],
        &[KeyK],
        &[KeyC],
        &[BracketRight],
        &[AltLeft, ArrowLeft],
        &[ControlLeft, KeyZ],
        &[ControlLeft, KeyY],
    ];
    prop_oneof![
        3 => in_lanes().prop_map(Gesture::Click),
        4 => (in_lanes(), -500.0_f32..500.0).prop_map(|(from, by)| Gesture::Drag(from, by)),
        2 => select(&["Key", "Shot", "Text", "Actor"][..]).prop_map(Gesture::Button),
        3 => select(keys).prop_map(Gesture::Keys),
        1 => select(&[KeyW, KeyE, Delete][..]).prop_map(Gesture::Fly),
        4 => (150.0_f32..680.0, select(&["0", "-3", "0.01", "7", "1e30", "x", " "][..])).prop_map(|(y, text)| Gesture::Enter(y, text)),
    ]
}

fn perform(d: &mut Designer, gesture: Gesture) {
    match gesture {
        Gesture::Click(point) => d.click_at(point),
        Gesture::Drag(from, by) => d.drag(from, [by, 0.0]),
        Gesture::Button(name) => d.press(name),
        Gesture::Keys(keys) => d.chord(keys),
        Gesture::Fly(key) => [Tab, key, Tab].into_iter().for_each(|key| d.tap(key)),
        Gesture::Enter(y, text) => {
            d.click_at(Vec2::new(1200.0, y));
            if d.editor().typing() {
                d.type_text(text);
            } else {
                d.tap(ArrowDown);
            }
            d.tap(Enter);
        }
    }
}

fn editing(sequence: SequenceAsset) -> Designer {
    Designer::editing_with(sequence, |app| {
        _ = app.insert_resource(DirectorsCutConfig { pixels_per_second: 38.0, ..default() })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 40, ..seeded(5) })]

    #[test]
    fn the_take_always_bakes_saves_and_undoes(gestures in prop::collection::vec(gesture(), 80)) {
        let original = parse_sequence(include_bytes!("../../assets/sequences/intro.dir.ron")).unwrap();
        let mut d = editing(original.clone());
        let count = gestures.len();
        for gesture in gestures {
            perform(&mut d, gesture);
            prop_assert!(bake(d.take()).is_ok());
            prop_assert!(!d.editor().status.contains("stop the sequence"), "{}", d.editor().status);
        }
        prop_assert_ne!(d.take(), &original);
        // A field that has the keyboard would take the undos.
        d.tap(Escape);
        d.ctrl(KeyS);
        prop_assert_eq!(&load_sequence(&d.file("intro.dir.ron")).unwrap(), d.take());
        d.hold(ControlLeft);
        (0..count).for_each(|_| d.hold(KeyZ));
        d.step();
        prop_assert_eq!(d.take(), &original);
    }

    #[test]
    fn a_broken_take_can_be_handled_without_a_panic(
        gestures in prop::collection::vec(gesture(), 30),
        odd in select(&[f32::NAN, f32::INFINITY, -5.0, 1e30][..]),
    ) {
        let mut broken = crate::scene();
        broken.shots.extend([Shot::keys(2.0, odd, []), slide(odd, 3.0, odd), Shot { duration: 1.0, ..slide(9.0, 8.0, 0.0) }]);
        broken.texts.push(TextBlock::at(odd, odd, "odd").fades(odd, odd));
        let text = to_ron_string(&broken).unwrap();
        let mut d = editing(broken);
        gestures.into_iter().for_each(|gesture| perform(&mut d, gesture));
        d.hold(ControlLeft);
        (0..30).for_each(|_| d.hold(KeyZ));
        d.step();
        prop_assert_eq!(to_ron_string(d.take()).unwrap(), text);
    }
}
