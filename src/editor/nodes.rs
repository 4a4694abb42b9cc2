//! Keeping bevy_ui's nodes in step with the canvas. A node is touched only when its mark changes.

use bevy::{platform::collections::HashMap, prelude::*, ui::FocusPolicy};

use super::{
    canvas::{Align, Block, Entry, Glyph, LAYERS, Label, Layer, Marks, Still, Stroke, Style},
    host::Surface,
    icons::Icon,
    state::Ui,
    theme,
};
use crate::titles::BundledFont;

/// Above any UI that a game is likely to have.
const Z_INDEX: i32 = 1_000_000;

/// Physical pixels at which a stretched icon is drawn.
const STRETCHED_ICON: u32 = 64;

/// How marks become nodes.
struct Painter<'a, 'w, 's> {
    commands: Commands<'w, 's>,
    images: &'a mut Assets<Image>,
    icons: &'a mut HashMap<(Icon, u32), Handle<Image>>,
    font: &'a Handle<Font>,
    scales: Scales,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Scales {
    /// UI pixels for each editor pixel.
    ui: f32,
    /// Physical pixels for each editor pixel.
    physical: f32,
}

impl Painter<'_, '_, '_> {
    fn px(&self, length: f32) -> Val {
        px(length * self.scales.ui)
    }

    /// A length that never rounds to nothing, as a line's would on a small screen.
    fn thick(&self, length: f32) -> Val {
        self.px(length.max(self.scales.physical.recip()))
    }

    fn node(&self, rect: Rect) -> Node {
        Node {
            position_type: PositionType::Absolute,
            left: self.px(rect.min.x),
            top: self.px(rect.min.y),
            width: self.thick(rect.width()),
            height: self.thick(rect.height()),
            ..default()
        }
    }

    fn text(&self, text: &str, style: Style) -> impl Bundle + use<> {
        let font = TextFont {
            font: self.font.clone().into(),
            font_size: (style.size * self.scales.ui).into(),
            ..default()
        };
        let linebreak =
            if style.align == Align::Wrap { LineBreak::WordOrCharacter } else { LineBreak::NoWrap };
        (Text::new(text), font, TextColor(style.color), TextLayout::linebreak(linebreak))
    }

    fn child(&mut self, parent: Entity, node: Node) -> Entity {
        self.commands.spawn((node, Pickable::IGNORE, ChildOf(parent))).id()
    }

    fn sheet(&mut self, parent: Entity) -> Entity {
        self.child(parent, Node { position_type: PositionType::Absolute, ..default() })
    }
}

/// Something on the canvas that one node, with its children, shows.
trait Mark: Clone + PartialEq {
    /// The children that it writes to.
    type Parts: Copy;

    fn spawn_parts(painter: &mut Painter, node: Entity) -> Self::Parts;

    fn write(&self, painter: &mut Painter, node: Entity, parts: Self::Parts, old: Option<&Self>);
}

impl Mark for Block {
    type Parts = ();

    fn spawn_parts(_: &mut Painter, _: Entity) {}

    fn write(&self, painter: &mut Painter, node: Entity, (): (), _: Option<&Self>) {
        let shape = Node {
            border: UiRect::all(self.outline.map_or(Val::ZERO, |_| painter.thick(1.0))),
            border_radius: BorderRadius::all(painter.px(self.radius)),
            ..painter.node(self.rect)
        };
        let outline = BorderColor::all(self.outline.unwrap_or(Color::NONE));
        painter.commands.entity(node).try_insert((shape, BackgroundColor(self.fill), outline));
    }
}

impl Mark for Stroke {
    type Parts = ();

    fn spawn_parts(_: &mut Painter, _: Entity) {}

    fn write(&self, painter: &mut Painter, node: Entity, (): (), _: Option<&Self>) {
        let way = self.to - self.from;
        let shape = painter.node(Rect::from_center_size(
            self.from.midpoint(self.to),
            Vec2::new(way.length() + 0.5, self.width),
        ));
        let turn = UiTransform::from_rotation(Rot2::radians(way.to_angle()));
        // Rounding to pixels would break a line of many strokes into steps.
        let exact = LayoutConfig { use_rounding: false };
        painter.commands.entity(node).try_insert((shape, turn, exact, BackgroundColor(self.color)));
    }
}

impl Mark for Still {
    type Parts = ();

    fn spawn_parts(_: &mut Painter, _: Entity) {}

    fn write(&self, painter: &mut Painter, node: Entity, (): (), _: Option<&Self>) {
        let (shape, image) = (painter.node(self.rect), ImageNode::new(self.image.clone()));
        painter.commands.entity(node).try_insert((shape, image.with_mode(NodeImageMode::Stretch)));
    }
}

impl Mark for Glyph {
    type Parts = ();

    fn spawn_parts(_: &mut Painter, _: Entity) {}

    fn write(&self, painter: &mut Painter, node: Entity, (): (), _: Option<&Self>) {
        let is_stretched = matches!(self.icon, Icon::Ramp | Icon::RampDown);
        let size = if is_stretched {
            STRETCHED_ICON
        } else {
            (self.rect.width() * painter.scales.physical).round() as u32
        };
        let image = painter
            .icons
            .entry((self.icon, size))
            .or_insert_with(|| painter.images.add(self.icon.render(size.max(1))));
        let image =
            ImageNode::new(image.clone()).with_color(self.color).with_mode(NodeImageMode::Stretch);
        let shape = painter.node(self.rect);
        painter.commands.entity(node).try_insert((shape, image));
    }
}

impl Mark for Label {
    type Parts = Entity;

    fn spawn_parts(painter: &mut Painter, node: Entity) -> Entity {
        painter.child(node, default())
    }

    fn write(&self, painter: &mut Painter, node: Entity, text: Entity, old: Option<&Self>) {
        if old.is_none_or(|old| (old.rect, old.style.align) != (self.rect, self.style.align)) {
            let (justify_content, align_items) = match self.style.align {
                Align::Left => (JustifyContent::Start, AlignItems::Center),
                Align::Center => (JustifyContent::Center, AlignItems::Center),
                Align::Right => (JustifyContent::End, AlignItems::Center),
                Align::Wrap => (JustifyContent::Start, AlignItems::Start),
            };
            let shape = Node {
                justify_content,
                align_items,
                overflow: Overflow::clip(),
                ..painter.node(self.rect)
            };
            painter.commands.entity(node).try_insert(shape);
        }
        if old.is_none_or(|old| (&old.text, old.style) != (&self.text, self.style)) {
            let words = painter.text(&self.text, self.style);
            painter.commands.entity(text).try_insert(words);
        }
    }
}

impl Mark for Entry {
    type Parts = [Entity; 3];

    /// The text before the caret gives way at the left, so the caret stays in view.
    fn spawn_parts(painter: &mut Painter, node: Entity) -> [Entity; 3] {
        let mut part = |justify_content, flex_shrink, is_selection| {
            let window = Node {
                justify_content,
                flex_shrink,
                overflow: Overflow::clip(),
                min_width: painter.thick(if is_selection { 1.0 } else { 0.0 }),
                height: painter.px(16.0),
                align_items: AlignItems::Center,
                ..default()
            };
            let window = painter.child(node, window);
            if is_selection {
                painter.commands.entity(window).insert(BackgroundColor(theme::ACCENT));
            }
            painter.child(window, Node { flex_shrink: 0.0, ..default() })
        };
        [
            part(JustifyContent::End, 1.0, false),
            part(JustifyContent::Start, 1.0, true),
            part(JustifyContent::Start, 1e6, false),
        ]
    }

    fn write(&self, painter: &mut Painter, node: Entity, texts: [Entity; 3], _: Option<&Self>) {
        let shape = Node { align_items: AlignItems::Center, ..painter.node(self.rect) };
        painter.commands.entity(node).try_insert(shape);
        for (text, part) in texts.into_iter().zip(&self.parts) {
            // Layout drops a space at the end of a text, and the caret would not move.
            let words = painter.text(&part.replace(' ', "\u{a0}").replace('\n', "¶"), Style::BODY);
            painter.commands.entity(text).try_insert(words);
        }
        painter.commands.entity(texts[1]).try_insert(BackgroundColor(theme::TEXT_SELECTION));
    }
}

struct Pool<M: Mark> {
    parent: Entity,
    shown: Vec<(Entity, M::Parts, M)>,
}

impl<M: Mark> Pool<M> {
    fn new(painter: &mut Painter, root: Entity) -> Self {
        Self { parent: painter.sheet(root), shown: Vec::new() }
    }

    fn sync(&mut self, painter: &mut Painter, marks: &[M]) {
        for (node, ..) in self.shown.drain(marks.len().min(self.shown.len())..) {
            painter.commands.entity(node).try_despawn();
        }
        for (index, mark) in marks.iter().enumerate() {
            match self.shown.get_mut(index) {
                Some((.., old)) if old == mark => {}
                Some((node, parts, old)) => {
                    mark.write(painter, *node, *parts, Some(old));
                    old.clone_from(mark);
                }
                None => {
                    let node = painter.child(self.parent, default());
                    let parts = M::spawn_parts(painter, node);
                    mark.write(painter, node, parts, None);
                    self.shown.push((node, parts, mark.clone()));
                }
            }
        }
    }
}

/// The nodes of one layer, from back to front.
struct Pools(Pool<Block>, Pool<Still>, Pool<Stroke>, Pool<Glyph>, Pool<Label>);

impl Pools {
    fn new(p: &mut Painter, root: Entity) -> Self {
        Self(
            Pool::new(p, root),
            Pool::new(p, root),
            Pool::new(p, root),
            Pool::new(p, root),
            Pool::new(p, root),
        )
    }

    fn sync(&mut self, painter: &mut Painter, marks: &Marks) {
        self.0.sync(painter, &marks.blocks);
        self.1.sync(painter, &marks.stills);
        self.2.sync(painter, &marks.strokes);
        self.3.sync(painter, &marks.glyphs);
        self.4.sync(painter, &marks.labels);
    }
}

struct Tree {
    root: Entity,
    camera: Entity,
    scales: Scales,
    picture: Entity,
    shown_picture: Option<(Rect, AssetId<Image>)>,
    layers: Vec<Pools>,
    entry: Pool<Entry>,
    drawing: u64,
}

impl Tree {
    fn spawn(painter: &mut Painter, camera: Entity) -> Self {
        let root = (
            Name::new("Director's Cut"),
            Node {
                position_type: PositionType::Absolute,
                width: percent(100),
                height: percent(100),
                ..default()
            },
            BackgroundColor(theme::BACKDROP),
            UiTargetCamera(camera),
            GlobalZIndex(Z_INDEX),
            // The game's own UI, underneath, gets no clicks.
            Pickable::default(),
            FocusPolicy::Block,
        );
        let root = painter.commands.spawn(root).id();
        let picture = painter.sheet(root);
        let mut layers: Vec<_> =
            (0..Layer::Popup as usize).map(|_| Pools::new(painter, root)).collect();
        let entry = Pool::new(painter, root);
        layers.extend((Layer::Popup as usize..LAYERS).map(|_| Pools::new(painter, root)));
        Self {
            root,
            camera,
            scales: painter.scales,
            picture,
            shown_picture: None,
            layers,
            entry,
            drawing: 0,
        }
    }
}

#[derive(Resource, Default)]
pub(super) struct Nodes {
    tree: Option<Tree>,
    icons: HashMap<(Icon, u32), Handle<Image>>,
}

pub(super) fn sync(
    mut commands: Commands,
    mut nodes: ResMut<Nodes>,
    (ui, surface, font): (Res<Ui>, Res<Surface>, Res<BundledFont>),
    (ui_scale, mut images): (Option<Res<UiScale>>, If<ResMut<Assets<Image>>>),
    alive: Query<(), With<Node>>,
) {
    let Nodes { tree, icons } = nodes.bypass_change_detection();
    let zoom = ui.layout.zoom;
    let scales = Scales {
        ui: zoom / ui_scale.map_or(1.0, |scale| scale.0).max(1e-3),
        physical: zoom * ui.layout.scale_factor,
    };
    let is_stale = |tree: &mut Tree| {
        Some(tree.camera) != surface.camera || tree.scales != scales || !alive.contains(tree.root)
    };
    if let Some(stale) = tree.take_if(is_stale) {
        commands.entity(stale.root).try_despawn();
        icons.clear();
    }
    let Some(camera) =
        surface.camera.filter(|_| tree.as_ref().is_none_or(|tree| tree.drawing != ui.drawing))
    else {
        return;
    };

    let painter = &mut Painter { commands, images: &mut images, icons, font: &font.0, scales };
    let tree = tree.get_or_insert_with(|| Tree::spawn(painter, camera));
    tree.drawing = ui.drawing;
    let picture = Some((ui.layout.picture, surface.in_monitor().id()));
    if std::mem::replace(&mut tree.shown_picture, picture) != picture {
        let image = ImageNode::new(surface.in_monitor().clone()).with_mode(NodeImageMode::Stretch);
        let shape = painter.node(ui.layout.picture);
        painter.commands.entity(tree.picture).try_insert((Name::new("Picture"), shape, image));
    }
    for (pools, marks) in tree.layers.iter_mut().zip(&ui.canvas.layers) {
        pools.sync(painter, marks);
    }
    tree.entry.sync(painter, ui.canvas.entry.as_slice());
}
