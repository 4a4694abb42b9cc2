//! Controls in the editor's theme.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    element::{Content, Element, Field},
    icons::Icon,
    nodes::Panel,
    theme::{self, CONTROL_HEIGHT, RADIUS},
};
use crate::editor::{
    authoring::within,
    panels::shared::{Editor, layout::rect},
};

/// Pixels that one notch of the wheel scrolls.
pub const PIXELS_PER_NOTCH: f32 = 48.0;

/// Pixels between a field's edge and its text.
const FIELD_PAD: f32 = 7.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ButtonState {
    Plain,
    On,
    Disabled,
    /// The one that Enter presses.
    Default,
}

impl ButtonState {
    pub fn on_if(is_on: bool) -> Self {
        if is_on { Self::On } else { Self::Plain }
    }
}

pub fn label(text: impl Into<String>) -> Element {
    Element::text(text, theme::FONT, theme::TEXT)
}

pub fn muted(text: impl Into<String>) -> Element {
    Element::text(text, theme::FONT, theme::MUTED)
}

pub fn small(text: impl Into<String>) -> Element {
    Element::text(text, theme::SMALL_FONT, theme::MUTED)
}

pub fn title(text: impl Into<String>) -> Element {
    Element::text(text, theme::TITLE_FONT, theme::TEXT)
}

/// The start of `text`, on one line. Shaping all of a long text would cost much and show nothing more.
pub fn one_line(text: &str) -> String {
    text.chars().take(200).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// `text` in the room that its siblings leave, cut off where that ends.
pub fn filling(text: Element) -> Element {
    Element::row(0.0).grow().clipped().child(text)
}

/// Room that pushes its neighbours apart.
pub fn spacer() -> Element {
    Element::row(0.0).grow()
}

/// A button with nothing in it yet, and no fill.
pub fn bare_button(name: impl Into<String>) -> Element {
    let button =
        Element::of(Content::Button { is_enabled: true }).named(name).lighting_up().solid();
    button
        .rounded(RADIUS)
        .style(|node| (node.align_items, node.column_gap) = (AlignItems::Center, px(4.0)))
}

/// A button that shows `icon`, `words` or both.
pub fn button(
    name: impl Into<String>,
    icon: Option<Icon>,
    words: &str,
    state: ButtonState,
) -> Element {
    let (fill, ink) = match state {
        ButtonState::Plain => (theme::CONTROL, theme::TEXT),
        ButtonState::On => (theme::ACTIVE, theme::ACCENT),
        ButtonState::Disabled => (theme::GRID_LINE, theme::DISABLED),
        ButtonState::Default => (theme::ACCENT, theme::ON_ACCENT),
    };
    let mut button = bare_button(name)
        .fill(fill)
        .height(CONTROL_HEIGHT)
        .children(icon.map(|icon| Element::icon(icon, ink)));
    button.look.content = Content::Button { is_enabled: state != ButtonState::Disabled };
    button.lights_up = state != ButtonState::Disabled;
    let text = Element::text(words, theme::FONT, ink);
    match (icon, words) {
        (_, "") => button.width(CONTROL_HEIGHT).centred(),
        (None, _) => button.padding(8.0, 0.0).centred().clipped().child(text),
        // In a narrow bar it gives up its words before its icon.
        _ => button.clipped().child(text).style(|node| {
            (node.flex_shrink, node.min_width) = (1.0, px(CONTROL_HEIGHT));
            node.padding = UiRect { left: px(5.0), right: px(8.0), ..default() };
        }),
    }
}

/// A button that is only words, which are its name too.
pub fn text_button(words: &str, state: ButtonState) -> Element {
    button(words, None, words, state)
}

/// A small icon with no box round it, such as a lane's lock.
pub fn icon_switch(name: impl Into<String>, icon: Icon, ink: Color) -> Element {
    bare_button(name).size(18.0, 18.0).centred().child(Element::icon(icon, ink).size(14.0, 14.0))
}

/// A button that shows the present choice, and opens a list.
pub fn drop_down(name: impl Into<String>, choice: Element) -> Element {
    let chevron = Element::icon(Icon::Chevron, theme::MUTED);
    let button = bare_button(name).fill(theme::CONTROL).children([filling(choice), chevron]);
    button.style(|node| node.padding = UiRect { left: px(FIELD_PAD), right: px(4.0), ..default() })
}

/// A tick box at the left of the room that it is given. All of that room takes the click.
pub fn tick_box(name: impl Into<String>, is_on: bool) -> Element {
    let fill = if is_on { theme::ACCENT } else { theme::CONTROL };
    let tick = is_on.then(|| Element::icon(Icon::Check, theme::ON_ACCENT));
    let square =
        Element::row(0.0).size(18.0, 18.0).centred().rounded(RADIUS).fill(fill).children(tick);
    let room = Element::of(Content::TickBox(is_on)).named(name).rounded(RADIUS).solid();
    room.style(|node| node.align_items = AlignItems::Center).child(square)
}

/// A slider from 0 to 1, over a ramp of `colors`.
pub fn slider(
    name: &str,
    value: f32,
    colors: Vec<Color>,
    slide: impl Fn(&mut Editor, f32) + Send + Sync + 'static,
) -> Element {
    let thumb = Element::block(rect(0.0, -2.0, 6.0, 20.0), Color::WHITE)
        .rounded(2.0)
        .outline(theme::BACKDROP);
    let thumb =
        thumb.style(|node| (node.left, node.margin.left) = (percent(value * 100.0), px(-3.0)));
    let slider = Element::of(Content::Slider(value, colors)).named(name).height(16.0).rounded(3.0);
    slider.handling(|handlers| handlers.slide = Some(Arc::new(slide))).child(thumb)
}

/// `field` in a box, which shows `words` until it is typed in.
pub fn field_showing(name: impl Into<String>, field: Field, words: Element) -> Element {
    let height = if field.has_two_lines { 40.0 } else { 24.0 };
    let well = Element::of(Content::Field).named(name).height(height).padding(FIELD_PAD, 0.0);
    (well.fill(theme::WELL).outline(theme::LINE).rounded(RADIUS).clipped())
        .style(|node| node.align_items = AlignItems::Center)
        .handling(|handlers| handlers.field = Some(field))
        .child(words)
}

pub fn field(name: impl Into<String>, field: Field) -> Element {
    let words = match field.has_two_lines {
        true => Element::paragraph(&field.shown, theme::TEXT)
            .grow()
            .style(|node| node.max_height = px(30.0)),
        false => label(one_line(&field.shown)),
    };
    field_showing(name, field, words)
}

/// `column` in a view that scrolls up and down. With another `key` it starts at the top again.
pub fn scroll_view(key: impl std::hash::Hash, mut column: Element) -> Element {
    column.look.content = Content::ScrollArea;
    let area = column.grow().solid().style(|node| node.overflow = Overflow::scroll_y());
    let bar = Element::of(Content::Scrollbar).width(5.0).solid();
    Element::of(Content::ScrollView).keyed(key).grow().children([area, bar])
}

/// `card` beside `anchor`, which is a place in the window.
pub fn popover(anchor: Rect, mut card: Element) -> Element {
    card.look.content = Content::Popover;
    Element::row(0.0)
        .at(anchor)
        .child(card.style(|node| node.position_type = PositionType::Absolute))
}

/// How far a list is scrolled that draws only its rows in view. All are pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scroll {
    pub offset: f32,
    limit: f32,
}

impl Scroll {
    pub fn by(&mut self, pixels: f32) {
        self.offset = within(self.offset + pixels, 0.0, self.limit);
    }

    /// Fits the scroll to `content` pixels in a view of `height`.
    pub fn fit(&mut self, content: f32, height: f32) {
        self.limit = (content - height).max(0.0);
        self.by(0.0);
    }

    /// Which rows of `row_height` are in a view of `height`.
    pub fn rows(&self, row_height: f32, height: f32) -> std::ops::Range<usize> {
        (self.offset / row_height) as usize..((self.offset + height) / row_height).ceil() as usize
    }

    /// What the wheel does over a list. `scroll_of` finds the list's scroll in its panel.
    pub fn wheel<P: Panel>(scroll_of: fn(&mut P) -> &mut Self) -> impl Fn(&mut Editor, Vec2, Vec2) {
        move |editor, notches, _| {
            editor.update(move |panel| scroll_of(panel).by(-notches.y * PIXELS_PER_NOTCH))
        }
    }

    /// A canvas of `rows` with its [`Self::bar`], which the wheel scrolls.
    pub fn list<P: Panel>(
        self,
        area: Rect,
        rows: impl IntoIterator<Item = Element>,
        scroll_of: fn(&mut P) -> &mut Self,
    ) -> Element {
        let parts = rows.into_iter().chain(self.bar(area, scroll_of));
        Element::canvas(area, parts).on_wheel(Self::wheel(scroll_of))
    }

    /// A bar at the right of `area` that shows the scroll and drags it. `scroll_of` finds it in its panel.
    pub fn bar<P: Panel>(self, area: Rect, scroll_of: fn(&mut P) -> &mut Self) -> Option<Element> {
        let share = area.height() / (area.height() + self.limit);
        let height = (area.height() * share).max(16.0);
        let per_pixel = self.limit / (area.height() - height).max(1.0);
        let thumb = rect(area.max.x - 6.0, area.min.y + self.offset / per_pixel, 5.0, height);
        (self.limit > 0.0).then(|| {
            Element::block(thumb, theme::DISABLED)
                .rounded(2.5)
                .named("Scroll")
                .lighting_up()
                .on_drag(move |_| {
                    Some(Box::new(move |editor, step| {
                        let offset = self.offset + (step.to.y - step.from.y) * per_pixel;
                        editor.update(move |panel| scroll_of(panel).offset = offset);
                    }))
                })
        })
    }
}
