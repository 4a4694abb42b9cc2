//! Sets, placed cameras, checks on a set, and drafts from screenplays and prompts.

#[path = "../support/mod.rs"]
mod support;

mod business;
mod checking;
mod grammar;
#[cfg(feature = "llm")]
mod model;
mod moods;
mod placing;
mod prompts;
mod reading;
mod redrafting;
mod rewrites;
mod screenplays;
mod sets;

use bevy::prelude::*;
use bevy_director::{dialogue::Line, draft::*, prelude::*};
use support::{Game, sets::Level};

fn drafted(page: &str, level: &Level) -> Draft {
    draft_screenplay(page, &level.set(), &default()).unwrap()
}

/// Each clip of a kind with its track's target, in order of time.
fn clips<K: TrackKind>(
    sequence: &SequenceAsset,
) -> Vec<(String, bevy_director::sequence::Clip, K)> {
    let tracks = sequence.tracks.iter().filter(|track| track.kind == K::NAME && !track.mute);
    let mut all: Vec<_> = tracks
        .flat_map(|track| {
            track.clips.iter().map(|clip| {
                (
                    track.entity_name().unwrap_or_default().to_owned(),
                    clip.clone(),
                    clip.data().unwrap(),
                )
            })
        })
        .collect();
    all.sort_by(|a, b| a.1.start.total_cmp(&b.1.start));
    all
}

/// "speaker: text" for each line.
fn said(sequence: &SequenceAsset) -> Vec<String> {
    clips::<Line>(sequence)
        .into_iter()
        .map(|(speaker, _, line)| format!("{speaker}{}: {}", line.name, line.text))
        .collect()
}

fn shot_at(sequence: &SequenceAsset, t: f32) -> &Shot {
    sequence.shots.iter().rfind(|shot| shot.start <= t).unwrap()
}

/// A sequence as a real game plays it on a level, judged by the level's own arithmetic.
struct Screening {
    game: Game,
    level: Level,
    people: Vec<Entity>,
}

impl Screening {
    fn new(level: &Level, sequence: &SequenceAsset) -> Self {
        let mut game = Game::new();
        let people = level.spawn(game.world(), false);
        game.play(sequence.clone());
        game.step();
        game.player().playback = bevy_director::Playback::Paused;
        Self { game, level: level.clone(), people }
    }

    fn go_to(&mut self, t: f32) -> &mut Self {
        self.game.seek(t);
        self.game.step();
        for (block, entity) in self.level.people.iter_mut().zip(&self.people) {
            let now = self.game.get::<Transform>(*entity);
            (block.foot, block.yaw) = (now.translation, now.rotation.to_euler(EulerRot::YXZ).0);
        }
        self
    }

    fn face(&self, person: usize) -> Vec3 {
        self.level.people[person].foot + Vec3::Y * 1.63
    }

    fn is_in_geometry(&self) -> bool {
        self.level
            .scenery
            .iter()
            .chain(&self.level.people)
            .any(|it| it.holds(self.game.eye(), 0.05))
    }

    /// From -1 to 1 across a picture of 16:9, if it is in front of the camera.
    fn place_of(&self, point: Vec3) -> Option<Vec2> {
        let own = self.game.view().compute_affine().inverse().transform_point3(point);
        let half = (self.game.fov(self.game.filming()) / 2.0).tan() * -own.z;
        (own.z < 0.0).then(|| own.xy() / half / Vec2::new(16.0 / 9.0, 1.0))
    }

    fn frames(&self, point: Vec3) -> bool {
        self.place_of(point).is_some_and(|place| place.abs().max_element() < 1.0)
    }

    fn sees(&self, person: usize) -> bool {
        let others = self
            .level
            .people
            .iter()
            .enumerate()
            .filter(|(index, _)| *index != person)
            .map(|(_, it)| it);
        let mut obstacles = self.level.scenery.iter().chain(others);
        self.frames(self.face(person))
            && obstacles.all(|it| it.met(self.game.eye(), self.face(person)).is_none())
    }

    /// Metres of picture height at a person's distance.
    fn size_of(&self, person: usize) -> f32 {
        2.0 * (self.game.fov(self.game.filming()) / 2.0).tan()
            * self.game.view().forward().dot(self.face(person) - self.game.eye())
    }
}
