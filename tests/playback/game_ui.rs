//! The game's UI before, during and after a take.

use bevy::prelude::*;
use bevy_director::prelude::*;

use crate::support::*;

fn full_screen() -> Node {
    Node { width: percent(100), height: percent(100), ..default() }
}

#[track_caller]
fn assert_shows_at_full_size(game: &mut Game, menu: Entity) {
    assert!(game.get::<Camera>(game.ui_camera(menu)).is_active);
    assert_eq!(game.rect(menu).size(), Vec2::new(1280.0, 720.0));
    let cameras = game.all::<Camera>().into_iter().map(|camera| game.get::<Camera>(camera));
    let mut orders: Vec<_> =
        cameras.filter(|camera| camera.is_active).map(|camera| camera.order).collect();
    orders.sort_unstable();
    assert!(orders.is_sorted_by(|a, b| a < b), "two active cameras share an order: {orders:?}");
}

#[test]
fn a_menu_stays_on_screen_however_the_game_sets_up_its_ui() {
    let setups: [fn(&mut Game, Entity); 5] = [
        |_, _| {},
        |game, _| game.insert(game.camera, IsDefaultUiCamera),
        |game, menu| game.insert(menu, UiTargetCamera(game.camera)),
        |game, _| _ = game.spawn((Camera2d, Camera { order: 1, ..default() })),
        |game, _| {
            let parked = game.spawn_cine(());
            game.get_mut::<Camera>(parked).order = 5;
        },
    ];
    for setup in setups {
        for letterbox in [None, Some(2.39)] {
            let mut game = Game::with(ui::plugin);
            let menu = game.spawn(full_screen());
            setup(&mut game, menu);
            game.step();
            assert_shows_at_full_size(&mut game, menu);
            let before =
                (game.all::<Camera>().len(), game.app.world().get::<UiTargetCamera>(menu).cloned());

            game.play_with(
                slider(0.5),
                PlayOptions { letterbox, blend_out: linear(0.5), ..default() },
            );
            let late_menu = game.spawn(full_screen());
            for _ in 0..10 {
                assert_shows_at_full_size(&mut game, menu);
                game.step();
                assert_shows_at_full_size(&mut game, late_menu);
            }
            assert_eq!(
                (game.all::<Camera>().len(), game.app.world().get::<UiTargetCamera>(menu).cloned()),
                before
            );
        }
    }
}

#[test]
fn a_marked_hud_hides_and_comes_back_as_the_game_last_set_it() {
    let mut game = Game::new();
    let [hud, closed, opened] = [Visibility::Visible, Visibility::Visible, Visibility::Hidden]
        .map(|visibility| game.spawn((HideDuringTake, visibility)));
    game.play(slider(1.0));
    game.insert(closed, Visibility::Hidden);
    game.insert(opened, Visibility::Inherited);
    game.step();
    let shown = |game: &Game| [hud, closed, opened].map(|entity| *game.get::<Visibility>(entity));
    assert_eq!(shown(&game), [Visibility::Hidden; 3]);
    game.stop();
    assert_eq!(shown(&game), [Visibility::Visible, Visibility::Hidden, Visibility::Inherited]);
}
