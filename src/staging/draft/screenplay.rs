//! From a screenplay's elements to a script for one set.

use std::collections::HashSet;

use bevy::color::Color;

use super::{
    Sounds,
    actions::{ActionReader, Clause},
    captions::captions,
    fountain::{self, Element, Speech, SpeechPart},
    moods::{self, Feeling},
    script::{Entry, Event, Scene, Script, Utterance, Verb, excerpt},
    shot_language::{direction, is_bare_direction, is_direction, wanted_subject},
    talk::first_line_id,
    words::{Names, sentences, words},
};
use crate::{base::spelling::suggestion, set::Set};

/// More sentences of description than this are summed up in one notice.
const LISTED_DESCRIPTIONS: usize = 3;
/// Who can speak at once.
const MOST_VOICES: usize = 4;
const COLORS: [(&str, Color); 6] = [
    ("white", Color::srgb(1.0, 1.0, 1.0)),
    ("grey", Color::srgb(0.5, 0.5, 0.5)),
    ("gray", Color::srgb(0.5, 0.5, 0.5)),
    ("red", Color::srgb(1.0, 0.0, 0.0)),
    ("green", Color::srgb(0.0, 1.0, 0.0)),
    ("blue", Color::srgb(0.0, 0.0, 1.0)),
];
const PAUSES: [&str; 5] = ["beat", "pause", "silence", "pauses", "hesitates"];
/// Ways of speaking that call for a closer shot.
const INTENSE: [&str; 16] = [
    "小声",
    "低声",
    "whisper",
    "shout",
    "angr",
    "quiet",
    "soft",
    "cry",
    "scream",
    "furious",
    "afraid",
    "desperate",
    "cold",
    "urgent",
    "low",
    "yell",
];

pub(super) fn read(text: &str, set: &Set, sounds: &Sounds) -> Script {
    let names = Names::of(set);
    let screenplay = fountain::parse(text, &names);
    let speakers = screenplay.elements.iter().filter_map(|(_, element)| match element {
        Element::Speech(speech) => Some(names.called(&speech.character)?.id),
        _ => None,
    });
    let actions = ActionReader::new(set, &names, speakers.collect());
    let script = Script { title: screenplay.title, ..Default::default() };
    let (told, descriptions) = Default::default();
    let mut reader = Reader { script, actions, sounds, told, descriptions, last_speech: None };
    for (line, mark) in screenplay.unclosed {
        reader
            .script
            .notice(line, format!("{mark} is never closed, so what follows is read as text"));
    }
    for (line, element) in screenplay.elements {
        reader.element(line, element);
        for guess in std::mem::take(&mut reader.actions.guesses) {
            if reader.told.insert(guess.clone()) {
                reader.script.notice(line, guess);
            }
        }
    }
    reader.list_descriptions();
    reader.script
}

fn is_voice_over(speech: &Speech) -> bool {
    speech
        .extensions
        .iter()
        .any(|it| ["VO", "VOICEOVER", "旁白", "ナレーション"].contains(&it.as_str()))
}

pub(super) fn missing_speakers(text: &str, set: &Set) -> Vec<String> {
    let (names, mut seen) = (Names::of(set), HashSet::new());
    let speakers =
        fountain::parse(text, &names).elements.into_iter().filter_map(|(_, it)| match it {
            Element::Speech(speech) if !is_voice_over(&speech) => Some(speech.character),
            _ => None,
        });
    // "GUARD" is no more a `Guard_Tower` than "KNIGHT" is a statue of one.
    let is_there = |name: &str| {
        names.called(name).is_some_and(|it| !it.is_guess || set.entity(it.id).is_somebody())
    };
    let missing = speakers
        .filter(|name| !is_there(name) && !words(name).is_empty() && seen.insert(words(name)));
    missing.map(|name| title_case(&name).replace('/', " ")).collect()
}

struct Reader<'a> {
    script: Script,
    actions: ActionReader<'a>,
    sounds: &'a Sounds,
    /// The guesses that have been listed, and the characters of whom it has been said that they are missing.
    told: HashSet<String>,
    /// What is only description, with its lines.
    descriptions: Vec<(usize, String)>,
    /// If the last element was a speech, the place of its first entry in the scene.
    last_speech: Option<usize>,
}

impl Reader<'_> {
    fn element(&mut self, line: usize, element: Element) {
        let last_speech = self.last_speech.take();
        match element {
            Element::Heading(heading) => self.heading(heading),
            Element::Centered(text) => self.script.add(line, &text, Event::Title(text.clone())),
            Element::Transition(text) => self.transition(line, &text),
            Element::Lyric(text) => self.words(line, &text, &[], &mut Utterance::default()),
            Element::Speech(speech) => self.speech(line, speech, last_speech),
            Element::Action(text) => {
                sentences(&text).into_iter().for_each(|it| self.sentence(line, it))
            }
        }
    }

    fn list_descriptions(&mut self) {
        let count = self.descriptions.len();
        let listed = if count > LISTED_DESCRIPTIONS { 1 } else { count };
        for (line, text) in &self.descriptions[..listed] {
            let which = match count - listed {
                0 => "this is taken for description, and is kept as a marker".into(),
                more => format!(
                    "this and {more} more sentences are taken for description, and are kept as markers"
                ),
            };
            self.script.notice(*line, format!("{which}: {:?}", excerpt(text)));
        }
    }

    /// Gives the actions of a clause that was understood, and keeps any other as a marker.
    fn clause(&mut self, line: usize, clause: Clause) -> Option<Vec<super::script::Action>> {
        match clause {
            Clause::Understood(actions) => return Some(actions),
            Clause::Unclear(words, cause) => self.script.add_unclear(line, &words, &cause),
            Clause::Description(words) => {
                self.script.add(line, &words, Event::Unclear);
                self.descriptions.push((line, words));
            }
        }
        None
    }

    fn heading(&mut self, heading: String) {
        self.actions.heading = words(&heading);
        let place = self.actions.names.among(&self.actions.heading);
        let place = place.into_iter().find(|it| !it.is_guess);
        // A "FADE IN:" above the first heading belongs to its scene.
        let is_prelude = |scene: &mut Scene| {
            scene.heading.is_none()
                && scene.entries.iter().all(|it| !matches!(it.event, Event::Say(_) | Event::Do(_)))
        };
        let entries =
            self.script.scenes.pop_if(is_prelude).map(|scene| scene.entries).unwrap_or_default();
        self.script.scenes.push(Scene {
            heading: Some(heading),
            place: place.map(|it| it.id),
            entries,
        });
    }

    fn transition(&mut self, line: usize, text: &str) {
        let all = words(text);
        let has = |word: &str| all.iter().any(|it| it == word);
        let color = COLORS.into_iter().find(|(name, _)| has(name)).map(|(_, color)| color);
        let is_plain = color.is_some() || has("black");
        let event = match () {
            _ if has("fade") && (has("in") || has("up")) || has("from") && is_plain => {
                Event::FadeIn(color.or(has("black").then(|| crate::tracks::Fade::default().color)))
            }
            _ if is_plain => Event::FadeOut(color),
            _ if has("dissolve") || has("crossfade") || all == ["fade", "to"] => Event::Dissolve,
            _ if has("fade") => Event::FadeOut(None),
            _ if has("cut") => return,
            _ => {
                return self.script.add_unclear(
                    line,
                    text,
                    "this transition is made as a plain cut",
                );
            }
        };
        self.script.add(line, text, event);
    }

    fn sentence(&mut self, line: usize, text: &str) {
        let all = words(text);
        if is_pause(&all) {
            return self.script.add(line, text, Event::Pause);
        }
        if is_direction(text, self.actions.names) || is_bare_direction(text, self.actions.names) {
            let (found, mentions) = direction(&all, self.actions.names);
            mentions.iter().for_each(|mention| _ = self.actions.take(mention, &all));
            return match found.filter(|_| !mentions.is_empty() || wanted_subject(&all).is_none()) {
                Some(found) => self.script.add(line, text, Event::Film(found, None)),
                None => self.script.add_unclear(
                    line,
                    text,
                    "the subject of this shot is not in the set",
                ),
            };
        }
        for clause in self.actions.read(text, None) {
            if let Some(actions) = self.clause(line, clause) {
                self.script.add(line, text, Event::Do(actions));
            }
        }
    }

    /// Who speaks, as a blank utterance of theirs.
    fn speaker(&mut self, line: usize, speech: &Speech) -> Utterance {
        let (set, name) = (self.actions.set, &speech.character);
        let has =
            |wanted: &[&str]| speech.extensions.iter().any(|it| wanted.contains(&it.as_str()));
        let (found, is_voice_over) = (self.actions.names.called(name), is_voice_over(speech));
        let is_news = !is_voice_over && self.told.insert(name.clone());
        match &found {
            Some(mention) if is_news => _ = self.actions.take(mention, &words(name)),
            None if is_news => {
                let hint = suggestion(name, set.names());
                self.script.notice(
                    line,
                    format!(
                        "nobody in the set is named {name:?}, so these lines have no speaker{hint}"
                    ),
                );
                self.script.add(line, &format!("{name} is not in the set"), Event::Unclear);
            }
            _ => {}
        }
        let shown = found.as_ref().and_then(|it| set.entity(it.id).display_name.clone());
        let speaker = found.map(|it| it.id).filter(|_| !is_voice_over);
        speaker.into_iter().for_each(|id| self.actions.note_actor(id));
        let name = if speaker.is_some() {
            String::new()
        } else {
            shown.unwrap_or_else(|| title_case(name))
        };
        Utterance {
            speaker,
            name,
            is_off_screen: has(&["OS", "OC", "OFF", "OFFSCREEN", "OFFCAMERA", "画外音", "畫外音"]),
            ..Default::default()
        }
    }

    /// `last_speech` is where the one just before begins, which a caret makes this one join.
    fn speech(&mut self, line: usize, speech: Speech, last_speech: Option<usize>) {
        let mut next = self.speaker(line, &speech);
        let first = self.script.scenes.last().map_or(0, |scene| scene.entries.len());
        for (line, part) in speech.parts {
            match part {
                SpeechPart::Words(text, notes) | SpeechPart::Lyric(text, notes) => {
                    self.words(line, &text, &notes, &mut next)
                }
                SpeechPart::Parenthetical(text) => self.parenthetical(line, &text, &mut next),
            }
        }
        if !next.actions.is_empty() {
            self.script.add(line, &speech.character, Event::Do(std::mem::take(&mut next.actions)));
        }
        let entries = self.script.scenes.last_mut().map(|scene| &mut scene.entries);
        let joined = last_speech.zip(entries).filter(|_| speech.is_dual);
        let joined = joined
            .and_then(|(start, entries)| join(entries, [start, first], &next).then_some(start));
        if speech.is_dual && joined.is_none() {
            self.script.notice(
                line,
                "this speech has a ^, but follows none that it could be said along with",
            );
        }
        self.last_speech = joined.or(Some(first));
    }

    /// Adds what `next` says, in as many lines as it takes. A recording is never split.
    fn words(&mut self, line: usize, text: &str, notes: &[String], next: &mut Utterance) {
        let voice = notes.iter().filter_map(|note| note.split_once(':'));
        let mut voice = voice.filter(|(key, _)| key.trim().eq_ignore_ascii_case("voice"));
        let voice = voice.next().map(|(_, path)| path.trim().replace('\\', "/"));
        let speaker =
            next.speaker.map_or(next.name.clone(), |id| self.actions.set.entities.path_of(id));
        let is_recorded =
            voice.is_some() || self.sounds.named(&first_line_id(&speaker, text)).is_some();
        for text in if is_recorded { vec![text.into()] } else { captions(text) } {
            let actions = std::mem::take(&mut next.actions);
            let said =
                Utterance { text: text.clone(), voice: voice.clone(), actions, ..next.clone() };
            self.script.add(line, &text, Event::Say(vec![said]));
        }
    }

    fn parenthetical(&mut self, line: usize, text: &str, next: &mut Utterance) {
        for part in text.split([',', ';']).map(str::trim).filter(|it| !it.is_empty()) {
            let all = words(part);
            let to = self.actions.names.among(&all).into_iter().next().filter(|_| all[0] == "to");
            let feeling =
                Feeling::of_clause(&all).filter(|_| self.actions.names.at(&all, 0).is_none());
            next.feeling = feeling.or(next.feeling);
            if let Some(mention) = to {
                next.to =
                    Some(self.actions.take(&mention, &all)).filter(|to| Some(*to) != next.speaker);
            } else if is_pause(&all) {
                self.script.add(line, part, Event::Pause);
            } else if all.len() <= 2
                && all.iter().any(|word| INTENSE.iter().any(|it| word.starts_with(it)))
            {
                next.is_intense = true;
            } else if all != ["cont", "d"] && all != ["more"] && all != ["continuing"] {
                let clauses = self.actions.read(part, next.speaker).into_iter();
                for clause in
                    clauses.filter(|it| matches!(it, Clause::Understood(_)) || !moods::is_all(&all))
                {
                    for action in self.clause(line, clause).into_iter().flatten() {
                        match action.verb {
                            Verb::Show(feeling) if Some(action.actor) == next.speaker => {
                                next.feeling = Some(feeling)
                            }
                            _ => next.actions.push(action),
                        }
                    }
                }
            }
        }
    }
}

/// Has the speech from `own` on said along with the one from `start` on, part for part. Says whether it could be.
fn join(entries: &mut Vec<Entry>, [start, own]: [usize; 2], speaker: &Utterance) -> bool {
    let is_open = |entry: &Entry| match &entry.event {
        Event::Say(all) => Some(
            all.len() < MOST_VOICES
                && all.iter().all(|it| (it.speaker, &it.name) != (speaker.speaker, &speaker.name)),
        ),
        _ => None,
    };
    if entries[start..own].iter().find_map(is_open) != Some(true) {
        return false;
    }
    let mut places =
        Vec::from_iter((start..own).filter(|&place| is_open(&entries[place]).is_some()))
            .into_iter();
    for entry in entries.split_off(own) {
        match (entry.event, places.len()) {
            (Event::Pause, 1..) => {}
            (Event::Say(mut said), 1..) => {
                if let Some(Event::Say(all)) = places.next().map(|place| &mut entries[place].event)
                {
                    all.append(&mut said);
                }
            }
            (event, _) => entries.push(Entry { event, ..entry }),
        }
    }
    true
}

fn is_pause(words: &[String]) -> bool {
    words.len() <= 3 && words.last().is_some_and(|last| PAUSES.contains(&last.as_str()))
}

fn title_case(name: &str) -> String {
    let word = |word: &str| {
        let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        if word.chars().any(char::is_lowercase) {
            word.into()
        } else {
            first.to_owned() + &rest.to_lowercase()
        }
    };
    name.split(' ').map(word).collect::<Vec<String>>().join(" ")
}
