//! The phrases of stage business, such as "sits down on the stool" and "hands her the key".
//!
//! A phrase is a row of terms. `a|b` is either word, `a?` may be missing, and so may all that follows ` / `.
//! The first term is a verb in any form. One in capitals stands for several words, or for a noun and what describes it.

use super::{
    furniture::Sort,
    script::{Posture, Slope, Stride},
    verbs::{is_among, is_going},
    words::is_form_of,
};

/// Words in a noun's phrase, unless it ends its clause.
const LONGEST_NOUN: usize = 8;

const POSSESSIVES: [&str; 4] = ["his", "her", "their", "its"];

/// What a phrase asks for, before its nouns are known.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ask {
    Enter,
    Exit,
    Go,
    Step(Stride),
    Climb(Slope),
    TurnRound,
    TurnAway,
    LookUp,
    SitOn,
    SitBy,
    StandUp,
    Assume(Posture),
    /// The same, on top of something.
    AssumeOn(Posture),
    Lean,
    PickUp,
    Carry,
    PutDown,
    Drop,
    Give,
    Touch,
    Open,
    Close,
    Point,
}

/// Other ways to begin a phrase, and the words that each stands for.
const SYNONYMS: &[(&str, &str)] = &[
    ("take a|HIS seat", "sit down"),
    ("seat SELF", "sit down"),
    ("lower SELF", "sit down"),
    ("is|are seated", "sitting"),
    ("seated", "sitting"),
    ("sit back down", "sit down"),
    ("drop|fall|sink|get|go down? to|on|onto HIS|one knee|knees", "kneel"),
    ("get|rise|jump|leap|spring|struggle|scramble|climb|stagger back? to HIS feet", "stand up"),
    ("pick|haul|pull SELF up", "stand up"),
    ("get|rise|stand back? up", "stand up"),
    ("straighten up?", "stand up"),
    ("rise|arise", "stand up"),
    ("stretch out on", "lie down on"),
    ("lay SELF down", "lie down"),
    ("fall|drop down? dead", "die"),
    ("keel over", "fall"),
    ("pass|black out", "fall"),
    ("take a|one step|pace", "step"),
    ("take a bow", "bow"),
    ("shake HIS head", "headshake"),
    ("cast a|HIS spell", "conjure"),
    ("raise|lift HIS head|eyes|gaze", "look up"),
    ("let go of", "drop"),
    ("hold out", "offer"),
    ("take hold of", "take"),
    ("put|lay|place|rest a|one|HIS hand on", "touch"),
    ("push|pull|throw|swing|fling open", "open"),
    ("re enter", "enter"),
    ("make HIS way", "walk"),
];

/// Of several that fit, the first whose nouns are in the set counts.
const PHRASES: &[(&str, Ask)] = &[
    ("come back", Ask::Enter),
    ("enter|reenter|arrive|appear|return / through|by|from|at|in PLACE", Ask::Enter),
    ("enter|reenter ROOM / through|by PLACE", Ask::Enter),
    ("GO back? in|inside / through|by|from PLACE", Ask::Enter),
    ("GO back? in|into ROOM", Ask::Enter),
    ("exit|leave|depart|flee / through|by|via PLACE", Ask::Exit),
    ("exit|leave|flee ROOM / through|by|via PLACE", Ask::Exit),
    ("GO back? out|outside|off of?|from? ROOM", Ask::Exit),
    ("GO back? out|outside|off of?|through?|by? PLACE", Ask::Exit),
    ("GO back? out|outside|off", Ask::Exit),
    (
        "step|move|stagger|stumble|shrink|draw back|backward|backwards / from WHO",
        Ask::Step(Stride::Back),
    ),
    ("back|step away|off / from WHO", Ask::Step(Stride::Back)),
    ("retreat|recoil / from WHO", Ask::Step(Stride::Back)),
    ("back up", Ask::Step(Stride::Back)),
    ("step|come|move forward|forwards|closer|nearer", Ask::Step(Stride::Forward)),
    ("GO away / from WHO", Ask::Step(Stride::Away)),
    ("climb back? up?|down? to PLACE", Ask::Go),
    ("GO|climb back? down STAIRS / to WHO", Ask::Climb(Slope::Down)),
    ("GO|climb back? downstairs / to WHO", Ask::Climb(Slope::Down)),
    ("climb back? down / from? PLACE", Ask::Climb(Slope::Down)),
    ("descend / PLACE", Ask::Climb(Slope::Down)),
    ("GO back? up STAIRS / to WHO", Ask::Climb(Slope::Up)),
    ("GO|climb back? upstairs / to WHO", Ask::Climb(Slope::Up)),
    ("climb|ascend|mount back? up? STAIRS / to WHO", Ask::Climb(Slope::Up)),
    ("climb|ascend|scale back? up? / on?|onto? PLACE", Ask::Climb(Slope::Up)),
    ("take STAIRS / to WHO", Ask::Climb(Slope::Either)),
    ("turn|spin|whirl|wheel round?|around?|about?|back?", Ask::TurnRound),
    ("turn away / from WHO", Ask::TurnAway),
    ("turn HIS back / on|to WHO", Ask::TurnAway),
    ("look|glance up|over|back / from ANYTHING", Ask::LookUp),
    ("sit|settle|sink|slump|perch|flop down? on|onto|in|into|upon PLACE", Ask::SitOn),
    ("sit down? alone? / at|by|beside|near|behind|opposite PLACE", Ask::SitBy),
    ("sit down? next|close|across to|from PLACE", Ask::SitBy),
    ("stand up? / from|off ANYTHING", Ask::StandUp),
    ("kneel down? / by|beside|before|at|near|behind|over|to PLACE", Ask::Assume(Posture::Kneeling)),
    ("kneel down? next|in front? to|of PLACE", Ask::Assume(Posture::Kneeling)),
    ("kneel down? on PLACE", Ask::AssumeOn(Posture::Kneeling)),
    (
        "crouch|squat|duck|hunker down? / by|beside|at|near|behind|over PLACE",
        Ask::Assume(Posture::Crouching),
    ),
    ("crouch|squat down? on PLACE", Ask::AssumeOn(Posture::Crouching)),
    ("lie dead / on|in|by|beside|near|at PLACE", Ask::Assume(Posture::Dead)),
    (
        "lie|lay down|asleep|still|motionless|unconscious / by|beside|near PLACE",
        Ask::Assume(Posture::Lying),
    ),
    ("lie by|beside|near PLACE", Ask::Assume(Posture::Lying)),
    ("lie|lay down?|asleep? on|in|upon PLACE", Ask::AssumeOn(Posture::Lying)),
    (
        "fall|collapse|faint|topple|crumple down?|over?|backward?|backwards?",
        Ask::Assume(Posture::Fallen),
    ),
    (
        "fall|collapse|topple|crumple|drop|slump|sink down? to|on|onto FLOOR",
        Ask::Assume(Posture::Fallen),
    ),
    ("die|expire|perish / on FLOOR", Ask::Assume(Posture::Dead)),
    ("lean back? on|upon|against|over PLACE", Ask::Lean),
    ("take|carry|bring THING back?|over? to PLACE", Ask::Carry),
    ("pick|scoop|take|lift|snatch up THING", Ask::PickUp),
    ("pick|scoop|take|lift|snatch THING back? up / from|off ANYTHING", Ask::PickUp),
    ("take THING back", Ask::PickUp),
    ("take|grab|snatch|seize|lift|collect|fetch|retrieve|accept|receive THING", Ask::PickUp),
    ("put|set|lay|place down|back THING / on|onto|upon|in|into PLACE", Ask::PutDown),
    ("put|set|lay|place|leave THING back? down? on|onto|upon|in|into PLACE", Ask::PutDown),
    ("put|set|lay|place THING back? down|back", Ask::PutDown),
    ("drop THING on|onto|in|into|to PLACE", Ask::PutDown),
    ("drop|release THING", Ask::Drop),
    ("give|hand|pass|offer|slip back?|over? THING back?|over? to WHO", Ask::Give),
    ("give|hand|pass|offer WHO back? THING", Ask::Give),
    ("give|hand THING over|back", Ask::Give),
    ("give|hand over|back THING", Ask::Give),
    ("offer THING", Ask::Give),
    ("reach out? for|to|toward|towards THING", Ask::Touch),
    ("touch|pat|tap|press THING", Ask::Touch),
    ("open THING", Ask::Open),
    ("push|pull|throw|swing|fling THING open", Ask::Open),
    ("close|shut|slam THING", Ask::Close),
    ("push|pull|swing|slam THING shut|closed", Ask::Close),
    ("point|gesture up?|down?|over?|back? at|to|toward|towards PLACE", Ask::Point),
    ("point a|HIS finger at PLACE", Ask::Point),
];

/// Endings that change nothing.
const ASIDES: [&str; 9] = [
    "again",
    "too",
    "as well",
    "at last",
    "at once",
    "once more",
    "in silence",
    "for a moment",
    "for a while",
];

/// What people call the place that a scene is in, besides the words of its heading.
const ROOMS: [&str; 10] =
    ["room", "hall", "house", "building", "chamber", "scene", "stage", "frame", "shot", "yard"];

/// A phrase that fits a clause, and the words of its nouns.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub ask: Ask,
    pub thing: Option<&'a [String]>,
    pub place: Option<&'a [String]>,
    pub who: Option<&'a [String]>,
}

fn is_term(word: &str, term: &str, is_verb: bool) -> bool {
    term.split('|').map(|it| it.trim_end_matches('?')).any(|option| match option {
        "GO" => is_going(word),
        "HIS" => POSSESSIVES.contains(&word),
        "SELF" => ["himself", "herself", "themselves", "itself"].contains(&word),
        _ => word == option || is_verb && is_form_of(word, option),
    })
}

fn first_term(phrase: &str) -> &str {
    phrase.split(' ').next().unwrap_or_default()
}

/// Whether a phrase may begin with `verb`.
pub(super) fn is_business(verb: &str) -> bool {
    let phrases = PHRASES.iter().map(|it| it.0).chain(SYNONYMS.iter().map(|it| it.0));
    !is_among(verb, &["is", "are"]) && { phrases }.any(|it| is_term(verb, first_term(it), true))
}

pub(super) fn is_floor(noun: &[String]) -> bool {
    let is_it = |word: &String| ["floor", "ground", "grass", "earth", "dirt"].contains(&&**word);
    noun.iter().take(3).any(is_it)
}

pub(super) fn is_stairs(noun: &[String]) -> bool {
    noun.last().is_some_and(|last| Sort::Stairs.is_called(last))
}

/// `clause` in the words that the phrases have.
pub(super) fn plainly(clause: &[String]) -> Vec<String> {
    let ends_with = |aside: &&str| {
        let own = aside.rsplit(' ');
        own.clone().eq(clause.iter().skip(1).rev().take(own.count()))
    };
    let aside = ASIDES.into_iter().find(ends_with).map_or(0, |it| it.split(' ').count());
    let clause = &clause[..clause.len() - aside];
    let replaced = SYNONYMS.iter().find_map(|(phrase, meaning)| {
        let mut taken = 0;
        for term in phrase.split(' ') {
            match clause.get(taken).is_some_and(|word| is_term(word, term, taken == 0)) {
                true => taken += 1,
                false => term.ends_with('?').then_some(())?,
            }
        }
        Some(meaning.split(' ').map(String::from).chain(clause[taken..].iter().cloned()).collect())
    });
    replaced.unwrap_or_else(|| clause.into())
}

/// The phrases that fit `clause`. `heading` has the words of its scene's heading.
pub(super) fn readings<'a>(clause: &'a [String], heading: &[String]) -> Vec<Reading<'a>> {
    let Some((verb, rest)) = clause.split_first() else { return Vec::new() };
    let begun = PHRASES.iter().filter(|(phrase, _)| is_term(verb, first_term(phrase), true));
    let fit = |&(phrase, ask): &(&str, Ask)| {
        let terms: Vec<_> = phrase.split(' ').skip(1).collect();
        let mut reading = Reading { ask, thing: None, place: None, who: None };
        reading.fits(&terms, rest, heading).then_some(reading)
    };
    begun.filter_map(fit).collect()
}

impl<'a> Reading<'a> {
    /// Notes the nouns, if all of `words` are `terms`.
    fn fits(&mut self, terms: &[&str], words: &'a [String], heading: &[String]) -> bool {
        let is_over = words.first().is_none_or(|it| it == "with" || it == "without");
        let Some((&term, later)) = terms.split_first() else { return is_over };
        match term {
            "/" => is_over || self.fits(later, words, heading),
            "THING" | "PLACE" | "WHO" | "STAIRS" | "ROOM" | "FLOOR" | "ANYTHING" => {
                self.fits_noun(term, later, words, heading)
            }
            _ => {
                let is_there = words.first().is_some_and(|word| is_term(word, term, false));
                is_there && self.fits(later, &words[1..], heading)
                    || term.ends_with('?') && self.fits(later, words, heading)
            }
        }
    }

    fn fits_noun(
        &mut self,
        term: &str,
        later: &[&str],
        words: &'a [String],
        heading: &[String],
    ) -> bool {
        let is_noun = |noun: &[String]| match term {
            "STAIRS" => is_stairs(noun),
            "FLOOR" => is_floor(noun),
            "ROOM" => {
                let last = &noun[noun.len() - 1];
                noun[0] == "the" && (ROOMS.contains(&&**last) || heading.contains(last))
            }
            _ => true,
        };
        // In "hands Bo the key", only the article tells where the second noun begins.
        let is_parted = |rest: &[String]| {
            let starts = |it: &String| is_term(it, "the|a|an|HIS|back", false);
            term != "WHO" || !later.contains(&"THING") || rest.first().is_some_and(starts)
        };
        let Some(end) = (1..=words.len().min(LONGEST_NOUN)).chain([words.len()]).find(|&end| {
            let (noun, rest) = words.split_at(end);
            end > 0 && is_noun(noun) && is_parted(rest) && self.fits(later, rest, heading)
        }) else {
            return false;
        };
        match term {
            "THING" => self.thing = Some(&words[..end]),
            "PLACE" | "STAIRS" => self.place = Some(&words[..end]),
            "WHO" => self.who = Some(&words[..end]),
            _ => {}
        }
        true
    }
}
