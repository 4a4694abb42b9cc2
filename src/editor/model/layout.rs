//! Where the panels stand, in editor pixels.

use bevy::prelude::*;

use crate::{authoring::within, editor::canvas::rect};

/// The least room that the panels need. A smaller window shrinks the editor instead.
const SMALLEST: Vec2 = Vec2::new(1280.0, 720.0);

/// A larger window than this enlarges the editor, so that it can be read at 4K with no scaling.
const ROOMY: Vec2 = Vec2::new(1920.0, 1080.0);

const INSPECTOR_WIDTH: f32 = 292.0;
const HEADER_WIDTH: f32 = 128.0;
const READOUT_HEIGHT: f32 = 26.0;
const TOOLBAR_HEIGHT: f32 = 40.0;
const RULER_HEIGHT: f32 = 24.0;
const SCROLLBAR_HEIGHT: f32 = 12.0;
const STATUS_HEIGHT: f32 = 24.0;
const MARGIN: f32 = 8.0;
const LOWEST_DOCK: f32 = 170.0;
const LOWEST_MONITOR: f32 = 296.0;
const RAIL_WIDTH: f32 = 116.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// Logical pixels for each editor pixel.
    pub zoom: f32,
    pub scale_factor: f32,
    pub window: Rect,
    /// The strip above the picture.
    pub readout: Rect,
    pub picture: Rect,
    /// Where the shot plays while the picture is the free view.
    pub inset: Rect,
    /// The buttons left of the picture.
    pub rail: Rect,
    pub inspector: Rect,
    pub dock: Rect,
    pub toolbar: Rect,
    pub ruler: Rect,
    pub headers: Rect,
    /// The lanes, without their headers.
    pub tracks: Rect,
    pub scrollbar: Rect,
    pub status: Rect,
}

impl Default for Layout {
    fn default() -> Self {
        Self::new(SMALLEST, 1.0, 0.0)
    }
}

impl Layout {
    /// The dock below its toolbar.
    pub fn page(&self) -> Rect {
        self.headers.union(self.ruler).union(self.scrollbar)
    }

    /// `window` is in logical pixels.
    pub fn new(window: Vec2, scale_factor: f32, dock_height: f32) -> Self {
        let enlarged = ((window / ROOMY).min_element() * 4.0).floor() / 4.0;
        let zoom = (window / SMALLEST).min_element().min(enlarged.max(1.0));
        let size = window / zoom;
        let left = size.x - INSPECTOR_WIDTH;
        let dock_height = within(dock_height, LOWEST_DOCK, size.y - LOWEST_MONITOR).round();
        let dock = rect(0.0, size.y - dock_height, left, dock_height);
        let status = rect(0.0, size.y - STATUS_HEIGHT, size.x, STATUS_HEIGHT);
        let lanes_top = dock.min.y + TOOLBAR_HEIGHT + RULER_HEIGHT;
        let tracks = rect(
            HEADER_WIDTH,
            lanes_top,
            left - HEADER_WIDTH,
            status.min.y - SCROLLBAR_HEIGHT - lanes_top,
        );

        let monitor = rect(
            RAIL_WIDTH + MARGIN,
            READOUT_HEIGHT,
            left - RAIL_WIDTH - 2.0 * MARGIN,
            dock.min.y - READOUT_HEIGHT - MARGIN,
        );
        let picture_size = (size * (monitor.size() / size).min_element()).round();
        let corner = (monitor.center() - picture_size / 2.0).round();
        Self {
            zoom,
            scale_factor,
            window: rect(0.0, 0.0, size.x, size.y),
            inset: Rect::from_corners(
                corner + (picture_size * 0.68).round() - MARGIN,
                corner + picture_size - MARGIN,
            ),
            rail: rect(0.0, 0.0, RAIL_WIDTH, dock.min.y),
            readout: rect(monitor.min.x, 0.0, monitor.width(), READOUT_HEIGHT),
            picture: Rect::from_corners(corner, corner + picture_size),
            inspector: rect(left, 0.0, INSPECTOR_WIDTH, status.min.y),
            dock,
            toolbar: rect(0.0, dock.min.y, left, TOOLBAR_HEIGHT),
            ruler: rect(HEADER_WIDTH, lanes_top - RULER_HEIGHT, tracks.width(), RULER_HEIGHT),
            headers: rect(0.0, lanes_top, HEADER_WIDTH, tracks.height()),
            tracks,
            scrollbar: rect(HEADER_WIDTH, tracks.max.y, tracks.width(), SCROLLBAR_HEIGHT),
            status,
        }
    }
}
