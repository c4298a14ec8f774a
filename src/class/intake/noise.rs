//! What lies beside programs: tools' leavings, which need no look, and documents, which do.
//!
//! A folder is passed over only if no student would keep a program in it, so `bin`, `out` and `build` are searched.

use crate::files;
use crate::files::words::split_extension;

pub const BUILD_OUTPUT: &str = "build output";
const SETTINGS: &str = "project settings";

const OUTPUT_EXTENSIONS: &[&str] = &[
    "class",
    "o",
    "obj",
    "a",
    "lib",
    "so",
    "dll",
    "dylib",
    "pyc",
    "pyo",
    "pdb",
    "ilk",
    "idb",
    "ipch",
    "pch",
    "gch",
    "tlog",
    "lastbuildstate",
    "recipe",
    "iobj",
    "ipdb",
    "d",
    "rlib",
    "rmeta",
    "swp",
    "log",
];
const SETTINGS_EXTENSIONS: &[&str] = &[
    "sln",
    "slnx",
    "vcxproj",
    "filters",
    "user",
    "suo",
    "sdf",
    "iml",
    "ipr",
    "iws",
    "dev",
    "layout",
    "cbp",
    "depend",
    "pbxproj",
    "xcworkspacedata",
    "cmake",
    "gradle",
    "pyproj",
    "code-workspace",
];
const SETTINGS_FILES: &[&str] = &[
    "makefile",
    "makefile.win",
    "cmakelists.txt",
    "pom.xml",
    "build.xml",
    "manifest.mf",
    "build.gradle.kts",
    "settings.gradle.kts",
    "gradle.properties",
    "gradlew",
    "gradlew.bat",
    "mvnw",
    "mvnw.cmd",
    "module-info.java",
    "package-info.java",
    "cargo.toml",
    "cargo.lock",
    "go.mod",
    "go.sum",
    "package.json",
    "package-lock.json",
    "requirements.txt",
    "pyproject.toml",
    "pyvenv.cfg",
    "judge.toml",
];
const DOCUMENT_EXTENSIONS: &[&str] =
    &["hwp", "hwpx", "doc", "docx", "pdf", "ppt", "pptx", "xls", "xlsx", "odt", "rtf", "pages", "md"];
const PICTURE_EXTENSIONS: &[&str] =
    &["png", "jpg", "jpeg", "gif", "bmp", "heic", "webp", "mp4", "mov", "avi", "mkv", "webm"];

fn extension(name: &str) -> String {
    split_extension(name).1.to_ascii_lowercase()
}

/// Why the folder `name`, which lies in the folder `parent`, is passed over whole.
pub fn of_folder(parent: &str, name: &str) -> Option<&'static str> {
    match (parent, name) {
        _ if files::is_litter(name) => Some("left by a system or an editor"),
        (_, "venv" | "site-packages") => Some("installed packages"),
        (_, "CMakeFiles" | "DerivedData") | ("target", "debug" | "release") => Some(BUILD_OUTPUT),
        _ if name.starts_with("cmake-build-") || name.ends_with(".dSYM") => Some(BUILD_OUTPUT),
        (_, "nbproject") | ("gradle", "wrapper") => Some(SETTINGS),
        _ if name.ends_with(".xcodeproj") => Some(SETTINGS),
        ("test", "java" | "kotlin" | "resources") => Some("a project's own tests"),
        _ => None,
    }
}

/// Why a file that is in no known language needs no look.
pub fn of_file(name: &str, is_source: bool) -> Option<&'static str> {
    let extension = if is_source { String::new() } else { extension(name) };
    if files::is_litter(name) {
        Some("left by a system or an editor")
    } else if SETTINGS_FILES.contains(&name.to_ascii_lowercase().as_str()) || SETTINGS_EXTENSIONS.contains(&&*extension)
    {
        Some(SETTINGS)
    } else {
        OUTPUT_EXTENSIONS.contains(&&*extension).then_some(BUILD_OUTPUT)
    }
}

/// Whether a file is a built program that cannot run here, which matters only if its source is not there too.
pub fn is_foreign_binary(name: &str) -> bool {
    ["exe", "jar"].contains(&&*extension(name))
}

/// Whether the name alone shows that a file is no program, so that it need not be unpacked.
pub fn is_bulky(name: &str) -> bool {
    let extension = extension(name);
    is_foreign_binary(name) || [DOCUMENT_EXTENSIONS, PICTURE_EXTENSIONS].iter().any(|kind| kind.contains(&&*extension))
}

/// Why a file that is no program was not graded.
pub fn not_a_program(name: &str) -> &'static str {
    match &*extension(name) {
        "rar" | "7z" | "egg" | "alz" | "gz" | "xz" | "bz2" => {
            "an archive that cannot be opened here; unpack it by hand"
        }
        "ipynb" => "a notebook, not a program; export it as a .py file",
        "exe" | "jar" => "a built program without its source",
        picture if PICTURE_EXTENSIONS.contains(&picture) => "a picture or video, not a program",
        _ => "not a program",
    }
}
