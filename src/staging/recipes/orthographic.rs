//! The recipes for a 2D or an isometric camera, which keeps facing the way that it does and zooms.

use bevy::prelude::*;

use super::{ASPECT, Recipe, Subject, rounded, rounded_number};
use crate::sequence::{eval::CameraSnapshot, *};

/// The level on a subject that is framed, from 0 at its foot to 1 at its top.
const MIDDLE: f32 = 0.5;

fn eased(secs: f32, [from, to]: [f32; 2]) -> ScalarTrack {
    let [from, to] = [from, to].map(rounded_number);
    match from == to {
        true => ScalarTrack::constant(from),
        false => [ScalarKey::at(0.0, from).ease(EaseFunction::SmoothStep), ScalarKey::at(secs, to)]
            .into(),
    }
}

impl Recipe {
    /// The shot for a game whose camera shows `view`. If that is orthographic, so is the shot, and it faces the same way.
    pub fn shot_for(
        self,
        view: &CameraSnapshot,
        subject: &Subject,
        other: Option<&Subject>,
        secs: f32,
    ) -> Shot {
        if !view.is_orthographic() {
            return self.shot(subject, other, secs);
        }
        let (view, secs, size) = (view.usable(), usable_length(secs), subject.size());
        let (point, out) = (subject.point(MIDDLE), view.rotation * Vec3::Z);
        let (center, heights) = match (self, other) {
            (Self::TwoShot | Self::OverTheShoulder, Some(other)) => {
                let apart = (view.rotation.inverse() * (other.point(MIDDLE) - point)).abs();
                let both = apart.y.max(apart.x / ASPECT) + size.max(other.size());
                let (share, room) = if self == Self::TwoShot { (0.5, 2.0) } else { (0.35, 1.5) };
                let between = rounded(point.lerp(other.point(MIDDLE), share));
                (TargetRef::Point(between), [both * room; 2])
            }
            _ => (subject.target(MIDDLE), self.subjects_high().map(|count| count * size)),
        };
        // An orbit that stands still follows its centre, and does not turn with it as a mount would.
        let (yaw, pitch, _) = view.rotation.to_euler(EulerRot::YXZ);
        let (yaw, radius) = (yaw.to_degrees(), view.depth_of(point).max(4.0 * size));
        let swing = if self == Self::Orbit && out.z < 0.999 { 45.0 } else { 0.0 };
        let rig = match self {
            Self::CraneDown => {
                let key = |time, rise: f32| {
                    let place = point + view.rotation * Vec3::new(0.0, rise * size, radius);
                    Key::at(time)
                        .pos(rounded(place))
                        .rot(view.rotation)
                        .ease(EaseFunction::SmoothStep)
                };
                Rig::Keys { keys: vec![key(0.0, 4.0), key(secs, 0.0)], interp: KeyInterp::Eased }
            }
            _ => Rig::Orbit {
                center,
                radius: eased(secs, [radius; 2]),
                yaw_deg: eased(secs, [yaw - swing, yaw + swing]),
                pitch_deg: eased(secs, [-pitch.to_degrees(); 2]),
            },
        };
        // A flat picture cannot be circled, so it rolls.
        let roll_deg = (self == Self::Orbit && swing == 0.0).then(|| eased(secs, [-8.0, 8.0]));
        Shot { name: Some(self.name().into()), roll_deg, ..Shot::new(0.0, secs, rig) }
            .lens(Lens { fov: FovSpec::Height(eased(secs, heights)), ..default() })
    }

    /// How many subjects high the picture is at its start and at its end.
    fn subjects_high(self) -> [f32; 2] {
        match self {
            Self::Establishing => [14.0, 11.0],
            Self::FlyIn => [24.0, 8.0],
            Self::Wide => [7.0; 2],
            Self::CloseUp => [1.8; 2],
            Self::DollyIn => [7.0, 2.8],
            Self::CraneDown | Self::Orbit | Self::Follow => [5.0; 2],
            Self::Medium | Self::OverTheShoulder | Self::TwoShot => [3.5; 2],
        }
    }
}
