//! Makes the copy of a submission in which its own build runs: all that was handed in, less what an
//! earlier build left, with the problem's files laid over it.

use std::collections::HashSet;

use super::rules::OwnBuild;
use super::sanitizer::turn_off_leak_check;
use crate::files::{self, kinds, name_of, paths};
use crate::language::failure::BuildFailure;
use crate::language::preparation::{Preparation, run_time_files};
use crate::language::runtime::mend_includes;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;
use crate::language::submission::Submission;
use crate::language::syntax::Grammar;
use crate::model::{Result, Size};

const MOST_FILES: usize = 1500;
const LARGEST_FILES: Size = Size::mib(128);
/// How the programs and objects of Linux, macOS and Windows, and archives of objects, begin.
const SIGNATURES: [&[u8]; 5] = [
    b"\x7fELF",
    b"\xcf\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
    b"MZ\x90\0",
    b"!<arch>\n",
];
/// What CMake writes beside its cache. The paths in these are those of the student's computer.
const MADE_BY_CMAKE: [&str; 4] = [
    "CMakeCache.txt",
    "Makefile",
    "cmake_install.cmake",
    "build.ninja",
];

/// The files of a build. The failure names any required file that is absent.
pub fn sources(
    build: &OwnBuild,
    preparation: &Preparation,
    submission: &Submission,
) -> Result<Sources, BuildFailure> {
    let mut sources = Sources::default();
    let names: Vec<String> = submission.files.iter().map(|path| name_of(path)).collect();
    let root = project_root(build, &names);
    let mut files = read_project(submission, &names, root)?;
    let mut renamed = Vec::new();
    for wanted in &build.required {
        if let Some(old_name) = take_for(wanted, &mut files) {
            sources.notes.push(format!("took {old_name} for {wanted}"));
            renamed.push((wanted, old_name));
        }
    }
    require(build, &files)?;
    sources.notes.extend(remove_stale(build, &mut files));
    for provided in preparation.provided {
        let is_replaced = |file: &mut SourceFile| file.name.eq_ignore_ascii_case(&provided.name);
        if files.extract_if(.., is_replaced).count() > 0 {
            sources
                .notes
                .push(format!("used the problem's own {}", provided.name));
        }
        let bytes = files::read_bytes(&provided.path, LARGEST_FILES)?;
        files.push(SourceFile::verbatim(
            provided.name.clone(),
            bytes,
            Origin::Provided,
        ));
    }
    for file in files {
        add(&mut sources, preparation, file);
    }
    sources.run_time_files = run_time_files(&sources);
    for (wanted, old_name) in renamed {
        add_twin(&mut sources, wanted, old_name);
    }
    sources.empty_folders = empty_folders(build, submission, root, &sources);
    if matches!(
        preparation.language.grammar(),
        Some(Grammar::C | Grammar::Cpp)
    ) {
        mend_includes(&mut sources);
        turn_off_leak_check(&build.commands, preparation.language, &mut sources);
    }
    sources.main = Some(build.program.clone());
    Ok(sources)
}

/// The student's own build knows a file that was taken for `wanted` by its old name.
fn add_twin(sources: &mut Sources, wanted: &str, old_name: String) {
    let is_taken = sources.all_files().any(|file| {
        paths::is_within(&file.name, &old_name) || paths::is_within(&old_name, &file.name)
    });
    // The problem's command finds the Makefile, and make would prefer a `makefile`.
    if is_taken || kinds::is_settings_file(wanted) {
        return;
    }
    let is_it = |file: &&SourceFile| file.name == wanted && file.origin == Origin::Submitted;
    for files in [&mut sources.files, &mut sources.data] {
        if let Some(mut twin) = files.iter().find(is_it).cloned() {
            twin.name.clone_from(&old_name);
            files.push(twin);
            if sources.compiled.iter().any(|name| name == wanted) {
                sources.twins.push([wanted.to_owned(), old_name.clone()]);
            }
        }
    }
}

/// The project's folders that no file of the build lies in, or stands in the way of.
fn empty_folders(
    build: &OwnBuild,
    submission: &Submission,
    root: &str,
    sources: &Sources,
) -> Vec<String> {
    let is_empty = |folder: &String| {
        let mut names = sources.all_files().map(|file| &file.name);
        !paths::is_within(folder, &build.program)
            && !names.any(|name| paths::is_within(name, folder) || paths::is_within(folder, name))
    };
    let folders = submission.folders.iter();
    folders
        .filter_map(|folder| paths::inside(paths::below(&name_of(folder), root)?))
        .take(MOST_FILES)
        .filter(is_empty)
        .collect()
}

/// The files in the project's folder `root`, named from there.
fn read_project(
    submission: &Submission,
    names: &[String],
    root: &str,
) -> Result<Vec<SourceFile>, BuildFailure> {
    let (mut files, mut size) = (Vec::new(), 0);
    for (path, name) in submission.files.iter().zip(names) {
        let Some(name) = paths::below(name, root) else {
            continue;
        };
        let path = submission.root.join(path);
        size += path.metadata().map_or(0, |file| file.len());
        if files.len() == MOST_FILES || size > LARGEST_FILES.0 {
            return Err(BuildFailure::Rejected(format!(
                "a project may have up to {MOST_FILES} files, and {LARGEST_FILES} in all"
            )));
        }
        let bytes = files::read_bytes(&path, LARGEST_FILES)?;
        files.push(SourceFile::verbatim(
            name.to_owned(),
            bytes,
            Origin::Submitted,
        ));
    }
    Ok(files)
}

/// The folder from which most required files are found. Of equals, the highest that has a build
/// file, or else the one that holds all sources.
fn project_root<'a>(build: &OwnBuild, names: &'a [String]) -> &'a str {
    let present: HashSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let merit = |folder: &&str| {
        let has = |name: &str| present.contains(&paths::join(folder, name).to_lowercase());
        let required = build.required.iter().filter(|name| has(name)).count();
        let has_build_file = ["makefile", "cmakelists.txt"].into_iter().any(has);
        (required, has_build_file, std::cmp::Reverse(folder.len()))
    };
    let folders = || names.iter().map(|name| paths::folder(name));
    let around = |folder: &'a str| {
        std::iter::successors(Some(folder), |inner| {
            (!inner.is_empty()).then(|| paths::folder(inner))
        })
    };
    let best = folders().flat_map(around).max_by_key(merit);
    best.filter(|folder| !matches!(merit(folder), (0, false, _)))
        .or_else(|| folders().reduce(paths::common_folder))
        .unwrap_or_default()
}

/// Gives the name `wanted` to the one file that Windows, Notepad or a rule for naming hand-ins has
/// kept from having it. Returns its old name if it does.
fn take_for(wanted: &str, files: &mut [SourceFile]) -> Option<String> {
    if files.iter().any(|file| file.name == wanted) {
        return None;
    }
    let lower = paths::base_name(wanted).to_lowercase();
    let is_it = |file: &&mut SourceFile| {
        let name = file.base_name().to_lowercase();
        let before = name
            .strip_suffix(&lower)
            .or(name.strip_suffix(&format!("{lower}.txt")));
        // As in `20260001_wc.c`, but not in `test_wc.c`.
        let is_label = |text: &str| {
            text.ends_with(['_', '-', ' '])
                && text.contains(|c: char| c.is_ascii_digit() || !c.is_ascii())
        };
        let is_in_place =
            file.folder().is_empty() || file.folder().eq_ignore_ascii_case(paths::folder(wanted));
        is_in_place && before.is_some_and(|text| text.is_empty() || is_label(text))
    };
    let mut candidates = files.iter_mut().filter(is_it);
    let file = candidates.next().filter(|_| candidates.next().is_none())?;
    Some(std::mem::replace(&mut file.name, wanted.to_owned()))
}

fn require(build: &OwnBuild, files: &[SourceFile]) -> Result<(), BuildFailure> {
    const MOST_NAMED: usize = 20;
    let is_absent = |wanted: &&str| !files.iter().any(|file| file.name == *wanted);
    let absent: Vec<&str> = build
        .required
        .iter()
        .map(String::as_str)
        .filter(is_absent)
        .collect();
    if absent.is_empty() {
        return Ok(());
    }
    let present: Vec<&str> = files
        .iter()
        .take(MOST_NAMED)
        .map(|file| &*file.name)
        .collect();
    Err(BuildFailure::Rejected(format!(
        "{}: {}\nthe submission has: {}",
        if absent.len() == 1 {
            "a required file is missing"
        } else {
            "required files are missing"
        },
        absent.join(", "),
        if present.is_empty() {
            "nothing".into()
        } else {
            present.join(", ")
        },
    )))
}

/// Removes what a build has made, which `make` would take to be up to date. Returns a note.
fn remove_stale(build: &OwnBuild, files: &mut Vec<SourceFile>) -> Option<String> {
    const MOST_NAMED: usize = 8;
    let folders_with = |name: &str| -> HashSet<String> {
        let named = files.iter().filter(|file| file.base_name() == name);
        named.map(|file| file.folder().to_owned()).collect()
    };
    let (caches, projects) = (
        folders_with("CMakeCache.txt"),
        folders_with("CMakeLists.txt"),
    );
    let is_from_cmake = |file: &SourceFile| {
        caches.iter().any(
            |folder| match folder.is_empty() || projects.contains(folder) {
                true => file.folder() == folder && MADE_BY_CMAKE.contains(&file.base_name()),
                false => paths::is_within(&file.name, folder),
            },
        )
    };
    let is_stale = |file: &mut SourceFile| {
        let is_binary = SIGNATURES
            .iter()
            .any(|start| file.bytes().starts_with(start));
        let is_named_so = kinds::is_build_output(&file.name) || kinds::is_built_program(&file.name);
        let is_program = file.name == build.program
            && Grammar::of_extension(paths::extension(&file.name)).is_none();
        is_binary
            || (is_named_so || is_program || is_from_cmake(file))
                && !build.required.contains(&file.name)
    };
    let stale: Vec<String> = files
        .extract_if(.., is_stale)
        .map(|file| file.name)
        .collect();
    let more = if stale.len() > MOST_NAMED {
        " and more"
    } else {
        ""
    };
    let named = stale[..stale.len().min(MOST_NAMED)].join(", ");
    (!stale.is_empty()).then(|| format!("left out {named}{more}, which an earlier build made"))
}

/// Sources and build files are converted to UTF-8 with Unix line ends. Others keep their bytes.
fn add(sources: &mut Sources, preparation: &Preparation, mut file: SourceFile) {
    let Preparation { language, hint, .. } = *preparation;
    let is_source = language.takes(file.path())
        || Grammar::of_extension(paths::extension(&file.name)).is_some();
    if is_source {
        file = SourceFile::decoded(
            file.name.clone(),
            file.bytes().to_vec(),
            file.origin,
            None,
            hint,
        );
    } else if kinds::is_build_file(&file.name) || paths::extension(&file.name) == "sh" {
        file.convert(hint);
    }
    if file.origin == Origin::Submitted {
        let repairs = file.repairs.iter();
        sources
            .notes
            .extend(repairs.map(|repair| format!("{}: {repair}", file.name)));
    }
    if language.compiles(file.path()) {
        sources.compiled.push(file.name.clone());
    }
    if is_source {
        sources.files.push(file)
    } else {
        sources.data.push(file)
    }
}
