//! Recipes frame what they say they do.

use bevy::{math::bounding::Aabb3d, prelude::*};
use bevy_director::{
    eval::{CameraSnapshot, EvalCtx, bake},
    prelude::*,
    recipes::*,
    *,
};
use proptest::prelude::*;

use crate::support::*;

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_figure_is_framed_as_the_recipe_says(height in 0.2_f32..40.0, yaw in -3.0_f32..3.0, at in prop::array::uniform3(-50.0_f32..50.0)) {
        let pose = Isometry3d::new(Vec3::from(at), Quat::from_rotation_y(yaw));
        let hero = Subject::new(pose, Aabb3d::new(Vec3::Y * height / 2.0, Vec3::new(0.15, 0.5, 0.1) * height)).named("hero");
        let facing_hero = pose * Isometry3d::new(Vec3::NEG_Z * height, Quat::from_rotation_y(3.0));
        let other = hero.at(facing_hero).named("other");
        let live = CameraSnapshot::default();
        let ctx = EvalCtx { resolve_entity: &|_| Some(at.into()), resolve_rotation: &|_| Some(pose.rotation), ..EvalCtx::still(&live) };
        for &recipe in Recipe::ALL {
            let sequence = SequenceAsset::single_shot("", recipe.shot(&hero, Some(&other), 4.0));
            prop_assert_eq!(eval::review(&sequence, Some(&ctx)), []);
            let end = bake(&sequence).unwrap().pose_at(4.0, &ctx);
            let shows = |figure: Isometry3d, level: f32| {
                let seen = end.rotation.inverse() * (figure * (Vec3::Y * level * height) - end.position);
                (seen.xy().abs() / -seen.z / (end.zoom.angle().unwrap() / 2.0).tan()).cmplt(Vec2::new(16.0 / 9.0, 1.0)).all() && seen.z < 0.0
            };
            let is_close = matches!(recipe, Recipe::Medium | Recipe::CloseUp | Recipe::DollyIn | Recipe::OverTheShoulder);
            prop_assert!(shows(pose, 1.0), "{recipe:?} cuts off the head");
            prop_assert_eq!(shows(pose, 0.0), !is_close, "{:?} and the feet", recipe);
            prop_assert!(!recipe.takes_two() || shows(facing_hero, 0.9), "{recipe:?} leaves the other out");
            prop_assert_eq!((pose.inverse() * end.position).z > 0.0, recipe == Recipe::Follow, "{:?} and the face", recipe);
        }
    }

    #[test]
    fn no_subject_gives_a_shot_that_cannot_play(odd in prop::sample::select(&[f32::NAN, f32::INFINITY, 0.0, -1.0][..])) {
        let bounds = Aabb3d { min: Vec3A::ZERO, max: Vec3A::splat(odd) };
        let subject = Subject::new(Isometry3d::new(Vec3::splat(odd), Quat::from_xyzw(odd, odd, odd, odd)), bounds);
        for recipe in Recipe::ALL {
            prop_assert!(bake(&SequenceAsset::single_shot("", recipe.shot(&subject, Some(&subject), odd))).is_ok());
        }
    }
}
