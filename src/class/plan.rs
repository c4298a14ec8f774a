//! What is to be graded: the problems, the terms, and who handed in what. Making a plan runs nothing.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::corrections::{self, Corrections};
use super::intake::{Intake, Pattern, Program, Reading, Rules, Work};
use super::results::{Correction, FeedbackPolicy, Graded, Missing, Warning};
use super::roster::Roster;
use super::selection::{accepted_languages, assigned_problems, choose_assignment, distinct, ids, outsider, settings};
use super::shelf::Shelf;
use super::students;
use super::terms::Deadlines;
use crate::engine::Engine;
use crate::model::{Error, PathContext, Result};
use crate::problem::Problem;
use crate::workspace::Workspace;
use crate::workspace::assignment::AttemptPolicy;

/// What the teacher asked for. Each part that is given overrides the assignment's.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub source: PathBuf,
    pub assignment: Option<String>,
    pub problems: Vec<String>,
    /// Grade only these. Empty for everyone.
    pub students: Vec<String>,
    pub roster: Option<PathBuf>,
    /// The sheet that the grades are to be written into.
    pub fill: Option<PathBuf>,
    pub corrections: Option<PathBuf>,
    pub pattern: Option<Pattern>,
    /// The whole source is this one student's work.
    pub as_student: Option<String>,
    pub attempts: Option<AttemptPolicy>,
    /// Where results go, and where corrections are looked for.
    pub out: Option<PathBuf>,
    /// Where to unpack. Default: the system's temporary folder.
    pub scratch: Option<PathBuf>,
}

pub struct Plan {
    /// The assignment's title, if there is one.
    pub title: Option<String>,
    /// In the order of the gradebook's columns.
    pub problems: Vec<Problem>,
    /// Problems that are not graded, but that a stray program may be for.
    pub spare: Vec<Problem>,
    pub intake: Intake,
    pub deadlines: Deadlines,
    pub attempts: AttemptPolicy,
    pub feedback: FeedbackPolicy,
    pub counterexamples: bool,
    /// The work that was left out, sorted as the intake's.
    other_work: Vec<Work>,
    points: HashMap<String, f64>,
    corrections: HashMap<(String, String), Correction>,
}

impl Plan {
    pub fn new(workspace: &Workspace, request: &Request) -> Result<Self> {
        let mut warnings = Vec::new();
        let asked = distinct(request.problems.iter().map(|name| workspace.problem(name)))?;
        let (name, assignment) = choose_assignment(workspace, request.assignment.as_deref(), &asked, &mut warnings)?;
        let (set, points) = assigned_problems(workspace, &assignment)?;
        if let Some(stranger) = outsider(&asked, &set) {
            return Err(Error::input(format!("`{}` is not a problem of the assignment", stranger.id))
                .suggest(&stranger.id, ids(&set)));
        }
        let is_open = set.is_empty() && asked.is_empty();
        let shelf = Shelf::new(workspace, if set.is_empty() { &asked } else { &set })?;
        let mut candidates = shelf.catalog.ids().filter(|id| shelf.catalog.is_graded(id));
        let only = candidates.next().filter(|_| candidates.next().is_none());

        let in_workspace = |path: &Option<PathBuf>| path.as_ref().map(|path| workspace.root.join(path));
        let roster_file = request.roster.clone().or_else(|| in_workspace(&assignment.roster));
        let roster = roster_file.as_deref().map(Roster::read).transpose()?;
        warnings.extend(roster.iter().flat_map(|roster| &roster.notes).map(Warning::general));
        // What is wrong with the sheet is reported when it is opened for filling.
        let sheet = request.fill.as_deref().and_then(|path| Roster::read(path).ok());
        let usual = request.out.iter().flat_map(|out| corrections::FILE_NAMES.map(|name| out.join(name)));
        let correction_files = match request.corrections.clone().or_else(|| in_workspace(&assignment.corrections)) {
            Some(file) => vec![file],
            None => usual.filter(|file| file.exists()).collect(),
        };
        let corrections = Corrections::read(&correction_files, &shelf.catalog, only)?;
        let pattern = assignment.pattern.as_ref().map(|pattern| {
            pattern.get_ref().parse::<Pattern>().map_err(|mistake| settings(workspace).error(pattern.span(), mistake))
        });
        let pattern = request.pattern.clone().map(Ok).or(pattern).transpose()?;
        let own = [&request.out, &roster_file, &request.fill].into_iter().flatten().chain(&correction_files);
        let own = own
            .cloned()
            .chain(shelf.problems.iter().map(|(_, path, _)| path.clone()))
            .chain([workspace.problems_folder()]);

        let attempts = request.attempts.unwrap_or(assignment.attempts);
        let rules = Rules {
            catalog: &shelf.catalog,
            only,
            has_driver: &|id| shelf.load(id).is_ok_and(|problem| !problem.provided.is_empty()),
            languages: &workspace.languages,
            accepted: &accepted_languages(workspace, &assignment)?,
            attempts,
            reading: match (&request.as_student, &pattern) {
                (Some(student), _) => Reading::OneStudent(student),
                (None, Some(pattern)) => Reading::Pattern(pattern),
                (None, None) => Reading::Recognised,
            },
            roster: roster.as_ref(),
            sheet: sheet.as_ref(),
            corrections: &corrections,
            own: own.filter_map(|path| path.canonicalize().ok()).collect(),
        };
        let temp = request.scratch.clone().unwrap_or_else(std::env::temp_dir);
        let scratch = tempfile::TempDir::with_prefix_in("class-", &temp).cannot("create a folder in", &temp)?;
        let mut intake = Intake::read(&request.source, &rules, scratch)?;
        if intake.students.is_empty() && intake.unmatched.is_empty() {
            return Err(Error::input("there is nothing to grade here").at(&request.source));
        }
        let (problems, spare) = match (is_open, asked.is_empty()) {
            (true, _) => shelf.handed_in(&intake, &mut warnings)?,
            (_, true) => (set, Vec::new()),
            _ if set.is_empty() => (asked, Vec::new()),
            _ => set.into_iter().partition(|problem| ids(&asked).any(|id| id == problem.id)),
        };
        let other_work = intake.work.extract_if(.., |work| !ids(&problems).any(|id| id == work.problem)).collect();
        let deadlines = Deadlines::new(&assignment, settings(workspace), &intake, &mut warnings)?;
        warnings.extend(deadlines.gaps(&intake));
        let changes =
            corrections.by_result(&intake.students, !request.students.is_empty() || request.as_student.is_some())?;
        intake.warnings.splice(..0, warnings.into_iter().chain(corrections.warnings));
        let mut plan = Self {
            title: assignment.title.clone().or(name),
            problems,
            spare,
            intake,
            deadlines,
            attempts,
            feedback: FeedbackPolicy {
                locale: assignment.feedback.language,
                reveal_secret: assignment.feedback.reveal_secret,
            },
            counterexamples: assignment.feedback.counterexamples,
            other_work,
            points,
            corrections: changes,
        };
        plan.check_corrections(request.problems.is_empty());
        if !request.students.is_empty() {
            let all = &plan.intake.students;
            let chosen = request.students.iter().map(|typed| Ok(all[students::find(all, typed)?].id.clone()));
            let chosen: HashSet<String> = chosen.collect::<Result<_>>()?;
            plan.keep(|student| chosen.contains(student));
        } else if let Some(typed) = &request.as_student {
            // A roster brings in everyone else, who would otherwise count as having handed in nothing.
            let all = &plan.intake.students;
            let chosen = all[students::find(all, typed)?].id.clone();
            plan.keep(|student| student == chosen);
        }
        Ok(plan)
    }

    /// Leaves out the other students, and all that is about them.
    pub fn keep(&mut self, is_kept: impl Fn(&str) -> bool) {
        let intake = &mut self.intake;
        intake.students.retain(|student| is_kept(&student.id));
        self.other_work.extend(intake.work.extract_if(.., |work| !is_kept(&work.student)));
        self.other_work.sort_by(|a, b| (&a.student, &a.problem).cmp(&(&b.student, &b.problem)));
        intake.strays.retain(|program| is_kept(&program.student));
        intake.unmatched.retain(|file| file.student.as_deref().is_none_or(&is_kept));
        intake.ignored.retain(|file| file.student.as_deref().is_none_or(&is_kept));
        intake.warnings.retain(|warning| warning.student.as_deref().is_none_or(&is_kept));
    }

    /// Readies the problems for judging. One that nobody could be judged by is an error.
    pub fn settle(&mut self, engine: &Engine) -> Result<()> {
        self.intake.warnings.extend(self.problems.iter().flat_map(Problem::cautions).map(Warning::general));
        let settle = |problem: &mut Problem| problem.require_answers(None).and_then(|()| engine.settle(problem));
        self.spare.retain_mut(|problem| settle(problem).is_ok());
        self.problems.iter_mut().try_for_each(settle)
    }

    pub fn problem(&self, id: &str) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.id == id)
    }

    pub fn points(&self, problem: &Problem) -> f64 {
        self.points.get(&problem.id).copied().unwrap_or(problem.max_score)
    }

    /// What all problems are worth, with those of the assignment that `--problem` leaves out.
    pub fn max_total(&self) -> f64 {
        let left_out = self.spare.iter().filter(|_| self.title.is_some());
        self.problems.iter().chain(left_out).map(|problem| self.points(problem)).sum()
    }

    pub fn correction(&self, student: &str, problem: &str) -> Option<Correction> {
        self.corrections.get(&(student.to_owned(), problem.to_owned())).cloned()
    }

    /// The program in the download that goes by the name of a result's.
    pub fn program_of(&self, graded: &Graded) -> Option<&Program> {
        let pair = (&graded.student, &graded.judgement.problem);
        let find = |all: &[Work]| all.binary_search_by(|work| (&work.student, &work.problem).cmp(&pair)).ok();
        let work = [&self.intake.work, &self.other_work].into_iter().find_map(|all| all.get(find(all)?))?;
        let is_it = |program: &&Program| {
            program.submission.label == graded.judgement.submission && program.names() == graded.files
        };
        work.attempts.iter().find(is_it)
    }

    pub fn missing(&self) -> Vec<Missing> {
        let handed_in: HashSet<_> = self.intake.work.iter().map(|work| (&work.student, &work.problem)).collect();
        let pairs = self
            .intake
            .students
            .iter()
            .flat_map(|student| self.problems.iter().map(move |problem| (&student.id, &problem.id)));
        let missing = |(student, problem): (&String, &String)| Missing {
            student: student.clone(),
            problem: problem.clone(),
            correction: self.correction(student, problem),
            pending: self.intake.pending.reason(student, problem),
        };
        pairs.filter(|pair| !handed_in.contains(pair)).map(missing).collect()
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
        warnings.sort_by(|a, b| a.message.cmp(&b.message));
        self.intake.warnings.extend(warnings);
    }
}
