//! The teacher's code that runs a program in place of its own `main`.

use super::calls::CALLS;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;

/// With these, a test runs the student's whole program after all.
const RUNS_PROGRAM: [&str; 5] = [".main(", "::main", "subprocess", "runpy", "os.system"];

/// The calls, tests or driver of one build, without what the judge adds to run them.
pub struct TeachersCode {
    pub text: String,
    pub runs_students_main: bool,
}

impl TeachersCode {
    /// `None` if the program starts by itself.
    pub fn of(sources: &Sources) -> Option<Self> {
        let is_judges = |name: &str| {
            let starts = ["judge/", "judge_", "Judge"];
            sources.units.is_some() && starts.iter().any(|it| name.starts_with(it))
        };
        let is_teachers =
            |file: &&SourceFile| file.origin == Origin::Provided && !is_judges(&file.name);
        let files = Vec::from_iter(sources.files.iter().filter(is_teachers));
        let has_driver = sources.main_file().is_some_and(|it| is_teachers(&it));
        if sources.units.is_none() && !has_driver {
            return None;
        }
        let text_of = |name: &str| Some(sources.all_files().find(|it| it.name == name)?.text());
        // In JSON, a name may follow a line break that is written as `\n`.
        let mut calls = text_of(CALLS).unwrap_or_default().replace("\\n", "\n");
        let units = sources.units.iter().flatten();
        for unit in units.filter(|unit| is_judges(&unit.file)) {
            let driver = text_of(&unit.file).unwrap_or_default();
            calls.push_str(driver.get(unit.body.clone()).unwrap_or_default());
        }
        let texts = Vec::from_iter(files.iter().map(|file| file.text()));
        let text = format!("{}\n{calls}", texts.join("\n"));
        let text = text.replace("unittest.main", "").replace("pytest.main", "");
        Some(Self {
            runs_students_main: calls.contains("main(")
                || RUNS_PROGRAM.iter().any(|sign| text.contains(sign)),
            text,
        })
    }
}
