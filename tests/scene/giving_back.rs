//! The game gets its own values back.

use bevy::prelude::*;
use bevy_director::{
    player::DrivenFields,
    prelude::*,
    tracks::{AfterTake::*, *},
};
use proptest::{prelude::*, sample::select};

use crate::{place, support::*, takes::*, walk, with_tracks};

#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
struct Wide {
    float: f64,
    whole: u64,
}

#[test]
fn a_kept_clip_that_has_faded_out_leaves_the_field_to_the_game() {
    for end in [Game::skip, Game::stop, |game: &mut Game| game.run(3.0)] {
        let mut game = Game::new();
        let lamp = game.spawn_named("lamp", Vec3::X);
        let mut raised = hold_x("lamp", 9.0, (0.0, 1.0), Keep);
        raised.clips[0].fade_out = 0.5;
        game.play(with_tracks([raised]));
        game.run(1.5);
        assert!(!game.has::<DrivenFields>(lamp));
        game.get_mut::<Transform>(lamp).translation.x = 5.0;
        end(&mut game);
        assert_eq!(game.x(lamp), 5.0);
    }
}

#[test]
fn one_entity_in_two_roles_is_restored() {
    for ends in [Game::skip, Game::stop] {
        let mut game = Game::new();
        let actor = game.spawn(Transform::from_xyz(1.0, 0.0, 0.0));
        let tracks = [
            hold_x("b", 20.0, (1.0, 1.0), Restore),
            hold_x("a", 10.0, (0.0, 1.0), Restore),
            hold_x("b", 30.0, (3.0, 1.0), Restore),
        ];
        game.play_with(
            with_tracks(tracks),
            PlayOptions::default().cast("a", actor).cast("b", actor),
        );
        game.run(1.5);
        assert_eq!(game.x(actor), 20.0);
        ends(&mut game);
        assert_eq!(game.x(actor), 1.0);
    }
}

#[test]
fn a_last_value_holds_over_an_animation_and_a_fade_runs_from_where_that_is() {
    for path in ["Transform.translation.x", "PointLight.radius"] {
        let animate = |time: Res<Time>, mut heads: Query<(&mut Transform, &mut PointLight)>| {
            for (mut transform, mut light) in &mut heads {
                (transform.translation.x, light.radius) =
                    (time.elapsed_secs(), time.elapsed_secs());
            }
        };
        let mut game = Game::with(|app| {
            _ = app.add_systems(PostUpdate, animate.in_set(bevy::app::AnimationSystems))
        });
        let head = game.spawn((Name::new("head"), PointLight::default()));
        let read = |game: &Game| {
            if path.starts_with('T') { game.x(head) } else { game.get::<PointLight>(head).radius }
        };
        let turned = Property::new(path).key(0.0, 100.0).restored();
        game.play(with_tracks([Track::of()
            .on("head")
            .clip(0.0, 2.0, turned)
            .fades(2.0, 0.0)
            .build()]));
        game.run(1.0);
        assert_eq!(read(&game), 100_f32.midpoint(game.resource::<Time>().elapsed_secs()));
        for _ in 0..4 {
            game.run(if read(&game) == 100.0 { 0.25 } else { 1.0 });
            assert_eq!(read(&game), 100.0, "{path}");
        }
    }
}

#[test]
fn a_stopped_take_leaves_the_next_levels_hero_alone_and_one_that_the_game_has_just_moved() {
    let endings: [fn(&mut Game); 3] = [
        Game::stop,
        |game| _ = game.play(slider(1.0)),
        |game| {
            game.despawn(game.state().take.unwrap());
            game.step();
        },
    ];
    for (end, is_respawned) in endings.into_iter().flat_map(|end| [(end, false), (end, true)]) {
        let mut game = Game::new();
        let mut hero = game.spawn_named("hero", Vec3::ZERO);
        game.play(with_tracks([walk("hero")]));
        game.run(2.0);
        if is_respawned {
            game.despawn(hero);
            hero = game.spawn_named("hero", Vec3::ZERO);
        }
        game.get_mut::<Transform>(hero).translation = Vec3::splat(65.0);
        end(&mut game);
        assert_eq!(place(&game, hero), Vec3::splat(65.0));
    }
}

#[test]
fn what_the_game_sets_meanwhile_comes_back_and_what_it_only_nudges_does_not() {
    let mut game = Game::new();
    let lamp = game.spawn_named("lamp", Vec3::ONE);
    let lent = Property::new("Transform.translation").key(0.0, Vec3::splat(9.0)).restored();
    game.play(with_tracks([Track::of().on("lamp").clip(0.0, 4.0, lent).build()]));
    game.get_mut::<Transform>(lamp).translation.x = 3.0;
    for _ in 0..8 {
        game.get_mut::<Transform>(lamp).translation.y -= 0.1;
        game.step();
        assert_eq!(place(&game, lamp), Vec3::splat(9.0));
    }
    game.stop();
    assert_eq!(place(&game, lamp), Vec3::new(3.0, 1.0, 1.0));
}

const PATHS: [&str; 7] = [
    "Transform.translation",
    "Transform.translation.x",
    "Transform.rotation",
    "Transform.rotation.y",
    "Visibility",
    "Wide.float",
    "Wide.whole",
];

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn however_takes_end_and_in_any_order_the_game_gets_exactly_its_own_values_back(
        takes in prop::collection::vec((prop::collection::vec((select(&PATHS[..]), 0.0_f32..2.0, 0.0_f32..2.0, -9.0_f32..9.0), 1..4), 0..9_u8), 1..5),
        endings in prop::collection::vec((any::<usize>(), 0..4_u8, 0..6_u8), 0..8),
    ) {
        let mut game = Game::new();
        let own = (Transform::from_xyz(0.1, 0.2, 0.3).with_rotation(Quat::from_rotation_x(0.3)), Visibility::Visible, Wide { float: 0.1, whole: u64::MAX - 1 });
        let prop = game.spawn((Name::new("prop"), own));
        let mut started = Vec::new();
        for (index, (clips, frames)) in takes.into_iter().enumerate() {
            let tracks: Vec<_> = clips.into_iter().map(|(path, start, fade, n)| {
                let value = match path {
                    "Transform.translation" => Value::Vec3(Vec3::splat(n)),
                    "Transform.rotation" => Value::Degrees(Vec3::splat(n * 9.0)),
                    "Visibility" => Value::Bool(n > 0.0),
                    _ => Value::Number(n),
                };
                Track::of().on("prop").clip(start, 2.0, Property::new(path).key(0.0, value).restored()).fades(fade, 0.0).build()
            }).collect();
            let play = Play::new(game.add(with_tracks(tracks)));
            started.push(game.ask(if index == 1 { play } else { play.without_camera() }));
            (0..frames).for_each(|_| game.step());
        }
        for (which, how, frames) in endings {
            let take = started[which % started.len()];
            match how {
                0 => _ = game.world().try_despawn(take),
                1 => game.tell(take, |take| _ = take.skip_take()),
                2 => game.tell(take, |take| _ = take.stop_take()),
                _ => game.tell(take, |take| _ = take.seek_take(0.5)),
            }
            (0..frames).for_each(|_| game.step());
        }
        game.run(4.5);
        prop_assert_eq!((*game.get(prop), *game.get(prop), *game.get(prop)), own);
        prop_assert!(!game.has::<DrivenFields>(prop));
    }
}
