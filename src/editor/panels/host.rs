//! Living in somebody else's game: opening and closing, our camera, the grid, the clock, the remembered layout.

use std::{fs, path::PathBuf};

use bevy::{
    camera::{CameraOutputMode, visibility::RenderLayers},
    dev_tools::{
        infinite_grid::{InfiniteGrid, InfiniteGridPlugin, InfiniteGridSettings},
        render_debug,
    },
    ecs::{schedule::ScheduleCleanupPolicy, system::SystemParam},
    prelude::*,
    render::render_resource::BlendState,
    window::PrimaryWindow,
};

use super::{
    config::{DirectorsCutConfig, DirectorsCutGrid, DirectorsCutState},
    shared::{
        EditorSystems, Workspace, is_open,
        layout::{Layout, PanelSizes},
        popup::OpenPopup,
    },
    ui::{EditorCamera, theme},
};
use crate::{
    camera::ServiceCamera,
    editor::viewfinder::{
        AssetRoots, Controls, ViewfinderConfig, ViewfinderSession, has_camera, is_up,
    },
    exchange::export::ExportProgress,
    playback::screen::DirectorState,
    sequence::loader::write_atomically,
};

/// Above any camera that a game is likely to have.
const CAMERA_ORDER: isize = 1_000_000;

/// In the assets folder.
const LAYOUT_FILE: &str = ".directors_cut_layout";

pub(super) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<InfiniteGridPlugin>() {
        app.add_plugins(InfiniteGridPlugin);
    }
    app.add_systems(Startup, (spawn_grid, unbind_debug_views).chain())
        .add_systems(
            Update,
            fix_file
                .before(EditorSystems::Controls)
                .in_set(crate::editor::viewfinder::ToolSystems::Editor),
        )
        .add_systems(
            PostUpdate,
            (follow_viewfinder, remember_layout.run_if(is_open), keep_camera, show_grid)
                .chain()
                .in_set(EditorSystems::Open),
        );
    app.world_mut().resource_mut::<ViewfinderSession>().file.can_ask = true;
}

/// The grid brings in Bevy's dev tools, and with them debug views on F1 and F2 that the game never asked for.
fn unbind_debug_views(world: &mut World) {
    if !world.resource::<DirectorsCutConfig>().debug_view_keys {
        _ = world.try_schedule_scope(Update, |world, update| {
            update.remove_systems_in_set(
                render_debug::handle_input,
                world,
                ScheduleCleanupPolicy::RemoveSystemsOnly,
            )
        });
    }
}

fn spawn_grid(mut commands: Commands) {
    let settings = InfiniteGridSettings { fadeout_distance: 80.0, ..default() };
    commands.spawn((
        Name::new("Director's Cut grid"),
        DirectorsCutGrid,
        InfiniteGrid,
        settings,
        Visibility::Hidden,
    ));
}

fn show_grid(
    state: Option<Res<DirectorState>>,
    frame: Option<Res<crate::playback::screen::ScreenOwner>>,
    config: Res<DirectorsCutConfig>,
    session: Res<ViewfinderSession>,
    mut grids: Query<&mut Visibility, With<DirectorsCutGrid>>,
) {
    let shows = config.show_grid && has_camera(state, frame) && !session.playing;
    for mut visibility in &mut grids {
        visibility.set_if_neq(if shows { Visibility::Visible } else { Visibility::Hidden });
    }
}

/// Tells the session of the game's fixed file, whenever the game changes it.
fn fix_file(
    config: Res<DirectorsCutConfig>,
    viewfinder: Res<ViewfinderConfig>,
    roots: Res<AssetRoots>,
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

/// What changes as the editor opens or closes.
#[derive(SystemParam)]
struct Opening<'w> {
    state: ResMut<'w, DirectorsCutState>,
    workspace: ResMut<'w, Workspace>,
    controls: ResMut<'w, Controls>,
    popup: ResMut<'w, OpenPopup>,
}

/// Opens and closes with the viewfinder, and gives the game its clock back.
fn follow_viewfinder(
    director: Option<Res<DirectorState>>,
    export: Option<Res<ExportProgress>>,
    config: Res<DirectorsCutConfig>,
    session: Res<ViewfinderSession>,
    opening: Opening,
    mut time: ResMut<Time<Virtual>>,
    mut was_up: Local<bool>,
) {
    let Opening { mut state, mut workspace, mut controls, mut popup } = opening;
    let is_up = is_up(director);
    let has_come_up = !std::mem::replace(&mut *was_up, is_up) && is_up;
    // A question needs the cursor and a place to be asked.
    let has_question = session.file.question.is_some() || (state.open && export.is_some());
    let open = is_up && (state.open || has_question || (has_come_up && config.auto_open));
    if state.open != open {
        state.open = open;
    }
    if workspace.is_open != open || (open && has_question && controls.is_piloting) {
        (workspace.is_open, controls.is_piloting) = (open, !open);
    }
    if !open {
        let left = if controls.is_on_plan() {
            &mut workspace.views.plan
        } else {
            &mut workspace.views.free
        };
        *left = controls.free_view.take().or(*left);
        popup.0 = None;
    }
    if !is_up && workspace.games_pause.is_some() {
        if workspace.games_pause.take() == Some(true) { time.pause() } else { time.unpause() }
    }
}

/// Reads the panels' sizes when the editor first opens, and writes them when the designer has changed them.
fn remember_layout(
    mut workspace: ResMut<Workspace>,
    mut config: ResMut<DirectorsCutConfig>,
    roots: Res<AssetRoots>,
    mut known: Local<Option<(PanelSizes, f32)>>,
) {
    let path = || roots.assets.join(LAYOUT_FILE);
    let (written, games_dock) = known.get_or_insert_with(|| {
        let text = fs::read_to_string(path()).unwrap_or_default();
        workspace.sizes = ron::from_str(&text).unwrap_or_default();
        let games_dock = config.dock_height;
        config.dock_height = workspace.sizes.dock_height.unwrap_or(games_dock);
        (workspace.sizes.clone(), games_dock)
    });
    let sizes = PanelSizes { is_picture_only: false, ..workspace.sizes.clone() };
    if *written != sizes && !workspace.input.is_pressing {
        if written.dock_height.is_some() && sizes.dock_height.is_none() {
            config.dock_height = *games_dock;
        }
        // Where it cannot be written, the layout lasts for this run.
        _ = ron::to_string(&sizes).map(|text| write_atomically(&path(), text.as_bytes()));
        *written = sizes;
    }
}

fn keep_camera(
    mut commands: Commands,
    mut camera: ResMut<EditorCamera>,
    mut workspace: ResMut<Workspace>,
    config: Res<DirectorsCutConfig>,
    windows: Query<&Window, With<PrimaryWindow>>,
    cameras: Query<(), With<Camera>>,
) {
    if !workspace.is_open {
        return camera
            .0
            .take()
            .into_iter()
            .for_each(|camera| commands.entity(camera).try_despawn());
    }
    if camera.0.is_none_or(|camera| !cameras.contains(camera)) {
        camera.0 = Some(commands.spawn(editor_camera()).id());
    }
    let fallback = Window::default();
    let window = windows.iter().next().unwrap_or(&fallback);
    // A minimised window keeps its last layout.
    if window.physical_size().min_element() > 1 {
        workspace.layout =
            Layout::new(window.size(), window.scale_factor(), config.dock_height, &workspace.sizes);
    }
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
