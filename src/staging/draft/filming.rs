//! The shots of one sequence: the designer's own, those of an earlier draft that still suit, and new ones between.

use super::{
    DraftOptions, Style,
    beats::beats,
    coverage::Coverage,
    cutting::cut,
    items::{Item, short_hash},
    previous::{records, step_at},
    revision::{Layout, SteadyShot},
    step::{FocusKind, Step},
};
use crate::{
    exchange::interchange::Notice,
    sequence::{SequenceAsset, Shot},
    set::Set,
    staging::cinematography::{Blocking, Sight, aspect_of},
    timeline::kind::TrackKinds,
};

/// The shots that the draft adds. `sequence` has only the designer's own, which are moved apart where they now overlap.
pub(super) fn shots(
    set: &Set,
    options: &DraftOptions,
    sequence: &mut SequenceAsset,
    steps: &[Step],
    layout: &mut Layout,
    notices: &mut Vec<Notice>,
) -> Vec<Item> {
    let starts = &layout.starts;
    let (span, mut covered) = (starts[0] - 1e-3..starts[steps.len()], f32::MIN);
    for shot in sequence.shots.iter_mut().filter(|shot| shot.start >= span.start) {
        if covered > shot.start + 1e-3 && shot.blend_in.is_none() {
            let (what, late) = (Item::Shot(shot.clone().into()).describe(), covered - shot.start);
            notices.push(Notice {
                line: steps[step_at(&starts[..steps.len()], shot.start).unwrap_or(0)].line,
                cause: format!("{what} that was edited starts {late:.1} s later, since another edited one now reaches into it"),
            });
            shot.start = covered;
        }
        covered = shot.end();
    }
    let blocking = Blocking::new(set, sequence, &TrackKinds::built_in());
    let aspect = aspect_of(sequence, options.aspect);
    let filmed = steps.iter().zip(starts.array_windows());
    let filmed: Vec<_> = filmed
        .map(|(step, times)| circumstances(&blocking, step, *times, options, aspect))
        .collect();
    let suits = |SteadyShot { shot, steps: shown }: &&SteadyShot| {
        layout.filmed[shown.clone()] == filmed[shown.clone()]
            && shown.clone().all(|it| {
                is_clear(&blocking, shot, &steps[it], [starts[it], starts[it + 1]], aspect)
            })
    };
    let steady = layout.steady.iter().filter(suits).map(|it| &it.shot);
    let is_apart = |all: &[Shot], shot: &Shot| {
        all.iter().all(|it| it.end() <= shot.start + 1e-3 || shot.end() <= it.start + 1e-3)
    };
    let mut reused = options.liked_shots.clone();
    reused.extend(steady.filter(|shot| is_apart(&options.liked_shots, shot)).cloned());
    reused.retain(|shot| is_apart(&sequence.shots, shot));
    let kept = sequence.shots.iter().chain(&reused).filter(|it| span.contains(&it.start));
    let mut kept: Vec<_> = kept.cloned().collect();
    kept.sort_by(|a, b| a.start.total_cmp(&b.start));

    let coverage = Coverage::new(&blocking, aspect, options.style, options.seed);
    let mut shots = cut(coverage, &beats(steps, starts, &kept), notices);
    shots.append(&mut reused);
    shots.retain(|shot| span.contains(&shot.start));
    shots.sort_by(|a, b| a.start.total_cmp(&b.start));
    layout.filmed = filmed;
    shots.into_iter().map(|shot| Item::Shot(shot.into())).collect()
}

/// The style, the seed, and a fingerprint of all else but the scenery that the shots of `step` depend on.
fn circumstances(
    blocking: &Blocking,
    step: &Step,
    times: [f32; 2],
    options: &DraftOptions,
    aspect: f32,
) -> String {
    let asked = step.direction.iter().flat_map(|it| [it.subject, it.other]);
    let shown = [step.focus.subject, step.focus.toward].into_iter().chain(asked).flatten();
    let place = |id| {
        let [first, last] = times.map(|t| blocking.body(id, t.min(times[1] - 0.01)));
        [first.face, last.face, last.front].map(|it| (it * 10.0).round().as_ivec3().to_array())
    };
    let (places, recipe) = (Vec::from_iter(shown.map(place)), step.direction.map(|it| it.recipe));
    let rest = short_hash(&[&format!("{aspect} {} {recipe:?} {places:?}", step.focus.is_intense)]);
    format!("{:?} {} {rest}", options.style, options.seed)
}

/// The style and the seed that the shots of a draft were cut with. Drafting with the same ones keeps those that no change is near.
pub fn style_and_seed(draft: &SequenceAsset) -> Option<(Style, u64)> {
    records(draft).find_map(|record| {
        let mut words = record.filmed.split(' ');
        let name = words.next()?;
        let style = [Style::Calm, Style::Tense, Style::Action]
            .into_iter()
            .find(|it| format!("{it:?}") == name);
        style.zip(words.next()?.parse().ok())
    })
}

/// Whether the set still leaves `shot` room during `step`, and a view of the speaker or the listener.
fn is_clear(
    blocking: &Blocking,
    shot: &Shot,
    step: &Step,
    [start, end]: [f32; 2],
    aspect: f32,
) -> bool {
    let moment = blocking.at(start.max(shot.start).midpoint(end.min(shot.end())));
    let Some(view) = blocking.view_of(shot, moment.t) else { return false };
    let mut people = [step.focus.subject, step.focus.toward].into_iter().flatten();
    let mut is_seen =
        || people.any(|id| moment.sight(&view, &moment.body(id), aspect) == Sight::InView);
    moment.has_room(view.eye(), 0.05) && (step.focus.kind != FocusKind::Line || is_seen())
}
