//! A game's own ids, positions, HUD and first-person camera.

use bevy::{camera::visibility::RenderLayers, ecs::entity_disabling::Disabled, prelude::*};
use bevy_director::{
    player::{ActorPlaced, HideUiDuringTakes, KeepLastView, ShowDuringTake},
    prelude::*,
    tracks::{Dissolve, Walk},
};

use crate::support::*;

#[derive(Component)]
struct NpcId(u32);

#[derive(Component)]
struct Position(Vec3);

#[test]
fn a_game_with_its_own_ids_and_positions_needs_one_line_for_each() {
    for skips in [false, true] {
        let mut game = Game::with(|app| {
            app.name_entities_by(|id: &NpcId| format!("npc{}", id.0));
            app.add_observer(|it: On<ActorPlaced>, mut all: Query<&mut Position>| {
                all.get_mut(it.actor).unwrap().0 = it.transform.translation;
            });
            app.add_systems(Update, |all: Query<(&Position, &mut Transform)>| {
                all.into_iter().for_each(|(own, mut shown)| shown.translation = own.0);
            });
        });
        let [hero, other] =
            [7, 8].map(|id| game.spawn((NpcId(id), Position(Vec3::ZERO), Transform::default())));
        let walk = Track::of().on("npc7").clip(0.0, 4.0, Walk::to(Vec3::X * 4.0)).build();
        game.play(SequenceAsset { tracks: vec![walk], ..slider(5.0) });
        game.run(1.0);
        assert_eq!(game.get::<Position>(hero).0, Vec3::ZERO);
        if skips {
            game.skip();
        }
        game.run(8.0);
        assert_near(game.get::<Transform>(hero).translation, [4.0, 0.0, 0.0]);
        assert_eq!(game.get::<Transform>(other).translation, Vec3::ZERO);
    }
}

#[test]
fn one_setting_hides_all_ui_but_a_pause_menu() {
    let mut game = Game::with(|app| {
        _ = app.add_plugins((ui::plugin, TitlesPlugin)).init_resource::<HideUiDuringTakes>()
    });
    let [hud, root] = [(); 2].map(|_| game.spawn(Node::default()));
    let map = game.spawn((Node::default(), ChildOf(root)));
    let menu = game.spawn((Node::default(), ChildOf(root), ShowDuringTake));
    let shown = |game: &Game| [hud, map, menu].map(|it| game.get::<InheritedVisibility>(it).get());
    game.play(slider(2.0));
    game.step();
    assert_eq!(shown(&game), [false, false, true]);
    game.run(4.0);
    assert_eq!(shown(&game), [true; 3]);
}

#[test]
fn a_game_with_one_camera_finds_one_through_a_dissolve_and_under_bars() {
    #[derive(Resource, Default)]
    struct Counts(Vec<usize>);
    let count = |cameras: Query<&Camera>, mut counts: ResMut<Counts>| {
        counts.0.push(cameras.iter().count());
    };
    for kind in CameraKind::ALL {
        let mut game = Game::with(|app| {
            app.add_plugins((ui::plugin, TitlesPlugin))
                .init_resource::<Counts>()
                .add_systems(FixedUpdate, count)
                .add_systems(Update, count)
                .add_systems(PostUpdate, count.before(DirectorSet::Apply));
        });
        game.use_camera(kind);
        game.spawn(Node::default());
        game.play(SequenceAsset {
            shots: vec![slide(0.0, 2.0, 0.0), slide(2.0, 2.0, 100.0)],
            tracks: vec![Track::of().clip(1.0, 2.0, Dissolve::default()).build()],
            aspect: Some(2.39),
            ..default()
        });
        game.run(2.0);
        assert_eq!(game.all::<Camera>().len(), 3, "the renderer gets both helpers");
        game.run(5.0);
        let counts = &game.resource::<Counts>().0;
        assert!(counts.len() > 100 && counts.iter().all(|&it| it == 1), "{counts:?}");
        let mut all = game.world().query_filtered::<&Camera, Allow<Disabled>>();
        assert_eq!(all.iter(game.world()).count(), 1);
    }
}

#[test]
fn a_first_person_arm_is_not_drawn_and_the_player_is_left_looking_on() {
    let mut game = Game::new();
    let (body, camera) = (game.spawn(Transform::default()), game.camera);
    game.insert(camera, (ChildOf(body), KeepLastView { body: Some(body) }));
    let over = Camera { order: 1, ..default() };
    let arm = game.spawn((Camera3d::default(), over, RenderLayers::layer(1), ChildOf(camera)));
    let way = Vec3::new(1.0, 0.5, 0.0).normalize();
    let key =
        Key::at(0.0).pos(Vec3::ZERO).rot(Transform::default().looking_to(way, Vec3::Y).rotation);
    game.play(SequenceAsset::single_shot("look", Shot::keys(0.0, 2.0, [key])));
    assert_eq!((game.filming(), game.get(arm)), (camera, &RenderLayers::none()));
    game.run(5.0);
    assert_eq!(game.get::<RenderLayers>(arm), &RenderLayers::layer(1));
    assert_near(*game.view().forward(), way);
    assert_near(*game.get::<Transform>(body).forward(), Vec3::X);
}
