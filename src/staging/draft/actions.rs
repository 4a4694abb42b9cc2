//! Reading a sentence of action, such as "Mara walks to the well and looks at the gate."

use std::collections::HashSet;

use super::{
    clips, furniture, moods, phrases,
    script::{Action, Pace, Spot, Timing, Verb},
    verbs::{self, GESTURES, Intent, NOT_MIMED, is_among},
    words::{Mention, Names, words},
};
use crate::set::{EntityId, Set};

pub(super) const ARTICLES: [&str; 3] = ["the", "a", "an"];
pub(super) const FILLERS: [&str; 10] =
    ["then", "and", ",", "now", "both", "but", "so", "again", "also", "meanwhile"];
/// Words of a sentence that does not say what happens.
const SUPPOSING: [&str; 9] =
    ["if", "unless", "would", "might", "whether", "imagines", "dreams", "pretends", "whenever"];

/// What a part of a sentence came to.
pub(super) enum Clause {
    Understood(Vec<Action>),
    /// What an actor was asked to do, and why that could not be staged.
    Unclear(String, String),
    /// Words that ask nothing of anybody in the set.
    Description(String),
}

pub(super) struct ActionReader<'a> {
    pub set: &'a Set<'a>,
    pub names: &'a Names,
    /// Who last spoke or acted, and the one before. "She" is the first of them.
    pub recent: [Option<EntityId>; 2],
    /// What "it" is.
    pub last_thing: Option<EntityId>,
    /// What was last picked up or handed over.
    pub last_prop: Option<EntityId>,
    /// Who last got a prop, and so is the "he" who puts it down.
    pub holder: Option<EntityId>,
    /// Whom the clause that is being read is aimed at.
    pub addressed: Option<EntityId>,
    /// Those who have a line anywhere in the screenplay.
    pub speakers: HashSet<EntityId>,
    /// The words of the scene's heading.
    pub heading: Vec<String>,
    /// The words of the sentence that have no capital.
    lower_case: HashSet<String>,
    /// What had to be guessed, for the caller to list.
    pub guesses: Vec<String>,
}

/// `sentence` without what stands in brackets, as in "ANA (30s) walks".
fn without_asides(sentence: &str) -> String {
    let mut depth = 0_usize;
    let is_outside = |letter: &char| {
        depth += usize::from(*letter == '(');
        let was = depth;
        depth = depth.saturating_sub(usize::from(*letter == ')'));
        was == 0
    };
    sentence.chars().filter(is_outside).collect()
}

impl<'a> ActionReader<'a> {
    pub fn new(set: &'a Set<'a>, names: &'a Names, speakers: HashSet<EntityId>) -> Self {
        let (recent, last_thing, last_prop, holder, addressed, heading, lower_case, guesses) =
            Default::default();
        Self {
            set,
            names,
            recent,
            last_thing,
            last_prop,
            holder,
            addressed,
            speakers,
            heading,
            lower_case,
            guesses,
        }
    }

    /// Whether `id` can sit down or fall, as a key that "lies on the table" cannot.
    pub fn is_person(&self, id: EntityId) -> bool {
        let entity = self.set.entity(id);
        // A broom has the shape of one, but no capital.
        let is_proper = || words(&entity.name).iter().all(|it| !self.lower_case.contains(it));
        self.speakers.contains(&id)
            || entity.is_character
            || entity.is_somebody()
            || furniture::may_be_person(entity) && is_proper()
    }

    /// Who last spoke or acted, besides `actor`.
    pub fn other_than(&self, actor: EntityId) -> Option<EntityId> {
        self.recent.into_iter().flatten().find(|&it| it != actor)
    }

    pub fn note_actor(&mut self, actor: EntityId) {
        if self.recent[0] != Some(actor) {
            self.recent = [Some(actor), self.recent[0]];
        }
    }

    pub fn take(&mut self, mention: &Mention, words: &[String]) -> EntityId {
        if mention.is_guess {
            self.guess(&words[mention.words.clone()].join(" "), mention.id);
        }
        mention.id
    }

    pub fn guess(&mut self, words: &str, id: EntityId) -> EntityId {
        self.guesses.push(format!("{words:?} is taken to be {:?}", self.set.entity(id).name));
        id
    }

    /// The clauses of `sentence`, in order. One with no subject of its own is done by `speaker`, if it is their parenthetical.
    pub fn read(&mut self, sentence: &str, speaker: Option<EntityId>) -> Vec<Clause> {
        let written = sentence.split(|it: char| !it.is_alphanumeric());
        self.lower_case =
            written.filter(|it| it.starts_with(char::is_lowercase)).map(String::from).collect();
        let all = self.subject_first(words(&without_asides(sentence)));
        if all.iter().any(|it| SUPPOSING.contains(&it.as_str())) || sentence.ends_with('?') {
            return vec![Clause::Description(sentence.into())];
        }
        let (mut clauses, mut rest, mut actors) = (Vec::new(), &all[..], Vec::from_iter(speaker));
        let (mut is_past, mut is_meanwhile) = (false, false);
        while !rest.is_empty() {
            let (named, verb) = self.subjects(rest);
            let has_own_subject = !named.is_empty() && !FILLERS.contains(&&*rest[verb - 1]);
            // In "takes the key and the torch", the torch does nothing.
            if !named.is_empty()
                && !clauses.is_empty()
                && rest[0] == "and"
                && (!has_own_subject || verb == rest.len())
            {
                clauses.push(Clause::Unclear(rest[..verb].join(" "), NOT_UNDERSTOOD.into()));
                rest = &rest[verb..];
                continue;
            }
            let end = rest[verb..]
                .iter()
                .position(|it| ["and", "then", ",", "as", "while", "but"].contains(&it.as_str()));
            let end = end.map_or(rest.len(), |end| verb + end).max(1);
            // "The wind" is somebody else, though not anybody whom we know.
            let is_stranger = rest[..verb].iter().any(|it| ARTICLES.contains(&it.as_str()));
            if !named.is_empty() || is_stranger {
                actors = named;
            }
            let (mut clause, own_words) =
                (rest[verb.min(end)..end].to_vec(), rest[..end].join(" "));
            if let Some(first) = clause.first_mut().filter(|_| has_own_subject || is_past)
                && let Some(present) = verbs::present(first)
            {
                (*first, is_past) = (present, true);
            }
            // In "tells Bo to stop and walk to the door", it is not she who walks.
            let agrees = |verb: &String| {
                actors.len() > 1
                    || speaker.is_some()
                    || verb.ends_with('s')
                    || verb.ends_with("ing")
                    || moods::is_all(&clause)
            };
            is_meanwhile |= clause.first().is_some_and(|verb| verb.ends_with("ing"));
            let actions = actors.iter().map(|&actor| match clause.first().is_some_and(agrees) {
                true => self.actions_with_mood(actor, &clause, is_meanwhile),
                false => Err(NOT_UNDERSTOOD.to_owned()),
            });
            let own_words = own_words.trim_start_matches(", ").to_owned();
            match actions.collect::<Result<Vec<_>, _>>() {
                _ if clause.is_empty() => {}
                Ok(actions) if !actions.is_empty() => add(&mut clauses, actions.concat()),
                Err(cause) if cause != NOT_UNDERSTOOD || !is_passive(&clause, speaker) => {
                    clauses.push(Clause::Unclear(own_words, cause))
                }
                Ok(_) if self.is_by_stranger(&clause) => clauses.push(Clause::Unclear(
                    own_words,
                    "it begins with nobody who is in the set".into(),
                )),
                _ => clauses.push(Clause::Description(own_words)),
            }
            actors.iter().for_each(|&actor| self.note_actor(actor));
            if let Some(other) = self.addressed.take().filter(|_| actors.len() == 1) {
                self.recent[1] = Some(other);
            }
            rest = &rest[end..];
            is_meanwhile = rest.first().is_some_and(|it| it == "as" || it == "while");
            rest = &rest[usize::from(is_meanwhile)..];
        }
        match &mut clauses[..] {
            [Clause::Unclear(words, _)] => *words = sentence.into(),
            all if all.iter().all(|it| matches!(it, Clause::Description(_))) => {
                return vec![Clause::Description(sentence.into())];
            }
            _ => {}
        }
        clauses
    }

    /// Whether `clause` is a move to something in the set, as one by a misspelt name is.
    fn is_by_stranger(&self, clause: &[String]) -> bool {
        let goal = (1..clause.len().min(4))
            .filter(|&at| verbs::is_blocking(&clause[at]))
            .find_map(|at| verbs::intent(&clause[at..]));
        // "Rain falls on the mill" asks nothing of anybody, and nor does "Morning comes".
        let is_deed = |at: usize| {
            let readings = phrases::readings(&clause[at..], &self.heading);
            readings.iter().any(|it| it.thing.is_some_and(|it| !self.names.among(it).is_empty()))
                || is_among(&clause[at], &["sit", "kneel", "enter", "exit"]) && !readings.is_empty()
        };
        goal.is_some_and(|(_, words)| !self.names.among(words).is_empty())
            || (1..clause.len().min(3)).any(is_deed)
    }

    /// What `clause` has `actor` do, in order.
    pub fn actions(
        &mut self,
        actor: EntityId,
        clause: &[String],
        is_meanwhile: bool,
    ) -> Result<Vec<Action>, String> {
        let is_state = ["is", "are"].contains(&&*clause[0]);
        let mut plain = verbs::main_verb(clause).to_vec();
        // "Sally" ends as an adverb does.
        let is_name = |word: &String| self.names.at(std::slice::from_ref(word), 0).is_some();
        plain.retain(|word| *word == clause[0] || !verbs::is_manner(word) || is_name(word));
        let plain = phrases::plainly(&plain);
        let verbs = match self.is_person(actor).then(|| self.business(actor, &plain)).flatten() {
            Some(Ok(verbs)) => verbs,
            // "Enters the tower" is a walk there.
            Some(Err(cause)) => {
                vec![self.blocking(actor, clause).and_then(Result::ok).ok_or(cause)?]
            }
            None => {
                let found = self.blocking(actor, clause).or_else(|| self.blocking(actor, &plain));
                vec![found.unwrap_or_else(|| self.gesture(actor, &plain))?]
            }
        };
        let is_at_rest = is_state || !plain.contains(&"down".into());
        let timing = |verb: &Verb| match verb {
            Verb::GoTo { pace: Pace::Standing, .. } => Timing::Already,
            Verb::Sit(Some(Spot::By(_))) if is_at_rest => Timing::Already,
            Verb::Assume(..) if is_at_rest && is_among(&plain[0], &["lie"]) => Timing::Already,
            Verb::StandUp if !plain.contains(&"up".into()) => Timing::Already,
            Verb::Sit(_) | Verb::Assume(..) if is_state => Timing::Already,
            _ if is_meanwhile => Timing::Meanwhile,
            _ => Timing::Next,
        };
        Ok(verbs.into_iter().map(|verb| Action { actor, timing: timing(&verb), verb }).collect())
    }

    /// The walk, look or turn that `clause` is, if it is one.
    fn blocking(&mut self, actor: EntityId, clause: &[String]) -> Option<Result<Verb, String>> {
        let (intent, goal) = verbs::intent(verbs::main_verb(clause))?;
        Some(self.object(actor, goal).map(|goal| match intent {
            Intent::Go(pace) => Verb::GoTo { goal, pace },
            Intent::Look => Verb::LookAt(goal),
            Intent::Turn => Verb::TurnTo(goal),
        }))
    }

    fn gesture(&mut self, actor: EntityId, clause: &[String]) -> Result<Verb, String> {
        let Some((verb, rest)) = clause.split_first() else { return Err(NOT_UNDERSTOOD.into()) };
        let entity = self.set.entity(actor);
        let lack = || match is_among(verb, &GESTURES) {
            true => format!("{:?} has no animation for this", entity.name),
            false => NOT_UNDERSTOOD.into(),
        };
        let is_mimed = !(is_among(verb, &NOT_MIMED) && self.is_person(actor));
        let gesture = clips::gesture(entity, verb).filter(|_| is_mimed).ok_or_else(lack)?;
        // A clip called "Look_Around" is not for "looks like Bo", nor one called "Run" for "runs a hand over it".
        let is_bare = rest.is_empty()
            && !is_among(verb, crate::character::WALK)
            && !is_among(verb, crate::character::RUN);
        let is_meant = !verbs::is_blocking(verb) && !verbs::is_description(clause)
            || is_bare
            || rest.first().is_some_and(|next| words(gesture.clip).contains(next));
        if !is_meant {
            return Err(lack());
        }
        let aimed =
            rest.split_first().filter(|it| ["to", "at", "toward", "towards"].contains(&&**it.0));
        let toward = self.object(actor, aimed.map_or(rest, |it| it.1)).ok();
        // Nor is an attack for "strikes a match".
        let is_plain = gesture.has_verb || is_bare || toward.is_some();
        is_plain.then(|| Verb::Perform(gesture.clip.into(), toward)).ok_or_else(lack)
    }
}

pub(super) const NOT_UNDERSTOOD: &str = "this action is not understood";

/// Adds a clause that was understood. A gesture and a walk that go on together become one.
fn add(clauses: &mut Vec<Clause>, mut actions: Vec<Action>) {
    let go_together = |[one, other]: [&Action; 2]| {
        one.actor == other.actor
            && matches!(one.verb, Verb::Perform(..) | Verb::Show(_))
            && other.verb.is_walk()
            && [one, other].iter().any(|it| it.timing == Timing::Meanwhile)
    };
    match clauses.last_mut() {
        Some(Clause::Understood(last))
            if go_together([&last[0], &actions[0]]) || go_together([&actions[0], &last[0]]) =>
        {
            last.append(&mut actions);
            last.iter_mut().for_each(|action| action.timing = Timing::Meanwhile);
        }
        _ => clauses.push(Clause::Understood(actions)),
    }
}

/// Whether a clause says how somebody is or speaks, as "is tired" and "(sarcastic)" do.
fn is_passive(clause: &[String], speaker: Option<EntityId>) -> bool {
    let is_manner = speaker.is_some() && !clause[0].ends_with("ing") && !clause[0].ends_with('s');
    is_manner || verbs::is_description(clause)
}
