//! The stretches of a scene between which a cut may fall.

use std::{ops::Range, rc::Rc};

use super::{
    items::tidy,
    script::Direction,
    staging::MOST_PRESENT,
    step::{Focus, FocusKind, Step},
};
use crate::{sequence::Shot, set::EntityId};

/// Seconds at the end of a long line in which the listener may be shown.
const REACTION: f32 = 1.6;
/// Seconds. A longer walk or speech may be cut into.
const LONGEST_BEAT: f32 = 4.0;

#[derive(Clone)]
pub(super) struct Beat {
    pub span: Range<f32>,
    /// In the screenplay, counted from 1.
    pub line: usize,
    pub focus: Focus,
    pub direction: Option<Direction>,
    /// Those of its scene whom a wide shot should hold.
    pub cast: Rc<[EntityId]>,
    /// From 0 at its scene's start to 1 at its end.
    pub progress: f32,
    pub opens_scene: bool,
    /// Whether it must begin with a cut.
    pub cuts_in: bool,
    /// Whether it ends its step.
    pub is_last: bool,
    pub invites_reaction: bool,
    /// The designer's own shot, which fills it.
    pub kept: Option<Shot>,
}

impl Beat {
    pub fn secs(&self) -> f32 {
        self.span.end - self.span.start
    }
}

/// `starts` has the start of each step, and the end of the last. `kept` must be in order, and apart.
pub(super) fn beats(steps: &[Step], starts: &[f32], kept: &[Shot]) -> Vec<Beat> {
    let (mut all, mut first) = (Vec::new(), 0);
    for scene in steps.chunk_by(|_, next| next.cast.is_none()) {
        let cast: Rc<[_]> = scene[0].cast.iter().flatten().copied().take(MOST_PRESENT).collect();
        let (opens, closes) = (starts[first], starts[first + scene.len()]);
        for (step, &[start, end]) in scene.iter().zip(starts[first..].array_windows()) {
            let present = || cast.iter().copied().filter(|it| !step.absent.contains(it)).collect();
            let cast = if step.absent.is_empty() { cast.clone() } else { present() };
            let is_line = step.focus.kind == FocusKind::Line;
            let may_react =
                is_line && step.focus.toward.is_some() && end - start >= 2.0 * REACTION + 0.4;
            let is_business = matches!(step.focus.kind, FocusKind::Gesture | FocusKind::Business);
            let arrival = step.arrival.filter(|secs| is_business && start + secs + 0.5 < end);
            let body = arrival.unwrap_or(end - start - if may_react { REACTION } else { 0.0 });
            let count = if step.focus.kind == FocusKind::Opening {
                1.0
            } else {
                (body / LONGEST_BEAT).ceil().clamp(1.0, 64.0)
            };
            let inner = (1..=count as u32)
                .map(|part| tidy(start + (body * part as f32 / count * 10.0).round() / 10.0));
            let inner = inner
                .take(count as usize - usize::from(!may_react && arrival.is_none()))
                .filter(|_| step.direction.is_none());
            let cuts: Vec<_> = [start].into_iter().chain(inner).chain([end]).collect();
            all.extend(cuts.array_windows().filter(|[from, to]| to > from).map(|&[from, to]| {
                Beat {
                    span: from..to,
                    line: step.line,
                    focus: match arrival {
                        Some(_) if to < end => Focus { kind: FocusKind::Walk, ..step.focus },
                        _ => step.focus,
                    },
                    direction: step.direction,
                    cast: cast.clone(),
                    progress: (from - opens) / (closes - opens),
                    opens_scene: from == opens,
                    cuts_in: from == opens || step.cuts_in && from == start,
                    is_last: to == end,
                    invites_reaction: may_react && to == end && from > start,
                    kept: None,
                }
            }));
        }
        first += scene.len();
    }
    round_kept(all, kept)
}

/// Gives each kept shot a beat of its own, and cuts the others back to make room.
fn round_kept(beats: Vec<Beat>, kept: &[Shot]) -> Vec<Beat> {
    const SLACK: f32 = 1e-3;
    let (mut all, mut kept) = (Vec::<Beat>::new(), kept.iter().peekable());
    for mut beat in beats {
        loop {
            beat.span.start =
                beat.span.start.max(all.last().map_or(f32::MIN, |last| last.span.end));
            let Some(shot) = kept.next_if(|shot| shot.start < beat.span.end - SLACK) else { break };
            if shot.start > beat.span.start + SLACK {
                all.push(Beat { span: beat.span.start..shot.start, ..beat.clone() });
            }
            all.push(Beat {
                span: shot.start..shot.end(),
                kept: Some(shot.clone()),
                direction: None,
                ..beat.clone()
            });
            (beat.opens_scene, beat.cuts_in) = (false, false);
        }
        all.extend((beat.secs() > SLACK).then_some(beat));
    }
    all
}
