//! The overlay's nodes: one root, a zone for each anchor, and a plate with text for each block.

use bevy::{camera::RenderTarget, ecs::system::SystemParam, picking::Pickable, prelude::*};

use super::{BundledFont, TitleAnchorZone, TitleOverlayRoot, TitlesConfig};
use crate::{
    camera::{InPicture, TargetSizes, UiOverPicture, ViewerSettings},
    dialogue::ActiveTexts,
    playback::screen::DirectorState,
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

/// The size of a speaker's name, and of the dot under a line that waits, as shares of the text's.
const SPEAKER_SIZE: f32 = 0.7;
const PROMPT_SIZE: f32 = 0.3;

const SHADOW_OPACITY: f32 = 0.75;
/// A `GlobalZIndex` above any that a HUD is likely to have.
const ON_TOP: i32 = 1 << 24;

/// The background of one block.
#[derive(Component)]
pub(super) struct Plate {
    /// The block's place in [`ActiveTexts`].
    slot: usize,
    text: Entity,
    /// For a line: its speaker's name, and the dot that says that it is waiting.
    speaker: Option<Entity>,
    prompt: Option<Entity>,
}

#[derive(Component)]
pub(super) struct Prompt;

/// Spawns and despawns nodes when the blocks on screen change.
pub(super) fn keep_nodes(
    mut commands: Commands,
    texts: Option<Res<ActiveTexts>>,
    roots: Query<Entity, With<TitleOverlayRoot>>,
    state: Option<Res<DirectorState>>,
    mut shown: Local<Vec<(TextAnchor, bool, bool)>>,
    mut was_filmed: Local<bool>,
) {
    let blocks = texts.as_ref().map_or(&[][..], |texts| &texts.blocks);
    let anchors =
        || blocks.iter().map(|it| (it.block.anchor, !it.speaker.is_empty(), it.is_waiting));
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
    let root = (Name::new("Titles"), TitleOverlayRoot, super::whole_picture(), Pickable::IGNORE);
    let root = commands.spawn(root).id();
    for anchor in [TextAnchor::TopCenter, TextAnchor::Center, TextAnchor::LowerThird] {
        let zone = commands
            .spawn((TitleAnchorZone(anchor), Node::default(), Pickable::IGNORE, ChildOf(root)))
            .id();
        for (slot, (_, is_named, is_waiting)) in
            anchors().enumerate().filter(|(_, it)| it.0 == anchor)
        {
            let layout = TextLayout::new(Justify::Center, LineBreak::WordOrCharacter);
            let plate = Node {
                max_width: percent(100),
                flex_direction: FlexDirection::Column,
                ..default()
            };
            let plate = commands.spawn((plate, Pickable::IGNORE, ChildOf(zone))).id();
            let mut words =
                || commands.spawn((Text::default(), layout, Pickable::IGNORE, ChildOf(plate))).id();
            let (speaker, text) = (is_named.then(&mut words), words());
            let dot = (
                Node::default(),
                BackgroundColor(Color::WHITE),
                Prompt,
                Pickable::IGNORE,
                ChildOf(plate),
            );
            let prompt = is_waiting.then(|| commands.spawn(dot).id());
            commands.entity(plate).insert(Plate { slot, text, speaker, prompt });
        }
    }
}

/// How lettering is drawn in this frame.
#[derive(Clone, PartialEq)]
pub(super) struct Look {
    camera: Option<Entity>,
    font: Handle<Font>,
    z_index: i32,
    /// The picture, in shares of what `camera` draws.
    frame: Rect,
    /// UI pixels for each pixel of a style, and physical pixels for each UI pixel.
    pub scale: f32,
    density: f32,
    pub subtitle_scale: f32,
}

impl Look {
    /// Each size gets a glyph atlas of its own, so sizes keep to whole physical pixels.
    pub fn font(&self, size: f32) -> TextFont {
        let pixels = (size * self.scale * self.density).round().clamp(1.0, MAX_FONT_PIXELS);
        TextFont {
            font: self.font.clone().into(),
            font_size: FontSize::Px(pixels / self.density),
            ..default()
        }
    }

    fn framed(&self, node: Node) -> Node {
        let ([left, top], [width, height]) =
            ((self.frame.min * 100.0).to_array(), (self.frame.size() * 100.0).to_array());
        Node {
            left: percent(left),
            top: percent(top),
            width: percent(width),
            height: percent(height),
            ..node
        }
    }

    /// A node over the whole picture, in front of the captions.
    pub fn spawn_root(&self, commands: &mut Commands, name: &'static str, node: Node) -> Entity {
        let z_index = GlobalZIndex(self.z_index.saturating_add(1));
        let mut root =
            commands.spawn((Name::new(name), self.framed(node), z_index, Pickable::IGNORE));
        self.camera
            .into_iter()
            .for_each(|camera| _ = root.insert((UiTargetCamera(camera), InPicture)));
        root.id()
    }
}

/// The picture that titles are drawn in, and how.
#[derive(SystemParam)]
pub(super) struct Lettering<'w, 's> {
    config: Res<'w, TitlesConfig>,
    bundled: Res<'w, BundledFont>,
    settings: Option<Res<'w, ViewerSettings>>,
    state: Option<Res<'w, DirectorState>>,
    cameras: Query<'w, 's, (&'static Camera, &'static RenderTarget)>,
    games_ui_camera: DefaultUiCamera<'w, 's>,
    sizes: TargetSizes<'w, 's>,
    ui_scale: Option<Res<'w, UiScale>>,
    over_picture: Option<Res<'w, UiOverPicture>>,
    clock: Option<Res<'w, Time<Virtual>>>,
}

impl Lettering<'_, '_> {
    pub fn look(&self) -> Look {
        let (scale, density) = self.scales(&self.config);
        let is_on_top =
            self.config.over_ui && !self.clock.as_ref().is_some_and(|it| it.is_paused());
        let host = self.host().filter(|_| is_on_top);
        Look {
            camera: host.map(|it| it.0).or(self.camera()),
            frame: host.map_or(Rect::new(0.0, 0.0, 1.0, 1.0), |it| it.1),
            font: self.config.font.as_ref().unwrap_or(&self.bundled.0).clone(),
            z_index: if is_on_top { ON_TOP } else { self.config.z_index },
            scale,
            density,
            subtitle_scale: ViewerSettings::usable(self.settings.as_deref()).subtitle_scale,
        }
    }

    fn camera(&self) -> Option<Entity> {
        self.state.as_ref()?.camera
    }

    /// The camera that draws the game's UI over a cutscene's picture, and where in its viewport that is.
    fn host(&self) -> Option<(Entity, Rect)> {
        let host = self
            .over_picture
            .as_ref()?
            .0
            .filter(|_| self.state.as_ref().is_some_and(|it| it.take.is_some()))?;
        let area = |entity: Entity| {
            let (camera, target) = self.cameras.get(entity).ok()?;
            let (corner, size) = match &camera.viewport {
                Some(it) => (it.physical_position, it.physical_size),
                None => (UVec2::ZERO, self.sizes.of(camera, target)?.pixels),
            };
            Some(URect::from_corners(corner, corner + size).as_rect()).filter(|it| !it.is_empty())
        };
        Some((host, area(self.camera()?)?.normalize(area(host)?)))
    }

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
        (Entity, &'static mut Node, Option<&'static UiTargetCamera>, Option<&'static GlobalZIndex>),
        (With<TitleOverlayRoot>, Without<TitleAnchorZone>, Without<Plate>, Without<Prompt>),
    >,
    zones: Query<'w, 's, (&'static TitleAnchorZone, &'static mut Node), Without<Plate>>,
    plates: Query<'w, 's, (&'static Plate, &'static mut Node, &'static mut BackgroundColor)>,
    prompts:
        Query<'w, 's, &'static mut Node, (With<Prompt>, Without<Plate>, Without<TitleAnchorZone>)>,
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
    picture: Lettering,
    mut nodes: Nodes,
) {
    if nodes.roots.is_empty() {
        return;
    }
    let (config, look) = (&*picture.config, picture.look());
    for (root, mut node, target, z_index) in &mut nodes.roots {
        node.set_if_neq(look.framed(super::whole_picture()));
        if let Some(camera) = look.camera.filter(|&camera| target != Some(&UiTargetCamera(camera)))
        {
            commands.entity(root).try_insert((UiTargetCamera(camera), InPicture));
        }
        if z_index != Some(&GlobalZIndex(look.z_index)) {
            commands.entity(root).try_insert(GlobalZIndex(look.z_index));
        }
    }
    let scale = look.scale;
    for (zone, mut node) in &mut nodes.zones {
        node.set_if_neq(zone_node(zone.0, config, scale));
    }
    for (plate, node, mut background) in &mut nodes.plates {
        let Some(active) = active.blocks.get(plate.slot) else { continue };
        let style = active.block.style.usable();
        let faded = |color: Color| color.with_alpha(color.alpha() * active.alpha);

        let padding =
            if style.background.is_some() { config.background_padding * scale } else { 0.0 };
        node.map_unchanged(|node| &mut node.padding).set_if_neq(UiRect::all(px(padding)));
        background.set_if_neq(BackgroundColor(style.background.map_or(Color::NONE, faded)));
        if let Some(mut dot) = plate.prompt.and_then(|dot| nodes.prompts.get_mut(dot).ok()) {
            let size = style.font_size * PROMPT_SIZE * scale;
            dot.set_if_neq(Node {
                position_type: PositionType::Absolute,
                align_self: AlignSelf::Center,
                bottom: px(-2.0 * size),
                width: px(size),
                height: px(size),
                border_radius: BorderRadius::MAX,
                ..default()
            });
        }
        let name_color = active.speaker_color.filter(|it| it.to_linear().to_vec4().is_finite());
        let name = plate.speaker.map(|node| (node, &active.speaker, SPEAKER_SIZE, name_color));
        for (node, words, share, ink) in
            name.into_iter().chain([(plate.text, &active.block.text, 1.0, None)])
        {
            let Ok((mut text, mut font, mut color, shadow)) = nodes.texts.get_mut(node) else {
                continue;
            };
            if text.0 != *words {
                text.0.clone_from(words);
            }
            let TextFont { font: source, font_size, .. } = look.font(style.font_size * share);
            font.reborrow().map_unchanged(|font| &mut font.font).set_if_neq(source);
            font.map_unchanged(|font| &mut font.font_size).set_if_neq(font_size);
            color.set_if_neq(TextColor(faded(ink.unwrap_or(style.color))));

            let wanted = TextShadow {
                offset: config.shadow_offset * scale * share,
                color: faded(Color::BLACK.with_alpha(SHADOW_OPACITY * style.color.alpha())),
            };
            match (shadow, style.shadow) {
                (Some(mut shadow), true) => _ = shadow.set_if_neq(wanted),
                (Some(_), false) => _ = commands.entity(node).try_remove::<TextShadow>(),
                (None, true) => _ = commands.entity(node).try_insert(wanted),
                (None, false) => {}
            }
        }
    }
}
