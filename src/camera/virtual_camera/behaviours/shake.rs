//! Handheld wobble, and jolts from the world.

use bevy::prelude::*;

use crate::sequence::{
    Shake,
    eval::{BakedShake, CameraSnapshot},
};

/// Impulses that are felt at once. A new one beyond this ends the oldest.
const MAX_IMPULSES: usize = 64;

/// Gives a virtual camera a shot's wobble. Its `ramp` counts from when the camera went live.
#[derive(Component, Clone, Debug)]
pub struct Handheld(pub(super) BakedShake);

impl Handheld {
    /// Wobbles as `shake` says.
    pub fn new(shake: &Shake) -> Self {
        Self(BakedShake::new(shake))
    }
}

/// A jolt, such as an explosion. Write it as a message, and cameras with [`FeelsImpulses`] shake.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::virtual_camera::*;
/// fn explode(mut impulses: MessageWriter<Impulse>) {
///     impulses.write(Impulse::at(Vec3::new(4.0, 0.0, 2.0), 20.0).strength(2.0));
/// }
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impulse {
    /// Where it happens, in the world.
    pub position: Vec3,
    /// Metres at which it has fallen off to nothing.
    pub radius: f32,
    /// A factor on its shake, which at 1 is 2 degrees and 10 centimetres. Default: 1.
    pub strength: f32,
    /// Seconds over which it dies away. Default: 0.6.
    pub secs: f32,
}

impl Impulse {
    /// A jolt at `position` that is felt up to `radius` metres away.
    pub fn at(position: Vec3, radius: f32) -> Self {
        Self { position, radius, strength: 1.0, secs: 0.6 }
    }

    /// Sets the factor on its shake.
    #[must_use]
    pub fn strength(self, factor: f32) -> Self {
        Self { strength: factor, ..self }
    }

    /// Sets the seconds over which it dies away.
    #[must_use]
    pub fn lasting(self, secs: f32) -> Self {
        Self { secs, ..self }
    }
}

/// Lets a virtual camera feel [`Impulse`]s.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct FeelsImpulses {
    /// A factor on their shake. Default: 1.
    pub gain: f32,
}

impl FeelsImpulses {
    /// Feels them by this factor.
    pub fn by(gain: f32) -> Self {
        Self { gain }
    }
}

impl Default for FeelsImpulses {
    fn default() -> Self {
        Self::by(1.0)
    }
}

/// Each impulse that has not died away, and its age in seconds.
#[derive(Resource, Default)]
pub(in crate::camera::virtual_camera) struct Impulses(Vec<(Impulse, f32)>);

pub(in crate::camera::virtual_camera) fn age_impulses(
    mut new: MessageReader<Impulse>,
    mut impulses: ResMut<Impulses>,
    time: Res<Time<Virtual>>,
) {
    let active = &mut impulses.bypass_change_detection().0;
    active.extend(new.read().map(|impulse| (*impulse, 0.0)));
    active.drain(..active.len().saturating_sub(MAX_IMPULSES));
    active.retain_mut(|(impulse, age)| {
        *age += time.delta_secs();
        *age < impulse.secs
    });
}

impl Impulses {
    pub(super) fn shake(&self, view: &mut CameraSnapshot, gain: f32) {
        let eye = view.position;
        for (impulse, age) in &self.0 {
            // How far back an orthographic camera stands means nothing.
            let ahead = if view.is_orthographic() { view.depth_of(impulse.position) } else { 0.0 };
            let distance = (eye + view.rotation * Vec3::NEG_Z * ahead).distance(impulse.position);
            let left =
                (1.0 - distance / impulse.radius).clamp(0.0, 1.0) * (1.0 - age / impulse.secs);
            let strength = impulse.strength * gain * left * left;
            if strength > 0.0 && impulse.radius > 0.0 {
                let shake = Shake {
                    amplitude_deg: 2.0 * strength,
                    pos_amplitude: 0.1 * strength,
                    frequency_hz: 7.0,
                    ..default()
                };
                BakedShake::new(&shake).at(*age, 1.0).apply(view);
            }
        }
    }
}
