//! Drawing captions, choices and fades, and reading the player's answers.

mod choices;
mod controls;
mod dissolve;
mod fade;
mod font;
mod overlay;
mod skip_prompt;

pub use controls::DialogueControls;
#[cfg_attr(not(feature = "export"), allow(unused_imports))]
pub(crate) use font::{BundledFont, INTER};
pub use skip_prompt::HoldToSkip;

use bevy::{prelude::*, ui::UiSystems};

use crate::{
    base::schedules::{FollowStep, PlayerInputSystems},
    camera::DrawsDissolves,
    sequence::TextAnchor,
};

/// Draws titles and subtitles ([`ActiveTexts`](crate::ActiveTexts)), choices, fades and dissolves. They appear inside
/// the picture of the cutscene's camera, or of the game's.
///
/// It needs [`DirectorPlugin`](crate::DirectorPlugin), and is safe to add twice.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// App::new().add_plugins((DefaultPlugins, DirectorPlugin, TitlesPlugin)).run();
/// ```
pub struct TitlesPlugin;

impl Plugin for TitlesPlugin {
    fn build(&self, app: &mut App) {
        if app.world().contains_resource::<BundledFont>() {
            return;
        }
        app.register_type::<TitlesConfig>()
            .register_type::<TitleOverlayRoot>()
            .register_type::<TitleAnchorZone>()
            .init_resource::<TitlesConfig>()
            .init_resource::<BundledFont>()
            .init_resource::<DialogueControls>()
            .init_resource::<DrawsDissolves>()
            .init_resource::<choices::ChoiceMenu>()
            .init_resource::<skip_prompt::SkipPrompt>()
            .add_systems(PreStartup, font::load)
            .add_systems(
                Update,
                (controls::continue_lines, choices::answer, skip_prompt::listen)
                    .chain()
                    .in_set(PlayerInputSystems),
            )
            .add_systems(
                PostUpdate,
                (
                    fade::draw,
                    dissolve::draw,
                    choices::draw,
                    skip_prompt::draw,
                    overlay::keep_nodes,
                    overlay::style_nodes,
                )
                    .chain()
                    .in_set(FollowStep::Titles)
                    .before(UiSystems::Prepare)
                    .before(UiSystems::Stack)
                    .before(bevy::text::detect_text_needs_rerender)
                    .before(bevy::camera::visibility::VisibilitySystems::VisibilityPropagate),
            );
    }

    fn is_unique(&self) -> bool {
        false
    }
}

fn whole_picture() -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        ..default()
    }
}

/// How titles are drawn. Sizes are pixels in a window 720 high.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn use_own_font(mut config: ResMut<TitlesConfig>, assets: Res<AssetServer>) {
///     config.font = Some(assets.load("fonts/captions.otf"));
/// }
/// ```
#[derive(Resource, Reflect, Clone, Debug)]
#[reflect(Resource, Default)]
pub struct TitlesConfig {
    /// Default: `None`, the bundled Inter, which covers Latin, Greek and Cyrillic.
    pub font: Option<Handle<Font>>,
    /// The `GlobalZIndex` of titles while they are not [over the UI](Self::over_ui), with fades just under it. Default: -500.
    pub z_index: i32,
    /// Whether captions and choices are drawn over all of the game's UI, except while the game's clock is paused, so that a
    /// pause menu covers them. Fades stay under it. Default: true.
    pub over_ui: bool,
    /// From the top of the picture to `TopCenter` text, in percent of its height. Default: 8.
    pub top_offset_percent: f32,
    /// From the bottom of the picture to `LowerThird` text, in percent of its height. Default: 10.
    pub lower_third_offset_percent: f32,
    /// Pixels between text and the edge of its background. Default: 8.
    pub background_padding: f32,
    /// Pixels from text to its shadow. Default: (2, 2).
    pub shadow_offset: Vec2,
    /// Whether sizes grow with the window, so that every screen shows the same. Default: true.
    pub scale_with_window: bool,
}

impl Default for TitlesConfig {
    fn default() -> Self {
        Self {
            font: None,
            z_index: -500,
            over_ui: true,
            top_offset_percent: 8.0,
            lower_third_offset_percent: 10.0,
            background_padding: 8.0,
            shadow_offset: Vec2::splat(2.0),
            scale_with_window: true,
        }
    }
}

/// The top node of the overlay. It exists only while text shows.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component)]
pub struct TitleOverlayRoot;

/// One of the three containers under [`TitleOverlayRoot`].
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
pub struct TitleAnchorZone(pub TextAnchor);
