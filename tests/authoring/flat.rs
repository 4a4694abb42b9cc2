//! The editor in a 2D game.

use bevy::{camera::primitives::Aabb, prelude::*};
use bevy_director::{prelude::*, tracks::SpriteClips};

use crate::support::{CameraKind, designer::Designer};

fn with_sprites() -> (Designer, Entity) {
    let mut d = Designer::with(|app| _ = app.add_plugins(DirectorsCutPlugin));
    d.use_camera(CameraKind::Flat);
    let [_, bat] = [("cave", 600.0, 0.0), ("bat", 32.0, 50.0)].map(|(name, side, layer)| {
        let sprite = Sprite { texture_atlas: Some(default()), ..default() };
        let bounds =
            Aabb { center: default(), half_extents: Vec3A::new(side / 2.0, side / 2.0, 0.0) };
        let clips = SpriteClips::default().looping("flap", 4..=5, 1.0);
        d.spawn((
            Name::new(name),
            sprite,
            bounds,
            clips,
            InheritedVisibility::VISIBLE,
            Transform::from_xyz(100.0, 60.0, layer),
        ))
    });
    d.step();
    (d.opened(), bat)
}

fn pixel_of(d: &mut Designer, point: [f32; 2]) -> Vec2 {
    let picture = d.picture();
    picture.center()
        + d.on_screen(Vec2::from(point).extend(0.0)) * picture.half_size() * Vec2::new(1.0, -1.0)
}

#[test]
fn a_drag_pans_and_the_wheel_zooms_at_the_pointer_and_both_key_any_shot() {
    for is_recipe in [false, true] {
        let (mut d, _) = with_sprites();
        if is_recipe {
            ["Recipe", "bat", "Wide"].into_iter().for_each(|name| d.pick(name));
        } else {
            d.press("Shot");
        }
        let (before, height) = (d.take().clone(), d.height_at(Vec3::ZERO));
        let grabbed = pixel_of(&mut d, [20.0, 20.0]);
        let dropped = grabbed + Vec2::new(60.0, -30.0);
        d.drag(grabbed, dropped - grabbed);
        (0..2).for_each(|_| d.wheel(2.0));
        // Away and back, so that it is the shot that shows.
        d.scrub_to(2.0);
        d.tap(KeyCode::Home);
        assert!(pixel_of(&mut d, [20.0, 20.0]).distance(dropped) < 1.0, "{:?}", d.take().shots);
        assert!((d.height_at(Vec3::ZERO) / height - 0.9_f32.powi(4)).abs() < 1e-3);
        assert!(d.take().shots[0].lens.fov.is_orthographic());
        (0..2).for_each(|_| d.ctrl(KeyCode::KeyZ));
        assert_eq!(*d.take(), before);
    }
}

#[test]
fn a_click_picks_the_sprite_in_front_to_move_and_to_cue() {
    let (mut d, bat) = with_sprites();
    d.press("Shot");
    let [from, to] = [[100.0, 60.0], [40.0, 90.0]].map(|point| pixel_of(&mut d, point));
    d.click_at(from + 8.0);
    assert_eq!(d.editor().selection, EditorSelection::Entity(bat));
    d.drag_control("Move", to - from);
    assert!(d.get::<Transform>(bat).translation.distance(Vec3::new(40.0, 90.0, 50.0)) < 1.0);
    d.press("Actor");
    d.scrub_to(1.5);
    assert_eq!(d.get::<Sprite>(bat).texture_atlas.as_ref().unwrap().index, 5);

    d.tap(KeyCode::KeyV);
    let (before, middle) = (d.take().clone(), d.picture().center());
    d.drag(middle + 90.0, [30.0, 0.0]);
    assert!(*d.take() == before && !d.controls("Camera key 1 of shot 1").is_empty());
}
