//! The colour picker.

use bevy::prelude::*;

use super::card::{cancel_button, card, close, dialog_button, outside};
use crate::editor::{
    authoring::{Gesture, tidy},
    panels::{
        shared::{
            Editor,
            popup::{ColorPicker, Popup},
        },
        ui::{
            Element, Field,
            theme::{self, PAD, RADIUS},
            widgets::{self, ButtonState, muted, popover, slider},
        },
    },
};

/// Each slider's name, its share of a colour, and that colour with another share.
type Channel = (&'static str, fn(Hsva) -> f32, fn(Hsva, f32) -> Hsva);

const CHANNELS: [Channel; 4] = [
    ("Hue", |color| color.hue / 360.0, |color, share| Hsva { hue: share * 359.9, ..color }),
    ("Saturation", |color| color.saturation, |color, saturation| Hsva { saturation, ..color }),
    ("Brightness", |color| color.value, |color, value| Hsva { value, ..color }),
    ("Opacity", |color| color.alpha, |color, alpha| Hsva { alpha, ..color }),
];

pub(super) fn view(editor: &Editor, picker: &ColorPicker) -> Vec<Element> {
    let color = picker.color;
    let row = |name: &str, control: Element| {
        Element::row(PAD).children([muted(name).width(64.0), control.grow()])
    };
    let channel = |(name, read, with): Channel| {
        let base = if name == "Hue" { Hsva::hsv(0.0, 1.0, 1.0) } else { color.with_alpha(1.0) };
        let ramp = (0..=6_u8)
            .map(|sixths| Srgba::from(with(base, f32::from(sixths) / 6.0)).into())
            .collect();
        row(
            name,
            slider(name, read(color).clamp(0.0, 1.0), ramp, move |editor, share| {
                change(editor, |color| with(color, share))
            }),
        )
    };
    let hex = Field::new(&Srgba::from(color).to_hex(), |editor, typed, _| {
        let refusal = |_| format!("“{typed}” is not a colour. Type one such as #FF8800.");
        let color = editor.session.or_warn(Srgba::hex(typed.trim()).map_err(refusal));
        color.map(|color| change(editor, |_| color.into())).is_some()
    });
    let swatch =
        Element::row(0.0).height(32.0).rounded(RADIUS).outline(theme::LINE).fill(color.into());
    let buttons = [cancel_button(cancel), dialog_button("Done", ButtonState::Default, close)];
    let card = (card(PAD).width(272.0).padding(12.0, 12.0).named("Colour picker").child(swatch))
        .children(CHANNELS.map(channel))
        .children([
            row("Hex", widgets::field("Hex", hex)),
            Element::row(8.0).children(buttons.map(Element::grow)),
        ]);
    vec![outside(editor.workspace.layout.window), popover(picker.anchor, card)]
}

fn change(editor: &mut Editor, change: impl FnOnce(Hsva) -> Hsva) {
    if let Some(Popup::Color(picker)) = &mut editor.popup.0 {
        picker.color = change(picker.color);
        let color = Srgba::from_f32_array(Srgba::from(picker.color).to_f32_array().map(tidy));
        let (set, gesture) = (picker.set.clone(), Gesture::Replaces(picker.gesture));
        set(editor, color.into(), gesture);
    }
}

/// Closes the picker, and puts back the colour that it began with.
pub(super) fn cancel(editor: &mut Editor) {
    if let Some(Popup::Color(picker)) = editor.popup.0.take() {
        editor.session.cancel_gesture(picker.gesture);
    }
}
