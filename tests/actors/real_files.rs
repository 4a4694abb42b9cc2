//! Real models and levels, from the folder that `DIRECTOR_SAMPLES` names.
//!
//! `DIRECTOR_SAMPLES=path/to/assets cargo test --features editor --test actors -- --ignored --nocapture`
//!
//! Any `.glb` and `.gltf` files in it are read. Those with a skeleton are walked and made to look round. For drafts it must
//! have the files that [`PRODUCTIONS`] names, and `DIRECTOR_PLACEMENTS` says how many are made of each.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_director::{
    actors::{Bone, Character},
    cinematography::SetCheck,
    dialogue::Line,
    draft::draft_screenplay,
    interchange::load_gltf_character,
    prelude::*,
    set::Set,
    tracks::{Gaze, Walk},
};

use crate::{eye::*, *};

pub fn folder() -> PathBuf {
    std::env::var_os("DIRECTOR_SAMPLES").expect("DIRECTOR_SAMPLES names a folder").into()
}

fn models_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    let is_model = |path: &Path| path.extension().is_some_and(|it| it == "glb" || it == "gltf");
    let within = |path: PathBuf| match path.is_dir() {
        true => models_in(&path),
        false => Vec::from_iter(is_model(&path).then_some(path)),
    };
    paths.into_iter().flat_map(within).collect()
}

#[test]
#[ignore = "needs DIRECTOR_SAMPLES"]
fn every_model_walks_on_planted_feet_and_turns_its_head() {
    let (models, mut faults) = (models_in(&folder()), Vec::new());
    assert!(!models.is_empty());
    for path in models {
        let file = path.strip_prefix(folder()).unwrap().to_str().unwrap();
        let read = load_gltf_character(&path).unwrap();
        let Some(height) =
            read.height().filter(|_| Bone::ALL.iter().any(|it| read.bone(*it).is_some()))
        else {
            continue;
        };
        // A model that was made in centimetres is scaled, as a game would.
        let scale = if height > 10.0 { 0.01 } else { 1.0 };
        let mut game = game_in(&folder());
        let actor = game.spawn_model("actor", file, Transform::from_scale(Vec3::splat(scale)));
        let character = Character::of(game.world(), actor);
        assert_eq!(
            character.to_string(),
            read.to_string(),
            "{file} in a game and on the command line"
        );

        let soles = soles(&game, actor);
        if let Some(head) = character.bone(Bone::Head) {
            let joint = game.family(actor).into_iter().rfind(|&it| {
                game.app.world().get::<Name>(it).is_some_and(|it| it.as_str() == head)
                    && game
                        .family(it)
                        .iter()
                        .all(|it| !game.has::<bevy::mesh::skinning::SkinnedMesh>(*it))
            });
            let (face, front) = (
                Face::of(&game, actor, joint.unwrap(), *character.forward()),
                *character.forward(),
            );
            let point = front * 6.0 + front.cross(Vec3::Y) * 5.0 + Vec3::Y * 3.0;
            game.stage(
                2.0,
                [Track::of().on("actor").clip(0.0, 2.0, Gaze::at(TargetRef::Point(point))).build()],
            );
            game.run(1.0);
            let degrees = face
                .front(&game)
                .angle_between(point - game.place(face.bone).translation())
                .to_degrees();
            println!("{file}: its head is {degrees:.2} degrees off");
            faults.extend((degrees > 5.0).then(|| format!("{file} looks {degrees} degrees off")));
            game.stop();
        }
        if let Some(speed) = character.walk().and_then(|walk| walk.speed()) {
            let goal = Vec3::new(0.6, 0.0, -0.8) * speed * scale * 5.6;
            game.stage(7.0, [Track::of().on("actor").clip(0.0, 6.0, Walk::to(goal)).build()]);
            game.run(1.0);
            let slip = slip(&mut game, actor, &soles, 2.2);
            println!("{file}: at {:.2} m/s its planted foot slips {slip:.3} m/s", speed * scale);
            faults.extend((slip > 0.1).then(|| format!("{file} slips {slip} m/s")));
        }
    }
    assert_eq!(faults, [""; 0]);
}

pub const ROLES: [&str; 3] = ["Knight", "Mage", "Rogue"];

/// A level, its cast, and the metres from its middle to its walls.
pub const PRODUCTIONS: [(&str, [&str; 3], f32); 2] = [
    (
        "levels/tavern.glb",
        ["characters/Knight.glb", "characters/Mage.glb", "characters/Rogue.glb"],
        7.0,
    ),
    (
        "levels/inn.glb",
        [
            "characters/AnimationLibrary_Godot_Standard.gltf",
            "characters/brunette.glb",
            "characters/AnimationLibrary_Godot_Standard.gltf",
        ],
        5.0,
    ),
];

/// Places on the ground floor, with room to stand.
pub fn placement(
    seed: u64,
    count: usize,
    level: &[Posed],
    reach: f32,
    height: f32,
) -> Vec<Transform> {
    let (mut rng, mut places) = (fastrand::Rng::with_seed(seed), Vec::<Transform>::new());
    while places.len() < count {
        let spot = Vec3::new(rng.f32() * 2.0 - 1.0, 0.0, rng.f32() * 2.0 - 1.0) * reach;
        let (top, bottom) = (spot + Vec3::Y * 1.1 * height, spot - Vec3::Y * 0.3);
        let Some(foot) = first_met(level, top, bottom).map(|(share, _)| top.lerp(bottom, share))
        else {
            continue;
        };
        let has_room = (0..24).all(|step| {
            let from = foot + Vec3::Y * height * [0.12, 0.4, 0.8][step % 3];
            first_met(
                level,
                from,
                from + Quat::from_rotation_y(step as f32 * 0.262) * Vec3::X * 0.35 * height,
            )
            .is_none()
        });
        if foot.y < 0.15
            && has_room
            && places.iter().all(|it| it.translation.distance(foot) > 0.7 * height)
        {
            places.push(
                Transform::from_translation(foot)
                    .with_rotation(Quat::from_rotation_y(rng.f32() * 6.3)),
            );
        }
    }
    places
}

fn drafts_show_who_speaks((level, models, reach): (&str, [&str; 3], f32)) {
    let mut game = game_in(&folder());
    let root = game.spawn_model("level", level, default());
    let cast = [0, 1, 2].map(|role| game.spawn_model(ROLES[role], models[role], default()));
    let faces = cast.map(|actor| {
        let head = Character::of(game.world(), actor).bone(Bone::Head).unwrap().to_owned();
        Face::of(&game, actor, game.part(actor, &head), Vec3::Z)
    });
    let (scenery, [_, top]) =
        (posed(&game, root), extent(posed(&game, cast[0]).into_iter().flat_map(|it| it.points)));
    let page = std::fs::read_to_string(folder().join("screenplays/key.fountain")).unwrap();
    let count = std::env::var("DIRECTOR_PLACEMENTS").map_or(50, |it| it.parse().unwrap());
    let (mut lines, mut of_speaker, mut of_anybody, mut warned) = (0, 0, 0, 0);
    for seed in 0..count {
        cast.into_iter()
            .zip(placement(seed, ROLES.len(), &scenery, reach, top.y))
            .for_each(|(it, place)| game.insert(it, place));
        let set = Set::of_meshes(game.world()).unwrap();
        let scene = draft_screenplay(&page, &set, &default()).unwrap().sequence;
        let problems = SetCheck::new(&set).problems(&scene);
        problems.iter().for_each(|problem| println!("{level}, seed {seed}: {problem}"));
        warned += usize::from(!problems.is_empty());
        game.begin(scene.clone());
        for track in scene.tracks.iter().filter(|track| track.kind == Line::NAME) {
            let speaker = ROLES.iter().position(|role| track.entity_name() == Some(role)).unwrap();
            for clip in &track.clips {
                game.seek(clip.start + clip.duration / 2.0);
                let bodies = cast.map(|actor| posed(&game, actor));
                let is_seen = |who: usize| {
                    let others = bodies
                        .iter()
                        .enumerate()
                        .filter(|(it, _)| *it != who)
                        .flat_map(|(_, it)| it);
                    faces[who].is_seen(&game, scenery.iter().chain(others))
                };
                let (speaks, anybody) = (is_seen(speaker), || (0..ROLES.len()).any(is_seen));
                if !speaks {
                    let shot = scene
                        .shots
                        .iter()
                        .rfind(|shot| shot.start <= clip.start + clip.duration / 2.0)
                        .unwrap();
                    println!(
                        "{level}, seed {seed}, {} s: {} is not seen in {:?}; anybody: {}",
                        clip.start,
                        ROLES[speaker],
                        shot.name,
                        anybody()
                    );
                }
                (lines, of_speaker) = (lines + 1, of_speaker + usize::from(speaks));
                of_anybody += usize::from(speaks || anybody());
            }
        }
        game.stop();
        game.run(2.0);
    }
    println!(
        "{level}: of {lines} lines, {of_speaker} show the speaker's face and {of_anybody} anybody's; {warned} of {count} drafts have a warning"
    );
    assert!(10 * of_speaker >= 9 * lines && of_anybody == lines);
}

#[test]
#[ignore = "needs DIRECTOR_SAMPLES"]
fn drafts_in_the_tavern_show_who_speaks() {
    drafts_show_who_speaks(PRODUCTIONS[0]);
}

#[test]
#[ignore = "needs DIRECTOR_SAMPLES"]
fn drafts_in_the_inn_show_who_speaks() {
    drafts_show_who_speaks(PRODUCTIONS[1]);
}
