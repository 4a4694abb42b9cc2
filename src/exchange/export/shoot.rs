//! Stepping through a sequence, and taking its frames.

use std::{collections::BTreeMap, sync::mpsc, time::Duration};

use bevy::{
    camera::{ImageRenderTarget, RenderTarget},
    diagnostic::FrameCount,
    platform::{cell::SyncCell, time::Instant},
    post_process::dof::DepthOfField,
    prelude::*,
    render::{
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
};

use super::{
    ExportError, ExportSettings,
    encode::Encoder,
    plan::Plan,
    scene::{Recording, Sampled},
};
use crate::{
    camera::{CameraHandoff, is_2d, remembers_frames},
    exchange::pipelines::Pipelines,
    playback::{
        Moment,
        screen::{Tool, ToolView},
    },
};

/// Frames in a row in which nothing may load or compile before the first is taken.
const QUIET_FRAMES: u32 = 8;
/// Real time after which a scene that never settles is filmed as it is.
const LONGEST_WARM_UP: Duration = Duration::from_secs(120);
/// Frames after which things that keep appearing are no longer taken for loading.
const RESTLESS_FRAMES: u32 = 60;
/// Frames that are rendered before one that is taken, for motion blur and occlusion culling.
const RUN_UP: u32 = 3;
/// Seconds that a storyboard steps by between its pictures. Bevy's clock allows a little more.
const STRIDE: f64 = 0.2;
/// Frames after which a picture that has not come back never will.
const PATIENCE: u32 = 2000;
/// How long a frame waits for the encoder: at first, and once that has stalled.
const ENCODER_PATIENCE: [Duration; 2] = [Duration::from_millis(500), Duration::from_millis(10)];
/// The height in pixels that sizes of text and blur are written for.
const REFERENCE_HEIGHT: f32 = 720.0;

enum Step {
    WarmingUp {
        frames: u32,
        quiet: u32,
        census: usize,
    },
    At(u32),
    /// Every frame has been rendered, and some are still on their way.
    Wrapped,
}

pub(super) struct Shoot {
    pub plan: Plan,
    pub encoder: Encoder,
    pub picture: Handle<Image>,
    view: ToolView,
    sends_markers: bool,
    /// The camera whose limit on depth of field's blur is scaled to the export's size, and its own limit.
    blur_limit: Option<(Entity, f32)>,
    step: Step,
    /// How many frames the last step covered.
    stride: u32,
    began: Instant,
    /// How many frames have been asked of the renderer, and how many passed to the encoder.
    asked: u32,
    passed: u32,
    waited: u32,
    /// They come back frames later, and in any order.
    arrivals: (mpsc::Sender<(u32, Vec<u8>)>, SyncCell<mpsc::Receiver<(u32, Vec<u8>)>>),
    early: BTreeMap<u32, Vec<u8>>,
    /// Whether the world stands still on its frame, until the encoder catches up.
    is_waiting: bool,
    /// For a scene, what has been recorded so far.
    recording: Option<Recording>,
    /// The camera of this frame, and whether the playhead jumped to it.
    camera: Option<Entity>,
    has_jumped: bool,
    last_cut: Option<usize>,
    refusal: Option<ExportError>,
}

impl Shoot {
    pub fn begin(
        world: &mut World,
        handoff: &mut CameraHandoff,
        plan: Plan,
        encoder: Encoder,
        settings: &ExportSettings,
    ) -> Self {
        let image = Image::new_target_texture(
            plan.size.x,
            plan.size.y,
            TextureFormat::Rgba8UnormSrgb,
            None,
        );
        handoff.is_clean = true;
        world.get_resource::<Pipelines>().into_iter().for_each(|it| it.set_strict(true));
        let (sender, receiver) = mpsc::channel();
        Self {
            view: ToolView::open(
                world,
                handoff,
                Tool::Export,
                None,
                plan.timeline.clone(),
                settings.options.clone(),
            ),
            picture: world.get_resource_or_init::<Assets<Image>>().add(image),
            recording: plan.format.is_scene().then(default),
            plan,
            encoder,
            sends_markers: settings.sends_markers,
            blur_limit: None,
            step: Step::WarmingUp { frames: 0, quiet: 0, census: 0 },
            stride: 1,
            began: Instant::now(),
            asked: 0,
            passed: 0,
            waited: 0,
            arrivals: (sender, SyncCell::new(receiver)),
            early: default(),
            is_waiting: false,
            camera: None,
            has_jumped: false,
            last_cut: None,
            refusal: None,
        }
    }

    /// Moves on to the next frame, and gives the time that the world is to be stepped by.
    pub fn advance(&mut self, world: &mut World) -> Duration {
        let at = |frame: u32| Duration::from_secs_f64(f64::from(frame) / self.plan.fps);
        if self.is_waiting {
            // Bevy's jitter and noise go by this count.
            world
                .get_resource_mut::<FrameCount>()
                .into_iter()
                .for_each(|mut count| count.0 = count.0.wrapping_sub(1));
            return Duration::ZERO;
        }
        self.step = match self.step {
            Step::WarmingUp { quiet, .. }
                if quiet >= QUIET_FRAMES || self.began.elapsed() >= LONGEST_WARM_UP =>
            {
                // Bevy's jitter and noise go by this count, which the warm-up has left at no certain number.
                if let Some(mut count) = world.get_resource_mut::<FrameCount>() {
                    count.0 = count.0.checked_next_multiple_of(1 << 12).unwrap_or(0);
                }
                Step::At(0)
            }
            Step::WarmingUp { frames, quiet, census } => {
                let now = world.entity_count() as usize
                    + world.resource::<Assets<Image>>().len()
                    + world.get_resource::<Assets<Mesh>>().map_or(0, Assets::len);
                let is_busy =
                    world.get_resource::<Pipelines>().is_some_and(Pipelines::are_compiling)
                        || super::loading::is_loading(world);
                let is_quiet = !is_busy && (now == census || frames >= RESTLESS_FRAMES);
                Step::WarmingUp {
                    frames: if is_busy { 0 } else { frames + 1 },
                    quiet: if is_quiet { quiet + 1 } else { 0 },
                    census: now,
                }
            }
            Step::At(frame) if frame + 1 < self.plan.frames.end => {
                // An update of the whole game for each frame that nobody sees would be most of a storyboard's time.
                let unseen = self.plan.frame(self.asked).saturating_sub(frame + RUN_UP);
                let most =
                    if self.plan.panels.is_empty() { 1 } else { (STRIDE * self.plan.fps) as u32 };
                self.stride = unseen.min(most).max(1);
                Step::At(frame + self.stride)
            }
            Step::At(_) | Step::Wrapped => Step::Wrapped,
        };
        if let Step::At(frame @ 1..) = self.step {
            at(frame) - at(frame - self.stride)
        } else {
            Duration::ZERO
        }
    }

    pub fn cue(&mut self, world: &mut World) {
        let Plan { itinerary, timeline, .. } = &self.plan;
        let (frame, is_running) = match self.step {
            Step::WarmingUp { .. } => (0, false),
            Step::At(frame) => (frame, !self.is_waiting),
            Step::Wrapped => (self.plan.frames.end - 1, false),
        };
        let (secs, before) =
            (self.plan.secs(frame), frame.checked_sub(self.stride).map(|it| self.plan.secs(it)));
        let span = itinerary.span_at(secs);
        let is_same_leg = |before: f64| {
            !is_running
                || (itinerary.span_at(before).route.id == span.route.id
                    && !itinerary.starts_anew(before, secs))
        };
        // A rate of 0 keeps the speakers silent.
        let moment = Moment {
            time: (span.time_at(secs) as f32).max(span.time),
            step: if is_running && frame > 0 {
                (f64::from(self.stride) / self.plan.fps) as f32
            } else {
                0.0
            },
            jumped: !before.is_some_and(is_same_leg),
            held_for: itinerary.held_for(secs),
            ..default()
        };
        self.has_jumped = moment.jumped;
        self.view.step_to(world, moment);
        self.view.take.set_route(world, span.route.clone());
        if is_running && self.sends_markers && secs < self.plan.stated_end {
            for marker in itinerary.markers(timeline, before, secs) {
                self.view.take.report(world, marker);
            }
        }
    }

    fn restore_blur_limit(&mut self, world: &mut World) {
        if let Some((camera, own)) = self.blur_limit.take()
            && let Some(mut blur) = world.get_mut::<DepthOfField>(camera)
        {
            blur.max_circle_of_confusion_diameter = own;
        }
    }

    pub fn film(&mut self, world: &mut World, handoff: &mut CameraHandoff) {
        let scale_factor = self.plan.size.y as f32 / REFERENCE_HEIGHT;
        let target =
            RenderTarget::Image(ImageRenderTarget { handle: self.picture.clone(), scale_factor });
        handoff.set_destination(Some(target.clone()));
        self.restore_blur_limit(world);
        self.view.film(world, handoff, |_, shot| shot.pose);
        let Some(camera) = handoff.filming() else { return };
        self.camera = Some(camera);
        if self.plan.format.is_scene() {
            let cause = "a 2D take has no 3D scene to write; export it as a video (.mp4, .webm or .gif) instead";
            self.refusal = is_2d(world, camera).then(|| ExportError::Settings(cause.into()));
            return world
                .get_mut::<Camera>(camera)
                .into_iter()
                .for_each(|mut it| it.is_active = false);
        }
        if let Some(mut blur) = world.get_mut::<DepthOfField>(camera) {
            self.blur_limit = Some((camera, blur.max_circle_of_confusion_diameter));
            blur.max_circle_of_confusion_diameter *= scale_factor;
        }

        if let (Step::At(frame), Some(picture), false) =
            (&self.step, handoff.picture(), self.is_waiting)
        {
            self.plan.soundtrack.note_places(
                world,
                self.view.take.0,
                picture,
                self.plan.secs(*frame),
            );
        }

        let wanted = self.plan.frame(self.asked);
        let needs_picture = match self.step {
            Step::WarmingUp { .. } => true,
            Step::At(frame) => frame + RUN_UP >= wanted || remembers_frames(world, camera),
            Step::Wrapped => false,
        };
        if let Some(mut camera) = world.get_mut::<Camera>(camera) {
            camera.is_active = needs_picture;
        }
        if matches!(self.step, Step::At(frame) if frame == wanted) && !self.is_waiting {
            let (index, sender) = (self.asked, self.arrivals.0.clone());
            world.spawn(Screenshot(target)).observe(move |mut captured: On<ScreenshotCaptured>| {
                // Nobody listens after a cancel.
                _ = sender.send((index, captured.image.data.take().unwrap_or_default()));
            });
            self.asked += 1;
        }
    }

    /// Notes what this frame shows, for a scene.
    pub fn record(&mut self, world: &mut World) {
        let Step::At(frame) = self.step else { return };
        let (Plan { timeline, itinerary, frames, notices, .. }, secs) =
            (&self.plan, self.plan.secs(frame));
        let Some(recording) = self.recording.as_mut().filter(|_| frame >= frames.start) else {
            return;
        };
        let Some(camera) = self.camera else {
            return error_once!("an export has no camera to record");
        };
        let span = itinerary.span_at(secs);
        let time = (span.time_at(secs) as f32).max(span.time);
        let index = timeline.cuts.at(time);
        let (cut, zero) = (timeline.cuts.all()[index], self.plan.secs(frames.start));
        let is_cut = self.last_cut.replace(index) != Some(index)
            && timeline
                .shot_of(cut)
                .blend_weight(timeline.parts[cut.part].file_time(time))
                .is_none();
        // A cut or a jump need not fall on a frame.
        let since = f64::from(time - cut.start)
            .min(secs - span.start)
            .clamp(0.0, self.plan.fps.recip() * 0.99);
        let cut = (is_cut || self.has_jumped).then_some((secs - since - zero).max(0.0) as f32);
        recording.sample(
            world,
            Sampled { secs: (secs - zero) as f32, camera, has_jumped: self.has_jumped, cut },
            timeline,
            notices,
        );
        self.passed += 1;
        self.asked = self.passed;
    }

    /// Frames that have been written, or for a scene recorded.
    pub fn done(&self) -> u32 {
        if self.plan.format.is_scene() { self.passed } else { self.encoder.done() }
    }

    /// Passes on the frames that have come back. While the encoder is behind, the world waits, which bounds the memory.
    pub fn collect(&mut self) -> Result<(), ExportError> {
        self.refusal.take().map_or(Ok(()), Err)?;
        if let Some(recording) = self.recording.take_if(|_| matches!(self.step, Step::Wrapped)) {
            self.encoder.send_scene(recording);
        }
        let patience = ENCODER_PATIENCE[usize::from(std::mem::take(&mut self.is_waiting))];
        self.early.extend(self.arrivals.1.get().try_iter());
        self.waited += u32::from(self.passed < self.asked);
        while let Some(pixels) = self.early.remove(&self.passed) {
            if pixels.len() as u64 != 4 * self.plan.size.as_u64vec2().element_product() {
                return Err(ExportError::NoFrames);
            }
            if let Err(pixels) = self.encoder.send(pixels, patience) {
                self.early.insert(self.passed, pixels);
                (self.is_waiting, self.waited) = (true, 0);
                break;
            }
            (self.passed, self.waited) = (self.passed + 1, 0);
        }
        if matches!(self.step, Step::Wrapped) {
            // With nothing left to render, the app would spin and starve the encoder.
            std::thread::sleep(Duration::from_millis(5));
        }
        if self.waited > PATIENCE { Err(ExportError::NoFrames) } else { Ok(()) }
    }

    /// Puts back all that the sequence moved, and the cameras.
    pub fn end(mut self, world: &mut World) {
        self.restore_blur_limit(world);
        self.view.close(world);
        world.get_resource::<Pipelines>().into_iter().for_each(|it| it.set_strict(false));
    }
}
