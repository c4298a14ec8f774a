//! The JSON in which the browser extension Competitive Companion describes a problem.

use std::path::Path;

use serde::Deserialize;

use super::draft::{Draft, DraftCase, DraftContent};
use crate::model::{Error, Result, text};
use crate::problem::Part;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    name: String,
    group: Option<String>,
    url: Option<String>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    input: Option<Stream>,
    output: Option<Stream>,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Stream {
    r#type: String,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

/// Its tests are the statement's samples.
pub fn read(json: &str, path: &Path) -> Result<Draft> {
    let task: Task = serde_json::from_str(json).map_err(|mistake| {
        let words = mistake.to_string();
        let error = Error::input(format!(
            "this is not Competitive Companion's JSON: {}",
            words.split(" at line ").next().unwrap_or_default()
        ));
        error
            .at(path)
            .line(mistake.line())
            .help("give the JSON of one problem, or a folder or zip of cases")
    })?;
    let bad_limit = |mistake: String| Error::input(mistake).at(path);
    let source: Vec<String> = [task.group, task.url]
        .into_iter()
        .flatten()
        .filter(|part| !part.is_empty())
        .collect();
    let mut draft = Draft {
        name: task.name.clone(),
        title: Some(task.name),
        source: Some(source.join(", ")),
        is_interactive: task.interactive.unwrap_or(false),
        ..Draft::default()
    };
    // Sites that state no limit are sent with a zero.
    let stated = |limit: Option<f64>| limit.filter(|limit| *limit != 0.0);
    draft.limits.time = stated(task.time_limit)
        .map(|ms| format!("{ms}ms").parse())
        .transpose()
        .map_err(bad_limit)?;
    draft.limits.memory = stated(task.memory_limit)
        .map(|mb| format!("{mb}MB").parse())
        .transpose()
        .map_err(bad_limit)?;
    if [task.input, task.output]
        .iter()
        .flatten()
        .any(|stream| !stream.r#type.starts_with("std"))
    {
        draft.warnings.push(
            "the site has programs use named files; here they use standard input and output".into(),
        );
    }
    let file = |content: &str| {
        let content = text::unix_newlines(content);
        Part::Text(if content.is_empty() || content.ends_with('\n') {
            content.into()
        } else {
            format!("{content}\n")
        })
    };
    draft.cases.extend(
        task.tests
            .iter()
            .zip(1..)
            .map(|(test, number): (_, u32)| DraftCase {
                name: number.to_string(),
                is_sample: true,
                content: DraftContent::Pair {
                    input: file(&test.input),
                    answer: Some(file(&test.output)),
                },
            }),
    );
    Ok(draft)
}
