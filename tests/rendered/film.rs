//! Dissolves, slow motion and routes, in play and in exports.

use bevy::prelude::*;
use bevy_director::{dialogue::*, prelude::*, tracks::*};

use crate::studio::*;

fn walls(tracks: Vec<Track>) -> SequenceAsset {
    let shots = [0, 1, 2].map(|n| facing(n as f32, 1.0, n as f32 * 100.0)).into();
    SequenceAsset { shots, tracks, ..default() }
}

#[test]
fn a_dissolve_shows_both_shots_and_both_go_on_moving() {
    let mut studio = Studio::new();
    // One puck stands before each wall, and the game moves them.
    let pucks =
        [(0.0, 0.8), (100.0, -0.8)].map(|(x, y)| studio.square(BLUE, Vec3::new(x, y, -4.0), 0.5));
    studio.app.add_systems(Update, move |time: Res<Time>, mut places: Query<&mut Transform>| {
        for puck in pucks {
            places.get_mut(puck).unwrap().translation.x += time.delta_secs();
        }
    });
    let sequence = walls(vec![Track::of().clip(0.5, 1.0, Dissolve::default()).build()]);
    studio.export(&sequence, studio.to("all").frames(0..17)).unwrap();
    let wall: Vec<_> = (4..17).map(|number| studio.frame("all", number).at(0.05, 0.5)).collect();
    assert_eq!((wall[0], wall[12]), (RED, GREEN));
    assert!(
        wall[1..12].windows(2).all(|pair| pair[1][0] < pair[0][0] && pair[1][1] > pair[0][1]),
        "{wall:?}"
    );
    assert!(wall[6][0].abs_diff(wall[6][1]) < 4, "half of each at the cut: {:?}", wall[6]);
    for y in [0.26, 0.74] {
        let puck_x = |number| {
            (0..160).find(|&x| studio.frame("all", number).at(x as f32 / 160.0, y)[2] > 60)
        };
        let places = [7, 9, 11, 13].map(|number| puck_x(number).unwrap());
        assert!(places.is_sorted_by(|a, b| b - a > 3), "{places:?}");
    }

    studio.play(&sequence);
    studio.run(8);
    let [red, green, _] = studio.next_picture().at(0.05, 0.5);
    assert!(red > 120 && green > 120, "{red} {green} in play");
    studio.command(|commands| commands.stop_sequence());
    studio.run(2);
    assert_eq!(studio.next_picture().at(0.05, 0.5), BLUE);
}

#[test]
fn an_export_slows_the_world_and_not_the_film() {
    let mut studio = Studio::new();
    let puck = studio.square(WHITE, Vec3::Z * -4.0, 0.5);
    studio.app.add_systems(Update, move |time: Res<Time>, mut places: Query<&mut Transform>| {
        places.get_mut(puck).unwrap().translation.x += time.delta_secs();
    });
    let frozen = Track::of().clip(0.4, 0.6, WorldSpeed::new(0.0)).build();
    assert_eq!(studio.export(&walls(vec![frozen]), studio.to("all")).unwrap(), 30);
    let x = |number| studio.frame("all", number).bounds_of(WHITE).unwrap().center().x;
    assert!(x(3) > x(1) + 3.0 && x(9) == x(5));
    assert_eq!(studio.world().resource::<Time<Virtual>>().relative_speed(), 1.0);
}

#[test]
fn an_export_follows_its_route_and_holds_for_a_long_translation() {
    let mut studio = Studio::new();
    let options = [ChoiceOption::new("Green", "green"), ChoiceOption::new("Blue", "blue")];
    let long = "Une phrase bien plus longue que celle qui fut écrite.";
    let line = Line::new("No.").translated(Translation::new("fr", long));
    let sequence = SequenceAsset {
        markers: vec![Marker::at(1.0, "green"), Marker::at(2.0, "blue")],
        ..walls(vec![
            Track::of().clip(0.5, 0.5, Choice::between(options)).build(),
            Track::of().clip(2.0, 0.5, line).build(),
        ])
    };
    assert_eq!(studio.export(&sequence, studio.to("first")).unwrap(), 30);
    assert_eq!(studio.export(&sequence, studio.to("blue").route(["Blue"])).unwrap(), 20);
    assert_eq!([9, 10].map(|number| studio.frame("blue", number).at(0.02, 0.1)), [RED, BLUE]);
    let refusal = studio.export(&sequence, studio.to("none").route(["Pink"])).unwrap_err();
    assert!(refusal.to_string().contains("Pink"), "{refusal}");

    studio.world().insert_resource(Language::new("fr"));
    let frames = studio.export(&sequence, studio.to("french").route(["Blue"])).unwrap();
    let expected = 15.0 + Line::reading_secs(long) * 10.0;
    assert!((frames as f32 - expected).abs() <= 1.0, "{frames} frames, not {expected}");
}
