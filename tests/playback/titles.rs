//! Titles, with real layout and real glyphs.

use bevy::{prelude::*, text::TextLayoutInfo};
use bevy_director::{
    prelude::*,
    titles::{TitleAnchorZone, TitleOverlayRoot},
};

use crate::support::*;

fn showing(texts: impl Into<Vec<TextBlock>>) -> Game {
    let mut game = Game::with(|app| _ = app.add_plugins((ui::plugin, TitlesPlugin, TitlesPlugin)));
    game.play(SequenceAsset { texts: texts.into(), aspect: Some(2.0), ..slider(4.0) });
    game
}

#[test]
fn blocks_stand_at_their_anchors_inside_the_letterbox() {
    let block = |text, anchor| TextBlock::at(0.0, 1.0, text).anchor(anchor);
    let long = "word ".repeat(40);
    let mut game = showing([
        block("top", TextAnchor::TopCenter),
        block("middle", TextAnchor::Center),
        block("first", TextAnchor::LowerThird),
        block(&long, TextAnchor::LowerThird),
    ]);
    let [top, middle, first, wrapped] = ["top", "middle", "first", &long].map(|text| {
        let node = game.text_node(text).unwrap();
        assert_eq!(game.ui_camera(node), game.filming());
        game.rect(node)
    });
    assert!((top.min.y - 640.0 * 0.08).abs() <= 1.0, "{top:?}");
    assert!(middle.center().distance(Vec2::new(640.0, 320.0)) <= 1.0, "{middle:?}");
    assert!(
        (wrapped.max.y - 640.0 * 0.9).abs() <= 1.0 && first.max.y <= wrapped.min.y,
        "{wrapped:?}"
    );
    assert!(
        wrapped.min.x > 64.0 && wrapped.max.x < 1216.0 && wrapped.height() > 1.9 * first.height(),
        "{first:?} {wrapped:?}"
    );

    assert_eq!((game.all::<TitleOverlayRoot>().len(), game.all::<TitleAnchorZone>().len()), (1, 3));
    game.run(1.0);
    assert_eq!(game.all::<Node>(), []);
}

#[test]
fn a_fade_dims_the_text_its_shadow_and_its_plate() {
    let style = TextBlockStyle { background: Some(Color::BLACK.with_alpha(0.5)), ..default() };
    let mut game = showing([TextBlock::at(0.0, 4.0, "hi").fades(1.0, 0.0).style(style)]);
    game.run(0.5);
    let text = game.text_node("hi").unwrap();
    assert_eq!(game.get::<TextColor>(text).alpha(), 0.5);
    assert_eq!(game.get::<TextShadow>(text).color.alpha(), 0.375);
    assert_eq!(game.get::<BackgroundColor>(game.get::<ChildOf>(text).parent()).0.alpha(), 0.25);
}

#[test]
fn accents_dashes_and_ellipses_have_glyphs_of_their_own() {
    // A font draws every character that it lacks with the same box.
    let characters = "é—à…“ßΩЖ\u{10FFFD}";
    let mut game = showing([TextBlock::at(0.0, 1.0, characters)]);
    game.step();
    let text = game.text_node(characters).unwrap();
    let glyphs = &game.get::<TextLayoutInfo>(text).glyphs;
    let (unknown, known) = glyphs.split_last().unwrap();
    assert_eq!(known.len(), 8);
    assert!(
        known.iter().all(|glyph| glyph.atlas_info.rect.size() != unknown.atlas_info.rect.size())
    );
}

#[test]
fn sizes_scale_with_the_window_unless_the_game_says_not() {
    let mut game = showing([TextBlock::at(0.0, 4.0, "hi")]);
    let text = game.text_node("hi").unwrap();
    assert_eq!(game.get::<TextFont>(text).font_size, FontSize::Px(28.0));
    game.resize(2560, 1440);
    assert_eq!(game.get::<TextFont>(text).font_size, FontSize::Px(56.0));
    game.world().resource_mut::<TitlesConfig>().scale_with_window = false;
    game.step();
    assert_eq!(game.get::<TextFont>(text).font_size, FontSize::Px(28.0));
}

#[test]
fn no_size_is_too_odd_to_draw() {
    for font_size in [0.0, -5.0, 1e-9, 1e9, f32::NAN] {
        let mut game =
            showing(
                [TextBlock::at(0.0, 4.0, "W").style(TextBlockStyle { font_size, ..default() })],
            );
        game.resize(0, 0);
        game.resize(1280, 720);
        let text = game.text_node("W").unwrap();
        assert_eq!(game.get::<TextLayoutInfo>(text).glyphs.len(), 1, "{font_size}");
    }
}

proptest::proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_texts_and_cues_that_play_are_those_that_a_scan_finds(
        spans in proptest::collection::vec((0..20_u8, 0..12_u8), 0..30),
        times in proptest::collection::vec(0..66_u8, 1..6),
    ) {
        let block = |&(start, length): &(u8, u8)| TextBlock::at(start.into(), length.into(), format!("{start}")).fades(1.0, 3.0);
        let texts: Vec<_> = spans.iter().map(block).collect();
        let cue = |text: &TextBlock| ActorCue::at(text.start, text.duration, &text.text).fades(2.0, 0.5);
        let cues: Vec<_> = texts.iter().map(cue).collect();
        let actors = vec![ActorTrack { cues: cues.clone(), ..ActorTrack::entity("hero") }];
        let mut game = Game::new();
        game.spawn_named("hero", Vec3::ZERO);
        game.play(SequenceAsset { texts: texts.clone(), actors, ..slider(40.0) });
        for t in times.into_iter().map(|halves| f32::from(halves) / 2.0) {
            game.seek(t);
            let shown = game.resource::<ActiveTexts>().blocks.iter().map(|it| (it.index, it.alpha, &it.block));
            let scan = texts.iter().enumerate().filter(|(_, it)| (it.start..it.end()).contains(&t)).map(|(index, it)| (index, it.alpha_at(t), it));
            proptest::prop_assert_eq!(Vec::from_iter(shown), Vec::from_iter(scan));
            let cued = game.resource::<ActiveActorCues>().cues.iter().map(|it| (it.cue_index, it.weight, it.local_time, &it.cue));
            let scan = cues.iter().enumerate().filter(|(_, it)| (it.start..it.end()).contains(&t)).map(|(index, it)| (index, it.alpha_at(t), t - it.start, it));
            proptest::prop_assert_eq!(Vec::from_iter(cued), Vec::from_iter(scan));
        }
    }
}
