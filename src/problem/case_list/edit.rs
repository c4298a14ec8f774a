//! Adds cases and answers to a `cases.toml`. Its comments and its order stay.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::listed::{ANY_EXIT, Data, Expectation, Expectations, ListedCase, NONZERO_EXIT};
use crate::check::value::Outcome;
use crate::files::{self, TomlFile, paths};
use crate::model::{Error, PathContext, Result, text};

/// A longer text goes into a file of its own.
const LONGEST_IN_PLACE: usize = 2000;
/// A longer text of several lines is written in several lines.
const LONGEST_IN_A_LINE: usize = 60;

/// A list of cases with changes that are not yet saved.
#[derive(Default)]
pub struct Editor {
    /// Empty for a list that is not on the disk.
    path: PathBuf,
    document: DocumentMut,
    has_crlf: bool,
    /// The files that the new parts name, by their paths from the list's folder.
    new_files: BTreeMap<String, Vec<u8>>,
}

/// A new value for one thing that a case expects.
pub enum Revision {
    /// `file` is set for one of the files under `writes`.
    Text {
        key: &'static str,
        file: Option<String>,
        bytes: Vec<u8>,
    },
    Outcome(Outcome),
    Exit(i32),
}

impl Editor {
    /// The list at `path`, or an empty one if there is none yet.
    pub fn open(path: &Path) -> Result<Self> {
        let mut editor = Self {
            path: path.to_owned(),
            ..Self::default()
        };
        if path.exists() {
            let parsed = TomlFile::read(path)?.text.parse::<DocumentMut>();
            editor.document = parsed.map_err(|mistake| Error::input(mistake.message()).at(path))?;
            editor.has_crlf = std::fs::read(path).cannot("read", path)?.contains(&b'\r');
        }
        Ok(editor)
    }

    pub fn append(&mut self, name: &str, case: &ListedCase) -> Result<()> {
        let mut table = Table::new();
        table["name"] = string(name).into();
        if !case.args.is_empty() {
            table["args"] = Array::from_iter(case.args.iter().map(|arg| string(arg))).into();
        }
        if !case.stdin.is_nothing() {
            table["stdin"] = self.data(name, "stdin.txt", &case.stdin)?.into();
        }
        if !case.files.is_empty() {
            let mut given = InlineTable::new();
            for (file, data) in &case.files {
                given.insert(file_key(file), self.data(name, file, data)?);
            }
            table["files"] = given.into();
        }
        if let Some(call) = &case.call {
            if !call.setup.is_empty() {
                table["setup"] = string(&call.setup).into();
            }
            table["call"] = string(&call.expression).into();
        }
        for (key, value) in self.expectations(name, &case.expects)? {
            table[key] = value.into();
        }
        set_terms(&mut table, case);
        // A file of only comments keeps them above its first case.
        if self.document.is_empty() {
            let comments = self
                .document
                .trailing()
                .as_str()
                .unwrap_or_default()
                .trim_end()
                .to_owned();
            self.document.set_trailing("");
            let gap = if comments.is_empty() { "" } else { "\n\n" };
            table.decor_mut().set_prefix(comments + gap);
        }
        match self
            .document
            .entry("case")
            .or_insert(ArrayOfTables::new().into())
        {
            Item::ArrayOfTables(cases) => cases.push(table),
            Item::Value(Value::Array(cases)) => cases.push(table.into_inline_table()),
            _ => return Err(self.changed()),
        }
        Ok(())
    }

    /// Gives the case at `position` these expectations. It keeps an exit status that it has.
    pub fn answer(&mut self, position: usize, name: &str, expects: &Expectations) -> Result<()> {
        let (entries, changed) = (self.expectations(name, expects)?, self.changed());
        let case = self
            .document
            .get_mut("case")
            .and_then(|cases| cases.get_mut(position));
        let table: &mut dyn TableLike = case.and_then(Item::as_table_like_mut).ok_or(changed)?;
        for (key, value) in entries {
            if key != "exit" || !table.contains_key(key) {
                table.insert(key, value.into());
            }
        }
        Ok(())
    }

    /// Changes one thing that the case at `position` expects.
    pub fn revise(&mut self, position: usize, name: &str, revision: &Revision) -> Result<()> {
        let (key, file, mut value) = match revision {
            Revision::Text { key, file, bytes } => {
                let place = file
                    .as_ref()
                    .map_or(format!("{key}.txt"), |file| format!("written/{file}"));
                (
                    *key,
                    file.as_ref(),
                    self.data(name, &place, &Data::Bytes(bytes.clone()))?,
                )
            }
            Revision::Outcome(Outcome::Returns(value)) => ("returns", None, value.into()),
            Revision::Outcome(Outcome::Raises(name)) => ("raises", None, name.into()),
            Revision::Exit(status) => ("exit", None, i64::from(*status).into()),
        };
        let changed = self.changed();
        let case = self
            .document
            .get_mut("case")
            .and_then(|cases| cases.get_mut(position));
        let table = case
            .and_then(Item::as_table_like_mut)
            .ok_or(changed.clone())?;
        match key {
            "returns" => table.remove("raises"),
            "raises" => table.remove("returns"),
            _ => None,
        };
        let mut item = table.entry(key).or_insert(Item::None);
        if let Some(file) = file {
            let mut written = item
                .as_table_like_mut()
                .into_iter()
                .flat_map(|table| table.iter_mut());
            item = written
                .find(|(key, _)| paths::inside(key).as_ref() == Some(file))
                .ok_or(changed)?
                .1;
        }
        if let Some(old) = item.as_value() {
            *value.decor_mut() = old.decor().clone();
        }
        *item = value.into();
        Ok(())
    }

    /// The list's text, and the new files that it names.
    pub fn into_parts(self) -> (String, BTreeMap<String, Vec<u8>>) {
        let text = self.document.to_string();
        let text = if self.has_crlf {
            text.replace('\n', "\r\n")
        } else {
            text
        };
        (text, self.new_files)
    }

    /// The list goes last, so that it never names a file that is not there.
    pub fn save(self) -> Result<()> {
        let path = self.path.clone();
        let (text, new_files) = self.into_parts();
        for (name, bytes) in new_files {
            files::replace(&path.with_file_name(name), &bytes)?;
        }
        files::replace(&path, text.as_bytes())
    }

    fn changed(&self) -> Error {
        let error = Error::input("this file changed while its cases were run").at(&self.path);
        error.help("run the same command again")
    }

    fn expectations(
        &mut self,
        case: &str,
        expects: &Expectations,
    ) -> Result<Vec<(&'static str, Value)>> {
        let mut entries = Vec::from_iter(expects.outcome.as_ref().map(|outcome| match outcome {
            Outcome::Returns(value) => ("returns", value.into()),
            Outcome::Raises(name) => ("raises", name.into()),
        }));
        for (key, expectation) in [("stdout", &expects.stdout), ("stderr", &expects.stderr)] {
            if let Some(expectation) = expectation {
                entries.push((
                    key,
                    self.expectation(case, &format!("{key}.txt"), expectation)?,
                ));
            }
        }
        if !expects.writes.is_empty() {
            let mut written = InlineTable::new();
            for (file, expectation) in &expects.writes {
                written.insert(
                    file_key(file),
                    self.expectation(case, &format!("written/{file}"), expectation)?,
                );
            }
            entries.push(("writes", written.into()));
        }
        let status = expects.exit.clone().map(|exit| match exit {
            _ if exit == NONZERO_EXIT => "nonzero".into(),
            _ if exit == ANY_EXIT => "any".into(),
            _ => i64::from(*exit.start()).into(),
        });
        entries.extend(status.map(|status| ("exit", status)));
        Ok(entries)
    }

    fn expectation(&mut self, case: &str, file: &str, expectation: &Expectation) -> Result<Value> {
        let pattern = match expectation {
            Expectation::Equal(data) => return self.data(case, file, data),
            Expectation::Pattern(pattern) => pattern,
        };
        let contains = match &pattern.contains[..] {
            [] => None,
            [one] => Some(string(one)),
            several => Some(several.iter().map(|text| string(text)).collect()),
        };
        let matches = pattern.matches.as_ref().map(|regex| regex.as_str().into());
        let entries = [("contains", contains), ("matches", matches)];
        Ok(entries
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?)))
            .collect())
    }

    /// A short, plain text stands in place. Other data goes to `data/CASE/FILE`.
    fn data(&mut self, case: &str, file: &str, data: &Data) -> Result<Value> {
        let bytes = data.bytes()?;
        let is_plain =
            |text: &&str| text.len() <= LONGEST_IN_PLACE && text::printable(text) == *text;
        if let Some(text) = str::from_utf8(&bytes).ok().filter(is_plain) {
            return Ok(string(text));
        }
        let words = case
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let label: String = Vec::from_iter(words).join("-").chars().take(40).collect();
        let name_with = |number: usize| match number {
            1 => paths::join(paths::join("data", &label).trim_end_matches('/'), file),
            _ => format!("data/{label}-{number}/{file}"),
        };
        let is_free = |name: &String| {
            let is_on_disk = self
                .path
                .parent()
                .is_some_and(|folder| folder.join(name).exists());
            !is_on_disk && !self.new_files.contains_key(name)
        };
        let name = (1..).map(name_with).find(is_free).unwrap_or_default();
        self.new_files.insert(name.clone(), bytes.into_owned());
        Ok([("from", name)].into_iter().collect())
    }
}

/// The key `from` would name a folder to copy.
fn file_key(name: &str) -> &str {
    if name == "from" { "./from" } else { name }
}

fn set_terms(table: &mut Table, case: &ListedCase) {
    match case.weight {
        Some(whole) if whole.fract() == 0.0 => table["weight"] = (whole as i64).into(),
        Some(weight) => table["weight"] = weight.into(),
        None => {}
    }
    if let Some(hint) = &case.hint {
        table["hint"] = string(hint).into();
    }
    let limits = InlineTable::from_iter(case.limits.entries());
    if !limits.is_empty() {
        table["limits"] = limits.into();
    }
}

/// A short text is written in one line, with escapes.
fn string(text: &str) -> Value {
    let in_one_line = serde_json::Value::from(text).to_string().parse().ok();
    in_one_line
        .filter(|_| text.len() <= LONGEST_IN_A_LINE)
        .unwrap_or_else(|| text.into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::problem::case_list::read;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_written_is_read_back_byte_for_byte(
            text in "[a가 \"'\\\\\n\t\r#\u{a0}`]{0,80}",
            bytes in prop::collection::vec(any::<u8>(), 0..9),
        ) {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("cases.toml");
            let case = ListedCase {
                args: vec![text.clone()],
                stdin: Data::Bytes(text.clone().into()),
                files: vec![("a.bin".into(), Data::Bytes(bytes.clone()))],
                ..ListedCase::default()
            };
            let mut editor = Editor::open(&path).unwrap();
            editor.append("one", &case).unwrap();
            editor.save().unwrap();
            let (_, again) = read(&path, folder.path()).unwrap().remove(0);
            prop_assert_eq!(&again.args, &case.args);
            prop_assert_eq!(&*again.stdin.bytes().unwrap(), text.as_bytes());
            prop_assert_eq!(&*again.files[0].1.bytes().unwrap(), &bytes[..]);
        }
    }
}
