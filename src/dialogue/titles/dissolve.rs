//! Drawing the other shot of a dissolve, under the fade.

use bevy::{picking::Pickable, prelude::*};

use super::{TitlesConfig, whole_picture};
use crate::{
    camera::{InPicture, ScreenDissolve},
    playback::screen::DirectorState,
};

#[derive(Component)]
pub(super) struct OtherShot;

pub(super) fn draw(
    mut commands: Commands,
    dissolve: If<Res<ScreenDissolve>>,
    state: If<Res<DirectorState>>,
    config: Res<TitlesConfig>,
    nodes: Query<Entity, With<OtherShot>>,
) {
    let Some(((image, area), camera)) = dissolve.picture.clone().zip(state.camera) else {
        return nodes.iter().for_each(|node| commands.entity(node).try_despawn());
    };
    let picture = ImageNode::new(image)
        .with_rect(area)
        .with_mode(NodeImageMode::Stretch)
        .with_color(Color::WHITE.with_alpha(dissolve.opacity));
    let z_index = GlobalZIndex(config.z_index.saturating_sub(2));
    let node = nodes.iter().next().unwrap_or_else(|| {
        commands
            .spawn((
                Name::new("Dissolve"),
                OtherShot,
                whole_picture(),
                z_index,
                Pickable::IGNORE,
                InPicture,
            ))
            .id()
    });
    commands.entity(node).try_insert((picture, UiTargetCamera(camera)));
}
