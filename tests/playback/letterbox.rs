//! Cropping, through every change of the window.

use bevy::{
    camera::{CameraOutputMode, Viewport},
    prelude::*,
};
use bevy_director::prelude::*;
use proptest::prelude::*;

use crate::support::*;

fn letterboxed(aspect: f32) -> Game {
    let mut game = Game::new();
    game.play_with(
        slider(100.0),
        PlayOptions { letterbox: Some(aspect), blend_out: linear(1.0), ..default() },
    );
    game
}

#[test]
fn the_crop_is_centred_rounded_and_black() {
    for (aspect, expected) in [(2.39, [0, 92, 1280, 536]), (1.0, [280, 0, 720, 720])] {
        let game = letterboxed(aspect);
        assert_eq!(game.viewport(game.filming()), Some(expected));
        let CameraOutputMode::Write { clear_color, .. } =
            game.get::<Camera>(game.filming()).output_mode
        else {
            panic!()
        };
        assert!(matches!(clear_color, ClearColorConfig::Custom(color) if color == Color::BLACK));
    }
}

#[test]
fn the_option_wins_over_the_sequences_own_aspect() {
    for (letterbox, height) in [(None, 640), (Some(4.0), 320)] {
        let mut game = Game::new();
        game.play_with(
            SequenceAsset { aspect: Some(2.0), ..slider(1.0) },
            PlayOptions { letterbox, ..default() },
        );
        assert_eq!(game.viewport(game.filming()).unwrap()[3], height);
    }
}

#[test]
fn the_bars_slide_away_on_the_way_home() {
    let mut game = letterboxed(4.0);
    game.skip();
    game.run(0.5);
    assert_eq!(game.viewport(game.filming()), Some([0, 100, 1280, 520]));
}

#[test]
fn settings_crop_inside_a_cameras_own_viewport_and_give_it_back() {
    let mut game = Game::new();
    let right_half = Viewport {
        physical_position: UVec2::new(640, 0),
        physical_size: UVec2::new(640, 720),
        ..default()
    };
    game.get_mut::<Camera>(game.camera).viewport = Some(right_half);
    game.insert(game.camera, LetterboxSettings { aspect: 2.0 });
    game.step();
    assert_eq!(game.viewport(game.camera), Some([640, 200, 640, 320]));
    game.play(slider(1.0));
    game.step();
    assert_eq!(game.viewport(game.filming()), Some([640, 200, 640, 320]));
    game.stop();
    game.app.world_mut().entity_mut(game.camera).remove::<LetterboxSettings>();
    game.step();
    assert_eq!(game.viewport(game.camera), Some([640, 0, 640, 720]));
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn the_viewport_stays_inside_the_window_and_recovers(
        aspect in prop_oneof![0.2_f32..5.0, Just(1e-30), Just(1e30)],
        sizes in prop::collection::vec((prop_oneof![0..3_u32, 3..5000_u32], prop_oneof![0..3_u32, 3..5000_u32], 0.5_f32..3.0), 1..12),
    ) {
        let mut game = letterboxed(aspect);
        let first = game.viewport(game.filming());
        for (width, height, scale) in sizes {
            game.get_mut::<Window>(game.window).resolution.set_scale_factor(scale);
            game.resize(width, height);
            match game.viewport(game.filming()) {
                Some([x, y, w, h]) => prop_assert!(w > 0 && h > 0 && x + w <= width && y + h <= height),
                None => prop_assert!(width == 0 || height == 0),
            }
        }
        game.resize(1280, 720);
        prop_assert_eq!(game.viewport(game.filming()), first);
    }
}
