//! Items apart from their sequence, as the clipboard and drafts hold them.

use super::{
    ActorCue, ActorTrack, Clip, DocPath, Marker, SequenceAsset, Shot, TargetRef, TextBlock, Track,
};

/// One item, with what it needs to find its lane again.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LooseItem {
    Shot(Box<Shot>),
    /// The clip's track has no clips in it.
    Clip(Track, Clip),
    Cue(TargetRef, ActorCue),
    Text(TextBlock),
    Marker(Marker),
}

impl LooseItem {
    pub fn of_clip(track: &Track, clip: &Clip) -> Self {
        let (kind, target) = (track.kind.clone(), track.target.clone());
        Self::Clip(Track { kind, target, mute: track.mute, clips: Vec::new() }, clip.clone())
    }

    /// Its start, and its duration if it has one.
    pub fn timing(&mut self) -> (&mut f32, Option<&mut f32>) {
        match self {
            Self::Shot(shot) => (&mut shot.start, Some(&mut shot.duration)),
            Self::Clip(_, Clip { start, duration, .. })
            | Self::Cue(_, ActorCue { start, duration, .. })
            | Self::Text(TextBlock { start, duration, .. }) => (start, Some(duration)),
            Self::Marker(marker) => (&mut marker.time, None),
        }
    }

    /// Puts a shot in its place in time, and anything else last in the first lane that suits it, or in a new one.
    pub fn add_to(self, sequence: &mut SequenceAsset) -> DocPath {
        let SequenceAsset { shots, markers, texts, actors, tracks, .. } = sequence;
        match self {
            Self::Shot(shot) => {
                let before = shots.iter().rposition(|other| other.start <= shot.start);
                let index = before.map_or(0, |before| before + 1);
                shots.insert(index, *shot);
                DocPath::item("shots", index)
            }
            Self::Text(block) => DocPath::item("texts", push(texts, block)),
            Self::Marker(marker) => DocPath::item("markers", push(markers, marker)),
            Self::Cue(target, cue) => {
                let lane = actors.iter().position(|actor| actor.target == target);
                let lane =
                    lane.unwrap_or_else(|| push(actors, ActorTrack { target, cues: Vec::new() }));
                DocPath::item("actors", lane).field("cues").index(push(&mut actors[lane].cues, cue))
            }
            Self::Clip(track, clip) => {
                let lane = tracks.iter().position(|it| {
                    (&it.kind, &it.target, it.mute) == (&track.kind, &track.target, track.mute)
                });
                let lane = lane.unwrap_or_else(|| push(tracks, track));
                DocPath::item("tracks", lane)
                    .field("clips")
                    .index(push(&mut tracks[lane].clips, clip))
            }
        }
    }
}

/// Appends `item`, and gives its index.
fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}
