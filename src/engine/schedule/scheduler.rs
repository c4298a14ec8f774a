//! Shares the builds and the cases of a batch of jobs among worker threads.
//!
//! A first pass answers from the cache what it can, and learns which accelerators the rest would
//! repay. Then each worker builds a submission and runs its cases, so that compiling overlaps with
//! running.

use std::cmp::Reverse;
use std::sync::mpsc::{self, Sender};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::inspection::Inspection;
use super::job::{Event, Job, Mode};
use super::part::{JudgedPart, Part, PendingWork, Steps};
use super::queue::{BuiltPart, Task, UnbuiltPart, WorkQueue};
use super::review::{Review, result_of};
use crate::engine::build::{BuildInfo, Builder, Demand};
use crate::engine::host::Host;
use crate::engine::once::locked;
use crate::engine::rules;
use crate::engine::runner::Runner;
use crate::engine::series;
use crate::language::BuildFailure;
use crate::model::{CaseResult, Judgement, Result, Size, Time};
use crate::problem::CaseKind;

/// The judging of one batch of jobs.
pub struct Scheduler<'a> {
    host: &'a Host,
    builder: &'a Builder,
    jobs: &'a [Job<'a>],
    /// Each with its job's index. Those of one job stand together.
    parts: Vec<(usize, Part<'a>)>,
    review: Review<'a>,
    inspection: Inspection,
    queue: Mutex<WorkQueue>,
    work_ended: Condvar,
}

/// What a worker tells the thread that reports.
enum WorkerEvent {
    CasesDone {
        part: usize,
        cases: usize,
    },
    Judged {
        part: usize,
        judged: Box<JudgedPart>,
    },
}

/// Orders builds by how long they are likely to take.
type BuildLength = (bool, Time, Size);

type Events = Sender<WorkerEvent>;

impl<'a> Scheduler<'a> {
    pub fn new(host: &'a Host, builder: &'a Builder, jobs: &'a [Job<'a>], mode: Mode) -> Self {
        let parts_of = |(index, job)| Part::all_of(job).into_iter().map(move |part| (index, part));
        Self {
            host,
            builder,
            jobs,
            parts: jobs.iter().enumerate().flat_map(parts_of).collect(),
            review: Review::new(Steps::new(host, builder, mode)),
            inspection: Inspection::default(),
            queue: Mutex::default(),
            work_ended: Condvar::new(),
        }
    }

    /// One judgement for each job, in their order. `on_event` is called on this thread.
    pub fn run(&self, on_event: &mut dyn FnMut(Event)) -> Vec<Judgement> {
        let mut folders: Vec<_> = self.jobs.iter().map(|job| &job.problem.folder).collect();
        folders.sort();
        folders.dedup();
        folders
            .into_iter()
            .for_each(|folder| self.host.sandbox.hide(folder));

        let cases = self.jobs.iter().map(|job| job.chosen().count()).sum();
        on_event(Event::Planned { cases });
        let mut judgements = vec![None; self.jobs.len()];
        let mut judged_parts: Vec<Option<JudgedPart>> = self.parts.iter().map(|_| None).collect();
        let (sender, receiver) = mpsc::channel();
        let threads = self.host.jobs.min(cases).max(1);
        self.fill_queue(threads, &sender);
        std::thread::scope(|scope| {
            for sender in vec![sender; threads] {
                scope.spawn(move || self.work(&sender));
            }
            for event in receiver {
                match event {
                    WorkerEvent::CasesDone { part, cases } => on_event(Event::CasesDone {
                        job: self.parts[part].0,
                        cases,
                    }),
                    WorkerEvent::Judged { part, judged } => {
                        judged_parts[part] = Some(*judged);
                        let job = self.parts[part].0;
                        if let Some(judgement) = self.judgement(job, &mut judged_parts) {
                            on_event(Event::Judged(judgements[job].insert(judgement)));
                        }
                    }
                }
            }
        });
        judgements.into_iter().flatten().collect()
    }

    /// Puts a job's parts together, once all of them are judged.
    fn judgement(&self, job: usize, all: &mut [Option<JudgedPart>]) -> Option<Judgement> {
        let own = self.parts.partition_point(|(other, _)| *other < job)
            ..self.parts.partition_point(|(other, _)| *other <= job);
        if all[own.clone()].iter().any(Option::is_none) {
            return None;
        }
        let mut parts: Vec<_> = own
            .filter_map(|part| Some((&self.parts[part].1, all[part].take()?)))
            .collect();
        let mut results = vec![None; self.jobs[job].problem.cases.len()];
        for (part, judged) in &mut parts {
            for &case in &part.cases {
                results[case] =
                    judged.results[case]
                        .take()
                        .or(judged.build.as_ref().err().map(result_of));
            }
        }
        // The first part that has a program speaks for the job.
        parts.sort_by_key(|(_, judged)| judged.build.is_err());
        let deductions = parts.iter().map(|(_, judged)| judged.deductions.clone());
        let deductions = deductions
            .collect::<Result<Vec<_>>>()
            .map(|all| all.concat());
        let mut parts = parts.into_iter().map(|(_, judged)| judged);
        let JudgedPart {
            mut info, build, ..
        } = parts.next()?;
        for note in parts.flat_map(|other| other.info.notes) {
            if !info.notes.contains(&note) {
                info.notes.push(note);
            }
        }
        let broken = deductions.as_deref().unwrap_or_default();
        info.notes.retain(|note| !rules::is_settled(note, broken));
        Some(self.jobs[job].judgement(
            self.host.sandbox.level(),
            info,
            build.map(|program| (program, results)),
            deductions,
        ))
    }

    /// Judges the parts that need nothing built or run, and queues the others.
    fn fill_queue(&self, threads: usize, events: &Events) {
        let demand = Mutex::default();
        let survey = |part| self.survey(part, &demand, events);
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads.min(self.parts.len()).max(1));
        let pool = pool.build().expect("a thread can be started");
        let mut unbuilt: Vec<_> = pool.install(|| {
            (0..self.parts.len())
                .into_par_iter()
                .filter_map(survey)
                .collect()
        });
        // A build cannot be shared out as cases can, so the longest go first.
        unbuilt.sort_by_key(|(length, _)| Reverse(*length));
        let mut queue = locked(&self.queue);
        queue.unbuilt = unbuilt.into_iter().map(|(_, part)| part).collect();
        queue.orders = self
            .builder
            .accelerators
            .plan(std::mem::take(&mut locked(&demand)))
            .into();
        queue.unmade = queue.orders.iter().map(|order| order.key).collect();
    }

    /// Judges a part if it needs nothing built or run, and otherwise adds it to the `demand`.
    fn survey(
        &self,
        part: usize,
        demand: &Mutex<Demand>,
        events: &Events,
    ) -> Option<(BuildLength, UnbuiltPart)> {
        let (steps, content) = (&self.review.steps, &self.parts[part].1);
        let mut info = BuildInfo::default();
        let pending = steps.pending_work(content, &mut info);
        if let Ok(PendingWork {
            recipe,
            waiting,
            results,
            ..
        }) = &pending
        {
            let (language, must_compile) = (recipe.language(), !self.builder.is_built(recipe));
            if must_compile
                || !waiting.is_empty()
                || Inspection::is_due(steps, content, language, results)
            {
                let runs_compiler = must_compile && !language.compile.is_empty();
                let length = (
                    runs_compiler,
                    language.compile_time,
                    language.allowance.extra_memory,
                );
                let starts = if content.kind == CaseKind::Test {
                    0
                } else {
                    waiting.len()
                };
                let accelerators = locked(demand).add(recipe, must_compile, starts);
                return Some((length, UnbuiltPart { part, accelerators }));
            }
        }
        self.build(part, pending, info, events);
        None
    }

    fn work(&self, events: &Events) {
        let steps = &self.review.steps;
        let mut runner = Runner::new(self.host, self.builder);
        let mut own_part = None;
        while let Some(task) = self.next_task(own_part) {
            match task {
                Task::RunCases {
                    part,
                    cases,
                    is_series,
                    program,
                    keeps_results,
                } => {
                    own_part = Some(part);
                    let problem = self.parts[part].1.job.problem;
                    let _running = is_series.then(|| WorkInProgress(self));
                    let run = if is_series {
                        Steps::run_series
                    } else {
                        Steps::run_cases
                    };
                    let results = run(steps, &mut runner, problem, &program, &cases, keeps_results);
                    self.record(part, cases, results, events);
                }
                Task::MakeAccelerator(order) => {
                    self.builder.accelerators.make(&order);
                    locked(&self.queue).unmade.retain(|key| *key != order.key);
                }
                Task::Build { part } => {
                    own_part = Some(part);
                    let _building = WorkInProgress(self);
                    let mut info = BuildInfo::default();
                    // Another worker may have judged the same sources since the first pass.
                    let pending = steps.pending_work(&self.parts[part].1, &mut info);
                    self.build(part, pending, info, events);
                }
            }
        }
    }

    /// Waits for as long as a build or a series in progress may bring more work.
    fn next_task(&self, own_part: Option<usize>) -> Option<Task> {
        let mut queue = locked(&self.queue);
        loop {
            let task = queue.take(own_part);
            if task.is_some() || queue.building == 0 {
                return task;
            }
            queue = self
                .work_ended
                .wait(queue)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Queues a part's cases, or judges it at once if it has no program.
    fn build(
        &self,
        part: usize,
        pending: Result<PendingWork, BuildFailure>,
        mut info: BuildInfo,
        events: &Events,
    ) {
        let content = &self.parts[part].1;
        let built = pending.and_then(|work| {
            let program =
                self.builder
                    .build_or_load(work.recipe, !work.waiting.is_empty(), &mut info)?;
            Ok((program, work.results, work.waiting, work.keeps_results))
        });
        let waiting = built.as_ref().map_or(0, |(_, _, waiting, _)| waiting.len());
        let _ = events.send(WorkerEvent::CasesDone {
            part,
            cases: content.cases.len() - waiting,
        });
        match built {
            Ok((program, results, mut waiting, keeps_results)) => {
                let mut series = Vec::new();
                // A series would run on past the first failure.
                if !self.review.steps.mode.fail_fast && series::suits(content.job.problem, &program)
                {
                    while waiting.len() >= series::FEWEST_CASES {
                        series.push(
                            waiting
                                .drain(..waiting.len().min(series::MOST_CASES))
                                .collect(),
                        );
                    }
                }
                let mut queue = locked(&self.queue);
                let place = queue.built.len();
                let is_one_run = content.kind == CaseKind::Test;
                queue.built.push(BuiltPart {
                    part,
                    info,
                    program,
                    results,
                    waiting,
                    series,
                    running: 0,
                    is_one_run,
                    keeps_results,
                });
                self.finish_if_done(queue, place, events);
            }
            Err(failure) => self.finish(part, JudgedPart::unbuilt(content, info, failure), events),
        }
    }

    /// Those of the `cases` that have no result wait again.
    fn record(
        &self,
        part: usize,
        mut cases: Vec<usize>,
        results: Vec<(usize, CaseResult)>,
        events: &Events,
    ) {
        let _ = events.send(WorkerEvent::CasesDone {
            part,
            cases: results.len(),
        });
        let mut queue = locked(&self.queue);
        let Some(place) = queue.built.iter().position(|built| built.part == part) else {
            return;
        };
        cases.retain(|case| results.iter().all(|(done, _)| done != case));
        queue.built[place].waiting.extend(cases);
        queue.built[place].running -= 1;
        for (case, result) in results {
            queue.built[place].results[case] = Some(result);
        }
        self.finish_if_done(queue, place, events);
    }

    fn finish_if_done(&self, mut queue: MutexGuard<WorkQueue>, place: usize, events: &Events) {
        let built = &mut queue.built[place];
        if self.review.steps.mode.fail_fast {
            let cases = built.drop_cases_after_failure();
            let _ = events.send(WorkerEvent::CasesDone {
                part: built.part,
                cases,
            });
        }
        if built.is_finished() {
            let BuiltPart {
                part,
                info,
                program,
                results,
                ..
            } = queue.built.remove(place);
            drop(queue);
            self.finish(part, JudgedPart::built(info, program, results), events);
        }
    }

    fn finish(&self, part: usize, mut judged: JudgedPart, events: &Events) {
        let content = &self.parts[part].1;
        self.review.amend(content, &mut judged);
        self.inspection
            .inspect(&self.review.steps, content, &mut judged);
        let _ = events.send(WorkerEvent::Judged {
            part,
            judged: judged.into(),
        });
    }
}

/// Tells the waiting workers that a build or a series is over, even if it ended in a panic.
struct WorkInProgress<'a>(&'a Scheduler<'a>);

impl Drop for WorkInProgress<'_> {
    fn drop(&mut self) {
        locked(&self.0.queue).building -= 1;
        self.0.work_ended.notify_all();
    }
}
