//! The column beside the picture: the file, and the properties of what is selected.

mod acting_rows;
mod camera_rows;
mod clip_rows;
mod controls;
mod cue_rows;
mod ease_rows;
mod entity_rows;
mod lens_rows;
mod reflected;
mod rows;
mod selection_rows;
mod shot_rows;
mod stand_in_rows;
mod target_rows;

use bevy::{prelude::*, ui_widgets::ScrollArea};

use self::rows::Row;
use super::{
    actions::Action,
    shared::{Editor, names},
    ui::{
        AddPanel, Element, Field, Icon, Panel,
        theme::{self, CONTROL_HEIGHT, PAD},
        widgets::{self, bare_button, filling, one_line, scroll_view, spacer, title},
    },
};
use crate::editor::authoring::{
    EditorSelection as Item,
    file_state::Next,
    folder::{bare_name, file_name},
};

pub(super) fn plugin(app: &mut App) {
    app.add_panel::<Inspector>();
}

#[derive(Resource, Default)]
struct Inspector;

impl Panel for Inspector {
    const LAYER: i32 = 10;

    fn view(&mut self, editor: &mut Editor) -> Vec<Element> {
        let (editor, area) = (&*editor, editor.workspace.layout.inspector);
        if area.is_empty() {
            return Vec::new();
        }
        let (item, rows) = (editor.session.selection, selection_rows::rows(editor));
        let links = matches!(item, Item::Shot(_)).then(|| links(&rows)).flatten();
        let rows =
            Element::column(5.0).children(rows.into_iter().map(|row| controls::row(editor, row)));
        let rows = rows.style(|node| {
            node.padding =
                UiRect { left: px(PAD), right: px(PAD - 5.0), bottom: px(PAD), ..default() }
        });
        let panel = Element::column(0.0)
            .at(area)
            .named("Inspector")
            .fill(theme::PANEL)
            .edges(UiRect::left(px(1.0)), theme::LINE);
        vec![
            panel
                .children([file_panel(editor), heading(editor)])
                .children(links)
                .child(scroll_view((item, editor.selected_key()), rows)),
        ]
    }
}

fn file_panel(editor: &Editor) -> Element {
    use Action::*;
    let icon = |action: Action| action.icon_button(editor);
    let is_unsaved = editor.session.has_unsaved_changes();
    let unsaved = is_unsaved
        .then(|| Element::text("● Unsaved", theme::SMALL_FONT, theme::ACCENT).padding(4.0, 0.0));
    let file = file_name(&editor.session.file_path());
    let rename = Field::new(bare_name(&file), |editor, typed, _| editor.session.rename(typed));
    let file = widgets::field("File name", Field { shown: file, ..rename })
        .height(CONTROL_HEIGHT)
        .tip("Click to rename");
    let buttons = Element::row(3.0).children([New, Open, Save].map(|action| action.button(editor)));
    Element::column(6.0).padding(PAD, 6.0).edges(UiRect::bottom(px(1.0)), theme::LINE).children([
        Element::row(3.0)
            .child(breadcrumb(editor))
            .children(unsaved)
            .children([Help, Eject].map(icon)),
        file,
        buttons.children([icon(SaveAs), spacer(), icon(Undo), icon(Redo)]),
    ])
}

/// The editor's name, or inside a nested scene the way back out.
fn breadcrumb(editor: &Editor) -> Element {
    let crumb = |(level, name): (usize, &str)| {
        let button = bare_button(format!("Back to {name}"))
            .height(CONTROL_HEIGHT)
            .padding(6.0, 0.0)
            .fill(theme::ACTIVE)
            .clipped();
        let button = button
            .style(|node| (node.flex_shrink, node.min_width) = (1.0, px(24.0)))
            .tip("Go back to this sequence");
        let button = button.child(Element::text(one_line(name), theme::FONT, theme::ACCENT));
        [
            button.on_click(move |editor| editor.session.leave_for(Next::Outer(level))),
            Element::icon(Icon::ChevronRight, theme::MUTED),
        ]
    };
    let crumbs: Vec<_> = editor.session.outer_names().enumerate().flat_map(crumb).collect();
    let last = if crumbs.is_empty() {
        title("Director’s Cut")
    } else {
        widgets::label(one_line(&editor.sequence().name))
    };
    Element::row(0.0).grow().clipped().children(crumbs).child(last)
}

fn heading(editor: &Editor) -> Element {
    let item = editor.session.selection;
    let words = match (editor.selected().len(), &editor.level.selected) {
        (count @ 2.., _) => format!("{count} items"),
        (_, Some(entity)) => one_line(entity.name.as_deref().unwrap_or("Entity")),
        _ => names::heading(item),
    };
    let delete =
        (!matches!(item, Item::None | Item::Entity(_))).then(|| Action::Delete.icon_button(editor));
    Element::row(0.0).height(38.0).padding(PAD, 0.0).child(filling(title(words))).children(delete)
}

/// Buttons that scroll to each heading of a shot's many rows.
fn links(rows: &[Row]) -> Option<Element> {
    let headings = rows
        .iter()
        .filter_map(|row| if let Row::Heading(words) = row { Some(&**words) } else { None });
    let links: Vec<_> = ["Timing"]
        .into_iter()
        .chain(headings)
        .map(|words| {
            let (name, link) =
                (controls::heading_name(words), bare_button(format!("Go to {words}")));
            let link = link
                .height(22.0)
                .grow()
                .centred()
                .clipped()
                .fill(theme::CONTROL)
                .child(Element::text(words, theme::SMALL_FONT, theme::TEXT));
            link.on_click(move |editor| {
                editor.commands.run_system_cached_with(scroll_to, name.clone())
            })
        })
        .collect();
    (links.len() > 2).then(|| {
        Element::row(3.0)
            .keyed("links")
            .padding(PAD, 0.0)
            .height(28.0)
            .style(|node| node.align_items = AlignItems::Start)
            .children(links)
    })
}

/// Brings the heading of this name to the top of the rows, or with no such heading their start.
fn scroll_to(
    In(name): In<String>,
    named: Query<(&AccessibleLabel, &UiGlobalTransform, &ComputedNode)>,
    mut areas: Query<
        (&mut ScrollPosition, &UiGlobalTransform, &ComputedNode, &Children),
        With<ScrollArea>,
    >,
) {
    let top = |transform: &UiGlobalTransform, node: &ComputedNode| {
        transform.translation.y - node.size.y / 2.0
    };
    for (mut position, transform, node, children) in &mut areas {
        let mut headings = named
            .iter_many(children)
            .filter(|(label, ..)| label.0.ends_with(&controls::heading_name("")))
            .peekable();
        if headings.peek().is_some() {
            let heading = headings.find(|(label, ..)| label.0 == name);
            let pixels = heading.map_or(0.0, |(_, at, size)| {
                top(at, size) - top(transform, node) + node.scroll_position.y
            });
            position.y = pixels * node.inverse_scale_factor;
        }
    }
}
