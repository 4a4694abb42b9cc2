//! MP4 and WebM, through `ffmpeg`.

use std::{ffi::OsString, io::ErrorKind, path::Path};

use bevy::prelude::*;

use super::{DRAFT, ExportError, ExportFormat, Frames, Plan, mix};
use crate::exchange::program::{self, Running};

const PICTURE: &str = "picture";
const SOUND: &str = "sound.wav";

/// Encoders with their options, the best first. Builds of `ffmpeg` differ in which they have.
const H264: &[&str] = &[
    "libx264 -crf 17 -preset veryfast",
    "libopenh264 -b:v 12M",
    "h264_videotoolbox -b:v 12M",
    "h264_mf -b:v 12M",
    "mpeg4 -q:v 2",
];
const VP9: &[&str] = &[
    "libvpx-vp9 -crf 24 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1",
    "libvpx -crf 10 -b:v 12M",
];
const OPUS: &[&str] =
    &["libopus -b:a 160k", "libvorbis -q:a 5", "opus -strict experimental -b:a 160k"];
const AAC: &[&str] = &["aac -b:a 192k"];

pub(super) struct Ffmpeg<'a> {
    program: OsString,
    folder: &'a Path,
    video: &'static str,
    sound: &'static str,
}

impl<'a> Ffmpeg<'a> {
    /// Finds out what it can encode with.
    pub fn find(plan: &Plan, frames: &Frames, folder: &'a Path) -> Result<Self, ExportError> {
        let stated = program::chosen(plan.ffmpeg.as_deref(), "DIRECTOR_FFMPEG")?;
        let program = stated.clone().unwrap_or("ffmpeg".into());
        let listing =
            Running::start(&program, ["-hide_banner", "-encoders"], folder).map_err(|error| {
                match &stated {
                    None if error.kind() == ErrorKind::NotFound => ExportError::NoFfmpeg,
                    _ => {
                        ExportError::Ffmpeg(format!("{} cannot be run: {error}", program.display()))
                    }
                }
            });
        let listing = listing?.finish(|| frames.check())?.unwrap_or_default();
        let known: Vec<_> =
            listing.lines().filter_map(|line| line.split_whitespace().nth(1)).collect();
        let name = |encoder: &'static str| encoder.split(' ').next().unwrap_or_default();
        let pick = |all: &[&'static str]| {
            // One that lists nothing is left to say for itself what it lacks.
            let found = all.iter().find(|it| known.is_empty() || known.contains(&name(it)));
            found.copied().ok_or_else(|| {
                ExportError::Ffmpeg(format!(
                    "it has no {} encoder; get a full build from ffmpeg.org",
                    name(all[0])
                ))
            })
        };
        let (videos, sounds) =
            if plan.format == ExportFormat::WebM { (VP9, OPUS) } else { (H264, AAC) };
        let video = pick(videos)?;
        let sound = if plan.soundtrack.sounds.is_empty() { sounds[0] } else { pick(sounds)? };
        if video != videos[0] {
            let [wanted, used] = [videos[0], video].map(name);
            plan.notices.add(format!("this ffmpeg has no {wanted}, so {used} is used; a full build from ffmpeg.org gives a better file"));
        }
        Ok(Self { program, folder, video, sound })
    }

    /// The sound is mixed after the last frame, since it depends on where things were in each.
    pub fn write(
        &self,
        plan: &Plan,
        frames: &Frames,
        server: &AssetServer,
    ) -> Result<(), ExportError> {
        let container = if plan.format == ExportFormat::WebM {
            "-f webm"
        } else {
            "-movflags +faststart -f mp4"
        };
        let has_sound = !plan.soundtrack.sounds.is_empty();
        has_sound.then(|| mix::samples(plan)).transpose()?;
        // From version 7 on, ffmpeg takes the colour tags from the frames, so a filter sets them.
        let mut ffmpeg = self.start(&format!(
            "-f rawvideo -pixel_format rgba -video_size {}x{} -framerate {} -i pipe:0 \
             -vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 \
             -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -c:v {} {container} {}",
            plan.size.x,
            plan.size.y,
            plan.fps,
            self.video,
            if has_sound { PICTURE } else { DRAFT },
        ))?;
        let stopped = || ExportError::Ffmpeg("it stopped taking frames".into());
        let fed = frames.each(|_, pixels| {
            ffmpeg.feed(pixels, || frames.check())?.then_some(()).ok_or_else(stopped)
        });
        ffmpeg.finish(|| frames.check())?.map_err(ExportError::Ffmpeg)?;
        fed?;
        if has_sound {
            mix::write(plan, frames, &self.folder.join(SOUND), server)?;
            let together = format!(
                "-nostdin -i {PICTURE} -i {SOUND} -c:v copy -c:a {} {container} {DRAFT}",
                self.sound
            );
            self.start(&together)?.finish(|| frames.check())?.map_err(ExportError::Ffmpeg)?;
        }
        Ok(())
    }

    /// `arguments` are only numbers and fixed names, so they can be split at their spaces.
    fn start(&self, arguments: &str) -> std::io::Result<Running> {
        Running::start(
            &self.program,
            ["-loglevel", "error"].into_iter().chain(arguments.split_whitespace()),
            self.folder,
        )
    }
}
