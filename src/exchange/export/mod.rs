//! Writing a sequence as video, a GIF, pictures, a glTF scene, a web page or a cut list.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_director::prelude::*;
//!
//! fn make_trailer(mut commands: Commands, assets: Res<AssetServer>) {
//!     let settings = ExportSettings::to("trailer.mp4").size(ExportSettings::FULL_HD).fps(60.0);
//!     commands.export_sequence(assets.load("sequences/intro.dir.ron"), settings);
//! }
//!
//! App::new().add_plugins((DefaultPlugins, ExportPlugin)).add_systems(Startup, make_trailer).run();
//! ```

mod branches;
mod clock;
mod cue_sheet;
mod encode;
mod itinerary;
mod loading;
mod notices;
mod otio;
mod outcome;
mod panels;
mod plan;
mod scene;
mod settings;
mod shoot;
mod soundtrack;

pub use outcome::{ExportError, ExportFinished, ExportProgress};
pub use settings::{ExportFormat, ExportSettings};

use std::{task::Poll, time::Duration};

use bevy::{prelude::*, render::renderer::RenderDevice, time::TimeSystems};

use crate::{
    DirectorPlugin,
    base::{
        lend::{Lendable, lend},
        schedules::{Awake, CameraSystems, SettleSystems, SteppingSystems, UnposeSystems},
    },
    camera::CameraHandoff,
    dialogue::titles::TitlesPlugin,
    exchange::pipelines::{self, Pipelines},
    playback::{
        IsTimeStepped, TimelineLoad,
        screen::ScreenOwner,
        stand_ins::{self, Earlier},
    },
    sequence::SequenceAsset,
};
use clock::ExportClock;
use encode::Encoder;
use notices::Notices;
use plan::Plan;
use shoot::Shoot;

/// Pixels along a side. A larger frame would not fit in one GPU buffer.
const LARGEST_SIDE: u32 = 8192;

/// Renders sequences to video and other files, when asked through [`ExportCommands`].
///
/// It adds [`DirectorPlugin`] and [`TitlesPlugin`] if they are missing, and is safe to add twice.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// App::new().add_plugins((DefaultPlugins, ExportPlugin)).run();
/// ```
pub struct ExportPlugin;

impl Plugin for ExportPlugin {
    fn build(&self, app: &mut App) {
        if app.world().contains_resource::<Lendable<Option<Job>>>() {
            return;
        }
        app.add_plugins((DirectorPlugin, TitlesPlugin))
            .init_resource::<Lendable<Option<Job>>>()
            .add_message::<ExportFinished>()
            .add_systems(
                First,
                advance
                    .after(TimeSystems)
                    .after(SettleSystems)
                    .after(UnposeSystems)
                    .run_if(resource_exists::<ExportProgress>),
            )
            .add_systems(
                PostUpdate,
                // The preview's systems are in these sets too, but only one of the two has the screen.
                (
                    cue.in_set(SteppingSystems).ambiguous_with(SteppingSystems),
                    film.in_set(CameraSystems::Film).ambiguous_with(CameraSystems::Film),
                )
                    .distributive_run_if(resource_exists::<ExportProgress>),
            )
            .add_systems(
                Last,
                record.before(bevy::window::ExitSystems).run_if(resource_exists::<ExportProgress>),
            );
    }

    fn finish(&self, app: &mut App) {
        if let Some(images) = app.get_added_plugins::<ImagePlugin>().first() {
            app.insert_resource(scene::DefaultSampler(images.default_sampler.clone()));
        }
        pipelines::watch(app);
    }

    fn is_unique(&self) -> bool {
        false
    }
}

/// Exporting from [`Commands`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn make_trailer(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.export_sequence(assets.load("sequences/intro.dir.ron"), ExportSettings::to("trailer.mp4"));
/// }
/// ```
pub trait ExportCommands: crate::base::sealed::Sealed {
    /// Renders a sequence, once it has loaded. A running cutscene is interrupted, and new ones wait.
    ///
    /// The world is stepped at the export's rate meanwhile. [`ExportFinished`] says how it went.
    fn export_sequence(&mut self, sequence: Handle<SequenceAsset>, settings: ExportSettings);

    /// Stops the running export, which then leaves no file.
    fn cancel_export(&mut self);
}

impl ExportCommands for Commands<'_, '_> {
    fn export_sequence(&mut self, sequence: Handle<SequenceAsset>, settings: ExportSettings) {
        self.queue(move |world: &mut World| {
            if !world.contains_resource::<Lendable<Option<Job>>>() {
                return error!("an export was ignored: the app has no `ExportPlugin`");
            } else if world.contains_resource::<ExportProgress>() {
                return report(world, settings, Err(ExportError::Busy), Vec::new());
            }
            world.insert_resource(Asked(sequence, settings, ExportClock::take(world)));
            world.init_resource::<ExportProgress>();
        });
    }

    fn cancel_export(&mut self) {
        self.queue(|world: &mut World| {
            if world.contains_resource::<ExportProgress>() {
                world.insert_resource(Cancel);
            }
        });
    }
}

/// An export that begins with the next frame. It may be asked for while the last one is still being put away.
#[derive(Resource)]
struct Asked(Handle<SequenceAsset>, ExportSettings, ExportClock);

#[derive(Resource)]
struct Cancel;

struct Job {
    load: TimelineLoad,
    settings: ExportSettings,
    clock: ExportClock,
    notices: Notices,
    can_render: bool,
    /// What keeps its stand-ins in the world.
    caller: Option<Entity>,
    /// While it waits for the encoder, and for a take or a preview to let go of the camera.
    prepared: Option<(Plan, Encoder)>,
    shoot: Option<Shoot>,
}

fn report(
    world: &mut World,
    settings: ExportSettings,
    result: Result<u32, ExportError>,
    notices: Vec<String>,
) {
    notices.iter().for_each(|notice| info!("{}: {notice}", settings.path.display()));
    if let Err(error) = &result
        && !matches!(error, ExportError::Cancelled)
    {
        error!("cannot export {}: {error}", settings.path.display());
    }
    world.write_message(ExportFinished { path: settings.path, result, notices });
}

impl Job {
    /// Checks all that can be checked before the camera is taken. `None` while the sequence is loading.
    fn prepare(&mut self, world: &mut World) -> Result<Option<(Plan, Encoder)>, ExportError> {
        let Poll::Ready(timeline) = self.load.poll(world)? else { return Ok(None) };
        let device =
            world.get_resource::<RenderDevice>().filter(|_| world.contains_resource::<Pipelines>());
        let largest = device.map_or(LARGEST_SIDE, |device| {
            device.limits().max_texture_dimension_2d.min(LARGEST_SIDE)
        });
        let can_render = device.is_some();
        // The plan asks how long their walks take.
        let caller = *self.caller.get_or_insert_with(|| world.spawn_empty().id());
        stand_ins::call(world, caller, &timeline, &self.settings.options.casting(), Earlier::Leave);
        let plan = Plan::new(&self.settings, timeline, world, largest)?;
        let encoder = Encoder::start(&plan, &self.settings, world.resource())?;
        (self.notices, self.can_render) = (plan.notices.clone(), can_render);
        Ok(Some((plan, encoder)))
    }

    /// One frame's work. Gives the outcome once there is one.
    fn advance(&mut self, world: &mut World) -> Result<Option<u32>, ExportError> {
        if world.remove_resource::<Cancel>().is_some() {
            // The file may be in place already.
            let encoder = self.shoot.as_mut().map(|shoot| &mut shoot.encoder);
            let finished =
                encoder.or(self.prepared.as_mut().map(|(_, it)| it)).map(Encoder::cancel);
            return finished.unwrap_or(Err(ExportError::Cancelled)).map(Some);
        }
        if self.shoot.is_none() && self.prepared.is_none() {
            self.prepared = self.prepare(world)?;
        }
        if let Some((plan, encoder)) = &mut self.prepared {
            if !encoder.wait_until_ready() {
                let outcome = encoder.outcome().transpose();
                self.clock.step(world, Duration::ZERO);
                return outcome;
            } else if !self.can_render && !plan.format.is_scene() {
                return Err(ExportError::NoFrames);
            }
            world.resource_mut::<ScreenOwner>().is_wanted_for_export = true;
        }
        if let Some((plan, encoder)) =
            self.prepared.take_if(|_| world.resource::<ScreenOwner>().is_free())
        {
            self.shoot = Some(lend(world, |world, handoff: &mut CameraHandoff| {
                Shoot::begin(world, handoff, plan, encoder, &self.settings)
            }));
        }
        let delta = self.shoot.as_mut().map_or(Duration::ZERO, |shoot| shoot.advance(world));
        self.clock.step(world, delta);
        let Some(shoot) = &mut self.shoot else { return Ok(None) };
        shoot.collect()?;
        let progress = ExportProgress {
            done: shoot.done(),
            total: shoot.plan.total(),
            picture: Some(shoot.picture.clone()).filter(|_| !shoot.plan.format.is_scene()),
            size: shoot.plan.size,
        };
        world.resource_mut::<ExportProgress>().set_if_neq(progress);
        shoot.encoder.outcome().transpose()
    }

    fn end(self, world: &mut World, result: Result<u32, ExportError>) {
        self.shoot.into_iter().for_each(|shoot| shoot.end(world));
        _ = self.caller.map(|it| world.try_despawn(it));
        ScreenOwner::end_export(world);
        world.resource_mut::<IsTimeStepped>().0 = false;
        self.clock.give_back(world);
        world.remove_resource::<ExportProgress>();
        drop(self.prepared);
        report(world, self.settings, result, self.notices.take());
    }
}

fn advance(world: &mut World) {
    world.resource_mut::<Awake>().wake();
    lend(world, |world, slot: &mut Option<Job>| {
        if let Some(Asked(sequence, settings, clock)) = world.remove_resource() {
            let load = TimelineLoad::new(sequence).following_next(settings.follows_next);
            *slot = Some(Job {
                load,
                settings,
                clock,
                notices: default(),
                can_render: false,
                caller: None,
                prepared: None,
                shoot: None,
            });
            world.resource_mut::<IsTimeStepped>().0 = true;
        }
        if let Some(result) = slot.as_mut().and_then(|job| job.advance(world).transpose())
            && let Some(job) = slot.take()
        {
            job.end(world, result);
        }
    });
}

fn with_shoot(world: &mut World, work: impl FnOnce(&mut World, &mut Shoot)) {
    lend(world, |world, job: &mut Option<Job>| {
        _ = job.as_mut().and_then(|job| job.shoot.as_mut()).map(|shoot| work(world, shoot))
    });
}

fn cue(world: &mut World) {
    with_shoot(world, |world, shoot| shoot.cue(world));
}

fn record(world: &mut World) {
    with_shoot(world, |world, shoot| shoot.record(world));
}

fn film(world: &mut World) {
    with_shoot(world, |world, shoot| {
        lend(world, |world, handoff: &mut CameraHandoff| shoot.film(world, handoff));
    });
}
