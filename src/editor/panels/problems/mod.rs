//! The list of what is wrong with the sequence. A click goes to the item.

use bevy::prelude::*;

use super::{
    shared::{Editor, Page, layout::rect, names::heading, time_axis::timecode},
    ui::{
        AddPanel, Element, Icon, Panel,
        theme::{self, PAD},
        widgets::{Scroll, bare_button, filling, label, muted, one_line},
    },
};
use crate::{
    editor::authoring::{EditorSelection as Item, items},
    sequence::{Problem, ProblemSeverity},
};

const ROW_HEIGHT: f32 = 26.0;

pub(super) fn plugin(app: &mut App) {
    app.add_panel::<Problems>();
}

#[derive(Resource, Default)]
struct Problems {
    scroll: Scroll,
}

impl Panel for Problems {
    const LAYER: i32 = 7;

    fn view(&mut self, editor: &mut Editor) -> Vec<Element> {
        let (page, problems) = (editor.workspace.layout.page, &editor.level.problems);
        if !editor.shows(Page::Problems) {
            return Vec::new();
        }
        if problems.is_empty() {
            return vec![
                Element::block(page, theme::WELL).centred().child(muted("No problems were found.")),
            ];
        }
        self.scroll.fit(problems.len() as f32 * ROW_HEIGHT, page.height());
        let rows = self.scroll.rows(ROW_HEIGHT, page.height()).filter_map(|index| {
            let top = page.min.y + index as f32 * ROW_HEIGHT - self.scroll.offset;
            let area = rect(0.0, top, page.width() - 7.0, ROW_HEIGHT - 1.0);
            Some(row(editor, problems.get(index)?).at(area))
        });
        let list = self.scroll.list(page, rows, |problems: &mut Self| &mut problems.scroll);
        vec![list.fill(theme::WELL).named("List of problems")]
    }
}

fn row(editor: &Editor, problem: &Problem) -> Element {
    let (sequence, item) = (editor.sequence(), items::at_path(&problem.path));
    let is_selected = item != Item::None && item == editor.session.selection;
    let ink =
        if problem.severity() == ProblemSeverity::Error { theme::PLAYHEAD } else { theme::ACCENT };
    let time =
        items::span(sequence, item).map(|span| timecode(span.start, sequence.frames_per_second()));
    (bare_button(&*problem.cause).rounded(0.0).padding(PAD, 0.0).tip(&*problem.cause))
        .fill(if is_selected { theme::CONTROL } else { theme::LANE })
        .style(|node| node.column_gap = px(PAD))
        .children([Element::icon(Icon::Warning, ink), muted(time.unwrap_or_default()).width(60.0)])
        .children([muted(heading(item)).width(80.0), filling(label(one_line(&problem.cause)))])
        .on_click(move |editor| editor.show(item))
}
