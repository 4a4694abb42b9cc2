//! Keeping bevy_ui's nodes in step with each panel's elements. A node is written only where its element has changed.

use std::{
    collections::VecDeque,
    mem::{Discriminant, discriminant},
};

use accesskit::Role;
use bevy::{
    a11y::AccessibilityNode,
    ecs::{component::Mutable, system::SystemParam},
    platform::collections::HashMap,
    prelude::*,
    text::{EditableText, TextCursorStyle, TextEdit},
    ui::{Checked, FocusPolicy, InteractionDisabled},
    ui_widgets::{
        Button, Checkbox, ControlOrientation, ScrollArea, Scrollbar, ScrollbarThumb, Slider,
        SliderStep, SliderValue, TrackClick,
        popover::{Popover, PopoverAlign, PopoverPlacement, PopoverSide},
    },
};

use super::{
    element::{Content, Element, Handlers, Look},
    focus::{Focus, Focusable, Typing},
    icons::Icon,
    pointer::PointerState,
    theme,
};
use crate::{
    dialogue::titles::{BundledFont, TitlesConfig},
    editor::panels::shared::{Editor, EditorSystems},
};

/// Above any UI that a game is likely to have.
const Z_INDEX: i32 = 1_000_000;

/// Physical pixels at which a stretched icon is drawn.
const STRETCHED_ICON: u32 = 64;

/// A part of the editor, as the state that is its own.
pub trait Panel: Resource<Mutability = Mutable> + Default {
    /// A higher one stands in front, and comes later in the Tab order.
    const LAYER: i32;

    /// What it shows now, at places in the window. It is asked only when something has changed.
    fn view(&mut self, editor: &mut Editor) -> Vec<Element>;
}

pub trait AddPanel {
    fn add_panel<P: Panel>(&mut self) -> &mut Self;
}

impl AddPanel for App {
    fn add_panel<P: Panel>(&mut self) -> &mut Self {
        // Each draws only its own nodes, so their order does not matter.
        let draw = draw::<P>.in_set(EditorSystems::Draw).ambiguous_with(EditorSystems::Draw);
        self.init_resource::<P>().add_systems(PostUpdate, draw)
    }
}

/// The camera that draws the editor, while that is open.
#[derive(Resource, Default)]
pub struct EditorCamera(pub Option<Entity>);

/// Each icon at each size in physical pixels.
#[derive(Resource, Default)]
pub(super) struct IconImages(HashMap<(Icon, u32), Handle<Image>>);

/// A node, and the element that it was last given.
struct Shown {
    entity: Entity,
    identity: Identity,
    look: Option<Look>,
    children: Vec<Shown>,
}

/// An element can take over the node of another only if these are the same.
type Identity = (u64, Discriminant<Content>, bool);

fn identity(element: &Element) -> Identity {
    (element.key, discriminant(&element.look.content), element.handlers.is_some())
}

#[derive(Clone, Copy, PartialEq)]
struct Surface {
    camera: Entity,
    /// UI pixels, and physical ones, for each editor pixel.
    scale: f32,
    physical: f32,
}

/// What every panel is drawn with.
#[derive(SystemParam)]
struct Supplies<'w> {
    camera: Res<'w, EditorCamera>,
    ui_scale: Option<Res<'w, UiScale>>,
    font: Res<'w, BundledFont>,
    titles: Res<'w, TitlesConfig>,
    icons: ResMut<'w, IconImages>,
    pointer: Res<'w, PointerState>,
}

fn draw<P: Panel>(
    mut editor: Editor,
    mut panel: ResMut<P>,
    mut tree: Local<Option<(Surface, Shown)>>,
    supplies: Supplies,
    mut images: If<ResMut<Assets<Image>>>,
    mut focus: ResMut<Focus>,
    alive: Query<(), With<Node>>,
) {
    let Supplies { camera, ui_scale, font, titles, mut icons, pointer } = supplies;
    let layout = &editor.workspace.layout;
    let surface = camera.0.map(|camera| Surface {
        camera,
        scale: layout.zoom / ui_scale.map_or(1.0, |scale| scale.0).max(1e-3),
        physical: layout.zoom * layout.scale_factor,
    });
    if let Some((_, stale)) =
        tree.take_if(|(old, root)| Some(*old) != surface || !alive.contains(root.entity))
    {
        editor.commands.entity(stale.entity).try_despawn();
    }
    let Some(surface) = surface.filter(|_| editor.redraw.0 || tree.is_none()) else { return };

    let root =
        Element::row(0.0).at(editor.workspace.layout.window).children(panel.view(&mut editor));
    let (images, icons, font) = (&mut **images, &mut icons.0, &font.0);
    let mut writer = Writer {
        editor,
        images,
        icons,
        font,
        captions_font: titles.font.as_ref().unwrap_or(font),
        focus: &mut focus,
        pointer: &pointer,
        alive,
        surface,
        layer: P::LAYER,
    };
    let (_, shown) = tree.get_or_insert_with(|| {
        let shown = writer.spawn(&root);
        let order = (UiTargetCamera(surface.camera), GlobalZIndex(Z_INDEX + P::LAYER));
        writer.editor.commands.entity(shown.entity).insert(order);
        (surface, shown)
    });
    writer.update(shown, root);
}

struct Writer<'a, 'w, 's, 'qw, 'qs> {
    editor: Editor<'w, 's>,
    images: &'a mut Assets<Image>,
    icons: &'a mut HashMap<(Icon, u32), Handle<Image>>,
    font: &'a Handle<Font>,
    /// For words in a script that the editor's own font lacks.
    captions_font: &'a Handle<Font>,
    focus: &'a mut Focus,
    pointer: &'a PointerState,
    alive: Query<'qw, 'qs, (), With<Node>>,
    surface: Surface,
    layer: i32,
}

impl Writer<'_, '_, '_, '_, '_> {
    /// A node with the components that never change for such an element.
    fn spawn(&mut self, element: &Element) -> Shown {
        // A caption may be typed in any script.
        let typing = self.focus.typing.as_ref();
        let is_foreign = typing.is_some_and(|it| it.field.has_two_lines || !is_bundled(&it.text));
        let (font, scale) = (self.text_font(theme::FONT, is_foreign), self.surface.scale);
        let mut node = self.editor.commands.spawn(Node::default());
        match element.handlers {
            Some(_) => node.insert((Pickable::default(), FocusPolicy::Block)),
            None => node.insert(Pickable::IGNORE),
        };
        let (focusable, role) =
            (Focusable(self.layer), |role| AccessibilityNode(accesskit::Node::new(role)));
        match element.look.content {
            Content::Button { .. } => _ = node.insert((Button, focusable)),
            Content::TickBox(_) => _ = node.insert((Checkbox, focusable)),
            Content::Slider(..) => {
                node.insert((
                    Slider { track_click: TrackClick::Snap, ..default() },
                    SliderStep(0.02),
                    focusable,
                ));
            }
            Content::Field => _ = node.insert((role(Role::TextInput), focusable)),
            Content::Caret => {
                if let Some(typing) = &mut self.focus.typing {
                    typing.input = Some(node.id());
                    node.insert((
                        editable(typing),
                        font,
                        Pickable::default(),
                        role(Role::TextInput),
                    ));
                }
            }
            Content::ScrollArea => _ = node.insert(ScrollArea),
            Content::Scrollbar => {
                let thumb = ScrollbarThumb {
                    border_radius: BorderRadius::all(px(2.5 * scale)),
                    ..default()
                };
                node.with_child((thumb, BackgroundColor(theme::LINE), Pickable::default()));
            }
            Content::Popover => _ = node.insert(popover(scale)),
            // Rounding to pixels would break a curve of many lines into steps.
            Content::Line(_) => _ = node.insert(LayoutConfig { use_rounding: false }),
            Content::Box if !element.look.name.is_empty() => _ = node.insert(role(Role::Group)),
            _ => {}
        }
        Shown { entity: node.id(), identity: identity(element), look: None, children: Vec::new() }
    }

    fn update(&mut self, shown: &mut Shown, mut element: Element) {
        let entity = shown.entity;
        self.follow_focus(entity, &mut element);
        let Element { mut look, lights_up, handlers, children, .. } = element;
        if lights_up
            && self.pointer.held.as_ref().map(|held| held.entity).or(self.pointer.hovered)
                == Some(entity)
        {
            look.fill = match look.fill.alpha() {
                0.0 => Color::WHITE.with_alpha(0.04),
                _ => look.fill.mix(&Color::WHITE, 0.1),
            };
        }
        if let Some(handlers) = handlers {
            self.editor.commands.entity(entity).try_insert(*handlers);
        }
        if shown.look.as_ref() != Some(&look) {
            self.write(entity, &look, shown.look.as_ref());
            shown.look = Some(look);
        }
        self.update_children(shown, children);
    }

    /// Gives the control that has the focus its ring, and a field its caret.
    fn follow_focus(&mut self, entity: Entity, element: &mut Element) {
        if let Some(Handlers { field: Some(field), .. }) = element.handlers.as_deref() {
            let is_free = self
                .focus
                .typing
                .as_ref()
                .is_none_or(|typing| typing.control != entity && field.leads_popup);
            // One popup may follow another at once, and must not miss the first key.
            let was_in_popup = self.focus.typing.as_ref().is_some_and(|it| it.field.leads_popup);
            let is_wanted = self.focus.control == Some(entity)
                || (field.leads_popup && (was_in_popup || self.focus.control.is_none()));
            if is_free && is_wanted {
                self.focus.control = Some(entity);
                self.focus.typing =
                    Some(Typing::new(entity, field.clone(), self.editor.controls.new_gesture()));
                self.editor.session.playing &= field.leads_popup;
            }
        }
        if let Some(typing) = self.focus.typing.as_ref().filter(|typing| typing.control == entity) {
            let caret =
                Element::of(Content::Caret).keyed(typing.gesture).named(&element.look.name).grow();
            // The hint of an empty field stays behind the caret.
            element.children.retain(|_| typing.text.is_empty() && typing.field.shown.is_empty());
            element
                .children
                .iter_mut()
                .for_each(|words| words.look.node.position_type = PositionType::Absolute);
            element.children.push(caret);
        }
        if self.focus.control == Some(entity) {
            (element.look.node.border, element.look.outline) =
                (UiRect::all(px(1.0)), theme::ACCENT);
        }
    }

    fn update_children(&mut self, parent: &mut Shown, elements: Vec<Element>) {
        let is_same = |(old, new): (&Shown, &Element)| {
            old.identity == identity(new) && self.alive.contains(old.entity)
        };
        if parent.children.len() != elements.len()
            || !parent.children.iter().zip(&elements).all(is_same)
        {
            let mut unused: HashMap<Identity, VecDeque<Shown>> = HashMap::new();
            for old in parent.children.drain(..).filter(|old| self.alive.contains(old.entity)) {
                unused.entry(old.identity).or_default().push_back(old);
            }
            for element in &elements {
                let old = unused.get_mut(&identity(element)).and_then(VecDeque::pop_front);
                parent.children.push(old.unwrap_or_else(|| self.spawn(element)));
            }
            let commands = &mut self.editor.commands;
            unused
                .into_values()
                .flatten()
                .for_each(|old| commands.entity(old.entity).try_despawn());
            let order: Vec<_> = parent.children.iter().map(|child| child.entity).collect();
            commands.entity(parent.entity).replace_children(&order);
            if let (Some(Look { content: Content::ScrollView, .. }), &[area, bar]) =
                (&parent.look, &order[..])
            {
                commands.entity(bar).try_insert(Scrollbar::new(
                    area,
                    ControlOrientation::Vertical,
                    16.0,
                ));
            }
        }
        parent
            .children
            .iter_mut()
            .zip(elements)
            .for_each(|(shown, element)| self.update(shown, element));
    }

    fn text_font(&self, size: f32, is_foreign: bool) -> TextFont {
        TextFont {
            font: if is_foreign { self.captions_font } else { self.font }.clone().into(),
            font_size: (size * self.surface.scale).into(),
            ..default()
        }
    }

    fn icon_image(&mut self, icon: Icon, width: Val) -> Handle<Image> {
        let size = match (icon, width) {
            (Icon::Ramp | Icon::RampDown, _) => STRETCHED_ICON,
            (_, Val::Px(width)) => ((width * self.surface.physical).round() as u32).max(1),
            _ => STRETCHED_ICON,
        };
        self.icons.entry((icon, size)).or_insert_with(|| self.images.add(icon.render(size))).clone()
    }

    fn write(&mut self, entity: Entity, look: &Look, old: Option<&Look>) {
        let stretched = |image, color| {
            ImageNode::new(image).with_color(color).with_mode(NodeImageMode::Stretch)
        };
        let has_new_content = old
            .is_none_or(|old| (&old.content, old.node.width) != (&look.content, look.node.width));
        let (font, icon) = match look.content {
            Content::Text { size, ref text, .. } if has_new_content => {
                (self.text_font(size, !is_bundled(text)), default())
            }
            Content::Icon(icon, _) if has_new_content => {
                (default(), self.icon_image(icon, look.node.width))
            }
            _ => default(),
        };
        let mut node = self.editor.commands.entity(entity);
        if old.is_none_or(|old| old.node != look.node) {
            node.try_insert(scaled(look.node.clone(), self.surface.scale));
        }
        if old.is_none_or(|old| (old.fill, old.outline) != (look.fill, look.outline)) {
            node.try_insert((BackgroundColor(look.fill), BorderColor::all(look.outline)));
        }
        if old.map_or("", |old| &old.name) != look.name {
            node.try_insert(AccessibleLabel::new(&look.name));
        }
        match &look.content {
            _ if !has_new_content => &mut node,
            Content::Text { text, color, wraps, .. } => {
                let linebreak = if *wraps { LineBreak::WordOrCharacter } else { LineBreak::NoWrap };
                node.try_insert((
                    Text::new(text),
                    font,
                    TextColor(*color),
                    TextLayout::linebreak(linebreak),
                ))
            }
            Content::Icon(_, color) => node.try_insert(stretched(icon, *color)),
            Content::Image(image) => node.try_insert(stretched(image.clone(), Color::WHITE)),
            Content::Line(angle) => {
                node.try_insert(UiTransform::from_rotation(Rot2::radians(*angle)))
            }
            Content::Button { is_enabled: true } => node.try_remove::<InteractionDisabled>(),
            Content::Button { is_enabled: false } => node.try_insert(InteractionDisabled),
            Content::TickBox(true) => node.try_insert(Checked),
            Content::TickBox(false) => node.try_remove::<Checked>(),
            Content::Slider(value, colors) => {
                let ramp =
                    LinearGradient::to_right(colors.iter().map(|&color| color.into()).collect());
                node.try_insert((SliderValue(*value), BackgroundGradient::from(ramp.in_srgb())))
            }
            _ => &mut node,
        };
    }
}

/// Whether `text` keeps to Latin, Greek, Cyrillic and common signs, as the editor's own font does.
fn is_bundled(text: &str) -> bool {
    text.chars().all(|c| matches!(c, ..'\u{530}' | '\u{1E00}'..'\u{2E00}'))
}

/// With all of the text selected, so that typing replaces it.
fn editable(typing: &Typing) -> impl Bundle {
    let (lines, linebreak) = match typing.field.has_two_lines {
        true => (2.0, LineBreak::WordOrCharacter),
        false => (1.0, LineBreak::NoWrap),
    };
    let mut text = EditableText {
        visible_lines: Some(lines),
        cursor_width: 0.1,
        ..EditableText::new(&typing.text)
    };
    text.queue_edit(TextEdit::SelectAll);
    let caret = TextCursorStyle {
        color: theme::ACCENT,
        selection_color: theme::TEXT_SELECTION,
        ..default()
    };
    (text, caret, TextColor(theme::TEXT), TextLayout::linebreak(linebreak))
}

fn popover(scale: f32) -> Popover {
    let place = |side, align| PopoverPlacement { side, align, gap: 4.0 * scale };
    let sides = [PopoverSide::Bottom, PopoverSide::Top, PopoverSide::Right, PopoverSide::Left];
    let aligns = [PopoverAlign::Start, PopoverAlign::End, PopoverAlign::Center];
    let positions =
        sides.into_iter().flat_map(|side| aligns.map(|align| place(side, align))).collect();
    Popover { positions, window_margin: 2.0 * scale }
}

/// `node`, from editor pixels to those of bevy_ui.
fn scaled(mut node: Node, scale: f32) -> Node {
    let BorderRadius { top_left, top_right, bottom_right, bottom_left } = &mut node.border_radius;
    let sides = [&mut node.padding, &mut node.margin, &mut node.border]
        .into_iter()
        .flat_map(|UiRect { left, right, top, bottom }| [left, right, top, bottom]);
    let places = [&mut node.left, &mut node.top, &mut node.row_gap, &mut node.column_gap];
    let widths = [&mut node.width, &mut node.min_width, &mut node.max_width];
    let heights = [&mut node.height, &mut node.min_height, &mut node.max_height];
    let corners = [top_left, top_right, bottom_right, bottom_left];
    for length in sides.chain(places).chain(widths).chain(heights).chain(corners) {
        if let Val::Px(pixels) = length {
            *pixels *= scale;
        }
    }
    node
}
