//! Reads the `[build]` table of `problem.toml`.

use toml::{Spanned, Value};

use super::settings::BuildTable;
use crate::files::{TomlFile, paths};
use crate::language::own_build::OwnBuild;
use crate::model::{Result, text};

pub fn read(toml: &TomlFile, table: &BuildTable) -> Result<OwnBuild> {
    let path = |name: &Spanned<String>| {
        paths::inside(&text::nfc(name.get_ref())).ok_or_else(|| {
            toml.error(name.span(), "this is not a path inside the submission")
                .help("write it from the submission's folder, as in \"wc\" or \"src/wc.c\"")
        })
    };
    Ok(OwnBuild {
        commands: commands(toml, &table.command)?,
        program: path(&table.program)?,
        required: table.required.iter().map(path).collect::<Result<_>>()?,
    })
}

fn commands(toml: &TomlFile, value: &Spanned<Value>) -> Result<Vec<Vec<String>>> {
    let one = || {
        value
            .get_ref()
            .clone()
            .try_into()
            .map(|command| vec![command])
    };
    let commands: Vec<Vec<String>> = one()
        .or_else(|_| value.get_ref().clone().try_into())
        .unwrap_or_default();
    let is_sound = |command: &Vec<String>| {
        let names_program = command
            .first()
            .is_some_and(|first| !first.is_empty() && !first.contains(' '));
        names_program
            && !command
                .iter()
                .any(|word| word == "&&" || word.contains('\0'))
    };
    if commands.is_empty() || !commands.iter().all(is_sound) {
        let help = r#"write ["make", "all"], or for several commands [["cmake", "."], ["make"]]"#;
        let error = toml.error(
            value.span(),
            "a command is a list of words, and no shell reads it",
        );
        return Err(error.help(help));
    }
    Ok(commands)
}
