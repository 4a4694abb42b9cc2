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
    script::{Direction, Entry, Event, Scene, Timing, Verb, excerpt},
    stances::{Bearing, Since},
    step::{Focus, FocusKind, Step},
};
use crate::{
    character::plainest,
    dialogue::Line,
    exchange::interchange::Notice,
    sequence::{TextAnchor, TextBlock},
    set::{EntityId, SetEntity},
    staging::{
        cinematography::{Blocking, Body},
        recipes::Recipe,
    },
    tracks::{Dissolve, Fade},
};

/// All of these are seconds.
const OPENING: f32 = 3.0;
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
    pub line_ids: HashMap<String, String>,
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
    /// Where those stand who have come in at a door in this step.
    pub entered_at: Vec<Vec3>,
    pub last_speakers: [Option<EntityId>; 2],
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
    pub fn id_for(&mut self, words: &[&str]) -> String {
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
        let SceneState { mut steps, next, cast, .. } = state;
        if let Some(last) = steps.last_mut() {
            last.secs = on_grid(last.secs + if last.direction.is_some() { 0.0 } else { 0.5 });
            last.items.extend(next.items.into_iter().map(|item| item.shifted(last.secs - 0.1)));
        }
        let spells = steps
            .iter()
            .enumerate()
            .flat_map(|(index, step)| step.spells.iter().filter(move |it| it.steps == index));
        let first: Vec<_> =
            steps[0].items.iter().chain(spells.map(|it| &it.item)).cloned().collect();
        let held = self.holding(&cast, steps[0].secs, &first);
        steps[0].items.splice(..0, held);
        steps[0].cast = Some(cast);
        steps
    }

    /// From here on, all that is done is seen.
    fn begin(&mut self, state: &mut SceneState) {
        (state.has_begun, state.busy) = (true, default());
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
    pub fn finish(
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
        state.entered_at.clear();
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
            state.next.focus = Focus { kind: FocusKind::Pause, ..last_focus };
            state.next.gazes = state.steps.last().map(|it| it.gazes.clone()).unwrap_or_default();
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
                state.mark(text);
            }
            Event::Unclear => state.mark(text),
        }
    }

    /// The plainest clip of `actor` that has one of `words` in its name.
    pub fn animation(&self, actor: EntityId, words: &[&str]) -> Option<String> {
        plainest(self.entity(actor).animations.as_ref()?, words).cloned()
    }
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
