//! What a verb and the words after it ask an actor to do. Only plain patterns count, since a misreading is worse than a notice.

use super::{moods::is_of_face, phrases::is_business, script::Pace, words::is_form_of};

const WALKING: [&str; 26] = [
    "walk", "go", "move", "cross", "come", "step", "head", "stroll", "wander", "return", "march",
    "limp", "stride", "creep", "retreat", "stumble", "saunter", "sneak", "slip", "stagger",
    "shuffle", "tiptoe", "trudge", "amble", "storm", "advance",
];
const RUNNING: [&str; 9] =
    ["run", "rush", "hurry", "dash", "sprint", "race", "burst", "bolt", "flee"];
/// Those whose goal follows at once, as in "approaches the gate".
const REACHING: [&str; 4] = ["approach", "join", "follow", "enter"];
const STANDING: [&str; 4] = ["stand", "wait", "is", "are"];
const LOOKING: [&str; 5] = ["look", "glance", "stare", "gaze", "peer"];
const WATCHING: [&str; 3] = ["watch", "eye", "study"];

/// What is cued where it is not known which animations an actor has.
pub(super) const GESTURES: [&str; 13] = [
    "wave", "nod", "bow", "lean", "point", "shrug", "laugh", "jump", "dance", "salute", "clap",
    "sleep", "cheer",
];
/// Verbs whose clips are only for the phrases that are known: "falls silent" is no fall.
pub(super) const NOT_MIMED: [&str; 17] = [
    "sit", "stand", "lie", "lay", "fall", "die", "kneel", "crouch", "climb", "pick", "grab",
    "take", "put", "give", "drop", "open", "close",
];
/// Each verb's past, where that does not end in -ed.
const PASTS: [(&str, &str); 24] = [
    ("sat", "sit"),
    ("stood", "stand"),
    ("knelt", "kneel"),
    ("lay", "lay"),
    ("laid", "lay"),
    ("fell", "fall"),
    ("took", "take"),
    ("gave", "give"),
    ("put", "put"),
    ("set", "set"),
    ("shut", "shut"),
    ("rose", "rise"),
    ("got", "get"),
    ("went", "go"),
    ("came", "come"),
    ("ran", "run"),
    ("left", "leave"),
    ("leant", "lean"),
    ("strode", "stride"),
    ("sank", "sink"),
    ("crept", "creep"),
    ("threw", "throw"),
    ("shook", "shake"),
    ("fled", "flee"),
];
/// Verbs that say how somebody is, and ask for nothing.
const STATES: [&str; 16] = [
    "is",
    "are",
    "was",
    "were",
    "has",
    "have",
    "had",
    "seem",
    "feel",
    "know",
    "wear",
    "think",
    "want",
    "remember",
    "understand",
    "realize",
];

const TOWARD: [&str; 4] = ["to", "toward", "towards", "into"];
const BESIDE: [&str; 6] = ["by", "beside", "near", "before", "at", "behind"];
/// Words between a verb and its preposition that change nothing, as in "walks back up to".
const PARTICLES: [&str; 12] = [
    "up", "down", "over", "back", "across", "forward", "straight", "closer", "right", "on",
    "round", "around",
];
/// Words that begin the way by which somebody goes, as in "walks past the well to Tom".
const WAYS: [&str; 13] = [
    "across", "through", "past", "from", "along", "around", "round", "down", "up", "over", "under",
    "out", "off",
];
/// Adverbs with which an action does not happen, or not now.
const UNREAL: [&str; 10] = [
    "nearly",
    "hardly",
    "barely",
    "scarcely",
    "rarely",
    "seemingly",
    "supposedly",
    "usually",
    "normally",
    "practically",
];

/// A move or a turn of the head, before its goal is known.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Intent {
    Go(Pace),
    Look,
    Turn,
}

pub(super) fn is_among(word: &str, verbs: &[&str]) -> bool {
    verbs.iter().any(|verb| is_form_of(word, verb))
}

/// Whether `word` only says how something is done.
pub(super) fn is_manner(word: &str) -> bool {
    word.ends_with("ly") && !UNREAL.contains(&word)
}

/// Whether `verb` is one of going, looking or turning.
pub(super) fn is_blocking(verb: &str) -> bool {
    [&WALKING[..], &RUNNING, &REACHING, &STANDING[..2], &LOOKING, &WATCHING, &["turn", "face"]]
        .iter()
        .any(|verbs| is_among(verb, verbs))
}

pub(super) fn is_going(verb: &str) -> bool {
    is_among(verb, &WALKING) || is_among(verb, &RUNNING)
}

pub(super) fn pace_of(verb: &str) -> Pace {
    if is_among(verb, &RUNNING) { Pace::Running } else { Pace::Walking }
}

/// Whether `verb` is one that a draft can stage.
pub(super) fn is_known(verb: &str) -> bool {
    is_blocking(verb) || is_among(verb, &GESTURES) || is_business(verb) || is_of_face(verb)
}

/// "Sits" for "sat", if `word` is the past of a verb that is known.
pub(super) fn present(word: &str) -> Option<String> {
    let regular = || {
        let stem = word.strip_suffix("ed").filter(|stem| stem.is_ascii() && stem.len() > 1)?;
        let short = &stem[..stem.len() - 1];
        let is_doubled = short.ends_with(&stem[short.len()..]);
        let other = if is_doubled { short.into() } else { format!("{short}y") };
        let verbs = [format!("{stem}e"), stem.into(), other];
        verbs.into_iter().find(|verb| is_known(verb))
    };
    let irregular = PASTS.iter().find(|it| it.0 == word).map(|it| it.1.into());
    irregular.or_else(regular).map(|verb: String| verb + "s")
}

/// Whether `clause`, from its verb on, describes somebody and asks nothing of them.
pub(super) fn is_description(clause: &[String]) -> bool {
    main_verb(clause).first().is_none_or(|verb| is_among(verb, &STATES))
}

/// `clause` from the verb that counts: "is staring" stares, and "turns to face" faces.
pub(super) fn main_verb(clause: &[String]) -> &[String] {
    let Some((first, rest)) = clause.split_first() else { return clause };
    let rest = &rest[rest.iter().take_while(|it| is_manner(it)).count()..];
    match rest {
        [next, ..] if ["is", "are"].contains(&&**first) && next.ends_with("ing") => rest,
        [to, next, ..]
            if is_form_of(first, "turn")
                && to == "to"
                && ["face", "look", "stare"].contains(&&**next) =>
        {
            &rest[1..]
        }
        _ => clause,
    }
}

/// What `clause` asks for, from its main verb on, and the words that name the goal.
pub(super) fn intent(clause: &[String]) -> Option<(Intent, &[String])> {
    let (verb, all) = clause.split_first()?;
    let is = |verbs: &[&str]| is_among(verb, verbs);
    let is_one_of = |word: &String, words: &[&str]| words.contains(&word.as_str());
    let skipping = |words: &[&str]| {
        &all[all.iter().take_while(|it| is_manner(it) || is_one_of(it, words)).count()..]
    };
    let after = |skipped: &[&str], prepositions: &[&str]| {
        skipping(skipped).split_first().filter(|it| is_one_of(it.0, prepositions)).map(|it| it.1)
    };
    let goal = || {
        let is_by_way =
            is(&["cross"]) || skipping(&["back"]).first().is_some_and(|it| is_one_of(it, &WAYS));
        let by_way = || {
            Some(&all[all.iter().position(|it| is_one_of(it, &TOWARD))? + 1..])
                .filter(|_| is_by_way)
        };
        let bound_for =
            || after(&PARTICLES, &["for", "at"]).filter(|_| is(&["head"]) || is(&RUNNING));
        after(&PARTICLES, &TOWARD).or_else(bound_for).or_else(by_way)
    };
    let has = |words: &[&str]| all.iter().any(|it| is_one_of(it, words));
    match () {
        _ if is(&WALKING) => Some((Intent::Go(Pace::Walking), goal()?)),
        _ if is(&RUNNING) => Some((Intent::Go(Pace::Running), goal()?)),
        _ if is(&["follow"]) && has(&["eyes", "gaze"]) => None,
        _ if is(&REACHING) => Some((Intent::Go(Pace::Walking), skipping(&[]))),
        _ if is(&STANDING) => {
            let place = after(&["alone", "right", "just", "close"], &BESIDE)
                .or_else(|| after(&["next", "close"], &["to"]));
            Some((Intent::Go(Pace::Standing), place?))
        }
        _ if is(&LOOKING) => {
            Some((Intent::Look, after(&PARTICLES, &["at", "to", "toward", "towards", "into"])?))
        }
        _ if is(&WATCHING) => Some((Intent::Look, skipping(&[]))),
        _ if is(&["turn"]) => {
            Some((Intent::Turn, after(&["back", "round", "around"], &TOWARD[..3])?))
        }
        _ if is(&["face"]) => {
            Some((Intent::Turn, after(&[], &TOWARD[..3]).unwrap_or(skipping(&[]))))
        }
        _ => None,
    }
}

/// Whether `word` begins another phrase, so that a name after it is not the goal.
pub(super) fn ends_goal(word: &str) -> bool {
    [
        &TOWARD[..],
        &BESIDE,
        &WAYS,
        &["with", "without", "on", "in", "for", "away", "like", "who", "that"],
    ]
    .iter()
    .any(|words| words.contains(&word))
}
