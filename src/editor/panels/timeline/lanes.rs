//! The timeline's lanes, as data. A new lane is one more entry in [`LaneBuilder::all`].

use std::{ops::RangeInclusive, sync::Arc};

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use crate::{
    actors::{Attach, Expression, Gaze, Morph, Reach, Sit, Walk},
    dialogue::{Choice, Jump, Line, Translations},
    editor::{
        authoring::{
            EditorSelection as Item, KeyTrack,
            clips::{self, LaneContents, LaneName},
            cues,
            curves::{Curve, number_name},
            keys,
            legwork::Legwork,
            shots,
        },
        panels::{
            shared::{Editor, names, sound_files::sound_of},
            ui::{Icon, theme},
        },
    },
    sequence::{SequenceAsset, Shot, Track, usable_length},
    timeline::kind::TrackKind,
    tracks::{Mark, Property, Sound, SpawnEntity, WorldSpeed},
};

/// Rows that overlaps spread over, at most. Any more share the last.
const MAX_ROWS: usize = 12;

/// The group of a shot's keyed numbers other than its lens. It starts folded, and an entity's starts open.
const SETTINGS: &str = "Shot settings";

/// How a lane's items are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// Tall bars, with a second line of text.
    Shots,
    Bars,
    /// Bars with a strip of keys under their caption.
    KeyedBars,
    Diamonds,
    Flags,
    /// The heading of a group. Folded, it shows where the group has something.
    Group {
        is_folded: bool,
    },
}

pub(super) struct Lane {
    pub title: String,
    pub icon: Icon,
    pub color: Color,
    pub shape: Shape,
    pub is_in_group: bool,
    /// How many rows its overlaps need, in view or not.
    pub rows: usize,
    /// The items in view, in order of start.
    pub entries: Vec<Entry>,
    /// What its mute, solo and lock are for: each lane's name, and its track if it is one.
    pub members: Vec<(LaneName, Option<usize>)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub item: Item,
    /// The key of `item` that this stands for, if it is not the whole item.
    pub key: Option<(Curve, usize)>,
    pub start: f32,
    pub end: f32,
    /// Seconds of fade, or of blend, at each end.
    pub fades: [f32; 2],
    /// Seconds up to which the pose that it leaves stays. It may be infinite.
    pub stays_until: Option<f32>,
    pub row: usize,
}

impl Entry {
    pub fn instant(item: Item, t: f32) -> Self {
        Self { item, key: None, start: t, end: t, fades: [0.0; 2], stays_until: None, row: 0 }
    }
}

impl Lane {
    fn new(title: impl Into<String>, icon: Icon, color: Color, shape: Shape) -> Self {
        Self {
            title: title.into(),
            icon,
            color,
            shape,
            is_in_group: false,
            rows: 1,
            entries: Vec::new(),
            members: Vec::new(),
        }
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
        if matches!(self.shape, Shape::Shots | Shape::Bars | Shape::KeyedBars) {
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
        self.entries.retain(|entry| {
            entry.stays_until.unwrap_or(entry.end) >= *view.start() && entry.start <= *view.end()
        });
        self
    }

    fn of(mut self, entity: Option<&str>, contents: LaneContents, track: Option<usize>) -> Self {
        self.members.push((LaneName { entity: entity.map(String::from), contents }, track));
        self
    }

    pub fn row_height(&self) -> f32 {
        match self.shape {
            Shape::Shots => 38.0,
            Shape::KeyedBars => 34.0,
            Shape::Bars => 24.0,
            Shape::Diamonds | Shape::Flags | Shape::Group { .. } => 20.0,
        }
    }

    pub fn height(&self) -> f32 {
        self.row_height() * self.rows as f32
    }
}

/// What a bar shows of its clip's data.
#[derive(Default)]
pub(super) struct ClipSummary {
    pub caption: String,
    /// Seconds from the clip's start. `None` for a kind that has no keys.
    pub key_times: Option<Vec<f32>>,
    pub sound: Option<Sound>,
}

/// Each clip's summary, so that a scrub does not parse its data again.
#[derive(Default)]
pub(super) struct ClipSummaries {
    tracks: Option<Arc<[Track]>>,
    known: HashMap<(usize, usize), Arc<ClipSummary>>,
}

impl ClipSummaries {
    pub fn of(&mut self, editor: &Editor, track: usize, clip: usize) -> Arc<ClipSummary> {
        let tracks = editor.session.baked().tracks();
        if !self.tracks.replace(tracks.clone()).is_some_and(|known| Arc::ptr_eq(&known, tracks)) {
            self.known.clear();
        }
        let summarise = || {
            let owner = &editor.sequence().tracks[track];
            let Some(data) = owner.clips.get(clip) else { return default() };
            let keys = editor.kinds.get(&owner.kind).and_then(|kind| (kind.keys)(&data.data));
            Arc::new(ClipSummary {
                caption: editor.caption(Item::Clip { track, clip }).into(),
                key_times: keys.map(|keys| keys.iter().map(|key| key.time).collect()),
                sound: sound_of(&owner.kind, data),
            })
        };
        self.known.entry((track, clip)).or_insert_with(summarise).clone()
    }
}

pub(super) struct LaneBuilder<'a, 'w, 's> {
    pub editor: &'a Editor<'w, 's>,
    /// The seconds that are in view.
    pub view: RangeInclusive<f32>,
    /// The groups that are not folded as they start.
    pub toggled: &'a HashSet<String>,
    pub summaries: &'a mut ClipSummaries,
}

impl LaneBuilder<'_, '_, '_> {
    /// Every lane, from the top. The shots come first.
    pub fn all(&mut self) -> Vec<Lane> {
        let (sequence, view) = (self.editor.sequence(), &self.view.clone());
        let shots = sequence.shots.iter().enumerate();
        let shot_bars = shots.map(|(index, shot)| Entry {
            end: shot.start + usable_length(shot.duration),
            fades: [shot.blend_in.map_or(0.0, |blend| blend.secs), 0.0],
            ..Entry::instant(Item::Shot(index), shot.start)
        });
        let keys = |track| {
            self.shots_in_view().flat_map(move |(index, shot)| shown_keys(index, shot, track))
        };
        let mut lanes = vec![
            Lane::new("Shots", Icon::Shot, theme::SHOT, Shape::Shots).with(view, shot_bars),
            Lane::new("Camera keys", Icon::Camera, theme::CAMERA_KEY, Shape::Diamonds)
                .with(view, keys(KeyTrack::Camera)),
            Lane::new("Lens keys", Icon::Lens, theme::LENS_KEY, Shape::Diamonds)
                .with(view, keys(KeyTrack::Lens)),
        ];
        lanes.extend(self.group(SETTINGS, Icon::Curve, self.settings()));
        let texts = self.bars((0..sequence.texts.len()).map(Item::Text));
        let texts = Lane::new("Texts", Icon::Text, theme::CAPTION, Shape::Bars).with(view, texts);
        lanes.push(texts.of(None, LaneContents::Texts, None));

        let mut of_clips = self.cues();
        let timed = (0..sequence.tracks.len()).filter(|&it| sequence.tracks[it].has_time());
        of_clips.extend(timed.map(|track| self.track(track)));
        let entity_of = |lane: &Lane| lane.members[0].0.entity.clone();
        let mut places = HashMap::new();
        of_clips
            .iter()
            .enumerate()
            .for_each(|(place, lane)| _ = places.entry(entity_of(lane)).or_insert(place));
        of_clips.sort_by_cached_key(|lane| {
            entity_of(lane).map_or(usize::MAX, |entity| places[&Some(entity)])
        });
        let mut of_clips = of_clips.into_iter().peekable();
        while let Some(first) = of_clips.next() {
            let Some(entity) = entity_of(&first) else {
                lanes.push(first);
                continue;
            };
            let mut own = vec![first];
            own.extend(std::iter::from_fn(|| {
                of_clips.next_if(|lane| entity_of(lane).as_ref() == Some(&entity))
            }));
            match &mut own[..] {
                // One lane needs no heading.
                [only] => only.title = entity,
                _ => own = self.group(&entity, Icon::Actor, own),
            }
            lanes.append(&mut own);
        }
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

    fn shots_in_view(&self) -> impl Iterator<Item = (usize, &Shot)> {
        let shots = self.editor.sequence().shots.iter().enumerate();
        shots.filter(|(_, shot)| shot.end() >= *self.view.start() && shot.start <= *self.view.end())
    }

    fn bars(&self, items: impl Iterator<Item = Item>) -> impl Iterator<Item = Entry> {
        items.map(|item| {
            let timing = clips::timing(self.editor.sequence(), item).unwrap_or_default();
            let stays = cues::cue_at(self.editor.sequence(), item).is_some_and(|cue| cue.stays);
            Entry {
                end: timing.span().end,
                fades: [timing.fade_in, if stays { 0.0 } else { timing.fade_out }],
                stays_until: stays_until(self.editor.sequence(), item)
                    .filter(|t| *t > timing.span().end),
                ..Entry::instant(item, timing.start)
            }
        })
    }

    /// A heading, and under it `lanes` unless it is folded. With no lanes there is no heading.
    fn group(&self, title: &str, icon: Icon, lanes: Vec<Lane>) -> Vec<Lane> {
        let Some(color) = lanes.first().map(|lane| lane.color) else { return lanes };
        let is_folded = self.toggled.contains(title) != (title == SETTINGS);
        let mut heading = Lane::new(title, icon, color, Shape::Group { is_folded });
        heading.members = lanes.iter().flat_map(|lane| lane.members.clone()).collect();
        if is_folded {
            let entries = lanes
                .into_iter()
                .flat_map(|lane| lane.entries)
                .map(|entry| Entry { row: 0, ..entry });
            return vec![heading.with(&self.view, entries)];
        }
        [heading]
            .into_iter()
            .chain(lanes.into_iter().map(|lane| Lane { is_in_group: true, ..lane }))
            .collect()
    }

    /// A lane for each number that any shot has keys for, but the lens.
    fn settings(&self) -> Vec<Lane> {
        let mut lanes: Vec<Lane> = Vec::new();
        for (index, shot) in self.editor.sequence().shots.iter().enumerate() {
            for (path, track) in shot
                .scalar_tracks()
                .into_iter()
                .filter(|(path, it)| !path.contains(&"fov") && !it.keys.is_empty())
            {
                let name = number_name(path);
                let place = lanes.iter().position(|lane| lane.title == name).unwrap_or_else(|| {
                    lanes.push(Lane::new(name, Icon::Diamond, theme::SETTING_KEY, Shape::Diamonds));
                    lanes.len() - 1
                });
                let times = track.keys.iter().map(|key| shot.sequence_time(key.time)).enumerate();
                lanes[place].entries.extend(
                    times.filter(|(_, t)| shots::shows(shot, *t) && self.view.contains(t)).map(
                        |(key, t)| Entry {
                            key: Some((Curve::Number { shot: index, path }, key)),
                            ..Entry::instant(Item::Shot(index), t)
                        },
                    ),
                );
            }
        }
        lanes
    }

    fn cues(&self) -> Vec<Lane> {
        let lane = |(track, actor): (usize, &crate::sequence::ActorTrack)| {
            let cues = self.bars((0..actor.cues.len()).map(|cue| Item::ActorCue { track, cue }));
            let lane =
                Lane::new("Animation", Icon::Actor, theme::CUE, Shape::Bars).with(&self.view, cues);
            lane.of(actor.target.entity_name(), LaneContents::Cues, None)
        };
        self.editor.sequence().actors.iter().enumerate().map(lane).collect()
    }

    fn track(&mut self, index: usize) -> Lane {
        let (track, first) =
            (&self.editor.sequence().tracks[index], self.summaries.of(self.editor, index, 0));
        let place = self.editor.kinds.names().position(|name| name == track.kind);
        let color =
            place.map_or(theme::UNPLAYED, |place| theme::TRACKS[place % theme::TRACKS.len()]);
        let is_one_field = track.kind == Property::NAME && track.clips.len() == 1;
        let title = if is_one_field { names::title(&first.caption) } else { track.kind.clone() };
        let shape = if first.key_times.is_some() { Shape::KeyedBars } else { Shape::Bars };
        let clips = self.bars((0..track.clips.len()).map(|clip| Item::Clip { track: index, clip }));
        let lane = Lane::new(title, icon_of(&track.kind), color, shape).with(&self.view, clips);
        lane.of(track.entity_name(), LaneContents::Clips(track.kind.clone()), Some(index))
    }
}

fn stays_until(sequence: &SequenceAsset, item: Item) -> Option<f32> {
    match item {
        Item::ActorCue { track, cue } => {
            let actor = &sequence.actors[track];
            actor.cues[cue].stays.then(|| cues::taken_at(sequence, actor, &actor.cues[cue]))
        }
        Item::Clip { track, .. } if sequence.tracks[track].kind == Sit::NAME => {
            let last = Legwork::of(sequence, sequence.tracks[track].entity_name()?).pop()?;
            (last.item == item && last.stays(sequence)).then_some(f32::INFINITY)
        }
        _ => None,
    }
}

fn icon_of(kind: &str) -> Icon {
    match kind {
        Walk::NAME => Icon::Path,
        Sit::NAME => Icon::Seat,
        Reach::NAME => Icon::Hand,
        Mark::NAME => Icon::Flag,
        Gaze::NAME => Icon::Eye,
        Expression::NAME | Morph::NAME => Icon::Face,
        Attach::NAME => Icon::Magnet,
        SpawnEntity::NAME => Icon::Cube,
        Line::NAME => Icon::Speech,
        Choice::NAME | Jump::NAME => Icon::Fork,
        Translations::NAME => Icon::Globe,
        crate::tracks::Note::NAME => Icon::Text,
        crate::tracks::Drafted::NAME | crate::tracks::SetAside::NAME => Icon::Auto,
        WorldSpeed::NAME => Icon::Freeze,
        Sound::NAME => Icon::Speaker,
        crate::tracks::FaceLight::NAME => Icon::Lens,
        _ => Icon::Track,
    }
}

fn shown_keys(index: usize, shot: &Shot, track: KeyTrack) -> impl Iterator<Item = Entry> {
    let times =
        (0..).map_while(move |key| Some((key, shot.sequence_time(keys::time(shot, track, key)?))));
    times
        .filter(|(_, t)| shots::shows(shot, *t))
        .map(move |(key, t)| Entry::instant(Item::Key { shot: index, track, key }, t))
}
