//! `FaceLight`.

use bevy::{camera::Exposure, prelude::*};
use bevy_director::{prelude::*, tracks::FaceLight};

use crate::{
    Studio,
    support::{Game, entity, puppets},
};

/// Ann faces +Z at the origin, and Bob, `scale` times her size, stands far to her left. The first shot names
/// her, and the second only points at him.
fn two_shots(scale: f32) -> (Studio, SequenceAsset) {
    let mut studio = Studio::new();
    studio.write("puppet.glb", &puppets::mixamo().file());
    studio.game.spawn_model("ann", "puppet.glb", default());
    let place = Transform::from_xyz(20.0, 0.0, 0.0).with_scale(Vec3::splat(scale));
    studio.game.spawn_model("bob", "puppet.glb", place);
    let on_ann = Shot::keys(0.0, 2.0, [Key::at(0.0).pos(Vec3::new(0.0, 1.5, 3.0))])
        .look(Look::At { target: entity("ann/head"), damping: None });
    let head = place * (Vec3::Y * 1.5);
    let on_bob = Key::at(0.0).pos(head + Vec3::Z * 3.0 * scale).looking_at(head);
    let scene = SequenceAsset {
        shots: vec![on_ann, Shot::keys(2.0, 2.0, [on_bob])],
        actors: vec![ActorTrack::entity("bob").cue(ActorCue::at(3.9, 0.1, "Idle"))],
        tracks: vec![Track::of().clip(0.0, 4.0, FaceLight::default()).fades(1.0, 0.0).build()],
        ..SequenceAsset::empty("lit")
    };
    (studio, scene)
}

fn start(game: &mut Game, scene: SequenceAsset) {
    game.play(scene);
    game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
}

/// Those that shine, the nearest to the camera first.
fn lamps(game: &mut Game) -> Vec<(SpotLight, Transform)> {
    let all = game.all::<SpotLight>().into_iter();
    let shown = all.filter(|&it| game.get::<Visibility>(it) != Visibility::Hidden);
    let mut lamps: Vec<(SpotLight, Transform)> =
        shown.map(|it| (*game.get(it), *game.get(it))).collect();
    lamps.sort_by(|a, b| b.1.translation.z.total_cmp(&a.1.translation.z));
    lamps
}

/// What the key sends to a face at `head`, but for the fading with range, which is the same share for any size.
fn key_on(game: &mut Game, head: Vec3) -> f32 {
    let [(key, place), (_, rim)] = lamps(game)[..] else { panic!("there are not two lamps") };
    let way = head - place.translation;
    assert!(place.translation.z > 0.0 && rim.translation.z < 0.0 && way.length() < key.range);
    assert!(way.angle_between(*place.forward()) < key.outer_angle);
    assert!(key.range < place.translation.distance(head.with_y(0.0)), "it would light the floor");
    key.intensity / way.length_squared()
}

#[test]
fn the_light_follows_the_cuts_and_suits_the_weight_the_size_and_the_exposure() {
    let (mut studio, scene) = two_shots(3.0);
    let (game, ann) = (&mut studio.game, Vec3::Y * 1.6);
    start(game, scene);
    game.player().playback = bevy_director::Playback::Paused;
    let at = |game: &mut Game, t: f32, head: Vec3| {
        game.seek(t);
        game.step();
        key_on(game, head)
    };
    let full = at(game, 1.5, ann);
    approx::assert_relative_eq!(
        at(game, 3.0, 3.0 * ann + Vec3::X * 20.0),
        full,
        max_relative = 0.01
    );
    approx::assert_relative_eq!(at(game, 0.5, ann), full / 2.0, max_relative = 0.01);
    let camera = game.filming();
    game.insert(camera, Exposure { ev100: Exposure::default().ev100 + 2.0 });
    approx::assert_relative_eq!(at(game, 1.5, ann), full * 4.0, max_relative = 0.01);
}

#[test]
fn it_has_the_colour_of_the_lights_that_reach_the_face() {
    let (mut studio, scene) = two_shots(1.0);
    let (game, fire) = (&mut studio.game, LinearRgba::rgb(1.0, 0.5, 0.2));
    game.spawn((
        PointLight { color: fire.into(), range: 8.0, ..default() },
        Transform::from_xyz(0.0, 2.0, 2.0),
    ));
    game.spawn((
        PointLight { color: LinearRgba::BLUE.into(), range: 8.0, ..default() },
        Transform::from_xyz(20.0, 2.0, 2.0),
    ));
    game.spawn((DirectionalLight::default(), Visibility::Hidden));
    start(game, scene);
    for color in [fire, LinearRgba::BLUE] {
        game.run(1.2);
        let tint = lamps(game)[0].0.color.to_linear().to_vec3();
        assert!(tint.abs_diff_eq(color.to_vec3(), 1e-3), "{tint}");
    }
}

#[test]
fn a_games_own_queries_never_find_its_lamps_and_none_is_left() {
    #[derive(Resource, Default)]
    struct MostSeen(usize);
    for ending in [Game::skip, Game::stop, |game: &mut Game| game.run(4.0)] {
        let (mut studio, scene) = two_shots(1.0);
        let game = &mut studio.game;
        let count = |spots: Query<&SpotLight>, mut most: ResMut<MostSeen>| {
            most.0 = most.0.max(spots.count())
        };
        game.app.init_resource::<MostSeen>().add_systems(Update, count);
        start(game, scene);
        game.run(1.0);
        let lit = game.all::<SpotLight>();
        assert_eq!(lit.len(), 2);
        ending(game);
        game.run(0.2);
        assert!(lit.iter().all(|&lamp| game.world().get_entity(lamp).is_err()));
        assert_eq!(game.resource::<MostSeen>().0, 0);
    }
}
