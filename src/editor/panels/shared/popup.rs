//! What a panel can ask to have shown in front of everything. The dialogs panel shows it.

use std::sync::Arc;

use bevy::prelude::*;

use super::editor::Editor;
use crate::editor::{
    authoring::{Edit, Gesture, Refusal},
    viewfinder::ViewfinderSession,
};

#[derive(Resource, Default)]
pub struct OpenPopup(pub Option<Popup>);

pub enum Popup {
    Menu(Menu),
    Color(ColorPicker),
    Prompt(Prompt),
    Notice { title: String, lines: Vec<String> },
    Help,
    Export,
}

/// A colour that is changed as the sliders move, in one undo step.
pub struct ColorPicker {
    pub anchor: Rect,
    pub color: Hsva,
    pub gesture: u64,
    pub set: Arc<dyn Fn(&mut Editor, Color, Gesture) + Send + Sync>,
}

/// A question that is answered by typing.
pub struct Prompt {
    pub title: &'static str,
    pub explanation: String,
    pub text: String,
    pub button: &'static str,
    /// Says whether it took the text. If not, the status line says why, and the question stays.
    pub accept: Arc<dyn Fn(&mut Editor, &str) -> bool + Send + Sync>,
    pub refusal: Option<String>,
}

impl Prompt {
    /// With nothing typed yet.
    pub fn new(
        title: &'static str,
        explanation: String,
        button: &'static str,
        accept: impl Fn(&mut Editor, &str) -> bool + Send + Sync + 'static,
    ) -> Self {
        let accept = Arc::new(accept);
        Self { title, explanation, text: String::new(), button, accept, refusal: None }
    }
}

/// One line of a menu.
#[derive(Clone, Default)]
pub struct Choice {
    pub text: String,
    /// What stands at its right, such as a shortcut.
    pub hint: String,
}

impl<T: Into<String>> From<T> for Choice {
    fn from(text: T) -> Self {
        Self { text: text.into(), hint: String::new() }
    }
}

/// The edit that a choice of this text would make.
pub type Attempt = Arc<dyn Fn(&mut World, &str) -> Result<Edit, Refusal> + Send + Sync>;

/// A list to pick one thing from. Typing narrows it.
pub struct Menu {
    /// What it drops down from. With none it stands in the middle of the window.
    pub anchor: Option<Rect>,
    pub title: String,
    /// Whether what was typed is itself a choice, after all the others.
    pub takes_text: bool,
    /// Whether a click on an entity in the picture chooses its name.
    pub takes_entity: bool,
    /// The name of whom such a click passes through.
    pub sees_past: Option<String>,
    /// What such a click does instead, where a point will do as well as a name.
    pub takes_ray: Option<Box<dyn FnOnce(&mut Editor, Ray3d) + Send + Sync>>,
    /// With one, the preview shows the marked choice, and the pointer marks what it passes over.
    pub attempt: Option<Attempt>,
    pub query: String,
    /// The indices of the choices that match the query, best first.
    pub matches: Vec<usize>,
    /// The place in `matches` that Enter takes, and the first that shows.
    pub current: Option<usize>,
    pub scroll: usize,
    choices: Vec<Choice>,
    choose: Box<dyn FnOnce(&mut Editor, usize, &str) + Send + Sync>,
}

impl From<Menu> for Popup {
    fn from(menu: Menu) -> Self {
        Self::Menu(menu)
    }
}

impl Menu {
    /// Choices that show at once. A list that previews them is shorter, so that it fits beside the picture.
    pub fn rows(&self) -> usize {
        if self.attempt.is_some() { 16 } else { 20 }
    }

    /// `choose` gets the index and the text of the choice.
    pub fn new(
        anchor: Option<Rect>,
        title: &str,
        choices: impl IntoIterator<Item = impl Into<Choice>>,
        choose: impl FnOnce(&mut Editor, usize, &str) + Send + Sync + 'static,
    ) -> Self {
        let choices: Vec<Choice> = choices.into_iter().map(Into::into).collect();
        Self {
            anchor,
            title: title.into(),
            takes_text: false,
            takes_entity: false,
            sees_past: None,
            takes_ray: None,
            attempt: None,
            query: String::new(),
            matches: (0..choices.len()).collect(),
            current: None,
            scroll: 0,
            choices,
            choose: Box::new(choose),
        }
    }

    /// With the choice at `current` marked.
    pub fn marking(mut self, current: Option<usize>) -> Self {
        current.into_iter().for_each(|place| self.mark(place));
        self
    }

    /// Whether it is worth showing that it can be searched.
    pub fn has_search_box(&self) -> bool {
        self.takes_text
            || self.anchor.is_none()
            || !self.query.is_empty()
            || self.choices.len() > self.rows()
    }

    pub fn search(&mut self, typed: &str) {
        self.query = typed.into();
        let typed = typed.trim();
        let query = typed.to_lowercase();
        let rank = |(index, Choice { text, .. }): (usize, &Choice)| {
            let lower = text.to_lowercase();
            let rank = [text != typed, lower != query, !lower.starts_with(&query)]
                .map(|is_worse| is_worse && !query.is_empty());
            query.split_whitespace().all(|word| lower.contains(word)).then_some((rank, index))
        };
        let mut ranked: Vec<_> = self.choices.iter().enumerate().filter_map(rank).collect();
        ranked.sort_unstable();
        self.matches = ranked.into_iter().map(|(_, index)| index).collect();
        if self.takes_text
            && !typed.is_empty()
            && !self.choices.iter().any(|choice| choice.text == typed)
        {
            self.matches.push(self.choices.len());
        }
        (self.current, self.scroll) =
            ((!self.query.is_empty() && !self.matches.is_empty()).then_some(0), 0);
    }

    /// Makes the match at `place` the one that Enter takes, and scrolls to it.
    pub fn mark(&mut self, place: usize) {
        self.current = self.matches.len().checked_sub(1).map(|last| place.min(last));
        let place = self.current.unwrap_or(0);
        self.scroll = self.scroll.clamp((place + 1).saturating_sub(self.rows()), place);
    }

    /// What the match at `place` says.
    pub fn line(&self, place: usize) -> Choice {
        match self.choices.get(self.matches[place]) {
            None => format!("Use “{}”", self.query.trim()).into(),
            Some(choice) if choice.text.is_empty() => "None".into(),
            Some(choice) => choice.clone(),
        }
    }

    /// Takes the match at `place`.
    pub fn choose(self, editor: &mut Editor, place: usize) {
        if let Some(&index) = self.matches.get(place) {
            (self.choose)(
                editor,
                index,
                self.choices.get(index).map_or(self.query.trim(), |choice| &choice.text),
            );
        }
    }

    /// Takes `text`, as if it had been typed.
    pub fn choose_text(self, editor: &mut Editor, text: &str) {
        (self.choose)(editor, self.choices.len(), text);
    }
}

/// The attempt of the open menu, and its marked choice. Half a typed name is not worth trying.
fn marked(popup: &OpenPopup) -> Option<(&Attempt, &str)> {
    let Some(Popup::Menu(menu)) = &popup.0 else { return None };
    Some((menu.attempt.as_ref()?, &menu.choices.get(*menu.matches.get(menu.current?)?)?.text))
}

pub(super) fn has_trial(popup: Res<OpenPopup>, session: Res<ViewfinderSession>) -> bool {
    marked(&popup).is_some() || session.preview.trial.is_some()
}

/// The trial follows from the menu alone, so it ends however that is closed.
pub(super) fn try_marked(world: &mut World, mut tried: Local<Option<(String, u64)>>) {
    let session = world.resource::<ViewfinderSession>();
    let marked = marked(world.resource()).map(|(attempt, text)| (attempt.clone(), text.to_owned()));
    let wanted = marked.as_ref().map(|(_, text)| (text.clone(), session.current.revision));
    if std::mem::replace(&mut *tried, wanted) != *tried || session.preview.trial.is_none() {
        let edit = marked.and_then(|(attempt, text)| attempt(world, &text).ok());
        world.resource_mut::<ViewfinderSession>().try_out(edit);
    }
}
