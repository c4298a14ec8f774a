//! Reads the command lines with which other tools' tests start a program.

use std::path::Path;

use crate::files::{self, paths};
use crate::model::{Error, Result};
use crate::problem::case_list::{Data, LARGEST_FILE, ListedCase};

/// The programs whose first argument that is no option is the student's program.
const INTERPRETERS: [&str; 10] = [
    "python", "python3", "py", "pypy3", "java", "node", "sh", "bash", "ruby", "perl",
];
/// The script that runs a folder of `.run` files makes this folder first.
pub const OUTPUT_FOLDER: &str = "tests-out";
const OPTIONS_WITH_A_VALUE: [&str; 3] = ["-cp", "-classpath", "--class-path"];

/// A command that only starts a program.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Command {
    pub program: String,
    pub args: Vec<String>,
    /// The file after `<`.
    pub stdin: Option<String>,
}

impl Command {
    /// Reads a line of arguments. `None` if it needs a shell for more than quotes and `<`.
    pub fn of_arguments(line: &str) -> Option<Self> {
        let mut quote = None;
        let mut plain = String::new();
        let mut letters = line.trim().chars();
        while let Some(letter) = letters.next() {
            match (quote, letter) {
                (None | Some('"'), '\\') => {
                    plain.extend([letter].into_iter().chain(letters.next()));
                    continue;
                }
                (None, '|' | '&' | ';' | '>' | '(' | '*') | (None | Some('"'), '$' | '`') => {
                    return None;
                }
                // No argument holds a NUL, so that can stand for the operator.
                (None, '<') => {
                    plain.push_str(" \0 ");
                    continue;
                }
                (None, '"' | '\'') => quote = Some(letter),
                (Some(open), _) if open == letter => quote = None,
                _ => {}
            }
            plain.push(letter);
        }
        let mut args = shlex::split(&plain)?;
        let stdin = match args.iter().position(|word| word == "\0") {
            Some(at) if at + 1 < args.len() => args.drain(at..at + 2).next_back(),
            _ => None,
        };
        let is_plain = !args.iter().any(|word| word.contains('\0'));
        is_plain.then_some(Self {
            program: String::new(),
            args,
            stdin,
        })
    }

    /// Reads a whole command, such as `python3 main.py -n 3`.
    pub fn of_line(line: &str) -> Option<Self> {
        let mut command = Self::of_arguments(line)?;
        let mut words = std::mem::take(&mut command.args).into_iter();
        command.program = words.next().filter(|_| line.trim().lines().count() == 1)?;
        if INTERPRETERS.contains(&&*command.program) {
            command.program = loop {
                match words.next()? {
                    option if option == "-m" || option == "-c" => return None,
                    option if OPTIONS_WITH_A_VALUE.contains(&&*option) => _ = words.next(),
                    option if option.starts_with('-') => {}
                    program => break program,
                }
            };
        } else if !command.program.contains('/') {
            return None;
        }
        command.args = words.collect();
        Some(command)
    }

    /// The case that it starts. An argument that names a file below one of `folders` brings that.
    pub fn into_case(self, folders: &[&Path]) -> Result<ListedCase> {
        let find = |typed: &str| {
            let name = paths::inside(typed)?;
            let path = folders
                .iter()
                .map(|folder| folder.join(&name))
                .find(|path| path.is_file())?;
            Some(files::read_bytes(&path, LARGEST_FILE).map(|bytes| (name, Data::Bytes(bytes))))
        };
        let mut case = ListedCase::default();
        for found in self.args.iter().filter_map(|arg| find(arg)) {
            let (name, data) = found?;
            if !case.files.iter().any(|(other, _)| *other == name) {
                case.files.push((name, data));
            }
        }
        // An argument may name a file to write, in a folder that the tests count on.
        for name in self.args.iter().filter_map(|arg| paths::inside(arg)) {
            let folder = paths::folder(&name);
            let is_there =
                folder == OUTPUT_FOLDER || folders.iter().any(|it| it.join(folder).is_dir());
            let is_given = case
                .files
                .iter()
                .any(|(file, _)| paths::is_within(file, folder));
            if !folder.is_empty() && is_there && !is_given {
                case.files
                    .push((paths::join(folder, ".keep"), Data::default()));
            }
        }
        if let Some(name) = &self.stdin {
            let absent = || Err(Error::input(format!("its input {name} is not there")));
            case.stdin = find(name).unwrap_or_else(absent)?.1;
        }
        Ok(ListedCase {
            args: self.args,
            ..case
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_arguments_after_any_launcher() {
        for line in [
            "./a.out -n 'a > b'",
            "python3 -u main.py -n \"a > b\"",
            "java -cp . Main -n a\\ \\>\\ b",
        ] {
            assert_eq!(
                Command::of_line(line).unwrap().args,
                ["-n", "a > b"],
                "{line}"
            );
        }
        assert_eq!(
            Command::of_line("./a x<in.txt").unwrap().stdin.unwrap(),
            "in.txt"
        );
    }

    #[test]
    fn a_command_that_needs_a_shell_is_not_guessed_at() {
        for line in [
            "./a | sort",
            "./a > out",
            "./a $HOME",
            "./a *.txt",
            "make test",
            "python3 -m pytest",
            "./a <",
            "./a\n./b",
            "",
        ] {
            assert_eq!(Command::of_line(line), None, "{line}");
        }
    }
}
