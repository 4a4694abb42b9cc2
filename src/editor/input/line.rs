//! A line of text with a caret and a selection.
//!
//! Bevy's `EditableText` drops Shift+Space and AltGr characters, and gives its value a frame late,
//! which would lose the last letters before a save.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    /// Byte offsets. They are equal when nothing is selected.
    caret: usize,
    anchor: usize,
}

#[derive(Clone, Copy)]
pub enum Motion {
    Start,
    End,
    Back,
    Forward,
    WordBack,
    WordForward,
}

impl Line {
    /// With all of `text` selected, so that typing replaces it.
    pub fn new(text: String) -> Self {
        Self { caret: text.len(), anchor: 0, text }
    }

    fn selection(&self) -> Range<usize> {
        self.caret.min(self.anchor)..self.caret.max(self.anchor)
    }

    /// The text before the selection, in it, and after it.
    pub fn parts(&self) -> [&str; 3] {
        let Range { start, end } = self.selection();
        [&self.text[..start], &self.text[start..end], &self.text[end..]]
    }

    pub fn select_all(&mut self) {
        (self.anchor, self.caret) = (0, self.text.len());
    }

    pub fn put_caret(&mut self, offset: usize) {
        (self.anchor, self.caret) = (offset, offset);
    }

    pub fn insert(&mut self, text: &str) {
        let selection = self.selection();
        self.put_caret(selection.start + text.len());
        self.text.replace_range(selection, text);
    }

    /// Deletes the selection, or else what `motion` would pass over.
    pub fn delete(&mut self, motion: Motion) {
        if self.selection().is_empty() {
            self.go(motion, true);
        }
        self.insert("");
    }

    pub fn go(&mut self, motion: Motion, selects: bool) {
        let (before, after) = self.text.split_at(self.caret);
        let (selection, is_word) = (self.selection(), |c: char| !c.is_whitespace());
        let collapses = !selects && !selection.is_empty();
        self.caret = match motion {
            Motion::Start => 0,
            Motion::End => self.text.len(),
            Motion::Back if collapses => selection.start,
            Motion::Forward if collapses => selection.end,
            Motion::Back => self.caret - before.chars().next_back().map_or(0, char::len_utf8),
            Motion::Forward => self.caret + after.chars().next().map_or(0, char::len_utf8),
            Motion::WordBack => before.trim_end().trim_end_matches(is_word).len(),
            Motion::WordForward => {
                self.text.len() - after.trim_start().trim_start_matches(is_word).len()
            }
        };
        if !selects {
            self.anchor = self.caret;
        }
    }
}
