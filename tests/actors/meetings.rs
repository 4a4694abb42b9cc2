//! Seeded conversations, judged in every frame by the posed vertices themselves.
//!
//! With `DIRECTOR_SAMPLES`, `DIRECTOR_MEETINGS` says how many are held in each real level.

use std::ops::Range;

use bevy::prelude::*;
use bevy_director::{
    actors::{Bone, Character},
    dialogue::{ActiveLines, Conversation, Line},
    prelude::*,
};

use crate::{
    eye::*,
    real_files::{PRODUCTIONS, folder, placement},
    support::{FRAME, sets::Level},
    *,
};

/// One in ten is an interjection, which gets no cut.
const TEXTS: [&str; 10] = [
    "No.",
    "Who told you that?",
    "You were the last one here.",
    "I never touched it.",
    "Then we must look in the cellar.",
    "Do not look at me like that.",
    "Where is the key?",
    "I have not seen it since the morning.",
    "Ask the one who locked the door.",
    "It was on the table when the carter came in, and it was gone by the time that he left.",
];

/// Seconds in which the camera comes from the game's.
const WAY_IN: f32 = 1.25;

#[derive(Debug, Default)]
struct Tally {
    frames: usize,
    with_a_face: usize,
    lines: usize,
    with_the_speaker: usize,
    cuts: usize,
    faults: Vec<String>,
}

struct Person {
    entity: Entity,
    face: Face,
    height: f32,
}

/// One frame, as a viewer has it.
struct Frame {
    view: Transform,
    fov: f32,
    is_seen: Vec<bool>,
    /// Who speaks or last spoke, and to whom.
    pair: [usize; 2],
}

fn person(game: &mut Game, number: usize, file: &str) -> Person {
    let entity = game.spawn_model(&format!("person{number}"), file, default());
    let character = Character::of(game.world(), entity);
    let head = game.part(entity, character.bone(Bone::Head).unwrap());
    let [_, top] = extent(posed(game, entity).into_iter().flat_map(|it| it.points));
    Person { entity, face: Face::of(game, entity, head, *character.forward()), height: top.y }
}

/// Whether a surface is at the lens, or one thing is close on every side.
fn is_inside(eye: Vec3, meshes: &[Posed]) -> bool {
    let ways = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
    let met = ways.map(|way| first_met(meshes, eye, eye + way));
    met.iter().flatten().any(|it| it.0 < 0.04)
        || met.iter().all(|it| it.is_some() && it.map(|it| it.1) == met[0].map(|it| it.1))
}

fn fault_of_cut(game: &Game, cast: &[&Person], [from, to]: [&Frame; 2]) -> Option<&'static str> {
    let [a, b] = to.pair.map(|it| game.place(cast[it].entity).translation().xz());
    let side = |it: &Frame| (b - a).perp_dot(it.view.translation.xz() - a) > 0.0;
    let is_jump = |who: usize| {
        let face = cast[who].face.points(game)[0];
        let [before, after] = [from, to].map(|it| it.view.translation - face);
        let size = |way: Vec3, it: &Frame| way.length() * (it.fov / 2.0).tan();
        from.is_seen[who]
            && to.is_seen[who]
            && before.angle_between(after).to_degrees() < 20.0
            && (0.8..1.25).contains(&(size(before, from) / size(after, to)))
    };
    match () {
        _ if side(from) != side(to) => Some("a crossed line"),
        _ if (0..cast.len()).any(is_jump) => Some("a jump cut"),
        _ => None,
    }
}

fn meet(
    game: &mut Game,
    scenery: &[Posed],
    all: &[Person],
    reach: f32,
    seed: u64,
    sum: &mut Tally,
) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut cast = Vec::from_iter(all);
    rng.shuffle(&mut cast);
    let count = rng.usize(2..=cast.len());
    for (n, absent) in cast.drain(count..).enumerate() {
        game.insert(absent.entity, at(500.0 + 9.0 * n as f32, 0.0));
    }
    let tallest = cast.iter().map(|it| it.height).fold(0.0, f32::max);
    let places = placement(seed, count, scenery, reach, tallest);
    cast.iter().zip(&places).for_each(|(it, place)| game.insert(it.entity, *place));
    // The game's camera is behind the player, and in front of any wall.
    let head = places[0].translation + Vec3::Y * 1.1 * tallest;
    let behind = head + places[0].rotation * Vec3::new(0.0, 0.3, -1.5) * tallest;
    let home = head.lerp(behind, 0.8 * first_met(scenery, head, behind).map_or(1.0, |it| it.0));
    game.insert(game.camera, Transform::from_translation(home).looking_at(head, Vec3::Y));
    game.step();

    let talk = game.spawn(Conversation::between(cast.iter().map(|it| it.entity)));
    let (mut pair, mut script) = ([0, 1], Vec::new());
    for number in 0..6 {
        let third = (pair[0] + rng.usize(1..count)) % count;
        pair = match rng.u8(..6) {
            0 => pair,
            1 => [third, pair[0]],
            _ => [pair[1], pair[0]],
        };
        let mut line = Line::new(TEXTS[rng.usize(..TEXTS.len())]);
        line.id = number.to_string();
        let [speaker, listener] = pair.map(|it| cast[it].entity);
        game.command(|commands| _ = commands.entity(talk).say(speaker, line.to(listener)));
        script.push(pair);
    }
    game.command(|commands| _ = commands.entity(talk).end_conversation());

    // For each line: its frames, and those that show its speaker.
    let (mut speed, mut eye_before) = (0.0, home);
    let (mut spoken, mut last) = (vec![[0, 0]; script.len()], None::<Frame>);
    let mut faults = Vec::new();
    for secs in (1..).map(|it| it as f32 * FRAME) {
        game.step();
        assert!(secs < 120.0, "seed {seed} never ends");
        let line = game.resource::<ActiveLines>().lines.first();
        let line = line.map(|it| it.line.id.parse::<usize>().unwrap());
        let next = spoken.iter().position(|it| it[0] == 0);
        let Some(current) = line.or(next) else { break };
        let bodies = Vec::from_iter(cast.iter().map(|it| posed(game, it.entity)));
        let is_seen = |who: usize| {
            let others = bodies.iter().enumerate().filter(|it| it.0 != who).flat_map(|it| it.1);
            cast[who].face.is_seen(game, scenery.iter().chain(others))
        };
        let is_seen = (0..count).map(is_seen).collect();
        let fov = game.fov(game.filming());
        let frame = Frame { view: game.view(), fov, is_seen, pair: script[current] };
        if let Some(line) = line {
            spoken[line][0] += 1;
            spoken[line][1] += usize::from(frame.is_seen[frame.pair[0]]);
        }
        let eye = frame.view.translation;
        if eye != home
            && bodies.iter().map(|it| &it[..]).chain([scenery]).any(|it| is_inside(eye, it))
        {
            faults.push(("a camera inside something", secs));
        }
        // A cut is a leap, where a move gathers speed.
        let step = eye.distance(std::mem::replace(&mut eye_before, eye));
        let is_cut = step > 0.1 + 2.0 * std::mem::replace(&mut speed, step);
        if secs <= WAY_IN {
            continue;
        }
        sum.frames += 1;
        sum.with_a_face += usize::from(frame.is_seen.contains(&true));
        if !frame.is_seen.contains(&true) {
            println!("seed {seed}, {secs} s: no face; line {line:?} of {count} people");
        }
        faults.extend(
            (current > 0 && eye.distance(home) < 0.01).then_some(("a frame of gameplay", secs)),
        );
        if let Some(last) = last.filter(|_| is_cut) {
            sum.cuts += 1;
            faults.extend(fault_of_cut(game, &cast, [&last, &frame]).map(|it| (it, secs)));
        }
        last = Some(frame);
    }
    faults.dedup_by_key(|it| it.0);
    sum.faults.extend(faults.iter().map(|(it, secs)| format!("seed {seed}, {secs} s: {it}")));
    sum.lines += spoken.len();
    sum.with_the_speaker += spoken.iter().filter(|[all, shown]| 2 * shown >= *all).count();
    game.run(4.0);
    assert_eq!(game.phase(), DirectorPhase::Idle);
}

fn judge(mut game: Game, level: &str, models: &[&str], reach: f32, seeds: Range<u64>) {
    let root = game.spawn_model("level", level, default());
    let all = Vec::from_iter(models.iter().enumerate().map(|(n, it)| person(&mut game, n, it)));
    let (scenery, mut sum) = (posed(&game, root), Tally::default());
    seeds.for_each(|seed| meet(&mut game, &scenery, &all, reach, seed, &mut sum));
    println!("{level}: {sum:#?}");
    assert_eq!(sum.faults, [""; 0]);
    assert!(100 * sum.with_a_face >= 99 * sum.frames && 10 * sum.with_the_speaker >= 9 * sum.lines);
    assert!(2 * sum.cuts > sum.lines, "it hardly cuts");
}

#[test]
fn among_pillars_and_walls_faces_are_seen_and_the_grammar_holds() {
    let studio = Studio::new();
    let models = ["hero.glb", "guard.glb", "keeper.glb", "guard.glb"];
    for model in models {
        std::fs::copy(format!("assets/models/{model}"), studio.folder.path().join(model)).unwrap();
    }
    let mut level = floor();
    for block in &Level::seeded(3, 0, 20).scenery[1..] {
        add_box(&mut level, &block.name, block.foot + Vec3::Y * block.size.y / 2.0, block.size);
    }
    studio.write("level.glb", &level);
    judge(studio.game, "level.glb", &models, 5.0, 0..4);
}

fn in_a_real_level(production: usize) {
    let mut models = PRODUCTIONS.map(|it| it.1).concat();
    models.truncate(5);
    let count = std::env::var("DIRECTOR_MEETINGS").map_or(5, |it| it.parse().unwrap());
    let (level, _, reach) = PRODUCTIONS[production];
    judge(game_in(&folder()), level, &models, reach, 0..count);
}

#[test]
#[ignore = "needs DIRECTOR_SAMPLES"]
fn in_the_tavern() {
    in_a_real_level(0);
}

#[test]
#[ignore = "needs DIRECTOR_SAMPLES"]
fn in_the_inn() {
    in_a_real_level(1);
}
