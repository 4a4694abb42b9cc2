//! Reading a sentence of action, such as "Mara walks to the well and looks at the gate."

use super::{
    script::{Action, Pace, Verb},
    words::{Mention, Names, is_form_of, words},
};
use crate::set::{EntityId, Set};

const WALKING: [&str; 20] = [
    "walk", "go", "move", "cross", "approach", "come", "step", "head", "stroll", "wander",
    "return", "join", "follow", "march", "limp", "stride", "creep", "enter", "retreat", "stumble",
];
const RUNNING: [&str; 6] = ["run", "rush", "hurry", "dash", "sprint", "race"];
const STANDING: [&str; 3] = ["stand", "wait", "is"];
const LOOKING: [&str; 8] = ["look", "glance", "stare", "gaze", "watch", "eye", "study", "peer"];
const TURNING: [&str; 2] = ["turn", "face"];
/// What is cued where it is not known which animations an actor has.
const GESTURES: [&str; 13] = [
    "wave", "nod", "bow", "kneel", "point", "shrug", "laugh", "jump", "dance", "salute", "clap",
    "sleep", "cheer",
];
/// What a clip alone would mime in the wrong place, and what to call it.
const LEFT_OUT: [(&[&str], &str); 3] = [
    (&["sit"], "sitting"),
    (&["climb", "descend", "ascend"], "climbing"),
    (&["pick", "grab"], "picking up"),
];
const FILLERS: [&str; 8] = ["the", "a", "an", "then", "and", ",", "now", "both"];

/// What a part of a sentence came to.
pub(super) enum Clause {
    Understood(Vec<Action>),
    /// Its words, and why they could not be staged.
    Unclear(String, String),
}

pub(super) struct ActionReader<'a> {
    pub set: &'a Set<'a>,
    pub names: &'a Names,
    /// Who last spoke or acted, and the one before. "She" is the first of them.
    pub recent: [Option<EntityId>; 2],
    /// What had to be guessed, for the caller to list.
    pub guesses: Vec<String>,
}

impl ActionReader<'_> {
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

    fn guess(&mut self, words: &str, id: EntityId) -> EntityId {
        self.guesses.push(format!("{words:?} is taken to be {:?}", self.set.entity(id).name));
        id
    }

    /// The clauses of `sentence`, in order. One with no subject of its own is done by `actors`.
    pub fn read(&mut self, sentence: &str, mut actors: Vec<EntityId>) -> Vec<Clause> {
        let all = words(sentence);
        let (mut clauses, mut rest) = (Vec::new(), &all[..]);
        while !rest.is_empty() {
            let (named, verb) = self.subjects(rest);
            let end = rest[verb..]
                .iter()
                .position(|it| ["and", "then", ",", "as", "while"].contains(&it.as_str()));
            let end = end.map_or(rest.len(), |end| verb + end).max(1);
            // "The wind" is somebody else, though not anybody whom we know.
            let is_stranger = named.is_empty()
                && rest[..verb].iter().any(|it| ["the", "a", "an"].contains(&it.as_str()));
            if !named.is_empty() || is_stranger {
                actors = named;
            }
            let clause = &rest[verb.min(end)..end];
            let actions: Result<Vec<_>, _> = match actors.is_empty() {
                true => Err("it begins with nobody who is in the set".into()),
                false => actors
                    .iter()
                    .map(|&actor| Ok(Action { actor, verb: self.verb(actor, clause)? }))
                    .collect(),
            };
            actors.iter().for_each(|&actor| self.note_actor(actor));
            let is_whole = end == all.len() && rest.len() == all.len();
            match actions {
                Ok(actions) => clauses.push(Clause::Understood(actions)),
                Err(cause) if is_whole || (actors.is_empty() && clauses.is_empty()) => {
                    return vec![Clause::Unclear(sentence.into(), cause)];
                }
                Err(_) if clause.is_empty() => {}
                Err(cause) => clauses.push(Clause::Unclear(
                    rest[..end].join(" ").trim_start_matches(", ").into(),
                    cause,
                )),
            }
            rest = &rest[end..];
            rest = if rest.first().is_some_and(|it| it == "as" || it == "while") {
                &rest[1..]
            } else {
                rest
            };
        }
        clauses
    }

    /// Those whom `words` begin with, and where the verb is.
    fn subjects(&mut self, words: &[String]) -> (Vec<EntityId>, usize) {
        let (mut actors, mut at) = (Vec::new(), 0);
        while let Some(word) = words.get(at) {
            let may_name =
                actors.is_empty() || ["and", ",", "the"].contains(&words[at - 1].as_str());
            let mention = self.names.at(words, at).filter(|it| {
                may_name && (!it.is_guess || it.words.end < words.len()) && !is_verb(word)
            });
            let pronoun = match word.as_str() {
                "he" | "she" => &self.recent[..1],
                "they" => &self.recent[..],
                _ => &[],
            };
            let meant: Vec<_> = pronoun.iter().flatten().copied().collect();
            at = match mention {
                Some(mention) => {
                    actors.push(self.take(&mention, words));
                    mention.words.end
                }
                None if !meant.is_empty() => {
                    actors.extend(meant.into_iter().map(|id| self.guess(word, id)));
                    at + 1
                }
                None if FILLERS.contains(&word.as_str()) || word.ends_with("ly") => at + 1,
                None => break,
            };
        }
        (actors, at)
    }

    fn verb(&mut self, actor: EntityId, clause: &[String]) -> Result<Verb, String> {
        let not_understood = || "this action is not understood".to_owned();
        let (verb, rest) = clause.split_first().ok_or_else(not_understood)?;
        let is_among = |verbs: &[&str]| verbs.iter().any(|it| is_form_of(verb, it));
        let pace =
            [(&WALKING[..], Pace::Walking), (&RUNNING, Pace::Running), (&STANDING, Pace::Standing)];
        let pace = pace.into_iter().find(|(verbs, _)| is_among(verbs)).map(|(_, pace)| pace);
        let object = self.object(actor, rest, pace == Some(Pace::Standing));
        let staged = match (pace, &object) {
            (Some(pace), Ok(goal)) => Some(Verb::GoTo { goal: *goal, pace }),
            (_, Ok(target)) if is_among(&LOOKING) => Some(Verb::LookAt(*target)),
            (_, Ok(target)) if is_among(&TURNING) => Some(Verb::TurnTo(*target)),
            _ => None,
        };
        let entity = self.set.entity(actor);
        let is_it = |name: &&str| words(name).iter().any(|word| is_form_of(verb, word));
        let animation = match &entity.animations {
            Some(known) => {
                known.iter().map(String::as_str).filter(is_it).min_by_key(|name| name.len())
            }
            None => GESTURES.into_iter().find(is_it),
        };
        // A clip of that very name was made for this.
        if let Some((_, what)) = LEFT_OUT.iter().find(|(verbs, _)| is_among(verbs))
            && animation.is_none_or(|name| words(name).len() > 1)
        {
            return Err(format!("a draft does not stage {what}, so this is left out"));
        }
        let is_blocking = pace.is_some() || is_among(&TURNING) || is_among(&LOOKING);
        let names_nothing = matches!(object, Err(Some(_)));
        match (
            staged,
            animation.filter(|_| pace.is_none() && !(is_blocking && names_nothing)),
            object,
        ) {
            (Some(staged), ..) => Ok(staged),
            (_, Some(name), object) => Ok(Verb::Perform(name.into(), object.ok())),
            (.., Err(Some(missing))) if is_blocking => {
                Err(format!("nothing in the set is named {missing:?}"))
            }
            _ if is_among(&GESTURES) => Err(format!("{:?} has no animation for this", entity.name)),
            _ => Err(not_understood()),
        }
    }

    /// What is walked to or looked at. If that is not in the set, the error holds its words.
    fn object(
        &mut self,
        actor: EntityId,
        rest: &[String],
        needs_preposition: bool,
    ) -> Result<EntityId, Option<String>> {
        const TOWARD: [&str; 10] =
            ["to", "toward", "towards", "at", "into", "by", "beside", "near", "before", "for"];
        const AWAY: [&str; 8] = ["from", "away", "past", "off", "out", "around", "round", "not"];
        let toward = rest.iter().rposition(|it| TOWARD[..5].contains(&it.as_str()));
        let toward = toward.or_else(|| rest.iter().position(|it| TOWARD.contains(&it.as_str())));
        let after = &rest[toward.map_or(0, |at| at + 1)..];
        let is_away = toward.is_none() && rest.iter().any(|it| AWAY.contains(&it.as_str()));
        if is_away || (needs_preposition && toward.is_none()) {
            return Err(None);
        }
        let start = toward.unwrap_or(0);
        let mentions = self.names.among(&rest[start..]);
        let first = mentions.into_iter().find(|it| it.id != actor);
        let other = self.recent.into_iter().flatten().find(|&it| it != actor);
        match (first, other, after) {
            (Some(mention), ..) => Ok(self.take(&mention, &rest[start..])),
            (_, Some(other), [pronoun]) if ["him", "her", "them"].contains(&pronoun.as_str()) => {
                Ok(self.guess(pronoun, other))
            }
            (.., [article, noun @ ..]) if article == "the" => Err(Some(noun.join(" "))),
            _ => Err(Some(after.join(" ")).filter(|it| toward.is_some() && !it.is_empty())),
        }
    }
}

fn is_verb(word: &str) -> bool {
    let verbs = WALKING.iter().chain(&RUNNING).chain(&LOOKING).chain(&TURNING);
    word.ends_with('s') && { verbs }.any(|verb| is_form_of(word, verb))
}
