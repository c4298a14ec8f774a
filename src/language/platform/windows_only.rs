//! Finds what a compiler for Windows accepts and the grader's does not.

use crate::language::definition::Language;
use crate::language::own_build;
use crate::language::source_file::Origin;
use crate::language::sources::Sources;
use crate::language::syntax::{self, Grammar, ImportKind};
use crate::language::usage::{self, Source};

const HEADERS: &str = "conio.h windows.h tchar.h io.h direct.h process.h crtdbg.h dos.h winsock2.h";
const FUNCTIONS: &str = "scanf_s fscanf_s sscanf_s printf_s fprintf_s sprintf_s gets_s fopen_s freopen_s \
    strcpy_s strncpy_s strcat_s strncat_s strtok_s memcpy_s memmove_s qsort_s localtime_s itoa _itoa _itoa_s \
    ltoa strrev _strrev strlwr _strlwr strupr _strupr stricmp _stricmp strcmpi strnicmp _strdup _msize \
    _countof __int64 errno_t __max __min";
const MODULES: [&str; 3] = ["msvcrt", "winsound", "winreg"];
const MOST_NAMED: usize = 10;

/// A compiler's message, with a line for each use. Code under `#ifdef _WIN32` does not count, and
/// neither does a name that the program defines itself.
pub fn refusal(language: &Language, sources: &Sources) -> Option<String> {
    let grammar = language.grammar()?;
    let texts = Vec::from_iter(sources.files.iter().map(|file| (file, file.text())));
    let all = Vec::from_iter(texts.iter().map(|(file, text)| Source {
        name: &file.name,
        text,
        grammar,
        is_provided: file.origin == Origin::Provided,
    }));
    let is_own = |name: &str| {
        let mut outlines = sources.files.iter().map(|file| file.outline());
        outlines.any(|outline| outline.may_define(name))
    };
    // Of a harness in C, the linker drops what no case calls, such as the student's `main`.
    let needs_all_names = sources.units.is_none() || grammar == Grammar::Cpp;
    let unbuilt = own_build::unbuilt_sources(language, sources);
    let is_judged = |it: &&Source| !it.is_provided && !unbuilt.contains(&it.name);
    let mut uses = Vec::new();
    for source in all.iter().filter(is_judged) {
        let (code, includes) = usage::preprocessed_for_linux(source, &all);
        let code = syntax::outline(&code, Some(grammar)).bare_code;
        let headers = includes.into_iter().filter(|(header, _)| {
            let mut known = HEADERS.split(' ');
            known.any(|it| it.eq_ignore_ascii_case(header))
        });
        let calls = code.lines().zip(1..).flat_map(|(text, line)| {
            let is_foreign =
                |word: &&str| FUNCTIONS.split(' ').any(|it| it == *word) && !is_own(word);
            let names = syntax::words(text).filter(is_foreign);
            Vec::from_iter(names.map(|name| (name.to_owned(), line)))
        });
        let found = headers.chain(calls.filter(|_| needs_all_names));
        uses.extend(found.map(|(name, line)| {
            format!(
                "{}:{line}: error: `{name}` exists only on Windows",
                source.name
            )
        }));
    }
    uses.dedup();
    uses.truncate(MOST_NAMED);
    let conclusion =
        "Your own compiler may accept this, but the one that grades on Linux will not.";
    (!uses.is_empty()).then(|| format!("{}\n{conclusion}", uses.join("\n")))
}

/// Says so if a program always imports a module that Python has only on Windows.
pub fn caution_for_python(sources: &Sources) -> Option<String> {
    sources.submitted().find_map(|file| {
        let mut imports = file.outline().imports.iter();
        let import =
            imports.find(|it| it.kind == ImportKind::Always && MODULES.contains(&&*it.path))?;
        Some(format!(
            "{} imports `{}`, which exists only on Windows, so it will crash where it is graded",
            file.name, import.path
        ))
    })
}
