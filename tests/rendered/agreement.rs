//! An export shows what playing does. `tests/authoring` has the other ways to see a film.

use bevy::prelude::*;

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
        build_level(&mut studio.app);
        studio.app.init_resource::<Filmed>().add_systems(Last, move |world: &mut World| {
            let now =
                (world.get::<GlobalTransform>(camera).unwrap().translation().x, Places::of(world));
            world.resource_mut::<Filmed>().0.push(now);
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
