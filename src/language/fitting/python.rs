//! Fits Python files to the teacher's.

use std::collections::BTreeSet;

use crate::files::paths;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;
use crate::language::syntax;

/// The modules that tests import, but never from a student under another name.
const LIBRARIES: &str = "\
    abc argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2 cProfile calendar cmath cmd code \
    codecs codeop collections colorsys compileall concurrent configparser contextlib contextvars copy copyreg csv \
    ctypes curses dataclasses datetime dbm decimal difflib dis doctest email encodings ensurepip enum errno \
    faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc getopt getpass gettext glob graphlib \
    grp gzip hashlib heapq hmac html http imaplib importlib inspect io ipaddress itertools json keyword linecache \
    locale logging lzma mailbox marshal math mimetypes mmap modulefinder multiprocessing netrc numbers opcode \
    operator optparse os pathlib pdb pickle pickletools pkgutil platform plistlib poplib posix pprint profile pstats \
    pty pwd py_compile pyclbr pydoc pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched \
    secrets select selectors shelve shlex shutil signal site smtplib socket socketserver sqlite3 ssl stat statistics \
    string stringprep struct subprocess symtable sys sysconfig syslog tabnanny tarfile tempfile termios textwrap \
    threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle types typing \
    unicodedata unittest urllib uuid venv warnings wave weakref webbrowser wsgiref xml xmlrpc zipapp zipfile \
    zipimport zlib zoneinfo __future__ gradescope_utils hypothesis matplotlib networkx numpy pandas pytest scipy \
    sympy timeout_decorator";

/// Stands in for a name that a module lacks, so that only the tests which use it fail. No `except
/// Exception` takes its error for one that was expected.
const STAND_IN: &str = "
def _judge_missing(name):
    outcomes = __import__('sys').modules.get('_pytest.outcomes')
    class Missing(getattr(outcomes, 'OutcomeException', BaseException)):
        pass
    def stand_in(*args, **keywords):
        raise Missing(f'`{name}` is not defined')
    globals().setdefault(name, stand_in)
";

fn provided(sources: &Sources) -> impl Iterator<Item = &SourceFile> {
    sources
        .files
        .iter()
        .filter(|file| file.origin == Origin::Provided)
}

/// The names that the provided files take from a module, by `from` or as its attributes.
fn names_used_from(sources: &Sources, module: &str) -> BTreeSet<String> {
    let is_module = |path: &str| path == module;
    let users = provided(sources)
        .map(SourceFile::outline)
        .filter(|it| it.imports.iter().any(|it| is_module(&it.path)));
    users
        .flat_map(|outline| outline.mentions.iter().cloned())
        .collect()
}

/// Gives each module that the provided files import, and that is not there, the student's file which
/// defines most of what they use.
pub fn name_modules(sources: &mut Sources) {
    let imports = provided(sources).flat_map(|file| &file.outline().imports);
    let modules: BTreeSet<String> = imports.map(|import| import.path.clone()).collect();
    let mut unfound = Vec::new();
    for module in &modules {
        let module = module.clone();
        let (top, stem) = (
            module.split('/').next().unwrap_or_default(),
            paths::base_name(&module),
        );
        let is_there = |file: &SourceFile| match file.origin {
            Origin::Provided => file.name.split('/').any(|part| paths::stem(part) == top),
            Origin::Submitted => {
                paths::without_extension(&file.name).trim_end_matches("/__init__") == module
                    || paths::is_within(file.folder(), &module)
                    || paths::is_within(&module, paths::without_extension(&file.name))
            }
        };
        if top.starts_with('.')
            || LIBRARIES.split(' ').any(|name| name == top)
            || sources.files.iter().any(is_there)
        {
            continue;
        }
        let mut used = names_used_from(sources, &module);
        // A student's copy of a provided file defines the names that the original has.
        for own in provided(sources)
            .flat_map(SourceFile::declarations)
            .filter(|it| it.owners.is_empty())
        {
            used.remove(&own.name);
        }
        let merit = |file: &SourceFile| {
            let defined = file
                .declarations()
                .into_iter()
                .filter(|it| it.owners.is_empty());
            (
                file.stem().eq_ignore_ascii_case(stem),
                defined.filter(|it| used.contains(&it.name)).count(),
            )
        };
        let submitted = sources
            .files
            .iter()
            .enumerate()
            .filter(|(_, file)| file.origin == Origin::Submitted);
        let best = submitted
            .map(|(position, file)| (merit(file), position))
            .max();
        if let Some((_, position)) = best.filter(|(merit, _)| *merit > (false, 0)) {
            take_for(sources, position, &module);
        } else if !modules
            .iter()
            .any(|outer| *outer != module && paths::is_within(&module, outer))
        {
            unfound.push(module);
        }
    }
    // A lone file is meant for the lone module, even if it has every name wrong.
    let own = Vec::from_iter(
        sources
            .submitted()
            .map(|file| paths::without_extension(&file.name)),
    );
    if let ([module], [name]) = (&unfound[..], &own[..])
        && sources.units.is_some()
        && !modules.contains(*name)
    {
        take_for(sources, 0, module);
    }
}

fn take_for(sources: &mut Sources, position: usize, module: &str) {
    let (old, new) = (sources.files[position].name.clone(), format!("{module}.py"));
    let own_name = paths::without_extension(&old);
    let imports = sources
        .files
        .iter()
        .flat_map(|file| &file.outline().imports);
    let is_imported = imports.into_iter().any(|import| import.path == own_name);
    sources.notes.push(format!("took {old} for {new}"));
    if is_imported && !provided(sources).any(|file| file.name == old) {
        let dotted = own_name.replace('/', ".");
        let alias = format!(
            "import importlib, sys\nsys.modules[__name__] = importlib.import_module({dotted:?})\n"
        );
        return sources.files.push(SourceFile::generated(&new, &alias));
    }
    sources.main.take_if(|main| *main == old);
    sources.files[position].name = new;
}

/// Makes each module whose definitions the provided files use safe to import.
pub fn fit_imported_modules(sources: &mut Sources) {
    let imports = provided(sources).flat_map(|file| &file.outline().imports);
    let imported: BTreeSet<String> = imports.map(|import| import.path.clone()).collect();
    let used: BTreeSet<String> = provided(sources)
        .flat_map(|file| file.outline().mentions.clone())
        .collect();
    let is_used = |file: &SourceFile| {
        file.declarations()
            .iter()
            .any(|it| it.owners.is_empty() && used.contains(&it.name))
    };
    let is_called = sources
        .submitted()
        .any(|file| imported.contains(paths::without_extension(&file.name)) && is_used(file));
    if !is_called && sources.units.is_none() {
        return;
    }
    for position in 0..sources.files.len() {
        if sources.files[position].origin == Origin::Provided {
            continue;
        }
        leave_out_tryouts(sources, position, &used);
        let file = &mut sources.files[position];
        let module = paths::without_extension(&file.name);
        let taken = imported
            .iter()
            .filter_map(|path| paths::below(path, module))
            .filter(|name| !name.is_empty());
        let absent: String = taken
            .map(|name| format!("_judge_missing({name:?})\n"))
            .collect();
        if !absent.is_empty() && sources.units.is_some() {
            file.set_bytes([file.bytes(), b"\n", STAND_IN.as_bytes(), absent.as_bytes()].concat());
        }
    }
}

/// Blanks the statements with which a file tries out the functions that have the `tested` names.
pub fn leave_out_tryouts(sources: &mut Sources, position: usize, tested: &BTreeSet<String>) {
    let file = &mut sources.files[position];
    if str::from_utf8(file.bytes()).is_err() {
        file.convert(&|| None);
    }
    let mut text = file.text().into_owned();
    let places = syntax::tryouts(&text, tested);
    let Some(first) = places.first() else { return };
    let line = text[..first.start].matches('\n').count() + 1;
    for place in places.into_iter().rev() {
        let line_breaks = "\n".repeat(text[place.clone()].matches('\n').count());
        text.replace_range(place, &format!("pass{line_breaks}"));
    }
    file.set_text(text);
    sources.notes.push(format!(
        "did not run the statements that try {} out, from line {line} on",
        file.name
    ));
}
