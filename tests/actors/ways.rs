//! Getting there: round furniture and actors and up stairs, at a pace, and on to marks.

use bevy::{math::bounding::Aabb3d, prelude::*};
use bevy_director::{cinematography::SetCheck, player::SavedTake, prelude::*, set::Set, tracks::*};

use crate::support::{logs, *};

/// Metres. The hero is a box with its origin at its feet.
const HEIGHT: f32 = 1.8;
const HALF_WIDTH: f32 = 0.2;

/// The height of the gallery, which is at z < -6. Stairs lead up to it at 6 < x < 8.
const GALLERY: f32 = 3.0;

const DT: f32 = 1.0 / 32.0;

/// A level of boxes, which the test knows too.
struct Hall {
    game: Game,
    hero: Entity,
    boxes: Vec<(Entity, Aabb3d)>,
}

impl std::ops::Deref for Hall {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl std::ops::DerefMut for Hall {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}

fn person(game: &mut Game, name: &str, at: impl Into<Vec3>) -> Entity {
    let body = Mesh::from(Cuboid::new(2.0 * HALF_WIDTH, HEIGHT, 2.0 * HALF_WIDTH));
    let mesh = game.world().add_asset(body.translated_by(Vec3::Y * HEIGHT / 2.0));
    let person = game.spawn_named(name, at);
    game.insert(person, Mesh3d(mesh));
    person
}

fn scene(secs: f32, tracks: impl IntoIterator<Item = Track>) -> SequenceAsset {
    SequenceAsset {
        tracks: tracks.into_iter().collect(),
        ..SequenceAsset::single_shot("scene", Shot::held(0.0, secs))
    }
}

fn walking(start: f32, secs: f32, walk: Walk) -> Track {
    Track::of().on("hero").clip(start, secs, walk).build()
}

fn to(name: &str) -> Walk {
    Walk::default().then_to_entity(name)
}

/// A still shot from above `eye`, which looks along `way`.
fn still(start: f32, secs: f32, eye: [f32; 3], way: Vec3) -> Shot {
    let rotation = Transform::default().looking_to(way, Vec3::Y).rotation;
    Shot::keys(start, secs, [Key::at(0.0).pos(eye.into()).rot(rotation)])
}

impl Hall {
    /// A floor, with the hero at (-4, 0, 0).
    fn new() -> Self {
        Self::with(|_| {})
    }

    fn with(setup: impl FnOnce(&mut App)) -> Self {
        let mut game = Game::with(|app| setup(app.init_asset::<Mesh>()));
        let hero = person(&mut game, "hero", [-4.0, 0.0, 0.0]);
        let mut hall = Self { game, hero, boxes: Vec::new() };
        hall.add("floor", [-10.0, -1.0, -10.0], [10.0, 0.0, 10.0]);
        hall
    }

    /// The box between two corners.
    fn add(&mut self, name: &str, min: [f32; 3], max: [f32; 3]) -> Entity {
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        let mesh = self.world().add_asset(Cuboid::from_size(max - min));
        let entity = self.spawn_named(name, min.midpoint(max));
        self.insert(entity, Mesh3d(mesh));
        self.boxes.push((entity, Aabb3d { min: min.into(), max: max.into() }));
        entity
    }

    fn with_table(mut self) -> Self {
        self.add("table", [-1.0, 0.0, -1.0], [1.0, 1.0, 1.0]);
        self
    }

    fn with_gallery(mut self, has_stairs: bool) -> Self {
        self.add("gallery", [-10.0, GALLERY - 0.2, -10.0], [10.0, GALLERY, -6.0]);
        self.add("chest", [-5.0, GALLERY, -9.5], [-3.5, GALLERY + 0.9, -8.5]);
        for step in (0..6).filter(|_| has_stairs).map(|it| it as f32) {
            self.add(
                "step",
                [6.0, 0.0, -6.0 + 0.7 * step],
                [8.0, GALLERY - 0.5 * step, -5.3 + 0.7 * step],
            );
        }
        self
    }

    /// A wall along x = 0, with a gap of `width` at z = 5.
    fn with_wall(mut self, width: f32) -> Self {
        self.add("wall", [-0.1, 0.0, -10.0], [0.1, 3.0, 5.0 - width / 2.0]);
        self.add("wall", [-0.1, 0.0, 5.0 + width / 2.0], [0.1, 3.0, 10.0]);
        self
    }

    fn at(&self, entity: Entity) -> Vec3 {
        self.place(entity).translation()
    }

    fn put(&mut self, at: impl Into<Vec3>) {
        let hero = self.hero;
        self.insert(hero, Transform::from_translation(at.into()));
    }

    /// Where the hero is in each frame, to the end of the take.
    fn watch(&mut self, scene: SequenceAsset) -> Vec<Vec3> {
        self.begin(scene);
        let mut way = vec![self.at(self.hero)];
        while self.state().take.is_some() {
            assert!(way.len() < 2000, "it never ends");
            self.step_by(DT.into());
            way.push(self.at(self.hero));
        }
        way
    }

    fn walk(&mut self, walk: Walk) -> Vec<Vec3> {
        self.watch(scene(8.0, [walking(0.0, 8.0, walk)]))
    }

    /// Fails if the hero jumps, is in a box above its knees, or is not within a step of the top of one.
    #[track_caller]
    fn assert_walked(&self, way: &[Vec3]) {
        for &[last, foot] in way.array_windows() {
            assert!(last.distance(foot) < 0.25, "it jumps from {last} to {foot}");
            let gap = |it: &Aabb3d| it.closest_point(foot).xz().distance(foot.xz());
            let mut boxes = self.boxes.iter().map(|(_, it)| it);
            let is_met = |it: &&Aabb3d| {
                gap(it) < 0.8 * HALF_WIDTH && it.max.y > foot.y + 0.55 && it.min.y < foot.y + HEIGHT
            };
            assert_eq!(boxes.clone().find(is_met), None, "at {foot}");
            assert!(
                boxes.any(|it| gap(it) == 0.0 && (it.max.y - foot.y).abs() < 0.4),
                "it floats at {foot}"
            );
        }
    }

    fn problems(&mut self, scene: &SequenceAsset) -> Vec<String> {
        crate::levels::warnings(&Set::of_meshes(self.world()).unwrap(), scene)
    }
}

fn end(way: &[Vec3]) -> Vec3 {
    way[way.len() - 1]
}

fn length(way: &[Vec3]) -> f32 {
    way.array_windows().map(|[from, to]| from.distance(*to)).sum()
}

fn is_along_x(way: &[Vec3]) -> bool {
    way.iter().all(|it| it.z.abs() < 1e-3)
}

const ACROSS: Vec3 = Vec3::new(4.0, 0.0, 0.0);

#[test]
fn a_blocked_walk_goes_round_by_a_short_smooth_way() {
    let mut hall = Hall::new().with_table();
    let way = hall.walk(Walk::to(ACROSS));
    hall.assert_walked(&way);
    assert_near(end(&way), ACROSS);
    assert!(length(&way) < 9.0, "{}", length(&way));
    let steps: Vec<_> = way[20..230].array_windows().map(|[from, to]| to - from).collect();
    assert!(steps.array_windows().all(|[a, b]| a.angle_between(*b) < 0.2), "it has a corner");
}

#[test]
fn a_clear_way_is_kept_to_the_bit_and_so_are_flights_and_ghosts() {
    let curve = Walk::to(Vec3::new(0.0, 0.0, 1.3)).then_to(ACROSS);
    assert_eq!(Hall::new().with_table().walk(curve.clone().straight()), Hall::new().walk(curve));
    let past = |mut hall: Hall| {
        hall.put([-1.25, 0.0, 6.0]);
        hall.walk(Walk::to(Vec3::new(-1.25, 0.0, -6.0)))
    };
    assert_eq!(past(Hall::new().with_table()), past(Hall::new()));
    let flight = Hall::new().with_wall(1.0).walk(Walk::to(ACROSS.with_y(5.0)));
    assert!(is_along_x(&flight) && end(&flight).y == 5.0);
}

#[test]
fn a_stool_is_no_stair_but_a_low_stage_can_be_stepped_on() {
    let mut hall = Hall::new();
    hall.add("stool", [-1.4, 0.0, -0.35], [-0.7, 0.5, 0.35]);
    hall.add("table", [-0.7, 0.0, -1.0], [1.3, 1.0, 1.0]);
    hall.add("stage", [4.0, 0.0, 4.0], [6.0, 0.4, 6.0]);
    assert!(hall.walk(Walk::to(ACROSS)).iter().all(|it| it.y.abs() < 0.01));
    let way = hall.walk(Walk::to(Vec3::new(5.0, 0.4, 5.0)));
    hall.assert_walked(&way);
    assert_near(end(&way), [5.0, 0.4, 5.0]);
}

#[test]
fn it_climbs_stairs_as_a_ramp_and_ends_facing_a_solid_thing() {
    let mut hall = Hall::new().with_gallery(true);
    let way = hall.watch(scene(16.0, [walking(0.0, 16.0, to("chest"))]));
    hall.assert_walked(&way);
    for [from, to] in way.array_windows() {
        assert!(
            (-1e-3..=1.1 * from.xz().distance(to.xz()) + 1e-3).contains(&(to.y - from.y)),
            "{from} {to}"
        );
    }
    let (end, chest) = (end(&way), hall.boxes[2].1);
    let gap = (Vec3::from(chest.closest_point(end)) - end).with_y(0.0);
    assert!((end.y - GALLERY).abs() < 1e-3 && (0.25..0.6).contains(&gap.length()), "{end}");
    assert!(hall.place(hall.hero).forward().dot(gap.normalize()) > 0.7);

    let down = hall.watch(scene(16.0, [walking(0.0, 16.0, Walk::to(Vec3::ZERO))]));
    hall.assert_walked(&down);
    assert_near(self::end(&down), Vec3::ZERO);
}

#[test]
fn a_thing_is_not_visited_through_the_wall_behind_it() {
    let mut hall = Hall::new().with_wall(1.2);
    hall.add("box", [0.1, 0.0, -0.2], [0.4, 0.8, 0.2]);
    let way = hall.walk(to("box"));
    hall.assert_walked(&way);
    assert!(end(&way).x > 0.3 && end(&way).length() < 1.2, "{}", end(&way));
}

#[test]
fn a_thing_on_a_terrace_is_visited_up_there_and_one_on_a_table_from_the_floor() {
    let mut hall = Hall::new().with_table();
    hall.add("key", [-0.1, 1.0, -0.1], [0.1, 1.1, 0.1]);
    hall.add("stool", [-1.7, 0.0, -0.3], [-1.0, 0.5, 0.3]);
    hall.add("terrace", [3.0, 0.0, -4.0], [9.0, 1.0, 4.0]);
    hall.add("step", [7.0, 0.0, 4.0], [9.0, 0.5, 4.7]);
    hall.add("urn", [3.5, 1.0, -0.2], [3.9, 1.8, 0.2]);
    for (thing, floor) in [("key", 0.0), ("urn", 1.0)] {
        let way = hall.walk(to(thing));
        hall.assert_walked(&way);
        assert!((end(&way).y - floor).abs() < 1e-3, "{}", end(&way));
    }
}

#[test]
fn a_chasm_is_crossed_only_by_a_bridge_which_the_timeline_may_lower() {
    let (mut hall, mark) = (Hall::new(), Vec3::X * 16.0);
    hall.add("bank", [14.0, -1.0, -3.0], [20.0, 0.0, 3.0]);
    hall.add("bridge", [10.0, 5.8, -1.0], [14.0, 6.0, 1.0]);
    assert_eq!(put_at(&hall.walk(Walk::to(mark)), mark), 8.0);
    let lowering = Property::new("Transform.translation.y").key(0.0, 5.9).key(1.0, -0.1);
    let lowering = Track::of().on("bridge").clip(0.0, 1.0, lowering).build();
    let way = hall.watch(scene(9.0, [lowering, walking(1.0, 8.0, Walk::to(ACROSS))]));
    assert!(way.iter().any(|it| it.distance(Vec3::X * 12.0) < 0.1));
}

#[test]
fn it_squeezes_through_a_narrow_door_and_gets_down_from_a_table() {
    let mut hall = Hall::new().with_wall(0.65);
    let way = hall.walk(Walk::to(ACROSS));
    hall.assert_walked(&way);
    assert_near(end(&way), ACROSS);

    hall.add("table", [-5.0, 0.0, -1.0], [-3.0, 1.0, 1.0]);
    hall.put([-4.0, 1.0, 0.0]);
    let way = hall.walk(Walk::to(ACROSS));
    hall.assert_walked(&way[60..]);
}

#[test]
fn the_level_counts_as_it_is_now_and_without_what_the_timeline_moves() {
    let mut hall = Hall::new().with_wall(1.2);
    let door = hall.add("door", [-0.1, 0.0, 4.4], [0.1, 3.0, 5.6]);
    let log = logs::during(|| _ = hall.walk(Walk::to(ACROSS)));
    assert!(log.concat().contains("no way"), "{log:?}");

    hall.boxes.pop();
    let opening = Property::new("Transform.translation.y").key(0.0, 1.5).key(1.0, 5.0);
    let opening = Track::of().on("door").clip(0.0, 1.0, opening).build();
    hall.put(-ACROSS);
    let way = hall.watch(scene(8.0, [opening, walking(0.0, 8.0, Walk::to(ACROSS))]));
    hall.assert_walked(&way);

    hall.get_mut::<Transform>(door).translation = Vec3::new(-6.0, 1.5, -6.0);
    let way = hall.walk(Walk::to(-ACROSS));
    hall.assert_walked(&way);
}

#[test]
fn it_goes_round_actors_who_stand_or_come_toward_it_and_not_round_one_who_leads() {
    let mut hall = Hall::new();
    let (guard, hero) = (person(&mut hall, "guard", Vec3::ZERO), hall.hero);
    let mut pass = |guard_at: Vec3, track: Option<Track>| {
        hall.put(-ACROSS);
        hall.insert(guard, (Transform::from_translation(guard_at), Figure::default()));
        hall.begin(scene(4.0, [walking(0.0, 4.0, Walk::to(ACROSS))].into_iter().chain(track)));
        let (mut way, mut nearest) = (Vec::new(), f32::MAX);
        while hall.state().take.is_some() {
            hall.step_by(DT.into());
            way.push(hall.at(hero));
            nearest = nearest.min(hall.at(hero).distance(hall.at(guard)));
        }
        assert!(nearest > 2.0 * HALF_WIDTH, "{nearest}");
        is_along_x(&way)
    };
    let guards = |walk| Some(Track::of().on("guard").clip(0.0, 4.0, walk).build());
    assert!(!pass(Vec3::ZERO, None));
    assert!(!pass(
        Vec3::ZERO,
        Some(Track::of().on("guard").clip(0.0, 1.0, Stand::default()).build())
    ));
    pass(ACROSS, guards(Walk::to(-ACROSS)));
    assert!(pass(Vec3::X * -2.5, guards(Walk::to(Vec3::X * 5.5))));
}

#[test]
fn a_walk_of_no_time_lands_on_the_right_floor_without_a_word() {
    for has_stairs in [true, false] {
        let mut hall = Hall::new().with_gallery(has_stairs);
        hall.spawn_named("upstairs", [0.0, GALLERY, -8.0]);
        let below = Vec3::new(0.0, 0.0, -8.0);
        let log = logs::during(|| {
            for (walk, y) in
                [(to("upstairs"), GALLERY), (Walk::to(below), 0.0), (to("chest"), GALLERY)]
            {
                let way = hall.watch(scene(0.5, [walking(0.1, 0.01, walk)]));
                assert!((end(&way).y - y).abs() < 1e-3 && end(&way).z < -7.0, "{}", end(&way));
            }
        });
        assert_eq!(log, [""; 0]);
    }
}

/// The seconds at which the hero is first somewhere else. It must be at `mark` from then on.
#[track_caller]
fn put_at(way: &[Vec3], mark: Vec3) -> f32 {
    let moved = way.iter().position(|it| *it != way[0]).unwrap();
    way[moved..].iter().for_each(|it| assert_near(*it, mark));
    moved as f32 * DT
}

#[test]
fn with_no_way_it_is_put_on_its_mark_out_of_sight_with_one_warning() {
    let (mut hall, mark) = (Hall::new().with_gallery(false), Vec3::new(0.0, GALLERY, -8.0));
    let watching = |start, secs| still(start, secs, [0.0, 2.0, 9.0], Vec3::NEG_Z);
    let mut away = still(2.0, 4.0, [0.0, 2.0, 9.0], Vec3::Z);
    away.blend_in = linear(1.0);
    let log = logs::during(|| {
        let films = [
            (vec![watching(0.0, 6.0)], 5.0),
            (vec![watching(0.0, 2.5), watching(2.5, 3.5)], 2.5),
            (vec![watching(0.0, 2.0), away], 3.0),
        ];
        for (shots, moment) in films {
            hall.put(-ACROSS);
            let film = SequenceAsset { shots, ..scene(6.0, [walking(1.0, 4.0, Walk::to(mark))]) };
            let set = Set::of_meshes(hall.world()).unwrap();
            let checked = |t| SetCheck::new(&set).pose_of(&film, "hero", t).unwrap().translation.y;
            assert_eq!([checked(moment - 0.1), checked(moment)], [0.0, GALLERY]);
            assert_eq!(put_at(&hall.watch(film), mark), moment);
        }
    });
    assert!(matches!(&log[..], [only] if only.contains("\"hero\" has no way")), "{log:?}");
}

#[test]
fn it_can_be_put_on_its_mark_at_a_cut() {
    let mut hall = Hall::new().with_table();
    let shots = [0.0, 2.0].map(|start| still(start, 2.0, [start, 2.0, 9.0], Vec3::NEG_Z)).into();
    let walk = Walk::to(ACROSS).arriving(Arrival::AtCut);
    let way = hall.watch(SequenceAsset { shots, ..scene(4.0, [walking(1.0, 2.0, walk)]) });
    assert_eq!(put_at(&way, ACROSS), 2.0);
}

fn natural(secs: f32) -> SequenceAsset {
    let walk = Walk::to(ACROSS).arriving(Arrival::Naturally);
    let onward = Walk::to(Vec3::new(4.0, 0.0, 1.0));
    scene(secs + 1.5, [walking(0.5, secs, walk), walking(0.5 + secs, 1.0, onward)])
}

#[test]
fn at_a_natural_pace_the_take_waits_for_it_and_cannot_be_hurried() {
    for (from, secs) in [(-4.0, 1.0), (-8.0, 0.01), (-8.0, 3.0), (2.5, 4.0)] {
        let mut hall = Hall::new().with_table();
        let hero = hall.hero;
        hall.insert(hero, Figure::default().walking_at(2.0));
        hall.app.add_systems(Update, |mut commands: Commands| commands.continue_sequence());
        hall.put([from, 0.0, 0.0]);
        let way = hall.watch(natural(secs));
        hall.assert_walked(&way);
        let there = way.iter().position(|it| it.distance(ACROSS) < 1e-3).unwrap();
        let fastest =
            way[..there].array_windows().map(|[a, b]| a.distance(*b) / DT).fold(0.0, f32::max);
        assert!((fastest - 2.0).abs() < 0.05, "{fastest} m/s");
        let needed = length(&way[..=there]) / 2.0 + 0.4;
        assert!(
            (way.len() as f32 * DT - 1.5 - needed.max(secs)).abs() < 0.15,
            "{} frames",
            way.len()
        );
    }
}

#[test]
fn its_legs_go_on_while_the_take_waits() {
    let mut hall = Hall::new();
    hall.begin(natural(1.0));
    hall.run(3.0);
    let before = hall.resource::<ActiveActorCues>().cues[0].local_time;
    hall.step();
    let cue = &hall.resource::<ActiveActorCues>().cues[0];
    assert!(cue.weight == 1.0 && (cue.local_time - before - FRAME).abs() < 1e-3, "{cue:?}");
}

#[test]
fn a_game_that_is_saved_while_the_take_waits_goes_on_from_there() {
    let folder = tempfile::tempdir().unwrap();
    bevy_director::loader::save_sequence(&natural(1.0), &folder.path().join("walk.dir.ron"))
        .unwrap();
    let level = || {
        let mut game = Game::in_folder(folder.path(), |app| _ = app.init_asset::<Mesh>());
        let hero = person(&mut game, "hero", -ACROSS);
        let mut hall = Hall { game, hero, boxes: Vec::new() }.with_table();
        hall.add("floor", [-10.0, -1.0, -10.0], [10.0, 0.0, 10.0]);
        hall
    };
    let (mut played, mut loaded) = (level(), level());
    let file = played.load("walk.dir.ron");
    played.command(|commands| commands.play_sequence(file));
    played.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    played.run(3.5);
    let saved = SavedTake::of(played.app.world(), played.state().take.unwrap()).unwrap();
    loaded.put(played.at(played.hero));
    loaded.command(|commands| _ = commands.spawn_empty().resume_take(saved));
    loaded.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    assert!(played.at(played.hero).z.abs() > 1.0);
    for _ in 0..40 {
        assert_near(loaded.at(loaded.hero), played.at(played.hero));
        [&mut played, &mut loaded].into_iter().for_each(|it| it.step());
    }
}

#[test]
fn a_walk_whose_tiles_are_not_ready_goes_the_same_way() {
    let film = || scene(40.0, [walking(30.0, 8.0, to("chest"))]);
    let (mut played, mut sought) = (Hall::new().with_gallery(true), Hall::new().with_gallery(true));
    played.begin(film());
    sought.begin(film());
    sought.seek(36.0);
    played.run(36.0);
    assert_eq!(played.at(played.hero), sought.at(sought.hero));
    assert!(played.at(played.hero).y > 1.0);
}

#[test]
fn a_take_waits_only_for_tiles_that_its_first_walks_need() {
    let mut hall = Hall::new().with_table();
    let mut starts_at_once = |mark: Vec3| {
        hall.put(-ACROSS);
        hall.play(scene(1.0, [walking(0.0, 1.0, Walk::to(mark))]));
        let has_started = hall.phase() == DirectorPhase::Shooting;
        hall.wait_for(|game| game.phase() == DirectorPhase::Shooting);
        hall.run(2.0);
        has_started
    };
    assert_eq!([Vec3::Z * 8.0, ACROSS, ACROSS].map(&mut starts_at_once), [true, false, true]);
}

#[test]
fn marks_in_the_level_and_in_the_file_say_which_way_to_face() {
    let mut hall = Hall::new().with_table();
    let turned = Transform::from_translation(ACROSS).looking_to(Vec3::Z, Vec3::Y);
    hall.spawn((Name::new("by_the_fire"), turned));
    hall.spawn_named("DoorMark", ACROSS);
    let in_file = Track::of().on("spot").clip(3.0, 1.0, Mark::at(ACROSS).turned(90.0)).build();
    for (walk, facing) in [
        (to("by_the_fire"), Vec3::Z),
        (to("DoorMark"), Vec3::NEG_Z),
        (to("spot"), Vec3::NEG_X),
        (to("spot").facing(TargetRef::Point(Vec3::X * 9.0)), Vec3::X),
    ] {
        let film = scene(4.0, [in_file.clone(), walking(0.0, 2.0, walk)]);
        hall.put(-ACROSS);
        let set = Set::of_meshes(hall.world()).unwrap();
        assert_near(
            SetCheck::new(&set).pose_of(&film, "hero", 2.0).unwrap().rotation * Vec3::NEG_Z,
            facing,
        );
        assert_near(end(&hall.watch(film)), ACROSS);
        assert_near(*hall.place(hall.hero).forward(), facing);
    }
}

#[test]
fn a_games_ray_cast_gives_the_heights_and_its_path_finder_the_way() {
    let mut hall = Hall::with(|app| {
        app.set_ground_ray_cast(|In(asked): In<GroundRay>| Some(asked.ray.origin.y - 0.05));
    })
    .with_table();
    hall.put([-4.0, 0.05, 0.0]);
    let way = hall.walk(Walk::to(ACROSS));
    hall.assert_walked(&way);
    assert!(way.iter().all(|it| (it.y - 0.05).abs() < 1e-3));

    let mut hall = Hall::with(|app| {
        app.set_path_finder(|In(asked): In<PathRequest>| match asked.to.z {
            0.0 => Some(vec![Vec3::Z * 7.0, asked.to]),
            1.0 => Some(vec![Vec3::NAN]),
            _ => None,
        });
    });
    assert!(hall.walk(Walk::to(ACROSS)).iter().any(|it| it.z > 6.7));
    let way = hall.walk(Walk::to(Vec3::Z));
    hall.assert_walked(&way);
    assert_eq!(put_at(&hall.walk(Walk::to(Vec3::Z * 3.0)), Vec3::Z * 3.0), 8.0);
}

#[cfg(feature = "avian3d")]
#[test]
fn with_avian_it_goes_round_colliders_that_have_no_mesh() {
    use avian3d::prelude::*;
    let mut hall = Hall::with(|app| _ = app.add_plugins(PhysicsPlugins::default()))
        .with_table()
        .with_gallery(true);
    for (entity, bounds) in hall.boxes.clone() {
        let size = bounds.max - bounds.min;
        hall.world().entity_mut(entity).remove::<Mesh3d>();
        hall.insert(entity, (RigidBody::Static, Collider::cuboid(size.x, size.y, size.z)));
    }
    hall.spawn((Sensor, Collider::cuboid(1.0, 9.0, 20.0), Transform::from_xyz(3.0, 0.0, 0.0)));
    hall.run(0.25);
    let mark = Vec3::new(0.0, GALLERY, -8.0);
    let way = hall.watch(scene(12.0, [walking(0.0, 12.0, Walk::to(mark))]));
    hall.assert_walked(&way);
    assert_near(end(&way), mark);
}

#[test]
fn an_actor_that_was_borrowed_walks_back_round_the_furniture() {
    let mut hall = Hall::new().with_table();
    let standing = hall.game.add(scene(60.0, [walking(0.0, 0.0, Walk::to(-ACROSS))]));
    hall.spawn(SequencePlayer::new(standing));
    hall.step();
    hall.walk(Walk::to(ACROSS));
    let back: Vec<_> = (0..300).map(|_| (hall.step_by(DT.into()), hall.at(hall.hero)).1).collect();
    hall.assert_walked(&back);
    assert!(back[0].x > 3.0);
    assert_near(end(&back), -ACROSS);
}

#[test]
fn absurd_levels_and_walkers_play_to_the_end() {
    let mut hall = Hall::new().with_table();
    hall.add("plain", [-1e7, -3.0, -1e7], [1e7, -2.0, 1e7]);
    hall.add("needle", [2.0, -1e30, 0.0], [2.1, 1e30, 0.1]);
    for floor in 1..90 {
        hall.add("shelf", [-3.0, 2.0 * floor as f32, 2.0], [-2.0, 2.0 * floor as f32 + 0.01, 3.0]);
    }
    let broken = hall.add("broken", [0.0; 3], [1.0; 3]);
    hall.get_mut::<Transform>(broken).scale.x = f32::NAN;
    for (scale, mark) in
        [(1.0, ACROSS), (0.0, ACROSS), (1e9, ACROSS), (1.0, Vec3::X * 1e12), (1.0, Vec3::X * 3e3)]
    {
        let hero = hall.hero;
        hall.insert(hero, Transform::from_translation(-ACROSS).with_scale(Vec3::splat(scale)));
        let way = hall.watch(scene(0.25, [walking(0.0, 0.25, Walk::to(mark))]));
        assert!((end(&way).x / mark.x - 1.0).abs() < 1e-3, "{}", end(&way));
    }
}

#[test]
fn a_check_reports_walks_through_things_into_people_to_nowhere_and_at_silly_speeds() {
    let mut hall = Hall::new().with_table().with_gallery(false);
    person(&mut hall, "guard", [-4.0, 0.0, 4.0]);
    let mut said = |secs: f32, walk: Walk, guards: Option<Walk>| {
        let guards = guards.map(|walk| Track::of().on("guard").clip(1.0, 3.0, walk).build());
        hall.problems(&scene(60.0, [walking(0.0, secs, walk)].into_iter().chain(guards))).join("\n")
    };
    let across = || Walk::to(ACROSS);
    assert_eq!(said(6.0, across(), None), "");
    assert_eq!(said(1.0, across().arriving(Arrival::Naturally), None), "");
    assert_eq!(said(0.0, across(), None), "");
    for (problem, words) in [
        (said(6.0, across().straight(), None), "\"hero\" walks through \"table\""),
        (said(3.0, Walk::to(Vec3::ZERO), None), "\"hero\" walks through \"table\""),
        (said(0.0, Walk::to(-ACROSS), Some(Walk::to(-ACROSS))), "\"guard\" walks into \"hero\""),
        (said(6.0, to("chest"), None), "\"hero\" has no way to \"chest\""),
        (said(1.0, across(), None), "m/s, and runs at only 3.5"),
        (said(50.0, across(), None), "at 0.2 m/s, and walks at 1.4"),
    ] {
        assert!(
            problem.contains(words) && !problem.contains('\n'),
            "{problem:?} and not {words:?}"
        );
    }
}
