//! Walks in the preview: its waits, and the navigation mesh that they need.

use std::sync::{Arc, Barrier};

use bevy::{prelude::*, tasks::AsyncComputeTaskPool};
use bevy_director::{prelude::*, tracks::*};

use crate::room::*;

/// Behind the bar, from where the hero starts.
const BEYOND: Vec3 = Vec3::new(-2.0, 0.0, -1.2);

/// Where the hero is in each frame, until `is_over`.
fn watch(room: &mut Room, is_over: impl Fn(&Room) -> bool) -> Vec<Vec3> {
    let mut way = Vec::new();
    while !is_over(room) {
        assert!(way.len() < 500, "it never ends");
        room.step();
        way.push(room.at(room.hero));
    }
    way
}

#[test]
fn the_preview_waits_for_a_natural_walk_as_a_take_does_and_not_for_the_game() {
    // The walk's clip ends within the sequence, or with it.
    for secs in [2.0, 1.0] {
        let mut room = Room::closed(secs);
        let walk = Walk::to(BEYOND).arriving(Arrival::Naturally);
        let walk = Track::of().on("hero").clip(0.5, 0.5, walk).build();
        let wait = Track::of().clip(0.1, 0.2, Wait::default()).build();
        room.session_mut().sequence.tracks = vec![walk.clone(), wait];
        room.toggle();
        let mut previews = Vec::new();
        for _ in 0..2 {
            room.go_to(0.0);
            room.session_mut().playing = true;
            previews.push(watch(&mut room, |room| !room.session().playing));
        }
        room.toggle();
        room.run(2.0);
        room.session_mut().sequence.tracks = vec![walk];
        room.start_take();
        let played = watch(&mut room, |room| room.state().take.is_none());

        let between = |way: &[Vec3]| {
            let is_under_way = |it: &&Vec3| **it != way[0] && it.distance(BEYOND) > 1e-3;
            Vec::from_iter(way.iter().filter(is_under_way).copied())
        };
        assert!(between(&played).len() > 20);
        for way in previews {
            let gap = crate::support::puppets::apart(&between(&way), &between(&played));
            assert!(gap < 1e-2 && way[way.len() - 1].distance(BEYOND) < 1e-3, "{gap}");
        }
    }
}

/// Returns once all that was given to the other threads before is done.
fn finish_tasks() {
    let pool = AsyncComputeTaskPool::get();
    let barrier = Arc::new(Barrier::new(pool.thread_num() + 1));
    for barrier in std::iter::repeat_n(barrier.clone(), pool.thread_num()) {
        pool.spawn(async move { _ = barrier.wait() }).detach();
    }
    barrier.wait();
}

#[test]
fn the_navigation_mesh_is_made_while_the_designer_chooses_where_an_actor_goes() {
    // A take starts at once only if its first walk has its tiles.
    let starts_at_once = |command: Option<&str>| {
        let mut room = Room::open(3.0);
        room.select("hero");
        if let Some(command) = command {
            room.press(command);
            room.step();
            room.tap(KeyCode::Escape);
        }
        finish_tasks();
        room.toggle();
        room.run(2.0);
        let walk = Track::of().on("hero").clip(0.0, 3.0, Walk::to(BEYOND)).build();
        let scene = SequenceAsset { tracks: vec![walk], ..room.take().clone() };
        room.play(scene);
        room.phase() == DirectorPhase::Shooting
    };
    assert_eq!([None, Some("Walk"), Some("Sit")].map(starts_at_once), [false, true, true]);
}
