//! The words that tell a mood, such as "angrily" and "she smiles".

use super::{
    actions::ActionReader,
    script::{Action, Timing, Verb},
    verbs::{is_among, is_manner},
    words::is_form_of,
};
use crate::{character::face::Mood, set::EntityId, tracks::Expression};

/// A mood, and how strongly it shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Feeling {
    mood: Mood,
    percent: u8,
}

/// Verbs in any form, and then adjectives and nouns. An adjective's adverb counts too.
#[rustfmt::skip]
const WORDS: &[(Mood, u8, &[&str], &[&str])] = &[
    (Mood::Happy, 100, &["grin", "laugh", "beam", "giggle", "chuckle"], &["happy", "delighted", "joyful", "cheerful", "excited", "gleeful", "overjoyed", "merry", "joy", "delight"]),
    (Mood::Happy, 70, &["smile", "smirk", "tease"], &["amused", "pleased", "glad", "warm", "fond", "relieved", "playful", "proud"]),
    (Mood::Sad, 100, &["sob", "weep", "grieve"], &["sad", "miserable", "heartbroken", "tearful", "sorrowful", "unhappy", "mournful", "tears", "crying", "grief", "despair"]),
    (Mood::Sad, 60, &["sigh", "sulk"], &["disappointed", "gloomy", "glum", "wistful", "weary", "ashamed", "dejected", "regretful"]),
    (Mood::Angry, 100, &["glare", "scowl", "snarl", "fume", "glower", "seethe", "growl"], &["angry", "furious", "enraged", "livid", "outraged", "fierce", "anger", "rage", "fury"]),
    (Mood::Angry, 60, &["frown"], &["annoyed", "irritated", "irritable", "stern", "grim", "bitter", "impatient", "frustrated", "grumpy", "suspicious"]),
    (Mood::Afraid, 100, &["tremble", "cower", "panic"], &["afraid", "scared", "frightened", "terrified", "fearful", "horrified", "panicked", "panicking", "fear", "terror", "horror"]),
    (Mood::Afraid, 60, &["flinch", "shudder"], &["nervous", "anxious", "worried", "uneasy", "alarmed", "desperate"]),
    (Mood::Surprised, 100, &["gasp", "gape"], &["surprised", "astonished", "amazed", "shocked", "startled", "stunned", "surprise", "shock", "astonishment"]),
    (Mood::Disgusted, 100, &["grimace", "sneer"], &["disgusted", "revolted", "repulsed", "contemptuous", "scornful", "disgust", "contempt"]),
];

/// Words with which a mood is not there, or does not show.
const DENIALS: &[&str] = &[
    "not", "no", "never", "t", "without", "hardly", "barely", "nearly", "almost", "hiding",
    "hides", "stops",
];
const WEAKER: &[&str] = &[
    "slight", "slightly", "faint", "faintly", "little", "bit", "half", "small", "weak", "weakly",
    "thin",
];
/// Words round a mood that say nothing else.
const PADDING: &[&str] = &[
    "a", "an", "with", "in", "through", "and", "but", "very", "now", "still", "suddenly", "quite",
    "so", "again", "big", "broad",
];
/// Verbs that a mood may follow, as in "looks afraid".
const SEEMING: &[&str] = &["is", "are", "was", "look", "seem", "grow", "get", "become", "feel"];

fn is_adverb_of(word: &str, adjective: &str) -> bool {
    let ends =
        |stem: Option<&str>, ending| stem.and_then(|it| word.strip_prefix(it)) == Some(ending);
    ends(Some(adjective), "ly")
        || ends(adjective.strip_suffix('y'), "ily")
        || ends(adjective.strip_suffix('e'), "y")
}

fn of_word(word: &str) -> Option<Feeling> {
    let tells = |verbs: &[&str], others: &[&str]| {
        verbs.iter().any(|it| is_form_of(word, it))
            || others.iter().any(|it| word == *it || is_adverb_of(word, it))
    };
    let &(mood, percent, ..) = WORDS.iter().find(|it| tells(it.2, it.3))?;
    Some(Feeling { mood, percent })
}

/// Whether `verb` is one that a face does.
pub(super) fn is_of_face(verb: &str) -> bool {
    WORDS.iter().any(|it| is_among(verb, it.2))
}

fn is_padding(word: &str) -> bool {
    PADDING.contains(&word) || WEAKER.contains(&word) || is_manner(word)
}

/// Whether `words` tell a mood and nothing else.
pub(super) fn is_all(words: &[String]) -> bool {
    let is_seeming = |at: usize| at == 0 && is_among(&words[0], SEEMING);
    Feeling::among(words).is_some()
        && words
            .iter()
            .enumerate()
            .all(|(at, it)| is_seeming(at) || is_padding(it) || of_word(it).is_some())
}

impl Feeling {
    /// The first that `words` tell, unless they deny it.
    fn among(words: &[String]) -> Option<Self> {
        let has = |any: &[&str]| words.iter().any(|it| any.contains(&&**it));
        let found = words.iter().find_map(|it| of_word(it)).filter(|_| !has(DENIALS))?;
        Some(if has(WEAKER) { Self { percent: 50, ..found } } else { found })
    }

    /// That of whoever does `clause`, which begins with its verb. In "takes the sad letter" there is none.
    pub fn of_clause(clause: &[String]) -> Option<Self> {
        let is_own = |(at, word): &(usize, &String)| {
            *at == 0
                && (is_of_face(word)
                    || clause.get(1).is_none_or(|it| ["to", "at", "with"].contains(&&**it)))
                || is_manner(word)
                || DENIALS.contains(&word.as_str())
        };
        let own: Vec<_> = clause.iter().enumerate().filter(is_own).map(|it| it.1.clone()).collect();
        let manner = || {
            let start = clause.iter().rposition(|it| it == "with" || it == "in")?;
            Self::among(clause)
                .and(Self::among(&clause[start..]))
                .filter(|_| is_all(&clause[start..]))
        };
        if is_all(clause) { Self::among(clause) } else { Self::among(&own).or_else(manner) }
    }

    pub fn expression(self) -> Expression {
        Expression::new(self.mood.name()).strength(f32::from(self.percent) / 100.0)
    }
}

impl ActionReader<'_> {
    /// What `clause` has `actor` do and feel. A laugh for which it has no clip is still seen in its face.
    pub fn actions_with_mood(
        &mut self,
        actor: EntityId,
        clause: &[String],
        is_meanwhile: bool,
    ) -> Result<Vec<Action>, String> {
        let deeds = self.actions(actor, clause, is_meanwhile);
        let Some(feeling) = Feeling::of_clause(clause).filter(|_| self.is_person(actor)) else {
            return deeds;
        };
        let show = |timing| Action { actor, verb: Verb::Show(feeling), timing };
        let aimed = clause.iter().position(|it| it == "at").filter(|&at| is_all(&clause[..at]));
        match (deeds, aimed) {
            (Ok(deeds), _) => {
                let timing = if deeds.iter().all(|it| it.timing == Timing::Already) {
                    Timing::Already
                } else {
                    Timing::Meanwhile
                };
                Ok(deeds.into_iter().chain([show(timing)]).collect())
            }
            (_, Some(at)) => {
                let verb = Verb::LookAt(self.object(actor, &clause[at + 1..])?);
                Ok(vec![Action { actor, verb, timing: Timing::Next }, show(Timing::Meanwhile)])
            }
            // "Is angry" asks for no moment of its own.
            _ if is_all(clause) && is_of_face(&clause[0]) && !is_meanwhile => {
                Ok(vec![show(Timing::Next)])
            }
            _ if is_all(clause) => {
                Ok(vec![show(if is_meanwhile { Timing::Meanwhile } else { Timing::Already })])
            }
            (refusal, _) => refusal,
        }
    }
}
