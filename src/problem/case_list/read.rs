//! Reads a `cases.toml`, and points at the line of any mistake in it.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use regex::bytes::Regex;
use toml::{Spanned, Table, Value};

use super::call;
use super::format::{CaseListFile, CaseTable, FileTable};
use super::listed::{
    ANY_EXIT, Data, Expectation, Expectations, LARGEST_FILE, ListPlace, ListedCase, NONZERO_EXIT,
};
use crate::check::Pattern;
use crate::files::{self, TomlFile, paths};
use crate::model::{Error, Result, Size, text};
use crate::problem::folder;

const MOST_GIVEN_FILES: usize = 1000;
const LONGEST_ARGS: Size = Size::kib(100);
/// The sandbox keeps no more of standard error than 1 MB.
const LONGEST_STDERR: Size = Size::kib(512);
const LONGEST_FILE_NAME: usize = 255;
const MOST_WEIGHT: f64 = 1e6;

/// The cases in the list at `path`, with their names. The files that it names must lie in `top`.
pub fn read(path: &Path, top: &Path) -> Result<Vec<(String, ListedCase)>> {
    let toml = TomlFile::read(path)?;
    let file: CaseListFile = toml.parse().map_err(|error| match &*error.message {
        "unknown key `time`" | "unknown key `memory`" => {
            error.help(r#"write limits = { time = "5s", memory = "64MB" }"#)
        }
        _ if toml.text.lines().any(|line| line.trim() == "[case]") => {
            error.help("start each case with [[case]], in two pairs of brackets")
        }
        _ => error,
    })?;
    let folder = path.parent().unwrap_or(top);
    let reader = Reader {
        toml: &toml,
        top,
        folder: files::name_of(folder.strip_prefix(top).unwrap_or(Path::new(""))),
    };
    let (mut cases, mut names) = (Vec::new(), HashSet::new());
    let (mut line, mut counted) = (1, 0);
    for (position, table) in file.case.iter().enumerate() {
        let start = table.span().start;
        line += toml
            .text
            .get(counted..start)
            .unwrap_or_default()
            .matches('\n')
            .count();
        counted = start;
        let typed = table.get_ref().name.as_ref();
        let name = typed.map_or(Ok((position + 1).to_string()), |name| reader.name(name))?;
        if !names.insert(name.clone()) {
            let span = typed.map_or(start..start, Spanned::span);
            let error = toml.error(span, format!("there is another case called `{name}`"));
            return Err(error.help("give each case a name of its own"));
        }
        let place = ListPlace {
            file: path.to_owned(),
            line,
            position,
        };
        cases.push((name, reader.case(table.get_ref(), place)?));
    }
    Ok(cases)
}

/// The `{ from = "…" }` that stands in a table of files in place of a name.
fn whole_folder(table: &Option<FileTable>) -> Option<Spanned<Value>> {
    let value = table
        .as_ref()?
        .get("from")
        .filter(|it| it.get_ref().is_str())?;
    let alone = Table::from_iter([("from".into(), value.get_ref().clone())]);
    Some(Spanned::new(value.span(), alone.into()))
}

struct Reader<'a> {
    toml: &'a TomlFile,
    top: &'a Path,
    /// The list's own folder, from `top`.
    folder: String,
}

impl Reader<'_> {
    fn error(&self, span: Range<usize>, message: impl Into<String>, help: &str) -> Error {
        self.toml.error(span, message).help(help)
    }

    fn name(&self, typed: &Spanned<String>) -> Result<String> {
        let name = text::nfc(typed.get_ref().trim());
        if name.is_empty() || name.contains(|c: char| c == '/' || c.is_control()) {
            let message = "a case's name is one line, with no `/` in it";
            return Err(self.error(typed.span(), message, "to make a group, use a folder"));
        }
        Ok(name)
    }

    fn case(&self, table: &CaseTable, place: ListPlace) -> Result<ListedCase> {
        let expectation = |value: &Option<Spanned<Value>>| {
            value
                .as_ref()
                .map(|value| self.expectation(value))
                .transpose()
        };
        if let Some(value) = whole_folder(&table.writes) {
            let help = r#"name each one, as in writes = { "out.txt" = { from = "data/out.txt" } }"#;
            return Err(self.error(value.span(), "`writes` cannot take a whole folder", help));
        }
        let expects = Expectations {
            stdout: expectation(&table.stdout)?,
            stderr: expectation(&table.stderr)?,
            writes: self.by_name(&table.writes, Vec::new(), |name, value| {
                Ok(vec![(name, self.expectation(value)?)])
            })?,
            outcome: call::outcome(self.toml, table)?,
            exit: table
                .exit
                .as_ref()
                .map(|value| self.exit(value))
                .transpose()?,
        };
        if let (Some(Expectation::Equal(data)), Some(value)) = (&expects.stderr, &table.stderr)
            && data.bytes()?.len() as u64 > LONGEST_STDERR.0
        {
            let message = format!("standard error is compared only up to {LONGEST_STDERR}");
            return Err(self.error(value.span(), message, "use `contains`"));
        }
        Ok(ListedCase {
            args: table
                .args
                .as_ref()
                .map_or(Ok(Vec::new()), |value| self.args(value))?,
            stdin: table
                .stdin
                .as_ref()
                .map_or(Ok(Data::default()), |value| self.data(value))?,
            files: self.by_name(
                &table.files,
                self.folder_given(&table.files)?,
                |name, value| self.given(name, value),
            )?,
            call: call::call(self.toml, table)?,
            expects,
            limits: table.limits.unwrap_or_default(),
            weight: table
                .weight
                .as_ref()
                .map(|weight| self.weight(weight))
                .transpose()?,
            hint: table.hint.clone().filter(|hint| !hint.trim().is_empty()),
            place,
        })
    }

    fn args(&self, value: &Spanned<Value>) -> Result<Vec<String>> {
        let Ok::<Vec<String>, _>(args) = value.get_ref().clone().try_into() else {
            let help = r#"write each one by itself and in quotes, as in args = ["-n", "3"]"#;
            return Err(self.error(value.span(), "the arguments are a list of texts", help));
        };
        let length: usize = args.iter().map(|arg| arg.len() + 9).sum();
        if length as u64 > LONGEST_ARGS.0 || args.iter().any(|arg| arg.contains('\0')) {
            let message = format!("arguments hold no NUL, and at most {LONGEST_ARGS} in all");
            return Err(self.error(value.span(), message, "give such data as a file"));
        }
        Ok(args)
    }

    fn weight(&self, weight: &Spanned<f64>) -> Result<f64> {
        match *weight.get_ref() {
            weight @ 0.0..=MOST_WEIGHT => Ok(weight),
            _ => {
                let message = format!("a weight is from 0 to {MOST_WEIGHT}");
                Err(self.error(
                    weight.span(),
                    message,
                    "a case without one has the weight 1",
                ))
            }
        }
    }

    fn exit(&self, value: &Spanned<Value>) -> Result<RangeInclusive<i32>> {
        match value.get_ref() {
            &Value::Integer(status @ 0..=255) => Ok(status as i32..=status as i32),
            Value::String(word) if word == "nonzero" => Ok(NONZERO_EXIT),
            Value::String(word) if word == "any" => Ok(ANY_EXIT),
            _ => {
                let help = r#"write a number from 0 to 255 without quotes, or "nonzero" or "any""#;
                Err(self.error(value.span(), "this is no exit status", help))
            }
        }
    }

    /// Reads a table whose keys are the names of files in the program's folder, and adds them to
    /// `all`. The key `from` is no name.
    fn by_name<T>(
        &self,
        table: &Option<FileTable>,
        mut all: Vec<(String, T)>,
        read: impl Fn(String, &Spanned<Value>) -> Result<Vec<(String, T)>>,
    ) -> Result<Vec<(String, T)>> {
        let mut entries: Vec<_> = table.iter().flatten().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        for (key, value) in entries {
            if key.get_ref() == "from" && value.get_ref().is_str() {
                continue;
            }
            let is_short =
                |name: &String| name.split('/').all(|part| part.len() <= LONGEST_FILE_NAME);
            let Some(name) = paths::inside(key.get_ref()).filter(is_short) else {
                let help = r#"write it from there, as in "a.txt" or "data/a.txt""#;
                return Err(self.error(
                    key.span(),
                    "this is no name in the program's folder",
                    help,
                ));
            };
            let overlaps = |(other, _): &(String, T)| {
                paths::is_within(other, &name) || paths::is_within(&name, other)
            };
            if all.iter().any(overlaps) {
                let message = format!("`{name}` is named twice, or as both a file and a folder");
                return Err(self.error(key.span(), message, "remove one of the two"));
            }
            // TOML reads `a.txt = "…"` as a table `a` with a key `txt`.
            if let Value::Table(inner) = value.get_ref()
                && let Some(dotted) = inner.keys().map(|end| format!("{name}.{end}")).next()
                && self.toml.text[key.span().start..].starts_with(&dotted)
            {
                let help = format!("write \"{dotted}\"");
                return Err(self.error(key.span(), "a file's name with a dot needs quotes", &help));
            }
            all.extend(read(name, value)?);
            if all.len() > MOST_GIVEN_FILES {
                let message = format!("a case has at most {MOST_GIVEN_FILES} files");
                return Err(self.error(key.span(), message, "split it into several cases"));
            }
        }
        Ok(all)
    }

    /// The files that `files = { from = "FOLDER" }` gives.
    fn folder_given(&self, table: &Option<FileTable>) -> Result<Vec<(String, Data)>> {
        let Some(value) = whole_folder(table) else {
            return Ok(Vec::new());
        };
        if !self.source(&value)?.is_some_and(|(_, path)| path.is_dir()) {
            let help =
                r#"give one file its name, as in files = { "a.txt" = { from = "data/a.txt" } }"#;
            return Err(self.error(value.span(), "this is not a folder", help));
        }
        let given = self.given(String::new(), &value)?;
        if given.len() > MOST_GIVEN_FILES {
            let message = format!("a case has at most {MOST_GIVEN_FILES} files");
            return Err(self.error(value.span(), message, "split it into several cases"));
        }
        Ok(given)
    }

    /// One file, or all files of a folder.
    fn given(&self, name: String, value: &Spanned<Value>) -> Result<Vec<(String, Data)>> {
        let Some((from, path)) = self.source(value)?.filter(|(_, path)| path.is_dir()) else {
            return Ok(vec![(name, self.data(value)?)]);
        };
        let below = |file: folder::NamedPath| {
            let data = self.file(paths::join(&from, &file.name), file.path, value.span())?;
            Ok((paths::join(&name, &file.name), data))
        };
        folder::files_below(&path, &[])?
            .into_iter()
            .map(below)
            .collect()
    }

    fn data(&self, value: &Spanned<Value>) -> Result<Data> {
        match (value.get_ref(), self.source(value)?) {
            (Value::String(text), _) => Ok(Data::Bytes(text.clone().into())),
            (_, Some((name, path))) => self.file(name, path, value.span()),
            _ => {
                let help = r#"put it in quotes, or name its file as in { from = "data/1.txt" }"#;
                Err(self.error(value.span(), "this must be a text", help))
            }
        }
    }

    fn file(&self, name: String, path: PathBuf, span: Range<usize>) -> Result<Data> {
        match path.metadata().ok().filter(|file| file.is_file()) {
            Some(file) if file.len() <= LARGEST_FILE.0 => Ok(Data::File { name, path }),
            Some(_) => {
                let message = format!("`{name}` is larger than {LARGEST_FILE}");
                Err(self.error(span, message, "a larger input can be a .in file"))
            }
            None => Err(self.error(span, format!("`{name}` is not a file"), "name a file in it")),
        }
    }

    /// What `{ from = … }` names, as it is written and where it is.
    fn source(&self, value: &Spanned<Value>) -> Result<Option<(String, PathBuf)>> {
        let table = value.get_ref().as_table().filter(|table| table.len() == 1);
        let Some(typed) = table.and_then(|table| table.get("from")?.as_str()) else {
            return Ok(None);
        };
        let typed = text::nfc(&typed.replace('\\', "/"));
        let Some(below_top) =
            paths::inside(&paths::join(&self.folder, &typed)).filter(|_| !typed.starts_with('/'))
        else {
            let help = "copy it there, so that the problem can be moved and handed out";
            return Err(self.error(value.span(), "this lies outside the problem's folder", help));
        };
        let path = self.top.join(&below_top);
        if path.exists() {
            return Ok(Some((typed, path)));
        }
        // macOS and Korean Windows may have spelled its name in another way.
        let present = folder::files_below(self.top, &[])?;
        if let Some(file) = present.iter().find(|file| file.name == below_top) {
            return Ok(Some((typed, file.path.clone())));
        }
        let names = present
            .iter()
            .filter_map(|file| paths::below(&file.name, &self.folder));
        let help = match text::nearest(&typed, names) {
            Some(name) => format!("did you mean `{name}`?"),
            None => "the path starts from the folder of this cases.toml".into(),
        };
        Err(self.error(value.span(), format!("there is no file `{typed}`"), &help))
    }

    fn expectation(&self, value: &Spanned<Value>) -> Result<Expectation> {
        match value.get_ref() {
            Value::Table(table) if !table.contains_key("from") => {
                self.pattern(table, value.span()).map(Expectation::Pattern)
            }
            Value::Table(table) if table.len() > 1 => {
                let help = "keep either `from`, or `contains` and `matches`";
                Err(self.error(value.span(), "`from` stands alone", help))
            }
            _ => self.data(value).map(Expectation::Equal),
        }
    }

    fn pattern(&self, table: &Table, span: Range<usize>) -> Result<Pattern> {
        let mut pattern = Pattern::default();
        for (key, value) in table {
            match (key.as_str(), value) {
                ("contains", Value::String(text)) => pattern.contains = vec![text.clone()],
                ("contains", list) if let Ok(texts) = list.clone().try_into() => {
                    pattern.contains = texts
                }
                ("matches", Value::String(text)) => {
                    pattern.matches = Some(self.regex(text, span.clone())?)
                }
                ("contains" | "matches", _) => {
                    return Err(self.error(
                        span,
                        format!("`{key}` takes a text"),
                        "put it in quotes",
                    ));
                }
                _ => {
                    let error = self.toml.error(span, format!("unknown key `{key}`"));
                    return Err(error.suggest(key, ["contains", "matches", "from"]));
                }
            }
        }
        if pattern.matches.is_none() && pattern.contains.iter().all(String::is_empty) {
            let help = "say what it must contain or match, or remove the key";
            return Err(self.error(span, "every output would pass this", help));
        }
        Ok(pattern)
    }

    fn regex(&self, text: &str, span: Range<usize>) -> Result<Regex> {
        Regex::new(text).map_err(|mistake| {
            let mistake = mistake.to_string();
            let cause = mistake.rsplit("error: ").next().unwrap_or_default();
            let help = r"write it in single quotes, with \ before a sign that stands for itself";
            self.error(
                span,
                format!("this is not a regular expression: {cause}"),
                help,
            )
        })
    }
}
