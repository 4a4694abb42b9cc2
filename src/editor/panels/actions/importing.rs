//! Importing subtitles, glTF cameras and translations into the sequence.

use std::path::Path;

use bevy::prelude::*;

use super::{Action, casting, pickers::anchor};
use crate::{
    editor::{
        authoring::{Edit, EditorSelection as Item, folder},
        panels::shared::{Editor, Page, catalog, popup::Menu},
    },
    exchange::interchange::{self, IMPORT_EXTENSIONS, Imported},
};

/// Offers the files in the assets folder that can be imported.
pub(super) fn choose_file(editor: &mut Editor) {
    let (anchor, endings) =
        (anchor(editor), IMPORT_EXTENSIONS.map(|extension| format!(".{extension}")));
    editor.session.say(
        "Pick subtitles, a glTF camera, a translated table or notes from the assets folder, or drop a file on the window.",
    );
    editor.with_world(
        move |world| catalog::files(world, &endings.each_ref().map(String::as_str)),
        move |editor, files| {
            let choose = |editor: &mut Editor, _, file: &str| {
                import(editor, &editor.roots.assets.join(file))
            };
            editor.open(Menu::new(Some(anchor), "Import", files, choose));
        },
    );
}

fn import(editor: &mut Editor, file: &Path) {
    let (name, mut sequence) = (folder::file_name(file), editor.sequence().clone());
    if catalog::SCREENPLAY_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending)) {
        editor.workspace.dropped_screenplay = Some(file.into());
        return Action::Show(Page::Draft).run(editor);
    }
    let Imported { texts, shot, translations, notes, notices, .. } =
        match interchange::import(file, &mut sequence, &default()) {
            Ok(imported) => imported,
            Err(error) => return editor.session.warn(format!("Cannot import {name}: {error}")),
        };
    let amount = match (shot, translations, texts) {
        (Some(_), ..) => "a camera".into(),
        _ if notes == Some(1) => "1 note".into(),
        _ if notes.is_some() => format!("{} notes", notes.unwrap_or_default()),
        (_, Some(1), _) => "1 translation".into(),
        (_, Some(count), _) => format!("{count} translations"),
        (.., 1) => "1 text".into(),
        _ => format!("{texts} texts"),
    };
    if !editor.apply_named(&format!("Import {name}"), Edit::Replace(sequence.into())) {
        return;
    }
    match shot {
        Some(index) => editor.show(Item::Shot(index)),
        None => editor.session.say(format!("Imported {amount} from {name}")),
    }
    if !notices.is_empty() {
        editor.open_notice(&format!("Imported {amount}. Please check:"), &notices);
    }
}

/// Whether a file is meant to be cast: it is somebody, or a 3D file that has no camera to import.
fn is_model(file: &Path) -> bool {
    const OTHER_FORMATS: [&str; 6] = ["fbx", "obj", "blend", "dae", "usdz", "vrm"];
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if !crate::sequence::is_gltf(&file.to_string_lossy()) {
        return OTHER_FORMATS.contains(&&*extension);
    }
    let has_camera = || interchange::import(file, &mut default(), &default()).is_ok();
    match interchange::load_gltf_character(file) {
        Ok(model) => model.height().is_some() && (model.is_somebody() || !has_camera()),
        Err(_) => !has_camera(),
    }
}

pub(super) fn import_dropped_files(mut editor: Editor, mut drops: MessageReader<FileDragAndDrop>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop
            && editor.workspace.is_open
            && !editor.controls.is_mid_gesture
        {
            match is_model(path_buf) {
                true => casting::cast_file(&mut editor, path_buf),
                false => import(&mut editor, path_buf),
            }
            editor.redraw.0 = true;
        }
    }
}
