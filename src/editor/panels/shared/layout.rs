//! Where the panels stand, in editor pixels.

use bevy::{
    camera::{ImageRenderTarget, RenderTarget},
    prelude::*,
    render::render_resource::TextureFormat,
};
use serde::{Deserialize, Serialize};

use crate::editor::authoring::within;

/// The least room that the panels need. A smaller window shrinks the editor instead.
const SMALLEST: Vec2 = Vec2::new(1280.0, 720.0);

/// A larger window than this enlarges the editor, so that it can be read at 4K with no scaling.
const ROOMY: Vec2 = Vec2::new(1920.0, 1080.0);

/// The dock's share of a window's height beyond the smallest.
const DOCK_GROWTH: f32 = 0.3;

const WIDEST_SIDE: f32 = 460.0;
const HEADER_WIDTH: f32 = 176.0;
const TOP_BAR_HEIGHT: f32 = 36.0;
const TOOLBAR_HEIGHT: f32 = 38.0;
const RULER_HEIGHT: f32 = 24.0;
const SCROLLBAR_HEIGHT: f32 = 12.0;
const STATUS_HEIGHT: f32 = 24.0;
const INSET_MARGIN: f32 = 8.0;
const LOWEST_DOCK: f32 = 170.0;
const LOWEST_MONITOR: f32 = 220.0;

/// Tells the images that the editor films into from the game's.
pub const FILM_LABEL: &str = "Director's Cut picture";

/// The rectangle with its top left corner at `x` and `y`.
pub fn rect(x: f32, y: f32, width: f32, height: f32) -> Rect {
    Rect { min: Vec2::new(x, y), max: Vec2::new(x + width.max(0.0), y + height.max(0.0)) }
}

/// A panel that can be resized and folded away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Outliner,
    Inspector,
    Dock,
}

/// What the designer has made of the layout. A size that was never dragged is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PanelSizes {
    pub outliner_width: Option<f32>,
    pub inspector_width: Option<f32>,
    pub dock_height: Option<f32>,
    pub folded: Vec<Side>,
    #[serde(skip)]
    pub is_picture_only: bool,
}

/// A panel that is folded away has an empty rectangle.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// Logical pixels for each editor pixel.
    pub zoom: f32,
    pub scale_factor: f32,
    pub window: Rect,
    pub top_bar: Rect,
    pub outliner: Rect,
    pub picture: Rect,
    /// Where the shot plays while the picture is the free view.
    pub inset: Rect,
    pub inspector: Rect,
    pub toolbar: Rect,
    /// The dock below its toolbar.
    pub page: Rect,
    pub ruler: Rect,
    pub headers: Rect,
    /// The lanes, without their headers.
    pub tracks: Rect,
    pub scrollbar: Rect,
    pub status: Rect,
}

impl Default for Layout {
    fn default() -> Self {
        Self::new(SMALLEST, 1.0, 0.0, &default())
    }
}

impl Layout {
    /// `window` is in logical pixels.
    pub fn new(window: Vec2, scale_factor: f32, dock_height: f32, sizes: &PanelSizes) -> Self {
        let enlarged = ((window / ROOMY).min_element() * 4.0).floor() / 4.0;
        let zoom = (window / SMALLEST).min_element().min(enlarged.max(1.0));
        let size = window / zoom;
        let shown = |pixels: f32| if sizes.is_picture_only { 0.0 } else { pixels.round() };
        let unfolded =
            |side, pixels| if sizes.folded.contains(&side) { 0.0 } else { shown(pixels) };

        let dock_height = dock_height + (size.y - SMALLEST.y) * DOCK_GROWTH;
        let dock_height = within(dock_height, LOWEST_DOCK, size.y - LOWEST_MONITOR);
        let page_height = unfolded(Side::Dock, dock_height - TOOLBAR_HEIGHT - STATUS_HEIGHT);
        let status = rect(0.0, size.y - shown(STATUS_HEIGHT), size.x, shown(STATUS_HEIGHT));

        // Until they are dragged, the side panels take the room that the picture cannot fill.
        let height = status.min.y - page_height - shown(TOOLBAR_HEIGHT + TOP_BAR_HEIGHT);
        let spare = size.x - height * size.x / size.y;
        let inspector_width = (size.x * 0.18).max(spare - WIDEST_SIDE).clamp(292.0, WIDEST_SIDE);
        let inspector_width = sizes.inspector_width.unwrap_or(inspector_width);
        let left = size.x - unfolded(Side::Inspector, within(inspector_width, 280.0, size.x * 0.4));
        let outliner_width = (spare - size.x + left).clamp(200.0, WIDEST_SIDE);
        let outliner_width =
            within(sizes.outliner_width.unwrap_or(outliner_width), 140.0, left * 0.5);

        let page = rect(0.0, status.min.y - page_height, left, page_height);
        let toolbar = rect(0.0, page.min.y - shown(TOOLBAR_HEIGHT), left, shown(TOOLBAR_HEIGHT));
        let top_bar = rect(0.0, 0.0, left, shown(TOP_BAR_HEIGHT));
        let outliner = rect(0.0, top_bar.max.y, unfolded(Side::Outliner, outliner_width), height);
        let monitor = rect(outliner.max.x, top_bar.max.y, left - outliner.max.x, height);
        let picture_size = (size * (monitor.size() / size).min_element()).round();
        let corner = (monitor.center() - picture_size / 2.0).round();

        let (lanes_top, lanes_height) =
            (page.min.y + RULER_HEIGHT, page_height - RULER_HEIGHT - SCROLLBAR_HEIGHT);
        let tracks = rect(HEADER_WIDTH, lanes_top, left - HEADER_WIDTH, lanes_height);
        Self {
            zoom,
            scale_factor,
            window: rect(0.0, 0.0, size.x, size.y),
            top_bar,
            outliner,
            picture: Rect::from_corners(corner, corner + picture_size),
            inset: Rect::from_corners(
                corner + (picture_size * 0.68).round() - INSET_MARGIN,
                corner + picture_size - INSET_MARGIN,
            ),
            inspector: rect(left, 0.0, size.x - left, status.min.y),
            toolbar,
            page,
            ruler: rect(HEADER_WIDTH, page.min.y, tracks.width(), RULER_HEIGHT),
            headers: rect(0.0, lanes_top, HEADER_WIDTH, lanes_height),
            tracks,
            scrollbar: rect(HEADER_WIDTH, tracks.max.y, tracks.width(), SCROLLBAR_HEIGHT),
            status,
        }
    }

    /// Makes `image` cover `size` editor pixels. As a target it is the game's window in small: same shape, same logical size.
    pub fn film_target(
        &self,
        image: &mut Handle<Image>,
        size: Vec2,
        images: &mut Assets<Image>,
    ) -> RenderTarget {
        let pixels = (size * self.zoom * self.scale_factor).round().as_uvec2().max(UVec2::splat(8));
        if *image == Handle::default()
            || images.get(&*image).is_none_or(|image| image.size() != pixels)
        {
            let mut new =
                Image::new_target_texture(pixels.x, pixels.y, TextureFormat::Rgba8UnormSrgb, None);
            new.texture_descriptor.label = Some(FILM_LABEL);
            *image = images.add(new);
        }
        let scale_factor = pixels.y as f32 / (self.window.height() * self.zoom).max(1.0);
        RenderTarget::Image(ImageRenderTarget { handle: image.clone(), scale_factor })
    }

    /// The dock's height as [`Self::new`] takes it.
    pub fn dock_height(&self) -> f32 {
        self.window.max.y - self.toolbar.min.y - (self.window.height() - SMALLEST.y) * DOCK_GROWTH
    }
}
