//! Making a navigation mesh, and finding a way in it.
//!
//! `DIRECTOR_LEVEL` can name a glTF file of your own, and `DIRECTOR_WALK` the two ends of a walk in it, as `"0 0 6 -3 4 -5.5"`.

use std::time::Duration;

use bevy::prelude::*;
use bevy_director::{
    cinematography::SetCheck,
    interchange::load_gltf_set,
    prelude::*,
    tracks::{Mark, Walk},
};

use crate::{growth::timed, ratios::Ratios, support::sets::Level};

/// A room of 20 by 16 m with furniture and a gallery, in 47,000 triangles.
fn tavern() -> Level {
    let mut level = Level::default();
    for (x, z) in
        (0..20).flat_map(|x| (0..64).map(move |z| (x as f32 - 9.5, z as f32 / 4.0 - 7.875)))
    {
        for y in [-0.1, 8.0].into_iter().chain((z < -4.0).then_some(3.9)) {
            level = level.with("plank", [x, y, z], [1.0, 0.1, 0.25]);
        }
    }
    for (along, y) in
        (0..21).flat_map(|it| (0..12).map(move |y| (it as f32 - 10.0, y as f32 / 1.5)))
    {
        for (x, z) in [(along, -8.5), (along, 8.5), (-10.5, 0.8 * along), (10.5, 0.8 * along)] {
            level = level.with("stone", [x, y, z], [1.0, 0.67, 1.0]);
        }
    }
    for step in (0..8).map(|it| it as f32) {
        level = level.with("step", [8.3, 0.0, 0.75 * step - 3.6], [3.3, 4.0 - 0.5 * step, 0.8]);
    }
    for (x, z) in [(-4.0, 3.5), (3.5, 4.5), (-6.0, -2.0), (1.0, 0.0)] {
        level = level.with("table", [x, 0.0, z], [2.0, 1.0, 2.0]);
        level = level.with("stool", [x + 1.6, 0.0, z], [0.7, 0.5, 0.7]);
    }
    level
}

pub fn measure(ratios: &mut Ratios) {
    let set = || match std::env::var_os("DIRECTOR_LEVEL") {
        Some(path) => load_gltf_set(path.as_ref()).unwrap(),
        None => tavern().set(),
    };
    let ends = std::env::var("DIRECTOR_WALK").unwrap_or("-8 0 3 -3 4 -5.5".into());
    let ends: Vec<f32> = ends.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let [from, to] = [0, 3].map(|first| Vec3::from_slice(&ends[first..]));
    let scene = |walk: Walk| SequenceAsset {
        tracks: vec![
            Track::of().on("walker").clip(0.0, 9.0, Mark::at(from)).build(),
            Track::of().on("walker").clip(0.0, 9.0, walk).build(),
        ],
        ..SequenceAsset::empty("walk")
    };
    let (routed, straight) = (scene(Walk::to(to)), scene(Walk::to(to).straight()));
    let halfway =
        |check: &SetCheck, scene| check.pose_of(scene, "walker", 4.5).unwrap().translation;
    let (mesh, path) = ("navigating, the mesh", "navigating, a path");
    ratios.time_slow([mesh, path].map(String::from), || {
        let check = SetCheck::new(&set());
        // The rest of a check is no part of either.
        let least = |scene| (0..50).map(|_| timed(|| halfway(&check, scene)).0).min().unwrap();
        let besides = least(&straight);
        let (first, point) = timed(|| halfway(&check, &routed));
        assert!(point.distance(from.into()) > 0.1, "there is no way");
        [first, least(&routed)].map(|it| it.saturating_sub(besides))
    });
    ratios.compare_with_time(mesh, Duration::from_millis(200));
    ratios.compare_with_time(path, Duration::from_millis(1));
}
