/// The longest list that is quicker to count through than to bisect, in which each step waits for the one before.
const SHORT: usize = 12;

/// How many of `sorted` are early. All of those come first.
#[inline(always)]
pub(crate) fn count_early<T>(sorted: &[T], is_early: impl Fn(&T) -> bool) -> usize {
    match sorted.len() {
        ..=SHORT => sorted.iter().filter(|it| is_early(it)).count(),
        _ => sorted.partition_point(is_early),
    }
}

/// Finds a moment among sorted times, in constant time where they are evenly spread.
///
/// The range is cut into as many buckets as there are times. A lookup goes straight to its bucket
/// and bisects only there, so the worst case is still logarithmic.
#[derive(Clone, Debug, Default)]
pub(crate) struct TimeIndex {
    times: Vec<f32>,
    /// For each bucket, and one past the last, how many times lie in the buckets before it.
    bucket_starts: Vec<u32>,
    origin: f32,
    buckets_per_second: f32,
}

impl TimeIndex {
    /// `times` must be finite and sorted.
    pub(crate) fn new(times: impl IntoIterator<Item = f32>) -> Self {
        let mut index = Self { times: times.into_iter().collect(), ..Self::default() };
        let count = index.times.len();
        if count <= SHORT {
            return index;
        }
        let (first, last) = (index.times[0], index.times[count - 1]);
        index.origin = first;
        index.buckets_per_second = (count as f32 / (last - first)).min(f32::MAX);
        let mut starts = vec![0; count + 1];
        for &time in &index.times {
            starts[index.bucket(time) + 1] += 1;
        }
        for bucket in 0..count {
            starts[bucket + 1] += starts[bucket];
        }
        index.bucket_starts = starts;
        index
    }

    #[inline]
    pub(crate) fn times(&self) -> &[f32] {
        &self.times
    }

    #[inline]
    fn bucket(&self, t: f32) -> usize {
        (((t - self.origin) * self.buckets_per_second) as u32 as usize).min(self.times.len() - 1)
    }

    /// How many of the moments have come by `t`.
    #[inline(always)]
    pub(crate) fn reached(&self, t: f32) -> usize {
        self.passed(super::moments::latest(t))
    }

    /// How many of the times are at or before `t`, exactly.
    #[inline(always)]
    pub(crate) fn passed(&self, t: f32) -> usize {
        match self.times[..] {
            _ if self.times.len() <= SHORT => count_early(&self.times, |&time| time <= t),
            [.., last] if last <= t => self.times.len(),
            _ => {
                let bucket = self.bucket(t);
                let from = self.bucket_starts[bucket] as usize;
                let to = self.bucket_starts[bucket + 1] as usize;
                match self.times[from..] {
                    // Most buckets hold no more, and the times of later ones are not passed anyway.
                    [first, second, ..] if to - from <= 2 => {
                        from + usize::from(first <= t) + usize::from(second <= t)
                    }
                    _ => from + self.times[from..to].partition_point(|&time| time <= t),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn agrees_with_a_scan(
            mut times in prop::collection::vec(
                prop_oneof![-5.0f32..5.0, Just(1.0), Just(f32::MAX), Just(f32::MIN)], 0..40),
            t in prop_oneof![-6.0f32..6.0, Just(1.0), prop::num::f32::ANY],
        ) {
            times.sort_by(f32::total_cmp);
            let expected = times.iter().filter(|time| **time <= t).count();
            prop_assert_eq!(TimeIndex::new(times).passed(t), expected);
        }
    }
}
