//! What is to be graded: the problems, the terms, and who handed in what.
//!
//! Making a plan writes nothing. It runs only the programs whose paths do not tell their problems.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use tempfile::TempDir;

use super::columns::Columns;
use super::intake::{Intake, Program, Unpacked, Work};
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
use super::{additions, history, students};
use crate::model::{PathContext, Result};
use crate::problem::Problem;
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
    /// The record as it is on disk.
    pub record: Record,
    /// The record's index as it will be, with this run's download.
    pub(super) index: Index,
    /// The record's results, under the students' present ids, less those that are withdrawn.
    pub(super) earlier: Option<Results>,
    /// The students and problems whose earlier results stand, because the run is narrowed to others.
    pub(super) kept: HashSet<(String, String)>,
    pub(super) corrections: CorrectionTable,
    points: HashMap<String, f64>,
    /// Holds what was unpacked, for as long as this lives.
    _scratch: TempDir,
}

impl Plan {
    /// With `judging`, the plan is ready to be graded, and what was unpacked for it is cleared even after a crash.
    pub fn new(workspace: &Workspace, request: &Request, mut judging: Option<Judging>) -> Result<Self> {
        let engine = judging.as_ref().map(|judging| judging.engine);
        if let Some(engine) = engine {
            request.source.iter().chain([&request.out.path]).for_each(|folder| engine.hide(folder));
        }
        let temp = engine.map_or_else(std::env::temp_dir, |engine| engine.temp_dir().to_owned());
        let scratch = TempDir::with_prefix_in("class-", &temp).cannot("create a folder in", &temp)?;
        let asked = distinct(request.problems.iter().map(|name| workspace.problem(name)))?;
        let own = own_files(workspace, request, &asked)?;
        let read = |source| Unpacked::read(source, &workspace.languages, &own, scratch.path());
        let unpacked = request.source.as_deref().map(read).transpose()?;
        let inquiry = Inquiry { workspace, request, asked: &asked, unpacked: unpacked.as_ref(), temp: scratch.path() };
        let scope = inquiry.scope(judging.as_mut())?;
        let (record, assignment) = (&scope.record, &scope.assignment);

        let columns = scope.columns(&inquiry)?;
        let problems = ProblemIndex::new(workspace, &columns.chosen, engine)?.require_any()?;
        let Sorted { mut index, mut intake, corrections } = sorting::sort(&inquiry, &scope, &columns, &problems)?;
        let imported: HashSet<String> = index.imported.values().flatten().cloned().collect();
        match (&mut judging, &record.results) {
            (Some(judging), _) => {
                let sure = columns.chosen.iter().map(|problem| problem.id.clone()).chain(imported.clone());
                // Every share must arrive at the same columns, so all of an open class is placed.
                let is_open = columns.chosen.is_empty();
                let placer = Placer { judging, index: &problems, columns: sure.collect() };
                placer.place(&mut intake, |student| is_open || request.shard.is_none_or(|shard| shard.holds(student)));
            }
            (None, Some(earlier)) => placement::recall(&mut intake, earlier),
            (None, None) => {}
        }
        check_download(request, &scope, &intake, &index, judging.is_some())?;

        let shown = if columns.chosen.is_empty() { handed_in(&problems, &intake, &imported) } else { columns.shown() };
        let assigned = columns.chosen.iter().map(|problem| problem.id.as_str());
        index.problems =
            if columns.is_assigned { assigned.collect() } else { shown.clone() }.into_iter().map(Into::into).collect();
        let shown: Vec<Problem> = shown.iter().map(|id| problems.load(id).cloned()).collect::<Result<_>>()?;
        let mut warnings = scope.warnings.clone();
        let deadlines = Deadlines::new(assignment, settings(workspace), &intake, &mut warnings)?;
        warnings.extend(deadlines.gaps(&intake));
        warnings.extend(columns.warnings().chain(corrections.warnings.clone()));
        warnings.extend(additions::warnings(&intake, &index, request.source.is_some() && request.students.is_empty()));
        intake.warnings.splice(..0, warnings);
        intake
            .warnings
            .extend(shown.iter().filter(|_| engine.is_some()).flat_map(Problem::cautions).map(Warning::general));

        // A download that is taken alone, or for some students, need not hold everyone who has a correction.
        let elsewhere =
            record.results.as_ref().filter(|_| !request.includes_record()).map_or(&[][..], |it| &it.students);
        let is_excused = |typed: &str| request.names_students() || !students::called(elsewhere, typed).is_empty();
        let only = shown.first().filter(|_| index.problems.len() == 1).map(|problem| problem.id.as_str());
        let corrections = corrections.by_result(&intake.students, only, is_excused)?;

        let mut earlier = record.results.clone().filter(|_| request.includes_record());
        if let Some(earlier) = &mut earlier {
            history::follow_students(earlier, &mut index, &intake.students);
            let is_carried = |graded: &Graded| !problems.graded().contains(&graded.judgement.problem.as_str());
            earlier.results.retain(|graded| !columns.excludes(&graded.judgement.problem));
            earlier.results.iter().filter(|graded| is_carried(graded)).for_each(|graded| index.import_one(graded));
        }
        let mut plan = Self {
            title: assignment.title.clone().or_else(|| scope.name.clone()),
            problems: shown,
            intake,
            deadlines,
            attempts: index.attempts.unwrap_or(assignment.attempts),
            feedback: FeedbackPolicy {
                locale: assignment.feedback.language,
                reveal_secret: assignment.feedback.reveal_secret,
            },
            counterexamples: request.counterexamples || assignment.feedback.counterexamples,
            index,
            earlier,
            kept: HashSet::new(),
            corrections,
            points: columns.points.clone(),
            record: scope.record,
            _scratch: scratch,
        };
        plan.check_corrections(columns.asked.is_empty());
        plan.narrow(request, &columns)?;
        Ok(plan)
    }

    /// Leaves the earlier results of the students and problems that the flags leave out.
    fn narrow(&mut self, request: &Request, columns: &Columns) -> Result<()> {
        let all = &self.intake.students;
        let typed = request.students.iter().chain(&request.as_student);
        let chosen: HashSet<String> =
            typed.map(|it| Ok(all[students::find(all, it)?].id.clone())).collect::<Result<_>>()?;
        let is_left_out = |student: &str| request.names_students() && !chosen.contains(student);
        let graded = self.earlier.iter().flat_map(|earlier| &earlier.results);
        let pairs = graded.map(|graded| (graded.student.clone(), graded.judgement.problem.clone()));
        self.kept = pairs.filter(|(student, problem)| is_left_out(student) || columns.leaves_out(problem)).collect();

        // A roster brings in everyone else, who would otherwise count as having handed in nothing.
        let listed = self.earlier.iter().flat_map(|earlier| &earlier.students).map(|student| student.id.clone());
        let working = self.intake.work.iter().filter(|_| request.includes_record()).map(|work| work.student.clone());
        let present: HashSet<String> = listed.chain(working).collect();
        self.intake.retain(|student| !is_left_out(student) || present.contains(student));
        Ok(())
    }

    /// The work that is to be judged, each with its problem.
    pub fn work(&self) -> impl Iterator<Item = (&Work, &Problem)> {
        let is_due = |work: &&Work| !self.kept.contains(&(work.student.clone(), work.problem.clone()));
        self.intake.work.iter().filter(is_due).filter_map(|work| Some((work, self.problem(&work.problem)?)))
    }

    pub fn problem(&self, id: &str) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.id == id)
    }

    pub fn points(&self, problem: &Problem) -> f64 {
        self.points.get(&problem.id).copied().unwrap_or(problem.max_score)
    }

    pub fn max_total(&self) -> f64 {
        self.problems.iter().map(|problem| self.points(problem)).sum()
    }

    /// The latest program that goes by the name of a result's.
    pub fn program_of(&self, graded: &Graded) -> Option<&Program> {
        let work = self.intake.work_of(&graded.student, &graded.judgement.problem)?;
        let is_it = |program: &&Program| {
            program.submission.label == graded.judgement.submission && program.names() == graded.files
        };
        work.attempts.iter().rfind(is_it)
    }

    /// Each student and problem without a program.
    pub fn missing(&self) -> Vec<Missing> {
        let mut missing = Vec::new();
        for student in self.intake.students.iter().map(|student| &student.id) {
            let problems = self.problems.iter().map(|problem| &problem.id);
            for problem in problems.filter(|problem| self.intake.work_of(student, problem).is_none()) {
                missing.push(Missing {
                    student: student.clone(),
                    problem: problem.clone(),
                    correction: self.corrections.get(&(student.clone(), problem.clone())).cloned(),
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
                None if grades_all => format!("the correction for {id} is not applied, for {id} is not being graded"),
                Some(points) if correction.score > Some(points) => {
                    format!("the corrected score for {id} is above its {points} points")
                }
                _ => continue,
            };
            warnings.push(Warning::about(student, message));
        }
        self.intake.warnings.extend(warnings);
    }
}

/// The teacher's own files and folders, which are nobody's work even if they lie within the download.
fn own_files(workspace: &Workspace, request: &Request, asked: &[Problem]) -> Result<Vec<PathBuf>> {
    let named = [&request.roster, &request.fill, &request.corrections].into_iter().flatten().cloned();
    let assigned = workspace.config.assignments.values().flat_map(|it| [&it.roster, &it.corrections]).flatten();
    let problems = workspace.problem_paths()?.into_iter().chain(asked.iter().map(|problem| problem.folder.clone()));
    let folders = [request.out.path.clone(), workspace.problems_folder()];
    let all = named.chain(assigned.map(|path| workspace.root.join(path))).chain(problems).chain(folders);
    Ok(all.filter_map(|path| path.canonicalize().ok()).collect())
}

/// Refuses a download that would add nothing, or that may give one student's grade to another.
fn check_download(request: &Request, scope: &Scope, intake: &Intake, index: &Index, will_run: bool) -> Result<()> {
    let Some(source) = &request.source else { return Ok(()) };
    let is_void = intake.students.is_empty() && intake.unmatched.is_empty();
    if is_void || (will_run && !scope.is_repeat) {
        additions::require_work(intake, index, scope.record.is_empty()).map_err(|error| error.at(source))?;
    }
    let has_roster = intake.students.iter().any(|student| student.on_roster.is_some());
    if !has_roster && !scope.is_repeat && !request.names_students() {
        additions::refuse_namesakes(intake, &scope.record, index).map_err(|error| error.at(source))?;
    }
    Ok(())
}

/// The problems that somebody handed in, or all if nobody did.
fn handed_in<'a>(problems: &'a ProblemIndex, intake: &Intake, imported: &HashSet<String>) -> Vec<&'a str> {
    let with_work: HashSet<&str> =
        intake.work.iter().map(|work| &work.problem).chain(imported).map(String::as_str).collect();
    problems.graded().into_iter().filter(|id| with_work.is_empty() || with_work.contains(id)).collect()
}
