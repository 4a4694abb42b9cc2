//! Fades, and never leaving the screen covered.

use bevy_director::{prelude::*, titles::TitleOverlayRoot, tracks::*};

use crate::{support::*, with_tracks};

fn cover(game: &Game) -> f32 {
    game.resource::<ScreenFade>().color.alpha
}

fn to_black() -> SequenceAsset {
    with_tracks([Track::of().clip(2.0, 2.0, Fade::default()).fades(1.0, 0.0).build()])
}

#[test]
fn however_a_take_ends_the_screen_is_uncovered() {
    let endings: [fn(&mut Game); 5] = [
        |_| {},
        Game::skip,
        Game::stop,
        |game| game.despawn(game.filming()),
        |game| _ = game.play(slider(9.0)),
    ];
    for end in endings {
        let mut game = Game::new();
        game.play(SequenceAsset { blend_out: linear(1.0), ..to_black() });
        game.run(2.5);
        assert_eq!(cover(&game), 0.5);
        end(&mut game);
        game.run(3.0);
        assert_eq!(cover(&game), 0.0);
    }
}

#[test]
fn a_fade_covers_the_last_frame_and_lifts_on_the_way_home() {
    let mut game = Game::new();
    game.play(SequenceAsset { blend_out: linear(1.0), ..to_black() });
    game.run(4.0);
    assert_eq!(cover(&game), 1.0);
    game.run(0.25);
    assert_eq!(cover(&game), 0.75);
}

#[test]
fn the_sequence_that_follows_carries_the_fade_on() {
    let mut game = Game::new();
    game.play(to_black());
    let from_black = game
        .add(with_tracks([Track::of().clip(0.0, 2.0, Fade::default()).fades(0.0, 1.0).build()]));
    game.command(|commands| commands.queue_sequence(from_black));
    game.run(3.0);
    for _ in 0..16 {
        game.step();
        assert_eq!(cover(&game), 1.0);
    }
    game.run(1.5);
    assert_eq!((game.phase(), cover(&game)), (DirectorPhase::Shooting, 0.0));
}

#[cfg(feature = "titles")]
#[test]
fn it_is_drawn_in_its_colour_under_the_titles() {
    use bevy::prelude::*;

    let mut game = Game::with(|app| _ = app.add_plugins((ui::plugin, TitlesPlugin)));
    let red = with_tracks([Track::of().clip(0.0, 1.0, Fade::to(LinearRgba::RED)).build()]);
    game.play(SequenceAsset { texts: vec![TextBlock::at(0.0, 1.0, "title")], ..red });
    let is_red = |node: &Entity| game.get::<BackgroundColor>(*node).0 == LinearRgba::RED.into();
    let nodes = game
        .app
        .world()
        .iter_entities()
        .filter(|entity| entity.contains::<Node>())
        .map(|entity| entity.id());
    let fade = nodes.into_iter().find(is_red).unwrap();
    let titles = game.all::<TitleOverlayRoot>()[0];
    assert_eq!(
        (game.rect(fade).size(), game.ui_camera(fade)),
        (Vec2::new(1280.0, 720.0), game.filming())
    );
    assert!(game.get::<GlobalZIndex>(fade).0 < game.get::<GlobalZIndex>(titles).0);
    game.stop();
    assert_eq!(game.all::<Node>(), []);
}
