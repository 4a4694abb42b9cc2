//! Problems of a clip's plan that show only beside the rest of its sequence.

use bevy::platform::collections::HashMap;

use super::{ClipPlan, Destination};
use crate::{
    base::curve::moments::has_come,
    sequence::{DocPath, Problem, SequenceAsset},
};

pub(super) struct PlanReview<'a> {
    sequence: &'a SequenceAsset,
    duration: f32,
    /// The times of the markers of each name.
    markers: HashMap<&'a str, Vec<f32>>,
}

impl<'a> PlanReview<'a> {
    pub fn applies_to(plan: &ClipPlan) -> bool {
        !plan.effects.is_empty() || !plan.branches.is_empty()
    }

    pub fn new(sequence: &'a SequenceAsset) -> Self {
        let mut markers = HashMap::<_, Vec<_>>::new();
        for marker in &sequence.markers {
            markers.entry(marker.name.as_str()).or_default().push(marker.time);
        }
        Self { sequence, duration: sequence.duration(), markers }
    }

    pub fn problems(&self, track: usize, clip: usize, plan: &ClipPlan) -> Vec<Problem> {
        let written = &self.sequence.tracks[track].clips[clip];
        let of_effects = plan.effects.iter().filter_map(|it| it.problem(self.sequence, written));
        let dead_ends = plan.branches.iter().filter_map(|branch| {
            let Destination::Marker(name) = &branch.to else { return None };
            let subject = match branch.name.as_str() {
                "" => "the jump".into(),
                option => format!("the option {option:?}"),
            };
            Some(match self.markers.get(name.as_str()).map(Vec::as_slice) {
                None => format!("{subject} leads nowhere: no marker is named {name:?}"),
                Some(&[t]) if has_come(0.0, t) && has_come(t, self.duration) => return None,
                Some([_]) => format!("{subject} leads nowhere: {name:?} lies outside the sequence"),
                Some(_) => format!("several markers are named {name:?}; {subject} takes the first"),
            })
        });
        let path = DocPath::item("tracks", track).field("clips").index(clip);
        dead_ends
            .chain(of_effects)
            .map(|cause: String| Problem::warning(path.clone(), cause))
            .collect()
    }
}
