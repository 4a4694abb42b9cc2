//! Faces in the picture.

use bevy::{
    mesh::morph::{MeshMorphWeights, MorphAttributes},
    prelude::*,
};
use bevy_director::{prelude::*, tracks::*};

use crate::studio::*;

#[test]
fn a_face_has_its_mood_in_the_first_frame_after_a_cut() {
    let mut studio = Studio::new();
    let face = studio.square(WHITE, Vec3::new(100.0, 0.0, -4.0), 1.0);
    let raised = MorphAttributes::new(Vec3::Y, Vec3::ZERO, Vec3::ZERO);
    let mesh = Mesh::from(Rectangle::from_length(1.0)).with_morph_targets(vec![raised; 4]);
    let mesh = Mesh3d(studio.world().add_asset(mesh.with_morph_target_names(vec!["happy".into()])));
    let weights = MeshMorphWeights::Value { weights: vec![0.0] };
    studio.world().entity_mut(face).insert((Name::new("face"), mesh, weights));
    let sequence = SequenceAsset {
        shots: vec![facing(0.0, 0.3, 0.0), facing(0.3, 0.2, 100.0)],
        tracks: vec![Track::of().on("face").clip(0.0, 1.0, Expression::new("happy")).build()],
        ..default()
    };
    studio.export(&sequence, studio.to("cut")).unwrap();
    let [before, first, second] = [2, 3, 4].map(|it| studio.frame("cut", it).bounds_of(WHITE));
    assert!(before.is_none() && second.unwrap().max.y < 40.0, "{second:?}");
    assert_eq!(first, second);
}
