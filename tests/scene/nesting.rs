//! Sequences within sequences.

use bevy::prelude::*;
use bevy_director::{
    player::*,
    prelude::*,
    tracks::{AfterTake::*, *},
};

use crate::{place, sounds::heard, support::*, takes::*, walk, with_tracks};

fn of(name: &str) -> NestedSequence {
    NestedSequence::new(file(name))
}

/// Four seconds in which the camera's x is 100 more than the playhead, and `door` walks.
fn door() -> SequenceAsset {
    SequenceAsset {
        shots: vec![slide(0.0, 4.0, 100.0)],
        texts: vec![TextBlock::at(2.0, 1.0, "Creak")],
        markers: [0.5, 2.0, 4.0].map(|t| Marker::at(t, format!("at {t}"))).into(),
        actors: vec![ActorTrack::entity("door").cue(ActorCue::at(0.0, 4.0, "swing"))],
        tracks: vec![
            walk("door"),
            Track::of().clip(0.0, 4.0, Sound::new("a.ogg", SoundRole::Effect)).build(),
        ],
        ..default()
    }
}

#[test]
fn a_nested_file_plays_from_its_offset_at_its_rate_with_its_own_cast() {
    let outer = SequenceAsset {
        tracks: vec![nest(1.0, 1.5, of("door").offset(1.0).rate(2.0).cast("door", "hatch"))],
        ..slider(1.0)
    };
    let files = Files::new([("door", door()), ("outer", outer)]);
    let mut game = files.cold_game();
    let [door, hatch] = ["door", "hatch"].map(|name| game.spawn_named(name, Vec3::ZERO));
    let take = game.play_file("outer");
    game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    game.run(0.5);
    assert_eq!((game.eye().x, game.x(hatch), heard(&game).len()), (0.5, 0.0, 0));

    game.run(1.0);
    assert_eq!((game.eye().x, game.x(hatch), game.x(door)), (102.0, 15.0, 0.0));
    assert_eq!((game.captions(), heard(&game)), (vec!["Creak"], vec![[2.0, 1.0, 2.0]]));
    let cue = &game.resource::<ActiveActorCues>().cues[0];
    assert_eq!((cue.entity, cue.local_time), (Some(hatch), 2.0));
    game.run(1.0 + FRAME);
    assert_eq!(
        (game.told(take), game.x(hatch)),
        (["started", "at 2", "at 4", "Completed"].map(String::from).into(), 20.0)
    );
}

#[test]
fn its_shots_film_wherever_the_outer_file_has_none_and_blend_across_files() {
    let blending = SequenceAsset {
        aspect: Some(2.0),
        ..SequenceAsset::single_shot("", slide(0.0, 2.0, 200.0).blend_in(1.0, EaseFunction::Linear))
    };
    let tracks = vec![nest(0.0, 4.0, of("door")), nest(4.0, 3.0, of("blending"))];
    let outer = SequenceAsset { shots: vec![slide(1.0, 1.0, 0.0)], tracks, ..default() };
    assert_eq!(TrackKinds::built_in().problems(&outer), []);
    let files = Files::new([("door", door()), ("blending", blending), ("outer", outer)]);
    let mut game = files.game();
    game.play_file("outer");
    for (t, x, is_cropped) in [
        (0.5, 100.5, false),
        (1.5, 0.5, false),
        (2.5, 102.5, false),
        (4.5, 152.25, true),
        (6.5, 202.0, true),
    ] {
        game.seek(t);
        assert_eq!(
            (game.eye().x, game.viewport(game.filming()).is_some()),
            (x, is_cropped),
            "at {t}"
        );
    }
}

#[test]
fn one_file_serves_several_doors_each_in_its_own_place_and_paths_follow_through_every_level() {
    let middle =
        of_tracks([nest(0.0, 4.0, of("door").cast("door", "wall/leaf").relative_to("wall"))]);
    let uses = ["north", "south"].map(|side| nest(0.0, 4.0, of("middle").cast("wall", side)));
    let prop = of_tracks([nest(0.0, 4.0, of("door").cast("door", "cart").relative_to("south"))]);
    let files = Files::new([
        ("door", door()),
        ("middle", middle),
        ("outer", of_tracks([&uses[..], &prop.tracks].concat())),
    ]);
    let mut game = files.game();
    let leaves = [("north", 1.0), ("south", 2.0)].map(|(side, z)| {
        let wall = game.spawn_named(side, Vec3::Z * z);
        game.spawn((Name::new("leaf"), Transform::default(), ChildOf(wall)))
    });
    let cart = game.spawn_named("cart", Vec3::ZERO);
    game.play_file("outer");
    game.run(2.0);
    assert_eq!(leaves.map(|leaf| place(&game, leaf)), [Vec3::X * 15.0; 2]);
    assert_eq!(
        (place(&game, cart), game.eye()),
        (Vec3::new(15.0, 0.0, 2.0), Vec3::new(102.0, 0.0, 2.0))
    );
}

#[test]
fn a_nested_file_restores_at_its_own_end_keeps_where_it_is_cut_short_and_fades_by_its_clip() {
    let inner = with_tracks([walk("hero"), hold_x("lamp", 8.0, (0.0, 1.0), Restore)]);
    let mut faded = nest(3.0, 2.0, of("inner").cast("hero", "extra"));
    faded.clips[0].fade_out = 2.0;
    let files = Files::new([
        ("inner", inner),
        (
            "outer",
            SequenceAsset { tracks: vec![nest(0.0, 2.0, of("inner")), faded], ..slider(6.0) },
        ),
    ]);
    let mut game = files.game();
    let things = ["hero", "lamp", "extra"].map(|name| game.spawn_named(name, Vec3::ZERO));
    game.play_file("outer");
    for (secs, expected) in [
        (1.5, [12.5, 8.0, 0.0]),
        (1.0, [15.0, 0.0, 0.0]),
        (1.5, [15.0, 4.0, 5.0]),
        (3.0, [15.0, 0.0, 0.0]),
    ] {
        game.run(secs);
        assert_eq!(things.map(|thing| game.x(thing)), expected);
    }
}

#[test]
fn a_nested_wait_holds_the_whole_take_and_a_file_that_is_split_fires_each_marker_once() {
    let mut waiting = door();
    waiting.tracks.push(Track::of().clip(2.0, 1.0, Wait::named("inner")).build());
    let halves =
        Track::of().clip(0.0, 2.0, of("door")).clip(2.0, 2.0, of("door").offset(2.0)).build();
    let files = Files::new([("door", waiting), ("outer", of_tracks([halves]))]);
    let mut game = files.game();
    let take = game.play_file("outer");
    game.run(6.0);
    assert_near(game.eye(), Vec3::X * 103.0);
    game.skip();
    assert_eq!(
        game.told(take),
        ["started", "at 0.5", "at 2", "waits inner", "skipped at 4", "Skipped"]
    );
}

#[test]
fn a_changed_nested_file_takes_effect_and_a_broken_one_does_not() {
    let files = Files::new([
        ("door", door()),
        ("outer", of_tracks([nest(0.0, 4.0, of("door")), nest(0.0, 4.0, of("later"))])),
    ]);
    let mut game = files.cold_game();
    let [door_leaf, lamp] = ["door", "lamp"].map(|name| game.spawn_named(name, Vec3::ZERO));
    let log = logs::during(|| {
        game.play_file("outer");
        game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    });
    assert!(
        matches!(&log[..], [warning] if warning.contains("\"later.dir.ron\" does not play")),
        "{log:?}"
    );
    game.run(2.0);
    let rewrite = |game: &mut Game, name: &str, sequence: SequenceAsset| {
        files.save(name, &sequence);
        game.resource::<AssetServer>().reload(file(name));
        let handle = game.resource::<AssetServer>().get_handle(file(name)).unwrap();
        logs::during(|| {
            game.wait_for(|game| {
                game.resource::<Assets<SequenceAsset>>().get(&handle) == Some(&sequence)
            });
            (0..3).for_each(|_| game.step_by(0.0));
        })
    };
    rewrite(&mut game, "later", of_tracks([hold_x("lamp", 3.0, (0.0, 4.0), Keep)]));
    rewrite(&mut game, "door", SequenceAsset::single_shot("", slide(0.0, 4.0, 50.0)));
    assert_eq!((game.eye().x, game.x(door_leaf), game.x(lamp)), (52.0, 0.0, 3.0));
    for bad in [SequenceAsset::default(), of_tracks([nest(0.0, 1.0, of("outer"))])] {
        let log = rewrite(&mut game, "door", bad);
        assert!(
            log.last().is_some_and(|warning| warning.contains("the last good version plays on")),
            "{log:?}"
        );
        assert_eq!(game.eye().x, 52.0);
    }
}

/// Why the file `0` is refused, of `count` files that each nest the next `uses` times. The last nests `last_nests`.
fn refusal(count: usize, uses: usize, last_nests: Option<&str>) -> Option<String> {
    let names: Vec<_> = (0..count).map(|n| n.to_string()).collect();
    let files = Files::new(names.iter().enumerate().map(|(n, name)| {
        let inner = names.get(n + 1).map(String::as_str).or(last_nests);
        (
            &**name,
            with_tracks(Vec::from_iter(
                inner.into_iter().flat_map(|inner| vec![nest(0.0, 4.0, of(inner)); uses]),
            )),
        )
    }));
    let mut game = files.cold_game();
    game.play_file("0");
    game.wait_for(|game| game.has_heard_anything());
    if let [Heard::Failed(reason)] = &game.heard()[..] { Some(reason.clone()) } else { None }
}

#[test]
fn a_ring_of_files_and_nesting_past_the_limits_are_refused_with_the_chain_of_names() {
    assert_eq!(
        refusal(3, 1, Some("1")).unwrap(),
        "a sequence is nested within itself: 0.dir.ron > 1.dir.ron > 2.dir.ron > 1.dir.ron"
    );
    assert!(refusal(1, 1, Some("0")).unwrap().ends_with("itself: 0.dir.ron > 0.dir.ron"));
    assert_eq!(refusal(MAX_NESTING_DEPTH + 1, 1, None), None);
    let deep = refusal(MAX_NESTING_DEPTH + 2, 1, None).unwrap();
    assert!(
        deep.contains("more than 16 deep: 0.dir.ron > 1.dir.ron") && deep.ends_with("> 17.dir.ron"),
        "{deep}"
    );
    assert!(
        refusal(12, 10, None)
            .unwrap()
            .contains("more than 200000 shots, clips and markers: 0.dir.ron >")
    );
}

#[test]
fn bad_data_is_a_warning_with_its_line_and_names_and_files_are_listed() {
    let kinds = TrackKinds::built_in();
    for (data, words) in [
        ("()", "names no file"),
        ("(file: \"../a.dir.ron\")", "outside the assets folder"),
        ("(file: \"a.dir.ron\", rate: 0)", "the rate"),
        ("(file: \"a.dir.ron\", offset: -1)", "the offset"),
        ("(file: \"a.dir.ron\", speed: 1)", "unknown field"),
    ] {
        let text = format!(
            "(name: \"\", shots: [], tracks: [(kind: \"Sequence\", clips: [\n(start: 0, duration: 1, data: {data})])])"
        );
        assert!(
            matches!(&kinds.check(text.as_bytes())[..], [found] if found.line == 2 && found.cause.contains(words)),
            "{data}"
        );
    }
    let sequence = SequenceAsset {
        next: Some(file("b")),
        ..of_tracks([nest(0.0, 1.0, of("a").cast("door", "hatch").relative_to("wall"))])
    };
    let texts = |found: Vec<(_, String)>| Vec::from_iter(found.into_iter().map(|(_, text)| text));
    assert_eq!(texts(kinds.entity_names(&sequence)), ["hatch", "wall"]);
    assert_eq!(texts(kinds.files(&sequence)), ["a.dir.ron", "b.dir.ron"]);
}
