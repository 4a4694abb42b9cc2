//! From where subjects should stand in the frame to a shot, before the set has a say.

use std::ops::Range;

use bevy::prelude::*;

use super::{Body, blocking::Blocking, grammar::LineOfAction, sight::Moment};
use crate::{
    character::{Proportions, model::bounds},
    sequence::*,
    set::EntityId,
    staging::recipes::{self, Recipe, focused, rail, rounded, rounded_number},
};

/// Millimetres. A wider lens bends faces.
const WIDEST_LENS: f32 = 14.0;
/// Millimetres under which a face that fills the picture begins to bulge.
const FAIR_LENS: f32 = 22.0;
/// Seconds between the keys of a camera that travels with its subject.
const TRACKING_STEP: f32 = 0.8;

/// The shot that is wanted.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub recipe: Recipe,
    pub subject: EntityId,
    /// Who else must be seen. Over the shoulder, it is whose shoulder.
    pub others: Vec<EntityId>,
    pub span: Range<f32>,
    /// Width over height of the narrowest picture.
    pub aspect: f32,
    /// What the subject looks at. Default: straight ahead.
    pub attention: Option<Vec3>,
    /// Which way round from its front the camera stands: 1 or -1.
    pub hand: f32,
    /// Degrees round from its front. Default: the recipe's own.
    pub round: Option<f32>,
    /// A line, and the sign of the side that the camera must keep to.
    pub side: Option<(LineOfAction, f32)>,
    /// Whether only a shot of all of the subject's face, from in front, will do.
    pub needs_face: bool,
}

impl Request {
    pub fn new(recipe: Recipe, subject: EntityId, span: Range<f32>, aspect: f32) -> Self {
        let (others, hand) = (Vec::new(), 1.0);
        Self {
            recipe,
            subject,
            others,
            span,
            aspect,
            attention: None,
            hand,
            round: None,
            side: None,
            needs_face: false,
        }
    }
}

/// A step away from the first choice.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variation {
    /// Degrees round the subject, and above it.
    pub round: f32,
    pub raise: f32,
    /// A factor on the distance, and on the focal length, so that the size stays.
    pub nearness: f32,
}

/// A recipe in numbers. Each pair is for its start and its end.
struct Numbers {
    mm: f32,
    /// How many subjects high the picture is.
    sizes: [f32; 2],
    /// Degrees round from the subject's front, and above it.
    round: [f32; 2],
    above: [f32; 2],
}

fn numbers(recipe: Recipe, subject: &Body, is_indoors: bool) -> Numbers {
    let (mm, of_person, of_thing, round, above) = match recipe {
        // From above, so that it shows the people and the room, and not the wall over them.
        Recipe::Establishing if is_indoors => {
            (20.0, [3.2, 2.9], [2.6, 2.3], [38.0, 30.0], [17.0, 14.0])
        }
        Recipe::Establishing => (24.0, [5.6, 5.0], [2.6, 2.3], [38.0, 30.0], [9.0, 6.0]),
        Recipe::Wide | Recipe::TwoShot => {
            (28.0, [Proportions::WIDE; 2], [1.8; 2], [35.0; 2], [2.0; 2])
        }
        Recipe::Medium | Recipe::OverTheShoulder => {
            (50.0, [Proportions::MEDIUM; 2], [1.4; 2], [28.0; 2], [0.0; 2])
        }
        Recipe::CloseUp => (85.0, [Proportions::CLOSE_UP; 2], [1.1; 2], [20.0; 2], [0.0; 2]),
        Recipe::DollyIn => (35.0, [1.7, 0.7], [2.2, 1.25], [24.0, 14.0], [2.0; 2]),
        Recipe::CraneDown => (24.0, [4.5, 1.7], [2.6, 1.5], [30.0, 15.0], [50.0, 4.0]),
        Recipe::Orbit => (35.0, [1.6; 2], [1.5; 2], [-60.0, 60.0], [12.0; 2]),
        Recipe::Follow => (35.0, [1.5; 2], [1.7; 2], [160.0; 2], [8.0; 2]),
        Recipe::FlyIn => (24.0, [22.0, 8.0], [3.7, 2.2], [75.0, 45.0], [34.0, 20.0]),
    };
    match subject.is_person {
        // From level with it, one who lies is all chin.
        true if subject.is_lying() => Numbers {
            mm: f32::min(mm, 35.0),
            sizes: of_person,
            round,
            above: above.map(|it: f32| it.max(Proportions::ABOVE_LYING)),
        },
        // A whole figure is filmed from chest height, or half the picture would be floor.
        true if matches!(recipe, Recipe::Wide | Recipe::Follow) => {
            let lowness = (subject.sunk / subject.height).max(0.0);
            Numbers { mm, sizes: of_person, round, above: [-5.0 + 30.0 * lowness; 2] }
        }
        true => {
            // A big head takes a shorter lens, or the camera would stand outside the room.
            let shortening = of_person[1] * subject.size() / subject.picture(of_person[1]);
            // One who looks down is filmed from below, and one who looks up from above.
            let is_of_face = matches!(recipe, Recipe::Medium | Recipe::CloseUp | Recipe::DollyIn);
            let nod = if is_of_face { ops::asin(subject.look.y).to_degrees() } else { 0.0 };
            let above = above.map(|it| it + 0.4 * nod);
            Numbers { mm: mm * shortening.clamp(0.55, 1.0), sizes: of_person, round, above }
        }
        false if !subject.is_building() => {
            Numbers { mm, sizes: of_thing, round, above: above.map(|it| it.max(10.0)) }
        }
        // A long lens would stand a long way outside the level.
        false => {
            let is_from_air =
                matches!(recipe, Recipe::Establishing | Recipe::Orbit | Recipe::FlyIn);
            let above = [0, 1].map(|end| {
                if is_from_air || above[end] > 20.0 { above[end] } else { -14.0 / of_thing[end] }
            });
            Numbers { mm: f32::min(mm, 24.0), sizes: of_thing, round, above }
        }
    }
}

/// Whether walls stand nearly all round `subject`, above its head.
fn is_indoors(blocking: &Blocking, subject: &Body) -> bool {
    let from = subject.top();
    let is_open = |step: &u8| {
        let to =
            from + outward(f32::from(*step) * 45.0 + 10.0, 3.0) * Vec3::Z * 10.0 * subject.height;
        !blocking.is_scenery_between(from, to, Some(subject.id))
    };
    subject.is_person && (0..8).filter(is_open).count() <= 2
}

fn half_tangent(mm: f32) -> f32 {
    Filmback::Super35.sensor_height_mm() / (2.0 * mm)
}

fn bearing(way: Vec3) -> f32 {
    ops::atan2(way.x, way.z).to_degrees()
}

/// From a subject to a camera that is so many degrees round from +Z, and above.
fn outward(round: f32, above: f32) -> Quat {
    recipes::outward(round.to_radians(), above.min(80.0))
}

/// All that the variations of one request share.
pub(super) struct Composition<'a> {
    pub request: &'a Request,
    blocking: &'a Blocking<'a>,
    numbers: Numbers,
    /// In the middle of the shot.
    pub subject: Body,
    others: Vec<Body>,
    /// What a group's picture must hold.
    group: Vec<Vec3>,
    /// The level way that the subject looks.
    pub front: Vec3,
    /// Degrees from +Z of the first choice, at the start.
    bearing: f32,
    hand: f32,
    pub walks: bool,
    is_indoors: bool,
    /// Where the face is at each key of a camera that travels with it.
    track: Vec<Vec3>,
}

/// A camera whose place is known, and that is cheap to rule out.
pub(super) struct Setup {
    /// Seconds into the shot, and the camera's place then.
    pub path: Vec<(f32, Vec3)>,
    mm: f32,
    aim: Vec3,
    /// Degrees from +Z and above the subject, and metres from it, at the start and the end.
    polar: [Vec3; 2],
}

impl<'a> Composition<'a> {
    pub fn new(blocking: &'a Blocking, request: &'a Request, moments: &[Moment]) -> Self {
        let middle = &moments[moments.len() / 2];
        let subject = middle.body(request.subject);
        let others: Vec<_> = request.others.iter().map(|&id| middle.body(id)).collect();
        let all = || moments.iter().map(|moment| moment.body(request.subject));
        let walks = all().any(|body| body.foot.distance(subject.foot) > 0.05 * subject.size());
        // A building has no face, so it is seen from the side that the rest of the level is on.
        let attention = request
            .attention
            .or_else(|| subject.is_building().then(|| blocking.set.entities.middle()));
        let looked_at =
            attention.filter(|_| !walks).map(|it| subject.face_toward(it - subject.face));
        let front = looked_at.unwrap_or_else(|| all().map(|body| body.front).sum());
        let front = front.with_y(0.0).normalize_or(subject.front);

        let is_indoors = request.recipe == Recipe::Establishing && is_indoors(blocking, &subject);
        let numbers = numbers(request.recipe, &subject, is_indoors);
        let is_group = !others.is_empty() && request.recipe != Recipe::OverTheShoulder;
        let hand = request.side.map_or(request.hand, |(line, side)| {
            (outward(bearing(front) + 90.0, 0.0) * Vec3::Z).dot(line.across(side)).signum()
        });
        let first_choice = match (request.round, others.first().filter(|_| is_group)) {
            (None, Some(other)) => {
                // Far apart, they are staged in depth, so that neither is a speck.
                let way = other.foot - subject.foot;
                let is_near = way.length() < 2.5 * subject.size();
                let line = LineOfAction(subject.foot, other.foot);
                let own_side = line.side(subject.foot + front).signum() * request.hand;
                let (line, side) = request.side.unwrap_or((line, own_side));
                let depth = if is_near { 0.35 } else { 2.0 };
                bearing(line.across(side) + way.with_y(0.0).normalize_or_zero() * depth)
            }
            (round, _) => bearing(front) + hand * round.unwrap_or(numbers.round[0]),
        };
        let ends = [&moments[0], middle, &moments[moments.len() - 1]];
        let members = request.others.iter().chain([&request.subject]).filter(|_| is_group);
        let lowest = if request.recipe == Recipe::TwoShot { 0.47 } else { 0.0 };
        let group = members.flat_map(|&id| ends.map(|moment| moment.body(id)));
        let group = group
            .flat_map(|body| {
                [
                    body.foot
                        + Vec3::Y
                            * (lowest * body.proportions().chin - body.sunk.max(0.0)).max(0.0),
                    body.top(),
                ]
            })
            .collect();
        let mut new = Self {
            request,
            blocking,
            numbers,
            subject,
            others,
            group,
            front,
            bearing: first_choice,
            hand,
            walks,
            is_indoors,
            track: Vec::new(),
        };
        if new.is_tracking() {
            let (steps, secs) = (new.tracking_steps(), new.secs());
            let times = (0..=steps).map(|it| request.span.start + it as f32 / steps as f32 * secs);
            new.track = times.map(|t| blocking.body(subject.id, t).face).collect();
        }
        new
    }

    fn tracking_steps(&self) -> u32 {
        (self.secs() / TRACKING_STEP).ceil().clamp(1.0, 200.0) as u32
    }

    fn secs(&self) -> f32 {
        usable_length(self.request.span.end - self.request.span.start)
    }

    /// Whether the camera travels with its subject. In a wide shot it only turns.
    fn is_tracking(&self) -> bool {
        let is_wide =
            matches!(self.request.recipe, Recipe::Wide | Recipe::Establishing | Recipe::FlyIn);
        self.walks && !is_wide && self.group.is_empty()
    }

    pub fn setup(&self, variation: Variation) -> Option<Setup> {
        // Only a high camera comes down, as it must under a low ceiling.
        let is_high = self.is_indoors || !self.subject.is_lying() && self.subject.look.y > 0.2;
        if variation.raise < 0.0 && !is_high {
            return None;
        }
        if let (Recipe::OverTheShoulder, Some(near)) = (self.request.recipe, self.others.first()) {
            return self.over_shoulder(near, variation);
        }
        let (Numbers { sizes, round, above, .. }, subject) = (&self.numbers, &self.subject);
        let own_mm = if self.request.recipe == Recipe::TwoShot { 40.0 } else { self.numbers.mm };
        let mm = (own_mm * variation.nearness).max(WIDEST_LENS).round();
        let [low, high] = bounds(self.group.iter().copied());
        let centre = if self.group.is_empty() { subject.face } else { low.midpoint(high) };
        let polar = [0, 1].map(|end| {
            let round = self.bearing + variation.round + self.hand * (round[end] - round[0]);
            let above = above[end] + variation.raise;
            let size = if self.request.recipe == Recipe::TwoShot { 0.8 } else { sizes[end] };
            let own = subject.picture(size) / (2.0 * half_tangent(own_mm)) * variation.nearness;
            let to_own = outward(round, above).inverse();
            let fitted = self.group.iter().map(|point| {
                let point = to_own * (*point - centre);
                let half =
                    ((point.x.abs() + subject.radius) / self.request.aspect).max(point.y.abs());
                point.z + half / (0.8 * half_tangent(mm)) * sizes[end] / sizes[1]
            });
            let least = own.max(subject.radius * 1.2 + 0.2 * subject.size());
            Vec3::new(round, above, fitted.fold(least, f32::max))
        });
        let secs = self.secs();
        let steps = match () {
            _ if self.is_tracking() || self.request.recipe == Recipe::Orbit => {
                self.tracking_steps()
            }
            _ => u32::from(polar[0] != polar[1] && secs > 0.0),
        };
        let place = |step: u32| {
            let share = step as f32 / steps.max(1) as f32;
            let [round, above, range] = polar[0].lerp(polar[1], share).to_array();
            let centre = self.track.get(step as usize).copied().unwrap_or(centre);
            let eye = rounded(centre + outward(round, above) * Vec3::Z * range);
            (rounded_number(share * secs).min(secs), eye)
        };
        let aim = self.aim(centre, outward(polar[1].x, polar[1].y), polar[1].z * half_tangent(mm));
        Some(Setup { path: (0..=steps).map(place).collect(), mm, aim, polar })
    }

    /// The cost of filming a face from so near that it bulges.
    pub fn bulge(&self, setup: &Setup) -> f32 {
        let is_of_face = self.subject.is_person
            && matches!(self.request.recipe, Recipe::Medium | Recipe::CloseUp | Recipe::DollyIn);
        0.35 * (FAIR_LENS.min(self.numbers.mm) - setup.mm).max(0.0) * f32::from(is_of_face)
    }

    /// The aim that puts `centre`, which is the face or a group's middle, in its place in the picture.
    fn aim(&self, centre: Vec3, turn: Quat, half_height: f32) -> Vec3 {
        let (subject, recipe) = (&self.subject, self.request.recipe);
        let is_distant = matches!(recipe, Recipe::Establishing | Recipe::FlyIn);
        let has_face = subject.is_person && self.group.is_empty();
        let looks_right = (2.5 * self.front.dot(turn * Vec3::X)).clamp(-1.0, 1.0);
        let across = if has_face && recipe != Recipe::Orbit { -0.27 * looks_right } else { 0.0 };
        let up = match () {
            _ if self.is_indoors => 0.2 * f32::from(has_face),
            // Low in the frame, so that it shows the skyline and not the floor.
            _ if is_distant && subject.is_person => -0.33,
            _ if is_distant => -0.1,
            _ if !has_face => 0.0,
            _ => subject.eye_line(2.0 * half_height),
        };
        let place = Vec2::new(across * self.request.aspect.min(1.8), up.max(-0.4));
        let lift = if has_face { subject.face_lift(turn) } else { 0.0 };
        centre - turn * (place * half_height - Vec2::Y * lift).extend(0.0)
    }

    fn over_shoulder(&self, near: &Body, variation: Variation) -> Option<Setup> {
        let subject = &self.subject;
        let apart = near.face.distance(subject.face);
        if variation.round.abs() > 12.5 || variation.raise > 15.0 || variation.nearness < 0.4 {
            return None;
        }
        let ahead = (subject.face - near.face).with_y(0.0).normalize_or(near.front);
        let own_mm =
            (apart + near.size()) / subject.picture(0.7) * Filmback::Super35.sensor_height_mm();
        let mm = (own_mm.clamp(28.0, 85.0) * variation.nearness).round();
        let (half_width, bulk) = (half_tangent(mm) * self.request.aspect.min(1.8), near.radius);
        let back = (near.size() * variation.nearness).max(1.5 * bulk / half_width);
        // The near head stands this tangent away from the face, which leaves it at the picture's side.
        let gap = half_width * (0.72 + variation.round / 100.0)
            + bulk.min(1.5 * near.proportions().head_half_width) / back;
        let line = LineOfAction(near.foot, subject.foot);
        let (line, side) = self.request.side.unwrap_or((line, self.request.hand));
        let aside = gap * back * (back + apart) / apart.max(near.size() / 2.0);
        let lift = Vec3::Y * (variation.raise / 50.0) * near.size();
        let eye = rounded(near.face - ahead * back + line.across(side) * aside + lift);
        let turn = Transform::from_translation(eye).looking_at(subject.face, Vec3::Y).rotation;
        let aim = self.aim(subject.face, turn, eye.distance(subject.face) * half_tangent(mm));
        Some(Setup { path: vec![(0.0, eye)], mm, aim, polar: default() })
    }

    pub fn shot(&self, setup: &Setup) -> Shot {
        let (Request { recipe, span, .. }, subject) = (self.request, &self.subject);
        let name = self.blocking.set.entities.path_of(subject.id);
        let on_subject = |point: Vec3| TargetRef::Offset {
            entity: name.clone(),
            offset: rounded(subject.pose.inverse() * point),
        };
        let target = match self.walks && self.group.is_empty() {
            // Ahead of the walker, whichever way the path turns.
            true => on_subject(
                subject.face.with_y(setup.aim.y)
                    + subject.front * (setup.aim - subject.face).xz().length() * 0.7,
            ),
            false => TargetRef::Point(rounded(setup.aim)),
        };
        let ease = if setup.path.len() == 2 { EaseFunction::SmoothStep } else { linear() };
        let keys =
            setup.path.iter().map(|&(time, place)| Key::at(time).pos(place).ease(ease)).collect();
        let [from, to] = setup.polar.map(rounded);
        let rig = match setup.path.len() {
            _ if *recipe == Recipe::Orbit && self.group.is_empty() => Rig::Orbit {
                center: on_subject(subject.face),
                radius: ScalarTrack::constant(from.z),
                yaw_deg: [ScalarKey::at(0.0, from.x), ScalarKey::at(self.secs(), to.x)].into(),
                pitch_deg: ScalarTrack::constant(from.y),
            },
            2 if *recipe == Recipe::DollyIn => {
                let point = |share| rounded(setup.path[0].1.lerp(setup.path[1].1, share));
                rail([0.0, 0.5, 1.0].map(point), self.secs())
            }
            3.. => Rig::Keys { keys, interp: KeyInterp::Centripetal },
            _ => Rig::Keys { keys, interp: KeyInterp::Eased },
        };
        let shot = recipe.aimed(Shot::new(span.start, self.secs(), rig), target, setup.mm);
        let is_close = matches!(recipe, Recipe::CloseUp | Recipe::OverTheShoulder);
        if is_close { focused(shot, on_subject(subject.face)) } else { shot }
    }
}

/// Ties the aim of `shot` to `subject` as that stands at `t`, so that it still finds one who is off the mark.
pub(crate) fn aim_at_entity(blocking: &Blocking, shot: &mut Shot, subject: EntityId, t: f32) {
    let Look::At { target: TargetRef::Point(point), damping } = shot.look else { return };
    let Some(eye) = blocking.view_of(shot, shot.end()).map(|view| view.eye()) else { return };
    let body = blocking.body(subject, t);
    // Somebody may turn, so the aim is on their upright axis, and the lead keeps them off centre.
    let (aim, axis) = (point - eye, Vec3::from(body.pose.translation) - eye);
    let is_upright = body.is_person && (axis + eye - body.foot).xz().length() < body.radius;
    let height = eye.y + aim.y * axis.xz().length() / aim.xz().length();
    let point = if is_upright { (eye + axis).with_y(height) } else { point };
    let offset = rounded(body.pose.inverse() * point);
    // One who walks out of a still shot is meant to.
    let stays = (0..=16).all(|step| {
        let pose = blocking.pose(subject, shot.start + shot.duration * step as f32 / 16.0);
        (pose * offset).distance(point) < 0.05
    });
    if stays {
        let entity = blocking.set.entities.path_of(subject);
        shot.look = Look::At { target: TargetRef::Offset { entity, offset }, damping };
        let lead = (bearing(aim) - bearing(axis) + 180.0).rem_euclid(360.0) - 180.0;
        let lead = (lead * 100.0).round() / 100.0;
        shot.lead_deg = (is_upright && lead != 0.0).then(|| ScalarTrack::constant(lead));
    }
}
