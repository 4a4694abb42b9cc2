//! The lanes' headers: their names, and folding, muting, soloing and locking.

use bevy::prelude::*;

use super::{
    lanes::{Lane, Shape},
    state::Timeline,
};
use crate::editor::{
    authoring::{Edit, clips::LaneName},
    panels::{
        shared::{Editor, layout::rect},
        ui::{
            Element, Icon, theme,
            widgets::{PIXELS_PER_NOTCH, filling, icon_switch, label, one_line},
        },
    },
};

type Members = [(LaneName, Option<usize>)];

pub(super) fn scroll(editor: &mut Editor, notches: Vec2, _: Vec2) {
    editor.update(move |timeline: &mut Timeline| timeline.scroll.by(-notches.y * PIXELS_PER_NOTCH));
}

/// The lane's header, and the background of its `strip`.
pub(super) fn header(editor: &Editor, lane: &Lane, strip: Rect) -> Element {
    let width = editor.workspace.layout.headers.width();
    let is_group = matches!(lane.shape, Shape::Group { .. });
    let icon = match lane.shape {
        Shape::Group { is_folded } => fold(&lane.title, is_folded),
        _ => Element::row(0.0)
            .size(18.0, 18.0)
            .centred()
            .child(Element::icon(lane.icon, lane.color.mix(&Color::WHITE, 0.25))),
    };
    let name = match lane.members.first().and_then(|(name, _)| name.entity.as_ref()) {
        Some(entity) if lane.is_in_group => format!("{} of {entity}", lane.title),
        _ => lane.title.clone(),
    };
    let title = Element::row(0.0)
        .at(rect(0.0, 0.0, width, lane.row_height() - 1.0))
        .named(format!("{name} lane"));
    let title = (title.style(|node| {
        node.padding = UiRect {
            left: px(if lane.is_in_group { 18.0 } else { 6.0 }),
            right: px(4.0),
            ..default()
        }
    }))
    .children([
        icon.style(|node| node.margin.right = px(4.0)),
        filling(label(one_line(&lane.title))),
    ])
    .children(switches(editor, &name, &lane.members));
    let fill = if is_group { theme::PANEL } else { theme::LANE };
    let background =
        Element::block(rect(width, 0.0, strip.width() - width, strip.height() - 1.0), fill);
    let strip =
        Element::row(0.0).at(strip).keyed(&name).edges(UiRect::bottom(px(1.0)), theme::WELL);
    strip.children([background, title])
}

fn fold(title: &str, is_folded: bool) -> Element {
    let (verb, icon) =
        if is_folded { ("Unfold", Icon::ChevronRight) } else { ("Fold", Icon::Chevron) };
    let title = title.to_owned();
    icon_switch(format!("{verb} {title}"), icon, theme::TEXT)
        .keyed("fold")
        .on_wheel(scroll)
        .on_click(move |editor| {
            let title = title.clone();
            editor.update(|timeline: &mut Timeline| {
                _ = timeline.toggled.remove(&title) || timeline.toggled.insert(title)
            });
        })
}

pub(super) fn is_muted(editor: &Editor, name: &LaneName, track: Option<usize>) -> bool {
    track.map_or(editor.session.preview.silenced.muted.contains(name), |track| {
        editor.sequence().tracks[track].mute
    })
}

fn switches(editor: &Editor, name: &str, members: &Members) -> Vec<Element> {
    if members.is_empty() {
        return Vec::new();
    }
    let all_in = |list: &[LaneName]| members.iter().all(|(name, _)| list.contains(name));
    let mute_tip = match members.iter().any(|(_, track)| track.is_none()) {
        true => "Mute. Texts and cues are muted only while you edit; other tracks are saved so.",
        false => "Mute. This is saved, so the game leaves the track out too.",
    };
    let switch = |verb: &str, icon, is_on: bool, set: fn(&mut Editor, &Members, bool)| {
        let (fill, ink) =
            if is_on { (theme::ACTIVE, theme::ACCENT) } else { (Color::NONE, theme::DISABLED) };
        let switch = icon_switch(format!("{verb} {name}"), icon, ink).width(16.0).fill(fill);
        let members = members.to_vec();
        switch.on_wheel(scroll).on_click(move |editor| set(editor, &members, !is_on))
    };
    let are_muted = members.iter().all(|(name, track)| is_muted(editor, name, *track));
    vec![
        switch("Mute", Icon::Mute, are_muted, set_mute).tip(mute_tip),
        switch("Solo", Icon::Solo, all_in(&editor.session.preview.silenced.soloed), set_solo)
            .tip("Solo: preview only the soloed lanes, and the shots"),
        switch("Lock", Icon::Lock, all_in(&editor.workspace.locked), set_lock)
            .tip("Lock: nothing here can be selected or keyed"),
    ]
}

fn set_solo(editor: &mut Editor, members: &Members, is_on: bool) {
    set_listed(&mut editor.session.preview.silenced.soloed, members, is_on);
}

fn set_lock(editor: &mut Editor, members: &Members, is_on: bool) {
    set_listed(&mut editor.workspace.locked, members, is_on);
    editor.select_all(editor.selected().into());
}

fn set_listed(list: &mut Vec<LaneName>, members: &Members, is_listed: bool) {
    list.retain(|listed| members.iter().all(|(name, _)| name != listed));
    list.extend(members.iter().filter(|_| is_listed).map(|(name, _)| name.clone()));
}

/// A track has a mute in the file. Texts and cues have none, so theirs is the preview's.
fn set_mute(editor: &mut Editor, members: &Members, mute: bool) {
    let (tracks, others): (Vec<_>, Vec<_>) =
        members.iter().cloned().partition(|(_, track)| track.is_some());
    set_listed(&mut editor.session.preview.silenced.muted, &others, mute);
    let edit = |track: usize| {
        let target = editor.sequence().tracks.get(track)?.target.clone();
        Some(Edit::SetTrack { track, target, mute })
    };
    let edits = tracks.into_iter().filter_map(|(_, track)| edit(track?)).collect();
    editor.apply_named(if mute { "Mute" } else { "Unmute" }, Edit::All(edits));
}
