//! Takes without the camera, beside each other and beside a cutscene.

use bevy::prelude::*;
use bevy_director::{
    eval::{BakeError, bake},
    player::*,
    prelude::*,
    tracks::{AfterTake::*, *},
};

use crate::{place, sounds::heard, support::*, takes::*, walk, with_tracks};

#[test]
fn a_player_on_any_entity_plays_everything_but_the_shots() {
    let mut game = Game::listening();
    let hero = game.spawn_named("hero", Vec3::ZERO);
    let sound = Track::of().clip(0.0, 4.0, Sound::new("a.ogg", SoundRole::Voice)).build();
    let take = game.spawn_player(SequenceAsset {
        texts: vec![TextBlock::at(1.0, 2.0, "Hello")],
        actors: vec![ActorTrack::entity("hero").cue(ActorCue::at(0.0, 4.0, "wave"))],
        markers: vec![Marker::at(1.0, "m")],
        ..with_tracks([walk("hero"), sound])
    });
    game.run(2.0 + FRAME);
    assert_eq!(
        (place(&game, hero), game.captions(), heard(&game)),
        (Vec3::X * 15.0, vec!["Hello"], vec![[2.0, 1.0, 1.0]])
    );
    let cue = &game.resource::<ActiveActorCues>().cues[0];
    assert_eq!((cue.entity, cue.take), (Some(hero), Some(take)));

    game.skip();
    game.stop();
    assert_eq!((game.state().clone(), game.eye(), game.heard()), (default(), HOME, vec![]));
    game.run(2.0);
    assert_eq!(game.told(take), ["started", "m", "Completed"]);
    assert_eq!(game.get::<SequencePlayer>(take).playback, Playback::Stopped);
    assert!(
        game.captions().is_empty() && heard(&game).is_empty() && !game.has::<DrivenFields>(hero)
    );
}

#[test]
fn a_file_with_no_shots_lasts_until_its_last_thing_ends() {
    let plain = SequenceAsset::default;
    for (sequence, secs) in [
        (of_tracks([walk("hero")]), 3.0),
        (SequenceAsset { texts: vec![TextBlock::at(1.0, 1.5, "")], ..plain() }, 2.5),
        (
            SequenceAsset {
                actors: vec![ActorTrack::entity("a").cue(ActorCue::at(1.0, 1.0, ""))],
                ..plain()
            },
            2.0,
        ),
        (SequenceAsset { markers: vec![Marker::at(0.5, "")], ..plain() }, 0.5),
    ] {
        assert_eq!((sequence.duration(), bake(&sequence).unwrap().duration()), (secs, secs));
        let mut game = Game::new();
        game.play(sequence);
        game.run(secs - FRAME);
        assert_eq!((game.heard(), game.eye()), (vec![Heard::Started], HOME));
        game.step();
        assert!(game.heard().contains(&Heard::Finished(FinishReason::Completed)));
    }
    assert_eq!(bake(&of_tracks([Track::of::<Fade>().build()])).unwrap_err(), BakeError::Empty);
}

#[test]
fn writing_to_a_player_pauses_seeks_loops_swaps_and_restarts_it() {
    let mut game = Game::listening();
    let hero = game.spawn_named("hero", Vec3::ZERO);
    let take = game.spawn_player(of_tracks([walk("hero")]));
    let write = |game: &mut Game, write: &dyn Fn(&mut SequencePlayer), secs: f32| {
        write(&mut game.get_mut::<SequencePlayer>(take));
        game.run(secs);
        game.x(hero)
    };
    assert_eq!(write(&mut game, &|player| player.seek(2.0), FRAME), 15.0);
    assert_eq!(write(&mut game, &|player| player.playback = Playback::Paused, 1.0), 15.0);
    let looping = |player: &mut SequencePlayer| {
        (player.playback, player.loop_mode) = (default(), LoopMode::Loop)
    };
    assert_eq!(write(&mut game, &looping, 2.5), 12.5);
    assert_eq!(write(&mut game, &|player| player.loop_mode = LoopMode::Once, 3.0), 20.0);
    assert_eq!(game.told(take), ["started", "Completed"]);

    assert_eq!(write(&mut game, &|player| player.playback = Playback::Playing, 1.5 + FRAME), 12.5);
    let other = game.add(of_tracks([hold_x("hero", 7.0, (0.0, 0.25), Restore)]));
    assert_eq!(write(&mut game, &|player| player.sequence = other.clone(), FRAME), 7.0);
    game.world().entity_mut(take).remove::<SequencePlayer>();
    assert_eq!(
        (game.told(take), game.x(hero)),
        (["started", "Replaced", "started", "Stopped"].map(String::from).into(), 12.5)
    );
}

#[test]
fn each_take_has_its_own_cast_origin_waits_and_skip() {
    let mut game = Game::listening();
    let wait = Track::of().clip(1.0, 1.0, Wait::named("gate")).build();
    let handle = game.add(SequenceAsset {
        markers: vec![Marker::at(2.5, "m")],
        ..of_tracks([walk("guard"), wait])
    });
    let [a, b, c] = [1.0, 2.0, 3.0].map(|z| {
        let (guard, post) =
            (game.spawn(Transform::default()), game.spawn(Transform::from_xyz(0.0, 0.0, z)));
        let casting = Casting::default().cast("guard", guard).relative_to(post);
        (game.spawn((SequencePlayer::new(handle.clone()), casting)), guard)
    });
    game.run(3.0);
    game.tell(a.0, |take| _ = take.continue_take());
    game.tell(b.0, |take| _ = take.skip_take());
    game.run(0.5);
    assert_near(place(&game, a.1), [17.5, 0.0, 1.0]);
    assert_near(place(&game, b.1), [20.0, 0.0, 2.0]);
    assert!(
        place(&game, c.1).distance(Vec3::new(15.0, 0.0, 3.0)) < 0.01
            && game.get::<SequencePlayer>(c.0).is_waiting()
    );
    assert_eq!(game.told(a.0), ["started", "waits gate", "m"]);
    assert_eq!(game.told(b.0), ["started", "waits gate", "skipped m", "Skipped"]);
}

#[test]
fn the_cutscene_wins_a_field_then_the_higher_rank_and_then_the_later_take() {
    let mut game = Game::new();
    let lamp = game.spawn_named("lamp", Vec3::X);
    let holding = |x| of_tracks([hold_x("lamp", x, (0.0, 99.0), Restore)]);
    game.play(holding(30.0));
    let [first, second] = [10.0, 20.0].map(|x| game.spawn_player(holding(x)));
    let after = |game: &mut Game, act: &dyn Fn(&mut Game)| {
        act(game);
        game.step();
        game.x(lamp)
    };
    assert_eq!(after(&mut game, &|game| game.insert(second, TakeRank(i32::MAX))), 30.0);
    assert_eq!(after(&mut game, &Game::stop), 20.0);
    assert_eq!(after(&mut game, &|game| game.insert(second, TakeRank(-1))), 10.0);
    assert_eq!(after(&mut game, &|game| game.insert(first, TakeRank(-1))), 20.0);
}

#[test]
fn a_cutscene_fades_in_over_what_another_take_does_to_a_field_or_a_performer() {
    let mut game = Game::new();
    let guard = game.spawn_named("guard", Vec3::ZERO);
    let cued = |anim: &str, fade: f32| {
        vec![ActorTrack::entity("guard").cue(ActorCue::at(0.0, 4.0, anim).fades(fade, 0.0))]
    };
    game.spawn_player(SequenceAsset {
        actors: cued("chat", 0.0),
        ..of_tracks([hold_x("guard", 8.0, (0.0, 4.0), Restore)])
    });
    let mut turning = hold_x("guard", 16.0, (0.0, 4.0), Restore);
    turning.clips[0].fade_in = 2.0;
    game.play(SequenceAsset { actors: cued("salute", 2.0), ..with_tracks([turning]) });
    for (secs, x, weights) in [(0.5, 10.0, [0.75, 0.25]), (2.0, 16.0, [0.0, 1.0])] {
        game.run(secs);
        let cues = &game.resource::<ActiveActorCues>().cues;
        assert_eq!(
            (game.x(guard), [cues[0].weight, cues[1].weight], &*cues[1].cue.anim),
            (x, weights, "salute")
        );
    }
}

#[test]
fn a_take_can_be_muted_or_turned_down_during_a_cutscene() {
    let mut game = Game::new();
    let talking = |text: &str| SequenceAsset {
        texts: vec![TextBlock::at(0.0, 9.0, text)],
        ..with_tracks([Track::of().clip(0.0, 9.0, Sound::new("a.ogg", SoundRole::Voice)).build()])
    };
    let [muted, quiet, _] =
        ["muted", "quiet", "plain"].map(|text| game.spawn_player(talking(text)));
    game.insert(muted, DuringCutscene::MUTED);
    game.insert(quiet, (DuringCutscene::default().volume(0.25), TakeRank(1)));
    let volumes = |game: &Game| Vec::from_iter(heard(game).iter().map(|[_, volume, _]| *volume));
    game.play(talking("cutscene"));
    assert_eq!(
        (game.captions(), volumes(&game)),
        (vec!["plain", "quiet", "cutscene"], vec![0.0, 1.0, 0.25, 1.0])
    );
    game.stop();
    assert_eq!((game.captions(), volumes(&game)), (vec!["muted", "plain", "quiet"], vec![1.0; 3]));
}

#[test]
fn a_caption_that_the_game_has_put_up_itself_stays_beside_a_takes() {
    let mut game = Game::new();
    let take = game
        .spawn_player(SequenceAsset { texts: vec![TextBlock::at(0.0, 9.0, "ours")], ..default() });
    game.step();
    game.world().resource_mut::<ActiveTexts>().blocks.push(ActiveText::new(
        0,
        1.0,
        TextBlock::at(0.0, 1.0, "theirs"),
    ));
    game.run(0.5);
    assert_eq!(game.captions(), ["theirs", "ours"]);
    game.despawn(take);
    game.run(0.5);
    assert_eq!(game.captions(), ["theirs"]);
}

#[test]
fn takes_of_one_asset_share_its_baked_form_and_all_hear_of_a_change() {
    let mut game = Game::new();
    let handle = game.add(of_tracks([Track::of().clip(0.0, 9.0, Fade::default()).build()]));
    for _ in 0..3 {
        game.spawn(SequencePlayer::new(handle.clone()));
        game.step();
    }
    let shared = |game: &Game| {
        let clips: Vec<_> =
            game.resource::<ActiveClips<Fade>>().iter().map(|clip| clip.data.clone()).collect();
        assert!(
            clips.len() == 3 && clips.iter().all(|data| std::sync::Arc::ptr_eq(data, &clips[0]))
        );
        clips[0].color
    };
    assert_eq!(shared(&game), Fade::default().color);
    let white = of_tracks([Track::of().clip(0.0, 9.0, Fade::to(Color::WHITE)).build()]);
    game.world().resource_mut::<Assets<SequenceAsset>>().insert(&handle, white).unwrap();
    game.run(0.25);
    assert_eq!(shared(&game), Color::WHITE);
}

#[test]
fn a_camera_that_gets_its_player_before_its_marker_still_films() {
    let mut game = Game::new();
    let camera = game.spawn_player(slider(2.0));
    game.insert(
        camera,
        (CineCamera, Camera3d::default(), Camera { is_active: false, ..default() }),
    );
    game.step();
    assert_eq!(game.filming(), camera);
}

#[test]
fn a_command_and_a_new_sequence_for_one_player_take_effect_in_order() {
    let mut game = Game::listening();
    let door = game.spawn_named("door", Vec3::ZERO);
    let player = game.spawn_player(SequenceAsset {
        markers: vec![Marker::at(0.5, "m")],
        ..of_tracks([walk("door")])
    });
    game.run(1.0);
    let closing = SequencePlayer::new(
        game.add(of_tracks([Track::of().clip(0.0, 1.0, Wait::default()).build()])),
    );
    game.tell(player, |player| _ = player.skip_take().insert(closing).continue_take());
    game.run(2.0);
    assert_eq!(
        (game.told(player).join(" "), game.x(door)),
        ("started m Skipped started Completed".into(), 20.0)
    );
}

#[test]
fn a_finished_player_plays_its_whole_chain_again() {
    let marked = |name: &str| SequenceAsset { markers: vec![Marker::at(0.5, name)], ..default() };
    let files = Files::new([
        ("a", SequenceAsset { next: Some(file("b")), ..marked("a") }),
        ("b", marked("b")),
    ]);
    let mut game = files.game();
    let player = game.spawn(SequencePlayer::new(game.load("a.dir.ron")));
    for _ in 0..2 {
        game.get_mut::<SequencePlayer>(player).playback = Playback::Playing;
        game.run(2.0);
        assert_eq!(game.told(player), ["started", "a", "b", "Completed"]);
    }
}

#[test]
fn a_disabled_take_pauses_and_a_disabled_target_is_given_back() {
    use bevy::ecs::entity_disabling::Disabled;

    let mut game = Game::new();
    let (hero, lamp) = (game.spawn_named("hero", Vec3::ZERO), game.spawn_named("lamp", Vec3::X));
    let mut raised = hold_x("lamp", 9.0, (0.0, 2.5), Keep);
    raised.clips[0].fade_out = 0.25;
    let take = game.spawn_player(of_tracks([walk("hero"), raised]));
    game.run(2.0 + FRAME);
    game.insert(take, Disabled);
    game.insert(lamp, Disabled);
    game.run(2.0);
    game.world().entity_mut(take).remove::<Disabled>();
    game.run(0.75);
    assert_eq!((game.x(hero), game.x(lamp), game.has::<DrivenFields>(lamp)), (18.75, 1.0, false));
}
