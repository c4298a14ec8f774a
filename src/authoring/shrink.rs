//! Shrinks the case that a submission has failed.

use std::time::Duration;

use super::progress::Observer;
use crate::engine::{Engine, Job};
use crate::model::{Error, Judgement, Result, Verdict};
use crate::search::{InputTools, SearchResult, StressTest};

const TIME: Duration = Duration::from_secs(30);

/// Shrinks the case that gave a submission its verdict, if one did.
pub fn deciding_case(
    engine: &Engine,
    job: &Job,
    judgement: &Judgement,
    observer: &dyn Observer,
) -> Result<Option<SearchResult>> {
    let failed = judgement
        .deciding_case()
        .filter(|_| judgement.verdict != Verdict::JudgeError);
    let Some(case) = failed.and_then(|failed| {
        job.problem
            .cases
            .iter()
            .find(|case| case.name == failed.name)
    }) else {
        return Ok(None);
    };
    let inputs = InputTools::open(engine, job.problem)?;
    let program = engine
        .build(job.problem, &job.submission)
        .map_err(|failure| failure.of(&job.submission.root))?;
    if !case.is_plain_input() {
        let message = format!(
            "{} is more than standard input, and only that can be shrunk",
            case.name
        );
        return Err(Error::input(message));
    }
    let loaded = engine.load_case(job.problem, case)?;
    let answer = match case.listed() {
        Some(_) => inputs.answer(&mut engine.runner(), &loaded.stdin)?,
        None => loaded.answer(),
    };
    let input = loaded.stdin.to_vec()?;
    let test = StressTest {
        settings: &case.settings,
        ..StressTest::new(&inputs, &program, TIME)
    };
    test.shrink(input, &answer, &|event| observer.searched(event))
        .map(Some)
}
