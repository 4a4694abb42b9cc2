//! What a game has put on its camera is in the picture during a take too.

use bevy::{
    camera::{Exposure, Hdr, visibility::NoCpuCulling},
    core_pipeline::{
        prepass::{DepthPrepass, NormalPrepass},
        tonemapping::Tonemapping,
    },
    light::{Atmosphere, AtmosphereEnvironmentMapLight, atmosphere::ScatteringMedium},
    pbr::{AtmosphereSettings, ScreenSpaceAmbientOcclusion},
    post_process::{bloom::Bloom, dof::DepthOfField, effect_stack::Vignette},
    prelude::*,
    render::view::{ColorGrading, ColorGradingGlobal, NoIndirectDrawing},
};
use bevy_director::{prelude::*, tracks::*};

use crate::studio::*;

/// Where the gameplay camera stands, turned away from the walls.
const AWAY: Transform =
    Transform::from_xyz(200.0, 0.0, 0.0).with_rotation(Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));

fn shot_from(pose: Transform, secs: f32) -> SequenceAsset {
    SequenceAsset::single_shot(
        "",
        Shot::keys(0.0, secs, [Key::at(0.0).pos(pose.translation).rot(pose.rotation)]),
    )
}

/// A lit, light grey ball in front of `eye`.
fn ball(studio: &mut Studio, eye: Transform) {
    let mesh = studio.world().add_asset(Sphere::new(1.0));
    let paint = studio.world().add_asset(StandardMaterial::from(Color::srgb(0.8, 0.8, 0.8)));
    let place = Transform::from_translation(eye * (Vec3::NEG_Z * 4.0));
    studio.world().spawn((Mesh3d(mesh), MeshMaterial3d::<StandardMaterial>(paint), place));
}

fn settled_picture(studio: &mut Studio) -> Picture {
    studio.run(6);
    studio.next_picture()
}

/// The share of the pixels that differ.
fn difference(a: &Picture, b: &Picture) -> f32 {
    let differing = a.pixels.iter().zip(&b.pixels).filter(|(a, b)| !is_like(**a, **b, 3));
    differing.count() as f32 / a.pixels.len() as f32
}

fn add_atmosphere(camera: &mut EntityWorldMut) {
    camera.world_scope(|world| {
        let medium = world.add_asset(ScatteringMedium::earth(32, 32));
        world.spawn(Atmosphere::earth(medium));
        world.spawn((
            DirectionalLight::default(),
            Transform::default().looking_to(-Vec3::ONE, Vec3::Y),
        ));
    });
    camera.insert((
        AtmosphereSettings::default(),
        AtmosphereEnvironmentMapLight { size: UVec2::splat(16), ..default() },
    ));
}

#[test]
fn a_take_from_where_the_gameplay_camera_stands_shows_the_same_picture() {
    let looks: [(&str, fn(&mut EntityWorldMut)); 5] = [
        ("fog and ambient light", |camera| {
            let fog = DistanceFog {
                color: Color::srgb(1.0, 0.0, 0.0),
                falloff: FogFalloff::Exponential { density: 0.2 },
                ..default()
            };
            camera.insert((fog, AmbientLight { brightness: 600.0, ..default() }));
        }),
        ("bloom, exposure and a tonemapper", |camera| {
            camera.insert((Hdr, Bloom::NATURAL, Exposure { ev100: 5.0 }, Tonemapping::AcesFitted));
        }),
        ("a grade, a vignette and depth of field", |camera| {
            let global = ColorGradingGlobal { temperature: 0.05, ..default() };
            let blur = DepthOfField { focal_distance: 0.3, aperture_f_stops: 0.2, ..default() };
            camera.insert((
                ColorGrading { global, ..default() },
                Vignette::default(),
                blur,
                Tonemapping::Reinhard,
            ));
        }),
        ("ambient occlusion", |camera| {
            let bright = AmbientLight { brightness: 900.0, ..default() };
            camera.insert((
                ScreenSpaceAmbientOcclusion::default(),
                DepthPrepass,
                NormalPrepass,
                bright,
            ));
        }),
        ("a light as its child", |camera| {
            _ = camera.with_child(PointLight { intensity: 2e5, ..default() })
        }),
    ];
    looks.into_iter().for_each(|(name, look)| assert_is_filmed(name, look));
}

#[test]
#[ignore = "Bevy's atmosphere crashes the software driver of Mesa 22"]
fn a_take_shows_the_atmosphere() {
    assert_is_filmed("an atmosphere", add_atmosphere);
}

fn assert_is_filmed(name: &str, look: fn(&mut EntityWorldMut)) {
    let mut studio = Studio::new();
    let camera = studio.camera;
    studio.world().entity_mut(camera).insert(AWAY);
    ball(&mut studio, AWAY);
    let plain = settled_picture(&mut studio);
    look(&mut studio.world().entity_mut(camera));
    let before = settled_picture(&mut studio);
    assert!(difference(&plain, &before) > 0.05, "{name} changes the picture");

    studio.play_on_copy(&shot_from(AWAY, 60.0));
    assert!(difference(&settled_picture(&mut studio), &before) < 0.01, "{name} during a take");
    studio.command(|commands| commands.stop_sequence());
    assert!(difference(&settled_picture(&mut studio), &before) < 0.01, "{name} after it");
}

#[test]
fn a_headlamp_lights_what_the_take_films_and_goes_home_with_the_view() {
    for through_gameplay_camera in [false, true] {
        let mut studio = Studio::new();
        let (camera, elsewhere) = (studio.camera, AWAY.with_translation(Vec3::Y * 500.0));
        let lamp = (SpotLight { intensity: 4e5, ..default() }, Transform::from_xyz(0.5, 0.0, 0.0));
        studio.world().entity_mut(camera).insert(AWAY).with_child((
            Transform::default(),
            Visibility::default(),
            children![lamp],
        ));
        [AWAY, elsewhere].into_iter().for_each(|eye| ball(&mut studio, eye));
        let before = settled_picture(&mut studio);
        assert!(before.at(0.5, 0.5)[0] > 150, "the lamp lights the ball");

        let handle = studio.world().add_asset(shot_from(elsewhere, 60.0));
        studio.command(|commands| {
            commands
                .play_sequence_with(handle, PlayOptions { through_gameplay_camera, ..default() })
        });
        assert!(difference(&settled_picture(&mut studio), &before) < 0.01);
        studio.command(|commands| commands.stop_sequence());
        studio.run(1);
        let mut lamps = studio.world().query_filtered::<&GlobalTransform, With<SpotLight>>();
        assert_eq!(lamps.single(studio.world()).unwrap().translation().x, 199.5);
        assert!(difference(&settled_picture(&mut studio), &before) < 0.01);
    }
}

#[test]
fn a_camera_that_draws_directly_or_culls_on_the_gpu_is_copied_so() {
    let mut studio = Studio::new();
    let (old, screen) = (studio.camera, studio.screen.clone());
    studio.world().despawn(old);
    let look = (Camera3d::default(), Tonemapping::None, NoIndirectDrawing, NoCpuCulling);
    studio.world().spawn((look, HandoffCamera, bevy::camera::RenderTarget::from(screen)));
    studio.play_on_copy(&SequenceAsset::single_shot("", facing(0.0, 60.0, 100.0)));
    assert!(is_like(settled_picture(&mut studio).at(0.5, 0.5), GREEN, 2));
    let filming = studio.world().resource::<DirectorState>().camera.unwrap();
    let filming = studio.world().entity(filming);
    assert!(
        filming.contains::<CineCamera>()
            && filming.contains::<NoIndirectDrawing>()
            && filming.contains::<NoCpuCulling>()
    );
}

#[test]
#[ignore = "Bevy's atmosphere crashes the software driver of Mesa 22"]
fn an_atmosphere_is_exported_without_the_games_ui_and_survives_a_cut_to_another_camera() {
    let mut studio = Studio::new();
    let (camera, screen) = (studio.camera, studio.screen.clone());
    add_atmosphere(studio.world().entity_mut(camera).insert(AWAY));
    let sky = settled_picture(&mut studio);
    studio.hud();
    studio.export(&shot_from(AWAY, 0.3), studio.to("sky")).unwrap();
    assert!(difference(&studio.frame("sky", 2), &sky) < 0.01);
    assert_eq!(settled_picture(&mut studio).at(0.02, 0.5), WHITE);

    let parked = Camera { is_active: false, ..default() };
    let target = bevy::camera::RenderTarget::from(screen);
    studio.world().spawn((
        Name::new("crane"),
        CineCamera,
        Camera3d::default(),
        Tonemapping::None,
        parked,
        target,
    ));
    studio.play(&SequenceAsset::single_shot("", Shot::held(0.0, 60.0).camera("crane")));
    assert!(is_like(settled_picture(&mut studio).at(0.5, 0.5), RED, 2));
}

#[test]
fn a_title_is_drawn_over_a_hud_and_under_a_pause_menu_with_a_letterbox_or_without() {
    for aspect in [None, Some(2.0)] {
        let mut studio = Studio::new();
        let menu = Node { width: percent(50), height: percent(100), ..default() };
        studio.world().spawn((menu, BackgroundColor(Color::srgb(0.0, 1.0, 0.0))));
        let style = TextBlockStyle { font_size: 200.0, ..default() };
        studio.play(&SequenceAsset {
            aspect,
            texts: vec![TextBlock::at(0.0, 60.0, "HHHHH").anchor(TextAnchor::Center).style(style)],
            tracks: vec![Track::of().clip(0.0, 60.0, Fade::default()).build()],
            ..SequenceAsset::single_shot("", facing(0.0, 60.0, 0.0))
        });
        let picture = settled_picture(&mut studio);
        assert_eq!((picture.at(0.02, 0.5), picture.at(0.98, 0.5)), (GREEN, BLACK));
        assert!(picture.bounds_of(WHITE).is_some_and(|title| title.min.x < 70.0), "{aspect:?}");
        studio.world().resource_mut::<Time<Virtual>>().pause();
        let picture = settled_picture(&mut studio);
        assert!(picture.bounds_of(WHITE).is_some_and(|title| title.min.x >= 80.0), "{aspect:?}");
    }
}

#[test]
fn a_take_without_the_camera_draws_its_caption_and_fade_on_the_games_picture() {
    let mut studio = Studio::new();
    let style = TextBlockStyle { font_size: 120.0, ..default() };
    let handle = studio.world().add_asset(SequenceAsset {
        texts: vec![TextBlock::at(0.0, 60.0, "HI").anchor(TextAnchor::Center).style(style)],
        tracks: vec![Track::of().clip(0.0, 60.0, Fade::to(Color::srgb(1.0, 0.0, 0.0))).build()],
        ..default()
    });
    let take = studio.world().spawn(SequencePlayer::new(handle)).id();
    for _ in 0..2 {
        let picture = settled_picture(&mut studio);
        assert_eq!(picture.at(0.02, 0.5), RED);
        assert!(
            picture.bounds_of(WHITE).is_some_and(|title| (8.0..16.0).contains(&title.height()))
        );
        studio.play(&SequenceAsset::single_shot("", facing(0.0, 60.0, 100.0)));
    }
    studio.world().despawn(take);
    let picture = settled_picture(&mut studio);
    assert_eq!((picture.at(0.02, 0.5), picture.bounds_of(WHITE)), (GREEN, None));
}

#[test]
fn a_gameplay_camera_that_must_film_shows_the_hud_over_bars_and_exports_without_it() {
    let mut studio = Studio::new();
    let camera = studio.camera;
    studio.world().entity_mut(camera).insert(PointLight::default());
    studio.hud();
    let sequence = SequenceAsset {
        aspect: Some(2.5),
        ..SequenceAsset::single_shot("", facing(0.0, 60.0, 100.0))
    };
    studio.export(&sequence, studio.to("clean").frames(0..1)).unwrap();
    assert!(is_like(studio.frame("clean", 0).at(0.02, 0.5), GREEN, 2));

    studio.play(&sequence);
    let picture = settled_picture(&mut studio);
    assert_eq!(studio.world().resource::<DirectorState>().camera, Some(camera));
    assert_eq!((picture.at(0.02, 0.05), picture.at(0.5, 0.05)), (WHITE, BLACK));
}

#[test]
fn the_editors_picture_has_no_hole_where_the_scene_has_an_alpha_of_0() {
    use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

    let mut studio =
        Studio::with(AssetMode::Unprocessed, |app| _ = app.add_plugins(DirectorsCutPlugin));
    studio.world().spawn((Window::default(), bevy::window::PrimaryWindow));
    let clear_color = Color::srgba(1.0, 0.0, 0.0, 0.0).into();
    let (camera, away) = (studio.camera, Transform::from_xyz(900.0, 500.0, 0.0));
    studio.world().entity_mut(camera).insert((Camera { clear_color, ..default() }, away));
    studio.world().resource_mut::<DirectorState>().phase = DirectorPhase::Viewfinder;
    studio.run(12);
    let filming = studio.world().resource::<DirectorState>().camera.unwrap();
    let target = studio.world().get::<bevy::camera::RenderTarget>(filming).unwrap().clone();
    let (sender, receiver) = std::sync::mpsc::channel();
    let captured = move |it: On<ScreenshotCaptured>| _ = sender.send(it.image.clone());
    studio.world().spawn(Screenshot(target)).observe(captured);
    let image = (0..2000).find_map(|_| (studio.run(1), receiver.try_recv().ok()).1).unwrap();
    assert_eq!(image.data.unwrap()[..4], [255, 0, 0, 255]);
}
