//! Reads the input and output tests of GitHub Classroom's `autograding.json`.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use regex::bytes::Regex;
use serde::Deserialize;
use toml::Table;

use super::command::Command;
use super::draft::{Draft, DraftCase, DraftContent};
use crate::check::Pattern;
use crate::files;
use crate::model::{Clip, Error, Result, text};
use crate::problem::case_list::{Data, Expectation, ListedCase};

/// Where a repository keeps the file.
pub const PLACE: &str = ".github/classroom/autograding.json";
const LONGEST_REASON: usize = 240;

#[derive(Deserialize)]
struct Autograding {
    tests: Vec<ClassroomTest>,
}

#[derive(Deserialize)]
struct ClassroomTest {
    name: Option<String>,
    setup: Option<String>,
    run: String,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<Comparison>,
    points: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Comparison {
    Included,
    Exact,
    Regex,
}

/// Whether a JSON document's tests are commands, as Classroom's are.
pub fn is_one(json: &str) -> bool {
    serde_json::from_str::<serde_json::Value>(json)
        .is_ok_and(|it| it["tests"][0]["run"].is_string())
}

pub fn read(json: &str, path: &Path) -> Result<Draft> {
    let Autograding { tests } = serde_json::from_str(json).map_err(|mistake| {
        Error::input(format!(
            "this is not Classroom's autograding.json: {mistake}"
        ))
        .at(path)
        .line(mistake.line())
    })?;
    let path = &std::path::absolute(path).unwrap_or(path.to_owned());
    let repository = path
        .ancestors()
        .nth(if path.ends_with(PLACE) { 3 } else { 1 })
        .unwrap_or(path);
    let mut draft = Draft {
        name: files::name_of(repository.file_name().unwrap_or_default().as_ref()),
        ..Draft::default()
    };
    let has_points = tests
        .iter()
        .any(|test| test.points.is_some_and(|points| points > 0.0));
    let (mut names, mut programs, mut imported) = (HashSet::new(), BTreeSet::new(), Vec::new());
    for (test, number) in tests.iter().zip(1..) {
        let name = test.free_name(number, &mut names);
        match test.case(repository) {
            Ok((program, mut case)) => {
                case.weight = has_points.then(|| test.points.unwrap_or(0.0).max(0.0));
                programs.insert(program);
                imported.push(test);
                draft.cases.push(DraftCase {
                    name,
                    is_sample: false,
                    content: DraftContent::Listed(case.into()),
                });
            }
            Err(why) => draft
                .warnings
                .push(format!("left out the test `{name}`: {why}")),
        }
    }
    if imported.is_empty() {
        let first = draft.warnings.first().map(|first| {
            let Clip { text, cut } = Clip::of(first.as_bytes(), LONGEST_REASON);
            format!("\n{text}{}", if cut { "…" } else { "" })
        });
        let more = (tests.len() > 1).then(|| format!("\nand {} more", tests.len() - 1));
        let reasons = String::from_iter(first.into_iter().chain(more));
        let error = Error::input(format!("no test here compares a program's output{reasons}"));
        return Err(error
            .at(path)
            .help("only Classroom's input and output tests can be imported; write the others in a cases.toml"));
    }
    if programs.len() > 1 {
        let programs = Vec::from_iter(programs.iter().map(String::as_str)).join(", ");
        draft.warnings.push(format!(
            "the tests run several programs ({programs}), and a problem has one; \
             import the file once for each, and keep only its cases in that problem's cases.toml"
        ));
    }
    draft.settings = settings(&imported, &programs);
    Ok(draft)
}

fn settings(tests: &[&ClassroomTest], programs: &BTreeSet<String>) -> Table {
    let mut settings = Table::new();
    let points: f64 = tests.iter().filter_map(|test| test.points).sum();
    if points > 0.0 {
        settings.insert("points".into(), points.into());
    }
    if tests
        .iter()
        .any(|test| test.comparison == Some(Comparison::Exact))
    {
        settings.insert("checker".into(), toml::toml!(kind = "lines").into());
    }
    let steps = tests
        .iter()
        .flat_map(|test| test.setup.iter().chain([&test.run]))
        .flat_map(|line| line.split("&&"));
    let mut makes = steps
        .filter_map(shlex::split)
        .filter(|words| words.first().is_some_and(|it| it == "make"));
    let make = makes.find(|words| !words.iter().any(|word| word == "clean"));
    if let Some((command, program)) =
        make.zip(programs.first().and_then(|it| it.strip_prefix("./")))
    {
        settings.insert(
            "build".into(),
            toml::toml!(command = command program = program).into(),
        );
    }
    settings
}

impl ClassroomTest {
    fn free_name(&self, number: usize, taken: &mut HashSet<String>) -> String {
        let typed = self.name.as_deref().unwrap_or_default();
        let words = typed.split(|c: char| c == '/' || c.is_whitespace() || c.is_control());
        let name = text::nfc(&Vec::from_iter(words.filter(|word| !word.is_empty())).join(" "));
        let mut names = [name.clone()]
            .into_iter()
            .chain((number..).map(|n| format!("{name} {n}").trim().to_owned()));
        names
            .find(|name| !name.is_empty() && taken.insert(name.clone()))
            .unwrap_or_default()
    }

    /// The program that it runs and its case, or why it is none.
    fn case(&self, repository: &Path) -> Result<(String, ListedCase), String> {
        // Classroom compares without the blanks at both ends.
        let whole = self.output.as_deref().unwrap_or_default();
        let output = text::unix_newlines(whole.trim());
        let input = self.input.as_deref().unwrap_or_default();
        if output.is_empty() && input.is_empty() {
            return Err("it has no input and no output".into());
        }
        // What comes before the last command only builds the program.
        let mut command = Command::of_line(self.run.rsplit("&&").next().unwrap_or_default())
            .ok_or(format!("`{}` does more than start a program", self.run))?;
        let program = std::mem::take(&mut command.program);
        let mut case = command
            .into_case(&[repository])
            .map_err(|error| error.to_string())?;
        if !input.is_empty() {
            case.stdin = Data::Bytes(text::unix_newlines(input).into_owned().into());
        }
        let mut pattern = Pattern::default();
        case.expects.stdout = match self.comparison.unwrap_or(Comparison::Included) {
            // No checker takes an answer both with and without its leading blanks.
            Comparison::Exact
                if whole.trim_end().starts_with(char::is_whitespace)
                    && let Ok(regex) =
                        Regex::new(&format!(r"^\s*{}\s*$", regex::escape(&output))) =>
            {
                pattern.matches = Some(regex);
                Some(Expectation::Pattern(pattern))
            }
            Comparison::Exact => Some(Expectation::Equal(Data::Bytes(
                format!("{output}\n").into(),
            ))),
            _ if output.is_empty() => {
                case.expects.exit = Some(0..=0);
                None
            }
            Comparison::Included => {
                pattern.contains.push(output.into());
                Some(Expectation::Pattern(pattern))
            }
            Comparison::Regex => {
                let unknown = |_| "its regular expression is of a kind that is not known here";
                pattern.matches = Some(Regex::new(&output).map_err(unknown)?);
                Some(Expectation::Pattern(pattern))
            }
        };
        Ok((program, case))
    }
}
