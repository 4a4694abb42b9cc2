//! What a field holds, exactly enough to be put back.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Value;
use crate::base::portable::PortableQuat;

/// A change by the game that is smaller than this share of a take's own counts as a nudge.
const NUDGE: f32 = 0.1;

/// A [`Value`], or one of the things that a value would round.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum OwnValue {
    Value(Value),
    Float(f64),
    Signed(i64),
    Unsigned(u64),
    /// `Visibility::Visible`, which a value cannot tell from `Inherited`.
    AlwaysVisible,
}

macro_rules! wide_numbers {
    ($($variant:ident: $($type:ty),*;)*) => {
        impl OwnValue {
            pub(super) fn read(field: &dyn PartialReflect) -> Option<Self> {
                $($(if let Some(&number) = field.try_downcast_ref::<$type>() {
                    return Some(Self::$variant(number as _));
                })*)*
                match field.try_downcast_ref() {
                    Some(Visibility::Visible) => Some(Self::AlwaysVisible),
                    _ => Value::read(field).map(Self::Value),
                }
            }

            /// Does nothing to a field of another sort.
            pub(super) fn write(self, field: &mut dyn PartialReflect) {
                match self {
                    Self::Value(value) => value.write(field),
                    Self::AlwaysVisible => _ = field.try_downcast_mut().map(|field| *field = Visibility::Visible),
                    $(Self::$variant(number) => {
                        $(_ = field.try_downcast_mut::<$type>().map(|field| *field = number as _);)*
                    })*
                }
            }
        }
    };
}

wide_numbers! {
    Float: f64;
    Signed: i32, i64, isize;
    Unsigned: u32, u64, usize;
}

impl OwnValue {
    /// `self`, with whatever the game has changed from what was `written` to what is there `now`.
    ///
    /// A vector goes axis by axis, so that gravity changes only the height.
    pub(super) fn with_changes(self, written: Self, now: Self) -> Self {
        self.merged(written, now, 0.0)
    }

    /// As [`Self::with_changes`], without nudges: a system that adds a little in each frame has
    /// added it to the take's value, and has not chosen a value of its own.
    pub(super) fn with_choices(self, written: Self, now: Self) -> Self {
        self.merged(written, now, NUDGE)
    }

    fn merged(self, written: Self, now: Self, ignored_share: f32) -> Self {
        let is_ignored = |own: Vec4, written: Vec4, now: Vec4| {
            now == written || now.distance(written) < own.distance(written) * ignored_share
        };
        let axis = |own: f32, written: f32, now: f32| {
            let along = |number: f32| Vec4::X * number;
            if is_ignored(along(own), along(written), along(now)) { own } else { now }
        };
        macro_rules! by_axis {
            ($own:ident, $written:ident, $now:ident) => {
                std::array::from_fn(|n| axis($own[n], $written[n], $now[n])).into()
            };
        }
        let (Self::Value(a), Self::Value(b), Self::Value(c)) = (self, written, now) else {
            return if now == written { self } else { now };
        };
        Self::Value(match (a, b, c) {
            (Value::Number(a), Value::Number(b), Value::Number(c)) => Value::Number(axis(a, b, c)),
            (Value::Vec2(a), Value::Vec2(b), Value::Vec2(c)) => Value::Vec2(by_axis!(a, b, c)),
            (Value::Vec3(a), Value::Vec3(b), Value::Vec3(c)) => Value::Vec3(by_axis!(a, b, c)),
            (Value::Vec4(a), Value::Vec4(b), Value::Vec4(c)) => Value::Vec4(by_axis!(a, b, c)),
            (Value::Rotation(own), Value::Rotation(written), Value::Rotation(now)) => {
                let beside = |other: Quat| Vec4::from(other) * written.portable_dot(other).signum();
                if is_ignored(beside(own), written.into(), beside(now)) { a } else { c }
            }
            _ if c == b => a,
            _ => c,
        })
    }
}
