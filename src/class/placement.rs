//! Which problem a program is for, judged by what it does where its own name does not say.
//!
//! A program that passes the samples of exactly one problem is for that problem, whatever its
//! folder or the download is called. Any other program without a place is run on every case, and
//! goes where it does best.

use std::collections::{HashMap, HashSet};

use super::intake::{Intake, Naming, Placed};
use super::problem_index::ProblemIndex;
use super::request::Judging;
use super::results::{Results, Warning};
use crate::engine::{Job, Mode};
use crate::model::{Judgement, Verdict};
use crate::problem::Problem;

/// Past this, the programs of one hand-in that name no problem are a collection of other work, and
/// are not tried.
const MOST_TRIED: usize = 10;
/// What stands in for the samples of a problem that has none.
const CASES_TRIED: usize = 3;
/// A problem that no file names becomes a column if one student in so many may have attempted it.
const STUDENTS_FOR_A_COLUMN: usize = 4;
/// For each student who solves such a problem, up to this many with a failing program may have
/// attempted it.
const FAILURES_FOR_A_SOLVER: usize = 4;

/// Runs programs on the problems that they may be for.
pub(super) struct Placer<'a, 'b> {
    judging: &'a mut Judging<'b>,
    index: &'a ProblemIndex<'a>,
    /// The problems that are graded in any case.
    columns: HashSet<String>,
    warnings: Vec<Warning>,
}

/// A program, by its index in the intake, and a problem to try it on.
type Trial<'a> = (usize, &'a Problem);
/// For each program, the problems whose samples it passes.
type Passes<'a> = HashMap<usize, Vec<&'a str>>;

impl<'a, 'b> Placer<'a, 'b> {
    pub fn new(
        judging: &'a mut Judging<'b>,
        index: &'a ProblemIndex<'a>,
        columns: HashSet<String>,
    ) -> Self {
        Self {
            judging,
            index,
            columns,
            warnings: Vec::new(),
        }
    }

    /// Moves the programs of the wanted students to the problems that they solve.
    pub fn place(mut self, intake: &mut Intake, is_wanted: impl Fn(&str) -> bool) {
        let programs = &mut intake.programs[..];
        let (mut doubtful, passes) = self.try_samples(programs, is_wanted);
        if !doubtful.is_empty() {
            self.add_columns(programs, &doubtful, &passes);
            self.place_by_samples(programs, &mut doubtful, &passes);
            self.place_by_score(programs, &doubtful, &passes);
            intake.warnings.append(&mut self.warnings);
            intake.arrange();
        }
    }

    /// For each program that shows it, the problem that it is for.
    pub fn survey(mut self, programs: &mut [Placed]) -> Vec<String> {
        let (_, passes) = self.try_samples(programs, |_| true);
        let problem =
            |(index, placed): (usize, &Placed)| match passes.get(&index).map(Vec::as_slice) {
                Some(&[problem]) => Some(problem.to_owned()),
                _ => placed.problem.clone().ok(),
            };
        programs.iter().enumerate().filter_map(problem).collect()
    }

    /// The programs that are still in doubt after they were tried on the problem that their paths
    /// suggest, and what each of those passes.
    fn try_samples(
        &mut self,
        programs: &mut [Placed],
        is_wanted: impl Fn(&str) -> bool,
    ) -> (Vec<usize>, Passes<'a>) {
        let graded = self.index.graded();
        let mut counts: HashMap<usize, usize> = HashMap::new();
        let mut is_doubtful = |placed: &Placed| {
            let has_choice = graded.iter().any(|id| placed.problem.as_deref() != Ok(id));
            if placed.naming == Naming::Certain
                || !has_choice
                || !is_wanted(&placed.program.student)
            {
                return false;
            }
            let count = counts.entry(placed.hand_in).or_default();
            *count += usize::from(placed.naming == Naming::Absent);
            placed.naming == Naming::Folder || *count <= MOST_TRIED
        };
        let mut doubtful: Vec<usize> = (0..programs.len())
            .filter(|&index| is_doubtful(&programs[index]))
            .collect();

        let suggested =
            |&index: &usize| Some((index, self.problem(programs[index].problem.as_ref().ok()?)?));
        let trials: Vec<Trial> = doubtful.iter().filter_map(suggested).collect();
        let confirmed = self.passing(programs, &trials);
        let mut claims: HashMap<(usize, &str), Vec<usize>> = HashMap::new();
        for (&index, problems) in &confirmed {
            claims
                .entry((programs[index].hand_in, problems[0]))
                .or_default()
                .push(index);
        }
        // Weak samples can let two programs of one hand-in pass, and then the others' samples may
        // tell them apart.
        for claimants in claims.values().filter(|claimants| claimants.len() == 1) {
            programs[claimants[0]].naming = Naming::Certain;
        }
        doubtful.retain(|&index| programs[index].naming != Naming::Certain);
        if doubtful.is_empty() {
            return (doubtful, Passes::new());
        }
        let problems: Vec<&Problem> = graded.iter().filter_map(|id| self.problem(id)).collect();
        let trials = doubtful
            .iter()
            .flat_map(|&index| problems.iter().map(move |&problem| (index, problem)));
        let passes = self.passing(programs, &trials.collect::<Vec<_>>());
        (doubtful, passes)
    }

    /// A problem that programs can be tried on.
    fn problem(&self, id: &str) -> Option<&'a Problem> {
        let problem = self
            .index
            .catalog
            .is_graded(id)
            .then(|| self.index.load(id).ok())
            .flatten();
        problem.filter(|problem| !problem.cases.is_empty())
    }

    fn passing(&mut self, programs: &[Placed], trials: &[Trial<'a>]) -> Passes<'a> {
        let mut passes = Passes::new();
        for (&(index, problem), judgement) in trials.iter().zip(self.judge(programs, trials, true))
        {
            if judgement.verdict == Verdict::Accepted {
                passes.entry(index).or_default().push(&problem.id);
            }
        }
        passes
    }

    fn judge(
        &mut self,
        programs: &[Placed],
        trials: &[Trial],
        samples_only: bool,
    ) -> Vec<Judgement> {
        if trials.is_empty() {
            return Vec::new();
        }
        let jobs = trials.iter().map(|&(index, problem)| Job {
            problem,
            submission: programs[index].program.submission.clone(),
            cases: samples_only.then(|| samples(problem)),
        });
        let mode = Mode {
            fail_fast: samples_only,
            reuse_results: true,
            inspects: false,
        };
        self.judging
            .engine
            .judge(&jobs.collect::<Vec<_>>(), mode, self.judging.on_event)
    }

    /// Adds the problems that paths name, and those that enough students attempt. One student's old
    /// exercise does not add a problem for the whole class.
    fn add_columns(&mut self, programs: &[Placed], doubtful: &[usize], passes: &Passes) {
        let named = programs
            .iter()
            .filter(|placed| placed.naming != Naming::Absent);
        let named = named.filter_map(|placed| placed.problem.clone().ok());
        self.columns
            .extend(named.filter(|id| self.index.catalog.is_graded(id)));

        let mut solvers: HashMap<&str, HashSet<&str>> = HashMap::new();
        let mut with_failures = HashSet::new();
        for &index in doubtful {
            let student = programs[index].program.student.as_str();
            match passes.get(&index).map(Vec::as_slice) {
                Some(&[problem]) => drop(solvers.entry(problem).or_default().insert(student)),
                _ => drop(with_failures.insert(student)),
            }
        }
        let students: HashSet<&str> = programs
            .iter()
            .map(|placed| placed.program.student.as_str())
            .collect();
        let is_first = self.columns.is_empty();
        let most = solvers.values().map(HashSet::len).max();
        solvers.retain(|_, solvers| {
            let failures = with_failures
                .difference(solvers)
                .count()
                .min(solvers.len() * FAILURES_FOR_A_SOLVER);
            let may_have_tried = solvers.len() + failures;
            may_have_tried * STUDENTS_FOR_A_COLUMN >= students.len()
                || (is_first && Some(solvers.len()) == most)
        });
        self.columns.extend(solvers.into_keys().map(str::to_owned));
    }

    /// Leaves in `doubtful` the programs that name no problem and that the samples do not place.
    fn place_by_samples(
        &self,
        programs: &mut [Placed],
        doubtful: &mut Vec<usize>,
        passes: &Passes,
    ) {
        let certain = programs
            .iter()
            .filter(|placed| placed.naming == Naming::Certain);
        let taken: HashSet<(usize, String)> = certain
            .filter_map(|it| Some((it.hand_in, it.problem.clone().ok()?)))
            .collect();
        doubtful.retain(|&index| {
            let placed = &mut programs[index];
            let passed = passes.get(&index).map_or(&[][..], Vec::as_slice);
            let among_columns: Vec<&str> = passed
                .iter()
                .copied()
                .filter(|id| self.columns.contains(*id))
                .collect();
            let is_taken = |problem: &str| taken.contains(&(placed.hand_in, problem.to_owned()));
            match (placed.naming, &among_columns[..], passed) {
                // A wrong program can pass another problem's samples by chance.
                (Naming::Folder, &[problem], _) if is_taken(problem) => {}
                (_, &[problem], _) => {
                    let note = format!(
                        "graded for {problem}, because it passes the samples of that problem only"
                    );
                    placed.assign(problem, note);
                }
                (Naming::Absent, [], &[problem]) => {
                    placed.leave("few students handed in the problem that it solves");
                    placed.suggestion = Some(problem.to_owned());
                }
                (naming, ..) => return naming == Naming::Absent,
            }
            false
        });
    }

    /// Gives each program the problem where it passes most, unless its hand-in has a program for
    /// that already.
    fn place_by_score(&mut self, programs: &mut [Placed], undecided: &[usize], passes: &Passes) {
        let mut trials: Vec<Trial> = Vec::new();
        for &index in undecided {
            let is_possible = |id: &&str| {
                self.columns.is_empty()
                    || self.columns.contains(*id)
                    || programs[index].problem.as_deref() == Ok(id)
            };
            let problems = self
                .index
                .graded()
                .into_iter()
                .filter(is_possible)
                .filter_map(|id| self.problem(id));
            trials.extend(problems.map(|problem| (index, problem)));
        }
        let judgements = self.judge(programs, &trials, false);
        let mut ranked: Vec<(usize, &Judgement)> = trials
            .iter()
            .map(|trial| trial.0)
            .zip(&judgements)
            .collect();
        // Of problems that it fails alike, a program is more likely for one on which it runs to its
        // end.
        let merit = |it: &Judgement| (share(it), it.verdict == Verdict::WrongAnswer);
        ranked.sort_by(|a, b| {
            merit(b.1)
                .partial_cmp(&merit(a.1))
                .unwrap_or(std::cmp::Ordering::Equal)
        });

        let mut open: HashSet<usize> = undecided.iter().copied().collect();
        let decided = programs
            .iter()
            .enumerate()
            .filter(|(index, _)| !open.contains(index));
        let mut taken: HashSet<(usize, String)> = decided
            .filter_map(|(_, placed)| Some((placed.hand_in, placed.problem.clone().ok()?)))
            .collect();
        let mut best: HashMap<usize, f64> = HashMap::new();
        for &(index, judgement) in &ranked {
            let problem = &judgement.problem;
            let is_best = share(judgement) >= *best.entry(index).or_insert(share(judgement));
            let passes_samples = passes
                .get(&index)
                .is_some_and(|passed| passed.contains(&problem.as_str()));
            let is_evidence = is_best && (share(judgement) > 0.0 || passes_samples);
            if is_evidence
                && open.contains(&index)
                && taken.insert((programs[index].hand_in, problem.clone()))
            {
                programs[index].assign(
                    problem,
                    format!("graded for {problem}, where it passes the most cases"),
                );
                self.columns.insert(problem.clone());
                open.remove(&index);
            }
        }
        ranked.retain(|(index, _)| open.contains(index));
        self.fill_gaps(programs, &ranked);
    }

    /// The problem at which a program is another attempt: that of the student's other program of the
    /// same name, or the only problem if it is all that the student handed in that time.
    fn attempt_at(&self, programs: &[Placed], index: usize) -> Option<String> {
        let Placed {
            program, hand_in, ..
        } = &programs[index];
        let others = programs
            .iter()
            .enumerate()
            .filter(|(at, it)| *at != index && it.program.student == program.student);
        let others: Vec<&Placed> = others.map(|(_, placed)| placed).collect();
        let namesakes = others
            .iter()
            .filter(|it| it.naming == Naming::Certain && it.program.lineage() == program.lineage());
        let mut problems: HashSet<&String> = namesakes
            .filter_map(|it| it.problem.as_ref().ok())
            .collect();
        if problems.is_empty() && others.iter().all(|it| it.hand_in != *hand_in) {
            problems.extend(&self.columns);
        }
        let is_sure = problems.len() == 1 && program.stands_alone();
        problems.into_iter().next().filter(|_| is_sure).cloned()
    }

    /// A program that shows nothing by running is graded for a problem that its student has no
    /// other program for, so that the student can read why it fails. `ranked` are its judgements,
    /// the best first.
    fn fill_gaps(&mut self, programs: &mut [Placed], ranked: &[(usize, &Judgement)]) {
        let mut by_program: HashMap<usize, Vec<&Judgement>> = HashMap::new();
        ranked
            .iter()
            .for_each(|&(index, judgement)| by_program.entry(index).or_default().push(judgement));
        if self.columns.is_empty() {
            let named = by_program
                .keys()
                .filter_map(|&index| programs[index].problem.clone().ok());
            self.columns.extend(named);
        }
        let decided = programs
            .iter()
            .enumerate()
            .filter(|(index, _)| !by_program.contains_key(index));
        let mut taken: HashSet<(String, String)> = decided
            .filter_map(|(_, it)| Some((it.program.student.clone(), it.problem.clone().ok()?)))
            .collect();
        let mut latest_first: Vec<_> = by_program.into_iter().collect();
        latest_first.sort_by_key(|&(index, _)| (std::cmp::Reverse(programs[index].hand_in), index));

        for (index, judgements) in latest_first {
            let replaces = self.attempt_at(programs, index);
            let placed = &mut programs[index];
            if placed
                .problem
                .as_ref()
                .is_ok_and(|named| !self.index.catalog.is_graded(named))
            {
                continue;
            }
            let pair = |problem: &str| (placed.program.student.clone(), problem.to_owned());
            let problems = judgements
                .iter()
                .map(|judgement| judgement.problem.as_str());
            let gaps: Vec<&str> = problems
                .filter(|id| self.columns.contains(*id) && !taken.contains(&pair(id)))
                .collect();
            let named = gaps.iter().find(|id| placed.problem.as_deref() == Ok(id));
            let failure = judgements
                .iter()
                .find(|judgement| judgement.verdict == Verdict::JudgeError);
            match (named.or(gaps.first()), failure) {
                (_, Some(failure)) if gaps.len() != 1 => {
                    placed.leave(&format!("it cannot be tried: {}", failure.message));
                    placed.is_untried = true;
                }
                (Some(&problem), _) if placed.program.stands_alone() => {
                    taken.insert(pair(problem));
                    placed.assign(
                        problem,
                        format!("graded for {problem}, which no other file is for"),
                    );
                    if let Some(other) = replaces.filter(|other| other != problem) {
                        let label = &placed.program.submission.label;
                        let doubt = format!(
                            "{label} passes nothing and is graded for {problem}, but may be another attempt at {other}"
                        );
                        let remedy = "if so, give its path and that problem in the corrections";
                        self.warnings.push(Warning::about(
                            &placed.program.student,
                            format!("{doubt}; {remedy}"),
                        ));
                    }
                }
                _ if let Some(problem) = replaces => {
                    placed.assign(
                        &problem,
                        format!("graded for {problem}, as another attempt at it"),
                    );
                }
                _ if share(judgements[0]) > 0.0 => {
                    placed.leave(&format!(
                        "it does best at {}, which has another program",
                        judgements[0].problem
                    ));
                }
                _ => placed.leave("it passes no case of any problem"),
            }
        }
    }
}

/// Where nothing may be run, a program keeps the problem that the last run found for it.
pub(super) fn recall(intake: &mut Intake, earlier: &Results) {
    let graded = earlier
        .results
        .iter()
        .flat_map(|graded| graded.attempts.iter().map(move |attempt| (graded, attempt)));
    let problems: HashMap<(&str, &str), &str> = graded
        .map(|(graded, attempt)| {
            (
                (&*graded.student, &*attempt.submission),
                &*graded.judgement.problem,
            )
        })
        .collect();
    for placed in intake
        .programs
        .iter_mut()
        .filter(|placed| placed.naming != Naming::Certain)
    {
        if let Some(&problem) =
            problems.get(&(&*placed.program.student, &*placed.program.submission.label))
        {
            placed.problem = Ok(problem.to_owned());
        }
    }
    intake.arrange();
}

fn samples(problem: &Problem) -> Vec<usize> {
    let samples: Vec<usize> = (0..problem.cases.len())
        .filter(|&index| problem.cases[index].is_sample)
        .collect();
    if samples.is_empty() {
        (0..problem.cases.len().min(CASES_TRIED)).collect()
    } else {
        samples
    }
}

/// How much of a problem's cases a program passes, whatever they are worth.
fn share(judgement: &Judgement) -> f64 {
    judgement.cases.iter().map(|case| case.credit).sum::<f64>()
        / judgement.cases.len().max(1) as f64
}
