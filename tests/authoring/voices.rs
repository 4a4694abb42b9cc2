//! The Voices button.

use bevy::prelude::*;
use bevy_director::{
    dialogue::{Line, Recordings},
    prelude::*,
    voices::VoiceOptions,
};

use crate::{
    scene, speech,
    support::{Game, designer::Designer},
};

fn saying(text: &str) -> Designer {
    let tracks = vec![Track::of().on("hero").clip(1.0, 1.0, Line::new(text)).build()];
    let mut d = Designer::editing(SequenceAsset { tracks, ..scene() });
    let mut options = VoiceOptions::default();
    options.espeak = Some(speech::program(d.assets.path()));
    options.piper_voices = Some(d.assets.path().into());
    d.world().insert_resource(options);
    d
}

fn make_voices(d: &mut Designer) {
    d.click("Voices");
    for _ in 0..5000 {
        if !d.editor().status.starts_with("Making") {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
        d.step();
    }
}

#[test]
fn voices_are_one_undo_step() {
    let mut d = saying("Halt!");
    let before = d.take().clone();
    make_voices(&mut d);
    d.assert_says("Scratch voices made: 1. The sequence is 2.1 s longer");
    let line: Line = d.take().tracks[0].clips[0].data().unwrap();
    assert!(d.assets.path().join(line.voice).is_file());
    assert_eq!((d.take().shots.len(), d.take().shots[1].start), (2, 6.1));
    d.ctrl(KeyCode::KeyZ);
    assert_eq!(*d.take(), before);
    make_voices(&mut d);
    assert_eq!((speech::said(d.assets.path()).len(), d.take().shots[1].start), (1, 6.1));
}

#[test]
fn a_file_that_was_missing_is_heard_once_it_is_made() {
    let mut d = saying("Halt!");
    make_voices(&mut d);
    let Line { voice, .. } = d.take().tracks[0].clips[0].data().unwrap();
    let length = |game: &Game| game.resource::<Recordings>().length(&voice);
    d.wait_for(|game| length(game).is_some());
    let secs = length(&d);
    std::fs::remove_file(d.assets.path().join(&voice)).unwrap();
    d.world().resource_mut::<Recordings>().set_length(&voice, 0.0);
    make_voices(&mut d);
    d.wait_for(|game| length(game) > Some(0.0));
    assert_eq!(length(&d), secs);
}

#[test]
fn a_program_that_fails_says_why_and_changes_nothing() {
    let mut d = saying("boom");
    let before = d.take().clone();
    make_voices(&mut d);
    d.assert_says("no such sound");
    assert_eq!(*d.take(), before);
}
