//! Generates legal inputs of a problem, and can store them as cases.

use std::path::{Path, PathBuf};

use super::add::{AddOptions, add};
use super::addition::Addition;
use super::admission::Candidate;
use super::destination::{Destination, known_group};
use super::progress::Observer;
use crate::engine::Engine;
use crate::files::{self, paths};
use crate::model::{Error, Result};
use crate::problem::Problem;
use crate::problem::generated::InputRecipe;
use crate::search::generated::generate;
use crate::search::{self, InputTools, in_parallel};
use crate::workspace::Workspace;

/// Which inputs to generate.
pub struct GenerateRequest<'a> {
    /// An id, an alias or a folder.
    pub problem: &'a str,
    /// That of the first input. The others take the seeds that follow.
    pub recipe: InputRecipe,
    pub count: u64,
    /// The group whose constraints hold, and in which cases are stored.
    pub group: Option<&'a str>,
}

impl GenerateRequest<'_> {
    fn recipes(&self) -> impl Iterator<Item = InputRecipe> {
        (0..self.count).map(|step| InputRecipe {
            seed: self.recipe.seed.wrapping_add(step),
            ..self.recipe.clone()
        })
    }

    fn tools<'a>(&self, engine: &'a Engine, problem: &'a Problem) -> Result<InputTools<'a>> {
        let inputs = InputTools::open(engine, problem)?;
        match self.group {
            Some(group) => inputs.within(&known_group(problem, group)?),
            None => Ok(inputs),
        }
    }
}

/// The first of the inputs.
pub fn one(workspace: &Workspace, engine: &Engine, request: &GenerateRequest) -> Result<Vec<u8>> {
    let problem = workspace.draft(request.problem)?;
    generate(
        &request.tools(engine, &problem)?,
        &mut engine.runner(),
        &request.recipe,
    )
}

/// Writes each input into `folder`, named by its seed. It replaces no file.
pub fn into_folder(
    workspace: &Workspace,
    engine: &Engine,
    request: &GenerateRequest,
    folder: &Path,
) -> Result<Vec<PathBuf>> {
    let problem = workspace.draft(request.problem)?;
    let inputs = request.tools(engine, &problem)?;
    let path_of = |recipe: &InputRecipe| folder.join(format!("{}.in", recipe.seed));
    let is_taken = |path: &Path| {
        Error::input("this exists already")
            .at(path)
            .help("choose another --seed or another folder")
    };
    if let Some(path) = request
        .recipes()
        .map(|recipe| path_of(&recipe))
        .find(|path| path.exists())
    {
        return Err(is_taken(&path));
    }
    let written = in_parallel(engine, request.recipes(), |runner, recipe| {
        let path = path_of(&recipe);
        match files::create_new(&path, &generate(&inputs, runner, &recipe)?)? {
            true => Ok(path),
            false => Err(is_taken(&path)),
        }
    });
    written.into_iter().collect()
}

/// Stores the inputs as cases: as files, or `on_demand` as the commands that make them.
pub fn save(
    workspace: &Workspace,
    engine: &Engine,
    request: &GenerateRequest,
    name: Option<&str>,
    on_demand: bool,
    observer: &dyn Observer,
) -> Result<Vec<Addition>> {
    let mut problem = workspace.draft(request.problem)?;
    workspace.require_writable(&problem)?;
    let group = Destination::new(&problem, request.group)?
        .group()
        .to_owned();
    if on_demand && (problem.is_package || paths::is_within(&group, "sample")) {
        let error = Error::input("samples and the cases of a Kattis package are always files");
        return Err(error.help("leave out --on-demand"));
    }
    if !problem.cases.is_empty() {
        search::prepare(engine, &mut problem)?;
    }
    let narrowed = InputTools::open(engine, &problem)?.within(&group)?;
    let candidates = in_parallel(engine, request.recipes(), |runner, recipe| {
        Ok(Candidate {
            origin: format!("the seed {}", recipe.seed).into(),
            input: generate(&narrowed, runner, &recipe)?.into(),
            answer: None,
            name: name.map(str::to_owned),
            recipe: on_demand.then_some(recipe),
        })
    });
    let options = AddOptions {
        group: request.group,
        keeps_names: request.count == 1,
        is_dry_run: false,
    };
    let candidates = candidates.into_iter().collect::<Result<_>>()?;
    add(
        &InputTools::open(engine, &problem)?,
        candidates,
        &options,
        observer,
    )
}
