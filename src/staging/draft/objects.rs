//! What a clause is aimed at: the name or pronoun after its verb.

use super::{
    actions::{ARTICLES, ActionReader, NOT_UNDERSTOOD},
    verbs,
    words::Mention,
};
use crate::set::EntityId;

impl ActionReader<'_> {
    /// What `words` begin by naming.
    pub fn object(&mut self, actor: EntityId, words: &[String]) -> Result<EntityId, String> {
        let found = self.named(actor, words)?;
        *(if self.is_person(found) { &mut self.addressed } else { &mut self.last_thing }) =
            Some(found);
        Ok(found)
    }

    fn named(&mut self, actor: EntityId, words: &[String]) -> Result<EntityId, String> {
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
        let other = self.other_than(actor);
        match (self.names.among(&phrase).into_iter().find(is_goal), other, &words[..ends]) {
            (Some(mention), ..) => Ok(self.take(&mention, &phrase)),
            (_, Some(other), [pronoun, rest @ ..])
                if ["him", "her", "them"].contains(&&**pronoun)
                    && rest.iter().all(|it| verbs::is_manner(it)) =>
            {
                Ok(self.guess(pronoun, other))
            }
            (.., [it, rest @ ..]) if it == "it" && rest.iter().all(|it| verbs::is_manner(it)) => {
                let thing = self.last_thing.ok_or("it is not known what \"it\" is")?;
                Ok(self.guess(it, thing))
            }
            (.., [article, noun @ ..]) if article == "the" => Err(not_in_set(noun)),
            (.., noun @ [_]) => Err(not_in_set(noun)),
            _ => Err(NOT_UNDERSTOOD.into()),
        }
    }
}

fn not_in_set(noun: &[String]) -> String {
    format!("nothing in the set is named {:?}", noun.join(" "))
}
