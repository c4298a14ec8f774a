//! The programs in `solutions/`, and what their folders and `problem.toml` expect of them.

use std::path::Path;

use super::folder::{self, NamedPath};
use super::settings::{ProblemFile, StatedPoints};
use super::solution::KnownSolution;
use crate::files::TomlFile;
use crate::model::{Error, Finding, Result, Verdict, text};

const SOLUTION_FOLDERS: [(&str, Verdict); 8] = [
    ("accepted", Verdict::Accepted),
    ("wrong_answer", Verdict::WrongAnswer),
    ("presentation_error", Verdict::PresentationError),
    ("time_limit_exceeded", Verdict::TimeLimit),
    ("memory_limit_exceeded", Verdict::MemoryLimit),
    ("output_limit_exceeded", Verdict::OutputLimit),
    ("run_time_error", Verdict::RuntimeError),
    ("compile_error", Verdict::CompileError),
];

pub fn find(problem: &Path, id: &str, findings: &mut Vec<Finding>) -> Result<Vec<KnownSolution>> {
    let mut solutions = Vec::new();
    for kind in folder::entries(&problem.join("solutions"))? {
        let known = SOLUTION_FOLDERS.iter().find(|(name, _)| *name == kind.name);
        if let Some(&(_, verdict)) = known {
            let programs = folder::entries(&kind.path)?
                .into_iter()
                .filter(|entry| !folder::is_document(&entry.name));
            solutions.extend(programs.map(|NamedPath { name, path }| KnownSolution {
                name: format!("{}/{name}", kind.name),
                source: path,
                verdict,
                language: None,
                entry: None,
                expectations: None,
                points: None,
            }));
        } else if !folder::is_document(&kind.name) {
            let error =
                Error::input("this is not in a folder that names a verdict, so it is not checked");
            let error = error
                .at(&kind.path)
                .suggest(&kind.name, SOLUTION_FOLDERS.map(|(name, _)| name));
            findings.push(Finding::from_error(id, "unknown-solution-folder", &error));
        }
    }
    solutions.sort_by_key(|solution| solution.verdict);
    Ok(solutions)
}

/// Applies `[solutions]`. A mistake there changes no grade, so it is only a finding.
pub fn expect_points(
    toml: &TomlFile,
    file: &ProblemFile,
    solutions: &mut [KnownSolution],
    id: &str,
    findings: &mut Vec<Finding>,
) {
    for (key, table) in file.solutions.iter().flatten() {
        let typed = text::nfc(&key.get_ref().replace('\\', "/"));
        let name = typed.strip_prefix("solutions/").unwrap_or(&typed);
        let (least, most) = match table.points {
            StatedPoints::Exactly(points) => (points, points),
            StatedPoints::Between([least, most]) => (least, most),
        };
        let error = match solutions.iter_mut().find(|solution| solution.name == name) {
            Some(solution) if least <= most => {
                solution.points = Some((least, most));
                continue;
            }
            Some(_) => toml
                .error(key.span(), "no score lies in this range")
                .help("write the lower end first"),
            None => toml
                .error(key.span(), format!("there is no solution `{name}`"))
                .help("name it by its path below solutions/")
                .suggest(name, solutions.iter().map(|solution| &*solution.name)),
        };
        findings.push(Finding::from_error(id, "unknown-solution", &error));
    }
}
