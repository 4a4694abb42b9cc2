//! Cues that play once, stay, move a part of the body, or carry it along.

use bevy::prelude::*;
use bevy_director::{actors::LastingPose, prelude::*, tracks::*};

use crate::{
    stagehand::*,
    support::{puppets::*, *},
    *,
};

fn is_down(studio: &Studio, puppet: &Puppet, hero: Entity) -> bool {
    let height = studio.spot(hero, puppet.trunk[HEAD]).y;
    assert!(!(0.3..1.4).contains(&height), "{} has its head at {height}", puppet.label);
    height < 1.0
}

fn dying() -> ActorCue {
    ActorCue::at(0.5, 1.0, "Fall").once().staying().fades(0.2, 0.2)
}

#[test]
fn a_cue_repeats_or_holds_or_begins_part_of_the_way_in() {
    own_and_borrowed(|studio, puppet, hero| {
        let fall = ActorCue::at(0.0, 3.0, "Fall");
        for (cue, t, is_expected) in [
            (fall.clone(), 1.05, false),
            (fall.clone().once(), 2.05, true),
            (fall.starting_at(0.95), 0.0, true),
        ] {
            studio.perform(4.0, [cue], []);
            studio.seek(t);
            assert_eq!(is_down(studio, puppet, hero), is_expected, "{} at {t}", puppet.label);
            studio.seek(3.5);
            assert!(!is_down(studio, puppet, hero));
            studio.stop();
        }
    });
}

#[test]
fn a_pose_that_stays_outlasts_a_take_that_is_watched_or_skipped_and_not_one_that_is_stopped() {
    own_and_borrowed(|studio, puppet, hero| {
        let (rest, mut left) = (studio.figure(hero), Vec::new());
        for end in [|it: &mut Game| it.run(3.0), Game::skip, Game::stop] {
            studio.perform(2.5, [dying()], []);
            studio.run(0.2);
            end(studio);
            studio.run(2.0);
            assert_eq!(studio.phase(), DirectorPhase::Idle);
            left.push(studio.has::<LastingPose>(hero).then(|| studio.figure(hero)));
            assert_eq!(is_down(studio, puppet, hero), left.len() < 3);
            _ = studio.world().get_mut::<LastingPose>(hero).map(|mut it| it.release());
            studio.run(0.6);
            assert!(!studio.has::<LastingPose>(hero) && apart(&rest, &studio.figure(hero)) < 1e-5);
        }
        assert!(apart(left[0].as_ref().unwrap(), left[1].as_ref().unwrap()) < 1e-4);
    });
}

#[test]
fn no_frame_shows_him_standing_as_the_take_ends() {
    own_and_borrowed(|studio, puppet, hero| {
        studio.perform(2.0, [dying()], []);
        studio.run(1.6);
        for _ in 0..100 {
            studio.step();
            assert!(is_down(studio, puppet, hero));
        }
    });
}

#[test]
fn a_later_cue_or_walk_takes_the_body_in_this_take_or_the_next() {
    own_and_borrowed(|studio, puppet, hero| {
        let walk = || Track::of().on("hero").clip(3.0, 1.0, Walk::to(Vec3::X)).build();
        let squat = || ActorCue::at(3.0, 1.0, "Squat").fades(0.3, 0.0);
        for (cues, tracks) in [(vec![squat()], vec![]), (vec![], vec![walk()])] {
            for is_same_take in [true, false] {
                if !is_same_take {
                    studio.perform(2.0, [dying()], []);
                    studio.skip();
                }
                studio.perform(
                    5.0,
                    cues.iter().cloned().chain(is_same_take.then(dying)),
                    tracks.clone(),
                );
                for (t, is_expected) in [(2.5, true), (4.5, false), (2.9, true)] {
                    studio.seek(t);
                    assert_eq!(is_down(studio, puppet, hero), is_expected, "at {t}");
                }
                studio.skip();
                studio.step();
                assert!(!studio.has::<LastingPose>(hero) && !is_down(studio, puppet, hero));
            }
        }
    });
}

#[test]
fn the_game_takes_the_body_by_moving_it_or_by_starting_an_animation() {
    let mut studio = Studio::new();
    let hero = studio.cast("hero", &kaykit().actor(), default());
    let player = studio.part(hero, "Armature");
    let takings: [&dyn Fn(&mut Game); 2] =
        [&|game| game.get_mut::<Transform>(hero).translation.x += 0.3, &|game| {
            _ = game.get_mut::<AnimationPlayer>(player).play(AnimationNodeIndex::new(1))
        }];
    for take_body in takings {
        studio.perform(2.0, [dying()], []);
        studio.skip();
        studio.get_mut::<Transform>(hero).translation.y += 0.02;
        studio.run(1.0);
        assert!(is_down(&studio, &kaykit(), hero));
        take_body(&mut studio);
        studio.run(0.6);
        assert!(!is_down(&studio, &kaykit(), hero));
    }
}

#[test]
fn a_cue_for_a_part_leaves_the_rest_of_a_walk_alone() {
    own_and_borrowed(|studio, puppet, hero| {
        let mut limbs = |cue: Option<BodyPart>, walks: bool| {
            let walk = Track::of().on("hero").clip(0.0, 4.0, Walk::to(Vec3::Z * 3.0)).build();
            *studio.get_mut::<Transform>(hero) = default();
            studio.perform(
                5.0,
                cue.map(|part| ActorCue::at(1.0, 2.0, "Wave").once().on(part)),
                walks.then_some(walk),
            );
            studio.seek(2.5);
            let limbs = studio.limbs(hero, puppet);
            studio.stop();
            limbs
        };
        let (walking, waving) = (limbs(None, true), limbs(Some(BodyPart::Whole), false));
        assert!([0, 1, 4].iter().all(|&limb| walking[limb].angle_between(waving[limb]) > 0.5));
        for (part, moved) in [
            (BodyPart::UpperBody, &[0, 1, 2, 3][..]),
            (BodyPart::RightArm, &[1, 3]),
            (BodyPart::LeftArm, &[0, 2]),
            (BodyPart::Head, &[]),
        ] {
            for (limb, way) in limbs(Some(part), true).into_iter().enumerate() {
                let expected = if moved.contains(&limb) { waving[limb] } else { walking[limb] };
                assert!(way.distance(expected) < 0.01, "{} {part:?} {limb}", puppet.label);
            }
        }
    });
}

#[test]
fn root_motion_carries_the_entity_however_the_take_gets_there() {
    own_and_borrowed(|studio, puppet, hero| {
        let start =
            Transform::from_rotation(Quat::from_rotation_y(1.0)).with_scale(Vec3::splat(0.5));
        let leaps =
            || [ActorCue::at(0.5, 2.5, "Leap").fades(0.1, 0.1), ActorCue::at(3.2, 0.5, "Squat")];
        let ends: [fn(&mut Game); 3] = [|it| it.run(3.9), |it| it.seek(3.9), Game::skip];
        for end in ends {
            *studio.get_mut::<Transform>(hero) = start;
            studio.perform(4.0, leaps(), []);
            studio.run(1.0);
            let (place, hips) =
                (studio.place(hero).translation(), studio.spot(hero, puppet.trunk[HIPS]));
            assert!(place.distance(start * Vec3::Z * 0.25 * LEAP) < 0.01, "{place}");
            assert!(hips.xz().distance(place.xz()) < 0.01 && hips.y > 0.6, "{hips}");
            end(studio);
            studio.run(0.5);
            assert!(
                studio.place(hero).translation().distance(start * Vec3::Z * 2.25 * LEAP) < 0.02
            );
        }
    });
}

#[test]
fn root_motion_yields_to_a_walk_and_to_in_place_and_a_fall_is_none() {
    own_and_borrowed(|studio, puppet, hero| {
        let (leap, goal) = (ActorCue::at(0.5, 0.9, "Leap"), Vec3::Z * 1.5);
        let walk = Track::of().on("hero").clip(0.0, 2.0, Walk::to(goal)).build();
        let mut in_place = leap.clone();
        in_place.in_place = true;
        for (cue, walk, end) in
            [(in_place, None, Vec3::ZERO), (leap, Some(walk), goal), (dying(), None, goal)]
        {
            studio.perform(3.0, [cue.clone()], walk);
            studio.run(1.3);
            let off = studio
                .spot(hero, puppet.trunk[HIPS])
                .xz()
                .distance(studio.place(hero).translation().xz());
            assert_eq!(off < 0.02, cue.anim == "Leap", "{off}");
            studio.skip();
            assert_near(studio.get::<Transform>(hero).translation, end);
        }
    });
}

#[test]
fn slow_motion_slows_root_motion_with_its_cue() {
    own_and_borrowed(|studio, _, hero| {
        let slow = Track::of().clip(0.0, 2.0, WorldSpeed::new(0.5)).build();
        studio.perform(3.0, [ActorCue::at(0.0, 2.0, "Leap").once()], [slow]);
        studio.seek(1.0);
        assert!(studio.place(hero).translation().distance(Vec3::Z * 0.25 * LEAP) < 0.02);
    });
}
