//! Where a face's two lamps stand, and how strong they are.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_light::SpotLight;

use super::subjects::Face;

/// How many times the radius of its pool of light a lamp stands off.
const DISTANCE: f32 = 3.0;
/// How many times that its light goes. It has died out just behind the figure, so it needs no shadows.
const REACH: f32 = 1.6;
/// Radians. The edge of the cone is wide, so that no ring shows.
const CONE: [f32; 2] = [0.1, 0.45];

struct Lamp {
    /// Degrees round the face from the camera, toward the side that it looks to.
    round: f32,
    /// Degrees above the eyes.
    above: f32,
    /// Lux at the face, times the camera's exposure. π shows a surface in its own colour.
    brightness: f32,
}

const KEY: Lamp = Lamp { round: 35.0, above: 20.0, brightness: 1.8 };
const RIM: Lamp = Lamp { round: -140.0, above: 30.0, brightness: 3.5 };

/// The key and the rim, in white. `lux` has, for each, the light that the camera shows as 1.
pub(super) fn for_face(face: &Face, lux: Vec2) -> [(SpotLight, Transform); 2] {
    let toward = face.to_camera.with_y(0.0).normalize_or(face.front);
    // From 1 to -1, with no jump as it turns. A face that looks into the lens is still lit from one side.
    let side = (toward.cross(face.front).y * 6.0 + 1.0).clamp(-1.0, 1.0);
    let distance = DISTANCE * face.radius;
    let falloff = (1.0 - REACH.powi(-4)).powi(2) / (distance * distance);
    [(KEY, lux.x), (RIM, lux.y)].map(|(Lamp { round, above, brightness }, lux)| {
        // The rim changes sides by way of the back.
        let pivot = if round < -90.0 { -180.0 } else { 0.0 };
        let level = Quat::from_rotation_y((pivot + (round - pivot) * side).to_radians()) * toward;
        let (up, along) = ops::sin_cos(above.to_radians());
        let way = level * along + Vec3::Y * up;
        let light = SpotLight {
            // Bevy spreads a spot light's lumens over the whole sphere.
            intensity: 4.0 * PI * brightness * lux * face.share / falloff,
            range: REACH * distance,
            // A broad lamp leaves no hard glint on skin.
            radius: face.radius / 2.0,
            inner_angle: CONE[0],
            outer_angle: CONE[1],
            ..default()
        };
        (light, Transform::from_translation(face.eyes + way * distance).looking_to(-way, Vec3::Y))
    })
}
