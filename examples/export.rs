//! Renders a sequence on the stage, with no window.
//!
//! `cargo run --example export --features export -- sequences/intro.dir.ron intro.mp4`
//!
//! With the feature `draft` it takes a screenplay too, such as `screenplays/vigil.fountain`, and drafts it first.

#[path = "../src/bin/director/studio/export_options.rs"]
mod export_options;
mod stage;

use std::path::PathBuf;

use bevy::{asset::AssetPath, prelude::*};
use bevy_director::export::*;
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};

/// Renders a sequence on the example stage.
#[derive(Parser, Resource)]
struct Arguments {
    /// An asset path, such as sequences/intro.dir.ron
    #[arg(value_parser = asset_path)]
    sequence: AssetPath<'static>,
    /// A .mp4, .webm, .gif, .html, .glb or .otio file, a .png for a storyboard, or with no extension a folder of PNGs
    out: PathBuf,
    #[command(flatten)]
    export: export_options::ExportOptions,
}

fn asset_path(text: &str) -> Result<AssetPath<'static>, String> {
    AssetPath::try_parse(text).map(AssetPath::into_owned).map_err(|error| error.to_string())
}

#[derive(Resource, Deref)]
struct Bar(ProgressBar);

fn main() -> AppExit {
    let arguments = Arguments::parse();
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left")
        .expect("a valid template");
    stage::windowless()
        .add_plugins(ExportPlugin)
        .insert_resource(arguments)
        .insert_resource(Bar(ProgressBar::no_length().with_style(style)))
        .add_systems(First, start.run_if(stage::figure::are_ready.and_then(run_once)))
        .add_systems(
            Update,
            (show_progress.run_if(resource_exists_and_changed::<ExportProgress>), finish),
        )
        .run()
}

fn start(world: &mut World) {
    let arguments = world.resource::<Arguments>();
    let settings = arguments.export.settings(&arguments.out);
    let (path, language) = (arguments.sequence.clone(), arguments.export.language());
    let sequence = match path.get_extension() {
        #[cfg(feature = "draft")]
        Some("fountain") => match drafted(world, path.path()) {
            Ok(sequence) => world.add_asset(sequence),
            Err(error) => {
                eprintln!("{path}: {error}");
                world.write_message(AppExit::error());
                return;
            }
        },
        _ => world.load_asset(path),
    };
    world.insert_resource(language);
    world.commands().export_sequence(sequence, settings);
}

/// The screenplay at an asset path, staged on the level as it stands.
#[cfg(feature = "draft")]
fn drafted(
    world: &World,
    path: &std::path::Path,
) -> Result<bevy_director::SequenceAsset, Box<dyn std::error::Error>> {
    use bevy_director::{cinematography::SetCheck, draft::*, set::Set};

    let assets = bevy::asset::io::file::FileAssetReader::get_base_path().join("assets");
    let (set, (page, _)) = (Set::of_meshes(world)?, read_screenplay(&assets.join(path))?);
    let draft =
        draft_screenplay(&page, &set, &DraftOptions::default().sounds(Sounds::in_folder(&assets)))?;
    draft.notices.iter().for_each(|notice| eprintln!("warning: {notice}"));
    let problems = SetCheck::new(&set).assets(assets).problems(&draft.sequence);
    problems.iter().for_each(|problem| eprintln!("warning: {problem}"));
    Ok(draft.sequence)
}

fn show_progress(progress: Res<ExportProgress>, bar: Res<Bar>) {
    bar.set_length(progress.total.into());
    bar.set_position(progress.done.into());
}

fn finish(
    mut finished: MessageReader<ExportFinished>,
    bar: Res<Bar>,
    mut exit: MessageWriter<AppExit>,
) {
    for export in finished.read() {
        bar.finish_and_clear();
        export.notices.iter().for_each(|notice| eprintln!("note: {notice}"));
        // A failure is in the log already.
        let written = export
            .result
            .as_ref()
            .map(|frames| println!("Wrote {frames} frames to {}", export.path.display()));
        exit.write(written.map_or(AppExit::error(), |()| AppExit::Success));
    }
}
