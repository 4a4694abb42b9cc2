//! Holding a button to skip the cutscene.

use bevy::prelude::*;

use super::{
    controls::Devices,
    overlay::{Lettering, Look},
    whole_picture,
};
use crate::playback::{DirectorCommands, screen::DirectorState};

/// Seconds that the prompt stays after the last press.
const LINGERS: f32 = 2.0;

/// Lets the player skip any cutscene by holding a button. Any press shows a prompt, which fills while it is held.
///
/// It goes on any one entity, and needs `TitlesPlugin`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::titles::HoldToSkip;
/// fn setup(mut commands: Commands) {
///     commands.spawn(HoldToSkip::default());
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HoldToSkip {
    /// Default: Escape.
    pub key: KeyCode,
    /// Default: `East`.
    pub button: GamepadButton,
    /// Seconds of real time that it must be held. Default: 1.
    pub secs: f32,
    /// What the prompt says. Default: "Hold Esc to skip".
    pub label: String,
}

impl Default for HoldToSkip {
    fn default() -> Self {
        Self::new(KeyCode::Escape, "Hold Esc to skip")
    }
}

impl HoldToSkip {
    /// A prompt for another key, or in another language.
    pub fn new(key: KeyCode, label: impl Into<String>) -> Self {
        Self { key, button: GamepadButton::East, secs: 1.0, label: label.into() }
    }
}

#[derive(Resource, Default)]
pub(super) struct SkipPrompt {
    /// The share of the time that the button has been held for. `None` until it is pressed anew.
    progress: Option<f32>,
    /// Seconds for which it still shows.
    lingers: f32,
    shown: Option<(Look, String, Entity)>,
}

#[derive(Component)]
pub(super) struct Bar;

pub(super) fn listen(
    mut commands: Commands,
    settings: Query<&HoldToSkip>,
    devices: Devices,
    state: If<Res<DirectorState>>,
    time: If<Res<Time<Real>>>,
    mut prompt: ResMut<SkipPrompt>,
) {
    let Some(hold) =
        settings.iter().next().filter(|_| state.take.is_some() && devices.are_players())
    else {
        return (prompt.progress, prompt.lingers) = (None, 0.0);
    };
    let is_held = devices.keys.as_ref().is_some_and(|keys| keys.pressed(hold.key))
        || devices.gamepads.iter().any(|pad| pad.pressed(hold.button));
    let is_any_pressed =
        devices.keys.as_ref().is_some_and(|keys| keys.get_just_pressed().len() > 0)
            || devices.gamepads.iter().any(|pad| pad.get_just_pressed().next().is_some())
            || devices.just_clicked();
    prompt.progress = match prompt.progress.filter(|_| is_held) {
        Some(share) => Some(share + time.delta_secs() / hold.secs.max(1e-3)),
        None => devices.just_pressed(&[hold.key], Some(hold.button)).then_some(0.0),
    };
    prompt.lingers = if is_any_pressed || prompt.progress.is_some() {
        LINGERS
    } else {
        prompt.lingers - time.delta_secs()
    };
    if prompt.progress.take_if(|share| *share >= 1.0).is_some() {
        prompt.lingers = 0.0;
        commands.skip_sequence();
    }
}

pub(super) fn draw(
    mut commands: Commands,
    settings: Query<&HoldToSkip>,
    lettering: Lettering,
    mut prompt: ResMut<SkipPrompt>,
    mut bars: Query<&mut Node, With<Bar>>,
) {
    let wanted = settings
        .iter()
        .next()
        .filter(|_| prompt.lingers > 0.0)
        .map(|hold| (lettering.look(), &hold.label));
    if prompt.shown.as_ref().map(|(look, label, _)| (look, label))
        != wanted.as_ref().map(|(look, label)| (look, *label))
    {
        prompt.shown.take().into_iter().for_each(|(.., root)| commands.entity(root).try_despawn());
        prompt.shown = wanted.map(|(look, label)| {
            let root = spawn(&mut commands, label, &look);
            (look, label.clone(), root)
        });
    }
    for bar in &mut bars {
        bar.map_unchanged(|bar| &mut bar.width)
            .set_if_neq(percent(100.0 * prompt.progress.unwrap_or(0.0)));
    }
}

fn spawn(commands: &mut Commands, label: &str, look: &Look) -> Entity {
    let pixels = |size: f32| px(size * look.scale);
    let corner = Node {
        justify_content: JustifyContent::End,
        align_items: AlignItems::Start,
        padding: UiRect::all(pixels(24.0)),
        ..whole_picture()
    };
    let root = look.spawn_root(commands, "Skip prompt", corner);
    let plate = Node {
        flex_direction: FlexDirection::Column,
        row_gap: pixels(6.0),
        padding: UiRect::axes(pixels(14.0), pixels(9.0)),
        border_radius: BorderRadius::all(pixels(4.0)),
        ..default()
    };
    let strip = |width: f32, color: Color| {
        (
            Node { width: percent(width), height: pixels(3.0), ..default() },
            BackgroundColor(color),
            Pickable::IGNORE,
        )
    };
    commands.spawn((
        (plate, BackgroundColor(Color::BLACK.with_alpha(0.6)), Pickable::IGNORE, ChildOf(root)),
        children![
            (Text::new(label), look.font(17.0 * look.subtitle_scale), Pickable::IGNORE),
            (
                strip(100.0, Color::WHITE.with_alpha(0.15)),
                children![(Bar, strip(0.0, Color::WHITE))]
            ),
        ],
    ));
    root
}
