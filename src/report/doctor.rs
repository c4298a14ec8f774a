//! What `judge doctor` found. The field names are the JSON interface.

use std::fmt;

use console::Style;
use serde::Serialize;

use super::terminal::{Align, Cell, Table, indented, one_line};
use crate::model::SandboxLevel;
use crate::model::text::printable;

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
}

#[derive(Serialize)]
pub struct Refusal {
    pub level: SandboxLevel,
    pub reason: String,
    pub remedy: &'static str,
}

#[derive(Serialize)]
pub struct LanguageHealth {
    pub id: String,
    pub name: String,
    pub status: Health,
    pub version: Option<String>,
    pub allowance: String,
    pub message: Option<String>,
    pub remedy: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// Installed, but it has no self-test.
    Untested,
    Absent,
    Broken,
}

impl fmt::Display for Checkup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let landlock = self.landlock_abi.map_or("no Landlock".into(), |abi| format!("Landlock {abi}"));
        writeln!(f, "Sandbox: {} (Linux {}, {landlock})", console::style(self.sandbox).bold(), self.kernel)?;
        if self.sandbox == SandboxLevel::None {
            writeln!(f, "  Programs can do all that you can. Run only code that you trust.")?;
        }
        for Refusal { level, reason, remedy } in &self.refused {
            writeln!(f, "  Not {level}: {}\n  For that level, {remedy}.", one_line(reason))?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(f, "  Warning: {warning}"))?;
        writeln!(f, "Jobs: {}\n", self.jobs)?;
        let mut table = Table::new(["language", "self-test", "version", "allowance"].map(|title| (title, Align::Left)));
        for language in &self.languages {
            let (word, style) = match language.status {
                Health::Ok => ("passed", Style::new().green()),
                Health::Untested => ("none", Style::new()),
                Health::Absent => ("not installed", Style::new().yellow()),
                Health::Broken => ("failed", Style::new().red().bold()),
            };
            let version = console::truncate_str(language.version.as_deref().unwrap_or_default(), 40, "…").into_owned();
            table.row([
                (&*language.name).into(),
                Cell::styled(word, style),
                version.into(),
                (&*language.allowance).into(),
            ]);
        }
        write!(f, "{table}")?;
        for language in &self.languages {
            if let Some(message) = &language.message {
                let (first, said) = message.split_once('\n').unwrap_or((message, ""));
                write!(f, "\n{}\n{}", one_line(first), indented(&printable(said), 4))?;
                language.remedy.iter().try_for_each(|remedy| writeln!(f, "  To fix it: {}", one_line(remedy)))?;
            }
        }
        Ok(())
    }
}
