//! What each action does, and the controls that run one.

use std::ops::Range;

use bevy::prelude::*;

use super::{
    action::{ACTIONS, Action, key_name},
    adding, blocking, business, casting, cueing, dialogue, filming, importing, pickers, roles,
    selection, sitting, views,
};
use crate::{
    editor::{
        authoring::{
            Edit, EditorSelection as Item, curves::neighbour, file_state::Next, folder, groups,
            one_frame,
        },
        panels::{
            shared::{
                Editor, Page,
                layout::{PanelSizes, Side},
                popup::{Choice, Menu, Popup, Prompt},
                units::Unit,
                voicing,
            },
            ui::{Element, Icon, widgets},
        },
    },
    playback::screen::DirectorState,
    staging::cinematography::Change,
    timeline::kind::TrackKind,
};

const ZOOM_STEP: f32 = 1.4;

impl Action {
    /// Its button, with its icon and its name.
    pub fn button(self, editor: &Editor) -> Element {
        self.button_with(editor, Some(self.info().icon), self.info().name)
    }

    pub fn icon_button(self, editor: &Editor) -> Element {
        self.button_with(editor, Some(self.info().icon), "")
    }

    pub fn button_with(self, editor: &Editor, icon: Option<Icon>, words: &str) -> Element {
        self.run_by(editor, widgets::button(self.info().name, icon, words, self.state(editor)))
    }

    /// `control`, with this action's click and tooltip.
    pub fn run_by(self, editor: &Editor, control: Element) -> Element {
        let step = match self {
            Self::Undo => editor.session.next_undo(),
            Self::Redo => editor.session.next_redo(),
            _ => None,
        };
        let tip = step
            .map_or(self.info().description.into(), |step| format!("{}: {step}", self.info().name));
        control.tip_with_keys(tip, self.shortcut(editor)).on_click(move |editor| self.run(editor))
    }

    pub fn run(self, editor: &mut Editor) {
        editor.redraw.0 = true;
        // Looking around is part of placing. Anything else ends it.
        if !matches!(
            self,
            Self::Walk
                | Self::FreeView
                | Self::Plan
                | Self::FindShot
                | Self::CutHigher
                | Self::CutLower
                | Self::Pilot
                | Self::PictureOnly
                | Self::Grid
        ) {
            editor.workspace.placing = None;
        }
        let switched = |editor: &mut Editor, name: &str| {
            let is_on = self.state(editor) == widgets::ButtonState::On;
            editor.session.say(format!("{name} is {}", if is_on { "on" } else { "off" }))
        };
        match self {
            Self::New => editor.session.leave_for(Next::New),
            Self::Open => pickers::open(editor),
            Self::OpenConversation => roles::open_conversation(editor),
            Self::GiveRole => roles::give(editor),
            Self::Save => editor.session.save(),
            Self::SaveAs => ask_for_name(editor),
            Self::Import => importing::choose_file(editor),
            Self::Export => editor.open(Popup::Export),
            Self::Undo => editor.session.undo(),
            Self::Redo => editor.session.redo(),
            Self::Palette => {
                let actions: Vec<_> =
                    ACTIONS.iter().map(|info| info.action).filter(|it| *it != self).collect();
                menu_of(editor, None, "Commands", actions);
            }
            Self::Help => editor.open(Popup::Help),
            Self::Eject => editor.commands.queue(|world: &mut World| {
                crate::playback::screen::set_viewfinder_open(
                    &mut world.resource_mut::<DirectorState>(),
                    false,
                )
            }),
            Self::Play => editor.session.toggle_preview(),
            Self::Rewind => editor.session.scrub_to(0.0),
            Self::GoToEnd => {
                let end = editor.session.previewed().1.duration();
                editor.session.scrub_to(end);
            }
            Self::PreviousKey | Self::NextKey => {
                match neighbour(
                    editor.sequence(),
                    &editor.kinds,
                    editor.session.playhead,
                    self == Self::NextKey,
                ) {
                    Some(t) => editor.session.scrub_to(t),
                    None => editor.session.say("There is no key beyond this one"),
                }
            }
            Self::Loop | Self::LoopIn | Self::LoopOut => set_loop(editor, self),
            Self::Speed => pickers::speed(editor),
            Self::HearScrubbing => {
                editor.workspace.options.scrubs_silently ^= true;
                switched(editor, "Sound while scrubbing");
            }
            Self::Pilot => {
                editor.controls.is_piloting ^= true;
                editor.session.end_gesture();
                let said = match editor.controls.is_piloting {
                    true => format!(
                        "Piloting. {} brings the cursor back.",
                        key_name(editor.config.toggle)
                    ),
                    false => "The cursor is back".into(),
                };
                editor.session.say(said);
            }
            Self::Key => selection::key(editor),
            Self::Auto => {
                editor.viewfinder.auto_key ^= true;
                switched(editor, "Auto-key");
            }
            Self::Cast => casting::choose(editor),
            Self::Recipe => filming::recipe(editor),
            Self::AnotherAngle => filming::change(editor, Change::Angle, self.info().name),
            Self::Wider => filming::change(editor, Change::Wider, self.info().name),
            Self::Closer => filming::change(editor, Change::Closer, self.info().name),
            Self::Cover => filming::cover(editor),
            Self::PlaceCamera => filming::start_camera(editor),
            Self::CutTo => filming::camera(editor),
            Self::Note => adding::note(editor),
            Self::Shot => adding::shot(editor),
            Self::Text => adding::text(editor),
            Self::Actor => cueing::cue(editor),
            Self::SplitCue => {
                _ = editor
                    .apply(Edit::SplitCue { cue: editor.session.selection, time: editor.now() })
            }
            Self::Walk if editor.workspace.placing.is_some() => blocking::end_placing(editor, true),
            Self::Walk => blocking::walk(editor),
            Self::Sit => sitting::sit(editor),
            Self::GetUp => sitting::get_up(editor),
            Self::PickUp => business::pick_up(editor),
            Self::HandOver => business::hand_over(editor),
            Self::PutDown => business::put_down(editor),
            Self::Line => dialogue::line(editor),
            Self::Voices => voicing::start_or_stop(editor),
            Self::Language => dialogue::language(editor),
            Self::Track => adding::clip(editor),
            Self::Marker => adding::marker(editor),
            Self::AddScene => adding::scene(editor),
            Self::EditScene => selection::open_scene(editor),
            Self::SelectAll => editor.select_all(groups::everything(editor.sequence())),
            Self::Cut => selection::cut(editor),
            Self::Copy => _ = selection::copy(editor),
            Self::Paste => selection::paste(editor),
            Self::Duplicate => selection::duplicate(editor),
            Self::Delete => selection::delete(editor),
            Self::RippleDelete => _ = editor.apply(Edit::RippleDelete(editor.session.selection)),
            Self::InsertTime | Self::RemoveTime => ask_for_seconds(editor, self),
            Self::FreeView => views::toggle_free_view(editor),
            Self::Plan => views::toggle_plan(editor),
            Self::FindShot => views::find_shot(editor),
            Self::CutHigher => views::move_cut(editor, 1.0),
            Self::CutLower => views::move_cut(editor, -1.0),
            Self::SnapStep => pickers::snap_step(editor),
            Self::Guides => editor.workspace.options.shows_guides ^= true,
            Self::Grid => {
                editor.config.show_grid ^= true;
                switched(editor, "The grid");
            }
            Self::Freeze => {
                let was_paused = editor.clock.is_paused();
                editor.workspace.games_pause.get_or_insert(was_paused);
                if was_paused {
                    editor.clock.unpause();
                    editor.session.say("The world is running");
                } else {
                    editor.clock.pause();
                    editor.session.say("The world is frozen");
                }
            }
            Self::Snap => {
                editor.workspace.options.ignores_edges ^= true;
                switched(editor, "Snapping to edges");
            }
            Self::ZoomOut | Self::ZoomIn => {
                let (axis, t) = (editor.axis(), editor.now());
                let pivot = if axis.times().contains(&t) { axis.x(t) } else { axis.area.min.x };
                editor.set_axis(axis.zoomed(
                    if self == Self::ZoomIn { ZOOM_STEP } else { ZOOM_STEP.recip() },
                    pivot,
                ));
            }
            Self::Fit => editor.set_axis(editor.axis().fitting(editor.extent())),
            Self::Show(page) => {
                editor.workspace.page = page;
                editor.workspace.sizes.folded.retain(|side| *side != Side::Dock);
            }
            Self::Fold(side) => {
                let folded = &mut editor.workspace.sizes.folded;
                if folded.extract_if(.., |other| *other == side).count() == 0 {
                    folded.push(side);
                }
            }
            Self::PictureOnly => editor.workspace.sizes.is_picture_only ^= true,
            Self::ResetLayout => editor.workspace.sizes = PanelSizes::default(),
        }
        use Action::*;
        if matches!(
            self,
            Text | Actor | Walk | Line | Marker | Track | Sit | GetUp | PickUp | HandOver | PutDown
        ) {
            (editor.workspace.page, editor.workspace.selection.wants_reveal) =
                (Page::Timeline, true);
        }
    }
}

fn menu_of(editor: &mut Editor, anchor: Option<Rect>, title: &str, actions: Vec<Action>) {
    let choice = |action: &Action| {
        let info = action.info();
        let is_plain = anchor.is_some() || info.name == info.description;
        let text = if is_plain {
            info.name.into()
        } else {
            format!("{}  ·  {}", info.name, info.description)
        };
        Choice { text, hint: action.shortcut(editor) }
    };
    let choices: Vec<_> = actions.iter().map(choice).collect();
    editor.open(Menu::new(anchor, title, choices, move |editor, index, _| {
        actions[index].run(editor)
    }));
}

/// Opens a menu at `point` of what can be done to the selection.
pub fn context_menu(editor: &mut Editor, point: Vec2) {
    use Action::*;
    let has_lines = editor.selected().iter().any(|it| selection::is_line(editor, *it));
    let actions: &[_] = match editor.session.selection {
        _ if editor.selected_key().is_some() => &[Delete],
        Item::None => &[
            Paste, Shot, Text, Line, Actor, Track, Marker, Note, InsertTime, RemoveTime, LoopIn,
            LoopOut, Fit,
        ],
        Item::Entity(_) if editor.controls.is_2d => &[Key, Recipe, Actor, Line, Track],
        Item::Entity(_) => {
            &[Key, Recipe, Actor, Walk, Sit, GetUp, PickUp, HandOver, PutDown, Line, Track]
        }
        Item::Key { .. } | Item::Marker(_) => &[Cut, Copy, Duplicate, Delete],
        _ if has_lines => &[Cover, Cut, Copy, Duplicate, Loop, Delete, RippleDelete],
        _ if editor.selected().len() > 1 => &[Cut, Copy, Duplicate, Loop, Delete],
        Item::Shot(_) => {
            &[AnotherAngle, Wider, Closer, Note, Cut, Copy, Duplicate, Loop, Delete, RippleDelete]
        }
        Item::ActorCue { .. } => &[SplitCue, Cut, Copy, Duplicate, Loop, Delete, RippleDelete],
        Item::Clip { track, .. }
            if editor.sequence().tracks[track].kind == crate::actors::Sit::NAME =>
        {
            &[GetUp, Cut, Copy, Duplicate, Loop, Delete, RippleDelete]
        }
        _ if selection::scene_file(editor).is_some() => {
            &[EditScene, Cut, Copy, Duplicate, Loop, Delete, RippleDelete]
        }
        _ => &[Cut, Copy, Duplicate, Loop, Delete, RippleDelete],
    };
    menu_of(editor, Some(Rect::from_corners(point, point)), "", actions.into());
}

fn ask_for_name(editor: &mut Editor) {
    let file = folder::file_name(&editor.session.file_path());
    let explanation = format!("The new file goes beside {file}, which stays as it is.");
    let prompt =
        Prompt::new("Save as", explanation, "Save", |editor, name| editor.session.save_as(name));
    editor.open(Popup::Prompt(Prompt { text: folder::bare_name(&file).into(), ..prompt }));
}

fn ask_for_seconds(editor: &mut Editor, action: Action) {
    let inserts = action == Action::InsertTime;
    let explanation = format!("How many seconds, from {} s on?", Unit::digits(editor.now()));
    let button = if inserts { "Insert" } else { "Remove" };
    let prompt = Prompt::new(action.info().name, explanation, button, move |editor, typed| {
        let (at, secs) = (editor.now(), Unit::seconds(editor.sequence()).parse(typed));
        let Some(secs) = editor.session.or_warn(secs) else { return false };
        editor.apply(match inserts {
            true => Edit::InsertTime { at, secs },
            false => Edit::RemoveTime { from: at, to: at + secs },
        })
    });
    editor.open(Popup::Prompt(Prompt { text: "1".into(), ..prompt }));
}

fn set_loop(editor: &mut Editor, action: Action) {
    let (sequence, end, t) = (editor.sequence(), editor.session.baked().duration(), editor.now());
    let (now, frame) = (editor.session.preview.looped.clone(), one_frame(sequence));
    let is_long_enough = |range: &Range<f32>| range.end - range.start > frame / 2.0;
    let range = match (action, now) {
        (Action::LoopIn, now) => now.map(|now| t..now.end).filter(is_long_enough).or(Some(t..end)),
        (Action::LoopOut, now) => {
            now.map(|now| now.start..t).filter(is_long_enough).or(Some(0.0..t))
        }
        (_, None) => {
            groups::span(sequence, editor.selected()).filter(is_long_enough).or(Some(0.0..end))
        }
        (_, Some(_)) => None,
    };
    editor.session.preview.looped = range.filter(is_long_enough);
    let said = editor.session.preview.looped.as_ref().map_or("The loop is off".into(), |range| {
        format!("Looping from {:.2} s to {:.2} s", range.start, range.end)
    });
    editor.session.say(said);
}
