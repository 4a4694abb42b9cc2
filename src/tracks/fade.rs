//! Fades to and from a colour.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{ActiveClips, AddTrackKind, TrackKind, TrackSystems};
use crate::player::Timeline;

/// Covers the picture with a colour, by the clip's weight.
///
/// A fade from black is a clip whose `fade_out` is its duration.
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Fade {
    /// Default: black.
    pub color: Color,
}

impl Default for Fade {
    fn default() -> Self {
        Self::to(Color::srgb(0.0, 0.0, 0.0))
    }
}

impl Fade {
    /// A fade to `color`.
    pub fn to(color: impl Into<Color>) -> Self {
        Self { color: color.into() }
    }
}

impl TrackKind for Fade {
    const NAME: &'static str = "Fade";

    fn fault(&self) -> Option<String> {
        (!self.color.to_linear().to_vec4().is_finite()).then(|| "the colour is not finite".into())
    }
}

/// What covers the picture in this frame. `TitlesPlugin` draws it, under the titles.
///
/// It lifts on the way home, so the screen is never left covered.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct ScreenFade {
    /// All the active fades, laid over each other. Default: clear.
    pub color: LinearRgba,
}

impl Default for ScreenFade {
    fn default() -> Self {
        Self { color: LinearRgba::NONE }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_track_kind::<Fade>()
        .init_resource::<ScreenFade>()
        .add_systems(PostUpdate, cover.in_set(TrackSystems::Read));
}

fn cover(
    timeline: Res<Timeline>,
    fades: Res<ActiveClips<Fade>>,
    mut screen: ResMut<ScreenFade>,
    mut last: Local<Vec4>,
) {
    if timeline.current.is_some() {
        // Premultiplied, so that laying one over another is a plain mix.
        *last = fades.iter().fold(Vec4::ZERO, |under, fade| {
            let color = fade.data.color.to_linear();
            under.lerp(color.to_vec3().extend(1.0), (color.alpha * fade.weight).clamp(0.0, 1.0))
        });
    } else if timeline.linger == 0.0 {
        *last = Vec4::ZERO;
    }
    let alpha = last.w * if timeline.current.is_some() { 1.0 } else { timeline.linger };
    let color = if alpha > 0.0 {
        LinearRgba::from_vec3(last.xyz() / last.w).with_alpha(alpha)
    } else {
        LinearRgba::NONE
    };
    screen.set_if_neq(ScreenFade { color });
}
