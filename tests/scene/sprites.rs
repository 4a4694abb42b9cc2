//! Cues and properties on sprites.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*};

use crate::support::*;

#[test]
fn cues_show_atlas_frames_over_the_games_own_and_a_colour_is_keyed() {
    let mut game = Game::new();
    game.use_camera(CameraKind::Flat);
    let clips = SpriteClips::default().looping("walk", 4..=6, 4.0).once("fall", 8..=9, 4.0);
    let bat = game.spawn((
        Name::new("bat"),
        Sprite { texture_atlas: Some(default()), ..default() },
        clips,
    ));
    let frame = |game: &Game| game.get::<Sprite>(bat).texture_atlas.as_ref().unwrap().index;
    let blush =
        Property::new("Sprite.color").key(0.0, Color::WHITE).key(1.0, Color::srgb(1.0, 0.0, 0.0));
    game.play(SequenceAsset {
        actors: vec![
            ActorTrack::entity("bat")
                .cue(ActorCue::at(0.25, 1.0, "walk"))
                .cue(ActorCue::at(1.5, 1.0, "fall")),
        ],
        ..slider(4.0)
    });
    let frames = [(); 11].map(|()| {
        game.get_mut::<Sprite>(bat).texture_atlas.as_mut().unwrap().index = 1;
        game.run(0.25);
        frame(&game)
    });
    assert_eq!(frames, [4, 5, 6, 4, 1, 8, 9, 9, 9, 1, 1]);
    game.seek(0.5);
    assert_eq!(frame(&game), 5);
    game.play(SequenceAsset {
        tracks: vec![Track::of().on("bat").clip(0.0, 1.0, blush).build()],
        ..slider(4.0)
    });
    game.skip();
    assert_eq!((frame(&game), game.get::<Sprite>(bat).color.to_linear()), (1, LinearRgba::RED));
}

#[test]
fn a_cue_that_plays_once_and_stays_leaves_a_sprite_on_its_last_frame() {
    for end in [|game: &mut Game| game.run(5.0), Game::skip] {
        let mut game = Game::new();
        let clips = SpriteClips::default().looping("fall", 4..=6, 4.0);
        let sprite = Sprite { texture_atlas: Some(default()), ..default() };
        let bat = game.spawn((Name::new("bat"), sprite, clips));
        let fall = ActorCue::at(0.0, 1.0, "fall").starting_at(0.25).once().staying();
        game.play(SequenceAsset {
            actors: vec![ActorTrack::entity("bat").cue(fall)],
            ..slider(3.0)
        });
        let frame = |game: &Game| game.get::<Sprite>(bat).texture_atlas.as_ref().unwrap().index;
        game.step_by(0.0);
        assert_eq!(frame(&game), 5);
        end(&mut game);
        game.run(1.0);
        assert_eq!((game.phase(), frame(&game)), (DirectorPhase::Idle, 6));
    }
}
