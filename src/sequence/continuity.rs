//! Warnings about a document that plays, but hardly as its author meant.

use super::{DocPath, Problem, SequenceAsset};

/// Seconds that rounding may leave between two times that are meant to be one.
const SLACK: f32 = 2e-3;
/// Characters a second. Subtitlers aim for 15 to 20; beyond this nobody keeps up.
const FASTEST_READING: f32 = 30.0;
/// Seconds that the eye needs to find any caption.
const BRIEFEST_CAPTION: f32 = 0.4;

impl SequenceAsset {
    pub(super) fn check_continuity(&self, problems: &mut Vec<Problem>) {
        let mut warn = |path, cause: String| problems.push(Problem::of_timing(path, cause));
        let mut covered_to = 0.0_f32;
        let nests = self.nests();
        for (index, shot) in self.shots.iter().enumerate() {
            let gap = shot.start - covered_to;
            if gap > SLACK && gap.is_finite() && !nests {
                warn(
                    DocPath::item("shots", index),
                    format!(
                        "there is a gap of {gap:.2} s before this shot, in which the camera stands still"
                    ),
                );
            }
            covered_to = covered_to.max(shot.end());
            let is_hidden = self.shots.get(index + 1).is_some_and(|next| {
                (next.start - shot.start).abs() <= SLACK && next.blend_in.is_none()
            });
            if is_hidden {
                warn(
                    DocPath::item("shots", index),
                    "the next shot starts at the same time, so this one is hidden".into(),
                );
            }
        }

        let end = self.duration();
        let is_late = |start: f32| {
            !self.shots.is_empty() && start.is_finite() && start > end - SLACK && start > 0.0
        };
        let late = |noun: &str| {
            format!("the {noun} starts after the last shot has ended, so it never plays")
        };
        for (index, text) in self.texts.iter().enumerate() {
            let needed =
                (text.text.trim().chars().count() as f32 / FASTEST_READING).max(BRIEFEST_CAPTION);
            let shown = text.duration.min(end - text.start);
            if is_late(text.start) {
                warn(DocPath::item("texts", index), late("text"));
            } else if text.duration > 0.0 && shown > 0.0 && shown + SLACK < needed {
                warn(
                    DocPath::item("texts", index),
                    format!(
                        "the caption is too brief to read: it shows for {shown:.2} s and needs {needed:.2} s"
                    ),
                );
            }
        }
        for (track, actor) in self.actors.iter().enumerate() {
            for (index, _) in actor.cues.iter().enumerate().filter(|(_, cue)| is_late(cue.start)) {
                warn(DocPath::item("actors", track).field("cues").index(index), late("cue"));
            }
        }
        // A clip at the very end still leaves its value behind.
        for (index, track) in self.tracks.iter().enumerate() {
            for (clip, _) in
                track.clips.iter().enumerate().filter(|(_, clip)| is_late(clip.start - 2.0 * SLACK))
            {
                warn(DocPath::item("tracks", index).field("clips").index(clip), late("clip"));
            }
        }
    }

    /// Each `Name` that the document needs an entity for, and where it does.
    pub fn names(&self) -> impl Iterator<Item = (DocPath, &str)> {
        let filmed = self.shots.iter().enumerate().flat_map(|(index, shot)| {
            let targets = shot.targets().map(|(field, target)| (field, target.entity_name()));
            let others = [("mount", shot.mount.as_deref()), ("camera", shot.camera.as_deref())];
            targets.chain(others).filter_map(move |(field, name)| {
                Some((DocPath::item("shots", index).field(field), name?))
            })
        });
        let cued = self.actors.iter().enumerate().filter_map(|(index, actor)| {
            Some((DocPath::item("actors", index), actor.target.entity_name()?))
        });
        let driven = self.tracks.iter().enumerate().filter_map(|(index, track)| {
            Some((DocPath::item("tracks", index), track.entity_name()?))
        });
        filmed.chain(cued).chain(driven)
    }
}
