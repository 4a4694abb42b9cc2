//! Loading the level and the models again when they are saved again, and saying why one cannot be loaded.
//!
//! It looks at just those files. Bevy's own watcher would take in all of the assets folder, which may be somebody's home.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use bevy::{
    asset::{AssetLoadFailedEvent, AssetPath},
    prelude::*,
    render::error_handler::{ErrorType, RenderError, RenderErrorHandler, RenderErrorPolicy},
    time::common_conditions::on_real_timer,
};
use bevy_director::{
    interchange::{InterchangeError, copy_model, vet_gltf},
    prelude::*,
    tracks::StandIn,
};

use super::{app::why_unread, stage::Level};

const LOOK_EVERY: Duration = Duration::from_millis(400);

/// By asset path, the file that each model was copied from.
pub type Originals = HashMap<String, PathBuf>;

/// When each file of a model was written, and how long it is.
type Stamp = Vec<Option<(SystemTime, u64)>>;

struct Watched {
    /// Its buffers and images, from its folder.
    parts: Vec<PathBuf>,
    loaded: Stamp,
    /// At the last look. One that is still being written is left alone.
    seen: Stamp,
}

#[derive(Resource)]
struct Watch {
    assets: PathBuf,
    originals: Originals,
    /// By asset path.
    files: HashMap<String, Watched>,
}

pub fn plugin(assets: PathBuf, originals: Originals) -> impl Plugin {
    move |app: &mut App| {
        app.insert_resource(Watch {
            assets: assets.clone(),
            originals: originals.clone(),
            files: default(),
        })
        .insert_resource(RenderErrorHandler(outlast_bad_frames))
        .add_systems(Update, (look.run_if(on_real_timer(LOOK_EVERY)), report_failures).chain());
    }
}

/// For one frame of a reload, the old entities have the new meshes. If a skinned one has changed places with a rigid one, the
/// driver refuses that frame, and Bevy would quit.
fn outlast_bad_frames(
    error: &RenderError,
    world: &mut World,
    render: &mut World,
) -> RenderErrorPolicy {
    match error.ty {
        ErrorType::Validation => RenderErrorPolicy::Ignore,
        _ => RenderErrorHandler::default().0(error, world, render),
    }
}

pub fn has_level_failed(
    levels: Query<&WorldAssetRoot, With<Level>>,
    server: Res<AssetServer>,
) -> bool {
    levels.iter().any(|scene| server.load_state(&scene.0).is_failed())
}

fn stamp(file: &Path, parts: &[PathBuf]) -> Stamp {
    let all = parts.iter().map(|it| file.with_file_name(it)).chain([file.to_owned()]);
    all.map(|it| it.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok()).collect()
}

fn look(
    watch: ResMut<Watch>,
    levels: Query<&Level>,
    session: Res<ViewfinderSession>,
    server: Res<AssetServer>,
    mut editor: ResMut<DirectorsCutState>,
) {
    let Watch { assets, originals, files } = watch.into_inner();
    let models = StandIn::all_in(&session.sequence).map(|(_, it)| it.model).filter(|it| {
        AssetPath::try_parse(it).is_ok_and(|path| !it.is_empty() && !path.is_unapproved())
    });
    let models = models.map(|asset| {
        (originals.get(&asset).cloned().unwrap_or_else(|| assets.join(&asset)), asset, 0)
    });
    let levels = levels.iter().map(|it| (it.file.clone(), it.asset.clone(), it.scene));
    for (file, asset, scene) in levels.chain(models) {
        let name = file.file_name().unwrap_or_default().display();
        let refusal = |error: InterchangeError| format!("Cannot load {name}: {error}");
        let watched = files.entry(asset.clone()).or_insert_with(|| {
            let parts = vet_gltf(&file)
                .map_err(|error| editor.status = refusal(error))
                .unwrap_or_default()
                .files;
            Watched { loaded: stamp(&file, &parts), seen: Vec::new(), parts }
        });
        let now = stamp(&file, &watched.parts);
        if std::mem::replace(&mut watched.seen, now.clone()) != now || now == watched.loaded {
            continue;
        }
        let copy = |parts| match originals.contains_key(&asset) {
            true => copy_model(&file, &assets.join(&asset)).map(|()| parts),
            false => Ok(parts),
        };
        editor.status = match vet_gltf(&file).and_then(copy) {
            Ok(parts) => {
                watched.parts = parts.files;
                reload(&server, &asset, scene, &watched.parts);
                format!("Reloaded {name}")
            }
            Err(error) => refusal(error),
        };
        watched.loaded = stamp(&file, &watched.parts);
    }
}

fn reload(server: &AssetServer, asset: &str, scene: usize, parts: &[PathBuf]) {
    let Ok(path) = AssetPath::try_parse(asset) else { return };
    let beside = parts.iter().filter_map(|it| path.resolve_embed_str(it.to_str()?).ok());
    // The plain path reloads only its clips, since nobody holds the whole file.
    let scene = GltfAssetLabel::Scene(scene).from_asset(path.clone_owned());
    beside.chain([path.clone_owned(), scene]).for_each(|it| server.reload(it));
}

fn report_failures(
    mut failed: MessageReader<AssetLoadFailedEvent<WorldAsset>>,
    mut editor: ResMut<DirectorsCutState>,
) {
    failed.read().for_each(|it| editor.status = why_unread(it));
}
