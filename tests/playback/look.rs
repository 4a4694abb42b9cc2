//! The game's look and state survive a take.

use bevy::{
    anti_alias::taa::TemporalAntiAliasing,
    camera::{Exposure, Hdr, Viewport, visibility::RenderLayers},
    core_pipeline::{prepass::MotionVectorPrepass, tonemapping::Tonemapping},
    light::Skybox,
    post_process::{bloom::Bloom, dof::DepthOfField, effect_stack::*, motion_blur::MotionBlur},
    prelude::*,
    render::view::ColorGrading,
};
use bevy_director::{player::CameraLook, prelude::*};

use crate::support::*;

#[derive(Component, Clone)]
struct FilmGrain;

#[derive(Component, Clone)]
struct PlayerController;

fn every_effect() -> SequenceAsset {
    let lens = Lens {
        focus: Some(FocusTrack::Distance(ScalarTrack::constant(3.0))),
        exposure_ev100: constant(12.0),
        vignette: constant(0.3),
        distortion: constant(0.2),
        aberration: constant(0.1),
        motion_blur: Some(default()),
        grading: Some(GradeTrack {
            exposure: constant(1.0),
            saturation: constant(0.5),
            ..default()
        }),
        ..default()
    };
    SequenceAsset {
        shots: vec![slide(0.0, 1.0, 0.0).lens(lens), slide(1.0, 1.0, 9.0)],
        ..default()
    }
}

#[test]
fn a_spawned_camera_looks_like_the_gameplay_camera() {
    let mut game =
        Game::with(|app| _ = app.insert_resource(CameraLook::default().with::<FilmGrain>()));
    let lens = PerspectiveProjection { near: 0.3, far: 55.0, ..default() };
    game.insert(
        game.camera,
        (Hdr, Msaa::Off, Tonemapping::Reinhard, Bloom::OLD_SCHOOL, RenderLayers::layer(3)),
    );
    game.insert(
        game.camera,
        (DistanceFog::default(), Skybox::default(), EnvironmentMapLight::default()),
    );
    game.insert(
        game.camera,
        (Projection::Perspective(lens), Exposure { ev100: 5.0 }, FilmGrain, PlayerController),
    );
    game.get_mut::<Camera>(game.camera).clear_color = Color::WHITE.into();
    game.play_on_copy(slider(1.0));

    let cine = game.filming();
    assert!(
        game.has::<Hdr>(cine) && game.has::<Skybox>(cine) && game.has::<EnvironmentMapLight>(cine)
    );
    assert!(game.has::<FilmGrain>(cine) && !game.has::<PlayerController>(cine));
    assert_eq!(
        (*game.get::<Msaa>(cine), *game.get::<Tonemapping>(cine)),
        (Msaa::Off, Tonemapping::Reinhard)
    );
    assert_eq!(game.get::<Bloom>(cine).intensity, Bloom::OLD_SCHOOL.intensity);
    assert_eq!(*game.get::<RenderLayers>(cine), RenderLayers::layer(3));
    assert_eq!(game.get::<Exposure>(cine).ev100, 5.0);
    assert!(
        matches!(game.get::<Camera>(cine).clear_color, ClearColorConfig::Custom(color) if color == Color::WHITE)
    );
    assert!(
        matches!(game.get(cine), Projection::Perspective(lens) if (lens.near, lens.far) == (0.3, 55.0))
    );

    game.get_mut::<DistanceFog>(game.camera).color = Color::BLACK;
    game.app.world_mut().entity_mut(game.camera).remove::<Skybox>();
    game.step();
    assert_eq!(game.get::<DistanceFog>(cine).color, Color::BLACK);
    assert!(!game.has::<Skybox>(cine));
}

#[test]
fn lens_tracks_drive_bevys_components_over_the_cameras_own() {
    let mut game = Game::new();
    let mut grading = ColorGrading::default();
    (grading.global.exposure, grading.global.post_saturation) = (0.5, 0.8);
    let cine = game.spawn_cine((grading, Vignette { intensity: 0.9, radius: 0.1, ..default() }));
    game.play(every_effect());
    game.run(0.5);
    assert_eq!(game.get::<DepthOfField>(cine).focal_distance, 3.0);
    assert_eq!(game.get::<Exposure>(cine).ev100, 12.0);
    assert_eq!(
        (game.get::<Vignette>(cine).intensity, game.get::<Vignette>(cine).radius),
        (0.3, 0.1)
    );
    assert_eq!(game.get::<LensDistortion>(cine).intensity, 0.2);
    assert_eq!(game.get::<ChromaticAberration>(cine).intensity, 0.1);
    assert_eq!(game.get::<MotionBlur>(cine).shutter_angle, 0.5);
    let global = &game.get::<ColorGrading>(cine).global;
    assert_eq!((global.exposure, global.post_saturation), (1.5, 0.4));

    game.run(1.0);
    assert_eq!(game.get::<Vignette>(cine).intensity, 0.9);
    assert!(!game.has::<DepthOfField>(cine));
}

#[test]
fn a_games_own_camera_is_put_back_exactly_however_the_take_ends() {
    let endings: [fn(&mut Game); 3] = [Game::stop, Game::skip, |_| {}];
    for end in endings {
        let mut game = Game::new();
        let place = Transform::from_xyz(1.0, 2.0, 3.0).with_rotation(Quat::from_rotation_x(0.4));
        let lens = Projection::Perspective(PerspectiveProjection { fov: 0.3, ..default() });
        let cine = game.spawn_cine((
            place,
            lens,
            Exposure { ev100: 4.0 },
            DepthOfField { focal_distance: 77.0, ..default() },
        ));
        let viewport = Viewport {
            physical_position: UVec2::splat(10),
            physical_size: UVec2::splat(500),
            ..default()
        };
        game.insert(
            cine,
            Camera { is_active: false, order: -7, viewport: Some(viewport), ..default() },
        );
        let components = |game: &Game| game.app.world().entity(cine).archetype().id();
        let (before, camera) = (components(&game), format!("{:?}", game.get::<Camera>(cine)));

        game.play_with(
            every_effect(),
            PlayOptions { letterbox: Some(2.0), blend_out: linear(0.5), ..default() },
        );
        game.run(0.5);
        assert!(game.has::<MotionVectorPrepass>(cine));
        end(&mut game);
        game.run(3.0);
        assert_eq!(components(&game), before);
        assert_eq!(format!("{:?}", game.get::<Camera>(cine)), camera);
        assert_eq!((*game.get::<Transform>(cine), game.fov(cine)), (place, 0.3));
        assert_eq!(
            (game.get::<Exposure>(cine).ev100, game.get::<DepthOfField>(cine).focal_distance),
            (4.0, 77.0)
        );
    }
}

#[test]
fn a_cut_a_seek_and_the_return_reset_temporal_effects() {
    let mut game = Game::new();
    game.insert(game.camera, (TemporalAntiAliasing { reset: false }, MotionBlur::default()));
    game.play(SequenceAsset {
        shots: vec![slide(0.0, 0.25, 0.0), slide(0.25, 9.0, 9.0)],
        ..default()
    });
    let cine = game.filming();
    // As the renderer does after each frame.
    let was_reset = |game: &mut Game| {
        let reset = std::mem::take(&mut game.get_mut::<TemporalAntiAliasing>(cine).reset);
        assert_eq!(game.get::<MotionBlur>(cine).shutter_angle, if reset { 0.0 } else { 0.5 });
        reset
    };
    for expected in [true, false, true, false] {
        assert_eq!(was_reset(&mut game), expected);
        game.step();
    }
    game.seek(5.0);
    assert!(was_reset(&mut game));
    game.stop();
    assert!(game.get::<TemporalAntiAliasing>(game.camera).reset);
}

#[test]
fn what_the_game_changes_during_a_take_is_what_comes_back() {
    let mut game = Game::new();
    let cine = game.spawn_cine((Exposure { ev100: 4.0 }, MotionBlur::default()));
    game.play(every_effect());
    game.get_mut::<Exposure>(cine).ev100 = 6.0;
    game.world().entity_mut(cine).remove::<MotionBlur>();
    game.step();
    assert_eq!(game.get::<Exposure>(cine).ev100, 12.0);
    game.stop();
    assert_eq!((game.get::<Exposure>(cine).ev100, game.has::<MotionBlur>(cine)), (6.0, false));
}
