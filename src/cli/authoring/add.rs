//! `judge add`

use std::path::{Path, PathBuf};

use super::{inputs_at, or_standard_input, require_writable, status_of};
use crate::cli::engine::EngineArgs;
use crate::cli::{Context, Format, Status};
use crate::engine::Content;
use crate::files;
use crate::model::{Error, Result};
use crate::report::authoring::{self, Findings};
use crate::report::terminal::Progress;
use crate::stress::Inputs;
use crate::verify::{Candidate, Offer, add};

/// Validate inputs, answer them with the reference, and store them as cases
#[derive(clap::Args)]
#[command(after_help = "An answer that lies beside its input (1.in and 1.out or 1.ans) must agree with the reference.

Examples:
  judge add trees edge.in                          store it as secret/edge
  judge add trees sent-in/ --dry-run               see what a folder of inputs would catch
  judge add trees example.in --sample              store a case that students see
  judge gen trees --size max | judge add trees - --name largest")]
pub struct Args {
    /// The problem's id, alias or folder
    problem: String,
    /// Input files or folders of them; - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The case's name [default: the file's, else the next number]
    #[arg(long)]
    name: Option<String>,
    /// The folder of cases to store in, such as secret/small [default: secret]
    #[arg(long)]
    group: Option<String>,
    /// Store as a sample, which students see
    #[arg(long, conflicts_with = "group")]
    sample: bool,
    /// The answer that you expect; the case is refused if the reference disagrees
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Only report; store nothing
    #[arg(long)]
    dry_run: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    engine: EngineArgs,
}

fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|extension| wanted.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted)))
}

fn answers_beside(input: &Path) -> impl Iterator<Item = PathBuf> {
    ["out", "ans", "OUT", "ANS"]
        .into_iter()
        .map(|extension| input.with_extension(extension))
        .filter(move |path| path != input && path.is_file())
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let mut problem = workspace.problem(&self.problem)?;
        if !self.dry_run {
            require_writable(&workspace, &problem)?;
        }
        let engine = self.engine.start(&workspace)?;
        let mut found = Vec::new();
        for path in or_standard_input(&self.files)? {
            found.extend(inputs_at(&engine, &path)?);
        }
        // `judge add P cases/*` names the answers too.
        let answers: Vec<PathBuf> = found
            .iter()
            .filter(|(path, _)| !has_extension(path, &["out", "ans"]))
            .flat_map(|(path, _)| answers_beside(path))
            .collect();
        found.retain(|(path, _)| !answers.contains(path));
        if found.len() > 1 && (self.name.is_some() || self.answer.is_some()) {
            return Err(Error::input(format!("--name and --answer are for one input, and there are {}", found.len()))
                .help("add them one by one"));
        }
        let given =
            self.answer.as_ref().map(|path| inputs_at(&engine, path)).transpose()?.and_then(|mut found| found.pop());
        let candidate = |(origin, input): (PathBuf, Content)| {
            let is_file = matches!(input, Content::File(_));
            let beside = answers_beside(&origin).next().filter(|_| is_file).map(Content::File);
            let stem = origin
                .file_stem()
                .map(|stem| files::name_of(stem.as_ref()))
                .filter(|stem| is_file && !files::is_litter(stem));
            Candidate {
                answer: given.clone().map(|(_, answer)| answer).or(beside),
                name: self.name.clone().or(stem),
                origin,
                input,
            }
        };
        if !problem.cases.is_empty() {
            engine.infer_time_limit(&mut problem)?;
        }
        let group = if self.sample { Some("sample") } else { self.group.as_deref() };
        let offer = Offer { group, keeps_names: self.name.is_some(), is_dry_run: self.dry_run };
        let additions = add(
            &Inputs::open(&engine, &problem)?,
            found.into_iter().map(candidate).collect(),
            offer,
            &Progress::new("adding"),
        )?;
        match self.format {
            Format::Human => context.print(authoring::additions(&additions, self.dry_run))?,
            Format::Json => context.print_json(&Findings::of_additions(&additions, self.dry_run))?,
        }
        Ok(status_of(additions.iter().flat_map(|addition| &addition.findings), false))
    }
}
