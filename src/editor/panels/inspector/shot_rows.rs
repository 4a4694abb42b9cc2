//! The inspector's rows for a shot: the kinds of row that its panels share, and its shake.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    rows::{Cell, Outcome, Row, unless_blank},
    target_rows::target_rows,
};
use crate::{
    editor::{
        authoring::{Edit, GONE, keys, rigs::CameraPath},
        panels::{
            config::DirectorsCutConfig,
            shared::{catalog::List, units::Unit},
        },
    },
    sequence::*,
};

/// Finds a number track of a shot, and makes it if the shot has none yet.
type Slot = fn(&mut Shot) -> Option<&mut ScalarTrack>;

/// The field `$field` of `$value`, if that matches `$pattern`.
macro_rules! part {
    ($value:expr, $pattern:pat => $field:expr) => {
        match $value {
            $pattern => Some($field),
            _ => None,
        }
    };
}

pub(super) use part;

/// The edit that makes `change` to the shot at `index`.
pub fn shot_edit<V, F: Fn(&mut Shot, V)>(
    index: usize,
    change: F,
) -> impl Fn(&SequenceAsset, V) -> Outcome + use<V, F> {
    move |sequence, value| {
        let mut shot = sequence.shots.get(index).ok_or(GONE)?.clone();
        change(&mut shot, value);
        Ok(Edit::SetShot { index, shot: shot.into() })
    }
}

pub struct ShotRows<'a> {
    pub shot: &'a Shot,
    pub index: usize,
    /// The playhead, on the shot's clock.
    pub local: f32,
    pub ease: EaseFunction,
    pub config: &'a DirectorsCutConfig,
    pub now: Arc<CameraPath>,
}

impl ShotRows<'_> {
    pub fn all(&self) -> Vec<Row> {
        [self.rig(), self.look(), self.lens(), self.effects(), self.shake()].concat()
    }

    pub(super) fn edit<V, F>(
        &self,
        change: F,
    ) -> impl Fn(&SequenceAsset, V) -> Outcome + Send + Sync + use<V, F>
    where
        F: Fn(&mut Shot, V) + Send + Sync,
    {
        shot_edit(self.index, change)
    }

    /// The edit that writes to the place that `find` gives.
    pub(super) fn write<T: 'static>(
        &self,
        find: fn(&mut Shot) -> Option<&mut T>,
    ) -> impl Fn(&SequenceAsset, T) -> Outcome + Send + Sync + use<T> {
        self.edit(move |shot, value| _ = find(shot).map(|place| *place = value))
    }

    pub(super) fn number(
        &self,
        label: &'static str,
        value: f32,
        unit: Unit,
        find: fn(&mut Shot) -> Option<&mut f32>,
    ) -> Row {
        Row::number(label, value, unit, self.write(find))
    }

    /// A number of which 0 means none.
    pub(super) fn optional(
        &self,
        label: &'static str,
        value: Option<f32>,
        unit: Unit,
        find: fn(&mut Shot) -> Option<&mut Option<f32>>,
    ) -> Row {
        let write = self.write(find);
        Row::number(label, value.unwrap_or(0.0), unit.within(0.0, 1e4), move |s, value| {
            write(s, (value > 0.0).then_some(value))
        })
    }

    pub(super) fn name(
        &self,
        label: &'static str,
        value: Option<&str>,
        list: List,
        find: fn(&mut Shot) -> Option<&mut Option<String>>,
    ) -> Row {
        let write = self.write(find);
        Row::one(label, Cell::name(value, list, move |s, name| write(s, unless_blank(name))))
    }

    /// A number at the playhead, with its key button. `unset` stands in while there are no keys.
    pub(super) fn keyed(
        &self,
        label: &'static str,
        track: Option<&ScalarTrack>,
        unset: f32,
        unit: Unit,
        slot: Slot,
    ) -> Row {
        let (local, ease) = (self.local, self.ease);
        let track = track.filter(|track| !track.keys.is_empty());
        let value = track.map_or(unset, |track| track.sample(local));
        let set = self.edit(move |shot, value| {
            _ = slot(shot).map(|track| keys::set_value(track, local, value, ease))
        });
        let toggle = self.edit(move |shot, _| {
            _ = slot(shot).map(|track| keys::toggle_key(track, local, value, ease))
        });
        let is_keyed = track.is_some_and(|track| keys::key_at(track, local).is_some());
        Row::Cells(
            label.into(),
            vec![Cell::number(value, unit, set), Cell::Key { is_keyed, toggle: Arc::new(toggle) }],
        )
    }

    pub(super) fn point(
        &self,
        label: impl Into<String>,
        point: Vec3,
        put: impl Fn(&mut Shot, Vec3) + Clone + Send + Sync + 'static,
    ) -> Row {
        let set = self.edit(move |shot, parts| put(shot, Vec3::from_array(parts)));
        Row::Cells(
            label.into().into(),
            Cell::numbers(point.to_array(), Unit::new(" m", self.config.position_step), set),
        )
    }

    pub(super) fn target(
        &self,
        label: &'static str,
        target: &TargetRef,
        find: fn(&mut Shot) -> Option<&mut TargetRef>,
    ) -> Vec<Row> {
        target_rows(label, target, Unit::new(" m", self.config.position_step), self.write(find))
    }

    fn shake(&self) -> Vec<Row> {
        let handheld =
            || Shake { amplitude_deg: 0.5, frequency_hz: 0.7, pos_amplitude: 0.01, ..default() };
        let switch = self.edit(move |shot, is_on: bool| shot.shake = is_on.then(handheld));
        let switch = Row::toggle("Handheld", self.shot.shake.is_some(), switch);
        let mut rows = vec![Row::Heading("Shake".into()), switch];
        let Some(shake) = &self.shot.shake else { return rows };
        let (degrees, metres) =
            (Unit::new("°", 0.05).within(0.0, 90.0), Unit::new(" m", 0.005).within(0.0, 100.0));
        let reseed = self
            .edit(|shot, seed: f32| _ = shot.shake.as_mut().map(|shake| shake.seed = seed as u32));
        rows.extend([
            self.number("Sway", shake.amplitude_deg, degrees, |shot| {
                Some(&mut shot.shake.as_mut()?.amplitude_deg)
            }),
            self.number("Drift", shake.pos_amplitude, metres, |shot| {
                Some(&mut shot.shake.as_mut()?.pos_amplitude)
            }),
            self.number(
                "Frequency",
                shake.frequency_hz,
                Unit::new(" Hz", 0.05).within(0.01, 100.0),
                |shot| Some(&mut shot.shake.as_mut()?.frequency_hz),
            ),
            self.keyed(
                "Strength",
                shake.ramp.as_ref(),
                1.0,
                Unit::new(" ×", 0.05).within(0.0, 100.0),
                |shot| Some(shot.shake.as_mut()?.ramp.get_or_insert_default()),
            ),
            self.optional("Zoom wobble", shake.fov_amplitude_deg, degrees, |shot| {
                Some(&mut shot.shake.as_mut()?.fov_amplitude_deg)
            }),
            self.optional("Focus wobble", shake.focus_amplitude, metres, |shot| {
                Some(&mut shot.shake.as_mut()?.focus_amplitude)
            }),
            Row::number("Seed", shake.seed as f32, Unit::new("", 1.0).within(0.0, 1e6), reseed),
        ]);
        rows
    }
}

/// What a lens's keys are called, and their unit.
pub fn zoom_unit(lens: &FovSpec, config: &DirectorsCutConfig) -> (&'static str, Unit) {
    match lens {
        FovSpec::Height(track) => {
            ("Height", Unit::new("", (track.sample(0.0) / 100.0).max(0.01)).within(0.001, 1e6))
        }
        FovSpec::FocalLengthMm { .. } => {
            ("Focal length", Unit::new(" mm", config.fov_step_deg).within(1.0, 2000.0))
        }
        FovSpec::VerticalFovDeg(_) => {
            ("Field of view", Unit::new("°", config.fov_step_deg).within(1.0, 179.0))
        }
    }
}
