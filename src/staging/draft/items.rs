//! A sequence as one flat list of the things in it, so that two versions can be compared and merged.

use std::collections::HashMap;

use bevy::utils::default;

use crate::{
    dialogue::{Line, translations::derived_id},
    sequence::{loader::encode_payload, *},
    timeline::kind::TrackKind,
    tracks::SetAside,
};

pub(super) type Item = crate::sequence::LooseItem;

/// Whether the spaces within an item's texts are part of its fingerprint. In a record with no key they are not.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spaces {
    Counted,
    Ignored,
}

/// To the millisecond, so that the file stays readable.
pub(super) fn tidy(secs: f32) -> f32 {
    ((f64::from(secs) * 1e3).round() / 1e3) as f32
}

impl Item {
    pub(super) fn clip<K: TrackKind>(
        target: Option<String>,
        start: f32,
        duration: f32,
        data: &K,
    ) -> Self {
        let target = target.map(TargetRef::Entity);
        let track = Track { kind: K::NAME.into(), target, ..default() };
        let data = encode_payload(data).unwrap_or_default();
        Self::Clip(track, Clip { start: tidy(start), duration: tidy(duration), data, ..default() })
    }

    pub(super) fn fading(mut self, fade_in: f32, fade_out: f32) -> Self {
        if let Self::Clip(_, clip) = &mut self {
            (clip.fade_in, clip.fade_out) = (fade_in, fade_out);
        }
        self
    }

    pub(super) fn all_of(sequence: &SequenceAsset) -> impl Iterator<Item = Self> {
        let shots = sequence.shots.iter().map(|shot| Self::Shot(shot.clone().into()));
        let clips = sequence
            .tracks
            .iter()
            .flat_map(|track| track.clips.iter().map(|clip| Self::of_clip(track, clip)));
        let cues = sequence.actors.iter().flat_map(|actor| {
            actor.cues.iter().map(|cue| Self::Cue(actor.target.clone(), cue.clone()))
        });
        let texts = sequence.texts.iter().cloned().map(Self::Text);
        let markers = sequence.markers.iter().cloned().map(Self::Marker);
        shots.chain(clips).chain(cues).chain(texts).chain(markers)
    }

    pub(super) fn is_clip_of<K: TrackKind>(&self) -> bool {
        matches!(self, Self::Clip(track, _) if track.kind == K::NAME)
    }

    pub(super) fn clip_of<K: TrackKind>(&self) -> Option<(K, &Clip)> {
        let Self::Clip(_, clip) = self else { return None };
        self.is_clip_of::<K>().then(|| clip.data())?.zip(Some(clip))
    }

    pub(super) fn is_muted(&self) -> bool {
        matches!(self, Self::Clip(track, _) if track.mute)
    }

    /// The id of a line that plays.
    pub(super) fn line_id(&self) -> Option<String> {
        Some(self.clip_of::<Line>()?.0.id).filter(|id| !id.is_empty() && !self.is_muted())
    }

    /// What to call it in a notice.
    pub(super) fn describe(&self) -> String {
        match (self, self.clip_of::<Line>()) {
            (_, Some((line, _))) => format!("the line {:?}", super::script::excerpt(&line.text)),
            (Self::Shot(shot), _) => {
                format!("the shot {:?}", shot.name.as_deref().unwrap_or(shot.rig.name()))
            }
            (Self::Clip(track, _), _) => format!("the {} clip", track.kind),
            (Self::Cue(_, cue), _) => format!("the cue {:?}", cue.anim),
            (Self::Text(block), _) => format!("the text {:?}", super::script::excerpt(&block.text)),
            (Self::Marker(marker), _) => format!("the marker {:?}", marker.name),
        }
    }

    /// On a muted track. A marker stays as it is, since a choice may lead to it.
    pub(super) fn muted(self) -> Self {
        let (start, mut aside) =
            (self.start(), SetAside { what: self.describe(), ..SetAside::default() });
        match self {
            Self::Clip(track, clip) => return Self::Clip(Track { mute: true, ..track }, clip),
            Self::Marker(_) => return self,
            Self::Shot(shot) => aside.shot = Some(*shot),
            Self::Text(block) => aside.text = Some(block),
            Self::Cue(target, cue) => aside.cue = Some(ActorTrack { target, cues: vec![cue] }),
        }
        Self::clip(None, start, 1.0, &aside).muted()
    }

    pub(super) fn start(&self) -> f32 {
        match self {
            Self::Shot(shot) => shot.start,
            Self::Clip(_, Clip { start, .. })
            | Self::Cue(_, ActorCue { start, .. })
            | Self::Text(TextBlock { start, .. }) => *start,
            Self::Marker(marker) => marker.time,
        }
    }

    pub(super) fn end(&self) -> f32 {
        match self {
            Self::Shot(shot) => shot.end(),
            Self::Clip(_, clip) => clip.end(),
            Self::Cue(_, cue) => cue.end(),
            Self::Text(block) => block.end(),
            Self::Marker(marker) => marker.time,
        }
    }

    pub(super) fn ending_at(mut self, end: f32) -> Self {
        if let (start, Some(duration)) = self.timing() {
            *duration = tidy(end - *start).max(0.0);
        }
        self
    }

    /// One that stays where it is keeps its time to the bit.
    pub(super) fn shifted(mut self, secs: f32) -> Self {
        let start = self.timing().0;
        *start = if secs.abs() < 1e-3 { *start } else { tidy(*start + secs).max(0.0) };
        self
    }

    /// What it is and whom it is for, which the designer's version of it has in common with the draft's.
    pub(super) fn role(&self) -> String {
        match self {
            Self::Shot(_) => "shot".into(),
            Self::Clip(track, _) => {
                format!("{} {}", track.kind, track.entity_name().unwrap_or_default())
            }
            Self::Cue(target, _) => format!("cue {}", target.entity_name().unwrap_or_default()),
            Self::Text(block) => format!("text {}", block.text),
            Self::Marker(marker) => format!("marker {}", marker.name),
        }
    }

    /// A few letters that change whenever it does. Its start counts from `step_start`, so that they survive a ripple.
    pub(super) fn fingerprint(&self, step: &str, step_start: f32, spaces: Spaces) -> String {
        let mut bare = self.clone();
        let (start, duration) = bare.timing();
        let hundredths = [std::mem::take(start) - step_start, duration.map_or(0.0, std::mem::take)]
            .map(|secs| (secs * 100.0).round() as i64);
        let text = match &bare {
            Self::Shot(shot) => ron::to_string(shot),
            Self::Clip(track, clip) => ron::to_string(&(track, clip)),
            Self::Cue(target, cue) => ron::to_string(&(target, cue)),
            Self::Text(block) => ron::to_string(block),
            Self::Marker(marker) => ron::to_string(marker),
        };
        // A save may lay a clip's data out anew.
        let (mut text, mut is_quoted, mut is_escaped) = (text.unwrap_or_default(), false, false);
        text.retain(|letter| {
            is_quoted ^= letter == '"' && !is_escaped;
            is_escaped = letter == '\\' && !is_escaped;
            !"\n\r\t ".contains(letter) || is_quoted && spaces == Spaces::Counted
        });
        short_hash(&[step, &text.replace(",)", ")").replace(",]", "]"), &format!("{hundredths:?}")])
    }
}

/// What a step's record calls the item that is the `count`th of its [`Item::role`] there.
pub(super) fn role_code(role: &str, count: usize) -> String {
    numbered_id(role, count)[..4].into()
}

/// The id of the `number`th use of the words that have this `hash`.
pub(super) fn numbered_id(hash: &str, number: usize) -> String {
    short_hash(&[hash, &number.to_string()])
}

pub(super) fn short_hash(words: &[&str]) -> String {
    derived_id("", words).split_off(1)
}

/// Puts `items` into `sequence`, each in a track of its kind and target.
pub(super) fn add_all(sequence: &mut SequenceAsset, mut items: Vec<Item>) {
    items.sort_by(|a, b| a.start().total_cmp(&b.start()));
    let key = |track: &Track| format!("{:?}", (&track.kind, &track.target, track.mute));
    let mut tracks: HashMap<_, _> =
        sequence.tracks.iter().enumerate().map(|(index, it)| (key(it), index)).collect();
    for item in items {
        match item {
            // Of two tracks that are alike, a draft fills the last.
            Item::Clip(track, clip) => {
                let index = *tracks.entry(key(&track)).or_insert(sequence.tracks.len());
                sequence.tracks.extend((index == sequence.tracks.len()).then_some(track));
                sequence.tracks[index].clips.push(clip);
            }
            other => _ = other.add_to(sequence),
        }
    }
    sequence.shots.sort_by(|a, b| a.start.total_cmp(&b.start));
}
