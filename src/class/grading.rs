//! Judging a plan, and turning judgements into grades.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::intake::{Program, Work};
use super::plan::Plan;
use super::results::{Attempt, Graded, Lateness, ProblemSummary, Results, Warning};
use super::{counterexamples, near_misses, score};
use crate::engine::{Engine, Event, Job, Mode, is_about_unchecked_rule};
use crate::files;
use crate::model::{Hint, Judgement, Locale, Result, SCHEMA, after_deductions, round_score_of};
use crate::problem::Problem;
use crate::workspace::assignment::AttemptPolicy;

/// One judged attempt.
struct JudgedAttempt<'a> {
    program: &'a Program,
    judgement: Judgement,
    late: Option<Lateness>,
    /// Unrounded, after the penalty.
    score: Option<f64>,
    /// What it is worth when the attempts are compared, which is with the marks that excuse it.
    worth: f64,
}

/// Judges the plan's work. The results hold nothing of what the plan leaves to earlier ones.
pub fn grade(plan: &Plan, engine: &Engine, on_event: &mut dyn FnMut(Event)) -> Result<Results> {
    let intake = &plan.intake;
    let problems = plan
        .problems
        .iter()
        .map(|problem| summary(plan, problem))
        .collect::<Result<_>>()?;
    let jobs = plan.work().flat_map(|(work, problem)| {
        work.contenders().map(move |program| Job {
            problem,
            submission: program.submission.clone(),
            cases: None,
        })
    });
    let mode = Mode {
        fail_fast: false,
        reuse_results: true,
        inspects: true,
    };
    let mut judgements = engine
        .judge(&jobs.collect::<Vec<_>>(), mode, on_event)
        .into_iter();
    let mut results = Results {
        schema: SCHEMA,
        sandbox: engine.level(),
        assignment: plan.title.clone(),
        deadline: plan.deadlines.common,
        timezone: plan.deadlines.zone_name(),
        late_terms: plan.deadlines.stored(),
        layout: intake.layout,
        feedback: plan.feedback,
        problems,
        students: intake.students.clone(),
        results: Vec::new(),
        missing: plan.missing(),
        unmatched: intake.unmatched.clone(),
        ignored: intake.ignored.clone(),
        warnings: intake.warnings.clone(),
        similar: None,
    };
    let names: HashMap<&str, &str> = intake
        .students
        .iter()
        .map(|it| (it.id.as_str(), it.name.as_str()))
        .collect();
    let mut submissions = Vec::new();
    for (work, problem) in plan.work() {
        let points = plan.points(problem);
        let outcomes = work.contenders().zip(&mut judgements);
        let mut outcomes: Vec<_> = outcomes
            .map(|(program, judgement)| JudgedAttempt::new(plan, program, judgement, points))
            .collect();
        let Some(counted) = counting(&outcomes) else {
            continue;
        };
        let attempts = attempts(plan, work, &outcomes, counted, points);
        let mut outcome = outcomes.swap_remove(counted);
        outcome.account_for(&outcomes, plan.attempts, &mut results);
        submissions.push(&outcome.program.submission);
        results
            .results
            .push(outcome.graded(plan, names[work.student.as_str()], attempts));
    }
    for problem in plan.problems.iter().filter(|_| plan.counterexamples) {
        counterexamples::attach(engine, problem, &submissions, &mut results, on_event)?;
    }
    for problem in plan.problems.iter().filter(|_| plan.near_misses) {
        near_misses::attach(engine, problem, &submissions, &mut results, on_event)?;
    }
    note_long_inputs(plan, &mut results);
    score::apply(&mut results, &plan.corrections, None);
    results.sort();
    Ok(results)
}

/// A result quotes only the start of a long input. Where several students fail on nothing shorter,
/// the report is to offer the whole of it.
fn note_long_inputs(plan: &Plan, results: &mut Results) {
    for (summary, problem) in results.problems.iter_mut().zip(&plan.problems) {
        let judgements = results.results.iter().map(|graded| &graded.judgement);
        let examples = judgements
            .filter(|judgement| judgement.problem == problem.id)
            .filter_map(Judgement::plainest_failure);
        let mut seen = HashSet::new();
        for (case, _) in examples.filter(|(case, it)| it.input.cut && !seen.insert(&case.name)) {
            let saved = problem.cases.iter().find(|saved| saved.name == case.name);
            if let Some(pair) = saved.and_then(|saved| saved.pair()) {
                summary.inputs.insert(case.name.clone(), pair.input.clone());
            }
        }
    }
}

/// The best, and of equals the latest. A `JE` that might have been better counts, so that it is not
/// hidden.
fn counting(outcomes: &[JudgedAttempt]) -> Option<usize> {
    let worth = |outcome: &JudgedAttempt| {
        (
            outcome.worth,
            outcome.score.is_some(),
            !outcome.judgement.did_not_build(),
        )
    };
    let order = |a: &usize, b: &usize| worth(&outcomes[*a]).partial_cmp(&worth(&outcomes[*b]));
    (0..outcomes.len()).max_by(|a, b| order(a, b).unwrap_or(std::cmp::Ordering::Equal))
}

fn attempts(
    plan: &Plan,
    work: &Work,
    outcomes: &[JudgedAttempt],
    counted: usize,
    points: f64,
) -> Vec<Attempt> {
    let attempt = |program: &Program| {
        let index = outcomes
            .iter()
            .position(|outcome| std::ptr::eq(outcome.program, program));
        Attempt {
            submission: program.submission.label.clone(),
            submitted_at: plan.deadlines.submitted_at(program),
            counts: index == Some(counted),
            verdict: index.map(|index| outcomes[index].judgement.verdict),
            score: index
                .and_then(|index| outcomes[index].score)
                .map(|score| round_score_of(score, points)),
        }
    };
    work.attempts.iter().map(attempt).collect()
}

impl<'a> JudgedAttempt<'a> {
    fn new(plan: &Plan, program: &'a Program, mut judgement: Judgement, points: f64) -> Self {
        let late = plan.deadlines.lateness(program);
        let pair = (program.student.clone(), judgement.problem.clone());
        score::waive(&mut judgement.deductions, plan.corrections.get(&pair));
        let score = judgement.earned.map(|earned| {
            score::after_penalty(
                after_deductions(earned, points, &judgement.deductions),
                late,
            )
        });
        let (student, problem) = &pair;
        let marks = plan.marks.work(student, problem);
        let eased = plan.deadlines.eased(
            late,
            plan.deadlines.submitted_at(program),
            plan.marks.extension(student),
            marks.is_some_and(|marks| marks.late_waived),
        );
        let mut deductions = judgement.deductions.clone();
        if let Some(waiver) = marks.and_then(|marks| marks.waiver(plan.corrections.get(&pair))) {
            score::waive(&mut deductions, Some(&waiver));
        }
        let reduced = judgement
            .earned
            .map(|it| after_deductions(it, points, &deductions));
        Self {
            program,
            judgement,
            late,
            score,
            worth: score::after_penalty(reduced.unwrap_or(points), eased),
        }
    }

    /// Lists the attempts that were judged and do not count, and says so where a doubt decided the
    /// grade.
    fn account_for(&mut self, others: &[Self], policy: AttemptPolicy, results: &mut Results) {
        let (student, problem, label) = (
            &self.program.student,
            &self.judgement.problem,
            &self.judgement.submission,
        );
        let reason = format!("another attempt at {problem} counts");
        let files = others
            .iter()
            .flat_map(|other| other.program.listed(&reason));
        results
            .ignored
            .extend(files.filter(|file| !self.program.paths.contains(&file.path)));
        let is_rival = |other: &&Self| {
            other.score != self.score
                && !other
                    .program
                    .paths
                    .iter()
                    .all(|path| self.program.paths.contains(path))
                && !self
                    .program
                    .paths
                    .iter()
                    .all(|path| other.program.paths.contains(path))
        };
        let rivals: Vec<&str> = others
            .iter()
            .filter(is_rival)
            .map(|other| other.judgement.submission.as_str())
            .collect();
        if policy == AttemptPolicy::Latest && !rivals.is_empty() {
            let doubt = format!(
                "nothing tells which attempt at {problem} is the latest, so the best counts"
            );
            results.warnings.push(Warning::about(
                student,
                format!("{doubt}: {label}, not {}", rivals.join(" or ")),
            ));
            self.judgement.notes.push(doubt);
        }
        let notes = self.judgement.notes.iter();
        let doubts = notes.filter(|note| is_about_unchecked_rule(note));
        results.warnings.extend(
            doubts.map(|doubt| {
                Warning::about(student, format!("{problem}: {doubt}; it costs nothing"))
            }),
        );
        if self.judgement.has_hint(Hint::Encoding) {
            let doubt = format!(
                "{label} may have failed {problem} only because a short text is not UTF-8 and can be read in two ways; \
                 save the source and the answers as UTF-8 and grade again, or correct the score"
            );
            results.warnings.push(Warning::about(student, doubt));
        }
    }

    /// The result, which is yet to be scored.
    fn graded(self, plan: &Plan, name: &str, attempts: Vec<Attempt>) -> Graded {
        let Self {
            program,
            mut judgement,
            late,
            ..
        } = self;
        judgement.notes.extend(program.notes.iter().cloned());
        Graded {
            student: program.student.clone(),
            name: name.to_owned(),
            judgement,
            files: program.names(),
            submitted_at: plan.deadlines.submitted_at(program),
            late,
            extension: plan.deadlines.extension(program),
            penalty: 0.0,
            correction: None,
            marks: None,
            attempts,
            counterexample: None,
            added_by_hand: program.provenance.by_hand,
            cases_hash: None,
            unrounded_score: None,
            locations: program.locations(),
        }
    }
}

fn summary(plan: &Plan, problem: &Problem) -> Result<ProblemSummary> {
    Ok(ProblemSummary {
        id: problem.id.clone(),
        title: problem.title.clone(),
        korean_title: korean_title(problem).filter(|_| plan.feedback.locale == Locale::Ko),
        points: plan.points(problem),
        cases_hash: problem.cases_hash()?,
        rubric: problem.marking.rubric.clone(),
        inputs: BTreeMap::new(),
        samples: problem
            .cases
            .iter()
            .filter(|case| case.is_sample)
            .map(|case| case.name.clone())
            .collect(),
    })
}

fn korean_title(problem: &Problem) -> Option<String> {
    let mut statements = problem.statements.iter();
    let (_, path) = statements.find(|(locale, _)| *locale == Locale::Ko)?;
    let statement = files::read_text(path).ok()?;
    let heading = statement.trim_start().lines().next()?.strip_prefix("# ")?;
    Some(heading.trim().to_owned())
}
