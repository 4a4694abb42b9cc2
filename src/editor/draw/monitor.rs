//! What is drawn over the picture: guides on the shot; paths, handles and the inset on the free view.

use std::f32::consts::TAU;

use bevy::{math::ops, prelude::*};

use crate::{
    authoring::{
        grips::{self, Grip, Handle},
        shots,
    },
    editor::{
        canvas::{Canvas, Layer, rect},
        icons::Icon,
        model::sight::Sight,
        state::{Target, Tool},
        theme,
    },
    eval::{CameraSnapshot, EvalCtx},
    sequence::Rig,
};

/// The shares of the picture that action and titles are safe within, as SMPTE ST 2046-1 has them.
const SAFE_AREAS: [f32; 2] = [0.93, 0.9];
/// Shots on either side of the current one whose paths are drawn.
const NEIGHBOURS: usize = 3;
const PATH_STEPS: u32 = 32;

pub fn draw(canvas: &mut Canvas, tool: &Tool) {
    let sight = Sight::of(tool);
    canvas.begin(Layer::Scene, tool.ui.layout.picture);
    if tool.controls.roaming.is_some() {
        tool.bindings
            .as_last_seen(&tool.controls.view, |ctx| Scene { canvas, tool, sight, ctx }.draw());
        let inset = tool.ui.layout.inset;
        canvas.begin(Layer::Lanes, tool.ui.layout.picture);
        canvas.block(inset.inflate(1.0), Color::BLACK, Some(theme::MUTED), 0.0);
        canvas.still(inset, &tool.ui.shot_picture);
    } else if tool.ui.shows_guides {
        let frame = sight.rect;
        for at in [1.0, 2.0].map(|thirds| (frame.min + frame.size() * thirds / 3.0).round()) {
            canvas.fill(rect(at.x, frame.min.y, 1.0, frame.height()), theme::GUIDE);
            canvas.fill(rect(frame.min.x, at.y, frame.width(), 1.0), theme::GUIDE);
        }
        for share in SAFE_AREAS {
            canvas.block(
                Rect::from_center_size(frame.center(), frame.size() * share),
                Color::NONE,
                Some(theme::GUIDE),
                0.0,
            );
        }
    }
}

struct Scene<'a> {
    canvas: &'a mut Canvas,
    tool: &'a Tool<'a>,
    sight: Sight,
    ctx: &'a EvalCtx<'a>,
}

impl Scene<'_> {
    fn draw(&mut self) {
        let session = &*self.tool.session;
        let Some(current) =
            session.selection.shot().or(shots::under(&session.sequence, session.playhead))
        else {
            return;
        };
        let near = current.saturating_sub(NEIGHBOURS)
            ..(current + NEIGHBOURS + 1).min(session.sequence.shots.len());
        // The current shot comes last, so that its handles are in front.
        for index in near.filter(|&index| index != current).chain([current]) {
            self.shot(index, index == current);
        }
        self.frustum(&self.tool.controls.view);
    }

    fn line(&mut self, from: Vec3, to: Vec3, width: f32, ink: Color) {
        if let Some([from, to]) = self.sight.project_line(from, to) {
            self.canvas.stroke(from, to, width, ink);
        }
    }

    fn path(&mut self, point: impl Fn(f32) -> Vec3, width: f32, ink: Color) {
        (0..=PATH_STEPS).map(|step| point(step as f32 / PATH_STEPS as f32)).reduce(|from, to| {
            self.line(from, to, width, ink);
            to
        });
    }

    fn shot(&mut self, index: usize, is_current: bool) {
        let (session, ctx) = (&*self.tool.session, self.ctx);
        let shot = &session.sequence.shots[index];
        let (width, ink) = if is_current {
            (2.5, theme::ACCENT)
        } else {
            (1.5, theme::CAMERA_KEY.with_alpha(0.6))
        };
        if !matches!(shot.rig, Rig::Held { .. }) {
            self.path(
                |share| {
                    session
                        .baked()
                        .steady_view(index, shot.start + shot.duration * share, ctx)
                        .unwrap_or_default()
                        .position
                },
                width,
                ink,
            );
        }
        let handles =
            grips::handles(&session.sequence, index, session.playhead, session.baked(), ctx);
        for handle in handles.into_iter().filter(|handle| {
            is_current || matches!(handle.grip, Grip::Key(_) | Grip::RailPoint(_) | Grip::OnOrbit)
        }) {
            if is_current {
                self.tie(
                    &handle,
                    ctx.rig_space(shot.mount.as_deref()).unwrap_or_default().rotation * Vec3::Y,
                );
            }
            self.handle(handle, ink);
        }
    }

    /// The lines that say where in space a handle is.
    fn tie(&mut self, handle: &Handle, up: Vec3) {
        match handle.grip {
            Grip::Ring => self.path(
                |share| {
                    handle.from + Quat::from_axis_angle(up, TAU * share) * (handle.at - handle.from)
                },
                1.0,
                theme::ACCENT.with_alpha(0.6),
            ),
            Grip::Key(_) | Grip::RailPoint(_) | Grip::OnOrbit => {
                self.line(handle.at, handle.at.with_y(0.0), 1.0, theme::GUIDE)
            }
            Grip::KeyAim(_) | Grip::Aim | Grip::Centre => {
                self.line(handle.from, handle.at, 1.0, theme::LENS_KEY.with_alpha(0.7))
            }
        }
    }

    fn handle(&mut self, handle: Handle, ink: Color) {
        let Some(at) = self.sight.project(handle.at) else { return };
        let (icon, ink) = match handle.grip {
            Grip::Key(_) => (Icon::Diamond, ink),
            Grip::RailPoint(_) | Grip::OnOrbit => (Icon::Dot, ink),
            Grip::Ring => (Icon::Ring, ink),
            Grip::KeyAim(_) | Grip::Aim | Grip::Centre => (Icon::Aim, theme::LENS_KEY),
        };
        let is_hovered = matches!(self.tool.ui.hover, Some((_, Target::Grip(other))) if (other.shot, other.grip) == (handle.shot, handle.grip));
        let area = Rect::from_center_size(at.round(), Vec2::splat(18.0));
        // A dark rim keeps it clear against any scene.
        self.canvas.glyph(area.inflate(2.0), icon, theme::SHADE);
        self.canvas.glyph(area, icon, if is_hovered { Color::WHITE } else { ink });
        self.canvas.hit(area, Target::Grip(handle));
    }

    /// The sequence's camera at the playhead, at the same size however far away it is.
    fn frustum(&mut self, view: &CameraSnapshot) {
        let depth = view.position.distance(self.sight.view.position) * 0.09;
        let half = ops::tan(view.fov_y / 2.0).min(1.0)
            * Vec2::new(self.sight.rect.width() / self.sight.rect.height(), 1.0);
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|side| {
            view.position + view.rotation * (Vec2::from(side) * half).extend(-1.0) * depth
        });
        for (index, corner) in corners.into_iter().enumerate() {
            self.line(view.position, corner, 1.2, Color::WHITE);
            self.line(corner, corners[(index + 1) % 4], 1.2, Color::WHITE);
        }
    }
}
