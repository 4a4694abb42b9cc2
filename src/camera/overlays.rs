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
use crate::camera::letterbox::Cropped;

/// What an overlay had before.
#[derive(Component)]
pub(crate) struct Lifted(ClearColorConfig, CameraOutputMode, MsaaWriteback);

pub(super) fn is_needed(cameras: Query<(), Or<(With<Cropped>, With<Lifted>)>>) -> bool {
    !cameras.is_empty()
}

pub(super) fn lift_overlays(
    mut commands: Commands,
    cropped: Query<(&Camera, &RenderTarget), With<Cropped>>,
    mut others: Query<
        (Entity, &mut Camera, &RenderTarget, Option<&Msaa>, Option<&Lifted>),
        (Without<Cropped>, Without<ServiceCamera>),
    >,
    primary: Query<Entity, With<PrimaryWindow>>,
) {
    let primary = primary.iter().next();
    for (entity, mut camera, target, msaa, lifted) in &mut others {
        let is_below = |(below, its_target): (&Camera, &RenderTarget)| {
            below.is_active
                && below.order < camera.order
                && its_target.normalize(primary) == target.normalize(primary)
        };
        // With MSAA, Bevy writes the picture back over a camera's clear colour.
        let is_written_back = msaa.is_some_and(|msaa| *msaa != Msaa::Off)
            && camera.msaa_writeback != MsaaWriteback::Off
            && camera.viewport.is_none();
        let keeps_picture = (matches!(camera.clear_color, ClearColorConfig::None)
            || is_written_back)
            && matches!(camera.output_mode, CameraOutputMode::Write { blend_state: None, .. });
        match (lifted, cropped.iter().any(is_below)) {
            (None, true) if keeps_picture => {
                commands.entity(entity).try_insert(Lifted(
                    camera.clear_color,
                    camera.output_mode,
                    camera.msaa_writeback,
                ));
                (camera.clear_color, camera.msaa_writeback) =
                    (Color::NONE.into(), MsaaWriteback::Off);
                camera.output_mode = CameraOutputMode::Write {
                    blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    clear_color: ClearColorConfig::None,
                };
            }
            (Some(&Lifted(clear_color, output, writeback)), false) => {
                // Any other colour is one that the game has set since.
                if matches!(camera.clear_color, ClearColorConfig::Custom(color) if color == Color::NONE)
                {
                    camera.clear_color = clear_color;
                }
                (camera.output_mode, camera.msaa_writeback) = (output, writeback);
                commands.entity(entity).try_remove::<Lifted>();
            }
            _ => {}
        }
    }
}
