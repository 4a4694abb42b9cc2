//! A set from a world's meshes, and from a glTF file.

use bevy::prelude::*;
use bevy_director::{interchange::read_gltf_set, set::*};
use proptest::prelude::*;

use crate::support::{seeded, sets::Level};

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn both_kinds_of_set_meet_what_arithmetic_does(seed: u64, points in prop::collection::vec(prop::array::uniform3(-9.0_f32..9.0), 40)) {
        let (level, mut world) = (Level::seeded(seed, 0, 24), World::new());
        level.spawn(&mut world, true);
        let sets = [level.set(), Set::of_meshes(&world).unwrap()];
        for &[from, to] in Vec::from_iter(points.into_iter().map(Vec3::from)).array_windows() {
            if level.scenery.iter().all(|it| !it.holds(from, 0.01)) {
                let is_clear = level.scenery.iter().all(|it| it.met(from, to).is_none());
                prop_assert_eq!(sets.each_ref().map(|set| set.is_clear_between(from, to)), [is_clear; 2]);
            }
        }
    }
}

#[test]
fn what_is_hidden_see_through_or_broken_hides_nothing() {
    let mut world = World::new();
    let wall = Mesh3d(world.get_resource_or_init::<Assets<Mesh>>().add(Cuboid::from_length(2.0)));
    let broken = Transform::from_scale(Vec3::NAN);
    world.spawn((Transform::default(), Visibility::Hidden, children![wall.clone()]));
    world.spawn((
        Name::new("house"),
        Transform::default(),
        SeeThrough,
        children![(Name::new("glass"), wall.clone())],
    ));
    world.spawn((Name::new("broken"), broken, wall.clone()));
    world.spawn(Mesh3d(default()));
    let is_clear = |world: &World| {
        Set::of_meshes(world).unwrap().is_clear_between(Vec3::X * 5.0, Vec3::X * -5.0)
    };
    assert!(is_clear(&world) && Set::of_meshes(&world).unwrap().has("house/glass"));
    world.spawn(wall);
    assert!(!is_clear(&world));
}

#[test]
fn a_file_that_cannot_be_a_set_is_refused_with_its_cause() {
    let glb = Level::yard().glb();
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let json = std::str::from_utf8(&glb[20..20 + length])
        .unwrap()
        .replace(r#"{"byteLength":360}"#, r#"{"byteLength":360,"uri":"a.bin"}"#);
    let read = |json: &str| read_gltf_set(json.as_bytes(), |_| Ok(glb[28 + length..].to_vec()));
    assert_eq!(read(&json).unwrap().triangle_count(), 72);
    for (from, to, cause) in [
        (r#""count":36"#, r#""count":300000000"#, "100000000 triangles"),
        (r#""count":36"#, r#""count":6000000"#, "runs past its buffer"),
        (r#""count":24"#, r#""count":4"#, "a vertex that it does not have"),
        (r#""name":"tom","#, r#""children":[1],"#, "two parents"),
        (
            r#""scene":0"#,
            r#""extensionsRequired":["EXT_meshopt_compression"]"#,
            "without compression",
        ),
    ] {
        let refusal = read(&json.replace(from, to)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn roles_name_the_people_of_a_draft_and_a_shot_takes_entities() {
    use bevy_director::{cinematography::*, prelude::*, recipes::Recipe};

    #[derive(Component)]
    struct Id(&'static str);

    let mut game = crate::support::Game::with(|app| {
        app.init_asset::<Mesh>().name_entities_by(|id: &Id| id.0.into());
    });
    let mesh = game.world().add_asset(Mesh::from(Cuboid::new(0.5, 1.8, 0.3)));
    let [mara, tom, nobody] = [0.0, 2.0, 9.0].map(|x| {
        game.spawn((Mesh3d(mesh.clone()), Visibility::default(), Transform::from_xyz(x, 0.9, 0.0)))
    });
    game.insert(mara, Id("mara"));
    game.insert(tom, bevy_director::player::Role::new("tom"));
    game.step();
    let set = bevy_director::set::Set::of_meshes(game.world()).unwrap();
    let page = "EXT. YARD - DAY\n\nMARA\nWho is there?\n\nTOM\nOnly me.\n";
    let scene = bevy_director::draft::draft_screenplay(page, &set, &default()).unwrap().sequence;
    let lines = scene.tracks.iter().filter(|it| it.kind == "Line");
    assert_eq!(Vec::from_iter(lines.filter_map(|it| it.entity_name())), ["mara", "tom"]);

    let mut crew = Cinematographer::new(&set, &scene);
    let shot = crew.shoot_entity(Recipe::CloseUp, mara, None, 0.0..1.0).unwrap();
    assert!(format!("{shot:?}").contains("mara"));
    assert!(crew.shoot_entity(Recipe::CloseUp, nobody, None, 0.0..1.0).is_err());
}
