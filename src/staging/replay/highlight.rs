//! Cutting the moments that a game has noted into a highlight.

use std::ops::Range;

use bevy::prelude::*;

use crate::{
    sequence::{Look, Rig, ScalarTrack, Shot, TargetRef, TextBlock, eval::CameraSnapshot},
    staging::{
        cinematography::Cinematographer,
        recipes::{self, Recipe, Subject},
    },
};

/// Seconds shown before an action or a fight begins.
const LEAD_IN: f64 = 0.5;
/// Seconds. A briefer shot would only flicker.
const BRIEFEST: f64 = 0.5;

const ACTION_RECIPES: [Recipe; 3] = [Recipe::Wide, Recipe::Follow, Recipe::CraneDown];

/// Something worth showing, for [`Recorder::note`](super::Recorder::note). It begins when it is noted.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    kind: Kind,
    pub(super) entities: Vec<Entity>,
    secs: f32,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Action,
    Fight,
    Line(String),
}

impl Moment {
    /// Somebody does something, for 2 seconds. The highlight cuts to them.
    pub fn action(actor: Entity) -> Self {
        Self { kind: Kind::Action, entities: vec![actor], secs: 2.0 }
    }

    /// Some fight, for 3 seconds. The highlight orbits them.
    pub fn fight(fighters: impl IntoIterator<Item = Entity>) -> Self {
        Self { kind: Kind::Fight, entities: fighters.into_iter().collect(), secs: 3.0 }
    }

    /// Somebody speaks, for as long as it takes to read. The highlight pushes in on them, with a subtitle.
    pub fn line(speaker: Entity, text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            secs: 1.5 + text.chars().count() as f32 / 20.0,
            kind: Kind::Line(text),
            entities: vec![speaker],
        }
    }

    /// Sets how many seconds it lasts.
    #[must_use]
    pub fn lasting(self, secs: f32) -> Self {
        Self { secs: crate::sequence::usable_length(secs), ..self }
    }
}

/// A moment, with when it began and how its entities stood.
#[derive(Clone, Debug)]
pub(super) struct Noted {
    pub moment: Moment,
    pub time: f64,
    /// Never empty.
    pub subjects: Vec<Subject>,
    /// What the player saw.
    pub view: CameraSnapshot,
}

impl Noted {
    pub fn window(&self) -> Range<f64> {
        let lead_in = if matches!(self.moment.kind, Kind::Line(_)) { 0.0 } else { LEAD_IN };
        self.time - lead_in..self.time + f64::from(self.moment.secs)
    }

    fn recipe(&self, dice: u64) -> Recipe {
        match self.moment.kind {
            Kind::Action => ACTION_RECIPES[(dice % 3) as usize],
            Kind::Line(_) => Recipe::DollyIn,
            Kind::Fight => Recipe::Orbit,
        }
    }

    /// `dice` picks among the shots that would do.
    pub fn shot(&self, secs: f32, dice: u64) -> Shot {
        let subject = &self.subjects[0];
        match self.moment.kind {
            Kind::Action | Kind::Line(_) => {
                self.recipe(dice).shot_for(&self.view, subject, None, secs)
            }
            Kind::Fight if self.view.is_orthographic() => {
                let apart = |other: &&Subject| {
                    bevy::math::FloatOrd(other.point(0.5).distance(subject.point(0.5)))
                };
                let farthest = self.subjects.iter().max_by_key(apart);
                Recipe::TwoShot.shot_for(&self.view, subject, farthest, secs)
            }
            Kind::Fight => self.orbit(secs, dice),
        }
    }

    /// As [`Self::shot`], where the set allows one. `None` leaves it to that.
    pub fn placed_shot(
        &self,
        crew: &mut Cinematographer,
        span: Range<f32>,
        dice: u64,
    ) -> Option<Shot> {
        let names: Vec<_> = self.subjects.iter().filter_map(Subject::name).collect();
        let (subject, others) = names.split_first().filter(|_| !self.view.is_orthographic())?;
        [self.recipe(dice), Recipe::Wide, Recipe::Medium]
            .into_iter()
            .find_map(|it| crew.shoot_group(it, subject, others, span.clone()).ok())
    }

    /// The orbit recipe, widened to hold all the fighters, from any side and either way round.
    fn orbit(&self, secs: f32, dice: u64) -> Shot {
        let mut shot = recipes::orbit(&self.subjects[0], secs).look(Look::Free);
        let points = || self.subjects.iter().map(|subject| subject.point(0.6));
        let middle = points().sum::<Vec3>() / self.subjects.len() as f32;
        if let Rig::Orbit { center, radius, yaw_deg, .. } = &mut shot.rig {
            if self.subjects.len() > 1 {
                *center = TargetRef::Point(middle);
            }
            *radius = ScalarTrack::constant(
                radius.sample(0.0)
                    + 2.5 * points().map(|point| point.distance(middle)).fold(0.0, f32::max),
            );
            let (side, way) = ((dice % 360) as f32, if dice >> 63 == 0 { 1.0 } else { -1.0 });
            yaw_deg.keys.iter_mut().for_each(|key| key.value = key.value * way + side);
        }
        shot
    }

    pub fn subtitle(&self, start: f32, secs: f32) -> Option<TextBlock> {
        let Kind::Line(text) = &self.moment.kind else { return None };
        Some(TextBlock::at(start, secs, text))
    }
}

/// The stretch of the recording that each moment gets. A new moment cuts the last short, unless that has barely begun.
pub(super) fn windows<'a>(
    moments: impl Iterator<Item = &'a Noted>,
    recorded: Range<f64>,
) -> Vec<(&'a Noted, Range<f64>)> {
    let mut cuts: Vec<(&Noted, Range<f64>)> = Vec::new();
    for noted in moments {
        let whole = noted.window();
        let earliest = cuts.last().map_or(recorded.start, |(last, window)| {
            (last.time.max(window.start) + BRIEFEST).min(window.end)
        });
        // What was noted last, such as a final blow or word, is held on the last frame for as long as it takes.
        let (start, is_last) = (whole.start.max(earliest), noted.time > recorded.end - BRIEFEST);
        let least = if matches!(noted.moment.kind, Kind::Line(_)) {
            whole.end
        } else {
            start + BRIEFEST + 1e-6
        };
        let window =
            start..whole.end.min(if is_last { recorded.end.max(least) } else { recorded.end });
        if window.end - window.start >= BRIEFEST {
            cuts.last_mut().into_iter().for_each(|(_, last)| last.end = last.end.min(window.start));
            cuts.push((noted, window));
        }
    }
    cuts
}
