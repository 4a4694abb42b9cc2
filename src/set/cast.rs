//! Putting characters into a set whose level has none.

use std::sync::Arc;

use bevy::prelude::*;

use super::{Filter, Set, SetEntity};
use crate::character::{Character, Figure, Library, figure::level_angle};

/// Places that are tried for somebody who has none, and the metres between them.
const TRIED_SPOTS: u32 = 400;
const SPACING: f32 = 0.7;

impl Set<'_> {
    /// Adds somebody called `name`, such as a model from [`load_gltf_character`](crate::interchange::load_gltf_character).
    ///
    /// With no `place`, it stands where the entity of that name does. If there is none, it gets a free spot on the floor
    /// near the others, and a draft puts it there.
    #[must_use]
    pub fn with_actor(
        self,
        name: &str,
        character: Arc<Character>,
        place: Option<Transform>,
    ) -> Self {
        self.with_scaled_actor(name, character, place, 1.0, default())
    }

    /// Where the entity that a name or a path leads to stands.
    pub fn pose_of(&self, name: &str) -> Option<Isometry3d> {
        Some(self.entity(self.entities.find(name)?).pose())
    }

    /// As [`Self::with_actor`]. `scale` is for a free spot.
    pub(crate) fn with_scaled_actor(
        mut self,
        name: &str,
        character: Arc<Character>,
        place: Option<Transform>,
        scale: f32,
        figure: Figure,
    ) -> Self {
        let mark = self.entities.find(name);
        let is_unplaced = place.is_none() && mark.is_none();
        let place = place.or_else(|| is_unplaced.then(|| self.free_spot(&character, scale)));
        let entities = Arc::make_mut(&mut self.entities);
        let id = match (place, mark) {
            (None, Some(mark)) => mark,
            _ => entities.push(SetEntity::new(name, None, default(), place.unwrap_or_default())),
        };
        let actor = &mut entities.all[id];
        (actor.bounds, actor.animations) = (None, None);
        (actor.is_character, actor.is_unplaced) = (true, is_unplaced);
        if figure != default() {
            actor.figure = figure;
        }
        actor.describe(character);
        self
    }

    /// Lets all its humanoids borrow the clips of `library`, as a game's `ClipLibrary` does. Call it once they are cast.
    #[must_use]
    pub fn with_library(mut self, library: &Library) -> Self {
        for entity in &mut Arc::make_mut(&mut self.entities).all {
            if let Some(own) = entity.character.clone().filter(|it| it.anatomy.is_some()) {
                let stance = entity.stance;
                entity.animations = None;
                entity.describe(own.with_library(library).into());
                entity.stance = stance;
            }
        }
        self
    }

    /// The floor under `point` on which somebody of `height` has the most room round them, and that room in metres.
    fn floor_under(&self, point: Vec3, height: f32) -> Option<(Vec3, f32)> {
        let (above, below) = (point + Vec3::Y * 0.9 * height, point - Vec3::Y * 2.0 * height);
        let foot = above.lerp(below, self.cast(above, below, Filter::NONE)?.share);
        let room = |step: u32| {
            let way = Quat::from_rotation_y(step as f32 * std::f32::consts::TAU / 16.0)
                * Vec3::X
                * height;
            let from = foot + Vec3::Y * height * [0.15, 0.7][step as usize % 2];
            let beside = foot + way * 0.5 + Vec3::Y * 0.1;
            // A table's top has room too, and no floor beside it.
            let has_floor = self.cast(beside, beside - Vec3::Y * 0.3, Filter::NONE).is_some();
            self.cast(from, from + way, Filter::NONE).map_or(f32::from(has_floor), |hit| hit.share)
                * height
        };
        Some((foot, (0..16).map(room).fold(height, f32::min)))
    }

    fn free_spot(&self, character: &Character, scale: f32) -> Transform {
        /// Radians between the seeds of a sunflower, which lie evenly.
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let height = character.height().unwrap_or(1.75) * scale;
        let scaled = Transform::from_scale(Vec3::splat(scale));
        let all = &self.entities.all;
        let others = all.iter().filter(|it| it.is_character);
        let others: Vec<_> = others.map(|it| it.transform().translation()).collect();
        let mut levels: Vec<_> = all.iter().map(|it| it.transform().translation().y).collect();
        levels.sort_by(f32::total_cmp);
        let ground_floor = levels.get(levels.len() / 4).copied().unwrap_or(0.0);
        let middle = others.first().copied().unwrap_or(self.entities.middle().with_y(ground_floor));
        let spots = (0..TRIED_SPOTS).map(|n| {
            middle
                + Quat::from_rotation_y(n as f32 * GOLDEN_ANGLE)
                    * Vec3::Z
                    * SPACING
                    * (n as f32).sqrt()
        });
        let spots =
            spots.filter(|spot| others.iter().all(|it| it.xz().distance(spot.xz()) > 1.2 * height));
        let eyes = Vec3::Y * 0.7 * height;
        let is_free = |&(foot, room): &(Vec3, f32)| {
            room > 0.8 * height
                && others.iter().all(|it| self.is_clear_between(*it + eyes, foot + eyes))
        };
        let free = spots.clone().filter_map(|spot| self.floor_under(spot, height)).find(is_free);
        let foot = free.map(|(foot, _)| foot).or_else(|| spots.clone().next()).unwrap_or(middle);
        let turn = Quat::from_rotation_y(level_angle(middle - foot).unwrap_or(0.0));
        let lift = Vec3::Y
            * character.origin_height(scaled.into()).filter(|it| *it > 0.1 * height).unwrap_or(0.0);
        let rotation = crate::base::hierarchy::local_rotation(default(), turn, character.stance);
        scaled.with_translation(foot + lift).with_rotation(rotation)
    }
}
