//! What a camera sees of a set at one moment.

use std::ops::Range;

use bevy::{math::Affine3A, prelude::*};

use super::{
    Body,
    blocking::Blocking,
    stage::{Carrier, SetCast},
};
use crate::{
    character::Proportions,
    sequence::eval::{BakedShot, CameraSnapshot, EvalCtx},
    set::{EntityId, Filter},
};

/// Seconds between the moments at which a move is looked at, and how many there are at most.
const STEP: f32 = 0.2;
const MAX_STEPS: f32 = 100.0;
/// Metres from its axis to its side, beyond which a head is a cartoon's.
const BIG_HEAD: f32 = 0.2;
/// The cosine of the angle from its front within which a face is seen, and not just its profile.
pub(crate) const THREE_QUARTERS: f32 = 0.2;
/// The share of the picture beyond which others, in front of a speaker, spoil a shot.
pub(crate) const CROWDED: f32 = 0.4;

impl Blocking<'_> {
    pub fn at(&self, t: f32) -> Moment<'_> {
        let figures = self.figures.iter().map(|&id| self.body(id, t)).collect();
        let to_rest = |id| {
            self.set.entity(id).transform().affine() * self.transform(id, t).affine().inverse()
        };
        let props = self.props().filter(|_| self.set.knows_owners());
        let props = props.map(|id| (self.body(id, t), to_rest(id))).collect();
        Moment { blocking: self, t, figures, props }
    }

    /// Enough moments to judge `span` by. With `may_rest` that is one, if nobody moves.
    pub fn moments(&self, span: &Range<f32>, may_rest: bool) -> Vec<Moment<'_>> {
        let secs = span.end - span.start;
        if may_rest && self.stillness(span).is_some() {
            return vec![self.at(span.start + secs / 2.0)];
        }
        let steps = (secs / STEP).ceil().clamp(1.0, MAX_STEPS);
        (0..=steps as u32).map(|step| self.at(span.start + secs * step as f32 / steps)).collect()
    }

    /// What `shot` shows at `t`, with no blend and no shake.
    pub fn view(&self, shot: &BakedShot, t: f32) -> View {
        self.view_with(shot, t, |id| self.pose(id, t))
    }

    fn view_with(&self, shot: &BakedShot, t: f32, pose: impl Fn(EntityId) -> Isometry3d) -> View {
        let place = |name: &str| Some(pose(self.set.entities.find(name)?));
        let live = CameraSnapshot::default();
        let ctx = EvalCtx {
            resolve_entity: &|name| Some(place(name)?.translation.into()),
            resolve_rotation: &|name| Some(place(name)?.rotation),
            ..EvalCtx::still(&live)
        };
        View(shot.steady_view(t, &ctx))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct View(pub CameraSnapshot);

impl View {
    pub fn eye(&self) -> Vec3 {
        self.0.position
    }

    /// Metres from the picture's bottom to its top, as far away as `point` is.
    pub fn height_at(&self, point: Vec3) -> f32 {
        self.0.zoom.height_at(self.0.depth_of(point))
    }

    /// The point that is `place` half heights from the picture's middle, and as far away as `like`.
    pub fn point_at(&self, place: Vec2, like: Vec3) -> Vec3 {
        self.eye()
            + self.0.rotation * (place * self.height_at(like) / 2.0).extend(-self.0.depth_of(like))
    }

    /// In half heights above the picture's middle.
    fn level_of(&self, point: Vec3) -> f32 {
        (self.0.rotation.inverse() * (point - self.eye())).y / (self.height_at(point) / 2.0)
    }

    /// Where a line of sight to `point` begins.
    fn eye_for(&self, point: Vec3) -> Vec3 {
        match self.0.is_orthographic() {
            true => point + self.0.rotation * Vec3::Z * self.0.depth_of(point),
            false => self.eye(),
        }
    }

    /// Whether `point` is within `share` of the way from the picture's middle to its edges.
    pub fn holds(&self, point: Vec3, aspect: f32, share: f32) -> bool {
        let own = self.0.rotation.inverse() * (point - self.eye());
        let half = self.0.zoom.height_at(-own.z) / 2.0 * share;
        own.z < 0.0 && own.y.abs() <= half && own.x.abs() <= half * aspect
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sight {
    InView,
    /// By that entity, if it is known.
    Hidden(Option<EntityId>),
    OutOfFrame,
}

/// The set as it stands at one time.
pub(crate) struct Moment<'a> {
    blocking: &'a Blocking<'a>,
    pub t: f32,
    figures: Vec<Body>,
    /// Each with the way from the world to where its meshes were copied.
    props: Vec<(Body, Affine3A)>,
}

impl Moment<'_> {
    pub fn body(&self, id: EntityId) -> Body {
        match self.blocking.figures.binary_search(&id) {
            Ok(place) => self.figures[place],
            Err(_) => self.blocking.body(id, self.t),
        }
    }

    /// As [`Blocking::view`]. It knows where the figures are already.
    pub fn view(&self, shot: &BakedShot) -> View {
        self.blocking.view_with(shot, self.t, |id| match self.blocking.figures.binary_search(&id) {
            Ok(place) => self.figures[place].pose,
            Err(_) => self.blocking.pose(id, self.t),
        })
    }

    fn figure_between(&self, from: Vec3, to: Vec3, ignored: Option<EntityId>) -> Option<EntityId> {
        self.figure_near(from, to, 0.0, ignored)
    }

    /// A figure besides `ignored` that the segment comes within `margin` of.
    pub fn figure_near(
        &self,
        from: Vec3,
        to: Vec3,
        margin: f32,
        ignored: Option<EntityId>,
    ) -> Option<EntityId> {
        let all = &self.blocking.set.entities;
        let is_other = |body: &&Body| {
            ignored.is_none_or(|own| !all.is_within(own, body.id) && !all.is_within(body.id, own))
        };
        let mut others = self.figures.iter().filter(is_other);
        others.find(|it| self.blocking.meets(it, from, to, margin)).map(|body| body.id)
    }

    /// What stands between two points, besides `own`. Whether it has a name is the inner option.
    pub fn obstacle(&self, from: Vec3, to: Vec3, own: Option<&Body>) -> Option<Option<EntityId>> {
        self.find_obstacle([from, to], own, false)
    }

    /// Whether there is any [`Self::obstacle`].
    pub fn is_blocked(&self, from: Vec3, to: Vec3, own: Option<&Body>) -> bool {
        self.find_obstacle([from, to], own, true).is_some()
    }

    fn find_obstacle(
        &self,
        [from, to]: [Vec3; 2],
        own: Option<&Body>,
        takes_any: bool,
    ) -> Option<Option<EntityId>> {
        let (Blocking { set, cast: SetCast { carriers, .. }, .. }, ignored) =
            (self.blocking, own.map(|own| own.id));
        if let Some(figure) = self.figure_between(from, to, ignored) {
            return Some(Some(figure));
        }
        // A name with no mesh of its own often marks the middle of a building.
        let may_leave_solid = own.is_some_and(|own| !own.has_mesh && !own.is_person);
        let filter = Filter {
            ignored,
            counts: &|it| self.blocking.cast.is_scenery(it),
            takes_any,
            may_leave_solid,
        };
        let mut near = self
            .props
            .iter()
            .filter(|(prop, _)| prop.has_mesh && self.blocking.meets(prop, from, to, prop.height));
        let hit = set.cast(from, to, filter).or_else(|| {
            near.find_map(|(prop, to_rest)| {
                let counts = &|it: Option<EntityId>| {
                    it.is_some_and(|it| carriers[it] == Carrier::Prop(prop.id))
                };
                let [from, to] = [from, to].map(|point| to_rest.transform_point3(point));
                set.cast(from, to, Filter { counts, ..filter })
            })
        });
        hit.map(|hit| hit.owner)
    }

    /// Whether the middle of a person's face is seen, or the middle or the top of a thing.
    pub fn sight(&self, view: &View, body: &Body, aspect: f32) -> Sight {
        match self.sight_of_point(view, body, body.face, aspect) {
            first if first == Sight::InView || body.is_person => first,
            first => match self.sight_of_point(view, body, body.face.lerp(body.top(), 0.8), aspect)
            {
                Sight::OutOfFrame => first,
                second => second,
            },
        }
    }

    fn sight_of_point(&self, view: &View, body: &Body, point: Vec3, aspect: f32) -> Sight {
        if !view.holds(point, aspect, 1.0) {
            return Sight::OutOfFrame;
        }
        self.obstacle(point, view.eye_for(point), Some(body)).map_or(Sight::InView, Sight::Hidden)
    }

    /// Whether its own hat or helmet comes between `eye` and the front of its face, level with `point`.
    fn is_shaded(&self, eye: Vec3, body: &Body, point: Vec3) -> bool {
        let Some(physique) = body.measured.and(self.blocking.physique(body.id)) else {
            return false;
        };
        let units = physique.height() / body.height;
        let [point, eye] = [point, eye].map(|it| physique.head.eyes + body.in_head(it) * units);
        let skin = point - Vec3::Z * physique.head.half_depth;
        eye.z < skin.z && eye.y > skin.y && physique.brim.is_met(skin, eye, 0.0)
    }

    /// What is seen of each edge of a person's face, or of a thing.
    fn edges<'b>(
        &'b self,
        view: &'b View,
        body: &'b Body,
        aspect: f32,
        is_thorough: bool,
    ) -> impl Iterator<Item = Sight> + 'b {
        let own = body.proportions();
        let (across, [up, down]) = match body.is_person {
            true => (
                own.head_half_width,
                [own.eyes.lerp(own.crown, 0.35), own.chin].map(|it| it - own.eyes),
            ),
            false => (0.2 * body.height, [0.2, -0.32].map(|it| it * body.height)),
        };
        let right = (view.eye() - body.face).cross(body.up).normalize_or_zero() * 0.7 * across;
        let front = body.face + body.look * 0.8 * own.head_half_depth;
        // A bottle fits between the edges of a big face.
        let mouth = [0.0, 0.6, -0.6, 0.3, -0.3, 0.9, -0.9].map(|x| (x, 0.6));
        let inner = mouth.into_iter().chain([(0.5, 0.1), (-0.5, 0.1)]);
        let inner = inner.filter(move |_| is_thorough && own.head_half_width > BIG_HEAD);
        let inner = inner.map(move |(x, y)| {
            right * x + body.up * down * y + body.look * 0.2 * own.head_half_depth
        });
        [right, -right, body.up * down, body.up * up].into_iter().chain(inner).map(move |edge| {
            let is_shaded =
                || edge.dot(body.up) <= 1e-6 && self.is_shaded(view.eye(), body, body.face + edge);
            match self.sight_of_point(view, body, front + edge, aspect) {
                Sight::InView if is_shaded() => Sight::Hidden(Some(body.id)),
                Sight::OutOfFrame if !body.is_person => Sight::InView,
                sight => sight,
            }
        })
    }

    /// Whether anybody but `spared` holds something that a turn or a gesture could swing through `point`.
    pub fn is_in_reach_of_props(&self, point: Vec3, spared: Option<EntityId>) -> bool {
        /// In heights, out and up.
        const REACH: [f32; 2] = [0.8, 0.75];
        self.figures.iter().filter(|it| Some(it.id) != spared).any(|it| {
            let way = (point - it.foot) / it.height;
            way.xz().length() < REACH[0]
                && way.y < REACH[1]
                && self.blocking.physique(it.id).is_some_and(|own| !own.held.is_empty())
        })
    }

    /// Whether somebody who stays on their spot is swinging something about.
    #[cfg_attr(not(feature = "draft"), allow(dead_code))]
    pub fn is_restless(&self) -> bool {
        self.figures.iter().any(|it| self.blocking.swing(it.id, self.t, 0.0).is_some())
    }

    /// Whether an edge of a face or a thing is lost, the top of the head is cut off, or a caption would lie on the mouth.
    pub fn is_spoilt(&self, view: &View, body: &Body, aspect: f32) -> bool {
        let own = body.proportions();
        let is_close = view.height_at(body.face) < 0.9 * body.picture(Proportions::MEDIUM);
        let top = if is_close { own.crown } else { own.crown.midpoint(own.top) };
        let [mouth, top] = [own.mouth(), top].map(|metres| body.head_at(metres));
        let lift = view.0.rotation * Vec3::Y * body.face_lift(view.0.rotation);
        let [mouth, top] = [mouth + lift, top].map(|point| view.level_of(point));
        // A head turns, and a body sways as it talks.
        let is_grazed = |other: &Body| {
            // From afar, there are always other angles to be had.
            let afterward = if view.height_at(body.face) > 1.5 * body.height { 0.4 } else { 0.12 };
            let reach = self.blocking.swing(other.id, self.t, afterward).unwrap_or(0.05);
            let chin = body.head_at(own.chin) + body.look * own.head_half_depth;
            let [from, to] = [0.1, 0.8].map(|share| chin.lerp(view.eye(), share));
            other.id != body.id && self.blocking.meets(other, from, to, reach * other.height)
        };
        body.is_person
            && (mouth < Proportions::CAPTIONS || top > 1.0 || self.figures.iter().any(is_grazed))
            || self.edges(view, body, aspect, true).any(|it| it != Sight::InView)
    }

    /// Whether all of somebody's face is well in the picture, from in front.
    pub fn shows_face(&self, view: &View, body: &Body, aspect: f32) -> bool {
        view.holds(body.face, aspect, 0.9)
            && body.frontality(body.look, view.eye()) > THREE_QUARTERS
            && self.sight(view, body, aspect) == Sight::InView
            && !self.is_spoilt(view, body, aspect)
    }

    /// As [`Self::sight`], but a face is seen if most of it is. A hat may shade one that is small in the picture.
    pub fn sight_of_most(&self, view: &View, body: &Body, aspect: f32) -> Sight {
        let middle = self.sight(view, body, aspect);
        if !body.is_person {
            return middle;
        }
        let is_far = view.height_at(body.face) > 2.0 * body.height;
        let is_lost = |sight: &Sight| {
            *sight != Sight::InView && !(is_far && *sight == Sight::Hidden(Some(body.id)))
        };
        let is_shaded = middle == Sight::InView && self.is_shaded(view.eye(), body, body.face);
        let middle = if is_shaded { Sight::Hidden(Some(body.id)) } else { middle };
        let edges = self.edges(view, body, aspect, false);
        let lost: Vec<_> = [middle].into_iter().chain(edges).filter(is_lost).collect();
        // A face may well be closer than the picture can hold.
        let is_cropped = middle == Sight::InView && lost.iter().all(|it| *it == Sight::OutOfFrame);
        if lost.len() > 2 && !is_cropped { lost[0] } else { Sight::InView }
    }

    /// The share of the picture that other figures fill in front of `subject`, and one of them.
    pub fn foreground(&self, view: &View, subject: &Body, aspect: f32) -> Option<(f32, EntityId)> {
        const COLUMNS: u8 = 9;
        const ROWS: u8 = 5;
        let depth = |body: &Body| view.0.depth_of(body.face);
        let is_before = |it: &Body| {
            it.id != subject.id && (-it.height..0.8 * depth(subject)).contains(&depth(it))
        };
        self.figures.iter().find(|it| is_before(it)).filter(|_| !view.0.is_orthographic())?;
        let cell = |at: u8, of: u8| (2.0 * f32::from(at) + 1.0) / f32::from(of) - 1.0;
        let [middle, right, up] = [Vec2::ZERO, Vec2::X, Vec2::Y]
            .map(|place| view.eye().lerp(view.point_at(place, subject.face), 0.8));
        let mut met = (0..COLUMNS * ROWS).filter_map(|at| {
            let place = Vec2::new(cell(at % COLUMNS, COLUMNS) * aspect, cell(at / COLUMNS, ROWS));
            let end = middle + (right - middle) * place.x + (up - middle) * place.y;
            self.figure_between(view.eye(), end, Some(subject.id))
        });
        let first = met.next()?;
        Some(((1 + met.count()) as f32 / f32::from(COLUMNS * ROWS), first))
    }

    /// From 0 to 1: how much of a walker is behind scenery, such as a railing, below its face.
    pub fn hidden_body(&self, eye: Vec3, body: &Body) -> f32 {
        let points =
            [0.3, 0.6, 0.9].map(|it| body.foot.lerp(body.head_at(body.proportions().chin), it));
        self.hidden_share(eye, body, &points)
    }

    /// From 0 to 1: how closely scenery, such as a bottle, hems in a head.
    pub fn hemming(&self, view: &View, body: &Body) -> f32 {
        let (own, toward) = (body.proportions(), (view.eye() - body.face).normalize_or_zero());
        let picture = view.height_at(body.face).min(body.picture(Proportions::MEDIUM));
        let right = toward.cross(body.up) * own.head_half_width.max(0.22 * picture);
        let mouth = body.head_at(own.mouth()) + toward * own.head_half_depth;
        self.hidden_share(view.eye(), body, &[-1.0, -0.6, 0.6, 1.0].map(|it| mouth + right * it))
    }

    fn hidden_share(&self, eye: Vec3, body: &Body, points: &[Vec3]) -> f32 {
        let is_hidden = |it: &&Vec3| self.blocking.is_scenery_between(**it, eye, Some(body.id));
        points.iter().filter(is_hidden).count() as f32 / points.len() as f32
    }

    /// Whether scenery, such as a pillar, splits the picture between two faces.
    pub fn is_parted(&self, eye: Vec3, [one, other]: [&Body; 2]) -> bool {
        let steps = (one.face.distance(other.face) / (0.15 * one.height)).ceil().clamp(2.0, 14.0);
        (1..steps as u32).any(|step| {
            let between = one.face.lerp(other.face, step as f32 / steps);
            let beyond = between + (between - eye).normalize_or_zero() * 0.2 * one.height;
            self.blocking.is_scenery_between(eye, beyond, None)
        })
    }

    /// Whether the picture's side cuts through somebody's head.
    pub fn cuts_a_head(&self, view: &View, aspect: f32) -> bool {
        self.figures.iter().any(|body| {
            let reach = (1.2 * body.proportions().head_half_width).max(0.1 * body.height);
            let across = view.0.rotation * Vec3::X * reach;
            view.holds(body.face + across, aspect, 1.0)
                != view.holds(body.face - across, aspect, 1.0)
        })
    }

    /// The figure that `eye` is in, or within `margin` of.
    pub fn figure_at(&self, eye: Vec3, margin: f32) -> Option<EntityId> {
        self.figures
            .iter()
            .find(|body| self.blocking.meets(body, eye, eye, margin))
            .map(|body| body.id)
    }

    /// Whether a camera at `eye` has `room` metres to each side, so that its near plane cuts nothing.
    pub fn has_room(&self, eye: Vec3, room: f32) -> bool {
        let is_clear = |axis: &Vec3| !self.is_blocked(eye - *axis * room, eye + *axis * room, None);
        self.figure_at(eye, room).is_none() && Vec3::AXES.iter().all(is_clear)
    }

    /// The scenery that `eye` is inside, unless it shares that with `others`, as they all do a room of one box.
    pub fn shut_in(
        &self,
        eye: Vec3,
        ignored: Option<EntityId>,
        mut others: impl Iterator<Item = EntityId>,
    ) -> Option<Option<EntityId>> {
        let (set, counts) = (&self.blocking.set, &|it| self.blocking.cast.is_scenery(it));
        let filter = |ignored| Filter { ignored, counts, ..Filter::NONE };
        let wall = set.enclosure(eye, filter(ignored))?;
        let is_with_it = |id: EntityId| {
            let body = self.body(id);
            let point = if body.is_person { body.face } else { body.top() + Vec3::Y * 0.05 };
            let is_wall = wall.is_some_and(|wall| set.entities.is_within(wall, id));
            !is_wall
                && set.knows_owners()
                && (set.cast(eye, point, filter(Some(id))).is_none()
                    || set.enclosure(point, filter(Some(id))) == Some(wall))
        };
        (!others.any(is_with_it)).then_some(wall)
    }
}
