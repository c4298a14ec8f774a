//! Turns a submission's files into the clean copy that is built, and records each repair.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Language, extension, java};
use crate::files::name_of;
use crate::model::text::{self, Region};
use crate::model::{self, PathContext};

/// Whose a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Submitted,
    /// The problem's: a submission cannot replace it.
    Provided,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Its path in the copy.
    pub name: String,
    pub bytes: Vec<u8>,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: Vec<SourceFile>,
    /// The names of the files to compile or check.
    pub compiled: Vec<String>,
    /// The name of the file to start from, where it is needed or known.
    pub main: Option<String>,
    pub notes: Vec<String>,
}

/// A source as UTF-8 with Unix line ends, and what had to be done for that.
pub fn clean_source(bytes: &[u8]) -> (String, Vec<String>) {
    // Python would decode the clean copy by the encoding that it still names.
    static DECLARED_ENCODING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\A((?:[ \t]*(?:#.*)?\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+").expect("it is valid")
    });
    let (decoded, saved_as) = text::decode_with_hint(bytes, Some(Region::Korea));
    let mut notes = Vec::new();
    if !saved_as.is_utf8() {
        notes.push(format!("converted from {}", saved_as.name()));
    } else if saved_as.has_byte_order_mark {
        notes.push("removed a byte order mark".into());
    }
    notes.extend(decoded.contains('\r').then(|| "converted CRLF line ends".into()));
    let mut clean = text::unix_newlines(&decoded).into_owned();
    if clean.lines().take(2).any(|line| line.contains("coding")) {
        clean = DECLARED_ENCODING.replace(&clean, "${1}utf-8").into_owned();
    }
    (clean, notes)
}

impl SourceFile {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap_or_default()
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.name)
    }

    fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    fn stem(&self) -> &str {
        self.base_name().rsplit_once('.').map_or(self.base_name(), |(stem, _)| stem)
    }

    fn rename(&mut self, base_name: &str) {
        self.name = format!("{}{base_name}", &self.name[..self.name.len() - self.base_name().len()]);
    }

    /// The names in its `#include "..."` lines.
    fn includes(&self) -> impl Iterator<Item = &str> {
        let directives = self.text().lines().filter_map(|line| line.trim_start().strip_prefix('#'));
        directives.filter_map(|line| line.trim_start().strip_prefix("include")?.split('"').nth(1))
    }

    /// Whether a line of it that imports something names the other file or its folder.
    fn imports(&self, other: &Self) -> bool {
        let module = other.name.rsplit('/').nth(1).filter(|_| ["__init__", "index", "mod"].contains(&other.stem()));
        let names_it = |line: &str| {
            line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c))
                .any(|word| word == module.unwrap_or(other.stem()))
        };
        let is_import = |line: &&str| {
            let code = line.trim_start();
            !code.starts_with(['#', '/']) && ["import", "require", "mod "].iter().any(|word| code.contains(word))
        };
        self.name != other.name && self.text().lines().filter(is_import).any(names_it)
    }
}

impl Language {
    /// Whether a build has a use for this one of a submission's several files.
    pub fn takes(&self, path: &Path) -> bool {
        let is_ignored = self.ignore.iter().any(|name| path.ends_with(name));
        !is_ignored && (self.compiles(path) || self.is_header(path))
    }

    fn compiles(&self, path: &Path) -> bool {
        self.is_source(path) || self.companions.contains(&extension(path))
    }
}

impl Sources {
    /// The error is for the student: it says why these files are not a program.
    pub fn prepare(
        language: &Language,
        submitted: &[(&Path, Vec<u8>)],
        entry: Option<&Path>,
        provided: &[(&Path, Vec<u8>)],
    ) -> Result<Self, String> {
        let mut this = Self::default();
        let mut entry_index = None;
        for (index, (path, bytes)) in submitted.iter().enumerate() {
            let (clean, repairs) = clean_source(bytes);
            let name = built_name(language, path);
            let label = if submitted.len() > 1 { format!("{name}: ") } else { String::new() };
            this.notes.extend(repairs.iter().map(|repair| format!("{label}{repair}")));
            this.files.push(SourceFile { name, bytes: clean.into(), origin: Origin::Submitted });
            entry_index = entry_index.or((entry == Some(path)).then_some(index));
        }
        for (path, bytes) in provided {
            let bytes = if language.takes(path) { clean_source(bytes).0.into() } else { bytes.clone() };
            this.files.push(SourceFile { name: name_of(path), bytes, origin: Origin::Provided });
        }
        if language.uses("{class}") {
            this.name_after_public_types();
        }
        let entry = entry_index.map(|index| this.files[index].name.clone());
        this.give_way_to_provided(language);
        this.separate_equal_names();
        if !language.headers.is_empty() {
            this.match_includes();
        }
        this.main = this.find_main(language, entry)?;
        this.compiled = this.find_compiled(language);
        match this.compiled.is_empty() {
            true => Err(format!("there is no {} source file to build", language.name)),
            false => Ok(this),
        }
    }

    pub fn lay_out(&self, folder: &Path) -> model::Result<()> {
        self.files.iter().try_for_each(|file| {
            let path = folder.join(&file.name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(path, &file.bytes))
                .cannot("make a copy of", &file.name)
        })
    }

    /// The folders that hold headers.
    pub fn include_folders(&self, language: &Language) -> Vec<String> {
        let headers = self.files.iter().filter(|file| language.is_header(file.path()));
        let mut folders: Vec<_> =
            headers.map(|file| file.name.rsplit_once('/').unzip().0.unwrap_or("").into()).collect();
        folders.sort();
        folders.dedup();
        folders
    }

    pub fn main_file(&self) -> Option<&SourceFile> {
        self.files.iter().find(|file| Some(&file.name) == self.main.as_ref())
    }

    fn name_after_public_types(&mut self) {
        for file in self.files.iter_mut().filter(|file| extension(file.path()) == "java") {
            let types = java::top_level_types(file.text());
            if let Some((name, _)) = types.iter().find(|(name, public)| *public && name.len() < 200)
                && name != file.stem()
            {
                self.notes.push(format!("compiled {} as {name}.java, after its public class", file.base_name()));
                file.rename(&format!("{name}.java"));
            }
        }
    }

    fn give_way_to_provided(&mut self, language: &Language) {
        let (provided, mut submitted): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.files).into_iter().partition(|file| file.origin == Origin::Provided);
        let clashes =
            |file: &SourceFile| provided.iter().any(|own| own.base_name().eq_ignore_ascii_case(file.base_name()));
        // A driver cannot know what a student calls a lone file, so it can import it as `solution`.
        if let [lone] = &mut submitted[..]
            && !provided.is_empty()
            && !language.uses("{class}")
            && language.is_source(lone.path())
        {
            let is_needed_as_named =
                provided.iter().any(|own| own.imports(lone) || own.includes().any(|it| it == lone.name));
            if clashes(lone) || (language.uses("{main}") && !is_needed_as_named) {
                lone.name = format!("solution.{}", language.extensions[0]);
            }
        }
        for replaced in submitted.extract_if(.., |file| clashes(file)) {
            self.notes.push(format!("used the problem's own {}", replaced.base_name()));
        }
        self.files = submitted.into_iter().chain(provided).collect();
    }

    /// Renaming can give two files one name. Both are kept, so that the compiler says what is doubled.
    fn separate_equal_names(&mut self) {
        let mut taken = std::collections::HashSet::new();
        for (index, file) in self.files.iter_mut().enumerate() {
            if !taken.insert(file.name.clone()) {
                file.name = format!("copy-{index}/{}", file.name);
            }
        }
    }

    /// Windows and macOS find `list.h` for `#include "List.h"`, and Windows for `"lib\list.h"` too.
    fn match_includes(&mut self) {
        let mut repairs: Vec<(usize, String, String)> = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            for written in file.includes().take(256) {
                let (folder, name) = written.split_at(written.rfind(['/', '\\']).map_or(0, |at| at + 1));
                let named = |is_same: &dyn Fn(&str) -> bool| self.files.iter().find(|other| is_same(other.base_name()));
                let exact = named(&|other| other == name);
                let Some(found) = exact.or_else(|| named(&|other| other.eq_ignore_ascii_case(name))) else { continue };
                let is_reachable = folder.starts_with('.') || found.name.ends_with(written);
                if exact.is_none() || folder.contains('\\') || !is_reachable {
                    let up = "../".repeat(file.name.matches('/').count());
                    repairs.push((index, written.to_owned(), format!("{up}{}", found.name)));
                }
            }
        }
        for (index, written, path) in repairs {
            let file = &mut self.files[index];
            file.bytes = file.text().replace(&format!("\"{written}\""), &format!("\"{path}\"")).into();
            self.notes.push(format!(
                "{}: took {} for #include \"{written}\"",
                file.name,
                path.trim_start_matches("../")
            ));
        }
    }

    fn find_main(&self, language: &Language, entry: Option<String>) -> Result<Option<String>, String> {
        let mut candidates: Vec<_> = self.files.iter().filter(|file| language.is_source(file.path())).collect();
        let is_root = |file: &SourceFile| !self.files.iter().any(|other| other.imports(file));
        let is_driver = |file: &SourceFile| {
            // A helper may read input too, but it has no use for the submission.
            let calls_submission =
                || self.files.iter().any(|other| other.origin == Origin::Submitted && file.imports(other));
            let starts = || match language.uses("{main}") {
                true => ["main", "__main__"].contains(&file.stem()) || calls_submission(),
                false => language.declares_entry(file.text()),
            };
            file.origin == Origin::Provided && starts() && (language.uses("{class}") || is_root(file))
        };
        let preferences: [&dyn Fn(&SourceFile) -> bool; 7] = [
            &is_driver,
            &|file| language.uses("{main}") && file.origin == Origin::Submitted,
            &|file| Some(&file.name) == entry.as_ref(),
            &|file| language.uses("{main}") && ["main", "__main__"].contains(&&*file.stem().to_lowercase()),
            &|file| language.uses("{main}") && is_root(file),
            &|file| language.declares_entry(file.text()),
            &|file| language.uses("{main}") && file.stem() == "index",
        ];
        for is_preferred in preferences {
            if candidates.len() > 1 && candidates.iter().any(|file| is_preferred(file)) {
                candidates.retain(|file| is_preferred(file));
            }
        }
        match &candidates[..] {
            [main] => Ok(Some(main.name.clone())),
            [_, ..] if language.uses("{main}") => Err(format!(
                "cannot tell which file to start from: {}; hand in one, or call it main.{}",
                candidates.iter().map(|file| &*file.name).collect::<Vec<_>>().join(", "),
                language.extensions[0]
            )),
            _ => Ok(None),
        }
    }

    fn find_compiled(&self, language: &Language) -> Vec<String> {
        let sources = || self.files.iter().filter(|file| language.compiles(file.path()));
        let Some(main) = self.main_file().filter(|_| language.uses("{main}")) else {
            // A source that another includes is compiled there. A companion that can start is another program.
            let included: Vec<&str> = sources().chain(&self.files).flat_map(SourceFile::includes).collect();
            let is_included =
                |file: &SourceFile| included.iter().any(|name| Path::new(name).ends_with(file.base_name()));
            let belongs = |file: &SourceFile| language.is_source(file.path()) || !language.declares_entry(file.text());
            return sources()
                .filter(|file| !is_included(file) && belongs(file))
                .map(|file| file.name.clone())
                .collect();
        };
        // A draft that nothing imports must not fail the program beside it.
        let mut reached = vec![main];
        let mut next = 0;
        while let Some(&importer) = reached.get(next) {
            let is_new = |file: &&SourceFile| !reached.iter().any(|known| known.name == file.name);
            let found: Vec<_> = sources().filter(is_new).filter(|file| importer.imports(file)).collect();
            reached.extend(found);
            next += 1;
        }
        reached.into_iter().map(|file| file.name.clone()).collect()
    }
}

/// Compilers go by the extension, in lower case, whatever language was asked for.
fn built_name(language: &Language, path: &Path) -> String {
    let name = name_of(path);
    let stem = name.rsplit_once('.').filter(|_| path.extension().is_some()).map_or(&*name, |(stem, _)| stem);
    match language.extensions.first() {
        _ if language.is_header(path) => name,
        _ if language.compiles(path) => format!("{stem}.{}", extension(path)),
        Some(usual) => format!("{stem}.{usual}"),
        None => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    fn prepare(language: &str, submitted: &[(&str, &str)], provided: &[(&str, &str)]) -> Result<Sources, String> {
        fn files<'a>(list: &[(&'a str, &str)]) -> Vec<(&'a Path, Vec<u8>)> {
            list.iter().map(|&(name, text)| (Path::new(name), text.into())).collect()
        }
        Sources::prepare(Languages::builtin().named(language).unwrap(), &files(submitted), None, &files(provided))
    }

    #[test]
    fn a_declared_encoding_follows_the_conversion() {
        let (clean, notes) = clean_source(b"# -*- coding: cp949 -*-\r\nprint('\xb0\xa1')\r\n");
        assert_eq!(clean, "# -*- coding: utf-8 -*-\nprint('가')\n");
        assert_eq!(notes, ["converted from CP949", "converted CRLF line ends"]);
    }

    #[test]
    fn python_starts_from_what_nothing_imports_and_checks_only_what_that_reaches() {
        let files = [("hw.py", "from ring import Ring\ninput()"), ("ring.py", "input()"), ("draft.py", "def (")];
        assert_eq!(prepare("python", &files, &[]).unwrap().compiled, ["hw.py", "ring.py"]);
        let two = prepare("python", &[("a.py", "input()"), ("b.py", "input()")], &[]).unwrap_err();
        assert!(two.contains("a.py, b.py"), "{two}");
    }

    #[test]
    fn includes_are_found_as_on_windows() {
        let files =
            [("src/Main.C", "#include \"Lib\\List.H\"\n#include \"list.c\""), ("lib/list.h", ""), ("src/list.c", "")];
        let sources = prepare("c", &files, &[]).unwrap();
        assert_eq!(sources.files[0].text(), "#include \"../lib/list.h\"\n#include \"list.c\"");
        assert_eq!(sources.compiled, ["src/Main.c"]);
    }

    #[test]
    fn a_driver_is_the_entry_and_finds_a_lone_file_as_solution() {
        let sources = prepare("python", &[("main.py", "input()")], &[("main.py", "import solution")]).unwrap();
        assert_eq!(sources.compiled, ["main.py", "solution.py"]);
        assert_eq!(sources.main_file().unwrap().origin, Origin::Provided);
    }

    #[test]
    fn a_provided_helper_is_no_driver() {
        for helper in ["def read(): return input()", "LIMIT = 3"] {
            let sources = prepare("python", &[("a.py", "print(3)")], &[("util.py", helper)]).unwrap();
            assert_eq!(sources.main_file().unwrap().origin, Origin::Submitted);
        }
    }
}
