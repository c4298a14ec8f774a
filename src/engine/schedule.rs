//! Judges many submissions on a few threads, and reports as it goes.
//!
//! A first pass answers from the cache what it can, and learns which aids the rest would repay. Then a worker builds a submission and then runs its cases, so that compiling overlaps with running and one cell serves a
//! program. When nothing is left to build, it helps with the cases of another.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::sync::{Condvar, Mutex, PoisonError};

use super::aids::{Demand, Order};
use super::build::{About, Failure, Plan};
use super::trial::judge_error;
use super::{Content, Engine, Once, Program, Runner, locked};
use crate::language::Submission;
use crate::model::{AppliedLimits, CaseResult, Judgement, Result, Verdict, round_score_of};
use crate::problem::{Case, Checker, KnownSolution, Problem};
use crate::store::{self, Key};

pub struct Job<'a> {
    pub problem: &'a Problem,
    pub submission: Submission,
    /// Indices into the problem's cases; `None` is all. The others are reported as not run.
    pub cases: Option<Vec<usize>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mode {
    /// Runs no case after a submission's first failing one.
    pub fail_fast: bool,
    /// Keeps each case's result, and uses those that were kept.
    pub reuse_results: bool,
}

pub enum Event<'a> {
    /// Comes first. As many cases will be `Settled` in all.
    Planned {
        cases: usize,
    },
    /// Some of a job's cases were run, or else found in the cache or passed over.
    Settled {
        job: usize,
        cases: usize,
    },
    Judged(&'a Judgement),
}

enum News {
    Settled { job: usize, cases: usize },
    Judged(usize, Box<Judgement>),
}

/// A job that has a program and is not yet judged.
struct Active {
    job: usize,
    about: About,
    program: Program,
    results: Vec<Option<CaseResult>>,
    /// The cases that nobody has taken, each with the key to keep its result under.
    waiting: VecDeque<(usize, Option<Key>)>,
    running: usize,
}

#[derive(Default)]
struct Board {
    /// The aids that nobody has begun, and the keys of all that are unfinished.
    orders: VecDeque<Order>,
    unmade: Vec<Key>,
    /// Jobs, each with the keys of the aids that it could use.
    unbuilt: VecDeque<(usize, Vec<Key>)>,
    building: usize,
    active: Vec<Active>,
}

impl Board {
    /// A job whose aid is being made lets the others go first, but keeps no worker idle.
    fn next_to_build(&mut self) -> Option<usize> {
        let ready = self.unbuilt.iter().position(|(_, aids)| !aids.iter().any(|aid| self.unmade.contains(aid)));
        self.unbuilt.remove(ready.unwrap_or(0)).map(|(job, _)| job)
    }
}

/// What a job needs, given what the cache has.
struct Outlook {
    plan: Plan,
    results: Vec<Option<CaseResult>>,
    waiting: VecDeque<(usize, Option<Key>)>,
}

struct Batch<'a> {
    engine: &'a Engine,
    jobs: &'a [Job<'a>],
    mode: Mode,
    board: Mutex<Board>,
    changed: Condvar,
    case_keys: Once<(PathBuf, String), Option<Key>>,
}

impl<'a> Job<'a> {
    pub fn of_solution(problem: &'a Problem, solution: &KnownSolution) -> Result<Self> {
        let (label, language) = (solution.name.clone(), solution.language.clone());
        let mut submission = Submission { label, language, ..Submission::at(&solution.source)? };
        // It is stated as a file's name, or as a class's.
        let is_entry = |file: &&PathBuf| {
            solution
                .entry
                .as_ref()
                .is_some_and(|it| file.ends_with(it) || file.with_extension("").ends_with(it.replace('.', "/")))
        };
        submission.entry = submission.files.iter().find(is_entry).cloned();
        Ok(Self { problem, submission, cases: None })
    }

    fn chosen(&self) -> impl Iterator<Item = usize> {
        (0..self.problem.cases.len()).filter(|index| self.cases.as_ref().is_none_or(|chosen| chosen.contains(index)))
    }
}

impl Engine {
    /// One judgement for each job, in their order. `observe` is called on this thread.
    pub fn judge(&self, jobs: &[Job], mode: Mode, observe: &mut dyn FnMut(Event)) -> Vec<Judgement> {
        let mut folders: Vec<_> = jobs.iter().map(|job| &job.problem.folder).collect();
        folders.sort();
        folders.dedup();
        folders.into_iter().for_each(|folder| self.hide(folder));
        let (board, changed, case_keys) = Default::default();
        let batch = Batch { engine: self, jobs, mode, board, changed, case_keys };
        let cases = jobs.iter().map(|job| job.chosen().count()).sum();
        observe(Event::Planned { cases });
        let mut judgements = vec![None; jobs.len()];
        let (sender, receiver) = mpsc::channel();
        batch.survey(&sender);
        std::thread::scope(|scope| {
            for sender in vec![sender; self.jobs.min(cases).max(1)] {
                scope.spawn(|| batch.work(sender));
            }
            for news in receiver {
                match news {
                    News::Settled { job, cases } => observe(Event::Settled { job, cases }),
                    News::Judged(job, it) => observe(Event::Judged(judgements[job].insert(*it))),
                }
            }
        });
        judgements.into_iter().flatten().collect()
    }

    /// A hash of all that decides a case's result, but for the program. `None` if some part cannot be read.
    fn case_key(&self, problem: &Problem, case: &Case) -> Option<Key> {
        let referee = match &problem.checker {
            Checker::Builtin => String::new(),
            Checker::Program(tool) => format!("checker {:?} {}", tool.protocol, self.build_tool(tool).ok()?.0.key),
            Checker::Interactor(tool) => {
                format!("interactor {:?} {}", tool.protocol, self.build_tool(tool).ok()?.0.key)
            }
        };
        let hashes =
            [&case.input].into_iter().chain(&case.answer).chain(&problem.spec).map(|path| store::hash_file(path).ok());
        // Another build of the judge may measure or compare in another way.
        let judge = std::fs::metadata("/proc/self/exe").ok().map(|binary| (binary.len(), binary.mtime()))?;
        Some(Key::of([format!("{judge:?} {referee} {:?} {:?}", case.settings, hashes.collect::<Option<Vec<_>>>()?)]))
    }
}

impl Batch<'_> {
    /// Judges the jobs that need nothing built or run, and puts the others on the board.
    fn survey(&self, news: &Sender<News>) {
        let (mut board, mut demand, mut unbuilt) = (locked(&self.board), Demand::default(), Vec::new());
        for job in 0..self.jobs.len() {
            let mut about = About::default();
            let outlook = self.outlook(job, &mut about);
            if let Ok(Outlook { plan, waiting, .. }) = &outlook {
                let must_compile = !self.engine.is_built(plan);
                if must_compile || !waiting.is_empty() {
                    let language = &plan.tools.language;
                    // A build cannot be shared out as cases can, so the longest go first.
                    let length = (
                        must_compile && !language.compile.is_empty(),
                        language.compile_time,
                        language.allowance.extra_memory,
                    );
                    unbuilt.push((Reverse(length), (job, demand.add(plan, must_compile, waiting.len()))));
                    continue;
                }
            }
            if let Some(active) = self.build(job, outlook, about, news) {
                self.admit(&mut board, active, news);
            }
        }
        unbuilt.sort_by_key(|(length, _)| *length);
        board.unbuilt = unbuilt.into_iter().map(|(_, job)| job).collect();
        board.orders = self.engine.expect(demand).into();
        board.unmade = board.orders.iter().map(|order| order.key).collect();
    }

    fn work(&self, news: Sender<News>) {
        let mut runner = self.engine.runner();
        let mut own = None;
        let mut board = locked(&self.board);
        loop {
            let has_cases = |active: &Active| !active.waiting.is_empty();
            let of_own = board.active.iter().position(|active| Some(active.job) == own && has_cases(active));
            let of_other = || board.active.iter().position(has_cases).filter(|_| board.unbuilt.is_empty());
            if let Some(place) = of_own.or_else(of_other) {
                let active = &mut board.active[place];
                let (job, program) = (*own.insert(active.job), active.program.clone());
                let Some((index, key)) = active.waiting.pop_front() else { continue };
                active.running += 1;
                drop(board);
                let result = self.run(&mut runner, job, &program, index, key);
                let _ = news.send(News::Settled { job, cases: 1 });
                board = locked(&self.board);
                let Some(place) = board.active.iter().position(|active| active.job == job) else { continue };
                board.active[place].running -= 1;
                board.active[place].results[index] = Some(result);
                self.review(&mut board, place, &news);
            } else if let Some(order) = board.orders.pop_front() {
                drop(board);
                self.engine.make_aid(&order);
                board = locked(&self.board);
                board.unmade.retain(|key| *key != order.key);
            } else if let Some(job) = board.next_to_build() {
                board.building += 1;
                drop(board);
                let (building, mut about) = (Building(self), About::default());
                own = Some(job);
                if let Some(active) = self.build(job, self.outlook(job, &mut about), about, &news) {
                    self.admit(&mut locked(&self.board), active, &news);
                }
                drop(building);
                board = locked(&self.board);
            } else if board.building > 0 {
                board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
            } else {
                return drop(board);
            }
        }
    }

    fn admit(&self, board: &mut Board, active: Active, news: &Sender<News>) {
        board.active.push(active);
        self.review(board, board.active.len() - 1, news);
    }

    /// Drops the cases that an earlier failure has made needless, and judges a job that has none left.
    fn review(&self, board: &mut Board, place: usize, news: &Sender<News>) {
        let active = &mut board.active[place];
        let is_failure = |result: &Option<CaseResult>| result.as_ref().is_some_and(CaseResult::failed);
        if let Some(first) = self.mode.fail_fast.then(|| active.results.iter().position(is_failure)).flatten() {
            let before = active.waiting.len();
            active.waiting.retain(|&(index, _)| index < first);
            // Whatever another worker ran meanwhile is left out, so that results do not depend on their number.
            active.results[first + 1..].fill(None);
            let _ = news.send(News::Settled { job: active.job, cases: before - active.waiting.len() });
        }
        if active.waiting.is_empty() && active.running == 0 {
            let Active { job, about, program, results, .. } = board.active.remove(place);
            let _ = news.send(News::Judged(job, self.judgement(job, about, Ok((&program, results))).into()));
        }
    }

    fn outlook(&self, job: usize, about: &mut About) -> Result<Outlook, Failure> {
        let Job { problem, submission, .. } = &self.jobs[job];
        let plan = self.engine.plan(problem, submission, about)?;
        if problem.cases.is_empty() {
            problem.require_answers(None)?;
        }
        let reuses = self.mode.reuse_results && plan.is_self_contained();
        let kept = if reuses { self.engine.store.log(plan.key).read() } else { HashMap::new() };
        let language = &plan.tools.language;
        let rules = format!("{:?} {:?}", problem.allowances.then_some(language.allowance), language.out_of_memory);
        let (mut results, mut waiting) = (vec![None; problem.cases.len()], VecDeque::new());
        for index in self.jobs[job].chosen() {
            let case = &problem.cases[index];
            let case_key = || {
                self.case_keys.get((problem.folder.clone(), case.name.clone()), || self.engine.case_key(problem, case))
            };
            let key = reuses.then(case_key).flatten().map(|case| Key::of([case.as_ref(), rules.as_bytes()]));
            results[index] = key.and_then(|key| kept.get(&key.to_string()).cloned());
            waiting.extend(results[index].is_none().then_some((index, key)));
        }
        Ok(Outlook { plan, results, waiting })
    }

    /// Judges a job at once if it has no program.
    fn build(
        &self,
        job: usize,
        outlook: Result<Outlook, Failure>,
        mut about: About,
        news: &Sender<News>,
    ) -> Option<Active> {
        let built = outlook.and_then(|Outlook { plan, results, waiting }| {
            Ok((self.engine.realize(plan, !waiting.is_empty(), &mut about)?, results, waiting))
        });
        let cases = self.jobs[job].chosen().count() - built.as_ref().map_or(0, |(.., waiting)| waiting.len());
        let _ = news.send(News::Settled { job, cases });
        match built {
            Ok((program, results, waiting)) => Some(Active { job, about, program, results, waiting, running: 0 }),
            Err(failure) => {
                news.send(News::Judged(job, self.judgement(job, about, Err(failure)).into())).ok().and(None)
            }
        }
    }

    fn run(&self, runner: &mut Runner, job: usize, program: &Program, index: usize, key: Option<Key>) -> CaseResult {
        let problem = self.jobs[job].problem;
        let case = &problem.cases[index];
        let mut trial = || -> Result<CaseResult> {
            if case.answer.is_none() {
                problem.require_answers(Some(&[index]))?;
            }
            let answer = case.answer.as_ref().map_or(Ok(Content::default()), |path| self.engine.case_answer(path))?;
            Ok(runner
                .trial(problem, program, &case.settings, &self.engine.case_input(problem, &case.input)?, &answer)
                .result)
        };
        let result = trial().unwrap_or_else(|error| judge_error(&error));
        // A case that was edited since it was hashed must not leave its result under the old key.
        let key_before = || self.case_keys.get((problem.folder.clone(), case.name.clone()), || None);
        if let Some(key) = key
            && result.verdict != Some(Verdict::JudgeError)
            && self.engine.case_key(problem, case) == key_before()
        {
            self.engine.store.log(program.0.key).append(key, &result);
        }
        result
    }

    fn judgement(
        &self,
        job: usize,
        about: About,
        run: Result<(&Program, Vec<Option<CaseResult>>), Failure>,
    ) -> Judgement {
        let Job { problem, submission, .. } = &self.jobs[job];
        let (program, results, failure) = match run {
            Ok((program, results)) => (Some(program), results, None),
            Err(failure) => (None, vec![None; problem.cases.len()], Some(failure)),
        };
        let name = |(case, result): (&Case, Option<CaseResult>)| CaseResult {
            name: case.name.clone(),
            group: case.group.clone(),
            ..result.unwrap_or_default()
        };
        let cases: Vec<CaseResult> = problem.cases.iter().zip(results).map(name).collect();
        let (verdict, raw_score, message) = match failure {
            Some(Failure::Rejected(message)) => (Verdict::CompileError, Some(0.0), message),
            Some(Failure::Broken(error)) => (Verdict::JudgeError, None, error.to_string()),
            None => {
                let verdict = Verdict::of_submission(cases.iter().filter_map(|case| case.verdict));
                let deciding = cases.iter().find(|case| case.failed() && case.verdict == Some(verdict));
                let score = (verdict != Verdict::JudgeError).then(|| problem.score(&cases));
                (verdict, score, deciding.map(|case| case.message.clone()).unwrap_or_default())
            }
        };
        let rounded = raw_score.map(|score| round_score_of(score, problem.max_score));
        Judgement {
            problem: problem.id.clone(),
            submission: submission.label.clone(),
            language: about.language,
            verdict,
            score: rounded,
            raw_score: rounded,
            max_score: problem.max_score,
            earned: raw_score.map(|score| if problem.max_score > 0.0 { score / problem.max_score } else { 0.0 }),
            message,
            notes: about.notes,
            hints: about.hints,
            limits: program.map(|program| AppliedLimits::new(problem.limits, &program.allowance(problem))),
            sandbox: self.engine.level(),
            toolchain: about.toolchain,
            source_hash: about.source_hash,
            cases,
        }
    }
}

/// Tells the waiting workers that a build is over, even if it ended in a panic.
struct Building<'a>(&'a Batch<'a>);

impl Drop for Building<'_> {
    fn drop(&mut self) {
        locked(&self.0.board).building -= 1;
        self.0.changed.notify_all();
    }
}
