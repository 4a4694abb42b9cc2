//! A list to pick one thing from. Typing narrows it.

use bevy::prelude::*;

use super::state::{Popup, Tool};

/// Choices that show at once.
pub const MENU_ROWS: usize = 12;

pub struct Menu {
    /// What it drops down from. With none it stands in the middle, under its `title`.
    pub anchor: Option<Rect>,
    pub title: String,
    /// Whether what was typed is itself a choice, after all the others.
    pub takes_text: bool,
    /// Whether a click on an entity in the picture chooses its name.
    pub takes_entity: bool,
    pub query: String,
    /// The indices of the choices that match the query, best first.
    pub matches: Vec<usize>,
    /// The place in `matches` that Enter takes, and the first that shows.
    pub current: Option<usize>,
    pub scroll: usize,
    choices: Vec<String>,
    choose: Box<dyn FnOnce(&mut Tool, usize, &str) + Send + Sync>,
}

impl Menu {
    /// `choose` gets the index and the text of the choice.
    pub fn new(
        anchor: Option<Rect>,
        title: &str,
        choose: impl FnOnce(&mut Tool, usize, &str) + Send + Sync + 'static,
    ) -> Self {
        Self {
            anchor,
            title: title.into(),
            takes_text: false,
            takes_entity: false,
            query: String::new(),
            matches: Vec::new(),
            current: None,
            scroll: 0,
            choices: Vec::new(),
            choose: Box::new(choose),
        }
    }

    /// Shows the menu with `choices`, and `current` marked.
    pub fn open(
        mut self,
        tool: &mut Tool,
        choices: impl IntoIterator<Item = impl Into<String>>,
        current: Option<usize>,
    ) {
        self.fill(choices.into_iter().map(Into::into).collect(), current);
        tool.ui.popup = Some(Popup::Menu(self));
    }

    pub fn fill(&mut self, choices: Vec<String>, current: Option<usize>) {
        self.choices = choices;
        self.search();
        if let Some(current) = current.filter(|_| self.query.is_empty()) {
            self.mark(current);
        }
    }

    /// Whether it is worth showing that it can be searched.
    pub fn has_search_box(&self) -> bool {
        self.takes_text || !self.query.is_empty() || self.choices.len() > MENU_ROWS
    }

    pub fn search(&mut self) {
        let typed = self.query.trim();
        let query = typed.to_lowercase();
        let rank = |(index, choice): (usize, &String)| {
            let lower = choice.to_lowercase();
            let rank = [choice != typed, lower != query, !lower.starts_with(&query)]
                .map(|is_worse| is_worse && !query.is_empty());
            query.split_whitespace().all(|word| lower.contains(word)).then_some((rank, index))
        };
        let mut ranked: Vec<_> = self.choices.iter().enumerate().filter_map(rank).collect();
        ranked.sort_unstable();
        self.matches = ranked.into_iter().map(|(_, index)| index).collect();
        if self.takes_text
            && !typed.is_empty()
            && !self.choices.iter().any(|choice| choice == typed)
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
        self.scroll = self.scroll.clamp((place + 1).saturating_sub(MENU_ROWS), place);
    }

    pub fn label(&self, place: usize) -> String {
        match self.choices.get(self.matches[place]) {
            None => format!("Use “{}”", self.query.trim()),
            Some(choice) if choice.is_empty() => "None".into(),
            Some(choice) => choice.clone(),
        }
    }

    /// Takes the match at `place`.
    pub fn choose(self, tool: &mut Tool, place: usize) {
        if let Some(&index) = self.matches.get(place) {
            (self.choose)(
                tool,
                index,
                self.choices.get(index).map_or(self.query.trim(), String::as_str),
            );
        }
    }

    /// Takes `text`, as if it had been typed.
    pub fn choose_text(self, tool: &mut Tool, text: &str) {
        (self.choose)(tool, self.choices.len(), text);
    }
}
