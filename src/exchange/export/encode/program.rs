//! Running an outside program so that it can be cancelled, and cannot hang the export.

use std::{
    ffi::OsStr,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc,
    time::{Duration, Instant},
};

use super::{ExportError, Frames};

const LOG: &str = "program.log";
const POLL: Duration = Duration::from_millis(2);
/// A program that takes no frame and writes no byte for this long has hung.
const PATIENCE: Duration = Duration::from_secs(180);

/// Dropping it kills the program.
pub(super) struct Running {
    child: Child,
    folder: PathBuf,
    /// A write to a full pipe cannot be called off, so a thread of its own does that.
    input: Option<mpsc::SyncSender<Vec<u8>>>,
}

/// All that a program printed, or if it failed, its first words or how it ended.
pub(super) type Outcome = Result<Result<String, String>, ExportError>;

impl Running {
    /// Runs it in `folder`, where all that it prints is kept.
    pub fn start<'a>(
        program: &OsStr,
        arguments: impl IntoIterator<Item = &'a str>,
        folder: &Path,
    ) -> io::Result<Self> {
        let (mut command, log) = (Command::new(program), File::create(folder.join(LOG))?);
        command
            .args(arguments)
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(log.try_clone()?)
            .stderr(log);
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        let (mut child, (input, received)) = (command.spawn()?, mpsc::sync_channel::<Vec<u8>>(1));
        let pipe = child.stdin.take();
        let running = Self { child, folder: folder.into(), input: Some(input) };
        std::thread::Builder::new().spawn(move || {
            pipe.map(|mut pipe| received.iter().try_for_each(|it| pipe.write_all(&it)))
        })?;
        Ok(running)
    }

    /// Says whether it took them. If not, [`Self::finish`] says why.
    pub fn feed(&mut self, mut bytes: Vec<u8>, frames: &Frames) -> Result<bool, ExportError> {
        let began = Instant::now();
        while let Some(input) = self.input.as_ref().filter(|_| began.elapsed() < PATIENCE) {
            match input.try_send(bytes) {
                Err(mpsc::TrySendError::Full(again)) => bytes = again,
                sent => return Ok(sent.is_ok()),
            }
            frames.check()?;
            std::thread::sleep(POLL);
        }
        _ = self.child.kill();
        Ok(false)
    }

    /// Waits for it to end, and gives what it printed.
    pub fn finish(mut self, frames: &Frames) -> Outcome {
        self.input = None;
        let written = || {
            let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
            files.filter_map(|it| Some(it.metadata().ok()?.len())).sum()
        };
        let (mut size, mut since): (u64, _) = (0, Instant::now());
        let status = loop {
            frames.check()?;
            match self.child.try_wait()? {
                Some(status) => break status,
                None if since.elapsed() < PATIENCE => std::thread::sleep(POLL),
                None if std::mem::replace(&mut size, written()) != size => since = Instant::now(),
                None => return Ok(Err("it has hung".into())),
            }
        };
        let log = String::from_utf8_lossy(&fs::read(self.folder.join(LOG))?).into_owned();
        if status.success() {
            return Ok(Ok(log));
        }
        let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).take(3).collect();
        Ok(Err(if lines.is_empty() { status.to_string() } else { lines.join("; ") }))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
