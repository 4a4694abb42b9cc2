//! MP4 and WebM, through `ffmpeg`.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
    process::{Command, Stdio},
};

use bevy::prelude::*;

use super::{DRAFT, ExportError, ExportFormat, Frames, Plan, mix};

const SOUND: &str = "sound.wav";
const LOG: &str = "ffmpeg.log";

pub(super) fn find_ffmpeg() -> Result<(), ExportError> {
    let status = Command::new("ffmpeg")
        .arg("-version")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status();
    status.map(drop).map_err(|_| ExportError::NoFfmpeg)
}

/// Only numbers and fixed names, so it can be split at its spaces.
fn arguments(plan: &Plan, has_sound: bool) -> String {
    let Plan { size, fps, .. } = plan;
    let sound = if has_sound { format!("-i {SOUND}") } else { String::new() };
    // The usual half-size colour needs even sides.
    let pixels = if size % 2 == UVec2::ZERO { "yuv420p" } else { "yuv444p" };
    let codecs = match plan.format {
        ExportFormat::WebM => {
            "-c:v libvpx-vp9 -crf 24 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1 -c:a libopus -b:a 160k -f webm"
        }
        _ => "-c:v libx264 -crf 17 -preset veryfast -c:a aac -b:a 192k -movflags +faststart -f mp4",
    };
    format!(
        "-loglevel error -f rawvideo -pixel_format rgba -video_size {}x{} -framerate {fps} -i pipe:0 {sound} \
         -vf scale=out_color_matrix=bt709 -pix_fmt {pixels} -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 {codecs} {DRAFT}",
        size.x, size.y
    )
}

pub(super) fn write(
    plan: &Plan,
    frames: &Frames,
    folder: &Path,
    server: &AssetServer,
) -> Result<(), ExportError> {
    let has_sound = mix::write(plan, frames, &folder.join(SOUND), server)?;
    let mut ffmpeg = Command::new("ffmpeg")
        .args(arguments(plan, has_sound).split_whitespace())
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(File::create(folder.join(LOG))?)
        .spawn()?;
    let fed = ffmpeg
        .stdin
        .take()
        .map_or(Ok(()), |mut pipe| frames.each(|_, pixels| Ok(pipe.write_all(&pixels)?)));
    if matches!(fed, Err(ExportError::Cancelled)) {
        _ = ffmpeg.kill();
        _ = ffmpeg.wait();
        return fed;
    }
    let status = ffmpeg.wait()?;
    if !status.success() || fed.is_err() {
        let log = fs::read_to_string(folder.join(LOG)).unwrap_or_default();
        let words = log.lines().take(3).collect::<Vec<_>>().join("; ");
        return Err(ExportError::Ffmpeg(if words.is_empty() { status.to_string() } else { words }));
    }
    Ok(())
}
