//! Conversations in a level of a million triangles: the worst frame, the wait for the first shot, and memory.

use std::time::{Duration, Instant};

use bevy::{camera::primitives::MeshAabb, prelude::*, time::TimeUpdateStrategy};
use bevy_director::{dialogue::*, prelude::*};

use crate::{
    growth::timed,
    ratios::{Ratios, is_wanted},
    support::{Game, HOME, models::game_in},
};

const FRAME: Duration = Duration::from_micros(16_667);
const TEXT: &str = "I have not seen it since the morning.";

/// Three people, 500 boulders of 1,000 triangles that share no mesh, and a ground of 500,000.
fn quarry() -> (Game, [Entity; 3]) {
    let (mut game, mut rng) = (game_in("assets".as_ref()), fastrand::Rng::with_seed(1));
    let mut add = |mesh: Mesh, place: Vec3| {
        let bounds = mesh.compute_aabb().unwrap();
        let mesh = Mesh3d(game.world().add_asset(mesh));
        game.spawn((mesh, bounds, Visibility::default(), Transform::from_translation(place)));
    };
    add(Plane3d::default().mesh().size(60.0, 60.0).subdivisions(499).build(), Vec3::ZERO);
    for _ in 0..500 {
        let place = Quat::from_rotation_y(6.3 * rng.f32()) * Vec3::X * (5.5 + 20.0 * rng.f32());
        add(Sphere::new(0.3 + 0.5 * rng.f32()).mesh().uv(25, 21), place);
    }
    let cast = [("hero", -4.0, 0.0), ("guard", 1.0, 0.0), ("keeper", 0.5, -2.0)];
    let cast = cast.map(|(name, x, z)| {
        game.spawn_model(name, &format!("models/{name}.glb"), Transform::from_xyz(x, 0.0, z))
    });
    (game, cast)
}

/// The times of `count` frames at 60 a second on the real clock, each with whether the camera has left the game's.
fn frames(game: &mut Game, count: usize) -> Vec<(Duration, Instant, bool)> {
    game.world().insert_resource(TimeUpdateStrategy::Automatic);
    let one = |_| {
        let time = timed(|| game.app.update()).0;
        let frame = (time, Instant::now(), game.eye().distance(HOME) > 1e-4);
        std::thread::sleep(FRAME.saturating_sub(time));
        frame
    };
    (0..count).map(one).collect()
}

/// Megabytes, where the system tells.
fn resident() -> Option<f64> {
    let pages = std::fs::read_to_string("/proc/self/statm").ok()?;
    Some(pages.split(' ').nth(1)?.parse::<f64>().ok()? * 4096.0 / 1e6)
}

pub fn measure(ratios: &mut Ratios) {
    let cases = [
        "an idle frame",
        "the worst frame of the start",
        "the worst frame of 8 lines",
        "the first shot",
    ];
    let cases = cases.map(|it| format!("conversing, {it}"));
    ratios.time_slow(cases.clone(), || {
        let (mut game, cast) = quarry();
        let mut idle = frames(&mut game, 30);
        idle.sort();
        let (talk, start) = (game.spawn(Conversation::between(cast)), Instant::now());
        let say = |game: &mut Game, line: usize, count| {
            let command =
                |it: &mut Commands| _ = it.entity(talk).continue_take().say(cast[line % 3], TEXT);
            let given = timed(|| game.command(command)).0;
            let mut all = frames(game, count);
            all[0].0 += given;
            all
        };
        let opening = say(&mut game, 1, 240);
        let first_shot = opening.iter().find(|it| it.2).expect("there is a shot").1 - start;
        let lines = (2..10).flat_map(|line| say(&mut game, line, 75)).max().unwrap();
        [idle[15].0, opening.iter().max().unwrap().0, lines.0, first_shot]
    });
    for worst in &cases[1..3] {
        ratios.compare_excess(worst, &cases[0], Duration::from_millis(2));
    }
    ratios.compare_with_time(&cases[3], Duration::from_millis(200));

    if is_wanted("conversing, memory") {
        let (mut game, cast) = quarry();
        let talk = game.spawn(Conversation::between(cast));
        for line in 1..=10_000 {
            game.command(|it| _ = it.entity(talk).say(cast[line % 3], TEXT));
            [0.1, 0.2, 4.0].into_iter().for_each(|secs| game.step_by(secs));
            game.heard();
            if line % 2500 == 0 {
                println!("conversing, memory after {line} lines: {:.1?} MB", resident());
            }
        }
    }
}
