//! `judge gen`

use std::path::PathBuf;

use super::common::{any_seed, status_of};
use crate::authoring::generate::{self, GenerateRequest};
use crate::cli::engine::EngineArgs;
use crate::cli::{Context, Status};
use crate::files::name_of;
use crate::model::{Error, Result};
use crate::problem::generated::InputRecipe;
use crate::report::authoring;
use crate::report::terminal::{Progress, one_line};
use crate::spec::{Scale, Shape};

/// Print a legal random input, or store such inputs as cases
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge gen fireballs --seed 7                       the same input every time
  judge gen fireballs --set N=50 --set M=max         pin values
  judge gen fireballs --size tiny --set 'm <= 5'     narrow a range
  judge gen roads --size max --shape path            give the graph a shape
  judge gen trees --count 10 --save                  store ten cases
  judge gen trees --size max --save --on-demand      store a case as its command
  judge gen roads --seed 3 -- 1000 dense             give the generator program arguments")]
pub struct Args {
    /// The problem's id, alias or folder
    problem: String,
    /// Arguments for the generator program, which gets them after the seed
    #[arg(last = true, value_name = "ARG")]
    args: Vec<String>,
    /// Fixes every random choice [default: a new one, which is shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// One more constraint, as input.spec would have it, or NAME=min or NAME=max; can be repeated
    #[arg(long = "set", value_name = "CONSTRAINT", allow_hyphen_values = true)]
    pins: Vec<String>,
    /// How large the input is [default: chosen by the seed]
    #[arg(long, value_enum)]
    size: Option<Scale>,
    /// The form of its tree or graph [default: chosen by the seed]
    #[arg(long, value_enum)]
    shape: Option<Shape>,
    /// Keep to the constraints of this group, and with --save store there
    #[arg(long)]
    group: Option<String>,
    /// How many inputs to make, from the seed upwards, for --out or --save
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    count: u64,
    /// Write each input into this folder, as SEED.in
    #[arg(long, value_name = "FOLDER", conflicts_with = "save")]
    out: Option<PathBuf>,
    /// Store each input as a case, with the reference's answer
    #[arg(long)]
    save: bool,
    /// Store only the commands, in generated.toml; the judge makes the files when it needs them
    #[arg(long, requires = "save")]
    on_demand: bool,
    /// The case's name; several are numbered [default: the next number]
    #[arg(long, requires = "save")]
    name: Option<String>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        if self.count > 1 && self.out.is_none() && !self.save {
            let error = Error::input("several inputs cannot share standard output");
            return Err(error.help("add --out FOLDER for files, or --save for cases"));
        }
        let workspace = context.workspace()?;
        let engine = self.engine.start(context, &workspace)?;
        let seed = self.seed.unwrap_or_else(any_seed);
        let request = GenerateRequest {
            problem: &self.problem,
            recipe: InputRecipe {
                seed,
                size: self.size,
                shape: self.shape,
                pins: self.pins.clone(),
                args: self.args.clone(),
            },
            count: self.count,
            group: self.group.as_deref(),
        };
        if self.save {
            let (name, progress) = (self.name.as_deref(), Progress::new("adding"));
            let additions = generate::save(
                &workspace,
                &engine,
                &request,
                name,
                self.on_demand,
                &progress,
            )?;
            drop(progress);
            context.print(authoring::additions(&additions, false))?;
            return Ok(status_of(
                additions.iter().flat_map(|addition| &addition.findings),
                false,
            ));
        }
        if let Some(folder) = &self.out {
            for path in generate::into_folder(&workspace, &engine, &request, folder)? {
                context.print(format!("wrote {}\n", one_line(&name_of(&path))))?;
            }
            return Ok(Status::Fine);
        }
        let input = generate::one(&workspace, &engine, &request)?;
        if self.seed.is_none() {
            context.tell(format!("generated with --seed {seed}"));
        }
        context.print(input).map(|()| Status::Fine)
    }
}
