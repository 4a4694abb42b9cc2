//! Sitting, reaching, and handling props.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_director::{actors::LastingPose, player::SavedTake, prelude::*, tracks::*};
use proptest::prelude::*;

use crate::{
    eye::*,
    stagehand::*,
    support::{puppets::*, *},
    *,
};

/// A seat whose top is `height` up and `width` across, with a back toward -Z if it has one. It has no underside to speak of.
fn seat(height: f32, width: f32, has_back: bool) -> Glb {
    let mut file = Glb::default();
    add_box(&mut file, "top", [0.0, height - 0.02, 0.0], [width, 0.04, 0.45]);
    add_box(&mut file, "foot", [0.0, height / 2.0 - 0.02, 0.0], [0.1, height - 0.04, 0.1]);
    if has_back {
        add_box(&mut file, "back", [0.0, height + 0.25, -0.24], [width, 0.5, 0.03]);
    }
    file
}

fn sitting(start: f32, secs: f32) -> Track {
    Track::of().on("hero").clip(start, secs, Sit::on("seat")).build()
}

/// Metres from the seat up to the lowest of the hero's hips and thighs that is over it.
pub fn gap_to_seat(game: &Game, hero: Entity, bones: &[Entity], seat: Entity) -> f32 {
    let (body, seat) = (posed(game, hero), posed(game, seat));
    let points = body.iter().flat_map(|it| it.points.iter().zip(&it.movers));
    let own = points.filter(|(_, mover)| {
        bones.contains(mover)
            || bones.contains(&game.get::<ChildOf>(**mover).parent()) && game.has::<Mesh3d>(**mover)
    });
    let gap = |(point, _): (&Vec3, _)| {
        let (above, below) = (*point + Vec3::Y * 0.15, *point - Vec3::Y);
        first_met(&seat, above, below).map(|(share, _)| point.y - above.lerp(below, share).y)
    };
    own.filter_map(gap).fold(f32::MAX, f32::min)
}

fn seat_gap(studio: &Studio, puppet: &Puppet, hero: Entity, seat: Entity) -> f32 {
    let names = [puppet.trunk[HIPS].into(), puppet.limb(THIGH, 0), puppet.limb(THIGH, 1)];
    gap_to_seat(studio, hero, &names.map(|it| studio.part(hero, &it)), seat)
}

fn knees(studio: &Studio, puppet: &Puppet, hero: Entity) -> Vec2 {
    let way = |side| {
        studio.spot(hero, &puppet.limb(SHIN, side)) - studio.spot(hero, &puppet.limb(THIGH, side))
    };
    (way(0) + way(1)).xz().normalize()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_rig_sits_on_any_chair_with_its_back_to_the_back(
        rig in 0..6_usize, height in 0.3..0.8_f32, yaw in -PI..PI, from in -PI..PI, size in 0.8..1.3_f32,
    ) {
        let (mut studio, puppet) = (Studio::new(), &all()[rig]);
        studio.cast("level", &floor(), default());
        let place = at(1.0, -2.0).with_rotation(Quat::from_rotation_y(yaw));
        let chair = studio.cast("seat", &seat(height, 0.5, true), place);
        let start = Transform::from_translation(place.translation + Quat::from_rotation_y(from) * Vec3::X * 2.0);
        let hero = studio.cast("hero", &puppet.file(), start.with_scale(Vec3::splat(size)));
        studio.stage(12.0, [sitting(0.0, 11.0)]);
        studio.seek(9.5);
        let gap = seat_gap(&studio, puppet, hero, chair);
        prop_assert!(gap.abs() < 0.05, "{gap}");
        prop_assert!(knees(&studio, puppet, hero).dot(place.back().xz()) > 0.95);
        prop_assert!(studio.spot(hero, puppet.trunk[HIPS]).xz().distance(place.translation.xz()) < 0.15);
        prop_assert!(extent(posed(&studio, hero).into_iter().flat_map(|it| it.points))[0].y > -0.02);
        studio.seek(11.5);
        prop_assert!((studio.spot(hero, puppet.trunk[HIPS]).y - 0.95 * size).abs() < 0.01);
    }

    #[test]
    fn a_hand_lands_on_what_it_can_reach_and_the_feet_stay(
        rig in 0..6_usize, is_left: bool, point in (-0.3..0.3_f32, 0.25..1.7_f32, 0.25..0.45_f32), is_mirrored: bool,
    ) {
        let (mut studio, puppet) = (Studio::new(), &all()[rig]);
        let scale = Vec3::new(1.2, 1.2, if is_mirrored { -1.2 } else { 1.2 });
        let place = at(3.0, 1.0).with_rotation(Quat::from_rotation_y(2.0)).with_scale(scale);
        let (hero, point) = (studio.cast("hero", &puppet.file(), place), place * (puppet.turn * Vec3::from(point)));
        let (hand, witness) = (if is_left { Hand::Left } else { Hand::Right }, studio.spawn_named("witness", Vec3::ZERO));
        studio.stage(3.0, [
            Track::of().on("hero").clip(0.5, 2.0, Reach::to(TargetRef::Point(point)).with(hand)).fades(0.7, 0.7).build(),
            Track::of().on("witness").clip(0.0, 3.0, Attach::to(format!("hero/{}", hand.bone().name()))).build(),
        ]);
        let (first, foot) = (studio.figure(hero), studio.spot(hero, &puppet.limb(FOOT, 0)));
        studio.seek(1.5);
        prop_assert!(studio.place(witness).translation().distance(point) < 0.01);
        prop_assert!(studio.spot(hero, &puppet.limb(HAND, hand as usize)).distance(point) < 0.12);
        prop_assert!(studio.spot(hero, &puppet.limb(FOOT, 0)).distance(foot) < 0.001);
        studio.seek(0.0);
        prop_assert!(apart(&first, &studio.figure(hero)) < 1e-4);
    }
}

#[test]
fn on_a_stool_or_a_bench_he_faces_where_he_came_from_or_what_he_is_told_to() {
    for (width, face, expected) in [
        (0.45, None, Vec2::new(0.8, -0.6)),
        (0.45, Some(Vec3::Z * 9.0), Vec2::Y),
        (3.0, None, Vec2::NEG_Y),
    ] {
        let mut studio = Studio::new();
        let stool = studio.cast("seat", &seat(0.45, width, false), default());
        let hero = studio.cast("hero", &kaykit().file(), at(2.0, -1.5));
        let sit = face.into_iter().map(TargetRef::Point).fold(Sit::on("seat"), Sit::facing);
        studio.stage(9.0, [Track::of().on("hero").clip(0.0, 9.0, sit).build()]);
        studio.seek(8.9);
        assert!(knees(&studio, &kaykit(), hero).dot(expected) > 0.98);
        assert!(seat_gap(&studio, &kaykit(), hero, stool).abs() < 0.05);
        assert_eq!(studio.spot(hero, "hips").x > 1.0, width > 1.0);
    }
}

#[test]
fn he_sits_down_smoothly_and_stays_after_the_take_through_the_next_until_he_walks() {
    own_and_borrowed(|studio, puppet, hero| {
        let chair = studio.cast("seat", &seat(0.45, 0.5, true), at(0.0, -2.0));
        let is_seated = |studio: &Studio| seat_gap(studio, puppet, hero, chair).abs() < 0.05;
        studio.stage(6.0, [sitting(0.0, 6.0)]);
        let mut before = studio.spot(hero, puppet.trunk[HEAD]);
        for frame in 0..240 {
            studio.step_by(1.0 / 30.0);
            let now = studio.spot(hero, puppet.trunk[HEAD]);
            assert!(
                now.distance(before) < 0.08,
                "{} from {before} to {now} in frame {frame}",
                puppet.label
            );
            before = now;
        }
        assert!(studio.get::<LastingPose>(hero).is_seated() && is_seated(studio));
        let watched = studio.figure(hero);

        let waves = [ActorCue::at(0.0, 1.0, "Wave")];
        for tracks in [vec![], vec![sitting(0.5, 1.5)]] {
            studio.perform(2.0, waves.clone(), tracks);
            for _ in 0..25 {
                studio.step_by(0.1);
                assert!(is_seated(studio));
            }
        }
        studio.stage(2.0, [Track::of().on("hero").clip(0.0, 2.0, Walk::to(Vec3::ZERO)).build()]);
        studio.skip();
        assert!(!studio.has::<LastingPose>(hero));

        *studio.get_mut::<Transform>(hero) = default();
        studio.stage(6.0, [sitting(0.0, 6.0)]);
        studio.skip();
        assert!(apart(&watched, &studio.figure(hero)) < 1e-3);
    });
}

/// The hero picks up a key, hands it to a friend, who puts it on a table; and then he leaps, sits and waves.
fn errand(studio: &mut Studio) -> (SequenceAsset, [Entity; 2]) {
    let mut table = Glb::default();
    add_box(&mut table, "top", [0.0, 0.4, 0.0], [1.0, 0.8, 1.0]);
    add_box(&mut table, "bottle", [-0.3, 1.2, 0.3], [0.1, 0.8, 0.1]);
    studio.cast("table", &table, at(-0.8, 1.1));
    studio.cast("seat", &seat(0.45, 0.5, true), at(4.0, 0.0));
    let friend = studio.cast(
        "friend",
        &mixamo().file(),
        at(0.0, 0.9).with_rotation(Quat::from_rotation_y(PI)),
    );
    let key = studio.spawn_named("key", [-0.3, 0.1, 0.3]);
    let reach =
        |who, t, to| Track::of().on(who).clip(t, 1.6, Reach::to_entity(to)).fades(0.7, 0.6).build();
    let taken = |t, by| {
        Track::of()
            .on("key")
            .clip(t, 0.3, Attach::to(by).then(AfterRide::Keep))
            .fades(0.3, 0.0)
            .build()
    };
    let put = Attach::to("friend/left_hand").put_down(entity("table"));
    let tracks = [
        reach("hero", 0.0, "key"),
        taken(0.7, "hero/right_hand"),
        reach("hero", 2.0, "friend"),
        Track::of()
            .on("friend")
            .clip(2.0, 1.6, Reach::to_entity("hero").with(Hand::Left))
            .fades(0.7, 0.6)
            .build(),
        taken(2.7, "friend/left_hand"),
        Track::of()
            .on("friend")
            .clip(4.0, 1.6, Reach::to_entity("table").with(Hand::Left))
            .fades(0.7, 0.6)
            .build(),
        Track::of().on("key").clip(4.0, 1.0, put).fades(0.0, 0.3).build(),
        sitting(7.0, 7.0),
    ];
    let cues = [
        ActorCue::at(6.0, 0.5, "Leap").once(),
        ActorCue::at(12.5, 1.0, "Wave").once().staying().on(BodyPart::RightArm),
    ];
    (scene(14.0, cues, tracks), [friend, key])
}

#[test]
fn a_prop_is_picked_up_handed_over_and_put_down_without_moving_while_it_changes_hands() {
    own_and_borrowed(|studio, _, _| {
        let (scene, [_, key]) = errand(studio);
        studio.begin(scene);
        let mut seen = vec![studio.place(key).translation()];
        for _ in 0..300 {
            studio.step_by(0.02);
            seen.push(studio.place(key).translation());
        }
        assert!(seen.array_windows().all(|[a, b]| a.distance(*b) < 0.09));
        for frame in [35, 135, 235] {
            assert!(
                seen[frame].distance(seen[frame + 15]) < 0.01,
                "{} {}",
                seen[frame],
                seen[frame + 15]
            );
        }
        assert!(seen[90].y > 0.6, "it is carried");
        assert!(
            (seen[300].y - 0.8).abs() < 0.001 && (-0.6..-0.3).contains(&seen[300].x),
            "{}",
            seen[300]
        );
    });
}

#[test]
fn a_seek_a_skip_and_a_saved_game_show_all_of_it_as_playing_does() {
    own_and_borrowed(|studio, _, hero| {
        let (scene, [friend, key]) = errand(studio);
        std::fs::write(
            studio.folder.path().join("errand.dir.ron"),
            bevy_director::loader::to_ron_string(&scene).unwrap(),
        )
        .unwrap();
        let (cast, file) = ([hero, friend, key], studio.load("errand.dir.ron"));
        let starts = cast.map(|it| *studio.get::<Transform>(it));
        let all = |studio: &Studio| cast.map(|it| studio.figure(it)).concat();
        let begin = |studio: &mut Studio| {
            studio.stop();
            cast.into_iter().zip(starts).for_each(|(it, start)| {
                _ = studio.world().entity_mut(it).insert(start).remove::<LastingPose>()
            });
            studio.step();
            studio.command(|commands| commands.play_sequence(file.clone()));
            studio.step_by(0.0);
            studio.wait_for(|game| game.phase() == DirectorPhase::Shooting);
        };
        begin(studio);
        let mut played = Vec::new();
        for step in 1..=55 {
            studio.step_by(0.25);
            let save = SavedTake::of(studio.app.world(), studio.state().take.unwrap()).unwrap();
            played.push((
                step as f32 * 0.25,
                all(studio),
                save,
                cast.map(|it| *studio.get::<Transform>(it)),
            ));
        }
        studio.run(1.0);
        let end = all(studio);

        begin(studio);
        for (t, expected, ..) in played.iter().rev().step_by(3) {
            studio.seek(*t);
            assert!(apart(expected, &all(studio)) < 2e-3, "a seek to {t}");
        }
        begin(studio);
        studio.skip();
        studio.run(0.5);
        assert!(apart(&end, &all(studio)) < 2e-3, "a skip");
        for (t, expected, save, places) in played.into_iter().step_by(6) {
            begin(studio);
            studio.stop();
            cast.into_iter().zip(places).for_each(|(it, place)| studio.insert(it, place));
            studio.command(|commands| _ = commands.spawn_empty().resume_take(save));
            studio.step_by(0.0);
            studio.wait_for(|game| game.phase() == DirectorPhase::Shooting);
            assert!(apart(&expected, &all(studio)) < 2e-3, "a save at {t}");
        }
    });
}

#[test]
fn feet_stand_on_a_slope_and_on_two_treads() {
    let (mut slope, mut steps) = (Glb::default(), floor());
    let tilted = slope.node("slope", None, Transform::from_rotation(Quat::from_rotation_z(0.35)));
    slope.mesh(tilted, "Plane", &Plane3d::new(Vec3::Y, Vec2::splat(9.0)).into(), None);
    add_box(&mut steps, "step", [2.01, 0.1, 0.0], [4.0, 0.2, 20.0]);
    for level in [slope, steps] {
        let mut studio = Studio::new();
        let level = studio.cast("level", &level, default());
        let hero = studio.cast("hero", &kaykit().file(), default());
        studio.stage(4.0, [Track::of().on("hero").clip(0.0, 2.0, Walk::to(Vec3::Z * 1.5)).build()]);
        studio.seek(3.0);
        for ankle in [0, 1].map(|side| studio.spot(hero, &kaykit().limb(FOOT, side))) {
            let (share, _) =
                first_met(&posed(&studio, level), ankle + Vec3::Y, ankle - Vec3::Y).unwrap();
            assert!((2.0 * share - 1.0 - 0.08).abs() < 0.01, "{ankle} is {} up", 2.0 * share - 1.0);
        }
    }
}

#[test]
fn what_has_no_body_or_no_seat_does_no_harm() {
    let mut studio = Studio::new();
    let (thing, hero) =
        (studio.spawn_named("crate", Vec3::ZERO), studio.cast("hero", &kaykit().file(), default()));
    studio.spawn_named("mark", [0.0, 0.0, 2.0]);
    let said = logs::during(|| {
        studio.stage(
            6.0,
            [
                Track::of().on("crate").clip(0.0, 1.0, Reach::to_entity("hero")).build(),
                Track::of()
                    .on("hero")
                    .clip(0.0, 1.0, Reach::to(TargetRef::Point(Vec3::splat(1e30))))
                    .build(),
                Track::of()
                    .on("hero")
                    .clip(0.0, 0.0, Sit::on("hero"))
                    .clip(1.0, 5.0, Sit::on("mark"))
                    .build(),
            ],
        );
        studio.run(5.8);
    });
    assert!(said.len() == 1 && said[0].contains("cannot reach"), "{said:?}");
    assert_near(studio.place(thing).translation(), Vec3::ZERO);
    assert!(studio.spot(hero, "hips").distance(Vec3::new(0.0, 0.5, 2.0)) < 0.1);
}

#[cfg(feature = "avian3d")]
#[test]
fn with_avian_a_dynamic_body_is_carried_by_root_motion_and_stays_seated_after_the_take() {
    use avian3d::prelude::*;
    let folder = tempfile::tempdir().unwrap();
    let game =
        models::game_with(folder.path(), |app| _ = app.add_plugins(PhysicsPlugins::default()));
    let mut studio = Studio { game, folder };
    studio.spawn((
        RigidBody::Static,
        Collider::cuboid(60.0, 1.0, 60.0),
        Transform::from_xyz(0.0, -0.5, 0.0),
    ));
    let chair = studio.cast("seat", &seat(0.45, 0.5, true), at(2.0, 0.0));
    studio.spawn((
        RigidBody::Static,
        Collider::cuboid(0.5, 0.45, 0.45),
        Transform::from_xyz(2.0, 0.225, 0.0),
    ));
    let body = (RigidBody::Dynamic, Collider::capsule(0.3, 1.2), LockedAxes::ROTATION_LOCKED);
    let hero = studio.spawn((Name::new("hero"), Transform::from_xyz(0.0, 0.9, 0.0), body));
    let model = studio.cast("model", &kaykit().actor(), Transform::from_xyz(0.0, -0.9, 0.0));
    studio.insert(model, ChildOf(hero));
    studio.run(0.3);
    studio.perform(8.0, [ActorCue::at(0.0, 1.0, "Leap").once()], [sitting(1.5, 6.5)]);
    studio.run(1.3);
    assert!(studio.get::<Position>(hero).distance(Vec3::new(0.0, 0.9, LEAP)) < 0.03);
    studio.run(10.0);
    assert_eq!(
        (studio.phase(), *studio.get::<RigidBody>(hero)),
        (DirectorPhase::Idle, RigidBody::Dynamic)
    );
    assert!(
        studio.has::<LastingPose>(hero) && seat_gap(&studio, &kaykit(), hero, chair).abs() < 0.05
    );
    assert!(studio.spot(hero, "hips").xz().distance(Vec2::X * 2.0) < 0.1);
    studio.insert(hero, LinearVelocity(Vec3::Z * 3.0));
    studio.run(1.0);
    assert!(!studio.has::<LastingPose>(hero) && (studio.spot(hero, "hips").y - 0.95).abs() < 0.03);
}

#[test]
fn a_seat_at_a_table_is_taken_from_the_side_and_faces_the_table() {
    for has_back in [true, false] {
        let (mut studio, mut level) = (Studio::new(), floor());
        add_box(&mut level, "top", [0.0, 0.75, 0.85], [2.0, 0.06, 1.0]);
        add_box(&mut level, "leg", [0.0, 0.36, 0.85], [0.2, 0.72, 0.2]);
        studio.cast("level", &level, default());
        let chair = studio.cast("seat", &seat(0.45, 0.45, has_back), default());
        let hero = studio.cast("hero", &kaykit().file(), at(0.5, 3.0));
        let said = logs::during(|| {
            studio.stage(12.0, [sitting(0.0, 12.0)]);
            for _ in 0..115 {
                studio.step_by(0.1);
                let place = studio.place(hero).translation();
                assert!(
                    place.y.abs() < 0.01
                        && (place.x.abs() > 1.0 || !(0.25..1.4).contains(&place.z)),
                    "{place}"
                );
                assert!(
                    [0, 1]
                        .iter()
                        .all(|&side| studio.spot(hero, &kaykit().limb(FOOT, side)).y < 0.3)
                );
            }
        });
        assert_eq!(said, [""; 0]);
        assert!(knees(&studio, &kaykit(), hero).y > 0.98);
        assert!(seat_gap(&studio, &kaykit(), hero, chair).abs() < 0.05);
    }
}

#[test]
fn no_foot_is_in_the_stairs_or_stands_on_air_on_the_way_up() {
    let (mut studio, mut level) = (Studio::new(), floor());
    for step in (1..=6).map(|it| it as f32) {
        add_box(&mut level, "step", [0.0, 0.1 * step, 6.0 + 0.4 * step], [3.0, 0.2 * step, 10.0]);
    }
    let level = studio.cast("level", &level, default());
    let (level, hero) = (posed(&studio, level), studio.cast("hero", &kaykit().file(), default()));
    studio.stage(
        8.0,
        [Track::of().on("hero").clip(0.0, 7.0, Walk::to(Vec3::new(0.0, 1.2, 5.0))).build()],
    );
    let mut lowest = Vec::new();
    for _ in 0..210 {
        studio.step_by(1.0 / 30.0);
        let above = |limb: usize, side| {
            let point = studio.spot(hero, &kaykit().limb(limb, side));
            let (share, _) = first_met(&level, point + Vec3::Y, point - Vec3::Y).unwrap();
            2.0 * share - 1.0 - if limb == FOOT { 0.08 } else { 0.04 }
        };
        lowest.push(
            [0, 1]
                .map(|side| above(FOOT, side).min(above(FOOT + 1, side)))
                .into_iter()
                .fold(1.0, f32::min),
        );
    }
    // A foot that crosses a riser is off for a frame or two.
    let on_tread = lowest.iter().filter(|it| it.abs() < 0.03).count();
    assert!(
        on_tread > 189 && studio.place(hero).translation().y > 1.19,
        "{on_tread}: {lowest:.2?}"
    );
}

#[test]
fn one_who_sits_stays_seated_in_a_conversation_and_the_other_comes_round_to_the_front() {
    let (mut studio, puppet) = (Studio::new(), mixamo());
    studio.cast("level", &floor(), default());
    let chair = studio.cast("seat", &seat(0.45, 0.5, true), default());
    let sitter = studio.cast("hero", &puppet.file(), at(0.0, 1.0));
    let visitor = studio.cast("visitor", &puppet.file(), at(2.0, -2.0));
    let rest = studio.add(SequenceAsset { tracks: vec![sitting(0.0, 99.0)], ..default() });
    studio.spawn(SequencePlayer::new(rest));
    studio.run(8.0);
    studio.command(|commands| {
        let mut talk =
            commands.spawn(bevy_director::dialogue::Conversation::between([sitter, visitor]));
        talk.say(sitter, "Forgive me if I do not get up.");
    });
    for _ in 0..10 {
        studio.run(1.0);
        assert!(seat_gap(&studio, &puppet, sitter, chair).abs() < 0.05);
        assert!(knees(&studio, &puppet, sitter).y > 0.95);
    }
    let head = studio.place(studio.part(sitter, puppet.trunk[HEAD])).translation();
    assert!(studio.place(visitor).translation().z > 0.5);
    assert!(studio.eye() != HOME && studio.on_screen(head).abs().max_element() < 0.9);
}
