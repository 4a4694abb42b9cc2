//! Levels as people build them: for the ground, for checks, and at size.

use bevy::{asset::RenderAssetUsages, prelude::*};
use bevy_director::{
    cinematography::{Cinematographer, SetCheck},
    interchange::read_gltf_set,
    prelude::*,
    recipes::Recipe,
    set::{SeeThrough, Set},
    tracks::*,
};
use serde_json::json;

use crate::{
    support::{puppets::*, *},
    *,
};

pub fn set_of(file: &Glb) -> Set<'static> {
    read_gltf_set(&file.bytes(), |_| Err("none".into())).unwrap()
}

pub fn warnings(set: &Set, scene: &SequenceAsset) -> Vec<String> {
    SetCheck::new(set).problems(scene).iter().map(ToString::to_string).collect()
}

fn camera_at(place: impl Into<Vec3>) -> SequenceAsset {
    SequenceAsset::single_shot(
        "still",
        Shot::keys(0.0, 2.0, [Key::at(0.0).pos(place.into()).rot(Quat::IDENTITY)]),
    )
}

fn with_hero(mut level: Glb, puppet: &Puppet) -> Glb {
    let mark = level.node("hero", None, default());
    puppet.add_to(&mut level, "Armature", Some(mark));
    level
}

/// Where the hero is at the end of `walk`, from the origin.
fn walked(game: &mut Game, hero: Entity, walk: Walk) -> Vec3 {
    game.insert(hero, Transform::default());
    game.stage(1.0, [Track::of().on("hero").clip(0.0, 1.0, walk).build()]);
    game.run(2.5);
    game.place(hero).translation()
}

#[test]
fn with_no_ray_cast_the_ground_is_the_levels_meshes() {
    let (mut studio, mut level) = (Studio::new(), floor());
    add_box(&mut level, "step", [0.0, 0.15, 4.0], [3.0, 0.3, 3.0]);
    add_box(&mut level, "fog", [4.0, 0.2, 0.0], [3.0, 0.4, 3.0]);
    add_box(&mut level, "lamp", [-4.0, 2.5, 0.0], [0.2; 3]);
    let level = studio.cast("level", &level, default());
    let (fog, hero) = (studio.part(level, "fog"), studio.cast("hero", &kaykit().file(), default()));
    studio.insert(fog, SeeThrough);
    let mut walked = |walk| walked(&mut studio, hero, walk);
    assert_near(walked(Walk::to(Vec3::Z * 4.0)), [0.0, 0.3, 4.0]);
    assert_near(walked(Walk::to(Vec3::X * 4.0)), [4.0, 0.0, 0.0]);
    assert_near(
        walked(Walk::default().then_to_entity("lamp").stopping_short(1.0)),
        [-3.0, 0.0, 0.0],
    );
    // A point high in the air is meant.
    assert_near(walked(Walk::to(Vec3::new(0.0, 5.0, -9.0))), [0.0, 5.0, -9.0]);
}

#[test]
fn a_mesh_that_is_only_on_the_gpu_is_no_empty_air() {
    let mut game = Studio::new();
    for (size, middle) in
        [([40.0, 1.0, 40.0], [0.0, -0.5, 0.0]), ([0.2, 3.0, 4.0], [-3.0, 1.5, 0.0])]
    {
        let mut mesh = Mesh::from(Cuboid::from_size(size.into()));
        mesh.asset_usage = RenderAssetUsages::RENDER_WORLD;
        mesh.take_gpu_data().unwrap();
        let mesh = game.world().resource_mut::<Assets<Mesh>>().add(mesh);
        game.spawn((Mesh3d(mesh), Transform::from_translation(middle.into())));
    }
    let hero = game.spawn_named("hero", Vec3::ZERO);
    game.spawn_named("lamp", [5.0, 3.0, 0.0]);
    assert_near(walked(&mut game, hero, Walk::default().then_to_entity("lamp")), [5.0, 0.0, 0.0]);
    let set = Set::of_meshes(game.world()).unwrap();
    assert!(!set.is_clear_between(Vec3::Y, Vec3::new(-6.0, 1.0, 0.0)));
    assert!(set.is_clear_between(Vec3::Y, Vec3::new(6.0, 1.0, 0.0)));
}

/// A wall of one face, whose front is toward `way`.
fn add_panel(file: &mut Glb, middle: Vec3, way: Vec3) {
    let node = file.node("panel", None, Transform::from_translation(middle));
    file.mesh(node, "Plane", &Plane3d::new(way, Vec2::splat(3.0)).into(), None);
}

#[test]
fn a_camera_is_inside_only_what_is_round_it_and_that_is_called_by_its_node() {
    let mut level = with_hero(floor(), &kaykit());
    // An awning and a corner of kit pieces, all seen from behind.
    [Vec3::Y, Vec3::X, Vec3::Z].into_iter().for_each(|way| add_panel(&mut level, way * 3.0, way));
    let (wall, stone) =
        (level.node("wall.012", None, at(-9.0, 0.0)), level.material(json!({"name": "Stone"})));
    level.mesh(wall, "Cube.16044", &Cuboid::new(0.5, 6.0, 8.0).into(), Some(stone));
    let mut studio = Studio::new();
    studio.cast("level", &level, default());
    for set in [set_of(&level), Set::of_meshes(studio.world()).unwrap()] {
        for place in [[1.5, 1.5, 1.5], [2.9, 2.9, 2.9], [-5.0, 1.0, 0.0]] {
            assert_eq!(warnings(&set, &camera_at(place)), [""; 0]);
        }
        for (place, name) in [
            ([-9.0, 1.5, 0.0], "wall.012"),
            ([0.0, -0.5, 9.0], "floor"),
            ([0.0, 1.68, 0.0], "hero"),
        ] {
            let mut scene = camera_at(place);
            scene.tracks.push(Track::of().on("hero").clip(0.0, 1.0, Stand::default()).build());
            let said = warnings(&set, &scene);
            assert!(
                matches!(&said[..], [only] if only.ends_with(&format!("inside {name:?}"))),
                "{said:?}"
            );
        }
    }
}

#[test]
fn a_file_has_the_names_that_bevy_gives_its_entities() {
    let mut level = with_hero(floor(), &mixamo());
    let (node, stone) =
        (level.node("", None, at(5.0, 0.0)), level.material(json!({"name": "Stone"})));
    level.mesh(node, "Cube", &Cuboid::default().into(), Some(stone));
    let (mut studio, set) = (Studio::new(), set_of(&level));
    let root = studio.cast("level", &level, default());
    let mut in_game: Vec<_> =
        studio.family(root)[2..].iter().map(|it| studio.get::<Name>(*it).as_str()).collect();
    let mut in_file: Vec<_> = set.names().collect();
    [&mut in_game, &mut in_file].into_iter().for_each(|names| names.sort_unstable());
    assert_eq!(in_file, in_game);
    assert!(
        set.has(&format!("GltfNode{node}/Cube.Stone"))
            && set.has("hero/left_foot")
            && !set.has("floor/left_foot")
    );
}

#[test]
fn glass_hides_nothing_in_a_file_or_in_a_game() {
    let materials = [
        (
            json!({"alphaMode": "BLEND"}),
            StandardMaterial { alpha_mode: AlphaMode::Blend, ..default() },
            true,
        ),
        (
            json!({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1.0}}}),
            StandardMaterial { specular_transmission: 1.0, ..default() },
            true,
        ),
        (
            json!({"alphaMode": "MASK"}),
            StandardMaterial { alpha_mode: AlphaMode::Mask(0.5), ..default() },
            false,
        ),
    ];
    for (written, material, is_glass) in materials {
        let (mut level, mut studio) = (Glb::default(), Studio::new());
        let (pane, written) = (level.node("pane", None, default()), level.material(written));
        level.mesh(pane, "Cube", &Cuboid::default().into(), Some(written));
        studio.app.init_asset::<StandardMaterial>().register_asset_reflect::<StandardMaterial>();
        studio.app.register_type::<MeshMaterial3d<StandardMaterial>>();
        let (mesh, material) =
            (studio.world().add_asset(Cuboid::default()), studio.world().add_asset(material));
        studio.spawn((Mesh3d(mesh), MeshMaterial3d::<StandardMaterial>(material)));
        for set in [set_of(&level), Set::of_meshes(studio.world()).unwrap()] {
            assert_eq!(set.is_clear_between(Vec3::X * 3.0, Vec3::NEG_X * 3.0), is_glass);
        }
    }
}

#[test]
fn a_check_knows_whose_clips_and_bones_are_whose() {
    let mut level = with_hero(floor(), &Puppet { clips: ["Idle", "Stroll", ""], ..mixamo() });
    let mark = level.node("guest", None, at(3.0, 0.0));
    Puppet { clips: [""; 3], ..kaykit() }.add_to(&mut level, "Rig", Some(mark));
    let sails = add_box(&mut level, "windmill", [9.0, 3.0, 0.0], [1.0; 3]);
    level.clip("Spin", 1.0, vec![(sails, glb::Keys::Rotation(vec![Quat::IDENTITY; 2]))]);
    let set = set_of(&level);
    let said = |tracks: Vec<Track>, cue: Option<(&str, &str)>| {
        let actors =
            cue.map(|(who, clip)| ActorTrack::entity(who).cue(ActorCue::at(0.0, 1.0, clip)));
        warnings(
            &set,
            &SequenceAsset {
                tracks,
                actors: actors.into_iter().collect(),
                ..SequenceAsset::empty("scene")
            },
        )
        .concat()
    };
    let walk = |anim: &str| {
        let mut walk = Walk::to(Vec3::Z);
        walk.anim = anim.into();
        vec![Track::of().on("hero").clip(0.0, 1.0, walk).build()]
    };
    let gaze = |head: &str| {
        let mut gaze = Gaze::at_entity("guest");
        gaze.head = head.into();
        vec![Track::of().on("hero").clip(0.0, 1.0, gaze).build()]
    };
    assert_eq!(said(vec![], Some(("guest", "wave"))), "");
    assert_eq!(said([walk("Stroll"), gaze("neck")].concat(), Some(("windmill", "Spin"))), "");
    assert!(said(vec![], Some(("hero", "Spin"))).contains("has no animation \"Spin\""));
    assert!(said(walk("Strol"), None).contains("has no animation \"Strol\""));
    assert!(said(walk("walk"), None).contains("so it glides"));
    assert!(
        said(gaze("Head"), None).contains("has no bone \"Head\"; its head is \"mixamorig:Head\"")
    );
}

#[test]
fn an_island_of_eight_million_triangles_is_filmed_and_checked() {
    let mut level = with_hero(floor(), &kaykit());
    let first = level.node("tree", None, at(0.0, 3.0));
    let mesh = level.mesh(first, "Tree", &Sphere::new(1.9).mesh().uv(64, 33), None);
    for index in 0..2100 {
        let tree = level.node(
            "tree",
            None,
            at((index % 50) as f32 * 12.0 + 20.0, (index / 50) as f32 * 12.0),
        );
        level.json["nodes"][tree]["mesh"] = mesh.into();
    }
    let (set, mut scene) = (set_of(&level), SequenceAsset::empty("scene"));
    assert!(set.triangle_count() > 8_000_000);
    scene.shots.push(
        Cinematographer::new(&set, &scene).shoot(Recipe::CloseUp, "hero", None, 0.0..2.0).unwrap(),
    );
    assert_eq!(warnings(&set, &scene), [""; 0]);
    assert!(warnings(&set, &camera_at([500.0, 0.5, 480.0])).concat().contains("inside \"tree\""));
}

#[test]
fn one_fine_mesh_is_hit_where_its_triangles_are() {
    let mut world = World::new();
    let ball =
        world.get_resource_or_init::<Assets<Mesh>>().add(Sphere::new(10.0).mesh().uv(256, 160));
    world.spawn((
        Mesh3d(ball),
        Transform::from_xyz(1.0, 2.0, 3.0).with_scale(Vec3::new(-1.0, 1.0, 1.0)),
    ));
    let (set, mut rng) = (Set::of_meshes(&world).unwrap(), fastrand::Rng::with_seed(1));
    for _ in 0..300 {
        let way = (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize();
        let at = |metres: f32| Vec3::new(1.0, 2.0, 3.0) + way * metres;
        assert!(
            set.is_clear_between(at(30.0), at(10.01)) && !set.is_clear_between(at(30.0), at(9.99))
        );
    }
}
