//! PNGs and GIF, which need no outside program.

use std::{
    fs::{self, File},
    io::{self, BufWriter},
    path::Path,
};

use bevy::prelude::*;

use super::{ExportError, Frames, Plan};

/// One pixel in this many is looked at to choose a GIF frame's colours.
const PALETTE_SAMPLING: i32 = 10;

/// Hundredths of a second. Browsers slow a shorter delay to ten, so above 50 frames a second some are left out.
const SHORTEST_DELAY: u32 = 2;

/// Without the alpha, which a post effect may have left at anything.
pub(super) fn to_rgb(mut pixels: Vec<u8>) -> Vec<u8> {
    let count = pixels.len() / 4;
    (0..count).for_each(|n| pixels.copy_within(4 * n..4 * n + 3, 3 * n));
    pixels.truncate(3 * count);
    pixels
}

pub(super) fn write_png(path: &Path, size: UVec2, rgb: &[u8]) -> io::Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.x, size.y);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    writer.finish()?;
    fs::write(path, bytes)
}

pub(super) fn png_name(frame: u32) -> String {
    format!("frame_{frame:05}.png")
}

pub(super) fn write_pngs(plan: &Plan, frames: &Frames, folder: &Path) -> Result<(), ExportError> {
    fs::create_dir(folder)?;
    frames.each(|index, pixels| {
        Ok(write_png(&folder.join(png_name(plan.frame(index))), plan.size, &to_rgb(pixels))?)
    })
}

pub(super) fn write_gif(plan: &Plan, frames: &Frames, path: &Path) -> Result<(), ExportError> {
    let (width, height) = (plan.size.x as u16, plan.size.y as u16);
    let mut gif = gif::Encoder::new(BufWriter::new(File::create(path)?), width, height, &[])
        .map_err(io::Error::other)?;
    gif.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    // A GIF counts in hundredths of a second, so delays differ a little and add up right.
    let hundredths = |index: u32| (f64::from(index) * 100.0 / plan.fps).round() as u32;
    let mut shown_until = 0;
    frames.each(|index, pixels| {
        let delay = hundredths(index + 1).saturating_sub(shown_until).max(SHORTEST_DELAY);
        if shown_until >= hundredths(index + 1).max(1) {
            return Ok(());
        }
        shown_until += delay;
        let frame = gif::Frame::from_rgb_speed(width, height, &to_rgb(pixels), PALETTE_SAMPLING);
        Ok(gif
            .write_frame(&gif::Frame { delay: delay as u16, ..frame })
            .map_err(io::Error::other)?)
    })?;
    Ok(io::Write::flush(&mut gif.into_inner().map_err(io::Error::other)?)?)
}
