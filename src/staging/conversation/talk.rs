//! How a conversation stands: who is in it, what is being said, and what each of those puts in the score.

use bevy::prelude::*;

use super::{
    DirectedLine,
    commands::Beat,
    crew::Crew,
    planner::{Focus, Need},
    score::{ItemId, Score},
};
use crate::{
    actors::{Expression, Gaze, Stand},
    base::{dice::dice, names::name_of},
    dialogue::{Choice, Language, Line, Recordings},
    playback::{ShotChange, names::Casting},
    sequence::{ActorCue, BodyPart},
    timeline::kind::{Preloaded, TrackKind},
};

/// Seconds in which a head turns to somebody else.
pub(super) const GLANCE: f32 = 0.4;
/// Seconds in which a mood or a gesture comes, and goes.
const ONSET: f32 = 0.3;
const AFTERGLOW: f32 = 0.5;
/// Seconds at the end of a long line in which the listener may be shown, and the shortest such line.
const REACTION: f32 = 1.6;
const LONG_LINE: f32 = 2.0 * REACTION + 0.4;
/// Seconds of reading up to which a line is an interjection.
const BRIEF: f32 = 0.6;

pub(super) struct Member {
    pub entity: Entity,
    pub role: String,
    /// Whom it looks at.
    gaze: Option<(Entity, ItemId)>,
    /// While it is on the move: when it arrives, and its `Transform` then.
    pub arrival: Option<(f32, Transform)>,
}

/// The line or the choice that is up.
pub(super) struct Turn {
    pub beat: Beat,
    /// Seconds on the take's clock.
    pub start: f32,
    pub end: f32,
    /// Whether the take stands at its end until the player goes on.
    pub waits: bool,
    pub clip: Option<ItemId>,
    /// What lingers after it.
    acting: Vec<ItemId>,
    /// When the camera is to go to the listener.
    pub reaction: Option<f32>,
    _loaded: Preloaded,
}

#[derive(Component, Default)]
pub(super) struct Talk {
    pub score: Score,
    pub crew: Crew,
    pub members: Vec<Member>,
    /// Those of the members, and of the last few who have left, whom a shot may still name.
    pub casting: Casting,
    pub turn: Option<Turn>,
    /// Who spoke last, and to whom.
    pub pair: Option<[Entity; 2]>,
    /// Counts the lines.
    pub lines: usize,
    /// Seconds: the take's playhead, and all that have gone by with its waits.
    pub now: f32,
    pub clock: f64,
    pub has_camera: bool,
    /// Whether it is in a 2D game, where nobody is turned or moved.
    pub is_flat: bool,
    /// The cutscene that has handed over to it.
    pub host: Option<Entity>,
    /// Whether it was saved as the guest of a cutscene, and so waits for that.
    pub awaits_host: bool,
    /// Whether anybody has come or gone since they were last brought together.
    pub is_scattered: bool,
    /// While it is being skipped: the frames for which it has had no line.
    pub skipping: Option<u32>,
    pub is_closing: bool,
    /// What the take is to be told with the next version of the score.
    pub shot_change: Option<ShotChange>,
    /// What the next line needs, while that loads.
    pub loading: Preloaded,
}

impl Talk {
    pub fn member(&self, entity: Entity) -> Option<&Member> {
        self.members.iter().find(|it| it.entity == entity)
    }

    /// Brings the members in line with `people`.
    pub fn recast(&mut self, world: &World, people: &[Entity]) {
        for Member { role, gaze, .. } in
            Vec::from_iter(self.members.extract_if(.., |it| !people.contains(&it.entity)))
        {
            self.score.let_go(&role, self.now);
            gaze.into_iter().for_each(|(_, id)| self.score.end_at(id, self.now + GLANCE));
            self.is_scattered = true;
        }
        self.pair.take_if(|pair| pair.iter().any(|it| !people.contains(it)));
        for &entity in people {
            if self.member(entity).is_none() {
                let role = self.role_for(world, entity);
                self.score.motion(&role, self.now, 0.1, Stand::default());
                self.members.push(Member { entity, role, gaze: None, arrival: None });
                self.is_scattered = true;
            }
        }
    }

    /// Its own name if it has one, and no other in the conversation has had that.
    fn role_for(&mut self, world: &World, entity: Entity) -> String {
        let roles = &mut self.casting.roles;
        if let Some((role, _)) = roles.iter().find(|it| it.1 == entity) {
            return role.clone();
        }
        let has_left = |it: &(String, Entity)| self.members.iter().all(|own| own.entity != it.1);
        if let Some(oldest) =
            roles.iter().position(has_left).filter(|_| roles.len() >= 3 * super::MOST_PEOPLE)
        {
            roles.remove(oldest);
        }
        let name = name_of(world, entity).filter(|it| !it.is_empty());
        let numbered = (1 + usize::from(name.is_some())..)
            .map(|n| format!("{} {n}", name.unwrap_or("speaker")));
        let mut all = name.map(String::from).into_iter().chain(numbered);
        let role = all.find(|role| roles.iter().all(|it| it.0 != *role)).unwrap_or_default();
        roles.push((role.clone(), entity));
        role
    }

    /// Whom `subject` addresses: `to`, or else whoever else spoke last, or else the first other.
    pub fn focus_on(&self, subject: Entity, to: Option<Entity>) -> Focus<Entity> {
        let others = to
            .into_iter()
            .chain(self.pair.into_iter().flatten())
            .chain(self.members.iter().map(|it| it.entity));
        Focus {
            subject,
            other: others.into_iter().find(|&it| it != subject && self.member(it).is_some()),
        }
    }

    /// Whom `beat` is about. For a narrator that is whoever the last was about.
    pub fn focus_of(&self, beat: Option<&Beat>) -> Option<Focus<Entity>> {
        let player = self.members.first()?.entity;
        Some(match beat {
            Some(&Beat::Say { speaker: Some(speaker), to, .. })
                if self.member(speaker).is_some() =>
            {
                self.focus_on(speaker, to)
            }
            Some(Beat::Ask(_)) => self.focus_on(player, None),
            _ => self.focus_on(
                self.pair.map_or(self.members[self.members.len() - 1].entity, |it| it[0]),
                None,
            ),
        })
    }

    /// Has everybody look at the subject, and that at whom it addresses. With `None` they look ahead again.
    pub fn attend(&mut self, focus: Option<Focus<Entity>>) {
        for place in 0..self.members.len() {
            let wanted = focus.and_then(|it| it.regarded_by(self.members[place].entity));
            let wanted = wanted
                .filter(|_| !self.is_flat)
                .and_then(|it| Some((it, self.member(it)?.role.clone())));
            let Member { role, gaze, .. } = &mut self.members[place];
            if gaze.map(|it| it.0) != wanted.as_ref().map(|it| it.0) {
                // The old one stays whole under the new, or the head would swing by way of straight ahead.
                let overlap = if wanted.is_some() { 2.0 * GLANCE } else { GLANCE };
                gaze.iter().for_each(|&(_, id)| self.score.end_at(id, self.now + overlap));
                *gaze = wanted.map(|(at, name)| {
                    (
                        at,
                        self.score.clip(
                            Some(role),
                            self.now,
                            f32::INFINITY,
                            [GLANCE; 2],
                            Gaze::at_entity(name),
                        ),
                    )
                });
            }
        }
    }

    /// When the last of those who are on the move arrives, or else now.
    pub fn all_arrived(&self) -> f32 {
        self.members.iter().filter_map(|it| Some(it.arrival?.0)).fold(self.now, f32::max)
    }

    /// Writes `line` from `start` on, and says what the camera is to do for it.
    pub fn say(
        &mut self,
        world: &World,
        beat: Beat,
        directed: &DirectedLine,
        focus: Option<Focus<Entity>>,
        start: f32,
    ) -> Need {
        let DirectedLine { line, mood, gesture, shot, .. } = directed;
        let (language, recordings) = (Language::of(world), world.get_resource::<Recordings>());
        let recorded =
            line.voice_in(language).zip(recordings).and_then(|(voice, all)| all.length(voice));
        let text = line.text_in(language);
        let secs = Line::spoken_secs(text, recorded.filter(|secs| *secs > 0.0));
        let secs =
            secs.max(Some(line.needed_secs(world)).filter(|it| *it < f32::MAX).unwrap_or(0.0));
        let role = focus.and_then(|it| Some(self.member(it.subject)?.role.clone()));
        let fault = line.fault().inspect(|it| warn!("a line of a conversation is left out: {it}"));
        let clip = fault
            .is_none()
            .then(|| self.score.clip(role.as_deref(), start, secs, [0.0; 2], line.clone()));
        let mut acting = Vec::new();
        if let Some(role) = role.as_deref() {
            let (score, whole) = (&mut self.score, secs + AFTERGLOW);
            acting.extend(mood.as_ref().map(|it| {
                score.clip(Some(role), start, whole, [ONSET, AFTERGLOW], Expression::new(it))
            }));
            let cue = |anim| {
                ActorCue::at(start, whole, anim)
                    .once()
                    .on(BodyPart::UpperBody)
                    .fades(ONSET, AFTERGLOW)
            };
            acting.extend(gesture.as_ref().map(|it| score.cue(role, cue(it))));
        }
        self.lines += 1;
        let is_plain = shot.is_none() && mood.is_none() && gesture.is_none();
        let may_react = is_plain
            && !line.waits
            && secs >= LONG_LINE
            && focus.is_some_and(|it| it.other.is_some());
        let reaction =
            (may_react && dice(0, self.lines).is_multiple_of(3)).then_some(start + secs - REACTION);
        let (end, waits) =
            (start + if clip.is_some() { secs } else { 0.0 }, line.waits && clip.is_some());
        let _loaded = std::mem::take(&mut self.loading);
        self.turn = Some(Turn { beat, start, end, waits, clip, acting, reaction, _loaded });
        Need::Subject {
            secs,
            pinned: *shot,
            is_brief: is_plain && Line::reading_secs(text) <= BRIEF,
        }
    }

    /// Writes `choice` from `start` on.
    pub fn ask(&mut self, choice: Choice, start: f32) {
        let mut asked = choice.clone();
        // Where an answer leads is the game's to follow.
        asked.options.iter_mut().for_each(|it| it.file.clear());
        let clip = Some(self.score.clip(None, start, GLANCE, [0.0; 2], asked));
        let (acting, reaction, _loaded) = default();
        self.turn = Some(Turn {
            beat: Beat::Ask(choice),
            start,
            end: start + GLANCE,
            waits: true,
            clip,
            acting,
            reaction,
            _loaded,
        });
    }

    /// Puts off a wait for the player until `end`, so that nothing stands still in mid-stride.
    pub fn keep_going_until(&mut self, end: f32) {
        if let Some(turn) = self.turn.as_mut().filter(|it| it.waits && it.end < end) {
            turn.end = end;
            turn.clip.into_iter().for_each(|id| self.score.end_at(id, end));
            turn.acting.iter().for_each(|&id| self.score.end_at(id, end + AFTERGLOW));
        }
    }

    /// Ends the line or the choice that is up.
    pub fn end_turn(&mut self) -> Option<Beat> {
        let turn = self.turn.take()?;
        if self.now < turn.end {
            turn.clip.into_iter().for_each(|id| self.score.end_at(id, self.now));
            let end = if self.now < turn.start { turn.start } else { self.now + AFTERGLOW };
            turn.acting.iter().for_each(|&id| self.score.end_at(id, end));
        }
        Some(turn.beat)
    }

    /// Whether somebody is making a gesture, which may take their face anywhere.
    pub fn is_gesturing(&self) -> bool {
        matches!(&self.turn, Some(Turn { beat: Beat::Say { line, .. }, .. }) if line.gesture.is_some())
    }
}
