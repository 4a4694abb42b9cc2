//! Between seconds and pixels: zoom, pan, snapping and the ruler's ticks.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use crate::editor::authoring::{LATEST, within};

/// Pixels before time 0, so that what stands there is not cut in half.
const LEAD: f32 = 10.0;

/// Pixels within which a drag snaps to an edge.
const SNAP_REACH: f32 = 7.0;

const SCALES: RangeInclusive<f32> = 0.005..=3000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeAxis {
    pub area: Rect,
    /// Seconds at the left of the area.
    pub start: f32,
    /// Pixels per second.
    pub scale: f32,
}

impl TimeAxis {
    pub fn new(area: Rect, start: f32, scale: f32) -> Self {
        Self {
            area,
            start: within(start, 0.0, LATEST),
            scale: within(scale, *SCALES.start(), *SCALES.end()),
        }
    }

    pub fn x(&self, t: f32) -> f32 {
        self.area.min.x + LEAD + (t - self.start) * self.scale
    }

    pub fn time(&self, x: f32) -> f32 {
        self.start + (x - self.area.min.x - LEAD) / self.scale
    }

    /// The times that are in view.
    pub fn times(&self) -> RangeInclusive<f32> {
        self.time(self.area.min.x)..=self.time(self.area.max.x)
    }

    /// Zoomed by `factor`, with the time at `pivot` pixels staying where it is.
    pub fn zoomed(self, factor: f32, pivot: f32) -> Self {
        let zoomed = Self::new(self.area, self.start, self.scale * factor);
        zoomed.panned(zoomed.x(self.time(pivot)) - pivot)
    }

    pub fn panned(self, pixels: f32) -> Self {
        Self::new(self.area, self.start + pixels / self.scale, self.scale)
    }

    pub fn fitting(self, secs: f32) -> Self {
        Self::new(self.area, 0.0, (self.area.width() - 3.0 * LEAD) / secs)
    }

    /// With `t` in view. A preview turns the page, and any other move of the playhead pans just enough.
    pub fn following(self, t: f32, turns_page: bool) -> Self {
        match self.times() {
            times if times.contains(&t) => self,
            times if turns_page || t < *times.start() => Self::new(self.area, t, self.scale),
            _ => self.panned(self.x(t) - self.area.max.x + LEAD),
        }
    }

    /// The nearest of `edges` within reach of `t`.
    pub fn snap(&self, t: f32, edges: &[f32]) -> Option<f32> {
        let distance = |edge: &f32| (edge - t).abs() * self.scale;
        edges
            .iter()
            .copied()
            .filter(|edge| distance(edge) <= SNAP_REACH)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The ruler's ticks in view. The ones with a label are far enough apart to read.
    pub fn ticks(&self, frame_rate: f32) -> Vec<(f32, Option<String>)> {
        let whole_rate = frame_rate.round() as u32;
        let frames = (1..whole_rate)
            .filter(|frames| frame_rate.fract() == 0.0 && whole_rate.is_multiple_of(*frames));
        let seconds = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600];
        // Steps, in frames.
        let steps: Vec<u32> = frames.chain(seconds.map(|secs| secs * whole_rate)).collect();
        let secs = |frames: u32| frames as f32 / whole_rate as f32;
        let major = steps
            .iter()
            .copied()
            .find(|&step| secs(step) * self.scale >= 64.0)
            .unwrap_or(steps[steps.len() - 1]);
        let minor = steps
            .iter()
            .copied()
            .find(|&step| major.is_multiple_of(step) && secs(step) * self.scale >= 12.0)
            .unwrap_or(major);

        let first = (self.times().start() / secs(minor)).ceil() as u32;
        let label = |frame: u32| match (frame / whole_rate, frame % whole_rate) {
            (secs @ ..60, 0) => format!("{secs}s"),
            (secs, 0) => format!("{}:{:02}", secs / 60, secs % 60),
            (secs, frames) => format!("{secs}s {frames}f"),
        };
        (first..)
            .map(|n| n * minor)
            .take_while(|&frame| secs(frame) <= *self.times().end())
            .map(|frame| (secs(frame), frame.is_multiple_of(major).then(|| label(frame))))
            .collect()
    }
}

/// `t` as minutes, seconds and frames.
pub fn timecode(t: f32, frame_rate: f32) -> String {
    let t = within(t, 0.0, LATEST) + 0.01 / frame_rate;
    let secs = t as u32;
    format!("{:02}:{:02}:{:02}", secs / 60, secs % 60, (t.fract() * frame_rate) as u32)
}

/// Reads a time as it is typed: `01:02:15` for minutes, seconds and frames, `2:15` for seconds and
/// frames, `2.5` or `2,5 s` for seconds, and `75f` for frames.
pub fn parse_timecode(typed: &str, frame_rate: f32) -> Option<f32> {
    let number = |text: &str| {
        text.trim().replace(',', ".").parse::<f32>().ok().filter(|n| (0.0..=f32::MAX).contains(n))
    };
    let secs = match typed.trim().split([':', ';']).collect::<Vec<_>>()[..] {
        [frames] if frames.ends_with('f') => number(frames.trim_end_matches('f'))? / frame_rate,
        [secs] => number(secs.trim_end_matches('s'))?,
        [ref whole @ .., frames] if whole.len() <= 3 => {
            let secs = whole.iter().try_fold(0.0, |sum, part| Some(sum * 60.0 + number(part)?))?;
            secs + number(frames)? / frame_rate
        }
        _ => return None,
    };
    Some(secs.min(LATEST))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn axis(start: f32, scale: f32) -> TimeAxis {
        TimeAxis::new(Rect::new(100.0, 0.0, 900.0, 10.0), start, scale)
    }

    #[test]
    fn zooming_keeps_the_time_under_the_cursor() {
        let before = axis(5.0, 80.0);
        for factor in [0.8, 3.0] {
            assert!((before.zoomed(factor, 400.0).time(400.0) - before.time(400.0)).abs() < 1e-4);
        }
    }

    #[test]
    fn the_ruler_counts_seconds_and_then_frames() {
        let labels = |scale, rate| {
            axis(0.0, scale)
                .ticks(rate)
                .into_iter()
                .filter_map(|tick| tick.1)
                .take(3)
                .collect::<Vec<_>>()
        };
        assert_eq!(labels(80.0, 30.0), ["0s", "1s", "2s"]);
        assert_eq!(labels(400.0, 24.0), ["0s", "0s 4f", "0s 8f"]);
        assert_eq!(labels(1.5, 29.97), ["0s", "1:00", "2:00"]);
    }

    #[test]
    fn timecode_names_every_frame_once() {
        assert_eq!(timecode(61.5, 30.0), "01:01:15");
        for frame in 0..3000 {
            assert!(timecode(frame as f32 / 30.0, 30.0).ends_with(&format!(":{:02}", frame % 30)));
        }
    }
}
