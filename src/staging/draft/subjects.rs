//! Who does what a clause says: the names and pronouns before its verb.

use super::{
    actions::{ARTICLES, ActionReader, FILLERS},
    verbs::{self, is_among},
};
use crate::set::EntityId;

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

impl ActionReader<'_> {
    /// "Ana waving, walks" for "Waving, Ana walks", and "Ana enters" for "Enter Ana".
    pub fn subject_first(&self, mut all: Vec<String>) -> Vec<String> {
        let subject_end = |start: usize| {
            let start = start + usize::from(all.get(start)? == "the");
            let is_pronoun = ["he", "she", "they"].contains(&&**all.get(start)?);
            let name = self.names.at(&all, start).filter(|it| self.is_person(it.id));
            name.map(|it| it.words.end).or(is_pronoun.then_some(start + 1))
        };
        let Some(first) = all.first() else { return all };
        if ["enter", "exit"].contains(&&**first) && subject_end(1) == Some(all.len()) {
            all[0].push('s');
            all.rotate_left(1);
        } else if first.ends_with("ing")
            && verbs::is_known(first)
            && let Some(comma) = all.iter().position(|it| it == ",")
            && let Some(end) = subject_end(comma + 1)
        {
            all[..end].rotate_left(comma + 1);
        }
        all
    }

    /// Those whom `words` begin with, and where the verb is.
    pub fn subjects(&mut self, words: &[String]) -> (Vec<EntityId>, usize) {
        let (mut actors, mut at) = (Vec::new(), 0);
        while let Some(word) = words.get(at) {
            let may_name =
                actors.is_empty() || ["and", ",", "the"].contains(&words[at - 1].as_str());
            let mention = self.names.at(words, at).filter(|it| {
                may_name
                    && (!it.is_guess || it.words.end < words.len())
                    && !(word.ends_with('s')
                        && (verbs::is_blocking(word) || it.is_guess && verbs::is_known(word)))
            });
            let pronoun = match word.as_str() {
                "he" | "she" if self.holder.is_some() && parts_with_prop(&words[at + 1..]) => {
                    std::slice::from_ref(&self.holder)
                }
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
        let is_verb =
            |word: &String| (word.ends_with('s') || word.ends_with("ing")) && verbs::is_known(word);
        let is_list =
            || [1, 2].iter().any(|&at| self.names.at(words, at).is_some_and(|it| !it.is_guess));
        let ends =
            words.array_windows().take(24).skip(1).position(|[comma, next]| {
                comma == "," && (is_verb(next) || verbs::is_manner(next))
            });
        ends.filter(|_| words[0] == "," && !is_list() && !is_verb(&words[1])).map(|at| at + 2)
    }
}

/// Whether `clause` can only be done by the one who holds "it".
fn parts_with_prop(clause: &[String]) -> bool {
    const PARTING: [&str; 8] = ["put", "set", "lay", "place", "drop", "give", "hand", "pass"];
    matches!(clause, [verb, it, ..] if it == "it" && is_among(verb, &PARTING))
}

fn lead_in(words: &[String]) -> Option<usize> {
    let count = |phrase: &str| phrase.split(' ').count();
    let begins = |phrase: &&str| phrase.split(' ').eq(words.iter().take(count(phrase)));
    LEAD_INS.into_iter().find(begins).map(count)
}
