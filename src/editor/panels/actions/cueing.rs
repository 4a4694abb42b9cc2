//! Adding a cue, and choosing an animation from a list that shows each on the actor.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    adding::filmed_until,
    pickers::{CLEAR_OF_PICTURE, anchor, pick, selected_name, selected_performer},
};
use crate::editor::{
    authoring::{Edit, EditorSelection as Item, GONE, Gesture, cues::cue_at, frame_from},
    panels::shared::{
        Editor,
        animations::Animations,
        catalog::List,
        popup::{Attempt, Choice, Menu},
    },
    viewfinder::ViewfinderSession,
};

/// What a cue plays for an actor whose animations are unknown.
const PLACEHOLDER: &str = "idle";

/// Cues the selected entity or actor. With neither, it asks, unless the sequence has only one actor.
pub(super) fn cue(editor: &mut Editor) {
    let selected = selected_name(editor).or(selected_performer(editor));
    let cued = editor.sequence().actors.first().and_then(|actor| actor.target.entity_name());
    let people: Vec<_> = editor.level.cast.iter().filter(|member| member.is_somebody).collect();
    let only = people.first().filter(|_| people.len() == 1).map(|member| member.name.clone());
    let is_one_cued = editor.sequence().actors.len() == 1 && people.len() < 2;
    match selected.or(cued.filter(|_| is_one_cued).map(String::from)).or(only) {
        Some(actor) => add_cue(editor, &actor),
        None => pick(editor, "Who acts?", List::Entities, None, add_cue),
    }
}

fn add_cue(editor: &mut Editor, actor: &str) {
    let (name, start, title) = (actor.to_owned(), editor.now(), format!("What does {actor} play?"));
    let attempt: Attempt = Arc::new(move |world, anim| {
        let all = Animations::of(world, &name);
        let cue = all.new_cue(&name, start, anim);
        // An animation of known length is seen to its end.
        let end = all.secs(anim).map_or(0.0, |_| cue.end());
        let sequence = &world.resource::<ViewfinderSession>().sequence;
        Ok(filmed_until(
            sequence,
            frame_from(sequence, end),
            Edit::AddCue { actor: name.clone(), cue },
        ))
    });
    let actor = actor.to_owned();
    let read = move |world: &mut World| {
        let all = Animations::of(world, &actor);
        let mut choices = all.choices();
        if !choices.is_empty() {
            choices.extend(all.cued_besides(&choices));
        }
        choices
    };
    editor.with_world(read, move |editor, choices: Vec<Choice>| {
        let list = AnimationList { step: "Add a cue", attempt, anchor: CLEAR_OF_PICTURE };
        match &choices[..] {
            [] => list.take(editor, PLACEHOLDER),
            [only] => list.take(editor, &only.text),
            _ => list.open(editor, &title, choices, Some(0)),
        }
    });
}

/// The edit that gives the cue `item`, which is one of `actor`'s, another animation.
pub fn replacing(item: Item, actor: String) -> Attempt {
    Arc::new(move |world, anim| {
        let old = cue_at(&world.resource::<ViewfinderSession>().sequence, item).cloned();
        let (Item::ActorCue { track, cue: index }, Some(old)) = (item, old) else {
            return Err(GONE);
        };
        Ok(Edit::SetCue { track, index, cue: Animations::of(world, &actor).replaced(&old, anim) })
    })
}

/// Opens the list of what `actor` can play. With `has_blank` it offers none at all, too.
pub fn pick_animation(
    editor: &mut Editor,
    actor: String,
    current: String,
    has_blank: bool,
    attempt: Attempt,
) {
    let list = AnimationList { step: "Set animation", attempt, anchor: anchor(editor) };
    let read = move |world: &mut World| {
        let all = Animations::of(world, &actor);
        let mut choices = all.choices();
        choices.extend(all.cued_besides(&choices));
        choices
    };
    editor.with_world(read, move |editor, mut choices| {
        for name in [current.as_str()].into_iter().chain(has_blank.then_some("")) {
            if choices.iter().all(|it| it.text != name) {
                choices.insert(0, name.into());
            }
        }
        let current = choices.iter().position(|it| it.text == current);
        list.open(editor, "Search", choices, current);
    });
}

struct AnimationList {
    /// What Undo calls the choice.
    step: &'static str,
    attempt: Attempt,
    anchor: Rect,
}

impl AnimationList {
    fn open(self, editor: &mut Editor, title: &str, choices: Vec<Choice>, current: Option<usize>) {
        let attempt = self.attempt.clone();
        let mut menu =
            Menu::new(Some(self.anchor), title, choices, |editor, _, anim| self.take(editor, anim));
        (menu.takes_text, menu.attempt) = (true, Some(attempt));
        editor.open(menu.marking(current));
    }

    fn take(self, editor: &mut Editor, anim: &str) {
        let (Self { step, attempt, .. }, anim) = (self, anim.to_owned());
        editor.with_world(
            move |world| attempt(world, &anim),
            move |editor, edit| {
                editor.workspace.selection.wants_reveal =
                    editor.apply_as(step, Gesture::Single, edit)
            },
        );
    }
}
