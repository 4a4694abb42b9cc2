//! An export of the intro, against rendering the same frames and throwing them away.

use std::time::{Duration, Instant};

use bevy::{
    camera::RenderTarget,
    prelude::*,
    render::{
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
    },
    time::TimeUpdateStrategy,
};
use bevy_director::{export::*, prelude::*, *};

use crate::{ratios::Ratios, stage};

const SIZE: UVec2 = UVec2::new(640, 360);
const FRAMES: u32 = 30;

fn intro(app: &mut App) -> Handle<SequenceAsset> {
    app.world_mut()
        .add_asset(parse_sequence(include_bytes!("../../assets/sequences/intro.dir.ron")).unwrap())
}

fn settled_stage() -> App {
    let mut app = stage::windowless();
    app.add_plugins(ExportPlugin);
    while app.plugins_state() == bevy::app::PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
    stage::figure::wait_until_ready(&mut app);
    app
}

/// From the first frame that is filmed until the file is in place.
fn export(app: &mut App, name: &str) -> Duration {
    let (folder, sequence) = (tempfile::tempdir().unwrap(), intro(app));
    app.world_mut().commands().export_sequence(
        sequence,
        ExportSettings::to(folder.path().join(name)).size(SIZE).frames(0..FRAMES),
    );
    app.world_mut().flush();
    let (before, mut start) = (app.world().resource::<Time<Virtual>>().elapsed(), Instant::now());
    // The world's clock first moves after frame 0, which is timed as well.
    let mut frame_before = start;
    while app.world().contains_resource::<ExportProgress>() {
        let is_warming_up = app.world().resource::<Time<Virtual>>().elapsed() == before;
        if is_warming_up {
            start = std::mem::replace(&mut frame_before, Instant::now());
        }
        app.update();
    }
    assert!(folder.path().join(name).exists());
    start.elapsed()
}

fn render(app: &mut App) -> Duration {
    let sequence = intro(app);
    let world = app.world_mut();
    let image = world.add_asset(Image::new_target_texture(
        SIZE.x,
        SIZE.y,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    let camera = world.query_filtered::<Entity, With<CameraDirector>>().single(world).unwrap();
    world.entity_mut(camera).insert((HandoffCamera, RenderTarget::from(image)));
    world.commands().play_sequence(sequence);
    let mut run = |secs: f32, frames: u32| {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(secs)));
        let start = Instant::now();
        (0..frames).for_each(|_| app.update());
        app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
        start.elapsed()
    };
    run(0.0, 10);
    let time = run(1.0 / 30.0, FRAMES);
    app.world_mut().commands().stop_sequence();
    app.world_mut().entity_mut(camera).insert(RenderTarget::default());
    app.update();
    time
}

pub fn measure(ratios: &mut Ratios) {
    let mut app = None;
    let cases =
        ["exporting MP4", "exporting PNGs", "exporting a GIF", "rendering alone"].map(String::from);
    ratios.time_slow(cases.clone(), || {
        let app = app.get_or_insert_with(settled_stage);
        [export(app, "a.mp4"), export(app, "a"), export(app, "a.gif"), render(app)]
    });
    cases[..3].iter().for_each(|case| ratios.compare(case, &cases[3], 1.25));
}
