//! A whole intro, made with nothing but the pointer and the keyboard.

use bevy::prelude::*;
use bevy_director::{loader::load_sequence, prelude::*, tracks::*};

use crate::support::designer::Designer;
use KeyCode::*;

#[test]
fn a_designer_builds_an_intro() {
    let config = DirectorsCutConfig { pixels_per_second: 36.0, ..default() };
    let mut d = Designer::editing_with(SequenceAsset::empty("intro"), |app| {
        _ = app.insert_resource(config)
    });
    d.spawn_box("hero", [0.0, 4.0, 10.0], [0.6, 1.8, 0.4]);
    d.spawn_box("gate", [3.0, 4.0, 22.0], [4.0, 5.0, 1.0]);
    std::fs::write(d.assets.path().join("theme.ogg"), []).unwrap();
    d.gestures = 0;
    let recipe = |d: &mut Designer, name: &str| {
        d.tap(End);
        d.click("Recipe");
        d.pick("hero");
        d.pick(name);
    };

    // A crane down in three clicks, with a location stamp and a fade from black.
    d.click("Recipe");
    let hero = d.in_picture(d.filming(), [0.0, 5.0, 10.0]);
    d.click_at(hero);
    d.pick("Crane down");
    d.tap(KeyT);
    let content = d.cell_under("Content", 0);
    d.enter_at(content, "The Last Gate");
    d.choose("Anchor", "Top");
    d.click("Track");
    d.pick("Fade");

    // A dolly on a rail, whose focus is pulled from the gate to the hero.
    recipe(&mut d, "Dolly in");
    d.pick("Lens");
    d.pick("Key an entity…");
    d.pick("gate");
    d.scrub_to(8.0);
    d.pick("Key an entity…");
    d.pick("hero");

    // A blend into a handheld orbit.
    recipe(&mut d, "Orbit");
    d.drag_control("Blend into Orbit", [36.0, 0.0]);
    d.pick("Shake");
    let handheld = d.cell("Handheld");
    d.click_at(handheld);

    // A close-up with two subtitles, a cue, a marker and a sound.
    recipe(&mut d, "Close-up");
    d.tap(KeyM);
    d.enter("Name", "gate_opens");
    d.click("Actor");
    d.pick("hero");
    d.enter("Animation", "look");
    d.click("Track");
    d.pick("Sound");

    d.pick("theme.ogg");
    d.tap(KeyT);
    d.enter_at(content, "This gate again.");
    d.ctrl(KeyD);
    d.enter_at(content, "Tonight I finish it.");

    // The blend home, and then a second more of the dolly.
    d.tap(Escape);
    d.enter("Blend home", "1.5");
    d.holding(&[ShiftLeft], |d| d.drag_in("Shots", 9.87, 1.0));
    d.ctrl(KeyS);
    d.tap(Backquote);
    assert!(d.gestures <= 61, "it took {} gestures", d.gestures);

    let saved = load_sequence(&d.file("intro.dir.ron")).unwrap();
    assert_eq!(TrackKinds::built_in().problems(&saved), []);
    assert_eq!(
        saved.shots.iter().map(|shot| (shot.start, shot.duration)).collect::<Vec<_>>(),
        [(0.0, 5.0), (5.0, 6.0), (11.0, 5.0), (16.0, 5.0)]
    );
    assert!(matches!(
        (&saved.shots[1].rig, &saved.shots[2].rig),
        (Rig::Rail { .. }, Rig::Orbit { .. })
    ));
    assert!(saved.shots[2].shake.is_some() && saved.shots[2].blend_in.unwrap().secs == 1.0);

    let handle = d.load("sequences/intro.dir.ron");
    d.command(|commands| commands.play_sequence(handle));
    d.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    let says = |d: &Designer| {
        d.resource::<ActiveTexts>()
            .blocks
            .iter()
            .map(|text| text.block.text.clone())
            .collect::<String>()
    };
    let focus =
        |d: &Designer| d.get::<bevy::post_process::dof::DepthOfField>(d.filming()).focal_distance;
    let high = d.eye().y;
    assert_eq!((d.resource::<ScreenFade>().color.alpha, &*says(&d)), (1.0, "The Last Gate"));
    d.run(4.875);
    assert!(d.eye().y < high - 5.0);
    d.run(0.125);
    assert!((focus(&d) - d.eye().distance(Vec3::new(3.0, 7.5, 22.0))).abs() < 0.01);
    d.run(3.0);
    assert!((focus(&d) - d.eye().distance(Vec3::new(0.0, 5.26, 10.0))).abs() < 0.01);
    d.run(8.5);
    assert!((Filmback::Super35.focal_length_mm(d.fov(d.filming())) - 85.0).abs() < 0.01);
    assert_eq!((&*says(&d), &*d.markers()), ("This gate again.", "gate_opens"));
    assert_eq!(d.resource::<ActiveActorCues>().cues[0].cue.anim, "look");
    assert_eq!(d.resource::<ActiveSounds>().sounds[0].sound.file, "theme.ogg");
    d.run(2.0);
    assert_eq!(says(&d), "Tonight I finish it.");
    d.run(3.0);
    assert_eq!(d.phase(), DirectorPhase::Handback);
    d.run(1.5);
    assert_eq!(d.phase(), DirectorPhase::Idle);
}
