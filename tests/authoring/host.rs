//! Living in somebody else's game, on any screen.

use bevy::{
    camera::RenderTarget,
    prelude::*,
    window::{CursorGrabMode, CursorOptions},
};
use bevy_director::{prelude::*, *};

use crate::{
    scene,
    support::{designer::Designer, *},
};
use KeyCode::*;

fn closed() -> Designer {
    Designer::with(|app| {
        _ = app.add_plugins((DirectorsCutPlugin, DirectorPlugin, ViewfinderPlugin, TitlesPlugin))
    })
}

#[test]
fn closed_it_reads_no_key_and_ejecting_restores_everything() {
    let mut d = closed();
    let hud = d.spawn(Node { width: percent(100), height: percent(100), ..default() });
    let (window, camera) = (d.window, d.camera);
    d.get_mut::<CursorOptions>(window).grab_mode = CursorGrabMode::Confined;
    [KeyK, KeyT, Tab, Space].into_iter().for_each(|key| d.tap(key));
    d.ctrl(KeyS);
    assert!(d.editor().status.contains("Backquote") && !d.editor().open);
    assert_eq!((d.take(), d.files()), (&SequenceAsset::empty("untitled"), vec![]));

    let mut d = d.opened();
    let grid = d.all::<DirectorsCutGrid>()[0];
    assert!(d.editor().open && d.get::<Visibility>(grid) == Visibility::Visible);
    assert_eq!(d.get::<CursorOptions>(window).grab_mode, CursorGrabMode::None);
    // The game's own UI is in the picture, laid out as in its window.
    assert!(matches!(d.get(d.ui_camera(hud)), RenderTarget::Image(_)));
    let node = d.get::<ComputedNode>(hud);
    assert!((node.size * node.inverse_scale_factor).distance(Vec2::new(1280.0, 720.0)) < 2.0);
    d.press("Freeze");
    assert!(d.resource::<Time<Virtual>>().is_paused());

    d.tap(Backquote);
    assert!(!d.editor().open && !d.resource::<Time<Virtual>>().is_paused());
    assert_eq!(
        (d.all::<Camera>(), d.all::<Node>(), d.ui_camera(hud)),
        (vec![camera], vec![hud], camera)
    );
    assert_eq!(
        (d.get::<CursorOptions>(window).grab_mode, *d.get::<Visibility>(grid)),
        (CursorGrabMode::Confined, Visibility::Hidden)
    );
}

#[test]
fn a_pause_of_the_games_own_comes_back() {
    let mut d = closed();
    d.world().resource_mut::<Time<Virtual>>().pause();
    let mut d = d.opened();
    d.press("Freeze");
    assert!(!d.resource::<Time<Virtual>>().is_paused());
    d.tap(Backquote);
    assert!(d.resource::<Time<Virtual>>().is_paused());
}

#[test]
fn a_games_own_cine_camera_gets_its_target_back() {
    let mut d = closed();
    let own = d.spawn_cine(());
    let mut d = d.opened();
    assert!(matches!(d.get(own), RenderTarget::Image(_)));
    d.tap(Backquote);
    assert!(matches!(d.get(own), RenderTarget::Window(_)));
}

#[test]
fn a_play_asked_for_while_it_is_open_waits_for_the_eject() {
    let mut d = Designer::editing(scene());
    d.play(slider(9.0));
    d.run(1.0);
    assert_eq!((d.phase(), d.heard()), (DirectorPhase::Viewfinder, vec![]));
    d.tap(Backquote);
    assert_eq!((d.phase(), d.heard()), (DirectorPhase::Shooting, vec![Heard::Started]));
    assert!(matches!(d.get(d.filming()), RenderTarget::Window(_)));
}

#[test]
fn config_can_keep_the_dock_and_the_grid_away() {
    let mut d = closed();
    d.world().insert_resource(DirectorsCutConfig {
        auto_open: false,
        show_grid: false,
        ..default()
    });
    let mut d = d.opened();
    let grid = d.all::<DirectorsCutGrid>()[0];
    assert!(!d.editor().open && d.get::<Visibility>(grid) == Visibility::Hidden);
    d.despawn(grid);
    d.tap(Tab);
    assert!(d.editor().open && d.shows("Shots"));
}

#[test]
fn it_survives_the_game_despawning_every_camera_and_node() {
    let mut d = Designer::editing(scene());
    for entity in [d.all::<Camera>(), d.all::<Node>()].concat() {
        _ = d.world().try_despawn(entity);
    }
    d.run(0.25);
    d.scrub_to(2.0);
    assert_near(d.eye(), Vec3::X * 2.0);
}

#[test]
fn the_layout_holds_on_any_screen() {
    let intro = parse_sequence(include_bytes!("../../assets/sequences/intro.dir.ron")).unwrap();
    let mut d = Designer::editing(intro);
    d.world().resource_mut::<DirectorsCutState>().selection =
        EditorSelection::Key { shot: 0, track: KeyTrack::Camera, key: 0 };
    let screens = [
        (1280, 720, 1.0),
        (1280, 720, 2.0),
        (1920, 1080, 1.25),
        (3840, 2160, 1.0),
        (3840, 2160, 2.0),
        (3440, 1440, 1.0),
        (1280, 1024, 1.0),
    ];
    for (index, (width, height, scale)) in screens.into_iter().enumerate() {
        let window = d.window;
        d.world().resource_mut::<UiScale>().0 = 1.0 + (index % 2) as f32;
        d.get_mut::<Window>(window).resolution.set_scale_factor(scale);
        d.point_at(Vec2::ZERO);
        d.resize(0, 0);
        d.resize(width, height);
        d.step();
        let screen = Rect::from_corners(Vec2::ZERO, d.get::<Window>(window).size());
        let (picture, labels) = (d.picture(), d.labels());
        assert!(
            (picture.width() / picture.height() * height as f32 / width as f32 - 1.0).abs() < 0.01
        );
        assert!(picture.max.y < d.find("Play").min.y && picture.max.x < d.find("Save").min.x);
        for (index, (text, place)) in labels.iter().enumerate() {
            let context = format!("{text:?} at {width}x{height}, scale {scale}");
            assert!(
                screen.union(*place) == screen && place.intersect(picture).is_empty(),
                "{context}"
            );
            assert!(
                labels[..index]
                    .iter()
                    .all(|(_, other)| other.intersect(place.inflate(-1.0)).is_empty()),
                "{context}"
            );
        }
        let mut nodes = d.all::<Text>();
        nodes.retain(|&node| {
            d.rect(node).width() > d.rect(d.get::<ChildOf>(node).parent()).width() + 1.0
        });
        assert!(nodes.is_empty(), "clipped: {:?}", d.get::<Text>(nodes[0]));

        d.click("Auto");
        assert_eq!(d.resource::<ViewfinderConfig>().auto_key, index % 2 == 1);
    }
}

#[test]
fn the_docks_edge_drags_and_the_picture_makes_room() {
    let mut d = Designer::editing(scene());
    let before = d.picture();
    d.drag_control("Resize the dock", [0.0, 100.0]);
    assert_eq!(d.resource::<DirectorsCutConfig>().dock_height, 272.0);
    assert_eq!(d.picture().height(), before.height() + 100.0);
}

#[test]
fn an_idle_editor_rebuilds_nothing_and_a_scrub_keeps_its_nodes() {
    let mut d = Designer::editing(scene());
    d.run(3.0);
    let (nodes, since) = (d.all::<Node>(), d.world().increment_change_tick());
    d.run(1.0);
    let touched = |d: &Designer| {
        let (world, now) = (d.app.world(), d.app.world().read_change_tick());
        let is_touched = |node: &&Entity| {
            let node = world.entity(**node);
            let ticks = [
                node.get_change_ticks::<Node>(),
                node.get_change_ticks::<Text>(),
                node.get_change_ticks::<BackgroundColor>(),
            ];
            ticks.into_iter().flatten().any(|ticks| ticks.is_changed(since, now))
        };
        nodes.iter().filter(is_touched).count()
    };
    assert_eq!(touched(&d), 0);
    d.scrub_to(0.5);
    assert!((1..8).contains(&touched(&d)), "{}", touched(&d));
}

#[test]
fn the_game_gets_none_of_the_editors_keys_and_clicks_unless_it_asks() {
    #[derive(Resource, Default)]
    struct Presses(usize);

    let mut d = closed();
    let read = |(keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
                mut typed: MessageReader<bevy::input::keyboard::KeyboardInput>,
                mut presses: ResMut<Presses>| {
        presses.0 += usize::from(keys.just_pressed(KeyH)) + buttons.get_just_pressed().len();
        presses.0 += typed.read().filter(|it| it.key_code == KeyH && it.state.is_pressed()).count();
    };
    d.app.init_resource::<Presses>().add_systems(Update, read);
    let presses = |d: &mut Designer| {
        d.tap(KeyH);
        d.click_at(Vec2::new(640.0, 200.0));
        std::mem::take(&mut d.world().resource_mut::<Presses>().0)
    };
    assert_eq!(presses(&mut d), 3);
    d.hold(KeyJ);
    let mut d = d.opened();
    d.let_go(KeyJ);
    assert_eq!(presses(&mut d), 0);
    assert!(!d.resource::<ButtonInput<KeyCode>>().pressed(KeyJ));
    d.world().resource_mut::<ViewfinderConfig>().shares_input = true;
    assert_eq!(presses(&mut d), 3);
}

#[test]
fn the_last_conversation_opens_as_a_sequence_whose_nameless_people_get_roles() {
    let mut d = closed();
    let people = [0.0, 2.0].map(|x| d.spawn(Transform::from_xyz(x, 0.0, 0.0)));
    d.command(|commands| {
        let mut talk = commands.spawn(dialogue::Conversation::between(people));
        talk.say(people[1], "Back again so soon?").end_conversation();
    });
    d.run(9.0);
    let mut d = d.opened();
    d.ctrl(KeyP);
    d.type_text("Last conversation");
    d.tap(Enter);
    d.step();
    let lines = d.take().tracks.iter().find(|it| it.kind == dialogue::Line::NAME).unwrap();
    assert_eq!(lines.entity_name(), Some(&*d.get::<player::Role>(people[1]).0));
    assert!(!d.take().shots.is_empty());
}

#[test]
fn f1_does_not_reach_bevys_debug_views_unless_the_game_asks() {
    use bevy::dev_tools::render_debug::{RenderDebugOverlayEvent, handle_input};

    for debug_view_keys in [false, true] {
        let mut d = Designer::with(|app| {
            app.add_message::<RenderDebugOverlayEvent>().add_systems(Update, handle_input);
            app.add_plugins(DirectorsCutPlugin);
            app.world_mut().resource_mut::<DirectorsCutConfig>().debug_view_keys = debug_view_keys;
        });
        d.tap(F1);
        let asked = !d.resource::<Messages<RenderDebugOverlayEvent>>().is_empty();
        assert_eq!(asked, debug_view_keys);
    }
}

#[test]
fn a_set_has_nothing_of_the_editors_own() {
    let mut d = Designer::editing(scene());
    d.spawn_box("well", [0.0; 3], [1.0; 3]);
    let set = set::Set::of_meshes(d.world()).unwrap();
    assert_eq!(Vec::from_iter(set.names()), ["well", "well body"]);
}
