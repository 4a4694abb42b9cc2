//! Dialogs that ask one thing, or tell one.

use bevy::prelude::*;

use super::card::{cancel_button, close, dialog, dialog_button};
use crate::editor::{
    authoring::{
        file_state::{Answer, Question},
        folder::file_name,
    },
    panels::{
        shared::{
            Editor,
            popup::{Popup, Prompt},
        },
        ui::{
            Element, Field, theme,
            widgets::{self, ButtonState, scroll_view},
        },
    },
};

const WIDTH: f32 = 440.0;

/// Lines of a notice that are shown.
const LISTED_LINES: usize = 200;

/// A question's buttons, the one that Enter presses first. That one never loses anything.
pub(super) fn answers(question: &Question) -> &'static [(&'static str, Answer)] {
    match question {
        Question::Unsaved(_) => {
            &[("Save first", Answer::Yes), ("Discard", Answer::No), ("Cancel", Answer::Cancel)]
        }
        Question::Overwrite(..) | Question::OverwriteAs(..) => {
            &[("Cancel", Answer::Cancel), ("Replace", Answer::Yes)]
        }
        Question::ChangedOnDisk(_) => {
            &[("Keep mine", Answer::No), ("Reload", Answer::Yes), ("Cancel", Answer::Cancel)]
        }
        Question::Recover(_) => {
            &[("Restore", Answer::Yes), ("Discard", Answer::No), ("Later", Answer::Cancel)]
        }
    }
}

pub(super) fn about_files(editor: &Editor, question: &Question) -> Element {
    let (title, text) = match question {
        Question::Unsaved(_) => (
            "Save your changes?",
            format!("{} has changes that are not saved.", file_name(&editor.session.file_path())),
        ),
        Question::Overwrite(path, _) | Question::OverwriteAs(path, _) => (
            "Replace that file?",
            format!(
                "{} is on disk already, and it is not what this sequence was opened from. Replacing it keeps a backup beside it.",
                file_name(path)
            ),
        ),
        Question::ChangedOnDisk(path) => (
            "The file changed on disk",
            format!(
                "Something else changed {}, and you have unsaved edits. A reload can be undone.",
                file_name(path)
            ),
        ),
        Question::Recover(path) => (
            "Restore unsaved work?",
            format!(
                "The last run ended with unsaved changes. They were kept in {}.",
                file_name(path)
            ),
        ),
    };
    let buttons = answers(question).iter().enumerate().rev().map(|(index, &(words, answer))| {
        let state = if index == 0 { ButtonState::Default } else { ButtonState::Plain };
        dialog_button(words, state, move |editor| editor.session.answer(answer))
    });
    dialog(editor, title, WIDTH, [Element::paragraph(text, theme::MUTED)], buttons)
}

pub(super) fn prompt(editor: &Editor, prompt: &Prompt) -> Element {
    let field = Field::new(&prompt.text, |editor, typed, _| {
        if let Some(Popup::Prompt(prompt)) = &mut editor.popup.0 {
            prompt.text = typed.into();
        }
        true
    });
    let field = widgets::field("Answer", Field { is_live: true, leads_popup: true, ..field });
    let refusal =
        prompt.refusal.as_ref().map(|refusal| Element::paragraph(refusal, theme::WARNING));
    let contents =
        [Element::paragraph(&prompt.explanation, theme::MUTED), field].into_iter().chain(refusal);
    let buttons =
        [cancel_button(close), dialog_button(prompt.button, ButtonState::Default, accept_prompt)];
    dialog(editor, prompt.title, WIDTH, contents, buttons)
}

pub(super) fn accept_prompt(editor: &mut Editor) {
    if let Some(Popup::Prompt(prompt)) = editor.popup.0.take()
        && !(prompt.accept)(editor, &prompt.text)
    {
        editor.open(Popup::Prompt(Prompt {
            refusal: Some(editor.session.status.text.clone()),
            ..prompt
        }));
    }
}

pub(super) fn notice(editor: &Editor, title: &str, lines: &[String]) -> Element {
    let more =
        (lines.len() > LISTED_LINES).then(|| format!("and {} more", lines.len() - LISTED_LINES));
    let shown = lines
        .iter()
        .take(LISTED_LINES)
        .chain(&more)
        .map(|line| Element::paragraph(line, theme::TEXT));
    let list = match Element::column(6.0).children(shown) {
        // A row holds some 80 letters.
        list if lines.iter().map(|it| 1 + it.len() / 80).sum::<usize>() > 10 => {
            Element::column(0.0).height(300.0).child(scroll_view(title, list))
        }
        list => list,
    };
    dialog(editor, title, 600.0, [list], [dialog_button("Close", ButtonState::Default, close)])
}
