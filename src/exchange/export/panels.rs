//! The panels of a storyboard sheet: which frame each shows, and what is written under it.

use bevy::prelude::*;

use super::itinerary::Itinerary;
use crate::{
    dialogue::Line,
    sequence::{FovSpec, SequenceAsset, Shot},
    timeline::{Cut, PlacedClip, Timeline},
    tracks::Note,
};

/// Seconds that a line must share with a shot for its speaker to be named.
const HEARD: f32 = 0.2;

#[derive(Clone)]
pub(super) struct Panel {
    pub frame: u32,
    /// The shot's number, name and times.
    pub heading: String,
    /// Its lens, and who speaks in it.
    pub details: String,
    pub notes: Vec<String>,
}

/// One for each shot that is reached, in order. `count` is how many frames there are.
pub(super) fn of(
    timeline: &Timeline,
    itinerary: &Itinerary,
    documents: &Assets<SequenceAsset>,
    fps: f64,
    count: u32,
) -> Vec<Panel> {
    let cuts = timeline.cuts.all();
    let (mut speakers, mut notes) = (vec![Vec::new(); cuts.len()], vec![Vec::new(); cuts.len()]);
    for clip in timeline.clips.by_start.iter().map(|&it| &timeline.clips.all[it]) {
        if let Some(note) = clip.data::<Note>() {
            _ = notes
                .get_mut(timeline.cuts.at(clip.start + 1e-3))
                .map(|all| all.push(note.text.clone()));
        } else if let Some(name) = speaker(timeline, clip) {
            let margin = HEARD.min((clip.end - clip.start) / 2.0);
            let [first, last] =
                [clip.start + margin, clip.end - margin].map(|t| timeline.cuts.at(t));
            let during = speakers.iter_mut().take(last + 1).skip(first);
            during.filter(|all| !all.contains(&name)).for_each(|all| all.push(name));
        }
    }
    let panel = |((index, cut), notes): ((usize, &Cut), Vec<String>)| {
        let part = &timeline.parts[cut.part];
        let shot = documents.get(&part.file.handle)?.shots.get(cut.shot)?;
        let (name, start, end) =
            (shot.name.as_deref().unwrap_or(shot.rig.name()), cut.start, cut.end);
        let middle = start.midpoint(end).max(0.0);
        let details =
            [lens(shot, shot.local_time(part.file_time(middle))), speakers[index].join(", ")];
        Some(Panel {
            frame: ((itinerary.first_showing(middle)? * fps).round() as u32).min(count - 1),
            heading: format!("{}  {name}  ·  {start:.1} s to {end:.1} s", index + 1),
            details: Vec::from_iter(details.into_iter().filter(|it| !it.is_empty())).join("  ·  "),
            notes,
        })
    };
    let mut panels: Vec<_> = cuts.iter().enumerate().zip(notes).filter_map(panel).collect();
    panels.sort_by_key(|it| it.frame);
    panels.dedup_by_key(|it| it.frame);
    panels
}

fn speaker<'a>(timeline: &'a Timeline, clip: &'a PlacedClip) -> Option<&'a str> {
    let own = Some(clip.data::<Line>()?.name.as_str()).filter(|it| !it.is_empty());
    own.or(clip.target.map(|it| timeline.roles.all[it].name.as_str()))
}

fn lens(shot: &Shot, t: f32) -> String {
    let value = shot.lens.fov.track().sample(t);
    match shot.lens.fov {
        _ if shot.lens.fov.track().keys.is_empty()
            || matches!(shot.rig, crate::sequence::Rig::Held { .. }) =>
        {
            String::new()
        }
        FovSpec::FocalLengthMm { .. } => format!("{value:.0} mm"),
        FovSpec::VerticalFovDeg(_) => format!("{value:.0}°"),
        FovSpec::Height(_) => format!("{value:.0} high"),
    }
}
