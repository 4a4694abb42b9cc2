//! Baking one file, and sampling its shots.

mod blend;
mod context;
mod lens;
mod look;
mod pose;
mod review;
mod rig;
mod shake;
mod shot;
mod track;
mod zoom;

pub use context::EvalCtx;
pub(crate) use context::ShotInputs;
pub use pose::{CameraPose, CameraSnapshot, DofParams, GradeParams, LensState};
#[cfg_attr(not(feature = "editor"), allow(unused_imports))]
pub(crate) use review::missing_name;
pub use review::review;
pub use zoom::Zoom;
#[cfg_attr(not(feature = "viewfinder"), allow(unused_imports))]
pub(crate) use {
    blend::{blend_about, blend_from_live, blend_poses},
    lens::{BakedEffects, BakedFov},
    look::facing,
    rig::{KeyedPath, Rail},
    shake::BakedShake,
    shot::BakedShot,
};

pub use crate::sequence::problem::BakeError;

use std::{collections::BTreeSet, sync::Arc};

use bevy::prelude::*;

use crate::{base::curve::TimeIndex, sequence::*};

/// Checks a document and prepares it for sampling.
///
/// # Errors
///
/// The first fault that stops it from playing. [`SequenceAsset::problems`] lists them all.
pub fn bake(sequence: &SequenceAsset) -> Result<CompiledSequence, BakeError> {
    let shots =
        (0..sequence.shots.len()).map(|index| BakedShot::new(sequence, index).map(Arc::new));
    let shots = shots.collect::<Result<_, _>>()?;
    if sequence.has_nothing() {
        return Err(BakeError::Empty);
    }
    Ok(CompiledSequence::assemble(sequence, shots, None))
}

/// A version of the document that is already baked, and what has not changed since.
pub(crate) struct Unchanged<'a> {
    pub baked: &'a CompiledSequence,
    pub shots: &'a dyn Fn(usize) -> bool,
    /// Everything but the shots.
    pub rest: bool,
}

/// Bakes a document that is being edited. A shot that cannot play is held instead.
///
/// Also gives what [`bake`] would refuse it with.
pub(crate) fn bake_draft(
    sequence: &SequenceAsset,
    unchanged: Option<Unchanged>,
) -> (CompiledSequence, Option<BakeError>) {
    let mut fault = sequence.has_nothing().then_some(BakeError::Empty);
    let mut shots: Vec<Arc<BakedShot>> = Vec::with_capacity(sequence.shots.len());
    for (index, shot) in sequence.shots.iter().enumerate() {
        let earliest = shots.last().map_or(f32::MIN, |before| before.start);
        let kept = unchanged
            .as_ref()
            .filter(|old| (old.shots)(index))
            .and_then(|old| old.baked.shots.get(index));
        let baked = kept.cloned().map_or_else(|| BakedShot::new(sequence, index).map(Arc::new), Ok);
        let in_order = baked.and_then(|baked| {
            if baked.start < earliest { Err(BakeError::ShotsUnsorted(index)) } else { Ok(baked) }
        });
        shots.push(in_order.unwrap_or_else(|error| {
            fault.get_or_insert(error);
            Arc::new(BakedShot::placeholder(shot.start.max(earliest).min(f32::MAX)))
        }));
    }
    let clips = unchanged.filter(|old| old.rest).map(|old| old.baked);
    (CompiledSequence::assemble(sequence, shots, clips), fault)
}

/// A checked sequence, ready to sample. Made by [`bake`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{*, prelude::*, eval::{BakeError, CameraSnapshot, EvalCtx, bake}};
/// let keys = [Key::at(0.0).pos(Vec3::ZERO), Key::at(4.0).pos(Vec3::X * 8.0)].map(|key| key.rot(Quat::IDENTITY));
/// let baked = bake(&SequenceAsset::single_shot("slide", Shot::keys(0.0, 4.0, keys)))?;
/// let pose = baked.pose_at(2.0, &EvalCtx::still(&CameraSnapshot::default()));
/// assert!(pose.position.distance(Vec3::X * 4.0) < 1e-3);
/// # Ok::<(), BakeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct CompiledSequence {
    /// Never empty: a document with no shots gets a held one.
    shots: Vec<Arc<BakedShot>>,
    /// How many shots the document has.
    shot_count: usize,
    shot_starts: TimeIndex,
    duration: f32,
    blend_out: Option<Blend>,
    aspect: Option<f32>,
    /// In order of time.
    markers: Vec<Marker>,
    texts: Arc<[TextBlock]>,
    actors: Arc<[ActorTrack]>,
    tracks: Arc<[Track]>,
    next: Option<String>,
}

impl CompiledSequence {
    /// `same_clips` is a baked version with the same texts and cues.
    fn assemble(
        sequence: &SequenceAsset,
        mut shots: Vec<Arc<BakedShot>>,
        same_clips: Option<&Self>,
    ) -> Self {
        let shot_count = shots.len();
        if shots.is_empty() {
            shots.push(Arc::new(BakedShot::placeholder(0.0)));
        }
        let mut markers = sequence.markers.clone();
        markers.retain(|marker| marker.time.is_finite());
        // Adding 0 makes −0 equal to 0, so that markers of one moment keep the file's order.
        markers.sort_by(|a, b| (a.time + 0.0).total_cmp(&(b.time + 0.0)));
        Self {
            shot_starts: TimeIndex::new(shots.iter().map(|shot| shot.start)),
            shots,
            shot_count,
            duration: sequence.duration(),
            blend_out: sequence.blend_out.filter(|blend| blend.secs.is_finite()),
            aspect: sequence.aspect.filter(|&aspect| usable_length(aspect) > 0.0),
            markers,
            tracks: same_clips.map_or_else(|| sequence.tracks[..].into(), |old| old.tracks.clone()),
            next: sequence.next.clone(),
            texts: same_clips.map_or_else(
                || sequence.texts.iter().map(TextBlock::usable).collect(),
                |old| old.texts.clone(),
            ),
            actors: same_clips.map_or_else(
                || sequence.actors.iter().map(ActorTrack::usable).collect(),
                |old| old.actors.clone(),
            ),
        }
    }

    /// Seconds that it lasts, as [`SequenceAsset::duration`] gives them.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// The blend home, back to the gameplay camera.
    pub fn blend_out(&self) -> Option<Blend> {
        self.blend_out
    }

    /// The letterbox that the sequence states, as width over height.
    pub fn aspect(&self) -> Option<f32> {
        self.aspect
    }

    /// The asset path of the sequence that follows.
    pub fn next(&self) -> Option<&str> {
        self.next.as_deref()
    }

    /// The tracks. It is the same `Arc` for as long as an edit leaves them alone.
    pub(crate) fn tracks(&self) -> &Arc<[Track]> {
        &self.tracks
    }

    /// The shot at `t`: the last that starts at or before it, or else the first.
    #[inline]
    pub fn shot_index(&self, t: f32) -> usize {
        self.shot_starts.reached(t).saturating_sub(1)
    }

    /// The shot at `index`. With no shots in the document, there is a held one at 0.
    pub(crate) fn shot(&self, index: usize) -> &BakedShot {
        &self.shots[index]
    }

    /// The document's own shots.
    pub(crate) fn shots(&self) -> impl Iterator<Item = &BakedShot> {
        self.shots[..self.shot_count].iter().map(|shot| &**shot)
    }

    /// The name of every entity that is looked at, circled, ridden, focused on, cued or acted on.
    pub fn entity_names(&self) -> BTreeSet<&str> {
        let filmed = self.shots.iter().flat_map(|shot| &shot.entity_names);
        let cued = self.actors().iter().filter_map(|a| a.target.entity_name());
        filmed
            .map(String::as_str)
            .chain(cued)
            .chain(self.tracks.iter().filter_map(Track::entity_name))
            .collect()
    }

    /// The camera at `t` seconds. Every number in it is finite, and the fov is a possible one.
    #[inline]
    pub fn pose_at(&self, t: f32, ctx: &EvalCtx) -> CameraPose {
        let index = self.shot_index(t);
        let (shot, inputs) = (&self.shots[index], ctx.shot_inputs());
        // As `sample` begins. Taken here, the pose need not be copied.
        match shot.plain_view(t, ctx, &inputs).filter(|_| shot.blend_weight(t).is_none()) {
            Some(view) => CameraPose::from_snapshot(&view),
            None => self.blended_pose(index, t, ctx),
        }
    }

    #[inline(never)]
    fn blended_pose(&self, index: usize, t: f32, ctx: &EvalCtx) -> CameraPose {
        let pose =
            |shot: usize| self.shots[shot].sample(t, ctx, &ctx.shot_inputs(), &mut default());
        let Some(weight) = self.shots[index].blend_weight(t) else { return pose(index) };
        match index.checked_sub(1) {
            Some(before) => blend_poses(&pose(before), &pose(index), weight, &ctx.own_lens),
            None => blend_from_live(&pose(index), weight, ctx, None),
        }
    }

    /// One shot's view at sequence time `t`, with no blend and no shake.
    #[cfg_attr(not(feature = "gizmos"), allow(dead_code))]
    pub(crate) fn steady_view(&self, shot: usize, t: f32, ctx: &EvalCtx) -> Option<CameraSnapshot> {
        let mut steady = CameraSnapshot::default();
        self.shots.get(shot)?.sample(t, ctx, &ctx.shot_inputs(), &mut steady);
        Some(steady)
    }

    /// The text blocks in document order, with unusable numbers replaced.
    pub fn texts(&self) -> &[TextBlock] {
        &self.texts
    }

    /// The actor tracks in document order, with unusable numbers replaced.
    pub fn actors(&self) -> &[ActorTrack] {
        &self.actors
    }

    /// All the markers, in order of time.
    pub(crate) fn markers(&self) -> &[Marker] {
        &self.markers
    }
}
