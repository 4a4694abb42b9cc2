//! How much room a walker needs.

use bevy::prelude::*;

use super::Footprint;

/// Cells of the navigation mesh to a walker's height: across, and upward.
const CELLS: f32 = 20.0;
const LEVELS: f32 = 60.0;

/// Metres. Somebody with no mesh is taken to be this large.
const USUAL_HEIGHT: f32 = 1.75;
const USUAL_RADIUS: f32 = 0.25;

/// Metres that somebody of ordinary height steps up.
const USUAL_CLIMB: f32 = 0.6;

/// It is rounded, so that walkers of about one size share a navigation mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WalkerSize {
    height_bits: u32,
    pub(super) radius_in_cells: u16,
}

impl Default for WalkerSize {
    fn default() -> Self {
        Self::new(USUAL_HEIGHT, USUAL_RADIUS)
    }
}

impl WalkerSize {
    /// Both are metres.
    pub fn new(height: f32, radius: f32) -> Self {
        let height = if height.is_nan() { USUAL_HEIGHT } else { height.clamp(0.5, 4096.0) };
        // Down to one of eight heights for each doubling.
        let height_bits = (height * 1.001).to_bits() & !0x000f_ffff;
        let cells = (radius * CELLS / f32::from_bits(height_bits)).ceil() as u16;
        Self { height_bits, radius_in_cells: cells.clamp(3, 6) }
    }

    /// That of a walker who takes up `body`, if that is known.
    pub fn of(body: Option<Footprint>) -> Self {
        body.map_or_else(default, |body| Self::new(body.top - body.bottom, body.radius))
    }

    pub fn height(self) -> f32 {
        f32::from_bits(self.height_bits)
    }

    pub fn radius(self) -> f32 {
        f32::from(self.radius_in_cells) * self.cell()
    }

    /// Metres from its axis to the side of something that it has walked up to.
    pub fn standoff(self) -> f32 {
        self.radius() + 2.0 * self.cell()
    }

    /// The highest step that it takes.
    pub fn climb(self) -> f32 {
        (self.height() / 2.0).min(USUAL_CLIMB.max(self.height() / 4.0))
    }

    /// What is lower than this is part of the floor.
    pub fn kerb(self) -> f32 {
        0.1 * self.height()
    }

    /// Its hat may brush a lintel.
    pub(super) fn headroom(self) -> f32 {
        0.95 * self.height()
    }

    /// Its radius when it turns its shoulders.
    pub(super) fn tight_radius_in_cells(self) -> u16 {
        (7 * self.radius_in_cells + 5) / 10
    }

    pub(super) fn cell(self) -> f32 {
        self.height() / CELLS
    }

    /// The height of a cell.
    pub(super) fn rise(self) -> f32 {
        self.height() / LEVELS
    }
}
