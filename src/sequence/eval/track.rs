use crate::{base::curve::TimeIndex, sequence::ScalarTrack};

/// A number track, ready to sample.
#[derive(Clone, Debug)]
pub(super) enum BakedTrack {
    Constant(f32),
    Keyed(Box<(TimeIndex, ScalarTrack)>),
}

impl BakedTrack {
    /// A track with no keys is 0.
    pub fn new(track: &ScalarTrack) -> Self {
        if track.keys.len() < 2 {
            return Self::Constant(track.sample(0.0));
        }
        let times = TimeIndex::new(track.keys.iter().map(|key| key.time));
        Self::Keyed(Box::new((times, track.clone())))
    }

    /// A track with no keys counts as unset.
    pub fn optional(track: Option<&ScalarTrack>) -> Option<Self> {
        track.filter(|track| !track.keys.is_empty()).map(Self::new)
    }

    #[inline(always)]
    pub fn at(&self, t: f32) -> f32 {
        match self {
            Self::Constant(value) => *value,
            Self::Keyed(keyed) => keyed.1.sample_after(keyed.0.reached(t), t),
        }
    }
}

#[inline]
pub(super) fn sample_optional(track: &Option<BakedTrack>, t: f32) -> Option<f32> {
    track.as_ref().map(|track| track.at(t))
}
