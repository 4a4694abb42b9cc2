//! Keeping a game's overlay cameras from painting over the letterbox.
//!
//! An overlay that does not clear shares the picture's texture, and copies all of it to the target:
//! the clear colour outside the crop too. So under a crop it clears to nothing, and is blended on top.

use bevy::{
    camera::{CameraOutputMode, RenderTarget},
    prelude::*,
    render::render_resource::BlendState,
    window::PrimaryWindow,
};

use super::ServiceCamera;
use crate::letterbox::Cropped;

/// What an overlay had, besides a clear colour of `None`.
#[derive(Component)]
pub(super) struct Lifted(CameraOutputMode, MsaaWriteback);

pub(super) fn is_needed(cameras: Query<(), Or<(With<Cropped>, With<Lifted>)>>) -> bool {
    !cameras.is_empty()
}

pub(super) fn lift_overlays(
    mut commands: Commands,
    cropped: Query<(&Camera, &RenderTarget), With<Cropped>>,
    mut others: Query<
        (Entity, &mut Camera, &RenderTarget, Option<&Lifted>),
        (Without<Cropped>, Without<ServiceCamera>),
    >,
    primary: Query<Entity, With<PrimaryWindow>>,
) {
    let primary = primary.iter().next();
    for (entity, mut camera, target, lifted) in &mut others {
        let is_below = |(below, its_target): (&Camera, &RenderTarget)| {
            below.is_active
                && below.order < camera.order
                && its_target.normalize(primary) == target.normalize(primary)
        };
        match (lifted, cropped.iter().any(is_below), camera.clear_color, camera.output_mode) {
            (
                None,
                true,
                ClearColorConfig::None,
                own @ CameraOutputMode::Write { blend_state: None, .. },
            ) => {
                camera.clear_color = Color::NONE.into();
                camera.output_mode = CameraOutputMode::Write {
                    blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    clear_color: ClearColorConfig::None,
                };
                commands.entity(entity).try_insert(Lifted(own, camera.msaa_writeback));
                // It would copy the picture back in.
                camera.msaa_writeback = MsaaWriteback::Off;
            }
            (Some(Lifted(output, writeback)), false, clear_color, _) => {
                // Any other colour is one that the game has set since.
                if matches!(clear_color, ClearColorConfig::Custom(color) if color == Color::NONE) {
                    camera.clear_color = ClearColorConfig::None;
                }
                (camera.output_mode, camera.msaa_writeback) = (*output, *writeback);
                commands.entity(entity).try_remove::<Lifted>();
            }
            _ => {}
        }
    }
}
