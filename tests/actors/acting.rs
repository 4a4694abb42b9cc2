//! Walks, gazes, props and idles, on models with no set-up.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*};

use crate::{
    eye::*,
    support::{
        puppets::{glb::Keys, *},
        *,
    },
    *,
};

fn walking(secs: f32, walk: Walk) -> Track {
    Track::of().on("hero").clip(0.0, secs, walk).build()
}

/// A hero whose model is as it comes, turned, scaled or mirrored. Gives the way that it faces in the world.
fn hero(studio: &mut Studio, puppet: &Puppet, variant: usize) -> (Entity, Vec3) {
    let turn = Transform::from_rotation(Quat::from_rotation_y(2.0));
    let [outer, inner] = [
        [Transform::IDENTITY; 2],
        [turn.with_scale(Vec3::splat(1.5)), turn],
        [turn.with_scale(Vec3::new(-1.0, 1.0, 1.0)), Transform::IDENTITY],
        [Transform::IDENTITY, turn.with_scale(Vec3::new(1.0, 1.0, -1.0))],
    ][variant];
    let (hero, model) =
        (studio.spawn((Name::new("hero"), outer)), studio.cast("model", &puppet.file(), inner));
    studio.insert(model, ChildOf(hero));
    studio.step();
    (hero, studio.place(model).affine().transform_vector3(puppet.turn * Vec3::Z).normalize())
}

fn each_hero(check: impl Fn(&mut Studio, &Puppet, (Entity, Vec3), String)) {
    for (puppet, variant) in all().iter().flat_map(|puppet| (0..4).map(move |it| (puppet, it))) {
        let mut studio = Studio::new();
        let hero = hero(&mut studio, puppet, variant);
        check(&mut studio, puppet, hero, format!("{} {variant}", puppet.label));
    }
}

#[test]
fn every_rig_walks_forward_on_planted_feet_and_stays_on_its_entity() {
    each_hero(|studio, puppet, (hero, _), label| {
        let (goal, soles) = (Vec3::new(4.0, 0.0, -3.0), soles(studio, hero));
        assert_eq!(logs::during(|| studio.stage(6.0, [walking(5.0, Walk::to(goal))])), [""; 0]);
        studio.run(1.0);
        let slip = slip(studio, hero, &soles, 1.7);
        assert!(slip < 0.03, "{label} slips {slip} m/s");
        let place = |name: &str| studio.place(studio.part(hero, name)).translation();
        let toe = place(&puppet.limb(6, 0)) - place(&puppet.limb(5, 0));
        assert!(toe.xz().normalize().dot(goal.xz().normalize()) > 0.999, "{label}");
        assert!(
            place(puppet.trunk[0]).xz().distance(studio.place(hero).translation().xz()) < 0.01,
            "{label}"
        );
    });
}

#[test]
fn every_rig_turns_its_head_to_a_point() {
    each_hero(|studio, puppet, (hero, front), label| {
        let head = studio.part(hero, puppet.trunk[4]);
        let own = studio.place(head).affine().inverse().transform_vector3(front);
        let point = front * 4.0 + front.cross(Vec3::Y) * 5.0 + Vec3::Y * 4.0;
        studio.stage(
            2.0,
            [Track::of().on("hero").clip(0.0, 2.0, Gaze::at(TargetRef::Point(point))).build()],
        );
        studio.run(0.5);
        let head = studio.place(head);
        let degrees = head
            .affine()
            .transform_vector3(own)
            .angle_between(point - head.translation())
            .to_degrees();
        assert!(degrees < 0.5, "{label} looks {degrees} degrees off");
    });
}

#[test]
fn a_gaze_at_somebody_finds_their_face_and_not_the_mesh_called_head() {
    let mut studio = Studio::new();
    let hero = studio.cast("hero", &mixamo().file(), default());
    studio.cast("knight", &kaykit().file(), at(1.0, 2.0));
    let face = Face::of(&studio, hero, studio.part(hero, "mixamorig:Head"), Vec3::Z);
    studio.stage(2.0, [Track::of().on("hero").clip(0.0, 2.0, Gaze::at_entity("knight")).build()]);
    assert_near(face.front(&studio), Vec3::new(1.0, 0.0, 2.0).normalize());
}

#[test]
fn a_prop_is_held_in_the_right_hand_of_every_rig() {
    each_hero(|studio, puppet, (hero, _), label| {
        let key = studio.spawn_named("key", [9.0, 0.0, 0.0]);
        let held = Attach::to("hero/right_hand").then(AfterRide::Keep);
        studio.stage(1.0, [Track::of().on("key").clip(0.0, 0.5, held).build()]);
        let hand = studio.part(hero, &puppet.limb(2, 1));
        for _ in ["in the take", "after it"] {
            let parts = studio.family(hand);
            let fist =
                posed(studio, hero).into_iter().flat_map(|it| it.points.into_iter().zip(it.movers));
            let [min, max] = extent(fist.filter(|(_, mover)| parts.contains(mover)).map(|it| it.0));
            assert!(studio.place(key).translation().distance(min.midpoint(max)) < 0.02, "{label}");
            studio.run(1.5);
        }
        assert_eq!(studio.get::<ChildOf>(key).parent(), hand, "{label}");
    });
}

fn cued(game: &Game) -> Vec<(String, f32)> {
    game.resource::<ActiveActorCues>()
        .cues
        .iter()
        .map(|it| (it.cue.anim.clone(), it.weight))
        .collect()
}

#[test]
fn the_pace_chooses_between_walking_and_running() {
    for (metres, clip) in [(4.0, "Walking_A"), (14.0, "Running_A")] {
        let mut studio = Studio::new();
        let hero = studio.cast("hero", &kaykit().file(), default());
        let soles = soles(&studio, hero);
        studio.stage(5.0, [walking(4.0, Walk::to(Vec3::Z * metres))]);
        studio.run(1.0);
        assert_eq!(cued(&studio), [(clip.into(), 1.0)]);
        assert!(slip(&mut studio, hero, &soles, 1.5) < 0.1);
    }
}

#[test]
fn a_turn_on_the_spot_takes_steps() {
    let mut studio = Studio::new();
    let hero = studio.cast("hero", &kaykit().file(), default());
    let foot = studio.part(hero, "foot.l");
    studio.stage(
        2.0,
        [walking(1.0, Walk::default().facing(TargetRef::Point(Vec3::new(0.1, 0.0, -5.0))))],
    );
    let lift = |_| {
        studio.step();
        studio.place(foot).translation().y - 0.08
    };
    let lifts: Vec<_> = (0..10).map(lift).collect();
    assert!(lifts.iter().any(|it| *it > 0.03) && lifts[9].abs() < 1e-3, "{lifts:?}");
    assert!(studio.place(hero).back().dot(Vec3::NEG_Z) > 0.99);
}

#[test]
fn an_actor_on_whom_nothing_plays_idles_for_the_take_unless_the_game_has_posed_it() {
    let mut studio = Studio::new();
    let [hero, corpse] =
        ["hero", "corpse"].map(|name| studio.cast(name, &kaykit().file(), default()));
    let hips = studio.part(corpse, "hips");
    studio.get_mut::<Transform>(hips).translation.z += 0.5;
    let hands = [hero, corpse].map(|it| studio.part(it, "hand.l"));
    let are_lowered = |game: &Game| hands.map(|hand| game.place(hand).translation().y < 1.0);
    studio.stage(
        1.0,
        ["hero", "corpse"]
            .map(|name| Track::of().on(name).clip(0.5, 0.2, Stand::default()).build()),
    );
    assert_eq!((are_lowered(&studio), cued(&studio)), ([true, false], vec![]));
    studio.run(2.0);
    assert_eq!(are_lowered(&studio), [false, false]);
}

#[test]
fn a_walk_with_no_clip_says_so_once_and_a_crate_does_not() {
    let mut studio = Studio::new();
    studio.cast("hero", &Puppet { clips: [""; 3], ..mixamo() }.file(), default());
    studio.cast("crate", &floor(), Transform::from_scale(Vec3::splat(0.01)));
    let log = logs::during(|| {
        studio.stage(
            2.0,
            ["hero", "crate"]
                .map(|it| Track::of().on(it).clip(0.0, 2.0, Walk::to(Vec3::X)).build()),
        );
        studio.run(3.0);
    });
    assert!(
        matches!(&log[..], [only] if only.contains("\"hero\"") && only.contains("glides")),
        "{log:?}"
    );
}

#[test]
fn a_node_of_a_level_plays_that_files_clips_and_its_neighbour_keeps_still() {
    let (mut studio, mut level) = (Studio::new(), floor());
    for (name, x, puppet) in [("hero", 0.0, mixamo()), ("other", 3.0, kaykit())] {
        let mark = level.node(name, None, at(x, 0.0));
        puppet.add_to(&mut level, "Armature", Some(mark));
    }
    let root = studio.cast("level", &level, default());
    let (hero, other) = (studio.part(root, "hero"), studio.part(root, "other"));
    let points =
        |game: &Game| Vec::from_iter(posed(game, other).into_iter().flat_map(|it| it.points));
    let (before, soles) = (points(&studio), soles(&studio, hero));
    studio.stage(6.0, [walking(5.0, Walk::to(Vec3::Z * 4.0))]);
    studio.run(1.0);
    assert!(slip(&mut studio, hero, &soles, 1.5) < 0.03);
    assert_eq!(points(&studio), before);
}

#[test]
fn a_clip_moves_every_animated_root_of_its_model() {
    let (mut studio, mut gate) = (Studio::new(), Glb::default());
    let leaves = [("left", 1.0), ("right", -1.0)]
        .map(|(name, x)| (add_box(&mut gate, name, [x, 1.0, 0.0], [2.0; 3]), x));
    let swing = |(leaf, x): (usize, f32)| {
        (leaf, Keys::Rotation(vec![Quat::IDENTITY, Quat::from_rotation_y(x)]))
    };
    gate.clip("Open", 2.0, leaves.map(swing).into());
    let gate = studio.cast("gate", &gate, default());
    let mut scene = SequenceAsset::single_shot("open", Shot::held(0.0, 2.0));
    scene.actors.push(ActorTrack::entity("gate").cue(ActorCue::at(0.0, 2.0, "Open")));
    studio.begin(scene);
    studio.run(1.0);
    let yaws = ["left", "right"]
        .map(|it| studio.place(studio.part(gate, it)).rotation().to_scaled_axis().y);
    assert_near(Vec2::from(yaws).extend(0.0), [0.5, -0.5, 0.0]);
}

#[test]
fn an_extra_is_spawned_at_its_scale_and_walks_as_its_model_does() {
    let mut studio = Studio::new();
    let twin = studio.cast("extra", &mixamo().file(), at(9.0, 0.0));
    let soles = soles(&studio, twin);
    let spawn =
        Track::of().on("hero").clip(0.0, 6.0, SpawnEntity::scene("extra.glb").scaled(0.5)).build();
    studio.stage(6.0, [spawn, walking(5.0, Walk::to(Vec3::X * 2.0))]);
    studio.run(1.0);
    let mut named = studio.world().query::<(Entity, &Name)>();
    let (hero, _) = named.iter(studio.world()).find(|(_, name)| name.as_str() == "hero").unwrap();
    let [_, top] = extent(posed(&studio, hero).into_iter().flat_map(|it| it.points));
    assert!((top.y - HEIGHT / 2.0).abs() < 0.01);
    assert!(slip(&mut studio, hero, &soles, 1.5) < 0.03);
}

#[test]
fn a_scene_that_is_played_while_its_actor_loads_waits_for_the_model() {
    let mut studio = Studio::new();
    let twin = studio.cast("twin", &kaykit().file(), at(9.0, 0.0));
    let soles = soles(&studio, twin);
    studio.write("hero.glb", &kaykit().file());
    let scene = studio.scene("hero.glb");
    let hero = studio.spawn((Name::new("hero"), scene));
    studio.stage(6.0, [walking(5.0, Walk::to(Vec3::NEG_Z * 4.0))]);
    studio.run(1.0);
    assert!(slip(&mut studio, hero, &soles, 1.5) < 0.03);
}

#[test]
fn an_entity_wins_over_its_own_descendant_of_the_same_name() {
    let (mut studio, mut file) = (Studio::new(), Glb::default());
    add_box(&mut file, "key", Vec3::ZERO, [0.1; 3]);
    let model = studio.cast("model", &file, default());
    // Younger than its descendant.
    let key = studio.spawn_named("key", Vec3::ZERO);
    studio.insert(model, ChildOf(key));
    let log = logs::during(|| {
        studio.stage(1.0, [Track::of().on("key").clip(0.0, 0.5, Walk::to(Vec3::X)).build()]);
        studio.run(1.0);
    });
    assert_eq!((studio.place(key).translation(), log), (Vec3::X, vec![]));
}

#[test]
fn a_sprite_is_never_turned_edge_on() {
    let mut game = Game::new();
    let tilt = Quat::from_rotation_z(PI / 8.0);
    let hero = game.spawn((Name::new("hero"), Transform::from_rotation(tilt), Sprite::default()));
    let gaze = Track::of()
        .on("hero")
        .clip(0.0, 2.0, Gaze::at(TargetRef::Point(Vec3::NEG_X * 50.0)))
        .build();
    game.stage(2.0, [walking(1.0, Walk::to(Vec3::new(100.0, 40.0, 0.0))), gaze]);
    for _ in 0..20 {
        game.step();
        assert_eq!(game.get::<Transform>(hero).rotation, tilt);
    }
    assert_near(game.place(hero).translation(), [100.0, 40.0, 0.0]);
}
