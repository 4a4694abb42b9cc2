//! The values that a property can take, and the fields that can hold them.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::{
    curve::{lerp, unit_rotation},
    portable::PortableQuat,
};

/// What becomes of a property when the take ends. Of several clips on one field, the last decides.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AfterTake {
    /// The last value stays: the gate remains open.
    #[default]
    Keep,
    /// The value from before the take comes back.
    Restore,
}

/// A value of a property.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// For a float, or an integer, which gets the nearest whole number.
    Number(f32),
    /// For a `Vec2`.
    Vec2(Vec2),
    /// For a `Vec3` or `Vec3A`.
    Vec3(Vec3),
    /// For a `Vec4`.
    Vec4(Vec4),
    /// For a `Quat`. It turns the short way.
    Rotation(Quat),
    /// For a `Quat`: yaw, pitch and roll in degrees. It turns as far as the numbers say.
    Degrees(Vec3),
    /// For a `Color`, `LinearRgba` or `Srgba`. It mixes as light does.
    Color(Color),
    /// For a `bool`, or a `Visibility`. It switches at each key.
    Bool(bool),
}

macro_rules! value_from {
    ($($type:ty: $variant:ident),*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

value_from!(f32: Number, Vec2: Vec2, Vec3: Vec3, Vec4: Vec4, Quat: Rotation, Color: Color, bool: Bool);

fn convert_into<V, T>(field: &mut T, value: V, convert: fn(V) -> T) {
    *field = convert(value);
}

/// Lists each type of field once, with how it is read and how it is written.
macro_rules! fields {
    ($($type:ty: $variant:ident, $read:expr, $write:expr;)*) => {
        impl Value {
            /// What `field` holds, if it is of a type that can be keyed.
            pub(super) fn read(field: &dyn PartialReflect) -> Option<Self> {
                $(if let Some(field) = field.try_downcast_ref::<$type>() {
                    let read: fn($type) -> _ = $read;
                    return Some(Self::$variant(read(*field)));
                })*
                None
            }

            /// Does nothing to a field of another sort.
            pub(super) fn write(self, field: &mut dyn PartialReflect) {
                $(if let Self::$variant(inner) = self
                    && let Some(field) = field.try_downcast_mut::<$type>()
                {
                    convert_into(field, inner, $write);
                })*
            }
        }
    };
}

fields! {
    f32: Number, |n| n, |n| n;
    Vec3: Vec3, |v| v, |v| v;
    Quat: Rotation, |q| q, |q| q;
    Color: Color, |c| c, |c| c;
    bool: Bool, |b| b, |b| b;
    Visibility: Bool, |v| v != Visibility::Hidden, |shown| if shown { Visibility::Inherited } else { Visibility::Hidden };
    Vec2: Vec2, |v| v, |v| v;
    Vec3A: Vec3, Vec3::from, Vec3A::from;
    Vec4: Vec4, |v| v, |v| v;
    LinearRgba: Color, Color::from, LinearRgba::from;
    Srgba: Color, Color::from, Srgba::from;
    f64: Number, |n| n as f32, f64::from;
    i8: Number, f32::from, |n: f32| n.round() as i8;
    i16: Number, f32::from, |n: f32| n.round() as i16;
    i32: Number, |n| n as f32, |n: f32| n.round() as i32;
    i64: Number, |n| n as f32, |n: f32| n.round() as i64;
    isize: Number, |n| n as f32, |n: f32| n.round() as isize;
    u8: Number, f32::from, |n: f32| n.round() as u8;
    u16: Number, f32::from, |n: f32| n.round() as u16;
    u32: Number, |n| n as f32, |n: f32| n.round() as u32;
    u64: Number, |n| n as f32, |n: f32| n.round() as u64;
    usize: Number, |n| n as f32, |n: f32| n.round() as usize;
}

impl Value {
    /// The value with degrees turned into a rotation.
    #[inline]
    pub(crate) fn plain(self) -> Self {
        match self {
            Self::Degrees(angles) => {
                let Vec3 { x: yaw, y: pitch, z: roll } = angles.map(f32::to_radians);
                Self::Rotation(Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll))
            }
            other => other,
        }
    }

    /// The value as a field takes it: a rotation at unit length. `None` if it has overflowed.
    #[inline(always)]
    pub(super) fn writable(self) -> Option<Self> {
        match self.plain() {
            Self::Rotation(rotation) => unit_rotation(rotation).map(Self::Rotation),
            other => other.is_usable().then_some(other),
        }
    }

    /// Whether the two differ by no more than rounding does.
    #[cfg_attr(not(feature = "viewfinder"), allow(dead_code))]
    pub(crate) fn is_near(self, other: Self) -> bool {
        let numbers = |value: Self| match value.plain() {
            Self::Number(number) => Vec4::splat(number),
            Self::Vec2(vector) => vector.xyxy(),
            Self::Vec3(vector) | Self::Degrees(vector) => vector.xyzx(),
            Self::Vec4(vector) => vector,
            Self::Rotation(rotation) => rotation.into(),
            Self::Color(color) => color.to_linear().to_vec4(),
            Self::Bool(is_on) => Vec4::splat(is_on.into()),
        };
        numbers(self).abs_diff_eq(numbers(other), 1e-5)
    }

    /// What to call its sort. Values of one sort can be mixed.
    pub(crate) fn sort(&self) -> &'static str {
        match self {
            Self::Number(_) => "a Number",
            Self::Vec2(_) => "a Vec2",
            Self::Vec3(_) => "a Vec3",
            Self::Vec4(_) => "a Vec4",
            Self::Rotation(_) | Self::Degrees(_) => "a Rotation or Degrees",
            Self::Color(_) => "a Color",
            Self::Bool(_) => "a Bool",
        }
    }

    #[inline(always)]
    pub(crate) fn is_usable(&self) -> bool {
        match *self {
            Self::Number(number) => number.is_finite(),
            Self::Vec2(vector) => vector.is_finite(),
            Self::Vec3(vector) | Self::Degrees(vector) => vector.is_finite(),
            Self::Vec4(vector) => vector.is_finite(),
            Self::Rotation(rotation) => unit_rotation(rotation).is_some(),
            Self::Color(color) => color.to_linear().to_vec4().is_finite(),
            Self::Bool(_) => true,
        }
    }

    /// The value at `weight` on the way to `to`. What cannot be mixed switches on arrival.
    #[inline(always)]
    pub(crate) fn mix(self, to: Self, weight: f32) -> Self {
        match (self, to) {
            _ if weight == 1.0 => to,
            _ if weight == 0.0 => self,
            (Self::Number(a), Self::Number(b)) => Self::Number(lerp(a, b, weight)),
            (Self::Vec2(a), Self::Vec2(b)) => Self::Vec2(a.lerp(b, weight)),
            (Self::Vec3(a), Self::Vec3(b)) => Self::Vec3(a.lerp(b, weight)),
            (Self::Vec4(a), Self::Vec4(b)) => Self::Vec4(a.lerp(b, weight)),
            (Self::Degrees(a), Self::Degrees(b)) => Self::Degrees(a.lerp(b, weight)),
            (Self::Color(a), Self::Color(b)) => {
                Self::Color(a.to_linear().mix(&b.to_linear(), weight).into())
            }
            _ => match (self.plain(), to.plain()) {
                (Self::Rotation(a), Self::Rotation(b)) => {
                    let [a, b] = [a, b].map(|rotation| unit_rotation(rotation).unwrap_or_default());
                    Self::Rotation(a.portable_slerp(b, weight))
                }
                _ => self,
            },
        }
    }
}
