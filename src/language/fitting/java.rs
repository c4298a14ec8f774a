//! Moves a student's classes into the package in which the teacher's code looks for them.

use std::collections::BTreeMap;

use regex_lite::Regex;

use crate::files::paths;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;

pub fn move_packages(sources: &mut Sources) {
    let provided = || {
        sources
            .files
            .iter()
            .filter(|file| file.origin == Origin::Provided)
    };
    let mut moves: BTreeMap<String, String> = BTreeMap::new();
    for file in sources.submitted().filter(|_| provided().next().is_some()) {
        let own = &file.outline().package;
        let wishes = file
            .outline()
            .exports()
            .flat_map(|class| provided().filter_map(|user| wanted_package(user, &class.name, own)));
        let wishes: Vec<&str> = wishes.collect();
        if let Some(wanted) = wishes.first().filter(|_| !wishes.contains(&own.as_str())) {
            moves.entry(own.clone()).or_insert((*wanted).to_owned());
        }
    }
    for (old, new) in moves {
        let submitted = sources
            .files
            .iter_mut()
            .filter(|file| file.origin == Origin::Submitted);
        submitted.for_each(|file| move_package(file, &old, &new));
        let shown = |name: &str| {
            if name.is_empty() {
                "no package".into()
            } else {
                format!("the package {name}")
            }
        };
        sources.notes.push(format!(
            "moved the classes from {} to {}",
            shown(&old),
            shown(&new)
        ));
    }
}

/// Where `user` looks for `class`, if it uses a class of that name that is not a library's.
fn wanted_package<'a>(user: &'a SourceFile, class: &str, present: &'a str) -> Option<&'a str> {
    let outline = user.outline();
    if !outline.mentions.contains(class)
        || outline.definitions.iter().any(|it| it.symbol.name == class)
    {
        return None;
    }
    let is_library = |name: &str| {
        ["java.", "javax.", "org.", "junit."]
            .iter()
            .any(|start| name.starts_with(start))
    };
    match outline
        .imported_names
        .iter()
        .find(|name| paths::extension(name) == class)
    {
        Some(name) => Some(paths::without_extension(name)).filter(|_| !is_library(name)),
        None if outline.imported_names.iter().any(|name| name == present) => Some(present),
        None if !present.is_empty()
            && outline.bare_code.contains(&format!("{present}.{class}")) =>
        {
            Some(present)
        }
        None => Some(&outline.package),
    }
}

/// Lines keep their numbers.
fn move_package(file: &mut SourceFile, old: &str, new: &str) {
    let outline = file.outline();
    let pattern =
        |text: String| Regex::new(&text).expect("a package's name has no sign but the dot");
    let statement = if new.is_empty() {
        String::new()
    } else {
        format!("package {new}; ")
    };
    let mut text = file.text().into_owned();
    if outline.package == old {
        let found = pattern(r"\bpackage\s[^;]*;".into())
            .find(&outline.bare_code)
            .map(|it| it.range());
        text.replace_range(
            found.filter(|_| !old.is_empty()).unwrap_or(0..0),
            &statement,
        );
    }
    if !old.is_empty() {
        let import = pattern(format!(
            r"\bimport\s+{}\.([\w*]+)\s*;",
            regex_lite::escape(old)
        ));
        let replacement = if new.is_empty() {
            String::new()
        } else {
            format!("import {new}.$1;")
        };
        text = import.replace_all(&text, replacement).into_owned();
    }
    file.set_text(text);
}
