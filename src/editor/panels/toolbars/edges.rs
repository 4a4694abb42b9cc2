//! The edges by which the panels are resized.

use bevy::prelude::*;

use crate::editor::panels::{
    shared::{
        Editor,
        layout::{Side, rect},
    },
    ui::{Drag, Element, Panel, theme},
};

/// Pixels on either side of an edge that take a drag.
const REACH: f32 = 3.0;

#[derive(Resource, Default)]
pub(super) struct Edges;

impl Panel for Edges {
    const LAYER: i32 = 20;

    fn view(&mut self, editor: &mut Editor) -> Vec<Element> {
        let layout = &editor.workspace.layout;
        let upright =
            |x: f32, beside: Rect| rect(x - REACH, beside.min.y, 2.0 * REACH, beside.height());
        let level = rect(0.0, layout.toolbar.min.y - REACH, layout.toolbar.width(), 2.0 * REACH);
        let edge = |side: Side, name: &str, panel: Rect| {
            let (area, size) = match side {
                Side::Outliner => (upright(panel.max.x + 1.0, panel), Vec2::new(3.0, 40.0)),
                Side::Inspector => (upright(panel.min.x + 1.0, panel), Vec2::new(3.0, 40.0)),
                Side::Dock => (level, Vec2::new(40.0, 3.0)),
            };
            let mark = Element::row(0.0).size(size.x, size.y).rounded(1.5).fill(theme::DISABLED);
            let edge = Element::row(0.0).at(area).centred().named(format!("Resize the {name}"));
            let edge = edge.lighting_up().on_drag(move |editor| Some(resize(editor, side)));
            (!panel.is_empty()).then(|| edge.child(mark))
        };
        let edges = [
            edge(Side::Outliner, "outliner", layout.outliner),
            edge(Side::Inspector, "inspector", layout.inspector),
            edge(Side::Dock, "dock", layout.page),
        ];
        edges.into_iter().flatten().collect()
    }
}

fn resize(editor: &Editor, side: Side) -> Drag {
    let before = editor.workspace.layout.clone();
    Box::new(move |editor, step| {
        let (moved, sizes) = (step.to - step.from, &mut editor.workspace.sizes);
        match side {
            Side::Outliner => sizes.outliner_width = Some(before.outliner.width() + moved.x),
            Side::Inspector => sizes.inspector_width = Some(before.inspector.width() - moved.x),
            Side::Dock => {
                editor.config.dock_height =
                    *sizes.dock_height.insert(before.dock_height() - moved.y)
            }
        }
    })
}
