//! What `bake` refuses, and how problems are listed.

use bevy::prelude::*;
use bevy_director::{
    eval::{BakeError, EvalCtx, bake},
    prelude::*,
    sequence::{KeyInterp, ProblemSeverity},
    *,
};

use crate::support::*;

#[test]
fn bake_names_each_fault_and_its_shot() {
    use BakeError::*;
    let key = |time| Key::at(time).rot(Quat::IDENTITY);
    let keyed = |keys: &[Key]| Shot::keys(1.0, 2.0, keys);
    let good = || keyed(&[key(0.0)]);
    let rail = |count, kind| {
        Shot::new(
            1.0,
            2.0,
            Rig::Rail {
                points: vec![Vec3::ZERO; count],
                kind,
                constant_speed: true,
                progress: default(),
            },
        )
    };
    let orbit = Rig::Orbit {
        center: default(),
        radius: default(),
        yaw_deg: default(),
        pitch_deg: default(),
    };
    let backward = ScalarTrack::from([ScalarKey::at(1.0, 0.0), ScalarKey::at(0.0, 0.0)]);
    let cases = [
        (Shot { start: -1.0, ..good() }, ShotsUnsorted(1)),
        (keyed(&[]), NoKeys(1)),
        (keyed(&[key(1.0), key(0.0)]), KeysUnsorted(1)),
        (good().lens(Lens { vignette: Some(backward), ..default() }), KeysUnsorted(1)),
        (keyed(&[key(2.5)]), KeyOutOfRange(1)),
        (keyed(&[key(-0.5)]), KeyOutOfRange(1)),
        (keyed(&[Key::at(0.0)]), MissingRotation(1)),
        (rail(1, RailKind::CatmullRom).look(Look::Velocity), RailTooShort(1, 2)),
        (rail(3, RailKind::BSpline).look(Look::Velocity), RailTooShort(1, 4)),
        (rail(2, RailKind::CatmullRom), RailNeedsLook(1)),
        (Shot::new(1.0, 2.0, orbit), EmptyRadiusTrack(1)),
        (
            good().lens(Lens { fov: FovSpec::VerticalFovDeg(default()), ..default() }),
            EmptyFovTrack(1),
        ),
        (
            Shot::new(1.0, 2.0, Rig::Keys { keys: vec![key(0.0)], interp: KeyInterp::CatmullRom }),
            SplineFailed(1),
        ),
        (Shot { duration: -1.0, ..good() }, NegativeDuration(1)),
        (keyed(&[key(0.0).rot(Quat::from_array([0.0; 4]))]), ZeroRotation(1)),
        (Shot { start: f32::MAX, duration: f32::MAX, ..good() }, NotFinite(1)),
    ];
    for (shot, error) in cases {
        let sequence = SequenceAsset { shots: vec![slide(0.0, 1.0, 0.0), shot], ..default() };
        assert_eq!(sequence.problems().len(), 1, "{error}");
        assert_eq!(bake(&sequence).unwrap_err(), error);
    }
    assert_eq!(bake(&SequenceAsset::empty("")).unwrap_err(), Empty);
}

#[test]
fn every_number_of_a_shot_must_be_finite() {
    let mut tried = 0;
    for path in
        crate::conformance::cases().iter().filter(|path| path.to_string_lossy().contains("v08"))
    {
        let shots = loader::load_sequence(path).unwrap().shots;
        let sequence = SequenceAsset { shots, ..default() };
        for index in 0.. {
            let mut broken = sequence.clone();
            let mut seen = 0;
            crate::properties::each_number(&mut broken, &mut |number| {
                *number = if seen == index { f32::NAN } else { *number };
                seen += 1;
            });
            if index >= seen {
                break;
            }
            assert!(matches!(bake(&broken), Err(BakeError::NotFinite(_))), "{broken:?}");
            tried += 1;
        }
    }
    assert!(tried > 500);
}

#[test]
fn a_faulty_text_or_cue_is_a_warning_and_is_cleaned() {
    let sequence = SequenceAsset {
        texts: vec![
            TextBlock::at(0.0, -1.0, "never"),
            TextBlock::at(0.0, 1.0, "shown").fades(f32::NAN, 0.0),
        ],
        actors: vec![ActorTrack::entity("hero").cue(ActorCue::at(0.0, 1.0, "walk").speed(-2.0))],
        ..slider(1.0)
    };
    let problems = sequence.problems();
    let paths: Vec<_> = problems.iter().map(|problem| problem.path.to_string()).collect();
    assert_eq!(paths, ["texts[0]", "texts[1]", "actors[0].cues[0]"]);
    assert!(problems.iter().all(|problem| problem.severity() == ProblemSeverity::Warning));

    let baked = bake(&sequence).unwrap();
    let shown: Vec<_> =
        baked.texts().iter().filter(|text| (text.start..text.end()).contains(&0.0)).collect();
    assert_eq!(shown, [&TextBlock::at(0.0, 1.0, "shown")]);
    assert_eq!(baked.actors()[0].cues[0].speed, 1.0);
}

#[test]
fn all_of_a_files_problems_are_listed_with_their_lines() {
    let file = r#"(name: "é", shots: [
    (start: 0, duraton: 1, rig: Held()),
    (start: 1, duration: 1, rig: Hled(), look: Velocty),
    (start: 2, duration: "long", rig: Held()),
    (start: 3, duration: 1, rig: Keys(keys: [
        (time: 0, pos: (0, 0, 0), rot: (0, 0, 0, 1)),
        (time: 5, pos: (0, 0, 0), rot: (0, 0, 0, 1)),
    ])),
    (start: 4, rig: Held()),
], texts: [
    (start: 0, duration: -1, text: "a ) in /* here"),
])"#;
    let listed: Vec<_> = check_sequence(file.as_bytes()).iter().map(ToString::to_string).collect();
    let expected = [
        ("2:16: error", "did you mean `duration`"),
        ("3:34: error", "did you mean `Held`"),
        ("3:48: error", "did you mean `Velocity`"),
        ("4:", "float"),
        ("7:9: error", "outside its shot"),
        ("9:", "`duration`"),
        ("11:5: warning", "negative"),
    ];
    assert_eq!(listed.len(), expected.len(), "{listed:#?}");
    for (line, (place, cause)) in listed.iter().zip(expected) {
        assert!(line.starts_with(place) && line.contains(cause), "{listed:#?}");
    }
}

#[test]
fn the_intro_has_no_problems_and_lasts_twenty_seconds() {
    let intro = include_bytes!("../../assets/sequences/intro.dir.ron");
    assert_eq!(check_sequence(intro), []);
    assert_eq!(parse_sequence(intro).unwrap().duration(), 20.0);
}

#[test]
fn a_path_that_doubles_back_is_kept_and_warned_of_and_a_smooth_one_does_not() {
    let keys = [0.0, 10.0, 10.1, 20.1]
        .iter()
        .zip(0..)
        .map(|(x, time)| format!("(time: {time}, pos: ({x}, 0, 0)),"))
        .collect::<String>();
    let points = "points: [(0, 0, 0), (10, 0, 0), (10.1, 0, 0), (20.1, 0, 0)]";
    for (rig, is_smooth) in [
        (format!("Rail({points})"), false),
        (format!("Keys(interp: CatmullRom, keys: [{keys}])"), false),
        (format!("SmoothRail({points})"), true),
        (format!("SmoothKeys(keys: [{keys}])"), true),
    ] {
        let file = format!(
            "(name: \"\", shots: [(start: 0, duration: 3, look: Velocity, rig: {rig}, lens: (fov: Height((keys: [(time: 0, value: 9)]))))])"
        );
        let sequence = parse_sequence(file.as_bytes()).unwrap();
        let (baked, saved) = (bake(&sequence).unwrap(), to_ron_string(&sequence).unwrap());
        let pose = |step| baked.pose_at(step as f32 / 200.0, &EvalCtx::still(&default()));
        assert_eq!((0..=600).map(|step| pose(step).position.x).is_sorted(), is_smooth);
        let warnings: Vec<_> = check_sequence(file.as_bytes())
            .iter()
            .map(|found| found.to_string().contains("runs backward"))
            .collect();
        assert_eq!(warnings, if is_smooth { vec![] } else { vec![true] });
        assert!(pose(0).zoom == eval::Zoom::Height(9.0) && saved.contains("fov: Height("));
        assert_eq!(parse_sequence(saved.as_bytes()).unwrap(), sequence);
    }
}
