//! Reading a sentence of action, such as "Mara walks to the well and looks at the gate."

use super::{
    script::{Action, Verb},
    verbs::{self, GESTURES, Intent, LEFT_OUT, is_among},
    words::{Mention, Names, is_form_of, words},
};
use crate::set::{EntityId, Set};

const ARTICLES: [&str; 3] = ["the", "a", "an"];
const FILLERS: [&str; 10] =
    ["then", "and", ",", "now", "both", "but", "so", "again", "also", "meanwhile"];
/// What may come before a sentence's subject with no comma.
const LEAD_INS: [&str; 12] = [
    "at last",
    "at once",
    "at length",
    "all at once",
    "in the end",
    "after a moment",
    "after a while",
    "after a beat",
    "a moment later",
    "moments later",
    "without a word",
    "just then",
];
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

    /// The clauses of `sentence`, in order. One with no subject of its own is done by `speaker`, if it is their parenthetical.
    pub fn read(&mut self, sentence: &str, speaker: Option<EntityId>) -> Vec<Clause> {
        let all = words(&without_asides(sentence));
        if all.iter().any(|it| SUPPOSING.contains(&it.as_str())) || sentence.ends_with('?') {
            return vec![Clause::Description(sentence.into())];
        }
        let (mut clauses, mut rest, mut actors) = (Vec::new(), &all[..], Vec::from_iter(speaker));
        while !rest.is_empty() {
            let (named, verb) = self.subjects(rest);
            let end = rest[verb..]
                .iter()
                .position(|it| ["and", "then", ",", "as", "while", "but"].contains(&it.as_str()));
            let end = end.map_or(rest.len(), |end| verb + end).max(1);
            // "The wind" is somebody else, though not anybody whom we know.
            let is_stranger = rest[..verb].iter().any(|it| ARTICLES.contains(&it.as_str()));
            if !named.is_empty() || is_stranger {
                actors = named;
            }
            let (clause, own_words) = (&rest[verb.min(end)..end], rest[..end].join(" "));
            // In "tells Bo to stop and walk to the door", it is not she who walks.
            let agrees = |verb: &String| {
                actors.len() > 1
                    || speaker.is_some()
                    || verb.ends_with('s')
                    || verb.ends_with("ing")
            };
            let actions = actors.iter().map(|&actor| match clause.first().is_some_and(agrees) {
                true => Ok(Action { actor, verb: self.verb(actor, clause)? }),
                false => Err(NOT_UNDERSTOOD.to_owned()),
            });
            let own_words = own_words.trim_start_matches(", ").to_owned();
            match actions.collect::<Result<Vec<_>, _>>() {
                _ if clause.is_empty() => {}
                Ok(actions) if !actions.is_empty() => clauses.push(Clause::Understood(actions)),
                Err(cause) if cause != NOT_UNDERSTOOD || !is_passive(clause, speaker) => {
                    clauses.push(Clause::Unclear(own_words, cause))
                }
                Ok(_) if self.is_by_stranger(clause) => clauses.push(Clause::Unclear(
                    own_words,
                    "it begins with nobody who is in the set".into(),
                )),
                _ => clauses.push(Clause::Description(own_words)),
            }
            actors.iter().for_each(|&actor| self.note_actor(actor));
            rest = &rest[end..];
            rest = rest
                .split_first()
                .filter(|it| it.0 == "as" || it.0 == "while")
                .map_or(rest, |it| it.1);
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
        goal.is_some_and(|(_, words)| !self.names.among(words).is_empty())
    }

    /// Those whom `words` begin with, and where the verb is.
    fn subjects(&mut self, words: &[String]) -> (Vec<EntityId>, usize) {
        let (mut actors, mut at) = (Vec::new(), 0);
        while let Some(word) = words.get(at) {
            let may_name =
                actors.is_empty() || ["and", ",", "the"].contains(&words[at - 1].as_str());
            let mention = self.names.at(words, at).filter(|it| {
                may_name
                    && (!it.is_guess || it.words.end < words.len())
                    && !(word.ends_with('s') && verbs::is_blocking(word))
            });
            let pronoun = match word.as_str() {
                "he" | "she" => &self.recent[..1],
                "they" => &self.recent[..],
                _ => &[],
            };
            let meant: Vec<_> = pronoun.iter().flatten().copied().collect();
            let skipped = match actors.is_empty() {
                true => lead_in(&words[at..]),
                false => self.apposition(&words[at..]),
            };
            at = match (mention, skipped) {
                (_, Some(count)) => at + count,
                (Some(mention), _) => {
                    actors.push(self.take(&mention, words));
                    mention.words.end
                }
                _ if !meant.is_empty() => {
                    actors.extend(meant.into_iter().map(|id| self.guess(word, id)));
                    at + 1
                }
                _ if FILLERS.contains(&word.as_str())
                    || ARTICLES.contains(&word.as_str())
                    || verbs::is_manner(word) =>
                {
                    at + 1
                }
                _ => break,
            };
        }
        (actors, at)
    }

    /// How many of `words`, which follow a subject, only describe it, as ", a miller," does.
    fn apposition(&self, words: &[String]) -> Option<usize> {
        let is_verb = |word: &String| {
            word.ends_with('s') && (verbs::is_blocking(word) || is_among(word, &GESTURES))
        };
        let is_list =
            || [1, 2].iter().any(|&at| self.names.at(words, at).is_some_and(|it| !it.is_guess));
        let ends =
            words.array_windows().take(24).skip(1).position(|[comma, next]| {
                comma == "," && (is_verb(next) || verbs::is_manner(next))
            });
        ends.filter(|_| words[0] == "," && !is_list() && !is_verb(&words[1])).map(|at| at + 2)
    }

    fn verb(&mut self, actor: EntityId, clause: &[String]) -> Result<Verb, String> {
        let clause = verbs::main_verb(clause);
        if let Some((intent, goal)) = verbs::intent(clause) {
            return match (intent, self.object(actor, goal)?) {
                (Intent::Go(pace), goal) => Ok(Verb::GoTo { goal, pace }),
                (Intent::Look, target) => Ok(Verb::LookAt(target)),
                (Intent::Turn, target) => Ok(Verb::TurnTo(target)),
            };
        }
        let (verb, entity) = (&clause[0], self.set.entity(actor));
        let is_it = |name: &&str| words(name).iter().any(|word| is_form_of(verb, word));
        let animation = match &entity.animations {
            Some(known) => known.iter().map(String::as_str).filter(is_it).min_by_key(|it| it.len()),
            None => GESTURES.into_iter().find(is_it),
        };
        // A clip of that very name was made for this.
        if let Some((_, what)) = LEFT_OUT.iter().find(|(verbs, _)| is_among(verb, verbs))
            && animation.is_none_or(|name| words(name).len() > 1)
        {
            return Err(format!("a draft does not stage {what}, so this is left out"));
        }
        // A clip called "Look_Around" is not for "looks like Bo", nor one called "Run" for "runs a hand over it".
        let is_meant = |name: &&str| {
            let is_bare = clause.len() == 1
                && !is_among(verb, crate::character::WALK)
                && !is_among(verb, crate::character::RUN);
            !verbs::is_blocking(verb) && !verbs::is_description(clause)
                || is_bare
                || clause.get(1).is_some_and(|next| words(name).contains(next))
        };
        match animation.filter(is_meant) {
            Some(name) => {
                let toward = clause[1..]
                    .split_first()
                    .filter(|it| ["to", "at", "toward", "towards"].contains(&&**it.0));
                Ok(Verb::Perform(
                    name.into(),
                    self.object(actor, toward.map_or(&clause[1..], |it| it.1)).ok(),
                ))
            }
            None if is_among(verb, &GESTURES) => {
                Err(format!("{:?} has no animation for this", entity.name))
            }
            None => Err(NOT_UNDERSTOOD.into()),
        }
    }

    /// What `words` begin by naming.
    fn object(&mut self, actor: EntityId, words: &[String]) -> Result<EntityId, String> {
        let ends = words.iter().position(|it| verbs::ends_goal(it)).unwrap_or(words.len());
        // A preposition, so that a part of a name counts as a noun.
        let phrase: Vec<_> = ["to".to_owned()].into_iter().chain(words.iter().cloned()).collect();
        let has_article = words.first().is_some_and(|it| {
            ARTICLES.contains(&&**it) || ["his", "her", "their"].contains(&&**it)
        });
        let is_goal = |it: &Mention| {
            let is_owner = phrase.get(it.words.end).is_some_and(|next| next == "s");
            let follows_owner = phrase[it.words.start.saturating_sub(1)] == "s";
            let is_at_start =
                it.words.start == 1 || follows_owner || has_article && it.words.start <= 4;
            it.id != actor && it.words.start <= ends && is_at_start && !is_owner
        };
        let other = self.recent.into_iter().flatten().find(|&it| it != actor);
        match (self.names.among(&phrase).into_iter().find(is_goal), other, &words[..ends]) {
            (Some(mention), ..) => Ok(self.take(&mention, &phrase)),
            (_, Some(other), [pronoun, rest @ ..])
                if ["him", "her", "them"].contains(&&**pronoun)
                    && rest.iter().all(|it| verbs::is_manner(it)) =>
            {
                Ok(self.guess(pronoun, other))
            }
            (.., [article, noun @ ..]) if article == "the" => Err(not_in_set(noun)),
            (.., noun @ [_]) => Err(not_in_set(noun)),
            _ => Err(NOT_UNDERSTOOD.into()),
        }
    }
}

const NOT_UNDERSTOOD: &str = "this action is not understood";

fn not_in_set(noun: &[String]) -> String {
    format!("nothing in the set is named {:?}", noun.join(" "))
}

/// Whether a clause says how somebody is or speaks, as "is tired" and "(sarcastic)" do.
fn is_passive(clause: &[String], speaker: Option<EntityId>) -> bool {
    let is_manner = speaker.is_some() && !clause[0].ends_with("ing") && !clause[0].ends_with('s');
    is_manner || verbs::is_description(clause)
}

fn lead_in(words: &[String]) -> Option<usize> {
    let count = |phrase: &str| phrase.split(' ').count();
    let begins = |phrase: &&str| phrase.split(' ').eq(words.iter().take(count(phrase)));
    LEAD_INS.into_iter().find(begins).map(count)
}
