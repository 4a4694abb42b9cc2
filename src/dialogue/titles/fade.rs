//! Drawing the fade, just under the titles.

use bevy::{picking::Pickable, prelude::*};

use super::TitlesConfig;
use crate::{camera::InPicture, playback::screen::DirectorState, tracks::ScreenFade};

#[derive(Component)]
pub(super) struct FadeCover {
    /// With none, it is drawn wherever the game's own UI is.
    camera: Option<Entity>,
}

pub(super) fn draw(
    mut commands: Commands,
    fade: If<Res<ScreenFade>>,
    state: If<Res<DirectorState>>,
    config: Res<TitlesConfig>,
    mut covers: Query<(Entity, &FadeCover, &mut BackgroundColor)>,
) {
    let (is_covered, mut is_drawn) = (fade.color.alpha > 0.0, false);
    for (entity, cover, mut color) in &mut covers {
        if is_covered && cover.camera == state.camera {
            color.set_if_neq(BackgroundColor(fade.color.into()));
            is_drawn = true;
        } else {
            commands.entity(entity).try_despawn();
        }
    }
    if is_covered && !is_drawn {
        let mut cover = commands.spawn((
            Name::new("Fade"),
            FadeCover { camera: state.camera },
            super::whole_picture(),
            BackgroundColor(fade.color.into()),
            GlobalZIndex(config.z_index.saturating_sub(1)),
            Pickable::IGNORE,
        ));
        if let Some(camera) = state.camera {
            cover.insert((UiTargetCamera(camera), InPicture));
        }
    }
}
