//! Parses the sources, and turns them into one [`Program`].

mod builder;
mod conditions;
mod constructs;
mod java;
mod javascript;
mod javascript_modules;
mod native;
mod native_declarations;
mod preprocess;
mod python;
mod tokens;

use builder::{Builder, ReadNode};

use super::program::{File, GLOBAL, Program, ScopeKind, Site, Term};
use super::source::{Setting, Source};
use crate::language::syntax::Grammar;

/// The language of the student's files. A `.h` file may belong to C or to C++.
fn grammar_of(sources: &[Source]) -> Option<Grammar> {
    let first = sources.iter().min_by_key(|source| source.is_provided)?;
    if !matches!(first.grammar, Grammar::C | Grammar::Cpp) {
        return Some(first.grammar);
    }
    let has_c = sources.iter().any(|it| it.grammar == Grammar::C);
    let is_cpp = |it: &Source| it.grammar == Grammar::Cpp && !it.name.ends_with(".h");
    Some(if has_c && !sources.iter().any(is_cpp) {
        Grammar::C
    } else {
        Grammar::Cpp
    })
}

pub fn is_of(source: &Source, grammar: Grammar) -> bool {
    let is_native = |grammar| matches!(grammar, Grammar::C | Grammar::Cpp);
    source.grammar == grammar || (is_native(source.grammar) && is_native(grammar))
}

/// A source in C or C++ with its own macros expanded and every token on its line, and the system's
/// headers that it includes, each with its line.
pub fn preprocessed_for_linux(source: &Source, all: &[Source]) -> (String, Vec<(String, usize)>) {
    let no_build_words = Default::default();
    let expanded = preprocess::expand(source, all, source.grammar, &no_build_words);
    (expanded.text, expanded.includes)
}

/// Files of another language than the student's first are left out.
pub fn program(sources: &[Source], setting: &Setting) -> Option<Program> {
    let mut program = Program::new(grammar_of(sources)?);
    let mut sources = sources.to_vec();
    sources.retain(|source| is_of(source, program.grammar));
    // A C++ class must be read before the methods that are defined outside it.
    let is_header = |name: &str| {
        name.rsplit('.')
            .next()
            .is_some_and(|it| it.starts_with('h'))
    };
    sources.sort_by_key(|source| (!is_header(source.name), source.name));
    for source in &sources {
        add_file(&mut program, source, &sources, setting);
    }
    Some(program)
}

fn add_file(program: &mut Program, source: &Source, all: &[Source], setting: &Setting) {
    let (file, grammar) = (program.files.len(), program.grammar);
    program.files.push(File {
        name: source.name.to_owned(),
        is_provided: source.is_provided,
        broken_lines: Default::default(),
        tryout_lines: Default::default(),
    });
    let expanded = program
        .is_native()
        .then(|| preprocess::expand(source, all, grammar, &setting.build_words));
    let read_node: ReadNode = match grammar {
        Grammar::C | Grammar::Cpp => native::read,
        Grammar::Java => java::read,
        Grammar::Python => python::read,
        Grammar::JavaScript => javascript::read,
    };
    let mut builder = Builder {
        program,
        source: expanded.as_ref().map_or(source.text, |it| &it.text),
        file,
        scope: GLOBAL,
        function: None,
        origins: expanded.as_ref().map_or(&[], |it| &it.origins),
        read_node,
        depth: 0,
        assignments: Vec::new(),
        functions_of_nodes: Default::default(),
    };
    match &expanded {
        Some(expanded) => add_directives(&mut builder, source, expanded),
        None => open_module(&mut builder, source),
    }
    match grammar.parse(builder.source) {
        Some(tree) => {
            builder.read(tree.root_node());
            constructs::read(&mut builder, &tree);
        }
        None => builder.doubt(source.text),
    }
    builder.finish();
}

fn open_module(builder: &mut Builder, source: &Source) {
    let stem = source.name.rsplit_once('.').map_or(source.name, |it| it.0);
    let path = stem.replace(['/', '\\'], ".");
    builder.scope = builder.new_scope(ScopeKind::Module, "");
    if builder.program.is_dynamic() {
        let module = builder.term(Term::Namespace(builder.scope));
        let package = path
            .strip_suffix(".__init__")
            .or(path.strip_suffix(".index"));
        for path in package.into_iter().chain([path.as_str()]) {
            builder.program.modules.insert(path.to_owned(), module);
        }
    }
}

fn add_directives(builder: &mut Builder, source: &Source, expanded: &preprocess::Expanded) {
    if expanded.is_cut_short {
        builder.doubt(source.text);
    }
    let program = &mut *builder.program;
    program.declared.extend(expanded.macros.iter().cloned());
    let skipped = expanded.doubtful_words.iter().cloned();
    program.doubtful_words.extend(skipped);
    for (header, line) in &expanded.includes {
        let site = Site {
            file: builder.file,
            line: *line,
            written: header.clone(),
            function: None,
            is_sure: true,
        };
        program.includes.push((header.clone(), site));
    }
}
