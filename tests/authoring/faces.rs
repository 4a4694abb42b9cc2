//! Moods and morph targets in the editor.

use bevy::{mesh::morph::MorphWeights, prelude::*};
use bevy_director::{prelude::*, tracks::*};

use crate::support::designer::Designer;

/// The editor, with a hero selected whose face is on two meshes.
fn with_face() -> (Designer, [Entity; 2]) {
    let mut d = Designer::editing(SequenceAsset::single_shot("scene", Shot::held(0.0, 8.0)));
    let hero = d.spawn_box("hero", [0.0, -1.0, -6.0], [0.6, 1.8, 0.4]);
    let meshes = [["jawOpen", "browDown"], ["browDown", "jawOpen"]].map(|names| {
        let mesh =
            Mesh::from(Cuboid::default()).with_morph_target_names(names.map(Into::into).into());
        let weights = MorphWeights::new(vec![0.0; 2], Some(d.world().add_asset(mesh))).unwrap();
        d.spawn((weights, Transform::default(), ChildOf(hero)))
    });
    d.run(0.5);
    d.press("Select hero");
    (d, meshes)
}

fn weights(d: &Designer, meshes: [Entity; 2]) -> [Vec<f32>; 2] {
    meshes.map(|it| d.get::<MorphWeights>(it).weights().into())
}

#[test]
fn a_morph_target_is_listed_and_keyed_by_its_name_on_every_mesh() {
    let (mut d, meshes) = with_face();
    d.scrub_to(1.0);
    d.press("Key jawOpen");
    d.scrub_to(3.0);
    d.enter("jawOpen", "0.8");
    let [track] = &d.take().tracks[..] else { panic!("{:?}", d.take().tracks) };
    let morph: Morph = track.clips[0].data().unwrap();
    assert_eq!(
        (&*morph.name, morph.sample(1.0), morph.sample(3.0)),
        ("jawOpen", Some(0.0), Some(0.8))
    );
    assert_eq!(weights(&d, meshes), [[0.8, 0.0], [0.0, 0.8]]);
    (0..2).for_each(|_| d.ctrl(KeyCode::KeyZ));
    assert_eq!((d.take().tracks.len(), weights(&d, meshes)), (0, [vec![0.0; 2], vec![0.0; 2]]));
}

#[test]
fn a_mood_is_picked_from_a_list_and_shows_in_the_preview() {
    let (mut d, meshes) = with_face();
    d.press("Track");
    d.pick("Expression");
    d.pick("angry");
    assert_eq!(d.take().tracks[0].entity_name(), Some("hero"));
    assert_eq!(d.take().tracks[0].clips[0].data(), Some(Expression::new("angry")));
    d.scrub_to(1.0);
    d.step();
    assert_eq!(weights(&d, meshes), [[0.0, 0.9], [0.9, 0.0]]);
}
