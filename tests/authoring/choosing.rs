//! Choosing a shot by eye.

use bevy::prelude::*;
use bevy_director::{dialogue::Line, prelude::*, tracks::*};

use crate::{support::designer::Designer, tavern};
use KeyCode::*;

fn film(d: &mut Designer, subject: &str, recipe: &str) {
    d.select(subject);
    d.tap(KeyR);
    d.pick(recipe);
    d.wait_for_shot();
}

/// Degrees between two cameras, as `subject` sees them.
fn round(subject: Vec3, a: Vec3, b: Vec3) -> f32 {
    (a - subject).angle_between(b - subject).to_degrees()
}

#[test]
fn a_recipe_offers_candidates_that_all_see_the_subject_from_angles_of_their_own() {
    let mut d = tavern::with_cast(SequenceAsset::empty("key"));
    film(&mut d, "Rogue", "Medium");
    let (first, head) = (d.take().clone(), d.head_of("Rogue"));
    let eyes = [1, 2, 3, 4].map(|place| {
        d.press(&format!("Candidate {place}"));
        d.step();
        assert!(d.sees(head) && d.take().shots.len() == 1, "candidate {place}");
        d.eye()
    });
    for (a, b) in (0..4).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert!(round(head, eyes[a], eyes[b]) > 15.0, "{eyes:?}");
    }
    d.tap(KeyA);
    assert_eq!(*d.take(), first, "another angle goes round them");
}

#[test]
fn any_shot_can_be_wider_closer_or_from_another_angle() {
    let look = Transform::from_xyz(1.5, 1.5, 5.0).looking_at(Vec3::new(1.5, 1.1, 1.0), Vec3::Y);
    let flown = Shot::keys(0.0, 4.0, [Key::at(0.0).pos(look.translation).rot(look.rotation)]);
    let mut d = tavern::with_cast(SequenceAsset::single_shot("key", flown));
    let (before, head) = (d.take().clone(), d.head_of("Rogue"));
    let mut after = |key| {
        d.tap(key);
        d.wait_for_shot();
        assert!(d.sees(head) && d.take().duration() == 4.0, "{key:?}: {}", d.editor().status);
        (d.height_at(head), d.eye())
    };
    let sizes = [Period, Period, Period, Comma, Comma].map(&mut after);
    assert!(
        sizes[..3].is_sorted_by(|a, b| a.0 > 1.2 * b.0)
            && sizes[2..].is_sorted_by(|a, b| 1.2 * a.0 < b.0),
        "{sizes:?}"
    );
    let other = after(KeyA);
    assert!(round(head, other.1, sizes[4].1) > 15.0);
    (0..6).for_each(|_| d.ctrl(KeyZ));
    assert_eq!(*d.take(), before);
}

#[test]
fn a_shot_of_nothing_is_zoomed() {
    let mut d = Designer::editing(crate::support::slider(4.0));
    let fov = d.fov(d.filming());
    d.tap(Comma);
    d.wait_for_shot();
    assert!(((d.fov(d.filming()) / 2.0).tan() / (fov / 2.0).tan() - 1.5).abs() < 0.01);
    d.tap(KeyA);
    d.wait_for_shot();
    d.assert_says("Pilot to another angle");
}

#[test]
fn piloting_reframes_a_still_shot_and_a_key_makes_it_a_move() {
    let still = Shot::keys(0.0, 4.0, [Key::at(0.0).pos(Vec3::Z * 5.0).looking_at(Vec3::ZERO)]);
    let mut d = Designer::editing(SequenceAsset::single_shot("still", still));
    d.scrub_to(2.0);
    d.tap(Tab);
    d.holding(&[KeyD], |d| d.run(0.5));
    let (flown, keys) = (d.eye(), d.take().shots[0].camera_keys().to_vec());
    assert!(
        flown.x > 0.5
            && keys.len() == 1
            && keys[0].time == 0.0
            && keys[0].pos.distance(flown) < 0.01
    );

    d.tap(KeyK);

    let places: Vec<_> =
        d.take().shots[0].camera_keys().iter().map(|it| (it.time, it.pos.x > 0.5)).collect();
    assert_eq!(places, [(0.0, false), (2.0, true)]);
}

#[test]
fn recipes_leave_no_gap() {
    let mut d = tavern::with_cast(SequenceAsset::empty("key"));
    d.session_mut()
        .sequence
        .tracks
        .push(Track::of().on("Mage").clip(20.0, 3.0, Line::new("Late")).build());
    for (t, subject) in [(2.0, "Rogue"), (12.0, "Knight"), (6.0, "Mage"), (6.1, "Rogue")] {
        d.go_to(t);
        film(&mut d, subject, "Medium");
        let shots = &d.take().shots;
        assert!(shots[0].start == 0.0 && shots.iter().all(|it| it.duration > 0.3), "at {t} s");
        assert!(
            shots.windows(2).all(|it| (it[0].start + it[0].duration - it[1].start).abs() < 1e-3),
            "at {t} s"
        );
    }
}

#[test]
fn one_command_covers_the_selected_lines_from_one_side() {
    let lines = |who, starts: &[f32]| {
        starts
            .iter()
            .fold(Track::of().on(who), |track, &t| track.clip(t, 2.5, Line::new(format!("At {t}"))))
            .build()
    };
    let tracks = vec![lines("Knight", &[1.0, 7.0, 16.0]), lines("Rogue", &[4.0, 10.0])];
    let wide =
        Shot::keys(0.0, 20.0, [Key::at(0.0).pos(Vec3::new(-3.0, 2.0, 6.5)).looking_at(Vec3::Y)]);
    let mut d =
        tavern::with_cast(SequenceAsset { tracks, ..SequenceAsset::single_shot("key", wide) });
    let before = d.take().clone();
    d.holding(&[ShiftLeft], |d| [1, 4, 7, 10].iter().for_each(|t| d.press(&format!("At {t}"))));
    d.chord(&[ShiftLeft, KeyR]);
    d.wait_for_shot();
    d.assert_says("in 4 shots");

    let [knight, rogue] = ["Knight", "Rogue"].map(|name| d.foot_of(name));
    let sides = [
        (2.0, "Knight", rogue),
        (5.0, "Rogue", knight),
        (8.0, "Knight", rogue),
        (11.0, "Rogue", knight),
    ]
    .map(|(t, speaker, listener)| {
        d.go_to(t);
        let head = d.head_of(speaker);
        assert!(d.sees(head) && d.height_at(head) < 2.0, "at {t} s");
        assert!(round(head, d.eye(), listener.with_y(head.y)) < 80.0, "at {t} s it is from behind");
        (rogue - knight).xz().perp_dot((d.eye() - knight).xz()) > 0.0
    });
    assert!(sides.iter().all(|it| *it == sides[0]));
    d.go_to(17.0);
    assert_eq!((d.eye(), d.take().duration()), (Vec3::new(-3.0, 2.0, 6.5), 20.0));
    assert_eq!(TrackKinds::built_in().problems(d.take()), []);
    d.ctrl(KeyZ);
    assert_eq!(*d.take(), before);
}
