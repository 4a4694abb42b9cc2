//! glTF cameras.

use base64::prelude::*;
use bevy::prelude::*;
use bevy_director::{
    eval::{EvalCtx, bake},
    interchange::*,
    prelude::*,
};
use serde_json::json;

/// A camera two metres out on an arm. The arm's rotation has these keys, and the lens zooms.
pub fn arm(interpolation: &str, times: &[f32], rotations: &[Quat]) -> String {
    let numbers = times
        .iter()
        .copied()
        .chain(rotations.iter().flat_map(|rotation| rotation.to_array()))
        .chain([0.0, 2.0, 0.4, 0.8]);
    let data = BASE64_STANDARD.encode(numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
    let accessor = |offset: usize, count: usize, shape: &str| {
        format!(
            r#"{{"bufferView": 0, "byteOffset": {offset}, "componentType": 5126, "count": {count}, "type": "{shape}"}}"#
        )
    };
    let zoom = 4 * times.len() + 16 * rotations.len();
    let accessors = [
        accessor(0, times.len(), "SCALAR"),
        accessor(4 * times.len(), rotations.len(), "VEC4"),
        accessor(zoom, 2, "SCALAR"),
        accessor(zoom + 8, 2, "SCALAR"),
    ]
    .join(",");
    format!(
        r#"{{
        "asset": {{"version": "2.0"}}, "extensionsRequired": ["KHR_draco_mesh_compression"],
        "cameras": [{{"name": "lens", "type": "perspective", "perspective": {{"yfov": 0.4, "znear": 0.1}}}}],
        "nodes": [{{"name": "still", "camera": 0}}, {{"children": [2], "translation": [0, 5, 0], "scale": [2, 2, 2]}}, {{"camera": 0, "translation": [0, 0, 1]}}],
        "animations": [{{
            "samplers": [{{"input": 0, "output": 1, "interpolation": "{interpolation}"}}, {{"input": 2, "output": 3}}],
            "channels": [
                {{"sampler": 0, "target": {{"node": 1, "path": "rotation"}}}},
                {{"sampler": 1, "target": {{"path": "pointer", "extensions": {{"KHR_animation_pointer": {{"pointer": "/cameras/0/perspective/yfov"}}}}}}}}
            ]
        }}],
        "accessors": [{accessors}], "bufferViews": [{{"buffer": 0, "byteLength": 9999}}],
        "buffers": [{{"byteLength": 9999, "uri": "data:application/octet-stream;base64,{data}"}}]
    }}"#
    )
}

fn read(text: &str, name: Option<&str>) -> Result<Shot, InterchangeError> {
    read_gltf_camera(text.as_bytes(), name, |_| Err("it is not there".into()))
}

#[test]
fn each_interpolation_is_followed_closely_with_few_keys() {
    let turn = Quat::from_rotation_y;
    let baked_times: Vec<_> = (0..=240).map(|frame| frame as f32 / 120.0).collect();
    let still = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0);
    let cases: [(String, &dyn Fn(f32) -> Quat, usize); 4] = [
        (arm("LINEAR", &[0.0, 2.0], &[turn(0.0), turn(2.0)]), &turn, 14),
        (
            arm("LINEAR", &baked_times, &baked_times.iter().copied().map(turn).collect::<Vec<_>>()),
            &turn,
            14,
        ),
        (
            arm("STEP", &[0.0, 1.0], &[turn(0.0), turn(2.0)]),
            &|t| turn(if t < 1.0 { 0.0 } else { 2.0 }),
            3,
        ),
        (
            arm("CUBICSPLINE", &[0.0, 2.0], &[still, turn(0.0), still, still, turn(1.0), still]),
            &|t| turn(0.0).lerp(turn(1.0), EaseFunction::SmoothStep.sample_clamped(t / 2.0)),
            30,
        ),
    ];
    for (text, truth, most_keys) in cases {
        let shot = read(&text, None).unwrap();
        assert!(shot.camera_keys().len() <= most_keys, "{} keys", shot.camera_keys().len());
        let baked = bake(&SequenceAsset::single_shot("", shot)).unwrap();
        for t in (0..=2000).map(|step| step as f32 / 1e3) {
            let pose = baked.pose_at(t, &EvalCtx::still(&default()));
            assert!(
                pose.position.distance(Vec3::Y * 5.0 + truth(t) * Vec3::Z * 2.0) < 0.01,
                "at {t} s"
            );
            assert!(
                (pose.rotation.inverse() * truth(t)).xyz().length() * 2.0 < 0.1_f32.to_radians(),
                "at {t} s"
            );
            assert!((pose.zoom.angle().unwrap() - (0.4 + 0.2 * t)).abs() < 1e-3);
        }
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let good = arm("LINEAR", &[0.0, 2.0], &[Quat::IDENTITY; 2]);
    assert_eq!(read(&good, Some("still")).unwrap().camera_keys()[0].pos, Vec3::ZERO);
    assert!(read(&good, Some("crane")).unwrap_err().to_string().contains("\"lens\""));
    for (text, cause) in [
        ("glTF\x02\0\0\0\x03\0\0\0".into(), "not glTF"),
        (
            good.replace("\"count\": 2, \"type\": \"VEC4\"", "\"count\": 9, \"type\": \"VEC4\""),
            "past its buffer",
        ),
        (good.replace("\"output\": 1", "\"output\": 77"), "accessor 77 is missing"),
        (good.replace("\"children\": [2]", "\"children\": [1, 2]"), "cycle"),
        (good.replace("data:", "elsewhere"), "it is not there"),
        (good.replace("\"camera\": 0", "\"skin\": 0"), "no camera"),
        (arm("LINEAR", &[2.0, 0.0], &[Quat::IDENTITY; 2]), "out of order"),
        (arm("LINEAR", &[0.0, 1e30], &[Quat::IDENTITY; 2]), "limit"),
    ] {
        let refusal = read(&text, None).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_buffer_outside_the_files_folder_is_not_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("camera.gltf");
    std::fs::write(&path, arm("LINEAR", &[0.0], &[Quat::IDENTITY]).replace("data:", "%2E%2E/"))
        .unwrap();
    assert!(import(&path, &mut default(), &default()).unwrap_err().to_string().contains("outside"));
}

fn edited(edit: impl FnOnce(&mut serde_json::Value)) -> String {
    let turn = [Quat::IDENTITY, Quat::from_rotation_y(2.0)];
    let mut file = serde_json::from_str(&arm("LINEAR", &[0.0, 2.0], &turn)).unwrap();
    edit(&mut file);
    file.to_string()
}

#[test]
fn other_ways_of_writing_one_move_read_the_same() {
    let plain = read(&edited(|_| {}), None).unwrap();
    let pointed = edited(|file| {
        let pointer = json!({"KHR_animation_pointer": {"pointer": "/nodes/1/rotation"}});
        file["animations"][0]["channels"][0]["target"] =
            json!({"path": "pointer", "extensions": pointer});
    });
    // The first time is left at zero, and the second is filled in.
    let sparse = edited(|file| {
        let one = "data:application/octet-stream;base64,AQ==";
        file["buffers"].as_array_mut().unwrap().push(json!({"byteLength": 1, "uri": one}));
        file["bufferViews"].as_array_mut().unwrap().push(json!({"buffer": 1, "byteLength": 1}));
        file["accessors"][0] = json!({"componentType": 5126, "count": 2, "type": "SCALAR", "sparse": {
            "count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 4},
        }});
    });
    let split = edited(|file| {
        let mut lens = file["animations"][0].clone();
        lens["channels"].as_array_mut().unwrap().remove(0);
        file["animations"][0]["channels"].as_array_mut().unwrap().pop();
        file["animations"].as_array_mut().unwrap().push(lens);
    });
    for text in [pointed, sparse, split] {
        assert_eq!(read(&text, None).unwrap(), plain, "{text}");
    }
    let named = edited(|file| file["nodes"][1]["name"] = "crane".into());
    assert_eq!(read(&named, Some("crane")).unwrap(), plain);
}

#[test]
fn of_several_animations_one_is_taken_and_named() {
    let text = edited(|file| {
        let mut held = file["animations"][0].clone();
        (held["name"], held["samplers"][0]["interpolation"]) = ("held".into(), "STEP".into());
        file["animations"][0]["name"] = "swing".into();
        file["animations"].as_array_mut().unwrap().push(held);
    });
    let take = |animation: Option<&str>| {
        let mut options = ImportOptions::default();
        options.animation = animation.map(String::from);
        read_gltf_shot(text.as_bytes(), &options, |_| Err(String::new()))
    };
    for (asked, said, x) in [
        (None, "[\"swing\"] is taken", 2.0 * 1.0_f32.sin()),
        (Some("held"), "[\"held\"] is taken", 0.0),
    ] {
        let (shot, notices) = take(asked).unwrap();
        let pose = bake(&SequenceAsset::single_shot("", shot))
            .unwrap()
            .pose_at(1.0, &EvalCtx::still(&default()));
        assert!(
            notices[0].cause.contains(said) && (pose.position.x - x).abs() < 0.01,
            "{notices:?} {pose:?}"
        );
    }
    assert!(take(Some("dive")).unwrap_err().to_string().contains("\"swing\", \"held\""));
}

#[test]
fn a_move_and_a_zoom_are_taken_together_and_need_no_warning_if_they_share_a_name() {
    for (name, warnings) in [("Camera", 0), ("Zoom", 1)] {
        let text = edited(|file| {
            file["animations"][0]["name"] = "Camera".into();
            let mut zoom = file["animations"][0].clone();
            let channel = file["animations"][0]["channels"].as_array_mut().unwrap().pop();
            (zoom["name"], zoom["channels"]) = (name.into(), json!([channel]));
            file["animations"].as_array_mut().unwrap().push(zoom);
        });
        let (shot, notices) =
            read_gltf_shot(text.as_bytes(), &default(), |_| Err(String::new())).unwrap();
        assert_eq!((shot, notices.len()), (read(&edited(|_| {}), None).unwrap(), warnings));
    }
}

#[test]
fn an_orthographic_camera_keeps_its_height_and_compression_is_named() {
    let flat = edited(|file| {
        file["cameras"][0] = json!({"type": "orthographic", "orthographic": {"xmag": 8, "ymag": 4, "znear": 0, "zfar": 9}});
        file["animations"][0]["channels"].as_array_mut().unwrap().pop();
    });
    let baked = bake(&SequenceAsset::single_shot("", read(&flat, None).unwrap())).unwrap();
    assert!(
        (baked.pose_at(1.0, &EvalCtx::still(&default())).zoom.height().unwrap() - 8.0).abs() < 1e-3
    );

    let packed = edited(|file| {
        file["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
        file["buffers"][0] = json!({"byteLength": 9999, "extensions": {"EXT_meshopt_compression": {"fallback": true}}});
        file["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": {"buffer": 1, "byteLength": 9, "byteStride": 4, "count": 2, "mode": "ATTRIBUTES"}});
    });
    assert!(read(&packed, None).unwrap_err().to_string().contains("meshopt"));
}

#[test]
fn a_quarter_of_an_hour_at_120_keys_a_second_is_read() {
    let times: Vec<_> = (0..=900 * 120).map(|frame| frame as f32 / 120.0).collect();
    let turns: Vec<_> = times.iter().map(|t| Quat::from_rotation_y(t / 10.0)).collect();
    assert_eq!(
        read(&arm("LINEAR", &times, &turns).replace("9999", "9999999"), None).unwrap().duration,
        900.0
    );
}

#[test]
fn a_flood_of_empty_nodes_is_refused_before_it_fills_the_memory() {
    let file = |node: &str| {
        format!(r#"{{"asset":{{"version":"2.0"}},"nodes":[{}{{}}]}}"#, node.repeat(110_000))
    };
    let refusal = |node| read(&file(node), None).unwrap_err().to_string();
    assert!(refusal("{},").contains("100000 nodes"), "{}", refusal("{},"));
    assert!(refusal(r#"{"name":"rock"},"#).contains("no camera"));
}
