//! Records gameplay, and turns it into an ordinary sequence: a full replay, or an automatic highlight reel.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_director::{prelude::*, replay::*};
//!
//! fn start(mut commands: Commands) {
//!     commands.spawn((Name::new("hero"), Recorded));
//!     commands.insert_resource(Recorder::default().keeping_last(30.0));
//! }
//!
//! fn jump(mut recorder: ResMut<Recorder>, hero: Single<Entity, With<Recorded>>) {
//!     recorder.note(Moment::action(*hero));
//! }
//!
//! fn show(mut commands: Commands, recorder: Res<Recorder>, mut sequences: ResMut<Assets<SequenceAsset>>) {
//!     commands.play_sequence_with(sequences.add(recorder.highlight(7)), recorder.play_options());
//! }
//! ```

mod actor;
mod highlight;
mod reel;
mod stand_ins;

pub use highlight::Moment;
pub use stand_ins::StandIn;

use std::{
    collections::{HashSet, VecDeque},
    ops::Range,
};

use bevy::{ecs::entity::EntityIndexMap, math::bounding::Aabb3d, prelude::*};

use crate::{
    base::{
        curve::{Sample, Tolerance},
        dice::dice,
        lend::lend,
        schedules::FollowStep,
    },
    camera::CameraHandoff,
    playback::{PlayOptions, screen::director_idle},
    sequence::{
        SequenceAsset, Shot, Track,
        eval::{CameraSnapshot, Zoom},
    },
    set::Set,
    staging::{cinematography::Cinematographer, recipes::Subject},
};
use actor::Actor;
use highlight::Noted;
use reel::Reel;

/// The most keys that a recorder holds, at 64 bytes each. Beyond it the oldest are forgotten.
pub const MAX_RECORDED_KEYS: usize = 200_000;
const MAX_MOMENTS: usize = 1000;

/// Seconds after which the size of a [`Recorded`] entity is measured again.
const REMEASURING: f64 = 2.0;

/// Entities under one [`Recorded`] that are recorded with it.
const MAX_PARTS: usize = 1000;

/// It is applied twice, while recording and when a part is cut out, so a replay is within a centimetre and half a degree.
const TOLERANCE: Tolerance = Tolerance { metres: 0.005, degrees: 0.25, extra: 0.005 };

/// Records gameplay into the [`Recorder`] resource, while the game has inserted one and no cutscene has the camera.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_director::{prelude::*, replay::{Recorder, ReplayPlugin}};
/// App::new()
///     .add_plugins((DefaultPlugins, DirectorPlugin, ReplayPlugin))
///     .insert_resource(Recorder::default().keeping_last(30.0))
///     .run();
/// ```
pub struct ReplayPlugin;

impl Plugin for ReplayPlugin {
    fn build(&self, app: &mut App) {
        let tend = (stand_ins::rejoin, stand_ins::dismiss.run_if(director_idle))
            .run_if(any_with_component::<StandIn>);
        let record = record.run_if(resource_exists::<Recorder>.and_then(director_idle));
        app.add_observer(stand_ins::replace).add_systems(
            PostUpdate,
            (record, tend).chain().in_set(FollowStep::Replays).before(TransformSystems::Propagate),
        );
    }
}

/// Has an entity recorded, with all under it: each `Transform`, `Visibility` and sprite frame. So is a character's animation.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Recorded;

/// A resource that records the gameplay camera and each [`Recorded`] entity. Insert it to start recording, and remove
/// it to stop. It needs [`ReplayPlugin`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{prelude::*, replay::Recorder};
/// fn show_replay(mut commands: Commands, recorder: Res<Recorder>, mut sequences: ResMut<Assets<SequenceAsset>>) {
///     commands.play_sequence_with(sequences.add(recorder.replay()), recorder.play_options());
/// }
/// ```
#[derive(Resource, Clone, Debug, Default)]
pub struct Recorder {
    /// Seconds to keep.
    limit: Option<f64>,
    /// What is kept, in seconds of play. `None` before the first frame.
    span: Option<Range<f64>>,
    camera: Reel,
    actors: EntityIndexMap<Actor>,
    roles: HashSet<String>,
    scratch: Vec<(Entity, bool)>,
    /// What the player last saw.
    view: CameraSnapshot,
    fresh: Vec<Moment>,
    moments: VecDeque<Noted>,
}

impl Recorder {
    /// Keeps only the last `secs` seconds. Default: all that fits in [`MAX_RECORDED_KEYS`].
    #[must_use]
    pub fn keeping_last(self, secs: f32) -> Self {
        Self { limit: Some(secs.max(0.0).into()), ..self }
    }

    /// Notes something that begins now, for [`Self::highlight`].
    pub fn note(&mut self, moment: Moment) {
        if self.fresh.len() < MAX_MOMENTS {
            self.fresh.push(moment);
        }
    }

    /// Seconds that it holds.
    pub fn duration(&self) -> f32 {
        self.span.as_ref().map_or(0.0, |span| (span.end - span.start) as f32)
    }

    /// Keys that it holds.
    pub fn key_count(&self) -> usize {
        self.camera.len() + self.actors.values().map(Actor::key_count).sum::<usize>()
    }

    /// Casts the very entities that were recorded, and a [`StandIn`] for each that has been despawned.
    pub fn play_options(&self) -> PlayOptions {
        PlayOptions {
            cast: self
                .cast()
                .map(|(entity, actor)| (actor.role.clone(), actor.stand_in.unwrap_or(*entity)))
                .collect(),
            ..default()
        }
    }

    /// All that it holds, as the player saw it. Playing it puts every entity back afterwards.
    pub fn replay(&self) -> SequenceAsset {
        let (window, secs) = (self.span.clone().unwrap_or_default(), self.duration());
        let views = self.camera.cut(&window);
        let shot = if views.is_empty() {
            Shot::held(0.0, secs)
        } else {
            Shot::from_samples(&views, secs, TOLERANCE)
        };
        SequenceAsset {
            tracks: self.tracks(&[(0.0, window)]),
            ..SequenceAsset::single_shot("replay", shot)
        }
    }

    /// The noted moments, one shot each, without the time between them. With none it is [`Self::replay`].
    ///
    /// The same recording and `seed` give the same sequence. Its cameras know nothing of the level, unlike those of [`Self::highlight_on`].
    pub fn highlight(&self, seed: u64) -> SequenceAsset {
        self.highlight_with(None, seed)
    }

    /// As [`Self::highlight`], with each camera placed where `set` lets it see its subjects, as they moved.
    pub fn highlight_on(&self, set: &Set, seed: u64) -> SequenceAsset {
        let roles = self
            .cast()
            .map(|(entity, actor)| (actor.stand_in.unwrap_or(*entity), actor.role.as_str()));
        self.highlight_with(Some(&set.recast(roles)), seed)
    }

    fn highlight_with(&self, set: Option<&Set>, seed: u64) -> SequenceAsset {
        let fresh = self.fresh_moments();
        let windows = highlight::windows(
            self.moments.iter().chain(&fresh),
            self.span.clone().unwrap_or_default(),
        );
        if windows.is_empty() {
            return self.replay();
        }
        let secs = |window: &Range<f64>| (window.end - window.start) as f32;
        let mut end = 0.0;
        let mut parts = Vec::new();
        for (_, window) in &windows {
            parts.push((end, window.clone()));
            end += secs(window);
        }
        let mut sequence =
            SequenceAsset { tracks: self.tracks(&parts), ..SequenceAsset::empty("highlight") };
        let mut crew = set.map(|set| Cinematographer::new(set, &sequence));
        for (index, ((noted, window), (start, _))) in windows.iter().zip(parts).enumerate() {
            let (duration, dice) = (secs(window), dice(seed, index));
            // At its very end, the next moment's poses have already taken over.
            let placed = crew
                .as_mut()
                .and_then(|crew| noted.placed_shot(crew, start..start + duration - 1e-3, dice));
            sequence.shots.push(Shot {
                start,
                duration,
                ..placed.unwrap_or_else(|| noted.shot(duration, dice))
            });
            sequence.texts.extend(noted.subtitle(start, duration));
        }
        sequence
    }

    /// The moments that were noted since the last frame was recorded, as their entities stood in that.
    fn fresh_moments(&self) -> Vec<Noted> {
        let (view, time) = (self.view, self.span.as_ref().map(|span| span.end));
        let subject = |entity: &Entity| {
            let actor = self.actors.get(entity)?;
            Some(actor.subject.as_ref()?.0.clone().named(&actor.role))
        };
        let noted = |moment: &Moment| {
            let mut subjects: Vec<_> = moment.entities.iter().filter_map(subject).collect();
            // Of an entity that is not recorded, it is only known that the player had it before them.
            let ahead =
                Isometry3d::from_translation(view.position + view.rotation * Vec3::NEG_Z * 5.0);
            if subjects.is_empty() {
                subjects.push(Subject::new(ahead, Aabb3d::new(Vec3::ZERO, Vec3::ONE)));
            }
            Some(Noted { moment: moment.clone(), time: time?, subjects, view })
        };
        self.fresh.iter().filter_map(noted).collect()
    }

    fn tracks(&self, parts: &[(f32, Range<f64>)]) -> Vec<Track> {
        self.cast().map(|(_, actor)| actor.track(parts)).collect()
    }

    fn cast(&self) -> impl Iterator<Item = (&Entity, &Actor)> {
        self.actors.iter().filter(|(_, actor)| actor.has_track() && !actor.is_lost)
    }

    /// Samples `root` and all under it.
    fn take_in(
        &mut self,
        world: &World,
        root: Entity,
        sprite: Option<&ReflectComponent>,
        time: f64,
    ) {
        let mut open = std::mem::take(&mut self.scratch);
        open.push((root, self.span.is_some()));
        for _ in 0..MAX_PARTS {
            let Some((id, may_be_late)) = open.pop() else { break };
            let is_part = id != root;
            let is_ours = |it: &EntityRef| {
                it.contains::<Transform>()
                    && !(is_part && (it.contains::<Recorded>() || it.contains::<Camera>()))
            };
            let Some(entity) = world.get_entity(id).ok().filter(is_ours) else { continue };
            let is_new = !self.actors.contains_key(&id);
            if is_new {
                let owner = self
                    .actors
                    .get(&root)
                    .map(|root| format!("{}/", root.role))
                    .unwrap_or_default();
                let name = entity.get::<Name>().map(|name| format!("{owner}{name}"));
                let role = match name {
                    Some(name) if !self.roles.contains(&name) => name,
                    name => format!("{} {id}", name.as_deref().unwrap_or("entity")),
                };
                self.roles.insert(role.clone());
                self.actors.insert(id, Actor::new(role, is_part, may_be_late));
            }
            self.actors[&id].sample(entity, sprite, time);
            // What comes along with its parent is hidden along with it.
            open.extend(
                entity.get::<Children>().into_iter().flatten().map(|&child| (child, !is_new)),
            );
        }
        open.clear();
        self.scratch = open;
        if let Some(Actor { subject, .. }) = self.actors.get_mut(&root) {
            let recent = subject.take().filter(|(_, measured)| time - measured < REMEASURING);
            *subject = match recent.zip(crate::base::hierarchy::world_pose(world, root)) {
                Some(((known, measured), pose)) => Some((known.at(pose), measured)),
                None => Subject::standing(world, root).zip(Some(time)),
            };
        }
    }

    fn resolve_moments(&mut self, world: &World, time: f64) {
        let view = self.view;
        for moment in std::mem::take(&mut self.fresh) {
            let subject = |entity: &Entity| {
                Some(match self.actors.get(entity) {
                    Some(actor) => Subject::standing(world, *entity)?.named(&actor.role),
                    None => Subject::standing(world, *entity)?,
                })
            };
            let subjects: Vec<_> = moment.entities.iter().filter_map(subject).collect();
            if !subjects.is_empty() {
                self.moments.push_back(Noted { moment, time, subjects, view });
            }
        }
    }

    fn forget(&mut self, mut span: Range<f64>) {
        span.start = span.start.max(span.end - self.limit.unwrap_or(f64::INFINITY));
        if self.key_count() > MAX_RECORDED_KEYS {
            span.start = span.start.lerp(span.end, 0.05);
        }
        self.camera.forget_before(span.start);
        self.actors.retain(|_, actor| {
            let is_kept = actor.forget_before(span.start);
            _ = is_kept || self.roles.remove(&actor.role);
            is_kept
        });
        self.moments.retain(|noted| noted.window().end > span.start);
        self.moments.drain(..self.moments.len().saturating_sub(MAX_MOMENTS));
        self.span = Some(span);
    }
}

fn record(world: &mut World, recorded: &mut QueryState<Entity, With<Recorded>>) {
    let mut recorder = std::mem::take(&mut *world.resource_mut::<Recorder>());
    let dt = world.resource::<Time<Virtual>>().delta_secs_f64();
    let span = recorder.span.clone().map_or(0.0..0.0, |span| span.start..span.end + dt);
    let view = lend(world, |world, handoff: &mut CameraHandoff| handoff.gameplay_picture(world))
        .map(|pose| pose.snapshot());
    if dt > 0.0 || recorder.span.is_none() {
        let registry = world.get_resource::<AppTypeRegistry>().map(|registry| registry.read());
        let sprite = registry
            .as_ref()
            .and_then(|it| it.get_with_type_path("bevy_sprite::sprite::Sprite")?.data());
        recorded.iter(world).for_each(|root| recorder.take_in(world, root, sprite, span.end));
        if let Some(view) = view {
            let extra = match view.zoom {
                Zoom::Angle(radians) => Vec3::X * radians.to_degrees(),
                Zoom::Height(units) => Vec3::new(0.0, units.ln(), 1.0),
            };
            recorder.camera.push(
                Sample { time: span.end, position: view.position, rotation: view.rotation, extra },
                TOLERANCE,
            );
        }
    }
    recorder.view = view.unwrap_or_default();
    recorder.resolve_moments(world, span.end);
    recorder.forget(span);
    *world.resource_mut::<Recorder>() = recorder;
}
