//! What lies beside programs: tools' leavings, which need no look, and documents, which do.
//!
//! A folder is passed over only if no student would keep a program in it, so `bin`, `out` and
//! `build` are searched.

use crate::files::{self, kinds, paths};

pub const BUILD_OUTPUT: &str = "build output";
pub const EMPTY_FOLDER: &str = "an empty folder";
pub const SETTINGS: &str = "project settings";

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
    if files::is_litter(name) {
        Some("left by a system or an editor")
    } else if kinds::is_build_file(name) {
        // It is kept, as a problem may be built by it.
        None
    } else if kinds::is_settings_file(name) || (!is_source && kinds::is_project_settings(name)) {
        Some(SETTINGS)
    } else {
        (!is_source && kinds::is_build_output(name)).then_some(BUILD_OUTPUT)
    }
}

/// Whether the name alone shows that a file is no program and no program's data, so that it need
/// not be unpacked.
pub fn is_bulky(name: &str) -> bool {
    let may_be_data = ["bmp", "png", "md"].contains(&&*paths::extension(name).to_ascii_lowercase());
    !may_be_data
        && (kinds::is_built_program(name) || kinds::is_document(name) || kinds::is_picture(name))
}

/// Why a file that is no program was not graded.
pub fn not_a_program(name: &str) -> &'static str {
    if kinds::is_archive(name) {
        "an archive that cannot be opened here; unpack it by hand"
    } else if kinds::may_hold_programs(name) {
        "a notebook, not a program; export it as a .py file"
    } else if kinds::is_built_program(name) {
        "a built program without its source"
    } else if kinds::is_picture(name) {
        "a picture or video, not a program"
    } else {
        "not a program"
    }
}
