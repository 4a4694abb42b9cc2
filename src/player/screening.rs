//! Putting one moment of a sequence on screen. Playback and the editor's preview both go this way.

use std::{cell::RefCell, sync::Arc};

use bevy::prelude::*;

use super::{
    ActiveActorCues, ActiveTexts, Ending, Leaves, Performance, PlayOptions, SequenceCut, Timeline,
    ViewerSettings, viewer::adapt_texts,
};
use crate::{
    binding::{Bindings, rotation_of, world_pose},
    camera::letterbox::{Framing, LetterboxSettings},
    camera::{Stage, VirtualViews},
    eval::{CameraPose, CameraSnapshot, CompiledSequence, EvalCtx, ShotInputs},
    lend::{Lendable, lend},
    sequence::MotionBlurSpec,
};

/// Where the playhead is in this frame, and how it got there.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    /// Seconds on the sequence's clock.
    pub time: f32,
    /// Seconds that it moved, in either direction.
    pub step: f32,
    /// Whether it got here by a seek or a wrap.
    pub jumped: bool,
    /// Whether that wrap was a wait going round.
    pub repeated: bool,
    /// Seconds of the sequence for each second of real time: 0 in a pause or a scrub.
    pub rate: f32,
    /// Seconds of this frame that a wait kept it from gaining.
    pub held: f32,
}

pub(crate) struct Screening {
    pub sequence: Arc<CompiledSequence>,
    /// The camera for shots that name none.
    pub anchor: Entity,
    /// The letterbox that wins over the sequence's own.
    pub letterbox: Option<f32>,
    /// The last view of the shot alone, before shake and blending.
    pub steady: CameraSnapshot,
    /// The space that the shot's keys are in, if that is not the world.
    pub rig_space: Option<Isometry3d>,
    id: u64,
    /// The entity that the sequence is placed at, and its pose at the start.
    origin: Option<(Entity, Isometry3d)>,
    pub last_origin: Option<Isometry3d>,
    /// The picture that the first shot blends from.
    live: CameraPose,
    blends_from_live: bool,
    last_shot: Option<usize>,
    aim: Option<Quat>,
    outgoing_aim: Option<Quat>,
    unknown_cameras: Vec<String>,
}

impl Screening {
    /// Begins from the picture on screen. The stage must be held.
    pub fn new(
        world: &mut World,
        stage: &Stage,
        sequence: Arc<CompiledSequence>,
        anchor: Entity,
        options: &PlayOptions,
        last_origin: Option<Isometry3d>,
    ) -> Self {
        lend(world, |world, bindings: &mut Bindings| {
            bindings.clear();
            options.cast.iter().for_each(|(name, entity)| bindings.cast(world, name, *entity));
        });
        let origin = options
            .origin
            .and_then(|entity| Some((entity, world_pose(world, entity).or(last_origin)?)));
        world.resource_mut::<Timeline>().started += 1;
        let mut screening = Self {
            sequence: sequence.clone(),
            anchor,
            letterbox: options.letterbox,
            rig_space: None,
            id: world.resource::<Timeline>().started,
            origin,
            last_origin: origin.map(|(_, pose)| pose),
            steady: default(),
            live: stage.on_screen(world, anchor),
            blends_from_live: stage.picture().is_some()
                || stage.gameplay().is_none()
                || stage.can_blend_with_gameplay(world),
            last_shot: None,
            aim: None,
            outgoing_aim: None,
            unknown_cameras: Vec::new(),
        };
        screening.replace_sequence(world, sequence);
        screening
    }

    /// Goes on with a new version of the sequence.
    pub fn replace_sequence(&mut self, world: &mut World, sequence: Arc<CompiledSequence>) {
        lend(world, |world, bindings: &mut Bindings| {
            bindings.bind(
                world,
                sequence.entity_names().into_iter().chain(sequence.cameras().flatten()),
            );
        });
        self.sequence = sequence;
    }

    pub fn framing(&self, world: &World) -> Framing {
        let anchors =
            || world.get::<LetterboxSettings>(self.anchor).map(|settings| settings.aspect);
        Framing::new(self.letterbox.or(self.sequence.aspect()).or_else(anchors))
    }

    fn performance(&self, moment: Moment) -> Performance {
        Performance { id: self.id, sequence: self.sequence.clone(), origin: self.origin, moment }
    }

    /// Publishes the texts and cues of `moment`, and tells the tracks of it.
    pub fn cue(&self, world: &mut World, moment: Moment) {
        lend(world, |world, bindings: &mut Bindings| {
            publish_clips(world, bindings, &self.sequence, moment.time)
        });
        world.resource_mut::<Timeline>().current = Some(self.performance(moment));
    }

    /// Films `moment`.
    pub fn present(&mut self, world: &mut World, stage: &mut Stage, moment: Moment) {
        let (pose, is_cut) = self.compose(world, stage, moment);
        stage.show(world, &pose, self.framing(world), is_cut);
    }

    /// All of [`Self::present`] but showing the pose. Also says whether the picture jumps.
    pub fn compose(
        &mut self,
        world: &mut World,
        stage: &mut Stage,
        moment: Moment,
    ) -> (CameraPose, bool) {
        let sequence = self.sequence.clone();
        let shot = sequence.shot_index(moment.time);
        let before = shot.checked_sub(1).filter(|_| sequence.blends_into(shot));
        let [virtual_view, outgoing_view] = [Some(shot), before]
            .map(|shot| self.virtual_view(world, stage, sequence.camera_of(shot?)?));
        let changed_camera = self.choose_camera(world, stage, shot, virtual_view.is_some());
        let is_cut = self.enter_shot(shot, moment.jumped);

        let outgoing_camera = before.map(|before| sequence.camera_of(before)).and_then(|name| {
            name.map_or(Some(self.anchor), |name| find_camera(world, stage, name))
        });
        let own_view = |camera: Option<Entity>| stage.own_view(world, camera.or(stage.filming())?);
        let outgoing = ShotInputs {
            prev_rot: self.outgoing_aim,
            lens: outgoing_view.map(|view| view.lens()),
            held: outgoing_view
                .map(|view| view.snapshot())
                .or_else(|| own_view(Some(outgoing_camera?)))
                .or_else(|| own_view(None)),
        };
        let held = virtual_view.map(|view| view.snapshot()).or_else(|| own_view(None));
        let own_lens = stage.own_lens(world);

        let motion = ViewerSettings::of(world).motion;
        self.last_origin =
            self.origin.and_then(|(entity, _)| world_pose(world, entity)).or(self.last_origin);

        let mut sample = lend(world, |world, bindings: &mut Bindings| {
            let bindings = RefCell::new(bindings);
            let find = |name: &str| bindings.borrow_mut().transform(world, name);
            let ctx = EvalCtx {
                live: &self.live.snapshot(),
                // A step of 0 would snap a damped aim to its target, and a pause must hold it.
                dt: moment.step.max(f32::MIN_POSITIVE),
                prev_rot: self.aim,
                resolve_entity: &|name| Some(find(name)?.translation()),
                resolve_rotation: &|name| find(name).map(rotation_of),
                origin: self.last_origin,
                shake: motion,
                held,
                live_lens: self.live.lens(),
                own_lens,
            };
            self.rig_space = ctx.rig_space(sequence.mount_of(shot));
            sequence.sample(
                moment.time,
                &ctx,
                &ShotInputs { lens: virtual_view.map(|view| view.lens()), ..ctx.shot_inputs() },
                Some(&outgoing).filter(|_| shot > 0 || self.blends_from_live),
            )
        });

        if motion < 1.0 {
            let blur = sample.pose.motion_blur.or(own_lens.motion_blur);
            sample.pose.motion_blur = blur
                .map(|blur| MotionBlurSpec { shutter_angle: blur.shutter_angle * motion, ..blur });
        }
        (self.aim, self.outgoing_aim) = (Some(sample.steady.rotation), sample.outgoing_aim);
        self.steady = sample.steady;
        (sample.pose, is_cut || changed_camera)
    }

    /// The view of the virtual camera called `name`, unless a cine camera is called that too.
    fn virtual_view(&self, world: &mut World, stage: &mut Stage, name: &str) -> Option<CameraPose> {
        let VirtualViews(view_of) =
            *world.get_resource().filter(|_| find_camera(world, stage, name).is_none())?;
        let camera = lend(world, |world, bindings: &mut Bindings| bindings.entity(world, name))?;
        // Not the anchor, whose lens is the take's by now.
        view_of(world, camera, stage.gameplay().unwrap_or(self.anchor))
    }

    /// Cuts to the camera that `shot` asks for, and says whether that is a change.
    fn choose_camera(
        &mut self,
        world: &mut World,
        stage: &mut Stage,
        shot: usize,
        is_virtual: bool,
    ) -> bool {
        let previous = stage.filming().unwrap_or(self.anchor);
        let camera = match self.sequence.camera_of(shot).filter(|_| !is_virtual) {
            None => self.anchor,
            Some(name) => find_camera(world, stage, name).unwrap_or_else(|| {
                if !self.unknown_cameras.iter().any(|unknown| unknown == name) {
                    warn!(
                        "no CineCamera is named {name:?}, so shots[{shot}] keeps the current camera"
                    );
                    self.unknown_cameras.push(name.to_owned());
                }
                if Stage::can_film(world, previous) { previous } else { self.anchor }
            }),
        };
        if camera != previous {
            world.write_message(SequenceCut { from: previous, to: camera, shot });
        }
        stage.cut_to(world, camera)
    }

    /// Carries damping over a blend and forgets it at a cut. Says whether this frame is a cut.
    fn enter_shot(&mut self, shot: usize, jumped: bool) -> bool {
        let blends = |into: usize| self.sequence.blends_into(into);
        let (aims, is_cut) = match self.last_shot.replace(shot).filter(|_| !jumped) {
            Some(last) if last == shot => ((self.aim, self.outgoing_aim), false),
            Some(last) if last + 1 == shot && blends(shot) => ((None, self.aim), false),
            Some(last) if last == shot + 1 && blends(last) => ((self.outgoing_aim, None), false),
            _ => ((None, None), true),
        };
        (self.aim, self.outgoing_aim) = aims;
        is_cut
    }

    /// Empties what was published, and tells the tracks that it ended at `time`.
    pub fn end(&self, world: &mut World, time: f32, leaves: Leaves) {
        let entities = lend(world, |world, bindings: &mut Bindings| {
            self.sequence
                .tracks()
                .iter()
                .map(|track| bindings.entity(world, track.entity_name()?))
                .collect()
        });
        let performance = self.performance(Moment { time, jumped: true, ..default() });
        let mut timeline = world.resource_mut::<Timeline>();
        timeline.current = None;
        timeline.endings.push(Ending { performance, entities, leaves });
        world.resource_mut::<ActiveTexts>().blocks.clear();
        world.resource_mut::<ActiveActorCues>().cues.clear();
        lend(world, |_, bindings: &mut Bindings| bindings.clear());
    }
}

/// The cine camera that was cast as `name`, or that carries it.
fn find_camera(world: &World, stage: &mut Stage, name: &str) -> Option<Entity> {
    let cast = world.resource::<Lendable<Bindings>>().cast_as(name);
    cast.filter(|&camera| Stage::can_film(world, camera)).or_else(|| stage.named(world, name))
}

fn publish_clips(world: &mut World, bindings: &mut Bindings, sequence: &CompiledSequence, t: f32) {
    let mut texts = std::mem::take(&mut world.resource_mut::<ActiveTexts>().blocks);
    sequence.active_texts_into(t, &mut texts);
    adapt_texts(world, &mut texts);
    world.resource_mut::<ActiveTexts>().blocks = texts;

    let mut cues = std::mem::take(&mut world.resource_mut::<ActiveActorCues>().cues);
    sequence.active_actor_cues_into(t, &mut cues);
    for cue in &mut cues {
        cue.entity = cue.target.entity_name().and_then(|name| bindings.entity(world, name));
    }
    world.resource_mut::<ActiveActorCues>().cues = cues;
    bindings.watch_for_renames(world);
}
