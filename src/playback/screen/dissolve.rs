//! Which other shot shows through during a dissolve, and where its camera is.

use crate::{
    base::curve::{
        ClipIndex,
        moments::{earliest, has_come, latest},
    },
    sequence::{Clip, SequenceAsset, eval::CameraPose},
    timeline::{
        Cut, History, Part, PlacedClip, Timeline,
        kind::{ClipPlan, Effect},
    },
};

struct Dissolving;

impl ClipPlan {
    /// Fades from the shot before the cut that the clip lies across to the shot after it.
    pub fn dissolve_cut(&mut self) -> &mut Self {
        self.add_effect(Dissolving)
    }
}

impl Effect for Dissolving {
    type Index = ClipIndex<usize>;

    fn index(_: &[Part], clips: &[PlacedClip]) -> Self::Index {
        ClipIndex::new(
            PlacedClip::asking::<Self>(clips).map(|(index, it, _)| (index, it.start..it.end)),
        )
    }

    fn problem(&self, sequence: &SequenceAsset, clip: &Clip) -> Option<String> {
        let next = sequence.shots.partition_point(|shot| !has_come(clip.start, shot.start)).max(1);
        let has_cut = sequence.shots.get(next).is_some_and(|shot| has_come(shot.start, clip.end()));
        (!has_cut && !sequence.nests())
            .then(|| "it lies across no cut, so nothing dissolves".into())
    }
}

/// The shot on the other side of the cut.
pub(super) struct OtherShot {
    pub cut: Cut,
    /// Seconds at which the two meet.
    pub meeting: f32,
    pub opacity: f32,
}

/// `None` unless a dissolve is under way across a cut of the shot at `index`.
pub(super) fn other_shot(timeline: &Timeline, history: History, index: usize) -> Option<OtherShot> {
    let (t, cuts) = (history.current.to, timeline.cuts.all());
    let clips = timeline.clips.effect::<Dissolving>()?.at(t).map(|clip| &timeline.clips.all[clip]);
    // After a jump into its middle, the other shot is one that was never on screen.
    let clip = clips.into_iter().find(|clip| history.current.begins(clip.start))?;
    let across =
        timeline.cuts.at(earliest(earliest(clip.start))) + 1..=timeline.cuts.at(latest(clip.end));
    let off_middle = |cut: &usize| (cuts[*cut].start - clip.start.midpoint(clip.end)).abs();
    let incoming = across.min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))?;
    let (meeting, share) =
        (cuts[incoming].start, ((t - clip.start) / (clip.end - clip.start)).clamp(0.0, 1.0));
    match index {
        _ if index + 1 == incoming => {
            Some(OtherShot { cut: cuts[incoming], meeting, opacity: share })
        }
        _ if index == incoming => {
            Some(OtherShot { cut: cuts[index - 1], meeting, opacity: 1.0 - share })
        }
        _ => None,
    }
}

/// Where a camera would be had it kept going past `edge`, given where it is as long `within` its shot.
pub(super) fn carried_on(edge: CameraPose, within: &CameraPose) -> CameraPose {
    let rotation = (edge.rotation * within.rotation.inverse() * edge.rotation).normalize();
    CameraPose { position: 2.0 * edge.position - within.position, rotation, ..edge }
}
