//! The list of options, for keys, pointer and gamepad.

use bevy::{ecs::system::SystemParam, prelude::*, ui::FocusPolicy};

use super::{
    controls::{Devices, DialogueControls},
    overlay::{Lettering, Look},
    whole_picture,
};
use crate::{
    dialogue::{ActiveChoice, ActiveChoices},
    playback::TakeCommands,
};

const FONT_SIZE: f32 = 24.0;
const PLATE: Color = Color::srgba(0.02, 0.02, 0.04, 0.72);
const MARKED_PLATE: Color = Color::srgba(0.96, 0.94, 0.88, 0.96);
const MARKED_INK: Color = Color::srgb(0.06, 0.05, 0.05);

/// How far a stick must be pushed to move the mark.
const PUSHED: f32 = 0.6;

/// Seconds without a press that a new list needs before it takes an answer, so that hurrying through lines chooses nothing.
const DEAF: f32 = 0.3;
const NUMBER_KEYS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

/// The list that is on screen.
#[derive(Resource, Default)]
pub(super) struct ChoiceMenu {
    shown: Option<(ActiveChoice, Look, Entity)>,
    /// The place in the list of the option that a confirming key takes.
    marked: usize,
    stick: isize,
    /// Seconds for which it still ignores a press.
    deaf_for: f32,
}

/// The strip that shows how much time is left.
#[derive(Component)]
pub(super) struct TimeLeft;

/// The row at this place in the list.
#[derive(Component)]
pub(super) struct OptionRow(usize);

pub(super) fn answer(
    mut commands: Commands,
    mut menu: ResMut<ChoiceMenu>,
    controls: Res<DialogueControls>,
    rows: Query<(&OptionRow, Ref<Interaction>)>,
    devices: Devices,
    time: Option<Res<Time<Real>>>,
) {
    let ChoiceMenu { shown, marked, stick, deaf_for } = &mut *menu;
    let tilt: f32 = devices.gamepads.iter().map(|pad| pad.left_stick().y).sum();
    let pushed = if tilt.abs() > PUSHED { -tilt.signum() as isize } else { 0 };
    let flick = if std::mem::replace(stick, pushed) == pushed { 0 } else { pushed };
    let Some((choice, ..)) =
        shown.as_ref().filter(|(it, ..)| it.can_be_answered && devices.are_players())
    else {
        return;
    };
    let down =
        devices.just_pressed(&[KeyCode::ArrowDown, KeyCode::KeyS], Some(GamepadButton::DPadDown));
    let up = devices.just_pressed(&[KeyCode::ArrowUp, KeyCode::KeyW], Some(GamepadButton::DPadUp));
    let step = isize::from(down) - isize::from(up) + flick;
    *marked = (*marked as isize + step).rem_euclid(choice.options.len() as isize) as usize;
    let mut taken = NUMBER_KEYS.iter().position(|&key| devices.just_pressed(&[key], None));
    for (row, interaction) in
        rows.iter().filter(|(_, it)| it.is_changed() && **it != Interaction::None)
    {
        *marked = row.0;
        taken = taken.or((*interaction == Interaction::Pressed).then_some(row.0));
    }
    let confirmed = devices.just_pressed(&controls.keys, Some(controls.button)).then_some(*marked);
    *deaf_for -= time.map_or(DEAF, |it| it.delta_secs());
    if *deaf_for > 0.0 {
        let is_hurrying = taken.or(confirmed).is_some() || devices.just_clicked();
        return *deaf_for = if is_hurrying { DEAF } else { *deaf_for };
    }
    if let Some(option) = taken.or(confirmed).and_then(|place| choice.options.get(place)) {
        _ = commands.get_entity(choice.take).map(|mut take| _ = take.choose_option(option.index));
    }
}

#[derive(SystemParam)]
pub(super) struct MenuNodes<'w, 's> {
    rows: Query<'w, 's, (&'static OptionRow, &'static mut BackgroundColor, &'static Children)>,
    inks: Query<'w, 's, &'static mut TextColor>,
    strips: Query<'w, 's, &'static mut Node, With<TimeLeft>>,
}

pub(super) fn draw(
    mut commands: Commands,
    offered: If<Res<ActiveChoices>>,
    controls: Res<DialogueControls>,
    lettering: Lettering,
    mut menu: ResMut<ChoiceMenu>,
    nodes: MenuNodes,
) {
    let MenuNodes { mut rows, mut inks, mut strips } = nodes;
    let wanted = offered
        .choices
        .last()
        .filter(|_| controls.offers_choices)
        .map(|choice| (choice, lettering.look()));
    let is_shown = |(choice, look, root): &(ActiveChoice, Look, Entity)| {
        let is_same = |now: &ActiveChoice| {
            (now.take, &now.name, &now.options, now.can_be_answered, now.time_left.is_some())
                == (
                    choice.take,
                    &choice.name,
                    &choice.options,
                    choice.can_be_answered,
                    choice.time_left.is_some(),
                )
        };
        wanted.as_ref().is_some_and(|(now, new_look)| is_same(now) && new_look == look)
            && commands.get_spawned_entity(*root).is_ok()
    };
    if let Some(left) = wanted.as_ref().and_then(|(choice, _)| choice.time_left) {
        strips.iter_mut().for_each(|mut strip| strip.width = percent(100.0 * left));
    }
    if !menu.shown.as_ref().is_some_and(is_shown) {
        let old = menu.shown.take().inspect(|(.., root)| commands.entity(*root).try_despawn());
        let Some((choice, look)) = wanted else { return };
        // A new size or language keeps the mark where it is.
        let indices =
            |choice: &ActiveChoice| choice.options.iter().map(|it| it.index).collect::<Vec<_>>();
        if old.is_none_or(|(old, ..)| old.take != choice.take || indices(&old) != indices(choice)) {
            (menu.marked, menu.deaf_for) = (0, DEAF);
        }
        let root = spawn(&mut commands, choice, &look, menu.marked);
        menu.shown = Some((choice.clone(), look, root));
    }
    for (row, mut plate, words) in &mut rows {
        let (fill, ink) = colors(row.0 == menu.marked);
        plate.set_if_neq(fill);
        words.iter().for_each(|word| _ = inks.get_mut(word).map(|mut now| now.set_if_neq(ink)));
    }
}

fn colors(is_marked: bool) -> (BackgroundColor, TextColor) {
    if is_marked {
        (MARKED_PLATE.into(), MARKED_INK.into())
    } else {
        (PLATE.into(), Color::WHITE.into())
    }
}

fn spawn(commands: &mut Commands, choice: &ActiveChoice, look: &Look, marked: usize) -> Entity {
    let pixels = |size: f32| px(size * look.scale);
    let area = Node {
        justify_content: JustifyContent::End,
        align_items: AlignItems::Center,
        padding: UiRect::right(percent(6)),
        ..whole_picture()
    };
    let root = look.spawn_root(commands, "Choice", area);
    let list = Node {
        flex_direction: FlexDirection::Column,
        row_gap: pixels(6.0),
        min_width: percent(22),
        max_width: percent(45),
        ..default()
    };
    let list = commands.spawn((list, Pickable::IGNORE, ChildOf(root))).id();
    for (place, option) in choice.options.iter().enumerate() {
        let (plate, ink) = colors(place == marked);
        let row = Node {
            column_gap: pixels(14.0),
            align_items: AlignItems::Baseline,
            padding: UiRect::axes(pixels(16.0), pixels(9.0)),
            border_radius: BorderRadius::all(pixels(4.0)),
            ..default()
        };
        let words = |text: String, size: f32| {
            (Text(text), look.font(size * look.subtitle_scale), ink, Pickable::IGNORE)
        };
        commands.spawn((
            (
                OptionRow(place),
                Interaction::None,
                FocusPolicy::Block,
                AccessibleLabel::new(&option.text),
            ),
            (row, plate, ChildOf(list)),
            children![
                words((place + 1).to_string(), FONT_SIZE * 0.7),
                words(option.text.clone(), FONT_SIZE)
            ],
        ));
    }
    if let Some(left) = choice.time_left {
        let strip = Node { width: percent(100.0 * left), height: pixels(4.0), ..default() };
        commands.spawn((
            TimeLeft,
            strip,
            BackgroundColor(MARKED_PLATE),
            Pickable::IGNORE,
            ChildOf(list),
        ));
    }
    root
}
