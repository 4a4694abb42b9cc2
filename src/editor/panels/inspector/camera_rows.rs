//! The inspector's rows for a shot's rig and look.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    rows::{Cell, Row},
    shot_rows::{ShotRows, part},
};
use crate::{
    editor::{
        authoring::rigs::{self, RigKind},
        panels::shared::{catalog::List, units::Unit},
    },
    sequence::*,
};

/// Points of a rail that get rows. A longer one was not made by hand.
const LISTED_POINTS: usize = 64;

impl ShotRows<'_> {
    pub(super) fn rig(&self) -> Vec<Row> {
        let kinds = [
            ("Keys", RigKind::Keys),
            ("Rail", RigKind::Rail),
            ("Orbit", RigKind::Orbit),
            ("Held", RigKind::Held),
        ];
        let (now, degrees) = (self.now.clone(), Unit::new("°", self.config.angle_step_deg));
        let convert = self.edit(move |shot, kind| now.convert(shot, kind));
        let kind = Row::choice("Rig", &RigKind::of(&self.shot.rig), &kinds, convert);
        let mut rows = vec![Row::Heading("Camera".into()), kind];
        match &self.shot.rig {
            Rig::Keys { keys, interp } => {
                let paths = [
                    ("Straight", KeyInterp::Eased),
                    ("Curved", KeyInterp::Centripetal),
                    ("Uniform spline", KeyInterp::CatmullRom),
                ];
                let set =
                    self.write(|shot| part!(&mut shot.rig, Rig::Keys { interp, .. } => interp));
                rows.extend((keys.len() > 1).then(|| Row::choice("Path", interp, &paths, set)));
            }
            Rig::Rail { points, kind, constant_speed, progress } => {
                let splines = [
                    ("Through its points", RailKind::Centripetal),
                    ("Near its points", RailKind::BSpline),
                    ("Uniform spline", RailKind::CatmullRom),
                ];
                let travel = self.local / self.shot.source_length().max(f32::EPSILON);
                rows.extend([
                    Row::choice("Path", kind, &splines, self.edit(rigs::set_rail_kind)),
                    Row::toggle("Even speed", *constant_speed, self.write(|shot| part!(&mut shot.rig, Rig::Rail { constant_speed: even, .. } => even))),
                    self.keyed("Travel", Some(progress), travel, Unit::new("", 0.01).within(0.0, 1.0), keyed_travel),
                ]);
                rows.extend(self.rail_points(points, *kind));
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
            self.name("Rides on", self.shot.mount.as_deref(), List::Entities, |shot| {
                Some(&mut shot.mount)
            }),
            self.name("Filmed by", self.shot.camera.as_deref(), List::Cameras, |shot| {
                Some(&mut shot.camera)
            }),
        ]);
        rows
    }

    pub(super) fn look(&self) -> Vec<Row> {
        let (look, now) = (&self.shot.look, self.now.clone());
        let at = part!(look, Look::At { .. } => look.clone())
            .unwrap_or_else(|| Look::At { target: now.subject(), damping: None });
        let looks = [
            ("As the rig does", Look::Free),
            ("At a target", at),
            ("The way it moves", Look::Velocity),
        ];
        let offered = &looks[usize::from(matches!(self.shot.rig, Rig::Rail { .. }))..];
        let mut rows = vec![Row::choice(
            "Look",
            look,
            offered,
            self.edit(move |shot, look| now.set_look(shot, look)),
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
            rows.push(self.keyed(
                "Lead",
                self.shot.lead_deg.as_ref(),
                0.0,
                Unit::new("°", 0.5),
                |shot| Some(shot.lead_deg.get_or_insert_default()),
            ));
        }
        rows
    }

    fn rail_points(&self, points: &[Vec3], kind: RailKind) -> Vec<Row> {
        let button = |label, change: Box<dyn Fn(&mut Vec<Vec3>) + Send + Sync>| {
            let run = self.edit(move |shot, ()| {
                _ = part!(&mut shot.rig, Rig::Rail { points, .. } => change(points))
            });
            Cell::Button { label, run: Arc::new(run) }
        };
        let mut rows = Vec::new();
        for (n, &point) in points.iter().enumerate().take(LISTED_POINTS) {
            // A new point lies halfway to the next, or runs on beyond the last.
            let added = points
                .get(n + 1)
                .map_or(point * 2.0 - points[n.saturating_sub(1)], |next| point.midpoint(*next));
            let put = move |shot: &mut Shot, point| _ = part!(&mut shot.rig, Rig::Rail { points, .. } => points.get_mut(n).map(|place| *place = point));
            let Row::Cells(label, mut cells) = self.point(format!("Point {}", n + 1), point, put)
            else {
                continue;
            };
            cells.push(button(
                "+",
                Box::new(move |points| points.insert((n + 1).min(points.len()), added)),
            ));
            if points.len() > kind.fewest_points() {
                cells.push(button(
                    "−",
                    Box::new(move |points| _ = (n < points.len()).then(|| points.remove(n))),
                ));
            }
            rows.push(Row::Cells(label, cells));
        }
        rows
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
