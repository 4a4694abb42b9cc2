//! `director render`.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::mpsc,
};

use bevy::{
    app::{PluginGroupBuilder, ScheduleRunnerPlugin},
    asset::AssetLoadFailedEvent,
    audio::AudioPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings, sync_world::SyncWorldPlugin},
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_director::{
    dialogue::Line,
    export::{ExportError, ExportFinished, ExportProgress},
    interchange::{Film, path_in_assets, vet_gltf},
    loader::save_sequence,
    prelude::*,
    tracks::{StandIn, TrackKinds},
    voices::VoiceOptions,
};
use indicatif::{ProgressBar, ProgressStyle};

use super::{
    Company, app,
    cast::Cast,
    export_options::ExportOptions,
    folders::Folders,
    is_sequence,
    stage::{Stage, is_built},
};
use crate::{FAULTY_FILE, Failure, WRONG_USE, complain, load, say, voices::speak, warn};

#[derive(clap::Args)]
pub struct RenderArguments {
    /// A .dir.ron file, or a screenplay in Fountain
    scene: PathBuf,
    /// A .mp4, .webm, .gif, .html, .glb or .otio file, a .png for a storyboard, or with no extension a folder of PNGs
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Speaks each line that has no recording, with Piper or eSpeak NG, and makes room for it
    #[arg(long)]
    voices: bool,
    #[command(flatten)]
    company: Company,
    #[command(flatten)]
    export: ExportOptions,
}

/// Where the systems report how it ended.
#[derive(Resource)]
struct Outcome(mpsc::Sender<Result<u32, Failure>>);

#[derive(Resource)]
struct Bar(ProgressBar);

impl RenderArguments {
    pub fn run(self) -> Result<(), Failure> {
        let (path, company) = (&self.scene, &self.company);
        self.spare_inputs()?;
        let written = is_sequence(path).then(|| load(path)).transpose()?;
        let mut folders = Folders::find(company, Some((path, written.as_ref())))?;
        let (stage, assets) = (Stage::read(company, &mut folders)?, folders.assets.clone());
        let settings = self.export.settings(&self.out).following_next();

        let around = |sequence| {
            Film::around(sequence, path, Some(&assets))
                .map_err(|error| Failure::of_import(path, error))
        };
        let film = written.map(around).transpose()?;
        let scenes = film.as_ref().map_or(&[][..], |it| &it.sequences);
        let mut cast =
            Cast::gather(company, &stage, scenes, &assets, |model| folders.for_this_run(model))?;
        let mut film = match film {
            Some(mut film) => {
                self.vet_stand_ins(&film, &stage, &assets)?;
                cast.add_mannequins(cast.missing_from(&film.sequences))?;
                cast.write_into(&mut film.sequences[0]);
                film
            }
            None => around(company.draft(
                path,
                &mut cast,
                &assets,
                settings.size.x as f32 / settings.size.y as f32,
            )?)?,
        };
        if self.voices {
            give_voices(&mut film, &folders)?;
        }

        let needs_pictures = !self.out.extension().is_some_and(|it| {
            ["html", "glb", "otio"].iter().any(|own| it.eq_ignore_ascii_case(own))
        });
        let mut app =
            app::new(company, &mut folders, |plugins| windowless(plugins, needs_pictures))?;
        stage.build(&mut app, company, &film.sequences[0], cast.set());
        let sequence = app.world_mut().add_asset(film.sequences.swap_remove(0));
        let start = move |mut commands: Commands| {
            commands.export_sequence(sequence.clone(), settings.clone())
        };

        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left")
            .expect("a valid template");
        let (sender, outcome) = mpsc::channel();
        app.add_plugins(ExportPlugin)
            .insert_resource(self.export.language())
            .insert_resource(Outcome(sender))
            .insert_resource(Bar(ProgressBar::no_length().with_style(style)))
            .add_systems(First, start.run_if(is_built.and_then(run_once)))
            .add_systems(
                Update,
                (show_progress.run_if(resource_exists_and_changed::<ExportProgress>), finish),
            )
            .run();
        let frames = outcome
            .try_recv()
            .unwrap_or_else(|_| Err(Failure::of(FAULTY_FILE, &self.out, "it was stopped")))?;
        say(format_args!("Wrote {frames} frames to {}", self.out.display()));
        Ok(())
    }

    /// A level and a model are `.glb` files, as an export can be.
    fn spare_inputs(&self) -> Result<(), Failure> {
        let Company { set, cast, library, .. } = &self.company;
        let mut inputs = set.iter().chain(library).chain(cast.iter().map(|it| &it.model));
        match self.out.canonicalize() {
            Ok(out) if inputs.any(|it| it.canonicalize().is_ok_and(|it| it == out)) => {
                Err(Failure::of(
                    WRONG_USE,
                    &self.out,
                    "the film is made from this file; choose another name",
                ))
            }
            _ => Ok(()),
        }
    }

    /// A film in which somebody cannot be seen is of no use.
    fn vet_stand_ins(&self, film: &Film, stage: &Stage, assets: &Path) -> Result<(), Failure> {
        let is_needed = |(name, it): &(&str, StandIn)| {
            !(it.model.is_empty()
                || stage.set.has(name)
                || self.company.cast.iter().any(|role| role.name == *name))
        };
        film.sequences.iter().flat_map(StandIn::all_in).filter(is_needed).try_for_each(
            |(name, it)| {
                let file = assets.join(it.model.split('#').next().unwrap_or_default());
                let advice = |error| {
                    format!("{error}. It plays {name:?}; give --cast for that, or --assets")
                };
                vet_gltf(&file)
                    .map(drop)
                    .map_err(|error| Failure::of(FAULTY_FILE, &file, advice(error)))
            },
        )
    }
}

/// The voices, and the scenes that have made room for them, go into the scratch folder.
fn give_voices(film: &mut Film, Folders { assets, scratch, .. }: &Folders) -> Result<(), Failure> {
    let path = film.paths[0].clone();
    let failure = |error: &dyn std::fmt::Display| Failure::of(FAULTY_FILE, &path, error);
    // Each speaker keeps the voice that the project has given them, if it has.
    let ledger = Path::new("voices/recordings.ron");
    _ = fs::create_dir(scratch.path().join("voices"))
        .and_then(|()| fs::copy(assets.join(ledger), scratch.path().join(ledger)));
    let mut silent = film.sequences.clone();
    for track in silent.iter_mut().flat_map(|it| &mut it.tracks).filter(|it| it.kind == Line::NAME)
    {
        track.clips.retain(|clip| clip.data::<Line>().is_some_and(|line| line.voice.is_empty()));
    }
    let recorded = speak(&silent, &path, scratch.path(), &VoiceOptions::default())?;
    recorded.apply_to_film(film, &TrackKinds::built_in()).map_err(|error| failure(&error))?;
    for (scene, file) in film.sequences.iter().zip(&film.paths).skip(1) {
        let inside = path_in_assets(file, assets).map_err(|error| failure(&error))?;
        inside
            .iter()
            .try_for_each(|it| save_sequence(scene, &scratch.path().join(it)))
            .map_err(|error| failure(&error))?;
    }
    Ok(())
}

fn windowless(plugins: PluginGroupBuilder, needs_pictures: bool) -> PluginGroupBuilder {
    let plugins = plugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .disable::<WinitPlugin>()
        .disable::<AudioPlugin>()
        .add(ScheduleRunnerPlugin::default());
    if needs_pictures {
        return plugins;
    }
    let render_creation = WgpuSettings { backends: None, ..default() }.into();
    // Without the last, Bevy panics when a thing that would be drawn is removed.
    plugins.set(RenderPlugin { render_creation, ..default() }).add(SyncWorldPlugin)
}

/// A log has no use for a bar, and gets a line for each tenth.
fn show_progress(progress: Res<ExportProgress>, bar: Res<Bar>, mut told: Local<u64>) {
    let [done, total] = [progress.done, progress.total].map(u64::from);
    bar.0.set_length(total);
    bar.0.set_position(done);
    let tenths = 10 * done / total.max(1);
    if bar.0.is_hidden() && std::mem::replace(&mut *told, tenths) != tenths {
        complain(format_args!("frames made: {done} of {total}"));
    }
}

fn finish(
    mut finished: MessageReader<ExportFinished>,
    mut failed: MessageReader<AssetLoadFailedEvent<WorldAsset>>,
    bar: Res<Bar>,
    outcome: Res<Outcome>,
    mut exit: MessageWriter<AppExit>,
) {
    let unread = failed
        .read()
        .map(|it| Err(Failure(FAULTY_FILE, format!("error: {}", app::why_unread(it)))));
    let written = finished.read().map(|ExportFinished { path, result, notices, .. }| {
        bar.0.finish_and_clear();
        notices.iter().for_each(|notice| warn(path.display(), notice));
        let code = |error: &ExportError| {
            if matches!(error, ExportError::Settings(_)) { WRONG_USE } else { FAULTY_FILE }
        };
        result.clone().map_err(|error| Failure::of(code(&error), path, error))
    });
    for result in unread.chain(written) {
        _ = outcome.0.send(result);
        exit.write(AppExit::Success);
    }
}
