//! Reads the keys of a case that calls a function: `setup`, `call`, `returns` and `raises`.

use toml::{Spanned, Value};

use super::format::CaseTable;
use super::listed::CallText;
use crate::check::value::{self, Outcome};
use crate::files::TomlFile;
use crate::model::Result;

pub fn call(toml: &TomlFile, table: &CaseTable) -> Result<Option<CallText>> {
    let Some(call) = &table.call else {
        let spans = [
            table.setup.as_ref().map(Spanned::span),
            table.returns.as_ref().map(Spanned::span),
            table.raises.as_ref().map(Spanned::span),
        ];
        return match spans.into_iter().flatten().next() {
            Some(span) => Err(toml
                .error(span, "this case has no `call`")
                .help(r#"add one, as in call = "square(3)""#)),
            None => Ok(None),
        };
    };
    if let Some(other) = table.args.as_ref().or(table.exit.as_ref()) {
        let error = toml.error(other.span(), "a call has neither `args` nor `exit`");
        return Err(
            error.help("write its arguments in `call`, and its result in `returns` or `raises`")
        );
    }
    let expression = call.get_ref().trim().trim_end_matches(';').trim_end();
    if expression.is_empty() {
        return Err(toml
            .error(call.span(), "this call is empty")
            .help(r#"write an expression, as in call = "square(3)""#));
    }
    Ok(Some(CallText {
        setup: table
            .setup
            .as_ref()
            .map(|setup| dedented(setup.get_ref()))
            .unwrap_or_default(),
        expression: expression.to_owned(),
    }))
}

pub fn outcome(toml: &TomlFile, table: &CaseTable) -> Result<Option<Outcome>> {
    match (&table.returns, &table.raises) {
        (None, None) => Ok(None),
        (Some(_), Some(raises)) => Err(toml
            .error(raises.span(), "a call either returns or raises")
            .help("keep one of the two keys")),
        (Some(returns), None) => {
            let text = match returns.get_ref() {
                Value::String(text) => text.trim().to_owned(),
                plain => plain.to_string(),
            };
            value::parse(&text).map_err(|why| {
                let help = r#"write it as the language would, as in returns = "[1, 2]", or returns = '"a text"'"#;
                toml.error(returns.span(), format!("this is not a value: {why}")).help(help)
            })?;
            Ok(Some(Outcome::Returns(text)))
        }
        (None, Some(raises)) => {
            let name = raises.get_ref().trim();
            if name.is_empty()
                || !name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_.:$".contains(c))
            {
                let error = toml.error(raises.span(), "this is not the name of an exception");
                return Err(error.help(r#"write only its class, as in raises = "IndexError""#));
            }
            Ok(Some(Outcome::Raises(name.into())))
        }
    }
}

/// A text of several lines is often indented with the table, which Python would refuse.
fn dedented(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = text.lines().filter(|line| !line.trim().is_empty());
    let least = filled.map(indent).min().unwrap_or(0);
    let lines: Vec<&str> = text
        .lines()
        .map(|line| &line[least.min(indent(line))..])
        .collect();
    lines.join("\n").trim_end().to_owned()
}
