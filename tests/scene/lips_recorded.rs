//! The mouth of a line that has a recording.

use std::{f32::consts::TAU, fs, path::PathBuf};

use bevy::prelude::*;
use bevy_director::{CaptionTranslator, dialogue::*, prelude::*};
use tempfile::TempDir;

use crate::support::{voices::*, *};

const VOICE: &str = "voices/en/warning.ogg";
/// The lips close three times, in "But nobody opens".
const WORDS: &str = "Take it. But nobody opens that gate after sunset, not even you.";
const SECS: f32 = 4.25;
const FPS: f32 = 30.0;

fn mouths(game: &mut Game, line: Line) -> Vec<MouthShape> {
    watch(game, line, SECS, FPS).iter().map(|it| it.mouth).collect()
}

fn game_with(samples: &[f32], rate: u32, channels: u32) -> (Game, TempDir) {
    let folder = TempDir::new().unwrap();
    write_wav(folder.path().join("made.wav"), samples, rate, channels);
    (Game::in_folder(folder.path(), |_| {}), folder)
}

/// How far the lips go in a second, where 1 is from shut to wide open.
fn travel(mouths: &[MouthShape]) -> f32 {
    let steps = mouths.windows(2).map(|it| (it[0].opening() - it[1].opening()).abs());
    steps.sum::<f32>() * FPS / mouths.len() as f32
}

#[test]
fn the_lips_close_where_the_voice_dips_and_rest_where_it_is_silent() {
    let frames = watch(&mut Game::new(), Line::new(WORDS).voice(VOICE), SECS, FPS);
    assert_eq!(closures(&frames).len(), 3);
    for closure in closures(&frames) {
        let loudness = || frames[closure - 1..closure + 6].iter().map(|it| it.loudness);
        assert!(loudness().take(4).fold(1.0, f32::min) < 0.5 * loudness().fold(0.0, f32::max));
    }
    let silences: Vec<_> =
        frames.windows(7).filter(|it| it.iter().all(|it| it.loudness < 0.01)).collect();
    assert!(!silences.is_empty() && silences.iter().all(|it| it[3].mouth.opening() < 0.05));
}

#[test]
fn a_long_stereo_recording_at_another_rate_is_followed_through_uneven_pauses() {
    let once = closures(&watch(&mut Game::new(), Line::new(WORDS).voice(VOICE), SECS, FPS));
    let (samples, rate) = read_sound(format!("assets/{VOICE}"));
    let (mut long, mut expected) = (Vec::new(), Vec::new());
    for start in [40, 175, 390, 530, 700] {
        long.resize(start * 4 * rate as usize / FPS as usize / 2 * 2, 0.0);
        long.extend(samples.iter().flat_map(|it| [0.0, 0.3 * it, 0.0, 0.3 * it]));
        expected.extend(once.iter().map(|frame| start + frame));
    }
    let (mut game, _folder) = game_with(&long, 2 * rate, 2);
    let found =
        closures(&watch(&mut game, Line::new([WORDS; 5].join(" ")).voice("made.wav"), 28.0, FPS));
    let is_near = found.iter().zip(&expected).all(|(a, b)| a.abs_diff(*b) <= 2);
    assert!(found.len() == 15 && is_near, "{found:?} for {expected:?}");
}

#[test]
fn playing_gives_what_seeking_does_from_the_first_frame() {
    let line = Line::new(WORDS).voice(VOICE);
    let sought = watch(&mut Game::new(), line.clone(), SECS, 32.0);
    let mut game = Game::new();
    say(&mut game, line, SECS);
    for frame in &sought {
        let played = &game.resource::<ActiveLines>().lines[0];
        assert_eq!(played.mouth, frame.mouth);
        game.step_by(1.0 / 32.0);
    }
}

#[test]
fn the_words_are_those_of_the_recording_whatever_the_caption_says() {
    let french =
        "Prenez-la. Mais personne n’ouvre cette porte après le coucher du soleil, pas même vous.";
    let (mut game, line) = (Game::new(), Line::new(WORDS).voice(VOICE));
    let original = mouths(&mut game, line.clone());
    game.world().insert_resource(Language::new("fr"));
    let subtitle = Translation::new("fr", french);
    assert_eq!(mouths(&mut game, line.clone().translated(subtitle.clone())), original);
    let dubbed = line.clone().translated(subtitle.voice("voices/fr/warning.ogg"));
    assert_eq!(closures(&watch(&mut game, dubbed, 5.0, FPS)).len(), 8);

    game.world().insert_resource(CaptionTranslator::new(move |_| Some(french.into())));
    assert_eq!(mouths(&mut game, line), original);
    game.world().insert_resource(Language::new("en"));
    game.world().insert_resource(CaptionTranslator::new(|_| Some(WORDS.into())));
    assert_eq!(mouths(&mut game, Line::new("guard.warning.second").voice(VOICE)), original);
}

#[test]
fn with_no_words_or_other_words_or_no_rules_the_sound_alone_moves_the_mouth_and_less() {
    let mut game = Game::new();
    let by_words = mouths(&mut game, Line::new(WORDS).voice(VOICE));
    let by_sound = mouths(&mut game, Line::new("").voice(VOICE));
    assert!((0.4..1.0).contains(&(travel(&by_sound) / travel(&by_words))));
    for text in [
        "Maybe my poor mother will bring me some plum jam from the shop.",
        "日落之后谁也不能打开那扇门",
    ] {
        assert_eq!(mouths(&mut game, Line::new(text).voice(VOICE)), by_sound, "{text}");
    }
}

#[test]
fn silence_noise_and_music_give_a_calm_mouth() {
    let made = |sample: &mut dyn FnMut(f32) -> f32| {
        let samples: Vec<_> = (0..32_000).map(|nth| sample(nth as f32 / 8000.0)).collect();
        let (mut game, _folder) = game_with(&samples, 8000, 1);
        travel(&mouths(&mut game, Line::new(WORDS).voice("made.wav")))
    };
    let mut noise = fastrand::Rng::with_seed(1);
    assert_eq!([made(&mut |_| 0.0), made(&mut |_| noise.f32() - 0.5)], [0.0; 2]);
    let plucked = made(&mut |secs| {
        let hertz = [262.0, 330.0, 392.0, 523.0][(secs * 3.0) as usize % 4];
        ops::sin(TAU * hertz * secs) * ops::exp(-4.0 * (secs * 3.0).fract())
    });
    let mut game = Game::new();
    let [music, speech] = ["sounds/intro.ogg", VOICE]
        .map(|it| travel(&mouths(&mut game, Line::new(WORDS).voice(it))));
    assert!(plucked.max(music) < 0.6 * speech, "{plucked} and {music}, against {speech}");
}

#[test]
fn a_missing_file_leaves_the_words_to_go_by() {
    let mut game = Game::new();
    assert_eq!(
        mouths(&mut game, Line::new(WORDS).voice("none.ogg")),
        mouths(&mut game, Line::new(WORDS))
    );
}

#[test]
fn recordings_that_nothing_uses_any_more_are_forgotten_but_not_one_that_is_playing() {
    let (mut game, folder) = game_with(&[0.0; 80], 8000, 1);
    let mut start = |files: std::ops::Range<usize>| {
        let track = files.fold(Track::of(), |track, nth| {
            write_wav(folder.path().join(format!("{nth}.wav")), &[0.0; 80], 8000, 1);
            track.clip(nth as f32, 1.0, Line::new("Hi").voice(format!("{nth}.wav")))
        });
        let sequence = game.add(SequenceAsset { tracks: vec![track.build()], ..slider(400.0) });
        let take = game.world().commands().start_take(Play::new(sequence).without_camera()).id();
        game.step();
        game.wait_for(|game| game.get::<Take>(take).has_started());
        take
    };
    let (_lasting, passing) = (start(0..1), start(1..321));
    game.despawn(passing);
    game.run(2.0);
    say(&mut game, Line::new("Hi").voice("made.wav"), 1.0);
    let is_known = |nth| game.resource::<Recordings>().length(&format!("{nth}.wav")).is_some();
    assert_eq!([0, 1, 320].map(is_known), [true, false, true]);
}

/// How often something held.
#[derive(Default)]
struct Share(u32, u32);

impl Share {
    fn add(&mut self, holds: bool) {
        *self = Self(self.0 + u32::from(holds), self.1 + 1);
    }

    fn percent(&self) -> f32 {
        100.0 * self.0 as f32 / self.1 as f32
    }
}

/// The columns of the table in docs/performance.md.
#[derive(Default)]
struct Score([Share; 5]);

impl Score {
    /// `phones` are rows as speak.py writes them. `frames` say whether the lips are closed, and whether open.
    fn add(&mut self, phones: &str, frames: &[(bool, bool)]) {
        let Self([closed, closed_at_middle, open, open_at_middle, always]) = self;
        let during = |start: f32, end: f32| {
            let timed = frames.iter().enumerate();
            timed.filter(move |it| (start..=end).contains(&(it.0 as f32 / FPS))).map(|it| *it.1)
        };
        for row in phones.lines().map(|row| row.split('\t').collect::<Vec<_>>()) {
            let [start, end] = [row[0], row[1]].map(|it| it.parse::<f32>().unwrap());
            let middle = start.midpoint(end);
            if ["p", "b", "m"].contains(&row[2]) {
                closed.add(during(start - 0.06, end + 0.06).any(|it| it.0));
                closed_at_middle.add(during(middle - 0.06, middle + 0.06).any(|it| it.0));
            }
            if row[3] == "1" {
                open.add(during(start, end).any(|it| it.1));
                open_at_middle.add(frames[(middle * FPS).round() as usize].1);
            }
            if row[2].starts_with(char::is_alphabetic) && row[2] != "pau" {
                during(start, end).for_each(|it| always.add(it.0));
            }
        }
    }
}

#[test]
#[ignore = "needs DIRECTOR_VOICES to name a folder that tests/lips/speak.py has written"]
fn the_lips_agree_with_the_times_that_other_programs_give_their_phones() {
    let sorted = |folder: PathBuf| {
        let mut paths: Vec<_> =
            fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
        paths.sort();
        paths
    };
    let mut all = <[Score; 2]>::default();
    let print = |name: &str, scores: &[Score; 2]| {
        for (mouth, Score(shares)) in ["shapes", "loudness"].iter().zip(scores) {
            let percents = shares.each_ref().map(Share::percent);
            println!("{name}, {mouth}: {percents:.1?} of {} and {}", shares[0].1, shares[2].1);
        }
    };
    for voice in sorted(std::env::var_os("DIRECTOR_VOICES").unwrap().into()) {
        let (mut game, mut own) = (Game::in_folder(&voice, |_| {}), <[Score; 2]>::default());
        for file in sorted(voice.clone()).iter().filter(|it| it.extension().unwrap() == "wav") {
            let [text, phones] =
                ["txt", "tsv"].map(|it| fs::read_to_string(file.with_extension(it)).unwrap());
            let (samples, rate) = read_sound(file);
            let line = Line::new(text).voice(file.file_name().unwrap().to_str().unwrap());
            let frames = watch(&mut game, line, samples.len() as f32 / rate as f32 + 0.1, FPS);
            let shapes: Vec<_> =
                frames.iter().map(|it| (is_pressed(it), it.mouth.opening() >= 0.2)).collect();
            let loudness: Vec<_> =
                frames.iter().map(|it| (it.loudness < 0.1, it.loudness >= 0.2)).collect();
            for [by_shapes, by_loudness] in [&mut own, &mut all] {
                by_shapes.add(&phones, &shapes);
                by_loudness.add(&phones, &loudness);
            }
        }
        print(voice.file_name().unwrap().to_str().unwrap(), &own);
    }
    print("all", &all);
    let [closed, _, open, _, always] = all[0].0.each_ref().map(Share::percent);
    assert!(closed >= 85.0 && open >= 90.0 && always < 15.0);
}
