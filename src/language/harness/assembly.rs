//! The steps by which a harness is put around a submission.

use std::collections::BTreeSet;

use super::parts::{Call, Suite};
use super::{calls, selection, suite};
use crate::files::paths;
use crate::language::definition::Language;
use crate::language::fitting;
use crate::language::project::{Project, Selection};
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;
use crate::language::syntax::{self, Grammar};

/// The teacher's code that calls the student's.
#[derive(Clone, Debug)]
pub enum Harness {
    Calls(Vec<Call>),
    Suite(Suite),
}

impl Harness {
    /// All the teacher's code, to search for the names that it uses.
    pub fn code(&self) -> String {
        match self {
            Self::Calls(calls) => calls::code(calls),
            Self::Suite(suite) => suite::code(suite),
        }
    }

    /// The files that define what the harness uses, and those that they need.
    pub(in crate::language) fn select(
        &self,
        project: &Project,
        provided: &[SourceFile],
    ) -> Selection {
        selection::select(
            project,
            &self.code(),
            matches!(self, Self::Calls(_)),
            provided,
        )
    }

    pub(in crate::language) fn add_tests(&self, language: &Language, sources: &mut Sources) {
        if let Self::Suite(suite) = self {
            suite::add_tests(suite, language, sources);
        }
    }

    /// Switches off whatever else would run.
    pub(in crate::language) fn fit(&self, language: &Language, sources: &mut Sources) {
        match (language.grammar(), self) {
            (Some(Grammar::C | Grammar::Cpp), _) => fitting::rename_main(sources, |_| true),
            (Some(Grammar::Python), Self::Calls(calls)) => {
                let tested: BTreeSet<String> = syntax::words(&calls::code(calls))
                    .map(String::from)
                    .collect();
                for position in 0..sources.files.len() {
                    if sources.files[position].origin == Origin::Submitted {
                        fitting::leave_out_tryouts(sources, position, &tested);
                    }
                }
            }
            (grammar, _) => fitting::fit_to_drivers(grammar, sources),
        }
    }

    /// A test may run a script as a program. It finds that in its current folder, with nothing
    /// switched off.
    pub(in crate::language) fn offer_scripts(
        &self,
        language: &Language,
        as_written: Vec<SourceFile>,
        sources: &mut Sources,
    ) {
        let Self::Suite(suite) = self else { return };
        let is_offered = |file: &SourceFile| {
            language.compile.is_empty() && !suite.files.iter().any(|it| it.name == file.name)
        };
        for mut file in as_written.into_iter().filter(is_offered) {
            let name = std::mem::take(&mut file.name);
            file.name = format!("judge/as-written/{name}");
            sources.run_time_files.retain(|(other, _)| *other != name);
            sources.run_time_files.push((name, file.name.clone()));
            sources.data.push(SourceFile::verbatim(
                file.name.clone(),
                file.bytes().into(),
                Origin::Provided,
            ));
        }
    }

    /// Adds the file that starts, and says what to compile. The error is for the student.
    pub(in crate::language) fn add_driver(
        &self,
        language: &Language,
        sources: &mut Sources,
    ) -> Result<(), String> {
        match self {
            Self::Calls(calls) => calls::add_driver(calls, language, sources)?,
            Self::Suite(suite) => suite::add_runner(suite, sources),
        }
        let is_native = matches!(language.grammar(), Some(Grammar::C | Grammar::Cpp));
        let includes = sources
            .files
            .iter()
            .filter(|_| is_native)
            .flat_map(|file| syntax::includes(&file.text()));
        let included: BTreeSet<String> = includes
            .map(|it| paths::base_name(&it.path).to_owned())
            .collect();
        let is_compiled = |file: &&SourceFile| match language.compile.is_empty() {
            true => file.origin == Origin::Submitted,
            false => {
                !included.contains(file.base_name())
                    && !sources.extra_args.contains(&format!("./{}", file.name))
            }
        };
        let compilable = sources
            .files
            .iter()
            .filter(|file| language.compiles(file.path()));
        sources.compiled = compilable
            .filter(is_compiled)
            .map(|file| file.name.clone())
            .collect();
        if is_native {
            // The linker then names the line that needs a missing function, and only if it is used.
            let args = ["-w", "-g1", "-ffunction-sections", "-Wl,--gc-sections"];
            sources.extra_args.extend(args.map(String::from));
            // Students write their own `strlen`, and the compiler must not answer for it.
            sources.extra_args.push("-fno-builtin".into());
        }
        Ok(())
    }
}
