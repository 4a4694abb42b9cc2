//! Living in somebody else's game: opening and closing, our camera, the picture, the grid, the clock.

use std::path::PathBuf;

use bevy::{
    camera::{CameraOutputMode, ImageRenderTarget, RenderTarget, visibility::RenderLayers},
    dev_tools::infinite_grid::{InfiniteGrid, InfiniteGridSettings},
    prelude::*,
    render::render_resource::{BlendState, TextureFormat},
    window::PrimaryWindow,
};

use super::{
    DirectorsCutConfig, DirectorsCutGrid, DirectorsCutState, model::layout::Layout, state::Ui,
    theme,
};
use crate::{
    DirectorState,
    camera::{CameraHandoff, ServiceCamera, place_free_view_camera, spawn_free_view_camera},
    lend::Lendable,
    viewfinder::{AssetRoots, Controls, ViewfinderConfig, ViewfinderSession, has_camera, is_up},
};

/// Above any camera that a game is likely to have.
const CAMERA_ORDER: isize = 1_000_000;

/// The camera that draws the editor, and the image that the sequence is filmed into.
#[derive(Resource, Default)]
pub(super) struct Surface {
    pub camera: Option<Entity>,
    picture: Handle<Image>,
    /// The free view's image and camera.
    free_picture: Handle<Image>,
    free_camera: Option<(Entity, AssetId<Image>)>,
}

impl Surface {
    /// What the monitor shows.
    pub fn in_monitor(&self) -> &Handle<Image> {
        if self.free_picture == Handle::default() { &self.picture } else { &self.free_picture }
    }
}

pub(super) fn spawn_grid(mut commands: Commands) {
    let settings = InfiniteGridSettings { fadeout_distance: 80.0, ..default() };
    commands.spawn((
        Name::new("Director's Cut grid"),
        DirectorsCutGrid,
        InfiniteGrid,
        settings,
        Visibility::Hidden,
    ));
}

pub(super) fn show_grid(
    state: Option<Res<DirectorState>>,
    frame: Option<Res<crate::frame::Frame>>,
    (config, session): (Res<DirectorsCutConfig>, Res<ViewfinderSession>),
    mut grids: Query<&mut Visibility, With<DirectorsCutGrid>>,
) {
    let shows = config.show_grid && has_camera(state, frame) && !session.playing;
    for mut visibility in &mut grids {
        visibility.set_if_neq(if shows { Visibility::Visible } else { Visibility::Hidden });
    }
}

/// Tells the session of the game's fixed file, whenever the game changes it.
pub(super) fn fix_file(
    (config, viewfinder, roots): (Res<DirectorsCutConfig>, Res<ViewfinderConfig>, Res<AssetRoots>),
    mut session: ResMut<ViewfinderSession>,
    mut seen: Local<Option<PathBuf>>,
) {
    if *seen != config.sequence_path {
        seen.clone_from(&config.sequence_path);
        let folder = &mut session.file.folder;
        folder.fixed_file = seen.as_deref().map(|path| roots.resolve(path));
        let parent = folder.fixed_file.as_deref().and_then(|file| file.parent());
        folder.path = parent.map_or_else(|| roots.resolve(&viewfinder.save_dir), PathBuf::from);
    }
}

/// Opens and closes with the viewfinder, and gives the game its clock back.
pub(super) fn follow_viewfinder(
    director: Option<Res<DirectorState>>,
    (config, session): (Res<DirectorsCutConfig>, Res<ViewfinderSession>),
    (mut state, mut ui, mut controls): (ResMut<DirectorsCutState>, ResMut<Ui>, ResMut<Controls>),
    mut time: ResMut<Time<Virtual>>,
    mut was_up: Local<bool>,
) {
    let is_up = is_up(director);
    let has_come_up = !std::mem::replace(&mut *was_up, is_up) && is_up;
    // A question needs the cursor and a place to be asked.
    let has_question = session.file.question.is_some() || (state.open && ui.export.is_some());
    let open = is_up && (state.open || has_question || (has_come_up && config.auto_open));
    if state.open != open {
        state.open = open;
    }
    if ui.is_open != open || (open && has_question && controls.is_piloting) {
        (ui.is_open, controls.is_piloting) = (open, !open);
    }
    if !open && controls.roaming.is_some() {
        controls.roaming = None;
    }
    if !is_up && ui.games_pause.is_some() {
        if ui.games_pause.take() == Some(true) { time.pause() } else { time.unpause() }
    }
}

pub(super) fn keep_surface(
    mut commands: Commands,
    (mut surface, mut ui, mut handoff): (
        ResMut<Surface>,
        ResMut<Ui>,
        ResMut<Lendable<CameraHandoff>>,
    ),
    (config, mut images): (Res<DirectorsCutConfig>, If<ResMut<Assets<Image>>>),
    windows: Query<&Window, With<PrimaryWindow>>,
    (cameras, controls): (Query<(), With<Camera>>, Res<Controls>),
) {
    if !ui.is_open && surface.camera.is_none() {
        return;
    }
    let Some(handoff) = handoff.get_mut() else { return };
    if !ui.is_open {
        let Surface { camera, free_camera, .. } = std::mem::take(&mut *surface);
        camera
            .into_iter()
            .chain(free_camera.map(|(free_camera, _)| free_camera))
            .for_each(|camera| commands.entity(camera).try_despawn());
        return handoff.set_destination(None);
    }
    if surface.camera.is_none_or(|camera| !cameras.contains(camera)) {
        surface.camera = Some(commands.spawn(editor_camera()).id());
    }
    let fallback = Window::default();
    let window = windows.iter().next().unwrap_or(&fallback);
    // A minimised window keeps its last layout.
    if window.physical_size().min_element() > 1 {
        ui.layout = Layout::new(window.size(), window.scale_factor(), config.dock_height);
    }

    let layout = &ui.layout;
    let shot = if controls.roaming.is_some() {
        film_target(&mut surface.free_picture, layout.picture.size(), layout, &mut images);
        layout.inset
    } else {
        surface.free_picture = default();
        layout.picture
    };
    handoff.set_destination(Some(film_target(
        &mut surface.picture,
        shot.size(),
        layout,
        &mut images,
    )));
    if ui.shot_picture != surface.picture {
        (ui.shot_picture, ui.is_dirty) = (surface.picture.clone(), true);
    }
}

/// Makes `image` cover `size` editor pixels. As a target it is the game's window in small: same shape, same logical size.
pub(super) fn film_target(
    image: &mut Handle<Image>,
    size: Vec2,
    layout: &Layout,
    images: &mut Assets<Image>,
) -> RenderTarget {
    let pixels = (size * layout.zoom * layout.scale_factor).round().as_uvec2().max(UVec2::splat(8));
    if *image == Handle::default() || images.get(&*image).is_none_or(|image| image.size() != pixels)
    {
        *image = images.add(Image::new_target_texture(
            pixels.x,
            pixels.y,
            TextureFormat::Rgba8UnormSrgb,
            None,
        ));
    }
    let scale_factor = pixels.y as f32 / (layout.window.height() * layout.zoom).max(1.0);
    RenderTarget::Image(ImageRenderTarget { handle: image.clone(), scale_factor })
}

pub(super) fn needs_free_view_camera(surface: Res<Surface>, controls: Res<Controls>) -> bool {
    surface.free_camera.is_some() || controls.roaming.is_some()
}

/// Keeps the free view's camera for as long as that view is on.
pub(super) fn keep_free_view_camera(world: &mut World) {
    let (view, surface) = (world.resource::<Controls>().roaming, world.resource::<Surface>());
    let (image, mut free_camera) = (surface.free_picture.clone(), surface.free_camera);
    let view = view.filter(|_| image != Handle::default());
    if let Some((old, _)) = free_camera.take_if(|(camera, drawn)| {
        view.is_none() || *drawn != image.id() || world.get::<Camera>(*camera).is_none()
    }) {
        _ = world.try_despawn(old);
    }
    if let Some(view) = view {
        let handoff = world.resource::<Lendable<CameraHandoff>>();
        let like = handoff.gameplay().or(handoff.filming());
        let (camera, _) = *free_camera.get_or_insert_with(|| {
            (spawn_free_view_camera(world, like, image.clone()), image.id())
        });
        place_free_view_camera(world.entity_mut(camera), &view);
    }
    world.resource_mut::<Surface>().free_camera = free_camera;
}

fn editor_camera() -> impl Bundle {
    let output_mode = CameraOutputMode::Write {
        blend_state: Some(BlendState::REPLACE),
        clear_color: ClearColorConfig::None,
    };
    (
        Name::new("Director's Cut camera"),
        ServiceCamera,
        Camera2d,
        Camera {
            order: CAMERA_ORDER,
            clear_color: theme::BACKDROP.into(),
            output_mode,
            ..default()
        },
        Msaa::Off,
        RenderLayers::none(),
        bevy::ui::picking_backend::UiPickingCamera,
    )
}
