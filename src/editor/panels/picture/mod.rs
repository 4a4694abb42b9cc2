//! The picture: the game's window in small, with guides, paths and handles over it.

mod camera_paths;
mod clip_handles;
mod entity_handles;
mod images;
mod opaque;
mod overlay;
mod panning;
mod plan;

use bevy::{math::ops, prelude::*};

use self::{images::PictureImages, overlay::Overlay};
use super::{
    actions::blocking,
    shared::{Editor, EditorSystems, catalog, layout::rect, popup::Popup},
    ui::{AddPanel, Drag, Element, Panel, Press, theme},
};
use crate::{
    base::lend::Lendable,
    camera::CameraHandoff,
    editor::{
        authoring::{EditorSelection, within},
        viewfinder::turned,
    },
    playback::names::find_named,
    sequence::eval::CameraSnapshot,
};

/// The shares of the picture that action and titles are safe within, as SMPTE ST 2046-1 has them.
const SAFE_AREAS: [f32; 2] = [0.93, 0.9];
const RADIANS_PER_PIXEL: f32 = 0.006;
const NEARER_PER_NOTCH: f32 = 0.85;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(opaque::plugin);
    app.add_panel::<PictureImages>().add_systems(
        PostUpdate,
        (images::keep_images, images::keep_free_view_camera.run_if(images::needs_free_view_camera))
            .chain()
            .in_set(EditorSystems::Picture),
    );
}

impl Panel for PictureImages {
    const LAYER: i32 = 2;

    fn view(&mut self, editor: &mut Editor) -> Vec<Element> {
        let layout = &editor.workspace.layout;
        let is_free = editor.controls.free_view.is_some();
        let mut overlay = Overlay::new(editor.projection(), layout.picture);
        if editor.controls.is_on_plan() {
            plan::draw(&mut overlay, editor);
        }
        if is_free {
            editor.in_preview(|ctx| camera_paths::draw(&mut overlay, editor, ctx));
        } else if editor.workspace.options.shows_guides {
            overlay.lines.extend(guides(overlay.projection.rect));
        }
        if !editor.controls.is_piloting && !editor.session.playing {
            clip_handles::draw(&mut overlay, editor);
            if editor.workspace.placing.is_none() {
                entity_handles::draw(&mut overlay, editor);
            }
        }
        let inset = is_free.then(|| {
            let frame = Element::block(layout.inset.inflate(1.0), Color::BLACK)
                .keyed("inset")
                .outline(theme::MUTED);
            frame
                .child(Element::image(&self.shot).size(layout.inset.width(), layout.inset.height()))
        });
        let ink = if editor.controls.is_piloting || editor.workspace.placing.is_some() {
            theme::ACCENT
        } else {
            Color::NONE
        };
        let frame =
            Element::row(0.0).keyed("frame").at(layout.picture).edges(UiRect::all(px(2.0)), ink);
        let image =
            Element::image(if is_free { &self.free_view } else { &self.shot }).at(layout.picture);
        let marks = [image]
            .into_iter()
            .chain(overlay.lines)
            .chain(overlay.handles)
            .chain(inset)
            .chain([frame]);
        vec![
            Element::canvas(layout.picture, marks)
                .named("Picture")
                .on_press(press)
                .on_click_at(pick)
                .on_wheel(approach),
        ]
    }
}

fn guides(frame: Rect) -> impl Iterator<Item = Element> {
    let thirds = [1.0, 2.0].map(|thirds| (frame.min + frame.size() * thirds / 3.0).round());
    let lines = thirds.map(|at| {
        [rect(at.x, frame.min.y, 1.0, frame.height()), rect(frame.min.x, at.y, frame.width(), 1.0)]
    });
    let safe = SAFE_AREAS.map(|share| Rect::from_center_size(frame.center(), frame.size() * share));
    (lines.into_iter().flatten().map(|line| Element::block(line, theme::GUIDE)))
        .chain(safe.map(|area| Element::row(0.0).at(area).outline(theme::GUIDE)))
}

/// The right button pilots. The others pan an orthographic view. In a free view the left one turns, and the middle one pans.
fn press(editor: &mut Editor, press: Press) -> Option<Drag> {
    if editor.popup.0.is_some() {
        return None;
    }
    editor.controls.is_piloting |= press.button == PointerButton::Secondary;
    if let Some(pan) = panning::drag(editor).filter(|_| press.button != PointerButton::Secondary) {
        return Some(pan);
    }
    let (view, distance) = (editor.controls.free_view?, editor.workspace.pivot_distance);
    let metres_per_pixel = editor.projection().pixel_at(distance);
    match press.button {
        PointerButton::Primary => Some(Box::new(move |editor, step| {
            let rotation = turned(view.rotation, (step.from - step.to) * RADIANS_PER_PIXEL);
            let position =
                view.position + (rotation * Vec3::Z - view.rotation * Vec3::Z) * distance;
            editor.controls.free_view =
                Some(CameraSnapshot { position, rotation, ..view }.usable());
        })),
        PointerButton::Middle => Some(Box::new(move |editor, step| {
            let way =
                Vec3::new(step.from.x - step.to.x, step.to.y - step.from.y, 0.0) * metres_per_pixel;
            editor.controls.free_view = Some(
                CameraSnapshot { position: view.position + view.rotation * way, ..view }.usable(),
            );
        })),
        PointerButton::Secondary => None,
    }
}

fn approach(editor: &mut Editor, notches: Vec2, pointer: Vec2) {
    let is_busy = editor.workspace.input.is_pressing || editor.controls.is_piloting;
    if !is_busy
        && !panning::zoom(editor, notches.y, pointer)
        && let Some(view) = &mut editor.controls.free_view
    {
        let distance = within(
            editor.workspace.pivot_distance * ops::powf(NEARER_PER_NOTCH, notches.y),
            0.5,
            1e5,
        );
        view.position += view.rotation
            * Vec3::Z
            * (distance - std::mem::replace(&mut editor.workspace.pivot_distance, distance));
    }
}

/// Selects the entity at `point`, answers an open list of entities with it, or places something there.
fn pick(editor: &mut Editor, point: Vec2) {
    let (mut projection, wants_part) = (editor.projection(), editor.controls.modifiers.alt);
    let is_free = editor.controls.free_view.is_some();
    let mut ray = move |world: &mut World| {
        // With its roll, shake and blend.
        let filmed = world.resource::<Lendable<CameraHandoff>>().picture().filter(|_| !is_free);
        projection.view = filmed.map_or(projection.view, |pose| pose.snapshot());
        projection.ray(point)
    };
    if editor.workspace.placing.is_some() && editor.popup.0.is_none() {
        return editor.with_world(ray, blocking::place);
    }
    if let Some(Popup::Menu(menu)) = &mut editor.popup.0
        && let Some(answer) = menu.takes_ray.take()
    {
        editor.popup.0 = None;
        return editor.with_world(ray, answer);
    }
    let past = match &editor.popup.0 {
        Some(Popup::Menu(menu)) => menu.sees_past.clone(),
        _ => None,
    };
    let find = move |world: &mut World| {
        let (ray, ignored) = (ray(world), past.and_then(|name| find_named(world, &name)));
        let entity = catalog::entity_on(world, ray, wants_part, ignored)?;
        Some((entity, catalog::name_for(world, entity)))
    };
    editor.with_world(find, |editor, found| match (editor.popup.0.is_some(), found) {
        (false, None) => editor.select(EditorSelection::None),
        (false, Some((entity, _))) => editor.select(EditorSelection::Entity(entity)),
        (true, None) => editor.session.warn("Nothing there has a Name."),
        (true, Some((_, Err(refusal)))) => editor.session.warn(refusal),
        (true, Some((_, Ok(name)))) => {
            if let Some(Popup::Menu(menu)) = editor.popup.0.take() {
                menu.choose_text(editor, &name);
            }
        }
    });
}
