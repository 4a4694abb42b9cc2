//! How large a camera's target is in this frame. `Camera::computed` is still last frame's.

use bevy::{
    camera::RenderTarget,
    ecs::system::SystemParam,
    prelude::*,
    window::{PrimaryWindow, WindowRef},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TargetSize {
    /// Physical pixels.
    pub pixels: UVec2,
    pub scale_factor: f32,
}

#[derive(SystemParam)]
pub(crate) struct TargetSizes<'w, 's> {
    windows: Query<'w, 's, &'static Window>,
    primary: Query<'w, 's, &'static Window, With<PrimaryWindow>>,
    images: Option<Res<'w, Assets<Image>>>,
}

impl TargetSizes<'_, '_> {
    pub fn of(&self, camera: &Camera, target: &RenderTarget) -> Option<TargetSize> {
        let of_window = |window: &Window| (window.physical_size(), window.scale_factor());
        let measured = match target {
            RenderTarget::Window(WindowRef::Primary) => self.primary.iter().next().map(of_window),
            RenderTarget::Window(WindowRef::Entity(window)) => {
                self.windows.get(*window).ok().map(of_window)
            }
            RenderTarget::Image(target) => (self.images.as_ref())
                .and_then(|images| images.get(&target.handle))
                .map(|image| (image.size(), target.scale_factor)),
            RenderTarget::None { size } => Some((*size, 1.0)),
            RenderTarget::TextureView(_) => None,
        };
        let last_known = camera.computed.target_info.as_ref();
        let (pixels, scale_factor) =
            measured.or(last_known.map(|info| (info.physical_size, info.scale_factor)))?;
        Some(TargetSize { pixels, scale_factor })
    }
}
