//! Light on faces, in the picture.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::FaceLight};

use crate::{
    studio::*,
    support::{entity, puppets},
};

#[test]
fn a_face_is_lit_in_every_frame_of_a_close_up_and_of_the_far_shot_after_it() {
    let mut studio = Studio::new();
    std::fs::write(studio.assets.path().join("ann.glb"), puppets::mixamo().file().bytes()).unwrap();
    let model = WorldAssetRoot(studio.world().load_asset("ann.glb#Scene0"));
    let ann = studio.world().spawn((Name::new("ann"), model)).id();
    let has_come = (0..2000).any(|_| {
        studio.run(1);
        studio.world().get::<Children>(ann).is_some()
    });
    assert!(has_come);
    let shot = |start, metres: f32| {
        let lens = Lens {
            fov: FovSpec::VerticalFovDeg(ScalarTrack::constant(40.0 / metres)),
            ..default()
        };
        Shot::keys(start, 0.3, [Key::at(0.0).pos(Vec3::new(0.0, 1.6, metres))])
            .look(Look::At { target: entity("ann/head"), damping: None })
            .lens(lens)
    };
    let mut scene = SequenceAsset { shots: vec![shot(0.0, 0.9), shot(0.3, 20.0)], ..default() };
    studio.export(&scene, studio.to("dark")).unwrap();
    scene.tracks.push(Track::of().clip(0.0, 0.6, FaceLight::default()).build());
    studio.export(&scene, studio.to("lit")).unwrap();
    for frame in 0..6 {
        let [dark, lit] = ["dark", "lit"].map(|name| studio.frame(name, frame).at(0.5, 0.4)[1]);
        assert!(lit.saturating_sub(dark) > 30, "frame {frame}: {dark} and {lit}");
    }
}
