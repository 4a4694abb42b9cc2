//! The inspector's rows for a shot's rig, look, lens and shake.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    properties::unless_blank,
    rows::{Cell, Row, Unit},
};
use crate::{
    authoring::{
        Outcome, keys,
        rigs::{Move, RigKind},
    },
    editor::{DirectorsCutConfig, EditorSelection},
    sequence::*,
};

const FOCAL_LENGTHS: [f32; 6] = [14.0, 24.0, 35.0, 50.0, 85.0, 135.0];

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

pub struct ShotRows<'a> {
    pub shot: &'a Shot,
    pub index: usize,
    /// The playhead, on the shot's clock.
    pub local: f32,
    pub ease: EaseFunction,
    pub config: &'a DirectorsCutConfig,
    pub now: Arc<Move>,
}

impl ShotRows<'_> {
    pub fn all(&self) -> Vec<Row> {
        [self.rig(), self.look(), self.lens(), self.effects(), self.shake()].concat()
    }

    fn edit<V, F>(
        &self,
        change: F,
    ) -> impl Fn(&mut SequenceAsset, V) -> Outcome + Send + Sync + use<V, F>
    where
        F: Fn(&mut Shot, V) + Send + Sync,
    {
        let index = self.index;
        move |sequence, value| {
            change(sequence.shots.get_mut(index).ok_or("That is no longer there.")?, value);
            Ok(EditorSelection::Shot(index))
        }
    }

    /// The edit that writes to the place that `find` gives.
    fn write<T: 'static>(
        &self,
        find: fn(&mut Shot) -> Option<&mut T>,
    ) -> impl Fn(&mut SequenceAsset, T) -> Outcome + Send + Sync + use<T> {
        self.edit(move |shot, value| _ = find(shot).map(|place| *place = value))
    }

    fn number(
        &self,
        label: &'static str,
        value: f32,
        unit: Unit,
        find: fn(&mut Shot) -> Option<&mut f32>,
    ) -> Row {
        Row::one(label, Cell::number(value, unit, self.write(find)))
    }

    /// A number of which 0 means none.
    fn optional(
        &self,
        label: &'static str,
        value: Option<f32>,
        unit: Unit,
        find: fn(&mut Shot) -> Option<&mut Option<f32>>,
    ) -> Row {
        let write = self.write(find);
        Row::one(
            label,
            Cell::number(value.unwrap_or(0.0), unit.within(0.0, 1e4), move |s, value| {
                write(s, (value > 0.0).then_some(value))
            }),
        )
    }

    fn name(
        &self,
        label: &'static str,
        value: Option<&str>,
        find: fn(&mut Shot) -> Option<&mut Option<String>>,
    ) -> Row {
        let write = self.write(find);
        Row::one(
            label,
            Cell::text(value.unwrap_or_default(), move |s, name| write(s, unless_blank(name))),
        )
    }

    /// A number at the playhead, with its key button. `unset` stands in while there are no keys.
    fn keyed(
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
        Row::Keyed(label.into(), [Cell::number(value, unit, set), Cell::toggle(is_keyed, toggle)])
    }

    fn point(
        &self,
        label: impl Into<String>,
        point: Vec3,
        put: impl Fn(&mut Shot, Vec3) + Clone + Send + Sync + 'static,
    ) -> Row {
        let cell = |axis: usize| {
            let put = put.clone();
            let set = self.edit(move |shot, value| {
                put(
                    shot,
                    Vec3::from_array(std::array::from_fn(
                        |n| if n == axis { value } else { point[n] },
                    )),
                )
            });
            Cell::number(point[axis], Unit::new(" m", self.config.position_step), set)
        };
        Row::Cells(label.into().into(), (0..3).map(cell).collect())
    }

    /// An entity's name with an offset, or with no name a fixed point.
    fn target(
        &self,
        label: &'static str,
        target: &TargetRef,
        find: fn(&mut Shot) -> Option<&mut TargetRef>,
    ) -> Vec<Row> {
        let of = |name: Option<String>, point: Vec3| match name {
            None => TargetRef::Point(point),
            Some(entity) if point == Vec3::ZERO => TargetRef::Entity(entity),
            Some(entity) => TargetRef::Offset { entity, offset: point },
        };
        let name = target.entity_name().map(String::from);
        let point = part!(target, TargetRef::Point(point) | TargetRef::Offset { offset: point, .. } => *point).unwrap_or_default();
        let (write, kept) = (self.write(find), if name.is_some() { point } else { Vec3::ZERO });
        let rename = Cell::text(name.as_deref().unwrap_or_default(), move |s, typed| {
            write(s, of(unless_blank(typed), kept))
        });
        let caption = if name.is_some() { "Offset x, y, z" } else { "Point x, y, z" };
        vec![
            Row::one(label, rename),
            self.point(caption, point, move |shot, point| {
                _ = find(shot).map(|target| *target = of(name.clone(), point))
            }),
        ]
    }

    fn rig(&self) -> Vec<Row> {
        let kinds = [
            ("Keys", RigKind::Keys),
            ("Rail", RigKind::Rail),
            ("Orbit", RigKind::Orbit),
            ("Held", RigKind::Held),
        ];
        let (now, degrees) = (self.now.clone(), Unit::new("°", self.config.angle_step_deg));
        let kind = Cell::choice(
            &RigKind::of(&self.shot.rig),
            &kinds,
            self.edit(move |shot, kind| now.convert(shot, kind)),
        );
        let mut rows = vec![Row::Heading("Camera".into()), Row::one("Rig", kind)];
        match &self.shot.rig {
            Rig::Keys { keys, interp } => {
                let paths = [("Straight", KeyInterp::Eased), ("Curved", KeyInterp::CatmullRom)];
                let set =
                    self.write(|shot| part!(&mut shot.rig, Rig::Keys { interp, .. } => interp));
                rows.extend(
                    (keys.len() > 1).then(|| Row::one("Path", Cell::choice(interp, &paths, set))),
                );
            }
            Rig::Rail { points, kind, constant_speed, progress } => {
                let splines = [
                    ("Through its points", RailKind::CatmullRom),
                    ("Near its points", RailKind::BSpline),
                ];
                let travel = self.local / self.shot.source_length().max(f32::EPSILON);
                rows.extend([
                    Row::one("Path", Cell::choice(kind, &splines, self.write(|shot| part!(&mut shot.rig, Rig::Rail { kind, .. } => kind)))),
                    Row::one("Even speed", Cell::toggle(*constant_speed, self.write(|shot| part!(&mut shot.rig, Rig::Rail { constant_speed: even, .. } => even)))),
                    self.keyed("Travel", Some(progress), travel, Unit::new("", 0.01).within(0.0, 1.0), keyed_travel),
                ]);
                rows.extend(points.iter().enumerate().take(32).map(|(n, point)| {
                    self.point(format!("Point {}", n + 1), *point, move |shot, point| {
                        _ = part!(&mut shot.rig, Rig::Rail { points, .. } => points.get_mut(n).map(|place| *place = point));
                    })
                }));
            }
            Rig::Orbit { center, radius, yaw_deg, pitch_deg } => {
                let metres = Unit::new(" m", self.config.position_step).within(0.0, 1e6);
                rows.extend(self.target(
                    "Centre",
                    center,
                    |shot| part!(&mut shot.rig, Rig::Orbit { center, .. } => center),
                ));
                rows.extend([
                    self.keyed(
                        "Radius",
                        Some(radius),
                        0.0,
                        metres,
                        |shot| part!(&mut shot.rig, Rig::Orbit { radius, .. } => radius),
                    ),
                    self.keyed(
                        "Yaw",
                        Some(yaw_deg),
                        0.0,
                        degrees,
                        |shot| part!(&mut shot.rig, Rig::Orbit { yaw_deg, .. } => yaw_deg),
                    ),
                    self.keyed(
                        "Pitch",
                        Some(pitch_deg),
                        0.0,
                        degrees,
                        |shot| part!(&mut shot.rig, Rig::Orbit { pitch_deg, .. } => pitch_deg),
                    ),
                ]);
            }
            Rig::Held { damping } => {
                rows.push(self.optional(
                    "Gimbal",
                    *damping,
                    Unit::new(" /s", 0.1),
                    |shot| part!(&mut shot.rig, Rig::Held { damping } => damping),
                ));
            }
        }
        rows.extend([
            self.keyed("Roll", self.shot.roll_deg.as_ref(), 0.0, degrees, |shot| {
                Some(shot.roll_deg.get_or_insert_default())
            }),
            self.name("Rides on", self.shot.mount.as_deref(), |shot| Some(&mut shot.mount)),
            self.name("Filmed by", self.shot.camera.as_deref(), |shot| Some(&mut shot.camera)),
        ]);
        rows
    }

    fn look(&self) -> Vec<Row> {
        let (look, now) = (&self.shot.look, self.now.clone());
        let at = part!(look, Look::At { .. } => look.clone())
            .unwrap_or_else(|| Look::At { target: now.subject(), damping: None });
        let looks = [
            ("As the rig does", Look::Free),
            ("At a target", at),
            ("The way it moves", Look::Velocity),
        ];
        let offered = &looks[usize::from(matches!(self.shot.rig, Rig::Rail { .. }))..];
        let mut rows = vec![Row::one(
            "Look",
            Cell::choice(look, offered, self.edit(move |shot, look| now.set_look(shot, look))),
        )];
        if let Look::At { target, damping } = look {
            rows.extend(self.target(
                "Look at",
                target,
                |shot| part!(&mut shot.look, Look::At { target, .. } => target),
            ));
            rows.push(self.optional(
                "Damping",
                *damping,
                Unit::new(" /s", 0.1),
                |shot| part!(&mut shot.look, Look::At { damping, .. } => damping),
            ));
        }
        rows
    }

    fn lens(&self) -> Vec<Row> {
        let (lens, local, ease) = (&self.shot.lens, self.local, self.ease);
        let backs = [
            ("None: degrees", None),
            ("Super 35", Some(Filmback::Super35)),
            ("Full frame", Some(Filmback::FullFrame)),
            ("Super 16", Some(Filmback::Super16)),
        ];
        let (label, unit) = zoom_unit(&lens.fov, self.config);
        let names = FOCAL_LENGTHS.map(|mm| format!("{mm} mm"));
        let mut presets = vec![("Choose…", None)];
        presets.extend(names.iter().map(String::as_str).zip(FOCAL_LENGTHS.map(Some)));
        let fit = self.edit(move |shot, mm: Option<f32>| {
            let Some(mm) = mm else { return };
            let filmback = shot.lens.fov.filmback().unwrap_or_default();
            keys::set_filmback(&mut shot.lens.fov, Some(filmback));
            keys::set_value(shot.lens.fov.track_mut(), local, mm, ease);
        });
        let focuses = [
            ("Everything", None),
            (
                "At a distance",
                Some(
                    part!(&lens.focus, Some(focus @ FocusTrack::Distance(_)) => focus.clone())
                        .unwrap_or_default(),
                ),
            ),
            (
                "On a target",
                Some(
                    part!(&lens.focus, Some(focus @ FocusTrack::Target { .. }) => focus.clone())
                        .unwrap_or_else(|| FocusTrack::Target {
                            target: self.now.subject(),
                            offset: 0.0,
                        }),
                ),
            ),
        ];
        let mut rows = vec![
            Row::Heading("Lens".into()),
            self.keyed(label, Some(lens.fov.track()), 45.0, unit, |shot| {
                Some(shot.lens.fov.track_mut())
            }),
            Row::one("Preset", Cell::choice(&None, &presets, fit)),
            Row::one(
                "Filmback",
                Cell::choice(
                    &lens.fov.filmback(),
                    &backs,
                    self.edit(|shot, back| keys::set_filmback(&mut shot.lens.fov, back)),
                ),
            ),
            Row::one(
                "Focus",
                Cell::choice(&lens.focus, &focuses, self.write(|shot| Some(&mut shot.lens.focus))),
            ),
        ];
        let metres = Unit::new(" m", self.config.position_step);
        match &lens.focus {
            None => return rows,
            Some(FocusTrack::Distance(track)) => {
                rows.push(self.keyed(
                    "Distance",
                    Some(track),
                    10.0,
                    metres.within(0.05, 1e6),
                    |shot| part!(&mut shot.lens.focus, Some(FocusTrack::Distance(track)) => track),
                ));
            }
            Some(FocusTrack::Target { target, offset }) => {
                rows.extend(self.target("Focus on", target, |shot| part!(&mut shot.lens.focus, Some(FocusTrack::Target { target, .. }) => target)));
                rows.push(self.number("Beyond it", *offset, metres, |shot| part!(&mut shot.lens.focus, Some(FocusTrack::Target { offset, .. }) => offset)));
            }
        }
        let blurs = [("Soft", DofMode::Gaussian), ("Bokeh", DofMode::Bokeh)];
        rows.extend([
            self.keyed(
                "F-stop",
                lens.aperture_f_stops.as_ref(),
                1.0,
                Unit::new("", 0.1).within(0.1, 128.0),
                |shot| Some(shot.lens.aperture_f_stops.get_or_insert_default()),
            ),
            Row::one(
                "Blur",
                Cell::choice(
                    &lens.dof_mode,
                    &blurs,
                    self.write(|shot| Some(&mut shot.lens.dof_mode)),
                ),
            ),
        ]);
        rows
    }

    fn effects(&self) -> Vec<Row> {
        let (lens, fine, stops) = (&self.shot.lens, Unit::new("", 0.01), Unit::new(" EV", 0.1));
        macro_rules! effect {
            ($label:literal, $field:ident, $unset:expr, $unit:expr) => {
                self.keyed($label, lens.$field.as_ref(), $unset, $unit, |shot| {
                    Some(shot.lens.$field.get_or_insert_default())
                })
            };
        }
        macro_rules! grade {
            ($label:literal, $field:ident, $unset:expr, $unit:expr) => {{
                let track = lens.grading.as_ref().and_then(|grade| grade.$field.as_ref());
                self.keyed($label, track, $unset, $unit, |shot| {
                    Some(shot.lens.grading.get_or_insert_default().$field.get_or_insert_default())
                })
            }};
        }
        let (blur, write) = (
            lens.motion_blur.unwrap_or_default(),
            self.write(|shot| Some(&mut shot.lens.motion_blur)),
        );
        let shutter = move |s: &mut SequenceAsset, degrees: f32| {
            write(
                s,
                (degrees > 0.0)
                    .then_some(MotionBlurSpec { shutter_angle: degrees / 360.0, ..blur }),
            )
        };
        vec![
            Row::Heading("Effects".into()),
            effect!("Exposure", exposure_ev100, bevy::camera::Exposure::default().ev100, stops),
            effect!("Vignette", vignette, 0.0, fine.within(0.0, 1.0)),
            effect!("Distortion", distortion, 0.0, fine),
            effect!("Aberration", aberration, 0.0, Unit::new("", 0.002).within(0.0, 1.0)),
            Row::one(
                "Shutter",
                Cell::number(
                    lens.motion_blur.map_or(0.0, |blur| blur.shutter_angle * 360.0),
                    Unit::new("°", 5.0).within(0.0, 720.0),
                    shutter,
                ),
            ),
            grade!("Brighten", exposure, 0.0, stops),
            grade!("Temperature", temperature, 0.0, fine),
            grade!("Tint", tint, 0.0, fine),
            grade!("Saturation", saturation, 1.0, fine.within(0.0, 10.0)),
        ]
    }

    fn shake(&self) -> Vec<Row> {
        let handheld =
            || Shake { amplitude_deg: 0.5, frequency_hz: 0.7, pos_amplitude: 0.01, ..default() };
        let switch = Cell::toggle(
            self.shot.shake.is_some(),
            self.edit(move |shot, is_on: bool| shot.shake = is_on.then(handheld)),
        );
        let mut rows = vec![Row::Heading("Shake".into()), Row::one("Handheld", switch)];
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
            Row::one(
                "Seed",
                Cell::number(shake.seed as f32, Unit::new("", 1.0).within(0.0, 1e6), reseed),
            ),
        ]);
        rows
    }
}

/// What a lens's keys are called, and their unit.
pub fn zoom_unit(lens: &FovSpec, config: &DirectorsCutConfig) -> (&'static str, Unit) {
    match lens.filmback() {
        Some(_) => ("Focal length", Unit::new(" mm", config.fov_step_deg).within(1.0, 2000.0)),
        None => ("Field of view", Unit::new("°", config.fov_step_deg).within(1.0, 179.0)),
    }
}

/// A rail's travel. If it has no keys it gets those of its even run, or one new key would stop it dead.
fn keyed_travel(shot: &mut Shot) -> Option<&mut ScalarTrack> {
    let even_run = [ScalarKey::at(0.0, 0.0), ScalarKey::at(shot.source_length(), 1.0)];
    let progress = part!(&mut shot.rig, Rig::Rail { progress, .. } => progress)?;
    if progress.keys.is_empty() {
        *progress = even_run.into();
    }
    Some(progress)
}
