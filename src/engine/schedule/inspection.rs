//! What follows a part's verdicts and changes none of them: the lines of its crashes, and the rules
//! that it breaks.

use std::path::PathBuf;

use super::checks::Checks;
use super::job::Job;
use super::part::{JudgedPart, Part, Steps};
use crate::engine::build::CheckingBuilds;
use crate::engine::host::Authors;
use crate::engine::once::Once;
use crate::engine::program::Program;
use crate::engine::rules::{self, Breaking, Names};
use crate::engine::{explain, lint};
use crate::language::checking::{self, CheckReport};
use crate::language::{Language, Origin, Submission};
use crate::model::text::count;
use crate::model::{Breach, CaseResult, Deduction, Defect, Error, Hint, Result, Verdict};
use crate::problem::{Check, Reference, Rule};
use crate::sandbox::CAN_CONFINE;

/// The inspections of one batch of jobs.
#[derive(Default)]
pub struct Inspection {
    builds: CheckingBuilds,
    /// By the problem's folder and the case's index.
    of_references: Once<(PathBuf, usize), Option<CheckReport>>,
}

/// One part under inspection.
struct Inspected<'a> {
    inspection: &'a Inspection,
    steps: &'a Steps<'a>,
    part: &'a Part<'a>,
    program: &'a Program,
    results: &'a mut [Option<CaseResult>],
    notes: &'a mut Vec<String>,
    checks: Checks<'a>,
    names: Names<'a>,
}

impl Inspection {
    /// Whether a part with these results may have to run something for it.
    pub fn is_due(
        steps: &Steps,
        part: &Part,
        language: &Language,
        results: &[Option<CaseResult>],
    ) -> bool {
        let has_crashed = || results.iter().flatten().any(CaseResult::has_crashed);
        steps.mode.inspects
            && (!part.job.problem.marking.rules.is_empty()
                || (checking::suits(language) && has_crashed()))
    }

    pub fn inspect(&self, steps: &Steps, part: &Part, judged: &mut JudgedPart) {
        let Ok(program) = &judged.build else { return };
        if !Self::is_due(steps, part, program.language(), &judged.results) {
            return;
        }
        let mut inspected = Inspected {
            inspection: self,
            steps,
            part,
            program,
            results: &mut judged.results,
            notes: &mut judged.info.notes,
            checks: Checks::new(steps, &self.builds, part),
            names: Names::new(program.language(), program.sources()),
        };
        inspected.place_crashes();
        judged.deductions = inspected.deductions();
    }

    /// What the reference shows on a case, if it is in C or C++ and can be checked.
    fn of_reference(&self, steps: &Steps, part: &Part, case: usize) -> Option<CheckReport> {
        let problem = part.job.problem;
        self.of_references.get((problem.folder.clone(), case), || {
            let Some(Reference::Source(source)) = &problem.reference else {
                return None;
            };
            let languages = steps.builder.languages();
            let is_native = |file: &PathBuf| {
                languages.is_header(file) || languages.of_file(file).is_some_and(checking::suits)
            };
            let job = Job {
                problem,
                submission: Submission::at(source)
                    .ok()
                    .filter(|it| it.files.iter().any(is_native))?,
                cases: None,
            };
            let part = Part {
                job: &job,
                ..part.clone()
            };
            let mut checks = Checks::new(steps, &self.builds, &part);
            checks.report(case, false).ok().cloned()
        })
    }
}

impl Inspected<'_> {
    /// A line is only advice, so a checking build that fails costs nothing here.
    fn place_crashes(&mut self) {
        if !CAN_CONFINE || !checking::suits(self.program.language()) {
            return;
        }
        let mut poisoned = None;
        for &case in &self.part.cases {
            let Some(result) = self.results[case].as_mut().filter(|it| it.has_crashed()) else {
                continue;
            };
            let is_too_deep = result.verdict == Some(Verdict::MemoryLimit);
            let Ok(report) = self.checks.report(case, is_too_deep) else {
                continue;
            };
            let mut crash = report.crash().map(|it| (it.defect, it.line.clone()));
            if crash.is_none() && !is_too_deep && result.hint != Some(Hint::ExitStatus) {
                // What only this build shows comes from a variable that was never given a value.
                let checks = poisoned.get_or_insert_with(|| self.checks.poisoned());
                // The bad value, as an index, would land inside a large stack and go unseen.
                let seen = checks.report(case, true).ok().and_then(CheckReport::crash);
                let seen = seen.filter(|it| it.defect.is_some_and(Defect::is_memory_error));
                crash = seen.map(|it| (Some(Defect::Uninitialised), it.line.clone()));
            }
            if let Some((cause, Some(line))) = crash {
                result.cause = cause;
                explain::place(result, line);
            }
        }
    }

    fn deductions(&mut self) -> Result<Vec<Deduction>> {
        let mut deductions = Vec::new();
        for rule in &self.part.job.problem.marking.rules {
            let during = format!("the rule `{}` cannot be checked", rule.name);
            let breaking = self.breaking(rule).map_err(|error| error.within(&during))?;
            deductions.extend(breaking.map(|breaking| breaking.deduction(rule)));
        }
        Ok(deductions)
    }

    /// The first of a rule's demands that is not met.
    fn breaking(&mut self, rule: &Rule) -> Result<Option<Breaking>> {
        let language = self.program.language();
        if !rule.is_for(language) {
            return Ok(None);
        }
        match self.names.breaking(rule) {
            Ok(None) => {}
            Ok(found) => return Ok(found),
            Err(doubt) => self.notes.push(rules::unchecked(rule, &doubt)),
        }
        if let Some(check) = rule.check.filter(|_| checking::suits(language))
            && let Some(found) = self.defect(rule, check)?
        {
            return Ok(Some(found));
        }
        match rule.linter() {
            Some(linter) if linter.reads(language) || !rule.languages.is_empty() => {
                lint::run(self.steps.host, self.steps.builder, linter, self.program)
            }
            _ => Ok(None),
        }
    }

    /// Looks at the cases on which the plain build came to an end. The samples come first, so a
    /// student is told the line if any of those shows it.
    fn defect(&mut self, rule: &Rule, check: Check) -> Result<Option<Breaking>> {
        use Verdict::{Accepted, PresentationError, RuntimeError, WrongAnswer};
        let is_wanted = match check {
            Check::Memory => Defect::is_memory_error,
            Check::Leaks => Defect::is_leak,
        };
        if !CAN_CONFINE {
            let doubt = "the memory checks work only on Linux";
            if self.steps.host.authors == Authors::Others {
                return Err(Error::machine(doubt).help("grade in WSL2 or Docker"));
            }
            self.notes.push(rules::unchecked(rule, doubt));
            return Ok(None);
        }
        let (mut whole, mut cut_short) = (0, 0);
        for &case in &self.part.cases {
            let verdict = self.results[case].as_ref().and_then(|it| it.verdict);
            if !matches!(
                verdict,
                Some(Accepted | WrongAnswer | PresentationError | RuntimeError)
            ) {
                continue;
            }
            let report = self.checks.report(case, false)?.clone();
            if let Some(sighting) = report.first(is_wanted)
                && let Some(defect) = sighting.defect
                && !self.is_teachers(case, is_wanted, sighting.line.is_some())
            {
                let breaking = Breaking::at(Breach::Defect(defect), sighting.line.as_slice());
                let case = Some(self.part.job.problem.cases[case].name.clone());
                return Ok(Some(Breaking { case, ..breaking }));
            }
            match report.is_cut_short {
                true if verdict == Some(RuntimeError) => {}
                true => cut_short += 1,
                false => whole += 1,
            }
        }
        if cut_short > 0 {
            let doubt = format!(
                "its checking build passed its own limits on {}",
                count(cut_short, "case")
            );
            if whole == 0 {
                return Err(Error::machine(doubt).help("add a small case"));
            }
            self.notes.push(rules::unchecked(rule, &doubt));
        }
        Ok(None)
    }

    /// Where the teacher's code runs along, a defect may be its own: it is if the reference has one
    /// too. With no reference to ask, only a line of the student's can show that it is not.
    fn is_teachers(&self, case: usize, is_wanted: fn(Defect) -> bool, has_own_line: bool) -> bool {
        let sources = self.program.sources();
        let is_alone = sources
            .files
            .iter()
            .all(|it| it.origin == Origin::Submitted);
        if is_alone || self.part.job.is_of_problem_itself() {
            return false;
        }
        match self.inspection.of_reference(self.steps, self.part, case) {
            Some(report) => report.first(is_wanted).is_some(),
            None => !has_own_line,
        }
    }
}
