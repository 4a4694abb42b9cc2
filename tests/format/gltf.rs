//! glTF cameras.

use base64::prelude::*;
use bevy::prelude::*;
use bevy_director::{interchange::*, *};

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
            assert!((pose.fov_y - (0.4 + 0.2 * t)).abs() < 1e-3);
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
        (good.replace("\"camera\": 0", "\"skin\": 0"), "no perspective camera"),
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
