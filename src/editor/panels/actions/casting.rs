//! Stand-ins: casting a model, and changing one that is cast.

use std::path::Path;

use bevy::prelude::*;

use super::{adding::clip_edit, pickers::anchor};
use crate::{
    editor::{
        authoring::{EditorSelection as Item, Gesture, field_keys::clips_of, folder, tidy},
        panels::shared::{
            Editor,
            catalog::{self, List},
            names,
            popup::Menu,
            workspace::Placing,
        },
    },
    exchange::interchange::{InterchangeError, bring_model},
    sequence::Clip,
    tracks::StandIn,
};

const MANNEQUIN: &str = "Mannequin";

/// Offers the models of the assets folder.
pub(super) fn choose(editor: &mut Editor) {
    let at = anchor(editor);
    editor.session.say("Pick a model from the assets folder, or drop one on the window.");
    editor.with_world(
        |world| catalog::files(world, &[".glb", ".gltf"]),
        move |editor, files| {
            let choose = |editor: &mut Editor, index, file: &str| match index {
                0 => ask_whom(editor, MANNEQUIN.into(), default()),
                _ => cast_file(editor, &editor.roots.assets.join(file)),
            };
            editor.open(Menu::new(
                Some(at),
                "Cast a model",
                [MANNEQUIN.into()].into_iter().chain(files),
                choose,
            ));
        },
    );
}

pub(super) fn cast_file(editor: &mut Editor, file: &Path) {
    let assets = &editor.roots.assets;
    let read = || -> Result<_, InterchangeError> {
        let model = bring_model(file, assets)?;
        let character = StandIn::model(&model).character(assets)?;
        Ok(StandIn::suited_to(model, &character))
    };
    match read() {
        Ok(stand_in) => ask_whom(
            editor,
            file.file_stem().unwrap_or_default().to_string_lossy().into(),
            stand_in,
        ),
        Err(error) => {
            editor.session.warn(format!("Cannot cast {}: {error}", folder::file_name(file)))
        }
    }
}

/// It gets a name like `stem`, unless the sequence has names that nobody plays.
fn ask_whom(editor: &mut Editor, stem: String, stand_in: StandIn) {
    let (at, projection) = (anchor(editor), editor.projection());
    let look = move |world: &mut World| {
        let ahead = catalog::place_on(world, projection.ray(projection.rect.center()), None);
        (List::Entities.read(world), ahead.map(|it| it.0.map(tidy)))
    };
    editor.with_world(look, move |editor, (taken, ahead)| {
        let own = names::numbered(&stem, ' ').find(|it| !taken.contains(it)).unwrap_or_default();
        let lacking = editor
            .level
            .cast
            .iter()
            .filter(|it| it.entity.is_none() && !it.is_spawned && !it.name.contains('/'));
        let mut all: Vec<_> = lacking.map(|it| it.name.clone()).collect();
        let stand_in = stand_in.at(ahead.unwrap_or_default());
        if all.is_empty() || all.contains(&own) {
            return add(editor, &own, &stand_in);
        }
        all.push(own);
        let mut menu = Menu::new(Some(at), "Whom does it play?", all, move |editor, _, name| {
            add(editor, name, &stand_in)
        });
        menu.takes_text = true;
        editor.open(menu);
    });
}

fn add(editor: &mut Editor, name: &str, stand_in: &StandIn) {
    let edit = clip_edit(&editor.kinds, Some(name), Clip::default(), stand_in);
    if editor.apply_as(&format!("Cast {name}"), Gesture::Single, edit) {
        editor.workspace.placing = Some(Placing::Handle(editor.session.selection));
        editor.session.say(format!("Click where {name} starts."));
    }
}

/// The clip of the selected stand-in, if that has not moved yet and has no keys. Dragging it then changes where it starts.
pub fn unmoved(editor: &Editor) -> Option<Item> {
    let selected = editor.level.selected.as_ref()?;
    let (item, start) = selected.stand_in.as_ref()?;
    let is_keyed = !clips_of(editor.sequence(), selected.name.as_deref().ok()).is_empty();
    (!is_keyed && selected.transform?.translation.distance(start.at) < 0.05).then_some(*item)
}
