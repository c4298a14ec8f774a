//! `generated.toml`: cases that are kept as the commands that make them.
//!
//! The list holds a checksum of each input and answer, so a case is either what was recorded or
//! an error.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike, value};

use super::case_list::ListPlace;
use crate::files::{self, TomlFile, paths};
use crate::model::{Error, Result, text};
use crate::spec::{Scale, Shape};

/// The name of the file, in any folder of secret cases.
pub const FILE_NAME: &str = "generated.toml";
const HEADING: &str = "# The judge makes these cases when it needs them. `judge reanswer` records their checksums anew.\n\n";

/// Cases that the judge makes when it needs them.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "generated.toml")]
pub struct GeneratedFile {
    #[serde(default)]
    #[schemars(with = "Vec<CaseTable>")]
    case: Vec<Spanned<CaseTable>>,
}

/// One case, as the options of `judge gen` that make its input.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CaseTable {
    /// What results call it.
    name: String,
    /// Fixes every random choice.
    seed: u64,
    /// How large the input is. Default: chosen by the seed.
    size: Option<Scale>,
    /// The form of its tree or graph.
    shape: Option<Shape>,
    /// More constraints, such as "N = 1000" or "K=max".
    #[serde(default)]
    set: Vec<String>,
    /// Arguments for the generator program, which follow the seed.
    #[serde(default)]
    args: Vec<String>,
    /// The checksum of the input. `judge verify --fix` records it.
    #[schemars(with = "Option<String>")]
    input: Option<Spanned<String>>,
    /// The checksum of the answer.
    #[schemars(with = "Option<String>")]
    answer: Option<Spanned<String>>,
}

/// What makes one input.
#[derive(Clone, Debug, Default, Serialize)]
pub struct InputRecipe {
    pub seed: u64,
    pub size: Option<Scale>,
    pub shape: Option<Shape>,
    pub pins: Vec<String>,
    pub args: Vec<String>,
}

/// The hashes of a case's two files. An interactive case may have no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Checksums {
    pub input: blake3::Hash,
    pub answer: Option<blake3::Hash>,
}

/// A case whose files exist only once they have been made.
#[derive(Clone, Debug)]
pub struct GeneratedCase {
    /// Its full name, such as `secret/large/1`.
    pub name: String,
    pub recipe: InputRecipe,
    /// `None` until they are recorded.
    pub checksums: Option<Checksums>,
    pub place: ListPlace,
}

impl InputRecipe {
    /// Whether only a spec can follow it.
    pub fn needs_spec(&self) -> bool {
        !self.pins.is_empty() || self.size.is_some() || self.shape.is_some()
    }
}

impl GeneratedCase {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message)
            .at(&self.place.file)
            .line(self.place.line)
    }
}

/// The cases of the list at `path`, which lies in the folder of cases `group`.
pub fn read(path: &Path, group: &str) -> Result<Vec<GeneratedCase>> {
    let toml = TomlFile::read(path)?;
    let file: GeneratedFile = toml.parse()?;
    let checksum = |written: Option<Spanned<String>>| {
        let parse = |written: Spanned<String>| {
            blake3::Hash::from_hex(written.get_ref()).map_err(|_| {
                toml.error(written.span(), "this is no checksum")
                    .help("remove this line, and run `judge reanswer`")
            })
        };
        written.map(parse).transpose()
    };
    let mut cases = Vec::new();
    for (position, table) in file.case.into_iter().enumerate() {
        let start = table.span().start;
        let refuse = |message: &str, help: &str| Err(toml.error(start..start, message).help(help));
        let table = table.into_inner();
        let name = text::nfc(table.name.trim());
        if paths::is_within(group, "sample") {
            return refuse(
                "a sample cannot be made on demand",
                "store it as files, with `judge gen --save --group sample`",
            );
        } else if name.is_empty()
            || name.starts_with('.')
            || name.contains(|c: char| "/\\".contains(c) || c.is_control())
        {
            return refuse(
                "this case's name could not be a file's",
                "to make a group, use a folder",
            );
        }
        let answer = checksum(table.answer)?;
        cases.push(GeneratedCase {
            name: paths::join(group, &name),
            checksums: checksum(table.input)?.map(|input| Checksums { input, answer }),
            recipe: InputRecipe {
                seed: table.seed,
                size: table.size,
                shape: table.shape,
                pins: table.set,
                args: table.args,
            },
            place: ListPlace {
                file: path.to_owned(),
                line: toml.text[..start].matches('\n').count() + 1,
                position,
            },
        });
    }
    Ok(cases)
}

/// Writes the cases' checksums into their lists, and appends a case that its list lacks. Comments
/// stay. Returns the lists.
pub fn record(cases: &[GeneratedCase]) -> Result<Vec<PathBuf>> {
    let mut by_list: BTreeMap<&PathBuf, Vec<&GeneratedCase>> = BTreeMap::new();
    for case in cases {
        by_list.entry(&case.place.file).or_default().push(case);
    }
    for (&path, cases) in &by_list {
        let text = if path.exists() {
            TomlFile::read(path)?.text
        } else {
            String::new()
        };
        let mut document: DocumentMut = text
            .parse()
            .map_err(|mistake: toml_edit::TomlError| Error::input(mistake.message()).at(path))?;
        for case in cases {
            let table = table_of(&mut document, case)?;
            let sums = [
                ("input", case.checksums.map(|it| it.input)),
                ("answer", case.checksums.and_then(|it| it.answer)),
            ];
            for (key, sum) in sums {
                match sum {
                    Some(sum) => table.insert(key, value(sum.to_string())),
                    None => table.remove(key),
                };
            }
        }
        let heading = if text.is_empty() { HEADING } else { "" };
        files::replace(path, format!("{heading}{document}").as_bytes())?;
    }
    Ok(by_list.into_keys().cloned().collect())
}

fn table_of<'a>(
    document: &'a mut DocumentMut,
    case: &GeneratedCase,
) -> Result<&'a mut dyn TableLike> {
    let name = paths::base_name(&case.name);
    let list = document
        .entry("case")
        .or_insert(ArrayOfTables::new().into());
    let names: Vec<String> = (0..)
        .map_while(|at| list.get(at)?.get("name")?.as_str())
        .map(|name| text::nfc(name.trim()))
        .collect();
    let position = names.iter().position(|other| other == name);
    match &mut *list {
        _ if position.is_some() => {}
        Item::ArrayOfTables(cases) => cases.push(new_table(name, case)?),
        Item::Value(toml_edit::Value::Array(cases)) => {
            cases.push(new_table(name, case)?.into_inline_table())
        }
        _ => {}
    }
    let table = list
        .get_mut(position.unwrap_or(names.len()))
        .and_then(Item::as_table_like_mut);
    table.ok_or_else(|| {
        case.error("this file changed while its cases were made")
            .help("run the same command again")
    })
}

fn new_table(name: &str, case: &GeneratedCase) -> Result<Table> {
    let recipe = &case.recipe;
    let seed = i64::try_from(recipe.seed).map_err(|_| {
        Error::input("this seed is too large to be stored").help("choose one below 2^63")
    })?;
    let mut table = Table::new();
    table["name"] = value(name);
    table["seed"] = value(seed);
    let words = [
        ("size", recipe.size.map(|it| it.to_string())),
        ("shape", recipe.shape.map(|it| it.to_string())),
    ];
    table.extend(
        words
            .into_iter()
            .filter_map(|(key, word)| Some((key, value(word?)))),
    );
    for (key, texts) in [("set", &recipe.pins), ("args", &recipe.args)] {
        if !texts.is_empty() {
            table[key] = value(Array::from_iter(texts));
        }
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn what_is_recorded_is_read_back(seed in 0..i64::MAX as u64, words in prop::collection::vec("[a가 \"'\\\\\n#=]{0,9}", 0..3)) {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(FILE_NAME);
            let case = |name: &str, content: &[u8]| GeneratedCase {
                name: format!("secret/{name}"),
                recipe: InputRecipe { seed, size: Some(Scale::Max), shape: Some(Shape::ReversedPath), pins: words.clone(), args: words.clone() },
                checksums: Some(Checksums { input: blake3::hash(content), answer: None }),
                place: ListPlace { file: path.clone(), ..ListPlace::default() },
            };
            record(&[case("a", b"old"), case("b", b"b")]).unwrap();
            record(&[case("a", b"new")]).unwrap();
            let facts = |case: &GeneratedCase| format!("{:?}", (&case.name, &case.recipe, case.checksums));
            let again: Vec<String> = read(&path, "secret").unwrap().iter().map(facts).collect();
            prop_assert_eq!(again, [facts(&case("a", b"new")), facts(&case("b", b"b"))]);
        }
    }
}
