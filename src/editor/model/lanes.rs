//! The timeline's lanes, as data. A new lane is one more entry in [`lanes`].

use std::{borrow::Cow, ops::RangeInclusive};

use bevy::prelude::*;

use crate::tracks::TrackKinds;
use crate::{
    authoring::{LATEST, clips, keys, within},
    editor::{DirectorsCutConfig, EditorSelection as Item, KeyTrack, icons::Icon, theme},
    sequence::{SequenceAsset, Shot, usable_length},
    viewfinder::ViewfinderSession,
};

/// Rows that overlaps spread over, at most. Any more share the last.
const MAX_ROWS: usize = 12;

/// How a lane's items are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Tall bars, with a second line of text.
    Shots,
    Bars,
    Diamonds,
    Flags,
}

pub struct Lane<'a> {
    pub title: Cow<'a, str>,
    pub icon: Icon,
    pub color: Color,
    pub shape: Shape,
    /// How many rows its overlaps need, in view or not.
    pub rows: usize,
    /// The items in view, in order of start.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub item: Item,
    pub start: f32,
    pub end: f32,
    /// Seconds of fade, or of blend, at each end.
    pub fades: [f32; 2],
    pub row: usize,
}

impl Entry {
    fn instant(item: Item, t: f32) -> Self {
        Self { item, start: t, end: t, fades: [0.0; 2], row: 0 }
    }
}

impl<'a> Lane<'a> {
    fn new(title: impl Into<Cow<'a, str>>, icon: Icon, color: Color, shape: Shape) -> Self {
        Self { title: title.into(), icon, color, shape, rows: 1, entries: Vec::new() }
    }

    /// Stacks the entries that overlap, and keeps those in `view`.
    fn with(
        mut self,
        view: &RangeInclusive<f32>,
        entries: impl IntoIterator<Item = Entry>,
    ) -> Self {
        self.entries.extend(
            entries.into_iter().filter(|entry| entry.start.is_finite() && !entry.end.is_nan()),
        );
        self.entries.sort_by(|a, b| a.start.total_cmp(&b.start));
        if matches!(self.shape, Shape::Shots | Shape::Bars) {
            let mut row_ends = [f32::MIN; MAX_ROWS];
            for entry in &mut self.entries {
                entry.row = row_ends
                    .iter()
                    .position(|&end| end <= entry.start + 1e-3)
                    .unwrap_or(MAX_ROWS - 1);
                row_ends[entry.row] = entry.end.max(entry.start + 2e-3);
                self.rows = self.rows.max(entry.row + 1);
            }
        }
        self.entries.retain(|entry| entry.end >= *view.start() && entry.start <= *view.end());
        self
    }

    pub fn row_height(&self) -> f32 {
        match self.shape {
            Shape::Shots => 40.0,
            Shape::Bars => 26.0,
            Shape::Diamonds | Shape::Flags => 22.0,
        }
    }

    pub fn height(&self) -> f32 {
        self.row_height() * self.rows as f32
    }
}

/// Every lane, from the top, with what of it is in `view`.
pub fn lanes<'a>(
    sequence: &'a SequenceAsset,
    kinds: &TrackKinds,
    view: &RangeInclusive<f32>,
) -> Vec<Lane<'a>> {
    let shots = sequence.shots.iter().enumerate();
    let shot_bars = shots.clone().map(|(index, shot)| Entry {
        end: shot.start + usable_length(shot.duration),
        fades: [shot.blend_in.map_or(0.0, |blend| blend.secs), 0.0],
        ..Entry::instant(Item::Shot(index), shot.start)
    });
    let keys = |track| {
        let in_view = shots
            .clone()
            .filter(|(_, shot)| shot.end() >= *view.start() && shot.start <= *view.end());
        in_view.flat_map(move |(index, shot)| shown_keys(index, shot, track))
    };
    let clip = |item| {
        let timing = clips::timing(sequence, item).unwrap_or_default();
        Entry {
            end: timing.span().end,
            fades: [timing.fade_in, timing.fade_out],
            ..Entry::instant(item, timing.start)
        }
    };

    let mut lanes = vec![
        Lane::new("Shots", Icon::Shot, theme::SHOT, Shape::Shots).with(view, shot_bars),
        Lane::new("Camera keys", Icon::Camera, theme::CAMERA_KEY, Shape::Diamonds)
            .with(view, keys(KeyTrack::Camera)),
        Lane::new("Lens keys", Icon::Lens, theme::LENS_KEY, Shape::Diamonds)
            .with(view, keys(KeyTrack::Lens)),
        Lane::new("Texts", Icon::Text, theme::CAPTION, Shape::Bars)
            .with(view, (0..sequence.texts.len()).map(Item::Text).map(clip)),
    ];
    let actor_lane = |title| Lane::new(title, Icon::Actor, theme::CUE, Shape::Bars);
    lanes.extend(sequence.actors.is_empty().then(|| actor_lane("Actors")));
    lanes.extend(sequence.actors.iter().enumerate().map(|(track, actor)| {
        let cues = (0..actor.cues.len()).map(|cue| Item::ActorCue { track, cue });
        actor_lane(actor.target.entity_name().unwrap_or("A point")).with(view, cues.map(clip))
    }));
    lanes.extend(sequence.tracks.iter().enumerate().map(|(index, track)| {
        let place = kinds.names().position(|name| name == track.kind).filter(|_| !track.mute);
        let color =
            place.map_or(theme::UNPLAYED, |place| theme::TRACKS[place % theme::TRACKS.len()]);
        let entries = (0..track.clips.len()).map(|n| clip(Item::Clip { track: index, clip: n }));
        Lane::new(track.entity_name().unwrap_or(&track.kind), Icon::Track, color, Shape::Bars)
            .with(view, entries)
    }));
    if !sequence.markers.is_empty() {
        let markers = sequence
            .markers
            .iter()
            .enumerate()
            .map(|(index, marker)| Entry::instant(Item::Marker(index), marker.time));
        lanes.push(
            Lane::new("Markers", Icon::Flag, theme::MARKER, Shape::Flags).with(view, markers),
        );
    }
    lanes
}

/// A shot's keys, without those that a trim has hidden.
fn shown_keys(index: usize, shot: &Shot, track: KeyTrack) -> impl Iterator<Item = Entry> {
    let times =
        (0..).map_while(move |key| Some((key, shot.sequence_time(keys::time(shot, track, key)?))));
    let shown = times.filter(|(_, t)| (shot.start - 1e-3..=shot.end() + 1e-3).contains(t));
    shown.map(move |(key, t)| Entry::instant(Item::Key { shot: index, track, key }, t))
}

/// What an item's bar or flag says.
pub fn caption<'a>(sequence: &'a SequenceAsset, kinds: &TrackKinds, item: Item) -> Cow<'a, str> {
    match item {
        Item::Shot(index) => sequence.shots[index]
            .name
            .as_deref()
            .map_or_else(|| format!("Shot {}", index + 1).into(), Cow::from),
        Item::Text(index) => sequence.texts[index].text.as_str().into(),
        Item::ActorCue { track, cue } => sequence.actors[track].cues[cue].anim.as_str().into(),
        Item::Marker(index) => sequence.markers[index].name.as_str().into(),
        Item::Clip { track, clip } => {
            let track = &sequence.tracks[track];
            kinds
                .get(&track.kind)
                .and_then(|kind| (kind.caption)(&track.clips[clip].data))
                .map_or(track.kind.as_str().into(), Cow::from)
        }
        Item::None | Item::Key { .. } => "".into(),
    }
}

/// Seconds that the timeline spans: all that is on it, the glide home included.
pub fn extent(session: &ViewfinderSession, config: &DirectorsCutConfig) -> f32 {
    let sequence = &session.sequence;
    let glide = sequence.blend_out.map_or(0.0, |blend| usable_length(blend.secs));
    let texts = sequence.texts.iter().map(|text| text.end());
    let cues = sequence.actors.iter().flat_map(|actor| &actor.cues).map(|cue| cue.end());
    let markers = sequence.markers.iter().map(|marker| marker.time);
    let clips = sequence.tracks.iter().flat_map(|track| &track.clips).map(|clip| clip.end());
    let last = texts
        .chain(cues)
        .chain(clips)
        .chain(markers)
        .fold(session.baked().duration() + glide, f32::max);
    within(last.max(config.min_timeline_seconds), 1.0, LATEST)
}
