//! Takes over perspective, orthographic and 2D cameras alike.

use bevy::{camera::ScalingMode, prelude::*};
use bevy_director::{
    eval::{CameraSnapshot, Zoom},
    prelude::*,
    recipes::*,
};

use crate::support::{CameraKind::*, *};

fn game(kind: CameraKind) -> Game {
    let mut game = Game::new();
    game.use_camera(kind);
    game
}

fn heights(keys: &[(f32, f32)]) -> Lens {
    let keys = keys.iter().map(|&(time, height)| ScalarKey::at(time, height)).collect();
    Lens { fov: FovSpec::height(ScalarTrack { keys }), ..default() }
}

fn single(shot: Shot) -> SequenceAsset {
    SequenceAsset::single_shot("", shot)
}

fn lens_of(game: &Game, camera: Entity) -> String {
    format!("{:?}", game.get::<Projection>(camera))
}

#[track_caller]
fn assert_close(actual: f32, expected: f32) {
    assert!((actual / expected - 1.0).abs() < 2e-3, "{actual} is not {expected}");
}

const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -20.0);

#[test]
fn a_take_blends_in_pans_rolls_and_glides_home_with_the_games_own_projection() {
    for kind in CameraKind::ALL {
        let mut game = game(kind);
        let own = lens_of(&game, game.camera);
        let shot = Shot {
            roll_deg: constant(90.0),
            ..slide(0.0, 4.0, 100.0).blend_in(1.0, EaseFunction::Linear)
        };
        game.play(SequenceAsset { blend_out: linear(1.0), ..single(shot) });
        assert_near(game.eye(), HOME);
        assert_eq!(
            (game.has::<Camera2d>(game.filming()), game.has::<Camera3d>(game.filming())),
            (kind == Flat, kind != Flat)
        );
        game.run(0.5);
        assert_close(game.eye().x, HOME.x.midpoint(100.5));
        game.run(1.5);
        assert_near(game.eye().with_z(0.0), Vec3::X * 102.0);
        assert_near(*game.view().right(), Vec3::Y);
        assert_eq!(lens_of(&game, game.filming()), own, "{kind:?}");
        game.run(2.5);
        assert_eq!(game.phase(), DirectorPhase::Handback);
        assert_close(game.eye().x, HOME.x.midpoint(104.0));
        game.run(0.75);
        assert_eq!(
            (game.phase(), game.all::<Camera>().len(), lens_of(&game, game.camera)),
            (DirectorPhase::Idle, 1, own)
        );
    }
}

#[test]
fn a_height_holds_in_any_scaling_mode_window_and_letterbox_and_zooms_by_ratio() {
    let modes = [
        ScalingMode::WindowSize,
        ScalingMode::FixedHorizontal { viewport_width: 32.0 },
        ScalingMode::AutoMin { min_width: 16.0, min_height: 16.0 },
        ScalingMode::AutoMax { max_width: 64.0, max_height: 9.0 },
    ];
    for (kind, mode) in CameraKind::ALL.into_iter().flat_map(|kind| modes.map(|mode| (kind, mode)))
    {
        let mut game = game(kind);
        if let Projection::Orthographic(lens) = &mut *game.get_mut::<Projection>(game.camera) {
            lens.scaling_mode = mode;
        }
        game.play(SequenceAsset {
            aspect: Some(2.5),
            ..single(slide(0.0, 4.0, 0.0).lens(heights(&[(0.0, 10.0), (4.0, 1000.0)])))
        });
        game.run(2.0);
        assert_close(game.height_at(AHEAD), 100.0);
        game.resize(500, 900);
        game.run(0.875);
        assert_close(game.height_at(AHEAD), 316.2);
        assert!(
            kind == Perspective || lens_of(&game, game.filming()).contains(&format!("{mode:?}"))
        );
    }
}

#[test]
fn blends_between_heights_go_by_ratio_and_home_to_the_games_latest_zoom() {
    for (kind, own) in [(Orthographic, 20.0), (Flat, 360.0)] {
        let mut game = game(kind);
        let shot = slide(0.0, 2.0, 0.0)
            .lens(heights(&[(0.0, own * 9.0)]))
            .blend_in(1.0, EaseFunction::Linear);
        game.play(SequenceAsset { blend_out: linear(1.0), ..single(shot) });
        game.run(0.5);
        assert_close(game.height_at(AHEAD), own * 3.0);
        let zoom_in = |mut projection: Single<&mut Projection>| {
            let Projection::Orthographic(lens) = &mut **projection else { panic!() };
            lens.scale /= 9.0;
        };
        game.app.add_systems(Update, zoom_in.run_if(run_once));
        game.run(2.0);
        assert_close(game.height_at(AHEAD), own);
    }
}

#[test]
fn between_perspective_and_orthographic_the_subject_keeps_its_size_and_its_place() {
    let subject = Vec3::new(HOME.x, HOME.y, HOME.z - 12.0);
    for kind in [Perspective, Orthographic] {
        let mut game = game(kind);
        let size = game.height_at(subject);
        let (lens, range) = match kind {
            Perspective => (heights(&[(0.0, size)]), 30.0),
            _ => (
                Lens { fov: FovSpec::VerticalFovDeg(ScalarTrack::constant(90.0)), ..default() },
                size / 2.0,
            ),
        };
        let key = Key::at(0.0).pos(subject + Vec3::new(0.6, 0.0, 0.8) * range);
        let shot = Shot::keys(0.0, 5.0, [key])
            .look(Look::At { target: TargetRef::Point(subject), damping: None });
        game.play(SequenceAsset {
            blend_out: linear(4.0),
            ..single(shot.lens(lens).blend_in(4.0, EaseFunction::SmoothStep))
        });
        let mut projections = Vec::new();
        while game.phase() != DirectorPhase::Idle {
            assert_close(game.height_at(subject), size);
            assert!(game.on_screen(subject).length() < 1e-3);
            projections.push(lens_of(&game, game.filming()).starts_with("Persp"));
            game.step();
        }
        projections.dedup();
        assert!(projections.len() >= 2);
    }
}

#[test]
fn a_2d_camera_goes_to_what_it_looks_at_and_an_angle_magnifies() {
    let mut game = game(Flat);
    let bat = game.spawn_named("bat", [300.0, 40.0, 7.0]);
    let lens = Lens { fov: FovSpec::VerticalFovDeg(ScalarTrack::constant(90.0)), ..default() };
    game.play(single(
        slide(0.0, 4.0, 0.0).look(Look::At { target: entity("bat"), damping: None }).lens(lens),
    ));
    game.get_mut::<Transform>(bat).translation.x = -50.0;
    game.step();
    assert_eq!(game.view(), Transform::from_xyz(-50.0, 40.0, HOME.z));
    assert_close(game.height_at(AHEAD), 360.0 / 22.5_f32.to_radians().tan());
}

#[test]
fn a_shake_moves_the_picture_as_far_on_any_camera_and_never_skews_a_flat_one() {
    let [deep, isometric, flat] = CameraKind::ALL.map(|kind| {
        let mut game = game(kind);
        let still = Shot::keys(0.0, 4.0, [Key::at(0.0).rot(Quat::IDENTITY)]);
        game.play(single(Shot {
            shake: Some(Shake { amplitude_deg: 2.0, pos_amplitude: 0.0, ..default() }),
            ..still
        }));
        game.run(0.75);
        assert!(kind == Perspective || game.view().forward().z < -0.999_999);
        game.on_screen(AHEAD)
    });
    assert!(
        deep.length() > 0.01
            && deep.distance(flat) < deep.length() * 0.1
            && flat.distance(isometric) < 1e-4,
        "{deep} {flat}"
    );
}

#[test]
fn a_cine_camera_of_another_projection_gets_its_own_back_and_a_3d_games_menu_is_not_filmed() {
    let mut game = game(Perspective);
    let crane = game.spawn_cine(Name::new("crane"));
    let own = lens_of(&game, crane);
    game.play(single(slide(0.0, 1.0, 0.0).lens(heights(&[(0.0, 7.0)])).camera("crane")));
    assert_close(game.height_at(AHEAD), 7.0);
    game.run(1.5);
    assert_eq!(lens_of(&game, crane), own);

    let mut game = Game::new();
    game.despawn(game.camera);
    game.spawn(Camera2d);
    game.spawn(Mesh3d::default());
    game.play(slider(1.0));
    assert!(game.has::<Camera3d>(game.filming()));
}

#[test]
fn each_recipe_keeps_a_spinning_sprite_in_an_upright_picture() {
    for (kind, &recipe) in [Orthographic, Flat]
        .into_iter()
        .flat_map(|kind| Recipe::ALL.iter().map(move |it| (kind, it)))
    {
        let mut game = game(kind);
        let [hero, other] = [("hero", 40.0), ("other", 46.0)]
            .map(|(name, x)| game.spawn_named(name, [x, 9.0, 0.0]));
        let [subject, other] =
            [hero, other].map(|entity| Subject::of(game.world(), entity).unwrap());
        let rotation =
            if kind == Flat { default() } else { Quat::from_euler(EulerRot::YXZ, 0.8, -0.6, 0.0) };
        let view = CameraSnapshot { rotation, ..default() }.with_zoom(Zoom::Height(20.0));
        game.play(single(recipe.shot_for(&view, &subject, Some(&other), 2.0)));
        game.get_mut::<Transform>(hero).rotate_z(1.0);
        game.run(1.0 + f32::from(recipe != Recipe::Orbit) * 0.875);
        assert!(game.on_screen([40.0, 9.0, 0.0]).abs().max_element() < 0.8, "{recipe:?}");
        assert!(!recipe.takes_two() || game.on_screen([46.0, 9.0, 0.0]).abs().max_element() < 0.8);
        assert!(
            game.view().rotation.angle_between(rotation) < 0.01
                && lens_of(&game, game.filming()).starts_with("Ortho")
        );
    }
}
