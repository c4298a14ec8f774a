//! Makes the cases that a problem keeps as commands, and holds them to their checksums.

use std::fs::File;
use std::path::Path;

use super::inputs::InputTools;
use super::pool::in_parallel;
use crate::engine::{Content, Engine, Runner};
use crate::files::paths;
use crate::model::{Error, PathContext, Result};
use crate::problem::generated::{Checksums, GeneratedCase, InputRecipe};
use crate::problem::{FilePair, Problem};
use crate::store::{Key, hash_file};

/// How often the spec draws again when a validator program refuses its input.
const DRAWS: u64 = 300;
const INPUT: &str = "case.in";
const ANSWER: &str = "case.out";

/// A case as it comes out today, in the cache.
pub struct MadeCase {
    pub files: FilePair,
    pub checksums: Checksums,
}

/// Readies a problem for judging: its generated cases get their files, and a time limit that is not
/// stated is inferred. The files last as long as the engine.
pub fn prepare(engine: &Engine, problem: &mut Problem) -> Result<()> {
    let mut files: Vec<Option<FilePair>> = problem
        .generated
        .iter()
        .map(|case| kept(engine, case))
        .collect();
    let missing: Vec<usize> = (0..files.len()).filter(|&at| files[at].is_none()).collect();
    if !missing.is_empty() {
        let made = in_parallel(engine, &missing, |runner, &at| {
            let case = &problem.generated[at];
            let made = make(engine, problem, runner, case)?;
            check(problem, case, &made).map(|()| made.files)
        });
        for (&at, made) in missing.iter().zip(made) {
            files[at] = Some(made?);
        }
    }
    for (case, pair) in problem
        .generated
        .clone()
        .iter()
        .zip(files.into_iter().flatten())
    {
        problem.set_files(&case.name, pair);
    }
    engine.infer_time_limit(problem)
}

/// The files of a case as it was recorded, if the cache has them.
pub fn kept(engine: &Engine, case: &GeneratedCase) -> Option<FilePair> {
    let checksums = case.checksums?;
    Some(files_in(
        &engine.kept_case(key(case, checksums))?,
        checksums,
    ))
}

/// Makes a case afresh, whatever was recorded.
pub fn make(
    engine: &Engine,
    problem: &Problem,
    runner: &mut Runner,
    case: &GeneratedCase,
) -> Result<MadeCase> {
    let mut make = || {
        let inputs = InputTools::open(engine, problem)?.within(paths::folder(&case.name))?;
        let input = Content::from(generate(&inputs, runner, &case.recipe)?);
        let temp = engine.temp_dir();
        let folder = tempfile::tempdir_in(temp).cannot("create a folder in", temp)?;
        let write = |name: &str, content: &Content| {
            let path = folder.path().join(name);
            File::create(&path)
                .and_then(|mut file| content.copy_to(&mut file))
                .cannot("write", &path)?;
            hash_file(&path)
        };
        let answer = problem
            .makes_answers()
            .then(|| inputs.answer(runner, &input))
            .transpose()?;
        let checksums = Checksums {
            input: write(INPUT, &input)?,
            answer: answer.map(|answer| write(ANSWER, &answer)).transpose()?,
        };
        let kept = engine.keep_case(key(case, checksums), folder.path())?;
        Ok(MadeCase {
            files: files_in(&kept, checksums),
            checksums,
        })
    };
    make().map_err(|error: Error| {
        let error = error.within(&format!("the case {} cannot be made", case.name));
        match &error.path {
            Some(path) if path.exists() => error,
            // A constraint under `set` has no file of its own.
            Some(_) => error
                .help
                .iter()
                .fold(case.error(&error.message), Error::help),
            None => error.at(&case.place.file).line(case.place.line),
        }
    })
}

/// Fails unless a case has come out as it was recorded.
pub fn check(problem: &Problem, case: &GeneratedCase, made: &MadeCase) -> Result<()> {
    let (name, id) = (&case.name, &problem.id);
    let (part, causes) = match case.checksums {
        Some(recorded) if recorded == made.checksums => return Ok(()),
        Some(recorded) if recorded.input == made.checksums.input => ("answer", "the reference"),
        Some(_) => (
            "input",
            "its command, the spec, the generator or the judge's version",
        ),
        None => {
            let error = case.error(format!("the case {name} has no checksums"));
            return Err(error.help(format!("`judge verify {id} --fix` records them")));
        }
    };
    let error = case.error(format!(
        "the {part} of {name} no longer comes out as it was recorded"
    ));
    Err(error.help(format!("{causes} has changed; undo that, or accept the new case with `judge reanswer {id}` and grade everyone again")))
}

/// The input that a recipe gives. A generator program makes it, unless the recipe needs the spec.
pub fn generate(inputs: &InputTools, runner: &mut Runner, recipe: &InputRecipe) -> Result<Vec<u8>> {
    let InputRecipe { seed, args, .. } = recipe;
    let generator = if args.is_empty() {
        inputs.generator
    } else {
        inputs.problem.generator.as_ref()
    };
    match (&inputs.spec, generator) {
        (_, Some(generator)) if !recipe.needs_spec() => {
            inputs.run_generator_with(runner, generator, *seed, args)
        }
        (_, None) if !args.is_empty() => Err(Error::input(
            "arguments are for a generator program, and the problem has none",
        )
        .help("name a generator in problem.toml, or steer the spec with --set")),
        (Some(spec), _) if args.is_empty() => {
            let spec = spec.pinned(&recipe.pins)?.shaped(recipe.shape)?;
            inputs
                .draw(runner, &spec, *seed, recipe.size, DRAWS)?
                .ok_or_else(|| {
                    Error::input(format!("the validator refused {DRAWS} inputs in a row"))
                        .help("tighten input.spec, or name a generator in problem.toml")
                })
        }
        (_, Some(_)) => Err(Error::input(
            "--set, --size and --shape steer an input.spec, and no generator program",
        )
        .help("a generator program takes --seed, and its own arguments after `--`")),
        (_, None) => Err(inputs.missing_tool("generator")),
    }
}

/// A command that has been edited finds nothing under the old checksums.
fn key(case: &GeneratedCase, checksums: Checksums) -> Key {
    Key::for_input(&(&case.recipe, checksums))
}

fn files_in(folder: &Path, checksums: Checksums) -> FilePair {
    FilePair {
        input: folder.join(INPUT),
        answer: checksums.answer.map(|_| folder.join(ANSWER)),
    }
}
