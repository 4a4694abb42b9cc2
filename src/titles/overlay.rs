//! The overlay's nodes: one root, a zone for each anchor, and a plate with text for each block.

use bevy::{camera::RenderTarget, ecs::system::SystemParam, picking::Pickable, prelude::*};

use super::{BundledFont, TitleAnchorZone, TitleOverlayRoot, TitlesConfig};
use crate::{
    ActiveTexts, DirectorState,
    camera::{InPicture, TargetSizes},
    sequence::TextAnchor,
};

/// The window height, in logical pixels, that sizes are written for.
const REFERENCE_HEIGHT: f32 = 720.0;

/// Physical pixels. Larger glyphs would not fit in a font atlas.
const MAX_FONT_PIXELS: f32 = 1000.0;

/// Percent of the picture's width kept free on each side.
const SIDE_MARGIN: f32 = 8.0;

/// Pixels between blocks that share an anchor.
const BLOCK_GAP: f32 = 6.0;

const SHADOW_OPACITY: f32 = 0.75;

/// The background of one block.
#[derive(Component)]
pub(super) struct Plate {
    /// The block's place in [`ActiveTexts`].
    slot: usize,
    text: Entity,
}

/// Spawns and despawns nodes when the blocks on screen change.
pub(super) fn keep_nodes(
    mut commands: Commands,
    texts: Option<Res<ActiveTexts>>,
    roots: Query<Entity, With<TitleOverlayRoot>>,
    state: Option<Res<DirectorState>>,
    (mut shown, mut was_filmed): (Local<Vec<TextAnchor>>, Local<bool>),
) {
    let blocks = texts.as_ref().map_or(&[][..], |texts| &texts.blocks);
    let anchors = || blocks.iter().map(|active| active.block.anchor);
    // With no cutscene, captions are drawn wherever the game's own UI is.
    let is_filmed = state.is_some_and(|state| state.camera.is_some());
    let is_same_camera = std::mem::replace(&mut *was_filmed, is_filmed) == is_filmed;
    if is_same_camera
        && anchors().eq(shown.iter().copied())
        && roots.is_empty() == blocks.is_empty()
    {
        return;
    }
    shown.clear();
    shown.extend(anchors());
    for root in &roots {
        commands.entity(root).try_despawn();
    }
    if blocks.is_empty() {
        return;
    }
    let whole = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        ..default()
    };
    let root =
        commands.spawn((Name::new("Titles"), TitleOverlayRoot, whole, Pickable::IGNORE)).id();
    for anchor in [TextAnchor::TopCenter, TextAnchor::Center, TextAnchor::LowerThird] {
        let zone = commands
            .spawn((TitleAnchorZone(anchor), Node::default(), Pickable::IGNORE, ChildOf(root)))
            .id();
        for (slot, _) in anchors().enumerate().filter(|(_, wanted)| *wanted == anchor) {
            let layout = TextLayout::new(Justify::Center, LineBreak::WordOrCharacter);
            let plate = Node {
                max_width: percent(100),
                flex_direction: FlexDirection::Column,
                ..default()
            };
            let text = commands.spawn((Text::default(), layout, Pickable::IGNORE)).id();
            commands
                .spawn((Plate { slot, text }, plate, Pickable::IGNORE, ChildOf(zone)))
                .add_child(text);
        }
    }
}

/// The picture that titles are drawn in.
#[derive(SystemParam)]
pub(super) struct Picture<'w, 's> {
    state: Option<Res<'w, DirectorState>>,
    cameras: Query<'w, 's, (&'static Camera, &'static RenderTarget)>,
    games_ui_camera: DefaultUiCamera<'w, 's>,
    sizes: TargetSizes<'w, 's>,
    ui_scale: Option<Res<'w, UiScale>>,
}

impl Picture<'_, '_> {
    fn camera(&self) -> Option<Entity> {
        self.state.as_ref()?.camera
    }

    /// UI pixels for each pixel of a style, and physical pixels for each UI pixel.
    fn scales(&self, config: &TitlesConfig) -> (f32, f32) {
        let ui_scale = self.ui_scale.as_ref().map_or(1.0, |scale| scale.0);
        let measured = self.camera().or_else(|| self.games_ui_camera.get()).and_then(|camera| {
            let (camera, target) = self.cameras.get(camera).ok()?;
            let size = self.sizes.of(camera, target)?;
            // In a thin strip of a tall window, text of the window's scale would not fit.
            let strip =
                camera.viewport.as_ref().map_or(u32::MAX, |v| v.physical_size.y.saturating_mul(2));
            Some((size.pixels.y.min(strip) as f32, size.scale_factor * ui_scale))
        });
        match measured {
            Some((height, density))
                if config.scale_with_window && height > 0.0 && density > 0.0 =>
            {
                (height / density / REFERENCE_HEIGHT, density)
            }
            other => (1.0, other.map_or(1.0, |(_, density)| density)),
        }
    }
}

fn zone_node(anchor: TextAnchor, config: &TitlesConfig, scale: f32) -> Node {
    let (top, bottom, justify_content) = match anchor {
        TextAnchor::TopCenter => (config.top_offset_percent, 0.0, JustifyContent::Start),
        TextAnchor::Center => (0.0, 0.0, JustifyContent::Center),
        TextAnchor::LowerThird => (0.0, config.lower_third_offset_percent, JustifyContent::End),
    };
    Node {
        position_type: PositionType::Absolute,
        left: percent(SIDE_MARGIN),
        right: percent(SIDE_MARGIN),
        top: percent(top),
        bottom: percent(bottom),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content,
        row_gap: px(BLOCK_GAP * scale),
        ..default()
    }
}

#[derive(SystemParam)]
pub(super) struct Nodes<'w, 's> {
    roots: Query<
        'w,
        's,
        (Entity, Option<&'static UiTargetCamera>, Option<&'static GlobalZIndex>),
        With<TitleOverlayRoot>,
    >,
    zones: Query<'w, 's, (&'static TitleAnchorZone, &'static mut Node), Without<Plate>>,
    plates: Query<'w, 's, (&'static Plate, &'static mut Node, &'static mut BackgroundColor)>,
    texts: Query<
        'w,
        's,
        (
            &'static mut Text,
            &'static mut TextFont,
            &'static mut TextColor,
            Option<&'static mut TextShadow>,
        ),
    >,
}

/// Brings the nodes up to date, touching only what differs.
pub(super) fn style_nodes(
    mut commands: Commands,
    active: If<Res<ActiveTexts>>,
    config: Res<TitlesConfig>,
    bundled: Res<BundledFont>,
    picture: Picture,
    mut nodes: Nodes,
) {
    for (root, target, z_index) in &nodes.roots {
        if let Some(camera) =
            picture.camera().filter(|&camera| target != Some(&UiTargetCamera(camera)))
        {
            commands.entity(root).try_insert((UiTargetCamera(camera), InPicture));
        }
        if z_index != Some(&GlobalZIndex(config.z_index)) {
            commands.entity(root).try_insert(GlobalZIndex(config.z_index));
        }
    }
    let (scale, density) = picture.scales(&config);
    for (zone, mut node) in &mut nodes.zones {
        node.set_if_neq(zone_node(zone.0, &config, scale));
    }
    for (plate, node, mut background) in &mut nodes.plates {
        let (Some(active), Ok((mut text, mut font, mut color, shadow))) =
            (active.blocks.get(plate.slot), nodes.texts.get_mut(plate.text))
        else {
            continue;
        };
        let style = active.block.style.usable();
        let faded = |color: Color| color.with_alpha(color.alpha() * active.alpha);

        let padding =
            if style.background.is_some() { config.background_padding * scale } else { 0.0 };
        node.map_unchanged(|node| &mut node.padding).set_if_neq(UiRect::all(px(padding)));
        background.set_if_neq(BackgroundColor(style.background.map_or(Color::NONE, faded)));
        if text.0 != active.block.text {
            text.0.clone_from(&active.block.text);
        }
        // Each size gets a glyph atlas of its own, so sizes keep to whole physical pixels.
        let pixels = (style.font_size * scale * density).round().clamp(1.0, MAX_FONT_PIXELS);
        let source = config.font.as_ref().unwrap_or(&bundled.0).clone();
        font.reborrow().map_unchanged(|font| &mut font.font).set_if_neq(source.into());
        font.map_unchanged(|font| &mut font.font_size).set_if_neq(FontSize::Px(pixels / density));
        color.set_if_neq(TextColor(faded(style.color)));

        let wanted = TextShadow {
            offset: config.shadow_offset * scale,
            color: faded(Color::BLACK.with_alpha(SHADOW_OPACITY * style.color.alpha())),
        };
        match (shadow, style.shadow) {
            (Some(mut shadow), true) => _ = shadow.set_if_neq(wanted),
            (Some(_), false) => _ = commands.entity(plate.text).try_remove::<TextShadow>(),
            (None, true) => _ = commands.entity(plate.text).try_insert(wanted),
            (None, false) => {}
        }
    }
}
