//! A real `App` with a hand-set clock, and a record of every message.

// Each test binary uses its own part of this.
#![allow(dead_code)]

#[cfg(feature = "editor")]
pub mod designer;
pub mod films;
pub mod logs;
#[cfg(feature = "llm")]
pub mod model_server;
#[cfg(feature = "animation")]
pub mod models;
pub mod puppets;
#[cfg(feature = "interchange")]
pub mod sets;
pub mod ui;
pub mod voices;

use std::{path::Path, time::Duration};

use bevy::{
    ecs::{component::Mutable, schedule::SingleThreadedExecutor},
    prelude::*,
    time::TimeUpdateStrategy,
    window::{PrimaryWindow, WindowResolution},
};
use bevy_director::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Seconds in a frame, unless a test says otherwise. Exact in binary, so sums are too.
pub const FRAME: f32 = 0.125;

/// Where the gameplay camera stands.
pub const HOME: Vec3 = Vec3::new(0.0, 5.0, 26.0);

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..default() }
}

/// A shot at x = `from` that moves along X at one metre a second.
pub fn slide(start: f32, secs: f32, from: f32) -> Shot {
    let key = |time: f32| Key::at(time).pos(Vec3::X * (from + time)).rot(Quat::IDENTITY);
    Shot::keys(start, secs, [key(0.0), key(secs)])
}

/// A sequence in which the camera's x is the playhead.
pub fn slider(secs: f32) -> SequenceAsset {
    SequenceAsset::single_shot("slider", slide(0.0, secs, 0.0))
}

pub fn linear(secs: f32) -> Option<Blend> {
    Some(Blend { secs, ease: EaseFunction::Linear })
}

pub fn constant(value: f32) -> Option<ScalarTrack> {
    Some(ScalarTrack::constant(value))
}

pub fn entity(name: &str) -> TargetRef {
    TargetRef::Entity(name.into())
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(actual.distance(expected) < 1e-3, "{actual} is not {expected}");
}

#[derive(Clone, Debug, PartialEq)]
pub enum Heard {
    Started,
    Finished(FinishReason),
    Failed(String),
    Reached(String),
    Cut(Entity, usize),
}

#[derive(Resource, Default)]
struct Record(Vec<Heard>);

fn record<M: Message>(describe: fn(&M) -> Heard) -> impl FnMut(MessageReader<M>, ResMut<Record>) {
    move |mut messages, mut record| record.0.extend(messages.read().map(describe))
}

fn assets_in(folder: &Path) -> AssetPlugin {
    AssetPlugin { file_path: folder.to_str().unwrap().into(), ..default() }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraKind {
    Perspective,
    Orthographic,
    Flat,
}

impl CameraKind {
    pub const ALL: [Self; 3] = [Self::Perspective, Self::Orthographic, Self::Flat];
}

pub struct Game {
    pub app: App,
    /// The gameplay camera.
    pub camera: Entity,
    pub window: Entity,
}

impl Game {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(setup: impl FnOnce(&mut App)) -> Self {
        Self::build(AssetPlugin::default(), |_| {}, setup)
    }

    /// A game whose assets are in `folder`.
    pub fn in_folder(folder: &Path, setup: impl FnOnce(&mut App)) -> Self {
        Self::build(assets_in(folder), |_| {}, setup)
    }

    /// As [`Self::in_folder`], for plugins that a game adds before the director's.
    pub fn before_director(folder: &Path, setup: impl FnOnce(&mut App)) -> Self {
        Self::build(assets_in(folder), setup, |_| {})
    }

    fn build(
        assets: AssetPlugin,
        engine: impl FnOnce(&mut App),
        setup: impl FnOnce(&mut App),
    ) -> Self {
        let mut app = App::new();
        let assets = AssetPlugin { watch_for_changes_override: Some(false), ..assets };
        engine(app.add_plugins((MinimalPlugins, assets, TransformPlugin)));
        app.add_plugins(DirectorPlugin).init_resource::<Record>();
        app.add_systems(
            Last,
            (
                record::<SequenceStarted>(|_| Heard::Started),
                record::<SequenceCut>(|cut| Heard::Cut(cut.to, cut.shot)),
                record::<MarkerReached>(|marker| Heard::Reached(marker.name.clone())),
                record::<SequenceFinished>(|finished| Heard::Finished(finished.reason)),
                record::<SequenceFailed>(|failed| Heard::Failed(failed.reason.to_string())),
            )
                .chain(),
        );
        setup(&mut app);
        // On the test's own thread, its log and its allocations can be told from other tests'.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
        let window = Window { resolution: WindowResolution::new(1280, 720), ..default() };
        let window = app.world_mut().spawn((window, PrimaryWindow)).id();
        let camera =
            app.world_mut().spawn((Camera3d::default(), Transform::from_translation(HOME))).id();
        app.finish();
        app.cleanup();
        let mut game = Self { app, camera, window };
        game.step();
        game
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub fn spawn_named(&mut self, name: &str, at: impl Into<Vec3>) -> Entity {
        self.spawn((Name::new(name.to_owned()), Transform::from_translation(at.into())))
    }

    pub fn spawn_cine(&mut self, bundle: impl Bundle) -> Entity {
        self.spawn((
            Camera3d::default(),
            Camera { is_active: false, ..default() },
            CineCamera,
            bundle,
        ))
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub fn despawn(&mut self, entity: Entity) {
        self.world().despawn(entity);
    }

    #[track_caller]
    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).expect("the component is there")
    }

    #[track_caller]
    pub fn get_mut<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world().get_mut(entity).expect("the component is there")
    }

    pub fn has<C: Component>(&self, entity: Entity) -> bool {
        self.app.world().get::<C>(entity).is_some()
    }

    pub fn resource<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    pub fn all<C: Component>(&mut self) -> Vec<Entity> {
        self.world().query_filtered::<Entity, With<C>>().iter(self.app.world()).collect()
    }

    pub fn add(&mut self, sequence: SequenceAsset) -> Handle<SequenceAsset> {
        self.world().resource_mut::<Assets<SequenceAsset>>().add(sequence)
    }

    pub fn load(&self, path: &str) -> Handle<SequenceAsset> {
        self.resource::<AssetServer>().load(path.to_owned())
    }

    pub fn command(&mut self, give: impl FnOnce(&mut Commands)) {
        give(&mut self.world().commands());
        self.world().flush();
    }

    /// Plays `sequence`, and runs its first frame.
    pub fn play(&mut self, sequence: SequenceAsset) -> Handle<SequenceAsset> {
        self.play_with(sequence, default())
    }

    /// The same through a copy of the gameplay camera.
    pub fn play_on_copy(&mut self, sequence: SequenceAsset) -> Handle<SequenceAsset> {
        self.play_with(sequence, PlayOptions { through_gameplay_camera: false, ..default() })
    }

    pub fn play_with(
        &mut self,
        sequence: SequenceAsset,
        options: PlayOptions,
    ) -> Handle<SequenceAsset> {
        let handle = self.add(sequence);
        self.command(|commands| commands.play_sequence_with(handle.clone(), options));
        self.step();
        handle
    }

    pub fn skip(&mut self) {
        self.command(|commands| commands.skip_sequence());
        self.step();
    }

    pub fn stop(&mut self) {
        self.command(|commands| commands.stop_sequence());
        self.step();
    }

    pub fn seek(&mut self, t: f32) {
        self.player().seek(t);
        self.step();
    }

    pub fn step(&mut self) {
        self.step_by(FRAME.into());
    }

    /// One frame, after which the frame must not be lost or broken.
    pub fn step_by(&mut self, secs: f64) {
        self.world()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(secs)));
        self.app.update();
        let active = self.active_cameras();
        let had_gameplay = self.has::<Camera>(self.camera);
        assert!(
            active.len() == 1 || (active.is_empty() && !had_gameplay),
            "active cameras: {active:?}"
        );
        if let Some(filming) = self.state().camera {
            assert_eq!(active, [filming]);
            assert!(self.get::<GlobalTransform>(filming).affine().is_finite());
            match self.get::<Projection>(filming) {
                Projection::Orthographic(lens) => assert!(lens.scale.is_normal()),
                _ => assert!((0.008..3.13).contains(&self.fov(filming))),
            }
        }
    }

    pub fn run(&mut self, secs: f32) {
        for _ in 0..(secs / FRAME).round() as usize {
            self.step();
        }
    }

    /// Steps with the clock still until `done`, for work on other threads such as loading.
    #[track_caller]
    pub fn wait_for(&mut self, done: impl Fn(&mut Self) -> bool) {
        for _ in 0..10_000 {
            if done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
            self.step_by(0.0);
        }
        panic!("it never happened");
    }

    /// The active ones among the gameplay camera and the cine cameras.
    pub fn active_cameras(&mut self) -> Vec<Entity> {
        let mut cameras = self.all::<CineCamera>();
        cameras.push(self.camera);
        cameras
            .retain(|&camera| self.app.world().get::<Camera>(camera).is_some_and(|c| c.is_active));
        cameras
    }

    pub fn state(&self) -> &DirectorState {
        self.resource()
    }

    pub fn phase(&self) -> DirectorPhase {
        self.state().phase
    }

    #[track_caller]
    pub fn filming(&self) -> Entity {
        self.state().camera.expect("a camera is filming")
    }

    #[track_caller]
    pub fn player(&mut self) -> Mut<'_, SequencePlayer> {
        self.get_mut(self.state().take_anchor().expect("a take is running"))
    }

    /// The world pose of whichever camera has the frame.
    pub fn view(&self) -> Transform {
        self.get::<GlobalTransform>(self.state().camera.unwrap_or(self.camera)).compute_transform()
    }

    pub fn eye(&self) -> Vec3 {
        self.view().translation
    }

    pub fn fov(&self, camera: Entity) -> f32 {
        match self.get::<Projection>(camera) {
            Projection::Perspective(lens) => lens.fov,
            _ => panic!("not a perspective camera"),
        }
    }

    /// Replaces the gameplay camera. A 2D one shows 360 units of height, and an orthographic 3D one 20.
    pub fn use_camera(&mut self, kind: CameraKind) {
        let scaling_mode = bevy::camera::ScalingMode::FixedVertical { viewport_height: 10.0 };
        let place = Transform::from_translation(HOME);
        self.despawn(self.camera);
        self.camera = match kind {
            CameraKind::Perspective => self.spawn((Camera3d::default(), place)),
            CameraKind::Orthographic => {
                let lens = OrthographicProjection {
                    scale: 2.0,
                    scaling_mode,
                    ..OrthographicProjection::default_3d()
                };
                self.spawn((Camera3d::default(), Projection::from(lens), place))
            }
            CameraKind::Flat => {
                let lens =
                    OrthographicProjection { scale: 0.5, ..OrthographicProjection::default_2d() };
                self.spawn((Camera2d, Projection::from(lens), place))
            }
        };
        self.step();
    }

    /// Where `point` stands in the picture, from -1 to 1, by Bevy's own projection.
    pub fn on_screen(&self, point: impl Into<Vec3>) -> Vec2 {
        let camera = self.state().camera.unwrap_or(self.camera);
        let window = self.get::<Window>(self.window);
        let size = self
            .viewport(camera)
            .map_or(window.size(), |[.., x, y]| UVec2::new(x, y).as_vec2() / window.scale_factor());
        let mut projection = self.get::<Projection>(camera).clone();
        projection.update(size.x, size.y);
        (projection.get_clip_from_view() * self.view().to_matrix().inverse())
            .project_point3(point.into())
            .xy()
    }

    /// The world's units that the picture is high at `point`.
    pub fn height_at(&self, point: impl Into<Vec3>) -> f32 {
        let (point, reach) = (point.into(), self.view().up() * 4.0);
        8.0 / (self.on_screen(point + reach) - self.on_screen(point)).y
    }

    /// A camera's viewport as x, y, width and height.
    pub fn viewport(&self, camera: Entity) -> Option<[u32; 4]> {
        let viewport = self.get::<Camera>(camera).viewport.as_ref()?;
        let (at, size) = (viewport.physical_position, viewport.physical_size);
        Some([at.x, at.y, size.x, size.y])
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.get_mut::<Window>(self.window).resolution.set_physical_resolution(width, height);
        self.step();
    }

    /// The messages since the last call. Those of one frame are grouped by kind.
    pub fn heard(&mut self) -> Vec<Heard> {
        std::mem::take(&mut self.world().resource_mut::<Record>().0)
    }

    pub fn has_heard_anything(&self) -> bool {
        !self.resource::<Record>().0.is_empty()
    }

    /// The names of the markers since the last call, run together.
    pub fn markers(&mut self) -> String {
        let name = |heard| if let Heard::Reached(name) = heard { Some(name) } else { None };
        self.heard().into_iter().filter_map(name).collect()
    }
}
