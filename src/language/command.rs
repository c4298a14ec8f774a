//! Fills in the placeholders of a language's commands. No shell is involved, so a file's name stays
//! one argument.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::model::{Error, Size};

/// The file that `{program}` names.
pub const PROGRAM: &str = "program";

/// What stands between the entries of `PATH` and of a class path.
pub const PATH_LIST_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

const PLACEHOLDERS: [&str; 13] = [
    "sources",
    "includes",
    "source",
    "main",
    "program",
    "dir",
    "temp",
    "class",
    "classpath",
    "memory_mb",
    "heap_mb",
    "first_heap_mb",
    "stack_kb",
];

/// What the placeholders stand for in one command.
#[derive(Clone, Copy, Default)]
pub struct Values<'a> {
    /// The folder that the sources are in, or that the build was put in.
    pub dir: Option<&'a Path>,
    pub temp: Option<&'a Path>,
    pub sources: &'a [&'a str],
    pub includes: &'a [String],
    pub main: &'a str,
    pub class: &'a str,
    /// The jars and folders in `dir` that hold more classes.
    pub libraries: &'a [String],
    /// The limit that the problem states.
    pub stated_memory: Size,
    /// The same with the language's allowance.
    pub memory: Size,
}

impl Values<'_> {
    fn file(&self, name: &str) -> OsString {
        // `./` keeps a name such as `-o.c` or `@x.java` from being read as an option.
        let is_plain = name.starts_with(char::is_alphanumeric) && name != PROGRAM;
        match self.dir {
            Some(folder) => folder.join(name).into(),
            None if is_plain || Path::new(name).is_absolute() => name.into(),
            None => format!("./{name}").into(),
        }
    }

    /// A runtime needs some of the limit for itself.
    fn heap_mb(&self) -> u64 {
        let memory = self.memory.0 >> 20;
        memory.saturating_sub(64).max(memory / 3).max(4)
    }

    fn get(&self, placeholder: &str) -> Option<OsString> {
        let number = |number: u64| number.to_string().into();
        Some(match placeholder {
            "main" => self.file(self.main),
            "source" | "sources" => self.file(self.sources.first()?),
            "program" => self.file(PROGRAM),
            "dir" => self.dir.unwrap_or(Path::new(".")).into(),
            "temp" => self.temp.map_or_else(PathBuf::new, Path::to_owned).into(),
            "class" => self.class.into(),
            "classpath" => {
                let libraries = self.libraries.iter().map(|name| self.file(name));
                let entries = Vec::from_iter(self.get("dir").into_iter().chain(libraries));
                entries.join(PATH_LIST_SEPARATOR.as_ref())
            }
            "memory_mb" => number((self.memory.0 >> 20).max(1)),
            "heap_mb" => number(self.heap_mb()),
            // A heap that starts small spends its first second growing.
            "first_heap_mb" => number(self.heap_mb().min(256)),
            // The JVM takes no more than 1 GB.
            "stack_kb" => number(self.stated_memory.clamp(Size::mib(16), Size::mib(1024)).0 >> 10),
            _ => return None,
        })
    }

    pub fn fill(&self, word: &str) -> OsString {
        let mut pieces = word.split('{');
        let mut filled = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece
                .split_once('}')
                .and_then(|(name, rest)| Some((self.get(name)?, rest)))
            {
                Some((value, rest)) => filled.extend([value, rest.into()]),
                None => filled.push(format!("{{{piece}")),
            }
        }
        filled
    }
}

/// A command with its placeholders filled in.
pub fn expand(words: &[String], values: &Values) -> Vec<OsString> {
    let one = |word: &String| match word.as_str() {
        "{sources}" => values
            .sources
            .iter()
            .map(|name| values.file(name))
            .collect(),
        "{includes}" => values.includes.iter().map(Into::into).collect(),
        _ => vec![values.fill(word)],
    };
    words.iter().flat_map(one).collect()
}

pub(super) fn mistake(words: &[String]) -> Option<Error> {
    if let [line] = words
        && line.contains(' ')
        && !line.starts_with('/')
    {
        let help = r#"write each argument by itself, as in ["ruby", "{main}"]"#;
        return Some(Error::input(format!("`{line}` is a whole command in one string")).help(help));
    }
    let mut names = words.iter().flat_map(|word| placeholders_in(word));
    let typed = names.find(|name| !PLACEHOLDERS.contains(name))?;
    Some(
        Error::input(format!("there is no placeholder `{{{typed}}}`")).suggest(typed, PLACEHOLDERS),
    )
}

/// The names in braces that look like placeholders. A shell's `${name}` is none.
fn placeholders_in(word: &str) -> impl Iterator<Item = &str> {
    let openings = word
        .match_indices('{')
        .filter(|&(at, _)| !word[..at].ends_with('$'));
    let names = openings.filter_map(|(at, _)| Some(word[at + 1..].split_once('}')?.0));
    names.filter(|name| name.len() > 2 && name.chars().all(|c| c.is_ascii_lowercase() || c == '_'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_is_never_an_option_or_a_placeholder() {
        let words = ["cc", "-o{program}", "{sources}", "{x}"].map(String::from);
        let values = Values {
            sources: &["-fplugin=a.c", "b {main}.c"],
            ..Values::default()
        };
        assert_eq!(
            expand(&words, &values),
            ["cc", "-o./program", "./-fplugin=a.c", "b {main}.c", "{x}"]
        );
    }
}
