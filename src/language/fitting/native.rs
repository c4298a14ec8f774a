//! Fits C and C++ files to the teacher's.

use regex_lite::Regex;

use crate::files::paths;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;
use crate::language::syntax::{self, ImportKind};

/// Gives a student's one header or one source the name under which a provided file includes it.
pub fn name_included_files(sources: &mut Sources) {
    let includes_of = |origin| -> Vec<String> {
        let files = sources.files.iter().filter(|file| file.origin == origin);
        let includes = files.flat_map(|file| syntax::includes(&file.text()));
        includes
            .filter(|it| it.kind != ImportKind::System)
            .map(|it| it.path)
            .collect()
    };
    let (wanted, own) = (
        includes_of(Origin::Provided),
        includes_of(Origin::Submitted),
    );
    let is_called = |file: &SourceFile, path: &str| {
        file.base_name()
            .eq_ignore_ascii_case(paths::base_name(path))
    };
    let is_of_library = |path: &str| {
        ["gtest", "gmock", "catch"]
            .iter()
            .any(|name| path.contains(name))
            || !path.contains('.')
    };
    let is_absent = |path: &&String| {
        !is_of_library(path) && !sources.files.iter().any(|file| is_called(file, path))
    };
    let mut absent: Vec<&String> = wanted.iter().filter(is_absent).collect();
    absent.sort();
    absent.dedup();
    let [path] = absent[..] else { return };
    let is_header = |name: &str| paths::extension(name).starts_with('h');
    let is_spare = |file: &SourceFile| {
        file.origin == Origin::Submitted && !wanted.iter().any(|path| is_called(file, path))
    };
    let spare = Vec::from_iter((0..sources.files.len()).filter(|&it| is_spare(&sources.files[it])));
    let alike = spare
        .iter()
        .copied()
        .filter(|&it| is_header(&sources.files[it].name) == is_header(path));
    let position = match (&Vec::from_iter(alike)[..], &spare[..]) {
        (&[position], _) | ([], &[position]) => position,
        _ => return,
    };
    let (file, name) = (sources.files[position].name.clone(), paths::base_name(path));
    // The student's other files go on finding it under its own name.
    match own
        .iter()
        .any(|path| is_called(&sources.files[position], path))
    {
        true => sources.files.push(SourceFile::generated(
            name,
            &format!("#include \"{file}\"\n"),
        )),
        false => sources.rename(position, name),
    }
    sources.notes.push(format!("took {file} for {name}"));
}

fn has_main(file: &SourceFile) -> bool {
    file.text().contains("main")
        && file
            .outline()
            .exports()
            .any(|symbol| symbol.name == "main()")
}

/// Where a provided file has a `main`, the student's own is not run.
pub fn yield_main(sources: &mut Sources) {
    if sources
        .files
        .iter()
        .any(|file| file.origin == Origin::Provided && has_main(file))
    {
        rename_main(sources, |file| file.origin == Origin::Submitted);
    }
}

/// Gives the `main` of each file that `is_meant` a name that nothing calls.
pub fn rename_main(sources: &mut Sources, is_meant: impl Fn(&SourceFile) -> bool) {
    let main = Regex::new(r"\bmain\s*\(").expect("it is valid");
    for (position, file) in sources.files.iter_mut().enumerate() {
        if !is_meant(file) || !has_main(file) {
            continue;
        }
        let places: Vec<usize> = main
            .find_iter(&file.outline().bare_code)
            .map(|it| it.start())
            .collect();
        let mut text = file.text().into_owned();
        for at in places.into_iter().rev() {
            text.insert_str(at, &format!("unused_{position}_"));
        }
        file.set_text(text);
        if file.origin == Origin::Submitted {
            sources
                .notes
                .push(format!("did not run the main of {}", file.name));
        }
    }
}
