//! Which camera is which.

use bevy::{
    camera::RenderTarget,
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
    window::{PrimaryWindow, WindowRef},
};

use super::{CameraHandoff, CineCamera, HandoffCamera, ServiceCamera};
use crate::{base::lend::Lendable, camera::letterbox::Cropped};

#[derive(QueryData)]
pub(super) struct Listed {
    pub entity: Entity,
    pub camera: &'static Camera,
    pub target: &'static RenderTarget,
    pub name: Option<&'static Name>,
    pub is_cine: Has<CineCamera>,
    pub is_service: Has<ServiceCamera>,
    is_3d: Has<Camera3d>,
    is_2d: Has<Camera2d>,
    is_marked: Has<HandoffCamera>,
    cropped: Option<&'static Cropped>,
}

impl ListedItem<'_, '_> {
    /// Whether it draws to the primary window, or would if there were one.
    pub fn is_on_primary_window(&self, world: &World) -> bool {
        match *self.target {
            RenderTarget::Window(WindowRef::Primary) => true,
            RenderTarget::Window(WindowRef::Entity(window)) => {
                world.get::<PrimaryWindow>(window).is_some()
            }
            _ => false,
        }
    }

    pub fn is_the_games(&self) -> bool {
        !self.is_cine && !self.is_service
    }

    fn is_inset(&self) -> bool {
        self.cropped.map_or(self.camera.viewport.is_some(), Cropped::has_own_viewport)
    }

    /// The least is the likeliest to show the world.
    fn rank(&self) -> impl Ord + use<> {
        (!self.is_3d, self.is_inset(), self.camera.order, self.entity.index_u32())
    }

    fn could_be_gameplay(&self, world: &World, is_2d_game: bool) -> bool {
        // An inset drawn over something else is a minimap.
        let is_minimap = self.is_inset() && self.camera.order > 0;
        let is_overlay =
            self.camera.order > 0 || matches!(self.camera.clear_color, ClearColorConfig::None);
        let shows_world = self.is_3d || (self.is_2d && is_2d_game && !is_overlay);
        self.camera.is_active && shows_world && !is_minimap && self.is_on_primary_window(world)
    }
}

pub(super) struct CameraList(QueryState<Listed>, QueryState<(), With<Mesh3d>>);

impl CameraList {
    pub fn new(world: &mut World) -> Self {
        Self(world.query(), world.query_filtered())
    }

    pub fn all<'w, 's>(&'s mut self, world: &'w World) -> impl Iterator<Item = ListedItem<'w, 's>> {
        self.0.iter(world)
    }

    pub fn cine<'w, 's>(
        &'s mut self,
        world: &'w World,
    ) -> impl Iterator<Item = ListedItem<'w, 's>> {
        self.all(world).filter(|listed| listed.is_cine)
    }

    /// The gameplay camera.
    ///
    /// `known` is the one that we switched off. It stays unless a marked camera, or a new one in
    /// its very place, replaces it. `bystanders` were active beside it, so they replace nothing.
    pub fn gameplay(
        &mut self,
        world: &World,
        known: Option<Entity>,
        bystanders: &[Entity],
    ) -> Option<Entity> {
        // In a 3D game, a `Camera2d` draws menus.
        let is_2d_game = self.1.iter(world).next().is_none();
        let known_order =
            known.and_then(|known| world.get::<Camera>(known)).map(|camera| camera.order);
        let is_known = |listed: &ListedItem| Some(listed.entity) == known;
        let replaces = |listed: &ListedItem| {
            listed.could_be_gameplay(world, is_2d_game)
                && !bystanders.contains(&listed.entity)
                && known_order.is_none_or(|order| order == listed.camera.order)
        };
        self.all(world)
            .filter(|listed| {
                listed.is_the_games() && (listed.is_marked || is_known(listed) || replaces(listed))
            })
            .min_by_key(|listed| {
                let standing = (!listed.is_marked, !listed.camera.is_active, !is_known(listed));
                (standing, listed.rank())
            })
            .map(|listed| listed.entity)
    }
}

/// The camera that shows the world to the player, for a system that cannot take the world.
#[derive(SystemParam)]
pub(crate) struct Viewpoint<'w, 's> {
    handoff: Res<'w, Lendable<CameraHandoff>>,
    cameras: Query<'w, 's, (Listed, &'static GlobalTransform, &'static Projection)>,
}

impl Viewpoint<'_, '_> {
    /// As it was in the last frame.
    pub fn get(&self) -> Option<(&GlobalTransform, &Projection)> {
        let filming = self.handoff.filming();
        let shown = self.cameras.iter().filter(|(it, ..)| it.camera.is_active && !it.is_service);
        let (_, place, projection) = shown.min_by_key(|(it, ..)| {
            let is_offscreen = !matches!(it.target, RenderTarget::Window(_));
            (Some(it.entity) != filming, !it.is_marked, is_offscreen, it.rank())
        })?;
        Some((place, projection))
    }
}
