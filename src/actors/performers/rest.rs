//! How an actor stood before its cues: what they fade from, and what comes back.

use bevy::{
    animation::{AnimatedBy, AnimationTargetId, animated_field},
    ecs::entity::EntityHashMap,
    math::curve::ConstantCurve,
    mesh::morph::MorphWeights,
    prelude::*,
};

use crate::{
    base::hierarchy::{family, lineage},
    character::own_transform,
};

#[derive(Default)]
pub(super) struct RestPose(EntityHashMap<Bone>);

struct Bone {
    id: AnimationTargetId,
    transform: Option<Transform>,
    morph_weights: Option<Vec<f32>>,
}

impl RestPose {
    /// Adds the bones under `actor` that `clips` move, as they are now.
    pub fn note<'a>(
        &mut self,
        world: &World,
        actor: Entity,
        player: Entity,
        clips: impl Iterator<Item = &'a Handle<AnimationClip>> + Clone,
    ) {
        let clips = clips.filter_map(|clip| world.resource::<Assets<AnimationClip>>().get(clip));
        // The player of a level moves more than its actor.
        let top = if lineage(world, actor).any(|it| it == player) { player } else { actor };
        for entity in family(world, top).into_iter().filter_map(|bone| world.get_entity(bone).ok())
        {
            let Ok((&id, by)) = entity.get_components::<(&AnimationTargetId, &AnimatedBy)>() else {
                continue;
            };
            if by.0 == player && clips.clone().any(|clip| clip.curves().contains_key(&id)) {
                self.0.entry(entity.id()).or_insert_with(|| Bone {
                    id,
                    transform: own_transform(world, entity.id()),
                    morph_weights: entity
                        .get::<MorphWeights>()
                        .map(|morphs| morphs.weights().into()),
                });
            }
        }
    }

    /// A clip that holds the pose.
    pub fn clip(&self) -> AnimationClip {
        fn held<T: Clone>(value: T) -> ConstantCurve<T> {
            ConstantCurve::new(Interval::EVERYWHERE, value)
        }
        let mut clip = AnimationClip::default();
        for Bone { id, transform, morph_weights } in self.0.values() {
            if let Some(Transform { translation, rotation, scale }) = *transform {
                clip.add_curve_to_target(
                    *id,
                    AnimatableCurve::new(
                        animated_field!(Transform::translation),
                        held(translation),
                    ),
                );
                clip.add_curve_to_target(
                    *id,
                    AnimatableCurve::new(animated_field!(Transform::rotation), held(rotation)),
                );
                clip.add_curve_to_target(
                    *id,
                    AnimatableCurve::new(animated_field!(Transform::scale), held(scale)),
                );
            }
            if let Some(weights) = morph_weights.clone().filter(|weights| !weights.is_empty()) {
                clip.add_curve_to_target(*id, WeightsCurve(held(weights)));
            }
        }
        clip
    }

    pub fn restore(self, world: &mut World) {
        for (entity, Bone { transform, morph_weights, .. }) in self.0 {
            if let Some((mut now, rest)) = world.get_mut::<Transform>(entity).zip(transform) {
                *now = rest;
            }
            if let Some((mut now, rest)) = world.get_mut::<MorphWeights>(entity).zip(morph_weights)
            {
                now.weights_mut().iter_mut().zip(rest).for_each(|(now, rest)| *now = rest);
            }
        }
    }
}
