//! Staging a speech: its line, and who turns to whom.

use super::{
    clips,
    items::{Item, numbered_id, short_hash},
    script::{Entry, Event, Utterance, Verb},
    staging::{MOST_PRESENT, SceneState, Stager, on_grid},
    stances::Stance,
    step::{Focus, FocusKind},
};
use crate::{
    dialogue::Line,
    exchange::interchange::Notice,
    sequence::{ActorCue, BodyPart},
    set::EntityId,
};

/// Seconds.
const BEFORE_LINE: f32 = 0.2;

impl Stager<'_> {
    pub fn say(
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
        // Of the last two speakers, a line is meant for the one who has just done something.
        let deed = state
            .steps
            .last()
            .filter(|it| matches!(it.focus.kind, FocusKind::Walk | FocusKind::Business));
        let doer = deed
            .and_then(|it| it.focus.subject)
            .filter(|&it| state.last_speakers.contains(&Some(it)));
        let others = utterances[1..]
            .iter()
            .filter_map(|it| it.speaker)
            .chain(doer)
            .chain(state.last_speakers.into_iter().flatten());
        let mut others = others.chain(next_speakers).chain(state.cast.iter().copied());
        let listener = first.to.or_else(|| {
            others.find(|&other| Some(other) != first.speaker && self.can_listen(other))
        });
        // One who only gestures still turns to the listener.
        let only_gestures = |it: &&Utterance| {
            it.actions.iter().all(|action| matches!(action.verb, Verb::Perform(..)))
                && it.speaker.is_some_and(|who| matches!(self.stance(who), Stance::Standing))
        };
        let gesturers: Vec<_> =
            utterances.iter().filter(only_gestures).filter_map(|it| it.speaker).collect();
        let topic =
            first.speaker.zip(listener).filter(|_| first.to.is_none() && utterances.len() == 1);
        let topic = topic.and_then(|(speaker, listener)| self.topic(speaker, listener, state));
        for utterance in utterances {
            if let Some(who) = utterance.speaker {
                // A mood that has just been shown goes on through the words.
                let last = state.steps.last().filter(|it| it.focus.kind != FocusKind::Line);
                let shown = last
                    .into_iter()
                    .chain([&state.next])
                    .flat_map(|it| &it.moods)
                    .rfind(|it| it.0 == who);
                let feeling = utterance.feeling.or(shown.map(|it| it.1));
                feeling.into_iter().for_each(|feeling| state.next.show(who, feeling));
            }
            secs = secs.max(BEFORE_LINE + self.line(utterance, entry.line, state));
            if !utterance.actions.is_empty() {
                secs = secs.max(self.perform(&utterance.actions, entry, &[], state).unwrap_or(0.0));
            }
        }
        if let Some(speaker) = first.speaker {
            let present = state.cast.iter().copied().take(MOST_PRESENT);
            let present = present.filter(|&it| it != speaker && Some(it) != listener);
            let bystanders = present
                .filter(|&it| self.is_within_earshot(it, speaker))
                .map(|it| (it, speaker, 80.0));
            let pair = listener
                .into_iter()
                .flat_map(|it| [(speaker, topic.unwrap_or(it), 35.0), (it, speaker, 35.0)]);
            for (who, at, degrees) in pair.chain(bystanders).collect::<Vec<_>>() {
                let is_busy = state.busy.contains_key(&who) && !gesturers.contains(&who)
                    || state.next.gazes.iter().any(|(it, _)| *it == who);
                let attends = self.can_listen(who) && !self.bearing(who).is_averted;
                if state.cast.contains(&who) && attends && !is_busy {
                    let turn = if who == speaker { Self::turn_beforehand } else { Self::turn };
                    if !turns_next(who, at, later) {
                        turn(self, who, at, degrees, state);
                    }
                    // A look down at a thing would show the camera only a hat.
                    if Some(at) != topic {
                        self.gaze(who, at, state);
                    }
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
                Focus { kind, subject: Some(speaker), toward: topic.or(listener), is_intense }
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

    /// The thing that `speaker` has just come to, if it speaks of that and not to `listener`, who is far off.
    fn topic(&self, speaker: EntityId, listener: EntityId, state: &SceneState) -> Option<EntityId> {
        let last = state.steps.last()?.focus;
        let has_come = matches!(last.kind, FocusKind::Walk | FocusKind::Business)
            && last.subject == Some(speaker);
        let [own, other] = [speaker, listener].map(|it| self.body(it));
        let is_far = !self.is_within_earshot(speaker, listener)
            || (own.foot.y - other.foot.y).abs() > own.height;
        last.toward
            .filter(|&it| has_come && is_far && !self.is_actor(it) && self.carrier(it).is_none())
    }

    /// The cue with which `speaker` talks, which leaves it in its stance.
    fn talking(&self, speaker: EntityId) -> Option<ActorCue> {
        const TALK: &[&str] = &["talk", "talking"];
        let standing =
            || Some(ActorCue::at(0.0, 0.0, self.animation(speaker, TALK)?).fades(0.3, 0.3));
        let seated = || {
            let clip = clips::find(self.entity(speaker), &[TALK, &["sit", "sitting"]], &[])?;
            Some(ActorCue::at(0.0, 0.0, clip).fades(0.3, 0.3))
        };
        let upper = match self.stance(speaker) {
            Stance::Standing => return standing(),
            Stance::Seated(_) => seated().or_else(standing),
            stance => standing().filter(|_| !stance.is_flat()),
        };
        Some(upper?.on(BodyPart::UpperBody)).filter(|_| self.has_upper_body(speaker))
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
        let mut secs = Line::spoken_secs(&line.text, None);
        if let Some(voice) = utterance.voice.as_deref().or_else(|| self.sounds.named(&line.id)) {
            match self.sounds.secs(voice) {
                Ok(recorded) => secs = Line::spoken_secs(&line.text, Some(recorded)),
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
        } else if let Some((voice, spoken)) = self.sounds.scratch(who, &line.text) {
            (line.voice, secs) = (voice.into(), secs.max(spoken));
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
}

/// Whether the script goes on with `who` turning to `at`, which it must then not have done already.
fn turns_next(who: EntityId, at: EntityId, later: &[Entry]) -> bool {
    let Some(Event::Do(actions)) = later.first().map(|it| &it.event) else { return false };
    actions.iter().any(|it| {
        it.actor == who
            && matches!(it.verb, Verb::TurnTo(to) | Verb::TurnRound(Some(to)) if to == at)
    })
}

/// The id that the first line of these words by `speaker` gets.
pub(super) fn first_line_id(speaker: &str, text: &str) -> String {
    format!("line-{}", numbered_id(&short_hash(&["line", speaker, text]), 1))
}
