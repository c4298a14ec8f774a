//! Runs a rule's linter on a program's sources, confined like a compiler.

use std::sync::Arc;

use super::build::{BuildSandbox, Builder, Recipe, shortened};
use super::content::Content;
use super::ending;
use super::executor::run_undisturbed;
use super::host::Host;
use super::program::Program;
use super::rules::Breaking;
use super::toolchains::InstalledLanguage;
use crate::language::linter::{self, Linter};
use crate::language::{Sources, Values};
use crate::model::{Breach, Error, Result, Size};
use crate::sandbox::Exit;
use crate::store::Key;

#[derive(serde::Serialize)]
struct LintOf<'a>(Key, Vec<&'a str>);

/// How a linter ended by itself.
#[derive(PartialEq)]
struct Lint {
    status: i32,
    stdout: String,
    stderr: String,
}

/// An error means that the linter is absent or has failed, which is not the student's fault.
pub fn run(
    host: &Host,
    builder: &Builder,
    linter: Linter,
    program: &Program,
) -> Result<Option<Breaking>> {
    let base = builder.languages().named(&program.language().id);
    let installed = builder.install(&linter.language(base.unwrap_or(program.language())))?;
    let sources = linter.sources(program.sources())?;
    let recipe = Recipe::new(installed.clone(), sources.clone());
    let known_as = sources.submitted().map(|file| file.as_handed_in().0);
    let key = Key::for_input(&LintOf(recipe.key, known_as.collect()));
    if let Some(known) = host.store.recall(key) {
        return Ok(known);
    }
    let lint = run_once(host, &installed, &sources)?;
    let whole = format!("{}{}", lint.stdout, lint.stderr);
    let output = shortened(&whole);
    // A linter that cannot read its settings fails in the same words on any source.
    let may_be_misused =
        !linter::names_a_source(&output, &sources) && (lint.status > 1 || !lint.stderr.is_empty());
    if matches!(lint.status, 126 | 127)
        || (lint.status != 0 && linter::has_crashed(lint.status, &whole, &sources))
        || (lint.status != 0
            && may_be_misused
            && lint == run_once(host, &installed, &linter::emptied(&sources))?)
    {
        let (name, status) = (linter.name(), lint.status);
        let words = Vec::from_iter(output.lines().take(12)).join("\n");
        return Err(Error::machine(format!(
            "{name} failed in itself, with status {status}\n{words}"
        ))
        .help("mend the command or its settings"));
    }
    let found = (lint.status != 0).then(|| Breaking {
        breach: Breach::Linter(linter.name().to_owned()),
        location: linter::first_line(&output, &sources).map(|line| line.location),
        case: None,
        details: output,
    });
    host.store.remember(key, &found);
    Ok(found)
}

fn run_once(host: &Host, installed: &Arc<InstalledLanguage>, sources: &Sources) -> Result<Lint> {
    const LONGEST: usize = 64 << 10;
    let names: Vec<&str> = sources.compiled.iter().map(String::as_str).collect();
    let includes = &sources.include_args(&installed.language);
    let values = Values {
        sources: &names,
        includes,
        main: sources.main.as_deref().unwrap_or_default(),
        ..Values::default()
    };
    let limits = BuildSandbox::limits(installed.language.compile_time, Size::mib(64));
    let mut inside = String::new();
    let run = run_undisturbed(host, limits, || {
        let mut sandbox = BuildSandbox::open(host, installed, None)?;
        sources.lay_out(&sandbox.folder)?;
        inside = sandbox.path_prefix();
        sandbox.execute(&installed.language.compile, values, limits)
    })?;
    let (Exit::Code(status), None) = (run.facts.exit, run.facts.stop) else {
        let ending = ending::describe(&run.facts, limits, &run.stderr);
        return Err(Error::machine(format!(
            "the linter crashed or was stopped: {ending}"
        )));
    };
    let stdout = Content::from(run.stdout);
    Ok(Lint {
        status,
        stdout: String::from_utf8_lossy(&stdout.head(LONGEST)?).replace(&inside, ""),
        stderr: run.stderr.replace(&inside, ""),
    })
}
