//! Which frames an export takes, and what each of them shows.

use std::{ops::Range, sync::Arc};

use bevy::prelude::*;

use super::{
    ExportError, ExportFormat, ExportSettings,
    branches::{Segment, Segments},
    cue_sheet::CueSheet,
    itinerary::Itinerary,
    notices::Notices,
    panels::{self, Panel},
    soundtrack::Soundtrack,
};
use crate::{
    base::curve::moments::tolerance,
    playback::Holds,
    sequence::{DEFAULT_FRAME_RATE, SequenceAsset},
    timeline::Timeline,
    timeline::kind::SequenceFlags,
};

/// A day at 120 frames a second.
const MAX_FRAMES: f64 = 1e7;
/// Pixels across a storyboard's frame, and in all its frames together, at most.
const PANEL_WIDTH: f32 = 640.0;
const SHEET_AREA: f32 = 48e6;

#[derive(Clone)]
pub(super) struct Plan {
    pub timeline: Arc<Timeline>,
    pub itinerary: Arc<Itinerary>,
    pub soundtrack: Arc<Soundtrack>,
    pub cue_sheet: Arc<CueSheet>,
    /// For a scene, the stretches between its choices.
    pub segments: Arc<[Segment]>,
    /// Seconds after which a page's other routes are stepped through, whose markers the game must not hear.
    pub stated_end: f64,
    pub notices: Notices,
    pub ffmpeg: Option<std::path::PathBuf>,
    pub format: ExportFormat,
    pub size: UVec2,
    pub fps: f64,
    pub frames: Range<u32>,
    /// How many the whole sequence has.
    pub length: u32,
    /// For a storyboard, the only frames that are taken, in order.
    pub panels: Vec<Panel>,
}

impl Plan {
    /// `largest` is the most pixels along a side that the GPU can render.
    pub fn new(
        settings: &ExportSettings,
        timeline: Arc<Timeline>,
        world: &mut World,
        largest: u32,
    ) -> Result<Self, ExportError> {
        let refuse = |cause: String| Err(ExportError::Settings(cause));
        let format = settings.format.map_or_else(|| ExportFormat::of(&settings.path), Ok)?;
        let own_fps = world
            .resource::<Assets<SequenceAsset>>()
            .get(&timeline.file().handle)
            .map_or(DEFAULT_FRAME_RATE, SequenceAsset::frames_per_second);
        let (mut size, fps) =
            (settings.size, settings.fps.unwrap_or((f64::from(own_fps) * 1e3).round() / 1e3));
        if size.min_element() < 2 || size.max_element() > largest {
            return refuse(format!(
                "the size is {}×{}, and each side must be from 2 to {largest} pixels",
                size.x, size.y
            ));
        } else if !(1.0..=1000.0).contains(&fps) {
            return refuse(format!("the frame rate is {fps}, and must be from 1 to 1000"));
        }
        let notices = Notices::default();
        // Many players refuse H.264 whose colour is not of half the size, and that needs even sides.
        if format == ExportFormat::Mp4 && size % 2 != UVec2::ZERO {
            size += size % 2;
            notices.add(format!("an MP4 needs even sides, so its size is {}×{}", size.x, size.y));
        }
        let flags = world.get_resource::<SequenceFlags>().cloned();
        let mut holds = Holds::new(world, &timeline, &settings.options);
        let stated = Itinerary::new(&timeline, settings, flags.as_ref(), &mut holds)?;
        let Segments { itinerary, all: segments, stated_end } = match format {
            ExportFormat::Html if settings.frames.is_none() => {
                Segments::of_every_branch(&timeline, settings, flags.as_ref(), &mut holds, fps)
            }
            ExportFormat::Html | ExportFormat::Glb => Segments::single(stated, fps),
            _ => Segments { itinerary: stated, all: Vec::new(), stated_end: f64::MAX },
        };
        let itinerary = Arc::new(itinerary);
        let duration = itinerary.secs() - f64::from(tolerance(itinerary.secs() as f32));
        let count = (duration * fps).ceil().max(1.0);
        let asked = settings.frames.clone().unwrap_or(0..u32::MAX);
        let mut frames = asked.start..asked.end.min(count as u32);
        if frames.is_empty() {
            return refuse(format!("the frames {asked:?} hold none of the sequence's 0..{count}"));
        } else if f64::from(frames.end) > MAX_FRAMES {
            return refuse(format!("it would take {count} frames, and the limit is {MAX_FRAMES}"));
        }
        let mut panels = Vec::new();
        if format == ExportFormat::Storyboard {
            panels = panels::of(&timeline, &itinerary, world.resource(), fps, count as u32);
            panels.retain(|it| frames.contains(&it.frame));
            let Some(Panel { frame: last, .. }) = panels.last() else {
                return refuse(format!("the frames {asked:?} hold the middle of no shot"));
            };
            frames.end = last + 1;
            let shrink = (PANEL_WIDTH / size.x as f32)
                .min((SHEET_AREA / size.as_vec2().element_product() / panels.len() as f32).sqrt())
                .min(1.0);
            size = (size.as_vec2() * shrink).round().as_uvec2().max(UVec2::splat(2));
        }
        let soundtrack = Arc::new(Soundtrack::new(&timeline, world));
        Ok(Self {
            cue_sheet: Arc::new(CueSheet::new(&timeline, world)),
            segments: segments.into(),
            stated_end,
            notices,
            ffmpeg: settings.ffmpeg.clone(),
            timeline,
            itinerary,
            soundtrack,
            format,
            size,
            fps,
            frames,
            length: count as u32,
            panels,
        })
    }

    /// How many frames are written.
    pub fn total(&self) -> u32 {
        if self.panels.is_empty() { self.frames.len() as u32 } else { self.panels.len() as u32 }
    }

    /// The frame that is written in place `index`.
    pub fn frame(&self, index: u32) -> u32 {
        self.panels.get(index as usize).map_or(self.frames.start + index, |it| it.frame)
    }

    /// Seconds into the export at `frame`.
    pub fn secs(&self, frame: u32) -> f64 {
        f64::from(frame) / self.fps
    }
}
