//! Shots of bodies of any build, judged by their posed vertices.

use bevy::prelude::*;
use bevy_director::{
    cinematography::Cinematographer,
    dialogue::Line,
    draft::draft_screenplay,
    interchange::read_gltf_character,
    prelude::*,
    recipes::{Recipe, Subject},
    set::Set,
    tracks::*,
};

use crate::{
    eye::*,
    levels::{set_of, warnings},
    support::{puppets::*, *},
    *,
};

fn chibi() -> Puppet {
    Puppet { head: 1.2, has_hat: true, ..kaykit() }
}

/// Ana and Bo on `level`, facing each other.
fn meeting(puppet: &Puppet, level: &Glb, apart: f32) -> (Studio, [Entity; 2], Face) {
    let mut studio = Studio::new();
    studio.cast("level", level, default());
    let ana = studio.cast("Ana", &puppet.file(), default());
    let bo = studio.spawn_model("Bo", "Ana.glb", at(0.0, apart).looking_to(Vec3::Z, Vec3::Y));
    let face = Face::of(&studio, ana, studio.part(ana, puppet.trunk[4]), Vec3::Z);
    (studio, [ana, bo], face)
}

fn film(studio: &mut Studio, recipe: Recipe) {
    let (set, mut scene) = (Set::of_meshes(studio.world()).unwrap(), SequenceAsset::empty("scene"));
    scene.tracks.extend(
        ["Ana", "Bo"].map(|it| Track::of().on(it).clip(0.0, 2.0, Line::new("Hello.")).build()),
    );
    scene.shots.push(
        Cinematographer::new(&set, &scene).shoot(recipe, "Ana", Some("Bo"), 0.0..2.0).unwrap(),
    );
    studio.begin(scene);
    studio.run(1.0);
}

/// The share of the picture in which `meshes` are seen.
fn filled(game: &Game, meshes: &[Posed]) -> f32 {
    let (view, half) = (game.view(), (game.fov(game.filming()) / 2.0).tan());
    let is_met = |cell: &u32| {
        let place =
            Vec2::new(((cell % 32) as f32 - 15.5) / 9.0, ((cell / 32) as f32 - 8.5) / 9.0) * half;
        first_met(meshes, view.translation, view.transform_point(place.extend(-1.0) * 50.0))
            .is_some()
    };
    (0..32 * 18).filter(is_met).count() as f32 / (32.0 * 18.0)
}

#[test]
fn shot_sizes_come_from_the_head_and_the_body() {
    for (puppet, is_placed) in [mixamo(), chibi()].iter().flat_map(|it| [(it, true), (it, false)]) {
        for recipe in [Recipe::CloseUp, Recipe::Medium] {
            let (mut studio, [ana, _], _) = meeting(puppet, &floor(), 30.0);
            if is_placed {
                film(&mut studio, recipe);
            } else {
                let shot = recipe.shot(&Subject::of(studio.world(), ana).unwrap(), None, 2.0);
                studio.begin(SequenceAsset::single_shot("scene", shot));
            }
            let level = |y: f32| studio.on_screen([0.0, y, 0.0]).y;
            let [knees, waist, chest, chin, mouth, crown] =
                [0.5, 1.05, 1.36, 1.55, 1.55 + 0.2 * puppet.head, 1.55 + puppet.head].map(level);
            let (shown, cut) =
                if recipe == Recipe::CloseUp { (chin, waist) } else { (chest, knees) };
            let label = format!(
                "{} {recipe:?}: {knees} {waist} {chest} {chin} {mouth} {crown}",
                puppet.label
            );
            assert!(shown > -0.9 && cut < -1.0 && crown < 1.0, "{label}");
            assert!(mouth > -0.5, "a caption lies on the mouth in {label}");
        }
    }
}

#[test]
fn a_close_up_has_the_whole_face_of_a_big_head_that_looks_up_or_down() {
    for rise in [-4.0, 4.0] {
        let (mut studio, [_, bo], face) = meeting(&chibi(), &Glb::default(), 3.0);
        studio.insert(bo, Transform::from_xyz(0.0, rise, 3.0));
        let set = Set::of_meshes(studio.world()).unwrap();
        let gaze = Track::of().on("Ana").clip(0.0, 2.0, Gaze::at_entity("Bo")).build();
        let mut scene = SequenceAsset { tracks: vec![gaze], ..SequenceAsset::empty("scene") };
        let shot = Cinematographer::new(&set, &scene).shoot(Recipe::CloseUp, "Ana", None, 0.0..2.0);
        scene.shots.push(shot.unwrap());
        studio.begin(scene);
        studio.run(1.0);
        let (front, [brow, .., mouth, _]) = (face.front(&studio), face.points(&studio));
        assert!(front.y * rise.signum() > 0.3, "{front}");
        assert!(face.is_seen(&studio, [].iter()), "{rise}");
        assert!(studio.on_screen(mouth).y > -0.6, "a caption lies on the mouth at {rise}");
        assert!(front.dot((studio.eye() - brow).normalize()) > 0.8, "{rise}");
    }
}

#[test]
fn over_a_big_shoulder_the_face_is_whole_and_the_head_in_front_stays_at_the_side() {
    for (puppet, apart) in [(mixamo(), 1.2), (chibi(), 2.0), (chibi(), 3.5)] {
        let (mut studio, [_, bo], face) = meeting(&puppet, &floor(), apart);
        film(&mut studio, Recipe::OverTheShoulder);
        let near = posed(&studio, bo);
        assert!(face.is_seen(&studio, near.iter()), "{} at {apart} m", puppet.label);
        let share = filled(&studio, &near);
        assert!((0.03..0.35).contains(&share), "{} at {apart} m fills {share}", puppet.label);
    }
}

#[test]
fn a_wide_shot_of_a_walker_is_not_taken_from_behind_a_parapet() {
    let mut level = floor();
    add_box(&mut level, "parapet", [0.0, 0.65, 0.8], [30.0, 1.3, 0.1]);
    let mut studio = Studio::new();
    let level = studio.cast("level", &level, default());
    let ana = studio.cast("Ana", &mixamo().file(), default());
    let set = Set::of_meshes(studio.world()).unwrap();
    let walk = Track::of().on("Ana").clip(0.0, 2.0, Walk::to(Vec3::X * 1.5)).build();
    let mut scene = SequenceAsset { tracks: vec![walk], ..SequenceAsset::empty("scene") };
    // The shot before has taken the open side, so that another there would be a jump cut.
    let mut cinematographer = Cinematographer::new(&set, &scene);
    for span in [0.0..1.0, 1.0..2.0] {
        scene.shots.push(cinematographer.shoot(Recipe::Wide, "Ana", None, span).unwrap());
    }
    studio.begin(scene);
    for secs in [0.5, 1.5] {
        studio.seek(secs);
        let hips = studio.place(ana).translation() + Vec3::Y * 0.95;
        assert_eq!(first_met(&posed(&studio, level), studio.eye(), hips), None, "at {secs} s");
    }
}

#[test]
fn big_heads_part_after_a_hand_over_so_that_a_face_can_be_filmed() {
    let mut level = floor();
    add_box(&mut level, "key", [1.0, 0.03, 0.0], [0.15, 0.06, 0.06]);
    let (mut studio, [ana, bo], face) = meeting(&chibi(), &level, 4.0);
    let set = Set::of_meshes(studio.world()).unwrap();
    let page = "Ana hands the key to Bo.\n\nANA\nKeep it.";
    let scene = draft_screenplay(page, &set, &default()).unwrap().sequence;
    studio.begin(scene.clone());
    studio.seek(crate::drafted::middle_of(&scene, "Keep"));
    let apart = studio.place(ana).translation().distance(studio.place(bo).translation());
    assert!((1.8..3.5).contains(&apart), "{apart}");
    assert!(face.is_seen(&studio, posed(&studio, bo).iter()));
}

#[test]
fn no_post_stands_right_beside_a_face() {
    let (mut studio, [_, bo], face) = meeting(&mixamo(), &floor(), 30.0);
    film(&mut studio, Recipe::Medium);
    let (eye, mouth) = (studio.eye(), face.points(&studio)[3]);
    let right = (eye - mouth).cross(Vec3::Y).normalize();
    // It would miss the face by a hand's breadth.
    let mut level = Glb::default();
    add_box(&mut level, "post", (mouth + right * 0.2).lerp(eye, 0.3), [0.08, 4.0, 0.08]);
    studio.stop();
    studio.run(2.0);
    let level = studio.cast("post", &level, default());
    let set = Set::of_meshes(studio.world()).unwrap();
    let shot = Cinematographer::new(&set, &default()).shoot(Recipe::Medium, "Ana", None, 0.0..2.0);
    studio.begin(SequenceAsset::single_shot("scene", shot.unwrap()));
    let obstacles = [level, bo].map(|it| posed(&studio, it));
    let right = (studio.eye() - mouth).cross(Vec3::Y).normalize();
    for step in -10..=10 {
        let point = mouth + right * 0.024 * step as f32;
        assert_eq!(first_met(obstacles.iter().flatten(), studio.eye(), point), None);
    }
}

#[test]
fn no_pillar_stands_between_the_two_of_a_two_shot() {
    let mut level = floor();
    [-2.0, 2.0]
        .into_iter()
        .for_each(|x| _ = add_box(&mut level, "pillar", [x, 2.0, 2.0], [0.3, 4.0, 0.3]));
    let (mut studio, ..) = meeting(&mixamo(), &level, 3.0);
    film(&mut studio, Recipe::TwoShot);
    let scenery = studio.all::<Mesh3d>().into_iter().flat_map(|it| posed(&studio, it));
    let pillars: Vec<_> = scenery.filter(|it| it.points[0].x.abs() > 1.5).collect();
    assert_eq!(pillars.len(), 3);
    assert!((0..=60).all(|step| {
        first_met(&pillars, studio.eye(), Vec3::new(0.0, 1.6, step as f32 / 20.0)).is_none()
    }));
}

#[test]
fn an_establishing_shot_indoors_shows_the_people_and_not_the_wall_above_them() {
    let mut level = floor();
    for way in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        add_box(
            &mut level,
            "wall",
            way * 9.0 + Vec3::Y * 5.0,
            Vec3::new(18.0, 10.0, 18.0) - way.abs() * 17.5,
        );
    }
    let (mut studio, ..) = meeting(&mixamo(), &level, 2.0);
    film(&mut studio, Recipe::Establishing);
    let [feet, head] = [0.0, HEIGHT].map(|y| studio.on_screen([0.0, y, 0.0]).y);
    assert!(feet > -0.8 && head > 0.1 && head - feet > 0.5, "{feet} {head}");
}

#[test]
fn a_check_finds_a_shot_that_is_all_hat_or_all_somebody_else() {
    let (mut studio, ..) = meeting(&chibi(), &floor(), 3.0);
    let set = Set::of_meshes(studio.world()).unwrap();
    let said = |place: [f32; 3], level: f32| {
        let target = TargetRef::Offset { entity: "Ana".into(), offset: Vec3::Y * level };
        let shot = Shot::keys(0.0, 2.0, [Key::at(0.0).pos(place.into())])
            .look(Look::At { target, damping: None });
        let tracks = vec![Track::of().on("Bo").clip(0.0, 2.0, Stand::default()).build()];
        warnings(&set, &SequenceAsset { tracks, ..SequenceAsset::single_shot("scene", shot) })
            .concat()
    };
    assert_eq!(said([2.5, 2.0, 2.5], 2.0), "");
    assert!(said([0.0, 4.8, 1.6], 2.5).contains("hidden by their own hat"));
    assert!(said([1.0, 2.1, 4.2], 2.0).contains("\"Bo\""));
}

const PAGE: &str = "INT. HALL - DAY\n\nANA\nCome here.\n\nBo walks to Ana.\n\nBO\nWhat is it?\n\nANA\nNothing at all.\n";

#[test]
fn a_draft_holds_its_cast_from_the_first_frame_and_follows_them_off_their_marks() {
    let (mut studio, [ana, bo], face) = meeting(&mixamo(), &floor(), 6.0);
    let scene = draft_screenplay(PAGE, &Set::of_meshes(studio.world()).unwrap(), &default())
        .unwrap()
        .sequence;
    let wander = move |mut all: Query<&mut Transform, Without<bevy_director::player::Directed>>| {
        all.get_mut(ana).into_iter().for_each(|mut it| it.translation.x += 0.2);
    };
    studio.insert(ana, at(0.8, 0.0));
    studio.begin(scene.clone());
    studio.app.add_systems(Update, wander);
    let lines = &scene
        .tracks
        .iter()
        .find(|it| it.kind == Line::NAME && it.entity_name() == Some("Ana"))
        .unwrap()
        .clips;
    let mut now = 0.0;
    for middle in lines.iter().map(|line| line.start + line.duration / 2.0) {
        studio.run(middle - std::mem::replace(&mut now, middle));
        assert_near(studio.place(ana).translation(), [0.8, 0.0, 0.0]);
        assert!(face.is_seen(&studio, posed(&studio, bo).iter()), "at {middle} s");
    }
    let way = studio.place(ana).translation() - studio.place(bo).translation();
    assert!(
        (way.length() - 1.6).abs() < 0.1 && studio.place(bo).back().dot(way.normalize()) > 0.99,
        "{way}"
    );
}

#[test]
fn a_draft_says_what_it_leaves_out_and_puts_a_cast_with_no_places_on_the_floor() {
    let mut level = floor();
    add_box(&mut level, "gallery", [8.0, 3.0, 0.0], [6.0, 0.2, 6.0]);
    add_box(&mut level, "chest", [8.0, 3.4, 0.0], [0.6; 3]);
    add_box(&mut level, "table", [2.0, 0.4, 0.0], [3.0, 0.8, 3.0]);
    let model = read_gltf_character(&kaykit().file().bytes(), |_| Err("none".into())).unwrap();
    let set = set_of(&level).with_actor("Ana", model.clone(), None).with_actor("Bo", model, None);
    let page = "INT. HALL - DAY\n\nAna sits down.\n\nBo picks up the table.\n\nBo climbs the stairs and walks to the chest.\n\nANA\nWell?\n";
    let draft = draft_screenplay(page, &set, &default()).unwrap();
    let notices: Vec<_> = draft.notices.iter().map(|it| &it.cause).collect();
    assert_eq!(notices.len(), 4, "{notices:?}");
    for (notice, what) in notices.iter().zip(["no free seat", "too large", "stairs", "no way"]) {
        assert!(notice.contains(what) && notice.contains("left out"), "{notice}");
    }
    assert_eq!(warnings(&set, &draft.sequence), [""; 0]);

    let (mut studio, cast, _) = meeting(&kaykit(), &level, 20.0);
    studio.begin(draft.sequence);
    let [ana, bo] = cast.map(|it| studio.place(it).translation());
    assert!(
        ana.y.abs() < 0.01 && bo.y.abs() < 0.01 && (1.5..8.0).contains(&ana.distance(bo)),
        "{ana} {bo}"
    );
}
