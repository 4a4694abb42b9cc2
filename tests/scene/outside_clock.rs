//! A take that keeps in step with another machine's.

use bevy::prelude::*;
use bevy_director::{dialogue::Language, player::Playhead, prelude::*};
use proptest::prelude::*;

use crate::{support::*, takes::*, written::*};

const FRENCH: &str = "Halte-là, voyageur, et dites-moi donc ce qui vous amène à cette porte";

/// A long translation, a wait, a choice whose first branch jumps over the second, and a file that follows.
fn files() -> Files {
    let line = format!("text: \"Halt!\", translations: [(language: \"fr\", text: {FRENCH:?})]");
    let tracks = [
        clip("Line", "", "start: 0.5, duration: 1", &line),
        clip("Wait", "", "start: 2, duration: 0.5", "name: \"gate\", repeat: true"),
        clip(
            "Choice",
            "",
            "start: 3, duration: 1",
            "options: [(text: \"Yes\", goto: \"yes\"), (text: \"No\", goto: \"no\")]",
        ),
        clip("Jump", "", "start: 5.5, duration: 0.5", "goto: \"end\""),
    ];
    let markers = [(0.0, "start"), (1.75, "gold"), (5.0, "yes"), (7.0, "no"), (9.0, "end")];
    let first = SequenceAsset { next: Some(file("last")), ..written(&markers, &tracks.concat()) };
    Files::new([("first", first), ("last", written(&[(1.0, "after")], ""))])
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn machines_in_different_languages_hear_the_same_markers_and_end_together(host_is_french in any::<bool>(), every in 1..5_usize, answer in 0..2_usize) {
        let files = files();
        let [(mut host, led), (mut guest, following)] = [host_is_french, !host_is_french].map(|is_french| {
            let mut game = files.game();
            game.world().insert_resource(Language::new(if is_french { "fr" } else { "" }));
            let take = game.play_file("first");
            (game, take)
        });
        let mut ended = [None; 2];
        for frame in 0..260_usize {
            match frame {
                60 => host.command(|it| it.continue_sequence()),
                90 => [&mut host, &mut guest].into_iter().for_each(|game| game.command(|it| it.choose_option(answer))),
                _ => {}
            }
            host.step();
            if let Some(playhead) = host.app.world().get::<Playhead>(led).filter(|_| frame % every == 0 && guest.exists(following)) {
                guest.player().follow(playhead.played());
            }
            guest.step();
            if frame % every == 0 && every == 1 && host.state().take.is_some() {
                prop_assert!((host.playhead() - guest.playhead()).abs() < 0.51, "{} and {} in frame {frame}", host.playhead(), guest.playhead());
            }
            for (ended, is_over) in ended.iter_mut().zip([!host.exists(led), !guest.exists(following)]) {
                *ended = ended.or(is_over.then_some(frame));
            }
        }
        prop_assert!(ended[0].is_some() && ended[0] == ended[1], "{ended:?}");
        let expected = format!("startgold{}endafter", ["yes", "no"][answer]);
        prop_assert_eq!([host.markers(), guest.markers()], [expected.clone(), expected]);
    }
}

#[test]
fn a_late_joiner_hears_what_it_has_missed_and_one_that_is_ahead_waits_and_repeats_nothing() {
    let mut game = Game::new();
    let options = PlayOptions { loop_mode: LoopMode::Loop, ..default() };
    game.play_with(
        written(&[(1.0, "a"), (6.0, "b")], &clip("Wait", "", "start: 2, duration: 1", "")),
        options,
    );
    game.player().follow(15.0);
    game.step();
    assert_eq!((game.playhead(), game.markers()), (5.0, "aba".into()));
    game.player().follow(14.5);
    game.run(0.625);
    assert_eq!(game.playhead(), 5.0);
    game.player().follow(f64::NAN);
    game.run(1.0);
    assert_eq!((game.playhead(), game.markers()), (6.0, "b".into()));
}
