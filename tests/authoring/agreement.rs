//! Skipping, seeking, resuming, the preview and the checker all agree with playing. `tests/rendered` has the export.

use std::{path::Path, sync::Arc};

use bevy::prelude::*;
use bevy_director::{cinematography::SetCheck, player::SavedTake, prelude::*, set::Set};
use proptest::prelude::*;
use tempfile::TempDir;

use crate::support::{designer::Designer, films::*, *};

/// A frame of the first file as it was played.
struct Seen {
    secs: f32,
    places: Places,
}

/// Some frames of the first file, and where everything is after the last.
fn watch(folder: &Path) -> (Vec<Seen>, Places) {
    let (mut game, mut seen) = (Game::playing_film(folder), Vec::new());
    for frame in 0.. {
        assert!(frame < 3000, "it never ends");
        if game.state().take.is_none() {
            break;
        } else if game.eye().x < SECS - FRAME
            && !game.player().is_waiting()
            && !game.waits_for_walk()
            && frame % 5 == 2
        {
            seen.push(Seen { secs: game.player().playhead, places: game.places() });
        }
        game.step_eagerly();
    }
    game.step();
    (seen, game.places())
}

fn saved(film: &Film) -> (TempDir, SequenceAsset) {
    let folder = TempDir::new().unwrap();
    let first = film.save(folder.path());
    (folder, first)
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 60, ..seeded(32) })]

    #[test]
    fn a_seek_the_preview_and_the_checker_show_what_was_played(film in film()) {
        let (folder, first) = saved(&film);
        let (seen, _) = watch(folder.path());
        prop_assert!(seen.len() > 3);

        let level = Game::for_film(folder.path());
        let set = Set::of_meshes(level.app.world()).unwrap();
        let check = SetCheck::new(&set).assets(folder.path());
        let mut sought = Game::playing_film(folder.path());
        let mut designer = Designer::start(Arc::new(folder), |app| _ = app.add_plugins(ViewfinderPlugin));
        build_level(&mut designer.app);
        designer.wait_for(|game| has_files(game.app.world()));
        designer.session_mut().sequence = first.clone();
        let mut designer = designer.opened();
        for Seen { secs, places } in seen.iter().rev() {
            sought.seek(*secs);
            prop_assert_eq!(places.difference(&sought.places()), None, "after a seek to {} s", secs);
            designer.session_mut().playhead = *secs;
            designer.step();
            prop_assert_eq!(places.difference(&designer.places()), None, "in the preview at {} s", secs);
            for (name, played) in NAMES.iter().zip(places.0).filter_map(|(name, it)| Some((name, it?.translation()))) {
                let checked = Vec3::from(check.pose_of(&first, name, *secs).unwrap().translation);
                prop_assert!(checked.distance(played) < 5e-3, "at {secs} s {name} is checked at {checked}, and plays at {played}");
            }
        }
    }

    #[test]
    fn a_skip_and_a_saved_game_end_as_watching_does(film in film(), frames in 0..80_usize) {
        let (folder, _) = saved(&film);
        let (_, end) = watch(folder.path());
        let mut game = Game::playing_film(folder.path());
        (0..frames).for_each(|_| game.step_eagerly());

        // As a game does, it saves the places and the parents of its things.
        let (mut loaded, take) = (Game::for_film(folder.path()), game.state().take);
        let same = |loaded: &Game, thing| find(loaded.app.world(), game.get::<Name>(thing)).unwrap();
        for thing in NAMES.iter().filter(|it| **it != "extra").filter_map(|it| find(game.app.world(), it)) {
            loaded.insert(same(&loaded, thing), *game.get::<Transform>(thing));
            if let Some(parent) = game.app.world().get::<ChildOf>(thing) {
                loaded.insert(same(&loaded, thing), ChildOf(same(&loaded, parent.parent())));
            }
        }
        if let Some(save) = take.map(|take| ron::to_string(&SavedTake::of(game.app.world(), take).unwrap()).unwrap()) {
            loaded.command(|commands| _ = commands.spawn_empty().resume_take(ron::from_str(&save).unwrap()));
            loaded.step();
            prop_assert_eq!(game.places().difference(&loaded.places()), None, "on loading");
        }
        while loaded.state().take.is_some() {
            loaded.step_eagerly();
        }
        loaded.step();
        prop_assert_eq!(end.difference(&loaded.places()), None, "after loading");

        // The first skip may stop at the choice.
        game.skip();
        game.command(|commands| commands.choose_option(0));
        game.skip();
        game.step();
        prop_assert_eq!(game.phase(), DirectorPhase::Idle);
        prop_assert_eq!(end.difference(&game.places()), None, "after a skip");
    }
}
