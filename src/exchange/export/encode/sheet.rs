//! The storyboard sheet: a grid of frames, each with its caption below.

use std::{io, path::Path};

use ab_glyph::{Font, FontRef, ScaleFont, point};
use bevy::prelude::*;

use super::{
    ExportError, Frames, Plan,
    images::{to_rgb, write_png},
};
use crate::exchange::export::panels::Panel;

/// Red, green and blue, from 0 to 255.
type Color3 = [f32; 3];
const PAPER: u8 = 24;
const INK: Color3 = [232.0; 3];
const DETAILS: Color3 = [165.0; 3];
const NOTES: Color3 = [240.0, 190.0, 90.0];
/// The share of a row's height that its letters have.
const LETTERS: f32 = 0.72;
/// Rows of notes under one frame.
const MOST_NOTE_ROWS: usize = 12;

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
    fn caption(&mut self, font: &FontRef, text: &str, ink: Color3, area: URect) {
        let font = font.as_scaled(area.height() as f32 * LETTERS);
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
                        .zip(ink)
                        .for_each(|(part, ink)| *part = f32::from(*part).lerp(ink, cover) as u8);
                }
            });
        }
    }
}

/// What stands under a frame, in rows of `height` pixels that fit into `width`.
fn rows(panel: &Panel, font: &FontRef, width: u32, height: u32) -> Vec<(String, Color3)> {
    let font = font.as_scaled(height as f32 * LETTERS);
    // That of a wide letter, so that no row runs over.
    let columns = (width as f32 / font.h_advance(font.glyph_id('n'))) as usize;
    let notes = panel.notes.iter().flat_map(|note| {
        textwrap::wrap(
            note,
            textwrap::Options::new(columns.max(4)).initial_indent("- ").subsequent_indent("  "),
        )
    });
    let mut notes: Vec<_> =
        notes.take(MOST_NOTE_ROWS + 1).map(|it| (it.into_owned(), NOTES)).collect();
    notes.iter_mut().skip(MOST_NOTE_ROWS).for_each(|more| more.0 = "and more".into());
    [(panel.heading.clone(), INK), (panel.details.clone(), DETAILS)]
        .into_iter()
        .chain(notes)
        .collect()
}

pub(super) fn write(plan: &Plan, frames: &Frames, path: &Path) -> Result<(), ExportError> {
    let font = FontRef::try_from_slice(crate::dialogue::titles::INTER).map_err(io::Error::other)?;
    let (gap, row_height) = ((plan.size.x / 32).max(4), (plan.size.x / 20).max(13));
    let captions: Vec<_> =
        plan.panels.iter().map(|it| rows(it, &font, plan.size.x, row_height)).collect();
    let caption_height = row_height * captions.iter().map(Vec::len).max().unwrap_or(0) as u32;
    let columns = (plan.total() as f32).sqrt().ceil() as u32;
    let pitch = plan.size + UVec2::new(gap, gap + caption_height);
    let size = pitch * UVec2::new(columns, plan.total().div_ceil(columns)) + gap;
    let mut sheet = Sheet { size, rgb: vec![PAPER; 3 * size.as_usizevec2().element_product()] };
    frames.each(|index, pixels| {
        let corner = pitch * UVec2::new(index % columns, index / columns) + gap;
        for (y, row) in (0..).zip(to_rgb(pixels).chunks(3 * plan.size.x as usize)) {
            sheet.row(corner + UVec2::Y * y, plan.size.x).copy_from_slice(row);
        }
        for (row, (text, ink)) in (0..).zip(&captions[index as usize]) {
            let below = corner + UVec2::Y * (plan.size.y + row * row_height);
            sheet.caption(
                &font,
                text,
                *ink,
                URect::from_corners(below, below + UVec2::new(plan.size.x, row_height)),
            );
        }
        Ok(())
    })?;
    Ok(write_png(path, size, &sheet.rgb)?)
}
