//! Finds the sounds in a recording whose words are not known.

use std::ops::Range;

use super::features::{Class, Moment};
use crate::speech::phone::Phone;

/// What can be told with no words, by the classes that count for it. One that is mistaken must still look
/// harmless, so there is no f, and the lips close only for a clear m or b.
const GUESSES: [(Option<Phone>, &[Class], f32); 11] = {
    use Class::*;
    [
        (None, &[Silence], 0.0),
        (Some(Phone::M), &[M, B], 0.5),
        (Some(Phone::D), &[P, T, D, K, F, V], 0.2),
        (Some(Phone::N), &[N, L], 0.0),
        (Some(Phone::S), &[S], 0.0),
        (Some(Phone::Sh), &[Sh], 0.0),
        (Some(Phone::Aa), &[Aa], 0.0),
        (Some(Phone::E), &[E, Uh, R], 0.2),
        (Some(Phone::Ee), &[I, Ee], 0.0),
        (Some(Phone::O), &[O], 0.0),
        (Some(Phone::U), &[U, W], 0.2),
    ]
};
/// The frames that are judged together. No guess is shorter, so the mouth cannot flutter.
const STEP: usize = 5;
/// The cost of going from one guess to another.
const CHANGE: f32 = 3.0;

/// The likeliest phones, with their frames.
pub(super) fn phones(moments: &[Moment]) -> Vec<(Phone, Range<usize>)> {
    let cheapest = |costs: &[f32; GUESSES.len()]| {
        (0..GUESSES.len()).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0)
    };
    let (mut costs, mut origins) = ([0.0; GUESSES.len()], Vec::new());
    for step in moments.chunks(STEP) {
        let leader = cheapest(&costs);
        let (least, mut origin) = (costs[leader], [leader as u8; GUESSES.len()]);
        for (nth, (_, classes, doubt)) in GUESSES.iter().enumerate() {
            if costs[nth] - least < CHANGE {
                origin[nth] = nth as u8;
            }
            let cost = |&class| step.iter().map(|it| it.cost(class) + doubt).sum::<f32>();
            let here = classes.iter().map(cost).fold(f32::MAX, f32::min);
            costs[nth] = (costs[nth] - least).min(CHANGE) + here;
        }
        origins.push(origin);
    }

    let (mut phones, mut guess, mut end) = (Vec::new(), cheapest(&costs), moments.len());
    for (step, origin) in origins.iter().enumerate().rev() {
        if step == 0 || usize::from(origin[guess]) != guess {
            phones.extend(GUESSES[guess].0.map(|phone| (phone, step * STEP..end)));
            (guess, end) = (origin[guess].into(), step * STEP);
        }
    }
    phones.reverse();
    phones
}
