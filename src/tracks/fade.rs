//! Fades to and from a colour.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    base::schedules::{DirectorSchedule, TickStep},
    playback::{ActiveClips, AddTrackKind, screen::BlendHome},
    timeline::kind::TrackKind,
};

/// Fades the picture to or from a colour. The clip's fades say how much of the picture shows. `TitlesPlugin` draws it.
///
/// A fade from black is a clip whose `fade_out` is its duration.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{prelude::*, tracks::Fade};
/// let from_black = Track::of().clip(0.0, 2.0, Fade::to(Color::BLACK)).fades(0.0, 2.0).build();
/// assert_eq!(from_black.clips[0].weight_at(1.0), 0.5);
/// ```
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
        .add_systems(DirectorSchedule::Tick, cover.in_set(TickStep::Read));
}

fn cover(
    home: Res<BlendHome>,
    fades: Res<ActiveClips<Fade>>,
    mut screen: ResMut<ScreenFade>,
    mut of_cutscene: Local<Vec4>,
) {
    // Premultiplied, so that laying one over another is a plain mix.
    let of_takes = |has_camera: bool| {
        fades.iter().filter(|fade| fade.has_camera == has_camera).fold(Vec4::ZERO, |under, fade| {
            let color = fade.data.color.to_linear();
            under.lerp(color.to_vec3().extend(1.0), (color.alpha * fade.weight).clamp(0.0, 1.0))
        })
    };
    let above = if home.remaining > 0.0 {
        *of_cutscene * home.remaining
    } else {
        *of_cutscene = of_takes(true);
        *of_cutscene
    };
    let all = above + of_takes(false) * (1.0 - above.w);
    let color = if all.w > 0.0 {
        LinearRgba::from_vec3(all.xyz() / all.w).with_alpha(all.w)
    } else {
        LinearRgba::NONE
    };
    screen.set_if_neq(ScreenFade { color });
}
