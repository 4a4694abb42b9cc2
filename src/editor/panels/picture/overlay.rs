//! Lines and handles in the world, as the picture shows them, and dragging through the picture.

use bevy::prelude::*;

use crate::editor::panels::{
    shared::{Editor, projection::PictureProjection, units::Unit},
    ui::{Drag, DragStep, Element, Icon, theme, widgets::one_line},
};

const PATH_STEPS: u32 = 32;

/// The sine of the flattest angle at which the level plane can be dragged on with any control.
const GRAZING: f32 = 0.08;

pub(super) struct Overlay {
    pub projection: PictureProjection,
    pub lines: Vec<Element>,
    pub handles: Vec<Element>,
    clip: Rect,
}

impl Overlay {
    pub fn new(projection: PictureProjection, clip: Rect) -> Self {
        Self { projection, lines: Vec::new(), handles: Vec::new(), clip }
    }

    pub fn line(&mut self, from: Vec3, to: Vec3, width: f32, ink: Color) {
        let ends = self.projection.project_line(from, to);
        self.lines
            .extend(ends.and_then(|[from, to]| Element::line(from, to, width, ink, self.clip)));
    }

    /// The path that `point` gives from 0 to 1.
    pub fn path(&mut self, point: impl Fn(f32) -> Vec3, width: f32, ink: Color) {
        (0..=PATH_STEPS).map(|step| point(step as f32 / PATH_STEPS as f32)).reduce(|from, to| {
            self.line(from, to, width, ink);
            to
        });
    }

    /// An icon at `at` that can be dragged, if that is in the picture.
    pub fn handle(
        &mut self,
        at: Vec3,
        icon: Icon,
        ink: Color,
        name: &str,
        tip: &str,
        begin: impl Fn(&mut Editor) -> Option<Drag> + Send + Sync + 'static,
    ) {
        self.mark(at, icon, ink, |mark| mark.named(name).tip(tip).lighting_up().on_drag(begin));
    }

    /// `words` under `at`, if that is in the picture.
    pub fn label(&mut self, at: Vec3, words: &str, ink: Color) {
        const SIZE: Vec2 = Vec2::new(160.0, 16.0);
        if let Some(at) = self.projection.project(at).filter(|at| self.clip.contains(*at)) {
            let text = Element::text(one_line(words), theme::SMALL_FONT, ink);
            let plate =
                Element::row(0.0).padding(4.0, 0.0).rounded(3.0).fill(theme::SHADE).child(text);
            let place = Rect::from_center_size((at + Vec2::Y * 20.0).round(), SIZE);
            self.lines.push(Element::row(0.0).at(place).centred().clipped().child(plate));
        }
    }

    /// An icon at `at`, if that is in the picture. `finish` gives it anything more.
    pub fn mark(
        &mut self,
        at: Vec3,
        icon: Icon,
        ink: Color,
        finish: impl FnOnce(Element) -> Element,
    ) {
        let Some(at) = self.projection.project(at).filter(|at| self.clip.contains(*at)) else {
            return;
        };
        // A dark rim keeps it clear against any scene.
        let rim = Element::icon(icon, theme::SHADE).at(Rect::new(-2.0, -2.0, 20.0, 20.0));
        let mark = Element::row(0.0)
            .at(Rect::from_center_size(at.round(), Vec2::splat(18.0)))
            .rounded(9.0);
        self.handles.push(finish(
            mark.children([rim, Element::icon(icon, ink).at(Rect::new(0.0, 0.0, 18.0, 18.0))]),
        ));
    }
}

/// A point in the world that is being dragged through the picture.
#[derive(Clone, Copy)]
pub(super) struct WorldDrag {
    projection: PictureProjection,
    start: Vec3,
    plane: InfinitePlane3d,
    /// The world's axes along which it may move.
    free: BVec3,
}

impl WorldDrag {
    /// Over the level plane, or with Shift up and down. In 2D, over the picture.
    pub fn level(editor: &Editor, start: Vec3) -> Self {
        let free = match (editor.controls.is_2d, editor.controls.modifiers.shift) {
            (true, _) => [true, true, false],
            (false, true) => [false, true, false],
            (false, false) => [true, false, true],
        };
        Self::along(editor, start, free.into())
    }

    pub fn along(editor: &Editor, start: Vec3, free: BVec3) -> Self {
        let projection = editor.projection();
        let toward = match projection.view.is_orthographic() {
            true => projection.view.rotation * Vec3::NEG_Z,
            false => (start - projection.view.position).normalize_or(Vec3::NEG_Z),
        };
        // The plane that holds the free axes, and that is most nearly face on.
        let normal = match Vec3::select(free, Vec3::ZERO, toward) {
            across if free.x && free.z && across.y.abs() < GRAZING => toward.with_y(0.0),
            across => across,
        };
        Self {
            projection,
            start,
            plane: InfinitePlane3d { normal: Dir3::new(normal).unwrap_or(Dir3::Z) },
            free,
        }
    }

    /// Where the point is after `step`, on the snapping grid unless Alt is held.
    pub fn place(&self, editor: &Editor, step: DragStep) -> Option<Vec3> {
        // The plan has handles above its cut too.
        let back = if self.projection.view.is_orthographic() {
            2.0 * self.start.distance(self.projection.view.position)
        } else {
            0.0
        };
        let ray_at = |pixel| {
            let ray = self.projection.ray(pixel);
            Ray3d { origin: ray.get_point(-back), ..ray }
        };
        let farthest = self.start.distance(ray_at(step.from).origin) * 8.0;
        let on_plane = |pixel| {
            let ray = ray_at(pixel);
            Some(ray.get_point(
                ray.intersect_plane(self.start, self.plane).filter(|&metres| metres < farthest)?,
            ))
        };
        let mut place = self.start + on_plane(step.to)? - on_plane(step.from)?;
        let grid = editor.workspace.options.snap_step;
        if grid > 0.0 && !editor.controls.modifiers.alt {
            place = (place / grid).round() * grid;
        }
        Some(Vec3::select(self.free, place, self.start))
    }
}

/// A place, for the status line.
pub(super) fn in_metres(place: Vec3) -> String {
    format!("{} m", place.to_array().map(Unit::digits).join(", "))
}
