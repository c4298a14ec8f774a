//! What `judge run` prints. The field names are the JSON interface.

use serde::Serialize;

use super::authoring::{CounterexampleJson, shrunk_case};
use super::terminal::{self, View};
use crate::authoring::run::RunReport;
use crate::model::{Judgement, SCHEMA, SandboxLevel};

/// The JSON document of one `judge run`.
#[derive(Serialize)]
pub struct RunDocument<'a> {
    schema: u32,
    sandbox: SandboxLevel,
    results: Vec<RunResult<'a>>,
    /// Only `grade` fills these, but one reader serves both commands.
    missing: [(); 0],
    unmatched: [(); 0],
}

#[derive(Serialize)]
struct RunResult<'a> {
    #[serde(flatten)]
    judgement: &'a Judgement,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<CounterexampleJson<'a>>,
}

impl<'a> RunDocument<'a> {
    pub fn of(report: &'a RunReport, sandbox: SandboxLevel) -> Self {
        let results = report.results().map(|(judgement, shrunk)| {
            let counterexample = shrunk.and_then(|shrunk| shrunk.counterexample.as_ref());
            RunResult {
                judgement,
                counterexample: counterexample.map(CounterexampleJson::of),
            }
        });
        Self {
            schema: SCHEMA,
            sandbox,
            results: results.collect(),
            missing: [],
            unmatched: [],
        }
    }
}

/// The judgements for a terminal, and then the near misses and the shrunk cases.
pub fn text(report: &RunReport, view: &View) -> String {
    let mut text = terminal::judgements(&report.judgements, view);
    text.extend(report.judgements.iter().map(terminal::near_miss));
    for &index in &report.unrepaired {
        text += &terminal::no_near_miss(&report.judgements[index]);
    }
    text.extend(
        report
            .results()
            .filter_map(|(judgement, shrunk)| Some(shrunk_case(judgement, shrunk?))),
    );
    text
}
