//! Knowing when the renderer is still compiling shaders, and so leaves things out, and making it wait for them.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{CachedPipelineState, PipelineCache, PollType},
        renderer::{RenderDevice, RenderQueue},
    },
};

/// Shared between the game's world and the renderer's.
#[derive(Resource, Clone, Default)]
pub(crate) struct Pipelines(Arc<Flags>);

#[derive(Default)]
struct Flags {
    are_compiling: AtomicBool,
    is_strict: AtomicBool,
}

impl Pipelines {
    /// As of the last frame that was rendered.
    pub fn are_compiling(&self) -> bool {
        self.0.are_compiling.load(Ordering::Relaxed)
    }

    /// While strict, each frame waits for its shaders, and the GPU is never more than a frame behind.
    pub fn set_strict(&self, is_strict: bool) {
        self.0.is_strict.store(is_strict, Ordering::Relaxed);
    }
}

/// Does nothing in an app with no renderer, or if it was called before.
pub(crate) fn watch(app: &mut App) {
    let pipelines = Pipelines::default();
    if !app.world().contains_resource::<Pipelines>()
        && let Some(renderer) = app.get_sub_app_mut(RenderApp)
    {
        let is_strict = |pipelines: Res<Pipelines>| pipelines.0.is_strict.load(Ordering::Relaxed);
        renderer.insert_resource(pipelines.clone()).add_systems(
            Render,
            (
                compile
                    .run_if(is_strict)
                    .after(RenderSystems::Prepare)
                    .before(RenderSystems::Render),
                (report, keep_pace.run_if(is_strict)).in_set(RenderSystems::Cleanup),
            ),
        );
        app.insert_resource(pipelines);
    }
}

fn compile(mut cache: ResMut<PipelineCache>) {
    cache.process_queue();
    while cache
        .pipelines()
        .any(|pipeline| matches!(pipeline.state, CachedPipelineState::Creating(_)))
    {
        std::thread::sleep(Duration::from_millis(1));
        cache.process_queue();
    }
}

fn report(cache: Res<PipelineCache>, pipelines: Res<Pipelines>) {
    let is_pending = |state: &CachedPipelineState| {
        matches!(state, CachedPipelineState::Queued | CachedPipelineState::Creating(_))
    };
    pipelines
        .0
        .are_compiling
        .store(cache.pipelines().any(|pipeline| is_pending(&pipeline.state)), Ordering::Relaxed);
}

/// With no window to wait for, frames would otherwise pile up without limit.
fn keep_pace(
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut last: Local<Option<PollType>>,
) {
    let this_frame = PollType::Wait { submission_index: Some(queue.submit([])), timeout: None };
    // A lost device is Bevy's to report.
    _ = last.replace(this_frame).map(|last_frame| device.poll(last_frame));
}
