//! The size and shape of a standing body, and of its head.

use bevy::{math::Affine3A, prelude::*};

use super::{
    bones::{Rig, Skeleton},
    model::{Model, Part, bounds},
    words::Words,
};

/// Level slices that a body's outline is kept as.
const SLICES: usize = 24;

/// All in the body's space: the actor's own units, turned so that it stands along Y and faces -Z.
#[derive(Clone, Debug)]
pub(crate) struct Physique {
    /// Without what its hands hold, and what stands beside it.
    pub min: Vec3,
    pub max: Vec3,
    /// From its axis to its shoulder, or to the side of its head.
    pub radius: f32,
    pub head: Head,
    pub outline: Outline,
    /// What it wears on its head, where that stands out from the skull.
    pub brim: Outline,
    /// What each hand holds, if anything.
    pub held: Vec<Outline>,
    /// Whether it is a small part of its model, as somebody is of a level.
    pub is_lodger: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    /// On the head's axis, level with the eyes.
    pub eyes: Vec3,
    pub chin: f32,
    /// The top of the skull, under any hat.
    pub crown: f32,
    /// From its axis to its side, and to its face.
    pub half_width: f32,
    pub half_depth: f32,
}

impl Head {
    /// That of a body with no head of its own, such as a capsule or a robot whose face is on its chest.
    fn guessed([min, max]: [Vec3; 2], width: f32) -> Self {
        let tall = max.y - min.y;
        let height = tall * (1.2 * width / tall - 0.35).clamp(0.16, 0.6);
        let half = (0.4 * height).min(width / 2.0);
        let eyes = min.midpoint(max).with_y(max.y - 0.55 * height);
        Self { eyes, chin: max.y - height, crown: max.y, half_width: half, half_depth: half }
    }
}

/// A stack of level ellipses.
#[derive(Clone, Debug)]
pub(crate) struct Outline {
    floor: f32,
    thickness: f32,
    /// The least and the greatest X and Z of each. In an empty one the least is the greater.
    slices: [[Vec2; 2]; SLICES],
    /// From the body's axis to its farthest point.
    reach: f32,
}

const EMPTY: [Vec2; 2] = [Vec2::MAX, Vec2::MIN];

impl Outline {
    fn empty(floor: f32, top: f32) -> Self {
        let thickness = (top - floor).max(1e-6) / SLICES as f32;
        Self { floor, thickness, slices: [EMPTY; SLICES], reach: 0.0 }
    }

    fn slice_at(&self, y: f32) -> usize {
        (((y - self.floor) / self.thickness) as usize).min(SLICES - 1)
    }

    /// Adds one solid piece. A low-poly one has no vertex in most slices, and is no thinner there.
    fn add(&mut self, points: impl Iterator<Item = Vec3>) {
        let mut own = [EMPTY; SLICES];
        for point in points {
            let [min, max] = &mut own[self.slice_at(point.y)];
            (*min, *max) = (min.min(point.xz()), max.max(point.xz()));
        }
        let filled: Vec<_> = (0..SLICES).filter(|&at| own[at] != EMPTY).collect();
        for (place, &from) in filled.iter().enumerate() {
            let to = filled.get(place + 1).copied().unwrap_or(from + 1);
            for at in from..to {
                let share = (at - from) as f32 / (to - from) as f32;
                let [min, max] = match at == from {
                    true => own[from],
                    false => [0, 1].map(|end| own[from][end].lerp(own[to][end], share)),
                };
                let [all_min, all_max] = self.slices[at];
                self.slices[at] = [all_min.min(min), all_max.max(max)];
                self.reach = self.reach.max(min.abs().max(max.abs()).length());
            }
        }
    }

    /// Whether the segment comes within `margin` of it.
    pub fn is_met(&self, from: Vec3, to: Vec3, margin: f32) -> bool {
        /// A body is squarer than the ellipse within its bounds.
        const SQUARENESS: f32 = 1.1;
        let nearest = |from: Vec2, way: Vec2| {
            from + way * (-from.dot(way) / way.length_squared().max(1e-12)).clamp(0.0, 1.0)
        };
        let (way, top) = (to - from, self.floor + self.thickness * SLICES as f32);
        let (low, high) = (from.y.min(to.y), from.y.max(to.y));
        if low > top + margin
            || high < self.floor
            || nearest(from.xz(), way.xz()).length() > self.reach + margin
        {
            return false;
        }
        (self.slice_at(low - margin.max(0.0))..=self.slice_at(high + margin.max(0.0))).any(|at| {
            let [min, max] = self.slices[at];
            let bottom = self.floor + self.thickness * at as f32;
            let shares = [bottom - margin.max(0.0), bottom + self.thickness + margin.max(0.0)]
                .map(|y| ((y - from.y) / way.y).clamp(0.0, 1.0));
            let [enter, leave] = if way.y.abs() < 1e-6 { [0.0, 1.0] } else { shares };
            let half = (max - min) / 2.0 * SQUARENESS + margin;
            let start = (from + way * enter).xz() - min.midpoint(max);
            half.min_element() > 0.0
                && nearest(start / half, way.xz() * (leave - enter) / half).length_squared() < 1.0
        })
    }
}

/// A vertex in the body's space.
#[derive(Clone, Copy)]
struct Point {
    at: Vec3,
    part: usize,
    node: usize,
}

impl Physique {
    pub fn height(&self) -> f32 {
        self.max.y - self.min.y
    }

    /// `places` are those of its nodes as it stands, in the body's space. `None` if it has no size.
    pub(super) fn measure(rig: &Rig, found: &Skeleton, places: &[Affine3A]) -> Option<Self> {
        let model = rig.model;
        let hands = found.hands.into_iter().flatten();
        let is_held = held_parts(model, found);
        let placed = |&(node, point): &(usize, Vec3)| places[node].transform_point3(point);
        let mut points = Vec::new();
        for (part, mesh) in model.parts.iter().enumerate().filter(|(_, part)| !is_held(part)) {
            let own = mesh.points.iter().map(|it| Point { at: placed(it), part, node: it.0 });
            points.extend(own.filter(|point| point.at.abs().max_element() < 1e9));
        }
        let in_fist = |hand: usize| {
            let own = model.under([hand]);
            let parts = model.parts.iter().filter(|part| is_held(part) && own[part.node]);
            let pieces: Vec<Vec<_>> =
                parts.map(|it| it.points.iter().map(placed).collect()).collect();
            let [min, max] = bounds(pieces.iter().flatten().copied());
            let mut outline =
                (max - min).cmpge(Vec3::ZERO).all().then(|| Outline::empty(min.y, max.y))?;
            pieces.into_iter().for_each(|piece| outline.add(piece.into_iter()));
            Some(outline)
        };
        let held = hands.clone().filter_map(in_fist).collect();
        let extent = |points: &[Point]| {
            let [min, max] = bounds(points.iter().map(|it| it.at));
            (max - min).max_element()
        };
        let (whole, in_body) = (extent(&points), rig.body(found));
        if points.iter().any(|point| in_body[point.node]) {
            points.retain(|point| in_body[point.node]);
        }
        let is_lodger = whole > 3.0 * extent(&points);
        let in_arm = model.under(found.arms.into_iter().flatten().chain(hands));
        let [mut min, mut max] = bounds(points.iter().map(|it| it.at));
        let trunk = bounds(points.iter().filter(|it| !in_arm[it.node]).map(|it| it.at));
        if max.y - min.y < 1e-6 {
            return None;
        }
        // A raised arm makes nobody taller.
        let [low, high] = if trunk[1].y > trunk[0].y { trunk } else { [min, max] };
        (min.y, max.y) = (min.y.min(low.y), high.y);

        let (mut outline, mut brim) = (Outline::empty(min.y, max.y), Outline::empty(min.y, max.y));
        points.sort_by_key(|point| (point.part, point.node));
        let pieces = || points.chunk_by(|a, b| (a.part, a.node) == (b.part, b.node));
        pieces().for_each(|piece| outline.add(piece.iter().map(|it| it.at)));

        let in_head = model.under(found.head);
        let head = measure_head(rig, found, &points, places)
            .filter(|head| head.chin > min.y + 0.1 * (max.y - min.y))
            .unwrap_or_else(|| Head::guessed([low, high], high.x - low.x));
        let above_eyes = |point: &&Point| in_head[point.node] && point.at.y > head.eyes.y;
        for piece in pieces() {
            let piece = piece.iter().filter(above_eyes).map(|it| it.at);
            let [front, _] = bounds(piece.clone());
            if front.z < head.eyes.z - 1.25 * head.half_depth {
                brim.add(piece);
            }
        }
        let below_chin = points.iter().filter(|it| !in_arm[it.node] && it.at.y < head.chin);
        let [left, right] = bounds(below_chin.map(|it| it.at));
        let shoulders = (right.x - left.x).max(0.0) / 2.0;
        Some(Self {
            min,
            max,
            radius: shoulders.max(head.half_width),
            head,
            outline,
            brim,
            held,
            is_lodger,
        })
    }
}

/// Tells the meshes that lie in a hand from the hand's own.
fn held_parts(model: &Model, found: &Skeleton) -> impl Fn(&Part) -> bool {
    let in_hand = model.under(found.hands.into_iter().flatten());
    move |part| {
        let is_limb = model.lineage(part.node).take(2).any(|it| found.hands.contains(&Some(it)));
        !part.is_skinned && in_hand[part.node] && !is_limb
    }
}

/// The names of the things that its hands hold, if one of them holds several.
pub(super) fn spare_parts(model: &Model, found: &Skeleton) -> Vec<String> {
    let is_held = held_parts(model, found);
    // Bevy puts a node's meshes on children of it.
    let held =
        model.parts.iter().filter(|it| is_held(it)).filter_map(|it| model.nodes[it.node].parent);
    let mut things: Vec<_> =
        held.filter(|&it| !model.nodes[it].is_joint && !is_finger(&model.nodes[it].name)).collect();
    things.dedup();
    let holds_several =
        things.array_windows().any(|&[a, b]| model.nodes[a].parent == model.nodes[b].parent);
    things.into_iter().filter(|_| holds_several).map(|it| model.nodes[it].name.clone()).collect()
}

fn is_finger(name: &str) -> bool {
    Words::of(name).has(&["finger", "thumb", "index", "middle", "ring", "pinky", "little", "claw"])
}

fn measure_head(rig: &Rig, found: &Skeleton, all: &[Point], places: &[Affine3A]) -> Option<Head> {
    let (model, bone) = (rig.model, found.head?);
    let in_head = model.under([bone]);
    let points: Vec<_> = all.iter().filter(|point| in_head[point.node]).collect();
    // Bevy puts a node's meshes on children of it.
    let owners = |part: usize| model.lineage(model.parts[part].node).take(2);
    let is_called = |words: &[&str]| -> Vec<bool> {
        let is_it = |part| owners(part).any(|node| node != bone && rig.words[node].has(words));
        (0..model.parts.len()).map(is_it).collect()
    };
    let (named, eye_parts) = (is_called(&["head", "face"]), is_called(&["eye", "eyes"]));
    // The skull is the mesh that says so, or else the skin, or else the head's own mesh. The rest is hat and hair.
    let skulls: [&dyn Fn(usize) -> bool; 5] = [
        &|part| named[part] && model.parts[part].is_skinned,
        &|part| model.parts[part].is_skinned,
        &|part| model.parts[part].node == bone,
        &|part| owners(part).any(|node| node == bone),
        &|_| true,
    ];
    let skull = skulls.into_iter().find(|is_it| points.iter().any(|point| is_it(point.part)))?;
    let skull = || points.iter().filter(|point| skull(point.part)).map(|point| point.at);
    let [min, max] = bounds(skull());
    let (middle, half) = (min.midpoint(max), (max - min) / 2.0);
    // Hair may hang far down behind.
    let chin =
        bounds(skull().filter(|point| point.z <= middle.z - 0.3 * half.z))[0].y.min(middle.y);
    let height = Some(max.y - chin).filter(|height| *height > 1e-6)?;

    let [low, high] = bounds(points.iter().filter(|it| eye_parts[it.part]).map(|it| it.at));
    let eye = found.eyes[0].filter(|&eye| model.nodes[eye].is_joint);
    let seen = eye.map(|eye| places[eye].translation.y);
    let seen = seen.or((low.y <= high.y).then(|| low.y.midpoint(high.y)));
    // The bigger a head is drawn, the lower its eyes are.
    let share = height / (max.y - bounds(all.iter().map(|it| it.at))[0].y);
    let guessed = chin + height * 0.52.lerp(0.38, ((share - 0.15) / 0.3).clamp(0.0, 1.0));
    let level = seen.filter(|y| (chin + 0.2 * height..max.y).contains(y)).unwrap_or(guessed);
    Some(Head {
        eyes: middle.with_y(level),
        chin,
        crown: max.y,
        half_width: half.x,
        half_depth: half.z,
    })
}
