//! A real renderer with no window, a few flat-coloured walls, and ways to read its picture.

use std::{
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use bevy::{
    camera::RenderTarget,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_director::{export::*, prelude::*, *};
use tempfile::TempDir;

pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];
pub const BLACK: [u8; 3] = [0; 3];
pub const WHITE: [u8; 3] = [255; 3];

#[derive(Clone, PartialEq)]
pub struct Picture {
    pub size: UVec2,
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn open(path: impl AsRef<Path>) -> Self {
        let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap()))
            .read_info()
            .unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut bytes).unwrap();
        Self { size: reader.info().size().into(), pixels: bytes.as_chunks().0.into() }
    }

    /// The pixel at these shares of the width and the height.
    pub fn at(&self, x: f32, y: f32) -> [u8; 3] {
        let at = (Vec2::new(x, y) * self.size.as_vec2()).as_uvec2();
        self.pixels[(at.y * self.size.x + at.x) as usize]
    }

    /// The box round all pixels that are about this colour.
    pub fn bounds_of(&self, color: [u8; 3]) -> Option<Rect> {
        let matching = (0..).zip(&self.pixels).filter(|(_, pixel)| is_like(**pixel, color, 60));
        let places = matching
            .map(|(index, _)| UVec2::new(index % self.size.x, index / self.size.x).as_vec2());
        places.map(|place| Rect::from_corners(place, place + 1.0)).reduce(|all, one| all.union(one))
    }
}

pub fn is_like(a: [u8; 3], b: [u8; 3], within: u8) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= within)
}

/// A shot that faces the wall at `x`: red at 0, green at 100 and blue at 200.
pub fn facing(start: f32, secs: f32, x: f32) -> Shot {
    Shot::keys(start, secs, [Key::at(0.0).pos(Vec3::X * x).rot(Quat::IDENTITY)])
}

pub struct Studio {
    pub app: App,
    /// The gameplay camera. It faces the blue wall, and draws to `screen`.
    pub camera: Entity,
    pub screen: Handle<Image>,
    pub folder: TempDir,
    pub assets: TempDir,
    /// One renderer at a time is all that some drivers bear.
    _turn: MutexGuard<'static, ()>,
}

impl Studio {
    pub fn new() -> Self {
        Self::with(AssetMode::Unprocessed, |_| {})
    }

    /// In either mode, the assets folder is the only one that holds files.
    pub fn with(mode: AssetMode, setup: impl FnOnce(&mut App)) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let (_turn, folder, mut app) = (
            TURN.lock().unwrap_or_else(PoisonError::into_inner),
            TempDir::new().unwrap(),
            App::new(),
        );
        let assets = TempDir::new().unwrap();
        let [file_path, processed_file_path] = match [assets.path(), Path::new("absent")] {
            [own, absent] if matches!(mode, AssetMode::Processed) => [absent, own],
            paths => paths,
        }
        .map(|path| path.to_str().unwrap().into());
        let plugins = DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(AssetPlugin {
                file_path,
                processed_file_path,
                mode,
                watch_for_changes_override: Some(false),
                ..default()
            })
            .set(ImagePlugin::default_nearest())
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        app.add_plugins((plugins, ExportPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(125)));
        setup(&mut app);
        while app.plugins_state() == bevy::app::PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        let screen = app
            .world_mut()
            .resource_mut::<Assets<Image>>()
            .add(Image::new_target_texture(160, 90, TextureFormat::Rgba8UnormSrgb, None));
        let look = (Camera3d::default(), Msaa::Off, Tonemapping::None, DebandDither::Disabled);
        let camera = app
            .world_mut()
            .spawn((
                look,
                HandoffCamera,
                IsDefaultUiCamera,
                RenderTarget::from(screen.clone()),
                Transform::from_xyz(200.0, 0.0, 0.0),
            ))
            .id();
        let mut studio = Self { app, camera, screen, folder, assets, _turn };
        for (x, color) in [(0.0, RED), (100.0, GREEN), (200.0, BLUE)] {
            studio.square(color, Vec3::new(x, 0.0, -5.0), 60.0);
        }
        studio.run(4);
        studio
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// Writes a file into the assets folder.
    pub fn save(&self, name: &str, sequence: &SequenceAsset) {
        loader::save_sequence(sequence, &self.assets.path().join(name)).unwrap();
    }

    pub fn square(&mut self, color: [u8; 3], at: Vec3, side: f32) -> Entity {
        let mesh = self.world().add_asset(Rectangle::from_length(side));
        let paint = self.world().add_asset(StandardMaterial {
            unlit: true,
            ..StandardMaterial::from(Color::srgb_from_array(
                color.map(|part| f32::from(part) / 255.0),
            ))
        });
        self.world()
            .spawn((
                Mesh3d(mesh),
                MeshMaterial3d::<StandardMaterial>(paint),
                Transform::from_translation(at),
            ))
            .id()
    }

    /// A white strip down the left of the game's UI.
    pub fn hud(&mut self) -> Entity {
        self.world()
            .spawn((
                Node { width: percent(10), height: percent(100), ..default() },
                BackgroundColor(Color::WHITE),
            ))
            .id()
    }

    pub fn command(&mut self, give: impl FnOnce(&mut Commands)) {
        give(&mut self.world().commands());
        self.world().flush();
    }

    /// Asks for `sequence` to be played. Its first frame is the next.
    pub fn play(&mut self, sequence: &SequenceAsset) {
        let handle = self.world().add_asset(sequence.clone());
        self.command(|commands| commands.play_sequence(handle));
    }

    /// The same through a copy of the gameplay camera.
    pub fn play_on_copy(&mut self, sequence: &SequenceAsset) {
        let handle = self.world().add_asset(sequence.clone());
        let options = PlayOptions { through_gameplay_camera: false, ..default() };
        self.command(|commands| commands.play_sequence_with(handle, options));
    }

    pub fn player(&mut self) -> Mut<'_, SequencePlayer> {
        let take = self.world().resource::<DirectorState>().take.expect("a take is running");
        self.world().get_mut(take).unwrap()
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let screen = self.screen.clone();
        let size =
            bevy::render::render_resource::Extent3d { width, height, depth_or_array_layers: 1 };
        self.world().resource_mut::<Assets<Image>>().get_mut(&screen).unwrap().resize(size);
        self.run(3);
    }

    /// Runs frames, in none of which two active cameras may share a target and an order.
    pub fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.app.update();
            assert_eq!(self.app.should_exit(), None, "the renderer met an error");
            let mut cameras = self.app.world_mut().query::<(&Camera, &RenderTarget)>();
            let active: Vec<_> = cameras
                .iter(self.app.world())
                .filter(|(camera, _)| camera.is_active)
                .map(|(camera, target)| (camera.order, target.as_image()))
                .collect();
            assert!(
                active.iter().enumerate().all(|(index, camera)| !active[..index].contains(camera)),
                "{active:?}"
            );
        }
    }

    /// The very next frame of the screen. Time stands still while it comes back.
    pub fn next_picture(&mut self) -> Picture {
        let (sender, receiver) = std::sync::mpsc::channel();
        let screenshot = Screenshot::image(self.screen.clone());
        self.world().spawn(screenshot).observe(move |captured: On<ScreenshotCaptured>| {
            _ = sender.send(captured.image.clone())
        });
        self.run(1);
        let clock = self.world().remove_resource::<TimeUpdateStrategy>().unwrap();
        self.world().insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        let image = (0..2000)
            .find_map(|_| {
                self.run(1);
                receiver.try_recv().ok()
            })
            .expect("a picture");
        self.world().insert_resource(clock);
        Picture {
            size: image.size(),
            pixels: image
                .data
                .unwrap()
                .as_chunks()
                .0
                .iter()
                .map(|&[r, g, b, _]| [r, g, b])
                .collect(),
        }
    }

    /// Settings for a small export into the studio's folder.
    pub fn to(&self, name: &str) -> ExportSettings {
        ExportSettings::to(self.folder.path().join(name)).size((160, 90)).fps(10.0)
    }

    pub fn begin_export(&mut self, sequence: &SequenceAsset, settings: ExportSettings) {
        let handle = self.world().add_asset(sequence.clone());
        self.command(|commands| commands.export_sequence(handle, settings));
    }

    pub fn await_export(&mut self) -> Result<u32, ExportError> {
        self.await_report().result
    }

    pub fn await_report(&mut self) -> ExportFinished {
        let finished = (0..20_000).find_map(|_| {
            self.run(1);
            self.world().resource_mut::<Messages<ExportFinished>>().drain().next()
        });
        finished.expect("the export ends")
    }

    pub fn export(
        &mut self,
        sequence: &SequenceAsset,
        settings: ExportSettings,
    ) -> Result<u32, ExportError> {
        self.begin_export(sequence, settings);
        self.await_export()
    }

    pub fn frame(&self, folder: &str, number: u32) -> Picture {
        Picture::open(self.folder.path().join(format!("{folder}/frame_{number:05}.png")))
    }

    pub fn files(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = std::fs::read_dir(self.folder.path().join(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}
