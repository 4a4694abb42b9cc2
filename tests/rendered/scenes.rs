//! Exports as glTF. `.ci/page.sh` gives the files that these leave to Khronos's validator and to a browser.

use std::path::Path;

use bevy::{
    asset::RenderAssetUsages,
    light::Skybox,
    mesh::{
        VertexAttributeValues,
        morph::{MeshMorphWeights, MorphAttributes},
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    pbr::{ExtendedMaterial, MaterialExtension},
    prelude::*,
    render::render_resource::{
        AsBindGroup, Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor,
        TextureViewDimension,
    },
};
use bevy_director::{
    eval::{EvalCtx, bake},
    export::*,
    interchange::read_gltf_camera,
    prelude::*,
    tracks::*,
};
use serde_json::Value;

use crate::studio::*;

/// Before the red wall, a textured flag whose top follows a bone and whose left side morphs. Before the green one, a lit ball.
fn dress(studio: &mut Studio) -> SequenceAsset {
    let world = studio.world();
    let mut mesh = Mesh::from(Rectangle::from_length(1.5));
    let corners = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap().to_vec();
    let joints = corners.iter().map(|corner| [u16::from(corner[1] > 0.0), 0, 0, 0]).collect();
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(joints));
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0, 0.0, 0.0, 0.0]; 4]);
    let widened = |corner: &[f32; 3]| {
        MorphAttributes::new(Vec3::X * corner[0].min(0.0) * 2.0, Vec3::ZERO, Vec3::ZERO)
    };
    mesh.set_morph_targets(corners.iter().map(widened).collect());
    let size = Extent3d { width: 2, height: 2, depth_or_array_layers: 1 };
    let pixels = [WHITE, BLUE, BLACK, GREEN].iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect();
    let texture = world.add_asset(Image::new(
        size,
        TextureDimension::D2,
        pixels,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::all(),
    ));
    let paint: Handle<StandardMaterial> =
        world.add_asset(StandardMaterial { unlit: true, ..texture.into() });
    let joints = ["foot", "top"]
        .map(|name| world.spawn((Name::new(name), Transform::from_xyz(0.0, 0.0, -4.0))).id());
    let inverse_bindposes =
        world.add_asset(SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY; 2]));
    let (mesh, skin) =
        (Mesh3d(world.add_asset(mesh)), SkinnedMesh { inverse_bindposes, joints: joints.into() });
    let always = bevy::camera::visibility::NoFrustumCulling;
    world.spawn((
        Name::new("flag"),
        mesh,
        MeshMaterial3d(paint),
        skin,
        MeshMorphWeights::Value { weights: vec![0.0] },
        always,
    ));
    let ball = (
        Mesh3d(world.add_asset(Sphere::new(0.6))),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::WHITE)),
    );
    for x in [99.0, 101.0] {
        world.spawn((ball.clone(), Transform::from_xyz(x, 0.0, -4.0)));
    }
    world.spawn((Name::new("lamp"), PointLight::default(), Transform::from_xyz(100.0, 3.0, 0.0)));
    studio.app.add_systems(
        Update,
        |top: Query<(&Name, &Transform)>, mut morph: Single<&mut MeshMorphWeights>| {
            let weight =
                top.iter().find(|(name, _)| name.as_str() == "top").unwrap().1.translation.x;
            **morph = MeshMorphWeights::Value { weights: vec![weight] };
        },
    );

    let lean = Property::new("Transform.translation")
        .key(0.0, Vec3::NEG_Z * 4.0)
        .key(1.0, Vec3::new(1.0, 0.0, -4.0));
    let dim = Property::new("PointLight.intensity").key(0.0, 1e6_f32).key(2.0, 1e5_f32);
    let push = [
        Key::at(0.0).pos(Vec3::X * 100.0).rot(Quat::IDENTITY),
        Key::at(1.0).pos(Vec3::new(100.5, 0.0, -1.0)).rot(Quat::from_rotation_y(0.2)),
    ];
    SequenceAsset {
        name: "rigged".into(),
        shots: vec![facing(0.0, 1.0, 0.0), Shot::keys(1.0, 1.0, push)],
        tracks: vec![
            Track::of().on("top").clip(0.0, 2.0, lean).build(),
            Track::of().on("lamp").clip(0.0, 2.0, dim).build(),
        ],
        ..default()
    }
}

fn kept(studio: &Studio, name: &str) -> ExportSettings {
    let mut settings = studio.to(name);
    settings.path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    settings
}

fn json_of(glb: &[u8]) -> Value {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&glb[20..][..length]).unwrap()
}

#[test]
fn a_glb_holds_skins_morphs_textures_lights_and_the_camera_and_each_mesh_once() {
    let mut studio = Studio::new();
    let (sequence, settings) = (dress(&mut studio), kept(&studio, "rigged.glb"));
    studio.export(&sequence, settings.clone()).unwrap();
    let bytes = std::fs::read(settings.path).unwrap();
    let file = json_of(&bytes);
    let count = |list: &Value| list.as_array().map_or(0, Vec::len);
    // Two walls, the flag, and one ball for two.
    assert_eq!(
        ["meshes", "skins", "images", "cameras"].map(|list| count(&file[list])),
        [4, 1, 1, 1]
    );
    let animation = file["animations"][0].to_string();
    assert!(
        animation.contains("weights") && animation.contains("lights/0/intensity"),
        "{animation}"
    );

    let camera = read_gltf_camera(&bytes, None, |_| Err(String::new())).unwrap();
    let [ours, theirs] =
        [sequence, SequenceAsset::single_shot("", camera)].map(|it| bake(&it).unwrap());
    for t in (0..19).map(|frame| frame as f32 / 10.0).chain([0.99]) {
        let [ours, theirs] = [&ours, &theirs].map(|it| it.pose_at(t, &EvalCtx::still(&default())));
        assert!(
            ours.position.distance(theirs.position) < 0.01
                && ours.rotation.angle_between(theirs.rotation) < 0.002,
            "at {t} s"
        );
    }
}

/// The numbers of an accessor that holds floats.
fn floats(glb: &[u8], accessor: &Value) -> Vec<f32> {
    let (file, number) = (json_of(glb), |value: &Value| value.as_u64().unwrap_or(0) as usize);
    let view = &file["bufferViews"][number(&file["accessors"][number(accessor)]["bufferView"])];
    let start = 28
        + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize
        + number(&view["byteOffset"]);
    glb[start..][..number(&view["byteLength"])]
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f32::from_le_bytes)
        .collect()
}

#[test]
fn a_glb_holds_what_the_shots_see_and_their_surroundings_and_no_more() {
    let mut studio = Studio::new();
    let cover = studio.square(BLUE, Vec3::new(1.0, 0.0, -2.0), 1.0);
    studio.world().entity_mut(cover).insert(Name::new("cover"));
    for (name, at) in [
        ("beside", [3.0, 0.0, 2.0]),
        ("behind the wall", [0.0, 0.0, -40.0]),
        ("far off", [0.0, 0.0, 60.0]),
    ] {
        let square = studio.square(WHITE, at.into(), 1.0);
        studio.world().entity_mut(square).insert(Name::new(name));
    }
    let settings = studio.to("seen.glb");
    studio
        .export(&SequenceAsset::single_shot("", facing(0.0, 1.0, 0.0)), settings.clone())
        .unwrap();
    let nodes = json_of(&std::fs::read(settings.path).unwrap())["nodes"].to_string();
    let held = ["cover", "beside", "behind the wall", "far off"].map(|name| nodes.contains(name));
    assert_eq!(held, [true, true, false, false], "{nodes}");
}

#[test]
fn in_a_glb_a_hidden_light_is_dark_a_hidden_skin_has_no_size_and_pixel_art_stays_sharp() {
    let mut studio = Studio::new();
    let (mut sequence, settings) = (dress(&mut studio), kept(&studio, "rigged_hidden.glb"));
    let hide = |name| {
        Track::of()
            .on(name)
            .clip(0.0, 2.0, Property::new("Visibility").key(0.0, true).key(1.5, false))
            .build()
    };
    sequence.tracks.extend(["lamp", "flag"].map(hide));
    studio.export(&sequence, settings.clone()).unwrap();
    let glb = std::fs::read(settings.path).unwrap();
    let file = json_of(&glb);
    let ends = |is_it: &dyn Fn(&Value) -> bool| {
        let animation = &file["animations"][0];
        let channel = animation["channels"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| is_it(&it["target"]))
            .unwrap();
        let all = floats(
            &glb,
            &animation["samplers"][channel["sampler"].as_u64().unwrap() as usize]["output"],
        );
        (all[0] > 0.0, all[all.len() - 1])
    };
    assert_eq!(ends(&|target| target.to_string().contains("intensity")), (true, 0.0));
    let joints = file["skins"][0]["joints"].as_array().unwrap();
    let holds_all = |node: &Value| {
        node["children"].as_array().is_some_and(|all| joints.iter().all(|it| all.contains(it)))
    };
    let root = file["nodes"].as_array().unwrap().iter().position(holds_all).unwrap();
    assert_eq!(ends(&|target| target["node"] == root), (true, 0.0));
    assert_eq!(file["samplers"][0]["magFilter"], 9728);
}

#[derive(Asset, AsBindGroup, Reflect, Clone)]
struct Shimmer {}

impl MaterialExtension for Shimmer {}

/// The number only makes types that differ.
#[derive(Asset, AsBindGroup, Reflect, Clone)]
struct Flat<const N: usize> {
    #[uniform(0)]
    color: LinearRgba,
}

impl<const N: usize> Material for Flat<N> {}

#[test]
fn a_custom_material_gets_its_nearest_look_and_is_listed() {
    type Extended = ExtendedMaterial<StandardMaterial, Shimmer>;
    fn add<M: Material>(studio: &mut Studio, name: &'static str, material: M) {
        let world = studio.world();
        let (mesh, material) = (world.add_asset(Cuboid::default()), world.add_asset::<M>(material));
        // Behind every camera, because these have no shaders.
        let place = Transform::from_xyz(0.0, 0.0, 3.0);
        world.spawn((Name::new(name), Mesh3d(mesh), MeshMaterial3d(material), place));
    }
    let mut studio = Studio::with(AssetMode::Unprocessed, |app| {
        app.add_plugins((
            MaterialPlugin::<Extended>::default(),
            MaterialPlugin::<Flat<0>>::default(),
        ))
        .add_plugins((MaterialPlugin::<Flat<1>>::default(), MaterialPlugin::<Flat<2>>::default()))
        .register_asset_reflect::<Extended>()
        .register_asset_reflect::<Flat<0>>();
    });
    let base = Color::linear_rgb(0.25, 0.5, 0.0).into();
    let color = LinearRgba::rgb(0.5, 0.0, 0.25);
    add(&mut studio, "pond", Extended { base, extension: Shimmer {} });
    add(&mut studio, "lava", Flat::<0> { color });
    add(&mut studio, "ice", Flat::<1> { color });
    add(&mut studio, "mist", Flat::<2> { color });
    studio.begin_export(&SequenceAsset::single_shot("", facing(0.0, 0.2, 0.0)), studio.to("a.glb"));

    let ExportFinished { path, notices, .. } = studio.await_report();
    let file = json_of(&std::fs::read(path).unwrap())["materials"].to_string();
    assert!(file.contains("[0.25,0.5,0.0,1.0]") && file.contains("[0.5,0.0,0.25,1.0]"), "{file}");
    for (name, how) in
        [("pond", "own shader"), ("lava", "own shader"), ("ice", "grey"), ("mist", "grey")]
    {
        assert!(notices.iter().any(|it| it.contains(name) && it.contains(how)), "{notices:?}");
    }
}

#[test]
#[ignore = "needs npm"]
fn a_page_with_a_sky_a_dissolve_and_a_fade_is_written_beside_its_frames() {
    let mut studio = Studio::new();
    // No two quarters of the faces are alike, so a mirrored or turned sky shows.
    let pixel = |index: u32| {
        let quarter = index / 256 * 4 + index % 256 / 128 * 2 + index % 16 / 8;
        [quarter % 3 * 120, quarter / 3 % 3 * 120, quarter / 9 * 120, 255].map(|it| it as u8)
    };
    let size = Extent3d { width: 16, height: 16, depth_or_array_layers: 6 };
    let (pixels, format) = ((0..6 * 256).flat_map(pixel).collect(), TextureFormat::Rgba8UnormSrgb);
    let mut image = Image::new(size, TextureDimension::D2, pixels, format, default());
    image.texture_view_descriptor =
        Some(TextureViewDescriptor { dimension: Some(TextureViewDimension::Cube), ..default() });
    let (camera, image) = (studio.camera, Some(studio.world().add_asset(image)));
    let rotation = Quat::from_euler(EulerRot::YXZ, 0.7, 0.3, 0.2);
    studio.world().entity_mut(camera).insert(Skybox { image, brightness: 1000.0, rotation });

    let towards = |(start, way): (f32, Vec3)| {
        let rotation = Transform::default().looking_to(way, Vec3::Y).rotation;
        Shot::keys(start, 0.5, [Key::at(0.0).pos(Vec3::Y * 5000.0).rot(rotation)])
    };
    let ways = [(0.0, Vec3::NEG_Z), (0.5, Vec3::ONE), (1.0, Vec3::NEG_X), (1.5, Vec3::Z)];
    let dissolve = Track::of().clip(1.0, 0.4, Dissolve::default()).build();
    let fade =
        Track::of().clip(1.5, 1.0, Fade::to(Color::srgb(1.0, 0.5, 0.0))).fades(0.4, 0.0).build();
    // The fade covers a lens's effects too.
    let mut grey = towards((2.0, Vec3::Z));
    grey.lens.vignette = Some(ScalarTrack::constant(1.0));
    grey.lens.grading =
        Some(GradeTrack { saturation: Some(ScalarTrack::constant(0.0)), ..default() });
    let sequence = SequenceAsset {
        shots: ways.map(towards).into_iter().chain([grey]).collect(),
        tracks: vec![fade, dissolve],
        ..default()
    };
    for name in ["sky", "sky.html"] {
        assert!(studio.export(&sequence, kept(&studio, name).size((320, 180))).unwrap() >= 20);
    }
}

#[test]
#[ignore = "needs npm"]
fn a_page_and_its_frames_are_written() {
    let mut studio = Studio::new();
    let sequence = dress(&mut studio);
    // The frames come first: Bevy 0.19 stops morphing a still mesh that no camera has seen for a frame.
    for name in ["rigged", "rigged.html"] {
        assert!(studio.export(&sequence, kept(&studio, name).size((320, 180))).unwrap() >= 20);
    }
}

#[test]
fn a_2d_take_is_refused_with_a_pointer_to_video() {
    let mut studio = Studio::new();
    let (camera, screen) = (studio.camera, studio.screen.clone());
    studio.world().despawn(camera);
    studio.world().spawn((Camera2d, HandoffCamera, bevy::camera::RenderTarget::from(screen)));
    let refusal = studio
        .export(&SequenceAsset::single_shot("", facing(0.0, 1.0, 0.0)), studio.to("flat.glb"));
    let refusal = refusal.unwrap_err().to_string();
    assert!(refusal.contains("2D") && refusal.contains("video"), "{refusal}");
    assert!(studio.files("").is_empty() && !studio.world().contains_resource::<ExportProgress>());
}
