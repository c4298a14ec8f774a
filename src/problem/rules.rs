//! `[[rules]]` and `[[rubric]]`, in a problem or in an assignment.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::files::TomlFile;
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

/// A rule that has been read.
#[derive(Clone, Debug, Serialize)]
pub struct Rule {
    pub name: String,
    pub forbid: Vec<String>,
    pub require: Vec<String>,
    pub check: Option<Check>,
    /// Empty if it has no linter.
    pub command: Vec<String>,
    /// Their ids. Empty for all.
    pub languages: Vec<String>,
    pub cost: Option<Cost>,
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

    /// For a problem that an assignment makes worth `factor` times as much. A rule or an item of the
    /// `assignment` stands in place of the problem's of the same name.
    pub fn in_assignment(&self, factor: f64, assignment: &Self) -> Self {
        let mut all = self.clone();
        let of_rules = all.rules.iter_mut().map(|rule| &mut rule.cost);
        for cost in of_rules.chain(all.rubric.iter_mut().map(|item| &mut item.cost)) {
            *cost = cost.map(|cost| cost.scaled(factor));
        }
        let is_free = |name: &str| !assignment.names().any(|other| is_same_name(other, name));
        all.rules.retain(|rule| is_free(&rule.name));
        all.rubric.retain(|item| is_free(&item.name));
        all.rules.extend_from_slice(&assignment.rules);
        all.rubric.extend_from_slice(&assignment.rubric);
        all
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

impl Rule {
    /// The folder from which the paths in its command start.
    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new("."))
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
            return Err(error.suggest(id.get_ref(), languages.iter().map(String::as_str)));
        }
        let texts = |list: &[Spanned<String>]| list.iter().map(|it| it.get_ref().clone()).collect();
        Ok(Rule {
            name: text::nfc(self.name.get_ref().trim()),
            forbid: texts(&self.forbid),
            require: texts(&self.require),
            check: self.check,
            command: self.command(toml)?,
            languages: texts(&self.languages),
            cost: self.cost,
            file: toml.path.clone(),
            line: toml.error(self.name.span(), "").line.unwrap_or(1),
        })
    }

    fn command(&self, toml: &TomlFile) -> Result<Vec<String>> {
        let _ = toml;
        Ok(self
            .command
            .clone()
            .map(Spanned::into_inner)
            .unwrap_or_default())
    }
}
