//! Real UI layout and picking with no window or renderer.

use bevy::{
    camera::{CameraPlugin, CameraUpdateSystems, RenderTarget, RenderTargetInfo},
    image::TextureAtlasPlugin,
    input::InputPlugin,
    mesh::MeshPlugin,
    prelude::*,
    text::TextPlugin,
    ui::UiPlugin,
    window::ExitCondition,
};

use super::Game;

pub fn plugin(app: &mut App) {
    let window =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    app.add_plugins((
        InputPlugin,
        window,
        ImagePlugin::default(),
        TextureAtlasPlugin,
        MeshPlugin,
        CameraPlugin,
    ))
    .add_plugins((TextPlugin, UiPlugin, DefaultPickingPlugins))
    .add_systems(PostUpdate, measure_targets.in_set(CameraUpdateSystems));
}

/// The part of the renderer's `camera_system` that layout needs.
fn measure_targets(
    mut cameras: Query<(&mut Camera, &RenderTarget)>,
    window: Single<&Window>,
    images: Res<Assets<Image>>,
) {
    for (mut camera, target) in &mut cameras {
        let (physical_size, scale_factor) = match target {
            RenderTarget::Image(target) => {
                (images.get(&target.handle).expect("a live image").size(), target.scale_factor)
            }
            _ => (window.physical_size(), window.scale_factor()),
        };
        camera.bypass_change_detection().computed.target_info =
            Some(RenderTargetInfo { physical_size, scale_factor });
    }
}

impl Game {
    /// A node's rectangle in its camera's viewport, in physical pixels.
    pub fn rect(&self, node: Entity) -> Rect {
        Rect::from_center_size(
            self.get::<UiGlobalTransform>(node).translation,
            self.get::<ComputedNode>(node).size,
        )
    }

    /// The camera that draws a node.
    pub fn ui_camera(&self, node: Entity) -> Entity {
        self.get::<ComputedUiTargetCamera>(node).get().expect("the node has a camera")
    }

    /// The text node that says exactly `text`.
    pub fn text_node(&mut self, text: &str) -> Option<Entity> {
        self.all::<Text>().into_iter().find(|&node| self.get::<Text>(node).0 == text)
    }
}
