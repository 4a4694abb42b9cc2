//! Giving an entity a role, and opening a conversation whose people may need one.

use bevy::prelude::*;

use crate::{
    dialogue::LastConversation,
    editor::{
        authoring::file_state::Next,
        panels::shared::{
            Editor,
            popup::{Popup, Prompt},
        },
    },
    playback::names::{Role, find_named},
};

/// What the game must do for a role that was given here to last.
fn advice(roles: &[String]) -> String {
    let all = Vec::from_iter(roles.iter().map(|it| format!("Role::new({it:?})"))).join(", ");
    format!("That lasts until the game is closed. For good, the game gives it {all}, or casts it.")
}

pub(super) fn give(editor: &mut Editor) {
    let Some(entity) = editor.level.selected.as_ref().map(|it| it.entity) else {
        return editor.session.warn("Click an entity first.");
    };
    let explanation = "What shall sequences call it?".into();
    editor.open(Popup::Prompt(Prompt::new(
        "Give a role",
        explanation,
        "Give",
        move |editor, typed| {
            let role = typed.trim().to_owned();
            if role.is_empty() || role.contains('/') {
                editor.session.warn("A role is a name with no / in it.");
                return false;
            }
            let give = move |world: &mut World| match find_named(world, &role)
                .filter(|it| *it != entity)
            {
                Some(_) => Err(format!("Another entity is called {role:?} already.")),
                None => {
                    _ = world.get_entity_mut(entity).map(|mut it| _ = it.insert(Role::new(&role)));
                    Ok(format!("It plays {role:?}. {}", advice(std::slice::from_ref(&role))))
                }
            };
            editor.with_world(give, |editor, said| match said {
                Ok(said) => editor.session.say(said),
                Err(refusal) => editor.session.warn(refusal),
            });
            true
        },
    )));
}

pub(super) fn open_conversation(editor: &mut Editor) {
    let read = |world: &mut World| {
        let LastConversation { sequence, casting } = world.get_resource().cloned()?;
        let mut given = Vec::new();
        for (role, entity) in casting.roles {
            if find_named(world, &role) != Some(entity)
                && let Ok(mut entity) = world.get_entity_mut(entity)
            {
                entity.insert(Role::new(&role));
                given.push(role);
            }
        }
        Some((sequence, given))
    };
    editor.with_world(read, |editor, found| {
        let Some((sequence, given)) = found else {
            return editor.session.warn("No conversation has been played yet.");
        };
        editor.session.leave_for(Next::Unsaved(sequence.into()));
        if !given.is_empty() && editor.session.file.question.is_none() {
            editor.open_notice("Some of its people were given a role", [advice(&given)]);
        }
    });
}
