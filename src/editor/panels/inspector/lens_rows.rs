//! The inspector's rows for a shot's lens and its effects.

use bevy::prelude::*;

use super::{
    rows::Row,
    shot_rows::{ShotRows, part, zoom_unit},
};
use crate::{
    editor::{
        authoring::{Edit, keys},
        panels::{
            actions::pickers::pick_subject,
            shared::{Editor, units::Unit},
        },
    },
    sequence::*,
};

const FOCAL_LENGTHS: [f32; 6] = [14.0, 24.0, 35.0, 50.0, 85.0, 135.0];

impl ShotRows<'_> {
    pub(super) fn lens(&self) -> Vec<Row> {
        let (lens, local, ease) = (&self.shot.lens, self.local, self.ease);
        let sensor_height_mm = lens.fov.filmback().unwrap_or_default().sensor_height_mm();
        let backs = [
            ("None: degrees", LensUnit::Degrees),
            ("Super 35", LensUnit::Millimetres(Filmback::Super35)),
            ("Full frame", LensUnit::Millimetres(Filmback::FullFrame)),
            ("Super 16", LensUnit::Millimetres(Filmback::Super16)),
            ("Orthographic", LensUnit::Height),
            ("Custom", LensUnit::Millimetres(Filmback::Custom { sensor_height_mm })),
        ];
        let (label, unit) = zoom_unit(&lens.fov, self.config);
        let names = FOCAL_LENGTHS.map(|mm| format!("{mm} mm"));
        let mut presets = vec![("Choose…", None)];
        presets.extend(names.iter().map(String::as_str).zip(FOCAL_LENGTHS.map(Some)));
        let fit = self.edit(move |shot, mm: Option<f32>| {
            let Some(mm) = mm else { return };
            let filmback = shot.lens.fov.filmback().unwrap_or_default();
            keys::set_unit(&mut shot.lens.fov, LensUnit::Millimetres(filmback));
            keys::set_value(shot.lens.fov.track_mut(), local, mm, ease);
        });
        let (mut at_distance, mut on_target) =
            (FocusTrack::default(), FocusTrack::Target { target: self.now.subject(), offset: 0.0 });
        match &lens.focus {
            Some(focus @ FocusTrack::Distance(_)) => at_distance = focus.clone(),
            Some(focus @ FocusTrack::Target { .. }) => on_target = focus.clone(),
            None => {}
        }
        let focuses = [
            ("Everything", None),
            ("At a distance", Some(at_distance)),
            ("On a target", Some(on_target)),
        ];
        let mut rows = vec![
            Row::Heading("Lens".into()),
            self.keyed(label, Some(lens.fov.track()), 45.0, unit, |shot| {
                Some(shot.lens.fov.track_mut())
            }),
            Row::choice("Preset", &None, &presets, fit),
            Row::choice(
                "Filmback",
                &lens.fov.unit(),
                &backs,
                self.edit(|shot, unit| keys::set_unit(&mut shot.lens.fov, unit)),
            ),
        ];
        if let Some(Filmback::Custom { sensor_height_mm }) = lens.fov.filmback() {
            rows.push(self.number("Sensor height", sensor_height_mm, Unit::new(" mm", 0.1).within(0.5, 500.0), |shot| {
        part!(&mut shot.lens.fov, FovSpec::FocalLengthMm { filmback: Filmback::Custom { sensor_height_mm }, .. } => sensor_height_mm)
    }));
        }
        let index = self.index;
        rows.extend([
            Row::choice(
                "Focus",
                &lens.focus,
                &focuses,
                self.write(|shot| Some(&mut shot.lens.focus)),
            ),
            Row::command("Pull focus", "Key an entity…", move |editor| pull_focus(editor, index)),
        ]);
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
            Row::choice(
                "Blur",
                &lens.dof_mode,
                &blurs,
                self.write(|shot| Some(&mut shot.lens.dof_mode)),
            ),
        ]);
        rows
    }

    pub(super) fn effects(&self) -> Vec<Row> {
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
        let shutter = move |s: &SequenceAsset, degrees: f32| {
            write(
                s,
                (degrees > 0.0)
                    .then_some(MotionBlurSpec { shutter_angle: degrees / 360.0, ..blur }),
            )
        };
        let resample = self.edit(|shot, count: f32| {
            _ = shot.lens.motion_blur.as_mut().map(|blur| blur.samples = count as u32)
        });
        let samples = lens.motion_blur.map(|blur| {
            Row::number(
                "Blur samples",
                blur.samples as f32,
                Unit::new("", 1.0).within(1.0, 256.0),
                resample,
            )
        });
        let rows = [
            Row::Heading("Effects".into()),
            effect!("Exposure", exposure_ev100, bevy::camera::Exposure::default().ev100, stops),
            effect!("Vignette", vignette, 0.0, fine.within(0.0, 1.0)),
            effect!("Distortion", distortion, 0.0, fine),
            effect!("Aberration", aberration, 0.0, Unit::new("", 0.002).within(0.0, 1.0)),
            Row::number(
                "Shutter",
                lens.motion_blur.map_or(0.0, |blur| blur.shutter_angle * 360.0),
                Unit::new("°", 5.0).within(0.0, 720.0),
                shutter,
            ),
        ];
        let grade = [
            grade!("Brighten", exposure, 0.0, stops),
            grade!("Temperature", temperature, 0.0, fine),
            grade!("Tint", tint, 0.0, fine),
            grade!("Saturation", saturation, 1.0, fine.within(0.0, 10.0)),
        ];
        rows.into_iter().chain(samples).chain(grade).collect()
    }
}

/// Keys a shot's focus, at the playhead, on an entity.
fn pull_focus(editor: &mut Editor, index: usize) {
    pick_subject(editor, "Focus on whom?", move |editor, subject| {
        let Some(mut shot) = editor.sequence().shots.get(index).cloned() else { return };
        let (t, ease) = (editor.now(), editor.viewfinder.capture_ease);
        editor.in_preview(|ctx| {
            let eye =
                |t| editor.session.baked().steady_view(index, t, ctx).unwrap_or_default().position;
            // The pull starts from whatever was being kept sharp.
            if let Some(FocusTrack::Target { target, offset }) = &shot.lens.focus
                && let Some(sharp) = ctx.locate(target)
            {
                let (first, metres) = (shot.in_point(), eye(shot.start).distance(sharp) + offset);
                keys::key_focus(&mut shot, first, metres, ease);
            }
            let local = shot.local_time(t);
            keys::key_focus(&mut shot, local, eye(t).distance(subject.point(0.7)), ease);
        });
        editor.apply_named("Pull focus", Edit::SetShot { index, shot: shot.into() });
    });
}
