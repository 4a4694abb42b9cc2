//! A panel as plain data: a tree of boxes, words and controls, with what each does.

use std::{
    hash::{BuildHasher, Hash},
    sync::Arc,
};

use bevy::{platform::hash::FixedHasher, prelude::*};

use super::{icons::Icon, theme};
use crate::editor::{authoring::Gesture, panels::shared::Editor};

/// A button going down. Places are in editor pixels, from the window's corner.
#[derive(Clone, Copy, Debug)]
pub struct Press {
    pub button: PointerButton,
    pub point: Vec2,
}

/// Where a drag began, where the pointer is now, and the gesture that makes it one undo step.
#[derive(Clone, Copy, Debug)]
pub struct DragStep {
    pub from: Vec2,
    pub to: Vec2,
    pub gesture: Gesture,
}

/// What moving the pointer does while its button is down.
pub type Drag = Box<dyn Fn(&mut Editor, DragStep) + Send + Sync>;

/// A box that can be typed in.
#[derive(Clone)]
pub struct Field {
    /// What it shows at rest, and what typing starts from.
    pub shown: String,
    pub text: String,
    /// Takes the text, and says whether it could.
    pub set: Arc<dyn Fn(&mut Editor, &str, Gesture) -> bool + Send + Sync>,
    /// The text after so many presses of the up key.
    pub nudge: Option<Arc<dyn Fn(&str, f32) -> String + Send + Sync>>,
    /// Whether each keystroke is set at once.
    pub is_live: bool,
    pub has_two_lines: bool,
    /// Whether it is a popup's own: it takes the keyboard by itself, and leaves Enter, Escape and the arrows to the popup.
    pub leads_popup: bool,
}

impl Field {
    pub fn new(
        text: &str,
        set: impl Fn(&mut Editor, &str, Gesture) -> bool + Send + Sync + 'static,
    ) -> Self {
        let (shown, text, set) = (text.into(), text.into(), Arc::new(set));
        Self {
            shown,
            text,
            set,
            nudge: None,
            is_live: false,
            has_two_lines: false,
            leads_popup: false,
        }
    }
}

#[derive(Component, Clone, Default)]
pub(super) struct Handlers {
    pub click: Option<Arc<dyn Fn(&mut Editor, Vec2) + Send + Sync>>,
    pub press: Option<Arc<dyn Fn(&mut Editor, Press) -> Option<Drag> + Send + Sync>>,
    /// It gets the notches and the pointer. A wheel that an element does not take goes to its parent.
    pub wheel: Option<Arc<dyn Fn(&mut Editor, Vec2, Vec2) + Send + Sync>>,
    /// For a pointer that moves over it with no button down.
    pub hover: Option<Arc<dyn Fn(&mut Editor) + Send + Sync>>,
    pub slide: Option<Arc<dyn Fn(&mut Editor, f32) + Send + Sync>>,
    pub field: Option<Field>,
    /// What it does, and its shortcut.
    pub tip: Option<(String, String)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Content {
    #[default]
    Box,
    Text {
        text: String,
        size: f32,
        color: Color,
        wraps: bool,
    },
    Icon(Icon, Color),
    Image(Handle<Image>),
    /// A box that is turned by so many radians.
    Line(f32),
    Button {
        is_enabled: bool,
    },
    TickBox(bool),
    /// A value from 0 to 1, over a ramp of colours.
    Slider(f32, Vec<Color>),
    Field,
    /// The text of the field that has the keyboard.
    Caret,
    /// Its first child scrolls, and its second is the bar.
    ScrollView,
    ScrollArea,
    Scrollbar,
    /// It stands beside its parent, wherever the window has room.
    Popover,
}

/// How an element looks, without its children.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Look {
    /// In editor pixels.
    pub node: Node,
    pub fill: Color,
    pub outline: Color,
    pub content: Content,
    /// What assistive tools, and tests, call it.
    pub name: String,
}

pub struct Element {
    pub(super) look: Look,
    /// Tells it from its siblings, so that it keeps its node while they come and go.
    pub(super) key: u64,
    pub(super) lights_up: bool,
    /// With any, it takes the pointer from what is behind it.
    pub(super) handlers: Option<Box<Handlers>>,
    pub(super) children: Vec<Element>,
}

impl Element {
    pub(super) fn of(content: Content) -> Self {
        let node = Node { flex_shrink: 0.0, ..default() };
        let look =
            Look { node, fill: Color::NONE, outline: Color::NONE, content, name: String::new() };
        Self { look, key: 0, lights_up: false, handlers: None, children: Vec::new() }
    }

    /// Its children side by side, `gap` pixels apart and centred in its height.
    pub fn row(gap: f32) -> Self {
        Self::of(Content::Box)
            .style(|node| (node.column_gap, node.align_items) = (px(gap), AlignItems::Center))
    }

    /// Its children one under the other, `gap` pixels apart.
    pub fn column(gap: f32) -> Self {
        Self::of(Content::Box)
            .style(|node| (node.row_gap, node.flex_direction) = (px(gap), FlexDirection::Column))
    }

    /// A plain box at `area` of its parent.
    pub fn block(area: Rect, fill: Color) -> Self {
        Self::row(0.0).at(area).fill(fill)
    }

    pub fn text(text: impl Into<String>, size: f32, color: Color) -> Self {
        Self::of(Content::Text { text: text.into(), size, color, wraps: false })
    }

    /// Words over as many lines as they need.
    pub fn paragraph(text: impl Into<String>, color: Color) -> Self {
        Self::of(Content::Text { text: text.into(), size: theme::FONT, color, wraps: true })
    }

    pub fn icon(icon: Icon, color: Color) -> Self {
        Self::of(Content::Icon(icon, color)).size(theme::ICON, theme::ICON)
    }

    pub fn image(image: &Handle<Image>) -> Self {
        Self::of(Content::Image(image.clone()))
    }

    /// A straight line, if any of it lies within `clip`.
    pub fn line(from: Vec2, to: Vec2, width: f32, color: Color, clip: Rect) -> Option<Self> {
        let (way, mut enter, mut leave) = (to - from, 0.0_f32, 1.0_f32);
        for axis in 0..2 {
            let [a, b] = [clip.min, clip.max].map(|edge| (edge[axis] - from[axis]) / way[axis]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        (enter < leave && way.is_finite() && way != Vec2::ZERO).then(|| {
            let size = Vec2::new(way.length() * (leave - enter) + 0.5, width);
            let area = Rect::from_center_size(from + way * enter.midpoint(leave), size);
            Self::of(Content::Line(way.to_angle())).at(area).fill(color)
        })
    }

    /// A box that holds `children` at their places in the window, and shows only what lies within `area`.
    ///
    /// Its own parent's corner must be the window's.
    pub fn canvas(area: Rect, children: impl IntoIterator<Item = Self>) -> Self {
        let origin = Self::row(0.0).at(Rect::from_corners(-area.min, -area.min)).children(children);
        Self::row(0.0).at(area).clipped().child(origin)
    }

    pub fn style(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(&mut self.look.node);
        self
    }

    /// Places it at `area` of its parent, outside the flow of its siblings.
    pub fn at(self, area: Rect) -> Self {
        // A broken file's times may be anything, and layout must not see them.
        let safe = |point: Vec2| point.max(Vec2::splat(-1e5)).min(Vec2::splat(1e5));
        let (min, max) = (safe(area.min), safe(area.max));
        self.size(max.x - min.x, max.y - min.y).style(|node| {
            (node.position_type, node.left, node.top) =
                (PositionType::Absolute, px(min.x), px(min.y))
        })
    }

    pub fn size(self, width: f32, height: f32) -> Self {
        self.width(width).height(height)
    }

    pub fn width(self, width: f32) -> Self {
        self.style(|node| node.width = px(width))
    }

    pub fn height(self, height: f32) -> Self {
        self.style(|node| node.height = px(height))
    }

    /// Takes an equal share of the room that its siblings leave.
    pub fn grow(self) -> Self {
        // Bevy measures text as if its least height were its height.
        let is_text = matches!(self.look.content, Content::Text { .. } | Content::Caret);
        self.style(|node| {
            (node.flex_grow, node.flex_shrink, node.flex_basis) = (1.0, 1.0, Val::ZERO);
            node.min_width = Val::ZERO;
            node.min_height = if is_text { Val::Auto } else { Val::ZERO };
        })
    }

    pub fn padding(self, x: f32, y: f32) -> Self {
        self.style(|node| node.padding = UiRect::axes(px(x), px(y)))
    }

    pub fn centred(self) -> Self {
        self.style(|node| {
            (node.justify_content, node.align_items) = (JustifyContent::Center, AlignItems::Center)
        })
    }

    /// Shows only what lies within it.
    pub fn clipped(self) -> Self {
        self.style(|node| node.overflow = Overflow::clip())
    }

    pub fn rounded(self, radius: f32) -> Self {
        self.style(|node| node.border_radius = BorderRadius::all(px(radius)))
    }

    pub fn fill(mut self, fill: Color) -> Self {
        self.look.fill = fill;
        self
    }

    pub fn outline(self, color: Color) -> Self {
        self.edges(UiRect::all(px(1.0)), color)
    }

    /// A line along some of its sides.
    pub fn edges(mut self, widths: UiRect, color: Color) -> Self {
        (self.look.node.border, self.look.outline) = (widths, color);
        self
    }

    /// Names it for assistive tools. The name is its key too, unless it has one.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.look.name = name.into();
        self.key = if self.key == 0 { FixedHasher.hash_one(&self.look.name) } else { self.key };
        self
    }

    pub fn keyed(self, key: impl Hash) -> Self {
        Self { key: FixedHasher.hash_one(key), ..self }
    }

    pub fn child(self, child: Self) -> Self {
        self.children([child])
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Grows lighter under the pointer.
    pub fn lighting_up(self) -> Self {
        Self { lights_up: true, ..self }
    }

    pub(super) fn handling(mut self, change: impl FnOnce(&mut Handlers)) -> Self {
        change(self.handlers.get_or_insert_default());
        self
    }

    /// Keeps the pointer from what is behind it.
    pub fn solid(self) -> Self {
        self.handling(|_| {})
    }

    pub fn on_click(self, click: impl Fn(&mut Editor) + Send + Sync + 'static) -> Self {
        self.on_click_at(move |editor, _| click(editor))
    }

    /// For a press of the primary button that ends with no drag.
    pub fn on_click_at(self, click: impl Fn(&mut Editor, Vec2) + Send + Sync + 'static) -> Self {
        self.handling(|handlers| handlers.click = Some(Arc::new(click)))
    }

    pub fn on_press(
        self,
        press: impl Fn(&mut Editor, Press) -> Option<Drag> + Send + Sync + 'static,
    ) -> Self {
        self.handling(|handlers| handlers.press = Some(Arc::new(press)))
    }

    /// As [`Self::on_press`], for the primary button alone.
    pub fn on_drag(
        self,
        begin: impl Fn(&mut Editor) -> Option<Drag> + Send + Sync + 'static,
    ) -> Self {
        self.on_press(move |editor, press| {
            (press.button == PointerButton::Primary).then(|| begin(editor))?
        })
    }

    pub fn on_hover(self, hover: impl Fn(&mut Editor) + Send + Sync + 'static) -> Self {
        self.handling(|handlers| handlers.hover = Some(Arc::new(hover)))
    }

    pub fn on_wheel(self, wheel: impl Fn(&mut Editor, Vec2, Vec2) + Send + Sync + 'static) -> Self {
        self.handling(|handlers| handlers.wheel = Some(Arc::new(wheel)))
    }

    pub fn tip(self, text: impl Into<String>) -> Self {
        self.tip_with_keys(text, "")
    }

    pub fn tip_with_keys(self, text: impl Into<String>, shortcut: impl Into<String>) -> Self {
        self.handling(|handlers| handlers.tip = Some((text.into(), shortcut.into())))
    }
}
