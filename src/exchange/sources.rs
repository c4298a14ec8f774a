//! A class's programs as `STUDENT/PROBLEM/FILE`, in clean UTF-8, for tools that look for copying.

use std::collections::HashMap;
use std::path::Path;

use super::bundle;
use crate::class::Plan;
use crate::class::intake::Program;
use crate::class::results::{BESIDE_PROGRAM, file_stems};
use crate::files;
use crate::language::clean_source;
use crate::model::text::Region;
use crate::model::{Result, Size};
use crate::problem::{Part, Parts, Problem};

const LARGEST_SOURCE: Size = Size::mib(16);

/// What an export of sources has written.
pub struct ExportedSources {
    pub files: usize,
    pub warnings: Vec<String>,
}

#[derive(Default)]
struct Sources {
    parts: Parts,
    /// The paths in the download of programs that have no source text.
    left_out: Vec<String>,
    /// The programs that were taken although another attempt may count.
    in_doubt: Vec<String>,
}

/// Writes the folder or zip `out`.
pub fn export(plan: &Plan, out: &Path) -> Result<ExportedSources> {
    let sources = collect(plan);
    bundle::write(&sources.parts, out)?;
    let mut warnings = Vec::new();
    for path in &sources.in_doubt {
        warnings.push(format!(
            "took {path} of several attempts; grade first, to get the one that counts"
        ));
    }
    warnings.extend(
        plan.intake
            .warnings
            .iter()
            .map(|warning| warning.message.clone()),
    );
    let documents = plan
        .intake
        .ignored
        .iter()
        .filter(|file| file.reason == BESIDE_PROGRAM);
    let ungraded = plan.intake.unmatched.iter().chain(documents);
    warnings.extend(ungraded.map(|file| format!("left out {}: {}", file.path, file.reason)));
    warnings.extend(
        sources
            .left_out
            .iter()
            .map(|path| format!("left out {path}: it is not source text")),
    );
    Ok(ExportedSources {
        files: sources.parts.len(),
        warnings,
    })
}

/// Attempts of one student would all match each other, so only the one that counts is taken.
fn collect(plan: &Plan) -> Sources {
    let students = &plan.intake.students;
    let ids = students.iter().map(|student| student.id.as_str());
    let folders: HashMap<&str, String> = ids.zip(file_stems(students)).collect();
    let graded = plan
        .record
        .results
        .iter()
        .flat_map(|results| &results.results);
    let counted: Vec<&Program> = graded
        .filter_map(|graded| plan.program_of(graded))
        .collect();
    let mut sources = Sources::default();
    for work in &plan.intake.work {
        let known = work
            .contenders()
            .find(|&program| counted.iter().any(|&it| std::ptr::eq(it, program)));
        let Some(program) = known.or(work.contenders().next_back()) else {
            continue;
        };
        let Some(student) = folders.get(work.student.as_str()) else {
            continue;
        };
        if known.is_none() && work.contenders().count() > 1 {
            sources.in_doubt.push(program.submission.label.clone());
        }
        sources.add(
            program,
            plan.problem(&work.problem),
            &format!("{student}/{}", work.problem),
        );
    }
    sources
}

impl Sources {
    fn add(&mut self, program: &Program, problem: Option<&Problem>, folder: &str) {
        for ((file, location), path) in program
            .submission
            .files
            .iter()
            .zip(program.locations())
            .zip(&program.paths)
        {
            // A short comment may not show its encoding, but the problem or the student's name can.
            let hint = || {
                problem
                    .and_then(Problem::region_of_sources)
                    .or_else(|| Region::of_script(path))
            };
            let text = files::read_bytes(&location, LARGEST_SOURCE)
                .map(|bytes| clean_source(&bytes, &hint).0);
            match text {
                Ok(text) if !text.contains('\0') => {
                    self.parts.insert(
                        format!("{folder}/{}", files::name_of(file)),
                        Part::Text(text),
                    );
                }
                _ => self.left_out.push(path.clone()),
            }
        }
    }
}
