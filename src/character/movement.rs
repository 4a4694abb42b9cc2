//! A clip as evenly spaced poses of one model, which are quick to lay on it.

use bevy::prelude::*;

use super::model::{Clip, NodeId};
use crate::base::portable::PortableQuat;

/// Poses for each second of a clip. A long one gets fewer.
const RATE: f32 = 60.0;
const MOST_POSES: usize = 12_000;

#[derive(Debug)]
pub(crate) struct Movement {
    pub secs: f32,
    poses: usize,
    /// In order of node.
    tracks: Vec<NodeTrack>,
}

/// Each list has a value for every pose, or only one if that never changes.
#[derive(Debug)]
pub(crate) struct NodeTrack {
    pub node: NodeId,
    translations: Vec<Vec3>,
    rotations: Vec<Quat>,
    scales: Vec<Vec3>,
}

/// A time in a [`Movement`].
#[derive(Clone, Copy)]
pub(crate) struct Instant {
    pose: usize,
    onward: f32,
}

/// Seconds into a clip of `length` that has been `played` for so long. One that repeats shows its end before it wraps.
pub(crate) fn position(played: f32, length: f32) -> f32 {
    if played > length { (played % length).max(0.0) } else { played }
}

impl Movement {
    /// The seconds at which a clip of that length is looked at.
    pub(super) fn times(secs: f32) -> impl Iterator<Item = f32> + Clone {
        let gaps = ((secs * RATE).round() as usize).clamp(1, MOST_POSES);
        (0..=gaps).map(move |pose| secs * pose as f32 / gaps as f32)
    }

    /// `poses` has all the model's nodes for each of [`Self::times`]. Only `nodes` are kept.
    pub(super) fn of_poses(
        secs: f32,
        nodes: impl Iterator<Item = NodeId>,
        poses: impl Iterator<Item = Vec<Transform>>,
    ) -> Self {
        let empty =
            |node| NodeTrack { node, translations: vec![], rotations: vec![], scales: vec![] };
        let (mut tracks, mut count): (Vec<_>, _) = (nodes.map(empty).collect(), 0);
        for pose in poses {
            count += 1;
            for track in &mut tracks {
                let own = Some(pose[track.node]).filter(Transform::is_finite).unwrap_or_default();
                let is_far =
                    track.rotations.last().is_some_and(|it| it.portable_dot(own.rotation) < 0.0);
                track.translations.push(own.translation);
                track.rotations.push(if is_far { -own.rotation } else { own.rotation });
                track.scales.push(own.scale);
            }
        }
        fn thin<T: PartialEq>(values: &mut Vec<T>) {
            if values.iter().all(|value| *value == values[0]) {
                values.truncate(1);
                values.shrink_to_fit();
            }
        }
        for NodeTrack { translations, rotations, scales, .. } in &mut tracks {
            thin(translations);
            thin(rotations);
            thin(scales);
        }
        Self { secs, poses: count, tracks }
    }

    /// One of the model's own clips.
    #[cfg(feature = "animation")]
    pub(super) fn of_clip(model: &super::model::Model, clip: &Clip) -> Self {
        let poses = Self::times(clip.secs).map(|t| model.locals(clip, t));
        Self::of_poses(clip.secs, (1..model.nodes.len()).filter(|&it| (clip.moves)(it)), poses)
    }

    pub fn tracks(&self) -> &[NodeTrack] {
        &self.tracks
    }

    pub fn instant(&self, secs: f32) -> Instant {
        let place = (secs / self.secs).clamp(0.0, 1.0).max(0.0) * (self.poses - 1) as f32;
        let pose = (place as usize).min(self.poses - 2);
        Instant { pose, onward: place - pose as f32 }
    }

    pub(super) fn as_clip(&self) -> Clip<'_> {
        let track = |node| {
            self.tracks.binary_search_by_key(&node, |it| it.node).ok().map(|it| &self.tracks[it])
        };
        let pose = move |node, t, own: &mut Transform| {
            *own = track(node).map_or(*own, |it| it.at(self.instant(t)));
        };
        let moves = Box::new(move |node| track(node).is_some());
        Clip { secs: self.secs, pose: Box::new(pose), moves }
    }
}

impl NodeTrack {
    #[inline]
    pub fn at(&self, Instant { pose, onward }: Instant) -> Transform {
        let vector =
            |all: &[Vec3]| all.get(pose + 1).map_or(all[0], |to| all[pose].lerp(*to, onward));
        let rotation = match self.rotations.get(pose + 1) {
            Some(to) => (self.rotations[pose] * (1.0 - onward) + *to * onward).portable_normalize(),
            None => self.rotations[0],
        };
        Transform { translation: vector(&self.translations), rotation, scale: vector(&self.scales) }
    }
}
