//! Selecting an entity of the level, and keying it.

use bevy::{math::bounding::Aabb3d, prelude::*};
use bevy_director::{prelude::*, recipes::*, tracks::*};

use crate::support::{designer::Designer, *};
use KeyCode::*;

/// The editor on a camera that stands at the origin, with a cart six metres before it.
fn with_cart() -> (Designer, Entity) {
    let still = Shot::keys(0.0, 8.0, [Key::at(0.0).rot(Quat::IDENTITY)]);
    let mut d = Designer::editing(SequenceAsset::single_shot("scene", still));
    let cart = d.spawn_box("cart", [0.0, -1.0, -6.0], [1.0, 1.0, 1.0]);
    d.run(0.5);
    (d, cart)
}

fn keys(d: &Designer, path: &str) -> Vec<(f32, Value)> {
    let clips = d.take().tracks.iter().flat_map(|track| &track.clips);
    let keys = clips.filter_map(|clip| {
        let property = clip.data::<Property>().filter(|property| property.path == path)?;
        Some(property.keys.into_iter().map(|key| (clip.start + key.time, key.value)))
    });
    keys.flatten().collect()
}

#[test]
fn the_outliner_finds_folds_and_selects() {
    let (mut d, cart) = with_cart();
    d.spawn_named("well", Vec3::ZERO);
    d.run(0.5);
    assert!(d.controls("Select cart body").is_empty());
    d.press("Show the parts of cart");
    assert_eq!(d.controls("Select cart body").len(), 1);
    d.press("Find an entity");
    d.type_text("CAR");
    assert!(d.controls("Select well").is_empty());
    d.press("Select cart");
    assert_eq!(d.editor().selection, EditorSelection::Entity(cart));

    d.despawn(cart);
    d.run(0.75);
    d.tap(KeyK);
    assert!(d.controls("Select cart").is_empty() && d.take().tracks.is_empty());
}

#[test]
fn handles_key_it_at_the_playhead_and_its_path_is_drawn() {
    let (mut d, cart) = with_cart();
    let body = d.in_picture(d.filming(), [0.0, -0.5, -6.0]);
    d.click_at(body);
    d.tap(KeyK);
    d.scrub_to(4.0);
    let [from, to] = [0.0, 2.0].map(|x| d.in_picture(d.filming(), [x, -1.0, -6.0]));
    d.drag_control("Move along x", to - from);
    d.drag_control("Turn", [90.0, 0.0]);
    let [(0.0, _), (4.0, Value::Vec3(end))] = keys(&d, "Transform.translation")[..] else {
        panic!("{:?}", d.take().tracks)
    };
    assert!(end.distance(Vec3::new(2.0, -1.0, -6.0)) < 0.05, "{end}");
    assert_near(*d.get::<Transform>(cart).forward(), Vec3::NEG_X);
    assert_eq!(d.controls("Key on the path").len(), 2);

    d.scrub_to(2.0);
    assert!((d.get::<Transform>(cart).translation.x - 1.0).abs() < 0.05);
    (0..3).for_each(|_| d.ctrl(KeyZ));
    assert_eq!(d.take().tracks, []);
    assert_eq!(*d.get::<Transform>(cart), Transform::from_xyz(0.0, -1.0, -6.0));
}

#[test]
fn a_field_is_keyed_from_its_row_with_the_value_that_it_has() {
    let (mut d, cart) = with_cart();
    d.get_mut::<Transform>(cart).scale = Vec3::splat(2.0);
    d.press("Select cart");
    d.scrub_to(1.0);
    d.press("Key Scale");
    d.scrub_to(3.0);
    let height = d.cell_under("Scale", 1);
    d.enter_at(height, "5");
    let both = [(1.0, Vec3::splat(2.0).into()), (3.0, Vec3::new(2.0, 5.0, 2.0).into())];
    assert_eq!(keys(&d, "Transform.scale"), both);
    d.press("Key Scale");
    assert_eq!(keys(&d, "Transform.scale"), both[..1]);
}

#[test]
fn a_new_property_starts_where_its_target_stands() {
    let (mut d, cart) = with_cart();
    d.click("Track");
    d.press("Property");
    d.enter("Target", "cart");
    assert_eq!(d.get::<Transform>(cart).translation, Vec3::new(0.0, -1.0, -6.0));
}

#[test]
fn a_new_cue_is_for_an_actor_that_exists() {
    let (mut d, _) = with_cart();
    d.click("Actor");
    d.pick("cart");
    assert_eq!(d.take().actors[0].target, entity("cart"));
}

#[test]
fn any_shot_keeps_the_view_that_it_is_flown_to() {
    let subject =
        Subject::new(Isometry3d::from_xyz(0.0, -1.0, -6.0), Aabb3d::new(Vec3::Y, Vec3::ONE))
            .named("cart");
    let mut shots: Vec<_> =
        Recipe::ALL.iter().map(|recipe| recipe.shot(&subject, Some(&subject), 4.0)).collect();
    shots.push(Shot::held(0.0, 4.0));
    shots.push(
        Shot::new(0.0, 4.0, crate::rail(vec![Vec3::ZERO, Vec3::X * 4.0])).look(Look::Velocity),
    );
    for shot in shots {
        let (mut d, _) = with_cart();
        d.session_mut().sequence.shots = vec![Shot { shake: None, ..shot.clone() }];
        d.scrub_to(2.0);
        let before = d.view();
        [Tab, KeyD, KeyE].into_iter().for_each(|key| d.tap(key));
        d.move_mouse(Vec2::new(40.0, 15.0));
        let flown = d.view();
        assert!(flown.translation.distance(before.translation) > 0.5);
        d.tap(Tab);
        [1.0, 2.0].into_iter().for_each(|t| d.scrub_to(t));
        assert!(
            d.view().to_matrix().abs_diff_eq(flown.to_matrix(), 0.02),
            "{shot:?}\n{flown:?}\n{:?}",
            d.view()
        );
    }
}

#[test]
fn the_inspector_shows_what_was_read_from_a_character_and_what_it_lacks() {
    let (mut d, _) = with_cart();
    let hero = d.spawn_box("hero", [2.0, -1.0, -6.0], [0.5, 1.8, 0.3]);
    for (name, at) in
        [("Head", [0.0, 1.6, 0.0]), ("foot.L", [0.1, 0.0, 0.0]), ("foot.R", [-0.1, 0.0, 0.0])]
    {
        let bone = d.spawn_named(name, at);
        d.insert(bone, ChildOf(hero));
    }
    d.run(0.5);
    d.press("Select hero");
    d.run(0.5);
    for words in ["+Z, by its skeleton", "Head: Head", "so it glides"] {
        assert!(d.shows(words), "{words}: {:?}", d.labels());
    }
    d.press("Select cart");
    d.run(0.5);
    assert!(!d.shows("Faces"));
}

#[test]
fn an_entity_with_no_name_is_given_a_role_and_is_then_in_the_outliner() {
    let (mut d, cart) = with_cart();
    let body = d.get::<Children>(cart)[0];
    [cart, body].into_iter().for_each(|it| _ = d.world().entity_mut(it).remove::<Name>());
    let place = d.in_picture(d.filming(), [0.0, -0.5, -6.0]);
    d.click_at(place);
    d.click("Give a role");
    d.type_text("wagon");
    d.tap(Enter);
    d.run(1.0);
    assert_eq!(d.all::<bevy_director::player::Role>().len(), 1);
    assert!(!d.controls("Select wagon").is_empty());
}

#[test]
fn a_preview_places_nobody_for_good() {
    let (mut d, cart) = with_cart();
    d.app.add_observer(|it: On<bevy_director::player::ActorPlaced>| panic!("{it:?}"));
    let start = *d.get::<Transform>(cart);
    let walk = Track::of().on("cart").clip(0.0, 1.0, Walk::to(start.translation + Vec3::X));
    d.session_mut().sequence.tracks.push(walk.build());
    d.scrub_to(2.0);
    assert!(d.get::<GlobalTransform>(cart).translation().x > start.translation.x + 0.9);
    d.tap(Backquote);
    d.run(2.0);
    assert_eq!(*d.get::<Transform>(cart), start);
}
