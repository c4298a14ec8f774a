//! Watches one run from its start until the last of its processes has been collected.
//!
//! The run is traced, but stops only when it forks, exits, gets a signal or makes a call that the
//! filter singles out. Tracing makes the count of tasks and their CPU time exact, and the kernel
//! kills every tracee if the helper dies.

use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use libc::{c_int, pid_t};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::broker::Broker;
use super::confine::Helper;
use super::launch::Launch;
use super::meter::{self, Meter};
use super::redirect::Redirector;
use super::signals::{is_stack_fault, may_signal};
use super::step::{Doing, Step};
use super::{filter, scratch};
use crate::model::SandboxLevel;
use crate::sandbox::linux::sys::{self, StoppedCall, Trace};
use crate::sandbox::linux::wire::{self, Order, Report};
use crate::sandbox::{Caps, Exit, Facts, MOST_PROCESSES, MOST_THREADS, Purpose, Request, Stop};

/// The time between samples, near a limit and far from it.
const TICK: Duration = Duration::from_millis(5);
const SLOW_TICK: Duration = Duration::from_millis(25);
/// The first pause before a look at whether the run waits for input. It doubles up to a tick.
const FIRST_LOOK: Duration = Duration::from_micros(100);
/// More memory than a run can fill in a slow tick.
const FAR: u64 = 128 << 20;
/// How many times its wall limit a patient run may take before the machine is given up on.
const PATIENCE: u32 = 10;
/// Each holds buffers that no resident size shows.
const MOST_SOCKETS: u32 = 256;
/// Creations between two looks at a scratch folder on disk, beside the look at each tick.
const CREATIONS_UNSEEN: u32 = 16;

struct Watch<'a> {
    helper: &'a Helper<'a>,
    caps: Caps,
    /// The first process, whose id is also the run's process group.
    root: pid_t,
    started: Instant,
    meter: Meter,
    /// Processes that have ended, and hold their ids until their parents collect them.
    zombies: Vec<pid_t>,
    files: scratch::Files,
    broker: Broker<'a>,
    redirector: Redirector<'a>,
    scratch_calls: u32,
    /// The helper's own time when the run first used a scratch folder that lies on the disk.
    helper_time_before: Option<Duration>,
    sockets: u32,
    sent_sigkill: bool,
    /// Samples in a row that found the run waiting for input, while the judge wants to know.
    seen_waiting: Option<u32>,
    next_look: Duration,
    waited: Duration,
    awaited_input: bool,
    overflowed_stack: bool,
    exit: Option<Exit>,
    stop: Option<Stop>,
}

pub fn run(helper: &Helper, request: &Request, streams: Vec<OwnedFd>) -> Step<Facts> {
    let started = Instant::now();
    let launch = Launch::new(helper, request)?;
    let facts = launch.run(streams, |root| {
        let mut watch = Watch::new(helper, request.caps, root, started);
        let followed = launch.release(root).and_then(|()| watch.follow());
        let wall = started.elapsed();
        watch.clear_away();
        followed.map(|()| watch.facts(wall))
    })??;
    launch.outcome().map(|()| facts)
}

impl<'a> Watch<'a> {
    fn new(helper: &'a Helper<'a>, caps: Caps, root: pid_t, started: Instant) -> Self {
        let mut meter = Meter::default();
        meter.processes.insert(root);
        Self {
            helper,
            caps,
            root,
            started,
            meter,
            zombies: Vec::new(),
            files: scratch::Files::default(),
            broker: Broker::new(helper),
            redirector: Redirector::new(helper),
            scratch_calls: 0,
            helper_time_before: None,
            sockets: 0,
            sent_sigkill: false,
            seen_waiting: None,
            next_look: TICK,
            waited: Duration::ZERO,
            awaited_input: false,
            overflowed_stack: false,
            exit: None,
            stop: None,
        }
    }

    fn is_over(&self) -> bool {
        self.exit.is_some() || self.stop.is_some()
    }

    fn halt(&mut self, why: Stop) {
        self.stop.get_or_insert(why);
    }

    fn pause(&self) -> Duration {
        let is_far = self.meter.peak.saturating_add(FAR) < self.caps.memory;
        if self.seen_waiting.is_some() {
            self.next_look
        } else if is_far && !self.writes_to_disk() {
            SLOW_TICK
        } else {
            TICK
        }
    }

    fn writes_to_disk(&self) -> bool {
        self.helper.level == SandboxLevel::Landlock && self.scratch_calls > 0
    }

    fn follow(&mut self) -> Step<()> {
        let mut next_tick = self.started + self.pause();
        let mut more_events = false;
        while !self.is_over() {
            let sleep = if more_events {
                Duration::ZERO
            } else {
                next_tick.saturating_duration_since(Instant::now())
            };
            let (signals, socket) = (&self.helper.child_signals, self.helper.socket);
            let calls = self.helper.listener.as_ref().unwrap_or(signals);
            let mut watched = [signals.as_fd(), socket.as_fd(), calls.as_fd()]
                .map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN));
            let timeout = Timespec {
                tv_sec: 0,
                tv_nsec: sleep.subsec_nanos().into(),
            };
            rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))
                .doing("wait for the run")?;
            let [signalled, ordered, called] = watched.map(|fd| !fd.revents().is_empty());
            if signalled {
                let _ = rustix::io::read(signals, &mut [0u8; 128]);
            }
            if signalled || more_events {
                more_events = self.take_event(false).doing("wait for the run")?;
            }
            if called && !self.is_over() {
                self.serve_call();
            }
            if ordered && !self.is_over() {
                match wire::receive(socket).doing("hear from the judge")?.0 {
                    Order::Stop(why) => self.halt(why),
                    Order::TellWhenWaiting => {
                        (self.seen_waiting, self.next_look) = (Some(0), FIRST_LOOK)
                    }
                    Order::Pin(core) => self
                        .meter
                        .tasks()
                        .for_each(|task| self.helper.pass.pin(task, core)),
                    Order::Lap { cpu, wall } => self.begin_lap(cpu, wall)?,
                    Order::Turn { cpu, wall } => self.begin_turn(cpu, wall)?,
                    Order::Run(_) => return Err("the cell is already in use".into()),
                }
            }
            next_tick = next_tick.min(Instant::now() + self.pause());
            if !self.is_over() && Instant::now() >= next_tick {
                self.tick()?;
                next_tick = Instant::now() + self.pause();
            }
        }
        Ok(())
    }

    fn begin_lap(&mut self, more_cpu: Duration, more_wall: Duration) -> Step<()> {
        let (cpu, wall) = self.give_time(more_cpu, more_wall);
        wire::send(self.helper.socket, &Report::Lap { cpu, wall }, &[]).doing("report to the judge")
    }

    fn begin_turn(&mut self, more_cpu: Duration, more_wall: Duration) -> Step<()> {
        let (cpu, wall) = self.give_time(more_cpu, more_wall);
        self.meter.read_peak(self.root);
        let report = Report::Turn {
            cpu,
            wall,
            memory: std::mem::take(&mut self.meter.peak),
            is_pristine: self.meter.processes.len() == 1 && self.scratch_calls == 0,
        };
        wire::send(self.helper.socket, &report, &[]).doing("report to the judge")
    }

    /// Returns the time that has been used so far.
    fn give_time(&mut self, more_cpu: Duration, more_wall: Duration) -> (Duration, Duration) {
        let (cpu, wall) = (self.meter.cpu(), self.started.elapsed());
        (self.caps.cpu, self.caps.wall) = (cpu + more_cpu, wall + more_wall);
        (cpu, wall)
    }

    fn serve_call(&mut self) {
        let effect = self.broker.serve();
        self.scratch_calls += u32::from(effect.touched_scratch);
        if effect.made_socket {
            self.count_socket();
        }
    }

    fn count_socket(&mut self) {
        self.sockets += 1;
        if self.sockets > MOST_SOCKETS {
            self.halt(Stop::Sockets);
        }
    }

    /// Handles one task that has stopped or ended. Returns whether there was one.
    fn take_event(&mut self, block: bool) -> std::io::Result<bool> {
        let Some((pid, ended)) = sys::peek_child(block)? else {
            return Ok(false);
        };
        let was_process = self.meter.processes.contains(&pid);
        if ended {
            self.meter.end(pid);
        }
        let (status, peak) = sys::collect(pid)?;
        if libc::WIFSTOPPED(status) {
            self.stopped(pid, libc::WSTOPSIG(status), status >> 16);
            return Ok(true);
        }
        self.meter.end(pid);
        if self.meter.peak == 0 {
            // Untraced and too quick for a sample. This figure also counts the helper, in whose
            // memory it began.
            self.meter.peak = peak;
        }
        let exit = match libc::WIFEXITED(status) {
            true => Exit::Code(libc::WEXITSTATUS(status)),
            false => Exit::Signal(libc::WTERMSIG(status)),
        };
        let is_accounted_for =
            self.sent_sigkill || self.is_over() || self.helper.level == SandboxLevel::None;
        if was_process && exit == Exit::Signal(libc::SIGKILL) && !is_accounted_for {
            self.halt(Stop::Killed);
        }
        if pid == self.root {
            self.exit = Some(exit);
        } else if was_process {
            self.zombies.push(pid);
        }
        Ok(true)
    }

    fn stopped(&mut self, pid: pid_t, signal: c_int, event: c_int) {
        if !self.meter.processes.contains(&pid) && !self.meter.threads.contains(&pid) {
            self.admit(pid);
        }
        if event == libc::PTRACE_EVENT_EXIT {
            // A task that is already dying takes no second SIGKILL, and must be let go.
            self.meter.read_peak(pid);
            return drop(self.helper.pass.trace(pid, Trace::Resume { signal: 0 }));
        }
        let mut next = Trace::Resume { signal: 0 };
        match event {
            0 if signal == sys::CALL_RETURNED => self.redirector.restore(pid),
            0 => {
                self.overflowed_stack |= signal == libc::SIGSEGV
                    && is_stack_fault(self.helper.pass, pid, self.caps.stack);
                next = Trace::Resume { signal };
            }
            libc::PTRACE_EVENT_STOP if signal != libc::SIGTRAP => next = Trace::Listen,
            libc::PTRACE_EVENT_VFORK => _ = self.meter.lending.insert(pid),
            libc::PTRACE_EVENT_VFORK_DONE => _ = self.meter.lending.remove(&pid),
            libc::PTRACE_EVENT_SECCOMP => match self.helper.pass.stopped_call(pid) {
                Ok(call) => next = self.screen(pid, &call),
                // It was killed while it stood there; whatever else, its call must not go ahead
                // unseen.
                Err(_) => return,
            },
            _ => {}
        }
        if self.is_over() {
            self.helper.pass.kill(pid);
        } else {
            let _ = self.helper.pass.trace(pid, next);
        }
    }

    /// Counts a new task, which stands stopped before its first instruction.
    fn admit(&mut self, pid: pid_t) {
        if sys::cpu_time(pid).is_some() {
            self.meter.processes.insert(pid);
            self.zombies
                .retain(|&zombie| sys::cpu_time(zombie).is_some());
        } else {
            self.meter.threads.insert(pid);
        }
        let too_many = self.meter.processes.len() + self.zombies.len() > MOST_PROCESSES;
        if (too_many || self.meter.threads.len() > MOST_THREADS) && !self.is_over() {
            self.halt(Stop::Tasks);
        }
    }

    /// Looks at a call that the filter singled out, before it goes ahead. Returns how the task goes
    /// on.
    fn screen(&mut self, pid: pid_t, call: &StoppedCall) -> Trace {
        let StoppedCall { tag, args, .. } = *call;
        match tag {
            filter::NAMES_PATH => {}
            filter::CREATES | filter::REMOVES => {
                self.scratch_calls += 1;
                if tag == filter::REMOVES || self.scratch_calls.is_multiple_of(CREATIONS_UNSEEN) {
                    self.measure_scratch();
                }
            }
            filter::MAPS_SHARED => {
                self.meter.shared = self.meter.shared.saturating_add(args[1]);
                self.measure_memory();
            }
            filter::MAKES_SOCKETS => self.count_socket(),
            _ => {
                // The signal is the second or third argument, by the call.
                self.sent_sigkill |= args[1..3].iter().any(|&arg| arg as c_int == libc::SIGKILL);
                if !may_signal(self.root, args[0] as pid_t) {
                    self.halt(Stop::Trespass);
                }
            }
        }
        if !self.redirector.redirect(pid, call) {
            return Trace::Resume { signal: 0 };
        }
        // The calls that only read a path go unseen so far, and would miss what this one makes.
        if !self.helper.sees_all_paths && self.helper.purpose != Purpose::Toolchain {
            self.halt(Stop::Restart);
        }
        Trace::ResumeUntilReturn
    }

    fn measure_memory(&mut self) {
        // On a busy machine the first sample can come while the run still has the helper's memory.
        if self.meter.peak == 0 && meter::has_no_program_yet(self.root) {
            return;
        }
        // Of a compiler's memory, all that matters is whether it is within the limit.
        let wants_peak = self.helper.purpose != Purpose::Toolchain;
        self.meter.sample_memory(self.caps.memory, wants_peak);
        if self.meter.peak > self.caps.memory {
            self.halt(Stop::Memory);
        }
    }

    fn measure_scratch(&mut self) {
        if !self.writes_to_disk() {
            return;
        }
        self.helper_time_before
            .get_or_insert_with(meter::helper_time);
        if self.files.exceed(
            &self.helper.scratch,
            self.helper.scratch_size,
            self.helper.pass,
        ) {
            self.halt(Stop::Scratch);
        }
    }

    /// About how long the run stood still while the helper measured its files. A mount would have
    /// cost it nothing.
    fn waited_for_helper(&self) -> Duration {
        let spent = self
            .helper_time_before
            .map(|before| meter::helper_time().saturating_sub(before));
        spent.unwrap_or_default().min(self.caps.wall * PATIENCE / 2)
    }

    fn tick(&mut self) -> Step<()> {
        self.measure_memory();
        self.measure_scratch();
        if self.meter.cpu() > self.caps.cpu {
            self.halt(Stop::Cpu);
        }
        let wall = self.started.elapsed();
        let excused = |waited| {
            if self.caps.patient {
                waited
            } else {
                Duration::ZERO
            }
        };
        if wall > self.caps.wall + excused(self.waited) {
            self.waited = self.meter.waited() + self.waited_for_helper();
            if wall > self.caps.wall + excused(self.waited) {
                self.awaited_input = self.meter.awaits_input();
                self.halt(Stop::Wall);
            } else if wall > self.caps.wall * PATIENCE {
                self.halt(Stop::Starved);
            }
        }
        if let Some(before) = self.seen_waiting {
            (self.seen_waiting, self.next_look) = match self.meter.awaits_input() {
                true => (Some(before + 1), FIRST_LOOK),
                false => (Some(0), TICK.min(self.next_look * 2)),
            };
            // Threads are not read at one instant, so one sample could miss work passed between
            // them.
            if self.seen_waiting.take_if(|samples| *samples == 2).is_some() {
                wire::send(self.helper.socket, &Report::Waiting, &[])
                    .doing("report to the judge")?;
            }
        }
        Ok(())
    }

    /// Kills what is left, and waits until the helper has no child or tracee at all.
    fn clear_away(&mut self) {
        if self.exit.is_none() {
            self.halt(Stop::Ordered);
            self.helper.pass.kill(-self.root);
        }
        while sys::peek_child(false).is_ok() {
            self.meter
                .processes
                .iter()
                .for_each(|&pid| self.helper.pass.kill(pid));
            if self.helper.level == SandboxLevel::None {
                // Untraced descendants show only as the helper adopts them.
                let adopted =
                    std::fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
                adopted
                    .split(' ')
                    .filter_map(|pid| pid.parse().ok())
                    .for_each(|pid| self.helper.pass.kill(pid));
            }
            let _ = self.take_event(true);
        }
    }

    fn facts(mut self, wall: Duration) -> Facts {
        self.measure_scratch();
        let Helper {
            level,
            purpose,
            writable,
            ..
        } = self.helper;
        let holds_files = |folder: &PathBuf| {
            folder
                .read_dir()
                .map_or(true, |mut all| all.next().is_some())
        };
        let used_scratch = self.scratch_calls > 0
            || (*level == SandboxLevel::None && writable.iter().any(holds_files));
        let is_measured = used_scratch && *purpose == Purpose::Program;
        Facts {
            exit: self.exit.unwrap_or(Exit::Signal(libc::SIGKILL)),
            stop: self.stop,
            cpu: self.meter.cpu(),
            wall,
            waited: self.waited,
            awaited_input: self.awaited_input,
            memory: self.meter.peak,
            stack: self.meter.stack,
            overflowed_stack: self.overflowed_stack,
            used_scratch,
            written: if is_measured {
                scratch::total_length(writable)
            } else {
                0
            },
        }
    }
}
