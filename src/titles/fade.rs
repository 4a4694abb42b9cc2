//! Drawing the fade, just under the titles.

use bevy::{picking::Pickable, prelude::*};

use super::TitlesConfig;
use crate::{DirectorState, tracks::ScreenFade};

#[derive(Component)]
pub(super) struct FadeCover;

pub(super) fn draw(
    mut commands: Commands,
    (fade, state, config): (If<Res<ScreenFade>>, If<Res<DirectorState>>, Res<TitlesConfig>),
    mut covers: Query<(Entity, &UiTargetCamera, &mut BackgroundColor), With<FadeCover>>,
) {
    let camera = state.camera.filter(|_| fade.color.alpha > 0.0);
    let mut is_drawn = false;
    for (cover, target, mut color) in &mut covers {
        if Some(target.0) == camera {
            color.set_if_neq(BackgroundColor(fade.color.into()));
            is_drawn = true;
        } else {
            commands.entity(cover).try_despawn();
        }
    }
    if let Some(camera) = camera.filter(|_| !is_drawn) {
        commands.spawn((
            Name::new("Fade"),
            FadeCover,
            Node {
                position_type: PositionType::Absolute,
                width: percent(100),
                height: percent(100),
                ..default()
            },
            BackgroundColor(fade.color.into()),
            GlobalZIndex(config.z_index.saturating_sub(1)),
            UiTargetCamera(camera),
            Pickable::IGNORE,
        ));
    }
}
