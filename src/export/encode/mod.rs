//! Writing frames on a thread of their own, into a draft folder, so that only a whole result is ever seen.

mod images;
mod mix;
mod sheet;
mod video;

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering},
        mpsc,
    },
    thread::JoinHandle,
};

use bevy::prelude::*;
use tempfile::TempDir;

use super::{ExportError, ExportFormat, plan::Plan};

/// Frames that may wait for the encoder.
const BACKLOG: usize = 4;
/// What the draft is called in its folder. No text of the user's ever reaches `ffmpeg`.
const DRAFT: &str = "draft";

#[derive(Default)]
struct Shared {
    done: AtomicU32,
    is_cancelled: AtomicBool,
}

/// The frames as the encoder's thread gets them: RGBA, in order.
struct Frames {
    receiver: mpsc::Receiver<Vec<u8>>,
    shared: Arc<Shared>,
    total: u32,
}

impl Frames {
    fn check(&self) -> Result<(), ExportError> {
        if self.shared.is_cancelled.load(Ordering::Relaxed) {
            Err(ExportError::Cancelled)
        } else {
            Ok(())
        }
    }

    /// Gives each frame to `write`, with its place among those that are written.
    fn each(
        &self,
        mut write: impl FnMut(u32, Vec<u8>) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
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
    sender: Option<mpsc::SyncSender<Vec<u8>>>,
    thread: Option<JoinHandle<Result<u32, ExportError>>>,
    shared: Arc<Shared>,
}

impl Encoder {
    pub fn start(plan: &Plan, path: &Path, server: &AssetServer) -> Result<Self, ExportError> {
        if matches!(plan.format, ExportFormat::Mp4 | ExportFormat::WebM) {
            video::find_ffmpeg()?;
        }
        let path = std::path::absolute(path)?;
        let folder = draft_folder(&path, plan.format)?;
        let ((sender, receiver), shared) = (mpsc::sync_channel(BACKLOG), Arc::<Shared>::default());
        let (frames, plan, server) = (
            Frames { receiver, shared: shared.clone(), total: plan.total() },
            plan.clone(),
            server.clone(),
        );
        let thread =
            std::thread::Builder::new().name("director export".into()).spawn(move || {
                let draft = folder.path().join(DRAFT);
                match plan.format {
                    ExportFormat::Mp4 | ExportFormat::WebM => {
                        video::write(&plan, &frames, folder.path(), &server)
                    }
                    ExportFormat::Gif => images::write_gif(&plan, &frames, &draft),
                    ExportFormat::Pngs => images::write_pngs(&plan, &frames, &draft),
                    ExportFormat::Storyboard => sheet::write(&plan, &frames, &draft),
                }?;
                frames.check()?;
                publish(&draft, &path)?;
                if plan.format == ExportFormat::Pngs && plan.frames == (0..plan.length) {
                    // Those of an earlier, longer cut would be taken for this one's end.
                    _ = (plan.length..)
                        .try_for_each(|frame| fs::remove_file(path.join(images::png_name(frame))));
                }
                Ok(frames.total)
            })?;
        Ok(Self { sender: Some(sender), thread: Some(thread), shared })
    }

    /// Blocks while the encoder is behind.
    pub fn send(&mut self, pixels: Vec<u8>) {
        // If it has failed, `outcome` says why.
        _ = self.sender.as_ref().map(|sender| sender.send(pixels));
    }

    pub fn done(&self) -> u32 {
        self.shared.done.load(Ordering::Relaxed)
    }

    pub fn outcome(&mut self) -> Option<Result<u32, ExportError>> {
        self.thread.take_if(|thread| thread.is_finished()).map(join)
    }

    pub fn cancel(&mut self) -> Result<u32, ExportError> {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
        self.sender = None;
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

/// A hidden folder on the same disk as `path`. Making it also shows early whether that can be written.
fn draft_folder(path: &Path, format: ExportFormat) -> Result<TempDir, ExportError> {
    let nearest = path.ancestors().find(|place| place.exists()).unwrap_or(path);
    let is_replaced = nearest == path && format != ExportFormat::Pngs;
    if nearest.is_dir() == is_replaced {
        return Err(ExportError::Settings(format!(
            "{} is {}",
            nearest.display(),
            if is_replaced { "a folder" } else { "not a folder" }
        )));
    }
    let parent: PathBuf = if is_replaced { path.parent().unwrap_or(path) } else { nearest }.into();
    Ok(tempfile::Builder::new().prefix(".director-export-").tempdir_in(parent)?)
}

/// A folder that exists keeps its other files, so that several ranges can share it.
fn publish(draft: &Path, path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return fs::read_dir(draft)?.try_for_each(|entry| {
            entry.and_then(|entry| fs::rename(entry.path(), path.join(entry.file_name())))
        });
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::rename(draft, path)
}
