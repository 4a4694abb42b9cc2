//! The outliner: the sequence's cast, and the level's named entities.

mod tree;

use bevy::{platform::collections::HashSet, prelude::*};

use self::tree::{Entry, LevelTree};
use super::{
    actions::context_menu,
    shared::{Editor, EditorSystems, is_open, layout::rect},
    ui::{
        AddPanel, Element, Field, Icon, Panel,
        theme::{self, PAD},
        widgets::{self, Scroll, bare_button, filling, icon_switch, muted, one_line, small},
    },
};
use crate::editor::authoring::EditorSelection;

const ROW_HEIGHT: f32 = 22.0;
const SEARCH_HEIGHT: f32 = 36.0;
const INDENT: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    app.add_panel::<Outliner>()
        .add_systems(Update, read_level.run_if(is_open).in_set(EditorSystems::Outline));
}

#[derive(Resource, Default)]
struct Outliner {
    tree: LevelTree,
    unfolded: HashSet<Entity>,
    query: String,
    scroll: Scroll,
    /// The selection that was last brought into view.
    revealed: Option<Entity>,
}

fn read_level(world: &mut World, mut unread_for: Local<Option<f32>>) {
    /// Seconds. A level may have many names, and the game may change them in every frame.
    const READ_EVERY: f32 = 0.5;
    *unread_for = unread_for
        .map(|secs| secs + world.resource::<Time<Real>>().delta_secs())
        .filter(|secs| *secs < READ_EVERY);
    if unread_for.is_none() {
        *unread_for = Some(0.0);
        let named = LevelTree::named_entities(world);
        let has_changed = world.resource_mut::<Outliner>().tree.update(named);
        world.resource_mut::<super::shared::Redraw>().0 |= has_changed;
    }
}

enum Row<'a> {
    Heading(&'static str),
    Cast(&'a str, Option<Entity>, bool),
    Level(&'a Entry),
}

impl Panel for Outliner {
    const LAYER: i32 = 1;

    fn view(&mut self, editor: &mut Editor) -> Vec<Element> {
        let panel = editor.workspace.layout.outliner;
        if panel.is_empty() {
            return Vec::new();
        }
        let list = rect(
            0.0,
            panel.min.y + SEARCH_HEIGHT,
            panel.width() - 1.0,
            panel.height() - SEARCH_HEIGHT,
        );
        let selected = editor.level.selected.as_ref().map(|selected| selected.entity);
        let is_new = std::mem::replace(&mut self.revealed, selected) != selected;
        let is_cast = editor.level.cast.iter().any(|member| member.entity == selected);
        if let Some(entity) = selected.filter(|_| is_new && !is_cast) {
            self.unfolded.extend(self.tree.ancestors(entity));
        }

        let query = self.query.trim().to_lowercase();
        let cast =
            editor.level.cast.iter().filter(|member| member.name.to_lowercase().contains(&query));
        let mut rows = vec![Row::Heading("Cast")];
        rows.extend(cast.map(|member| Row::Cast(&member.name, member.entity, member.is_spawned)));
        rows.truncate(if rows.len() > 1 { rows.len() } else { 0 });
        rows.push(Row::Heading("Level"));
        rows.extend(self.tree.shown(&self.unfolded, &query).map(Row::Level));

        self.scroll.fit(rows.len() as f32 * ROW_HEIGHT, list.height());
        let is_selected = |row: &Row| match row {
            Row::Heading(_) => false,
            Row::Cast(_, entity, _) => entity.is_some() && *entity == selected,
            Row::Level(entry) => Some(entry.entity) == selected,
        };
        let in_view = self.scroll.rows(ROW_HEIGHT, list.height());
        if is_new
            && !rows.iter().take(in_view.end).skip(in_view.start).any(is_selected)
            && let Some(index) = rows.iter().position(is_selected)
        {
            self.scroll.by(index as f32 * ROW_HEIGHT - list.height() / 2.0 - self.scroll.offset);
        }
        let in_view = self.scroll.rows(ROW_HEIGHT, list.height());
        let rows =
            rows.iter().enumerate().take(in_view.end).skip(in_view.start).map(|(index, row)| {
                let top = list.min.y + index as f32 * ROW_HEIGHT - self.scroll.offset;
                let area = rect(0.0, top, list.width(), ROW_HEIGHT);
                self.row(row, is_selected(row), query.is_empty()).at(area)
            });
        let list = self.scroll.list(list, rows, |outliner: &mut Self| &mut outliner.scroll);
        let background =
            Element::block(panel, theme::PANEL).edges(UiRect::right(px(1.0)), theme::LINE);
        vec![
            background,
            self.search().at(rect(8.0, panel.min.y + 8.0, panel.width() - 17.0, 24.0)),
            list.named("Outliner"),
        ]
    }
}

impl Outliner {
    fn search(&self) -> Element {
        let field = Field::new(&self.query, |editor, typed, _| {
            let typed = typed.to_owned();
            editor.update(|outliner: &mut Self| {
                (outliner.query, outliner.scroll.offset) = (typed, 0.0)
            });
            true
        });
        let words = if self.query.is_empty() {
            muted("Find an entity")
        } else {
            widgets::label(one_line(&self.query))
        };
        widgets::field_showing("Find an entity", Field { is_live: true, ..field }, words)
    }

    fn row(&self, row: &Row, is_selected: bool, is_tree: bool) -> Element {
        let (name, entity, icon) = match row {
            Row::Heading(words) => {
                return Element::row(0.0).keyed(words).padding(PAD, 0.0).child(small(*words));
            }
            Row::Cast(name, entity, is_spawned) => (
                *name,
                *entity,
                if entity.is_some() || *is_spawned { Icon::Actor } else { Icon::Warning },
            ),
            Row::Level(entry) => (&*entry.name, Some(entry.entity), Icon::Cube),
        };
        let ink = match entity {
            None if icon == Icon::Warning => theme::WARNING,
            _ if is_selected => theme::ACCENT,
            _ => theme::TEXT,
        };
        let (indent, fold) = match row {
            Row::Level(entry) if is_tree && entry.has_children => {
                (entry.depth as f32 * INDENT + 2.0, Some(self.fold(entry)))
            }
            Row::Level(entry) if is_tree => (entry.depth as f32 * INDENT + 24.0, None),
            _ => (24.0, None),
        };
        let icon = Element::icon(icon, if ink == theme::TEXT { theme::MUTED } else { ink })
            .size(14.0, 14.0);
        let button = bare_button(format!("Select {name}"))
            .keyed((matches!(row, Row::Cast(..)), name, entity))
            .rounded(0.0);
        let button = (button.fill(if is_selected { theme::ACTIVE } else { Color::NONE }))
            .style(|node| node.padding.left = px(indent))
            .children(fold)
            .children([icon, filling(Element::text(one_line(name), theme::FONT, ink))]);
        let Some(item) = entity.map(EditorSelection::Entity) else {
            return button.tip("Nobody in the world has this name.");
        };
        button.on_click(move |editor| editor.select(item)).on_press(move |editor, press| {
            if press.button == PointerButton::Secondary {
                editor.select(item);
                context_menu(editor, press.point);
            }
            None
        })
    }

    fn fold(&self, entry: &Entry) -> Element {
        let (entity, is_open) = (entry.entity, self.unfolded.contains(&entry.entity));
        let (verb, icon) =
            if is_open { ("Hide", Icon::Chevron) } else { ("Show", Icon::ChevronRight) };
        icon_switch(format!("{verb} the parts of {}", entry.name), icon, theme::MUTED)
            .keyed("fold")
            .on_click(move |editor| {
                editor.update(move |outliner: &mut Self| {
                    _ = outliner.unfolded.remove(&entity) || outliner.unfolded.insert(entity)
                })
            })
    }
}
