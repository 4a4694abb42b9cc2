//! Places cameras where they can see their subjects in a level (a [`Set`]), and checks a sequence's shots against it.
//!
//! Both go by where the sequence has its actors during each shot, without playing it.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_director::{cinematography::{Cinematographer, SetCheck}, prelude::*, recipes::Recipe, set::Set};
//!
//! let mut world = World::new();
//! let body = world.get_resource_or_init::<Assets<Mesh>>().add(Cuboid::new(0.5, 1.8, 0.3));
//! world.spawn((Name::new("hero"), Mesh3d(body), Transform::from_xyz(0.0, 0.9, 0.0)));
//! let set = Set::of_meshes(&world)?;
//!
//! let mut scene = SequenceAsset::empty("scene");
//! let shot = Cinematographer::new(&set, &scene).shoot(Recipe::CloseUp, "hero", None, 0.0..3.0)?;
//! scene.shots.push(shot);
//! assert_eq!(SetCheck::new(&set).aspects([16.0 / 9.0, 4.0 / 3.0]).problems(&scene), []);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocking;
mod body;
mod check;
#[cfg(feature = "editor")]
mod choices;
mod composition;
mod framing_check;
mod gazes;
mod grammar;
mod postures;
mod search;
mod sight;
mod stage;
mod walk_check;

pub use check::SetCheck;
#[cfg(feature = "editor")]
pub(crate) use choices::{Candidate, Change, Turn};
#[cfg(feature = "draft")]
pub(crate) use sight::THREE_QUARTERS;
pub(crate) use {
    blocking::Blocking,
    body::Body,
    composition::{Request, aim_at_entity},
    grammar::{JumpLimits, LineOfAction},
    search::Placed,
    sight::{CROWDED, Moment, Sight, View},
};

use std::ops::Range;

use bevy::prelude::*;

use crate::{
    sequence::{Rig, SequenceAsset, Shot, usable_length},
    set::{EntityId, Set},
    staging::recipes::{Recipe, rounded},
    timeline::kind::TrackKinds,
};

/// Width over height of the picture that is framed for, where nothing says otherwise.
pub const USUAL_ASPECT: f32 = 16.0 / 9.0;

const ASPECTS: std::ops::RangeInclusive<f32> = 0.1..=10.0;

/// The widths over heights of the screens that a game ships on, which the editor frames and checks for. Default: 16:9.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct ScreenAspects(pub Vec<f32>);

impl ScreenAspects {
    pub(crate) fn narrowest(world: &World) -> f32 {
        let all = world.get_resource::<Self>().into_iter().flat_map(|all| &all.0);
        all.copied().reduce(f32::min).unwrap_or(USUAL_ASPECT)
    }
}

/// A cost beyond any of the search's own.
pub(crate) const BROKEN_RULE: f32 = 20.0;

/// Why a [`Cinematographer`] has no shot.
#[derive(thiserror::Error, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShootError {
    /// The set has no entity of this name.
    #[error("nobody in the set is named {0:?}")]
    Unknown(String),
    /// Whatever was tried for this subject was inside something, or could not see it.
    #[error("no angle or lens gives that shot a clear view of {0:?}")]
    NoClearView(String),
    /// The entity had no `Name` and no role when the set was read, so no shot could follow it.
    #[error("{0} is not in the set: give it a Name or a Role")]
    Nameless(Entity),
}

/// Places ready-made shots ([`Recipe`]s) in a level, so that nothing hides their subjects and they cut well with the
/// shots before and after them.
///
/// It starts from where the subject should be in the frame, with room above the head and the mouth above the captions. If the camera has
/// no space or the face is hidden, it tries other angles in steps of 12 degrees, higher places, and closer ones with a wider lens.
///
/// ```
/// # use bevy_director::{cinematography::{Cinematographer, ShootError}, prelude::*, recipes::Recipe, set::Set};
/// fn film_meeting(set: &Set, scene: &mut SequenceAsset) -> Result<(), ShootError> {
///     let mut cinematographer = Cinematographer::new(set, scene);
///     scene.shots.push(cinematographer.shoot(Recipe::TwoShot, "hero", Some("guard"), 0.0..4.0)?);
///     scene.shots.push(cinematographer.shoot(Recipe::CloseUp, "guard", None, 4.0..6.0)?);
///     Ok(())
/// }
/// ```
pub struct Cinematographer<'a> {
    blocking: Blocking<'a>,
    shots: Vec<Shot>,
    aspect: f32,
    has_letterbox: bool,
}

impl<'a> Cinematographer<'a> {
    /// One for shots that go into `sequence`, whose walks and keyed moves it follows.
    pub fn new(set: &Set<'a>, sequence: &SequenceAsset) -> Self {
        let blocking = Blocking::new(set, sequence, &TrackKinds::built_in());
        let (aspect, has_letterbox) =
            (aspect_of(sequence, USUAL_ASPECT), sequence.aspect.is_some());
        Self { blocking, shots: sequence.shots.clone(), aspect, has_letterbox }
    }

    /// Sets the width over height of the narrowest screen. A sequence's letterbox takes its place. Default: 16:9.
    #[must_use]
    pub fn aspect(self, screen: f32) -> Self {
        let is_usable = !self.has_letterbox && ASPECTS.contains(&screen);
        Self { aspect: if is_usable { screen } else { self.aspect }, ..self }
    }

    /// A shot of `subject` over `span`, which is in seconds. Later calls cut to and from it.
    ///
    /// `other` is the second subject of a two-shot, or whose shoulder is looked over. Without one, those are medium shots.
    ///
    /// # Errors
    ///
    /// If a name is not in the set, or if nothing that it tries works.
    pub fn shoot(
        &mut self,
        recipe: Recipe,
        subject: &str,
        other: Option<&str>,
        span: Range<f32>,
    ) -> Result<Shot, ShootError> {
        let others: Vec<_> = other.filter(|_| recipe.takes_two()).into_iter().collect();
        self.shoot_group(recipe.or_medium(others.is_empty()), subject, &others, span)
    }

    /// As [`Self::shoot`], for entities of the world that the set was read from.
    ///
    /// # Errors
    ///
    /// If one has no name of any kind, or if nothing that it tries works.
    pub fn shoot_entity(
        &mut self,
        recipe: Recipe,
        subject: Entity,
        other: Option<Entity>,
        span: Range<f32>,
    ) -> Result<Shot, ShootError> {
        let entities = &self.blocking.set.entities;
        let find = |entity: Entity| {
            let id = entities.all.iter().position(|it| it.in_world == Some(entity));
            id.ok_or(ShootError::Nameless(entity))
        };
        let others = other.filter(|_| recipe.takes_two()).map(find).transpose()?;
        let (subject, recipe) = (find(subject)?, recipe.or_medium(others.is_none()));
        self.shoot_ids(recipe, subject, others.into_iter().collect(), span)
    }

    pub(crate) fn shoot_group(
        &mut self,
        recipe: Recipe,
        subject: &str,
        others: &[&str],
        span: Range<f32>,
    ) -> Result<Shot, ShootError> {
        let subject = self.find(subject)?;
        let others = others.iter().map(|name| self.find(name)).collect::<Result<_, _>>()?;
        self.shoot_ids(recipe, subject, others, span)
    }

    fn find(&self, name: &str) -> Result<EntityId, ShootError> {
        self.blocking.set.entities.find(name).ok_or(ShootError::Unknown(name.into()))
    }

    fn no_clear_view(&self, request: &Request) -> ShootError {
        ShootError::NoClearView(self.blocking.set.entities.path_of(request.subject))
    }

    fn request(
        &self,
        recipe: Recipe,
        subject: EntityId,
        others: Vec<EntityId>,
        span: Range<f32>,
    ) -> Request {
        let start = usable_length(span.start);
        let span = start..start + usable_length(span.end - start);
        Request { others, ..Request::new(recipe, subject, span, self.aspect) }
    }

    fn shoot_ids(
        &mut self,
        recipe: Recipe,
        subject: EntityId,
        others: Vec<EntityId>,
        span: Range<f32>,
    ) -> Result<Shot, ShootError> {
        let request = self.request(recipe, subject, others, span);
        let best =
            self.best(&request, f32::MAX, |_| 0.0).ok_or_else(|| self.no_clear_view(&request))?;
        let shot = self.tied(&request, best.shot);
        self.shots.insert(self.shots.partition_point(|it| it.start <= shot.start), shot.clone());
        Ok(shot)
    }

    /// As [`Self::placed`], from whichever side of the subject is better.
    fn best(
        &self,
        request: &Request,
        limit: f32,
        objection: impl Fn(&Placed) -> f32,
    ) -> Option<Placed> {
        let hands = [1.0, -1.0]
            .map(|hand| self.placed(&Request { hand, ..request.clone() }, limit, &objection));
        hands.into_iter().flatten().min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// A shot that cuts well with those beside it, and costs less than `limit` with what `objection` adds.
    fn placed(
        &self,
        request: &Request,
        limit: f32,
        objection: impl Fn(&Placed) -> f32,
    ) -> Option<Placed> {
        let (blocking, span) = (&self.blocking, &request.span);
        let is_before =
            |shot: &&Shot| shot.start < span.start - 1e-3 && shot.end() > span.start - 0.1;
        let before = self.shots.iter().rfind(is_before).map(|shot| (shot, span.start));
        let after = self.shots.iter().find(|shot| (shot.start - span.end).abs() < 0.1);
        let neighbours = before.into_iter().chain(after.map(|shot| (shot, span.end)));
        let cuts: Vec<_> = neighbours
            .filter(|(shot, _)| !matches!(shot.rig, Rig::Held { .. }))
            .filter_map(|(shot, t)| Some((t, blocking.view_of(shot, t)?)))
            .collect();
        blocking.place(request, limit, |placed| {
            let breaks_rule = cuts.iter().any(|(t, beside)| {
                let (view, face) =
                    (blocking.view(&placed.baked, *t), blocking.body(request.subject, *t).face);
                let line = blocking.line_of_action(*t);
                JumpLimits::PLACED.is_jump([beside, &view], face, self.aspect)
                    || line
                        .is_some_and(|(_, line)| line.is_crossed([beside.eye(), view.eye()], 0.0))
            });
            f32::from(breaks_rule) * BROKEN_RULE + objection(placed)
        })
    }

    /// `shot`, made to find its subject even if the game has that a little off its place.
    fn tied(&self, request: &Request, mut shot: Shot) -> Shot {
        let (blocking, recipe, span) = (&self.blocking, request.recipe, &request.span);
        if request.others.is_empty() || recipe == Recipe::OverTheShoulder {
            aim_at_entity(blocking, &mut shot, request.subject, span.start.midpoint(span.end));
        }
        // Where the sequence does not move the subject, the game may.
        if let (Recipe::Follow, Rig::Keys { keys, .. }) = (recipe, &mut shot.rig)
            && let [key] = &mut keys[..]
        {
            key.pos = rounded(blocking.pose(request.subject, span.start).inverse() * key.pos);
            shot.mount = Some(blocking.set.entities.path_of(request.subject));
        }
        shot
    }
}

/// A letterbox gives the picture its shape on any screen.
pub(crate) fn aspect_of(sequence: &SequenceAsset, screen: f32) -> f32 {
    let aspects = sequence.aspect.into_iter().chain([screen]);
    aspects.into_iter().find(|aspect| ASPECTS.contains(aspect)).unwrap_or(USUAL_ASPECT)
}

impl Blocking<'_> {
    /// Those who are talking to each other at about `t`, and the line through them.
    pub(crate) fn line_of_action(&self, t: f32) -> Option<([Body; 2], LineOfAction)> {
        /// Seconds of silence after which a conversation is over.
        const SILENCE: f32 = 10.0;
        let line = &self.lines[self.line_near(t)?];
        let is_near = (line.span.start - SILENCE..line.span.end + SILENCE).contains(&t);
        let pair = [line.speaker, line.addressee.or(line.partner).filter(|_| is_near)?]
            .map(|id| self.body(id, t));
        Some((pair, LineOfAction(pair[0].foot, pair[1].foot)))
    }
}
