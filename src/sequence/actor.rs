use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{TargetRef, fade_weight, is_default, usable_length};

/// What one performer does.
///
/// ```
/// # use bevy_director::prelude::*;
/// let hero = ActorTrack::entity("hero").cue(ActorCue::at(0.0, 3.0, "sleep")).cue(ActorCue::at(3.0, 2.0, "wake"));
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActorTrack {
    /// Who performs.
    pub target: TargetRef,
    /// The cues, which may overlap. Default: none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cues: Vec<ActorCue>,
}

impl ActorTrack {
    /// An empty track for the entity of that `Name`.
    pub fn entity(name: impl Into<String>) -> Self {
        Self { target: TargetRef::Entity(name.into()), cues: Vec::new() }
    }

    /// The track with every number that cannot be played replaced.
    pub(crate) fn usable(&self) -> Self {
        let usable = |cue: &ActorCue| {
            let [duration, fade_in, fade_out] =
                [cue.duration, cue.fade_in, cue.fade_out].map(usable_length);
            let (speed, from) = (cue.usable_speed(), usable_length(cue.from));
            ActorCue { duration, fade_in, fade_out, speed, from, ..cue.clone() }
        };
        Self { target: self.target.clone(), cues: self.cues.iter().map(usable).collect() }
    }

    /// Appends a cue.
    #[must_use]
    pub fn cue(mut self, cue: ActorCue) -> Self {
        self.cues.push(cue);
        self
    }
}

/// An animation that a performer plays for a while.
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActorCue {
    /// Seconds on the sequence's clock.
    pub start: f32,
    /// Seconds that it runs.
    pub duration: f32,
    /// The name of one of the actor's clips or of the game's library, or a file and a clip: `"animations/pack.glb#Dance"`.
    pub anim: String,
    /// Seconds to reach full weight. Default: 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fade_in: f32,
    /// Seconds to lose it. Default: 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fade_out: f32,
    /// A factor on the animation's speed. Default: 1.
    #[serde(default = "normal_speed", skip_serializing_if = "is_normal_speed")]
    pub speed: f32,
    /// Seconds into the animation at which it begins. Default: 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: f32,
    /// Whether the animation plays once and holds its last pose. Default: false, it repeats.
    #[serde(default, skip_serializing_if = "is_default")]
    pub once: bool,
    /// Whether it goes on past its end and past the take's, until the game or another clip takes the body. Default: false.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stays: bool,
    /// What it moves. Default: the whole body.
    #[serde(default, skip_serializing_if = "is_default")]
    pub part: BodyPart,
    /// Whether an animation that travels is played on the spot. Default: false, it carries the entity along.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_place: bool,
}

/// The part of a body that a cue moves. The rest goes on with what it was doing, such as a walk.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyPart {
    /// All of it.
    #[default]
    Whole,
    /// All above the waist.
    UpperBody,
    /// The left arm, from the collarbone on.
    LeftArm,
    /// The right arm, from the collarbone on.
    RightArm,
    /// The head and the neck.
    Head,
}

impl BodyPart {
    pub(crate) const ALL: [Self; 5] =
        [Self::Whole, Self::UpperBody, Self::LeftArm, Self::RightArm, Self::Head];

    /// Whether all of `other` lies within it.
    pub(crate) fn holds(self, other: Self) -> bool {
        self == other || self == Self::Whole || (self == Self::UpperBody && other != Self::Whole)
    }
}

impl Default for ActorCue {
    fn default() -> Self {
        Self::at(0.0, 0.0, "")
    }
}

impl ActorCue {
    /// A cue with no fades, at normal speed.
    pub fn at(start: f32, duration: f32, anim: impl Into<String>) -> Self {
        Self {
            start,
            duration,
            anim: anim.into(),
            fade_in: 0.0,
            fade_out: 0.0,
            speed: normal_speed(),
            from: 0.0,
            once: false,
            stays: false,
            part: BodyPart::Whole,
            in_place: false,
        }
    }

    /// Sets both fades, in seconds.
    #[must_use]
    pub fn fades(mut self, fade_in: f32, fade_out: f32) -> Self {
        (self.fade_in, self.fade_out) = (fade_in, fade_out);
        self
    }

    /// Sets the factor on the animation's speed.
    #[must_use]
    pub fn speed(mut self, speed: f32) -> Self {
        self.speed = speed;
        self
    }

    /// Begins that many seconds into the animation.
    #[must_use]
    pub fn starting_at(self, from: f32) -> Self {
        Self { from, ..self }
    }

    /// Plays the animation once, and holds its last pose.
    #[must_use]
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// Goes on past its end and past the take's, until the game or another clip takes the body.
    #[must_use]
    pub fn staying(self) -> Self {
        Self { stays: true, ..self }
    }

    /// Moves only that part of the body.
    #[must_use]
    pub fn on(self, part: BodyPart) -> Self {
        Self { part, ..self }
    }

    /// Seconds of an animation of `length` that have been played after `secs` of the cue, through all its repeats.
    pub fn played(&self, secs: f32, length: f32) -> f32 {
        let played = self.from + secs * self.speed;
        if self.once { played.min(length) } else { played }
    }

    /// Where it ends, in seconds on the sequence's clock.
    pub fn end(&self) -> f32 {
        self.start + usable_length(self.duration)
    }

    /// Its weight at `t`, from 0 to 1: the lower of the two fade ramps.
    pub fn alpha_at(&self, t: f32) -> f32 {
        fade_weight(t, self.start, self.end(), self.fade_in, self.fade_out)
    }

    /// The speed, or 1 where that is not a positive number.
    pub(crate) fn usable_speed(&self) -> f32 {
        if usable_length(self.speed) > 0.0 { self.speed } else { normal_speed() }
    }
}

fn normal_speed() -> f32 {
    1.0
}

fn is_normal_speed(speed: &f32) -> bool {
    *speed == normal_speed()
}
