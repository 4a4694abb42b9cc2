//! What is wrong with a sequence's pictures on a set: cameras in walls, lost subjects and bad cuts.

use std::ops::Range;

use bevy::prelude::*;

use super::{Blocking, Body, JumpLimits, Moment, Sight, View};
use crate::{
    base::portable::PortableQuat,
    sequence::{DocPath, Look, Problem, Rig, SequenceAsset, Shot, TargetRef, eval::BakedShot},
    set::{EntityId, Naming},
};

/// Seconds for which something may pass in front of a subject.
const PASSING_SECS: f32 = 1.0;
/// The sine of the angle within which a camera is on the line, and so on neither side.
const ON_THE_LINE: f32 = 0.02;
/// Entities that are looked at, to find what a shot that names none is of.
const MOST_GUESSES: usize = 500;

const MOST_ANCHORS: usize = 16;
/// The share of the picture that somebody else may fill in front of its subject.
const MOST_FOREGROUND: f32 = 0.5;

/// A shot whose camera the file places.
struct Filmed<'a> {
    index: usize,
    shot: &'a Shot,
    baked: BakedShot,
    /// When it is the picture, with no blend.
    span: Range<f32>,
    subject: Option<EntityId>,
}

pub(super) struct FramingCheck<'a> {
    blocking: &'a Blocking<'a>,
    shots: Vec<Filmed<'a>>,
    aspect: f32,
    /// Those who are where the scene is. What they are inside is a room, and no wall.
    anchors: Vec<EntityId>,
}

impl<'a> FramingCheck<'a> {
    pub fn new(blocking: &'a Blocking, sequence: &'a SequenceAsset, aspect: f32) -> Self {
        let find = |name: &str| blocking.set.entities.find(name);
        let filmed = |(index, shot): (usize, &'a Shot)| {
            let names =
                shot.targets().filter_map(|(_, it)| it.entity_name()).chain(shot.mount.as_deref());
            let is_placed =
                !matches!(shot.rig, Rig::Held { .. }) && { names }.all(|it| find(it).is_some());
            let baked = BakedShot::new(sequence, index).ok().filter(|_| is_placed)?;
            let end =
                sequence.shots.get(index + 1).map_or(shot.end(), |next| next.start.min(shot.end()));
            let start = shot.start + shot.blend_in.map_or(0.0, |blend| blend.secs.max(0.0));
            let subject = shot.targets().find_map(|(_, target)| find(target.entity_name()?));
            (start < end).then_some(Filmed { index, shot, baked, span: start..end, subject })
        };
        let shots: Vec<_> = sequence.shots.iter().enumerate().filter_map(filmed).collect();
        let named =
            shots.iter().filter_map(|shot| shot.subject).chain(blocking.figures.iter().copied());
        let mut anchors: Vec<_> = named.collect();
        anchors.sort_unstable();
        anchors.dedup();
        let all = &blocking.set.entities.all;
        let any = (0..all.len()).filter(|&id| all[id].naming == Naming::Own && anchors.is_empty());
        let anchors = anchors.iter().copied().chain(any).take(MOST_ANCHORS).collect();
        Self { blocking, shots, aspect, anchors }
    }

    pub fn problems(&self) -> Vec<Problem> {
        let of_shot =
            |shot: &Filmed, cause| Problem::warning(DocPath::item("shots", shot.index), cause);
        let mut problems = Vec::new();
        for shot in &self.shots {
            let moments = self.blocking.moments(&shot.span, false);
            let cause = self
                .obstruction(shot, &moments)
                .or_else(|| self.lost_subject(shot, &moments))
                .or_else(|| self.crowded_out(shot, &moments));
            problems.extend(cause.map(|cause| of_shot(shot, cause)));
        }
        // Where play may branch, the shots on either side need not meet.
        let is_fork = |t: f32| self.blocking.forks().any(|fork| (fork - t).abs() < 0.05);
        for [before, after] in
            self.shots.array_windows().filter(|[_, after]| !is_fork(after.shot.start))
        {
            problems
                .extend(self.bad_cut(before, after).into_iter().map(|cause| of_shot(after, cause)));
        }
        problems.extend(self.lost_speakers());
        problems
    }

    fn name(&self, id: Option<EntityId>) -> String {
        id.map_or("the set".into(), |id| format!("{:?}", self.blocking.set.entities.shown_name(id)))
    }

    fn obstruction(&self, shot: &Filmed, moments: &[Moment]) -> Option<String> {
        let mut last = None;
        moments.iter().find_map(|moment| {
            let (view, t) = (moment.view(&shot.baked), moment.t);
            let (eye, before) = (view.eye(), last.replace(view.eye()));
            // A camera that rides on somebody may be their eyes.
            let rider =
                shot.shot.mount.as_deref().and_then(|it| self.blocking.set.entities.find(it));
            let rider = rider.map(|id| moment.body(id));
            let figure = moment.figure_at(eye, -0.05).filter(|_| rider.is_none());
            let crossed = before
                .filter(|before| *before != eye)
                .and_then(|it| moment.obstacle(it, eye, rider.as_ref()));
            let wall = (before != Some(eye) && !view.0.is_orthographic())
                .then(|| moment.shut_in(eye, rider.map(|it| it.id), self.anchors.iter().copied()));
            match figure.map(Some).or(wall.flatten()) {
                _ if view.0.is_orthographic() => None,
                Some(what) => Some(format!("at {t:.1} s the camera is inside {}", self.name(what))),
                _ => Some(format!("at {t:.1} s the camera passes through {}", self.name(crossed?))),
            }
        })
    }

    fn describe(&self, sight: Sight, who: EntityId) -> String {
        match sight {
            Sight::Hidden(by) if by == Some(who) => "hidden by their own hat".into(),
            Sight::Hidden(by) => format!("hidden by {}", self.name(by)),
            _ => format!("out of frame at an aspect of {:.2}", self.aspect),
        }
    }

    /// Of `subject`, or of the point on it that the shot aims at: it may be of a hand or of the feet, but not of a hat.
    fn sight_of_subject(&self, shot: &Filmed, moment: &Moment, subject: EntityId) -> Sight {
        let (view, mut body) = (moment.view(&shot.baked), moment.body(subject));
        let sight = moment.sight_of_most(&view, &body, self.aspect);
        let highest = if body.measured.is_some() { body.face.y } else { body.top().y };
        let aim = view.eye() + view.0.rotation * Vec3::NEG_Z * view.0.depth_of(body.face);
        body.face = body.foot.with_y(aim.y.max(body.foot.y + 0.05 * body.height).min(highest));
        if sight == Sight::OutOfFrame { moment.sight(&view, &body, self.aspect) } else { sight }
    }

    fn lost_subject(&self, shot: &Filmed, moments: &[Moment]) -> Option<String> {
        let subject = shot.subject?;
        let sights = moments.iter().map(|it| (it.t, self.sight_of_subject(shot, it, subject)));
        let (when, sight) = longest_loss(sights, &shot.span)?;
        let (name, how) = (self.name(Some(subject)), self.describe(sight, subject));
        Some(format!("{when} its subject {name} is {how}"))
    }

    fn crowded_out(&self, shot: &Filmed, moments: &[Moment]) -> Option<String> {
        let filled = |moment: &Moment| {
            let view = moment.view(&shot.baked);
            let speaker = || Some(self.blocking.lines[self.blocking.line_near(moment.t)?].speaker);
            let subject = moment.body(shot.subject.or_else(speaker)?);
            let filled = moment.foreground(&view, &subject, self.aspect);
            filled.filter(|(share, _)| {
                *share > MOST_FOREGROUND && view.holds(subject.face, self.aspect, 1.0)
            })
        };
        let sights = moments
            .iter()
            .map(|it| (it.t, filled(it).map_or(Sight::InView, |(_, by)| Sight::Hidden(Some(by)))));
        let (when, Sight::Hidden(by)) = longest_loss(sights, &shot.span)? else { return None };
        let name = self.name(by);
        Some(format!("{when} {name} fills over half of the picture, in front of its subject"))
    }

    fn shot_at(&self, t: f32) -> Option<&Filmed<'_>> {
        let begun = self.shots.partition_point(|shot| shot.span.start <= t);
        self.shots[..begun].last().filter(|shot| t < shot.span.end)
    }

    /// A speaker may be out of frame while the picture is of somebody who listens, or of a subject that its shot names.
    fn lost_speakers(&self) -> impl Iterator<Item = Problem> {
        self.blocking.lines.iter().filter_map(|line| {
            let ((track, clip), moments) = (line.clip?, self.blocking.moments(&line.span, false));
            let sight = |moment: &Moment| {
                let Some(shot) = self.shot_at(moment.t.min(line.span.end - 0.01)) else {
                    return Sight::InView;
                };
                let view = moment.view(&shot.baked);
                let sight =
                    |id: EntityId| moment.sight_of_most(&view, &moment.body(id), self.aspect);
                let mut others = self.blocking.figures.iter().copied().chain(shot.subject);
                let is_other_seen = |id| id != line.speaker && sight(id) == Sight::InView;
                match sight(line.speaker) {
                    Sight::OutOfFrame if others.any(is_other_seen) => Sight::InView,
                    Sight::Hidden(_) if shot.subject.is_some_and(is_other_seen) => Sight::InView,
                    sight => sight,
                }
            };
            let sights = moments.iter().map(|moment| (moment.t, sight(moment)));
            let (when, sight) = longest_loss(sights, &line.span)?;
            let (name, how) = (self.name(Some(line.speaker)), self.describe(sight, line.speaker));
            let cause = format!("{when} the speaker {name} is {how}");
            Some(Problem::warning(DocPath::item("tracks", track).field("clips").index(clip), cause))
        })
    }

    fn bad_cut(&self, before: &Filmed, after: &Filmed) -> Vec<String> {
        let t = after.shot.start;
        let [a, b] = [before, after].map(|shot| self.blocking.view(&shot.baked, t));
        let is_split = a.eye().distance(b.eye()) < 0.01
            && a.0.rotation.portable_dot(b.0.rotation).abs() > 0.999_99
            && a.0.zoom.angle().zip(b.0.zoom.angle()).is_some_and(|(a, b)| (a - b).abs() < 1e-3);
        let is_cut = after.index == before.index + 1 && after.span.start == t && !is_split;
        if !is_cut || a.0.is_orthographic() || b.0.is_orthographic() {
            return Vec::new();
        }
        let shows_one = |view: &View, pair: &[Body; 2]| {
            pair.iter().any(|it| view.holds(it.face, self.aspect, 1.0))
        };
        let crossed = self.blocking.line_of_action(t).filter(|(pair, line)| {
            line.is_crossed([a.eye(), b.eye()], ON_THE_LINE)
                && shows_one(&a, pair)
                && shows_one(&b, pair)
        });
        let crossed = crossed.map(|(pair, _)| {
            let [one, other] = pair.map(|body| self.name(Some(body.id)));
            format!(
                "the cut at {t:.1} s crosses the line between {one} and {other}, so they swap sides"
            )
        });
        let jumps = |point: &Vec3| JumpLimits::CHECKED.is_jump([&a, &b], *point, self.aspect);
        let jump = self.subjects_of_cut([before, after], [&a, &b]).iter().any(jumps).then(|| {
            format!("the cut at {t:.1} s is a jump cut: the camera moves by less than 30 degrees, and the size stays")
        });
        crossed.into_iter().chain(jump).collect()
    }

    /// What the two shots name, or else who speaks, or else what they aim at.
    fn subjects_of_cut(&self, shots: [&Filmed; 2], views: [&View; 2]) -> Vec<Vec3> {
        let t = shots[1].shot.start;
        let face = |id| self.blocking.body(id, t).face;
        let is_in_both =
            |point: &Vec3| views.iter().all(|view| view.holds(*point, self.aspect, 1.0));
        let named: Vec<_> = shots.iter().filter_map(|shot| shot.subject).map(face).collect();
        if !named.is_empty() {
            return named;
        }
        if let Some(line) = self.blocking.line_near(t) {
            return vec![face(self.blocking.lines[line].speaker)];
        }
        if let Look::At { target: TargetRef::Point(point), .. } = shots[1].shot.look {
            return vec![point];
        }
        let entities = self.blocking.set.entities.all.iter().enumerate();
        let things =
            entities.filter(|(_, it)| it.stands_out()).take(MOST_GUESSES).map(|(id, _)| face(id));
        let ahead = |point: &Vec3| views[1].0.depth_of(*point) / point.distance(views[1].eye());
        things.filter(is_in_both).max_by(|a, b| ahead(a).total_cmp(&ahead(b))).into_iter().collect()
    }
}

/// The longest stretch in which something is not in view, in words, unless it is briefer than both half of `whole` and a passing.
fn longest_loss(
    sights: impl Iterator<Item = (f32, Sight)>,
    whole: &Range<f32>,
) -> Option<(String, Sight)> {
    let (mut losses, mut is_open) = (Vec::<(Range<f32>, Sight)>::new(), false);
    for (t, sight) in sights {
        match losses.last_mut().filter(|_| is_open) {
            _ if sight == Sight::InView => {}
            Some((span, _)) => span.end = t,
            None => losses.push((t..t, sight)),
        }
        is_open = sight != Sight::InView;
    }
    let secs = |span: &Range<f32>| span.end - span.start;
    let (span, sight) = losses.into_iter().max_by(|a, b| secs(&a.0).total_cmp(&secs(&b.0)))?;
    (secs(&span) >= (secs(whole) / 2.0).min(PASSING_SECS))
        .then(|| (format!("from {:.1} s to {:.1} s", span.start, span.end), sight))
}
