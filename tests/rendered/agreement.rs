//! An export shows what playing does. `tests/authoring` has the other ways to see a film.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*};

use crate::{
    studio::Studio,
    support::{films::*, *},
};

/// Each frame's camera x, which tells the time, and its places.
#[derive(Resource, Default)]
struct Filmed(Vec<(f32, Places)>);

#[test]
fn an_export_puts_everything_where_playing_does() {
    for film in few_films(6) {
        let mut studio = Studio::new();
        let (first, camera) = (film.save(studio.assets.path()), studio.camera);
        // The studio's backdrops are no part of the level.
        let world = studio.world();
        for backdrop in
            world.query_filtered::<Entity, With<Mesh3d>>().iter(world).collect::<Vec<_>>()
        {
            world.despawn(backdrop);
        }
        build_level(&mut studio.app);
        studio.app.init_resource::<Filmed>().add_systems(Last, move |world: &mut World| {
            let now =
                (world.get::<GlobalTransform>(camera).unwrap().translation().x, Places::of(world));
            // A seek does not show what happens while the playhead waits.
            if world.resource::<ActiveClips<Walk>>().iter().all(|clip| clip.waited == 0.0) {
                world.resource_mut::<Filmed>().0.push(now);
            }
        });
        studio.export(&first, studio.to("film").fps(2.0).following_next()).unwrap();

        let (mut game, mut compared) = (Game::playing_film(studio.assets.path()), [0; 2]);
        let Filmed(mut filmed) = studio.world().remove_resource().unwrap();
        filmed.retain(|(x, _)| *x < SECOND_FILE + SECS);
        // It shows a frame several times while that is rendered. The last is the one that is kept.
        for (x, places) in filmed.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last) {
            let is_second = *x >= SECOND_FILE;
            while is_second && game.eye().x < SECOND_FILE {
                game.step_eagerly();
            }
            game.seek(x % SECOND_FILE);
            assert_eq!(game.places().difference(places), None, "at {x} in {film:?}");
            compared[usize::from(is_second)] += 1;
        }
        assert!(compared.iter().all(|frames| *frames > 4), "{compared:?}");
    }
}

#[test]
fn an_export_waits_for_walks_at_their_own_pace() {
    let mut studio = Studio::new();
    let walkers = [("near", 2.0), ("far", 4.0)];
    let tracks = walkers.map(|(name, metres)| {
        let mut walk = Walk::to(Vec3::X * metres).arriving(Arrival::Naturally);
        walk.ease = 0.0;
        studio.world().spawn((
            Name::new(name),
            Transform::default(),
            Figure::default().walking_at(1.0),
        ));
        Track::of().on(name).clip(0.0, 1.0, walk).build()
    });
    let (far, seen) = (
        find(studio.world(), "far").unwrap(),
        std::sync::Arc::new(std::sync::Mutex::new(Vec::new())),
    );
    let record = seen.clone();
    studio.app.add_systems(Last, move |places: Query<&Transform>| {
        record.lock().unwrap().push((places.get(far).unwrap().translation.x * 1e2).round() / 1e2);
    });
    let frames = studio.export(
        &SequenceAsset { tracks: tracks.into(), ..slider(2.0) },
        studio.to("film").fps(2.0),
    );
    let mut seen = seen.lock().unwrap();
    seen.dedup();
    assert_eq!(
        (frames.unwrap(), &seen[..9]),
        (10, &[0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0][..])
    );
}
