//! A crowd on borrowed clips, beside Bevy's animation of one on its own. `DIRECTOR_CHARACTER` can name the glTF file that lends them.

use std::{path::PathBuf, time::Duration};

use bevy::{ecs::schedule::MultiThreadedExecutor, prelude::*, time::TimeUpdateStrategy};
use bevy_director::{actors::Character, prelude::*, tracks::Gaze};

use crate::{
    ratios::Ratios,
    support::{Game, models::game_in},
};

const CROWD: usize = 50;
const SECS: f32 = 1000.0;

/// `count` copies of the file that the environment's `variable` names, or else of the example's hero, and that file's name.
pub fn crowd_of(variable: &str, count: usize) -> (Game, Vec<Entity>, String) {
    let own = std::env::var_os(variable).map(PathBuf::from);
    let path = own.unwrap_or("assets/models/hero.glb".into()).canonicalize().unwrap();
    let (mut game, file) =
        (game_in(path.parent().unwrap()), path.file_name().unwrap().to_str().unwrap());
    let spawn =
        |n| game.spawn_model(&format!("actor {n}"), file, Transform::from_xyz(n as f32, 0.0, 0.0));
    let actors = (0..count).map(spawn).collect();
    (game, actors, file.into())
}

/// With the name of their walk, and their file as a cue would name it.
fn crowd() -> (Game, String, String) {
    let (mut game, actors, file) = crowd_of("DIRECTOR_CHARACTER", CROWD);
    let walk = Character::of(game.world(), actors[CROWD - 1]).walk().unwrap().clip().into();
    (game, walk, file)
}

fn animated() -> Game {
    let (mut game, walk, file) = crowd();
    let gltf: Handle<Gltf> = game.world().load_asset(file);
    game.wait_for(|game| game.resource::<Assets<Gltf>>().contains(&gltf));
    game.run(0.5);
    let clip = game.resource::<Assets<Gltf>>().get(&gltf).unwrap().named_animations[&*walk].clone();
    let (graph, node) = AnimationGraph::from_clip(clip);
    let graph = AnimationGraphHandle(game.world().add_asset(graph));
    for player in game.all::<AnimationPlayer>() {
        game.get_mut::<AnimationPlayer>(player).play(node).repeat();
        game.insert(player, graph.clone());
    }
    game
}

/// A clip that is named with its file is borrowed, even by the model that it was made for.
fn directed() -> Game {
    let (mut game, walk, file) = crowd();
    let mut scene = SequenceAsset::single_shot("crowd", Shot::held(0.0, SECS));
    for name in (0..CROWD).map(|n| format!("actor {n}")) {
        let gaze = Gaze::at(TargetRef::Point(Vec3::new(25.0, 3.0, 30.0)));
        scene.tracks.push(Track::of().on(&name).clip(0.0, SECS, gaze).build());
        scene.actors.push(ActorTrack::entity(name).cue(ActorCue::at(
            0.0,
            SECS,
            format!("{file}#{walk}"),
        )));
    }
    let scene = game.add(scene);
    game.command(|commands| commands.play_sequence(scene));
    game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    game
}

pub fn measure(ratios: &mut Ratios) {
    let [ours, bevys] =
        ["update, 50 on borrowed clips with gazes", "update, 50 on AnimationPlayers"];
    if !crate::ratios::is_wanted(ours) {
        return;
    }
    let running = |mut game: Game| {
        // As a game has it, so that Bevy animates on all cores.
        game.app.edit_schedule(PostUpdate, |it| _ = it.set_executor(MultiThreadedExecutor::new()));
        let pose = |game: &mut Game| {
            game.run(0.25);
            Vec::from_iter(game.all::<Transform>().into_iter().map(|it| *game.get::<Transform>(it)))
        };
        let moved = pose(&mut game).into_iter().zip(pose(&mut game)).filter(|(a, b)| a != b);
        assert!(moved.count() >= 4 * CROWD);
        game.world()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
        move || game.app.update()
    };
    ratios.time_in_turn([(ours, running(directed())), (bevys, running(animated()))]);
    ratios.compare(ours, bevys, 1.3);
}
