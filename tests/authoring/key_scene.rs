//! A whole scene, from an empty level, with nothing but the pointer and the keyboard.

use bevy::prelude::*;
use bevy_director::{dialogue::Line, loader::load_sequence, prelude::*, tracks::*};

use crate::{
    support::designer::Designer,
    tavern::{self, CAST, GALLERY, KEY},
};
use KeyCode::*;

fn say(d: &mut Designer, line: &str) {
    d.tap(KeyD);
    d.type_text(line);
    d.tap(Enter);
}

fn walk(d: &mut Designer, to: [f32; 3]) {
    d.tap(KeyW);
    d.click_on_plan(to);
    d.tap(Enter);
}

fn add(d: &mut Designer, answers: &[&str]) {
    d.press("Track");
    answers.iter().for_each(|answer| d.pick(answer));
}

fn film(d: &mut Designer, recipe: &str) {
    d.tap(KeyR);
    d.pick(recipe);
    d.wait_for_shot();
}

fn build(d: &mut Designer) {
    d.tap(KeyB);
    for (name, at) in CAST.into_iter().rev() {
        d.drop_file(d.assets.path().join(format!("{name}.glb")));
        d.arrived(name);
        d.click_on_plan(at);
    }
    film(d, "Follow");
    add(d, &["Fade"]);
    d.select("Knight");
    walk(d, [-4.0, 0.0, -1.0]);
    say(d, "Mage: We're closed.");
    say(d, "Knight: Not to me. I've come for what my brother left here.");
    d.select("Rogue");
    d.tap(KeyS);
    d.click_on_plan([2.5, 0.45, -0.5]);
    add(d, &["Expression", "happy"]);
    say(d, "Your brother left a bill.");
    d.select("Knight");
    add(d, &["Expression", "angry"]);
    say(d, "Say that again.");
    say(d, "Mage: Not in my house. The key is on the side table.");
    d.select("Knight");

    d.press("Pick up");
    d.click_on_plan(KEY);
    say(d, "Rogue: It won't be where you think.");
    d.select("Knight");
    d.tap(PageUp);
    d.tap(PageUp);
    walk(d, [2.0, GALLERY + 0.7, -6.4]);
    say(d, "It's empty.");
    say(d, "Mage: I know.");
    add(d, &["Fade"]);
    d.chord(&[ShiftLeft, KeyR]);
    d.wait_for_shot();
    d.assert_says("Covered the lines");
    // The first shot was placed before there were walks to follow.
    for (walk, _) in d.clips::<Walk>("Knight").into_iter().filter(|it| !it.1.to.is_empty()) {
        d.click_in("Shots", walk.start + walk.duration / 2.0);
        d.tap(KeyA);
        d.wait_for_shot();
    }
    d.ctrl(KeyS);
}

#[test]
fn a_designer_casts_stages_and_cuts_a_scene_in_under_eighty_gestures() {
    let mut d = tavern::empty();
    d.gestures = 0;
    build(&mut d);
    assert!(d.gestures < 80, "it took {} gestures", d.gestures);

    let saved = load_sequence(&d.file("key.dir.ron")).unwrap();
    assert_eq!(TrackKinds::built_in().problems(&saved), []);
    let mut lines: Vec<_> = CAST
        .iter()
        .flat_map(|(name, _)| d.clips::<Line>(name).into_iter().map(move |(clip, _)| (clip, *name)))
        .collect();
    lines.sort_by(|a, b| a.0.start.total_cmp(&b.0.start));
    let speakers: Vec<_> = lines.iter().map(|it| it.1).collect();
    assert_eq!(speakers, ["Mage", "Knight", "Rogue", "Knight", "Mage", "Rogue", "Knight", "Mage"]);
    let moods = ["Rogue", "Knight"].map(|name| d.clips::<Expression>(name)[0].1.mood.clone());
    assert_eq!(moods, ["happy", "angry"]);

    // The game has none of the three, and plays the file.
    d.tap(Backquote);
    d.run(1.0);
    assert_eq!(d.named("Knight"), []);
    let handle = d.load("sequences/key.dir.ron");
    d.command(|commands| commands.play_sequence(handle));
    d.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    let (mut frames, mut of_somebody) = (0, 0);
    let mut run_to = |d: &mut Designer, t: f32| {
        while d.player().playhead < t {
            d.step_by(0.1);
            let heads = CAST.map(|(name, _)| d.head_of(name));
            (frames, of_somebody) =
                (frames + 1, of_somebody + usize::from(heads.iter().any(|&it| d.sees(it))));
        }
    };
    for (clip, speaker) in &lines {
        run_to(&mut d, clip.start + clip.duration / 2.0);
        let head = d.head_of(speaker);
        assert!(d.sees(head), "{speaker} is not seen at {} s", clip.start);
    }
    run_to(&mut d, saved.duration() - 0.2);
    assert!(of_somebody * 10 > frames * 9, "somebody is seen in {of_somebody} of {frames} frames");
    assert!(d.resource::<ScreenFade>().color.alpha() > 0.8);
    let [knight, key, rogue] = ["Knight", "key", "Rogue"].map(|name| d.foot_of(name));
    assert!((knight.y - GALLERY).abs() < 0.1 && knight.distance(key) < 1.5, "{knight} {key}");
    assert!(rogue.xz().distance(Vec2::new(2.5, -0.5)) < 0.6 && d.head_of("Rogue").y < 1.45);
}
