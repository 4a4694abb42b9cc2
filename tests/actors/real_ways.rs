//! Ways through real levels, from the folder that `DIRECTOR_SAMPLES` names. `DIRECTOR_PLACEMENTS` says how many are walked in each.

use bevy::prelude::*;
use bevy_director::{set::Set, tracks::Walk};

use crate::{real_files::folder, support::logs, *};

/// Frames in which each walk is watched.
const FRAMES: u32 = 100;

struct Venue {
    game: Game,
    level: Entity,
    /// The level alone.
    set: Set<'static>,
    hero: Entity,
    height: f32,
}

impl Venue {
    fn new(level: &str, model: &str, scale: f32) -> Self {
        let mut game = game_in(&folder());
        let level = game.spawn_model("level", level, default());
        let set = Set::of_meshes(game.world()).unwrap();
        let hero = game.spawn_model("hero", model, Transform::from_scale(Vec3::splat(scale)));
        let height =
            bevy_director::actors::Character::of(game.world(), hero).height().unwrap() * scale;
        Self { game, level, set, hero, height }
    }

    /// Whether something is within `radius` heights of a body's axis, at one of `levels`.
    fn touches(&self, foot: Vec3, radius: f32, levels: &[f32]) -> bool {
        levels.iter().any(|level| {
            let middle = foot + Vec3::Y * level * self.height;
            [Vec3::X, Vec3::Z, Vec3::new(0.7, 0.0, 0.7), Vec3::new(0.7, 0.0, -0.7)].iter().any(
                |way| {
                    let way = way * radius * self.height;
                    !self.set.is_clear_between(middle - way, middle + way)
                },
            )
        })
    }

    fn has_floor(&self, foot: Vec3, within: f32) -> bool {
        !self.set.is_clear_between(foot + Vec3::Y * within, foot - Vec3::Y * within)
    }

    /// Whether gameplay could leave the hero there.
    fn is_free(&self, foot: Vec3) -> bool {
        self.has_floor(foot, 0.06)
            && self.set.is_clear_between(foot + Vec3::Y * 0.1, foot + Vec3::Y * self.height)
            && !self.touches(foot, 0.15, &[0.05, 0.15, 0.3, 0.45, 0.6, 0.8])
    }

    /// Where the hero is in each frame of `walk`, and what is wrong with that.
    fn walk(&mut self, from: Vec3, walk: Walk) -> (Vec<Vec3>, Option<String>) {
        self.game.get_mut::<Transform>(self.hero).translation = from;
        let mut way = Vec::new();
        let log = logs::during(|| {
            self.game.stage(2.0, [Track::of().on("hero").clip(0.0, 1.0, walk).build()]);
            for _ in 0..=FRAMES {
                self.game.step_by(1.0 / f64::from(FRAMES));
                way.push(self.game.place(self.hero).translation());
            }
            self.game.stop();
        });
        let waist = Vec3::Y * 0.45 * self.height;
        let fault = way.array_windows().find_map(|&[last, foot]| match () {
            _ if last.distance(foot) > 1.0 => Some(format!("jumps to {foot}")),
            _ if !self.set.is_clear_between(last + waist, foot + waist)
                || self.touches(foot, 0.09, &[0.35, 0.6, 0.8]) =>
            {
                Some(format!("passes through something at {foot}"))
            }
            _ if !self.has_floor(foot, 0.4) => Some(format!("floats at {foot}")),
            _ => None,
        });
        let warning = log.into_iter().find(|it| it.contains("no way"));
        (way, warning.or(fault))
    }
}

fn placements() -> usize {
    std::env::var("DIRECTOR_PLACEMENTS").map_or(200, |count| count.parse().unwrap())
}

/// The tavern's measures, times `size`.
fn from_anywhere_on_both_floors(level: &str, size: f32, model: &str) {
    let (mut venue, mut rng) = (Venue::new(level, model, 1.0), fastrand::Rng::with_seed(25));
    let (gallery, mut faults) = (4.05 * size, Vec::new());
    let goals = [("Chest", gallery), ("Key", 0.0), ("Bar", 0.0), ("Door", 0.0), ("Bed", gallery)];
    let spots = std::iter::repeat_with(|| {
        let (x, y, z) =
            (rng.f32() * 20.0 - 10.0, [0.0, 4.05][rng.usize(..2)], rng.f32() * 16.0 - 8.0);
        Vec3::new(x, y, z) * size
    });
    let is_on_stairs =
        |foot: Vec3| foot.x > 6.0 * size && (-5.5 * size..3.5 * size).contains(&foot.z);
    let is_under_stairs =
        |foot: Vec3| foot.x > 6.6 * size && (-4.0 * size..2.0 * size).contains(&foot.z);
    let free = spots.filter(|&it| venue.is_free(it) && !is_under_stairs(it));
    let spots: Vec<_> = free.take(placements()).collect();
    assert!(spots.iter().filter(|it| it.y > 0.0).count() > spots.len() / 20);
    for (&from, (goal, floor)) in spots.iter().zip(goals.into_iter().cycle()) {
        // The bed and the railing shut this corner in.
        if from.y > 0.0 && from.x < -9.0 * size {
            continue;
        }
        let (way, fault) = venue.walk(from, Walk::default().then_to_entity(goal));
        let end = way[way.len() - 1];
        let there = venue.game.place(venue.game.part(venue.level, goal)).translation();
        let is_off_floor = |foot: &&Vec3| foot.y.abs().min((foot.y - gallery).abs()) > 0.1;
        let climbs = way.iter().filter(is_off_floor).find(|it| !is_on_stairs(**it));
        let is_there =
            (end.y - floor).abs() < 0.1 && end.xz().distance(there.xz()) < 3.0 * size + 1.0;
        let fault = fault.or(climbs.map(|it| format!("climbs on something at {it}")));
        let fault = fault.or((!is_there).then(|| format!("ends at {end}")));
        faults.extend(fault.map(|fault| format!("from {from} to {goal} he {fault}")));
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
#[ignore = "needs DIRECTOR_SAMPLES"]
fn the_knight_gets_about_the_tavern() {
    from_anywhere_on_both_floors("levels/tavern.glb", 1.0, "characters/Knight.glb");
}

#[test]
#[ignore = "needs DIRECTOR_SAMPLES"]
fn the_knight_gets_about_the_inn() {
    from_anywhere_on_both_floors("levels/inn.glb", 0.72, "characters/Knight.glb");
}

#[test]
#[ignore = "needs DIRECTOR_SAMPLES"]
fn somebody_of_ordinary_height_gets_about_both() {
    from_anywhere_on_both_floors("levels/inn.glb", 0.72, "characters/brunette.glb");
    from_anywhere_on_both_floors("levels/tavern.glb", 1.0, "characters/brunette.glb");
}

#[test]
#[ignore = "needs DIRECTOR_SAMPLES"]
fn ramps_lead_to_every_height() {
    let mut venue = Venue::new("levels/ramps.glb", "characters/brunette.glb", 1.0);
    let (mut rng, mut faults) = (fastrand::Rng::with_seed(25), Vec::new());
    let spots = std::iter::repeat_with(|| {
        let (x, z) = (rng.f32() * 18.0 - 5.5, rng.f32() * 15.0 - 9.0);
        (0..250)
            .map(|step| Vec3::new(x, 4.5 - step as f32 * 0.02, z))
            .find(|&it| venue.has_floor(it, 0.011))
    });
    let mut spots: Vec<_> =
        spots.flatten().filter(|&it| venue.is_free(it)).take(placements()).collect();
    // It is in three islands, and the tops of its crates and pillars have no way up.
    let island = |it: &Vec3| if it.x < 4.9 + 0.13 * it.z { 0 } else { 1 + u8::from(it.z > -2.0) };
    let is_wide = |it: &Vec3| {
        [Vec3::X, Vec3::Z]
            .iter()
            .all(|way| [0.55, -0.55].iter().all(|side| venue.has_floor(it + way * *side, 0.45)))
    };
    spots.retain(is_wide);
    spots.sort_by_key(island);
    assert!(spots.iter().filter(|it| it.y > 2.0).count() > 3);
    for &[from, to] in spots.array_windows().filter(|[from, to]| island(from) == island(to)) {
        // Nor has this roof.
        if [from, to].iter().any(|it| (1.0..4.9).contains(&it.x) && it.z > 2.5 && it.y > 2.0) {
            continue;
        }
        let (way, fault) = venue.walk(from, Walk::to(to));
        let end = way[way.len() - 1];
        let fault = fault.or((end.distance(to) > 0.05).then(|| format!("ends at {end}")));
        faults.extend(fault.map(|fault| format!("from {from} to {to} she {fault}")));
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
