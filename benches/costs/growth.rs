//! Whether work grows in line with size, from a feature-length sequence to ten times that.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_director::{eval::bake, prelude::*, *};

use crate::{ratios::Ratios, support::designer::Designer};

const STEPS: [&str; 6] = ["loading", "baking", "editing", "saving", "the whole save", "undoing"];
/// Ten is in line with size. The rest is for caches, which the larger one does not fit.
pub const LIMIT: f64 = 15.0;

/// Each shot has 50 keys and a caption.
pub fn film(shots: usize) -> SequenceAsset {
    let key = |shot: usize, n: usize| {
        Key::at(n as f32 / 25.0).pos(Vec3::new(shot as f32, 2.0, n as f32)).rot(Quat::IDENTITY)
    };
    SequenceAsset {
        shots: (0..shots)
            .map(|shot| {
                Shot::keys(
                    shot as f32 * 2.0,
                    2.0,
                    (0..50).map(|n| key(shot, n)).collect::<Vec<_>>(),
                )
            })
            .collect(),
        texts: (0..shots)
            .map(|n| TextBlock::at(n as f32 * 2.0, 1.5, format!("Line {n}")))
            .collect(),
        ..SequenceAsset::empty("film")
    }
}

pub fn timed<R>(work: impl FnOnce() -> R) -> (Duration, R) {
    let start = Instant::now();
    let result = work();
    (start.elapsed(), result)
}

/// One frame of the editor with these keys down. Its clock stands still, so that no autosave falls inside.
fn press(d: &mut Designer, keys: &[KeyCode]) -> Duration {
    keys.iter().for_each(|&key| d.hold(key));
    let (time, ()) = timed(|| d.step_by(0.0));
    keys.iter().for_each(|&key| d.let_go(key));
    d.step_by(0.0);
    time
}

pub fn measure(ratios: &mut Ratios) {
    let case = |step: &str, shots: usize| format!("{step}, {shots} shots");
    for shots in [2000, 20_000] {
        ratios.time_slow(STEPS.map(|step| case(step, shots)), || {
            let text = to_ron_string(&film(shots)).unwrap();
            let (loading, sequence) = timed(|| parse_sequence(text.as_bytes()).unwrap());
            let (baking, _) = timed(|| bake(&sequence).unwrap());
            let mut d = Designer::with(|app| _ = app.add_plugins(DirectorsCutPlugin));
            std::fs::create_dir(d.file("")).unwrap();
            std::fs::write(d.file("film.dir.ron"), text).unwrap();
            d.session_mut().sequence = sequence;
            let mut d = d.opened();
            d.scrub_to(1.0);
            let editing = press(&mut d, &[KeyCode::KeyC]);
            let saving = press(&mut d, &[KeyCode::ControlLeft, KeyCode::KeyS]);
            let (writing, ()) = timed(|| {
                while d.session().is_saving() {
                    std::thread::sleep(Duration::from_millis(20));
                    d.step_by(0.0);
                }
            });
            d.step_by(0.0);
            assert!(d.take().shots.len() == shots + 1 && d.editor().status == "Saved film.dir.ron");
            let undoing = press(&mut d, &[KeyCode::ControlLeft, KeyCode::KeyZ]);
            assert_eq!(d.take().shots.len(), shots);
            [loading, baking, editing, saving, saving + writing, undoing]
        });
    }
    STEPS.iter().for_each(|step| ratios.compare(&case(step, 20_000), &case(step, 2000), LIMIT));
    for shots in [2000, 20_000] {
        ratios.compare(&case("saving", shots), &case("editing", shots), 1.0);
    }
}
