//! Grades a class, stress-tests the programs with full marks, and can keep the cases that expose
//! the wrong ones.

use std::collections::BTreeMap;

use super::add::add_counterexamples;
use super::addition::Addition;
use super::destination::Destination;
use super::progress::Observer;
use crate::class::results::{Graded, Results};
use crate::class::{self, Plan};
use crate::engine::{Engine, Event};
use crate::model::{Error, Result, Verdict};
use crate::problem::Problem;
use crate::search::{self, HardenOptions, InputTools, Proposal, Suspect};
use crate::workspace::Workspace;

/// How to search, and what to do with the cases that are found.
pub struct HardenRequest<'a> {
    pub options: HardenOptions,
    pub save: bool,
    pub group: Option<&'a str>,
}

/// A graded class whose problems can be hardened one by one.
pub struct Hardener<'a> {
    engine: &'a Engine,
    plan: &'a Plan,
    request: HardenRequest<'a>,
    results: Results,
}

/// What became of one problem.
pub enum HardenReport<'a> {
    /// It has programs with full marks, but nothing that generates inputs.
    NoGenerator(Error),
    Searched(Hardened<'a>),
}

/// A problem's programs with full marks, and the new cases that some of them fail.
pub struct Hardened<'a> {
    pub problem: &'a str,
    pub suspects: Vec<Suspect>,
    pub proposals: Vec<Proposal>,
    /// The submissions that could not be tried to the end, and why.
    pub errors: Vec<(String, Error)>,
    /// One for each proposal, once they are saved.
    pub saved: Vec<Addition>,
}

impl<'a> Hardener<'a> {
    /// Grades the class. A problem that could not take new cases is refused before that wait.
    pub fn grade(
        workspace: &Workspace,
        engine: &'a Engine,
        plan: &'a Plan,
        request: HardenRequest<'a>,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Self> {
        if request.save {
            for problem in &plan.problems {
                workspace.require_writable(problem)?;
                Destination::new(problem, request.group)?;
            }
        }
        let results = class::grade(plan, engine, on_event)?;
        Ok(Self {
            engine,
            plan,
            request,
            results,
        })
    }

    /// How many submissions have a judge error, and so are not tried.
    pub fn ungraded(&self) -> usize {
        self.results
            .results
            .iter()
            .filter(|graded| graded.judgement.verdict == Verdict::JudgeError)
            .count()
    }

    pub fn harden(
        &self,
        problem: &'a Problem,
        observer: &dyn Observer,
    ) -> Result<HardenReport<'a>> {
        let mut inputs = InputTools::open(self.engine, problem)?;
        if self.request.save {
            inputs = inputs.within(Destination::new(problem, self.request.group)?.group())?;
        }
        let suspects = self.suspects(problem)?;
        if !inputs.can_generate() && !suspects.is_empty() {
            return Ok(HardenReport::NoGenerator(inputs.missing_tool("generator")));
        }
        observer.expect(suspects.len());
        let first_owner = |index: usize| &suspects[index].owners[0];
        let done = |index| observer.advance(&first_owner(index).student);
        let found = search::harden(&inputs, &suspects, self.request.options, &done)?;
        let errors = found
            .errors
            .into_iter()
            .map(|(index, error)| (first_owner(index).submission.clone(), error));
        let errors = errors.collect();
        let proposals = found.proposals;
        Ok(HardenReport::Searched(Hardened {
            problem: &problem.id,
            suspects,
            proposals,
            errors,
            saved: Vec::new(),
        }))
    }

    /// Stores the proposed cases of `problem`, if the request asks for that.
    pub fn save(
        &self,
        problem: &Problem,
        hardened: &mut Hardened,
        observer: &dyn Observer,
    ) -> Result<()> {
        if self.request.save && !hardened.proposals.is_empty() {
            let inputs = InputTools::open(self.engine, problem)?;
            let found = hardened
                .proposals
                .iter()
                .map(|proposal| proposal.input.clone())
                .collect();
            hardened.saved = add_counterexamples(&inputs, found, self.request.group, observer)?;
        }
        Ok(())
    }

    /// The programs with full marks at a problem. Those with equal sources are one.
    fn suspects(&self, problem: &Problem) -> Result<Vec<Suspect>> {
        let mut by_source: BTreeMap<_, Vec<&Graded>> = BTreeMap::new();
        for graded in &self.results.results {
            let judgement = &graded.judgement;
            if judgement.problem == problem.id && judgement.verdict == Verdict::Accepted {
                let source = judgement.source_hash.as_ref().unwrap_or(&graded.student);
                by_source
                    .entry((&judgement.language, source))
                    .or_default()
                    .push(graded);
            }
        }
        let owner = |graded: &&Graded| search::Owner {
            student: graded.student.clone(),
            submission: graded.judgement.submission.clone(),
        };
        let mut suspects = Vec::new();
        for alike in by_source.into_values() {
            let Some(handed_in) = self.plan.program_of(alike[0]) else {
                continue;
            };
            let submission = &handed_in.submission;
            let program = self
                .engine
                .build(problem, submission)
                .map_err(|failure| failure.of(submission.label.as_ref()))?;
            suspects.push(Suspect {
                program,
                owners: alike.iter().map(owner).collect(),
            });
        }
        Ok(suspects)
    }
}
