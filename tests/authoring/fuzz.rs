//! The editor, under a pointer and keys that do anything at all.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant, SystemTime},
};

use bevy::{input::ButtonState, prelude::*};
use bevy_director::{eval::bake, prelude::*, *};
use fastrand::Rng;

use crate::support::designer::Designer;
use KeyCode::*;

const KEYS: [KeyCode; 40] = [
    Tab,
    Space,
    Enter,
    Escape,
    Delete,
    Backspace,
    Home,
    End,
    ArrowLeft,
    ArrowRight,
    ArrowUp,
    ArrowDown,
    Digit1,
    Digit1,
    Digit2,
    Digit3,
    Digit4,
    BracketLeft,
    BracketRight,
    Minus,
    Equal,
    KeyA,
    KeyC,
    KeyD,
    KeyF,
    KeyH,
    KeyI,
    KeyK,
    KeyL,
    KeyM,
    KeyO,
    KeyP,
    KeyR,
    KeyS,
    KeyT,
    KeyV,
    KeyW,
    KeyX,
    KeyY,
    KeyZ,
];
const MODIFIERS: [&[KeyCode]; 7] =
    [&[], &[], &[], &[ControlLeft], &[ShiftLeft], &[AltLeft], &[ControlLeft, ShiftLeft]];

/// Mostly somewhere that shows something.
fn point(d: &mut Designer, rng: &mut Rng) -> Vec2 {
    let nodes = if rng.bool() { d.all::<ImageNode>() } else { d.all::<BackgroundColor>() };
    let area =
        rng.choice(nodes).map_or(Rect::new(0.0, 0.0, 1280.0, 720.0), |node| d.place_of(node));
    area.min + area.size() * Vec2::new(*rng.choice(&[0.02, 0.5, 0.5, 0.98]).unwrap(), rng.f32())
}

fn act(d: &mut Designer, rng: &mut Rng) {
    let (from, keys) = (point(d, rng), *rng.choice(&MODIFIERS).unwrap());
    keys.iter().for_each(|&key| d.hold(key));
    match rng.u8(..20) {
        0..=5 => d.click_at(from),
        6..=9 => d.drag(
            from,
            (Vec2::new(rng.f32(), rng.f32()) - 0.5) * *rng.choice(&[60.0, 600.0, 6000.0]).unwrap(),
        ),
        10..=14 => d.tap(*rng.choice(&KEYS).unwrap()),
        15 => d.enter_at(from, rng.choice(["0", "-1", "3", "1e30", "hero", "é../", " "]).unwrap()),
        16 => {
            d.point_at(from);
            d.wheel(rng.f32() * 20.0 - 10.0)
        }
        17 => {
            d.point_at(from);
            d.button(
                *rng.choice(&[MouseButton::Left, MouseButton::Right, MouseButton::Middle]).unwrap(),
                *rng.choice(&[ButtonState::Pressed, ButtonState::Released]).unwrap(),
            )
        }
        18 => {
            d.move_mouse(from - 400.0);
            [MouseButton::Right, MouseButton::Middle]
                .into_iter()
                .for_each(|button| d.button(button, ButtonState::Released))
        }
        _ => {
            let (width, height) = *rng.choice(&[(0, 0), (1, 1), (300, 900), (3000, 300)]).unwrap();
            d.resize(width, height);
            d.click_at(from);
            d.resize(1280, 720);
        }
    }
    keys.iter().for_each(|&key| d.let_go(key));
    // An export would write outside the test's folder.
    if d.shows("Export the sequence") {
        d.tap(Escape);
    }
    if d.phase() != DirectorPhase::Viewfinder {
        d.tap(Backquote);
    }
}

/// Runs `case` with one generator after another. `FUZZ_SECS=600` tries new ones for that long, and `FUZZ_SEED` repeats such a run.
fn campaign(quick_cases: u64, mut case: impl FnMut(&mut Rng)) {
    let setting =
        |name| std::env::var(name).ok().map(|value| value.parse::<u64>().expect("a whole number"));
    let (start, secs) = (Instant::now(), setting("FUZZ_SECS").map(Duration::from_secs));
    let seed = setting("FUZZ_SEED")
        .or(secs.map(|_| SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() << 24))
        .unwrap_or(0);
    println!("FUZZ_SEED={seed}");
    let (mut count, mut slowest) = (0, Duration::ZERO);
    while secs.map_or(count < quick_cases, |secs| start.elapsed() < secs) {
        let began = Instant::now();
        assert!(
            catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed + count)))).is_ok(),
            "case {count} failed; alone it has the seed {}",
            seed + count
        );
        (count, slowest) = (count + 1, slowest.max(began.elapsed()));
    }
    println!("{count} cases; the slowest took {slowest:.1?}");
}

#[test]
fn any_input_leaves_a_take_that_plays_and_can_be_saved() {
    let files: [&[u8]; 2] = [
        include_bytes!("../../assets/sequences/intro.dir.ron"),
        include_bytes!("../fixtures/v1/everything.dir.ron"),
    ];
    campaign(2, |rng| {
        let sequence = parse_sequence(rng.choice(files).unwrap()).unwrap();
        let mut d = Designer::editing_with(sequence, |app| {
            _ = app.insert_resource(DirectorsCutConfig { pixels_per_second: 38.0, ..default() })
        });
        d.spawn_box("hero", Vec3::ZERO, [1.0, 2.0, 1.0]);
        for _ in 0..150 {
            act(&mut d, rng);
            assert!(
                d.take().shots.is_empty() || bake(d.take()).is_ok(),
                "{:?}",
                bake(d.take()).err()
            );
        }
        assert_eq!(&parse_sequence(to_ron_string(d.take()).unwrap().as_bytes()).unwrap(), d.take());
    });
}
