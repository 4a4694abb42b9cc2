//! Running an outside program so that it can be cancelled, and cannot hang whoever waits for it.

use std::{
    ffi::{OsStr, OsString},
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc,
    time::{Duration, Instant},
};

const LOG: &str = "program.log";
const POLL: Duration = Duration::from_millis(2);
/// A program that takes no input and writes no byte for this long has hung.
const PATIENCE: Duration = Duration::from_secs(180);

/// The program that the user has `stated`, or else has named in the environment `variable`.
pub(crate) fn chosen(stated: Option<&Path>, variable: &str) -> io::Result<Option<OsString>> {
    let named = || std::env::var_os(variable).filter(|it| !it.is_empty()).map(PathBuf::from);
    Ok(match stated.map(PathBuf::from).or_else(named) {
        // It runs in another folder.
        Some(path) if path.components().count() > 1 => Some(std::path::absolute(path)?.into()),
        name => name.map(Into::into),
    })
}

/// Dropping it kills the program.
pub(crate) struct Running {
    child: Child,
    folder: PathBuf,
    /// A write to a full pipe cannot be called off, so a thread of its own does that.
    input: Option<mpsc::SyncSender<Vec<u8>>>,
}

/// All that a program printed, or if it failed, its first words or how it ended.
pub(crate) type Outcome = Result<String, String>;

impl Running {
    /// Runs it in `folder`, where all that it prints is kept.
    pub fn start<'a>(
        program: &OsStr,
        arguments: impl IntoIterator<Item = &'a str>,
        folder: &Path,
    ) -> io::Result<Self> {
        Self::of(Command::new(program).args(arguments), folder)
    }

    /// As [`Self::start`], for a command that needs more than arguments.
    pub fn of(command: &mut Command, folder: &Path) -> io::Result<Self> {
        let log = File::create(folder.join(LOG))?;
        command.current_dir(folder).stdin(Stdio::piped()).stdout(log.try_clone()?).stderr(log);
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
        }
        let (mut child, (input, received)) = (command.spawn()?, mpsc::sync_channel::<Vec<u8>>(1));
        let pipe = child.stdin.take();
        let running = Self { child, folder: folder.into(), input: Some(input) };
        std::thread::Builder::new().spawn(move || {
            pipe.map(|mut pipe| received.iter().try_for_each(|it| pipe.write_all(&it)))
        })?;
        Ok(running)
    }

    /// Says whether it took them. If not, [`Self::finish`] says why. An error of `check` calls the wait off.
    pub fn feed<E>(
        &mut self,
        mut bytes: Vec<u8>,
        check: impl Fn() -> Result<(), E>,
    ) -> Result<bool, E> {
        let began = Instant::now();
        while let Some(input) = self.input.as_ref().filter(|_| began.elapsed() < PATIENCE) {
            match input.try_send(bytes) {
                Err(mpsc::TrySendError::Full(again)) => bytes = again,
                sent => return Ok(sent.is_ok()),
            }
            check()?;
            std::thread::sleep(POLL);
        }
        _ = self.child.kill();
        Ok(false)
    }

    /// Waits for it to end, and gives what it printed.
    pub fn finish<E: From<io::Error>>(
        mut self,
        check: impl Fn() -> Result<(), E>,
    ) -> Result<Outcome, E> {
        self.input = None;
        let written = || {
            let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
            files.filter_map(|it| Some(it.metadata().ok()?.len())).sum()
        };
        let (mut size, mut since): (u64, _) = (0, Instant::now());
        let status = loop {
            check()?;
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
        // Python says what went wrong last.
        let lines = match log.contains("Traceback (most recent call last)") {
            true => Vec::from_iter(log.trim_end().lines().last()),
            false => lines,
        };
        Ok(Err(if lines.is_empty() { status.to_string() } else { lines.join("; ") }))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
