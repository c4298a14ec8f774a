use std::fs;

use super::*;
use crate::language::Languages;

type Files<'a> = &'a [(&'a str, &'a str)];

fn prepare(language: &str, submitted: Files, provided: Files) -> Result<Sources, String> {
    let folder = tempfile::tempdir().unwrap();
    for (place, files) in [("submitted", submitted), ("provided", provided)] {
        fs::create_dir(folder.path().join(place)).unwrap();
        for (name, text) in files {
            let path = folder.path().join(place).join(name);
            fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| fs::write(path, text))
                .unwrap();
        }
    }
    let languages = Languages::builtin();
    let language = languages.named(language).unwrap();
    let submission = Submission::at(&folder.path().join("submitted")).unwrap();
    let provided = provided_files(&folder.path().join("provided")).unwrap();
    let preparation = Preparation {
        language,
        provided: &provided,
        hint: &|| None,
    };
    let sources = HandedIn::read(&submission, language)
        .and_then(|files| preparation.of_submission(files, None));
    sources.map_err(|failure| format!("{failure:?}"))
}

fn names(sources: &Sources) -> Vec<&str> {
    sources.all_files().map(|file| &*file.name).collect()
}

#[test]
fn python_starts_from_what_nothing_imports_and_checks_only_what_that_reaches() {
    let files = [
        ("hw.py", "from ring import Ring\ninput()"),
        ("ring.py", "input()"),
        ("draft.py", "def ("),
    ];
    assert_eq!(
        prepare("python", &files, &[]).unwrap().compiled,
        ["hw.py", "ring.py"]
    );
    let two = prepare("python", &[("a.py", "input()"), ("b.py", "input()")], &[]).unwrap_err();
    assert!(two.contains("a.py, b.py"), "{two}");
}

#[test]
fn a_source_that_cannot_be_parsed_keeps_the_files_that_it_may_need() {
    let files = [
        ("main.py", "future syntax ?? helper"),
        ("helper.py", ""),
        ("other.py", ""),
    ];
    let sources = prepare("python", &files, &[]).unwrap();
    assert_eq!(
        (names(&sources), &sources.compiled[..]),
        (vec!["helper.py", "main.py"], &["main.py".into()][..])
    );
    let files = [
        ("main.c", "int add(); int main() { add(); }"),
        ("add.c", "DEFINE(add, {{ ))"),
        ("x.c", "x( {"),
    ];
    assert_eq!(
        prepare("c", &files, &[]).unwrap().compiled,
        ["add.c", "main.c"]
    );
}

#[test]
fn includes_are_found_as_on_windows() {
    let main = "#include \"Lib\\List.H\"\n#include \"list.c\"\nint main() {}";
    let sources = prepare(
        "c",
        &[("src/Main.C", main), ("lib/list.h", ""), ("src/list.c", "")],
        &[],
    )
    .unwrap();
    assert_eq!(
        sources.main_file().unwrap().text(),
        main.replace("Lib\\List.H", "../lib/list.h")
    );
    assert_eq!(sources.compiled, ["src/Main.c"]);
}

#[test]
fn a_driver_is_the_entry_and_finds_a_lone_file_as_solution() {
    let sources = prepare(
        "python",
        &[("main.py", "input()")],
        &[("main.py", "import solution")],
    )
    .unwrap();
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

#[test]
fn a_package_that_the_driver_imports_keeps_its_folder() {
    let files = [
        ("hw/shapes/square.py", ""),
        ("hw/shapes/circle.py", ""),
        ("hw/scratch.py", "input()"),
    ];
    let sources = prepare(
        "python",
        &files,
        &[("main.py", "from shapes import square, circle")],
    )
    .unwrap();
    assert_eq!(
        names(&sources),
        ["shapes/circle.py", "shapes/square.py", "main.py"]
    );
}
