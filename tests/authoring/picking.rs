//! Searchable lists, and picking in the picture.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::Property};

use crate::{scene, support::designer::Designer};
use KeyCode::*;

fn open_targets() -> Designer {
    let mut d = Designer::editing(scene());
    d.spawn_box("Old Guard", [0.0, -1.0, -5.0], [1.0, 2.0, 1.0]);
    d.spawn_named("guard post", Vec3::ZERO);
    d.spawn_named("well", Vec3::ZERO);
    d.click_in("hero", 2.0);
    let cell = d.cell("Target");
    d.click_at(cell);
    d
}

#[test]
fn typing_narrows_a_list_and_no_key_reaches_a_shortcut() {
    let mut d = open_targets();
    assert!(!d.controls("well").is_empty() && !d.shows("Cine camera"));
    d.type_text("guard");
    assert!(
        d.editor().typing() && !d.controls("Old Guard").is_empty() && d.controls("well").is_empty()
    );
    d.tap(Enter);
    assert_eq!(
        *d.take(),
        SequenceAsset {
            actors: vec![ActorTrack::entity("guard post").cue(ActorCue::at(1.0, 2.0, "wave"))],
            ..scene()
        }
    );
}

#[test]
fn a_click_in_the_picture_picks_the_whole_or_with_alt_the_part() {
    for (keys, name) in [(&[][..], "Old Guard"), (&[AltLeft], "Old Guard body")] {
        let mut d = open_targets();
        let picture = d.picture();
        d.click_at(picture.min + 5.0);
        d.assert_says("Nothing there");
        d.holding(keys, |d| d.click_at(picture.center()));
        assert_eq!(d.take().actors[0].target.entity_name(), Some(name));
    }
}

#[test]
fn a_picked_property_starts_from_the_value_that_it_has() {
    let mut d = Designer::editing(scene());
    d.spawn((Name::new("lamp"), PointLight { intensity: 750.0, ..default() }));
    d.click("Track");
    d.pick("Property");
    d.enter("Target", "lamp");
    let path = d.cell_under("Path", 0);
    d.enter_at(path, "light intens");
    assert_eq!(
        d.take().tracks[0].clips[0].data(),
        Some(Property::new("PointLight.intensity").key(0.0, 750.0))
    );
}

#[test]
fn a_skinned_figure_is_picked_where_it_stands_and_not_where_it_rests() {
    let mut d = open_targets();
    let mesh = d.world().add_asset(Mesh::from(Cuboid::default()).translated_by(Vec3::X * 50.0));
    let posed = bevy::camera::primitives::Aabb::from_min_max(
        Vec3::new(-1.0, -1.0, -3.0),
        Vec3::new(1.0, 1.0, -2.0),
    );
    d.spawn((
        Name::new("fox"),
        Mesh3d(mesh),
        Visibility::default(),
        posed,
        bevy::camera::visibility::NoAutoAabb,
        bevy::mesh::skinning::SkinnedMesh::default(),
    ));
    d.step();
    let middle = d.picture().center();
    d.click_at(middle);
    assert_eq!(d.take().actors[0].target.entity_name(), Some("fox"));
}
