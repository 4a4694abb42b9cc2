//! The storyboard sheet: a grid of frames, each with its caption below.

use std::{io, path::Path};

use ab_glyph::{Font, FontRef, ScaleFont, point};
use bevy::prelude::*;

use super::{
    ExportError, Frames, Plan,
    images::{to_rgb, write_png},
};

/// Greys, from 0 to 255.
const PAPER: u8 = 24;
const INK: f32 = 232.0;

struct Sheet {
    size: UVec2,
    rgb: Vec<u8>,
}

impl Sheet {
    fn row(&mut self, from: UVec2, pixels: u32) -> &mut [u8] {
        &mut self.rgb[3 * (from.y as usize * self.size.x as usize + from.x as usize)..]
            [..3 * pixels as usize]
    }

    /// One line of text, cut to `area`.
    fn caption(&mut self, font: &FontRef, text: &str, area: URect) {
        let font = font.as_scaled(area.height() as f32 * 0.6);
        let mut pen = point(area.min.x as f32, area.min.y as f32 + area.height() as f32 * 0.72);
        for mut glyph in
            text.chars().filter(|c| !c.is_control()).take(200).map(|c| font.scaled_glyph(c))
        {
            (glyph.position, pen.x) = (pen, pen.x + font.h_advance(glyph.id));
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let at = UVec2::new(corner.x as u32 + x, corner.y as u32 + y);
                if area.contains(at) {
                    self.row(at, 1)
                        .iter_mut()
                        .for_each(|grey| *grey = f32::from(*grey).lerp(INK, cover) as u8);
                }
            });
        }
    }
}

pub(super) fn write(plan: &Plan, frames: &Frames, path: &Path) -> Result<(), ExportError> {
    let font = FontRef::try_from_slice(crate::dialogue::titles::INTER).map_err(io::Error::other)?;
    let (gap, caption_height) = ((plan.size.x / 32).max(4), (plan.size.x / 16).max(16));
    let columns = (plan.total() as f32).sqrt().ceil() as u32;
    let pitch = plan.size + UVec2::new(gap, gap + caption_height);
    let size = pitch * UVec2::new(columns, plan.total().div_ceil(columns)) + gap;
    let mut sheet = Sheet { size, rgb: vec![PAPER; 3 * size.as_usizevec2().element_product()] };
    frames.each(|index, pixels| {
        let corner = pitch * UVec2::new(index % columns, index / columns) + gap;
        for (y, row) in (0..).zip(to_rgb(pixels).chunks(3 * plan.size.x as usize)) {
            sheet.row(corner + UVec2::Y * y, plan.size.x).copy_from_slice(row);
        }
        let below = corner + UVec2::Y * plan.size.y;
        sheet.caption(
            &font,
            &plan.panels[index as usize].1,
            URect::from_corners(below, below + UVec2::new(plan.size.x, caption_height)),
        );
        Ok(())
    })?;
    Ok(write_png(path, size, &sheet.rgb)?)
}
