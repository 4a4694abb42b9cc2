//! A window ignores the alpha that a shader writes, and an image does not. So the editor's images are kept opaque.

use bevy::{
    camera::{CameraOutputMode, NormalizedRenderTarget},
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        camera::ExtractedCamera,
        render_asset::RenderAssets,
        render_resource::{BlendComponent, BlendFactor, BlendOperation, BlendState},
        texture::GpuImage,
    },
};

use crate::editor::panels::shared::layout::FILM_LABEL;

/// Takes the camera's colour, and keeps the image's alpha.
const KEEPS_ALPHA: BlendState = BlendState {
    color: BlendComponent::REPLACE,
    alpha: BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::One,
        operation: BlendOperation::Add,
    },
};

pub(super) fn plugin(app: &mut App) {
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.add_systems(
            Render,
            keep_opaque
                .after(RenderSystems::PrepareAssets)
                .before(RenderSystems::Prepare)
                .ambiguous_with_all(),
        );
    }
}

/// It changes only the renderer's copy, so the game's camera needs nothing put back.
fn keep_opaque(mut cameras: Query<&mut ExtractedCamera>, images: If<Res<RenderAssets<GpuImage>>>) {
    for camera in &mut cameras {
        let ExtractedCamera { target, output_mode, sorted_camera_index_for_target, .. } =
            camera.into_inner();
        if let Some(NormalizedRenderTarget::Image(target)) = target
            && images
                .get(&target.handle)
                .is_some_and(|it| it.texture_descriptor.label == Some(FILM_LABEL))
            && let CameraOutputMode::Write { blend_state, clear_color } = output_mode
            && *sorted_camera_index_for_target == 0
        {
            let color = if let ClearColorConfig::Custom(color) = *clear_color {
                color
            } else {
                Color::BLACK
            };
            (*blend_state, *clear_color) = (Some(KEEPS_ALPHA), color.with_alpha(1.0).into());
        }
    }
}
