//! The judge's side of a cell: starts its helper, hands it runs, and collects what they print.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::inherited;
use super::input::Input;
use super::view::remove_tree;
use super::wire::{self, HELPER_NAME, Order, Report, Setup, TEMP, WORK};
use crate::model::{Error, Result, SandboxLevel, Size};
use crate::sandbox::capture::{MOST_STDERR, SuspensionDetector, Tail};
use crate::sandbox::{Caps, Facts, Lap, Laps, Output, Request, RunOutput, Stop, usage};

/// One program's confinement. It serves run after run for as long as none leaves a trace in it.
pub struct Cell {
    /// `None` only while the cell is dropped.
    helper: Option<Child>,
    socket: UnixStream,
    /// The runs' working folder, which with namespaces has no path outside the cell.
    work: Option<OwnedFd>,
    /// Without namespaces, the scratch folder on disk.
    on_disk: Option<PathBuf>,
    temp: PathBuf,
    /// The length of the files that were put in for the run.
    given: u64,
    /// Shared by all cells of one program. Those that are opened after it is set see all paths.
    names_shared_temp: Arc<AtomicBool>,
    fresh: bool,
    is_running: bool,
    buffer: Box<[u8]>,
}

/// A helper that waits for its set-up, and ends if the socket is closed instead.
pub(super) struct HelperProcess {
    process: Child,
    socket: UnixStream,
}

/// The path of the running binary. It stays valid while a newer judge is installed over it.
pub fn judge_binary() -> PathBuf {
    "/proc/self/exe".into()
}

pub(super) fn broken(error: impl Into<io::Error>) -> Error {
    Error::machine(format!("the sandbox failed: {}", error.into()))
}

/// Waits until one of `watched` is ready, or for `patience`.
pub(super) fn wait_for(watched: &mut [PollFd], patience: Duration) -> Result<()> {
    let patience = Timespec {
        tv_sec: patience.as_secs() as i64,
        tv_nsec: patience.subsec_nanos().into(),
    };
    rustix::io::retry_on_intr(|| poll(watched, Some(&patience)))
        .map(drop)
        .map_err(broken)
}

impl HelperProcess {
    pub fn start() -> Result<Self> {
        let (socket, theirs) = UnixStream::pair().map_err(broken)?;
        // In a group of its own, Ctrl-C does not reach the helper: it sees the socket close, and
        // ends its run.
        let process = Command::new(judge_binary())
            .arg0(HELPER_NAME)
            .env_clear()
            .current_dir("/")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(broken)?;
        Ok(Self { process, socket })
    }
}

impl Cell {
    pub(super) fn open(
        helper: HelperProcess,
        setup: &Setup,
        temp: &Path,
        names_shared_temp: Arc<AtomicBool>,
    ) -> Result<Self> {
        let mut cell = Self {
            helper: Some(helper.process),
            socket: helper.socket,
            work: None,
            on_disk: (setup.level != SandboxLevel::Namespaces).then(|| setup.folder.clone().into()),
            temp: temp.to_owned(),
            given: 0,
            names_shared_temp,
            fresh: true,
            is_running: false,
            buffer: vec![0; 1 << 16].into(),
        };
        wire::send(&cell.socket, setup, &[]).map_err(broken)?;
        match wire::receive(&cell.socket).map_err(broken)? {
            (Report::Failed(why), _) => return Err(Error::machine(why)),
            (_, mut descriptors) => cell.work = descriptors.pop(),
        }
        Ok(cell)
    }

    /// Whether a further run would find nothing of an earlier one.
    pub fn is_fresh(&self) -> bool {
        self.fresh
    }

    /// The working folder, to put files in before a run or to take them from after it. No process
    /// of the run is left by then, but whatever it made is untrusted: open regular files only, and
    /// follow no link.
    pub fn work_folder(&mut self) -> PathBuf {
        self.fresh = false;
        let descriptor = self.work.as_ref().map_or(-1, AsRawFd::as_raw_fd);
        PathBuf::from(format!("/proc/self/fd/{descriptor}/."))
    }

    /// The working folder's path as a run sees it.
    pub fn work_folder_inside(&self) -> PathBuf {
        self.on_disk.as_deref().unwrap_or(Path::new("/")).join(WORK)
    }

    pub fn temp_folder_inside(&self) -> PathBuf {
        self.work_folder_inside().with_file_name(TEMP)
    }

    /// Notes a file that was put in, so that it does not count as written by the run.
    pub(in crate::sandbox) fn note_given(&mut self, length: u64) {
        self.given += length;
    }

    /// Starts a run with this standard input, output and error. `report` then tells how it goes.
    pub(super) fn start(&mut self, request: &Request, streams: [OwnedFd; 3]) -> Result<()> {
        self.is_running = true;
        let descriptors = streams.each_ref().map(AsFd::as_fd);
        wire::send(&self.socket, &Order::Run(request.clone()), &descriptors).map_err(broken)
    }

    pub(super) fn order(&self, order: &Order) -> Result<()> {
        wire::send(&self.socket, order, &[]).map_err(broken)
    }

    /// A descriptor that is readable when `report` has something to tell.
    pub(super) fn reports(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub(super) fn report(&mut self) -> Result<Report> {
        let was_fresh = std::mem::take(&mut self.fresh);
        match wire::receive(&self.socket).map_err(broken)?.0 {
            Report::Failed(why) => Err(Error::machine(why)),
            Report::Ended(mut facts) => {
                self.is_running = false;
                usage::count_run(facts.cpu);
                self.fresh = was_fresh && !facts.used_scratch && facts.stop.is_none();
                self.names_shared_temp
                    .fetch_or(facts.stop == Some(Stop::Restart), Ordering::Relaxed);
                facts.written = facts.written.saturating_sub(self.given);
                Ok(Report::Ended(facts))
            }
            report @ Report::Turn { .. } => {
                self.fresh = was_fresh;
                Ok(report)
            }
            report => Ok(report),
        }
    }

    /// Runs to the end, stopping the program once it has printed more than `most_output`.
    pub fn run(
        &mut self,
        request: &Request,
        input: &Input,
        most_output: Size,
    ) -> Result<RunOutput> {
        self.run_in_laps(request, input, most_output, None)
            .map(|(output, _)| output)
    }

    /// The same, with the start of each lap. Those that were asked for as the run ended are missing.
    pub fn run_in_laps(
        &mut self,
        request: &Request,
        input: &Input,
        most_output: Size,
        laps: Option<Laps>,
    ) -> Result<(RunOutput, Vec<Lap>)> {
        let mut suspension = SuspensionDetector::start();
        let (stdout, their_stdout) = io::pipe().map_err(broken)?;
        let (stderr, their_stderr) = io::pipe().map_err(broken)?;
        let stdin = input.descriptor().map_err(broken)?;
        // While these are open, the run's exit does not wake this thread before its report does.
        let _held = [their_stdout.try_clone(), their_stderr.try_clone()];
        self.start(request, [stdin, their_stdout.into(), their_stderr.into()])?;
        let output = self.collect(
            [Some(stdout), Some(stderr)],
            [most_output, MOST_STDERR],
            &mut suspension,
            laps,
        );
        self.fresh &= output.is_ok();
        let (output, begun) = output?;
        self.check_machine(&request.caps, &output.facts, &output.stderr)?;
        // The JVM says on standard output why it could not start.
        if let (false, Output::Memory(bytes)) = (output.facts.succeeded(), &output.stdout) {
            let start = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]);
            inherited::check_run(&request.caps, &output.facts, &start)?;
        }
        Ok((output, begun))
    }

    /// Reads standard output and error, each up to its `room`, until the run has ended.
    fn collect(
        &mut self,
        mut pipes: [Option<PipeReader>; 2],
        mut room: [Size; 2],
        suspension: &mut SuspensionDetector,
        mut laps: Option<Laps>,
    ) -> Result<(RunOutput, Vec<Lap>)> {
        let (mut stdout, mut stderr) = (Output::Memory(Vec::new()), Tail::default());
        let (mut ended, mut flooded, mut begun) = (None, false, Vec::new());
        loop {
            let open = |index: usize| pipes[index].as_ref().map_or(self.reports(), AsFd::as_fd);
            let mut watched = [open(0), open(1), self.reports()]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            wait_for(
                &mut watched,
                if ended.is_some() {
                    Duration::ZERO
                } else {
                    SuspensionDetector::INTERVAL
                },
            )?;
            let ready = watched.map(|fd| !fd.revents().is_empty());
            suspension.look();
            let mut progress = false;
            for index in (0..2).filter(|&index| ready[index]) {
                let Some(pipe) = &mut pipes[index] else {
                    continue;
                };
                let length = pipe.read(&mut self.buffer).map_err(broken)?;
                let kept = &self.buffer[..length.min(room[index].0 as usize)];
                room[index].0 -= kept.len() as u64;
                progress = true;
                match index {
                    _ if length == 0 => pipes[index] = None,
                    0 => stdout
                        .push(kept, &self.temp)
                        .map_err(|error| Error::io("keep the output", &error))?,
                    _ => stderr.push(kept),
                }
                if let Some(Laps {
                    cpu,
                    wall,
                    begins_lap,
                }) = laps.as_mut().filter(|_| index == 0)
                    && begins_lap(kept)
                {
                    self.order(&Order::Lap {
                        cpu: *cpu,
                        wall: *wall,
                    })?;
                }
                if kept.len() < length && !std::mem::replace(&mut flooded, true) {
                    self.order(&Order::Stop(Stop::Output))?;
                }
            }
            let drained = pipes.iter().all(Option::is_none) || (ended.is_some() && !progress);
            if ready[2] && ended.is_none() {
                match self.report()? {
                    Report::Ended(facts) => ended = Some(facts),
                    Report::Lap { cpu, wall } => begun.push(Lap { cpu, wall }),
                    _ => {}
                }
            }
            if let Some(mut facts) = ended.filter(|_| drained) {
                facts.stop = if flooded {
                    Some(Stop::Output)
                } else {
                    facts.stop
                };
                let output = RunOutput {
                    facts,
                    stdout,
                    stderr: stderr.text(),
                    stderr_head: stderr.head(),
                    stderr_size: stderr.size(),
                    judge_was_suspended: suspension.was_suspended(),
                };
                return Ok((output, begun));
            }
        }
    }

    /// Fails if a run may have failed for the machine's sake: an inherited limit, or a full disk.
    pub(super) fn check_machine(&self, caps: &Caps, facts: &Facts, stderr: &str) -> Result<()> {
        inherited::check_run(caps, facts, stderr)?;
        let is_suspect = facts.used_scratch && facts.stop.is_none() && !facts.succeeded();
        let Some(folder) = self.on_disk.as_ref().filter(|_| is_suspect) else {
            return Ok(());
        };
        let disk = rustix::fs::statvfs(folder).map_err(broken)?;
        let nearly_full = Size::mib(if stderr.contains("No space left on device") {
            1024
        } else {
            8
        });
        if disk.f_bavail * disk.f_frsize < nearly_full.0 {
            return Err(
                Error::io("write scratch files", &io::ErrorKind::StorageFull.into()).at(&self.temp),
            );
        }
        Ok(())
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        // The helper answers a closed socket by ending its run, waiting for all of it, and exiting.
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let Some(mut helper) = self.helper.take() else {
            return;
        };
        if self.is_running {
            let _ = helper.wait();
        } else {
            // Taking namespaces down is slower than a small run, and nobody needs to wait for it.
            let _ = std::thread::Builder::new().spawn(move || helper.wait());
        }
        if let Some(folder) = &self.on_disk {
            remove_tree(folder);
        }
    }
}
