//! The menus that buttons and cells open.

use bevy::prelude::*;

use super::{
    EditorSelection as Item,
    catalog::{self, List},
    model::rows::{Setter, Unit},
    picker::Menu,
    state::{Popup, Tool},
};
use crate::{
    authoring::{Gesture, files::Next, folder, keys, on_frame, shots, tracks},
    recipes::{Recipe, Subject},
    sequence::{FocusTrack, Shot},
    tracks::{Property, Sound, TrackKind},
};

const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// Metres. 0 is no snapping.
const SNAP_STEPS: [f32; 5] = [0.0, 0.1, 0.25, 0.5, 1.0];

/// The button that was just clicked.
pub fn button(tool: &Tool) -> Option<Rect> {
    tool.ui
        .hover
        .filter(|(_, target)| matches!(target, super::state::Target::Action(_)))
        .map(|(button, _)| button)
}

fn playhead(tool: &Tool) -> f32 {
    on_frame(&tool.session.sequence, tool.session.playhead)
}

/// Opens a searchable list at once, so that it takes the very next key, and then fills it from the world.
fn pick(
    tool: &mut Tool,
    anchor: Rect,
    title: &str,
    list: List,
    current: Option<String>,
    choose: impl FnOnce(&mut Tool, &str) + Send + Sync + 'static,
) {
    let mut menu = Menu::new(Some(anchor), title, |tool, _, name| choose(tool, name));
    (menu.takes_text, menu.takes_entity) = (true, list == List::Entities);
    tool.ui.popup = Some(Popup::Menu(menu));
    tool.ask(
        move |world| list.read(world),
        move |tool, mut names| {
            if current.is_some() && list.has_blank() {
                names.insert(0, String::new());
            }
            let current = names.iter().position(|name| Some(name) == current.as_ref());
            if let Some(Popup::Menu(menu)) = &mut tool.ui.popup
                && menu.takes_text
            {
                menu.fill(names, current);
            }
        },
    );
}

/// The list of an inspector's cell, whose edit is called `edit`.
pub fn name(
    tool: &mut Tool,
    anchor: Rect,
    edit: String,
    (value, list, set): (String, List, Setter<String>),
) {
    pick(tool, anchor, "Search", list, Some(value), move |tool, name| match list {
        List::Fields { track } if is_property(tool, track) => retarget(tool, track, name.into()),
        _ => _ = tool.session.edit(&edit, Gesture::Single, |sequence| set(sequence, name.into())),
    });
}

fn is_property(tool: &Tool, track: usize) -> bool {
    tool.session.sequence.tracks.get(track).is_some_and(|track| track.kind == Property::NAME)
}

/// Turns the selected property clip to another field, starting from the value that it has now.
fn retarget(tool: &mut Tool, track: usize, path: String) {
    let item = tool.session.selection;
    tool.ask(
        move |world| catalog::fields(world, track),
        move |tool, fields| {
            let now = fields.into_iter().find(|(found, _)| *found == path).map(|(_, value)| value);
            let Some(kind) = tool.kinds.get(Property::NAME) else { return };
            tool.session.edit("Set path", Gesture::Single, |sequence| {
                tracks::change_data(sequence, item, kind, |data| {
                    data.try_downcast_mut::<Property>()
                        .map(|property| property.retarget(&path, now))
                })
            });
        },
    );
}

fn pick_subject(
    tool: &mut Tool,
    anchor: Rect,
    title: &str,
    then: impl FnOnce(&mut Tool, Subject) + Send + Sync + 'static,
) {
    tool.session.say(format!("{title} Click an entity in the picture, or pick one from the list."));
    pick(tool, anchor, title, List::Entities, None, |tool, name| {
        let (name, refusal) = (name.to_owned(), format!("Nobody in the world is named {name:?}."));
        tool.ask(
            move |world| catalog::subject(world, &name),
            |tool, subject| match subject {
                Some(subject) => then(tool, subject),
                None => tool.session.warn(refusal),
            },
        );
    });
}

fn cut_to(tool: &mut Tool, name: &str, make: impl FnOnce(f32) -> Shot) {
    let t = playhead(tool);
    tool.session.playhead = t;
    tool.session.edit(name, Gesture::Single, |sequence| shots::cut_to(sequence, t, make));
    tool.ui.inspector_scroll.offset = 0.0;
}

/// Asks whom to film, and then how.
pub fn recipe(tool: &mut Tool) {
    let rail = tool.ui.layout.rail;
    let anchor = super::canvas::rect(rail.min.x + 8.0, 8.0, rail.width() - 16.0, 26.0);
    pick_subject(tool, anchor, "Film whom?", move |tool, subject| {
        tool.session.say(format!("How shall {} be filmed?", subject.name().unwrap_or_default()));
        let choose = move |tool: &mut Tool, index: usize, _: &str| {
            let recipe = Recipe::ALL[index];
            let film = move |tool: &mut Tool, other: Option<Subject>| {
                cut_to(tool, &format!("Add a shot: {}", recipe.name()), |secs| {
                    recipe.shot(&subject, other.as_ref(), secs)
                });
            };
            match recipe.takes_two() {
                true => pick_subject(tool, anchor, "With whom?", move |tool, other| {
                    film(tool, Some(other))
                }),
                false => film(tool, None),
            }
        };
        Menu::new(Some(anchor), "", choose).open(
            tool,
            Recipe::ALL.iter().map(|recipe| recipe.name()),
            None,
        );
    });
}

/// Offers this view, and the cameras that are placed in the level.
pub fn camera(tool: &mut Tool) {
    let anchor = button(tool);
    tool.ask(
        |world| List::Cameras.read(world),
        move |tool, cameras| {
            let (view, ease) = (tool.controls.eye(), tool.viewfinder.capture_ease);
            let choose = move |tool: &mut Tool, index, name: &str| match index {
                0 => cut_to(tool, "Cut to this view", |secs| {
                    shots::still_shot(0.0, secs, 0.0, &view, ease)
                }),
                _ => cut_to(tool, "Cut to a camera", |secs| Shot {
                    name: Some(name.into()),
                    ..Shot::held(0.0, secs).camera(name)
                }),
            };
            Menu::new(anchor, "Cut to", choose).open(
                tool,
                ["This view".into()].into_iter().chain(cameras),
                None,
            );
        },
    );
}

/// Keys a shot's focus, at the playhead, on an entity.
pub fn pull_focus(tool: &mut Tool, anchor: Rect, index: usize) {
    pick_subject(tool, anchor, "Focus on whom?", move |tool, subject| {
        let (t, ease) = (playhead(tool), tool.viewfinder.capture_ease);
        let eye = tool.bindings.as_last_seen(&tool.controls.view, |ctx| {
            tool.session.baked().steady_view(index, t, ctx)
        });
        let metres = eye.unwrap_or_default().position.distance(subject.point(0.7));
        let first = tool.session.sequence.shots.get(index).and_then(|shot| {
            let Some(FocusTrack::Target { target, offset }) = &shot.lens.focus else { return None };
            let distance = |ctx: &crate::EvalCtx| {
                Some(
                    tool.session
                        .baked()
                        .steady_view(index, shot.start, ctx)?
                        .position
                        .distance(ctx.locate(target)?)
                        + offset,
                )
            };
            tool.bindings.as_last_seen(&tool.controls.view, distance)
        });
        tool.session.edit("Pull focus", Gesture::Single, |sequence| {
            let shot = sequence.shots.get_mut(index).ok_or("That is no longer there.")?;
            // The pull starts from whatever was being kept sharp.
            first
                .into_iter()
                .for_each(|metres| keys::key_focus(shot, shot.in_point(), metres, ease));
            keys::key_focus(shot, shot.local_time(t), metres, ease);
            Ok(Item::Shot(index))
        });
    });
}

pub fn open(tool: &mut Tool) {
    let mut paths = tool.session.file.folder.files(folder::EXTENSION);
    let names: Vec<_> = paths.iter().map(|path| folder::file_name(path)).collect();
    let current = paths.iter().position(|path| *path == tool.session.file_path());
    let choose = move |tool: &mut Tool, index, _: &str| {
        tool.session.leave_for(Next::Open(paths.swap_remove(index)));
        if tool.session.selection == Item::None && tool.session.playhead == 0.0 {
            tool.ui.timeline_start = 0.0;
        }
    };
    Menu::new(None, "Open a sequence", choose).open(tool, names, current);
}

pub fn track_kind(tool: &mut Tool) {
    let (t, kinds, anchor) = (playhead(tool), tool.kinds, button(tool));
    let choose = move |tool: &mut Tool, _, name: &str| {
        let (Some(kind), beside) = (tool.kinds.get(name), tool.session.selection) else { return };
        tool.session.edit("Add a clip", Gesture::Single, |sequence| {
            tracks::add_clip(sequence, kind, t, beside)
        });
        tool.ui.reveals_selection = true;
        // A sound is no use without its file.
        if let Item::Clip { track, clip } = tool.session.selection
            && tool.session.sequence.tracks[track].clips[clip].data() == Some(Sound::default())
            && name == Sound::NAME
        {
            choose_sound(tool, anchor.unwrap_or_default());
        }
    };
    Menu::new(anchor, "Add a clip", choose).open(tool, kinds.names(), None);
}

fn choose_sound(tool: &mut Tool, anchor: Rect) {
    let item = tool.session.selection;
    pick(
        tool,
        anchor,
        "Which sound?",
        List::Files(Sound::FILE_ENDINGS),
        None,
        move |tool, file| {
            let Some(kind) = tool.kinds.get(Sound::NAME) else { return };
            tool.session.edit("Set file", Gesture::Single, |sequence| {
                tracks::change_data(sequence, item, kind, |data| {
                    data.try_downcast_mut::<Sound>().map(|sound| sound.file = file.into())
                })
            });
        },
    );
}

pub fn speed_name(speed: f32) -> String {
    format!("{}×", Unit::digits(speed))
}

pub fn speed(tool: &mut Tool) {
    let current = SPEEDS.iter().position(|&speed| speed == tool.session.speed);
    Menu::new(button(tool), "Speed", |tool, index, _| tool.session.speed = SPEEDS[index]).open(
        tool,
        SPEEDS.map(speed_name),
        current,
    );
}

pub fn snap_step(tool: &mut Tool) {
    let current = SNAP_STEPS.iter().position(|&step| step == tool.ui.snap_step);
    let names = SNAP_STEPS.map(|step| if step > 0.0 { format!("{step} m") } else { "Off".into() });
    Menu::new(button(tool), "Snap", |tool, index, _| tool.ui.snap_step = SNAP_STEPS[index])
        .open(tool, names, current);
}
