//! The options of every command that runs programs, and the progress bar for a batch.

use super::context::Context;
use crate::engine::{Authors, Engine, Event, Options};
use crate::model::{Result, SandboxLevel};
use crate::report::terminal::Progress;
use crate::workspace::Workspace;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum SandboxChoice {
    /// The strongest level that works here
    Auto,
    /// Namespaces, seccomp, and Landlock if the kernel has it
    Namespaces,
    /// Landlock and seccomp
    Landlock,
    /// No confinement: only for code that you trust
    None,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Running programs")]
pub struct EngineArgs {
    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// How to confine programs
    #[arg(
        long,
        value_name = "LEVEL",
        default_value = "auto",
        env = "JUDGE_SANDBOX"
    )]
    sandbox: SandboxChoice,
    /// Use nothing that an earlier command kept, and keep nothing
    #[arg(long)]
    no_cache: bool,
    /// Do without precompiled headers, and without compilers and runtimes that stay running
    #[arg(long)]
    no_aids: bool,
}

impl EngineArgs {
    /// For a command that runs the user's own programs.
    pub fn start(&self, context: &Context, workspace: &Workspace) -> Result<Engine> {
        let options = Options {
            authors: Authors::User,
            ..self.options()
        };
        let engine = Engine::new(workspace, options)?;
        if options.sandbox.is_none() && engine.level() == SandboxLevel::None {
            context.tell("Programs run unconfined on this system. Run only your own.");
        }
        Ok(engine)
    }

    /// For a command that runs what others have handed in.
    pub fn start_for_class(&self, workspace: &Workspace) -> Result<Engine> {
        Engine::new(workspace, self.options())
    }

    pub fn options(&self) -> Options {
        let sandbox = match self.sandbox {
            SandboxChoice::Auto => None,
            SandboxChoice::Namespaces => Some(SandboxLevel::Namespaces),
            SandboxChoice::Landlock => Some(SandboxLevel::Landlock),
            SandboxChoice::None => Some(SandboxLevel::None),
        };
        Options {
            jobs: self.jobs.map(usize::from),
            cache: !self.no_cache,
            sandbox,
            accelerators: !self.no_aids,
            authors: Authors::Others,
        }
    }
}

/// Moves a bar that counts cases. `label` names a job.
pub fn show_progress(progress: &Progress, event: &Event, label: impl Fn(usize) -> String) {
    match *event {
        Event::Planned { cases } => progress.add_total(cases),
        Event::CasesDone { job, cases, .. } => {
            let label = label(job);
            (0..cases).for_each(|_| progress.advance(&label));
        }
        Event::Judged(_) => {}
    }
}
