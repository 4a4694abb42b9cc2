//! Ready-made shots of an entity, such as a close-up or a crane move, framed from its size and the way that it faces.
//!
//! Each function gives an ordinary [`Shot`] of `secs` seconds that starts at 0. They know nothing of the level:
//! a [`Cinematographer`](crate::cinematography::Cinematographer) places the same recipes where it lets them see.
//!
//! ```
//! use bevy::{math::bounding::Aabb3d, prelude::*};
//! use bevy_director::{prelude::*, recipes::{self, Subject}};
//!
//! // In a game: `Subject::of(world, entity)`.
//! let body = Aabb3d::new(Vec3::Y * 0.9, Vec3::new(0.3, 0.9, 0.2));
//! let hero = Subject::new(Isometry3d::IDENTITY, body).named("hero");
//! let shots = vec![recipes::crane_down(&hero, 4.0), Shot { start: 4.0, ..recipes::close_up(&hero, 2.0) }];
//! bevy_director::eval::bake(&SequenceAsset { shots, ..default() })?;
//! # Ok::<(), bevy_director::eval::BakeError>(())
//! ```

mod orthographic;
mod subject;

pub use subject::Subject;

use bevy::prelude::*;

use crate::{character::Proportions, sequence::*};

/// The width over height that a wide subject is fitted into.
const ASPECT: f32 = 16.0 / 9.0;

/// The recipes by name, for menus.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{prelude::*, recipes::*};
/// fn close_up_of(world: &World, entity: Entity) -> Option<Shot> {
///     Some(Recipe::CloseUp.shot(&Subject::of(world, entity)?, None, 3.0))
/// }
/// ```
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Recipe {
    /// See [`establishing`].
    Establishing,
    /// See [`wide`].
    Wide,
    /// See [`medium`].
    Medium,
    /// See [`close_up`].
    CloseUp,
    /// See [`over_the_shoulder`].
    OverTheShoulder,
    /// See [`two_shot`].
    TwoShot,
    /// See [`dolly_in`].
    DollyIn,
    /// See [`crane_down`].
    CraneDown,
    /// See [`orbit`].
    Orbit,
    /// See [`follow`].
    Follow,
    /// See [`fly_in`].
    FlyIn,
}

impl Recipe {
    /// Every recipe.
    pub const ALL: &[Self] = &[
        Self::Establishing,
        Self::Wide,
        Self::Medium,
        Self::CloseUp,
        Self::OverTheShoulder,
        Self::TwoShot,
        Self::DollyIn,
        Self::CraneDown,
        Self::Orbit,
        Self::Follow,
        Self::FlyIn,
    ];

    /// What a film-maker calls it. Its shots carry this name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Establishing => "Establishing",
            Self::Wide => "Wide",
            Self::Medium => "Medium",
            Self::CloseUp => "Close-up",
            Self::OverTheShoulder => "Over the shoulder",
            Self::TwoShot => "Two-shot",
            Self::DollyIn => "Dolly in",
            Self::CraneDown => "Crane down",
            Self::Orbit => "Orbit",
            Self::Follow => "Follow",
            Self::FlyIn => "Fly in",
        }
    }

    /// Whether it frames a second subject.
    pub fn takes_two(self) -> bool {
        matches!(self, Self::OverTheShoulder | Self::TwoShot)
    }

    /// Whether its camera travels even when its subject stands still.
    pub(crate) fn moves(self) -> bool {
        matches!(
            self,
            Self::Establishing | Self::DollyIn | Self::CraneDown | Self::Orbit | Self::FlyIn
        )
    }

    /// One that takes two subjects is a medium shot when there is no second.
    pub(crate) fn or_medium(self, is_alone: bool) -> Self {
        if self.takes_two() && is_alone { Self::Medium } else { self }
    }

    /// `shot` under this name, aimed at `target` through a lens of `mm`.
    pub(crate) fn aimed(self, shot: Shot, target: TargetRef, mm: f32) -> Shot {
        let fov = FovSpec::FocalLengthMm { track: ScalarTrack::constant(mm), filmback: default() };
        Shot { name: Some(self.name().into()), ..shot }
            .look(Look::At { target, damping: None })
            .lens(Lens { fov, ..default() })
    }

    /// The shot. One that takes two subjects and has no `other` is a [`medium`] shot.
    pub fn shot(self, subject: &Subject, other: Option<&Subject>, secs: f32) -> Shot {
        match (self, other) {
            (Self::Establishing, _) => establishing(subject, secs),
            (Self::Wide, _) => wide(subject, secs),
            (Self::OverTheShoulder, Some(other)) => over_the_shoulder(subject, other, secs),
            (Self::TwoShot, Some(other)) => two_shot(subject, other, secs),
            (Self::Medium | Self::OverTheShoulder | Self::TwoShot, _) => medium(subject, secs),
            (Self::CloseUp, _) => close_up(subject, secs),
            (Self::DollyIn, _) => dolly_in(subject, secs),
            (Self::CraneDown, _) => crane_down(subject, secs),
            (Self::Orbit, _) => orbit(subject, secs),
            (Self::Follow, _) => follow(subject, secs),
            (Self::FlyIn, _) => fly_in(subject, secs),
        }
    }
}

/// To the millimetre, so that the file stays readable.
pub(crate) fn rounded(point: Vec3) -> Vec3 {
    (point * 1e3).round() / 1e3
}

/// The same for one number.
pub(crate) fn rounded_number(value: f32) -> f32 {
    (value * 1e3).round() / 1e3
}

/// From a subject to a camera that is so many radians round from +Z, and degrees above.
pub(crate) fn outward(round: f32, above_deg: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, round, -above_deg.to_radians(), 0.0)
}

/// An eased push along a rail through `points`.
pub(crate) fn rail(points: [Vec3; 3], secs: f32) -> Rig {
    let progress =
        [ScalarKey::at(0.0, 0.0).ease(EaseFunction::SmoothStep), ScalarKey::at(secs, 1.0)].into();
    Rig::Rail { points: points.into(), kind: RailKind::CatmullRom, constant_speed: true, progress }
}

/// Keeps `target` sharp, and lets all else go soft.
pub(crate) fn focused(mut shot: Shot, target: TargetRef) -> Shot {
    shot.lens.focus = Some(FocusTrack::Target { target, offset: 0.0 });
    shot.lens.aperture_f_stops = Some(ScalarTrack::constant(2.0));
    shot
}

/// Metres from which a lens of `mm` sees a picture `height` metres high.
fn distance(mm: f32, height: f32) -> f32 {
    height * mm / Filmback::Super35.sensor_height_mm()
}

/// A lens on a subject.
struct Setup<'a> {
    subject: &'a Subject,
    recipe: Recipe,
    mm: f32,
    /// What it aims at, from 0 at the subject's foot to 1 at its top.
    level: f32,
}

impl Setup<'_> {
    /// Metres from which the picture is `sizes` subjects high. It is never inside the subject.
    fn range(&self, sizes: f32) -> f32 {
        distance(self.mm, self.subject.picture(sizes)).max(self.subject.reach() * 1.5)
    }

    /// The place at that range, so many degrees round from the subject's front and above it.
    fn place(&self, sizes: f32, round: f32, above: f32) -> Vec3 {
        let turn = outward(self.subject.heading() + round.to_radians(), self.subject.above(above));
        rounded(self.subject.point(self.level) + turn * Vec3::Z * self.range(sizes))
    }

    fn target(&self) -> TargetRef {
        self.subject.target(self.level)
    }

    fn shot(&self, secs: f32, rig: Rig) -> Shot {
        self.recipe.aimed(Shot::new(0.0, usable_length(secs), rig), self.target(), self.mm)
    }

    /// A shot that eases through one place, or from one to another.
    fn keyed(&self, secs: f32, places: &[Vec3]) -> Shot {
        let key =
            |(place, time): (&Vec3, f32)| Key::at(time).pos(*place).ease(EaseFunction::SmoothStep);
        let keys = places.iter().zip([0.0, usable_length(secs)]).map(key).collect();
        self.shot(secs, Rig::Keys { keys, interp: KeyInterp::Eased })
    }
}

/// The subject small in its surroundings, from high up, drifting round it. 24 mm.
pub fn establishing(subject: &Subject, secs: f32) -> Shot {
    let setup = Setup { subject, recipe: Recipe::Establishing, mm: 24.0, level: 0.5 };
    setup.keyed(secs, &[setup.place(6.0, 40.0, 28.0), setup.place(5.5, 28.0, 24.0)])
}

/// The whole subject, with room around it. 24 mm.
pub fn wide(subject: &Subject, secs: f32) -> Shot {
    let setup = Setup { subject, recipe: Recipe::Wide, mm: 24.0, level: 0.55 };
    setup.keyed(secs, &[setup.place(1.8, 30.0, 6.0)])
}

/// From the waist up. 50 mm.
pub fn medium(subject: &Subject, secs: f32) -> Shot {
    let level = subject.aim_level(0.62).unwrap_or(0.77);
    let setup = Setup { subject, recipe: Recipe::Medium, mm: 50.0, level };
    setup.keyed(secs, &[setup.place(0.62, 25.0, 3.0)])
}

/// Head and shoulders, against a soft background. 85 mm.
pub fn close_up(subject: &Subject, secs: f32) -> Shot {
    let of_somebody = subject.aim_level(Proportions::CLOSE_UP).zip(Some(Proportions::CLOSE_UP));
    let (level, size) = of_somebody.unwrap_or((0.88, 0.32));
    let setup = Setup { subject, recipe: Recipe::CloseUp, mm: 85.0, level };
    focused(setup.keyed(secs, &[setup.place(size, 18.0, 0.0)]), setup.target())
}

/// The level direction from one subject to another, or else the way that the first faces.
fn line_between(from: &Subject, to: &Subject) -> Vec3 {
    (to.point(0.0) - from.point(0.0))
        .with_y(0.0)
        .normalize_or(Quat::from_rotation_y(from.heading()) * Vec3::Z)
}

/// `subject`, seen past the right shoulder of `near`. 50 mm.
pub fn over_the_shoulder(subject: &Subject, near: &Subject, secs: f32) -> Shot {
    let level = subject.aim_level(0.62).unwrap_or(0.82);
    let setup = Setup { subject, recipe: Recipe::OverTheShoulder, mm: 50.0, level };
    let (ahead, back) = (line_between(near, subject), near.size() * 0.85 + near.reach());
    // As far to the side as leaves the near head at the edge of the picture, however far apart they are.
    let apart = near.eyes().distance(subject.eyes()).max(near.size() / 2.0);
    let aside = (0.22 * back + near.head_reach()) * (back + apart) / apart;
    let place = near.eyes() - ahead * back + ahead.cross(Vec3::Y) * aside;
    focused(setup.keyed(secs, &[rounded(place)]), setup.target())
}

/// Both subjects, from the side that `subject` faces. 35 mm.
pub fn two_shot(subject: &Subject, other: &Subject, secs: f32) -> Shot {
    let setup = Setup { subject, recipe: Recipe::TwoShot, mm: 35.0, level: 0.55 };
    let [a, b] = [subject, other].map(|subject| subject.point(setup.level));
    let (reach, middle) = (subject.reach().max(other.reach()), a.midpoint(b));
    let height = (subject.size().max(other.size()) + (a.y - b.y).abs())
        .max((a.distance(b) + 2.0 * reach) / ASPECT);
    let side = line_between(subject, other).cross(Vec3::Y);
    let side = side * side.dot(Quat::from_rotation_y(subject.heading()) * Vec3::Z).signum();
    let place = middle + side * (distance(setup.mm, height * 1.4) + reach) + Vec3::Y * height * 0.2;
    setup
        .keyed(secs, &[rounded(place)])
        .look(Look::At { target: TargetRef::Point(rounded(middle)), damping: None })
}

/// A push along a rail, from a wide shot to a medium one. 35 mm.
pub fn dolly_in(subject: &Subject, secs: f32) -> Shot {
    let level = subject.aim_level(0.8).unwrap_or(0.72);
    let setup = Setup { subject, recipe: Recipe::DollyIn, mm: 35.0, level };
    let points =
        [setup.place(1.9, 24.0, 3.0), setup.place(1.3, 19.0, 3.0), setup.place(0.75, 10.0, 3.0)];
    setup.shot(secs, rail(points, usable_length(secs)))
}

/// From high above, down to the subject's own level. 24 mm.
pub fn crane_down(subject: &Subject, secs: f32) -> Shot {
    let setup = Setup { subject, recipe: Recipe::CraneDown, mm: 24.0, level: 0.6 };
    setup.keyed(secs, &[setup.place(4.5, 30.0, 55.0), setup.place(1.7, 15.0, 5.0)])
}

/// From far off in the sky, toward the subject. 24 mm.
pub fn fly_in(subject: &Subject, secs: f32) -> Shot {
    let setup = Setup { subject, recipe: Recipe::FlyIn, mm: 24.0, level: 0.5 };
    setup.keyed(secs, &[setup.place(10.0, 75.0, 42.0), setup.place(4.0, 45.0, 24.0)])
}

/// A third of a circle round the subject's front. 35 mm.
pub fn orbit(subject: &Subject, secs: f32) -> Shot {
    let setup = Setup { subject, recipe: Recipe::Orbit, mm: 35.0, level: 0.6 };
    let front = subject.heading().to_degrees().round();
    let secs = usable_length(secs);
    let rig = Rig::Orbit {
        center: setup.target(),
        radius: ScalarTrack::constant(rounded_number(setup.range(1.6))),
        yaw_deg: [ScalarKey::at(0.0, front - 60.0), ScalarKey::at(secs, front + 60.0)].into(),
        pitch_deg: ScalarTrack::constant(subject.above(12.0)),
    };
    setup.shot(secs, rig).look(Look::Free)
}

/// From behind, riding along with the subject. 35 mm.
pub fn follow(subject: &Subject, secs: f32) -> Shot {
    let setup = Setup { subject, recipe: Recipe::Follow, mm: 35.0, level: 0.7 };
    let place = setup.place(1.7, 168.0, 14.0);
    match subject.name() {
        Some(name) => setup.keyed(secs, &[rounded(subject.pose().inverse() * place)]).mount(name),
        None => setup.keyed(secs, &[place]),
    }
}
