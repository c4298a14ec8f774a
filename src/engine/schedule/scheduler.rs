//! Shares the builds and the cases of a batch of jobs among worker threads.
//!
//! A first pass answers from the cache what it can, and learns which accelerators the rest would
//! repay. Then each worker builds a submission and runs its cases, so that compiling overlaps with
//! running.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::sync::mpsc::{self, Sender};
use std::sync::{Condvar, Mutex, PoisonError};

use super::job::{Event, Job, Mode};
use super::queue::{BuiltJob, Task, UnbuiltJob, WorkQueue};
use super::results::ResultCache;
use crate::engine::build::{BuildInfo, Builder, Demand, Recipe};
use crate::engine::host::Host;
use crate::engine::load_case::load_case;
use crate::engine::once::locked;
use crate::engine::program::Program;
use crate::engine::runner::{Runner, Trial};
use crate::language::BuildFailure;
use crate::model::{CaseResult, Judgement, Result};
use crate::problem::Problem;

/// The judging of one batch of jobs.
pub struct Scheduler<'a> {
    host: &'a Host,
    builder: &'a Builder,
    jobs: &'a [Job<'a>],
    mode: Mode,
    cache: ResultCache<'a>,
    queue: Mutex<WorkQueue>,
    build_ended: Condvar,
}

/// What a worker tells the thread that reports.
enum WorkerEvent {
    CasesDone {
        job: usize,
        cases: usize,
    },
    Judged {
        job: usize,
        judgement: Box<Judgement>,
    },
}

/// What a job still needs, given what the cache has.
struct PendingWork {
    recipe: Recipe,
    results: Vec<Option<CaseResult>>,
    waiting: VecDeque<usize>,
    keeps_results: bool,
}

impl<'a> Scheduler<'a> {
    pub fn new(host: &'a Host, builder: &'a Builder, jobs: &'a [Job<'a>], mode: Mode) -> Self {
        let cache = ResultCache::new(&host.store, builder);
        Self {
            host,
            builder,
            jobs,
            mode,
            cache,
            queue: Mutex::default(),
            build_ended: Condvar::new(),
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
        let (sender, receiver) = mpsc::channel();
        self.fill_queue(&sender);
        std::thread::scope(|scope| {
            for sender in vec![sender; self.host.jobs.min(cases).max(1)] {
                scope.spawn(move || self.work(&sender));
            }
            for event in receiver {
                on_event(match event {
                    WorkerEvent::CasesDone { job, cases } => Event::CasesDone { job, cases },
                    WorkerEvent::Judged { job, judgement } => {
                        Event::Judged(judgements[job].insert(*judgement))
                    }
                });
            }
        });
        judgements.into_iter().flatten().collect()
    }

    /// Judges the jobs that need nothing built or run, and queues the others.
    fn fill_queue(&self, events: &Sender<WorkerEvent>) {
        let (mut demand, mut unbuilt) = (Demand::default(), Vec::new());
        for job in 0..self.jobs.len() {
            let mut info = BuildInfo::default();
            let pending = self.pending_work(job, &mut info);
            if let Ok(PendingWork {
                recipe, waiting, ..
            }) = &pending
            {
                let must_compile = !self.builder.is_built(recipe);
                if must_compile || !waiting.is_empty() {
                    let language = recipe.language();
                    let runs_compiler = must_compile && !language.compile.is_empty();
                    let length = (
                        runs_compiler,
                        language.compile_time,
                        language.allowance.extra_memory,
                    );
                    let accelerators = demand.add(recipe, must_compile, waiting.len());
                    unbuilt.push((length, UnbuiltJob { job, accelerators }));
                    continue;
                }
            }
            self.build(job, pending, info, events);
        }
        // A build cannot be shared out as cases can, so the longest go first.
        unbuilt.sort_by_key(|(length, _)| Reverse(*length));
        let mut queue = locked(&self.queue);
        queue.unbuilt = unbuilt.into_iter().map(|(_, job)| job).collect();
        queue.orders = self.builder.accelerators.plan(demand).into();
        queue.unmade = queue.orders.iter().map(|order| order.key).collect();
    }

    fn pending_work(&self, job: usize, info: &mut BuildInfo) -> Result<PendingWork, BuildFailure> {
        let job = &self.jobs[job];
        let problem = job.problem;
        let recipe = self.builder.recipe(problem, &job.submission, info)?;
        if problem.cases.is_empty() {
            problem.require_answers(None)?;
        }
        let keeps_results = self.mode.reuse_results && recipe.is_self_contained();
        let mut cached = match keeps_results {
            true => self
                .cache
                .find(problem, recipe.key, recipe.language(), job.chosen()),
            false => HashMap::new(),
        };
        let waiting = job
            .chosen()
            .filter(|case| !cached.contains_key(case))
            .collect();
        let results = (0..problem.cases.len())
            .map(|case| cached.remove(&case))
            .collect();
        Ok(PendingWork {
            recipe,
            results,
            waiting,
            keeps_results,
        })
    }

    fn work(&self, events: &Sender<WorkerEvent>) {
        let mut runner = Runner::new(self.host, self.builder);
        let mut own_job = None;
        while let Some(task) = self.next_task(own_job) {
            match task {
                Task::RunCase {
                    job,
                    case,
                    program,
                    keeps_result,
                } => {
                    own_job = Some(job);
                    let trial = self.run_case(
                        &mut runner,
                        self.jobs[job].problem,
                        &program,
                        case,
                        keeps_result,
                    );
                    self.record(
                        job,
                        case,
                        trial.unwrap_or_else(|error| Trial::of_error(&error)).result,
                        events,
                    );
                }
                Task::MakeAccelerator(order) => {
                    self.builder.accelerators.make(&order);
                    locked(&self.queue).unmade.retain(|key| *key != order.key);
                }
                Task::Build { job } => {
                    own_job = Some(job);
                    let _building = BuildInProgress(self);
                    let mut info = BuildInfo::default();
                    // Another worker may have judged the same sources since the first pass.
                    let pending = self.pending_work(job, &mut info);
                    self.build(job, pending, info, events);
                }
            }
        }
    }

    /// Waits for as long as a build in progress may bring more work.
    fn next_task(&self, own_job: Option<usize>) -> Option<Task> {
        let mut queue = locked(&self.queue);
        loop {
            let task = queue.take(own_job);
            if task.is_some() || queue.building == 0 {
                return task;
            }
            queue = self
                .build_ended
                .wait(queue)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Queues a job's cases, or judges it at once if it has no program.
    fn build(
        &self,
        job: usize,
        pending: Result<PendingWork, BuildFailure>,
        mut info: BuildInfo,
        events: &Sender<WorkerEvent>,
    ) {
        let chosen = self.jobs[job].chosen().count();
        let built = pending.and_then(
            |PendingWork {
                 recipe,
                 results,
                 waiting,
                 keeps_results,
             }| {
                let program = self
                    .builder
                    .build_or_load(recipe, !waiting.is_empty(), &mut info)?;
                Ok((program, results, waiting, keeps_results))
            },
        );
        match built {
            Ok((program, results, waiting, keeps_results)) => {
                let _ = events.send(WorkerEvent::CasesDone {
                    job,
                    cases: chosen - waiting.len(),
                });
                let mut queue = locked(&self.queue);
                let place = queue.built.len();
                queue.built.push(BuiltJob {
                    job,
                    info,
                    program,
                    results,
                    waiting,
                    running: 0,
                    keeps_results,
                });
                self.judge_if_finished(&mut queue, place, events);
            }
            Err(failure) => {
                let _ = events.send(WorkerEvent::CasesDone { job, cases: chosen });
                let judgement =
                    self.jobs[job].judgement(self.host.sandbox.level(), info, Err(failure));
                let _ = events.send(WorkerEvent::Judged {
                    job,
                    judgement: judgement.into(),
                });
            }
        }
    }

    fn run_case(
        &self,
        runner: &mut Runner,
        problem: &Problem,
        program: &Program,
        index: usize,
        keeps_result: bool,
    ) -> Result<Trial> {
        let saved = &problem.cases[index];
        if !saved.has_answer() {
            problem.require_answers(Some(&[index]))?;
        }
        let case = load_case(self.host.store.temp(), problem, saved)?;
        let case_key = keeps_result
            .then(|| self.cache.case_key(problem, &case))
            .flatten();
        let trial = runner.trial(problem, program, &case);
        if let Some(case_key) = case_key.filter(|_| trial.is_lasting) {
            self.cache
                .keep(problem, program, &case, case_key, &trial.result);
        }
        Ok(trial)
    }

    fn record(&self, job: usize, case: usize, result: CaseResult, events: &Sender<WorkerEvent>) {
        let _ = events.send(WorkerEvent::CasesDone { job, cases: 1 });
        let mut queue = locked(&self.queue);
        let Some(place) = queue.built.iter().position(|built| built.job == job) else {
            return;
        };
        queue.built[place].running -= 1;
        queue.built[place].results[case] = Some(result);
        self.judge_if_finished(&mut queue, place, events);
    }

    fn judge_if_finished(&self, queue: &mut WorkQueue, place: usize, events: &Sender<WorkerEvent>) {
        let built = &mut queue.built[place];
        if self.mode.fail_fast {
            let cases = built.drop_cases_after_failure();
            let _ = events.send(WorkerEvent::CasesDone {
                job: built.job,
                cases,
            });
        }
        if built.is_finished() {
            let BuiltJob {
                job,
                info,
                program,
                results,
                ..
            } = queue.built.remove(place);
            let judgement =
                self.jobs[job].judgement(self.host.sandbox.level(), info, Ok((&program, results)));
            let _ = events.send(WorkerEvent::Judged {
                job,
                judgement: judgement.into(),
            });
        }
    }
}

/// Tells the waiting workers that a build is over, even if it ended in a panic.
struct BuildInProgress<'a>(&'a Scheduler<'a>);

impl Drop for BuildInProgress<'_> {
    fn drop(&mut self) {
        locked(&self.0.queue).building -= 1;
        self.0.build_ended.notify_all();
    }
}
