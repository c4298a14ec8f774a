//! Judges a few submissions on one problem, as `judge run` does.

mod choice;

use std::path::{Path, PathBuf};

pub use choice::{cases, problem_of, with_own_input};

use super::progress::Observer;
use super::shrink;
use crate::engine::{Engine, Event, Job, Mode};
use crate::files::kinds;
use crate::language::{Languages, Submission};
use crate::model::{Error, Judgement, Result};
use crate::problem::Problem;
use crate::search::{SearchResult, near_miss};

/// What to judge, and how.
pub struct RunRequest<'a> {
    pub problem: &'a Problem,
    /// Files and folders, each of which is one submission.
    pub paths: &'a [PathBuf],
    /// Indices into the problem's cases; `None` is all.
    pub cases: Option<Vec<usize>>,
    /// A language's name, in place of what the files suggest.
    pub language: Option<String>,
    pub allow_read: Vec<PathBuf>,
    pub fail_fast: bool,
    /// Shrinks the case that gave each submission its verdict.
    pub shrink: bool,
    /// Seeks the one edit that makes each wrong submission right.
    pub near_misses: bool,
}

/// What came of a [`RunRequest`].
#[derive(Default)]
pub struct RunReport {
    /// One error for each path that is no submission. It does not keep the others from their
    /// verdicts.
    pub unreadable: Vec<Error>,
    pub judgements: Vec<Judgement>,
    /// For each judgement, its failing case cut down, if that was asked for and there is one.
    pub shrunk: Vec<Result<Option<SearchResult>>>,
    /// The indices of the judgements for which a near miss was sought, and none was found.
    pub unrepaired: Vec<usize>,
    /// Why some search for a near miss could not be finished.
    pub unsearched: Vec<Error>,
}

impl RunRequest<'_> {
    pub fn run(
        &self,
        engine: &Engine,
        languages: &Languages,
        observer: &dyn Observer,
    ) -> RunReport {
        let mut report = RunReport::default();
        let mut jobs = Vec::new();
        for path in self.paths {
            let submission = Submission::at(path).and_then(|found| self.complete(found, languages));
            match submission {
                Ok(submission) => jobs.push(Job {
                    problem: self.problem,
                    submission,
                    cases: self.cases.clone(),
                }),
                Err(error) => report.unreadable.push(error),
            }
        }
        let mode = Mode {
            fail_fast: self.fail_fast,
            reuse_results: false,
            inspects: true,
        };
        report.judgements = engine.judge(&jobs, mode, &mut |event| match event {
            Event::Planned { cases } => observer.expect(cases),
            Event::CasesDone { job, cases } => {
                (0..cases).for_each(|_| observer.advance(&jobs[job].submission.label))
            }
            Event::Judged(_) => {}
        });
        for (index, (job, judgement)) in jobs.iter().zip(&mut report.judgements).enumerate() {
            if self.near_misses {
                observer.expect(1);
                match near_miss(engine, self.problem, &job.submission, judgement) {
                    Ok(None) => report.unrepaired.push(index),
                    Ok(found) => judgement.near_miss = found,
                    Err(error) => report.unsearched.push(error),
                }
                observer.advance(&job.submission.label);
            }
            report.shrunk.push(if self.shrink {
                shrink::deciding_case(engine, job, judgement, observer)
            } else {
                Ok(None)
            });
        }
        report
    }

    /// Adds the request's options to a submission, and fails if it is no program.
    fn complete(&self, found: Submission, languages: &Languages) -> Result<Submission> {
        let submission = Submission {
            language: self.language.clone(),
            allow_read: self.allow_read.clone(),
            ..found
        };
        require_program(self.problem, &submission, languages)?;
        Ok(submission)
    }
}

/// Fails unless a submission that was named on the command line can be built for `problem`.
pub(super) fn require_program(
    problem: &Problem,
    submission: &Submission,
    languages: &Languages,
) -> Result<()> {
    if kinds::is_archive(&submission.label) && Path::new(&submission.label).is_file() {
        let error = Error::input("this is an archive").at(&submission.label);
        return Err(error.help("unpack it and name its folder"));
    }
    // Where the problem says how to build it, a project may hold several languages.
    if (problem.build.is_none() && !problem.calls_functions()) || submission.language.is_some() {
        submission.form(languages)?;
    }
    Ok(())
}

impl RunReport {
    /// Each judgement, with its shrunk case if it has one.
    pub fn results(&self) -> impl Iterator<Item = (&Judgement, Option<&SearchResult>)> {
        self.judgements.iter().zip(
            self.shrunk
                .iter()
                .map(|shrunk| shrunk.as_ref().ok()?.as_ref()),
        )
    }
}
