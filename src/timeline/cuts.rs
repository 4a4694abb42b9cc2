//! Which shot of which part films at each moment.

use super::Part;
use crate::base::curve::{TimeIndex, moments::has_come};

/// A stretch that one shot films, in seconds on the take's clock. Its last pose holds until the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cut {
    pub start: f32,
    pub end: f32,
    pub part: usize,
    /// Its place in that part's file.
    pub shot: usize,
}

pub(crate) struct CutList {
    /// In order of time. Never empty.
    cuts: Vec<Cut>,
    starts: TimeIndex,
}

impl CutList {
    pub(super) fn new(parts: &[Part]) -> Self {
        // What each part nests. A part comes after the one that nests it, so those are done first.
        let mut nested: Vec<Vec<(f32, Vec<Cut>)>> = vec![Vec::new(); parts.len()];
        let mut outer = Vec::new();
        for (index, part) in parts.iter().enumerate().rev() {
            let mut cuts = lay_in_order(std::mem::take(&mut nested[index]));
            lay_over(&mut cuts, own_cuts(index, part));
            match &part.parent {
                Some((parent, _)) => nested[*parent].push((part.start, cuts)),
                None => {
                    // Before its first shot, a file that follows another shows that shot.
                    cuts.first_mut()
                        .filter(|_| index > 0)
                        .into_iter()
                        .for_each(|first| first.start = part.start);
                    outer.push((part.start, cuts));
                }
            }
        }
        let mut cuts = lay_in_order(outer);
        if cuts.is_empty() {
            cuts.push(Cut::default());
        }
        Self { starts: TimeIndex::new(cuts.iter().map(|cut| cut.start)), cuts }
    }

    pub fn all(&self) -> &[Cut] {
        &self.cuts
    }

    /// The place of the last cut that has come by `t`, or else of the first.
    #[inline]
    pub fn at(&self, t: f32) -> usize {
        self.starts.reached(t).saturating_sub(1)
    }
}

fn own_cuts(index: usize, part: &Part) -> Vec<Cut> {
    let shots = || part.sequence().shots();
    let next_starts = shots().skip(1).map(|next| next.start).chain([f32::INFINITY]);
    let cuts = shots().zip(next_starts).enumerate().map(|(shot, (baked, next_start))| Cut {
        start: part.take_time(baked.start),
        end: part.take_time((baked.start + baked.duration).min(next_start)),
        part: index,
        shot,
    });
    let is_seen = |cut: &Cut| has_come(part.start, cut.start) || !has_come(cut.end, part.start);
    cuts.filter(|cut| part.start <= part.end && part.reaches(cut.start) && is_seen(cut))
        .map(|cut| Cut { start: cut.start.max(part.start), end: cut.end.min(part.end), ..cut })
        .collect()
}

/// Lays lists, each with its start and last in the document first, over each other. The later start wins.
fn lay_in_order(mut lists: Vec<(f32, Vec<Cut>)>) -> Vec<Cut> {
    lists.reverse();
    lists.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut cuts = Vec::new();
    lists.into_iter().for_each(|(_, over)| lay_over(&mut cuts, over));
    cuts
}

/// Puts `over` into `cuts`, whose own stay only where none of `over` films. Both are in order of time.
fn lay_over(cuts: &mut Vec<Cut>, over: Vec<Cut>) {
    let Some(first) = over.first() else { return };
    let untouched = cuts.partition_point(|cut| cut.end < first.start);
    for mut rest in cuts.split_off(untouched) {
        let mut is_left = true;
        for above in &over[over.partition_point(|above| above.end <= rest.start)..] {
            if above.start >= rest.end {
                break;
            } else if !has_come(above.start, rest.start) {
                cuts.push(Cut { end: above.start, ..rest });
            }
            (rest.start, is_left) = (above.end, !has_come(rest.end, above.end));
        }
        cuts.extend(Some(rest).filter(|_| is_left));
    }
    cuts.extend(over);
    cuts[untouched..].sort_by(|a, b| (a.start + 0.0).total_cmp(&(b.start + 0.0)));
}
