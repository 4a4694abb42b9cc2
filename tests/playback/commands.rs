//! A take from start to finish, and commands in every order.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_director::prelude::*;

use crate::support::{Heard::*, *};
use FinishReason::*;

#[test]
fn a_take_takes_the_camera_plays_and_gives_it_back() {
    let mut game = Game::new();
    let hero = game.spawn_named("hero", Vec3::ZERO);
    game.play(SequenceAsset {
        texts: vec![TextBlock::at(0.0, 9.0, "Hello").fades(1.0, 0.0)],
        actors: vec![ActorTrack::entity("hero").cue(ActorCue::at(0.25, 9.0, "wave"))],
        ..slider(1.0)
    });
    assert_eq!(
        (game.phase(), game.state().live_camera),
        (DirectorPhase::Shooting, Some(game.camera))
    );
    assert_eq!(game.heard(), [Started]);
    assert_near(game.eye(), Vec3::ZERO);

    game.run(0.5);
    assert_near(game.eye(), Vec3::X * 0.5);
    assert_eq!(game.resource::<ActiveTexts>().blocks[0].alpha, 0.5);
    let cue = &game.resource::<ActiveActorCues>().cues[0];
    assert_eq!((cue.entity, cue.local_time), (Some(hero), 0.25));

    game.run(0.5);
    assert_eq!(game.heard(), [Finished(Completed)]);
    assert!(
        game.resource::<ActiveTexts>().blocks.is_empty()
            && game.resource::<ActiveActorCues>().cues.is_empty()
    );

    game.step();
    assert_eq!(*game.state(), default());
    assert_near(game.eye(), HOME);
    assert_eq!(game.all::<Camera>(), [game.camera]);
}

#[test]
fn playback_needs_only_minimal_plugins_and_assets() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), DirectorPlugin));
    let gameplay = app.world_mut().spawn(Camera3d::default()).id();
    let handle = app.world_mut().resource_mut::<Assets<SequenceAsset>>().add(slider(100.0));
    app.world_mut()
        .commands()
        .play_sequence_with(handle, PlayOptions { letterbox: Some(2.0), ..default() });
    app.world_mut().flush();
    app.update();
    let state = app.world().resource::<DirectorState>();
    assert_eq!((state.phase, state.live_camera), (DirectorPhase::Shooting, Some(gameplay)));
}

#[test]
fn run_conditions_follow_the_phase() {
    let conditions = |game: &mut Game| {
        [gameplay_camera_free, director_idle, director_active].map(|condition| {
            game.world().run_system_once(move |state: Res<DirectorState>| condition(state)).unwrap()
        })
    };
    let mut game = Game::new();
    assert_eq!(conditions(&mut game), [true, true, false]);
    game.play(SequenceAsset { blend_out: linear(1.0), ..slider(1.0) });
    assert_eq!(conditions(&mut game), [false, false, true]);
    game.skip();
    assert_eq!(conditions(&mut game), [true, false, true]);
}

#[test]
fn stop_cuts_home_at_once_from_a_take_or_a_glide() {
    for (secs, reason) in [(0.5, Stopped), (1.5, Completed)] {
        let mut game = Game::new();
        game.play(SequenceAsset { blend_out: linear(5.0), ..slider(1.0) });
        game.run(secs);
        game.stop();
        assert_eq!(game.phase(), DirectorPhase::Idle);
        assert_eq!(game.heard(), [Started, Finished(reason)]);
    }
}

#[test]
fn commands_of_one_frame_take_effect_in_order() {
    let cases = [
        ("ps", vec![Started, Finished(Skipped)], None),
        ("px", vec![], None),
        ("sp", vec![Started], Some(0)),
        ("xp", vec![Started], Some(0)),
        ("pp", vec![Started, Started, Finished(Replaced)], Some(1)),
        ("psp", vec![Started, Started, Finished(Skipped)], Some(1)),
        ("pxp", vec![Started], Some(1)),
        ("psx", vec![Started, Finished(Skipped)], None),
        ("pss", vec![Started, Finished(Skipped)], None),
    ];
    for (script, expected, playing) in cases {
        let mut game = Game::new();
        let handles = [game.add(slider(9.0)), game.add(slider(9.0))];
        let mut next = handles.iter().cloned();
        for command in script.chars() {
            game.command(|commands| match command {
                'p' => commands.play_sequence(next.next().unwrap()),
                's' => commands.skip_sequence(),
                _ => commands.stop_sequence(),
            });
        }
        game.step();
        assert_eq!(game.heard(), expected, "{script}");
        match playing {
            Some(index) => assert_eq!(game.player().sequence, handles[index], "{script}"),
            None => assert_eq!(game.phase(), DirectorPhase::Idle, "{script}"),
        }
    }
}

#[test]
fn a_player_put_on_a_cine_camera_plays_and_removing_it_stops() {
    let mut game = Game::new();
    let mut player = SequencePlayer::new(game.add(slider(9.0)));
    player.seek(2.0);
    let camera = game.spawn_cine(player);
    game.run(0.25);
    assert_eq!(game.filming(), camera);
    assert_near(game.eye(), Vec3::X * 2.125);

    game.player().sequence = game.add(SequenceAsset::single_shot("other", slide(0.0, 9.0, 50.0)));
    game.step();
    assert_near(game.eye(), Vec3::X * 50.0);

    game.world().entity_mut(camera).remove::<SequencePlayer>();
    game.step();
    assert_eq!(game.heard(), [Started, Started, Finished(Replaced), Finished(Stopped)]);
}

#[test]
fn a_player_can_be_placed_again_after_a_failure_and_after_a_finish() {
    let mut game = Game::new();
    let [broken, good] = [SequenceAsset::empty(""), slider(1.0)]
        .map(|sequence| SequencePlayer::new(game.add(sequence)));
    let camera = game.spawn_cine(broken);
    game.step();
    assert!(matches!(game.heard()[..], [Failed(_)]));
    for _ in 0..2 {
        game.insert(camera, good.clone());
        game.run(1.0 + FRAME);
        assert_eq!(game.heard(), [Started, Finished(Completed)]);
    }
}
