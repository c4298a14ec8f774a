//! The built-in languages, with the changes that `judge.toml` makes.

use std::collections::BTreeMap;
use std::path::Path;

use toml::Spanned;

use super::definition::{Language, extension};
use super::platform;
use super::table::LanguageTable;
use crate::files::TomlFile;
use crate::model::{Error, Result};

/// The languages of a workspace. Of two with the same extension, the first is chosen.
#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    /// The built-in languages, changed and added to by the `tables` of `file`.
    pub fn new(file: &TomlFile, tables: &BTreeMap<Spanned<String>, LanguageTable>) -> Result<Self> {
        let mut known = builtin_tables();
        for (id, table) in tables {
            let here = |error: Error| error.at(&file.path).span(&file.text, id.span());
            let place = |id: &str| known.iter().position(|(other, _)| other == id);
            let base = match (&table.like, place(id.get_ref())) {
                (Some(like), _) => {
                    let index = place(like).ok_or_else(|| here(unknown(like, &known)))?;
                    unnamed(&known[index].1)
                }
                (None, Some(index)) => known[index].1.clone(),
                // Without a command this can only be a slip for a language that exists.
                (None, None) if table.run.is_none() && table.extensions.is_none() => {
                    return Err(here(unknown(id.get_ref(), &known)));
                }
                (None, None) => LanguageTable::default(),
            };
            let merged = table.clone().over(&base);
            if let Some(mistake) = Language::new(id.get_ref(), merged.clone()).mistake() {
                return Err(here(mistake));
            }
            let old_place = place(id.get_ref());
            if let Some(index) = old_place {
                known.remove(index);
            }
            let new_place = if table.extensions.is_some() {
                0
            } else {
                old_place.unwrap_or(known.len())
            };
            known.insert(new_place, (id.get_ref().clone(), merged));
        }
        Ok(Self(
            known
                .into_iter()
                .map(|(id, table)| platform::fit_commands(Language::new(&id, table)))
                .collect(),
        ))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }

    /// The language that a file's extension stands for.
    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        let extension = extension(path);
        self.iter()
            .find(|language| language.extensions.contains(&extension))
    }

    /// Whether some language takes a file as a header.
    pub fn is_header(&self, path: &Path) -> bool {
        self.iter().any(|language| language.is_header(path))
    }

    /// The language with this id, name, alias or extension.
    pub fn named(&self, name: &str) -> Result<&Language> {
        let is = |other: &String| other.eq_ignore_ascii_case(name);
        let by_id = self.iter().find(|language| is(&language.id));
        let by_name = || {
            self.iter()
                .find(|it| is(&it.name) || it.aliases.iter().chain(&it.extensions).any(is))
        };
        by_id.or_else(by_name).ok_or_else(|| {
            no_language(name).suggest(name, self.iter().map(|language| &*language.id))
        })
    }

    /// The language of a script whose `#!` line names this interpreter.
    pub fn of_interpreter(&self, interpreter: &str) -> Option<&Language> {
        let bare = interpreter.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        self.iter().find(|language| {
            language
                .shebangs
                .iter()
                .any(|name| name == bare || name == interpreter)
        })
    }
}

/// The built-in tables in the order of their file, each laid over the one that it is `like`.
fn builtin_tables() -> Vec<(String, LanguageTable)> {
    let tables: BTreeMap<Spanned<String>, LanguageTable> =
        toml::from_str(include_str!("builtin.toml")).expect("a test reads the built-in languages");
    let mut tables = Vec::from_iter(tables);
    tables.sort_by_key(|(id, _)| id.span().start);
    let mut known: Vec<(String, LanguageTable)> = Vec::new();
    for (id, table) in tables {
        let like = known
            .iter()
            .find(|(other, _)| table.like.as_ref() == Some(other));
        let base = like.map(|(_, base)| unnamed(base)).unwrap_or_default();
        known.push((id.into_inner(), table.over(&base)));
    }
    known
}

/// What a language passes on to one that is `like` it.
fn unnamed(table: &LanguageTable) -> LanguageTable {
    LanguageTable {
        name: None,
        aliases: None,
        ..table.clone()
    }
}

fn no_language(name: &str) -> Error {
    Error::input(format!("there is no language `{name}`"))
}

fn unknown(name: &str, known: &[(String, LanguageTable)]) -> Error {
    no_language(name).suggest(name, known.iter().map(|(id, _)| id.as_str()))
}

#[cfg(test)]
impl Languages {
    pub fn builtin() -> Self {
        Self::new(&TomlFile::default(), &BTreeMap::new()).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::syntax;

    #[test]
    fn the_built_in_languages_are_sound() {
        let languages = Languages::builtin();
        for language in languages.iter() {
            assert_eq!(
                language.mistake().map(|mistake| mistake.to_string()),
                None,
                "{}",
                language.id
            );
            let self_test =
                syntax::outline(language.self_test.as_ref().unwrap(), language.grammar());
            assert!(language.declares_entry(&self_test), "{}", language.id);
        }
        assert_eq!(languages.of_file(Path::new("A.PY")).unwrap().id, "python");
        assert_eq!(languages.named("C++").unwrap().id, "cpp");
        assert_eq!(languages.of_interpreter("pypy3.9").unwrap().id, "pypy");
    }
}
