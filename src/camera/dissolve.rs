//! The second camera of a dissolve.

use bevy::{
    camera::{CameraOutputMode, RenderTarget},
    post_process::{
        dof::DepthOfField,
        effect_stack::{ChromaticAberration, LensDistortion, Vignette},
    },
    prelude::*,
    render::render_resource::TextureFormat,
};

use super::{
    CameraHandoff, TargetSizes, appearance::CameraCopy, backstage::Backstage,
    borrowed::BorrowedCamera, letterbox::LetterboxSettings,
};
use crate::{base::lend::Lendable, sequence::eval::CameraPose};

/// The other shot of a [`Dissolve`](crate::tracks::Dissolve) in this frame. `TitlesPlugin` draws it over the picture.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ScreenDissolve {
    /// Where its camera is. `None` outside a dissolve.
    pub pose: Option<CameraPose>,
    /// How much of the picture it is, from 0 to 1.
    pub opacity: f32,
    /// The image that it is rendered to, and the pixels of that which it fills. `None` without `TitlesPlugin`.
    pub picture: Option<(Handle<Image>, Rect)>,
    /// Whether that shot has only just become the other one.
    pub(crate) is_cut: bool,
}

/// Present when something draws the other shot, so that it is worth rendering.
#[derive(Resource, Default)]
pub(crate) struct DrawsDissolves;

#[derive(Component)]
#[require(Backstage)]
pub(super) struct DissolveCamera;

pub(super) struct SecondCamera {
    copy: CameraCopy,
    borrowed: BorrowedCamera,
    image: Handle<Image>,
    size: UVec2,
}

pub(super) fn is_needed(
    dissolve: Res<ScreenDissolve>,
    is_drawn: Option<Res<DrawsDissolves>>,
    cameras: Query<(), With<DissolveCamera>>,
) -> bool {
    (dissolve.pose.is_some() && is_drawn.is_some()) || !cameras.is_empty()
}

pub(super) fn render_other_shot(world: &mut World, mut second: Local<Option<SecondCamera>>) {
    if !film(world, &mut second)
        && let Some(second) = second.take()
    {
        _ = world.try_despawn(second.copy.camera);
    }
}

/// Says whether there is a dissolve to film, and a camera to film it like.
fn film(world: &mut World, second: &mut Option<SecondCamera>) -> bool {
    fn size_of(
        In(camera): In<Entity>,
        cameras: Query<(&Camera, &RenderTarget)>,
        sizes: TargetSizes,
    ) -> Option<UVec2> {
        let (camera, target) = cameras.get(camera).ok()?;
        Some(sizes.of(camera, target)?.pixels).filter(|size| size.min_element() > 0)
    }
    let ScreenDissolve { pose, is_cut, .. } = *world.resource();
    let handoff = world.resource::<Lendable<CameraHandoff>>();
    let Some((pose, filming)) = pose.zip(handoff.filming()) else { return false };
    let lens = pose.lens.or(handoff.own_lens(world));
    let like =
        handoff.gameplay().filter(|_| handoff.spawned_camera() == Some(filming)).unwrap_or(filming);
    let Ok(Some(size)) = world.run_system_cached_with(size_of, filming) else { return false };

    if let Some(old) =
        second.take_if(|it| it.size != size || world.get_entity(it.copy.camera).is_err())
    {
        _ = world.try_despawn(old.copy.camera);
    }
    if second.is_none() {
        let image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        let Some(mut images) = world.get_resource_mut::<Assets<Image>>() else { return false };
        let image = images.add(image);
        let copy = CameraCopy::spawn(world, Some(like), DissolveCamera);
        (world.entity_mut(copy.camera).insert(RenderTarget::from(image.clone()))).remove::<(
            LetterboxSettings,
            DepthOfField,
            Vignette,
            LensDistortion,
            ChromaticAberration,
        )>();
        *second = Some(SecondCamera {
            borrowed: BorrowedCamera::begin(world, copy.camera),
            copy,
            image,
            size,
        });
    }
    let Some(SecondCamera { copy, borrowed, image, .. }) = second else { return false };
    let Some(Camera { viewport, order, is_active, .. }) = world.get(filming).cloned() else {
        return false;
    };
    let (corner, extent) = viewport
        .as_ref()
        .map_or((UVec2::ZERO, size), |it| (it.physical_position, it.physical_size));
    let Some(mut camera) = world.get_mut::<Camera>(copy.camera) else {
        error_once!("the camera that films a dissolve has lost its `Camera`");
        return false;
    };
    // Before the filming camera, whose UI shows it.
    (camera.viewport, camera.order, camera.is_active) =
        (viewport, order.saturating_sub(1), is_active);
    camera.output_mode = CameraOutputMode::default();
    borrowed.write(world, &pose.with_lens(lens), default(), is_cut);
    let area = URect::from_corners(corner, corner + extent).as_rect();
    world.resource_mut::<ScreenDissolve>().picture = Some((image.clone(), area));
    true
}
