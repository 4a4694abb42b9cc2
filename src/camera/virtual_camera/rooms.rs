//! Cameras that take over while somebody is in their part of the level.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use crate::base::hierarchy::world_pose;

/// Lets a virtual camera compete only from when its subject enters an area of the XY plane until that enters another room.
///
/// The area is also its [`ViewLimits`](super::ViewLimits), unless it has some. Where two rooms overlap, the subject stays in the one that it was in.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::virtual_camera::*;
/// fn add_hall(commands: &mut Commands, hero: Entity) {
///     let hall = Room::new(hero, Rect::new(0.0, 0.0, 448.0, 288.0));
///     commands.spawn((VirtualCamera::default(), hall, Follow2d::new(hero)));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[component(immutable)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Room {
    /// Whose room it may be.
    #[entities]
    pub subject: Entity,
    /// In the world's units.
    pub area: Rect,
}

impl Room {
    /// The room that `subject` is in while it stands within `area`.
    pub fn new(subject: Entity, area: Rect) -> Self {
        Self { subject, area: Rect::from_corners(area.min, area.max) }
    }
}

/// On the room that its subject is in.
#[derive(Component)]
pub(super) struct Occupied;

#[derive(Resource)]
struct HaveChanged(bool);

pub(super) fn plugin(app: &mut App) {
    fn notice<E: EntityEvent>(_: On<E, Room>, mut changed: ResMut<HaveChanged>) {
        changed.0 = true;
    }
    app.insert_resource(HaveChanged(true))
        .add_observer(notice::<Insert>)
        .add_observer(notice::<Remove>);
}

#[derive(Default)]
struct Occupant {
    rooms: Vec<(Entity, Rect)>,
    current: Option<(Entity, Rect)>,
    /// A place outside all rooms, and how far from there the nearest is. Within that, none need be searched.
    clearing: Option<(Vec2, f32)>,
}

/// By subject.
#[derive(Default)]
pub(super) struct Rooms(EntityHashMap<Occupant>);

impl Rooms {
    pub fn update(&mut self, world: &mut World) {
        if std::mem::take(&mut world.resource_mut::<HaveChanged>().bypass_change_detection().0) {
            self.list(world);
        }
        for (&subject, occupant) in &mut self.0 {
            let Some(at) = world_pose(world, subject).map(|pose| pose.translation.xy()) else {
                continue;
            };
            let Some(entered) = occupant.room_entered_at(at) else { continue };
            if let Some((left, _)) = occupant.current.replace(entered) {
                _ = world.get_entity_mut(left).map(|mut room| _ = room.remove::<Occupied>());
            }
            _ = world.get_entity_mut(entered.0).map(|mut room| _ = room.insert(Occupied));
        }
    }

    fn list(&mut self, world: &mut World) {
        let before = std::mem::take(&mut self.0);
        let mut rooms =
            world.query_filtered::<(Entity, &Room), Allow<bevy::ecs::entity_disabling::Disabled>>();
        for (camera, room) in rooms.iter(world) {
            self.0.entry(room.subject).or_default().rooms.push((camera, room.area));
        }
        for (subject, (camera, _)) in
            before.into_iter().filter_map(|(subject, it)| Some((subject, it.current?)))
        {
            let room = world.get::<Room>(camera).filter(|room| room.subject == subject);
            match (room, self.0.get_mut(&subject)) {
                (Some(room), Some(occupant)) => occupant.current = Some((camera, room.area)),
                _ => _ = world.get_entity_mut(camera).map(|mut room| _ = room.remove::<Occupied>()),
            }
        }
    }
}

impl Occupant {
    fn room_entered_at(&mut self, at: Vec2) -> Option<(Entity, Rect)> {
        let stays = self.current.is_some_and(|(_, area)| area.contains(at));
        if stays || self.clearing.is_some_and(|(centre, radius)| at.distance(centre) < radius) {
            return None;
        }
        let distance = |(_, area): &(Entity, Rect)| at.distance(at.max(area.min).min(area.max));
        let nearest = *self.rooms.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        self.clearing = Some((at, distance(&nearest)));
        nearest.1.contains(at).then_some(nearest)
    }
}
