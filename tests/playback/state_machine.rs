//! Random commands, frame lengths and despawns. `Game::step_by` checks every frame as well.

use bevy::prelude::*;
use bevy_director::{prelude::*, *};
use proptest::{prelude::*, sample::select};

use crate::support::{Heard::*, *};

#[derive(Clone, Debug)]
enum Act {
    Play(usize, f32, LoopMode, bool),
    Queue(usize),
    PlayOnCopy(usize),
    Continue,
    Skip,
    Stop,
    Seek(f32),
    Pause,
    Frame(f64),
    LoseFilmingCamera,
    ReplaceGameplayCamera,
    LoseGameplayCamera,
    SpawnCineCamera(&'static str),
    ToggleHero,
    RemoveAsset(usize),
}

fn act() -> impl Strategy<Value = Act> {
    let modes = select(&[LoopMode::Once, LoopMode::Loop, LoopMode::PingPong][..]);
    prop_oneof![
        5 => (0..4_usize, select(&[1.0, -1.0, 0.0, 30.0][..]), modes, any::<bool>()).prop_map(|(a, b, c, d)| Act::Play(a, b, c, d)),
        2 => prop_oneof![(0..4_usize).prop_map(Act::Queue), (0..4_usize).prop_map(Act::PlayOnCopy), Just(Act::Continue)],
        2 => Just(Act::Skip),
        1 => Just(Act::Stop),
        1 => (-1.0_f32..4.0).prop_map(Act::Seek),
        1 => Just(Act::Pause),
        12 => select(&[0.0, 0.016, 0.3, 5.0][..]).prop_map(Act::Frame),
        1 => select(&[Act::LoseFilmingCamera, Act::ReplaceGameplayCamera, Act::LoseGameplayCamera][..]),
        1 => select(&["a", "b", "spare"][..]).prop_map(Act::SpawnCineCamera),
        1 => prop_oneof![Just(Act::ToggleHero), (0..4_usize).prop_map(Act::RemoveAsset)],
    ]
}

fn library() -> [SequenceAsset; 4] {
    let watch = Look::At { target: entity("hero"), damping: Some(2.0) };
    let shots = vec![
        slide(0.0, 1.0, 0.0).look(watch).blend_in(0.5, EaseFunction::BackOut),
        Shot::held(1.0, 1.0).camera("a").blend_in(0.5, EaseFunction::Linear),
        Shot::held(2.0, 1.0).camera("b"),
    ];
    let texts = vec![TextBlock::at(0.0, 9.0, "text")];
    let tracks = vec![
        Track::of().clip(0.0, 3.0, tracks::Fade::default()).build(),
        Track::of().clip(1.0, 0.5, tracks::Wait::default().repeating()).build(),
    ];
    let multicam = SequenceAsset { shots, texts, tracks, aspect: Some(2.0), ..default() };
    [slider(1.0), slider(0.0), multicam, SequenceAsset::empty("broken")]
}

fn perform(game: &mut Game, handles: &[Handle<SequenceAsset>], act: Act) {
    let player = game.all::<SequencePlayer>().pop();
    match act {
        Act::Play(index, rate, loop_mode, glides) => game.command(|commands| {
            let options = PlayOptions {
                rate,
                loop_mode,
                blend_out: linear(1.0).filter(|_| glides),
                ..default()
            };
            commands.play_sequence_with(handles[index].clone(), options);
        }),
        Act::Queue(index) => {
            game.command(|commands| commands.queue_sequence(handles[index].clone()))
        }
        Act::PlayOnCopy(index) => game.command(|commands| {
            commands.play_sequence_with(
                handles[index].clone(),
                PlayOptions { through_gameplay_camera: false, ..default() },
            );
        }),
        Act::Continue => game.command(|commands| commands.continue_sequence()),
        Act::Skip => game.command(|commands| commands.skip_sequence()),
        Act::Stop => game.command(|commands| commands.stop_sequence()),
        Act::Seek(t) => _ = player.map(|camera| game.get_mut::<SequencePlayer>(camera).seek(t)),
        Act::Pause => {
            _ = player
                .map(|camera| game.get_mut::<SequencePlayer>(camera).playback = Playback::Paused)
        }
        Act::Frame(secs) => game.step_by(secs),
        Act::LoseFilmingCamera => {
            _ = game.state().camera.map(|camera| game.world().try_despawn(camera))
        }
        Act::LoseGameplayCamera => _ = game.app.world_mut().try_despawn(game.camera),
        Act::ReplaceGameplayCamera => {
            perform(game, handles, Act::LoseGameplayCamera);
            game.camera = game.spawn(Camera3d::default());
        }
        Act::SpawnCineCamera(name) => _ = game.spawn_cine(Name::new(name)),
        Act::ToggleHero => {
            match game.all::<Name>().into_iter().find(|&e| game.get::<Name>(e).as_str() == "hero") {
                Some(hero) => game.despawn(hero),
                None => _ = game.spawn_named("hero", Vec3::ONE),
            }
        }
        Act::RemoveAsset(index) => {
            _ = game.world().resource_mut::<Assets<SequenceAsset>>().remove(&handles[index])
        }
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn every_start_has_one_finish_and_the_game_gets_its_camera_back(acts in prop::collection::vec(act(), 1..80), kind in select(&CameraKind::ALL[..])) {
        let mut game = Game::new();
        game.use_camera(kind);
        let hud = game.spawn(HideDuringTake);
        let handles = library().map(|sequence| game.add(sequence));
        let mut running = 0;
        for act in acts.into_iter().chain([Act::ReplaceGameplayCamera, Act::Stop, Act::Frame(0.1), Act::Frame(0.1)]) {
            let is_frame = matches!(act, Act::Frame(_));
            perform(&mut game, &handles, act);
            running += game.heard().iter().map(|heard| match heard { Started => 1, Finished(_) => -1, _ => 0 }).sum::<i32>();
            prop_assert!(running == 0 || (running == 1 && game.phase() == DirectorPhase::Shooting));
            prop_assert!(running == 1 || game.resource::<ActiveTexts>().blocks.is_empty());
            if is_frame {
                // One that has just played out keeps its player until the next frame begins.
                let mut players = game.all::<SequencePlayer>();
                players.retain(|&take| game.get::<SequencePlayer>(take).playback != Playback::Stopped);
                prop_assert_eq!(players, Vec::from_iter(game.state().take));
            }
        }
        prop_assert_eq!((running, game.state().clone()), (0, default()));
        prop_assert_eq!(game.active_cameras(), [game.camera]);
        prop_assert_eq!(*game.get::<Visibility>(hud), Visibility::Inherited);
        prop_assert_eq!(*game.resource::<tracks::ScreenFade>(), default());
        for camera in game.all::<CineCamera>() {
            prop_assert!(["a", "b", "spare"].contains(&game.get::<Name>(camera).as_str()));
            prop_assert_eq!((game.viewport(camera), *game.get::<Transform>(camera)), (None, Transform::IDENTITY));
        }
    }
}
