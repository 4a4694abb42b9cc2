//! Where somebody sits on a seat, which way he faces, and where he stands before.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;

use super::{Sit, seat::Surface};
use crate::{
    base::hierarchy::rotation_of,
    character::{anatomy::Anatomy, figure::level_angle},
    set::navigation::Goal,
    timeline::kind::{MotionSetting, Mover},
};

/// Metres from a seat's edge within which a game's capsule would touch it.
const CAPSULE: f32 = 0.3;

/// In heights of the sitter: how far a table's top is above its seat.
const TABLE: std::ops::Range<f32> = 0.08..0.35;

/// Metres.
struct Build {
    height: f32,
    thigh: f32,
    radius: f32,
    /// From its hips to its back.
    back: f32,
}

impl Build {
    fn of(Mover { character, scale, .. }: &Mover) -> Self {
        let physique = character.as_ref().and_then(|it| it.physique.as_ref());
        let height = physique.map_or(1.75, |it| it.height() * scale.y);
        let body = character.as_ref().and_then(|it| it.anatomy.as_ref());
        let behind = |body: &Anatomy| {
            body.hull
                .iter()
                .map(|&it| body.rest.point(it).z - body.pelvis(&body.rest).z)
                .fold(0.0, f32::max)
        };
        Self {
            height,
            thigh: body.map_or(0.24 * height, |it| 0.5 * it.leg_length() * scale.y),
            back: body.map_or(0.0, behind) * scale.z,
            radius: physique.map_or(0.2, |it| it.radius * scale.x),
        }
    }
}

/// In the world.
pub(super) struct Place {
    /// The point of the seat that is under the hips.
    pub seat: Vec3,
    /// The point of the floor from which it sits down.
    pub stand: Vec3,
    pub facing: Vec3,
}

/// A seat, in a space that is upright and has its edges along the axes.
struct Site {
    space: Isometry3d,
    surface: Surface,
    build: Build,
}

impl Place {
    /// `None` while the seat is missing.
    pub fn find(sit: &Sit, setting: &mut MotionSetting) -> Option<Self> {
        let site = Site::of(sit, setting)?;
        let Site { surface, build, .. } = &site;
        let comes_from = site.way_to(setting.start().translation.into());
        let told = sit.face.as_ref().and_then(|face| Some(site.way_to(setting.locate(face)?)));
        let facing = surface.facing(told.or_else(|| site.table(setting)).unwrap_or(comes_from));
        let (edge, side) = (surface.depth(facing), facing.perp());
        // Its knees clear the edge and its back the back, and on a bench it takes the nearest place.
        let clear_of_back =
            surface.front.map_or(0.0, |_| (2.3 * build.back - edge).min(0.7 * edge));
        let forward = (edge - 0.75 * build.thigh).max(clear_of_back).max(0.0);
        let room = (surface.depth(side) - 1.5 * build.radius).max(0.0);
        let along = side * comes_from.dot(side).min(room).max(-room);

        // From in front if there is room, or else from the side that it comes from.
        let (size, nearer) = (setting.inputs.size, FRAC_PI_4.copysign(comes_from.dot(side)));
        let turns = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0].into_iter();
        let mut ways = turns.map(|it| Vec2::from_angle(it * nearer).rotate(facing));
        let foot = |way: Vec2, clearance: f32| {
            site.at(along + way * (surface.reach(along, way) + clearance), surface.floor)
        };
        let mut navigator = setting.surroundings.navigator();
        let mut has_room = |foot| navigator.is_good_end(size, foot, Goal::Place(foot));
        let way = ways.find(|&way| has_room(foot(way, 1.5 * size.standoff()))).unwrap_or(facing);
        let knees = (forward + 0.95 * build.thigh - edge) * way.dot(facing);
        Some(Self {
            seat: site.at(along + facing * forward, surface.middle.y),
            stand: foot(way, knees.max(0.7 * build.radius).max(CAPSULE.min(1.5 * build.radius))),
            facing: site.space.rotation * facing.extend(0.0).xzy(),
        })
    }
}

impl Site {
    fn of(sit: &Sit, setting: &MotionSetting) -> Option<Self> {
        let (thing, build) = (setting.entity(&sit.on)?, Build::of(setting.mover));
        let axes = [Vec3::NEG_Z, Vec3::Y].map(|axis| rotation_of(thing) * axis);
        let ahead = if axes[0].y.abs() < 0.7 { axes[0] } else { axes[1] };
        let space =
            Isometry3d::new(thing.translation(), Quat::from_rotation_y(level_angle(ahead)?));
        let own = |point: Vec3| Vec3::from(space.inverse_transform_point(point));
        let triangles: Vec<_> = setting.shape.iter().map(|it| it.map(own)).collect();
        let surface = Surface::find(&triangles, build.height).unwrap_or(Surface {
            middle: Vec3::Y * build.thigh,
            half: Vec2::splat(0.5 * build.thigh),
            front: sit.face.is_none().then_some(Vec2::NEG_Y),
            floor: 0.0,
        });
        Some(Self { space, surface, build })
    }

    /// The level way from its middle to a point of the world.
    fn way_to(&self, point: Vec3) -> Vec2 {
        (Vec3::from(self.space.inverse_transform_point(point)) - self.surface.middle).xz()
    }

    /// The point of the world that is `way` from its middle, at the height `y`.
    fn at(&self, way: Vec2, y: f32) -> Vec3 {
        self.space * (self.surface.middle.xz() + way).extend(y).xzy()
    }

    /// The way to the nearest table that it stands at.
    fn table(&self, setting: &mut MotionSetting) -> Option<Vec2> {
        let (Self { surface, build, .. }, sides) =
            (self, [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]);
        let has_top = |&(side, heights): &(Vec2, f32)| {
            let way = side * (surface.depth(side) + heights * build.height);
            let above = self.at(way, surface.middle.y + TABLE.end * build.height);
            setting.ground_under(above, (TABLE.end - TABLE.start) * build.height).is_some()
        };
        let mut tried =
            [0.1, 0.2, 0.3].into_iter().flat_map(|heights| sides.map(|side| (side, heights)));
        Some(tried.find(has_top)?.0)
    }
}
