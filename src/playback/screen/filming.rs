//! Putting one moment of a take on screen. Playback, the editor's preview and an export all go this way.

use std::cell::RefCell;

use bevy::prelude::*;

use super::{SequenceCut, dissolve, tool::Composed};
use crate::{
    base::{hierarchy::rotation_of, warnings::Warnings},
    camera::{
        CameraHandoff, ScreenDissolve, ViewerSettings, VirtualShot, VirtualViews, is_2d,
        letterbox::{Framing, LetterboxSettings},
    },
    playback::{Moment, PlayOptions, TakeTimeline, improvised::Guest, names::Bindings},
    sequence::{
        MotionBlurSpec, SequenceAsset,
        eval::{
            CameraPose, CameraSnapshot, EvalCtx, LensState, ShotInputs, blend_about,
            blend_from_live,
        },
    },
    timeline::{Cut, RoleId, Route, Timeline},
};

/// What the picture depends on besides the playhead and the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CameraMemory {
    /// The picture that the first shot blends from.
    pub live: CameraPose,
    pub blends_from_live: bool,
    pub last_cut: Option<usize>,
    /// Where a damped look has got to, and that of the shot being blended from.
    pub aim: Option<Quat>,
    pub outgoing_aim: Option<Quat>,
}

#[derive(Clone, Copy)]
pub(crate) struct Filming {
    pub take: Entity,
    pub(super) sequence: AssetId<SequenceAsset>,
    /// The camera for shots that name none.
    pub(super) anchor: Entity,
    /// The letterbox that wins over the sequence's own.
    pub(super) letterbox: Option<f32>,
    /// The crop of the last frame.
    pub(super) framing: Framing,
    pub memory: CameraMemory,
    /// What the shots last showed, wherever a tool has put the camera since.
    pub view: CameraSnapshot,
    /// Whether the memory is a saved game's, which the jump of the first frame must not wipe.
    pub(super) is_resumed: bool,
    /// Whether the last frame showed the shots of a guest.
    pub(super) is_lent: bool,
}

/// What a shot gets from its camera: the view for a held rig, and a virtual camera's lens.
struct Source {
    held: Option<CameraSnapshot>,
    lens: Option<LensState>,
}

/// What one frame is composed from.
struct Scene<'a> {
    world: &'a mut World,
    handoff: &'a mut CameraHandoff,
    timeline: &'a Timeline,
    bindings: &'a mut Bindings,
    moment: Moment,
}

impl Filming {
    /// A camera for the shots that name none: one of the game's that no shot names, or else as `options` say.
    pub(super) fn spare_camera(
        world: &mut World,
        handoff: &mut CameraHandoff,
        timeline: &Timeline,
        options: &PlayOptions,
    ) -> Entity {
        handoff.spare_camera(world, |name| timeline.cuts_to(name), options.through_gameplay_camera)
    }

    /// Begins from the picture on screen. The cameras must be held.
    pub(super) fn new(
        world: &World,
        handoff: &CameraHandoff,
        take: Entity,
        timeline: &Timeline,
        anchor: Entity,
        options: &PlayOptions,
    ) -> Self {
        let memory = CameraMemory {
            live: handoff.on_screen(world, anchor),
            blends_from_live: handoff.picture().is_some()
                || handoff.gameplay().is_none()
                || handoff.can_blend_with_gameplay(world, anchor),
            last_cut: None,
            aim: None,
            outgoing_aim: None,
        };
        let (sequence, letterbox) = (timeline.file().handle.id(), options.letterbox);
        let mut filming = Self {
            take,
            sequence,
            anchor,
            letterbox,
            framing: default(),
            memory,
            view: memory.live.snapshot(),
            is_resumed: false,
            is_lent: false,
        };
        filming.crop(world, timeline, timeline.cuts.all()[0]);
        filming
    }

    /// Width over height of the last frame's letterbox.
    #[cfg_attr(not(feature = "export"), allow(dead_code))]
    pub fn aspect(&self) -> Option<f32> {
        self.framing.aspect
    }

    fn crop(&mut self, world: &World, timeline: &Timeline, cut: Cut) {
        let anchors =
            || world.get::<LetterboxSettings>(self.anchor).map(|settings| settings.aspect);
        self.framing = Framing::new(self.letterbox.or(timeline.aspect_of(cut)).or_else(anchors));
    }

    /// Films the take's moment.
    pub(super) fn present(&mut self, world: &mut World, handoff: &mut CameraHandoff) {
        if let Some((composed, is_cut)) = self.compose(world, handoff) {
            handoff.show(world, &composed.pose, self.framing, is_cut);
        }
    }

    /// All of [`Self::present`] but showing the pose. Also says whether the picture jumps.
    pub(super) fn compose(
        &mut self,
        world: &mut World,
        handoff: &mut CameraHandoff,
    ) -> Option<(Composed, bool)> {
        let filmed = Guest::filmed(world, self.take);
        if std::mem::replace(&mut self.is_lent, filmed != self.take) != self.is_lent {
            self.memory.last_cut = None;
        }
        let (timeline, moment) = (world.get::<TakeTimeline>(filmed)?.clone(), *world.get(filmed)?);
        Bindings::of(world, filmed, |world, bindings| {
            self.compose_scene(&mut Scene { world, handoff, timeline: &timeline, bindings, moment })
        })
    }

    /// The view of the take's moment, which is not put on screen.
    pub(super) fn unseen_view(
        &self,
        world: &mut World,
        handoff: &mut CameraHandoff,
    ) -> Option<Composed> {
        let (timeline, moment) =
            (world.get::<TakeTimeline>(self.take)?.clone(), *world.get::<Moment>(self.take)?);
        let (cut, live) =
            (timeline.cuts.all()[timeline.cuts.at(moment.time)], self.memory.live.snapshot());
        Bindings::of(world, self.take, |world, bindings| {
            let mut scene = Scene { world, handoff, timeline: &timeline, bindings, moment };
            scene.sample_off_screen(cut, self.anchor, &EvalCtx::still(&live), None)
        })
    }

    fn compose_scene(&mut self, scene: &mut Scene) -> (Composed, bool) {
        let (timeline, moment) = (scene.timeline, scene.moment);
        let index = timeline.cuts.at(moment.time);
        let cut = timeline.cuts.all()[index];
        let weight =
            timeline.shot_of(cut).blend_weight(timeline.parts[cut.part].file_time(moment.time));
        let before =
            index.checked_sub(1).filter(|_| weight.is_some()).map(|n| timeline.cuts.all()[n]);

        let virtual_view = scene.virtual_view(cut, self.anchor);
        let changed_camera = self.choose_camera(scene, index, virtual_view.is_some());
        let is_cut = self.enter_cut(timeline, index, moment.jumped);
        self.crop(scene.world, timeline, cut);

        let (live, own_lens) = (self.memory.live, scene.handoff.own_lens(scene.world));
        let motion = ViewerSettings::usable(scene.world.get_resource()).motion;
        let live_view = live.snapshot();
        let ctx = EvalCtx {
            // A step of 0 would snap a damped aim to its target, and a pause must hold it.
            dt: moment.step.max(f32::MIN_POSITIVE),
            shake: motion,
            live_lens: live.lens,
            own_lens,
            ..EvalCtx::still(&live_view)
        };
        let mut composed =
            scene.sample(cut, &ctx, scene.source(virtual_view, None), self.memory.aim);
        let outgoing_aim = self.memory.outgoing_aim.take();
        match (weight, before) {
            (Some(weight), Some(before)) => {
                let from = scene.sample_off_screen(before, self.anchor, &ctx, outgoing_aim);
                composed.pose = blend_about(
                    composed.subject.or(from.subject),
                    &from.pose,
                    &composed.pose,
                    weight,
                    &own_lens,
                );
                self.memory.outgoing_aim = Some(from.steady.rotation);
            }
            (Some(weight), None) if self.memory.blends_from_live => {
                composed.pose = blend_from_live(&composed.pose, weight, &ctx, composed.subject);
            }
            _ => {}
        }
        if motion < 1.0 {
            let blur = composed.pose.lens.motion_blur.or(own_lens.motion_blur);
            composed.pose.lens.motion_blur = blur
                .map(|blur| MotionBlurSpec { shutter_angle: blur.shutter_angle * motion, ..blur });
        }
        scene.handoff.set_subject(composed.subject);
        self.view = composed.pose.snapshot();
        self.memory.aim = Some(composed.steady.rotation);
        self.dissolve(scene, index, &ctx, is_cut);
        (composed, is_cut || changed_camera)
    }

    /// Says which other shot shows through the one at `index`.
    fn dissolve(&self, scene: &mut Scene, index: usize, ctx: &EvalCtx, is_cut: bool) {
        let (timeline, t) = (scene.timeline, scene.moment.time);
        let history = scene.world.get::<Route>(self.take).map(|route| route.until(t));
        let Some(other) = history.and_then(|it| dissolve::other_shot(timeline, it, index)) else {
            return;
        };
        let (shot, file_time) =
            (timeline.shot_of(other.cut), timeline.parts[other.cut.part].file_time(t));
        let mut pose_at = |time: f32| {
            scene.moment.time = time;
            scene.sample_off_screen(other.cut, self.anchor, ctx, None).pose
        };
        let pose = match (shot.start..shot.start + shot.duration).contains(&file_time) {
            true => pose_at(t),
            false => {
                dissolve::carried_on(pose_at(other.meeting), &pose_at(2.0 * other.meeting - t))
            }
        };
        scene.moment.time = t;
        let dissolve =
            ScreenDissolve { pose: Some(pose), opacity: other.opacity, picture: None, is_cut };
        *scene.world.resource_mut() = dissolve;
    }

    /// Cuts to the camera that the cut at `index` asks for, and says whether that is a change.
    fn choose_camera(&self, scene: &mut Scene, index: usize, is_virtual: bool) -> bool {
        let cut = scene.timeline.cuts.all()[index];
        let previous = scene.handoff.filming().unwrap_or(self.anchor);
        let camera = match scene.timeline.camera_of(cut).filter(|_| !is_virtual) {
            None => self.anchor,
            Some(role) => {
                let found = scene.find_camera(role);
                if self.memory.last_cut != Some(index) {
                    scene.warn_of_camera(role, cut, found);
                }
                let kept =
                    Some(previous).filter(|&camera| CameraHandoff::can_film(scene.world, camera));
                found.or(kept).unwrap_or(self.anchor)
            }
        };
        if camera != previous {
            scene.world.write_message(SequenceCut { from: previous, to: camera, shot: cut.shot });
        }
        scene.handoff.cut_to(scene.world, camera)
    }

    /// Carries damping over a blend and forgets it at a cut. Says whether this frame is a cut.
    fn enter_cut(&mut self, timeline: &Timeline, cut: usize, jumped: bool) -> bool {
        let blends = |into: usize| {
            timeline
                .cuts
                .all()
                .get(into)
                .is_some_and(|&cut| timeline.shot_of(cut).blend_in.is_some())
        };
        let CameraMemory { last_cut, aim, outgoing_aim, .. } = &mut self.memory;
        let is_resumed = std::mem::take(&mut self.is_resumed);
        let (aims, is_cut) = match last_cut.replace(cut).filter(|_| !jumped || is_resumed) {
            Some(last) if last == cut => ((*aim, *outgoing_aim), false),
            Some(last) if Some(last) == cut.checked_sub(1) && blends(cut) => ((None, *aim), false),
            Some(last) if last == cut + 1 && blends(last) => ((*outgoing_aim, None), false),
            _ => ((None, None), true),
        };
        (*aim, *outgoing_aim) = aims;
        is_cut || jumped
    }
}

impl Scene<'_> {
    /// The cine camera that was cast in `role`, or that carries its name, or that its path leads to.
    fn find_camera(&mut self, role: RoleId) -> Option<Entity> {
        let name = &self.timeline.roles.all[role].name;
        let films = |camera: &Entity| CameraHandoff::can_film(self.world, *camera);
        let (cast, bound) = (
            self.bindings.casting.entity(name).filter(films),
            self.bindings.entities[role].filter(films),
        );
        cast.or_else(|| self.handoff.named(self.world, name)).or(bound)
    }

    fn warn_of_camera(&mut self, role: RoleId, cut: Cut, found: Option<Entity>) {
        let (name, shot) = (&self.timeline.roles.all[role].name, cut.shot);
        let is_doubtful = self.bindings.casting.entity(name).is_none()
            && self.handoff.count_named(self.world, name) > 1;
        let (warning, outcome) = match found {
            None => (format!("no CineCamera is named {name:?}"), "keeps the current camera"),
            Some(_) if is_doubtful => {
                (format!("several CineCameras are named {name:?}"), "takes the first")
            }
            Some(_) => return,
        };
        self.world
            .resource_mut::<Warnings>()
            .say_with_hint(warning, || format!(", so shots[{shot}] {outcome}"));
    }

    /// The view of the virtual camera that `cut` names, unless a cine camera is called that too.
    fn virtual_view(&mut self, cut: Cut, anchor: Entity) -> Option<CameraPose> {
        let role = self.timeline.camera_of(cut)?;
        let VirtualViews(view_of) = *self.world.get_resource()?;
        let camera = self.bindings.entities[role].filter(|_| self.find_camera(role).is_none())?;
        // Not the anchor, whose lens is the take's by now.
        let real = self.handoff.gameplay().unwrap_or(anchor);
        let own = self.handoff.home().unwrap_or_else(|| self.handoff.on_screen(self.world, anchor));
        // Its keys count from when the sequence cut to it, however the playhead has got here.
        let cuts = &self.timeline.cuts.all()[..=self.timeline.cuts.at(cut.start)];
        let run = cuts.iter().rev().take_while(|it| self.timeline.camera_of(**it) == Some(role));
        let age = (self.moment.time - run.last().unwrap_or(&cut).start).max(0.0);
        view_of(self.world, camera, VirtualShot { real, own, age })
    }

    /// What a shot gets from the virtual camera with this `view`, or else from `camera`, or else from the filming one.
    fn source(&self, view: Option<CameraPose>, camera: Option<Entity>) -> Source {
        let own_view = |camera: Option<Entity>| self.handoff.own_view(self.world, camera?);
        let held = view.map(|view| view.snapshot()).or_else(|| own_view(camera));
        Source {
            held: held.or_else(|| own_view(self.handoff.filming())),
            lens: view.map(|view| view.lens),
        }
    }

    /// A shot whose camera need not be the one that films.
    fn sample_off_screen(
        &mut self,
        cut: Cut,
        anchor: Entity,
        ctx: &EvalCtx,
        prev_rot: Option<Quat>,
    ) -> Composed {
        let camera =
            self.timeline.camera_of(cut).map_or(Some(anchor), |role| self.find_camera(role));
        let view = self.virtual_view(cut, anchor);
        self.sample(cut, ctx, self.source(view, camera), prev_rot)
    }

    /// One shot, with no blend, with the names and the origin of its own part.
    fn sample(
        &mut self,
        cut: Cut,
        ctx: &EvalCtx,
        source: Source,
        prev_rot: Option<Quat>,
    ) -> Composed {
        let (part, shot, world) =
            (&self.timeline.parts[cut.part], self.timeline.shot_of(cut), &*self.world);
        let origin = self.bindings.space(world, part.origin);
        let bindings = RefCell::new(&mut *self.bindings);
        let find = |name: &str| bindings.borrow_mut().transform(world, *part.roles.get(name)?);
        let ctx = EvalCtx {
            resolve_entity: &|name| Some(find(name)?.translation()),
            resolve_rotation: &|name| find(name).map(rotation_of),
            origin,
            ..*ctx
        };
        let is_2d = self.handoff.filming().is_some_and(|camera| is_2d(world, camera));
        let inputs =
            ShotInputs { prev_rot, held: source.held.as_ref(), lens: source.lens.as_ref(), is_2d };
        let mut steady = CameraSnapshot::default();
        let pose = shot.sample(part.file_time(self.moment.time), &ctx, &inputs, &mut steady);
        Composed { pose, steady, subject: shot.subject(&ctx) }
    }
}
