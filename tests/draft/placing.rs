//! Recipes and highlights on a set.

use bevy::prelude::*;
use bevy_director::{
    cinematography::*, prelude::*, recipes::Recipe, replay::*, set::Set, tracks::Walk,
    virtual_camera::*, *,
};
use proptest::prelude::*;

use crate::{
    Screening,
    support::{sets::Level, *},
};

fn with_shots(level: &Level, mut sequence: SequenceAsset, recipes: &[Recipe]) -> SequenceAsset {
    let mut crew = Cinematographer::new(&level.set(), &sequence);
    for (index, recipe) in recipes.iter().enumerate() {
        let start = 3.0 * index as f32;
        sequence.shots.push(crew.shoot(*recipe, "p0", Some("p1"), start..start + 3.0).unwrap());
    }
    sequence
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_placed_recipe_is_in_the_open_and_sees_its_subject(seed: u64, recipe in prop::sample::select(Recipe::ALL)) {
        let level = Level::seeded(seed, 2, 16);
        let shot = Cinematographer::new(&level.set(), &default()).shoot(recipe, "p0", Some("p1"), 0.0..3.0);
        prop_assume!(shot.is_ok());
        let mut screening = Screening::new(&level, &SequenceAsset::single_shot("", shot.unwrap()));
        let frames: Vec<_> = (0..30).map(|n| (screening.go_to(n as f32 / 10.0).is_in_geometry(), screening.sees(0))).collect();
        prop_assert!(frames.iter().all(|(is_inside, _)| !is_inside));
        prop_assert!(frames.iter().filter(|(_, sees)| *sees).count() >= 20, "{frames:?}");
    }
}

#[test]
fn somebody_who_has_walked_is_filmed_from_the_front_and_the_cuts_do_not_jump() {
    let level = Level::ground().person("p0", 0.0, 0.0).person("p1", 9.0, 9.0);
    let walk = Track::of().on("p0").clip(0.0, 3.0, Walk::to(Vec3::new(1.0, 0.0, 4.0))).build();
    let recipes = [Recipe::Wide, Recipe::DollyIn, Recipe::Medium, Recipe::Medium, Recipe::CloseUp];
    let sequence = with_shots(&level, SequenceAsset { tracks: vec![walk], ..default() }, &recipes);
    assert_eq!(SetCheck::new(&level.set()).problems(&sequence), []);
    let mut screening = Screening::new(&level, &sequence);
    for shot in &sequence.shots {
        let seen = screening.go_to(shot.start + 2.0);
        let facing = seen.level.people[0].transform().forward();
        assert!(
            seen.sees(0) && facing.dot((seen.game.eye() - seen.face(0)).normalize()) > 0.3,
            "{:?}",
            shot.name
        );
    }
}

#[test]
fn it_says_so_when_nothing_works() {
    let buried =
        Level::ground().person("p0", 0.0, 0.0).with("rock", [0.0; 3], [0.9, 2.0, 0.9]).set();
    let mut crew = Cinematographer::new(&buried, &default());
    assert_eq!(
        crew.shoot(Recipe::Medium, "p0", None, 0.0..2.0),
        Err(ShootError::NoClearView("p0".into()))
    );
    assert_eq!(
        crew.shoot(Recipe::Medium, "p9", None, 0.0..2.0),
        Err(ShootError::Unknown("p9".into()))
    );
    assert!(crew.shoot(Recipe::Orbit, "rock", None, f32::NAN..f32::INFINITY).is_ok());
}

/// A wall just in front of p0, where every recipe would first stand.
fn facing_a_wall() -> Level {
    Level::ground().person("p0", 0.0, 0.0).with("wall", [0.0, 0.0, -2.5], [30.0, 12.0, 2.0])
}

#[test]
fn a_games_own_ray_cast_is_a_set() {
    let (level, scenery) = (facing_a_wall(), facing_a_wall());
    let mut game = Game::with(|app| {
        _ = app.set_sight_ray_cast(move |In(it): In<SightRay>| scenery.cast(it.ray, it.reach))
    });
    let hero = level.spawn(game.world(), false)[0];
    game.insert(hero, tracks::Figure::default());
    let set = Set::of_ray_cast(game.world()).unwrap();
    let shot =
        Cinematographer::new(&set, &default()).shoot(Recipe::Medium, "p0", None, 0.0..2.0).unwrap();
    let mut screening = Screening::new(&level, &SequenceAsset::single_shot("", shot));
    assert!(screening.go_to(1.0).sees(0) && !screening.is_in_geometry());
    assert!(Set::of_ray_cast(&mut World::new()).is_err());
}

#[test]
fn a_highlight_on_a_set_keeps_out_of_its_walls() {
    let mut game =
        Game::with(|app| _ = app.add_plugins(ReplayPlugin).insert_resource(Recorder::default()));
    let hero = facing_a_wall().spawn(game.world(), true)[0];
    game.insert(
        hero,
        (
            Recorded,
            bevy::camera::primitives::Aabb::from_min_max(
                Vec3::new(-0.2, 0.0, -0.2),
                Vec3::new(0.2, 1.8, 0.2),
            ),
        ),
    );
    game.run(1.0);
    for moment in [Moment::line(hero, "Hello"), Moment::action(hero), Moment::fight([hero])] {
        game.world().resource_mut::<Recorder>().note(moment);
        for _ in 0..30 {
            game.get_mut::<Transform>(hero).translation.x += 0.05;
            game.step_by(0.1);
        }
    }
    let set = Set::of_meshes(game.world()).unwrap();
    let (recorder, check) = (game.resource::<Recorder>(), SetCheck::new(&set));
    assert_ne!(check.problems(&recorder.highlight(1)), []);
    for seed in 0..4 {
        let highlight = recorder.highlight_on(&set, seed);
        assert_eq!((highlight.shots.len(), check.problems(&highlight)), (3, vec![]));
    }
}
