//! Whom the shot is on, in this frame.

use bevy::prelude::*;

use crate::{
    base::hierarchy::{is_visible, lineage, stance_in, world_transform},
    character::Actor,
    playback::{Moment, TakeTimeline, names::Bindings, screen::ScreenOwner},
    sequence::eval::CameraSnapshot,
    timeline::{Cut, Timeline},
};

/// The most that are lit at once.
const MOST_FACES: usize = 4;

pub(super) struct Face {
    pub eyes: Vec3,
    /// The way that its body faces. A lamp that went by the head would swing with each nod.
    pub front: Vec3,
    pub to_camera: Vec3,
    /// Metres round the eyes that hold its head and shoulders.
    pub radius: f32,
    /// From 0 to 1: how far the shot is on it.
    pub share: f32,
    actor: Entity,
    /// How large, central and frontal it is in the picture. It is 0 outside that.
    prominence: f32,
}

impl Face {
    fn of(world: &World, entity: Entity, view: &CameraSnapshot) -> Option<Self> {
        let actor = Actor::of_figure(world, entity)?;
        let (eyes, place) = (actor.eyes(world)?, world_transform(world, entity)?);
        let character = &actor.character;
        let height = character.height().unwrap_or(1.7);
        let crown = character.eye_height().map_or(0.0, |eyes| height - eyes);
        // A toy figure's head is half of it.
        let radius = (0.25 * height).max(0.9 * crown) * character.scale(place).y;
        let front = stance_in(place.affine(), character.stance) * Vec3::NEG_Z;
        let to_camera = (view.position - eyes).try_normalize()?;

        let seen = view.rotation.inverse() * (eyes - view.position);
        let half_height = view.zoom.height_at(-seen.z) / 2.0;
        // It is 1 at the edges of a wide screen.
        let off_centre = (seen.xy() / (half_height * Vec2::new(2.0, 1.2))).length();
        let frontal = ramp(front.dot(to_camera), -0.7, 0.0).max(0.05);
        let prominence = frontal * ramp(off_centre, 1.1, 0.4) * (radius / half_height).sqrt();
        let prominence = if seen.z < 0.0 && prominence.is_finite() { prominence } else { 0.0 };
        let is_usable = eyes.is_finite() && radius.is_normal() && is_visible(world, entity);
        is_usable.then_some(Self {
            eyes,
            front,
            to_camera,
            radius,
            share: 0.0,
            actor: entity,
            prominence,
        })
    }
}

/// Smoothly from 0 at `from` to 1 at `to`.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    EaseFunction::SmoothStep.sample_clamped((value - from) / (to - from))
}

/// The list is kept, so that a steady frame allocates nothing.
#[derive(Default)]
pub(super) struct Subjects {
    faces: Vec<Face>,
    #[cfg(feature = "animation")]
    skins: Option<QueryState<Entity, With<bevy::mesh::skinning::SkinnedMesh>>>,
}

impl Subjects {
    /// The figure that the shot names, or else those that stand out most in its picture.
    pub fn find(&mut self, world: &World) -> &[Face] {
        self.faces.clear();
        self.weigh(world);
        self.faces.retain(|face| face.share > 0.0);
        while self.faces.len() > MOST_FACES {
            let all = self.faces.iter().enumerate();
            let least = all.min_by(|a, b| a.1.share.total_cmp(&b.1.share));
            self.faces.remove(least.map_or(0, |(place, _)| place));
        }
        &self.faces
    }

    fn weigh(&mut self, world: &World) {
        let Some(filming) = world.resource::<ScreenOwner>().filming() else { return };
        // The game may have despawned the take in this frame.
        let Ok(take) = world.get_entity(filming.take) else { return };
        let Ok((timeline, bindings, moment)) =
            take.get_components::<(&TakeTimeline, &Bindings, &Moment)>()
        else {
            return;
        };
        for role in 0..bindings.entities.len() {
            add(&mut self.faces, world, owner(world, timeline, bindings, role), &filming.view);
        }
        if self.faces.is_empty() {
            self.add_strangers(world, &filming.view);
        }

        let (cuts, index) = (timeline.cuts.all(), timeline.cuts.at(moment.time));
        let file_time = timeline.parts[cuts[index].part].file_time(moment.time);
        let blend = timeline.shot_of(cuts[index]).blend_weight(file_time).unwrap_or(1.0);
        let named = |cut: Cut| {
            // What the camera rides on comes last, and is not what it films.
            let shot = timeline.shot_of(cut);
            let roles = shot.entity_names.iter().rev().skip(shot.mount.iter().len()).rev();
            let roles = roles.filter_map(|name| timeline.parts[cut.part].roles.get(name));
            let mut owners = roles.filter_map(|&role| owner(world, timeline, bindings, role));
            owners
                .find(|&it| self.faces.iter().any(|face| face.actor == it && face.prominence > 0.0))
        };
        let named = [index.saturating_sub(1), index].map(|it| named(cuts[it]));
        let best = self.faces.iter().map(|face| face.prominence).fold(0.0, f32::max);
        for face in self.faces.iter_mut().filter(|face| face.prominence > 0.0) {
            // No threshold, so that a light never pops within a shot.
            let by_picture =
                ramp(face.prominence / best, 0.5, 0.8) * ramp(face.prominence, 0.0, 0.05);
            let [from, to] =
                named.map(|it| it.map_or(by_picture, |it| f32::from(it == face.actor)));
            face.share = from.lerp(to, blend.clamp(0.0, 1.0));
        }
    }

    /// For a sequence that names nobody: the models that have a skin.
    fn add_strangers(&mut self, _world: &World, _view: &CameraSnapshot) {
        #[cfg(feature = "animation")]
        {
            self.skins = self.skins.take().or_else(|| _world.try_query_filtered());
            for skin in self.skins.iter_mut().flat_map(|it| it.iter(_world)) {
                let mut above = lineage(_world, skin);
                let model = above.find(|&it| _world.get::<WorldAssetRoot>(it).is_some());
                add(&mut self.faces, _world, model, _view);
            }
        }
    }
}

fn add(faces: &mut Vec<Face>, world: &World, actor: Option<Entity>, view: &CameraSnapshot) {
    let new = actor.filter(|&it| faces.iter().all(|known| known.actor != it));
    faces.extend(new.and_then(|it| Face::of(world, it, view)));
}

/// Who plays a role, or for a bone such as `"hero/head"`, whose that is.
fn owner(world: &World, timeline: &Timeline, bindings: &Bindings, role: usize) -> Option<Entity> {
    let entity = (*bindings.entities.get(role)?).filter(|&it| world.get_entity(it).is_ok())?;
    let is_somebody =
        |it: &Entity| Actor::of_figure(world, *it).is_some_and(|it| it.character.is_somebody());
    let Some((head, _)) = timeline.roles.all[role].name.split_once('/') else {
        return Some(entity);
    };
    let is_named = |it: &Entity| crate::base::names::names_of(world, *it).any(|name| name == head);
    let whole = bindings.casting.entity(head).or_else(|| lineage(world, entity).find(is_named));
    whole.filter(is_somebody).or(Some(entity))
}
