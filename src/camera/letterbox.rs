//! Cropping a camera's viewport to an aspect, with black bars or pillars.

use bevy::{
    camera::{CameraOutputMode, RenderTarget, Viewport},
    prelude::*,
};

use crate::{
    camera::{TargetSize, TargetSizes},
    sequence::usable_length,
};

/// Crops the camera that it sits on. Removing it gives the camera its viewport back.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
pub struct LetterboxSettings {
    /// Width over height, such as 2.39. Anything but a positive number crops nothing.
    pub aspect: f32,
}

/// The crop that a take asks of the filming camera. It wins over the camera's own settings.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Framing {
    pub aspect: Option<f32>,
    /// How far the bars have slid away again, from 0 to 1.
    pub opened: f32,
}

impl Framing {
    pub fn new(aspect: Option<f32>) -> Self {
        Self { aspect, opened: 0.0 }
    }
}

/// What a camera had before it was cropped.
#[derive(Component, Clone)]
pub(crate) struct Cropped {
    own_viewport: Option<Viewport>,
    own_output: CameraOutputMode,
    written: Option<URect>,
    target: TargetSize,
}

impl Cropped {
    pub fn has_own_viewport(&self) -> bool {
        self.own_viewport.is_some()
    }

    /// The viewport without the crop, kept inside the target.
    pub fn own_viewport(&self) -> Option<Viewport> {
        let mut viewport = self.own_viewport.clone()?;
        viewport.clamp_to_size(self.target.pixels);
        viewport.physical_size.cmpgt(UVec2::ZERO).all().then_some(viewport)
    }

    /// Takes in what has changed since the last frame: a viewport of the game's, or the target.
    fn update(&mut self, camera: &Camera, target: TargetSize) {
        if camera.viewport.as_ref().map(rect_of) != self.written {
            self.own_viewport = camera.viewport.clone();
        } else if let Some(own) = &mut self.own_viewport
            && target.scale_factor != self.target.scale_factor
        {
            // What Bevy would have done to it.
            let scale = |pixels: UVec2| {
                (pixels.as_vec2() * target.scale_factor / self.target.scale_factor).as_uvec2()
            };
            (own.physical_position, own.physical_size) =
                (scale(own.physical_position), scale(own.physical_size));
        }
        self.target = target;
    }
}

fn rect_of(viewport: &Viewport) -> URect {
    let min = viewport.physical_position;
    URect { min, max: min.saturating_add(viewport.physical_size) }
}

/// The largest size of that aspect within `area`.
pub(crate) fn fitted(area: Vec2, aspect: Option<f32>) -> Vec2 {
    aspect.map_or(area, |aspect| Vec2::new(area.y * aspect, area.x / aspect).min(area))
}

/// The pixels that the picture of `camera` has on `target`, or else on its own, once it is cropped as `framing` says.
pub(super) fn picture_size(
    world: &World,
    camera: Entity,
    target: Option<&RenderTarget>,
    framing: Framing,
) -> TargetSize {
    let measure = || {
        let entity = world.get_entity(camera).ok()?;
        let camera = entity.get::<Camera>()?;
        let target = TargetSize::in_world(world, camera, target.or(entity.get())?)?;
        let own_viewport = match entity.get::<Cropped>() {
            Some(cropped) if camera.viewport.as_ref().map(rect_of) == cropped.written => {
                cropped.own_viewport.clone()
            }
            _ => camera.viewport.clone(),
        };
        let uncropped =
            Cropped { own_viewport, own_output: camera.output_mode, written: None, target };
        let own_aspect = usable(entity.get::<LetterboxSettings>().map(|settings| settings.aspect));
        let framing = Framing { aspect: usable(framing.aspect), ..framing };
        Some(TargetSize {
            pixels: cropped_viewport(&uncropped, own_aspect, framing)?.physical_size,
            ..target
        })
    };
    // With no window, it is as large as Bevy's default one.
    measure().unwrap_or(TargetSize { pixels: UVec2::new(1280, 720), scale_factor: 1.0 })
}

fn usable(aspect: Option<f32>) -> Option<f32> {
    aspect.filter(|&aspect| usable_length(aspect) > 0.0)
}

fn cropped_viewport(
    cropped: &Cropped,
    own_aspect: Option<f32>,
    framing: Framing,
) -> Option<Viewport> {
    let whole = Viewport { physical_size: cropped.target.pixels, ..default() };
    let area = cropped.own_viewport().unwrap_or(whole);
    // A minimised window has no room for a viewport at all.
    area.physical_size.cmpgt(UVec2::ZERO).all().then(|| {
        let room = area.physical_size.as_vec2();
        let closed = fitted(room, framing.aspect.or(own_aspect));
        let size = closed.lerp(fitted(room, own_aspect), framing.opened.clamp(0.0, 1.0));
        let size = size.round().as_uvec2().clamp(UVec2::ONE, area.physical_size);
        Viewport {
            physical_position: area.physical_position + (area.physical_size - size) / 2,
            physical_size: size,
            depth: area.depth,
        }
    })
}

pub(crate) fn crop_cameras(
    mut commands: Commands,
    sizes: TargetSizes,
    mut cameras: Query<
        (
            Entity,
            &mut Camera,
            &RenderTarget,
            Option<&LetterboxSettings>,
            Option<&Framing>,
            Option<&mut Cropped>,
        ),
        Or<(With<LetterboxSettings>, With<Framing>, With<Cropped>)>,
    >,
) {
    for (entity, mut camera, target, settings, framing, mut existing) in &mut cameras {
        let own_aspect = usable(settings.map(|settings| settings.aspect));
        let mut framing = framing.copied().unwrap_or_default();
        framing.aspect = usable(framing.aspect);
        let target = sizes.of(&camera, target).filter(|_| own_aspect.or(framing.aspect).is_some());
        let Some(target) = target else {
            if let Some(mut cropped) = existing {
                let target = cropped.target;
                cropped.update(&camera, target);
                (camera.viewport, camera.output_mode) =
                    (cropped.own_viewport(), cropped.own_output);
                commands.entity(entity).try_remove::<Cropped>();
            }
            continue;
        };

        let mut fresh = None;
        let cropped = match &mut existing {
            Some(cropped) => cropped.bypass_change_detection(),
            None => fresh.insert(Cropped {
                own_viewport: None,
                own_output: camera.output_mode,
                written: None,
                target,
            }),
        };
        cropped.update(&camera, target);
        let viewport = cropped_viewport(cropped, own_aspect, framing);
        cropped.written = viewport.as_ref().map(rect_of);
        if camera.viewport.as_ref().map(rect_of) != cropped.written {
            camera.viewport = viewport;
        }
        // Bevy scales a viewport when the scale factor changes. Ours is already right.
        if let Some(info) = &mut camera.bypass_change_detection().computed.target_info {
            info.scale_factor = target.scale_factor;
        }
        if let Some(cropped) = fresh {
            if let CameraOutputMode::Write { clear_color, .. } = &mut camera.output_mode {
                *clear_color = ClearColorConfig::Custom(Color::BLACK);
            }
            commands.entity(entity).try_insert(cropped);
        }
    }
}

/// Undoes the crop in `copy`, a copy of the `Camera` of `source`.
pub(crate) fn uncrop_copy(source: EntityRef, copy: &mut Camera) {
    if let Some(cropped) = source.get::<Cropped>() {
        (copy.viewport, copy.output_mode) = (cropped.own_viewport(), cropped.own_output);
    }
}

/// Gives `to` the uncropped viewport and the clear colour of `from`, which a game may be changing.
pub(crate) fn follow_viewport(world: &mut World, from: Entity, to: Entity, fills_target: bool) {
    let Ok(source) = world.get_entity(from) else { return };
    let Some(mut original) = source.get::<Camera>().cloned() else { return };
    uncrop_copy(source, &mut original);
    original.viewport.take_if(|_| fills_target);
    let follower = world.get_entity_mut(to).ok();
    let parts = follower
        .and_then(|it| it.into_components_mut::<(&mut Camera, Option<&mut Cropped>)>().ok());
    let Some((mut camera, cropped)) = parts else { return };
    camera.bypass_change_detection().clear_color = original.clear_color;
    if let Some(mut cropped) = cropped {
        cropped.own_viewport = original.viewport;
    } else if camera.viewport.as_ref().map(rect_of) != original.viewport.as_ref().map(rect_of) {
        camera.viewport = original.viewport;
    }
}
