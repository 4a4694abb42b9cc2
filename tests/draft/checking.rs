//! What a check on a set reports.

use bevy::prelude::*;
use bevy_director::{cinematography::SetCheck, dialogue::Line, prelude::*, tracks::*};

use crate::{drafted, support::sets::*};

fn found(check: &SetCheck, sequence: &SequenceAsset) -> String {
    check.problems(sequence).iter().map(|problem| format!("{problem}\n")).collect()
}

fn on(name: &str, start: f32, places: &[[f32; 3]]) -> Shot {
    let keys: Vec<_> =
        places.iter().zip([0.0, 4.0]).map(|(place, t)| Key::at(t).pos((*place).into())).collect();
    let target = TargetRef::Offset { entity: name.into(), offset: Vec3::Y * 1.6 };
    Shot::keys(start, 4.0, keys).look(Look::At { target, damping: None })
}

fn talk(shots: Vec<Shot>) -> SequenceAsset {
    let line = |who: &str, start| Track::of().on(who).clip(start, 3.0, Line::new("Well?")).build();
    SequenceAsset { shots, tracks: vec![line("Mara", 0.5), line("tom", 4.5)], ..default() }
}

#[test]
fn each_fault_of_framing_is_reported_with_its_time() {
    let level = Level::yard().with("pillar", [-1.0, 0.0, -3.0], [0.6, 4.0, 0.6]);
    let (check, good) = (SetCheck::new(&level.set()), on("Mara", 0.0, &[[2.0, 1.6, 2.0]]));
    let away = Shot::keys(
        4.0,
        4.0,
        [Key::at(0.0).pos(Vec3::new(0.0, 1.6, 5.0)).looking_at(Vec3::Z * 9.0)],
    );
    for (second, expected) in [
        (on("tom", 4.0, &[[-2.0, 1.6, 2.0]]), ""),
        (Shot { start: 4.0, ..good.clone() }, ""),
        (on("tom", 4.0, &[[-2.0, 1.6, -2.0]]).blend_in(1.0, EaseFunction::Linear), ""),
        (
            on("tom", 4.0, &[[-2.0, 1.6, -2.0]]),
            "shots[1]: the cut at 4.0 s crosses the line between \"tom\" and \"Mara\"",
        ),
        (on("Mara", 4.0, &[[1.6, 1.6, 2.4]]), "shots[1]: the cut at 4.0 s is a jump cut"),
        (
            on("tom", 4.0, &[[12.0, 2.0, -12.0]]),
            "shots[1]: at 4.0 s the camera is inside \"tower\"",
        ),
        (on("tom", 4.0, &[[-1.0, 1.2, 0.0]]), "shots[1]: at 4.0 s the camera is inside \"Mara\""),
        (
            on("tom", 4.0, &[[-21.5, 1.6, -3.0], [18.5, 1.6, -3.0]]),
            "shots[1]: at 6.2 s the camera passes through \"pillar\"",
        ),
        (
            on("Mara", 4.0, &[[-1.0, 1.6, -6.0]]),
            "shots[1]: from 4.0 s to 8.0 s its subject \"Mara\" is hidden by \"pillar\"",
        ),
        (away, "tracks[1].clips[0]: from 4.5 s to 7.5 s the speaker \"tom\" is out of frame"),
        (
            on("Tomm", 4.0, &[[-2.0, 1.6, 2.0]]),
            "shots[1].look: at 4.0 s nobody in the set is named \"Tomm\"; did you mean \"tom\"?",
        ),
    ] {
        let found = found(&check, &talk(vec![good.clone(), second]));
        assert!(
            found.contains(expected) && found.is_empty() == expected.is_empty(),
            "{expected}, not {found}"
        );
    }
}

#[test]
fn a_speaker_must_be_in_frame_on_the_narrowest_screen() {
    let set = Level::yard().set();
    let mut scene = talk(vec![Shot::keys(
        0.0,
        8.0,
        [Key::at(0.0).pos(Vec3::new(0.0, 1.6, 2.0)).rot(Quat::IDENTITY)],
    )]);
    assert_eq!(found(&SetCheck::new(&set), &scene), "");
    let check = SetCheck::new(&set).aspects([16.0 / 9.0, 9.0 / 16.0]);
    assert!(found(&check, &scene).contains("\"Mara\" is out of frame at an aspect of 0.56"));
    scene.aspect = Some(2.0);
    assert_eq!(found(&check, &scene), "");
}

#[test]
fn a_level_edit_that_ruins_a_cutscene_is_found() {
    let level = Level::ground().person("p0", -1.0, 0.0).person("p1", 1.0, 0.0);
    let sequence = drafted(&conversation(1, 2, 4, false), &level).sequence;
    assert_eq!(found(&SetCheck::new(&level.set()), &sequence), "");
    let eye = sequence.shots[1].camera_keys()[0].pos;
    let edited = level.with("new_pillar", eye.with_y(0.0), [0.5, 9.0, 0.5]);
    assert!(found(&SetCheck::new(&edited.set()), &sequence).contains("inside \"new_pillar\""));
}

#[test]
fn a_room_that_is_one_box_and_a_door_that_has_opened_hide_nothing() {
    let level = Level::yard().with("room", [0.0, -2.0, 0.0], [90.0, 40.0, 90.0]).with(
        "door",
        [-1.0, 0.0, 2.0],
        [2.0, 3.0, 0.1],
    );
    let (check, mut scene) = (
        SetCheck::new(&level.set()),
        SequenceAsset::single_shot("", on("Mara", 0.0, &[[-1.0, 1.6, 5.0]])),
    );
    assert!(found(&check, &scene).contains("hidden by \"door\""));
    let opens = Property::new("Transform.translation.x").key(0.0, -1.0).key(0.4, -4.0);
    scene.tracks.push(Track::of().on("door").clip(0.0, 0.4, opens).build());
    assert_eq!(found(&check, &scene), "");
}

#[test]
fn missing_files_animations_and_fields_are_reported() {
    let (mut level, assets) = (Level::yard(), tempfile::TempDir::new().unwrap());
    level.animations.push((0, "wave"));
    std::fs::write(assets.path().join("there.ogg"), []).unwrap();
    let sound = |file: &str| Track::of().clip(1.0, 1.0, Sound::new(file, SoundRole::Music)).build();
    let field = |path: &str| {
        Track::of().on("well").clip(2.0, 1.0, Property::new(path).key(0.0, 1.0)).build()
    };
    let mut scene = SequenceAsset {
        next: Some("later.dir.ron".into()),
        ..SequenceAsset::single_shot("", Shot::held(0.0, 4.0))
    };
    scene.actors.push(
        ActorTrack::entity("Mara")
            .cue(ActorCue::at(0.0, 1.0, "wave"))
            .cue(ActorCue::at(3.0, 1.0, "waev")),
    );
    scene.tracks.extend(["there.ogg", "gone.ogg"].map(sound));
    scene.tracks.push(Track::of().clip(0.0, 1.0, NestedSequence::new("door.dir.ron")).build());
    scene.tracks.extend(
        [
            "Transform.scale.y",
            "OurOwnGlow.amount",
            "Transform.scael.y",
            "Transfrom.scale.y",
            "PointLight.intesity",
        ]
        .map(field),
    );
    let found = found(&SetCheck::new(&level.set()).assets(assets.path()), &scene);
    let expected = [
        "at 3.0 s \"Mara\" has no animation \"waev\"; did you mean \"wave\"?",
        "Transform has no field \"scael\"; did you mean scale?",
        "names no known type; did you mean Transform?",
        "PointLight has no field \"intesity\"",
        "at 1.0 s there is no file \"gone.ogg\"",
        "there is no file \"door.dir.ron\"",
        "next: there is no file \"later.dir.ron\"",
    ];
    assert!(
        found.lines().count() == expected.len()
            && found.lines().zip(expected).all(|(line, it)| line.contains(it)),
        "{found}"
    );
}
