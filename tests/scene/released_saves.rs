//! A game that a release saved in mid-take goes on as it did in that release.
//!
//! Each `.save` in the folder was written by the release, and its `.tsv` is what the release did after loading it.

use std::{fs, path::PathBuf};

use bevy::prelude::*;
use bevy_director::{player::*, prelude::*, tracks::AddPrefab};

use crate::support::*;

const NAMES: [&str; 6] = ["Ana", "guard", "torch", "gate", "sails", "post"];

/// A saved game: where things are, and its takes.
type Save = (Vec<Transform>, Vec<SavedTake>);

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/saves_0.9")
}

#[derive(Resource)]
struct Loaded([Handle<SequenceAsset>; 3]);

fn level() -> (Game, [Entity; 6]) {
    let mut game = Game::in_folder(&folder(), |app| _ = app.add_prefab("crow", |_| {}));
    let mut x = 0.0;
    let things = NAMES.map(|name| {
        x += 1.0;
        game.spawn_named(name, [x, 0.0, 4.0 - 2.0 * x])
    });
    game.spawn_part(things[0], "hand_r", [0.5, 1.0, 0.0]);
    game.spawn_part(things[1], "head", [0.0, 1.6, 0.0]);
    let files = Loaded(["gate", "road", "mill"].map(|it| game.load(&format!("{it}.dir.ron"))));
    game.world().insert_resource(files);
    game.wait_for(|game| {
        let assets = game.resource::<Assets<SequenceAsset>>();
        game.resource::<Loaded>().0.iter().all(|file| assets.contains(file))
    });
    (game, things)
}

/// One frame, in which a player answers "No" and hurries on once a second.
fn step(game: &mut Game, frame: usize) {
    if frame % 8 == 7 {
        let is_asked = !game.options().is_empty();
        game.command(|it| if is_asked { it.choose_option(1) } else { it.continue_sequence() });
    }
    game.step();
}

/// A row for each frame after `save` is loaded: the camera, the things, the markers and the captions.
fn resumed(save: &str) -> String {
    let ((places, takes), (mut game, things)): (Save, _) = (ron::from_str(save).unwrap(), level());
    things.into_iter().zip(places).for_each(|(thing, place)| game.insert(thing, place));
    game.command(|it| takes.into_iter().for_each(|saved| _ = it.spawn_empty().resume_take(saved)));
    let row = |frame| {
        step(&mut game, frame);
        let places = [game.eye()].into_iter().chain(things.map(|thing| game.at(thing)));
        let places: String =
            places.flat_map(|it| it.to_array()).map(|n| format!("{n:.3}\t")).collect();
        format!("{places}[{}]\t{:?}\n", game.markers(), game.captions())
    };
    (0..130).map(row).collect()
}

#[test]
fn every_save_of_the_release_resumes_as_it_did() {
    let files = fs::read_dir(folder()).unwrap().map(|file| file.unwrap().path());
    let saves: Vec<_> = files.filter(|path| path.extension().unwrap() == "save").collect();
    assert_eq!(saves.len(), 10);
    for path in saves {
        let recorded = fs::read_to_string(path.with_extension("tsv")).unwrap();
        let now = resumed(&fs::read_to_string(&path).unwrap());
        assert_eq!(now.lines().count(), recorded.lines().count());
        for (frame, (now, recorded)) in now.lines().zip(recorded.lines()).enumerate() {
            let is_same = now.split('\t').zip(recorded.split('\t')).all(|(now, recorded)| {
                let numbers = now.parse::<f32>().ok().zip(recorded.parse::<f32>().ok());
                numbers.map_or(now == recorded, |(now, recorded)| (now - recorded).abs() < 0.005)
            });
            assert!(is_same, "{path:?}, frame {frame}:\n{now}\n{recorded}");
        }
    }
}
