//! Whether the renderer is still compiling shaders, and so leaves things out of the picture.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{CachedPipelineState, PipelineCache},
    },
};

#[derive(Resource, Clone, Default)]
pub(crate) struct Pipelines {
    are_compiling: Arc<AtomicBool>,
}

impl Pipelines {
    /// As of the last frame that was rendered.
    pub fn are_compiling(&self) -> bool {
        self.are_compiling.load(Ordering::Relaxed)
    }
}

/// Does nothing in an app with no renderer, or if it was called before.
pub(crate) fn watch(app: &mut App) {
    let pipelines = Pipelines::default();
    if !app.world().contains_resource::<Pipelines>()
        && let Some(renderer) = app.get_sub_app_mut(RenderApp)
    {
        renderer
            .insert_resource(pipelines.clone())
            .add_systems(Render, report.in_set(RenderSystems::Cleanup));
        app.insert_resource(pipelines);
    }
}

fn report(cache: Res<PipelineCache>, pipelines: Res<Pipelines>) {
    let is_pending = |state: &CachedPipelineState| {
        matches!(state, CachedPipelineState::Queued | CachedPipelineState::Creating(_))
    };
    pipelines
        .are_compiling
        .store(cache.pipelines().any(|pipeline| is_pending(&pipeline.state)), Ordering::Relaxed);
}
