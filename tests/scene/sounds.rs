//! What should be playing, as a game without the `audio` feature reads it.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*};

use crate::{support::*, with_tracks};

/// Each sound's position, volume and rate.
pub fn heard(game: &Game) -> Vec<[f32; 3]> {
    let rounded = |n: f32| (n * 1000.0).round() / 1000.0;
    game.resource::<ActiveSounds>()
        .sounds
        .iter()
        .map(|sound| [sound.position, sound.volume, sound.rate].map(rounded))
        .collect()
}

#[test]
fn sounds_crossfade_and_follow_rate_pause_seek_and_skip() {
    let mut game = Game::new();
    let music = |file| Sound::new(file, SoundRole::Music);
    let track = Track::of()
        .clip(0.0, 2.0, music("a.ogg").offset(10.0))
        .fades(0.0, 1.0)
        .clip(1.0, 3.0, music("b.ogg").volume(0.5))
        .fades(1.0, 0.0);
    game.play(with_tracks([track.build()]));
    game.step_by(1.5);
    assert_eq!(heard(&game), [[11.5, 0.5, 1.0], [0.5, 0.25, 1.0]]);
    game.player().rate = 2.0;
    game.run(0.5);
    assert_eq!(heard(&game), [[1.5, 0.5, 2.0]]);
    game.world().resource_mut::<Time<Virtual>>().pause();
    game.step();
    assert_eq!(heard(&game), [[1.5, 0.5, 0.0]]);
    game.seek(0.5);
    assert!(heard(&game) == [[10.5, 1.0, 0.0]] && game.resource::<ActiveSounds>().sounds[0].jumped);
    game.skip();
    assert!(heard(&game).is_empty());
}

#[test]
fn a_file_outside_the_assets_folder_is_refused() {
    let sequence = with_tracks([Track::of()
        .clip(0.0, 1.0, Sound::new("../secret.ogg", SoundRole::Voice))
        .build()]);
    assert!(
        TrackKinds::built_in().problems(&sequence)[0].cause.contains("outside the assets folder")
    );
    let mut game = Game::new();
    game.play(sequence);
    assert!(heard(&game).is_empty());
}
