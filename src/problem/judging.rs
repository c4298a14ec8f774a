//! Reads the `[checker]`, `[interactor]` and `[run]` tables of `problem.toml`.

use std::ffi::OsString;

use toml::Spanned;

use super::case::{CaseSettings, InputMode};
use super::settings::{CheckerKind, CheckerTable, InteractorTable, ProblemFile, Prompts};
use super::tool::{Checker, Tool};
use crate::check::{Comparison, Points, Protocol, TokenRules, Tolerance, Written};
use crate::files::TomlFile;
use crate::model::Result;

/// How a problem drives a submission, and how it decides whether the result is right.
pub struct Judging {
    pub checker: Checker,
    pub interactor: Option<Tool>,
    pub settings: CaseSettings,
}

/// Finds the program that a key names.
type FindTool<'a> = dyn Fn(&Spanned<String>, Protocol) -> Result<Tool> + 'a;

pub fn read(toml: &TomlFile, file: &ProblemFile, find_tool: &FindTool) -> Result<Judging> {
    let (reader, no_table) = (Reader { toml, find_tool }, CheckerTable::default());
    let table = file.checker.as_ref().unwrap_or(&no_table);
    let mut judging = reader.checker(table)?;
    if let Some(interactor) = &file.interactor {
        reader.add_interactor(&mut judging, interactor)?;
    }
    judging.settings.input_mode = reader.input_mode(file, &judging)?;
    Ok(judging)
}

struct Reader<'a> {
    toml: &'a TomlFile,
    find_tool: &'a FindTool<'a>,
}

impl Reader<'_> {
    fn checker(&self, table: &CheckerTable) -> Result<Judging> {
        let kind = table
            .kind
            .as_ref()
            .map(|kind| *kind.get_ref())
            .unwrap_or_default();
        self.refuse_unused_keys(table, kind)?;
        let args = table.args.as_ref().map_or(&[][..], |args| args.get_ref());
        let mut settings = CaseSettings {
            checker_limits: table.limits.unwrap_or_default(),
            ..CaseSettings::default()
        };
        let Some(program) = &table.program else {
            settings.comparison = self.comparison(table, kind, args)?;
            return Ok(Judging {
                checker: Checker::Builtin,
                interactor: None,
                settings,
            });
        };
        let protocol = if kind == CheckerKind::Kattis {
            Protocol::Kattis
        } else {
            Protocol::Testlib
        };
        let (tool, args) = (
            (self.find_tool)(program, protocol)?,
            args.iter().map(OsString::from).collect(),
        );
        settings.points = self
            .number(&table.full_points, f64::MIN_POSITIVE)?
            .map(Points::OutOf)
            .unwrap_or_default();
        if table
            .interactive
            .as_ref()
            .is_some_and(|flag| *flag.get_ref())
        {
            settings.interactor_args = args;
            settings.written = table.written.as_ref().map(|written| *written.get_ref());
            return Ok(Judging {
                checker: Checker::Builtin,
                interactor: Some(tool),
                settings,
            });
        }
        settings.checker_args = args;
        Ok(Judging {
            checker: Checker::Program(tool),
            interactor: None,
            settings,
        })
    }

    fn input_mode(&self, file: &ProblemFile, judging: &Judging) -> Result<InputMode> {
        let prompts = file
            .checker
            .as_ref()
            .and_then(|table| table.prompts.as_ref());
        let prompts = prompts.filter(|prompts| *prompts.get_ref() == Prompts::Ignore);
        let terminal = file.run.as_ref().and_then(|table| table.terminal.as_ref());
        let (mode, span) = match (prompts, terminal.filter(|flag| *flag.get_ref())) {
            (None, None) => return Ok(InputMode::AtOnce),
            (Some(prompts), None) => (InputMode::Prompted, prompts.span()),
            (None, Some(terminal)) => (InputMode::Terminal, terminal.span()),
            (Some(prompts), Some(_)) => {
                let error = self
                    .toml
                    .error(prompts.span(), "a terminal's screen holds the prompts");
                return Err(error.help("remove this key, or `terminal = true` under [run]"));
            }
        };
        if judging.interactor.is_some() {
            let error = self
                .toml
                .error(span, "an interactor gives this problem's input");
            return Err(error.help("remove this key"));
        }
        Ok(mode)
    }

    /// Adds a testlib interactor, whose output file the checker then rules on.
    fn add_interactor(&self, judging: &mut Judging, table: &InteractorTable) -> Result<()> {
        if judging.interactor.is_some() {
            let error = self.toml.error(
                table.program.span(),
                "[checker] names an interactor already",
            );
            return Err(
                error.help("remove `interactive = true` there, so that its program is the checker")
            );
        }
        judging.interactor = Some((self.find_tool)(&table.program, Protocol::Testlib)?);
        judging.settings.interactor_args =
            table.args.iter().flatten().map(OsString::from).collect();
        judging.settings.written = Some(Written::Compare);
        Ok(())
    }

    fn comparison(
        &self,
        table: &CheckerTable,
        kind: CheckerKind,
        args: &[String],
    ) -> Result<Comparison> {
        let either = self.number(&table.tolerance, 0.0)?;
        let tolerance = Tolerance {
            absolute: self.number(&table.absolute_tolerance, 0.0)?.or(either),
            relative: self.number(&table.relative_tolerance, 0.0)?.or(either),
        };
        Ok(match kind {
            CheckerKind::Numbers => Comparison::Numbers(tolerance),
            CheckerKind::Tokens => Comparison::Tokens(TokenRules {
                tolerance,
                ignore_case: table
                    .ignore_case
                    .as_ref()
                    .is_some_and(|flag| *flag.get_ref()),
            }),
            CheckerKind::Lines => Comparison::Lines,
            CheckerKind::Exact => Comparison::Exact,
            CheckerKind::Kattis => Comparison::kattis(args).map_err(|mistake| {
                self.toml
                    .error(table.args.as_ref().map_or(0..0, Spanned::span), mistake)
            })?,
            CheckerKind::Testlib => {
                let span = table.kind.as_ref().map_or(0..0, Spanned::span);
                return Err(self
                    .toml
                    .error(span, "this kind needs a program")
                    .help("add program = \"checker.cpp\""));
            }
        })
    }

    /// A key that would have no effect shows that its author expects other grades than would be
    /// given.
    fn refuse_unused_keys(&self, table: &CheckerTable, kind: CheckerKind) -> Result<()> {
        let for_tokens = (kind == CheckerKind::Tokens, "kind = \"tokens\"");
        let for_numbers = (
            matches!(kind, CheckerKind::Tokens | CheckerKind::Numbers),
            "kind = \"tokens\" or kind = \"numbers\"",
        );
        let for_protocols = (
            matches!(kind, CheckerKind::Testlib | CheckerKind::Kattis),
            "kind = \"testlib\" or kind = \"kattis\"",
        );
        let for_programs = (table.program.is_some(), "a `program`");
        let is_interactive = table
            .interactive
            .as_ref()
            .is_some_and(|flag| *flag.get_ref());
        let for_interactors = (
            is_interactive && kind == CheckerKind::Testlib,
            "an interactive testlib program",
        );
        let keys = [
            (
                "written",
                table.written.as_ref().map(Spanned::span),
                for_interactors,
            ),
            (
                "program",
                table.program.as_ref().map(Spanned::span),
                for_protocols,
            ),
            (
                "args",
                table.args.as_ref().map(Spanned::span),
                for_protocols,
            ),
            (
                "tolerance",
                table.tolerance.as_ref().map(Spanned::span),
                for_numbers,
            ),
            (
                "absolute_tolerance",
                table.absolute_tolerance.as_ref().map(Spanned::span),
                for_numbers,
            ),
            (
                "relative_tolerance",
                table.relative_tolerance.as_ref().map(Spanned::span),
                for_numbers,
            ),
            (
                "ignore_case",
                table.ignore_case.as_ref().map(Spanned::span),
                for_tokens,
            ),
            (
                "interactive",
                table
                    .interactive
                    .as_ref()
                    .filter(|flag| *flag.get_ref())
                    .map(Spanned::span),
                for_programs,
            ),
            (
                "full_points",
                table.full_points.as_ref().map(Spanned::span),
                for_programs,
            ),
        ];
        for (key, span, (is_used, need)) in keys {
            if let Some(span) = span.filter(|_| !is_used) {
                return Err(self
                    .toml
                    .error(span, format!("`{key}` needs {need}"))
                    .help("add that, or remove this key"));
            }
        }
        Ok(())
    }

    fn number(&self, value: &Option<Spanned<f64>>, least: f64) -> Result<Option<f64>> {
        match value {
            Some(value) if !(least..f64::INFINITY).contains(value.get_ref()) => Err(self
                .toml
                .error(value.span(), "this must be a positive number")),
            _ => Ok(value.as_ref().map(|value| *value.get_ref())),
        }
    }
}
