//! An entity as something to film.

use std::f32::consts::FRAC_PI_2;

use bevy::{
    math::{Affine3A, bounding::BoundingVolume},
    prelude::*,
};

use super::blocking::Blocking;
use crate::{
    base::hierarchy::isometry,
    character::{Physique, Proportions},
    set::EntityId,
};

/// Metres. Somebody with no mesh is taken to be this tall.
const USUAL_HEIGHT: f32 = 1.75;

/// The cosine of the angle that a head turns at most.
pub(super) const NECK: f32 = 0.3;

/// Places are in the world, and lengths are metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub id: EntityId,
    pub pose: Isometry3d,
    /// On the floor, under its face.
    pub foot: Vec3,
    /// The eyes of a person, or the middle of a thing.
    pub face: Vec3,
    /// Level, and a metre long.
    pub front: Vec3,
    /// Where its face points, and a metre long. A gaze turns that, also up and down.
    pub look: Vec3,
    /// From its chin to its crown, and a metre long. It is level for one who lies.
    pub up: Vec3,
    /// How much lower its pose has its face than it is as it stands.
    pub sunk: f32,
    /// As it stands.
    pub height: f32,
    /// From its upright axis to its farthest side.
    pub radius: f32,
    pub is_person: bool,
    pub has_mesh: bool,
    /// Of somebody whose model has been measured, with the way from the world to the space of its [`Physique`].
    pub measured: Option<(Proportions, Affine3A)>,
}

impl Body {
    pub fn is_lying(&self) -> bool {
        self.up.y < 0.5
    }

    /// The level way that its face has if it attends to `way`. It cannot look behind itself, nor turn while it lies.
    pub fn face_toward(&self, way: Vec3) -> Vec3 {
        let way = way.with_y(0.0).normalize_or(self.front);
        match () {
            _ if self.is_lying() => self.front,
            _ if way.dot(self.front) > NECK || !self.is_person => way,
            _ => self.look.with_y(0.0).normalize_or(self.front),
        }
    }

    /// The cosine of the angle from `ahead` at which `eye` sees the front of its face, which on a big head is far from the middle.
    pub fn frontality(&self, ahead: Vec3, eye: Vec3) -> f32 {
        if self.is_lying() {
            return (1.5 * (eye - self.face).normalize_or_zero().y).min(1.0);
        }
        let (ahead, [level, nod]) =
            (self.face_toward(ahead), [self.look.xz().length(), self.look.y]);
        let skin = self.face + (ahead * level + Vec3::Y * nod) * self.proportions().head_half_depth;
        let way = (eye - skin) / eye.xz().distance(skin.xz()).max(1e-6);
        (way.dot(ahead) * level + way.y * nod).clamp(-1.0, 1.0)
    }

    /// Metres by which the front of its face is above the middle of its head, in the picture of a camera turned by `turn`.
    ///
    /// It is 0 for a head that nods, whose crown would leave the picture if the camera followed its face any farther.
    pub fn face_lift(&self, turn: Quat) -> f32 {
        let depth = if self.look.y.abs() < 0.2 { self.proportions().head_half_depth } else { 0.0 };
        depth * self.look.dot(turn * Vec3::Y)
    }

    /// Metres from its eyes to `point`, along the axes of its head, in which that faces -Z.
    pub fn in_head(&self, point: Vec3) -> Vec3 {
        let right = self.look.cross(self.up).normalize_or_zero();
        Vec3::from([right, self.up, right.cross(self.up)].map(|axis| axis.dot(point - self.face)))
    }

    /// A way along its own axes, in which it faces -Z, as one in the world.
    pub fn in_world(&self, way: Vec3) -> Vec3 {
        self.front.cross(Vec3::Y) * way.x + Vec3::Y * way.y - self.front * way.z
    }

    pub fn moved_by(self, way: Vec3) -> Self {
        let pose = Isometry3d::new(Vec3::from(self.pose.translation) + way, self.pose.rotation);
        Self { pose, foot: self.foot + way, face: self.face + way, ..self }
    }

    /// In a pose that has taken its eyes by `shift`, along its own axes. All of it goes along, and tips over if it is that low.
    fn posed(self, shift: Vec3) -> Self {
        let (way, own) = (self.in_world(shift), self.proportions());
        let (face, foot) = (self.face + way, self.foot + way.with_y(0.0));
        let axis = Vec3::Y.cross(way).normalize_or(self.front.cross(Vec3::Y));
        let tilt = Quat::from_axis_angle(axis, own.flatness(-shift.y) * FRAC_PI_2);
        let change = Affine3A::from_rotation_translation(tilt, face - tilt * self.face);
        let measured = self.measured.map(|(own, to_own)| (own, to_own * change.inverse()));
        let posed = Self { face, foot, up: tilt * Vec3::Y, sunk: -shift.y, measured, ..self };
        Self { look: if posed.is_lying() { Vec3::Y } else { self.look }, ..posed }
    }

    /// As [`Proportions::eye_line`], in the pose that it has.
    pub fn eye_line(&self, picture: f32) -> f32 {
        self.proportions().sunk_eye_line(picture, self.sunk)
    }

    /// The height of a picture that holds all of it.
    pub fn size(&self) -> f32 {
        if self.is_person { self.height } else { self.height.max(self.radius * 1.1) }
    }

    pub fn proportions(&self) -> Proportions {
        self.measured.map_or_else(|| Proportions::usual(self.height), |(own, _)| own)
    }

    /// As [`Proportions::picture`].
    pub fn picture(&self, size: f32) -> f32 {
        self.measured.map_or(size * self.size(), |(own, _)| own.picture(size))
    }

    /// As [`Proportions::size_of`].
    #[cfg_attr(not(feature = "draft"), allow(dead_code))]
    pub fn size_of(&self, picture: f32) -> f32 {
        self.measured.map_or(picture / self.size(), |(own, _)| own.size_of(picture))
    }

    pub fn is_building(&self) -> bool {
        !self.is_person && self.height > 2.0 * USUAL_HEIGHT
    }

    pub fn top(&self) -> Vec3 {
        self.foot + Vec3::Y * (self.height - self.sunk)
    }

    /// The point of its head that is `metres` above its soles as it stands.
    pub fn head_at(&self, metres: f32) -> Vec3 {
        self.face + self.up * (metres - self.proportions().eyes)
    }
}

impl Blocking<'_> {
    pub(super) fn physique(&self, id: EntityId) -> Option<&Physique> {
        self.set.entity(id).character.as_ref()?.physique.as_ref()
    }

    /// Whether the segment comes within `margin` of `body`. One that was not measured is a column.
    pub(super) fn meets(&self, body: &Body, from: Vec3, to: Vec3, margin: f32) -> bool {
        if let Some((_, to_own)) = &body.measured
            && let Some(physique) = self.physique(body.id)
        {
            let [from, to] = [from, to].map(|point| to_own.transform_point3(point));
            let margin = margin * physique.height() / body.height;
            return [&physique.outline]
                .into_iter()
                .chain(&physique.held)
                .any(|it| it.is_met(from, to, margin));
        }
        let way = (to - from).xz();
        let share = (body.foot - from).xz().dot(way) / way.length_squared().max(1e-9);
        let nearest = from.lerp(to, share.clamp(0.0, 1.0)) - body.foot;
        nearest.xz().length() < body.radius + margin
            && (0.0..body.height + margin).contains(&nearest.y)
    }

    pub fn body(&self, id: EntityId, t: f32) -> Body {
        self.gazing(self.body_looking_ahead(id, t), t)
    }

    pub(super) fn body_looking_ahead(&self, id: EntityId, t: f32) -> Body {
        let (entity, transform) = (self.set.entity(id), self.transform(id, t));
        let pose = isometry(transform);
        let is_figure =
            entity.is_character || entity.is_somebody() || self.figures.binary_search(&id).is_ok();
        let front = transform.affine().transform_vector3(entity.stance * Vec3::NEG_Z);
        let front = front.with_y(0.0).normalize_or(Vec3::NEG_Z);

        let to_world = transform.affine() * Affine3A::from_quat(entity.stance);
        let scale = Vec3::from(Vec3::AXES.map(|axis| to_world.transform_vector3(axis).length()));
        let is_upright = to_world.matrix3.y_axis.y > 0.7 * scale.y && scale.min_element() > 1e-6;
        if let Some(physique) = self.physique(id).filter(|_| is_figure && is_upright) {
            let own = Proportions::of(physique, scale);
            let foot = Vec3::ZERO.max(physique.min).min(physique.max).with_y(physique.min.y);
            let standing = Body {
                id,
                pose,
                foot: to_world.transform_point3(foot),
                face: to_world.transform_point3(physique.head.eyes),
                front,
                look: front,
                up: Vec3::Y,
                sunk: 0.0,
                height: own.top,
                radius: physique.radius * scale.x,
                is_person: true,
                has_mesh: true,
                measured: Some((own, to_world.inverse())),
            };
            return self.eye_shift(id, t, scale).map_or(standing, |shift| standing.posed(shift));
        }

        let bounds = entity.bounds.filter(|_| entity.size().max_element() > 1e-3);
        let (middle, half) = match bounds {
            Some(bounds) => {
                let axes = Mat3::from_quat(pose.rotation).abs();
                let (upright, own) = (axes.y_axis.y > 0.99, Vec3::from(bounds.half_size()));
                (pose * Vec3::from(bounds.center()), if upright { own } else { axes * own })
            }
            None if is_figure => {
                let lift = USUAL_HEIGHT / 2.0 - entity.figure.origin_height.unwrap_or(0.0);
                (
                    Vec3::from(pose.translation) + Vec3::Y * lift,
                    Vec3::new(0.2, USUAL_HEIGHT / 2.0, 0.15),
                )
            }
            None => (pose.translation.into(), Vec3::splat(0.5)),
        };
        let (foot, height) = (middle - Vec3::Y * half.y, (2.0 * half.y).max(1e-3));
        let is_slim = half.y > 1.4 * half.x.max(half.z) && height < 1.5 * USUAL_HEIGHT;
        let is_person = is_figure || is_slim;
        let face =
            if is_person { foot + Vec3::Y * Proportions::usual(height).eyes } else { middle };
        let (radius, has_mesh) = (half.xz().length(), bounds.is_some());
        Body {
            id,
            pose,
            foot,
            face,
            front,
            look: front,
            up: Vec3::Y,
            sunk: 0.0,
            height,
            radius,
            is_person,
            has_mesh,
            measured: None,
        }
    }
}
