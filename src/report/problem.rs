//! What `judge list` and `judge show` tell of a problem. The field names are the JSON interface.

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::Serialize;

use crate::check::value::Outcome;
use crate::files;
use crate::language::Languages;
use crate::language::own_build::OwnBuild;
use crate::model::{
    AppliedLimits, Clip, FileClip, Locale, PathContext, Result, serialize_score, text,
};
use crate::problem::case_list::{Data, Expectation, ListedCase};
use crate::problem::{CaseContent, Problem, SavedCase};

const SAMPLE_BYTES: usize = 16 << 10;

/// A problem in brief.
#[derive(Serialize)]
pub struct ProblemListing {
    pub id: String,
    pub title: String,
    pub aliases: Vec<String>,
    pub path: String,
    pub source: Option<String>,
    #[serde(serialize_with = "serialize_score")]
    pub max_score: f64,
    /// `None` where the limit follows from the accepted solutions' times.
    pub time_ms: Option<u64>,
    pub memory_kib: u64,
    pub interactive: bool,
    pub sample_cases: usize,
    pub secret_cases: usize,
    pub solutions: usize,
}

/// All of a problem that a student may see.
#[derive(Serialize)]
pub struct ProblemSheet {
    #[serde(flatten)]
    pub listing: ProblemListing,
    /// The languages whose limits are wider than the problem's.
    pub allowances: Vec<WiderLimits>,
    pub statement: Option<Statement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<OwnBuild>,
    pub samples: Vec<Sample>,
}

/// The limits that some languages get, with their allowance.
#[derive(Serialize)]
pub struct WiderLimits {
    pub languages: Vec<String>,
    #[serde(flatten)]
    pub limits: AppliedLimits,
}

/// A problem's statement in one language.
#[derive(Serialize)]
pub struct Statement {
    pub lang: Locale,
    pub path: String,
    /// `None` for a PDF.
    pub text: Option<String>,
}

/// The start of a sample case.
#[derive(Serialize)]
pub struct Sample {
    pub name: String,
    pub input: Clip,
    pub answer: Option<Clip>,
    /// Only for a case in `cases.toml`, or a unit test.
    #[serde(flatten)]
    pub details: Option<SampleDetails>,
}

/// What a sample has beside its standard input and an answer.
#[derive(Default, Serialize)]
pub struct SampleDetails {
    /// What to type to run it.
    pub command: String,
    /// The call or the unit test, which is run in place of a command.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub code: String,
    pub files: Vec<FileClip>,
    pub stderr: Option<Clip>,
    pub writes: Vec<FileClip>,
    /// The exit status, and what is only searched for, in a sentence each.
    pub conditions: Vec<String>,
}

impl ProblemListing {
    pub fn of(problem: &Problem) -> Self {
        let samples = problem.cases.iter().filter(|case| case.is_sample).count();
        Self {
            id: problem.id.clone(),
            title: problem.title.clone(),
            aliases: problem.aliases.clone(),
            path: files::name_of(&problem.folder),
            source: problem.source.clone(),
            max_score: problem.max_score,
            time_ms: problem
                .inferred_time
                .is_none()
                .then_some(problem.limits.time.0.as_millis() as u64),
            memory_kib: problem.limits.memory.0 >> 10,
            interactive: problem.interactor.is_some(),
            sample_cases: samples,
            secret_cases: problem.cases.len() - samples,
            solutions: problem.solutions.len(),
        }
    }
}

impl ProblemSheet {
    pub fn of(problem: &Problem, languages: &Languages, locale: Locale) -> Result<Self> {
        let samples = problem.cases.iter().filter(|case| case.is_sample);
        Ok(Self {
            listing: ProblemListing::of(problem),
            allowances: allowances(problem, languages),
            statement: statement(problem, locale)?,
            build: problem.build.clone(),
            samples: samples
                .map(|case| sample(problem, case))
                .collect::<Result<_>>()?,
        })
    }
}

/// The languages that get more than the stated limits, grouped by what they get.
fn allowances(problem: &Problem, languages: &Languages) -> Vec<WiderLimits> {
    let mut groups: Vec<WiderLimits> = Vec::new();
    for language in languages.iter().filter(|_| problem.allowances) {
        let limits = AppliedLimits::new(problem.limits, &language.allowance);
        match groups.iter_mut().find(|group| group.limits == limits) {
            Some(group) => group.languages.push(language.id.clone()),
            None if limits.allowance.is_empty() => {}
            None => groups.push(WiderLimits {
                languages: vec![language.id.clone()],
                limits,
            }),
        }
    }
    groups
}

/// The statement in `locale`, else in any language.
fn statement(problem: &Problem, locale: Locale) -> Result<Option<Statement>> {
    let Some((lang, path)) = problem
        .statements
        .iter()
        .min_by_key(|(lang, _)| *lang != locale)
    else {
        return Ok(None);
    };
    let is_pdf = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"));
    let text = if is_pdf {
        None
    } else {
        Some(files::read_text(path)?)
    };
    Ok(Some(Statement {
        lang: *lang,
        path: files::name_of(path),
        text,
    }))
}

fn sample(problem: &Problem, case: &SavedCase) -> Result<Sample> {
    match &case.content {
        CaseContent::Pair(pair) => Ok(Sample {
            name: case.name.clone(),
            input: start_of(problem, &pair.input)?,
            answer: pair
                .answer
                .as_deref()
                .map(|path| start_of(problem, path))
                .transpose()?,
            details: None,
        }),
        CaseContent::Listed(listed) => listed_sample(case, listed),
        CaseContent::Test(test) => Ok(Sample {
            name: case.name.clone(),
            input: Clip::default(),
            answer: None,
            details: Some(SampleDetails {
                code: test.code.clone(),
                ..SampleDetails::default()
            }),
        }),
    }
}

fn listed_sample(case: &SavedCase, listed: &ListedCase) -> Result<Sample> {
    let clip = |data: &Data| data.bytes().map(|bytes| Clip::of_any(&bytes, SAMPLE_BYTES));
    let file = |name: &String, content| FileClip {
        name: name.clone(),
        content,
    };
    let mut conditions = Vec::new();
    let mut expected = |part: &str, expectation: Option<&Expectation>| match expectation {
        Some(Expectation::Equal(data)) => clip(data).map(Some),
        Some(Expectation::Pattern(pattern)) => {
            conditions.push(format!("{part} {}", pattern.describe()));
            Ok(None)
        }
        None => Ok(None),
    };
    let expects = &listed.expects;
    let answer = expected("the output", expects.stdout.as_ref())?;
    let stderr = expected("standard error", expects.stderr.as_ref())?;
    let mut writes = Vec::new();
    for (name, expectation) in &expects.writes {
        writes.extend(expected(name, Some(expectation))?.map(|content| file(name, content)));
    }
    conditions.extend(match expects.exit.clone().map(RangeInclusive::into_inner) {
        None | Some((0, _)) => None,
        Some((first, last)) if first == last => Some(format!("the exit status is {first}")),
        Some(_) => Some("the exit status is not 0".into()),
    });
    conditions.extend(expects.outcome.as_ref().map(|outcome| match outcome {
        Outcome::Returns(value) => format!("it returns {value}"),
        Outcome::Raises(name) => format!("it raises {name}"),
    }));
    let program = case
        .settings
        .program_name
        .iter()
        .filter(|_| listed.call.is_none());
    let words = program.chain(&listed.args);
    let given = listed
        .files
        .iter()
        .map(|(name, data)| Ok(file(name, clip(data)?)));
    Ok(Sample {
        name: case.name.clone(),
        input: clip(&listed.stdin)?,
        answer,
        details: Some(SampleDetails {
            command: text::command_line(words.map(String::as_str)),
            code: case.call().map(|call| call.code()).unwrap_or_default(),
            files: given.collect::<Result<_>>()?,
            stderr,
            writes,
            conditions,
        }),
    })
}

fn start_of(problem: &Problem, path: &Path) -> Result<Clip> {
    // Enough to fill the clip even from UTF-16 with CRLF.
    let most = SAMPLE_BYTES as u64 * 8;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most).read_to_end(&mut bytes))
        .cannot("read", path)?;
    let (decoded, _) = text::decode_with_lazy_hint(&bytes, || problem.region());
    Ok(Clip::of(
        text::unix_newlines(&decoded).as_bytes(),
        SAMPLE_BYTES,
    ))
}
