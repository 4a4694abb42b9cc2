//! Keeping the game's UI on screen, at full size.
//!
//! Bevy draws a UI root with one camera, active or not, and inside that camera's viewport. So each
//! root that would vanish or shrink is pointed at a camera that can show it, and later put back.

use bevy::{
    camera::{CameraOutputMode, RenderTarget, visibility::RenderLayers},
    ecs::component::ComponentId,
    prelude::*,
    reflect::{ReflectRef, tuple_struct::DynamicTupleStruct},
    render::render_resource::BlendState,
};

use super::{
    CameraHandoff, CineCamera, InPicture, ServiceCamera,
    backstage::Backstage,
    hud::{HiddenUi, HideUiDuringTakes, ShowDuringTake},
    in_place::FilmsInPlace,
    list::CameraList,
    reflected,
};
use crate::{base::lend::Lendable, camera::letterbox::Cropped};

/// On a UI root that we have pointed at another camera.
#[derive(Component, Clone, Copy)]
pub(crate) struct Rerouted {
    /// The game's own `UiTargetCamera`.
    own: Option<Entity>,
    to: Entity,
}

/// Draws the game's UI over a letterboxed picture, bars included.
#[derive(Component)]
#[require(Backstage)]
pub(super) struct UiOverlay;

/// The topmost camera that draws the game's UI over the picture of a take, if that is not the one that films.
#[derive(Resource, Default)]
pub(crate) struct UiOverPicture(pub Option<Entity>);

pub(super) fn may_be_misrouted(
    ours: Query<
        (),
        Or<(With<CineCamera>, With<FilmsInPlace>, With<ServiceCamera>, With<Rerouted>)>,
    >,
) -> bool {
    !ours.is_empty()
}

pub(super) fn route_ui(world: &mut World, mut router: Local<Option<Option<Router>>>) {
    // The inner `None` is a game built without bevy_ui.
    if let Some(router) = router.get_or_insert_with(|| Router::new(world)) {
        router.route(world);
    }
}

pub(super) struct Router {
    cameras: CameraList,
    roots: QueryState<Entity, (Without<ChildOf>, Without<InPicture>)>,
    kept: QueryState<Entity, With<ShowDuringTake>>,
    kept_nodes: Vec<Entity>,
    default_marker: ComponentId,
    target_camera: ReflectComponent,
    overlay: Option<Entity>,
    scratch: Vec<Entity>,
}

impl Router {
    fn new(world: &mut World) -> Option<Self> {
        let (node, _) = reflected::find(world, "bevy_ui::ui_node::Node")?;
        Some(Self {
            default_marker: reflected::find(world, "bevy_ui::ui_node::IsDefaultUiCamera")?.0,
            target_camera: reflected::find(world, "bevy_ui::ui_node::UiTargetCamera")?.1,
            roots: QueryBuilder::new(world).with_id(node).build(),
            cameras: CameraList::new(world),
            kept: world.query_filtered(),
            kept_nodes: Vec::new(),
            overlay: None,
            scratch: Vec::new(),
        })
    }

    fn route(&mut self, world: &mut World) {
        let handoff = world.resource::<Lendable<CameraHandoff>>();
        let (gameplay, filming) = (handoff.gameplay(), handoff.filming());
        let is_clean = handoff.is_clean;
        let games_default = self.default_camera(world, true);
        let is_displaced =
            |home: Option<Entity>| filming.is_some() && (home == gameplay || home.is_none());

        let mut roots = std::mem::take(&mut self.scratch);
        roots.clear();
        roots.extend(self.roots.iter(world));
        let needs_host =
            roots.iter().any(|&root| is_displaced(self.own_target(world, root).or(games_default)));
        let cropped =
            filming.filter(|&camera| needs_host && world.get::<Cropped>(camera).is_some());
        // During an export the game's UI stays on its own screen, where it can show the progress.
        let host = if is_clean {
            self.overlay_above(world, gameplay.filter(|_| needs_host))
        } else {
            self.overlay_above(world, cropped).or(filming)
        };

        let bevys_default = self.default_camera(world, false);
        self.note_hidden(world, &roots);
        let mut top = filming;
        for &root in &roots {
            let own = self.own_target(world, root);
            let home = own.or(games_default);
            let wanted = if is_displaced(home) { host } else { home };
            top = wanted.filter(|&it| top.is_some_and(|top| is_drawn_over(world, it, top))).or(top);
            match wanted.filter(|_| wanted != own.or(bevys_default)) {
                Some(to) if self.target_of(world, root) == Some(to) => {}
                Some(to) => {
                    self.set_target(world, root, Some(to));
                    world.entity_mut(root).insert(Rerouted { own, to });
                }
                None if world.get::<Rerouted>(root).is_some() => {
                    self.set_target(world, root, own);
                    world.entity_mut(root).remove::<Rerouted>();
                }
                None => {}
            }
        }
        self.scratch = roots;
        world.resource_mut::<UiOverPicture>().0 = top.filter(|_| top != filming);
    }

    fn note_hidden(&mut self, world: &mut World, roots: &[Entity]) {
        let mut hidden = std::mem::take(&mut *world.resource_mut::<HiddenUi>());
        let hides = world.contains_resource::<HideUiDuringTakes>();
        self.kept_nodes.clear();
        self.kept_nodes.extend(self.kept.iter(world).filter(|_| hides));
        let is_games = |root: &Entity| {
            self.own_target(world, *root).is_none_or(|it| world.get::<ServiceCamera>(it).is_none())
        };
        hidden.refill(
            world,
            roots.iter().copied().filter(|it| hides && is_games(it)),
            &self.kept_nodes,
        );
        *world.resource_mut() = hidden;
    }

    /// The camera that Bevy gives a root which names none; with `games_only`, as if we had no cameras.
    fn default_camera(&mut self, world: &World, games_only: bool) -> Option<Entity> {
        let marker = self.default_marker;
        let mut marked = (self.cameras.all(world).map(|listed| listed.entity))
            .filter(|&camera| world.entity(camera).contains_id(marker));
        if let (only @ Some(_), None) = (marked.next(), marked.next()) {
            return only;
        }
        drop(marked);
        (self.cameras.all(world))
            .filter(|listed| {
                listed.is_on_primary_window(world) && (listed.is_the_games() || !games_only)
            })
            .max_by_key(|listed| (listed.camera.order, listed.entity))
            .map(|listed| listed.entity)
    }

    fn target_of(&self, world: &World, root: Entity) -> Option<Entity> {
        match self.target_camera.reflect(world.get_entity(root).ok()?)?.reflect_ref() {
            ReflectRef::TupleStruct(target) => target.field(0)?.try_downcast_ref().copied(),
            _ => None,
        }
    }

    /// The camera that the game has named for `root`, before we stepped in or since.
    fn own_target(&self, world: &World, root: Entity) -> Option<Entity> {
        let current = self.target_of(world, root);
        match world.get::<Rerouted>(root) {
            Some(rerouted) if current == Some(rerouted.to) => rerouted.own,
            _ => current,
        }
    }

    fn set_target(&self, world: &mut World, root: Entity, camera: Option<Entity>) {
        let registry = world.resource::<AppTypeRegistry>().clone();
        let mut root = world.entity_mut(root);
        let Some(camera) = camera else {
            return self.target_camera.remove(&mut root);
        };
        let mut target = DynamicTupleStruct::default();
        target.insert(camera);
        self.target_camera.insert(&mut root, &target, &registry.read());
    }

    /// Keeps an overlay camera just above `below`, or with `None` removes it.
    fn overlay_above(&mut self, world: &mut World, below: Option<Entity>) -> Option<Entity> {
        let Some(below) = below.and_then(|camera| world.get_entity(camera).ok()) else {
            _ = world.try_despawn(self.overlay.take()?);
            return None;
        };
        // A gameplay camera that films an export draws nothing on its own screen meanwhile.
        let handoff = world.resource::<Lendable<CameraHandoff>>();
        let left = handoff.own_target(below.id()).filter(|_| handoff.is_clean);
        let target = left.or(below.get::<RenderTarget>())?.clone();
        let viewport = below.get::<Cropped>().and_then(Cropped::own_viewport);
        let backdrop = if below.get::<Camera>()?.is_active && left.is_none() {
            Color::NONE
        } else {
            Color::BLACK
        };
        let (floor, target_info) =
            below.get::<Camera>().map(|c| (c.order, c.computed.target_info.clone()))?;
        let has_left = left.is_some();
        let existing = self.overlay.filter(|&overlay| world.get::<Camera>(overlay).is_some());
        let is_free = |order: &isize| {
            let mut others =
                self.cameras.all(world).filter(|listed| Some(listed.entity) != existing);
            !others.any(|listed| listed.camera.is_active && listed.camera.order == *order)
        };
        let order = (floor.saturating_add(1)..isize::MAX).find(is_free).unwrap_or(isize::MAX);

        let overlay = existing.unwrap_or_else(|| world.spawn(overlay_camera()).id());
        self.overlay = Some(overlay);
        let mut overlay = world.entity_mut(overlay);
        let mut camera = overlay.get_mut::<Camera>()?;
        (camera.order, camera.viewport, camera.clear_color) = (order, viewport, backdrop.into());
        // Already right for this frame, so Bevy does not scale the viewport a second time.
        camera.computed.target_info = target_info.filter(|_| !has_left);
        *overlay.get_mut::<RenderTarget>()? = target;
        overlay.get_mut::<Projection>()?.set_changed();
        self.overlay
    }
}

/// Whether `camera` draws after `other`, onto the same target.
fn is_drawn_over(world: &World, camera: Entity, other: Entity) -> bool {
    let placing = |it: Entity| {
        let (camera, target) = world.get::<Camera>(it).zip(world.get::<RenderTarget>(it))?;
        camera.is_active.then(|| (target.normalize(None), camera.order))
    };
    placing(camera)
        .zip(placing(other))
        .is_some_and(|(own, other)| own.0 == other.0 && own.1 > other.1)
}

/// Draws onto a clear texture and blends that over the target, whatever HDR or MSAA is below.
fn overlay_camera() -> impl Bundle {
    (
        Name::new("Director UI overlay"),
        UiOverlay,
        Camera2d,
        Camera {
            clear_color: ClearColorConfig::Custom(Color::NONE),
            output_mode: CameraOutputMode::Write {
                blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                clear_color: ClearColorConfig::None,
            },
            ..default()
        },
        Msaa::Off,
        RenderLayers::none(),
    )
}
