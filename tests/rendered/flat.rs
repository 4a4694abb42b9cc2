//! A 2D game's picture.

use bevy::{camera::RenderTarget, prelude::*};
use bevy_director::{prelude::*, tracks::*};

use crate::studio::*;

#[test]
fn a_2d_take_exports_with_bars_titles_a_dissolve_and_a_fade_at_any_size() {
    let mut studio = Studio::new();
    let (old, screen) = (studio.camera, studio.screen.clone());
    studio.world().despawn(old);
    studio.camera = studio
        .world()
        .spawn((Camera2d, Msaa::Off, HandoffCamera, IsDefaultUiCamera, RenderTarget::from(screen)))
        .id();
    for (color, x, side) in [
        (Srgba::RED, 0.0, 400.0),
        (Srgba::GREEN, 1000.0, 400.0),
        (Srgba::BLUE, 0.0, 20.0),
        (Srgba::BLUE, 1000.0, 20.0),
    ] {
        studio.world().spawn((
            Sprite::from_color(color, Vec2::splat(side)),
            Transform::from_xyz(x, 0.0, 500.0 - side),
        ));
    }
    studio.run(3);
    let lens = Lens { fov: FovSpec::height(ScalarTrack::constant(80.0)), ..default() };
    let sequence = SequenceAsset {
        shots: vec![facing(0.0, 1.0, 0.0).lens(lens.clone()), facing(1.0, 1.0, 1000.0).lens(lens)],
        aspect: Some(2.5),
        texts: vec![
            TextBlock::at(1.6, 0.2, "HELLO")
                .style(TextBlockStyle { font_size: 120.0, ..default() }),
        ],
        tracks: vec![
            Track::of().clip(0.5, 1.0, Dissolve::default()).build(),
            Track::of().clip(1.9, 1.0, Fade::to(Color::WHITE)).build(),
        ],
        ..default()
    };
    for (name, size, square) in [("small", (160, 90), 16.0), ("large", (320, 180), 32.0)] {
        studio.export(&sequence, studio.to(name).size(size)).unwrap();
        let [first, mixed, titled, faded] =
            [0, 10, 17, 19].map(|number| studio.frame(name, number));
        assert_eq!(
            (first.at(0.5, 0.05), first.at(0.1, 0.5), faded.at(0.1, 0.5)),
            (BLACK, RED, WHITE)
        );
        let [red, green, _] = mixed.at(0.1, 0.5);
        assert!(red > 120 && green > 120 && titled.bounds_of(WHITE).is_some(), "{red} {green}");
        for frame in [first, mixed] {
            assert_eq!(frame.bounds_of(BLUE).unwrap().size(), Vec2::splat(square));
        }
    }
    assert_eq!(studio.next_picture().bounds_of(BLUE).unwrap().size(), Vec2::splat(20.0));
}
