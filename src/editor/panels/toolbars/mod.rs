//! The bars round the panels, and the edges that resize them.

mod edges;
mod status;

use bevy::prelude::*;

use super::{
    actions::{Action, pickers::speed_name},
    shared::{
        Editor, names,
        time_axis::{parse_timecode, timecode},
    },
    ui::{
        AddPanel, Element, Field, Icon, Panel,
        theme::{self, CONTROL_HEIGHT},
        widgets::{self, filling, muted, one_line, spacer},
    },
};
use crate::editor::authoring::{EditorSelection, on_frame, shots};
use crate::sequence::eval::Zoom;

/// Pixels from which every button of a bar has room for its word.
const ROOMY_BAR: f32 = 1110.0;

pub(super) fn plugin(app: &mut App) {
    app.add_panel::<Toolbars>().add_panel::<edges::Edges>();
}

#[derive(Resource, Default)]
struct Toolbars;

impl Panel for Toolbars {
    const LAYER: i32 = 0;

    fn view(&mut self, editor: &mut Editor) -> Vec<Element> {
        // The game's own UI, underneath, gets no clicks.
        let backdrop = Element::block(editor.workspace.layout.window, theme::BACKDROP).solid();
        match editor.workspace.sizes.is_picture_only {
            true => vec![backdrop],
            false => vec![backdrop, top_bar(editor), transport(editor), status::bar(editor)],
        }
    }
}

fn bar(area: Rect, name: &str) -> Element {
    Element::row(3.0).at(area).named(name).fill(theme::PANEL).padding(8.0, 0.0).clipped()
}

/// Room between groups of buttons.
fn gap() -> Element {
    Element::row(0.0).width(5.0)
}

/// A button that has only its icon, if its `bar` is narrow.
fn worded_if_room(action: Action, editor: &Editor, bar: Rect) -> Element {
    if bar.width() >= ROOMY_BAR { action.button(editor) } else { action.icon_button(editor) }
}

fn top_bar(editor: &Editor) -> Element {
    use Action::*;
    let button = |action: Action| action.button(editor);
    let if_room = |action| worded_if_room(action, editor, editor.workspace.layout.top_bar);
    bar(editor.workspace.layout.top_bar, "Picture toolbar")
        .edges(UiRect::bottom(px(1.0)), theme::LINE)
        .children([Cast, Recipe, CutTo, Voices, Import, Export].map(button))
        .children([gap(), filling(muted(readout(editor)))])
        .children([
            button(Plan),
            button(FreeView),
            button(SnapStep),
            if_room(Guides),
            if_room(Grid),
            if_room(Freeze),
        ])
        .children([Language, PictureOnly].map(|action| action.icon_button(editor)))
}

/// The lens and the shot.
fn readout(editor: &Editor) -> String {
    let (sequence, zoom) = (editor.session.previewed().0, editor.controls.view.zoom);
    let now = editor.session.playhead;
    let is_nested = sequence.nesting_clips().any(|clip| (clip.start..=clip.end()).contains(&now));
    // A nested scene has the camera wherever this sequence has no shot.
    let shot = shots::under(sequence, now).filter(|&index| {
        !is_nested || (sequence.shots[index].start..sequence.shots[index].end()).contains(&now)
    });
    let filmback = shot.and_then(|index| sequence.shots[index].lens.fov.filmback());
    let lens = match (zoom, filmback) {
        (Zoom::Height(units), _) => {
            format!("{} high", super::shared::units::Unit::digits((units * 10.0).round() / 10.0))
        }
        (Zoom::Angle(fov), Some(filmback)) => format!("{:.0} mm", filmback.focal_length_mm(fov)),
        (Zoom::Angle(fov), None) => format!("{:.0}°", fov.to_degrees()),
    };
    let name = match shot {
        Some(index) => {
            one_line(&names::caption(sequence, &editor.kinds, EditorSelection::Shot(index)))
        }
        None if sequence.nests() => "A nested scene".into(),
        None => "No shot yet".into(),
    };
    format!("{lens}  ·  {name}")
}

fn transport(editor: &Editor) -> Element {
    use Action::*;
    let (button, icon) =
        (|action: Action| action.button(editor), |action: Action| action.icon_button(editor));
    let if_room = |action| worded_if_room(action, editor, editor.workspace.layout.toolbar);
    let (symbol, words) =
        if editor.session.playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    // These two keep their width, whatever they say.
    let play = Play.button_with(editor, Some(symbol), words).width(68.0);
    let speed = Speed
        .button_with(editor, None, &speed_name(editor.session.preview.speed))
        .padding(0.0, 0.0)
        .width(42.0);
    bar(editor.workspace.layout.toolbar, "Transport")
        .edges(UiRect::top(px(1.0)), theme::LINE)
        .children([
            icon(Rewind),
            icon(PreviousKey),
            play,
            icon(NextKey),
            clock(editor),
            icon(Loop),
            speed,
            icon(HearScrubbing),
            gap(),
        ])
        .children([if_room(Pilot), button(Key), button(Auto)])
        .child(gap())
        .children([Shot, Text, Actor].map(button))
        .children([if_room(Walk), if_room(Line), button(Track)])
        .children([icon(Marker), spacer()])
        .children([Snap, ZoomOut, ZoomIn, Fit].map(icon))
}

fn clock(editor: &Editor) -> Element {
    let time = timecode(editor.session.playhead, editor.sequence().frames_per_second());
    let field = Field::new(&time, |editor, typed, _| {
        let t = parse_timecode(typed, editor.sequence().frames_per_second());
        let t = t.map(|t| on_frame(editor.sequence(), t));
        let refusal = format!("“{typed}” is not a time. Type 01:02:15, 2.5 or 75f.");
        editor.session.or_warn(t.ok_or(refusal)).map(|t| editor.session.scrub_to(t)).is_some()
    });
    let words = Element::text(time, theme::TITLE_FONT, theme::ACCENT);
    widgets::field_showing("Timecode", field, words)
        .size(82.0, CONTROL_HEIGHT)
        .tip("Click to type a time: 01:02:15, 2.5 or 75f")
}
