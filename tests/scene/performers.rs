//! Cues on a real `AnimationPlayer`.

use bevy::{
    animation::{AnimatedBy, AnimationEvent, AnimationTargetId, animated_field},
    gltf::GltfPlugin,
    math::curve::ConstantCurve,
    mesh::morph::MorphWeights,
    prelude::*,
    world_serialization::WorldSerializationPlugin,
};
use bevy_director::{prelude::*, *};

use crate::{place, support::*};

fn bone_id() -> AnimationTargetId {
    AnimationTargetId::from_name(&Name::new("bone"))
}

/// Two seconds in which the bone goes from `from` by one `step` a second.
fn clip(game: &mut Game, from: Vec3, step: Vec3) -> Handle<AnimationClip> {
    let curve = AnimatableKeyframeCurve::new([(0.0, from), (2.0, from + step * 2.0)]).unwrap();
    let mut clip = AnimationClip::default();
    clip.add_curve_to_target(
        bone_id(),
        AnimatableCurve::new(animated_field!(Transform::translation), curve),
    );
    game.world().resource_mut::<Assets<AnimationClip>>().add(clip)
}

/// A game with a hero whose player is a child. Gives the player and the bone, which rests at z = 1.
fn cast() -> (Game, Entity, Entity) {
    let mut game = Game::with(|app| _ = app.add_plugins((AnimationPlugin, PerformersPlugin)));
    let clips = [
        ("right", clip(&mut game, Vec3::ZERO, Vec3::X)),
        ("up", clip(&mut game, Vec3::ZERO, Vec3::Y)),
    ];
    let hero = game.spawn((Name::new("hero"), Transform::default(), Repertoire::from_iter(clips)));
    let player = game.spawn((AnimationPlayer::default(), Transform::default(), ChildOf(hero)));
    let bone = game.spawn((
        bone_id(),
        AnimatedBy(player),
        Transform::from_translation(Vec3::Z),
        ChildOf(player),
    ));
    (game, player, bone)
}

fn cued(cues: impl Into<Vec<ActorCue>>) -> SequenceAsset {
    SequenceAsset {
        actors: vec![ActorTrack { cues: cues.into(), ..ActorTrack::entity("hero") }],
        ..slider(8.0)
    }
}

#[test]
fn time_and_speed_follow_the_playhead_from_the_first_frame_and_the_actor_is_given_back() {
    let (mut game, player, bone) = cast();
    game.play_with(
        cued([ActorCue::at(0.0, 4.0, "right").speed(2.0)]),
        PlayOptions { start_at: Some(0.25), ..default() },
    );
    assert_near(place(&game, bone), Vec3::X * 0.5);
    game.step();
    assert_near(place(&game, bone), Vec3::X * 0.75);
    for (t, expected) in [(1.5, Vec3::X), (5.0, Vec3::Z), (0.125, Vec3::X * 0.25)] {
        game.seek(t);
        assert_near(place(&game, bone), expected);
    }
    game.stop();
    assert_eq!((place(&game, bone), game.has::<AnimationGraphHandle>(player)), (Vec3::Z, false));
}

#[test]
fn weights_fade_from_the_rest_pose_and_between_cues_even_of_one_clip() {
    let (mut game, _, bone) = cast();
    let cues = [
        ActorCue::at(0.0, 2.0, "right").fades(1.0, 1.0),
        ActorCue::at(1.0, 2.0, "up").fades(1.0, 1.0),
        ActorCue::at(2.0, 2.0, "up").fades(1.0, 0.0),
    ];
    game.play(cued(cues));
    for (t, expected) in [(0.5, [0.25, 0.0, 0.5]), (1.5, [0.75, 0.25, 0.0]), (2.5, [0.0, 1.0, 0.0])]
    {
        game.seek(t);
        assert_near(place(&game, bone), expected);
    }
}

#[test]
fn the_games_own_animation_runs_on_underneath() {
    let (mut game, player, bone) = cast();
    let (graph, node) = AnimationGraph::from_clip(clip(&mut game, Vec3::Z * 8.0, Vec3::ZERO));
    let graph = game.world().resource_mut::<Assets<AnimationGraph>>().add(graph);
    game.insert(player, AnimationGraphHandle(graph.clone()));
    game.get_mut::<AnimationPlayer>(player).play(node).repeat().set_weight(0.3);
    game.play(cued([ActorCue::at(0.0, 4.0, "right").fades(2.0, 0.0)]));
    game.run(1.0);
    assert_near(place(&game, bone), [0.5, 0.0, 4.0]);
    let playing: Vec<_> = game
        .get::<AnimationPlayer>(player)
        .playing_animations()
        .map(|(node, own)| (*node, own.weight()))
        .collect();
    assert_eq!((playing, &game.get::<AnimationGraphHandle>(player).0), (vec![(node, 0.3)], &graph));
    game.skip();
    assert_near(place(&game, bone), Vec3::Z * 8.0);
}

#[test]
fn a_missing_clip_is_one_warning_and_a_vanishing_actor_is_harmless() {
    let (mut game, player, _) = cast();
    let log = logs::during(|| {
        game.play(cued([ActorCue::at(0.0, 4.0, "dance"), ActorCue::at(0.0, 4.0, "up")]));
        game.run(1.0);
        game.despawn(game.get::<ChildOf>(player).parent());
        game.run(1.0);
    });
    assert_eq!(log, ["\"hero\" cannot play \"dance\": it has no clip of that name"]);
}

/// A game with `hero.gltf`, whose clip "jump" lifts its bone by 3 m a second.
fn with_gltf() -> (Game, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let numbers = [0.0_f32, 2.0, 0.0, 0.0, 0.0, 0.0, 6.0, 0.0];
    std::fs::write(folder.path().join("hero.bin"), numbers.map(f32::to_le_bytes).concat()).unwrap();
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "bone"}],
        "buffers": [{"uri": "hero.bin", "byteLength": 32}],
        "bufferViews": [{"buffer": 0, "byteLength": 8}, {"buffer": 0, "byteOffset": 8, "byteLength": 24}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [2]},
            {"bufferView": 1, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "animations": [{"name": "jump", "samplers": [{"input": 0, "output": 1}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]}"#;
    std::fs::write(folder.path().join("hero.gltf"), gltf).unwrap();
    let game = Game::in_folder(folder.path(), |app| {
        app.add_plugins((
            AnimationPlugin,
            WorldSerializationPlugin,
            GltfPlugin::default(),
            PerformersPlugin,
        ));
    });
    (game, folder)
}

#[test]
fn clips_are_found_by_name_in_the_actors_own_gltf() {
    let (mut game, _folder) = with_gltf();
    let gltf: Handle<Gltf> = game.resource::<AssetServer>().load("hero.gltf");
    game.wait_for(|game| game.resource::<AssetServer>().is_loaded_with_dependencies(&gltf));
    let scene = game.resource::<Assets<Gltf>>().get(&gltf).unwrap().scenes[0].clone();
    game.spawn((Name::new("hero"), WorldAssetRoot(scene)));
    game.wait_for(|game| !game.all::<AnimatedBy>().is_empty());
    let bone = game.all::<AnimatedBy>()[0];
    game.play_with(
        cued([ActorCue::at(0.0, 4.0, "jump")]),
        PlayOptions { start_at: Some(1.0), ..default() },
    );
    assert_eq!(place(&game, bone), Vec3::Y * 3.0);
    game.run(0.5);
    assert_eq!(place(&game, bone), Vec3::Y * 4.5);
}

#[test]
fn an_actor_stays_posed_from_one_queued_take_into_the_next() {
    let (mut game, _, bone) = cast();
    let short = game.add(SequenceAsset {
        shots: vec![slide(0.0, 0.5, 0.0)],
        ..cued([ActorCue::at(0.0, 0.5, "right")])
    });
    game.command(|commands| (0..2).for_each(|_| commands.queue_sequence(short.clone())));
    for _ in 0..9 {
        game.step();
        assert_eq!(place(&game, bone).z, 0.0, "the rest pose is at z = 1");
    }
}

#[test]
fn a_take_without_the_camera_animates_its_actor_and_yields_to_the_cutscene() {
    let (mut game, player, bone) = cast();
    let take = game.spawn_player(cued([ActorCue::at(0.0, 8.0, "right")]));
    game.run(0.5 + FRAME);
    assert_near(place(&game, bone), Vec3::X * 0.5);
    game.play(cued([ActorCue::at(0.0, 8.0, "up")]));
    game.run(0.5);
    assert_near(place(&game, bone), Vec3::Y * 0.5);
    game.stop();
    assert_near(place(&game, bone), Vec3::X * 1.25);
    game.despawn(take);
    game.step();
    assert_eq!((place(&game, bone), game.has::<AnimationGraphHandle>(player)), (Vec3::Z, false));
}

/// Gives `player` a graph that has `clip` under a blend node, and plays it.
fn play_own(game: &mut Game, player: Entity, clip: Handle<AnimationClip>) {
    let mut graph = AnimationGraph::new();
    let blend = graph.add_blend(0.7, graph.root);
    let node = graph.add_clip(clip, 0.4, blend);
    let graph = game.world().resource_mut::<Assets<AnimationGraph>>().add(graph);
    game.insert(player, AnimationGraphHandle(graph));
    game.get_mut::<AnimationPlayer>(player).play(node).repeat();
}

#[test]
fn a_fade_is_even_over_a_blend_node_and_on_a_bone_that_the_game_leaves_still() {
    for (moves_bone, under) in [(true, 8.0), (false, 1.0)] {
        let (mut game, player, bone) = cast();
        let own = match moves_bone {
            true => clip(&mut game, Vec3::Z * 8.0, Vec3::ZERO),
            false => game.world().add_asset(AnimationClip::default()),
        };
        play_own(&mut game, player, own);
        game.play(cued([ActorCue::at(0.0, 4.0, "right").fades(2.0, 0.0)]));
        for frame in 1..=16 {
            game.step();
            let t = frame as f32 * FRAME;
            assert_near(place(&game, bone), (Vec3::Z * under).lerp(Vec3::X * t, t / 2.0));
        }
    }
}

fn give_clip(game: &mut Game, player: Entity, name: &str, clip: AnimationClip) {
    let (hero, clip) = (game.get::<ChildOf>(player).parent(), game.world().add_asset(clip));
    game.insert(hero, Repertoire::default().with(name, clip));
}

#[test]
fn morph_weights_fade_are_restored_and_follow_a_voice() {
    let (mut game, player, face) = cast();
    game.insert(
        face,
        (MorphWeights::new(vec![0.2, 0.0], None).unwrap(), dialogue::Mouth::morph_target(1)),
    );
    let mut smile = AnimationClip::default();
    smile.add_curve_to_target(
        bone_id(),
        WeightsCurve(ConstantCurve::new(Interval::UNIT, vec![1.0, 0.0])),
    );
    give_clip(&mut game, player, "smile", smile);
    let line = Track::of().on("hero").clip(1.0, 1.0, dialogue::Line::new("Good evening")).build();
    game.play(SequenceAsset {
        tracks: vec![line],
        ..cued([ActorCue::at(0.0, 4.0, "smile").fades(1.0, 0.0)])
    });
    let weights =
        |game: &Game| Vec2::from_slice(game.get::<MorphWeights>(face).weights()).extend(0.0);
    game.run(0.5);
    assert_near(weights(&game), [0.6, 0.0, 0.0]);
    game.run(0.625);
    assert_near(weights(&game), [1.0, 0.8, 0.0]);
    game.stop();
    assert_near(weights(&game), [0.2, 0.0, 0.0]);
}

#[derive(AnimationEvent, Clone)]
struct Footstep(char);

#[derive(Resource, Default)]
struct Footsteps(String);

#[test]
fn a_clips_events_fire_once_in_play_through_its_repeats_and_never_on_a_seek_or_a_skip() {
    let (mut game, player, _) = cast();
    let mut walk = AnimationClip::default();
    walk.set_duration(1.0);
    walk.add_event(0.0, Footstep('a'));
    walk.add_event_to_target(bone_id(), 0.5, Footstep('b'));
    walk.add_event(0.95, Footstep('c'));
    give_clip(&mut game, player, "walk", walk);
    game.world().init_resource::<Footsteps>();
    game.world().add_observer(|step: On<Footstep>, mut all: ResMut<Footsteps>| all.0.push(step.0));
    let heard = |game: &mut Game| {
        let mut steps: Vec<_> =
            std::mem::take(&mut game.world().resource_mut::<Footsteps>().0).chars().collect();
        steps.sort();
        String::from_iter(steps)
    };
    game.play(cued([ActorCue::at(0.0, 7.0, "walk")]));
    (0..8).for_each(|_| game.step_by(0.3));
    assert_eq!(heard(&mut game), "aaabbcc");
    [5.4, 0.2, 3.6].into_iter().for_each(|t| game.seek(t));
    game.step_by(0.0);
    game.skip();
    assert_eq!(heard(&mut game), "");
}

#[test]
fn a_gaze_lies_over_the_animation_and_a_prop_has_no_lag_behind_it() {
    let (mut game, _, bone) = cast();
    game.insert(bone, Name::new("head"));
    let hat = game.spawn_named("hat", Vec3::ZERO);
    let tracks = vec![
        Track::of()
            .on("hat")
            .clip(0.0, 4.0, tracks::Attach::to("hero/head").offset(Vec3::NEG_Z))
            .build(),
        Track::of()
            .on("hero")
            .clip(0.0, 4.0, tracks::Gaze::at(TargetRef::Point(Vec3::Z * -3.0)))
            .build(),
    ];
    game.play(SequenceAsset { tracks, ..cued([ActorCue::at(0.0, 4.0, "right")]) });
    for _ in 0..12 {
        game.step();
        let head = place(&game, bone);
        assert_near(place(&game, hat), head.move_towards(Vec3::Z * -3.0, 1.0));
    }
}

#[test]
fn a_gltf_actor_needs_no_handle_and_is_not_respawned_and_a_spawned_one_acts_in_its_first_frame() {
    let (mut game, _folder) = with_gltf();
    let scene = game.resource::<AssetServer>().load("hero.gltf#Scene0");
    let hero = game.spawn_named("hero", Vec3::ZERO);
    game.spawn((WorldAssetRoot(scene), ChildOf(hero)));
    game.wait_for(|game| {
        !game.all::<AnimatedBy>().is_empty() && game.resource::<Assets<Gltf>>().is_empty()
    });
    let bone = game.all::<AnimatedBy>()[0];
    let mut sequence = cued([ActorCue::at(0.0, 4.0, "jump")]);
    sequence.actors.push(ActorTrack::entity("twin").cue(ActorCue::at(1.0, 4.0, "jump")));
    sequence.tracks.push(
        Track::of().on("twin").clip(1.5, 1.0, tracks::SpawnEntity::scene("hero.gltf")).build(),
    );
    game.play_with(sequence, PlayOptions { start_at: Some(1.0), ..default() });
    game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    assert_eq!(place(&game, bone), Vec3::Y * 3.0);
    game.run(0.5);
    let heights: Vec<_> =
        game.all::<AnimatedBy>().into_iter().map(|bone| place(&game, bone).y).collect();
    assert_eq!(heights, [4.5, 1.5]);
    game.run(1.0);
    assert_eq!(game.all::<AnimatedBy>(), [bone]);
}
