//! Presses, drags, clicks and the wheel, for the element that Bevy's picking finds under the pointer.

use bevy::{
    camera::NormalizedRenderTarget,
    ecs::system::SystemParam,
    picking::{
        hover::HoverMap,
        pointer::{PointerAction, PointerInput},
    },
    prelude::*,
    ui_widgets::{Activate, Button, Checkbox, ValueChange},
    window::PrimaryWindow,
};

use super::{
    element::{Drag, DragStep, Handlers, Press},
    focus::Focus,
};
use crate::editor::{
    authoring::Gesture,
    panels::shared::{Editor, Tooltip},
    viewfinder::notches,
};

/// Pixels that the pointer may wander in a click.
const DRAG_THRESHOLD: f32 = 3.0;

/// Seconds that the pointer rests before a tooltip shows.
const TOOLTIP_DELAY: f32 = 0.45;

#[derive(Resource, Default)]
pub(super) struct PointerState {
    pub hovered: Option<Entity>,
    pub held: Option<Held>,
    hovered_for: f32,
    /// Whether the last press may work a widget. Bevy's widgets answer to any button.
    works_widgets: bool,
    /// The widgets that were used in this frame, each with a slider's value.
    used: Vec<(Entity, Option<f32>)>,
}

/// A button that is down.
pub(super) struct Held {
    pub entity: Entity,
    press: Press,
    drag: Option<Drag>,
    has_dragged: bool,
    gesture: u64,
}

pub(super) fn note_activation(
    event: On<Activate>,
    ours: Query<(), With<Handlers>>,
    mut state: ResMut<PointerState>,
) {
    state.used.extend(ours.contains(event.entity).then_some((event.entity, None)));
}

pub(super) fn note_tick(
    event: On<ValueChange<bool>>,
    ours: Query<(), With<Handlers>>,
    mut state: ResMut<PointerState>,
) {
    state.used.extend(ours.contains(event.source).then_some((event.source, None)));
}

pub(super) fn note_slide(
    event: On<ValueChange<f32>>,
    ours: Query<(), With<Handlers>>,
    mut state: ResMut<PointerState>,
) {
    state.used.extend(ours.contains(event.source).then_some((event.source, Some(event.value))));
}

#[derive(SystemParam)]
pub(super) struct Elements<'w, 's> {
    handlers: Query<'w, 's, (&'static Handlers, &'static ComputedNode, &'static UiGlobalTransform)>,
    widgets: Query<'w, 's, (), Or<(With<Button>, With<Checkbox>)>>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Elements<'_, '_> {
    /// The handlers of `entity`, and then those of the elements round it.
    fn outward(&self, entity: Entity) -> impl Iterator<Item = (Entity, &Handlers)> {
        let lineage = [entity].into_iter().chain(self.parents.iter_ancestors(entity));
        lineage.filter_map(|entity| Some((entity, self.handlers.get(entity).ok()?.0)))
    }

    /// In editor pixels.
    fn area(&self, editor: &Editor, entity: Entity) -> Option<Rect> {
        let ((_, node, transform), layout) =
            (self.handlers.get(entity).ok()?, &editor.workspace.layout);
        let physical = layout.zoom * layout.scale_factor;
        Some(Rect::from_center_size(transform.translation / physical, node.size / physical))
    }

    fn click(&self, editor: &mut Editor, entity: Entity, point: Vec2) {
        if let Ok((Handlers { click: Some(click), .. }, ..)) = self.handlers.get(entity) {
            editor.workspace.input.anchor = self.area(editor, entity);
            click(editor, point);
            editor.workspace.input.anchor = None;
        }
    }
}

pub(super) fn handle(
    mut editor: Editor,
    mut state: ResMut<PointerState>,
    mut focus: ResMut<Focus>,
    mut inputs: MessageReader<PointerInput>,
    hovers: If<Res<HoverMap>>,
    elements: Elements,
    windows: Query<(), With<PrimaryWindow>>,
) {
    let (editor, state) = (&mut editor, &mut *state);
    if !editor.workspace.is_open {
        inputs.clear();
        (*state, editor.workspace.input.is_pressing, editor.controls.is_mid_gesture) =
            (default(), false, false);
        return;
    }
    let hits = hovers.values().flat_map(|hits| hits.keys());
    let hovered =
        hits.filter_map(|&hit| elements.outward(hit).next()).map(|(entity, _)| entity).next();
    let hovered = hovered.filter(|_| !editor.controls.is_piloting);
    if std::mem::replace(&mut state.hovered, hovered) != hovered {
        (state.hovered_for, editor.redraw.0) = (0.0, true);
    }
    for input in inputs.read() {
        let point = input.location.position / editor.workspace.layout.zoom;
        let is_ours = matches!(&input.location.target, NormalizedRenderTarget::Window(window) if windows.contains(window.entity()));
        if is_ours && point.is_finite() {
            editor.redraw.0 |=
                state.held.is_some() || !matches!(input.action, PointerAction::Move { .. });
            state.follow(editor, &mut focus, &elements, input.action, point);
        }
    }
    for (entity, value) in std::mem::take(&mut state.used) {
        match (value, elements.handlers.get(entity)) {
            _ if !state.works_widgets && focus.control != Some(entity) => {}
            (Some(value), Ok((Handlers { slide: Some(slide), .. }, ..))) => slide(editor, value),
            _ => elements.click(editor, entity, Vec2::ZERO),
        }
        editor.redraw.0 = true;
    }
    // An undo or a save in the middle of a drag would pull the sequence from under it.
    if state.held.as_ref().is_some_and(|held| held.drag.is_some()) && !editor.controls.is_piloting {
        let is_escape = editor.controls.presses.drain(..).any(|press| press.is(KeyCode::Escape));
        if is_escape {
            state.cancel(editor);
        }
    }
    editor.workspace.input.is_pressing = state.held.is_some();
    editor.controls.is_mid_gesture =
        state.held.is_some() || focus.typing.is_some() || editor.popup.0.is_some();
}

impl PointerState {
    fn follow(
        &mut self,
        editor: &mut Editor,
        focus: &mut Focus,
        elements: &Elements,
        action: PointerAction,
        point: Vec2,
    ) {
        match (action, &mut self.held) {
            (
                PointerAction::Move { .. },
                Some(Held { drag: Some(drag), press, has_dragged, gesture, .. }),
            ) => {
                *has_dragged |= point.distance(press.point) > DRAG_THRESHOLD;
                if *has_dragged {
                    drag(
                        editor,
                        DragStep {
                            from: press.point,
                            to: point,
                            gesture: Gesture::Replaces(*gesture),
                        },
                    );
                }
            }
            (PointerAction::Move { .. }, None) => {
                let hovered = self.hovered.and_then(|entity| elements.handlers.get(entity).ok());
                if let Some((Handlers { hover: Some(hover), .. }, ..)) = hovered {
                    hover(editor);
                }
            }
            (PointerAction::Press(button), None) => {
                self.press(editor, focus, elements, Press { button, point })
            }
            (PointerAction::Release(button), Some(held)) if held.press.button == button => {
                self.release(editor, focus, elements, point)
            }
            (PointerAction::Cancel, _) => self.cancel(editor),
            (PointerAction::Scroll { unit, x, y, .. }, _) => {
                let mut outward =
                    self.hovered.into_iter().flat_map(|entity| elements.outward(entity));
                if let Some(wheel) = outward.find_map(|(_, handlers)| handlers.wheel.as_ref()) {
                    wheel(editor, Vec2::new(notches(unit, x), notches(unit, y)), point);
                }
            }
            _ => {}
        }
    }

    fn press(&mut self, editor: &mut Editor, focus: &mut Focus, elements: &Elements, press: Press) {
        self.works_widgets = false;
        let Some((entity, handlers)) =
            self.hovered.and_then(|hovered| elements.outward(hovered).next())
        else {
            return;
        };
        // In the field that has the keyboard, Bevy places the caret. After a refusal, the click would hide the reason.
        if focus.typing.as_ref().is_some_and(|typing| typing.control == entity)
            || !focus.release(editor)
        {
            return;
        }
        self.works_widgets = press.button == PointerButton::Primary;
        let drag = handlers.press.as_ref().and_then(|begin| begin(editor, press));
        self.held = Some(Held {
            entity,
            press,
            drag,
            has_dragged: false,
            gesture: editor.controls.new_gesture(),
        });
    }

    fn release(
        &mut self,
        editor: &mut Editor,
        focus: &mut Focus,
        elements: &Elements,
        point: Vec2,
    ) {
        let Some(Held { entity, press, has_dragged, .. }) = self.held.take() else { return };
        if has_dragged || press.button == PointerButton::Secondary {
            editor.session.end_gesture();
        }
        editor.controls.is_piloting &= press.button != PointerButton::Secondary;
        let is_click =
            press.button == PointerButton::Primary && !has_dragged && self.hovered == Some(entity);
        match elements.handlers.get(entity) {
            _ if !is_click || elements.widgets.contains(entity) => {}
            Ok((Handlers { field: Some(_), .. }, ..)) => focus.control = Some(entity),
            _ => elements.click(editor, entity, point),
        }
    }

    /// Puts back what the drag had changed.
    fn cancel(&mut self, editor: &mut Editor) {
        if let Some(held) = self.held.take() {
            editor.session.cancel_gesture(held.gesture);
            editor.controls.is_piloting &= held.press.button != PointerButton::Secondary;
            editor.redraw.0 = true;
        }
    }
}

pub(super) fn show_tooltip(
    mut editor: Editor,
    mut state: ResMut<PointerState>,
    elements: Elements,
    time: Res<Time<Real>>,
) {
    state.hovered_for =
        if state.held.is_some() { 0.0 } else { state.hovered_for + time.delta_secs() };
    let is_due = state.hovered_for >= TOOLTIP_DELAY && !editor.workspace.input.is_typing;
    let tooltip = state.hovered.filter(|_| is_due).and_then(|entity| {
        let (text, shortcut) = elements.handlers.get(entity).ok()?.0.tip.clone()?;
        Some(Tooltip { owner: elements.area(&editor, entity)?, text, shortcut })
    });
    if editor.workspace.input.tooltip != tooltip {
        (editor.workspace.input.tooltip, editor.redraw.0) = (tooltip, true);
    }
}
