//! Skipping equals watching, and seeking equals playing, for random scenes with actors and branches.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*, *};
use proptest::{prelude::*, sample::select};

use crate::{support::*, written::*};

const ACTORS: [&str; 3] = ["a", "b", "extra"];

fn track() -> impl Strategy<Value = String> {
    let timing = (
        0.0_f32..8.0,
        prop_oneof![Just(0.0), 0.1_f32..4.0],
        select(&[0.0, 0.0, 0.6][..]),
        select(&[0.0, 0.0, 0.6][..]),
    )
        .prop_map(|(start, secs, fade_in, fade_out)| {
            format!("start: {start}, duration: {secs}, fade_in: {fade_in}, fade_out: {fade_out}")
        });
    let place = prop_oneof![
        2 => (-9..9, -9..9).prop_map(|(x, z)| format!("Point(({x}, 0, {z}))")),
        1 => select(&ACTORS[..]).prop_map(|name| format!("Entity({name:?})")),
    ];
    let (places, then) =
        (prop::collection::vec(place, 1..4), select(&["PutBack", "Drop", "Keep"][..]));
    (0..9, select(&ACTORS[..]), timing, places, then).prop_map(
        |(kind, who, timing, places, then)| match kind {
            0..3 => {
                clip("Move", who, &timing, &format!("to: [{}], stop_short: 0.5", places.join(",")))
            }
            3 => clip("Gaze", who, &timing, &format!("at: {}", places[0])),
            4 | 5 => clip(
                "Attach",
                "prop",
                &timing,
                &format!("to: \"{}/hand\", then: {then}", who.replace("extra", "a")),
            ),
            6 => clip("Line", who, &timing, "text: \"Hello there\""),
            7 => clip("Speed", "", &timing, "rate: 0.5"),
            _ => rise(who, &timing, &[(0.0, 1.0), (1.0, 2.0)]),
        },
    )
}

fn scene() -> impl Strategy<Value = SequenceAsset> {
    (prop::collection::vec(track(), 1..10), prop::option::of((1.0_f32..4.0, 4.1_f32..8.0)))
        .prop_map(|(tracks, jump)| {
            let spawn =
                clip("Spawn", "extra", "start: 0, duration: 7", "prefab: \"extra\", at: (4, 0, 4)");
            let leaves = jump.map(|(from, _)| {
                clip("Jump", "", &format!("start: {from}, duration: 0"), "goto: \"on\"")
            });
            let marker = jump.map(|(_, to)| (to, "on"));
            let mut scene = written(marker.as_slice(), &(spawn + &leaves.unwrap_or_default()));
            let file = format!("(name: \"\", shots: [], tracks: [{}])", tracks.concat());
            scene.tracks.extend(parse_sequence(file.as_bytes()).unwrap().tracks);
            scene
        })
}

fn playing(scene: &SequenceAsset) -> (Game, Vec<Entity>) {
    let mut game = Game::with(|app| _ = app.add_prefab("extra", |_| {}));
    let mut things = vec![game.spawn_named("prop", [0.0, 3.0, 0.0])];
    for (name, x) in [("a", 1.0), ("b", -2.0)] {
        let actor = game.spawn_named(name, [x, 0.0, x]);
        things.extend([
            actor,
            game.spawn_part(actor, "head", [0.0, 1.6, 0.0]),
            game.spawn_part(actor, "hand", [0.4, 1.0, 0.0]),
        ]);
    }
    game.play(scene.clone());
    (game, things)
}

#[track_caller]
fn assert_alike(one: &Game, other: &Game, things: &[Entity]) -> Result<(), TestCaseError> {
    for &thing in things {
        let [a, b] = [one, other].map(|game| game.get::<GlobalTransform>(thing).affine());
        prop_assert!(a.abs_diff_eq(b, 2e-3), "{}: {a} is not {b}", one.get::<Name>(thing));
    }
    prop_assert_eq!(one.caption(), other.caption());
    Ok(())
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn skipping_equals_watching(scene in scene(), frames in 0..30_usize) {
        let (mut watched, things) = playing(&scene);
        (0..32).for_each(|_| watched.step_by(0.37));
        let (mut skipped, _) = playing(&scene);
        (0..frames).for_each(|_| skipped.step());
        skipped.skip();
        assert_alike(&watched, &skipped, &things)?;
    }

    #[test]
    fn seeking_equals_playing(scene in scene(), frames in 1..76_usize, detours in prop::collection::vec(0.0_f32..9.9, 0..4)) {
        let (mut played, things) = playing(&scene);
        (0..frames).for_each(|_| if played.playhead() < 9.5 { played.step() });
        let (mut sought, _) = playing(&scene);
        detours.into_iter().for_each(|t| sought.seek(t));
        sought.seek(played.playhead());
        assert_alike(&played, &sought, &things)?;
    }
}

#[test]
fn each_kinds_bad_data_is_a_problem_on_its_line_and_the_rest_plays() {
    let bad = [
        ("Move", "a", "to: []", "no place"),
        ("Move", "a", "to: [Point((0, NaN, 0))]", "not finite"),
        ("Move", "", "to: [Point((0, 0, 0))]", "needs an entity"),
        ("Gaze", "a", "at: Entity(\"\")", "names no entity"),
        ("Gaze", "a", "at: Entity(\"b\"), limits: (-1, 0)", "limit"),
        ("Attach", "prop", "to: 4", "string"),
        ("Spawn", "x", "", "no scene"),
        ("Spawn", "x", "scene: \"../secret.glb\"", "outside"),
        ("Line", "a", "txt: \"Hi\"", "txt"),
        ("Line", "a", "text: \"Hi\", voice: \"../x.ogg\"", "outside"),
        ("Choice", "", "options: []", "no options"),
        ("Jump", "", "goto: \"nowhere\"", "leads nowhere"),
        ("Jump", "", "", "either"),
        ("Speed", "", "rate: -1", "rate"),
        ("Dissolve", "", "", "no cut"),
        (
            "Translations",
            "",
            "texts: [(text: \"a\", translations: [(text: \"b\")])]",
            "no language",
        ),
    ];
    let lines =
        bad.map(|(kind, target, data, _)| clip(kind, target, "start: 1, duration: 1", data) + "\n");
    let good = rise("b", "start: 3, duration: 1", &[(0.0, 7.0)]);
    let file = format!(
        "(name: \"\", shots: [(start: 0, duration: 5, rig: Held())], tracks: [\n{}{good}])",
        lines.concat()
    );
    let found = TrackKinds::built_in().check(file.as_bytes());
    for (line, (kind, .., cause)) in (2..).zip(bad) {
        let own: Vec<_> = found.iter().filter(|it| it.line == line).collect();
        assert!(
            matches!(own[..], [only] if only.cause.to_lowercase().contains(cause)),
            "{kind} on line {line}: {own:?}"
        );
    }
    let (mut game, things) = playing(&parse_sequence(file.as_bytes()).unwrap());
    game.run(5.5);
    assert_eq!((game.phase(), game.at(things[4]).y), (DirectorPhase::Idle, 7.0));
}

#[derive(Component, Reflect, Clone, Default, serde::Serialize, serde::Deserialize)]
#[reflect(Component)]
struct Jump {
    height: f32,
}

impl TrackKind for Jump {
    const NAME: &'static str = "Move";
}

#[test]
fn a_games_own_kind_or_component_keeps_a_name_that_one_of_ours_has_too() {
    let own = |app: &mut App| {
        _ = app.register_type::<Jump>().register_type::<dialogue::Jump>().add_track_kind::<Jump>()
    };
    for mut game in [Game::with(own), Game::before_director("assets".as_ref(), own)] {
        let hero = game.spawn((Name::new("hero"), Jump::default()));
        let keyed = Track::of()
            .on("hero")
            .clip(0.0, 1.0, Property::new("Jump.height").key(0.0, 3.0))
            .build();
        game.play(crate::with_tracks([
            keyed,
            Track::of().clip(0.0, 1.0, Jump { height: 2.0 }).build(),
        ]));
        assert_eq!(
            (game.get::<Jump>(hero).height, game.resource::<ActiveClips<Jump>>().iter().len()),
            (3.0, 1)
        );
    }
}
