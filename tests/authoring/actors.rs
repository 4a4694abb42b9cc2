//! Directing actors and dialogue in the editor.

use bevy::prelude::*;
use bevy_director::{dialogue::*, loader::load_sequence, prelude::*, sequence::Clip, tracks::*, *};

use crate::support::{assert_near, designer::Designer};
use KeyCode::{Backquote, End, Enter, Escape, KeyD, KeyS, KeyW, KeyZ};

/// A yard seen from above, with the editor open on nothing. Gives the hero, the guard and the torch.
fn yard() -> (Designer, [Entity; 3]) {
    let config = DirectorsCutConfig { pixels_per_second: 24.0, ..default() };
    let mut d =
        Designer::with(|app| _ = app.insert_resource(config).add_plugins(DirectorsCutPlugin));
    d.session_mut().sequence = SequenceAsset::empty("watch");
    let camera = d.camera;
    d.insert(camera, Transform::from_xyz(0.0, 9.0, 12.0).looking_at(Vec3::ZERO, Vec3::Y));
    d.spawn_box("ground", [0.0, -1.0, 0.0], [60.0, 1.0, 60.0]);
    d.spawn_box("well", Vec3::ZERO, [1.6, 1.0, 1.6]);
    d.spawn_box("gate", [0.0, 0.0, -12.0], [4.0, 5.0, 1.0]);
    let people = [("hero", -3.0), ("guard", 4.0)].map(|(name, x)| {
        let body = d.spawn_box(name, [x, 0.0, 0.0], [0.6, 1.8, 0.4]);
        let parts = [("head", [0.0, 1.6, 0.0]), ("hand", [0.4, 1.0, 0.0])];
        let [_, hand] =
            parts.map(|(part, at)| d.spawn_named(&format!("{name}_{part}"), at)).map(|part| {
                d.insert(part, ChildOf(body));
                part
            });
        (body, hand)
    });
    let torch = d.spawn_named("torch", Vec3::ZERO);
    d.insert(torch, ChildOf(people[1].1));
    d.step();
    let mut d = d.opened();
    d.gestures = 0;
    (d, [people[0].0, people[1].0, torch])
}

fn click_on(d: &mut Designer, point: [f32; 3]) {
    let position = d.in_picture(d.filming(), point);
    d.click_at(position);
}

fn add(d: &mut Designer, answers: &[&str]) {
    d.tap(Escape);
    d.press("Track");
    answers.iter().for_each(|answer| d.pick(answer));
}

fn answer(d: &mut Designer, text: &str) {
    d.type_text(text);
    d.tap(Enter);
}

fn say(d: &mut Designer, line: &str) {
    d.tap(KeyD);
    answer(d, line);
}

fn walk_round_the_well(d: &mut Designer) {
    d.press("Shot");
    d.tap(KeyW);
    d.pick("hero");
    for point in [[-1.5, 0.0, 2.0], [1.5, 0.0, 2.0], [4.0, 1.0, 0.0]] {
        click_on(d, point);
    }
    d.tap(Enter);
}

fn at(d: &Designer, entity: Entity) -> Vec3 {
    d.get::<GlobalTransform>(entity).translation()
}

fn caption(d: &Designer) -> String {
    d.resource::<ActiveTexts>().blocks.iter().map(|text| text.block.text.as_str()).collect()
}

fn only_clip<K: TrackKind>(sequence: &SequenceAsset) -> (Clip, K) {
    let clip = &sequence.tracks.iter().find(|track| track.kind == K::NAME).unwrap().clips[0];
    (clip.clone(), clip.data().unwrap())
}

#[test]
fn a_designer_builds_a_scene_with_actors_two_languages_and_a_choice() {
    let (mut d, [hero, guard, torch]) = yard();
    let recipe = |d: &mut Designer, subject: &str, name: &str| {
        d.tap(Escape);
        d.press("Recipe");
        d.pick(subject);
        d.pick(name);
    };

    walk_round_the_well(&mut d);
    let met = d.session().playhead;
    add(&mut d, &["Gaze", "hero", "guard"]);
    add(&mut d, &["Gaze", "guard", "hero"]);
    say(&mut d, "guard: Who goes there?");
    say(&mut d, "Hero: I have come for the torch.");
    add(&mut d, &["Attach", "torch", "hero_hand"]);
    d.choose("Then", "Keep");
    add(&mut d, &["Choice"]);
    answer(&mut d, "Open the gate / Keep the watch");
    say(&mut d, "guard: On your head be it!");
    let [stay, rejoin] = [1, 2].map(|index| d.take().markers[index].time);
    assert_eq!(d.take().markers[0].name, "open_the_gate");
    d.scrub_to(stay + 0.5);
    say(&mut d, "guard: A wise choice.");
    d.tap(End);
    recipe(&mut d, "guard", "Close-up");
    add(&mut d, &["Speed"]);
    d.scrub_to(rejoin + 2.5);
    recipe(&mut d, "gate", "Dolly in");
    add(&mut d, &["Dissolve"]);
    d.ctrl(KeyS);

    // The table goes to a translator and comes back.
    let table = d.assets.path().join("watch.csv");
    interchange::save_table(d.take(), &[], &table).unwrap();
    let keys: Vec<_> = std::fs::read_to_string(&table)
        .unwrap()
        .lines()
        .skip(1)
        .map(|row| row.split(',').next().unwrap().to_owned())
        .collect();
    let french = ["Qui va là ?", "La torche.", "Ouvrir", "Veiller", "Tant pis !", "Sage."];
    assert_eq!(keys.len(), french.len());
    let rows: String =
        keys.iter().zip(french).map(|(key, text)| format!("{key};{text}\r\n")).collect();
    std::fs::write(d.assets.path().join("fr.csv"), format!("key;text fr\r\n{rows}")).unwrap();
    d.press("Import");
    d.pick("fr.csv");
    d.assert_says("Imported 6 translations");
    d.press("Language");
    d.pick("fr");
    d.ctrl(KeyS);
    d.tap(Backquote);
    assert!(d.gestures < 120, "it took {} gestures", d.gestures);

    let saved = load_sequence(&d.file("watch.dir.ron")).unwrap();
    assert_eq!(TrackKinds::built_in().problems(&saved), []);
    assert_near(at(&d, hero), [-3.0, 0.0, 0.0]);
    let handle = d.load("sequences/watch.dir.ron");
    d.command(|commands| commands.play_sequence(handle));
    d.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    let run_to = |d: &mut Designer, t: f32, check: &dyn Fn(&Designer)| {
        for _ in 0..2000 {
            if d.player().playhead >= t {
                return;
            }
            d.step();
            check(d);
        }
        panic!("the take never came to {t}");
    };
    run_to(&mut d, met + 1.0, &|d| assert!(at(d, hero).length() > 1.5, "he walks round the well"));
    assert!((at(&d, hero).distance(at(&d, guard)) - 1.3).abs() < 0.1);
    let mut names = d.all::<Name>().into_iter();
    let head = names.find(|&it| d.get::<Name>(it).as_str() == "guard_head").unwrap();
    assert!(d.get::<GlobalTransform>(head).forward().x < -0.9);
    assert_eq!(caption(&d), "Qui va là ?");

    d.skip();
    assert_eq!(d.resource::<ActiveChoices>().choices[0].options[1].text, "Veiller");
    d.command(|commands| commands.choose_option(1));
    run_to(&mut d, stay + 1.5, &|_| {});
    assert_eq!(caption(&d), "Sage.");
    let (slow, speed) = only_clip::<WorldSpeed>(&saved);
    run_to(&mut d, slow.start + 0.5, &|_| {});
    assert!(d.resource::<ScreenDissolve>().opacity > 0.3);
    let share =
        d.resource::<Time<Virtual>>().delta_secs() / d.resource::<Time<Real>>().delta_secs();
    assert!((share - speed.rate).abs() < 1e-3, "{share}");
    d.skip();
    assert_near(
        at(&d, torch),
        d.get::<GlobalTransform>(hero).transform_point(Vec3::new(0.4, 1.0, 0.0)),
    );
}

#[test]
fn a_walk_is_one_step_of_undo_and_its_places_are_dragged_in_the_picture() {
    let (mut d, [hero, ..]) = yard();
    walk_round_the_well(&mut d);
    let walked = d.take().clone();
    let (clip, walk) = only_clip::<Walk>(&walked);
    assert_eq!((walk.to.len(), walk.to[2].entity_name()), (3, Some("guard")));
    assert!((4.0..8.0).contains(&clip.duration), "a walking pace, in {} s", clip.duration);

    let [from, to] = [2.0, 4.0].map(|z| d.in_picture(d.filming(), [-1.5, 0.0, z]));
    d.drag_control("Place 1", to - from);
    let TargetRef::Point(moved) = only_clip::<Walk>(d.take()).1.to[0] else { panic!() };
    assert!(moved.distance(Vec3::new(-1.5, 0.0, 4.0)) < 0.1, "{moved}");
    d.ctrl(KeyZ);
    assert_eq!(*d.take(), walked);
    d.ctrl(KeyZ);
    assert_eq!((d.take().tracks.len(), at(&d, hero)), (0, Vec3::new(-3.0, 0.0, 0.0)));
}

#[test]
fn a_walk_to_a_thing_ends_on_the_floor_before_it_wherever_its_origin_is() {
    // A box round its origin, one that hangs in the air, and one on a terrace.
    for (middle, floor) in [(0.8, 0.0), (2.5, 0.0), (1.2, 0.4)] {
        let (mut d, [hero, ..]) = yard();
        d.spawn_box("terrace", [4.0, floor - 1.0, 4.0], [6.0, 1.0, 4.0]);
        let mesh = d.world().resource_mut::<Assets<Mesh>>().add(Cuboid::from_length(1.6));
        let place = Transform::from_xyz(4.0, middle, 4.0).with_rotation(Quat::from_rotation_y(1.0));
        d.spawn((Name::new("chest"), Mesh3d(mesh), Visibility::default(), place));
        d.press("Shot");
        d.tap(KeyW);
        d.pick("hero");
        click_on(&mut d, [4.0, middle, 4.0]);
        d.tap(Enter);
        d.step();
        assert_eq!(only_clip::<Walk>(d.take()).1.to[0].entity_name(), Some("chest"));
        let end = at(&d, hero);
        assert!(end.x > 2.0 && (end.y - floor).abs() < 0.2, "{end}, for a middle at {middle}");
    }
}

#[test]
fn a_list_of_entities_has_the_wholes_before_their_parts() {
    let (mut d, _) = yard();
    d.tap(KeyW);
    let rows = ["guard", "hero", "well", "guard_hand", "torch"].map(|name| d.control(name).y);
    assert!(rows.is_sorted(), "{rows:?}");
}

#[test]
fn the_preview_follows_the_route_that_the_designer_states() {
    let (mut d, [hero, ..]) = yard();
    d.press("Shot");
    add(&mut d, &["Choice"]);
    answer(&mut d, "Go / Stay");
    d.tap(KeyW);
    d.pick("hero");
    click_on(&mut d, [-3.0, 0.0, 2.0]);
    d.tap(Enter);
    d.scrub_to(10.0);
    assert!(at(&d, hero).z > 1.9);
    d.click_in("Choice", 0.5);
    d.choose("Previews and exports take", "Stay");
    d.scrub_to(10.0);
    assert_eq!(at(&d, hero).z, 0.0);
}
