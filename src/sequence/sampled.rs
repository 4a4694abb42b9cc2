//! A shot from a camera that was sampled.

use bevy::prelude::*;

use super::{FovSpec, Key, Lens, ScalarKey, ScalarTrack, Shot};
use crate::base::curve::{Sample, Tolerance, thin};

impl Shot {
    /// A keyed shot of `secs` seconds from 0. Each sample's first extra number is its field of view
    /// in degrees, or if its third is 1, its second is the logarithm of an orthographic height.
    pub(crate) fn from_samples(samples: &[Sample], secs: f32, tolerance: Tolerance) -> Self {
        let time = |sample: &Sample| (sample.time as f32).min(secs);
        let poses = thin(samples, Tolerance { extra: f32::INFINITY, ..tolerance });
        let zooms = thin(samples, Tolerance { extra: tolerance.extra, ..Tolerance::BLIND });
        let mut keys: Vec<_> = poses
            .iter()
            .map(|pose| Key::at(time(pose)).pos(pose.position).rot(pose.rotation))
            .collect();
        let is_orthographic = samples.first().is_some_and(|first| first.extra.z > 0.0);
        let mut zooms: Vec<_> = zooms
            .iter()
            .filter(|zoom| (zoom.extra.z > 0.5) == is_orthographic)
            .map(|zoom| {
                ScalarKey::at(
                    time(zoom),
                    if is_orthographic { ops::exp(zoom.extra.y) } else { zoom.extra.x },
                )
            })
            .collect();
        // The last key holds anyway.
        if matches!(&keys[..], [.., a, b] if (a.pos, a.rot) == (b.pos, b.rot)) {
            keys.pop();
        }
        if matches!(&zooms[..], [.., a, b] if a.value == b.value) {
            zooms.pop();
        }
        let in_unit = if is_orthographic { FovSpec::Height } else { FovSpec::VerticalFovDeg };
        Self::keys(0.0, secs, keys)
            .lens(Lens { fov: in_unit(ScalarTrack { keys: zooms }), ..default() })
    }
}
