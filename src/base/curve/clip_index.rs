use std::ops::Range;

use super::{TimeIndex, moments::latest};

/// Finds the clips that cover a moment, without visiting the ones that are over.
#[derive(Clone, Debug)]
pub(crate) struct ClipIndex<Id> {
    starts: TimeIndex,
    /// In order of start.
    clips: Vec<Entry<Id>>,
}

#[derive(Clone, Debug)]
struct Entry<Id> {
    id: Id,
    end: f32,
    /// The nearest earlier clip that ends later. If this clip is over, so are all in between.
    outlasted_by: Option<u32>,
}

impl<Id: Copy> ClipIndex<Id> {
    /// Clips that cover no moment are left out.
    pub(crate) fn new(clips: impl IntoIterator<Item = (Id, Range<f32>)>) -> Self {
        let mut spans: Vec<_> = clips
            .into_iter()
            .filter(|(_, span)| span.start.is_finite() && !span.is_empty())
            .collect();
        spans.sort_by(|(_, a), (_, b)| a.start.total_cmp(&b.start).then(a.end.total_cmp(&b.end)));

        let mut clips: Vec<Entry<Id>> = Vec::with_capacity(spans.len());
        for (id, span) in &spans {
            let mut earlier = (clips.len() as u32).checked_sub(1);
            while let Some(clip) = earlier.map(|index| &clips[index as usize])
                && clip.end <= span.end
            {
                earlier = clip.outlasted_by;
            }
            clips.push(Entry { id: *id, end: span.end, outlasted_by: earlier });
        }
        Self { starts: TimeIndex::new(spans.iter().map(|(_, span)| span.start)), clips }
    }

    /// The clips that have begun by `t` and have not ended, latest start first.
    pub(crate) fn at(&self, t: f32) -> impl Iterator<Item = Id> + '_ {
        let t = latest(t);
        let mut next = (self.starts.passed(t) as u32).checked_sub(1);
        std::iter::from_fn(move || {
            loop {
                let index = next?;
                let clip = &self.clips[index as usize];
                if t < clip.end {
                    next = index.checked_sub(1);
                    return Some(clip.id);
                }
                next = clip.outlasted_by;
            }
        })
    }
}
