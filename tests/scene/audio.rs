//! The samples that would reach the speakers, pulled as the audio thread pulls them.

use bevy::{
    audio::{AudioPlugin, Decodable},
    prelude::*,
};
use bevy_director::{prelude::*, tracks::*, *};

use crate::{support::*, with_tracks};

const RATE: u32 = 8000;

/// A game with `ramp.wav`: two seconds in which the sample value is a tenth of the time.
fn listening(tracks: impl Into<Vec<Track>>) -> (Game, tempfile::TempDir) {
    let samples =
        (0..2 * RATE).flat_map(|n| ((n as f32 / RATE as f32 * 3276.8) as i16).to_le_bytes());
    let format = [16, 1 << 16 | 1, RATE, RATE * 2, 16 << 16 | 2].map(u32::to_le_bytes).concat();
    let header = [
        b"RIFF",
        &(36 + 4 * RATE).to_le_bytes()[..],
        b"WAVEfmt ",
        &format,
        b"data",
        &(4 * RATE).to_le_bytes(),
    ]
    .concat();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("ramp.wav"),
        header.into_iter().chain(samples).collect::<Vec<_>>(),
    )
    .unwrap();
    std::fs::write(folder.path().join("corrupt.ogg"), "OggS, and then nonsense").unwrap();
    std::fs::write(
        folder.path().join("intro.ogg"),
        include_bytes!("../../assets/sounds/intro.ogg"),
    )
    .unwrap();

    let mut game =
        Game::before_director(folder.path(), |app| _ = app.add_plugins(AudioPlugin::default()));
    // On a machine with speakers, Bevy would pull the samples as well.
    game.world().add_observer(
        |added: On<Add, PlaybackSettings>, mut all: Query<&mut PlaybackSettings>| {
            all.get_mut(added.entity).unwrap().paused = true;
        },
    );
    game.spawn_named("bell", Vec3::new(3.0, 0.0, -4.0));
    game.play(with_tracks(tracks));
    game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    (game, folder)
}

fn sound(sound: Sound) -> Track {
    Track::of().clip(0.0, 4.0, sound).build()
}

fn decoder(game: &mut Game) -> VoiceDecoder {
    let speaker = game.all::<AudioPlayer<Voice>>()[0];
    game.resource::<Assets<Voice>>()
        .get(&game.get::<AudioPlayer<Voice>>(speaker).0)
        .unwrap()
        .decoder()
}

/// Plays one frame's worth, and checks where in the file it has got to.
#[track_caller]
fn assert_reaches(decoder: &mut VoiceDecoder, secs: f32) {
    let heard = decoder.nth((FRAME * RATE as f32) as usize - 1).unwrap() * 10.0;
    assert!((heard - secs).abs() < 0.02, "at {heard}, not {secs}");
}

#[test]
fn a_sound_is_ready_at_the_start_and_follows_the_playhead() {
    let (mut game, _folder) =
        listening([sound(Sound::new("ramp.wav", SoundRole::Music).offset(0.5).looping())]);
    let mut out = decoder(&mut game);
    assert_reaches(&mut out, 0.625);
    game.player().rate = 2.0;
    game.step();
    assert_reaches(&mut out, 0.875);

    game.player().rate = 1.0;
    game.seek(2.0);
    assert_reaches(&mut out, 0.625);
    game.step_by(1.0);
    assert_reaches(&mut out, 1.625);

    game.player().playback = Playback::Paused;
    game.step();
    assert_reaches(&mut out, 0.0);
    game.player().playback = Playback::Playing;
    game.step();
    assert_reaches(&mut out, 1.75);

    game.skip();
    assert_reaches(&mut out, 0.0);
    game.step();
    assert_eq!(game.all::<AudioPlayer<Voice>>(), []);
}

#[test]
fn volume_applies_and_a_file_that_runs_out_is_silent() {
    let (mut game, _folder) =
        listening([sound(Sound::new("ramp.wav", SoundRole::Voice).volume(0.5))]);
    let mut out = decoder(&mut game);
    for (t, heard) in [(1.0, 1.125 / 2.0), (3.0, 0.0)] {
        game.seek(t);
        assert_reaches(&mut out, heard);
    }
}

#[test]
fn a_sound_on_an_entity_is_placed_as_seen_from_the_picture() {
    for (in_place, is_child) in [(true, false), (true, true), (false, false), (false, true)] {
        let (mut game, _folder) = listening([Track {
            target: Some(entity("bell")),
            ..sound(Sound::new("ramp.wav", SoundRole::Effect))
        }]);
        let sequence = game.player().sequence.clone();
        game.stop();
        let listener = if is_child {
            game.spawn((ChildOf(game.camera), Transform::default()))
        } else {
            game.camera
        };
        game.insert(listener, SpatialListener::default());
        let options = PlayOptions { through_gameplay_camera: in_place, ..default() };
        game.command(|commands| commands.play_sequence_with(sequence, options));
        game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
        game.run(1.0);
        let speaker = game.all::<AudioPlayer<Voice>>()[0];
        assert!(game.get::<PlaybackSettings>(speaker).spatial);
        let [sound, ears] = [speaker, listener].map(|it| *game.get::<GlobalTransform>(it));
        assert_near(sound.reparented_to(&ears).translation, Vec3::new(2.0, 0.0, -4.0));
        if in_place || is_child {
            assert_near(ears.translation(), game.eye());
        }
    }
}

#[test]
fn missing_and_corrupt_files_are_warnings_and_the_intros_music_plays() {
    let log = logs::during(|| {
        let (mut game, _folder) = listening(
            ["absent.ogg", "corrupt.ogg", "intro.ogg"]
                .map(|file| sound(Sound::new(file, SoundRole::Music))),
        );
        game.seek(2.0);
        assert_eq!(game.all::<AudioPlayer<Voice>>().len(), 1);
        assert!(decoder(&mut game).take(5000).any(|sample| sample > 0.1));
    });
    assert!(log.len() == 2 && log.iter().all(|line| line.contains("stays silent")), "{log:?}");
}

#[test]
fn the_take_after_a_paused_hurried_and_skipped_one_is_heard_as_usual() {
    let ramp = || [sound(Sound::new("ramp.wav", SoundRole::Music))];
    let (mut game, _folder) = listening(ramp());
    game.player().rate = 3.0;
    game.run(0.5);
    game.player().playback = Playback::Paused;
    game.step();
    game.skip();
    game.run(1.0);
    game.play(with_tracks(ramp()));
    game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    assert_reaches(&mut decoder(&mut game), FRAME);
}

#[test]
fn takes_without_the_camera_are_heard_each_on_its_own_and_from_where_their_entity_is() {
    let ringing = || Track {
        target: Some(entity("bell")),
        ..sound(Sound::new("ramp.wav", SoundRole::Effect))
    };
    let (mut game, _folder) = listening([]);
    game.stop();
    let handle = game.add(with_tracks([ringing()]));
    let takes = [(); 2].map(|()| game.spawn(SequencePlayer::new(handle.clone())));
    game.wait_for(|game| game.all::<AudioPlayer<Voice>>().len() == 2);
    game.despawn(takes[0]);
    game.run(0.5);
    let speakers = game.all::<AudioPlayer<Voice>>();
    assert_eq!(
        Vec::from_iter(speakers.iter().map(|&it| crate::place(&game, it))),
        [Vec3::new(3.0, 0.0, -4.0)]
    );
    assert_reaches(&mut decoder(&mut game), 0.625);
}
