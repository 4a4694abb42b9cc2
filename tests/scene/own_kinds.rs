//! A game's kind can do what the built-in ones do.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*};
use serde::{Deserialize, Serialize};

use crate::{
    arrival::{self, Arrival},
    support::*,
    takes::*,
    with_tracks,
};

#[test]
fn the_examples_own_wait_holds_until_its_condition_is_met() {
    for secs in [1.0, 0.0] {
        let mut game = Game::with(|app| _ = app.add_plugins((listen, arrival::plugin)));
        let (hero, _) =
            (game.spawn_named("hero", Vec3::ZERO), game.spawn_named("well", Vec3::X * 9.0));
        let arrival = Track::of()
            .on("hero")
            .clip(1.0, secs, Arrival { place: "well".into(), metres: 2.0 })
            .build();
        let take = game.spawn_player(with_tracks([arrival]));
        game.run(6.0);
        assert_eq!(game.told(take), ["started", "waits arrival"]);
        game.get_mut::<Transform>(hero).translation.x = 8.0;
        game.run(3.5);
        assert_eq!(game.told(take), ["Completed"]);
    }
}

/// Sets a lamp's height to the seconds that it has run, and needs a file and the game's leave first.
#[derive(Reflect, Clone, Default, Serialize, Deserialize)]
struct Hoist {
    file: String,
}

#[derive(Resource)]
struct IsWarmedUp;

impl TrackKind for Hoist {
    const NAME: &'static str = "Hoist";

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.name_file(&self.file).drive_field(
            "Transform.translation.y",
            AfterTake::Keep,
            |secs| Some(secs.into()),
        );
        plan.drive_field("Transform.scale.x", AfterTake::Restore, |_| Some(5.0.into()));
    }

    fn preload_clip(&self, preload: &mut Preload) {
        preload.asset::<SequenceAsset>(&self.file);
        assert!(preload.asset::<Image>(&self.file).is_none(), "this game has no images");
        if !preload.world().contains_resource::<IsWarmedUp>() {
            preload.wait();
        }
    }
}

#[test]
fn a_kind_preloads_borrows_restores_and_leaves_its_end_state_on_a_skip() {
    let files = Files::new([("cargo", slider(1.0))]);
    let mut game = files.cold_game();
    game.app.add_track_kind::<Hoist>();
    let lamp = game.spawn_named("lamp", Vec3::ZERO);
    game.play(with_tracks([Track::of()
        .on("lamp")
        .clip(0.0, 3.0, Hoist { file: file("cargo") })
        .build()]));
    let cargo =
        |game: &Game| game.resource::<AssetServer>().get_handle::<SequenceAsset>(file("cargo"));
    game.wait_for(|game| {
        cargo(game).is_some_and(|it| game.resource::<AssetServer>().is_loaded(&it))
    });
    game.run(1.0);
    assert_eq!(game.phase(), DirectorPhase::Idle);

    game.world().insert_resource(IsWarmedUp);
    game.run(1.0 + FRAME);
    let state = |game: &Game| {
        (game.get::<Transform>(lamp).translation.y, game.get::<Transform>(lamp).scale.x)
    };
    assert_eq!((state(&game), cargo(&game).is_some()), ((1.0, 5.0), true));
    game.skip();
    assert_eq!(state(&game), (3.0, 1.0));
    game.wait_for(|game| cargo(game).is_none());
}

#[derive(Reflect, Clone, Default, Serialize, Deserialize)]
struct GamesOwnSequence;

impl TrackKind for GamesOwnSequence {
    const NAME: &'static str = "Sequence";
}

#[test]
fn a_game_that_has_a_kind_called_sequence_keeps_it() {
    let add = |app: &mut App| _ = app.add_track_kind::<GamesOwnSequence>();
    for mut game in [Game::with(add), Game::before_director(std::path::Path::new("assets"), add)] {
        game.play(with_tracks([Track::of().clip(0.0, 1.0, GamesOwnSequence).build()]));
        assert_eq!(game.resource::<ActiveClips<GamesOwnSequence>>().iter().len(), 1);
    }
}
