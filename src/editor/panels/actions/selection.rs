//! What is done to whatever is selected.

use crate::{
    base::driven::Value,
    dialogue::Line,
    editor::authoring::field_keys::kind_for,
    editor::{
        authoring::{
            Edit, EditorSelection as Item, GONE, Gesture, Refusal,
            clipboard::Clipping,
            clips::{LaneContents, LaneName},
            curves::Curve,
            groups, items, within,
        },
        panels::shared::{Editor, Page, units::Unit},
    },
    sequence::asset_path,
    timeline::kind::TrackKind,
};

/// Seconds after a key or a marker at which its duplicate lands.
const DUPLICATE_GAP: f32 = 0.5;

/// Makes an edit that moves or trims the selection, and says where that ended up.
pub fn place(editor: &mut Editor, gesture: Gesture, edit: Edit) {
    let (name, asked) = (edit.name(), edit.clone());
    let is_accepted = editor.apply_in(gesture, edit);
    let Some(span) =
        items::span(editor.sequence(), editor.session.selection).filter(|_| is_accepted)
    else {
        return;
    };
    let said = match asked {
        Edit::Move { item: item @ Item::Shot(_), time }
            if editor.session.selection == item && (span.start - time).abs() > 1e-3 =>
        {
            "Another shot is in the way. Drag past its middle to swap them.".into()
        }
        Edit::Move { .. } => format!("{name}: it is at {} s", Unit::digits(span.start)),
        Edit::Shift { .. } | Edit::MoveKey { .. } => name,
        _ => format!("{name}: it lasts {} s", Unit::digits(span.end - span.start)),
    };
    editor.session.say_instead(&said);
}

/// The edit that keys a field of the selected entity at the playhead.
pub fn field_key(editor: &Editor, path: &str, value: Value) -> Result<Edit, Refusal> {
    let entity =
        Some(editor.level.selected.as_ref().ok_or("No entity is selected.")?.name.clone()?);
    let lane = LaneName { entity, contents: LaneContents::Clips(kind_for(path).into()) };
    if editor.workspace.locked.contains(&lane) {
        return Err("That entity's lanes are locked.".into());
    }
    Ok(Edit::KeyField {
        entity: lane.entity,
        path: path.into(),
        time: editor.now(),
        value,
        ease: editor.viewfinder.capture_ease,
    })
}

/// Keys the selected entity's place, or the selected clip, or else the camera.
pub(super) fn key(editor: &mut Editor) {
    let item = editor.session.selection;
    if let (Item::Entity(_), Some(selected)) = (item, &editor.level.selected) {
        let edit =
            selected.transform.ok_or("That entity has no place to key.".into()).and_then(|now| {
                let place = field_key(editor, "Transform.translation", now.translation.into())?;
                Ok(Edit::All(vec![
                    place,
                    field_key(editor, "Transform.rotation", now.rotation.into())?,
                ]))
            });
        let name = format!("Key {}", selected.name.as_deref().unwrap_or("the entity"));
        editor.add(&name, edit);
    } else if let (Item::Clip { .. }, [(_, curve), ..]) =
        (item, &Curve::all_of(editor.sequence(), &editor.kinds, item)[..])
    {
        add_key(editor, *curve);
    } else {
        editor.capture(editor.controls.eye(), Gesture::Single);
    }
}

/// Selects the key of `curve` at the playhead, and adds one there if there is none.
pub fn add_key(editor: &mut Editor, curve: Curve) {
    let span = items::span(editor.sequence(), curve.owner()).unwrap_or_default();
    let time = within(editor.now(), span.start, span.end);
    let find = |editor: &Editor| {
        editor.keys_of(curve).iter().position(|key| (key.time - time).abs() < 1e-3)
    };
    if find(editor).is_none() {
        editor.apply(Edit::AddKey { curve, time });
    }
    find(editor).into_iter().for_each(|index| editor.select_key(curve, index));
}

pub(super) fn delete(editor: &mut Editor) {
    match (editor.selected_key(), editor.session.selection) {
        (Some((curve, index)), item) => {
            editor.apply(Edit::RemoveKey { curve, index });
            // So that pressing it twice does not delete the whole clip.
            editor.select(if editor.shows(Page::Curves) { item } else { Item::None });
        }
        (None, _) if editor.shows(Page::Curves) => {
            editor.session.warn("Select a key of the curve to delete.")
        }
        (None, Item::Entity(_)) => {
            match editor.level.selected.as_ref().and_then(|it| it.stand_in.as_ref()) {
                Some(&(clip, _)) => {
                    _ = editor.apply_named("Delete the stand-in", Edit::Delete(vec![clip]))
                }
                None => editor
                    .session
                    .warn("The entity is the game's. Delete its clips on the timeline instead."),
            }
        }
        (None, _) => _ = editor.apply(Edit::Delete(editor.selected().into())),
    }
}

/// Says whether there was anything to copy.
pub(super) fn copy(editor: &mut Editor) -> bool {
    let Some(clipping) = Clipping::of(editor.sequence(), editor.selected()) else {
        editor.session.warn("Nothing is selected.");
        return false;
    };
    editor.session.say(format!("Copied {}. Ctrl+V pastes at the playhead.", clipping.count()));
    editor.workspace.clipping = Some(clipping);
    true
}

pub(super) fn cut(editor: &mut Editor) {
    if !editor.shows(Page::Curves) && editor.selected_key().is_none() && copy(editor) {
        delete(editor);
    }
}

pub(super) fn paste(editor: &mut Editor) {
    let time = editor.now();
    let edit = editor.workspace.clipping.clone().map(|clipping| Edit::Paste { clipping, time });
    editor.add("Paste", edit.ok_or("Nothing has been copied.".into()));
}

/// Puts a copy of the selection straight after it.
pub(super) fn duplicate(editor: &mut Editor) {
    let (sequence, group) = (editor.sequence(), editor.selected());
    let are_instants =
        group.iter().filter_map(|&item| items::span(sequence, item)).all(|span| span.is_empty());
    let gap = if are_instants { DUPLICATE_GAP } else { 0.0 };
    let copied = Clipping::of(sequence, group).zip(groups::span(sequence, group));
    let edit = copied.map(|(clipping, span)| Edit::Paste { clipping, time: span.end + gap });
    editor.add("Duplicate", edit.ok_or(GONE));
}

/// The file that the selected clip nests.
pub fn scene_file(editor: &Editor) -> Option<std::path::PathBuf> {
    let Item::Clip { track, clip } = editor.session.selection else { return None };
    let track = editor.sequence().tracks.get(track)?;
    let data = (editor.kinds.get(&track.kind)?.read)(&track.clips.get(clip)?.data).ok()?;
    Some(editor.roots.assets.join(asset_path(&data.plan.nesting?.file).ok()?.path()))
}

pub(super) fn open_scene(editor: &mut Editor) {
    let Some(file) = scene_file(editor) else {
        return editor.session.warn("Select a clip that plays another sequence first.");
    };
    let depth = editor.session.outer_names().count();
    editor.session.open_scene(&file);
    if editor.session.outer_names().count() > depth {
        editor.workspace.page = Page::Timeline;
    }
}

pub fn is_line(editor: &Editor, item: Item) -> bool {
    let kind = |track: usize| editor.sequence().tracks.get(track).map(|it| it.kind.as_str());
    matches!(item, Item::Clip { track, .. } if kind(track) == Some(Line::NAME))
}
