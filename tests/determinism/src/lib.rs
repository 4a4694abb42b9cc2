//! Hashes of all that the `deterministic` feature promises. `.ci/platforms.sh` compares them with `hashes.txt`.

// The other tests use the rest of it.
#[allow(dead_code)]
#[path = "../../support/sets.rs"]
mod sets;

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_director::{
    draft::*,
    eval::{CameraPose, CameraSnapshot, EvalCtx, Zoom, bake},
    prelude::*,
    *,
};
use sets::Level;

const FILES: [(&str, &str); 2] = [
    ("everything", include_str!("../../fixtures/v1/everything.dir.ron")),
    ("scenes", include_str!("../../fixtures/v1/scenes.dir.ron")),
];

const WALKS: &str = r#"(name: "walks", shots: [(start: 0, duration: 9, rig: Held())], tracks: [
    (kind: "Move", target: Entity("p0"), clips: [
        (start: 0.3, duration: 4, data: (to: [Point((3, 0, -4.1)), Point((-2.7, 0, -6)), Entity("p1")], stop_short: 1, face: Entity("p2"))),
        (start: 5, duration: 3, data: (to: [Point((7.3, 1, 2))]))]),
    (kind: "Move", target: Entity("p2"), clips: [(start: 1, duration: 7, data: (to: [Entity("block3"), Entity("block7")]))]),
    (kind: "Property", target: Entity("p1"), clips: [(start: 0, duration: 8, fade_in: 1, data: (path: "Transform.rotation", keys: [
        (time: 0, value: Degrees((10, 20, 30)), ease: SineInOut), (time: 4, value: Rotation((0.1, 0.7, -0.3, 0.6)))]))])])"#;

/// FNV-1a, as a line of the report.
fn line(name: &str, bytes: impl IntoIterator<Item = u8>) -> String {
    let (hash, count) =
        bytes.into_iter().fold((0xcbf2_9ce4_8422_2325_u64, 0), |(hash, count), byte| {
            ((hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3), count + 1)
        });
    format!("{hash:016x} {name}, {count} bytes\n")
}

/// Every number of a pose, in the words that were hashed. Debug text tells any two floats apart.
fn spelt_out(CameraPose { position, rotation, zoom, lens }: CameraPose) -> String {
    let fov_y = match zoom {
        Zoom::Angle(radians) => radians,
        Zoom::Height(units) => -units,
    };
    let view =
        format!("CameraPose {{ position: {position:?}, rotation: {rotation:?}, fov_y: {fov_y:?},");
    format!("{lens:?}").replacen("LensState {", &view, 1)
}

/// The pose in every frame, each damped from the one before.
fn poses(sequence: &SequenceAsset) -> Vec<u8> {
    let (baked, live) = (bake(sequence).unwrap(), CameraSnapshot::default());
    let (mut text, mut prev_rot) = (String::new(), None);
    for frame in 0..=(baked.duration() * 60.0) as u32 {
        let t = frame as f32 / 60.0;
        let ctx = EvalCtx {
            resolve_entity: &|name| Some(Vec3::new(name.len() as f32, 1.0, t * 0.3)),
            resolve_rotation: &|_| Some(Quat::from_euler(EulerRot::YXZ, t * 0.2, 0.1, 0.05)),
            dt: 1.0 / 60.0,
            prev_rot,
            ..EvalCtx::still(&live)
        };
        let pose = baked.pose_at(t, &ctx);
        prev_rot = Some(pose.rotation);
        text += &spelt_out(pose);
    }
    text.into()
}

fn shaken() -> SequenceAsset {
    let shot = |seed: u32| {
        let shake = Shake {
            seed: seed * 999_983,
            pos_amplitude: 0.1,
            fov_amplitude_deg: Some(1.0),
            ..default()
        };
        Shot::held(seed as f32 * 3.0, 3.0).shake(shake)
    };
    SequenceAsset { shots: (0..4).map(shot).collect(), ..SequenceAsset::empty("shaken") }
}

/// The people's transforms in every frame of a real play.
fn played(level: &Level, sequence: SequenceAsset) -> Vec<u8> {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin, DirectorPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
    let people = level.spawn(app.world_mut(), false);
    // A leaning start, so that no part of a rotation is zero.
    for &person in &people {
        let mut transform = app.world_mut().get_mut::<Transform>(person).unwrap();
        transform.rotation = Quat::from_euler(EulerRot::YXZ, transform.translation.x, 0.1, 0.2);
    }
    app.world_mut().spawn(Camera3d::default());
    let frames = (sequence.duration() * 50.0) as usize;
    let sequence = app.world_mut().resource_mut::<Assets<SequenceAsset>>().add(sequence);
    app.world_mut().commands().play_sequence(sequence);
    let mut frame = |_| {
        app.update();
        Vec::from_iter(people.iter().map(|&it| *app.world().get::<Transform>(it).unwrap()))
    };
    let frames: Vec<_> = (0..frames).map(&mut frame).collect();
    assert_ne!(frames.first(), frames.last(), "nobody moved");
    format!("{frames:?}").into()
}

/// A dozen lines, with a walk before every fourth.
fn screenplay(speakers: usize) -> String {
    let speech = |line: usize| {
        let (speaker, words) = (line % speakers, " very".repeat(line * 7 % 11));
        let walk = format!("P{speaker} walks to block{}.\n\n", line / 4 + 1);
        format!("{}P{speaker}\nIt is{words} late.\n\n", if line % 4 == 2 { &walk } else { "" })
    };
    "INT. HALL - DAY\n\n".to_owned() + &(0..12).map(speech).collect::<String>()
}

/// One line for each case.
#[cfg_attr(target_family = "wasm", wasm_bindgen::prelude::wasm_bindgen)]
pub fn hashes() -> String {
    let read = |text: &str| parse_sequence(text.as_bytes()).unwrap();
    let text = |draft: &Draft| to_ron_string(&draft.sequence).unwrap().into_bytes();
    let mut report = String::new();
    for (name, file) in FILES {
        report += &line(&format!("poses of {name}"), poses(&read(file)));
    }
    report += &line("shake", poses(&shaken()));
    report += &line("walks", played(&Level::seeded(1, 3, 12), read(WALKS)));
    for (seed, style) in [Style::Calm, Style::Tense, Style::Action].into_iter().enumerate() {
        let (level, page) = (Level::seeded(seed as u64, 2 + seed, 24), screenplay(2 + seed));
        let options = DraftOptions::default().seed(seed as u64).style(style);
        let draft = draft_screenplay(&page, &level.set(), &options).unwrap();
        report += &line(&format!("{style:?} draft"), text(&draft));
        report += &line(&format!("poses of the {style:?} draft"), poses(&draft.sequence));
    }
    let prompt =
        "show my kingdom, orbit the tower, then push in on Mara and go over Tom's shoulder";
    report + &line("prompt", text(&draft_prompt(prompt, &Level::yard().set(), &default()).unwrap()))
}
