//! What `judge doctor` found. The field names are the JSON interface.

use std::fmt;

use console::Style;
use serde::Serialize;

use super::terminal::{Align, Cell, Table, indented, one_line};
use crate::engine::{Engine, FrameworkHealth, Health, LanguageHealth};
use crate::model::text::printable;
use crate::model::{SCHEMA, SYSTEM, SandboxLevel};

const ALLOW_NAMESPACES: &str = "allow unprivileged user namespaces: on Ubuntu 24.04, set the sysctl \
    kernel.apparmor_restrict_unprivileged_userns to 0; in Docker, pass --security-opt for seccomp=unconfined, \
    apparmor=unconfined and systempaths=unconfined";

/// The sandbox and the languages of this machine.
#[derive(Serialize)]
pub struct Checkup {
    pub schema: u32,
    pub sandbox: SandboxLevel,
    /// The stronger levels that do not work here.
    pub refused: Vec<Refusal>,
    pub kernel: String,
    pub landlock_abi: Option<u32>,
    pub jobs: usize,
    pub warnings: Vec<String>,
    pub languages: Vec<LanguageHealth>,
    pub frameworks: Vec<FrameworkHealth>,
}

/// A sandbox level that does not work here.
#[derive(Serialize)]
pub struct Refusal {
    pub level: SandboxLevel,
    pub reason: String,
    pub remedy: &'static str,
}

impl Checkup {
    pub fn new(engine: &Engine, languages: Vec<LanguageHealth>) -> Self {
        let enforcement = engine.enforcement();
        let refusal = |(level, reason)| Refusal {
            level,
            reason,
            remedy: ALLOW_NAMESPACES,
        };
        Self {
            schema: SCHEMA,
            sandbox: enforcement.level,
            refused: enforcement.refusals.into_iter().map(refusal).collect(),
            kernel: enforcement.kernel,
            landlock_abi: enforcement.landlock_abi,
            jobs: engine.jobs(),
            warnings: enforcement.shortfalls,
            frameworks: engine.examine_frameworks(&languages),
            languages,
        }
    }
}

impl fmt::Display for Checkup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let landlock = match self.landlock_abi {
            Some(abi) => format!(", Landlock {abi}"),
            None if SYSTEM == "Linux" => ", no Landlock".into(),
            None => String::new(),
        };
        writeln!(
            f,
            "Sandbox: {} ({SYSTEM} {}{landlock})",
            console::style(self.sandbox).bold(),
            self.kernel
        )?;
        if self.sandbox == SandboxLevel::None {
            writeln!(
                f,
                "  Programs can do all that you can. Run only code that you trust."
            )?;
        }
        for Refusal {
            level,
            reason,
            remedy,
        } in &self.refused
        {
            writeln!(
                f,
                "  Not {level}: {}\n  For that level, {remedy}.",
                one_line(reason)
            )?;
        }
        self.warnings
            .iter()
            .try_for_each(|warning| writeln!(f, "  Warning: {warning}"))?;
        writeln!(f, "Jobs: {}\n", self.jobs)?;
        let mut table = Table::new(
            ["language", "self-test", "version", "allowance"].map(|title| (title, Align::Left)),
        );
        for language in &self.languages {
            let (word, style) = match language.status {
                Health::Ok => ("passed", Style::new().green()),
                Health::Untested => ("none", Style::new()),
                Health::Absent => ("not installed", Style::new().yellow()),
                Health::Broken => ("failed", Style::new().red().bold()),
            };
            let version =
                console::truncate_str(language.version.as_deref().unwrap_or_default(), 40, "…")
                    .into_owned();
            table.row([
                (&*language.name).into(),
                Cell::styled(word, style),
                version.into(),
                (&*language.allowance).into(),
            ]);
        }
        write!(f, "{table}")?;
        let mut table = Table::new(["unit tests", "state"].map(|title| (title, Align::Left)));
        for framework in &self.frameworks {
            let state = match &framework.remedy {
                _ if framework.status == Health::Ok => {
                    Cell::styled("installed", Style::new().green())
                }
                remedy => Cell::styled(
                    format!("not installed: {}", remedy.as_deref().unwrap_or_default()),
                    Style::new().yellow(),
                ),
            };
            table.row([framework.name.into(), state]);
        }
        if !self.frameworks.is_empty() {
            write!(f, "\n{table}")?;
        }
        for language in &self.languages {
            if let Some(message) = &language.message {
                let (first, said) = message.split_once('\n').unwrap_or((message, ""));
                write!(
                    f,
                    "\n{}\n{}",
                    one_line(first),
                    indented(&printable(said), 4)
                )?;
                language
                    .remedy
                    .iter()
                    .try_for_each(|remedy| writeln!(f, "  To fix it: {}", one_line(remedy)))?;
            }
        }
        Ok(())
    }
}
