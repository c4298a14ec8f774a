//! Finds the code that a student handed in and that no case runs, such as a `main` of their own
//! beside the functions that are tested. A ban must not cost points there.

use std::collections::{HashMap, HashSet};

use super::program::{Function, FunctionId, Program, Site};
use super::reach::{is_called_unseen, is_dynamic, renamed_functions};
use super::source::Setting;

/// The parts of one program that are not run.
pub struct NotRun {
    files: Vec<bool>,
    /// Absent if the program runs from its own start.
    functions: Option<Vec<bool>>,
}

impl NotRun {
    pub fn of(program: &Program, setting: &Setting) -> Self {
        let files = program.files.iter();
        let files = files.map(|file| setting.unbuilt_files.contains(&file.name.as_str()));
        let words = setting
            .teachers_words
            .as_ref()
            .filter(|_| !setting.tests_run_main);
        Self {
            files: files.collect(),
            functions: words.map(|words| untested_functions(program, words)),
        }
    }

    pub fn has(&self, program: &Program, site: &Site) -> bool {
        let is_untested = |functions: &Vec<bool>| match site.function {
            Some(function) => functions[function],
            None => is_in_tryout(program, site),
        };
        self.files[site.file] || self.functions.as_ref().is_some_and(is_untested)
    }
}

fn is_in_tryout(program: &Program, site: &Site) -> bool {
    site.function.is_none() && program.files[site.file].tryout_lines.contains(&site.line)
}

/// A `main` of C or C++ gets another name where the teacher has one.
fn is_main(function: &Function) -> bool {
    let name = &function.name;
    name == "main" || (name.starts_with("unused_") && name.ends_with("_main"))
}

/// Any mention of a function's name counts as a call of it.
fn untested_functions(program: &Program, teachers_words: &HashSet<&str>) -> Vec<bool> {
    let mut mentions: HashMap<Option<FunctionId>, Vec<&str>> = HashMap::new();
    let mut calls_by_text = false;
    for (term, site) in &program.references {
        if !program.is_provided(site.file) && !is_in_tryout(program, site) {
            let name = program.last_name(*term);
            calls_by_text |= is_dynamic(name);
            mentions.entry(site.function).or_default().push(name);
        }
    }
    let renamed = renamed_functions(program);
    let mut named: HashMap<&str, Vec<FunctionId>> = HashMap::new();
    let mut inner: HashMap<Option<FunctionId>, Vec<FunctionId>> = HashMap::new();
    for (id, function) in program.functions.iter().enumerate() {
        let name = function.name.as_str();
        if is_main(function) {
            continue;
        }
        let is_called = calls_by_text
            || teachers_words.contains(name)
            || renamed.contains(name)
            || is_called_unseen(program, function);
        // A lambda, or a method of a local class, runs only if the function around it does.
        if is_called || name.is_empty() {
            inner.entry(function.outer).or_default().push(id);
        }
        named.entry(name).or_default().push(id);
    }
    named.remove("");
    let mut is_untested = vec![true; program.functions.len()];
    let mut unread = vec![None];
    while let Some(function) = unread.pop() {
        let names = mentions.remove(&function).unwrap_or_default().into_iter();
        let by_name = names.filter_map(|it| named.remove(it)).flatten();
        let targets = by_name.chain(inner.remove(&function).unwrap_or_default());
        let new = targets.filter(|id| std::mem::take(&mut is_untested[*id]));
        unread.extend(new.map(Some));
    }
    is_untested
}
