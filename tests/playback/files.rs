//! Loading, failing and reloading.

use std::fs;

use bevy::prelude::*;
use bevy_director::{loader::save_sequence, prelude::*};

use crate::support::{Heard::*, *};

/// A handle that stays loading until the returned function is called.
fn slow(
    game: &mut Game,
    outcome: Option<SequenceAsset>,
) -> (Handle<SequenceAsset>, impl FnOnce(&mut Game) + use<>) {
    use std::sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    };
    let open = Arc::new(AtomicBool::new(false));
    let gate = open.clone();
    let handle = game.resource::<AssetServer>().add_async(async move {
        while !gate.load(Ordering::Relaxed) {
            bevy::tasks::futures_lite::future::yield_now().await;
        }
        outcome.ok_or(std::io::Error::other("the disk is gone"))
    });
    game.command(|commands| commands.play_sequence(handle.clone()));
    (handle, move |game: &mut Game| {
        open.store(true, Ordering::Relaxed);
        game.wait_for(|game| game.has_heard_anything());
    })
}

#[test]
fn the_game_keeps_the_frame_until_the_asset_has_loaded() {
    let mut game = Game::new();
    let (_, load) = slow(&mut game, Some(slider(1.0)));
    game.run(2.0);
    assert_eq!((game.phase(), game.heard()), (DirectorPhase::Idle, vec![]));
    load(&mut game);
    assert_near(game.eye(), Vec3::ZERO);
}

#[test]
fn a_skip_while_loading_applies_to_that_play() {
    let mut game = Game::new();
    let (_, load) = slow(&mut game, Some(slider(1.0)));
    game.skip();
    load(&mut game);
    assert_eq!(
        (game.phase(), game.heard()),
        (DirectorPhase::Idle, vec![Started, Finished(FinishReason::Skipped)])
    );
}

#[test]
fn a_play_stopped_while_loading_never_starts() {
    let folder = tempfile::tempdir().unwrap();
    save_sequence(&slider(1.0), &folder.path().join("a.dir.ron")).unwrap();
    let mut game = Game::in_folder(folder.path(), |_| {});
    let handle = game.load("a.dir.ron");
    game.command(|commands| commands.play_sequence(handle.clone()));
    game.stop();
    game.wait_for(|game| game.resource::<Assets<SequenceAsset>>().contains(&handle));
    game.step();
    assert_eq!(game.heard(), []);
}

#[test]
fn the_last_picture_waits_for_the_next_asset_and_goes_home_if_that_fails() {
    for next in [Some(slider(9.0)), None] {
        let mut game = Game::new();
        game.play(SequenceAsset { blend_out: linear(1.0), ..slider(1.0) });
        let plays = next.is_some();
        let (_, load) = slow(&mut game, next);
        game.run(3.0);
        assert_eq!(game.phase(), DirectorPhase::Shooting);
        assert_near(game.eye(), Vec3::X);
        game.heard();
        load(&mut game);
        game.run(0.5);
        assert_near(game.eye(), if plays { Vec3::X * 0.5 } else { Vec3::X.lerp(HOME, 0.5) });
    }
}

#[test]
fn a_bad_asset_fails_with_its_cause_and_a_later_play_works() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("typo.dir.ron"), "(name: \"\",\n shoots: [])").unwrap();
    fs::write(folder.path().join("empty.dir.ron"), "(name: \"\", shots: [])").unwrap();
    let mut game = Game::in_folder(folder.path(), |_| {});
    for (path, cause) in [
        ("absent.dir.ron", "not found"),
        ("typo.dir.ron", "line 2, column 2: unknown field `shoots`"),
        ("empty.dir.ron", "no shots"),
        ("../outside.dir.ron", "outside the assets folder"),
    ] {
        let handle = game.load(path);
        game.command(|commands| commands.play_sequence(handle));
        let log = logs::during(|| game.wait_for(|game| game.has_heard_anything()));
        let heard = game.heard();
        assert!(matches!(&heard[..], [Failed(reason)] if reason.contains(cause)), "{heard:?}");
        assert!(log.iter().any(|line| line.contains(cause) && (line.contains(path) || path.starts_with(".."))), "{log:?}");
        assert_eq!(game.all::<Camera>(), [game.camera]);
    }
    game.play(slider(1.0));
    assert_eq!(game.heard(), [Started]);
}

#[test]
fn a_failed_play_leaves_a_running_take_alone() {
    let mut game = Game::new();
    game.play(slider(9.0));
    game.play(SequenceAsset::empty("broken"));
    assert_near(game.eye(), Vec3::X * FRAME);
    assert!(matches!(game.heard()[..], [Started, Failed(_)]));
}

#[test]
fn a_changed_file_takes_effect_and_a_bad_edit_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.dir.ron");
    save_sequence(&slider(9.0), &path).unwrap();
    let mut game = Game::in_folder(folder.path(), |_| {});
    let handle = game.load("a.dir.ron");
    game.command(|commands| commands.play_sequence(handle.clone()));
    game.wait_for(|game| game.has_heard_anything());
    game.run(1.0);
    let reload = |game: &mut Game| game.resource::<AssetServer>().reload("a.dir.ron");

    save_sequence(&SequenceAsset::single_shot("", slide(0.0, 9.0, 100.0)), &path).unwrap();
    reload(&mut game);
    game.wait_for(|game| game.eye().x > 100.0);

    save_sequence(&SequenceAsset::empty("unplayable"), &path).unwrap();
    reload(&mut game);
    game.wait_for(|game| {
        game.resource::<Assets<SequenceAsset>>().get(&handle).unwrap().shots.is_empty()
    });
    fs::write(&path, "(").unwrap();
    reload(&mut game);
    game.wait_for(|game| game.resource::<AssetServer>().load_state(&handle).is_failed());
    game.run(1.0);
    assert_near(game.eye(), Vec3::X * 102.0);
    assert_eq!(game.heard(), [Started]);
}

#[test]
fn a_take_survives_its_asset_shrinking_or_vanishing() {
    for replacement in [Some(slider(0.5)), None] {
        let mut game = Game::new();
        let handle = game.play(slider(2.0));
        game.run(1.0);
        let mut assets = game.world().resource_mut::<Assets<SequenceAsset>>();
        match replacement {
            Some(shorter) => assets.insert(&handle, shorter).unwrap(),
            None => _ = assets.remove(&handle),
        }
        game.run(1.5);
        assert_eq!(game.heard(), [Started, Finished(FinishReason::Completed)]);
    }
}
