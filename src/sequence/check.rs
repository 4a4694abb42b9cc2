//! The one check behind baking, loading and the editor.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use super::{problem::BakeError, *};
use crate::base::curve::{Pace, moments};

pub(super) const FRAME_RATES: RangeInclusive<f32> = 1.0..=1000.0;

impl SequenceAsset {
    /// Everything wrong with the document: what stops it from playing, and warnings.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        if self.has_nothing() {
            let path = DocPath::default().field("shots");
            problems.push(Problem::error(path, BakeError::Empty));
        }
        for index in 0..self.shots.len() {
            problems.extend(self.shot_problems(index));
        }
        self.check_settings(&mut problems);
        self.check_clips(&mut problems);
        // In a document that cannot play, these would mostly follow from the errors.
        if problems.iter().all(|problem| problem.error.is_none()) {
            self.check_continuity(&mut problems);
        }
        problems
    }

    /// What stops one shot from playing.
    pub(crate) fn shot_problems(&self, index: usize) -> Vec<Problem> {
        let mut check = ShotCheck { shot: &self.shots[index], index, problems: Vec::new() };
        if index > 0 && check.shot.start < self.shots[index - 1].start {
            check.refuse(&["start"], None, BakeError::ShotsUnsorted(index));
        }
        check.timing();
        check.rig();
        check.tracks();
        check.constants();
        check.problems
    }

    fn check_settings(&self, problems: &mut Vec<Problem>) {
        let mut warn = |field, cause| {
            problems.push(Problem::warning(DocPath::default().field(field), cause));
        };
        if self.frame_rate.is_some_and(|rate| !FRAME_RATES.contains(&rate)) {
            warn("frame_rate", "the frame rate is not within 1 to 1000, so 30 is used");
        }
        if self.aspect.is_some_and(|aspect| usable_length(aspect) == 0.0) {
            warn("aspect", "the aspect is not a positive number, so there is no letterbox");
        }
        if self.blend_out.is_some_and(|blend| !is_length(blend.secs)) {
            warn("blend_out", "the blend's length is negative or not finite, so it is a cut");
        }
    }

    fn check_clips(&self, problems: &mut Vec<Problem>) {
        let playable = moments::earliest(0.0)..=moments::latest(self.duration());
        for (index, marker) in self.markers.iter().enumerate() {
            if !playable.contains(&marker.time) {
                let cause = "the marker lies outside the sequence, so it never fires";
                problems.push(Problem::of_timing(DocPath::item("markers", index), cause));
            }
        }
        for (index, text) in self.texts.iter().enumerate() {
            let style = (text.style.usable() != text.style)
                .then_some("the size or a colour cannot be drawn, so the default is used");
            let timing = timing_faults(text.start, text.duration, [text.fade_in, text.fade_out]);
            let warn = |cause| Problem::warning(DocPath::item("texts", index), cause);
            problems.extend(timing.chain(style).map(warn));
        }
        for (track, Track { clips, .. }) in self.tracks.iter().enumerate() {
            for (index, clip) in clips.iter().enumerate() {
                let warn = |cause| {
                    Problem::warning(
                        DocPath::item("tracks", track).field("clips").index(index),
                        cause,
                    )
                };
                problems.extend(
                    timing_faults(clip.start, clip.duration, [clip.fade_in, clip.fade_out])
                        .map(warn),
                );
            }
        }
        for (track, actor) in self.actors.iter().enumerate() {
            for (index, cue) in actor.cues.iter().enumerate() {
                let speed = (cue.usable_speed() != cue.speed)
                    .then_some("the speed is not a positive number, so it counts as 1");
                let timing = timing_faults(cue.start, cue.duration, [cue.fade_in, cue.fade_out]);
                let path = || DocPath::item("actors", track).field("cues").index(index);
                let warn = |cause| Problem::warning(path(), cause);
                let from = (super::usable_length(cue.from) != cue.from)
                    .then_some("`from` is negative or not finite, so it counts as 0");
                problems.extend(timing.chain(speed).chain(from).map(warn));
            }
        }
    }
}

fn is_length(secs: f32) -> bool {
    usable_length(secs) == secs
}

fn timing_faults(start: f32, duration: f32, fades: [f32; 2]) -> impl Iterator<Item = &'static str> {
    [
        (!start.is_finite()).then_some("the start is not finite, so it never plays"),
        (!is_length(duration)).then_some("the duration is negative or not finite, so it is 0"),
        (!fades.into_iter().all(is_length))
            .then_some("a fade is negative or not finite, so it is 0"),
    ]
    .into_iter()
    .flatten()
}

struct ShotCheck<'a> {
    shot: &'a Shot,
    index: usize,
    problems: Vec<Problem>,
}

impl ShotCheck<'_> {
    /// Records `error` at `fields`, or at one item of a list below them.
    fn refuse(
        &mut self,
        fields: &[&'static str],
        item: Option<(&'static str, usize)>,
        error: BakeError,
    ) {
        let shot = DocPath::item("shots", self.index);
        let mut path = fields.iter().fold(shot, |path, field| path.field(field));
        if let Some((list, index)) = item {
            path = path.field(list).index(index);
        }
        self.problems.push(Problem::error(path, error));
    }

    fn finite(&mut self, fields: &[&'static str], numbers: impl IntoIterator<Item = f32>) {
        if !numbers.into_iter().all(f32::is_finite) {
            self.refuse(fields, None, BakeError::NotFinite(self.index));
        }
    }

    fn timing(&mut self) {
        let (shot, index) = (self.shot, self.index);
        self.finite(&["start"], [shot.start]);
        // Two finite numbers can still add up to an infinite end.
        let end = shot.start.is_finite().then(|| shot.end());
        self.finite(&["duration"], end.into_iter().chain([shot.duration]));
        if shot.duration < 0.0 {
            self.refuse(&["duration"], None, BakeError::NegativeDuration(index));
        }
        if let Some(window) = shot.window {
            self.finite(&["window"], [window.in_point, window.source_length]);
            if window.source_length < 0.0 {
                self.refuse(&["window"], None, BakeError::NegativeDuration(index));
            }
        }
        if let Some(blend) = shot.blend_in
            && !(Pace { hold: blend.secs, ease: blend.ease, bezier: None }).is_finite()
        {
            self.refuse(&["blend_in"], None, BakeError::NotFinite(index));
        }
    }

    fn rig(&mut self) {
        let index = self.index;
        match &self.shot.rig {
            Rig::Keys { keys, interp } => self.keys(keys, *interp),
            Rig::Rail { points, kind, .. } => {
                let needed = kind.fewest_points();
                if points.len() < needed {
                    let error = BakeError::RailTooShort(index, needed);
                    self.refuse(&["rig", "points"], None, error);
                }
                if self.shot.look == Look::Free {
                    self.refuse(&["look"], None, BakeError::RailNeedsLook(index));
                }
                for (n, _) in points.iter().enumerate().filter(|(_, p)| !p.is_finite()) {
                    self.refuse(&["rig"], Some(("points", n)), BakeError::NotFinite(index));
                }
            }
            Rig::Orbit { radius, .. } => {
                if radius.keys.is_empty() {
                    self.refuse(&["rig", "radius"], None, BakeError::EmptyRadiusTrack(index));
                }
            }
            Rig::Held { damping } => self.finite(&["rig", "damping"], *damping),
        }
    }

    fn keys(&mut self, keys: &[Key], interp: KeyInterp) {
        let index = self.index;
        if keys.is_empty() {
            self.refuse(&["rig", "keys"], None, BakeError::NoKeys(index));
        } else if keys.len() == 1 && interp == KeyInterp::CatmullRom {
            self.refuse(&["rig", "keys"], None, BakeError::SplineFailed(index));
        }
        // A faulty length is reported once, not again for every key.
        let length = Some(self.shot.source_length()).filter(|length| is_length(*length));
        let inside = moments::earliest(0.0)..=moments::latest(length.unwrap_or(f32::MAX));
        let needs_rotation = self.shot.look == Look::Free;
        for (n, key) in keys.iter().enumerate() {
            let mut refuse = |error| self.refuse(&["rig"], Some(("keys", n)), error);
            let finite = key.time.is_finite()
                && key.pos.is_finite()
                && key.rot.is_none_or(Quat::is_finite)
                && key.pace().is_finite();
            if !finite {
                refuse(BakeError::NotFinite(index));
                continue;
            }
            if n > 0 && key.time < keys[n - 1].time {
                refuse(BakeError::KeysUnsorted(index));
            }
            if !inside.contains(&key.time) {
                refuse(BakeError::KeyOutOfRange(index));
            }
            match key.rot {
                None if needs_rotation => refuse(BakeError::MissingRotation(index)),
                Some(rot) if Vec4::from(rot) == Vec4::ZERO => {
                    refuse(BakeError::ZeroRotation(index))
                }
                _ => {}
            }
        }
    }

    fn tracks(&mut self) {
        let index = self.index;
        if self.shot.lens.fov.track().keys.is_empty() {
            self.refuse(&["lens", "fov"], None, BakeError::EmptyFovTrack(index));
        }
        for (fields, track) in self.shot.scalar_tracks() {
            for (n, key) in track.keys.iter().enumerate() {
                if !(key.time.is_finite() && key.value.is_finite() && key.pace().is_finite()) {
                    self.refuse(fields, Some(("keys", n)), BakeError::NotFinite(index));
                } else if n > 0 && key.time < track.keys[n - 1].time {
                    self.refuse(fields, Some(("keys", n)), BakeError::KeysUnsorted(index));
                }
            }
        }
    }

    fn constants(&mut self) {
        let shot = self.shot;
        for (field, target) in shot.targets() {
            if let TargetRef::Point(point) | TargetRef::Offset { offset: point, .. } = target {
                self.finite(&[field], point.to_array());
            }
        }
        if let Look::At { damping, .. } = shot.look {
            self.finite(&["look", "damping"], damping);
        }
        let lens = &shot.lens;
        let sensor = lens.fov.filmback().map(|back| back.sensor_height_mm());
        self.finite(&["lens", "fov", "filmback"], sensor);
        if let Some(FocusTrack::Target { offset, .. }) = lens.focus {
            self.finite(&["lens", "focus", "offset"], [offset]);
        }
        let shutter = lens.motion_blur.map(|blur| blur.shutter_angle);
        self.finite(&["lens", "motion_blur"], shutter);
        if let Some(shake) = &shot.shake {
            let numbers = [shake.amplitude_deg, shake.frequency_hz, shake.pos_amplitude];
            let optional = [shake.fov_amplitude_deg, shake.focus_amplitude];
            self.finite(&["shake"], numbers.into_iter().chain(optional.into_iter().flatten()));
        }
    }
}
