//! Lays a submission's chosen files beside the problem's, and says what to compile and to start.

use std::collections::HashSet;

use crate::files::paths;
use crate::language::definition::{EntryPoint, Language};
use crate::language::fitting;
use crate::language::harness::Harness;
use crate::language::project::{Age, Member, Project, data, driver, is_data};
use crate::language::runtime;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;
use crate::language::syntax::{self, Grammar, ImportKind};

/// The error is for the student: it says why these files are not a program.
pub fn arrange(
    language: &Language,
    mut sources: Sources,
    provided: Vec<SourceFile>,
    provided_data: Vec<SourceFile>,
) -> Result<Sources, String> {
    let is_lone = sources.files.len() == 1 && !provided.is_empty();
    let has_provided = !provided.is_empty();
    sources.files.extend(provided);
    sources.data.extend(provided_data);
    runtime::of(language).name_files(&mut sources);
    if has_provided {
        fitting::fit_names(language.grammar(), &mut sources);
    }
    if is_lone {
        name_for_driver(language, &mut sources);
    }
    settle_names(&mut sources);
    if has_provided {
        fitting::fit_to_drivers(language.grammar(), &mut sources);
    }
    runtime::of(language).adapt(&mut sources);
    if language.entry_point == EntryPoint::File {
        arrange_from_main(language, &mut sources)?;
    } else {
        arrange_linked(language, &mut sources);
    }
    if sources.compiled.is_empty() && !language.is_improvised {
        return Err(format!(
            "there is no {} source file to build",
            language.name
        ));
    }
    sources.run_time_files = run_time_files(&sources);
    Ok(sources)
}

/// The same for a harness, which is the program and calls the student's code.
pub fn arrange_in_harness(
    language: &Language,
    harness: &Harness,
    mut sources: Sources,
    provided: Vec<SourceFile>,
    provided_data: Vec<SourceFile>,
) -> Result<Sources, String> {
    sources.units = Some(Vec::new());
    sources.files.extend(provided);
    sources.data.extend(provided_data);
    harness.add_tests(language, &mut sources);
    runtime::of(language).name_files(&mut sources);
    fitting::fit_names(language.grammar(), &mut sources);
    settle_names(&mut sources);
    let as_written = sources.files.clone();
    harness.fit(language, &mut sources);
    runtime::of(language).adapt(&mut sources);
    sources.run_time_files = run_time_files(&sources);
    harness.offer_scripts(language, as_written, &mut sources);
    harness.add_driver(language, &mut sources)?;
    Ok(sources)
}

/// Leaves each name to one file.
fn settle_names(sources: &mut Sources) {
    give_way_to_provided(sources);
    separate_equal_names(sources);
}

pub fn unclear_start(language: &Language, names: &[&str]) -> String {
    let names = names[..names.len().min(20)].join(", ");
    let extension = language.extensions.first().map_or("", String::as_str);
    format!(
        "cannot tell which file to start from: {names}; hand in one, or call it main.{extension}"
    )
}

/// A driver cannot know what a student calls a lone file, so it can import that as `solution`.
fn name_for_driver(language: &Language, sources: &mut Sources) {
    let [lone, provided @ ..] = &sources.files[..] else {
        return;
    };
    if language.entry_point == EntryPoint::Class || !language.is_source(lone.path()) {
        return;
    }
    let is_its_name =
        |path: &str| [lone.stem(), lone.base_name()].contains(&paths::base_name(path));
    let asks_for_it = |driver: &SourceFile| {
        let outline = driver.outline();
        outline
            .imports
            .iter()
            .any(|import| is_its_name(&import.path))
            || outline.strings.iter().any(|string| {
                is_its_name(string) && (outline.loads_by_name || string.contains('.'))
            })
            || (!outline.is_complete
                && outline.mentions.contains(lone.stem())
                && lone.stem() != "main")
    };
    let clashes = provided
        .iter()
        .any(|own| own.base_name().eq_ignore_ascii_case(lone.base_name()));
    if clashes || (language.entry_point == EntryPoint::File && !provided.iter().any(asks_for_it)) {
        sources.rename(0, &format!("solution.{}", language.extensions[0]));
    }
}

fn give_way_to_provided(sources: &mut Sources) {
    let provided = sources
        .all_files()
        .filter(|file| file.origin == Origin::Provided && file.stem() != "__init__");
    let names: HashSet<String> = provided
        .map(|file| file.base_name().to_ascii_lowercase())
        .collect();
    let is_replaced = |file: &mut SourceFile| {
        file.origin == Origin::Submitted && names.contains(&file.base_name().to_ascii_lowercase())
    };
    for replaced in sources
        .files
        .extract_if(.., is_replaced)
        .chain(sources.data.extract_if(.., is_replaced))
    {
        sources
            .notes
            .push(format!("used the problem's own {}", replaced.base_name()));
    }
}

/// Renaming can give two files one name. Both are kept, so that the compiler says what is doubled.
fn separate_equal_names(sources: &mut Sources) {
    let mut taken = HashSet::new();
    for (position, file) in sources.files.iter_mut().enumerate() {
        if !taken.insert(file.name.clone()) {
            file.name = format!("copy-{position}/{}", file.name);
        }
    }
}

/// For a language that starts one file, which loads the others.
fn arrange_from_main(language: &Language, sources: &mut Sources) -> Result<(), String> {
    let member = |file: &SourceFile| Member {
        file: file.clone(),
        language: Some(language).filter(|_| !language.is_header(file.path())),
        age: Age::default(),
        problems: Vec::new(),
    };
    let project = Project::new(sources.files.iter().map(member).collect(), Vec::new());
    let files = &sources.files;
    let is_submitted = |position: usize| files[position].origin == Origin::Submitted;
    // A provided helper may read input too, but it has no use for the submission.
    let is_driver = |&position: &usize| {
        let is_called_main = ["main", "__main__"].contains(&files[position].stem());
        !is_submitted(position)
            && (is_called_main || project.choose(&[position], &[]).sources().any(is_submitted))
    };
    let has_provided = !(0..files.len()).all(is_submitted);
    let mut drivers: Vec<usize> = if has_provided {
        project.starts()
    } else {
        Vec::new()
    };
    drivers.retain(is_driver);
    drivers.sort_by_key(|&driver| {
        (
            files[driver].stem() != "main",
            !language.declares_entry(files[driver].outline()),
        )
    });
    let own_start = files
        .iter()
        .position(|file| Some(&file.name) == sources.main.as_ref());
    let main = match drivers.first().copied().or(own_start) {
        Some(main) => main,
        None => match project.likeliest_starts()[..] {
            [] => return Ok(()),
            [main] => main,
            ref several => {
                let names: Vec<&str> = several.iter().map(|&start| &*files[start].name).collect();
                return Err(unclear_start(language, &names));
            }
        },
    };
    // A syntax check must not fail a program for a module that it may never load.
    let selection = project.choose(&[main], &[]);
    let compiled = if language.compile.is_empty() {
        selection.certain
    } else {
        selection.sources().collect()
    };
    let compiled = compiled
        .into_iter()
        .map(|position| &files[position])
        .filter(|it| language.compiles(it.path()));
    sources.compiled = compiled.map(|file| file.name.clone()).collect();
    sources.main = Some(files[main].name.clone());
    Ok(())
}

/// For a language whose compiler takes all sources at once.
fn arrange_linked(language: &Language, sources: &mut Sources) {
    let compilable: Vec<&SourceFile> = sources
        .files
        .iter()
        .filter(|file| language.compiles(file.path()))
        .collect();
    if let [lone] = compilable[..] {
        sources.compiled = vec![lone.name.clone()];
        return;
    }
    // A source that another includes is compiled there. A companion that can start is another
    // program.
    let native = sources
        .files
        .iter()
        .filter(|file| matches!(file.grammar(), Some(Grammar::C | Grammar::Cpp)));
    let includes = native
        .flat_map(|file| syntax::includes(&file.text()))
        .filter(|it| it.kind != ImportKind::System);
    let included: HashSet<String> = includes
        .map(|include| paths::base_name(&include.path).to_owned())
        .collect();
    let can_start = |file: &SourceFile| language.declares_entry(file.outline());
    let belongs = |file: &SourceFile| language.is_source(file.path()) || !can_start(file);
    let compiled = compilable
        .iter()
        .filter(|file| !included.contains(file.base_name()) && belongs(file));
    sources.compiled = compiled.map(|file| file.name.clone()).collect();
    let (provided, submitted): (Vec<_>, Vec<_>) = compilable
        .into_iter()
        .partition(|file| file.origin == Origin::Provided);
    let any_start = provided.iter().copied().find(|file| can_start(file));
    let driver = match language.grammar() {
        Some(Grammar::Java) => driver::java_driver(language, &provided, &submitted)
            .or(any_start.filter(|_| !submitted.iter().any(|file| can_start(file)))),
        _ => any_start,
    };
    if let Some(driver) = driver {
        sources.main = Some(driver.name.clone());
    }
}

/// The names in a run's current folder, each with the data file that it is a copy of.
pub fn run_time_files(sources: &Sources) -> Vec<(String, String)> {
    let program: Vec<&SourceFile> = sources.files.iter().collect();
    let home = sources
        .main_file()
        .or(program.first().copied())
        .map_or("", SourceFile::folder);
    let (submitted, mut provided): (Vec<_>, Vec<_>) = sources
        .data
        .iter()
        .partition(|it| it.origin == Origin::Submitted);
    // A library may open a file, or a case may name it, so no source need show that it is used.
    provided.retain(|file| is_data(&file.name) && !file.stem().eq_ignore_ascii_case("readme"));
    // As in `exec(open("helper.py").read())`.
    let is_opened_script = |file: &&SourceFile| {
        file.grammar() == Some(Grammar::Python)
            && sources.files.len() > 1
            && data::is_named_by(&program, file.base_name())
    };
    let mut copies: Vec<(String, String)> = Vec::new();
    for file in provided
        .into_iter()
        .chain(submitted)
        .chain(sources.files.iter().filter(is_opened_script))
    {
        for name in data::names_at_run_time(&program, home, &file.name) {
            let collides = |(other, _): &(String, String)| {
                paths::is_within(other, &name) || paths::is_within(&name, other)
            };
            if !copies.iter().any(collides) {
                copies.push((name, file.name.clone()));
            }
        }
    }
    copies
}
