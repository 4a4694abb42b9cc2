//! The Draft page, and the level's say in recipes and problems.

use bevy::prelude::*;
use bevy_director::{prelude::*, virtual_camera::*, *};

use crate::support::{designer::Designer, sets::*, slider};
use KeyCode::*;

fn in_yard(sequence: SequenceAsset) -> Designer {
    let mut d = Designer::editing(sequence);
    Level::yard().spawn(d.world(), true);
    d.step();
    d
}

fn wait_until_it_says(d: &mut Designer, words: &str) {
    d.step();
    d.wait_for(|game| game.resource::<DirectorsCutState>().status.contains(words));
    // The camera films the cards' pictures first, for three frames each.
    (0..40).for_each(|_| d.step_by(0.0));
}

fn prompt(d: &mut Designer, text: &str) {
    d.press("Draft");
    let field = d.control("Prompt");
    d.enter_at(field, text);
}

#[test]
fn a_draft_is_previewed_and_changes_nothing_until_it_is_accepted_as_one_step() {
    let mut d = in_yard(slider(2.0));
    let own = d.take().clone();
    prompt(&mut d, "Show my kingdom");
    wait_until_it_says(&mut d, "4 shots are on offer");
    assert!(d.eye().y > 20.0 && *d.take() == own);
    d.press("Offered shot 4");
    d.tap(Space);
    d.run(3.5);
    assert!(d.session().playing && d.eye().distance(Vec3::new(1.0, 1.6, 0.0)) < 4.0);
    d.press("Timeline");
    assert!(d.eye().x.abs() < 2.1 && d.eye().y < 1.0, "another page shows the sequence itself");
    d.press("Draft");
    d.press("Reject");
    assert!(*d.take() == own && d.controls("Offered shot 1").is_empty());

    d.press("Roll again");
    wait_until_it_says(&mut d, "on offer");
    d.press("Keep shot 2");
    d.press("Accept");
    d.step();
    let names: Vec<_> =
        d.take().shots[1..].iter().map(|shot| shot.name.as_deref().unwrap()).collect();
    assert_eq!(names, ["Fly in: tower", "Orbit: tower", "Dolly in: tom"]);
    assert_eq!((&d.take().shots[0], d.take().duration()), (&own.shots[0], 18.0));
    d.ctrl(KeyZ);
    assert_eq!(*d.take(), own);
}

#[test]
fn a_screenplay_is_rolled_again_shot_by_shot_and_follows_edits_made_meanwhile() {
    let mut d = in_yard(SequenceAsset::empty("untitled"));
    let page =
        conversation(1, 2, 5, false).replace("P0", "MARA").replace("P1", "TOM") + "Thunder rolls.";
    std::fs::write(d.assets.path().join("talk.fountain"), page).unwrap();
    d.press("Draft");
    d.press("Screenplay");
    d.pick("talk.fountain");
    wait_until_it_says(&mut d, "on offer");
    d.press("Notices");
    assert!(d.shows("Thunder rolls."));
    d.tap(Escape);
    let opening = d.eye();
    d.press("Keep shot 2");
    d.press("Roll again");
    wait_until_it_says(&mut d, "on offer");
    assert_eq!(d.eye(), opening);

    d.tap(Home);
    d.tap(KeyM);
    d.press("Draft");
    wait_until_it_says(&mut d, "on offer");
    d.press("Keep shot 2");
    d.press("Accept");
    d.step();
    assert!(
        d.take().markers.iter().any(|marker| marker.name == "marker") && d.take().shots.len() > 2
    );
    assert_eq!(tracks::TrackKinds::built_in().problems(d.take()), []);
}

#[test]
fn a_prompt_that_fails_says_why() {
    let mut d = in_yard(slider(2.0));
    prompt(&mut d, "show the dragon");
    wait_until_it_says(&mut d, "Cannot draft from the prompt: it asks for no shot");
    assert_eq!(*d.take(), slider(2.0));
}

#[test]
fn the_games_ray_cast_serves_a_draft_a_recipe_and_the_problems_page() {
    let level =
        Level::ground().person("hero", 0.0, 0.0).with("wall", [0.0, 0.0, -2.5], [30.0, 12.0, 2.0]);
    let behind_wall = Shot::keys(0.0, 4.0, [Key::at(0.0).pos(Vec3::new(0.0, 1.6, -6.0))]);
    let sequence = SequenceAsset::single_shot(
        "scene",
        behind_wall.look(Look::At { target: crate::support::entity("hero"), damping: None }),
    );
    let scenery = level.clone();
    let mut d = Designer::editing_with(sequence, |app| {
        _ = app.set_sight_ray_cast(move |In(it): In<SightRay>| scenery.cast(it.ray, it.reach))
    });
    let hero = level.spawn(d.world(), false)[0];
    d.insert(hero, tracks::Figure::default());
    d.press("Problems");
    d.step();
    assert!(d.shows("its subject \"hero\" is hidden by the set"));

    d.click("Recipe");
    d.pick("hero");
    d.pick("Medium");
    d.run(0.2);
    assert!(d.eye().z > -1.5 && d.shows("No problems were found"), "{}", d.eye());

    prompt(&mut d, "close on the hero");
    wait_until_it_says(&mut d, "on offer");
    assert!(d.session().playhead > 4.0 && d.eye().z > -1.5);
}

#[test]
fn a_save_waits_for_the_shot_that_is_being_placed() {
    let mut d = Designer::editing(SequenceAsset::empty("scene"));
    // In a level so large, placing is left to another thread.
    let ground =
        d.world().add_asset(Plane3d::default().mesh().size(20.0, 20.0).subdivisions(300).build());
    d.spawn((Mesh3d(ground), Transform::default(), Visibility::default()));
    let hero = Level::default().person("hero", 0.0, 0.0).spawn(d.world(), true)[0];
    d.insert(hero, tracks::Figure::default());
    d.click("Recipe");
    d.pick("hero");
    d.pick("Medium");
    d.ctrl(KeyCode::KeyS);
    d.wait_for(|game| !game.resource::<ViewfinderSession>().sequence.shots.is_empty());
    d.run(0.5);
    assert_eq!(loader::load_sequence(&d.file("scene.dir.ron")).unwrap().shots.len(), 1);
}
