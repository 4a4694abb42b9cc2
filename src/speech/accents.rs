//! Which words of a phrase stand out.

use super::{phone::Timed, utterance::Stress};

/// The least seconds between two accents. A head cannot nod much faster.
const SPACING: f32 = 0.45;
/// A vowel with less prominence is never accented.
const LEAST: f32 = 0.3;

fn prominence(vowel: &Timed) -> f32 {
    0.65 * vowel.effort + 0.35 * vowel.importance
}

/// Adds the accents of one phrase: the most prominent vowels that are not too close together.
pub(super) fn add(phrase: &[Timed], stresses: &mut Vec<Stress>) {
    let stress = |it: &Timed| Stress { secs: it.start.midpoint(it.end), strength: prominence(it) };
    let free_from = stresses.last().map_or(f32::MIN, |last| last.secs + SPACING);
    let vowels: Vec<_> = (phrase.iter().filter(|it| it.sound.is_stressed).map(stress))
        .filter(|it| it.strength >= LEAST && it.secs >= free_from)
        .collect();
    let mut by_strength: Vec<_> = (0..vowels.len()).collect();
    by_strength.sort_by(|&a, &b| vowels[b].strength.total_cmp(&vowels[a].strength));
    let mut is_chosen = vec![false; vowels.len()];
    for nth in by_strength {
        let secs = vowels[nth].secs;
        let first = vowels.partition_point(|it| it.secs <= secs - SPACING).min(nth);
        let last = vowels.partition_point(|it| it.secs < secs + SPACING).max(nth);
        is_chosen[nth] = !is_chosen[first..last].contains(&true);
    }
    stresses.extend(vowels.iter().zip(is_chosen).filter(|it| it.1).map(|it| *it.0));
}
