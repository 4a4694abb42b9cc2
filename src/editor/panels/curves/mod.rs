//! The curve view: each keyed number of the selected shot or clip, with x, y and z together.

mod graph;
mod plot;

use std::ops::Range;

use bevy::prelude::*;

use self::graph::{Graph, axis_of};
use super::{
    actions::selection::add_key,
    ruler,
    shared::{Editor, Page, eases::PRESETS, layout::rect},
    ui::{
        AddPanel, Element, Icon, Panel,
        theme::{self, PAD},
        widgets::{self, ButtonState, bare_button, filling, muted, scroll_view, text_button},
    },
};
use crate::editor::authoring::{Edit, curves::Curve};

/// Pixels at the top of the view, for its buttons.
const STRIP_HEIGHT: f32 = 32.0;

pub(super) fn plugin(app: &mut App) {
    app.add_panel::<Curves>();
}

#[derive(Resource, Default)]
struct Curves {
    /// The name of the curve that was chosen.
    chosen: &'static str,
    /// The scale that was last drawn. It stands still under a drag.
    values: Option<Range<f32>>,
}

impl Panel for Curves {
    const LAYER: i32 = 5;

    fn view(&mut self, editor: &mut Editor) -> Vec<Element> {
        if !editor.shows(Page::Curves) {
            return Vec::new();
        }
        let (layout, curves) = (&editor.workspace.layout, graph::curves(editor));
        let background = Element::block(layout.tracks, theme::WELL)
            .named("Graph")
            .on_wheel(ruler::zoom)
            .on_press(|editor, press| {
                editor.select(editor.session.selection);
                ruler::scrub_or_pan(editor, press)
            });
        let mut parts =
            vec![Element::block(layout.page, theme::PANEL), background, ruler::grid(editor)];
        parts.extend(ruler::with_scrollbar(editor));
        match self.current(editor, &curves) {
            None => parts.push(
                Element::row(0.0)
                    .at(layout.tracks)
                    .centred()
                    .child(muted("Select a shot or a keyed clip to see its curves.")),
            ),
            Some((name, current)) => {
                let is_shown = |curve: Curve| {
                    curve == current || (axis_of(curve).is_some() && axis_of(current).is_some())
                };
                // The current curve comes last, so that its keys are in front.
                let others = curves
                    .iter()
                    .copied()
                    .filter(|(_, curve)| is_shown(*curve) && *curve != current);
                let shown: Vec<_> = others.chain([(name, current)]).collect();
                let area = Rect {
                    min: layout.tracks.min + Vec2::Y * STRIP_HEIGHT,
                    max: layout.tracks.max,
                };
                let graphs = Graph::together(
                    editor,
                    &shown,
                    area,
                    self.values.take().filter(|_| editor.workspace.input.is_pressing),
                );
                self.values = graphs.last().map(|graph| graph.values.clone());
                parts.extend([
                    list(editor, &curves, current, is_shown),
                    plot::draw(editor, &graphs),
                ]);
                parts.extend(graphs.last().map(|graph| strip(editor, graph)));
            }
        }
        parts.push(ruler::playhead(editor, None));
        parts
    }
}

impl Curves {
    /// The curve of the selected key, or the one that was chosen, or else the first that goes anywhere.
    fn current(
        &mut self,
        editor: &Editor,
        curves: &[(&'static str, Curve)],
    ) -> Option<(&'static str, Curve)> {
        let selected = editor
            .selected_key()
            .and_then(|(selected, _)| curves.iter().find(|(_, curve)| *curve == selected));
        self.chosen = selected.map_or(self.chosen, |(name, _)| name);
        let moves =
            |curve: Curve| editor.keys_of(curve).array_windows().any(|[a, b]| a.value != b.value);
        let chosen = curves.iter().find(|(name, _)| *name == self.chosen);
        chosen
            .or_else(|| curves.iter().find(|(_, curve)| moves(*curve)))
            .or(curves.first())
            .copied()
    }
}

fn list(
    editor: &Editor,
    curves: &[(&'static str, Curve)],
    current: Curve,
    is_shown: impl Fn(Curve) -> bool,
) -> Element {
    let row = |&(name, curve): &(&'static str, Curve)| {
        let (fill, ink) = if curve == current {
            (theme::ACTIVE, theme::ACCENT)
        } else {
            (Color::NONE, theme::TEXT)
        };
        let dot = Element::icon(
            Icon::Dot,
            if is_shown(curve) { plot::color_of(curve) } else { theme::DISABLED },
        );
        (bare_button(format!("{name} curve"))
            .rounded(0.0)
            .height(24.0)
            .padding(PAD, 0.0)
            .fill(fill))
        .children([dot, filling(Element::text(name, theme::FONT, ink))])
        .on_click(move |editor| {
            editor.select(editor.session.selection);
            editor.update(move |curves: &mut Curves| curves.chosen = name);
        })
    };
    let rows = scroll_view(current.owner(), Element::column(0.0).children(curves.iter().map(row)));
    Element::column(0.0).keyed("list").at(editor.workspace.layout.headers).child(rows)
}

fn strip(editor: &Editor, graph: &Graph) -> Element {
    let (tracks, curve) = (editor.workspace.layout.tracks, graph.curve);
    let selected = editor.selected_key().filter(|(of, _)| *of == curve).map(|(_, index)| index);
    let pace = selected
        .and_then(|index| graph.keys.get(index))
        .map(|key| key.pace)
        .filter(|pace| pace.bezier.is_none());
    let add = widgets::button("Add key", Some(Icon::Diamond), "Add key", ButtonState::Plain)
        .tip("Key this curve at the playhead");
    let preset = |(name, ease): (&'static str, EaseFunction)| {
        let state = ButtonState::on_if(pace.is_some_and(|pace| pace.ease == ease));
        text_button(name, state)
            .height(22.0)
            .on_click(move |editor| set_ease(editor, curve, selected, name, ease))
    };
    (Element::row(3.0).keyed("strip").at(rect(
        tracks.min.x,
        tracks.min.y,
        tracks.width(),
        STRIP_HEIGHT,
    )))
    .fill(theme::LANE)
    .padding(PAD, 0.0)
    .clipped()
    .solid()
    .child(
        add.style(|node| node.margin.right = px(PAD))
            .on_click(move |editor| add_key(editor, curve)),
    )
    .children(PRESETS.map(preset))
}

/// Gives an ease to the selected key, or with none to the key before the playhead.
fn set_ease(
    editor: &mut Editor,
    curve: Curve,
    selected: Option<usize>,
    name: &str,
    ease: EaseFunction,
) {
    let keys = editor.keys_of(curve);
    let before = keys.partition_point(|key| key.time <= editor.session.playhead).saturating_sub(1);
    let index = selected.unwrap_or(before).min(keys.len().saturating_sub(2));
    let hold = keys.get(index).map_or(0.0, |key| key.pace.hold);
    let edit = Edit::SetKeyEase { curve, index, ease, bezier: None, hold };
    editor.apply_named(&format!("Ease: {name}"), edit);
    editor.select_key(curve, index);
}
