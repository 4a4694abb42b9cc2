//! Virtual cameras: selection and transitions.

use bevy::{ecs::entity_disabling::Disabled, post_process::effect_stack::Vignette, prelude::*};
use bevy_director::{prelude::*, virtual_camera::*};
use proptest::prelude::*;

use crate::{
    cost::{Allocated, count_allocations},
    support::*,
};

pub fn directed_by(director: CameraDirector) -> Game {
    let mut game = Game::with(|app| count_allocations(app.add_plugins(VirtualCameraPlugin)));
    game.insert(game.camera, director);
    game
}

const fn even(secs: f32) -> Transition {
    Transition::blend(secs, EaseFunction::Linear)
}

fn directed() -> Game {
    directed_by(CameraDirector::default().transition(even(1.0)))
}

fn at_x(game: &mut Game, priority: f32, x: f32) -> Entity {
    game.spawn((VirtualCamera::new(priority), Transform::from_xyz(x, 0.0, 0.0)))
}

fn changes(game: &mut Game) -> Vec<(Option<Entity>, f32)> {
    game.world()
        .resource_mut::<Messages<CameraChanged>>()
        .drain()
        .map(|change| (change.to, change.secs))
        .collect()
}

#[test]
fn the_default_is_a_cut_to_the_first_and_an_eased_second_to_the_next() {
    let mut game = directed_by(default());
    let first = at_x(&mut game, 0.0, 10.0);
    game.step();
    assert_eq!((game.eye().x, changes(&mut game)), (10.0, vec![(Some(first), 0.0)]));
    at_x(&mut game, 1.0, 42.0);
    for x in [15.0, 26.0, 37.0, 42.0] {
        game.run(0.25);
        assert_eq!((game.eye().x, game.phase()), (x, DirectorPhase::Idle));
    }
}

#[test]
fn a_transition_is_looked_up_in_order() {
    for (given, secs) in [(3, 4.0), (2, 3.0), (1, 2.0), (0, 1.0)] {
        let mut game = directed();
        let (from, to) = (at_x(&mut game, 1.0, 0.0), at_x(&mut game, 0.0, 0.0));
        (given >= 1).then(|| game.insert(from, Transitions::default().leave(even(2.0))));
        (given >= 2).then(|| game.insert(to, Transitions::default().enter(even(3.0))));
        game.get_mut::<CameraDirector>(game.camera).set_rule(
            from,
            to,
            (given >= 3).then_some(even(4.0)),
        );
        game.step();
        game.despawn(from);
        game.step();
        assert_eq!(changes(&mut game).last(), Some(&(Some(to), secs)));
    }
}

#[test]
fn going_straight_back_takes_as_long_as_was_spent() {
    let mut game = directed();
    at_x(&mut game, 0.0, 0.0);
    game.step();
    let other = at_x(&mut game, 1.0, 8.0);
    game.run(0.5);
    game.insert(other, DisabledCamera);
    game.run(0.25);
    assert_eq!(game.eye().x, 2.0);
    game.world().entity_mut(other).remove::<DisabledCamera>();
    game.step();
    assert_eq!((game.eye().x, changes(&mut game).last().unwrap().1), (3.0, 0.75));
}

#[test]
fn the_outgoing_camera_moves_on_unless_it_is_frozen_or_gone() {
    for (transition, is_despawned, x) in
        [(even(1.0), false, 50.0), (even(1.0).frozen(), false, 0.0), (even(1.0), true, 0.0)]
    {
        let mut game = directed_by(CameraDirector::default().transition(transition));
        let outgoing = at_x(&mut game, 0.0, 0.0);
        game.step();
        at_x(&mut game, 1.0, 0.0);
        game.step();
        game.get_mut::<Transform>(outgoing).translation.x = 100.0;
        is_despawned.then(|| game.despawn(outgoing));
        game.run(0.375);
        assert_eq!(game.eye().x, x);
    }
}

#[test]
fn a_half_turn_stays_level_and_on_one_side_and_an_arc_keeps_its_distance() {
    for transition in [even(2.0), even(2.0).arc()] {
        let mut game = directed_by(CameraDirector::default().transition(transition));
        let target = game.spawn(Transform::default());
        game.spawn((VirtualCamera::new(0.0), Orbit::new(target, 5.0).angles(0.0, 40.0)));
        game.step();
        let opposite =
            game.spawn((VirtualCamera::new(1.0), Orbit::new(target, 5.0).angles(179.0, 40.0)));
        for frame in 0..16 {
            game.get_mut::<Orbit>(opposite).yaw_deg = [179.0, -179.0][frame % 2];
            let before = game.view();
            game.step();
            assert!(
                game.view().rotation.angle_between(before.rotation) < 0.25
                    && game.view().right().y.abs() < 1e-4
            );
            if transition.is_arc {
                assert_near(game.eye() + game.view().forward() * 5.0, Vec3::ZERO);
            }
        }
    }
}

#[test]
fn with_all_disabled_it_falls_back_and_with_none_it_lets_go() {
    let mut game = directed();
    let only = game.spawn((
        VirtualCamera::new(0.0),
        CameraLens::new(&Lens {
            vignette: constant(0.8),
            fov: FovSpec::VerticalFovDeg(ScalarTrack::constant(25.0)),
            ..default()
        }),
    ));
    game.step();
    game.insert(only, Disabled);
    game.run(0.5);
    assert_near(game.eye(), HOME / 2.0);
    approx::assert_abs_diff_eq!(
        [game.fov(game.camera).to_degrees(), game.get::<Vignette>(game.camera).intensity][..],
        [35.0, 0.4],
        epsilon = 1e-4
    );
    game.despawn(only);
    game.get_mut::<Transform>(game.camera).translation = Vec3::ONE;
    game.step();
    assert_eq!(
        (game.eye(), game.fov(game.camera), game.has::<Vignette>(game.camera)),
        (Vec3::ONE, 45_f32.to_radians(), false)
    );
}

#[test]
fn a_group_competes_as_one_and_a_cycle_is_refused() {
    let mut game = directed_by(CameraDirector::default().transition(Transition::CUT));
    at_x(&mut game, 5.0, 1.0);
    let group =
        game.spawn((VirtualCamera::new(6.0), CameraDirector::default().transition(even(1.0))));
    game.step();
    assert_eq!(game.eye().x, 1.0, "an empty group is passed over");
    for (priority, x, secs, seen) in [(-9.0, 10.0, FRAME, 10.0), (99.0, 20.0, 0.5, 15.0)] {
        game.spawn((
            VirtualCamera::new(priority),
            Transform::from_xyz(x, 0.0, 0.0),
            Serves::only([group]),
        ));
        game.run(secs);
        assert_eq!(game.eye().x, seen);
    }
    let inner =
        game.spawn((VirtualCamera::new(0.0), CameraDirector::default(), Serves::only([group])));
    game.insert(group, Serves::only([game.camera, inner]));
    let warnings = logs::during(|| game.run(1.0));
    assert!(matches!(&warnings[..], [only] if only.contains("cycle")), "{warnings:?}");
    assert_eq!(game.eye().x, 20.0);
    game.insert(group, VirtualCamera::new(4.0));
    game.step();
    assert_eq!(game.eye().x, 1.0);
    game.world().entity_mut(group).remove::<VirtualCamera>();
    game.step();
    assert_eq!(
        *game.get::<Transform>(group),
        Transform::IDENTITY,
        "a withdrawn group is no camera"
    );
}

#[test]
fn each_player_has_a_director_and_one_camera_can_serve_both() {
    let mut game = directed();
    let second = game.spawn((
        Camera3d::default(),
        Camera { order: 1, ..default() },
        CameraDirector::default(),
    ));
    for (director, x) in [(game.camera, 1.0), (second, 2.0)] {
        game.spawn((
            VirtualCamera::new(0.0),
            Transform::from_xyz(x, 0.0, 0.0),
            Serves::only([director]),
        ));
    }
    let both = |game: &Game| {
        [game.camera, second].map(|camera| game.get::<Transform>(camera).translation.x)
    };
    game.step();
    assert_eq!(both(&game), [1.0, 2.0]);
    at_x(&mut game, 1.0, 3.0);
    game.run(1.0);
    assert_eq!(both(&game), [3.0, 3.0]);
}

#[test]
fn a_cutscene_blends_from_it_cuts_to_a_named_one_and_glides_back() {
    for through_gameplay_camera in [false, true] {
        let mut game = directed();
        let live = at_x(&mut game, 0.0, 100.0);
        game.spawn((
            Name::new("boss"),
            VirtualCamera::new(-1.0),
            Transform::from_xyz(7.0, 0.0, 0.0),
            CameraLens::fov_deg(20.0),
        ));
        let shots = vec![
            slide(0.0, 1.0, 0.0).blend_in(1.0, EaseFunction::Linear),
            Shot::held(1.0, 1.0).camera("boss"),
        ];
        game.play_with(
            SequenceAsset { shots, blend_out: linear(1.0), ..default() },
            PlayOptions { through_gameplay_camera, ..default() },
        );
        assert_eq!(game.eye().x, 100.0);
        game.run(1.5);
        assert_eq!((game.eye().x, game.fov(game.filming())), (7.0, 20_f32.to_radians()));
        game.get_mut::<Transform>(live).translation.x = 27.0;
        game.run(1.0);
        assert_eq!(game.eye().x, 17.0);
        game.run(1.0);
        assert_eq!(
            (game.eye().x, game.fov(game.camera), game.phase()),
            (27.0, 45_f32.to_radians(), DirectorPhase::Idle)
        );
    }
}

#[test]
fn a_lens_neither_pops_into_a_shot_nor_snaps_after_the_way_home() {
    let mut game = directed_by(CameraDirector::default().transition(Transition::CUT));
    at_x(&mut game, 0.0, 0.0);
    let boss = game.spawn((
        Name::new("boss"),
        VirtualCamera::new(-1.0),
        CameraLens::new(&Lens { vignette: constant(0.8), ..default() }),
    ));
    let shots = vec![
        slide(0.0, 1.0, 0.0),
        Shot::held(1.0, 1.0).camera("boss").blend_in(1.0, EaseFunction::Linear),
    ];
    game.play_with(
        SequenceAsset { shots, blend_out: linear(1.0), ..default() },
        PlayOptions { through_gameplay_camera: true, ..default() },
    );
    game.run(1.25);
    assert_eq!(game.get::<Vignette>(game.camera).intensity, 0.2);
    game.run(0.75);
    game.insert(boss, (VirtualCamera::new(1.0), CameraLens::fov_deg(85.0)));
    game.run(0.5);
    approx::assert_abs_diff_eq!(game.fov(game.camera).to_degrees(), 65.0, epsilon = 1e-3);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut game = directed();
    game.app.set_sight_ray_cast(|_: In<SightRay>| Some(2.0));
    let target = game.spawn(Transform::default());
    game.spawn((
        VirtualCamera::new(0.0),
        Orbit::new(target, 5.0),
        ClearSight::default(),
        FeelsImpulses::default(),
    ));
    game.step();
    let rail = Dolly::through(&[Vec3::X, Vec3::Z]).tracking(target);
    game.spawn((
        VirtualCamera::new(1.0),
        rail,
        Aim::at(target),
        Handheld::new(&default()),
        CameraLens::fov_deg(30.0),
    ));
    game.world().write_message(Impulse::at(Vec3::ZERO, 50.0));
    game.run(0.375);
    assert!(game.get::<LiveCamera>(game.camera).is_blending);
    assert_eq!(game.resource::<Allocated>().0, 0);

    game.use_camera(CameraKind::Flat);
    game.insert(
        game.camera,
        (CameraDirector::default(), PixelSnap::with_art_pixel(1.0), PicksClearView::default()),
    );
    let limits = ViewLimits::polygon([Vec2::ZERO, Vec2::X * 4000.0, Vec2::Y * 4000.0]);
    game.spawn((
        VirtualCamera::new(2.0),
        Room::new(target, Rect::new(0.0, 0.0, 9.0, 9.0)),
        Follow2d::new(target),
        limits,
    ));
    game.play(slider(4.0));
    game.run(1.0);
    assert_eq!(game.resource::<Allocated>().0, 0);
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Give(i8),
    Disable,
    Enable,
    Withdraw,
    Despawn,
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn it_agrees_with_a_list_and_never_jumps(
        script in prop::collection::vec((0..5_usize, prop_oneof![4 => (-2..3_i8).prop_map(Change::Give), 4 => prop::sample::select(&[Change::Disable, Change::Enable, Change::Withdraw, Change::Despawn][..])], 0..6_u32), 40),
    ) {
        const DT: f32 = 1.0 / 32.0;
        let mut game = directed();
        // Five places within ten metres of the fallback, and the order in which they were given priorities.
        let place = |n: usize| Transform::from_translation(HOME + Vec3::X * 2.5 * n as f32).with_rotation(Quat::from_rotation_y(n as f32));
        let mut cameras: Vec<_> = (0..5).map(|n| game.spawn(place(n))).collect();
        let (mut given, mut disabled) = (Vec::<(usize, i8)>::new(), [false; 5]);
        game.step();
        for (n, change, frames) in script {
            given.retain(|(other, _)| *other != n || matches!(change, Change::Disable | Change::Enable));
            let mut camera = game.world().entity_mut(cameras[n]);
            match change {
                Change::Give(priority) => { camera.insert(VirtualCamera::new(priority.into())); given.push((n, priority)) }
                Change::Disable => { camera.insert(DisabledCamera); disabled[n] = true }
                Change::Enable => { camera.remove::<DisabledCamera>(); disabled[n] = false }
                Change::Withdraw => _ = camera.remove::<VirtualCamera>(),
                Change::Despawn => { camera.despawn(); (cameras[n], disabled[n]) = (game.spawn(place(n)), false) }
            }
            let winner = given.iter().filter(|(n, _)| !disabled[*n]).max_by_key(|(_, priority)| priority).map(|(n, _)| *n);
            for _ in 0..frames * frames {
                let before = game.view();
                game.step_by(DT.into());
                let live = *game.get::<LiveCamera>(game.camera);
                prop_assert_eq!(live.camera, winner.map(|n| cameras[n]));
                prop_assert!(game.eye().distance(before.translation) <= 10.0 * DT + 1e-3);
                prop_assert!(game.view().rotation.angle_between(before.rotation) <= 3.15 * DT + 2e-3);
                if let Some(n) = winner.filter(|_| !live.is_blending) {
                    assert_near(game.eye(), place(n).translation);
                }
            }
        }
    }
}
