//! A game's own kind of track, and tracks in files.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*, *};
use serde::{Deserialize, Serialize};

use crate::{support::*, walk, with_tracks};

#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Rain {
    heaviness: f32,
}

impl TrackKind for Rain {
    const NAME: &'static str = "Rain";
}

#[test]
fn a_games_own_kind_is_read_as_state_and_gets_its_end_states() {
    let mut game = Game::with(|app| _ = app.add_track_kind::<Rain>().add_track_kind::<Rain>());
    let cloud = game.spawn_named("cloud", Vec3::Y);
    let rain = Track::of()
        .on("cloud")
        .clip(1.0, 1.0, Rain { heaviness: 0.3 })
        .fades(1.0, 0.0)
        .clip(3.0, 0.5, Rain { heaviness: 0.9 });
    game.play(with_tracks([rain.build()]));
    let active = |game: &Game| -> Vec<_> {
        game.resource::<ActiveClips<Rain>>()
            .iter()
            .map(|c| (c.entity, c.data.heaviness, c.weight, c.local_time, c.jumped))
            .collect()
    };
    assert_eq!(active(&game), []);
    game.seek(1.25);
    assert_eq!(active(&game), [(Some(cloud), 0.3, 0.25, 0.25, true)]);
    game.run(0.25);
    assert_eq!(active(&game), [(Some(cloud), 0.3, 0.5, 0.5, false)]);

    let finished = |game: &Game| {
        game.resource::<ActiveClips<Rain>>()
            .finished()
            .map(|clip| clip.data.heaviness)
            .collect::<Vec<_>>()
    };
    game.skip();
    assert_eq!((active(&game), finished(&game)), (vec![], vec![0.3, 0.9]));
    game.step();
    assert!(finished(&game).is_empty());
}

const FILE: &str = r##"(name: "", shots: [(start: 0, duration: 1, rig: Held())], tracks: [
    (kind: "Hologram", clips: [(start: 0, duration: 1, data: Beam( map: {(1, 2): b"]"}, // why
        raw: r#"")"#, c: ')' ) /* after */ )]),
    (kind: "Sound", clips: [(start: 0, duration: 1, data: (
        file: "a.ogg",
        volum: 1,
    ))]),
])"##;

#[test]
fn an_unknown_kind_survives_a_save_unchanged() {
    let sequence = parse_sequence(FILE.as_bytes()).unwrap();
    let data = &FILE[FILE.find("Beam").unwrap()..FILE.find(" /* after").unwrap()];
    assert_eq!(sequence.tracks[0].clips[0].data.as_str(), data);
    let saved = to_ron_string(&sequence).unwrap();
    assert!(saved.contains(data));
    assert_eq!(parse_sequence(saved.as_bytes()).unwrap(), sequence);
}

#[test]
fn an_unknown_kind_and_a_fault_inside_a_clip_are_warnings_with_their_lines() {
    let listed: Vec<_> =
        TrackKinds::built_in().check(FILE.as_bytes()).iter().map(ToString::to_string).collect();
    assert_eq!(listed.len(), 2);
    assert!(listed[0].starts_with("2:6: warning: the kind \"Hologram\""), "{listed:?}");
    assert!(listed[1].starts_with("6:9: warning: unknown field `volum`"), "{listed:?}");

    let mut game = Game::new();
    let log = logs::during(|| {
        game.play(parse_sequence(FILE.as_bytes()).unwrap());
        game.run(0.5);
    });
    assert_eq!((log.len(), game.phase()), (2, DirectorPhase::Shooting));
    assert_eq!(
        TrackKinds::built_in().check(include_bytes!("../../assets/sequences/intro.dir.ron")),
        []
    );
}

#[test]
fn a_track_built_in_code_is_saved_with_one_key_to_a_line() {
    let expected = r#"
        Track(
            kind: "Property",
            target: Some(Entity("hero")),
            clips: [
                Clip(start: 1.0, duration: 2.0, data: (
                    path: "Transform.translation",
                    after: Keep,
                    keys: [
                        (time: 0.0, value: Vec3((10.0, 0.0, 0.0))),
                        (time: 2.0, value: Vec3((20.0, 0.0, 0.0))),
                    ],
                )),
            ],
        ),
"#;
    let saved = to_ron_string(&with_tracks([walk("hero")])).unwrap();
    assert!(saved.contains(expected), "{saved}");
}

#[test]
fn data_that_nests_without_end_is_refused() {
    let file = FILE.replace("Beam(", &"[".repeat(100_000));
    assert!(parse_sequence(file.as_bytes()).unwrap_err().to_string().contains("nested too deeply"));
}
