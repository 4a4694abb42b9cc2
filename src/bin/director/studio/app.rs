//! Bevy, as both commands need it.

use std::panic::{self, AssertUnwindSafe};

use bevy::{
    app::PluginGroupBuilder,
    asset::{AssetLoadError, AssetLoadFailedEvent},
    dev_tools::render_debug::RenderDebugOverlayPlugin,
    log::{Level, LogPlugin},
    prelude::*,
};
use bevy_director::{prelude::*, tracks::StandIn};

use super::{Company, folders::Folders};
use crate::{FAULTY_FILE, Failure};

/// Bevy's own chatter is of no use to a designer.
const LOG_FILTER: &str = "wgpu=error,naga=error,bevy_render=error,bevy_render::extract_resource=off,bevy_gizmos_render=error,bevy_pbr=error,bevy_winit=error,winit=error,bevy_gltf=error,bevy_audio=error,bevy_director::exchange::export=off";

/// An app with the director and its performers. `adjust` changes Bevy's default plugins.
pub fn new(
    company: &Company,
    folders: &mut Folders,
    adjust: impl FnOnce(PluginGroupBuilder) -> PluginGroupBuilder,
) -> Result<App, Failure> {
    let files = company.library.iter().map(|file| folders.for_this_run(file));
    let library = files.chain([Ok(StandIn::MANNEQUIN.into())]).collect::<Result<Vec<_>, _>>()?;
    let plugins = DefaultPlugins
        .set(AssetPlugin {
            file_path: folders.assets.to_string_lossy().into(),
            watch_for_changes_override: Some(false),
            ..default()
        })
        .set(LogPlugin { level: Level::WARN, filter: LOG_FILTER.into(), ..default() })
        .disable::<RenderDebugOverlayPlugin>();
    let mut app = App::new();
    folders.register(&mut app);
    add_or_explain(&mut app, adjust(plugins))?;
    app.add_plugins((DirectorPlugin, PerformersPlugin)).insert_resource(ClipLibrary::new(library));
    Ok(app)
}

/// What to tell a designer whose file has failed to load.
pub fn why_unread(
    AssetLoadFailedEvent { path, error, .. }: &AssetLoadFailedEvent<WorldAsset>,
) -> String {
    let cause = match error {
        AssetLoadError::AssetLoaderError(error) => error.error().to_string(),
        error => error.to_string(),
    };
    let name = path.path().file_name().unwrap_or_default().display();
    format!("Bevy cannot read {name}; export it again. {}", cause.trim())
}

/// Bevy has no way but a panic to say that there is no screen or no graphics driver.
fn add_or_explain(app: &mut App, plugins: PluginGroupBuilder) -> Result<(), Failure> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    panic::set_hook(hook);
    outcome.map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied()).unwrap_or_default();
        let advice = match () {
            _ if cause.contains("GPU") => "there is no graphics driver. Install one; on a Linux server, mesa-vulkan-drivers will do. A .html or a .glb needs none",
            _ if cause.contains("event loop") => "there is no screen to open a window on. `director render` needs none",
            _ => cause,
        };
        Failure(FAULTY_FILE, format!("error: {advice}"))
    })
}
