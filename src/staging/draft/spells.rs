//! Clips that last from one step into later ones, as sitting does. Their lengths are known only once all steps are laid out.

use super::{
    items::{Item, tidy},
    step::Step,
};

/// It is kept by the step in which it ends.
#[derive(Clone)]
pub(super) struct Spell {
    /// Its start counts from that of the step in which it begins.
    pub item: Item,
    /// How many steps earlier that is.
    pub steps: usize,
    /// Seconds into its own step. With `None` it ends as that does.
    pub end: Option<f32>,
}

/// The spells of `steps` as clips. `starts` has the start of each step, and the end of the last.
pub(super) fn spells(steps: &[Step], starts: &[f32]) -> Vec<Item> {
    let all = steps.iter().enumerate().flat_map(|(index, step)| {
        step.spells.iter().filter_map(move |Spell { item, steps, end }| {
            let item = item.clone().shifted(starts[index.checked_sub(*steps)?]);
            let end = end.map_or(f32::MAX, |secs| starts[index] + secs).min(starts[index + 1]);
            (tidy(end) > item.start()).then(|| item.ending_at(end))
        })
    });
    all.collect()
}
