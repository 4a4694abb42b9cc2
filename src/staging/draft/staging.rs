//! Timing a script, step by step.

use std::{
    cell::OnceCell,
    collections::{BTreeMap, HashMap},
};

use bevy::prelude::*;

use super::{
    Sounds, Style,
    doing::Busy,
    furniture::Furniture,
    items::{Item, numbered_id, role_code, short_hash},
    matching,
    prompt::{main_place, usual_secs},
    props::Carried,
    script::{Direction, Entry, Event, Scene, Timing, Utterance, Verb, excerpt},
    stances::{Bearing, Since, Stance},
    step::{Focus, FocusKind, Step},
};
use crate::{
    character::plainest,
    dialogue::Line,
    exchange::interchange::Notice,
    sequence::{ActorCue, Marker, TextAnchor, TextBlock},
    set::{EntityId, SetEntity},
    staging::{
        cinematography::{Blocking, Body},
        recipes::Recipe,
    },
    tracks::{Dissolve, Fade},
};

/// All of these are seconds.
const OPENING: f32 = 3.0;
const BEFORE_LINE: f32 = 0.2;
const FADE: f32 = 1.0;
const INSERT: f32 = 2.5;

/// Of those in a scene, how many the camera and the gazes attend to at once.
pub(super) const MOST_PRESENT: usize = 8;

/// Up to the next tenth of a second, which is a whole number of frames.
pub(super) fn on_grid(secs: f32) -> f32 {
    (secs * 10.0 - 0.01).ceil().clamp(0.0, 36_000.0) / 10.0
}

pub(super) struct Stager<'a> {
    /// With nobody moving.
    pub scenery: &'a Blocking<'a>,
    pub style: Style,
    pub sounds: &'a Sounds,
    pub notices: Vec<Notice>,
    /// Each actor as the last step left them.
    pub bodies: BTreeMap<EntityId, Body>,
    pub bearings: BTreeMap<EntityId, Bearing>,
    /// In the order in which they were taken.
    pub carried: Vec<Carried>,
    /// Where the origin is of each prop that has been put down.
    pub moved: BTreeMap<EntityId, Vec3>,
    furniture: OnceCell<Furniture>,
    /// How often each step's words have been used.
    uses: HashMap<String, usize>,
    /// The ids of lines that do not get the one that their words give.
    line_ids: HashMap<String, String>,
    /// What the picture last faded out to.
    veil: Fade,
}

/// What holds only while one scene is staged.
#[derive(Default)]
pub(super) struct SceneState {
    pub steps: Vec<Step>,
    /// The step that is being put together.
    pub next: Step,
    pub cast: Vec<EntityId>,
    /// Whether anything has happened, after which nobody can be put somewhere unseen.
    pub has_begun: bool,
    /// In the screenplay, of what is being staged.
    pub line: usize,
    /// Those who have something to do in the step that is being put together, and those who had in the last.
    pub busy: BTreeMap<EntityId, Busy>,
    pub last_busy: BTreeMap<EntityId, Busy>,
    /// When each took its stance.
    pub since: BTreeMap<EntityId, Since>,
    /// Those who are gone once this step ends, and the place of the step from which each is hidden.
    pub leaving: Vec<EntityId>,
    pub hidden_since: BTreeMap<EntityId, usize>,
    /// Those whom a `Sit` has from the first frame.
    seated_at_start: Vec<EntityId>,
    last_speakers: [Option<EntityId>; 2],
}

/// How a scene joins those before and after it.
#[derive(Clone, Copy, Default)]
pub(super) struct Joins {
    /// It then puts its actors where the last one left them, so that it can be played alone.
    pub is_own_file: bool,
    pub dissolves_in: bool,
    pub is_last: bool,
}

impl<'a> Stager<'a> {
    pub fn new(
        scenery: &'a Blocking,
        style: Style,
        sounds: &'a Sounds,
        line_ids: HashMap<String, String>,
    ) -> Self {
        let (notices, bodies, bearings, carried, moved, furniture, uses, veil) = default();
        Self {
            scenery,
            style,
            sounds,
            notices,
            bodies,
            bearings,
            carried,
            moved,
            furniture,
            uses,
            line_ids,
            veil,
        }
    }

    pub fn name(&self, id: EntityId) -> String {
        self.scenery.set.entities.path_of(id)
    }

    pub fn entity(&self, id: EntityId) -> &'a SetEntity {
        self.scenery.set.entity(id)
    }

    pub fn body(&self, id: EntityId) -> Body {
        let own = self.bodies.get(&id).copied().unwrap_or_else(|| self.scenery.body(id, 0.0));
        let held = self.carried.iter().find(|it| it.prop == id).map(|it| {
            let holder =
                self.bodies.get(&it.by).copied().unwrap_or_else(|| self.scenery.body(it.by, 0.0));
            holder.foot.midpoint(holder.face)
        });
        let origin = held.or(self.moved.get(&id).copied());
        origin.map_or(own, |origin| own.moved_by(origin - Vec3::from(own.pose.translation)))
    }

    /// Whether `id` is of the cast, or is somebody else.
    pub fn is_actor(&self, id: EntityId) -> bool {
        let entity = self.entity(id);
        entity.is_character || entity.is_somebody() || self.scenery.figures.contains(&id)
    }

    pub fn furniture(&self) -> &Furniture {
        self.furniture.get_or_init(|| Furniture::of(&self.scenery.set))
    }

    /// Counts another use of `words`, and gives its id.
    fn id_for(&mut self, words: &[&str]) -> String {
        let hash = short_hash(words);
        let uses = self.uses.entry(hash.clone()).or_default();
        *uses += 1;
        numbered_id(&hash, *uses)
    }

    pub fn stage(&mut self, scene: &Scene, joins: Joins) -> Vec<Step> {
        let Joins { is_own_file, dissolves_in, is_last } = joins;
        let mut state = SceneState { cast: cast_of(scene), ..default() };
        let is_lost =
            |id: &&EntityId| self.entity(**id).is_unplaced && !self.bodies.contains_key(*id);
        let lost: Vec<_> = state.cast.iter().filter(is_lost).map(|&id| self.body(id)).collect();
        let placed = self.bodies.values().filter(|_| is_own_file).chain(&lost);
        state.next.items.extend(placed.map(|body| self.placing(body)));
        state.next.items.extend(self.resuming_props().filter(|_| is_own_file));
        self.open_absences(scene, &mut state);
        self.bodies.extend(lost.into_iter().map(|body| (body.id, body)));
        state.next.items.extend(
            dissolves_in.then(|| Item::clip(None, -FADE / 2.0, FADE, &Dissolve::default())),
        );
        for (index, entry) in scene.entries.iter().enumerate() {
            if !state.has_begun && takes_time(&entry.event) {
                self.begin(&mut state);
                if !matches!(entry.event, Event::Film(..)) {
                    self.open(scene, &mut state);
                }
            }
            self.entry(entry, &scene.entries[index + 1..], &mut state);
        }
        if !state.has_begun {
            self.begin(&mut state);
        }
        if state.steps.is_empty() {
            self.open(scene, &mut state);
        }
        self.close_stances(!is_last, &mut state);
        self.close_absences(&mut state);
        let SceneState { mut steps, next, cast, seated_at_start: seated, .. } = state;
        if let Some(last) = steps.last_mut() {
            last.secs = on_grid(last.secs + if last.direction.is_some() { 0.0 } else { 0.5 });
            last.items.extend(next.items.into_iter().map(|item| item.shifted(last.secs - 0.1)));
        }
        let free: Vec<_> = cast.iter().copied().filter(|it| !seated.contains(it)).collect();
        let held = self.holding(&free, steps[0].secs, &steps[0].items);
        steps[0].items.splice(..0, held);
        steps[0].cast = Some(cast);
        steps
    }

    /// From here on, all that is done is seen.
    fn begin(&mut self, state: &mut SceneState) {
        (state.has_begun, state.busy) = (true, default());
        let is_seated = |it: &&EntityId| matches!(self.stance(**it), Stance::Seated(_));
        state.seated_at_start = state.cast.iter().filter(is_seated).copied().collect();
        self.resume_stances(state);
    }

    /// The first of the cast who is there.
    fn anybody(&self, state: &SceneState) -> Option<EntityId> {
        state.cast.iter().copied().find(|&it| !self.bearing(it).is_absent)
    }

    fn open(&mut self, scene: &Scene, state: &mut SceneState) {
        let subject = self.anybody(state).or(state.cast.first().copied()).or(scene.place);
        let subject = subject.or_else(|| main_place(&self.scenery.set));
        state.next.focus = Focus { kind: FocusKind::Opening, subject, ..default() };
        let (heading, line) = (scene.title(), scene.entries.first().map_or(1, |it| it.line));
        self.finish(state, line, heading, &[heading], OPENING);
    }

    /// Ends the step that is being put together. `words` tell it from the others: its text, after its speaker if it has one.
    fn finish(
        &mut self,
        state: &mut SceneState,
        line: usize,
        text: &str,
        words: &[&str],
        secs: f32,
    ) {
        let next = std::mem::take(&mut state.next);
        let (id, secs) = (self.id_for(words), on_grid(secs.max(next.secs)));
        let sort = match words {
            _ if next.focus.kind == FocusKind::Opening => matching::OPENING.into(),
            [speaker, _] => role_code(speaker, 1),
            _ => "act".into(),
        };
        let key = format!("{sort}:{}", short_hash(words));
        let absent = self.absent().collect();
        state.steps.push(Step { id, key, text: excerpt(text), line, secs, absent, ..next });
        state.last_busy = std::mem::take(&mut state.busy);
        self.see_off(state);
    }

    fn entry(&mut self, entry: &Entry, later: &[Entry], state: &mut SceneState) {
        let text = entry.text.as_str();
        let mut last_focus = state.steps.last().map_or_else(Focus::default, |step| step.focus);
        if last_focus.subject.is_some_and(|it| self.bearing(it).is_absent) {
            last_focus.subject = self.anybody(state).or(last_focus.subject);
        }
        state.line = entry.line;
        let hold = |state: &mut SceneState| {
            state.next.focus = Focus { kind: FocusKind::Pause, ..last_focus }
        };
        match &entry.event {
            Event::Say(utterances) => self.say(entry, utterances, later, state),
            Event::Do(actions) => {
                let secs = self.perform(actions, entry, later, state);
                if let Some(secs) = secs.filter(|_| state.has_begun) {
                    self.finish(state, entry.line, text, &[text], secs.max(1.0));
                }
            }
            Event::Film(direction, secs) => {
                let next = later.iter().map(|it| &it.event).find(|it| takes_time(it));
                state.next.direction = Some(*direction);
                if secs.is_some() || !next.is_some_and(|next| covers(direction, next, state)) {
                    let subject =
                        direction.subject.or(state.cast.first().copied()).or(last_focus.subject);
                    let subject = subject.or_else(|| main_place(&self.scenery.set));
                    state.next.focus = Focus { subject, toward: direction.other, ..default() };
                    let own = if direction.recipe.moves() {
                        usual_secs(direction.recipe)
                    } else {
                        INSERT
                    };
                    self.finish(state, entry.line, text, &[text], secs.unwrap_or(own));
                }
            }
            Event::Pause => {
                hold(state);
                state.next.gazes =
                    state.steps.last().map(|step| step.gazes.clone()).unwrap_or_default();
                self.finish(state, entry.line, text, &[text], 1.2);
            }
            Event::Title(words) => {
                let secs = on_grid(Line::reading_secs(words) + 2.0);
                let block =
                    TextBlock::at(0.0, secs, words).anchor(TextAnchor::Center).fades(0.5, 0.5);
                state.next.items.push(Item::Text(block));
                state.next.secs = state.next.secs.max(secs);
                if state.has_begun {
                    hold(state);
                    self.finish(state, entry.line, text, &[text], secs);
                }
            }
            Event::FadeIn(color) => {
                let fade = color.map_or(std::mem::take(&mut self.veil), Fade::to);
                state.next.items.push(Item::clip(None, 0.0, FADE, &fade).fading(0.0, FADE));
            }
            Event::FadeOut(color) if state.has_begun => {
                hold(state);
                self.veil = color.map(Fade::to).unwrap_or_default();
                let fade = Item::clip(None, 0.0, FADE + 0.5, &self.veil).fading(FADE, 0.0);
                state.next.items.push(fade);
                let is_last = later.iter().all(|it| !takes_time(&it.event));
                let secs = if is_last { FADE } else { FADE + 0.5 };
                self.finish(state, entry.line, text, &[text], secs);
            }
            // One at a scene's end is made by the next scene.
            Event::Dissolve if later.iter().all(|it| !takes_time(&it.event)) => {}
            Event::Dissolve | Event::FadeOut(_) => {
                let cause = format!("{text:?} has no scene's end to act on");
                self.notices.push(Notice { line: entry.line, cause });
                state.next.items.push(Item::Marker(Marker::at(0.0, text)));
            }
            Event::Unclear => state.next.items.push(Item::Marker(Marker::at(0.0, text))),
        }
    }

    fn say(
        &mut self,
        entry: &Entry,
        utterances: &[Utterance],
        later: &[Entry],
        state: &mut SceneState,
    ) {
        let (first, mut secs) = (&utterances[0], 0.0_f32);
        let next_speakers = later.iter().take(20).filter_map(|it| match &it.event {
            Event::Say(next) => next[0].speaker,
            _ => None,
        });
        let others = utterances[1..]
            .iter()
            .filter_map(|it| it.speaker)
            .chain(state.last_speakers.into_iter().flatten());
        let mut others = others.chain(next_speakers).chain(state.cast.iter().copied());
        let listener = first.to.or_else(|| {
            others.find(|&other| Some(other) != first.speaker && self.can_listen(other))
        });
        for utterance in utterances {
            secs = secs.max(BEFORE_LINE + self.line(utterance, entry.line, state));
            if !utterance.actions.is_empty() {
                secs = secs.max(self.perform(&utterance.actions, entry, &[], state).unwrap_or(0.0));
            }
        }
        let actions = utterances.iter().flat_map(|it| &it.actions);
        let gesturers =
            actions.filter(|it| matches!(it.verb, Verb::Perform(..))).map(|it| it.actor);
        let gesturers: Vec<_> = gesturers
            .filter(|it| state.busy.get(it).is_some_and(|it| it.walks_from.is_none()))
            .collect();
        if let Some(speaker) = first.speaker {
            let present = state.cast.iter().copied().take(MOST_PRESENT);
            let present = present.filter(|&it| it != speaker && Some(it) != listener);
            let bystanders = present
                .filter(|&it| self.is_within_earshot(it, speaker))
                .map(|it| (it, speaker, 80.0));
            let pair =
                listener.into_iter().flat_map(|it| [(speaker, it, 35.0), (it, speaker, 35.0)]);
            for (who, at, degrees) in pair.chain(bystanders).collect::<Vec<_>>() {
                let is_busy = state.busy.contains_key(&who) && !gesturers.contains(&who)
                    || state.next.gazes.iter().any(|(it, _)| *it == who);
                let attends = self.can_listen(who) && !self.bearing(who).is_averted;
                if state.cast.contains(&who) && attends && !is_busy {
                    let turn = if who == speaker { Self::turn_beforehand } else { Self::turn };
                    turn(self, who, at, degrees, state);
                    self.gaze(who, at, state);
                }
            }
            if state.last_speakers[0] != Some(speaker) {
                state.last_speakers = [Some(speaker), state.last_speakers[0]];
            }
        }
        let is_intense = first.is_intense || first.text.ends_with('!');
        // One who has left is heard from outside.
        let is_seen = |&it: &EntityId| !first.is_off_screen && !self.bearing(it).is_absent;
        state.next.focus = match first.speaker.filter(is_seen) {
            Some(speaker) => {
                let kind = if utterances.len() > 1 { FocusKind::Duet } else { FocusKind::Line };
                Focus { kind, subject: Some(speaker), toward: listener, is_intense }
            }
            None => {
                let last = state.steps.last().and_then(|step| step.focus.subject);
                let subject = listener.or(last);
                Focus { kind: FocusKind::Look, subject, toward: first.speaker, is_intense }
            }
        };
        let speaker = first.speaker.map_or(first.name.clone(), |id| self.name(id));
        secs += self.style.after_line();
        self.finish(state, entry.line, &entry.text, &[&speaker, &first.text], secs);
        // What is said along with it is a part of the step too.
        let others = utterances[1..].iter().map(|it| format!("+{}", short_hash(&[&it.text])));
        if let Some(step) = state.steps.last_mut() {
            step.key.extend(others);
        }
    }

    fn is_within_earshot(&self, one: EntityId, other: EntityId) -> bool {
        self.body(one).foot.distance(self.body(other).foot) < 5.0 * self.body(one).height
    }

    /// Adds the line's clip, and gives its seconds.
    fn line(&mut self, utterance: &Utterance, source_line: usize, state: &mut SceneState) -> f32 {
        let speaker = utterance.speaker.map(|id| self.name(id));
        let mut line = Line::new(&utterance.text);
        let who = speaker.as_ref().unwrap_or(&utterance.name);
        let id = format!("line-{}", self.id_for(&["line", who, &line.text]));
        line.id = self.line_ids.get(&id).cloned().unwrap_or(id);
        line.name.clone_from(&utterance.name);
        let mut secs = (Line::reading_secs(&line.text) + 0.6).max(1.2);
        if let Some(voice) = utterance.voice.as_deref().or_else(|| self.sounds.named(&line.id)) {
            match self.sounds.secs(voice) {
                Ok(recorded) => secs = (recorded + 0.1).max(0.5),
                Err(cause) => {
                    let cause = format!(
                        "the line is timed by its text, since {voice:?} cannot be read: {cause}"
                    );
                    self.notices.push(Notice { line: source_line, cause });
                }
            }
            line.voice = Some(voice.into())
                .filter(|_| crate::sequence::asset_path(voice).is_ok())
                .unwrap_or_default();
        }
        let secs = on_grid(secs);
        state.next.items.push(Item::clip(speaker, BEFORE_LINE, secs, &line));
        let talk = utterance.speaker.and_then(|id| Some((id, self.talking(id)?)));
        if let Some((id, talk)) = talk.filter(|_| utterance.actions.is_empty()) {
            let cue = ActorCue { start: BEFORE_LINE, duration: secs, ..talk };
            state.next.items.push(self.cue_of(id, cue));
        }
        secs
    }

    /// The plainest clip of `actor` that has one of `words` in its name.
    pub fn animation(&self, actor: EntityId, words: &[&str]) -> Option<String> {
        plainest(self.entity(actor).animations.as_ref()?, words).cloned()
    }
}

/// The id that the first line of these words by `speaker` gets.
pub(super) fn first_line_id(speaker: &str, text: &str) -> String {
    format!("line-{}", numbered_id(&short_hash(&["line", speaker, text]), 1))
}

/// Those who speak or act in `scene`, in the order in which they first do.
pub(super) fn cast_of(scene: &Scene) -> Vec<EntityId> {
    let mut cast = Vec::new();
    for entry in &scene.entries {
        let (speakers, actions): (Vec<_>, Vec<_>) = match &entry.event {
            Event::Say(all) => (
                all.iter().filter_map(|it| it.speaker).collect(),
                all.iter().flat_map(|it| &it.actions).collect(),
            ),
            Event::Do(actions) => (Vec::new(), actions.iter().collect()),
            _ => continue,
        };
        let actors = actions.into_iter().flat_map(|action| match action.verb {
            Verb::Give { to, .. } => [action.actor, to],
            _ => [action.actor; 2],
        });
        for id in speakers.into_iter().chain(actors) {
            cast.extend((!cast.contains(&id)).then_some(id));
        }
    }
    cast
}

pub(super) fn takes_time(event: &Event) -> bool {
    match event {
        Event::Do(actions) => actions.iter().any(|it| it.timing != Timing::Already),
        Event::Say(_) | Event::Film(..) | Event::Pause => true,
        _ => false,
    }
}

/// Whether `direction` is for `next`, and not a shot that stands alone.
fn covers(direction: &Direction, next: &Event, state: &SceneState) -> bool {
    let is_of_people = direction.subject.is_none_or(|subject| state.cast.contains(&subject));
    match next {
        _ if direction.recipe == Recipe::FlyIn => false,
        Event::Say(all) => {
            let is_in_talk = |id| all.iter().any(|it| it.speaker == Some(id) || it.to == Some(id));
            is_of_people
                && direction
                    .subject
                    .is_none_or(|id| is_in_talk(id) || direction.other.is_some_and(is_in_talk))
        }
        Event::Do(actions) => {
            direction.subject.is_none_or(|id| actions.iter().any(|it| it.actor == id))
        }
        _ => false,
    }
}
