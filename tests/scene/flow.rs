//! One sequence after another.

use bevy::prelude::*;
use bevy_director::{loader::save_sequence, prelude::*};

use crate::{
    place,
    support::{Heard::*, *},
    walk, with_tracks,
};
use FinishReason::*;

/// Plays `a`, which names `b`, which names `b_names` and moves the hero.
fn chain(b_names: Option<&str>) -> (Game, Entity, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let save = |name, sequence: SequenceAsset, next: Option<&str>| {
        save_sequence(
            &SequenceAsset { next: next.map(Into::into), blend_out: linear(1.0), ..sequence },
            &folder.path().join(name),
        )
        .unwrap();
    };
    save("a.dir.ron", slider(1.0), Some("b.dir.ron"));
    save("b.dir.ron", with_tracks([walk("hero")]), b_names);
    let mut game = Game::in_folder(folder.path(), |_| {});
    let hero = game.spawn_named("somebody", Vec3::ZERO);
    let [a, b] = ["a.dir.ron", "b.dir.ron"].map(|path| game.load(path));
    game.wait_for(|game| {
        [&a, &b].iter().all(|handle| game.resource::<Assets<SequenceAsset>>().contains(*handle))
    });
    game.command(|commands| {
        commands.play_sequence_with(a, PlayOptions::default().cast("hero", hero))
    });
    game.step();
    (game, hero, folder)
}

#[test]
fn the_named_sequence_and_then_the_queue_follow_with_no_gap() {
    let (mut game, hero, _folder) = chain(None);
    let last = game.add(slider(9.0));
    game.command(|commands| commands.queue_sequence(last.clone()));
    for _ in 0..8 + 32 {
        game.step();
        assert_eq!(game.phase(), DirectorPhase::Shooting);
    }
    assert_eq!((game.player().sequence.clone(), game.player().playhead), (last, 0.0));
    assert_eq!(place(&game, hero), Vec3::X * 20.0);
    // Each file finishes in the frame in which the next starts.
    assert_eq!(game.heard(), [Started, Started, Finished(Completed), Started, Finished(Completed)]);
}

#[test]
fn a_skip_takes_the_named_ones_along_even_round_a_ring_but_not_the_queue() {
    let (mut game, hero, _folder) = chain(Some("a.dir.ron"));
    let last = game.add(slider(9.0));
    game.command(|commands| commands.queue_sequence(last.clone()));
    game.skip();
    assert_eq!((place(&game, hero), game.player().sequence.clone()), (Vec3::X * 20.0, last));
    assert_eq!(game.heard(), [Started, Started, Started, Finished(Skipped), Finished(Skipped)]);
}

#[test]
fn a_stop_drops_all_that_was_to_follow() {
    let (mut game, hero, _folder) = chain(None);
    let last = game.add(slider(9.0));
    game.command(|commands| commands.queue_sequence(last));
    game.stop();
    game.run(1.0);
    assert_eq!((game.heard(), place(&game, hero)), (vec![Started, Finished(Stopped)], Vec3::ZERO));
}

#[test]
fn a_bad_name_for_the_next_one_leads_home() {
    for next in ["absent.dir.ron", "../outside.dir.ron", "bad#"] {
        let mut game = Game::new();
        game.play(SequenceAsset { next: Some(next.into()), ..slider(1.0) });
        game.run(1.0);
        game.wait_for(|game| game.phase() == DirectorPhase::Idle);
    }
}

#[test]
fn with_nothing_running_a_queued_sequence_plays_at_once() {
    let mut game = Game::new();
    let handle = game.add(slider(1.0));
    game.command(|commands| commands.queue_sequence(handle));
    game.step();
    assert_eq!(game.heard(), [Started]);
}

#[test]
fn skipping_a_ring_of_files_that_nobody_holds_ends() {
    let folder = tempfile::tempdir().unwrap();
    for n in 0..4 {
        let sequence =
            SequenceAsset { next: Some(format!("{}.dir.ron", (n + 1) % 4)), ..slider(9.0) };
        save_sequence(&sequence, &folder.path().join(format!("{n}.dir.ron"))).unwrap();
    }
    let mut game = Game::in_folder(folder.path(), |_| {});
    let first = game.load("0.dir.ron");
    game.command(|commands| commands.play_sequence(first));
    game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    game.skip();
    game.wait_for(|game| game.phase() == DirectorPhase::Idle);
    assert_eq!(game.heard().iter().filter(|heard| **heard == Started).count(), 4);
}

#[test]
fn a_sequel_is_placed_where_the_origin_was_left_or_last_seen() {
    let endings: [fn(&mut Game, Entity); 3] = [
        |game, _| game.run(2.0),
        |game, _| game.skip(),
        |game, hero| {
            game.run(2.0);
            game.despawn(hero);
        },
    ];
    for end in endings {
        let folder = tempfile::tempdir().unwrap();
        save_sequence(&with_tracks([walk("prop")]), &folder.path().join("b.dir.ron")).unwrap();
        let mut game = Game::in_folder(folder.path(), |_| {});
        let [hero, prop] = ["hero", "prop"].map(|name| game.spawn_named(name, Vec3::ZERO));
        let b = game.load("b.dir.ron");
        game.wait_for(|game| game.resource::<Assets<SequenceAsset>>().contains(&b));
        game.play_with(
            SequenceAsset { next: Some("b.dir.ron".into()), ..with_tracks([walk("hero")]) },
            PlayOptions::default().relative_to(hero),
        );
        game.run(1.5);
        end(&mut game, hero);
        game.run(6.0);
        assert_near(place(&game, prop), Vec3::X * 40.0);
    }
}
