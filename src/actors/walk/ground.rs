//! A smooth line through places, laid on the ground whatever stands in its way.

use bevy::prelude::*;

use crate::{base::curve::centripetal, timeline::kind::MotionSetting};

/// Metres between the points at which the path is measured, and how many it has at most besides its places.
const SPACING: f32 = 0.1;
const MAX_POINTS: f32 = 4000.0;

/// Metres that the ground may rise or fall from one of those points to the next.
pub(super) const HIGHEST_STEP: f32 = 0.6;
pub(super) const DEEPEST_DROP: f32 = 3.0;

/// Metres within which a walker that begins off the ground comes down to it.
const SETTLING: f32 = 0.5;

/// Where the walker's origin is along a line.
#[derive(Clone)]
pub(super) struct Line {
    pub points: Vec<Vec3>,
    /// Which of those each place is.
    pub places: Vec<usize>,
    /// For each point, whether there is ground under it.
    pub has_ground: Vec<bool>,
}

/// How a walker stands as it sets off.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    /// Metres from its feet up to its origin.
    pub height: f32,
    /// The height of the ground under it.
    pub ground: Option<f32>,
}

fn ground_near(foot: Vec3, setting: &mut MotionSetting) -> Option<f32> {
    setting.ground_under(foot + Vec3::Y * HIGHEST_STEP, HIGHEST_STEP + DEEPEST_DROP)
}

impl Footing {
    /// `None` if the walker is in the air.
    pub fn at(start: Vec3, setting: &mut MotionSetting) -> Option<Self> {
        let (known_height, inputs) = (setting.origin_height(), setting.inputs);
        let mut ground = ground_near(start - Vec3::Y * known_height.unwrap_or(0.0), setting);
        // One who overlaps a stool stands on the floor under that.
        let (soles, kerb) = (start.y - inputs.soles.unwrap_or(0.0), inputs.size.kerb());
        if ground.is_some_and(|ground| ground > soles + kerb) {
            ground = setting.ground_under(start.with_y(soles + kerb), 2.0 * kerb).or(ground);
        }
        let height = known_height.or(ground.map(|ground| start.y - ground)).unwrap_or(0.0);
        let is_airborne = known_height.is_none() && height > inputs.airborne_above();
        (!(is_airborne && inputs.guesses_ground)).then_some(Self { height, ground })
    }
}

impl Line {
    /// Through the heights of `places`, of which there is one at least.
    pub fn through(places: &[Vec3]) -> Self {
        let spans = || places.array_windows().map(|[from, to]| from.distance(*to));
        let spacing = SPACING.max(spans().sum::<f32>() / MAX_POINTS);
        let mut line = Self { points: Vec::new(), places: vec![0], has_ground: Vec::new() };
        for (span, metres) in spans().enumerate() {
            let steps = (metres / spacing).ceil().clamp(1.0, MAX_POINTS);
            let point = |step: u32| centripetal::point_on(places, span, step as f32 / steps);
            line.points.extend((0..steps as u32).map(point));
            line.places.push(line.points.len());
        }
        line.points.extend(places.last());
        line
    }

    /// Puts the points on the ground, wherever there is any.
    pub fn grounded(mut self, footing: Footing, setting: &mut MotionSetting) -> Self {
        let (start, height) = (self.points[0], footing.height);
        let mut feet = footing.ground.unwrap_or(start.y - height);
        let (hovering, mut lift, mut is_settled) = (start.y - height - feet, 0.0, false);
        self.has_ground = vec![footing.ground.is_some()];
        for point in &mut self.points[1..] {
            let found = ground_near(point.with_y(feet), setting);
            lift = found.map_or(lift, |ground| ground + height - point.y);
            point.y += lift;
            feet = point.y - height;
            let nearness = 1.0 - point.xz().distance(start.xz()) / SETTLING;
            is_settled |= nearness <= 0.0;
            point.y += if is_settled || found.is_none() { 0.0 } else { hovering * nearness };
            self.has_ground.push(found.is_some());
        }
        self
    }

    /// The part that leads to the place at `to`, from the one before.
    pub fn span(&self, to: usize) -> Self {
        let span = self.places[to - 1]..=self.places[to];
        let (points, has_ground) =
            (self.points[span.clone()].to_vec(), self.has_ground[span].to_vec());
        Self { places: vec![0, points.len() - 1], points, has_ground }
    }
}

/// Where the ground rises or falls at once.
struct Step {
    /// The first point beyond it.
    after: usize,
    /// Level metres along the line.
    at: f32,
    rise: f32,
}

/// Spreads each step of the ground over a stride before it and after, so that a body goes up stairs as up a ramp.
/// A drop that is deeper than a step stays one, or the body would sink into its edge.
pub(super) fn ramp_steps(points: &mut [Vec3], walker_height: f32) {
    /// The rise over the run beyond which ground is a step, and no slope.
    const STEEPEST: f32 = 1.2;
    /// In heights of the walker.
    const LOWEST_STEP: f32 = 0.03;
    const STRIDE: f32 = 0.4;
    const FOOT: f32 = 0.1;
    let (mut along, mut steps) = (vec![0.0], Vec::new());
    for (index, [from, to]) in points.array_windows().enumerate() {
        let (run, rise) = (from.xz().distance(to.xz()), to.y - from.y);
        along.push(along[index] + run);
        let lowest = (STEEPEST * run).max(LOWEST_STEP * walker_height);
        if rise.abs() > lowest && rise.abs() < (HIGHEST_STEP + 0.1).max(STRIDE * walker_height) {
            steps.push(Step { after: index + 1, at: along[index] + run / 2.0, rise });
        }
    }
    let (whole, stride) = (along[along.len() - 1], STRIDE * walker_height);
    for (place, &Step { after, at, rise }) in steps.iter().enumerate() {
        let beside = [place.wrapping_sub(1), place + 1].map(|it| steps.get(it));
        let is_in_flight = beside.into_iter().flatten().any(|it| (it.at - at).abs() < 2.0 * stride);
        // Below a single step, the body stays on the floor until a foot is at it.
        let below = if is_in_flight { stride } else { FOOT * walker_height };
        let [before, beyond] = if rise > 0.0 { [below, stride] } else { [stride, below] };
        let (from, to) = ((at - before).max(0.0), (at + beyond).min(whole));
        for index in along.partition_point(|it| *it <= from)..along.partition_point(|it| *it < to) {
            let risen =
                EaseFunction::SmoothStep.sample_clamped((along[index] - from) / (to - from));
            points[index].y += rise * (risen - f32::from(index >= after));
        }
    }
}
