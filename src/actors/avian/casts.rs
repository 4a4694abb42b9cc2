//! Ground and sight by avian's ray casts, unless the game has set its own, and its colliders as obstacles.

use std::sync::Arc;

use avian3d::prelude::*;
use bevy::{ecs::system::SystemParam, prelude::*};

use super::bodies::DrivenBody;
use crate::{
    character::figure::OriginHeights,
    set::{
        PROBE, SeeThrough, Shape,
        colliders::Colliders,
        ground::{GroundRay, GroundRayCast, SetGroundRayCast},
        sight::{SetSightRayCast, SightRay, has_sight_ray_cast},
    },
};

pub(super) fn install(app: &mut App) {
    app.insert_resource(OriginHeights(origin_height));
    app.insert_resource(Colliders { all: fixed_colliders, shape, stops });
    if !app.world().contains_resource::<GroundRayCast>() {
        app.set_ground_ray_cast(|In(asked): In<GroundRay>, level: Level| {
            level.cast(asked.ray, asked.reach, &|it| level.is_ground(it, asked.walker))
        });
    }
    if !has_sight_ray_cast(app.world()) {
        app.set_sight_ray_cast(|In(asked): In<SightRay>, level: Level| {
            let hides = |collider| level.hides(collider, asked.ignore);
            let inside =
                || level.space.point_intersections(asked.ray.origin, &default()).into_iter();
            // A set asks so whether a camera stands in a wall.
            if asked.reach <= 1.5 * PROBE && inside().any(hides) {
                return Some(0.0);
            }
            level.cast(asked.ray, asked.reach, &hides)
        })
        .set_sight_sphere_cast(|In(asked): In<SightRay>, level: Level| level.cast_sphere(asked));
    }
}

/// The colliders that are scenery: no sensor, no dynamic body, and none that the asker's layers pass through.
#[derive(SystemParam)]
struct Level<'w, 's> {
    space: SpatialQuery<'w, 's>,
    colliders: Query<'w, 's, (Option<&'static ColliderOf>, Has<Sensor>)>,
    bodies: Query<'w, 's, (&'static RigidBody, Option<&'static DrivenBody>)>,
    parents: Query<'w, 's, &'static ChildOf>,
    layers: Query<'w, 's, &'static CollisionLayers>,
    see_through: Query<'w, 's, (), With<SeeThrough>>,
}

impl Level<'_, '_> {
    fn is_ground(&self, collider: Entity, asker: Option<Entity>) -> bool {
        let Ok((of, is_sensor)) = self.colliders.get(collider) else { return false };
        let body = of.and_then(|of| self.bodies.get(of.body).ok());
        let is_dynamic =
            body.is_some_and(|(now, driven)| driven.map_or(*now, |it| it.own).is_dynamic());
        let mut owners = [collider].into_iter().chain(self.parents.iter_ancestors(collider));
        let is_met =
            meets(asker.and_then(|it| self.layers.get(it).ok()), self.layers.get(collider).ok());
        is_met && !(is_sensor || is_dynamic || owners.any(|owner| Some(owner) == asker))
    }

    fn hides(&self, collider: Entity, asker: Option<Entity>) -> bool {
        let mut owners = [collider].into_iter().chain(self.parents.iter_ancestors(collider));
        self.is_ground(collider, asker) && !owners.any(|owner| self.see_through.contains(owner))
    }

    /// A cast that starts in a body is that body's own.
    fn outside(&self, origin: Vec3) -> SpatialQueryFilter {
        SpatialQueryFilter::from_excluded_entities(
            self.space.point_intersections(origin, &default()),
        )
    }

    fn cast_sphere(&self, SightRay { ray, reach, radius, ignore, .. }: SightRay) -> Option<f32> {
        let config = ShapeCastConfig {
            ignore_origin_penetration: true,
            ..ShapeCastConfig::from_max_distance(reach)
        };
        let hides = |collider| self.hides(collider, ignore);
        let (sphere, outside) = (Collider::sphere(radius), self.outside(ray.origin));
        let hit = self.space.cast_shape_predicate(
            &sphere,
            ray.origin,
            Quat::IDENTITY,
            ray.direction,
            &config,
            &outside,
            &hides,
        );
        hit.map(|hit| hit.distance)
    }

    fn cast(&self, ray: Ray3d, reach: f32, counts: &dyn Fn(Entity) -> bool) -> Option<f32> {
        let outside = self.outside(ray.origin);
        let hit =
            self.space.cast_ray_predicate(ray.origin, ray.direction, reach, true, &outside, counts);
        hit.map(|hit| hit.distance)
    }
}

/// Whether somebody with the layers `own` meets a collider that has `layers`.
fn meets(own: Option<&CollisionLayers>, layers: Option<&CollisionLayers>) -> bool {
    let layers = layers.copied().unwrap_or_default();
    match own {
        Some(own) if own.filters != LayerMask::NONE => own.interacts_with(layers),
        _ => layers.memberships != LayerMask::NONE && layers.filters != LayerMask::NONE,
    }
}

fn stops(world: &World, collider: Entity, walker: Entity) -> bool {
    meets(world.get(walker), world.get(collider))
}

fn fixed_colliders(world: &World) -> Vec<(Entity, [Vec3; 2])> {
    let fixed = |(entity, collider): (Entity, &Collider)| {
        let body = world.get::<ColliderOf>(entity).and_then(|of| world.get::<RigidBody>(of.body));
        let is_solid = world.get::<Sensor>(entity).is_none() && meets(None, world.get(entity));
        let bounds = collider.aabb(Vec3::ZERO, Quat::IDENTITY);
        (is_solid && body.is_none_or(RigidBody::is_static))
            .then_some((entity, [bounds.min, bounds.max]))
    };
    let all = world.try_query::<(Entity, &Collider)>();
    all.map(|mut all| all.iter(world).filter_map(fixed).collect()).unwrap_or_default()
}

fn shape(world: &World, collider: Entity) -> Option<Arc<Shape>> {
    let mesh = world.get::<Collider>(collider)?.trimesh_builder().build().ok()?;
    Some(Shape::new(mesh.vertices, Some(mesh.indices.into_flattened()), false))
}

/// From the lowest point of a body's solid colliders up to its origin.
fn origin_height(world: &World, body: Entity) -> Option<f32> {
    let lowest = |collider: Entity| {
        let collider = world.get_entity(collider).ok().filter(|it| !it.contains::<Sensor>())?;
        let place = collider.get::<ColliderTransform>().copied().unwrap_or_default();
        let (translation, rotation) = match collider.id() == body {
            true => default(),
            false => (place.translation, place.rotation),
        };
        Some(collider.get::<Collider>()?.aabb(translation, rotation).min.y)
    };
    let colliders = world.get::<RigidBodyColliders>(body)?.iter();
    colliders.filter_map(lowest).reduce(f32::min).map(|y| -y).filter(|height| height.is_finite())
}
