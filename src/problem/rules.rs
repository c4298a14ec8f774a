//! `[[rules]]` and `[[rubric]]`, in a problem or in an assignment.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use toml::Spanned;

use crate::files::{TomlFile, paths};
use crate::language::linter::{self, Linter};
use crate::language::usage::Feature;
use crate::language::{Language, ProvidedFile};
use crate::model::{Cost, Result, RubricItem, text};

/// A demand on how a program is written. It costs its points once, however often it is broken.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleTable {
    /// What the student reads, such as "write your own queue".
    #[schemars(with = "String")]
    name: Spanned<String>,
    /// Types, functions, methods, modules or keywords that must not be used, or `loop` or
    /// `recursion`.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    forbid: Vec<Spanned<String>>,
    /// Names as for `forbid`, each of which must be used if the submission's language has it.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    require: Vec<Spanned<String>>,
    check: Option<Check>,
    /// A linter, which must exit with 0. {sources} stands for the student's files.
    #[schemars(with = "Option<Vec<String>>")]
    command: Option<Spanned<Vec<String>>>,
    /// The languages that it is for. Default: all that it can apply to.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    languages: Vec<Spanned<String>>,
    /// Points, or a share of the problem's points such as "50%". Without it the rule only flags.
    cost: Option<Cost>,
}

/// What a checking build of a C or C++ program must not show on any case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Check {
    /// Overruns, use after free and undefined behaviour.
    Memory,
    /// Memory that nothing points to any more when the program ends.
    Leaks,
}

/// A rule that has been read. It is serialised as a table that reads the same.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Rule {
    pub name: String,
    #[serde(serialize_with = "as_written")]
    pub forbid: Vec<Feature>,
    #[serde(serialize_with = "as_written")]
    pub require: Vec<Feature>,
    pub check: Option<Check>,
    /// Empty if it has no linter.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    /// Their ids. Empty for all.
    pub languages: Vec<String>,
    pub cost: Option<Cost>,
    /// The files beside its own that the linter needs.
    #[serde(skip)]
    pub linter_files: Vec<ProvidedFile>,
    /// Where it is written.
    #[serde(skip)]
    pub file: PathBuf,
    #[serde(skip)]
    pub line: usize,
}

/// All that can cost points beside the cases.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Marking {
    pub rules: Vec<Rule>,
    pub rubric: Vec<RubricItem>,
}

impl Marking {
    /// `languages` are the ids of all that the workspace has.
    pub fn read(
        toml: &TomlFile,
        rules: &[RuleTable],
        rubric: &[Spanned<RubricItem>],
        languages: &[String],
    ) -> Result<Self> {
        let of_rules = rules.iter().map(|it| (it.name.get_ref(), it.name.span()));
        let of_rubric = rubric.iter().map(|it| (&it.get_ref().name, it.span()));
        let mut names: Vec<&String> = Vec::new();
        for (name, span) in of_rules.chain(of_rubric) {
            if name.trim().is_empty() {
                return Err(toml
                    .error(span, "this name is empty")
                    .help("write what the student should read"));
            }
            if name.contains([';', '\n']) {
                return Err(toml
                    .error(span, "a name cannot hold a semicolon or a line break")
                    .help("use a comma"));
            }
            if names.iter().any(|other| is_same_name(other, name)) {
                let error = toml.error(
                    span,
                    format!("`{name}` is the name of another rule or item"),
                );
                return Err(error.help("give each a name of its own, by which it can be waived"));
            }
            names.push(name);
        }
        let item = |item: &Spanned<RubricItem>| RubricItem {
            name: text::nfc(item.get_ref().name.trim()),
            cost: item.get_ref().cost,
        };
        let rules = rules.iter().map(|table| table.read(toml, languages));
        Ok(Self {
            rules: rules.collect::<Result<_>>()?,
            rubric: rubric.iter().map(item).collect(),
        })
    }

    /// For a problem that is worth `factor` times as much.
    pub fn scaled(mut self, factor: f64) -> Self {
        let of_rules = self.rules.iter_mut().map(|rule| &mut rule.cost);
        for cost in of_rules.chain(self.rubric.iter_mut().map(|item| &mut item.cost)) {
            *cost = cost.map(|cost| cost.scaled(factor));
        }
        self
    }

    /// Adds an assignment's, each of which stands in place of one of the same name.
    pub fn add(&mut self, assignment: &Self) {
        let is_free = |name: &str| !assignment.names().any(|other| is_same_name(other, name));
        self.rules.retain(|rule| is_free(&rule.name));
        self.rubric.retain(|item| is_free(&item.name));
        self.rules.extend_from_slice(&assignment.rules);
        self.rubric.extend_from_slice(&assignment.rubric);
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let of_rules = self.rules.iter().map(|rule| &*rule.name);
        of_rules.chain(self.rubric.iter().map(|item| &*item.name))
    }
}

/// A name is typed again to waive its rule, so case and spacing do not count.
pub fn is_same_name(one: &str, other: &str) -> bool {
    let plain = |name: &str| String::from_iter(text::nfc(name).to_lowercase().split_whitespace());
    plain(one) == plain(other)
}

fn as_written<S: Serializer>(features: &[Feature], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(features.iter().map(Feature::to_string))
}

impl Rule {
    /// A rule for `python` holds on PyPy too, which a student may choose with a shebang.
    pub fn is_for(&self, language: &Language) -> bool {
        let is_it = |id: &String| *id == language.id || (id == "python" && language.id == "pypy");
        self.languages.is_empty() || self.languages.iter().any(is_it)
    }

    pub fn linter(&self) -> Option<Linter<'_>> {
        (!self.command.is_empty()).then_some(Linter {
            command: &self.command,
            files: &self.linter_files,
        })
    }
}

impl RuleTable {
    fn read(&self, toml: &TomlFile, languages: &[String]) -> Result<Rule> {
        let has_names = !self.forbid.is_empty() || !self.require.is_empty();
        if !has_names && self.check.is_none() && self.command.is_none() {
            return Err(toml
                .error(self.name.span(), "this rule demands nothing")
                .help("give it `forbid`, `require`, `check` or `command`"));
        }
        if let Some(id) = self
            .languages
            .iter()
            .find(|id| !languages.contains(id.get_ref()))
        {
            let error = toml.error(id.span(), format!("there is no language `{id}`"));
            // The nearest id to `c++` would be `c`.
            let typed = id.get_ref().replace("++", "pp");
            return Err(error.suggest(&typed, languages.iter().map(String::as_str)));
        }
        let feature = |name: &Spanned<String>| {
            Feature::parse(name.get_ref()).map_err(|mistake| toml.error(name.span(), mistake))
        };
        Ok(Rule {
            name: text::nfc(self.name.get_ref().trim()),
            forbid: self.forbid.iter().map(feature).collect::<Result<_>>()?,
            require: self.require.iter().map(feature).collect::<Result<_>>()?,
            check: self.check,
            command: self
                .command
                .iter()
                .flat_map(Spanned::get_ref)
                .cloned()
                .collect(),
            linter_files: self.linter_files(toml)?,
            languages: self
                .languages
                .iter()
                .map(|id| id.get_ref().clone())
                .collect(),
            cost: self.cost,
            file: toml.path.clone(),
            line: toml.error(self.name.span(), "").line.unwrap_or(1),
        })
    }

    /// Those that the command names, and those that a linter looks for by itself. It gets no others,
    /// as a source could make it quote a secret case.
    fn linter_files(&self, toml: &TomlFile) -> Result<Vec<ProvidedFile>> {
        let Some(command) = &self.command else {
            return Ok(Vec::new());
        };
        if let Some(mistake) = Linter::mistake(command.get_ref()) {
            return Err(mistake.at(&toml.path).span(&toml.text, command.span()));
        }
        let folder = toml.path.parent().unwrap_or(Path::new(""));
        let named = command.get_ref().iter().flat_map(|it| it.split(['=', ':']));
        let all = named.chain(linter::SETTINGS.split_whitespace());
        let present = all.filter(|word| !word.starts_with('/') && folder.join(word).is_file());
        let file = |word: &str| {
            let name = paths::resolve("", word).ok_or_else(|| {
                toml.error(
                    command.span(),
                    format!("`{word}` is outside this file's folder"),
                )
                .help("copy it here, or write its whole path")
            })?;
            let path = folder.join(&name);
            Ok(ProvidedFile { name, path })
        };
        present.map(file).collect()
    }
}
