//! Watches one run, and stops it at its caps.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use super::os::{self, Outlet, ProcessTree};
use crate::files::case::without_crlf;
use crate::model::{Error, Result, Size};
use crate::sandbox::capture::{MOST_STDERR, Tail};
use crate::sandbox::facts::Usage;
use crate::sandbox::request::TEMP_FOLDER;
use crate::sandbox::{
    Caps, Exit, Facts, Lap, MOST_FILES, MOST_PROCESSES, Output, Request, RunOutput, Stop,
    WORK_FOLDER, usage,
};

/// The time between two samples of a run's processes, and between two of its files.
const TICK: Duration = Duration::from_millis(5);
const SLOW_TICK: Duration = Duration::from_millis(100);

/// The folder that holds a run's working folder and its temporary folder.
#[derive(Clone)]
pub struct Scratch {
    pub root: PathBuf,
    pub size: Size,
    /// The length of the files that were put in for the run.
    pub given: u64,
}

/// A started run, with its standard output and error.
pub struct Run {
    tree: ProcessTree,
    caps: Caps,
    scratch: Scratch,
    started: Instant,
    next_sample: Instant,
    next_count_of_files: Instant,
    used: Usage,
    last_activity: Instant,
    /// Each is `None` once it has ended.
    stdout: Option<Outlet>,
    stderr: Option<Outlet>,
    stderr_tail: Tail,
    buffer: Box<[u8]>,
    stop: Option<Stop>,
    ended: Option<Facts>,
}

pub fn broken(error: io::Error) -> Error {
    Error::machine(format!("cannot follow the run: {error}"))
}

impl Scratch {
    /// The number of its files, and their length.
    fn contents(&self) -> (usize, u64) {
        let entries = WalkDir::new(&self.root).min_depth(2).into_iter().flatten();
        // On Windows, a folder's listing has the size that a file had when it was last closed.
        let lengths = entries.filter_map(|entry| Some(entry.path().symlink_metadata().ok()?.len()));
        lengths.fold((0, 0), |(count, sum), length| (count + 1, sum + length))
    }

    fn command(&self, request: &Request) -> Command {
        let (work, temp) = (self.root.join(WORK_FOLDER), self.root.join(TEMP_FOLDER));
        let mut command = Command::new(work.join(&request.args[0]));
        command
            .args(&request.args[1..])
            .current_dir(&work)
            .env_clear();
        for name in os::INHERITED_VARIABLES {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        for variable in &request.env {
            command.envs(variable.to_string_lossy().split_once('='));
        }
        command.envs(os::HOME_VARIABLES.map(|name| (name, &work)));
        command.envs(os::TEMP_VARIABLES.map(|name| (name, &temp)));
        command
    }
}

impl Run {
    pub fn start(scratch: &Scratch, request: &Request, stdin: Stdio) -> Result<Self> {
        let (stdout, their_stdout) = Outlet::open().map_err(broken)?;
        let (stderr, their_stderr) = Outlet::open().map_err(broken)?;
        let mut command = scratch.command(request);
        command
            .stdin(stdin)
            .stdout(their_stdout)
            .stderr(their_stderr);
        let tree = ProcessTree::start(command, request, scratch.size).map_err(|error| {
            let program = request.args[0].display();
            Error::machine(format!("cannot start {program}: {error}"))
        })?;
        let now = Instant::now();
        Ok(Self {
            tree,
            caps: request.caps,
            scratch: scratch.clone(),
            started: now,
            next_sample: now,
            next_count_of_files: now + SLOW_TICK,
            used: Usage::default(),
            last_activity: now,
            stdout: Some(stdout),
            stderr: Some(stderr),
            stderr_tail: Tail::default(),
            buffer: vec![0; 1 << 16].into(),
            stop: None,
            ended: None,
        })
    }

    /// Holds it to its caps. Call it often.
    pub fn watch(&mut self) -> Result<()> {
        if self.ended.is_some() {
            return Ok(());
        }
        let now = Instant::now();
        if now >= self.next_sample {
            self.next_sample = now + TICK;
            self.sample();
        }
        if now >= self.next_count_of_files {
            self.next_count_of_files = now + SLOW_TICK;
            self.count_files();
        }
        if self.tree.has_ended().map_err(broken)? || self.stop.is_some() {
            self.finish()?;
        }
        Ok(())
    }

    fn sample(&mut self) {
        let before = std::mem::replace(&mut self.used, self.tree.usage());
        if self.used.cpu != before.cpu {
            self.note_activity();
        }
        let passed = [
            (own_memory(self.used) > self.caps.memory, Stop::Memory),
            (self.used.cpu > self.caps.cpu, Stop::Cpu),
            (self.used.processes > MOST_PROCESSES, Stop::Tasks),
            (self.started.elapsed() > self.caps.wall, Stop::Wall),
        ];
        if let Some((_, why)) = passed.into_iter().find(|(is_passed, _)| *is_passed) {
            self.stop(why);
        }
    }

    fn count_files(&mut self) -> (usize, u64) {
        let (count, length) = self.scratch.contents();
        if count > MOST_FILES || length > self.scratch.size.0 {
            self.stop(Stop::Scratch);
        }
        (count, length)
    }

    fn finish(&mut self) -> Result<()> {
        let wall = self.started.elapsed();
        let (exit, used) = self.tree.end().map_err(broken)?;
        usage::count_run(used.cpu);
        let (files, length) = self.count_files();
        self.ended = Some(Facts {
            exit,
            stop: self.stop,
            cpu: used.cpu,
            wall,
            waited: Duration::ZERO,
            awaited_input: false,
            memory: own_memory(used),
            stack: 0,
            overflowed_stack: os::STACK_OVERFLOW.map(Exit::Signal) == Some(exit),
            used_scratch: files > 0,
            written: length.saturating_sub(self.scratch.given),
        });
        Ok(())
    }

    /// It ends at the next `watch`. A flood counts also if it is noticed after the end.
    pub fn stop(&mut self, why: Stop) {
        self.stop.get_or_insert(why);
        if let Some(facts) = self.ended.as_mut().filter(|_| why == Stop::Output) {
            facts.stop = Some(why);
        }
    }

    /// Its facts, as soon as it has ended.
    pub fn ended(&self) -> Option<Facts> {
        self.ended
    }

    /// Its facts, once all that it printed has been read too.
    pub fn finished(&self) -> Option<Facts> {
        self.ended
            .filter(|_| self.stdout.is_none() && self.stderr.is_none())
    }

    pub fn has_closed_output(&self) -> bool {
        self.stdout.is_none()
    }

    /// For how long it has neither computed nor printed.
    pub fn quiet_for(&self) -> Duration {
        self.last_activity.elapsed()
    }

    pub fn note_activity(&mut self) {
        self.last_activity = Instant::now();
    }

    /// Takes time that it has spent waiting for the judge off its wall limit.
    pub fn excuse(&mut self, waited: Duration) {
        self.caps.wall += waited;
    }

    /// Gives it so much time from now on, and returns what it has used.
    pub fn begin_lap(&mut self, more_cpu: Duration, more_wall: Duration) -> Option<Lap> {
        self.ended.is_none().then(|| {
            let (cpu, wall) = (self.tree.usage().cpu, self.started.elapsed());
            (self.caps.cpu, self.caps.wall) = (cpu + more_cpu, wall + more_wall);
            Lap { cpu, wall }
        })
    }

    /// Some of what it has printed on standard output and has not been asked for yet.
    pub fn read_stdout(&mut self) -> Result<&[u8]> {
        let length = read_some(&mut self.stdout, &mut self.buffer, self.ended.is_some())?;
        if length > 0 {
            self.note_activity();
        }
        Ok(&self.buffer[..length])
    }

    /// Keeps some of what it has printed on standard error. Returns whether there was any.
    pub fn read_stderr(&mut self) -> Result<bool> {
        let length = read_some(&mut self.stderr, &mut self.buffer, self.ended.is_some())?;
        self.stderr_tail.push(&self.buffer[..length]);
        if self.stderr_tail.size() > MOST_STDERR {
            self.stop_flood();
        }
        Ok(length > 0)
    }

    pub fn stop_flood(&mut self) {
        self.stop(Stop::Output);
        (self.stdout, self.stderr) = (None, None);
    }

    pub fn output(&self, facts: Facts, stdout: Output, judge_was_suspended: bool) -> RunOutput {
        let mut stderr_head = self.stderr_tail.head();
        if cfg!(windows) {
            stderr_head = without_crlf(&stderr_head).into_owned();
        }
        RunOutput {
            facts,
            stdout,
            // Compilers' messages and traces are read by their lines.
            stderr: self.stderr_tail.text().replace("\r\n", "\n"),
            stderr_head,
            stderr_size: self.stderr_tail.size(),
            judge_was_suspended,
        }
    }
}

fn own_memory(used: Usage) -> u64 {
    used.memory.saturating_sub(os::SYSTEM_MEMORY.0)
}

/// Reads what is there now. The stream is closed at its end, or when it is empty after the run's.
fn read_some(stream: &mut Option<Outlet>, buffer: &mut [u8], has_ended: bool) -> Result<usize> {
    match stream.as_mut().map(|stream| stream.read(buffer)) {
        Some(Err(error)) if error.kind() != ErrorKind::WouldBlock => return Err(broken(error)),
        Some(Err(_)) if !has_ended => {}
        Some(Ok(length)) if length > 0 => return Ok(length),
        _ => *stream = None,
    }
    Ok(0)
}

/// Paces a loop that polls. It spins while an answer is likely to come at once, and then sleeps.
pub struct Pace {
    last_progress: Instant,
    pub slept: Duration,
}

impl Pace {
    const SPIN: Duration = Duration::from_micros(500);
    const NAP: Duration = Duration::from_millis(1);

    pub fn new() -> Self {
        Self {
            last_progress: Instant::now(),
            slept: Duration::ZERO,
        }
    }

    pub fn rest(&mut self, has_progressed: bool) {
        let now = Instant::now();
        if has_progressed {
            self.last_progress = now;
        } else if now - self.last_progress < Self::SPIN {
            std::thread::yield_now();
        } else {
            std::thread::sleep(Self::NAP);
            self.slept += now.elapsed();
        }
    }
}
