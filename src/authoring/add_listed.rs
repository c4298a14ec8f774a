//! `judge add` for cases that stand in a `cases.toml`.

use std::path::Path;

use super::addition::{Addition, try_solutions};
use super::destination::Destination;
use super::progress::Observer;
use super::recording::{answered, at_case, save_answers};
use crate::files::{RealPath, paths};
use crate::model::{Error, Finding, PathContext, Result};
use crate::problem::case_list::{self, Editor, ListedCase};
use crate::problem::{CaseContent, SavedCase};
use crate::search::InputTools;

/// Adds listed cases to one problem, with what its reference does on them.
pub struct ListAdder<'a> {
    pub inputs: &'a InputTools<'a>,
    pub group: Option<&'a str>,
    pub is_dry_run: bool,
    pub observer: &'a dyn Observer,
}

impl ListAdder<'_> {
    fn unanswered(&self) -> impl Iterator<Item = &SavedCase> {
        let cases = self.inputs.problem.cases.iter();
        cases.filter(|case| case.listed().is_some() && !case.has_answer())
    }

    pub fn has_unanswered(&self) -> bool {
        self.unanswered().next().is_some()
    }

    /// Answers the problem's own cases that expect nothing yet.
    pub fn answer_all(&self) -> Result<Vec<Addition>> {
        let additions = self.examine(self.unanswered().cloned().collect())?;
        if !self.is_dry_run {
            save_answers(
                additions
                    .iter()
                    .filter_map(|addition| addition.case.as_ref()),
            )?;
        }
        Ok(additions)
    }

    pub fn add_one(&self, name: Option<&str>, mut case: ListedCase) -> Result<Vec<Addition>> {
        case.place.file = "the command line".into();
        self.append(vec![(name.map(String::from), case)])
    }

    /// Adds the cases of another list. Naming one of the problem's own lists answers its cases.
    pub fn add_list(&self, path: &Path) -> Result<Vec<Addition>> {
        let real = path.real_path().cannot("read", path)?;
        let own_cases = self.inputs.problem.cases_folder.real_path();
        if own_cases.is_ok_and(|folder| real.starts_with(folder))
            && real.ends_with(case_list::FILE_NAME)
        {
            return self.answer_all();
        }
        let cases = case_list::read(path, path.parent().unwrap_or(path))?;
        let is_number =
            |name: &String, case: &ListedCase| *name == (case.place.position + 1).to_string();
        let named = |(name, case)| (Some(name).filter(|name| !is_number(name, &case)), case);
        self.append(cases.into_iter().map(named).collect())
    }

    fn append(&self, cases: Vec<(Option<String>, ListedCase)>) -> Result<Vec<Addition>> {
        let problem = self.inputs.problem;
        if problem.is_package || problem.interactor.is_some() {
            let error = Error::input(format!(
                "`{}` takes its cases from .in files only",
                problem.id
            ));
            return Err(error.help("add a file of input, with no arguments"));
        }
        let mut destination = Destination::new(problem, self.group)?;
        let (mut new_cases, mut refused) = (Vec::new(), Vec::new());
        for (name, listed) in cases {
            let taken = name.as_ref().filter(|name| !destination.is_free(name));
            let mut case = destination.reserve(name.as_deref())?;
            case.settings = case.settings.for_listed(&problem.id);
            case.settings.limits = listed.limits.over(case.settings.limits);
            case.content = CaseContent::Listed(listed.into());
            match taken {
                None => new_cases.push(case),
                Some(name) => {
                    let message = format!("there is a case `{name}` already; choose another name");
                    refused.push(addition(
                        &case,
                        Err(Finding::error(&problem.id, "name-taken", message)),
                    ));
                }
            }
        }
        let mut additions = self.examine(new_cases)?;
        let admitted = || {
            additions
                .iter()
                .filter_map(|addition| addition.case.as_ref())
        };
        if !self.is_dry_run && admitted().next().is_some() {
            let mut editor = Editor::open(&destination.list())?;
            for (case, listed) in admitted().filter_map(|case| Some((case, case.listed()?))) {
                editor.append(paths::base_name(&case.name), listed)?;
            }
            editor.save()?;
        }
        additions.append(&mut refused);
        Ok(additions)
    }

    /// Has the reference answer or confirm each case, and tries the known solutions on it.
    fn examine(&self, cases: Vec<SavedCase>) -> Result<Vec<Addition>> {
        let (engine, problem) = (self.inputs.engine, self.inputs.problem);
        let (mut runner, mut additions) = (engine.runner(), Vec::new());
        self.observer.expect(cases.len());
        for (case, listed) in cases.iter().filter_map(|case| Some((case, case.listed()?))) {
            additions.push(addition(
                case,
                answered(self.inputs, &mut runner, case, listed)?,
            ));
            self.observer.advance(&case.name);
        }
        let admitted = additions
            .iter_mut()
            .filter_map(|it| Some((it.case.clone()?, it)));
        try_solutions(engine, problem, admitted.collect(), self.observer)?;
        Ok(additions)
    }
}

fn addition(case: &SavedCase, answered: Result<SavedCase, Finding>) -> Addition {
    let placed = |finding: Finding| match finding.path {
        Some(_) => finding,
        None => at_case(finding, case),
    };
    Addition {
        origin: case.place().0.to_owned(),
        findings: answered
            .as_ref()
            .err()
            .cloned()
            .map(placed)
            .into_iter()
            .collect(),
        case: answered.ok(),
        solutions: Vec::new(),
    }
}
