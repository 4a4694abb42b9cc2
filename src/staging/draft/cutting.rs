//! Choosing every cut of a scene at once.
//!
//! As in Galvane and others, "Continuity Editing for 3D Animation" (2015), an edit costs the sum of what
//! its shots fail to show, of its cuts' broken rules, and of its shots' distance from a good length.
//! The cheapest is found by dynamic programming over the beats at which each shot starts and ends.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    Style,
    beats::Beat,
    coverage::{Coverage, SetupId},
    items::tidy,
    showing::UNSEEN,
};
use crate::{
    exchange::interchange::Notice,
    sequence::{Key, Rig, Shake, Shot},
    staging::{
        cinematography::{JumpLimits, LineOfAction, Moment, View, aim_at_entity},
        recipes::{Recipe, rounded},
    },
};

/// Beats that one shot may span. A still camera can go on, as the next shot.
const LONGEST_SHOT: usize = 10;
/// Of the edits that end at one beat, how many are gone on with.
const MOST_ENDINGS: usize = 48;

/// The cosine of the angle within which two cameras look the same way.
const ALIKE: f32 = 0.8;

const CROSSED_LINE: f32 = 20.0 * UNSEEN;
const JUMP_CUT: f32 = 2.0 * UNSEEN;
const TOO_SHORT: f32 = UNSEEN / 2.0;

/// The cheapest edit that ends with one setup at one beat.
#[derive(Clone, Copy)]
struct Ending {
    setup: SetupId,
    /// In `f64`, so that one unavoidable fault does not drown all later matters of taste.
    cost: f64,
    /// The beat that its last shot starts with, and the ending before that.
    start: usize,
    before: Option<usize>,
}

/// The shots that film `beats`, without the designer's own.
pub(super) fn cut(mut coverage: Coverage, beats: &[Beat], notices: &mut Vec<Notice>) -> Vec<Shot> {
    let blocking = coverage.blocking;
    let moments: Vec<_> = beats.iter().map(|beat| blocking.moments(&beat.span, true)).collect();
    let mut endings = vec![Vec::<Ending>::new(); beats.len() + 1];
    // For each beat, what it costs to go on with a setup. Many shots that start earlier ask the same.
    let mut going_on = vec![HashMap::<SetupId, f32>::new(); beats.len()];
    for (index, beat) in beats.iter().enumerate() {
        endings[index].sort_by(|a, b| a.cost.total_cmp(&b.cost));
        endings[index].truncate(MOST_ENDINGS);
        let (candidates, is_obeyed) =
            coverage.candidates(beat, beats[..index].last(), &moments[index]);
        if !is_obeyed {
            let cause = "no angle or lens gives this shot a clear view, so another is used";
            notices.push(Notice::new(beat.line, cause));
        }
        let cut = Cut::at(&coverage, beats, index);
        let views: Vec<_> =
            endings[index].iter().map(|it| coverage.view(it.setup, &cut.moment)).collect();
        for &setup in &candidates {
            let (view, mut best) = (coverage.view(setup, &cut.moment), (f64::MAX, None));
            for (place, before) in
                endings[index].iter().enumerate().take_while(|(_, it)| it.cost.is_finite())
            {
                if before.cost >= best.0 {
                    break;
                }
                let cost = before.cost
                    + f64::from(cut.cost(&coverage, [before.setup, setup], [&views[place], &view]));
                best = if cost < best.0 { (cost, Some(place)) } else { best };
            }
            let mut cost = if best.1.is_some() { best.0 } else { 0.0 }
                + f64::from(taste(&coverage, setup, index, beat));
            for (last, next) in beats.iter().enumerate().skip(index).take(LONGEST_SHOT) {
                let must_cut = next.cuts_in
                    || next.kept.is_some()
                    || next.direction.is_some()
                    || beat.kept.is_some();
                if last > index && must_cut {
                    break;
                }
                let mut measure = || coverage.cost(setup, next, &moments[last], last == index);
                let shown = if last == index {
                    measure()
                } else {
                    *going_on[last].entry(setup).or_insert_with(measure)
                };
                if last > index && shown >= UNSEEN / 2.0 {
                    break;
                }
                cost += f64::from(shown);
                let length = if beat.kept.is_some() {
                    0.0
                } else {
                    length_cost(coverage.style, next.span.end - beat.span.start)
                };
                offer(
                    &mut endings[last + 1],
                    Ending { setup, cost: cost + f64::from(length), start: index, before: best.1 },
                );
            }
        }
    }
    shots(&coverage, beats, &endings, notices)
}

fn offer(endings: &mut Vec<Ending>, new: Ending) {
    match endings.iter_mut().find(|known| known.setup == new.setup) {
        Some(known) if new.cost < known.cost => *known = new,
        Some(_) => {}
        None => endings.push(new),
    }
}

/// What a setup costs however long it is used: its own faults, and the seed's liking for it.
fn taste(coverage: &Coverage, setup: SetupId, index: usize, beat: &Beat) -> f32 {
    let chosen = &coverage.setups[setup];
    let is_plain_opening =
        beat.opens_scene && beat.direction.is_none() && chosen.recipe != Some(Recipe::Establishing);
    let is_lone_opening = beat.opens_scene && !chosen.is_group;
    0.7 * chosen.placed.cost
        + 1.6 * coverage.chance([index, setup])
        + 6.0 * f32::from(is_plain_opening)
        + 2.5 * f32::from(is_lone_opening)
}

/// Shot lengths in films are about log-normal.
fn length_cost(style: Style, secs: f32) -> f32 {
    let off = ops::ln(secs.max(0.1) / style.usual_shot());
    2.5 * off * off + if secs < style.briefest_shot() - 1e-3 { TOO_SHORT } else { 0.0 }
}

/// The place between two beats.
struct Cut<'a> {
    moment: Moment<'a>,
    beat: &'a Beat,
    /// Each with the cost of crossing it.
    lines: Vec<(LineOfAction, f32)>,
}

impl<'a> Cut<'a> {
    fn at(coverage: &Coverage<'a>, beats: &'a [Beat], index: usize) -> Self {
        let (blocking, beat) = (coverage.blocking, &beats[index]);
        let moment = blocking.at(beat.span.start);
        let line = |one, other| {
            let pair = [one?, other?].map(|id| moment.body(id));
            pair.iter().all(|it| it.is_person).then_some(LineOfAction(pair[0].foot, pair[1].foot))
        };
        let next = blocking.line_near(beat.span.start);
        let spoken = [(next, CROSSED_LINE), (next.and_then(|it| it.checked_sub(1)), UNSEEN / 4.0)];
        let spoken =
            spoken.into_iter().filter_map(|(place, cost)| Some((&blocking.lines[place?], cost)));
        let spoken = spoken.flat_map(|(it, cost)| {
            // Only the line to the one who is spoken to is a rule.
            let others = [
                (it.addressee.or(it.partner), cost),
                (it.addressee.and(it.partner), UNSEEN / 16.0),
            ];
            others.map(|(other, cost)| Some((line(Some(it.speaker), other)?, cost)))
        });
        let focused = beats[index.saturating_sub(1)..=index]
            .iter()
            .map(|it| Some((line(it.focus.subject, it.focus.toward)?, UNSEEN / 8.0)));
        Self { lines: spoken.chain(focused).flatten().collect(), moment, beat }
    }

    fn cost(&self, coverage: &Coverage, ids: [SetupId; 2], views: [&View; 2]) -> f32 {
        let [before, after] = ids.map(|id| &coverage.setups[id]);
        if ids[0] == ids[1] {
            return if self.beat.cuts_in { JUMP_CUT } else { 8.0 };
        }
        let eyes = views.map(View::eye);
        let crossed =
            self.lines.iter().filter(|(line, _)| line.is_crossed(eyes, 0.0)).map(|(_, cost)| cost);
        let subjects = [before.subject, after.subject, self.beat.focus.subject];
        let is_jump = subjects.into_iter().flatten().any(|id| {
            JumpLimits::PLACED.is_jump(views, self.moment.body(id).face, coverage.aspect)
        });
        let reverse = before.subject.zip(after.subject).filter(|(one, other)| {
            one != other
                && !before.is_group
                && !after.is_group
                && [one, other].iter().all(|id| self.beat.cast.contains(id))
        });
        let mismatch = reverse.map_or(0.0, |(one, other)| {
            let sizes = coverage.size(ids[0], one, &self.moment)
                - coverage.size(ids[1], other, &self.moment);
            3.0 * sizes.abs().min(1.0) + f32::from(before.recipe != after.recipe)
        });
        let is_more_of_the_same =
            before.is_group && after.is_group && before.recipe == after.recipe;
        // Two cameras that pan with a walker may be far apart at the cut, and still show the same.
        let is_repeat = before.subject == after.subject
            && before.recipe == after.recipe
            && before.heading.dot(after.heading) > ALIKE;
        2.5 * f32::from(is_more_of_the_same)
            + 6.0 * f32::from(is_repeat)
            + crossed.sum::<f32>()
            + JUMP_CUT * f32::from(is_jump)
            + mismatch
    }
}

/// Follows the cheapest edit back from its end.
fn shots(
    coverage: &Coverage,
    beats: &[Beat],
    endings: &[Vec<Ending>],
    notices: &mut Vec<Notice>,
) -> Vec<Shot> {
    let cheapest = |all: &[Ending]| all.iter().copied().min_by(|a, b| a.cost.total_cmp(&b.cost));
    let (mut end, mut ending) = (beats.len(), cheapest(&endings[beats.len()]));
    let mut runs = Vec::<(Option<SetupId>, std::ops::Range<usize>)>::new();
    while end > 0 {
        let (setup, start) = (ending.map(|it| it.setup), ending.map_or(end - 1, |it| it.start));
        match runs.last_mut() {
            Some((next, run))
                if *next == setup && beats[start].kept.is_none() && beats[end].kept.is_none() =>
            {
                run.start = start
            }
            _ => runs.push((setup, start..end)),
        }
        ending = ending
            .and_then(|it| it.before)
            .map(|place| endings[start][place])
            .or_else(|| cheapest(&endings[start]));
        end = start;
    }
    let shot = |(setup, run): (Option<SetupId>, std::ops::Range<usize>)| {
        let (first, end) = (&beats[run.start], beats[run.end - 1].span.end);
        let (start, duration) = (first.span.start, tidy(end - first.span.start));
        let Some(setup) = setup else { return Shot::held(start, duration) };
        if coverage.setups[setup].is_blind {
            let cause = format!("no camera has a clear view at {start:.1} s");
            notices.push(Notice::new(first.line, cause));
        }
        let shot = Shot { start, duration, ..coverage.setups[setup].placed.shot.clone() };
        finished(coverage, setup, shot, first)
    };
    runs.into_iter().rev().filter(|(_, run)| beats[run.start].kept.is_none()).map(shot).collect()
}

/// `shot` with its name, and the small movement that its style gives it.
fn finished(coverage: &Coverage, setup: SetupId, mut shot: Shot, first: &Beat) -> Shot {
    let (blocking, chosen) = (coverage.blocking, &coverage.setups[setup]);
    let Some((subject, recipe)) = chosen.subject.zip(chosen.recipe) else { return shot };
    let name =
        |id| blocking.set.entity(id).display_name.as_ref().unwrap_or(&blocking.set.entity(id).name);
    shot.name = Some(if chosen.is_group {
        recipe.name().into()
    } else {
        format!("{}: {}", recipe.name(), name(subject))
    });
    let (secs, span) = (shot.duration, shot.start..shot.end());
    if let Rig::Keys { keys, .. } = &mut shot.rig {
        keys.iter_mut().for_each(|key| key.time = key.time.min(secs));
        let is_single = matches!(recipe, Recipe::Medium | Recipe::CloseUp);
        let pushes = is_single
            && secs > 2.4
            && first.progress > coverage.style.pushes_from()
            && blocking.stillness(&span).is_some();
        if let ([only], true) = (&keys[..], pushes) {
            // Along the line of sight, which is known to be clear.
            let moment = blocking.at(span.start);
            let end = rounded(only.pos.lerp(moment.body(subject).face, 0.07));
            keys.extend(moment.has_room(end, 0.25).then_some(Key::at(secs).pos(end)));
        }
    }
    if coverage.style == Style::Action {
        let seed = (coverage.chance([setup, 0]) * 1000.0) as u32;
        let degrees = blocking
            .view(&chosen.placed.baked, span.start)
            .0
            .zoom
            .angle()
            .unwrap_or_default()
            .to_degrees()
            / 100.0;
        shot.shake =
            Some(Shake { amplitude_deg: tidy(degrees), frequency_hz: 0.9, seed, ..default() });
    }
    if !chosen.is_group {
        aim_at_entity(blocking, &mut shot, subject, first.span.end - 0.01);
    }
    shot
}
