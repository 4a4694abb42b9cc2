//! Renders a sequence on the stage, with no window.
//!
//! `cargo run --example export --features export -- sequences/intro.dir.ron intro.mp4`
//!
//! With the feature `draft` it takes a screenplay too, such as `screenplays/vigil.fountain`, and drafts it first.

mod stage;

use std::{ops::Range, path::PathBuf};

use bevy::{asset::AssetPath, prelude::*};
use bevy_director::{dialogue::Language, export::*};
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
    /// Pixels, or one of 720p, 1080p, 4k, square and vertical
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "720p")]
    size: UVec2,
    /// Frames per second [default: the sequence's own]
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
    /// The frames from A up to B, without B [default: all]
    #[arg(long, value_name = "A..B", value_parser = frames)]
    frames: Option<Range<u32>>,
    /// An option to take at a choice, by its text or its marker; may be given several times [default: the first]
    #[arg(long, value_name = "OPTION")]
    route: Vec<String>,
    /// The language of captions and voices, such as fr [default: as written]
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
}

fn asset_path(text: &str) -> Result<AssetPath<'static>, String> {
    AssetPath::try_parse(text).map(AssetPath::into_owned).map_err(|error| error.to_string())
}

fn size(text: &str) -> Result<UVec2, &'static str> {
    Ok(match &*text.to_lowercase() {
        "720p" => ExportSettings::HD,
        "1080p" => ExportSettings::FULL_HD,
        "4k" => ExportSettings::UHD,
        "square" => ExportSettings::SQUARE,
        "vertical" => ExportSettings::VERTICAL,
        text => text
            .split_once('x')
            .and_then(|(x, y)| Some(UVec2::new(x.parse().ok()?, y.parse().ok()?)))
            .ok_or("write it as 1280x720")?,
    })
}

fn frames(text: &str) -> Result<Range<u32>, &'static str> {
    let bound =
        |digits: &str, open| if digits.is_empty() { Some(open) } else { digits.parse().ok() };
    text.split_once("..")
        .and_then(|(from, to)| Some(bound(from, 0)?..bound(to, u32::MAX)?))
        .ok_or("write it as 30..60")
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
    let mut settings =
        ExportSettings::to(&arguments.out).size(arguments.size).route(&arguments.route);
    (settings.fps, settings.frames) = (arguments.fps, arguments.frames.clone());
    let (path, language) = (arguments.sequence.clone(), arguments.language.clone());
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
    world.insert_resource(Language(language.unwrap_or_default()));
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
