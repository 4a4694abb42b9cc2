//! Writing frames on a thread of their own, into a draft folder, so that only a whole result is ever seen.

mod destination;
mod images;
mod mix;
mod page;
mod player;
mod sheet;
mod video;

use std::{
    fs, io,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering},
        mpsc,
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};

use bevy::prelude::*;

use super::{ExportError, ExportFormat, ExportSettings, otio, plan::Plan, scene::Recording};
use destination::Destination;

/// Frames that may wait for the encoder.
const BACKLOG: usize = 4;
/// What the draft is called in its folder. No text of the user's ever reaches `ffmpeg`.
const DRAFT: &str = "draft";

#[derive(Default)]
struct Shared {
    done: AtomicU32,
    is_ready: AtomicBool,
    is_cancelled: AtomicBool,
}

/// The frames as the encoder's thread gets them: RGBA, in order.
struct Frames {
    receiver: mpsc::Receiver<Vec<u8>>,
    /// Or else all of them at once, as a scene.
    recording: mpsc::Receiver<Recording>,
    shared: Arc<Shared>,
    total: u32,
}

impl Frames {
    fn check(&self) -> Result<(), ExportError> {
        let is_cancelled = self.shared.is_cancelled.load(Ordering::Relaxed);
        if is_cancelled { Err(ExportError::Cancelled) } else { Ok(()) }
    }

    fn scene(&self) -> Result<Recording, ExportError> {
        self.shared.is_ready.store(true, Ordering::Relaxed);
        self.recording.recv().map_err(|_| ExportError::Cancelled)
    }

    /// Gives each frame to `write`, with its place among those that are written.
    fn each(
        &self,
        mut write: impl FnMut(u32, Vec<u8>) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        self.shared.is_ready.store(true, Ordering::Relaxed);
        for index in 0..self.total {
            self.check()?;
            write(index, self.receiver.recv().map_err(|_| ExportError::Cancelled)?)?;
            self.shared.done.store(index + 1, Ordering::Relaxed);
        }
        Ok(())
    }
}

/// Dropping it cancels it, and waits until the draft is gone.
pub(super) struct Encoder {
    senders: Option<(mpsc::SyncSender<Vec<u8>>, mpsc::Sender<Recording>)>,
    thread: Option<JoinHandle<Result<u32, ExportError>>>,
    shared: Arc<Shared>,
}

impl Encoder {
    pub fn start(
        plan: &Plan,
        settings: &ExportSettings,
        server: &AssetServer,
    ) -> Result<Self, ExportError> {
        let mut names = plan.frames.clone().map(images::png_name);
        let files = (plan.format == ExportFormat::Pngs)
            .then_some(&mut names as &mut dyn Iterator<Item = _>);
        let destination = Destination::prepare(&settings.path, files)?;
        let has_cut_list = settings.writes_cut_list && plan.format.is_video();
        let cut_list = has_cut_list
            .then(|| Destination::prepare(&settings.path.with_extension("otio"), None))
            .transpose()?;
        let ((pictures, receiver), (scene, recording)) =
            (mpsc::sync_channel(BACKLOG), mpsc::channel());
        let (shared, plan, server, path) =
            (Arc::<Shared>::default(), plan.clone(), server.clone(), settings.path.clone());
        let frames = Frames { receiver, recording, shared: shared.clone(), total: plan.total() };
        let thread =
            std::thread::Builder::new().name("director export".into()).spawn(move || {
                let draft = destination.folder().join(DRAFT);
                write(&plan, &frames, &draft, &path, &server)?;
                frames.check()?;
                destination.publish(&draft)?;
                if let Some(cut_list) = cut_list {
                    let draft = cut_list.folder().join(DRAFT);
                    fs::write(&draft, otio::cut_list(&plan, &path))?;
                    cut_list.publish(&draft)?;
                }
                if plan.format == ExportFormat::Pngs && plan.frames == (0..plan.length) {
                    // Those of an earlier, longer cut would be taken for this one's end.
                    _ = (plan.length..)
                        .try_for_each(|frame| fs::remove_file(path.join(images::png_name(frame))));
                }
                Ok(frames.total)
            })?;
        Ok(Self { senders: Some((pictures, scene)), thread: Some(thread), shared })
    }

    /// Whether all that it needs is there, so that the camera is worth taking. It waits for a part of a frame at most.
    pub fn wait_until_ready(&self) -> bool {
        let (began, is_ready) = (Instant::now(), || self.shared.is_ready.load(Ordering::Relaxed));
        while !is_ready() && began.elapsed() < Duration::from_millis(10) {
            std::thread::sleep(Duration::from_micros(200));
        }
        is_ready()
    }

    /// Gives the frame back if the encoder is still behind after `patience`.
    pub fn send(&mut self, mut pixels: Vec<u8>, patience: Duration) -> Result<(), Vec<u8>> {
        let began = Instant::now();
        // If it has failed, `outcome` says why.
        while let Some(Err(mpsc::TrySendError::Full(again))) =
            self.senders.as_ref().map(|it| it.0.try_send(pixels))
        {
            pixels = again;
            if began.elapsed() >= patience {
                return Err(pixels);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    pub fn send_scene(&mut self, recording: Recording) {
        if let Some((_, scenes)) = &self.senders {
            _ = scenes.send(recording);
        }
    }

    pub fn done(&self) -> u32 {
        self.shared.done.load(Ordering::Relaxed)
    }

    pub fn outcome(&mut self) -> Option<Result<u32, ExportError>> {
        self.thread.take_if(|thread| thread.is_finished()).map(join)
    }

    pub fn cancel(&mut self) -> Result<u32, ExportError> {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
        self.senders = None;
        self.thread.take().map_or(Err(ExportError::Cancelled), join)
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        _ = self.cancel();
    }
}

fn join(thread: JoinHandle<Result<u32, ExportError>>) -> Result<u32, ExportError> {
    thread.join().unwrap_or_else(|_| Err(io::Error::other("the encoder crashed").into()))
}

/// Writes the file at `draft`, which is to be the one at `path`.
fn write(
    plan: &Plan,
    frames: &Frames,
    draft: &Path,
    path: &Path,
    server: &AssetServer,
) -> Result<(), ExportError> {
    match plan.format {
        ExportFormat::Mp4 | ExportFormat::WebM => {
            video::Ffmpeg::find(plan, frames, draft.parent().unwrap_or(draft))?
                .write(plan, frames, server)
        }
        ExportFormat::Gif => images::write_gif(plan, frames, draft),
        ExportFormat::Pngs => images::write_pngs(plan, frames, draft),
        ExportFormat::Storyboard => sheet::write(plan, frames, draft),
        ExportFormat::Glb => Ok(fs::write(draft, frames.scene()?.write(plan).into_bytes()?)?),
        ExportFormat::Html => {
            let script = player::script(frames)?;
            page::write(plan, frames.scene()?, &script, server, draft)
        }
        ExportFormat::Otio => {
            let [mp4, webm] = ["mp4", "webm"].map(|extension| path.with_extension(extension));
            let video = if webm.exists() && !mp4.exists() { webm } else { mp4 };
            if !video.exists() {
                plan.notices.add(format!(
                    "it refers to {}, which has not been exported yet",
                    video.display()
                ));
            }
            Ok(fs::write(draft, otio::cut_list(plan, &video))?)
        }
    }
}
