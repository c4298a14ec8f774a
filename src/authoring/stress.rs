//! Stress-tests one submission, and can keep the counterexample as a case.

use std::path::PathBuf;
use std::time::Duration;

use super::add;
use super::addition::Addition;
use super::destination::{Destination, known_group};
use super::progress::Observer;
use crate::engine::Engine;
use crate::language::{BuildFailure, Submission};
use crate::model::{Error, Result};
use crate::search::{self, InputTools, SearchResult, StressTest};
use crate::workspace::Workspace;

/// What to stress-test, and what to do with a counterexample.
pub struct StressRequest<'a> {
    /// An id, an alias or a folder.
    pub problem: &'a str,
    pub submission: PathBuf,
    pub language: Option<String>,
    pub allow_read: Vec<PathBuf>,
    pub seed: u64,
    pub time: Duration,
    /// More constraints on the inputs.
    pub pins: &'a [String],
    pub save: bool,
    pub group: Option<&'a str>,
}

/// How a stress test ended.
pub enum StressReport {
    /// The submission does not compile.
    NotBuilt(Error),
    Searched {
        result: Box<SearchResult>,
        /// Empty if there was nothing to save. A failure to save must not hide the counterexample.
        saved: Result<Vec<Addition>>,
    },
}

pub fn stress(
    workspace: &Workspace,
    engine: &Engine,
    request: StressRequest,
    observer: &dyn Observer,
) -> Result<StressReport> {
    let mut problem = workspace.draft(request.problem)?;
    let group = if request.save {
        workspace.require_writable(&problem)?;
        Some(
            Destination::new(&problem, request.group)?
                .group()
                .to_owned(),
        )
    } else {
        request
            .group
            .map(|group| known_group(&problem, group))
            .transpose()?
    };
    let path = &request.submission;
    let submission = Submission {
        language: request.language,
        allow_read: request.allow_read,
        ..Submission::at(path)?
    };
    super::run::require_program(&problem, &submission, &workspace.languages)?;
    if request.save {
        search::prepare(engine, &mut problem)?;
    } else {
        engine.infer_time_limit(&mut problem)?;
    }
    let mut inputs = InputTools::open(engine, &problem)?;
    let mut settings = &problem.settings;
    if let Some(group) = group.as_ref().filter(|group| !group.is_empty()) {
        inputs = inputs.within(group)?;
        let neighbour = Destination::new(&problem, Some(group))?.neighbour();
        let pair = neighbour.filter(|case| case.pair().is_some() && request.group.is_some());
        settings = pair.map_or(settings, |case| &case.settings);
    }
    if !request.pins.is_empty() {
        inputs.pin(request.pins)?;
    }
    let program = match engine.build(&problem, &submission) {
        Ok(program) => program,
        Err(failure @ BuildFailure::Rejected(_)) => {
            return Ok(StressReport::NotBuilt(failure.of(path)));
        }
        Err(failure) => return Err(failure.of(path)),
    };
    let test = StressTest {
        seed: request.seed,
        settings,
        ..StressTest::new(&inputs, &program, request.time)
    };
    let result = test.search(&|event| observer.searched(event))?;
    let saved = match &result.counterexample {
        Some(found) if request.save => {
            let whole = InputTools::open(engine, &problem)?;
            add::add_counterexamples(&whole, vec![found.input.clone()], request.group, observer)
        }
        _ => Ok(Vec::new()),
    };
    Ok(StressReport::Searched {
        result: Box::new(result),
        saved,
    })
}
