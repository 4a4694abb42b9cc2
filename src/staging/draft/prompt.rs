//! The built-in reader of prompts: shot language, and the set's names.

use super::{
    DraftError,
    lighting::without_request,
    script::{Direction, Event, Script},
    shot_language::{direction, recipe_among, wanted_subject},
    words::{Names, is_form_of, sentences, words},
};
use crate::{
    set::{EntityId, Naming, Set},
    staging::recipes::Recipe,
};

const SHOWING: [&str; 6] = ["show", "tour", "reveal", "present", "introduce", "showcase"];
/// What people call the whole of a level.
const EVERYTHING: [&str; 18] = [
    "kingdom",
    "level",
    "world",
    "map",
    "set",
    "scene",
    "place",
    "village",
    "town",
    "city",
    "realm",
    "land",
    "everything",
    "around",
    "game",
    "island",
    "base",
    "tour",
];

/// Seconds that a shot lasts unless the prompt says.
pub(super) fn usual_secs(recipe: Recipe) -> f32 {
    match recipe {
        Recipe::FlyIn | Recipe::Orbit => 6.0,
        _ if recipe.moves() => 4.0,
        _ => 3.0,
    }
}

/// The entities worth filming, the largest first. Parts of a figure or a prop are left out.
pub(super) fn landmarks(set: &Set) -> Vec<EntityId> {
    let is_landmark = |&id: &EntityId| {
        let entity = set.entity(id);
        let is_part = entity.parent.is_some_and(|it| set.entity(it).size().max_element() < 4.0);
        entity.stands_out() && entity.naming == Naming::Own && !is_part
    };
    let mut all: Vec<_> = (0..set.entities.all.len()).filter(is_landmark).collect();
    // Height counts most, or a long wall would win over a tower.
    let bulk = |id: &EntityId| {
        let size = set.entity(*id).size();
        size.y * size.y * size.x.min(size.z)
    };
    all.sort_by(|a, b| bulk(b).total_cmp(&bulk(a)));
    all
}

/// The largest thing that is neither the whole level nor its sky.
pub(super) fn main_place(set: &Set) -> Option<EntityId> {
    let all = landmarks(set);
    let holds_all = |&id: &EntityId| {
        let (entity, to_own) = (set.entity(id), set.entity(id).pose().inverse());
        let is_inside = |other: &EntityId| {
            let point = to_own.transform_point(set.entity(*other).pose().translation);
            entity.bounds.is_some_and(|it| it.closest_point(point).distance(point) < 0.01)
        };
        all.len() > 4 && all.iter().take(64).all(is_inside)
    };
    let any = || (!set.entities.all.is_empty()).then_some(0);
    all.iter().copied().find(|id| !holds_all(id)).or(all.first().copied()).or_else(any)
}

/// Somebody near `place`, or else something small.
fn detail(set: &Set, place: EntityId) -> EntityId {
    let cost = |&id: &EntityId| {
        let (entity, size) = (set.entity(id), set.entity(id).size());
        let is_person = entity.is_character
            || entity.is_somebody()
            || ((1.3..2.4).contains(&size.y) && size.x.max(size.z) < 1.0);
        let metres = entity.pose().translation.distance(set.entity(place).pose().translation);
        if is_person { metres } else { 1e3 + metres + 10.0 * size.max_element() }
    };
    let others = landmarks(set).into_iter().filter(|&id| id != place);
    others.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(place)
}

/// The parts of `sentence` that are a shot each.
fn clauses(sentence: &[String]) -> Vec<&[String]> {
    let (mut all, mut start) = (Vec::new(), 0);
    for (at, word) in sentence.iter().enumerate() {
        let rest = &sentence[at + 1..];
        let starts_shot = || {
            let next = &rest[..rest.len().min(4)];
            recipe_among(next).is_some_and(|(_, found)| found.start <= 1)
                || is_showing(&next[..next.len().min(1)])
        };
        if ["then", ",", "finally"].contains(&word.as_str()) || (word == "and" && starts_shot()) {
            all.push(&sentence[start..at]);
            start = at + 1;
        }
    }
    all.push(&sentence[start..]);
    all.retain(|clause| {
        clause.iter().any(|word| !["and", "please", "first"].contains(&word.as_str()))
    });
    all
}

fn is_showing(words: &[String]) -> bool {
    words.iter().any(|word| SHOWING.iter().any(|verb| is_form_of(word, verb)))
}

fn secs_of(clause: &[String], recipe: Recipe) -> f32 {
    let stated = clause.iter().enumerate().find_map(|(at, word)| {
        let has_unit =
            clause.get(at + 1).is_some_and(|unit| unit == "s" || unit.starts_with("sec"));
        word.strip_suffix('s')
            .or(has_unit.then_some(word))?
            .parse()
            .ok()
            .filter(|it: &f32| it.is_finite())
    });
    let has =
        |starts: [&str; 2]| clause.iter().any(|word| starts.iter().any(|it| word.starts_with(it)));
    let factor = if has(["slow", "gentl"]) {
        1.5
    } else if has(["quick", "fast"]) {
        0.6
    } else {
        1.0
    };
    stated.unwrap_or(usual_secs(recipe) * factor).clamp(0.5, 600.0)
}

pub(super) fn read(prompt: &str, set: &Set) -> Result<Script, DraftError> {
    let (names, mut script) = (Names::of(set), Script::default());
    let lines = prompt.lines().zip(1..).flat_map(|(text, line)| {
        sentences(text).into_iter().map(move |it| (line, without_request(words(it))))
    });
    let lines: Vec<_> = lines.collect();
    let all: Vec<_> = lines
        .iter()
        .flat_map(|(line, words)| clauses(words).into_iter().map(|it| (*line, it)))
        .collect();
    let mut last = None;
    for &(line, clause) in &all {
        let (text, (found, mentions)) = (clause.join(" "), direction(clause, &names));
        for mention in mentions.iter().filter(|it| it.is_guess) {
            let (typed, meant) =
                (clause[mention.words.clone()].join(" "), &set.entity(mention.id).name);
            script.notice(line, format!("{typed:?} is taken to be {meant:?}"));
        }
        let means_all = clause.iter().any(|word| EVERYTHING.contains(&word.as_str()));
        let named = mentions.first().map(|mention| mention.id);
        let current = || last.or_else(|| main_place(set));
        let unnamed = match () {
            _ if means_all => main_place(set),
            _ if clause.iter().any(|word| word == "detail") => current().map(|it| detail(set, it)),
            _ if wanted_subject(clause).is_none() && found.is_some() => current(),
            _ => None,
        };
        let Some(subject) = found.and_then(|it| it.subject).or(named).or(unnamed) else {
            let cause = if found.is_some() || is_showing(clause) {
                "its subject is not in the set"
            } else {
                "this is not understood"
            };
            script.add_unclear(line, &text, cause);
            continue;
        };
        let is_place = set.entity(subject).size().max_element() > 4.0 || named.is_none();
        let shots = match found {
            Some(found) => vec![Direction { subject: Some(subject), ..found }],
            None if is_showing(clause) && is_place && (all.len() == 1 || named.is_none()) => {
                tour(set, subject)
            }
            None if is_showing(clause) || clause.len() <= 3 => vec![shot(Recipe::Wide, subject)],
            None => {
                script.add_unclear(line, &text, "this names no kind of shot");
                continue;
            }
        };
        shots.into_iter().for_each(|it| {
            script.add(line, &text, Event::Film(it, Some(secs_of(clause, it.recipe))))
        });
        last = Some(subject);
    }
    let known =
        || landmarks(set).into_iter().take(8).map(|id| set.entity(id).name.clone()).collect();
    last.map(|_| script).ok_or_else(|| DraftError::NotUnderstood(known()))
}

fn shot(recipe: Recipe, subject: EntityId) -> Direction {
    Direction { recipe, subject: Some(subject), other: None }
}

fn tour(set: &Set, place: EntityId) -> Vec<Direction> {
    let of_place =
        [Recipe::FlyIn, Recipe::CraneDown, Recipe::Orbit].map(|recipe| shot(recipe, place));
    of_place.into_iter().chain([shot(Recipe::DollyIn, detail(set, place))]).collect()
}
