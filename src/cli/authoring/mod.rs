//! Commands for whoever makes a problem.

mod add;
mod generate;
mod harden;
mod stress;
mod validate;
mod verify;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{Context, Format, Status};
use crate::engine::{Content, Engine};
use crate::model::{Error, Finding, Level, PathContext, Result, Size, text};
use crate::problem::Problem;
use crate::report::authoring;
use crate::report::terminal::Progress;
use crate::stress::{Inputs, Step};
use crate::verify::{Addition, Candidate, JUDGE_ERROR, Observer, Offer, UNREADABLE};
use crate::workspace::Workspace;

const STANDARD_INPUT: &str = "standard input";
/// How deep a folder of inputs is searched.
const DEEPEST: usize = 32;

#[derive(clap::Subcommand)]
pub enum Command {
    Verify(verify::Args),
    Validate(validate::Args),
    Add(add::Args),
    Gen(generate::Args),
    Stress(stress::Args),
    Harden(Box<harden::Args>),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Status> {
        match self {
            Self::Verify(args) => args.run(context),
            Self::Validate(args) => args.run(context),
            Self::Add(args) => args.run(context),
            Self::Gen(args) => args.run(context),
            Self::Stress(args) => args.run(context),
            Self::Harden(args) => args.run(context),
        }
    }
}

impl Observer for Progress {
    fn expect(&self, steps: usize) {
        self.add_total(steps);
    }

    fn advance(&self, what: &str) {
        Progress::advance(self, what);
    }
}

pub fn show_step(progress: &Progress, step: &Step) {
    progress.add_total(1);
    match step {
        Step::Tried => progress.advance("searching"),
        Step::Shrunk { bytes } => progress.advance(&format!("shrinking, at {}", Size(*bytes as u64))),
    }
}

/// With `is_strict`, a warning counts as an error.
fn status_of<'a>(findings: impl IntoIterator<Item = &'a Finding>, is_strict: bool) -> Status {
    let of = |finding: &Finding| match finding.code {
        UNREADABLE => Status::Unreadable,
        JUDGE_ERROR => Status::JudgeError,
        _ if finding.level == Level::Error || is_strict => Status::Failed,
        _ => Status::Fine,
    };
    findings.into_iter().map(of).max().unwrap_or(Status::Fine)
}

/// A short seed that is easy to type again.
fn any_seed() -> u64 {
    RandomState::new().hash_one(std::process::id()) % 1_000_000_000
}

fn require_writable(workspace: &Workspace, problem: &Problem) -> Result<()> {
    if workspace.is_bundled(problem) {
        Err(Error::input(format!(
            "`{}` is the judge's own copy of a bundled problem, and cannot be changed",
            problem.id
        ))
        .help("run `judge init` for a workspace with a copy of your own"))
    } else if problem.is_unpacked() {
        Err(Error::input(format!("`{}` is an archive, and cannot be changed", problem.id)).help("unpack it first"))
    } else {
        Ok(())
    }
}

/// The inputs that a command-line argument names: a file, `-`, or those in a folder.
fn inputs_at(engine: &Engine, path: &Path) -> Result<Vec<(PathBuf, Content)>> {
    let spooled = |stream: &mut dyn io::Read, name: &Path| {
        let mut copy = NamedTempFile::new_in(engine.temp_dir()).cannot("write in", engine.temp_dir())?;
        io::copy(stream, &mut copy).cannot("read", name)?;
        Ok(vec![(name.to_owned(), Content::Temporary(copy.into()))])
    };
    if path == "-" {
        return spooled(&mut io::stdin(), STANDARD_INPUT.as_ref());
    } else if !path.is_dir() {
        let mut file = std::fs::File::open(path).cannot("read", path)?;
        // A pipe can be read only once.
        return if path.is_file() {
            Ok(vec![(path.to_owned(), Content::File(path.to_owned()))])
        } else {
            spooled(&mut file, path)
        };
    }
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !crate::files::is_litter(&entry.file_name().to_string_lossy())
    };
    let entries = walkdir::WalkDir::new(path).max_depth(DEEPEST).into_iter().filter_entry(is_wanted);
    let mut files = entries
        .map(|entry| entry.map(walkdir::DirEntry::into_path).cannot("read", path))
        .collect::<Result<Vec<_>>>()?;
    let extension = |file: &Path| file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    files.retain(|file| file.is_file());
    let wanted: &[&str] = if files.iter().any(|file| extension(file) == "in") { &["in"] } else { &["txt", ""] };
    files.retain(|file| wanted.contains(&&*extension(file)));
    files.sort_by(|a, b| text::natural_cmp(&a.to_string_lossy(), &b.to_string_lossy()));
    if files.is_empty() {
        return Err(Error::input("this folder holds no input")
            .at(path)
            .help("name the inputs like 1.in, or name the files one by one"));
    }
    Ok(files.into_iter().map(|file| (file.clone(), Content::File(file))).collect())
}

/// No file at all means standard input, unless that would wait for a keyboard.
fn or_standard_input(files: &[PathBuf]) -> Result<Vec<PathBuf>> {
    match files {
        [] if io::stdin().is_terminal() => {
            Err(Error::input("no input was named").help("name files or folders, or - to type one"))
        }
        [] => Ok(vec!["-".into()]),
        files => Ok(files.to_vec()),
    }
}

/// Stores inputs that the judge found itself, and says so. In JSON the command's own document says it.
fn save(
    context: &Context,
    inputs: &Inputs,
    found: Vec<Vec<u8>>,
    group: Option<&str>,
    format: Format,
) -> Result<Vec<Addition>> {
    let candidate = |input: Vec<u8>| Candidate {
        origin: "the counterexample".into(),
        input: input.into(),
        answer: None,
        name: None,
    };
    let offer = Offer { group, ..Offer::default() };
    let additions =
        crate::verify::add(inputs, found.into_iter().map(candidate).collect(), offer, &Progress::new("saving"))?;
    match format {
        Format::Human => context.print(format!("\n{}", authoring::additions(&additions, false)))?,
        Format::Json => {
            additions.iter().flat_map(|addition| &addition.findings).for_each(|finding| context.warn(&finding.message))
        }
    }
    Ok(additions)
}
