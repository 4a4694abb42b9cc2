//! The small form that a language model fills in, and the script that it comes to.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    DraftError, DraftOptions, LanguageModel,
    captions::captions,
    prompt::{landmarks, usual_secs},
    script::{Direction, Event, Script, Utterance, excerpt},
    words::{Names, words},
};
use crate::{
    set::{EntityId, Set},
    staging::recipes::Recipe,
};

const MOST_SHOTS: usize = 12;
/// Names and music files that are offered, so that the form fits a small model.
const MOST_NAMES: usize = 60;
const MOST_MUSIC: usize = 30;
const LONGEST_LINE: usize = 160;
const NONE: &str = "none";

#[derive(Deserialize)]
struct Storyboard {
    #[serde(default)]
    title: String,
    #[serde(default)]
    music: String,
    shots: Vec<Panel>,
}

#[derive(Deserialize)]
struct Panel {
    shot: String,
    subject: String,
    #[serde(default)]
    speaker: String,
    #[serde(default)]
    line: String,
}

/// The schema of an object that needs all its `properties`, in their order.
struct Form<T>(Vec<(&'static str, T)>);

#[derive(Serialize)]
#[serde(untagged)]
enum Field {
    Plain(Value),
    List {
        r#type: &'static str,
        #[serde(rename = "minItems")]
        least: usize,
        #[serde(rename = "maxItems")]
        most: usize,
        items: Form<Value>,
    },
}

impl<T: Serialize> Serialize for Form<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        struct Properties<'a, T>(&'a [(&'static str, T)]);
        impl<T: Serialize> Serialize for Properties<'_, T> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.iter().map(|(name, schema)| (name, schema)))
            }
        }
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("type", "object")?;
        map.serialize_entry("properties", &Properties(&self.0))?;
        map.serialize_entry("required", &Vec::from_iter(self.0.iter().map(|(name, _)| name)))?;
        map.serialize_entry("additionalProperties", &false)?;
        map.end()
    }
}

/// All that the model may choose from.
struct Choices<'a> {
    subjects: Vec<(String, EntityId)>,
    speakers: Vec<(String, EntityId)>,
    music: Vec<&'a str>,
}

fn shot_names() -> Vec<String> {
    Recipe::ALL.iter().map(|recipe| words(recipe.name()).join("_")).collect()
}

fn names(all: &[(String, EntityId)]) -> Vec<&str> {
    all.iter().map(|(name, _)| name.as_str()).collect()
}

impl<'a> Choices<'a> {
    fn new(prompt: &str, set: &Set, options: &'a DraftOptions) -> Self {
        let is_person = |&id: &EntityId| {
            let (entity, size) = (set.entity(id), set.entity(id).size());
            let is_figure = size.y < 3.0
                && (entity.is_somebody() || (size.y > 1.0 && size.y > 1.8 * size.x.max(size.z)));
            entity.is_character || is_figure
        };
        let mentioned: Vec<_> =
            Names::of(set).among(&words(prompt)).into_iter().map(|it| it.id).collect();
        let (people, places): (Vec<_>, Vec<_>) = landmarks(set).into_iter().partition(is_person);
        let is_top =
            |id: &EntityId| set.entity(*id).parent.is_none() && set.entity(*id).bounds.is_none();
        let marks = (0..set.entities.all.len()).filter(is_top).filter(|_| places.is_empty());
        let mut subjects = Vec::<(String, EntityId)>::new();
        let people = people.iter().take(MOST_NAMES / 3);
        for id in mentioned.iter().chain(people).chain(&places).copied().chain(marks) {
            let name = set.entities.path_of(id);
            if subjects.len() < MOST_NAMES
                && name != NONE
                && subjects.iter().all(|(known, _)| *known != name)
            {
                subjects.push((name, id));
            }
        }
        let may_speak = |id: &EntityId| {
            is_person(id) || (mentioned.contains(id) && set.entity(*id).bounds.is_none())
        };
        let speakers = subjects.iter().filter(|(_, id)| may_speak(id)).cloned().collect();
        let is_in = |path: &str, folders: &[&str]| {
            words(path).iter().any(|word| folders.contains(&word.as_str()))
        };
        let is_no_music = |path: &str| is_in(path, &["voice", "voices", "vo", "sfx", "effects"]);
        let sounds = || options.sounds.paths().filter(|path| !is_no_music(path));
        let has_folder = sounds().any(|path| is_in(path, &["music"]));
        let music = sounds()
            .filter(|path| !has_folder || is_in(path, &["music"]))
            .take(MOST_MUSIC)
            .collect();
        Self { subjects, speakers, music }
    }

    /// It has no references and no optional fields, which local servers mishandle.
    fn schema(&self) -> Form<Field> {
        let one_of = |names: &[&str]| json!({"type": "string", "enum": names});
        let none_or = |names: &[&str]| one_of(&[&[NONE], names].concat());
        let items = Form(vec![
            ("shot", one_of(&Vec::from_iter(shot_names().iter().map(String::as_str)))),
            ("subject", one_of(&names(&self.subjects))),
            ("speaker", none_or(&names(&self.speakers))),
            ("line", json!({"type": "string", "maxLength": LONGEST_LINE})),
        ]);
        Form(vec![
            ("title", Field::Plain(json!({"type": "string", "maxLength": 60}))),
            ("music", Field::Plain(none_or(&self.music))),
            ("shots", Field::List { r#type: "array", least: 1, most: MOST_SHOTS, items }),
        ])
    }

    fn instructions(&self) -> String {
        let shots = json!(shot_names());
        format!(
            "You storyboard a short cutscene for a game. Answer in JSON with a title, music and three to eight shots.\n\
             Each shot has a kind, from: {shots}. Its subject is one of: {}.\n\
             If the request describes a story or a conversation, begin with an establishing shot, and then give each shot a speaker, \
             from: {}, and one short line that this character says aloud. Let them take turns.\n\
             If it only asks to show places, every speaker is \"{NONE}\" and every line is empty.\n\
             For music, pick the file whose name best fits the mood, from: {}, or else \"{NONE}\".",
            json!(names(&self.subjects)),
            json!(names(&self.speakers)),
            json!(self.music),
        )
    }

    /// A server need not keep to the schema, so each choice is checked again.
    fn script(&self, board: Storyboard) -> Result<Script, String> {
        let unknown =
            |what: &str, name: &str| format!("chose {:?}, which is no {what}", excerpt(name));
        let find = |all: &[(String, EntityId)], what: &str, name: &str| {
            let found = all.iter().find(|(known, _)| known == name);
            let found = found.or_else(|| {
                all.iter().find(|(known, _)| known.to_lowercase() == name.to_lowercase())
            });
            found.map(|(_, id)| *id).ok_or_else(|| unknown(what, name))
        };
        let is_given = |text: &&str| !text.is_empty() && !text.eq_ignore_ascii_case(NONE);
        if !(1..=4 * MOST_SHOTS).contains(&board.shots.len()) {
            return Err(format!("gave {} shots", board.shots.len()));
        }
        let music = Some(board.music.trim()).filter(is_given);
        if let Some(file) = music.filter(|it| !self.music.contains(it)) {
            return Err(unknown("music file of the project", file));
        }
        let title = Some(excerpt(board.title.trim())).filter(|title| !title.is_empty());
        let mut script = Script { title, music: music.map(String::from), ..Default::default() };
        for panel in &board.shots {
            let recipe =
                Recipe::ALL.iter().copied().find(|it| words(it.name()) == words(&panel.shot));
            let recipe = recipe.ok_or_else(|| unknown("kind of shot", &panel.shot))?;
            let subject = find(&self.subjects, "entity of the set", &panel.subject)?;
            let speaker = Some(panel.speaker.trim())
                .filter(is_given)
                .map(|it| find(&self.speakers, "speaker that was offered", it))
                .transpose()?;
            let text = Vec::from_iter(panel.line.split_whitespace()).join(" ");
            let text: String = text.chars().take(4 * LONGEST_LINE).collect();
            let said = Some(text).filter(|text| is_given(&text.as_str()) && speaker.is_some());
            let is_own_shot = said.is_none() || Some(subject) != speaker;
            let direction = Direction { recipe, subject: Some(subject), other: None };
            let is_of_listener =
                self.speakers.iter().any(|(_, id)| *id == subject) && said.is_some() && is_own_shot;
            // The cuts within a conversation are ours to choose, so that they keep to the grammar.
            if is_own_shot && !is_of_listener {
                script.add(1, &panel.shot, Event::Film(direction, Some(usual_secs(recipe))));
            }
            for text in said.iter().flat_map(|text| captions(text)) {
                let said = Utterance { speaker, text: text.clone(), ..Default::default() };
                script.add(1, &text, Event::Say(vec![said]));
            }
        }
        Ok(script)
    }
}

pub(super) fn ask(
    model: &LanguageModel,
    prompt: &str,
    set: &Set,
    options: &DraftOptions,
) -> Result<Script, DraftError> {
    let choices = Choices::new(prompt, set, options);
    if choices.subjects.is_empty() || prompt.trim().is_empty() {
        return Err(DraftError::NotUnderstood(
            choices.subjects.into_iter().take(8).map(|(name, _)| name).collect(),
        ));
    }
    let answer = model.ask(&choices.instructions(), prompt, &choices.schema(), options.seed)?;
    let board = serde_json::from_value(answer)
        .map_err(|error| format!("gave no storyboard: {}", excerpt(&error.to_string())));
    board.and_then(|board| choices.script(board)).map_err(DraftError::Model)
}
