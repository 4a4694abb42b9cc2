//! `director edit`.

use std::path::{Path, PathBuf, absolute};

use bevy::prelude::*;
use bevy_director::{
    cinematography::USUAL_ASPECT,
    edit::Edit,
    interchange::{Film, bring_model},
    loader::EXTENSION,
    prelude::*,
    tracks::Fade,
};

use super::{
    Company, app,
    cast::Cast,
    folders::Folders,
    is_sequence,
    reload::{self, Originals},
    stage::{Level, Ready, Stage, is_built},
};
use crate::{FAULTY_FILE, Failure, WRONG_USE, complain, load, name_for};

#[derive(clap::Args)]
pub struct EditArguments {
    /// A .dir.ron file, which a save creates if there is none, or a screenplay to draft [default: a new sequence]
    scene: Option<PathBuf>,
    #[command(flatten)]
    company: Company,
}

/// What the editor opens with, once the level is there.
#[derive(Resource)]
struct Opening {
    /// The file's sequence, or a new one with its cast.
    sequence: SequenceAsset,
    /// That with the command line's cast, or a draft. It comes as a step that can be undone.
    changed: Option<SequenceAsset>,
}

impl EditArguments {
    pub fn run(self) -> Result<(), Failure> {
        let company = &self.company;
        let (file, screenplay) = match self.scene.as_deref() {
            Some(path) if is_sequence(path) => (Some(checked(path)?), None),
            other => (None, other),
        };
        let written = file.as_deref().filter(|it| it.exists()).map(load).transpose()?;
        let mut folders =
            Folders::find(company, self.scene.as_deref().map(|it| (it, written.as_ref())))?;
        let (stage, assets) = (Stage::read(company, &mut folders)?, folders.assets.clone());

        // The editor opens a film whose scene is missing too, and says so itself.
        let film = written
            .clone()
            .zip(file.as_deref())
            .and_then(|(it, path)| Film::around(it, path, Some(&assets)).ok());
        let scenes = film.map_or_else(|| Vec::from_iter(written.clone()), |it| it.sequences);
        let mut originals = Originals::default();
        let mut cast = Cast::gather(company, &stage, &scenes, &assets, |model| {
            let asset =
                bring_model(model, &assets).map_err(|error| Failure::of_import(model, error))?;
            if assets.join(&asset).canonicalize().ok() != model.canonicalize().ok() {
                complain(format_args!(
                    "{} is copied to {}",
                    model.display(),
                    assets.join(&asset).display()
                ));
                originals.insert(asset.clone(), model.to_owned());
            }
            Ok(asset)
        })?;
        cast.add_mannequins(cast.missing_from(&scenes))?;
        let drafted =
            screenplay.map(|it| company.draft(it, &mut cast, &assets, USUAL_ASPECT)).transpose()?;
        let path = self.scene.as_deref();
        let name = file
            .as_deref()
            .map(name_for)
            .or_else(|| Some(path?.file_stem()?.to_string_lossy().into()));
        let name = name.unwrap_or("untitled".into());
        let drafted = drafted.map(|it| SequenceAsset { name: name.clone(), ..it });
        let mut whole = written.clone().unwrap_or_else(|| SequenceAsset::empty(name));
        cast.write_into(&mut whole);
        let changed =
            drafted.or(written.as_ref().filter(|it| **it != whole).map(|_| whole.clone()));

        let window = Window { title: "Director's Cut".into(), ..default() };
        let mut app = app::new(company, &mut folders, |it| {
            it.set(WindowPlugin { primary_window: Some(window), ..default() })
        })?;
        stage.build(&mut app, company, &whole, cast.set());
        let config = DirectorsCutConfig {
            sequence_path: file,
            export_dir: absolute("exports").unwrap_or_default(),
            show_grid: company.set.is_none(),
            dock_height: 306.0,
            ..default()
        };

        let exit = app
            .insert_resource(config)
            .insert_resource(Opening { sequence: written.unwrap_or(whole), changed })
            .add_plugins((DirectorsCutPlugin, reload::plugin(assets, originals)))
            .add_systems(
                First,
                (
                    open.run_if(
                        resource_exists::<Opening>
                            .and_then(is_built.or_else(reload::has_level_failed)),
                    ),
                    stay_open.run_if(not(resource_exists::<Opening>).and_then(director_idle)),
                )
                    .chain(),
            )
            .run();
        exit.is_success()
            .then_some(())
            .ok_or(Failure(FAULTY_FILE, "error: the editor has stopped".into()))
    }
}

fn checked(path: &Path) -> Result<PathBuf, Failure> {
    if !path.to_string_lossy().ends_with(EXTENSION) {
        return Err(Failure::of(WRONG_USE, path, format!("the name must end in {EXTENSION}")));
    }
    absolute(path).map_err(|error| Failure::of(WRONG_USE, path, error))
}

/// The editor reads an existing file itself, in its first frame. Any change follows in the next.
fn open(
    mut opening: ResMut<Opening>,
    config: Res<DirectorsCutConfig>,
    mut session: ResMut<ViewfinderSession>,
    mut director: ResMut<DirectorState>,
    mut editor: ResMut<DirectorsCutState>,
    unbuilt: Query<(), (With<Level>, Without<Ready>)>,
    mut commands: Commands,
) {
    if director.phase != DirectorPhase::Viewfinder {
        if !config.sequence_path.as_deref().is_some_and(Path::exists) {
            session.start_with(std::mem::take(&mut opening.sequence));
        }
        director.phase = DirectorPhase::Viewfinder;
    } else if editor.open {
        let is_new = !config.sequence_path.as_deref().is_some_and(Path::exists);
        let greeting = match opening.changed.take() {
            Some(it) => session
                .apply(Edit::Replace(it.into()))
                .ok()
                .map(|_| "Space plays it, and Ctrl+S saves it."),
            None => is_new.then_some("Drop a model on the window to cast it."),
        };
        // Any fault stays on the status line.
        if let Some(greeting) = greeting.filter(|_| is_built(unbuilt)) {
            editor.status = greeting.into();
        }
        // A scene that fades in would open on black.
        let fades = session
            .sequence
            .tracks
            .iter()
            .filter(|it| it.kind == Fade::NAME)
            .flat_map(|it| &it.clips);
        session.playhead =
            fades.filter(|it| it.start == 0.0).map(|it| it.end()).fold(0.0, f32::max);
        commands.remove_resource::<Opening>();
    }
}

/// There is no game to go back to.
fn stay_open(mut director: ResMut<DirectorState>) {
    director.phase = DirectorPhase::Viewfinder;
}
