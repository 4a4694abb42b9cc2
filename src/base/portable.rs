//! Rotation arithmetic that gives the same bits on every processor.
//!
//! glam's SIMD code adds a quaternion's four terms in an order of its own, and has its own sine.
//! Its `scalar-math` feature would mend that, but `bevy_reflect` does not build with it.

use bevy::math::{Quat, ops};

/// Stands in for the operations of [`Quat`] that differ between processors. Rotating a vector does not.
pub(crate) trait PortableQuat {
    /// `self * other`.
    fn times(self, other: Quat) -> Quat;
    /// `self.dot(other)`.
    fn portable_dot(self, other: Quat) -> f32;
    /// `self.normalize()`.
    fn portable_normalize(self) -> Quat;
    /// `self.slerp(end, weight)`.
    fn portable_slerp(self, end: Quat, weight: f32) -> Quat;
}

impl PortableQuat for Quat {
    #[inline]
    fn times(self, other: Quat) -> Quat {
        let ([x, y, z, w], [i, j, k, r]) = (self.to_array(), other.to_array());
        Quat::from_xyzw(
            (w * i + x * r) + (y * k - z * j),
            (w * j - x * k) + (y * r + z * i),
            (w * k + x * j) + (z * r - y * i),
            (w * r - x * i) - (y * j + z * k),
        )
    }

    #[inline]
    fn portable_dot(self, other: Quat) -> f32 {
        (self.x * other.x + self.z * other.z) + (self.y * other.y + self.w * other.w)
    }

    #[inline]
    fn portable_normalize(self) -> Quat {
        self / self.portable_dot(self).sqrt()
    }

    fn portable_slerp(self, end: Quat, weight: f32) -> Quat {
        let cos = self.portable_dot(end);
        let (end, cos) = if cos < 0.0 { (-end, -cos) } else { (end, cos) };
        if cos > 1.0 - f32::EPSILON {
            return (self * (1.0 - weight) + end * weight).portable_normalize();
        }
        let angle = ops::acos(cos);
        (self * ops::sin(angle * (1.0 - weight)) + end * ops::sin(angle * weight)) / ops::sin(angle)
    }
}
