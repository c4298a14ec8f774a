//! What a file is, as far as its name or its first bytes tell.

use super::paths;

const BUILD_OUTPUT: &str = "class o obj a lib so dll dylib pyc pyo pdb ilk idb ipch pch gch tlog lastbuildstate \
    recipe iobj ipdb d rlib rmeta swp";
const SETTINGS: &str = "sln slnx vcxproj filters user suo sdf iml ipr iws dev layout cbp depend pbxproj \
    xcworkspacedata cmake gradle pyproj code-workspace";
const SETTINGS_FILES: &str = "makefile makefile.win cmakelists.txt pom.xml build.xml manifest.mf build.gradle.kts \
    settings.gradle.kts gradle.properties gradlew gradlew.bat mvnw mvnw.cmd module-info.java package-info.java \
    cargo.toml cargo.lock go.mod go.sum package.json package-lock.json requirements.txt pyproject.toml pyvenv.cfg \
    judge.toml";
const BUILD_FILES: &str =
    "makefile makefile.txt gnumakefile cmakelists.txt build.xml pom.xml manifest.mf";
const DOCUMENTS: &str = "hwp hwpx doc docx pdf ppt pptx xls xlsx odt rtf pages md";
const PICTURES: &str = "png jpg jpeg gif bmp heic webp mp4 mov avi mkv webm";
const TABLES_AND_TEXT: &str = "txt text csv tsv json xml yaml yml in inp out ans dat log";
const ARCHIVES: &str = "zip tar tgz rar 7z egg alz gz xz bz2";

fn is_listed(word: &str, list: &str) -> bool {
    list.split(' ')
        .any(|listed| listed.eq_ignore_ascii_case(word))
}

fn has_extension(name: &str, list: &str) -> bool {
    is_listed(paths::extension(name), list)
}

pub fn is_build_output(name: &str) -> bool {
    has_extension(name, BUILD_OUTPUT)
}

/// A program that was built for Windows or for the JVM.
pub fn is_built_program(name: &str) -> bool {
    has_extension(name, "exe jar")
}

/// The system that machine code is for, by its first bytes.
pub fn system_of_program(head: &[u8]) -> Option<&'static str> {
    match head {
        [0x7f, b'E', b'L', b'F', ..] => Some("Linux"),
        [b'M', b'Z', ..] => Some("Windows"),
        [0xcf, 0xfa, 0xed, 0xfe, ..] => Some("macOS"),
        _ => None,
    }
}

/// A file that an IDE or a build tool keeps, known by its whole name.
pub fn is_settings_file(name: &str) -> bool {
    is_listed(paths::base_name(name), SETTINGS_FILES)
}

/// A file that tells make, CMake or a tool for Java how to build a project.
pub fn is_build_file(name: &str) -> bool {
    is_listed(paths::base_name(name), BUILD_FILES) || has_extension(name, "mk cmake")
}

pub fn is_project_settings(name: &str) -> bool {
    is_settings_file(name) || has_extension(name, SETTINGS)
}

pub fn is_document(name: &str) -> bool {
    has_extension(name, DOCUMENTS)
}

/// A picture or a video.
pub fn is_picture(name: &str) -> bool {
    has_extension(name, PICTURES)
}

/// A file that is there to be read or looked at.
pub fn is_for_people(name: &str) -> bool {
    is_document(name) || is_picture(name) || is_listed(paths::stem(name), "readme license")
}

/// Plain text or a table, as programs read and write them.
pub fn is_plain_data(name: &str) -> bool {
    has_extension(name, TABLES_AND_TEXT)
}

pub fn is_archive(name: &str) -> bool {
    has_extension(name, ARCHIVES)
}

/// An archive or a notebook.
pub fn may_hold_programs(name: &str) -> bool {
    is_archive(name) || has_extension(name, "ipynb")
}
