//! Recording play, and turning it into an ordinary sequence or an automatic highlight.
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

mod highlight;
mod reel;

pub use highlight::Moment;

use std::{collections::VecDeque, ops::Range};

use bevy::{ecs::entity::EntityIndexMap, prelude::*};

use crate::{
    DirectorSet,
    camera::CameraHandoff,
    curve::{Sample, Tolerance, thin, unit_rotation},
    lend::lend,
    player::{PlayOptions, director_idle},
    recipes::Subject,
    sequence::{SequenceAsset, Shot, Track},
    tracks::{Property, Value},
};
use highlight::Noted;
use reel::Reel;

/// The most keys that a recorder holds, at 64 bytes each. Beyond it the oldest are forgotten.
pub const MAX_RECORDED_KEYS: usize = 200_000;
const MAX_MOMENTS: usize = 1000;

/// It is applied twice, while recording and when a part is cut out, so a replay is within a centimetre and half a degree.
const TOLERANCE: Tolerance = Tolerance { metres: 0.005, degrees: 0.25, extra: 0.005 };

/// Feeds a [`Recorder`], while the game has inserted one and no cutscene has the frame.
pub struct ReplayPlugin;

impl Plugin for ReplayPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(
            PostUpdate,
            record
                .run_if(resource_exists::<Recorder>.and_then(director_idle))
                .after(DirectorSet::Apply),
        );
    }
}

/// Has an entity's `Transform` recorded. Mark a character's joints too, to record its animation.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Recorded;

/// Records the gameplay camera and each [`Recorded`] entity, for as long as it is a resource.
#[derive(Resource, Clone, Debug, Default)]
pub struct Recorder {
    /// Seconds to keep.
    limit: Option<f64>,
    /// What is kept, in seconds of play. `None` before the first frame.
    span: Option<Range<f64>>,
    camera: Reel,
    /// Each with the name of its role.
    actors: EntityIndexMap<(String, Reel)>,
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
        self.camera.len() + self.actors.values().map(|(_, reel)| reel.len()).sum::<usize>()
    }

    /// Casts the very entities that were recorded, which matters if some have no `Name`, or share one.
    pub fn play_options(&self) -> PlayOptions {
        PlayOptions {
            cast: self.actors.iter().map(|(entity, (name, _))| (name.clone(), *entity)).collect(),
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
    /// The same recording and `seed` give the same sequence.
    pub fn highlight(&self, seed: u64) -> SequenceAsset {
        let (mut sequence, mut parts) = (SequenceAsset::empty("highlight"), Vec::new());
        for (index, (noted, window)) in
            highlight::windows(self.moments.iter(), self.span.clone().unwrap_or_default())
                .into_iter()
                .enumerate()
        {
            let (start, secs) =
                (sequence.shots.last().map_or(0.0, Shot::end), (window.end - window.start) as f32);
            sequence.shots.push(Shot { start, ..noted.shot(secs, highlight::dice(seed, index)) });
            sequence.texts.extend(noted.subtitle(start, secs));
            parts.push((start, window));
        }
        if parts.is_empty() {
            self.replay()
        } else {
            SequenceAsset { tracks: self.tracks(&parts), ..sequence }
        }
    }

    /// A track for each actor, which shows each window of the recording from its start in the sequence.
    fn tracks(&self, parts: &[(f32, Range<f64>)]) -> Vec<Track> {
        let fields: [(_, _, fn(&Sample) -> Value); 3] = [
            (
                "Transform.translation",
                Tolerance { metres: TOLERANCE.metres, ..Tolerance::BLIND },
                |key| key.position.into(),
            ),
            (
                "Transform.rotation",
                Tolerance { degrees: TOLERANCE.degrees, ..Tolerance::BLIND },
                |key| key.rotation.into(),
            ),
            ("Transform.scale", Tolerance { extra: TOLERANCE.extra, ..Tolerance::BLIND }, |key| {
                key.extra.into()
            }),
        ];
        let track = |(name, reel): &(String, Reel)| {
            let mut track = Track::of().on(name);
            for (start, window) in parts {
                let samples = reel.cut(window);
                for (path, tolerance, value) in fields {
                    let property = thin(&samples, tolerance)
                        .iter()
                        .fold(Property::new(path).restored(), |property, key| {
                            property.key(key.time as f32, value(key))
                        });
                    track = track.clip(*start, (window.end - window.start) as f32, property);
                }
            }
            track.build()
        };
        self.actors.values().map(track).collect()
    }

    fn take_in(&mut self, entity: Entity, name: Option<&Name>, transform: &Transform, time: f64) {
        let Some(rotation) = unit_rotation(transform.rotation).filter(|_| transform.is_finite())
        else {
            return;
        };
        if !self.actors.contains_key(&entity) {
            let unique =
                name.filter(|name| self.actors.values().all(|(taken, _)| taken != name.as_str()));
            let role = unique.map_or_else(
                || format!("{} {entity}", name.map_or("entity", Name::as_str)),
                ToString::to_string,
            );
            self.actors.insert(entity, (role, default()));
        }
        self.actors[&entity].1.push(
            Sample { time, position: transform.translation, rotation, extra: transform.scale },
            TOLERANCE,
        );
    }

    fn resolve_moments(&mut self, world: &World, time: f64) {
        for moment in std::mem::take(&mut self.fresh) {
            let subject = |entity: &Entity| {
                Some(match self.actors.get(entity) {
                    Some((role, _)) => Subject::of(world, *entity)?.named(role),
                    None => Subject::of(world, *entity)?,
                })
            };
            let subjects: Vec<_> = moment.entities.iter().filter_map(subject).collect();
            self.moments.extend((!subjects.is_empty()).then_some(Noted { moment, time, subjects }));
        }
    }

    fn forget(&mut self, mut span: Range<f64>) {
        span.start = span.start.max(span.end - self.limit.unwrap_or(f64::INFINITY));
        if self.key_count() > MAX_RECORDED_KEYS {
            span.start = span.start.lerp(span.end, 0.05);
        }
        self.camera.forget_before(span.start);
        self.actors.retain(|_, (_, reel)| {
            reel.forget_before(span.start);
            !reel.ends_before(span.start)
        });
        self.moments.retain(|noted| noted.window().end > span.start);
        self.moments.drain(..self.moments.len().saturating_sub(MAX_MOMENTS));
        self.span = Some(span);
    }
}

fn record(
    world: &mut World,
    recorded: &mut QueryState<(Entity, Option<&Name>, &Transform), With<Recorded>>,
) {
    let (mut recorder, dt) = (
        std::mem::take(&mut *world.resource_mut::<Recorder>()),
        world.resource::<Time<Virtual>>().delta_secs_f64(),
    );
    let span = recorder.span.clone().map_or(0.0..0.0, |span| span.start..span.end + dt);
    if dt > 0.0 || recorder.span.is_none() {
        for (entity, name, transform) in recorded.iter(world) {
            recorder.take_in(entity, name, transform, span.end);
        }
        if let Some(view) =
            lend(world, |world, handoff: &mut CameraHandoff| handoff.gameplay_picture(world))
        {
            let sample = Sample {
                time: span.end,
                position: view.position,
                rotation: view.rotation,
                extra: Vec3::X * view.fov_y.to_degrees(),
            };
            recorder.camera.push(sample, TOLERANCE);
        }
    }
    recorder.resolve_moments(world, span.end);
    recorder.forget(span);
    *world.resource_mut::<Recorder>() = recorder;
}
