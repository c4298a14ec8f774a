//! What is to be graded: the problems, the terms, and who handed in what.
//!
//! Making a plan writes nothing. It runs only the programs whose paths do not tell their problems.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use tempfile::TempDir;

use super::columns::Columns;
use super::intake::{Intake, Program, Unpacked, Work};
use super::marks::MarkBook;
use super::placement::{self, Placer};
use super::problem_index::ProblemIndex;
use super::record::{Index, Record};
use super::request::{Judging, Request};
use super::results::{FeedbackPolicy, Graded, Missing, Results, Warning};
use super::scope::{Inquiry, Scope};
use super::score::CorrectionTable;
use super::selection::{distinct, settings};
use super::sorting::{self, Sorted};
use super::terms::Deadlines;
use super::{additions, history, marks, refusals, students};
use crate::files::RealPath;
use crate::model::{Error, PathContext, Result};
use crate::problem::{Problem, is_same_name};
use crate::workspace::Workspace;
use crate::workspace::assignment::AttemptPolicy;

/// One assignment's class, ready to be judged.
pub struct Plan {
    /// The assignment's title, if there is one.
    pub title: Option<String>,
    /// In the order of the gradebook's columns.
    pub problems: Vec<Problem>,
    pub intake: Intake,
    pub deadlines: Deadlines,
    pub attempts: AttemptPolicy,
    pub feedback: FeedbackPolicy,
    pub counterexamples: bool,
    pub near_misses: bool,
    /// The record as it is on disk.
    pub record: Record,
    /// The record's index as it will be, with this run's download.
    pub(super) index: Index,
    /// The record's results, under the students' present ids.
    pub(super) earlier: Option<Results>,
    /// The students and problems whose earlier results stand, because the run is narrowed to
    /// others.
    pub(super) kept: history::Pairs,
    /// The ids of the students whom the flags name.
    pub(super) named: HashSet<String>,
    pub(super) corrections: CorrectionTable,
    pub(super) marks: MarkBook,
    points: HashMap<String, f64>,
    /// Holds what was unpacked, for as long as this lives.
    _scratch: TempDir,
}

impl Plan {
    /// With `judging`, the plan is ready to be graded, and what was unpacked for it is cleared even
    /// after a crash.
    pub fn new(
        workspace: &Workspace,
        request: &Request,
        mut judging: Option<Judging>,
    ) -> Result<Self> {
        let engine = judging.as_ref().map(|judging| judging.engine);
        if let Some(engine) = engine {
            request
                .source
                .iter()
                .chain([&request.out.path])
                .for_each(|folder| engine.hide(folder));
        }
        let temp = engine.map_or_else(std::env::temp_dir, |engine| engine.temp_dir().to_owned());
        let scratch =
            TempDir::with_prefix_in("class-", &temp).cannot("create a folder in", &temp)?;
        let asked = distinct(request.problems.iter().map(|name| workspace.problem(name)))?;
        let own = own_files(workspace, request, &asked)?;
        let read = |source| Unpacked::read(source, &workspace.languages, &own, scratch.path());
        let unpacked = request.source.as_deref().map(read).transpose()?;
        let inquiry = Inquiry {
            workspace,
            request,
            asked: &asked,
            unpacked: unpacked.as_ref(),
            temp: scratch.path(),
        };
        let scope = inquiry.scope(judging.as_mut())?;
        let columns = scope.columns(&inquiry)?;
        let problems = ProblemIndex::new(workspace, &columns.chosen, engine)?.require_any()?;

        let mut sorted = sorting::sort(&inquiry, &scope, &columns, &problems)?;
        match (&mut judging, &scope.record.results) {
            (Some(judging), _) => place(&mut sorted, request, &columns, &problems, judging),
            (None, Some(earlier)) => placement::recall(&mut sorted.intake, earlier),
            (None, None) => {}
        }
        if let Some(source) = &request.source {
            let checked = refusals::check_download(request, &scope, &sorted, judging.is_some());
            checked.map_err(|error| error.at(source))?;
        }
        let mut shown = columns.load(&problems, &mut sorted.intake, &mut sorted.index)?;
        let marking = workspace.marking_of(&scope.assignment)?;
        for problem in &mut shown {
            let points = columns.points.get(&problem.id);
            let points = points.filter(|_| problem.max_score > 0.0);
            let factor = points.map_or(1.0, |points| points / problem.max_score);
            problem.marking = std::mem::take(&mut problem.marking).scaled(factor);
            problem.marking.add(&marking);
        }
        let deadlines = read_terms(&inquiry, &scope, &columns, &mut sorted)?;
        if engine.is_some() {
            sorted.intake.warnings.extend(
                shown
                    .iter()
                    .flat_map(Problem::cautions)
                    .map(Warning::general),
            );
        }
        // A misspelt ban would cost nobody, and a misspelt requirement everybody.
        if let Some(unknown) = shown.iter().flat_map(Problem::unknown_names).next() {
            return Err(unknown.into_error());
        }
        let corrections = correction_table(request, &scope.record, &sorted)?;
        refusals::check_corrections(&corrections, &scope.record, &sorted.intake)?;
        let earlier = scope
            .record
            .results
            .clone()
            .filter(|_| request.includes_record());
        let earlier =
            earlier.map(|results| bring_up_to_date(results, &columns, &problems, &mut sorted));

        let (
            Sorted {
                index,
                intake,
                marks,
                ..
            },
            Scope {
                record,
                name,
                assignment,
                ..
            },
        ) = (sorted, scope);
        let mut plan = Self {
            title: assignment.title.or(name),
            problems: shown,
            intake,
            deadlines,
            attempts: index.attempts.unwrap_or(assignment.attempts),
            feedback: FeedbackPolicy {
                locale: assignment.feedback.language,
                reveal_secret: assignment.feedback.reveal_secret,
                near_misses: assignment.feedback.near_misses,
            },
            counterexamples: request.counterexamples || assignment.feedback.counterexamples,
            near_misses: request.near_misses || assignment.feedback.near_misses,
            record,
            index,
            earlier,
            kept: HashSet::new(),
            named: HashSet::new(),
            corrections,
            marks,
            points: columns.points.clone(),
            _scratch: scratch,
        };
        plan.check_corrections(columns.asked.is_empty());
        plan.check_waivers();
        plan.narrow(request, &columns)?;
        Ok(plan)
    }

    /// Leaves the earlier results of the students and problems that the flags leave out.
    fn narrow(&mut self, request: &Request, columns: &Columns) -> Result<()> {
        let all = &self.intake.students;
        let typed = request.students.iter().chain(&request.as_student);
        let chosen: HashSet<String> = typed
            .map(|it| Ok(all[students::find(all, it)?].id.clone()))
            .collect::<Result<_>>()?;
        let is_left_out = |student: &str| request.names_students() && !chosen.contains(student);
        let graded = self.earlier.iter().flat_map(|earlier| &earlier.results);
        let pairs = graded.map(|graded| (graded.student.clone(), graded.judgement.problem.clone()));
        self.kept = pairs
            .filter(|(student, problem)| is_left_out(student) || columns.leaves_out(problem))
            .collect();

        // A roster brings in everyone else, who would otherwise count as having handed in nothing.
        let listed = self
            .earlier
            .iter()
            .flat_map(|earlier| &earlier.students)
            .map(|student| student.id.clone());
        let working = self
            .intake
            .work
            .iter()
            .filter(|_| request.includes_record())
            .map(|work| work.student.clone());
        let present: HashSet<String> = listed.chain(working).collect();
        self.intake
            .retain(|student| !is_left_out(student) || present.contains(student));
        self.named = chosen;
        Ok(())
    }

    /// The work that is to be judged, each with its problem.
    pub fn work(&self) -> impl Iterator<Item = (&Work, &Problem)> {
        let is_due = |work: &&Work| {
            !self
                .kept
                .contains(&(work.student.clone(), work.problem.clone()))
        };
        self.intake
            .work
            .iter()
            .filter(is_due)
            .filter_map(|work| Some((work, self.problem(&work.problem)?)))
    }

    pub fn problem(&self, id: &str) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.id == id)
    }

    pub fn points(&self, problem: &Problem) -> f64 {
        self.points
            .get(&problem.id)
            .copied()
            .unwrap_or(problem.max_score)
    }

    pub fn max_total(&self) -> f64 {
        self.problems
            .iter()
            .map(|problem| self.points(problem))
            .sum()
    }

    /// The latest program that goes by the name of a result's.
    pub fn program_of(&self, graded: &Graded) -> Option<&Program> {
        let work = self
            .intake
            .work_of(&graded.student, &graded.judgement.problem)?;
        let is_it = |program: &&Program| {
            program.submission.label == graded.judgement.submission
                && program.names() == graded.files
        };
        work.attempts.iter().rfind(is_it)
    }

    /// Each student and problem without a program.
    pub fn missing(&self) -> Vec<Missing> {
        let mut missing = Vec::new();
        for student in self.intake.students.iter().map(|student| &student.id) {
            let problems = self.problems.iter().map(|problem| &problem.id);
            for problem in
                problems.filter(|problem| self.intake.work_of(student, problem).is_none())
            {
                missing.push(Missing {
                    student: student.clone(),
                    problem: problem.clone(),
                    correction: self
                        .corrections
                        .get(&(student.clone(), problem.clone()))
                        .cloned(),
                    marks: None,
                    pending: self.intake.pending.reason(student, problem),
                });
            }
        }
        missing
    }

    fn check_corrections(&mut self, grades_all: bool) {
        let mut warnings = Vec::new();
        for ((student, id), correction) in &self.corrections {
            let message = match self.problem(id).map(|problem| self.points(problem)) {
                None if grades_all => {
                    format!("the correction for {id} is not applied, for {id} is not being graded")
                }
                Some(points) if correction.score > Some(points) => {
                    format!("the corrected score for {id} is above its {points} points")
                }
                _ => continue,
            };
            warnings.push(Warning::about(student, message));
        }
        self.intake.warnings.extend(warnings);
    }

    fn check_waivers(&mut self) {
        for ((student, id), correction) in &self.corrections {
            let Some(problem) = self.problems.iter().find(|problem| problem.id == *id) else {
                continue;
            };
            let names = || problem.marking.names();
            let is_unknown = |typed: &&String| !names().any(|name| is_same_name(name, typed));
            for typed in correction.waive.iter().filter(is_unknown) {
                let error =
                    Error::input(format!("{id} has no rule `{typed}`, so it is not waived"));
                let message = error.suggest(typed, names()).to_string();
                self.intake.warnings.push(Warning::about(student, message));
            }
        }
    }
}

/// The teacher's own files and folders, which are nobody's work even if they lie within the
/// download.
fn own_files(workspace: &Workspace, request: &Request, asked: &[Problem]) -> Result<Vec<PathBuf>> {
    let named = [&request.roster, &request.fill, &request.corrections]
        .into_iter()
        .flatten()
        .cloned();
    let assigned = workspace
        .config
        .assignments
        .values()
        .flat_map(|it| [&it.roster, &it.corrections])
        .flatten();
    let problems = workspace
        .problem_paths()?
        .into_iter()
        .chain(asked.iter().map(|problem| problem.folder.clone()));
    let folders = [request.out.path.clone(), workspace.problems_folder()];
    let all = named
        .chain(assigned.map(|path| workspace.root.join(path)))
        .chain(problems)
        .chain(folders);
    Ok(all.filter_map(|path| path.real_path().ok()).collect())
}

/// Runs the programs whose paths do not tell their problems.
fn place(
    sorted: &mut Sorted,
    request: &Request,
    columns: &Columns,
    problems: &ProblemIndex,
    judging: &mut Judging,
) {
    let chosen = columns.chosen.iter().map(|problem| problem.id.clone());
    let imported = sorted.index.imported.values().flatten().cloned();
    let placer = Placer::new(judging, problems, chosen.chain(imported).collect());
    // Where the programs decide the columns, every share must place all of them to arrive at the
    // same.
    let shard = request.shard.filter(|_| !columns.chosen.is_empty());
    placer.place(&mut sorted.intake, |student| {
        shard.is_none_or(|shard| shard.holds(student))
    });
}

/// Reads the deadlines, and puts the warnings about the whole run before those of the intake.
fn read_terms(
    inquiry: &Inquiry,
    scope: &Scope,
    columns: &Columns,
    sorted: &mut Sorted,
) -> Result<Deadlines> {
    let Sorted {
        intake,
        index,
        corrections,
        ..
    } = sorted;
    let mut warnings = scope.warnings.clone();
    let deadlines = Deadlines::new(
        &scope.assignment,
        settings(inquiry.workspace),
        intake,
        &mut warnings,
    )?;
    warnings.extend(deadlines.gaps(intake));
    warnings.extend(columns.warnings());
    warnings.append(&mut corrections.warnings);
    let is_whole = inquiry.request.source.is_some() && inquiry.request.students.is_empty();
    warnings.extend(additions::warnings(intake, index, is_whole));
    intake.warnings.splice(..0, warnings);
    Ok(deadlines)
}

fn correction_table(
    request: &Request,
    record: &Record,
    sorted: &Sorted,
) -> Result<CorrectionTable> {
    // A download that is taken alone, or for some students, need not hold everyone who has a
    // correction.
    let unread = record
        .results
        .as_ref()
        .filter(|_| !request.includes_record());
    let is_elsewhere =
        |typed: &str| unread.is_some_and(|it| !students::called(&it.students, typed).is_empty());
    let only = match &sorted.index.problems[..] {
        [only] => Some(only.as_str()),
        _ => None,
    };
    sorted
        .corrections
        .by_result(&sorted.intake.students, only, |typed| {
            request.names_students() || is_elsewhere(typed)
        })
}

/// Gives earlier results the students' present ids, and only the problems that the assignment still
/// has.
fn bring_up_to_date(
    mut earlier: Results,
    columns: &Columns,
    problems: &ProblemIndex,
    sorted: &mut Sorted,
) -> Results {
    marks::strip(&mut earlier);
    history::follow_students(&mut earlier, &mut sorted.index, &sorted.intake.students);
    earlier
        .results
        .retain(|graded| !columns.excludes(&graded.judgement.problem));
    // The results of a problem that has left the workspace cannot be made again.
    for graded in earlier
        .results
        .iter()
        .filter(|graded| !problems.catalog.is_graded(&graded.judgement.problem))
    {
        sorted.index.import_one(graded);
    }
    earlier
}
