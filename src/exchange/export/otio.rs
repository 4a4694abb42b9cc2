//! The cut as OpenTimelineIO: a clip of the exported video for each shot, with captions and markers.

use std::{ops::Range, path::Path};

use serde_json::{Value, json};

use super::plan::Plan;

impl Plan {
    /// The frames of the video that show the take between two of its times. A route may come by more than once.
    fn frames_showing(&self, times: &Range<f32>) -> Vec<Range<u32>> {
        let frame = |secs: f64| {
            ((secs * self.fps - 1e-3).ceil() as u32).clamp(self.frames.start, self.frames.end)
                - self.frames.start
        };
        let (mut all, mut last_leg) = (Vec::<Range<u32>>::new(), None);
        for span in &self.itinerary.0 {
            let secs = |t: f32| {
                (span.start + f64::from(t) - f64::from(span.time)).clamp(span.start, span.end())
            };
            let shown = match span.is_held {
                true if times.contains(&span.time) => frame(span.start)..frame(span.end()),
                true => continue,
                false => frame(secs(times.start))..frame(secs(times.end)),
            };
            let is_same_leg = last_leg.replace(span.route.id) == Some(span.route.id);
            match all.last_mut().filter(|last| is_same_leg && last.end == shown.start) {
                Some(last) => last.end = shown.end,
                None => all.extend(Some(shown).filter(|shown| !shown.is_empty())),
            }
        }
        all
    }
}

/// `video` is the file that it refers to, in the same folder.
pub(super) fn cut_list(plan: &Plan, video: &Path) -> String {
    let sheet = &plan.cue_sheet;
    let time = |frames: u32| json!({"OTIO_SCHEMA": "RationalTime.1", "rate": plan.fps, "value": f64::from(frames)});
    let range = |frames: &Range<u32>| json!({"OTIO_SCHEMA": "TimeRange.1", "start_time": time(frames.start), "duration": time(frames.end - frames.start)});
    let name = video.file_name().unwrap_or_default().to_string_lossy();
    // Editors take it for a path, so only what would change its meaning as a URL is escaped.
    let url = ["%", "#", "?", ":"].iter().fold(name.to_string(), |url, sign| {
        url.replace(sign, &format!("%{:02X}", sign.as_bytes()[0]))
    });
    let media = json!({"OTIO_SCHEMA": "ExternalReference.1", "name": name, "metadata": {}, "target_url": url, "available_range": range(&(0..plan.total()))});

    let mut shots: Vec<_> = sheet
        .shots
        .iter()
        .flat_map(|(times, name)| plan.frames_showing(times).into_iter().map(move |it| (it, name)))
        .collect();
    shots.sort_by_key(|(frames, _)| frames.start);
    let track = |name: &str, kind: &str| {
        let clip = |(frames, name): &(Range<u32>, &String)| json!({"OTIO_SCHEMA": "Clip.1", "name": name, "metadata": {}, "source_range": range(frames), "effects": [], "markers": [], "media_reference": media});
        let clips: Vec<_> = shots.iter().map(clip).collect();
        json!({"OTIO_SCHEMA": "Track.1", "name": name, "kind": kind, "metadata": {}, "source_range": null, "effects": [], "markers": [], "children": clips})
    };
    let sound = (!plan.soundtrack.sounds.is_empty()).then(|| track("Sound", "Audio"));
    let tracks: Vec<_> = [track("Shots", "Video")].into_iter().chain(sound).collect();

    let marker = |name: &str, frames: Range<u32>, kind: &str, color: &str| {
        (
            frames.start,
            json!({"OTIO_SCHEMA": "Marker.2", "name": name, "comment": name, "color": color, "marked_range": range(&frames), "metadata": {"bevy_director": {"kind": kind}}}),
        )
    };
    let mut markers: Vec<(u32, Value)> = Vec::new();
    for caption in &sheet.captions {
        let text = caption.text[&sheet.language].replace('\n', " ");
        let shown = plan.frames_showing(&(caption.block.start..caption.block.end()));
        markers.extend(shown.into_iter().map(|frames| marker(&text, frames, "caption", "CYAN")));
    }
    let mut before = plan.frames.start.checked_sub(1).map(|frame| plan.secs(frame));
    for frame in plan.frames.start..=plan.frames.end {
        let secs = plan.secs(frame).min(plan.itinerary.secs());
        let at = frame.min(plan.frames.end - 1) - plan.frames.start;
        let passed = plan.itinerary.markers(&plan.timeline, before.replace(secs), secs);
        if frame < plan.frames.end || frame == plan.length {
            markers.extend(passed.iter().map(|it| marker(&it.name, at..at, "marker", "RED")));
        }
    }
    markers.sort_by_key(|(frame, _)| *frame);
    let markers: Vec<_> = markers.into_iter().map(|(_, marker)| marker).collect();
    let stack = json!({"OTIO_SCHEMA": "Stack.1", "name": "tracks", "metadata": {}, "source_range": null, "effects": [], "markers": markers, "children": tracks});
    format!(
        "{:#}\n",
        json!({"OTIO_SCHEMA": "Timeline.1", "name": sheet.title, "metadata": {}, "global_start_time": time(0), "tracks": stack})
    )
}
