//! The one theme. Sizes are editor pixels.

use bevy::prelude::*;

const fn hex(rgb: u32) -> Color {
    Color::srgb_u8((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub const BACKDROP: Color = hex(0x0e0f12);
pub const WELL: Color = hex(0x15171b);
pub const LANE: Color = hex(0x1a1c21);
pub const PANEL: Color = hex(0x212329);
pub const CONTROL: Color = hex(0x30333b);
pub const HOVERED: Color = hex(0x3f434e);
pub const LINE: Color = hex(0x353841);
pub const GRID_LINE: Color = hex(0x25282e);
pub const SHADE: Color = Color::srgba(0.0, 0.0, 0.0, 0.6);

pub const TEXT: Color = hex(0xe8eaee);
pub const MUTED: Color = hex(0x9ba1ad);
pub const DISABLED: Color = hex(0x5a5f6b);
pub const ACCENT: Color = hex(0xf5b041);
pub const ON_ACCENT: Color = hex(0x1a1405);
pub const ACTIVE: Color = hex(0x4d3d1e);
pub const WARNING: Color = hex(0xff8f7a);
pub const PLAYHEAD: Color = hex(0xff5a4e);
pub const TEXT_SELECTION: Color = hex(0x35568a);

/// The x, y and z axes, and a fourth number.
pub const AXES: [Color; 4] = [hex(0xff6b6b), hex(0x7ddc7a), hex(0x6fb0ff), hex(0xd6a6ff)];
pub const SHOT: Color = hex(0x3868a6);
pub const CAMERA_KEY: Color = hex(0x8fc1ff);
pub const LENS_KEY: Color = hex(0xd6a6ff);
pub const CAPTION: Color = hex(0x8f6a2c);
pub const CUE: Color = hex(0x2f7d62);
/// One for each kind of track, in the order in which they were added.
pub const TRACKS: [Color; 14] = [
    hex(0x6a55a8),
    hex(0x4d5a7a),
    hex(0x277585),
    hex(0xa24d48),
    hex(0x6b7c2c),
    hex(0x96477f),
    hex(0x3d6f9e),
    hex(0x8a6a3a),
    hex(0x2f7d62),
    hex(0x9a6a1f),
    hex(0xa8456b),
    hex(0x7d3f58),
    hex(0x5a62b0),
    hex(0x5d6b73),
];
/// A track that is muted, or of an unknown kind.
pub const UNPLAYED: Color = hex(0x44464b);
pub const GUIDE: Color = Color::srgba(1.0, 1.0, 1.0, 0.3);
pub const SETTING_KEY: Color = hex(0x8fe0d0);
pub const MARKER: Color = hex(0xf27fa5);

pub const FONT: f32 = 12.0;
pub const SMALL_FONT: f32 = 11.0;
pub const TITLE_FONT: f32 = 14.0;

pub const RADIUS: f32 = 4.0;
pub const PAD: f32 = 10.0;
pub const CONTROL_HEIGHT: f32 = 26.0;
pub const ICON: f32 = 16.0;

pub fn ink_of(tone: crate::editor::authoring::Tone) -> Color {
    if tone == crate::editor::authoring::Tone::Warning { WARNING } else { TEXT }
}
